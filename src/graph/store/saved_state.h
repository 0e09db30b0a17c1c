// A saved state is an instance by name, which outlives the graph's layout. docs/formats.md gives the format.
//
//   header, parameters, layers, commands, requests for shots, random choices
//   layer   = name, speed, machine
//   machine = its own fields, entries
//   entry   = its own fields, clocks, nodes, nested machines, its shot if it is one
//   clock   = its own fields, the names of its open windows
//
// Version 2 gives each of these its length, and adds the fields that are marked below. Saving and loading share one
// function for each item.
#ifndef SNW_GRAPH_STORE_SAVED_STATE_H
#define SNW_GRAPH_STORE_SAVED_STATE_H

#include "core/stream.h"
#include "graph/update/shot.h"

extern const snw_block_format snw_saved_state_format;

typedef struct snw_saved_header {
    float speed;
    int32_t param_count;
    int32_t layer_count;
    int32_t command_count;
    bool is_new;
    uint64_t age;           // this and the rest if the record has room for them
    const char *set;        // NULL for the default
    const char *wanted_set; // NULL for none
    float wanted_set_fade;
    int32_t request_count;
    int32_t choice_count;
    uint64_t seed;
    bool has_seed;
    bool has_placement;
    snw_matrix placement;
    uint64_t proportions; // the hash of their name, or 0
} snw_saved_header;

typedef struct snw_saved_param {
    const char *name;
    int32_t type;
    snw_vec3 value;
    snw_vec3 target;
    int64_t hold_left; // ticks; if the record has room for it
} snw_saved_param;

typedef struct snw_saved_layer {
    const char *name;
    float speed;
} snw_saved_layer;

// A nested machine has no name of its own, and is known by those of its first few states.
enum { SNW_MOST_SAVED_NAMES = 16 };

typedef struct snw_saved_machine {
    const char *previous;
    const char *queued;
    float queued_fade;
    int32_t entry_count;
    int32_t name_count; // version 2
    const char *names[SNW_MOST_SAVED_NAMES];
} snw_saved_machine;

typedef struct snw_saved_entry {
    const char *state;
    double elapsed;
    float fade;
    bool is_smooth;
    bool is_finished;
    bool is_fresh;
    int32_t clock_count;
    int32_t machine_count;
    int32_t node_count; // version 2: of those that have something to save
    int64_t timer;      // ticks; this and the next if the record has room for them
    bool is_shot;
} snw_saved_entry;

// One of a clock's members.
typedef struct snw_saved_member {
    int32_t index;
    const char *clip; // version 2
} snw_saved_member;

typedef struct snw_saved_clock {
    const char *first_clip;
    double cycles;
    snw_saved_member leader;
    snw_saved_member anchor;
    int32_t window_count;
} snw_saved_clock;

typedef struct snw_saved_window {
    const char *clip;
    const char *event;
} snw_saved_window;

typedef struct snw_saved_command {
    const char *layer;
    const char *state;
    float fade;
    int32_t cause;
    float start; // this and the next if the record has room for them
    uint32_t flags;
} snw_saved_command;

// A shot that is playing, or a request. The names of its open windows follow it.
typedef struct snw_saved_shot {
    const char *slot;    // of a request
    const char *library; // NULL for one of the graph's clips
    const char *clip;    // NULL if it has gone, and for a stop
    snw_shot_settings settings;
    double time; // of the playhead, or the request's start
    float fade;  // of a request
    uint32_t stage_or_kind;
    uint32_t flags;
    int32_t window_count;
} snw_saved_shot;

// A random node is known by the option that it chose last.
typedef struct snw_saved_choice {
    const char *layer;
    const char *state;
    uint32_t count;
} snw_saved_choice;

void snw_stream_saved_header(snw_stream *stream, snw_saved_header *header);
void snw_stream_saved_param(snw_stream *stream, snw_saved_param *param);
void snw_stream_saved_layer(snw_stream *stream, snw_saved_layer *layer);
void snw_stream_saved_machine(snw_stream *stream, snw_saved_machine *machine);
void snw_stream_saved_entry(snw_stream *stream, snw_saved_entry *entry);
void snw_stream_saved_clock(snw_stream *stream, snw_saved_clock *clock);
void snw_stream_saved_window(snw_stream *stream, snw_saved_window *window);
void snw_stream_saved_command(snw_stream *stream, snw_saved_command *command);
void snw_stream_saved_shot(snw_stream *stream, snw_saved_shot *shot);
void snw_stream_saved_choice(snw_stream *stream, snw_saved_choice *choice);

#endif
