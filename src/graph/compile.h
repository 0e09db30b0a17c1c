// From the builder's records to a graph. Each stage reports every fault that it finds, and carries on.
#ifndef SNW_GRAPH_COMPILE_H
#define SNW_GRAPH_COMPILE_H

#include "core/error.h"
#include "core/stream.h"
#include "graph/graph.h"
#include "sinew/limits.h"

// Later faults get no suggestion, as each looks at every name.
enum { SNW_FAULTS_IN_DETAIL = 40 };

struct snw_graph_builder {
    snw_graph *graph; // whose arena holds the builder's records
    snw_graph_desc desc;
    snw_model *rig;
    snw_error first_fault;
    int32_t fault_count;
    int32_t root_joint;
    snw_node **nodes; // by record
    snw_name_table clip_names, mask_names;
};

// Appends to an array of pointers. A failure shows in the graph's arena.
void snw_append_pointer(snw_graph_builder *b, void *array, int32_t *count, const void *item);
#define SNW_APPEND(b, array, count, item) snw_append_pointer(b, (void *)&(array), &(count), item)

// Reports "GRAPH: WHERE.KEY: MESSAGE". `record` and `key` may be NULL.
void snw_fault(snw_graph_builder *b, const snw_record *record, const char *key, const char *format, ...)
    SNW_PRINTF(4, 5);
void snw_fault_error(snw_graph_builder *b, const snw_record *record, const char *key, const snw_error *error);
void snw_fault_limit(snw_graph_builder *b, const snw_record *record, const char *what, int64_t limit);
void snw_caution(snw_graph_builder *b, const snw_record *record, const char *format, ...) SNW_PRINTF(3, 4);

// Finds a name, or reports it with a suggestion and returns SNW_NONE.
int32_t snw_resolve_name(snw_graph_builder *b, const snw_name_table *names, const char *name, const char *kind,
                         const snw_record *record, const char *key);

// Adds a name, or reports that it is missing or taken and returns false.
bool snw_claim_name(snw_graph_builder *b, snw_name_table *names, const char *name, int32_t index,
                    const snw_record *record);

// A float or bool parameter, or a literal within a range.
snw_operand snw_resolve_value(snw_graph_builder *b, snw_value value, float fallback, float low, float high,
                              const snw_record *record, const char *key);

// NULL for no name or a wrong one. `at_root` gets the mask's weight at the root motion's joint.
const snw_mask *snw_resolve_mask(snw_graph_builder *b, const char *name, const snw_record *record, float *at_root);

// Widens the range that a slider for the parameter in that slot should cover.
void snw_note_range(snw_graph_builder *b, const char *param, float value);

void snw_stream_record(snw_stream *stream, snw_record *record);
void snw_add_record(snw_graph_builder *b, snw_record record);

// The stages, in order.
void snw_compile_params(snw_graph_builder *b);
void snw_compile_clips(snw_graph_builder *b);
void snw_compile_masks(snw_graph_builder *b);
void snw_compile_nodes(snw_graph_builder *b);
void snw_compile_rules(snw_graph_builder *b);
void snw_compile_modifiers(snw_graph_builder *b);
void snw_compile_layout(snw_graph_builder *b);
void snw_compile_scopes(snw_graph_builder *b);
void snw_compile_bounds(snw_graph_builder *b);

void snw_compile_condition(snw_graph_builder *b, const snw_record *record, snw_condition *out);
void snw_compile_space(snw_graph_builder *b, snw_node *node);

// Gives a clock its length and boundaries, once it has its members.
void snw_compile_clock(snw_graph_builder *b, snw_clock *clock);

#endif
