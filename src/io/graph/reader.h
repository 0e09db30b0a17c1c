// Reads a graph's JSON into calls to the public builder. A fault is reported and reading goes on, to find them all.
#ifndef SNW_IO_GRAPH_READER_H
#define SNW_IO_GRAPH_READER_H

#include "core/names.h"
#include "io/load/json.h"
#include "io/load/load.h"
#include "sinew/graph_builder.h"

// A JSON value, which may be missing, and its path.
typedef struct snw_item {
    json_t *json;
    const char *path;
} snw_item;

// A model file that the graph names, or why it could not be read.
typedef struct snw_graph_file {
    snw_source source;
    snw_status status;
    const char *failure;
} snw_graph_file;

typedef struct snw_graph_reader {
    snw_import *file;
    snw_graph_builder *builder;
    const snw_model *rig;
    snw_graph_file **files; // each is read once
    int32_t file_count;
    snw_name_table file_paths; // gives places in `files`
    int32_t clip_count;        // these two measure progress
    int32_t clips_read;
} snw_graph_reader;

// items.c

// These give a missing item if there is no such member or element, or if the parent is of another type.
snw_item snw_item_member(snw_graph_reader *r, snw_item object, const char *key);
snw_item snw_item_element(snw_graph_reader *r, snw_item array, size_t index);

void snw_item_fault(snw_graph_reader *r, snw_item item, const char *format, ...) SNW_PRINTF(3, 4);

// Each of these is false, NULL or the fallback for an item that is missing, and for one of the wrong type, which is a
// fault. `keys` lists those that an object may have, separated by spaces; NULL allows any.
bool snw_item_object(snw_graph_reader *r, snw_item item, const char *keys);
size_t snw_item_array(snw_graph_reader *r, snw_item item);
const char *snw_item_string(snw_graph_reader *r, snw_item item);
float snw_item_number(snw_graph_reader *r, snw_item item, float fallback);
int32_t snw_item_integer(snw_graph_reader *r, snw_item item);
bool snw_item_bool(snw_graph_reader *r, snw_item item, bool fallback);
snw_choice snw_item_choice(snw_graph_reader *r, snw_item item);
bool snw_item_numbers(snw_graph_reader *r, snw_item item, size_t count, float *out);
snw_vec3 snw_item_vector(snw_graph_reader *r, snw_item item);

// The place of a string among words that are separated by spaces, or 0.
int32_t snw_item_word(snw_graph_reader *r, snw_item item, const char *words);

// A parameter's name, or a literal of one or three numbers.
snw_value snw_item_value(snw_graph_reader *r, snw_item item, size_t count);

// Keys with spaces between them, as snw_item_object takes them.
typedef struct snw_key_list {
    char text[300];
} snw_key_list;

void snw_add_keys(snw_key_list *list, const char *keys);

// An object's member, with a fault if it is missing.
snw_item snw_item_required(snw_graph_reader *r, snw_item object, const char *key);

// clips.c

// The model file that a reference names. On failure the error is in the reader's file.
snw_source *snw_graph_source(snw_graph_reader *r, const char *reference);

// Opens the clips' files, and fails only if they are past the load's limits. Other faults wait for the next call.
bool snw_plan_graph_clips(snw_graph_reader *r, json_t *clips);
void snw_read_graph_clip(snw_graph_reader *r, const char *name, snw_item clip);

// layers.c and modifiers.c

void snw_read_graph_layer(snw_graph_reader *r, snw_item layer);
void snw_read_graph_modifier(snw_graph_reader *r, snw_item modifier);
void snw_read_graph_socket(snw_graph_reader *r, const char *name, snw_item socket);

#endif
