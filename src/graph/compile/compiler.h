// From the builder's records to a graph, in stages. A stage reports every fault that it finds, and carries on. Running
// out of memory shows in the graph's arena, and ends the stage.
#ifndef SNW_GRAPH_COMPILE_COMPILER_H
#define SNW_GRAPH_COMPILE_COMPILER_H

#include "graph/compile/faults.h"
#include "graph/graph.h"
#include "sinew/limits.h"

// Replaces a record's clip with the one that will be played, or reports a fault and returns false.
typedef bool snw_prepare_clip_fn(snw_graph_builder *builder, snw_record *record);

// Makes a match node's index from its takes. NULL after a fault, or if memory runs out.
typedef struct snw_match_index *snw_cook_index_fn(snw_graph_builder *builder, const snw_matcher *matcher);

struct snw_graph_builder {
    snw_graph *graph; // whose arena also holds the builder
    snw_graph_desc desc;
    snw_model *rig;
    snw_faults faults;
    snw_prepare_clip_fn *prepare_clip; // or NULL
    snw_cook_index_fn *cook_index;     // or NULL, if the records have theirs
    int32_t root_joint;                // that root motion comes from, or SNW_NONE
    snw_node **nodes;                  // by record
    snw_name_table mask_names;
    snw_name_table window_names;
    bool has_listed_windows;
};

// Building: builder.c and compiler.c.

void snw_add_record(snw_graph_builder *builder, snw_record record);

// Does for snw_graph_build all but retarget and edit clips, which is cooking. Without `prepare_clip` each clip must be
// ready to play, as those of a pack are.
snw_graph *snw_compile_graph(snw_graph_builder *builder, snw_prepare_clip_fn *prepare_clip, snw_error *error);

// The stages, in order.
void snw_compile_params(snw_graph_builder *builder);
void snw_compile_clips(snw_graph_builder *builder);
void snw_list_curves(snw_graph_builder *builder);
void snw_check_sets(snw_graph_builder *builder);
void snw_compile_masks(snw_graph_builder *builder);
void snw_compile_layers(snw_graph_builder *builder);
void snw_compile_transitions(snw_graph_builder *builder);
void snw_warn_of_instant_loops(snw_graph_builder *builder);
void snw_compile_modifiers(snw_graph_builder *builder);
void snw_compile_sockets(snw_graph_builder *builder);
void snw_check_proportions(snw_graph_builder *builder);
void snw_check_warps(snw_graph_builder *builder);
void snw_compile_guards(snw_graph_builder *builder);
void snw_lay_out_instance(snw_graph_builder *builder);
void snw_time_clips(snw_graph_builder *builder);
void snw_index_matchers(snw_graph_builder *builder);
void snw_make_sets(snw_graph_builder *builder);
void snw_publish_gaits(snw_graph_builder *builder);
void snw_find_moving_joints(snw_graph_builder *builder);
void snw_find_bounds(snw_graph_builder *builder);

// Part of snw_time_clips. The clip must have its root path.
void snw_time_warps(snw_timed_clip *clip, const snw_graph_clip_desc *desc, snw_arena *arena);

void snw_compile_condition(snw_graph_builder *builder, snw_machine *machine, const snw_record *record,
                           snw_condition *out);

static inline bool snw_is_out_of_memory(const snw_graph_builder *builder) {
    return builder->graph->arena.failed;
}

// Appends to an array of pointers, or of indices, in the graph's arena.
void snw_append_pointer(snw_graph_builder *builder, void *array, int32_t *count, const void *item);
#define SNW_APPEND(builder, array, count, item) snw_append_pointer(builder, (void *)&(array), &(count), item)
void snw_append_index(snw_graph_builder *builder, int32_t **array, int32_t *count, int32_t index);

// Tells readers of the graph which index a record has been given.
static inline void snw_publish_index(snw_graph_builder *builder, const snw_record *record, int32_t index) {
    builder->graph->public_records[record - builder->graph->records].index = index;
}

// The node or layer that a record names as its parent, or NULL.
static inline snw_node *snw_parent_node(const snw_graph_builder *builder, const snw_record *record) {
    bool is_earlier = record->parent >= 0 && record->parent < record - builder->graph->records;
    return is_earlier ? builder->nodes[record->parent] : NULL;
}

// Looking names up: names.c. Each of these reports what is wrong, at `key` of `record`.

// SNW_NONE if it is missing. `kind` is what messages call such a name.
int32_t snw_resolve_name(snw_graph_builder *builder, const snw_name_table *names, const char *name, const char *kind,
                         const snw_record *record, const char *key);
int32_t snw_resolve_joint(snw_graph_builder *builder, const char *name, const snw_record *record, const char *key);

// These two are for conditions. `layer` may be NULL.
int32_t snw_resolve_state(snw_graph_builder *builder, const char *layer, const char *name, const snw_record *record);
void snw_check_window(snw_graph_builder *builder, const char *name, const snw_record *record);

// Adds a name. Returns false if it is missing or taken.
bool snw_claim_name(snw_graph_builder *builder, snw_name_table *names, const char *name, int32_t index,
                    const snw_record *record);

#define SNW_UNIT_RANGE ((snw_value_range){0, 1})
#define SNW_SPEED_RANGE ((snw_value_range){-SNW_MAX_SPEED, SNW_MAX_SPEED})
#define SNW_ADDITIVE_RANGE ((snw_value_range){-SNW_MAX_ADDITIVE_WEIGHT, SNW_MAX_ADDITIVE_WEIGHT})

// Whether a literal is within a range.
bool snw_check_range(snw_graph_builder *builder, float value, snw_value_range range, const snw_record *record,
                     const char *key);

// The float that holds a curve of that name, or SNW_NONE if no clip has one, or a parameter has the name: curves.c.
int32_t snw_read_curve(snw_graph_builder *builder, const char *name);

// That of the curve which says when a foot is planted: "ANKLE.contact". NULL if the arena fails.
const char *snw_contact_curve_name(const char *ankle, snw_arena *arena);

// A parameter's index, where a curve would have done too.
int32_t snw_resolve_param(snw_graph_builder *builder, const char *name, const snw_record *record, const char *key);

// A float or bool parameter, or a curve, or 0 for no name.
snw_operand snw_resolve_number(snw_graph_builder *builder, const char *param, const snw_record *record,
                               const char *key);

// Such a parameter, or a literal within a range. By default it is 1.
snw_operand snw_resolve_value(snw_graph_builder *builder, snw_value value, snw_value_range range,
                              const snw_record *record, const char *key);

// SNW_NONE for no name.
int32_t snw_resolve_mask(snw_graph_builder *builder, const char *name, const snw_record *record);

// How much of a pose gets through a mask, or through none, at the joint that root motion comes from.
float snw_mask_at_root(const snw_graph_builder *builder, int32_t mask);

// Widens the range that a slider for a parameter should cover.
void snw_widen_slider(snw_graph_builder *builder, const char *param, float value);

// What the kinds of node compile with: layers.c.

// What a node takes from those above it.
typedef struct snw_node_context {
    snw_state *state;
    snw_clock_layout *clock; // that it is synced to, or NULL
    int32_t layer;
    int32_t depth;
    bool is_difference;
    bool in_model_space;
    bool is_reversed; // it runs against that clock
} snw_node_context;

void snw_compile_node(snw_graph_builder *builder, snw_node *node, const snw_node_context *above);
void snw_compile_children(snw_graph_builder *builder, const snw_node *node, const snw_node_context *context);

// Compiles a node's children as the states of a machine. `start` may be NULL.
void snw_compile_machine(snw_graph_builder *builder, snw_node *node, const char *start,
                         const snw_node_context *context);

// The same in parts, for a node whose states are not written as such. The first two return NULL on a failure. The tree
// of a new state is yet to be compiled, with the context that is left in `context`.
snw_machine *snw_add_machine(snw_graph_builder *builder, snw_node *node, const snw_node_context *context);
snw_state *snw_add_state(snw_graph_builder *builder, snw_machine *machine, snw_node *root, const char *name,
                         snw_node_context *context);
void snw_choose_start(snw_machine *machine, int32_t position);

// Sets aside so many words of four bytes in the tree of the node's state, and returns their offset.
int32_t snw_reserve_words(const snw_node_context *context, int32_t count);

// Gives each child a float of its own as its share. They lie side by side.
void snw_give_each_a_share(const snw_node *node, const snw_node_context *context);

// Puts a blend on the clock above it. With none there, it starts one if the node's `sync` says so, or is left at the
// default and `by_default` is set. Returns the context for its children.
snw_node_context snw_sync_blend(snw_graph_builder *builder, snw_node *node, const snw_node_context *context,
                                bool by_default);

// Makes a node that plays a clip a member of the clock above it, or of a new one.
void snw_join_clock(snw_graph_builder *builder, snw_node *node, const snw_node_context *context);

// Reports a fault if the node has children.
bool snw_check_leaf(snw_graph_builder *builder, const snw_node *node);

// What the kinds of modifier compile with: modifiers.c.

// Gives a modifier `count` states of `size` bytes in each instance's history, and so many ground probes.
void snw_reserve_history(snw_graph_builder *builder, snw_modifier *modifier, int32_t count, size_t size);
void snw_reserve_probes(snw_graph_builder *builder, snw_modifier *modifier, int32_t count);

// Reports a fault unless each of the modifier's joints is below the one before it.
void snw_check_modifier_chain(snw_graph_builder *builder, const snw_modifier *modifier, const int32_t *joints);

// Sizes are capped just past their limit, so that no sum of them overflows.
static inline int32_t snw_capped_size(int64_t size) {
    return (int32_t)SNW_MIN(size, SNW_MAX_INSTANCE_BYTES + 8);
}

#endif
