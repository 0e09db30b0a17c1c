// A compiled graph: the logic of its layers, and the offsets at which an instance keeps its bytes. Neither depends on
// the clips that are played. All that does is in its timed clips, its clip sets and its coverage.
//
//   graph -> layer -> machine -> state -> tree of nodes -> clip index
//                        ^                     |
//                        +---- a nested one ---+
#ifndef SNW_GRAPH_GRAPH_H
#define SNW_GRAPH_GRAPH_H

#include "core/names.h"
#include "graph/condition.h"
#include "graph/coverage.h"
#include "graph/record.h"
#include "graph/timed_clip.h"
#include "pose/program.h"

typedef struct snw_clip_set snw_clip_set;
typedef struct snw_speed_space snw_speed_space;
typedef struct snw_machine snw_machine;
typedef struct snw_matcher snw_matcher;
typedef struct snw_modifier snw_modifier;
typedef struct snw_node snw_node;
typedef struct snw_node_type snw_node_type;
typedef struct snw_stride_control snw_stride_control;

typedef struct snw_param {
    snw_param_info info;
    int32_t value_at;  // among the instance's floats: what blends read
    int32_t target_at; // what the caller sets and conditions read; it is another float only if the value is smoothed
    int32_t width;     // in floats
    float smoothing;
    snw_vec3 initial;
    int64_t hold;    // ticks, for a trigger that is held
    int32_t hold_at; // of the ticks that it has left
} snw_param;

// A name that some of the graph's clips have a curve of.
typedef struct snw_graph_curve {
    const char *name;
    snw_name_id id;
    int32_t at; // among the instance's floats, or SNW_NONE if nothing in the graph reads it
} snw_graph_curve;

// Where code plays shots. Several nodes may have its name, and a shot goes to the first that is in a current state.
typedef struct snw_graph_slot {
    const char *name;
    snw_machine **machines;
    int32_t machine_count;
    bool is_difference;
} snw_graph_slot;

// A clip as the logic knows it: by its name and its use.
typedef struct snw_graph_clip {
    const snw_record *record;
    int32_t reference; // the clip that it is a difference from, or SNW_NONE
    bool is_used;
    bool is_take; // of a match node
} snw_graph_clip;

#define SNW_SWAPPED_TAKE "\"%s\" is a take of a match node, which no set can swap; give the other takes a tag"

// A node's weight within its parent: a float of the tree times a factor, or what that leaves of 1.
typedef struct snw_share {
    int32_t at;
    bool is_remainder;
    float event_factor;
    float root_factor; // for root motion and the rate of a sync
} snw_share;

// Which clips keep time together: one alone, or all that a blend syncs. A clip set gives it a length and markers.
typedef struct snw_clock_layout {
    int32_t index;
    int32_t at; // of its playhead in the tree
    const snw_node *root;
    snw_node **members;
    int32_t member_count;
    bool has_phase; // it keeps no time, and is put wherever `phase` says
    snw_operand phase;
    const struct snw_state *cycle; // its state, if that is a cycle; else NULL
} snw_clock_layout;

struct snw_node {
    snw_node_kind kind;
    const snw_node_type *type;
    const void *settings; // whatever its type has compiled
    snw_node *parent;     // NULL at the root of a state
    snw_node **children;
    int32_t child_count;
    snw_share share;
    snw_operand speed;
    bool is_difference; // it is under an additive layer, or the second child of an add
    bool in_model_space;
    snw_clock_layout *clock; // of a clip, and of each blend that it syncs in; else NULL
    snw_machine *machine;    // or NULL
    const snw_record *record;

    // For a node that plays a clip.
    int32_t clip;       // or SNW_NONE
    int32_t member;     // its index among the members of all the graph's clocks
    int32_t windows_at; // of a bit for each of the clip's windows, set while it is open
    bool is_reversed;   // it runs against its clock
    bool is_take;       // of a match node, so it plays once
};

typedef struct snw_transition {
    snw_transition_info info;
    const snw_record *record;
    const snw_machine *machine;
    snw_condition condition;
    int32_t index;
} snw_transition;

typedef struct snw_state {
    int32_t index;
    int32_t tree_size;  // without its nested machines
    int32_t fresh_size; // with them, as they are when it is entered
    int32_t first_clock;
    int32_t clock_count;
    int32_t machine_count;
    snw_machine *machine; // that it belongs to
    snw_node *root;
    snw_clock_layout **clocks;
    snw_machine **machines;       // nested in its tree
    snw_node **nodes;             // of its tree, parents first
    snw_node **gaps;              // those of them that play nothing
    snw_node **weighers;          // those of them whose weights follow the parameters
    snw_speed_space **gaits;      // and those whose weights follow the clips too
    snw_transition **transitions; // its own; its machine has those from any state
    snw_guard *guards;
    int32_t guard_count;
    int32_t node_count;
    int32_t gap_count;
    int32_t weigher_count;
    int32_t gait_count;
    int32_t transition_count;
    bool waits_for_a_phase; // some transition from it has an `at`
    bool follows_params;    // some weight or rate in it may, in nested machines too
    bool is_guarded;        // none of its conditions holds while every guard does
    bool is_reachable;
    bool is_shot;       // its tree is an snw_shot, and has no clocks of the graph's
    bool is_mix;        // likewise, an snw_mix
    bool is_cycle;      // the graph's stride may warp it
    int32_t cadence_at; // of a cycle, among the instance's floats: the share by which its stride hurries it
    int32_t timer_at;   // of the ticks since it was entered, or SNW_NONE if no condition asks
    snw_event_detail detail;
    const char *own_name; // without those of the states that it is nested in
    snw_state_info info;
} snw_state;

struct snw_machine {
    const snw_node *node; // whose children are its states' roots
    snw_state *owner;     // whose tree it is in, or NULL for a layer's own
    int32_t position;     // among its owner's machines
    int32_t layer;
    snw_state **states;
    snw_transition **any_transitions;
    int32_t state_count;
    int32_t any_transition_count;
    snw_name_table state_names;
    const snw_state *start;
    int32_t entry_size;         // of its largest state, when nothing in it is fading
    int32_t fade_size;          // what each of its fades takes from the layer's pool
    int32_t slot;               // or SNW_NONE; its states are then nothing, a shot and a mix
    int32_t choice;             // for a random node, its index among the graph's; else SNW_NONE
    const snw_matcher *matcher; // for a match node, whose takes are its states; else NULL
    bool has_inertia;           // so `fade_size` has room for a start tree; without that, one costs as much again
    bool has_transitions;
    bool has_timers;        // some condition asks how long its state has been current
    bool waits_for_a_phase; // some transition from any state has an `at`
};

typedef struct snw_layer {
    snw_machine *machine;
    int32_t mask; // or SNW_NONE
    snw_operand weight;
    snw_value_range weights; // that it may have
    snw_operand speed;
    float mask_at_root; // how much of it reaches the joint that root motion comes from
    int32_t pool_size;  // the bytes that its fades may take
    bool is_additive;
    bool in_model_space;
    bool moves_root;
    bool has_transitions; // in any of its machines
    bool has_slots;
    bool has_nesting;    // of machines other than slots
    bool follows_params; // its weight, its speed or some state does
    const char *name;
    snw_name_table state_names; // in full
} snw_layer;

struct snw_graph {
    snw_graph_info info;
    const snw_skeleton *skeleton;
    snw_timed_clip *timed_clips;
    snw_clip_set **sets; // the first is the default
    snw_coverage coverage;

    snw_param *params;
    snw_layer *layers;
    snw_state *states;
    snw_transition **transitions;
    snw_clock_layout **clocks;
    snw_graph_clip *clips;
    snw_mask **masks;
    snw_custom_blend *custom_blends;
    snw_modifier *modifiers;
    const snw_stride_control *stride; // or NULL
    snw_bind *sockets;                // each with its offset in place of an inverse bind matrix
    snw_graph_curve *curves;
    snw_graph_slot *slots;
    snw_speed_space **gaits;
    snw_machine **choosers; // those of random nodes
    snw_matcher **matchers;
    int32_t *read_curves;   // those that have a float
    int32_t *held_triggers; // parameters
    int32_t *triggers;      // the other parameters of that type
    int32_t *smoothed;      // parameters
    int32_t clock_count;
    int32_t member_count;
    int32_t clip_count;
    int32_t mask_count;
    int32_t custom_blend_count;
    int32_t modifier_count;
    int32_t set_count;
    int32_t gait_count;
    int32_t chooser_count;
    int32_t matcher_count;
    int32_t read_curve_count;
    int32_t held_trigger_count;
    int32_t trigger_count;
    int32_t smoothed_count;
    int32_t adder_count;      // additive layers and nodes
    bool keeps_placement;     // something in it is in world space
    bool bends_root;          // some clip that it plays may have warps
    bool has_inertia;         // in some machine
    bool layers_watch_layers; // some condition looks at what the layers are playing
    bool has_afterwork;       // an update ends with held triggers, curves, a stride or a placement

    // An instance's bytes; graph/instance.h draws them.
    int32_t float_count;   // of its parameters
    int32_t gait_scale_at; // among those floats, if it has gaits or a stride
    int32_t age_at;        // if it has history
    int32_t placement_at;  // if it keeps one
    int32_t velocity_at;   // if it has a match node
    int32_t layers_at;
    int32_t stacks_at;
    int32_t commands_at;
    int32_t command_capacity;
    int32_t proportions_at;
    int32_t set_change_at;
    int32_t requests_at;
    int32_t choices_at;
    int32_t steady_size; // what an update touches while nothing fades
    int32_t instance_size;
    uint8_t *initial_bytes;

    // What a world must set aside.
    int32_t history_size;     // for each instance's springs and foot locks
    int32_t rig_history_size; // the part of that for the rig's own springs
    int32_t probe_count;
    bool has_eyes;             // among its modifiers
    int32_t probing_modifiers; // those up to the last that has probes
    int32_t most_current_states;
    int32_t most_poses;
    int32_t most_offsets;

    snw_record *records;
    snw_graph_record *public_records;
    snw_name_table param_names;
    snw_name_table clip_names;
    snw_name_table curve_names;
    snw_name_table slot_names;
    snw_name_table layer_names;
    snw_name_table socket_names;
    snw_references references;
    snw_arena arena;
};

// Such a transition starts as the clocks advance, and is not tried at the start of an update.
static inline bool snw_waits_only_for_a_phase(const snw_transition *transition) {
    return transition->condition.count == 0 && transition->info.at >= 0;
}

// Whether a node takes its phase from a machine inside it. A match node has none, as its takes have no cycle.
static inline bool snw_has_inner_phase(const snw_node *node) {
    return node->machine && !node->machine->matcher;
}

static inline const char *snw_clip_name(const snw_graph *graph, int32_t clip) {
    return graph->clips[clip].record->clip.name;
}

// Whether a layer at this weight gives the whole pose by itself, with nothing to blend over.
static inline bool snw_stands_alone(const snw_graph *graph, const snw_layer *layer, float weight) {
    return layer == graph->layers && weight == 1 && layer->mask == SNW_NONE && !layer->is_additive;
}

#endif
