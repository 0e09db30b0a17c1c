// A compiled graph: immutable tables, and the offsets at which an instance keeps its state.
#ifndef SNW_GRAPH_GRAPH_H
#define SNW_GRAPH_GRAPH_H

#include "core/names.h"
#include "pose/program.h"
#include "sinew/graph_builder.h"

// One call to the builder. A graph keeps them all, since they are what a pack stores.
typedef enum snw_record_type {
    SNW_RECORD_PARAM = 1,
    SNW_RECORD_CLIP = 2,
    SNW_RECORD_MASK = 3,
    SNW_RECORD_LAYER = 4,
    SNW_RECORD_NODE = 5,
    SNW_RECORD_TRANSITION = 6,
    SNW_RECORD_MODIFIER = 7,
    SNW_RECORD_SOCKET = 8,
} snw_record_type;

typedef struct snw_record {
    int32_t type;
    int32_t parent; // another record
    union {
        struct {
            uint32_t size;
            const char *where;
        } any;
        snw_param_desc param;
        snw_graph_clip_desc clip;
        snw_graph_mask_desc mask;
        snw_layer_desc layer;
        snw_node_desc node;
        snw_transition_desc transition;
        snw_modifier_desc modifier;
        snw_socket_desc socket;
    };
} snw_record;

// A float of the instance's parameters, or a literal where `slot` is SNW_NONE.
typedef struct snw_operand {
    int32_t slot;
    float literal;
} snw_operand;

typedef struct snw_param {
    snw_param_info info;
    int32_t slot;   // what blends read
    int32_t target; // what the caller sets and conditions read; it differs from `slot` only if smoothed
    float smoothing;
    snw_vec3 initial;
} snw_param;

typedef struct snw_timed_event {
    const char *name;
    int64_t start, end;
    uint32_t window; // its bit among the clip's open windows, or 0 for an instant
} snw_timed_event;

typedef struct snw_graph_clip {
    const snw_clip *clip;
    const snw_record *record;
    snw_pose *reference; // of an additive clip
    const snw_timed_event *events;
    int32_t event_count;
    int64_t length, loop_start;
    int32_t moving_groups; // past these, it never differs from the graph's still pose, or from its reference
    bool has_windows;
    bool is_used;
} snw_graph_clip;

// A triangle or an edge of a blend space. A point's weight is `plane[i] . (x, y, 1)`.
typedef struct snw_cell {
    uint8_t points[3];
    double plane[3][3];
} snw_cell;

typedef struct snw_space {
    const snw_cell *triangles, *edges; // the edges are those of the outline
    int32_t triangle_count, edge_count;
    double (*points)[2]; // scaled to the unit square
    double origin[2], scale[2];
} snw_space;

typedef struct snw_node {
    snw_node_kind kind;
    const snw_record *record;
    struct snw_node *parent; // NULL at the root of a state
    struct snw_node **children;
    int32_t child_count;
    int32_t share_at; // in the state's tree: its weight within its parent, or SNW_NONE if that is fixed
    snw_operand speed, weight, x, y;
    const snw_mask *mask;
    float mask_at_root; // how much of the second child reaches the root motion
    bool is_difference; // it is under an additive layer or the second child of an add
    bool in_model_space;
    snw_space space;
    snw_custom_blend custom;
    struct snw_clock *clock; // of a clip, or of a blend that syncs
    struct snw_machine *machine;

    // A clip, as a member of its clock.
    const snw_graph_clip *clip;
    snw_playback playback;
    bool is_reversed;
    bool is_plain_loop;   // it runs forward, with no intro, and no markers to follow
    double length_ratio;  // to the clock's
    const int64_t *marks; // its ticks at each of the clock's boundaries
    int64_t origin;       // the clock's position when the clip is at its start
    int32_t windows_at;   // its open windows, or SNW_NONE
} snw_node;

// The time of one clip, or of the clips that a blend syncs. Its position counts ticks of its longest member.
typedef struct snw_clock {
    int32_t at;
    const snw_node *root;
    snw_node **members;
    int32_t member_count;
    int64_t length, loop_start;
    const int64_t *marks;    // interval_count + 1 boundaries: shared markers, or else the cycle's ends
    const char **mark_names; // NULL without markers
    int32_t interval_count;
    bool loops;
    bool is_audible; // some member has events or root motion
    bool splits;     // a step must stop at its boundaries, to change pace or leader
} snw_clock;

typedef enum snw_term_kind {
    SNW_TERM_VALUE,
    SNW_TERM_NOT,
    SNW_TERM_AND,
    SNW_TERM_OR,
    SNW_TERM_LESS,
    SNW_TERM_AT_MOST,
    SNW_TERM_GREATER,
    SNW_TERM_AT_LEAST,
    SNW_TERM_EQUAL,
    SNW_TERM_UNEQUAL,
} snw_term_kind;

typedef struct snw_term {
    snw_term_kind kind;
    snw_operand value;
} snw_term;

// In postfix order. With no terms it always holds.
typedef struct snw_condition {
    snw_term *terms;
    int32_t count;
} snw_condition;

typedef struct snw_rule {
    snw_transition_info info;
    const snw_transition_desc *desc;
    snw_condition condition;
    int32_t index;
} snw_rule;

typedef struct snw_state {
    snw_state_info info;
    const char *own_name;
    int32_t index;
    struct snw_machine *machine;
    snw_node *root;
    snw_node **blends, **machines; // the nodes of its tree that have weights, and that are machines
    snw_clock **clocks;
    const snw_rule **rules; // its own; the machine has those from any state
    int32_t blend_count, machine_count, clock_count, rule_count;
    int32_t tree_size;
    bool is_quiet; // its clocks can run without a look at anything else
    bool can_finish;
    bool is_reachable;
} snw_state;

typedef struct snw_machine {
    const snw_record *record;
    const snw_node *node;
    snw_state *owner; // NULL for a layer
    int32_t layer;
    snw_state **states;
    snw_state *const *all_states; // the graph's, which entries index
    const snw_rule **any_rules;
    int32_t state_count, any_rule_count;
    snw_name_table state_names;
    const snw_state *start;
    int32_t at;        // in the instance for a layer, else in the owner's tree
    int32_t others_at; // from the machine to its second entry; a layer keeps those out of the way
    int32_t entry_size, tree_size;
    bool has_inertia; // so each entry also keeps its tree as it started
    bool has_rules;
} snw_machine;

typedef struct snw_layer {
    const char *name;
    snw_machine *machine;
    const snw_mask *mask;
    snw_operand weight, speed;
    float mask_at_root;
    snw_joint_set scope; // what it can change
    bool is_narrow;      // that is less than the graph's
    bool is_additive, in_model_space, moves_root;
    snw_name_table state_names; // in full
} snw_layer;

typedef struct snw_socket {
    int32_t joint;
    snw_matrix offset;
} snw_socket;

struct snw_graph {
    snw_arena arena;
    snw_references references;
    snw_graph_info info;
    const snw_skeleton *skeleton;
    snw_record *records;
    snw_param *params;
    snw_graph_clip *clips;
    snw_mask **masks;
    snw_layer *layers;
    snw_state **states;
    snw_rule **rules;
    struct snw_modifier *modifiers;
    snw_socket *sockets;
    int32_t record_count, clip_count, mask_count, modifier_count, socket_count;
    snw_name_table param_names, layer_names, socket_names;

    int32_t slot_count;
    int32_t *triggers, *smoothed; // parameters
    int32_t trigger_count, smoothed_count;
    int32_t layers_at, commands_at, command_capacity;
    int32_t hot_size; // the bytes that a steady update touches
    int32_t state_size;
    int32_t history_size; // of springs and foot locks
    int32_t probe_count;
    uint8_t *initial_state;

    uint8_t *parts; // by group: what some clip moves
    snw_joint_set scopes[SNW_DETAIL_LEVELS];
    snw_hierarchy_plan plans[SNW_DETAIL_LEVELS];
    int32_t most_ops, most_poses;
    bool has_root_motion;
    bool has_rules;
    bool has_custom_blends;
};

// Writes the weight of each point.
void snw_space_weights(const snw_space *space, int32_t point_count, float x, float y, float *weights);

bool snw_condition_holds(const snw_condition *condition, const float *params);

static inline float snw_operand_value(snw_operand operand, const float *params) {
    return operand.slot == SNW_NONE ? operand.literal : params[operand.slot];
}

#endif
