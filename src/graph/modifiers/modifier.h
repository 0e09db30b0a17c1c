// The solvers that a graph runs after its layers, and what a kind of them must say for itself. docs/architecture.md
// walks through adding a kind.
#ifndef SNW_GRAPH_MODIFIERS_MODIFIER_H
#define SNW_GRAPH_MODIFIERS_MODIFIER_H

#include "graph/graph.h"
#include "ik/full_body.h"

// Springs and foot locks need what came before. That is kept apart from an instance's bytes, since it depends on when
// poses were evaluated. Each modifier's own history follows this.
typedef struct snw_history {
    snw_matrix world;
    uint64_t posed_at; // the instance's age in the last pose that the solvers made
} snw_history;

// One instance, as its modifiers see it.
typedef struct snw_modified {
    const float *params;         // NULL if it skips its modifiers
    snw_history *history;        // NULL if the graph needs none
    snw_ground_probe *probes;    // all of the instance's, or NULL if none have been answered
    const snw_matrix *placement; // NULL unless the graph keeps one
    float seconds;               // since the last pose that had its modifiers

    // Both are NULL unless it has proportions, which its pose then has already.
    const snw_joint_measures *measures; // by joint
    const snw_matrix *sockets;          // their offsets from their joints
} snw_modified;

// Up to eight instances of one graph, which are solved together.
typedef struct snw_modifier_run {
    const snw_solvers *solvers;
    snw_lanes lanes;
    int32_t count;
    snw_modified instances[SNW_LANES]; // the lanes past `count` repeat the first
    float weights[SNW_LANES];          // of the modifier in hand, from 0 to 1
    snw_pose *whole_pose; // of an instance that is posed alone, with all its joints and channels; else NULL
} snw_modifier_run;

// A point that a joint is drawn towards, as the modifier is given it: see its `socket` and `in_world_space`.
typedef struct snw_goal {
    int32_t joint;
    snw_vec3 point;
    bool is_pole;
} snw_goal;

enum { SNW_MOST_GOALS = SNW_GOAL_COUNT };

typedef struct snw_modifier_type {
    const char *key;           // what messages call its list of joints
    const char *joints_wanted; // and how they say what `takes_joints` accepts
    bool (*takes_joints)(int32_t count);

    // Whether retargeting may list a joint once where two of the old rig's have become one.
    bool joints_may_merge;

    // Makes its settings, checks its joints against the skeleton, and reserves history and probes.
    void (*compile)(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                    const int32_t *joints);

    // Changes the poses, and its own history. It may read and write only its `joints`, and their ancestors.
    // It may translate only those that it lists. It is called if any weight is above 0, and must leave the other lanes'
    // poses as they are. Their history is cleared for it.
    void (*solve)(const snw_modifier *modifier, const snw_modifier_run *run);

    // What it does while the ground probes are made: write its own, or move the pose that later ones start from. It
    // must leave the history alone. NULL for nothing.
    void (*probe)(const snw_modifier *modifier, const snw_modifier_run *run);

    // Adds `offset` to each point in world space that its history holds. NULL if that has none.
    void (*shift_origin)(const snw_modifier *modifier, void *own_history, snw_vec3 offset);

    // Lists what it reaches for, to be drawn, and returns how many. NULL for a kind that takes no target.
    int32_t (*list_goals)(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]);

    // The first version of a pack's graph section that has the kind.
    snw_graph_version pack_version;
} snw_modifier_type;

// Initialises a type. It takes every field, so a kind that leaves one out does not compile.
#define SNW_MODIFIER_TYPE(key, joints_wanted, takes_joints, joints_may_merge, compile, solve, probe, shift_origin, \
                          list_goals, pack_version)                                                                \
    {                                                                                                              \
        key, joints_wanted, takes_joints, joints_may_merge, compile, solve, probe, shift_origin, list_goals,       \
            pack_version                                                                                           \
    }

struct snw_modifier {
    const snw_modifier_type *type;
    const void *settings; // whatever its type has compiled
    snw_operand weight;
    snw_point_operand target;
    snw_point_operand pole;
    const snw_bind *socket; // in place of `target`, or NULL
    int32_t socket_index;   // among the graph's
    bool matches_rotation;  // of that socket
    bool in_world_space;    // `target` and `pole` are
    const int32_t *joints;  // that its record lists, and then that of the socket which it reaches for
    int32_t joint_count;
    int32_t history_at;
    int32_t history_size;
    int32_t history_count; // of the bones or legs that it keeps a state for
    int32_t first_probe;
    int32_t probe_count;
    const snw_record *record;
};

// NULL for a value that is not a kind.
const snw_modifier_type *snw_find_modifier_type(snw_modifier_kind kind);

// A point that a modifier is given. One that has a fault is still safe to read.
snw_point_operand snw_resolve_point(snw_graph_builder *builder, snw_value value, const snw_record *record,
                                    const char *key);

// It serves as `takes_joints` for a chain.
static inline bool snw_has_root_and_tip(int32_t joint_count) {
    return joint_count >= 2;
}

static inline bool snw_runs_rig_springs(const snw_modifier_desc *desc) {
    return desc->kind == SNW_MODIFIER_SPRINGS && desc->spring_group_count == 0;
}

static inline bool snw_takes_body(const snw_modifier_desc *desc) {
    return desc->kind == SNW_MODIFIER_BODY || desc->kind == SNW_MODIFIER_STRIDE;
}

// For such a kind: its roles as joints of the skeleton, and their plan. False after a fault. full_body.c has it.
bool snw_plan_modifier_body(snw_graph_builder *builder, const snw_modifier *modifier, const int32_t *joints,
                            snw_full_body *body, snw_full_body_plan *plan);

// Whether an eyes modifier has any weight: eyes.c.
bool snw_moves_eyes(const snw_graph *graph, const float *params);

// What a solver needs of each instance.
void snw_gather_reach(const snw_modifier *modifier, const snw_modifier_run *run, snw_reach *out);
void snw_gather_motion(const snw_modifier *modifier, const snw_modifier_run *run, snw_motion_lanes *out);

// The two steps of snw_gather_reach that take its points into model space. `index` is the socket's among the graph's.
void snw_leave_world_space(const snw_modifier_run *run, snw_reach *reach);
void snw_gather_socket(const snw_bind *socket, int32_t index, const snw_modifier_run *run, snw_reach *reach);

// Forgets the motion of springs and the places of feet, and keeps the world matrix.
void snw_history_reset(const snw_graph *graph, snw_history *history);

// Moves the world matrix, and all that the modifiers remember in world space.
void snw_history_shift_origin(const snw_graph *graph, snw_history *history, snw_vec3 offset);

// Moves an instance's history on to a pose in which it has that age, and returns the seconds since the last.
float snw_age_history(snw_history *history, uint64_t age);

void snw_run_modifiers(const snw_graph *graph, snw_modifier_run *run);

// Whether some modifier that asks for the ground has any weight.
bool snw_wants_probes(const snw_graph *graph, const float *params);

// Writes the instances' ground probes, which must start as zeros. It changes the poses by the solvers that come before
// them and need no history.
void snw_make_probes(const snw_graph *graph, snw_modifier_run *run);

#endif
