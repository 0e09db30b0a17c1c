// Where the faults and warnings of a graph's load are: in its text, and in the picture of the last good graph.
#ifndef VIEWER_MODEL_FAULTS_H
#define VIEWER_MODEL_FAULTS_H

#include "viewer/model/edits.h"

#include "sinew/graph_builder.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct graph_fault {
    snw_severity severity;
    char message[sizeof(snw_error)];
    char place[320];   // "FILE:LINE:COLUMN", or empty if the message does not say
    char excerpt[160]; // of that line
    int32_t caret;     // the byte of `excerpt` at which the fault is
    int32_t record;    // the innermost part of the graph that it is in, or SNW_NONE
} graph_fault;

// Zeroed, it is empty.
typedef struct fault_list {
    graph_fault *faults;
    int32_t count;
} fault_list;

// `graph` was loaded from `graph_path`, perhaps before the fault was made. Unsaved `changes` count as in the files.
void faults_add(fault_list *list, snw_severity severity, const char *message, const snw_graph *graph,
                const char *graph_path, edits *changes);
void faults_clear(fault_list *list);

// The worst of those in a record, or in anything below it. NULL if there is none.
const graph_fault *faults_within(const fault_list *list, const snw_graph *graph, int32_t record);

#ifdef __cplusplus
}
#endif
#endif
