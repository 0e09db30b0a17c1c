// One state machine of a graph as boxes and arrows. It holds no instance, so any number may be lit on it.
//
// A machine is known by its record, which is a layer's or a node's. Lengths are in pixels at the usual scale, from the
// top left corner.
#ifndef VIEWER_MODEL_DIAGRAM_H
#define VIEWER_MODEL_DIAGRAM_H

#include "sinew/graph_builder.h"

#ifdef __cplusplus
extern "C" {
#endif

// Boxes that stand for "*" and "@previous".
enum { DIAGRAM_ANY = -2, DIAGRAM_PREVIOUS = -3 };

// With more states or transitions than this a machine is too large to read as a whole, and arrows have no labels.
enum { DIAGRAM_READABLE = 40 };

typedef struct diagram_point {
    float x, y;
} diagram_point;

typedef struct diagram_box {
    int32_t state;  // or one of the two above
    int32_t record; // or SNW_NONE
    int32_t inner;  // the first machine that is nested in it, or SNW_NONE
    char title[48];
    char note[64]; // what it plays
    diagram_point centre, size;
} diagram_box;

typedef struct diagram_arrow {
    int32_t transition, record;
    int32_t from, to; // boxes
    char label[64];
    diagram_point label_centre, label_size;
    int32_t first_point, point_count; // of a chain of cubic Beziers, which stops at the base of its head
    diagram_point tip;
} diagram_arrow;

typedef struct diagram {
    diagram_box *boxes;
    diagram_arrow *arrows;
    diagram_point *points;
    int32_t box_count, arrow_count, point_count;
    int32_t left_out; // transitions to its focus, or from "*", for which it has no room
    diagram_point size;
    uint64_t shape; // a hash of all that the layout depends on
} diagram;

typedef struct diagram_desc {
    const snw_graph *graph;
    int32_t machine;
    int32_t focus; // a state, to show only it and its neighbours, or SNW_NONE
    diagram_point room;
    diagram_point (*measure)(const char *text);
} diagram_desc;

// Replaces the diagram, which starts zeroed. If its shape is the same, it keeps its layout. A failure leaves it empty.
bool diagram_build(diagram *d, const diagram_desc *desc, snw_error *error);
void diagram_free(diagram *d);

// SNW_NONE if it has no box for that state.
int32_t diagram_find_box(const diagram *d, int32_t state);

// layout.c, or no_layout.c without Graphviz: gives the boxes and arrows their places.
bool diagram_lay_out(diagram *d, bool runs_down, snw_error *error);

// outline.c: finding the way among a graph's records.

// A match node's takes are states too, but it is not drawn as a machine.
bool record_is_machine(const snw_graph_record *record);
bool record_is_match(const snw_graph_record *record);

// The next child of a record after `previous`, which starts as the parent itself. SNW_NONE after the last.
int32_t record_next_child(const snw_graph *graph, int32_t parent, int32_t previous);

// The record of a layer, a state or a transition, by its kind and index. SNW_NONE if there is none.
int32_t record_of(const snw_graph *graph, snw_record_kind kind, int32_t index);

// The nearest record at or above this one that is a state's root, or SNW_NONE.
int32_t record_state_above(const snw_graph *graph, int32_t record);

// The record that stands for one of another graph, by the names that lead to it. SNW_NONE if there is none.
int32_t record_counterpart(const snw_graph *old, int32_t record, const snw_graph *fresh);

// How many states a machine has. `first` gets one of them, or SNW_NONE.
int32_t machine_states(const snw_graph *graph, int32_t machine, int32_t *first);

// Whether it has more states or transitions than can be read in one picture.
bool machine_is_large(const snw_graph *graph, int32_t machine);

// Without those of the states that it is nested in.
const char *state_own_name(const snw_graph *graph, int32_t state);

// What a node plays, in a few words.
void describe_node(const snw_node_desc *node, char *out, size_t size);

#ifdef __cplusplus
}
#endif
#endif
