/// Making a graph from C, and reading one back. The JSON loader makes the same calls, and docs/graphs.md says what each
/// part does.
///
/// Add the parts in any order, except that a node needs its parent. Names are resolved by snw_graph_build, which
/// reports every fault at once, so the calls before it need no checks. They accept a NULL builder too.
#ifndef SINEW_GRAPH_BUILDER_H
#define SINEW_GRAPH_BUILDER_H

#include "sinew/graph.h"
#include "sinew/ik.h"
#include "sinew/springs.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_graph_builder snw_graph_builder;

/// A literal or a parameter. Zeroed, it is the field's default.
typedef struct snw_value {
    const char *param;
    snw_vec3 literal; ///< A number is in `x`.
    bool is_literal;
} snw_value;

// clang-format off
#define SNW_PARAM(name) {.param = (name)}
#define SNW_LITERAL(...) {.literal = {__VA_ARGS__}, .is_literal = true}
// clang-format on

typedef struct snw_param_desc {
    uint32_t size;
    const char *where; ///< In every descriptor here: what messages call this part. By default its kind and name.
    const char *name;
    snw_param_type type;
    snw_vec3 value;  ///< At spawn. A number or a truth is in `x`.
    float smoothing; ///< Seconds in which blends cover 63% of a change. Conditions see the change at once.
    double hold;     ///< Seconds for which a trigger stays true, unless a transition uses it first.
} snw_param_desc;

typedef enum snw_additive {
    SNW_ADDITIVE_NONE = 0,
    SNW_ADDITIVE_FIRST_FRAME = 1,
    SNW_ADDITIVE_REST = 2,
    SNW_ADDITIVE_CLIP = 3, ///< `reference` at `reference_time`.
} snw_additive;

/// A window of a clip in which its root motion bends, so that the root meets a target as the window ends. A graph that
/// has one keeps a placement: see snw_set_placement. docs/warping.md has examples.
typedef struct snw_warp {
    float time;
    float duration;
    snw_value to;   ///< A point in world space. By default the root goes where the clip takes it.
    snw_value face; ///< A direction in world space. By default, or while it is zero, the root turns as the clip does.
    /// `to` is ignored while it is farther than this from where the clip alone would end, and SNW_WARP_MISSED tells of
    /// that. By default ten times the rig's size.
    float limit;
} snw_warp;

typedef struct snw_graph_clip_desc {
    uint32_t size;
    const char *where;
    const char *name;
    const snw_clip *clip;    ///< With its events and markers. A clip of another rig is retargeted.
    const char *root_motion; ///< The joint whose travel becomes root motion.
    uint32_t root_axes;      ///< As for snw_clip_extract_root_motion.
    snw_additive additive;   ///< What the clip is a difference from.
    const char *reference;
    float reference_time;
    const snw_warp *warps; ///< Up to SNW_MAX_WINDOWS. Two may overlap only if one has no `to` and the other no `face`.
    int32_t warp_count;
    /// The literal velocity, in model space, at which a clip that plays in place seems to travel. If none is given and
    /// the graph has a use for it, snw_graph_build puts that of snw_clip_velocity in `literal`.
    snw_value velocity;
} snw_graph_clip_desc;

typedef struct snw_graph_mask_desc {
    uint32_t size;
    const char *where;
    const char *name;
    const snw_mask_entry *entries;
    int32_t entry_count;
} snw_graph_mask_desc;

typedef enum snw_choice { SNW_DEFAULT = 0, SNW_YES = 1, SNW_NO = 2 } snw_choice;

typedef struct snw_layer_desc {
    uint32_t size;
    const char *where;
    const char *name;
    const char *start; ///< By default its first state.
    const char *mask;
    snw_value weight;       ///< By default 1.
    snw_value speed;        ///< By default 1.
    bool is_additive;       ///< It adds to what is below, and does not replace it.
    bool in_model_space;    ///< Rotations blend in model space.
    snw_choice root_motion; ///< By default only the first layer moves the root.
} snw_layer_desc;

typedef enum snw_node_kind {
    SNW_NODE_EMPTY = 0,   ///< The layers below show through.
    SNW_NODE_CLIP = 1,    ///< Plays `clip`.
    SNW_NODE_BLEND1D = 2, ///< Its children are points along `x`.
    SNW_NODE_BLEND2D = 3, ///< Its children are points in the plane of `x` and `y`.
    SNW_NODE_LERP = 4,    ///< Its second child over its first.
    SNW_NODE_ADD = 5,     ///< Its second child, a difference, on top of its first.
    SNW_NODE_CUSTOM = 6,  ///< Its two children through the snw_blend_op named `op`.
    SNW_NODE_MACHINE = 7, ///< Its children are states.
    SNW_NODE_SELECT = 8,  ///< The child whose index is in `x`, rounded and clamped, when the state is entered.
    SNW_NODE_SLOT = 9,    ///< Nothing, until code plays a clip in `slot`.
    SNW_NODE_RANDOM = 10, ///< One child on entry, and another after each cycle. They are states, as a machine's are.
    SNW_NODE_MATCH = 11,  ///< Motion matching. Its children are its takes: clips, which are states too.
} snw_node_kind;

/// What motion matching compares.
typedef enum snw_match_feature {
    SNW_MATCH_PATH = 0,       ///< Where the root will be, in 1/3, 2/3 and 1 second.
    SNW_MATCH_FACINGS = 1,    ///< The way that it will face then.
    SNW_MATCH_POSITIONS = 2,  ///< Where the chosen joints are now.
    SNW_MATCH_VELOCITIES = 3, ///< How those are moving.
} snw_match_feature;

#define SNW_MATCH_FEATURE_GROUPS 4
#define SNW_MATCH_PLACES 3

/// Seconds of a take that are never played.
typedef struct snw_skip {
    float start, end;
} snw_skip;

typedef enum snw_playback { SNW_LOOP = 0, SNW_ONCE = 1, SNW_PING_PONG = 2 } snw_playback;

typedef struct snw_node_desc {
    uint32_t size;
    const char *where;
    const char *name; ///< Of the state, if the parent is a layer or a machine.
    float at[2];      ///< Its point, if the parent is a blend space.
    snw_node_kind kind;
    const char *clip; ///< Naming one makes an SNW_NODE_EMPTY an SNW_NODE_CLIP.
    snw_playback playback;
    snw_value speed;   ///< By default 1. It scales all that is below the node.
    const char *x, *y; ///< The parameters of a blend space. `x` is also that of a select.
    snw_value weight;  ///< Of the second child. By default 1.
    const char *mask;  ///< For the second child.
    const char *op;
    const char *start; ///< A machine's first state.
    snw_choice sync;   ///< Blend spaces sync all below them by default. SNW_NO keeps a node out of that.
    const char *slot;
    float fade; ///< Seconds from one choice of a random node to the next.
    /// Takes the place of the clock of a clip, or of all the clips below a blend. It runs from 0 to 1: beyond that a
    /// loop goes round again, and any other clip stays at its end. Such a node has no `speed`.
    snw_value phase;
    /// In place of `at`, for a clip in a blend space: it lies at its speed, or in a plane at its velocity along X and
    /// the ground's other axis. That follows the rig, and each instance's set and proportions. A record
    /// that is read back has the default set's place in `at`.
    bool is_at_own_speed;
    bool match_speed; ///< A blend space plays faster or slower, so that it travels at the speed of its parameters.

    // For a match node. Its `x` selects a tag, and its `fade` is that of a jump, by default 0.25 s.
    snw_value move; ///< The velocity that is wanted, in world space.
    snw_value face; ///< The direction to face, in world space. Zero, the default, faces the way that it moves.
    const char *path[SNW_MATCH_PLACES]; ///< In place of `move`: parameters that hold the places of SNW_MATCH_PATH.
    const char *const *joints;          ///< To compare. By default the hips and both feet.
    const float *match_weights;         ///< One for each snw_match_feature, or NULL for all 1.
    int32_t joint_count;
    float response; ///< Seconds in which the path that is wanted makes 63% of a change of `move`. By default 0.2.

    // For a take of one.
    const snw_skip *skips;
    int32_t skip_count;
    int32_t tag; ///< It plays only while its parent's `x` is this.
} snw_node_desc;

typedef enum snw_curve { SNW_CURVE_LINEAR = 0, SNW_CURVE_SMOOTH = 1 } snw_curve;

typedef struct snw_transition_desc {
    uint32_t size;
    const char *where;
    const char *from; ///< A state, or "*".
    const char *to;   ///< A state, or "@previous".
    const char *when; ///< A condition, such as "attack and speed < 2".
    snw_value at;     ///< A literal phase of the state, from 0 to 1.
    float fade;       ///< Seconds.
    float offset;     ///< The phase at which the target starts.
    snw_curve curve;
    bool is_inertial;
    bool sync;          ///< The target starts at the source's marker or phase, and they keep in step through the fade.
    snw_choice restart; ///< With SNW_YES, "*" includes the target, which then starts afresh.
} snw_transition_desc;

typedef enum snw_modifier_kind {
    SNW_MODIFIER_TWO_BONE = 0, ///< `joints` are the root, the middle and the end.
    SNW_MODIFIER_AIM = 1,      ///< `joints` run from the first that turns to the one that aims.
    SNW_MODIFIER_CHAIN = 2,    ///< `joints` run from the root to the tip. Those between may be left out.
    SNW_MODIFIER_SPRING = 3,   ///< Likewise.
    SNW_MODIFIER_FEET = 4,     ///< `joints` are the pelvis, and then each leg's from its hip to its ankle.
    /// `joints` are those that `spring_groups` use. With neither, it runs the springs of the rig's avatar, but for
    /// joints that earlier springs have. A graph that has no such modifier runs those last.
    SNW_MODIFIER_SPRINGS = 5,
    SNW_MODIFIER_EYES = 6, ///< snw_pose_look_at, at the full level of detail. It has a target, and no `joints`.
    /// snw_ik_full_body. `joints` are one for each of `targets`, and then any others that `body` uses.
    SNW_MODIFIER_BODY = 7,
    /// Warps a humanoid's stride, cadence and root motion, to travel at the velocity `target`. `joints` are those that
    /// `body` uses. A graph may have one.
    SNW_MODIFIER_STRIDE = 8,
} snw_modifier_kind;

/// Where one joint of a full-body modifier goes.
typedef struct snw_modifier_target {
    snw_value point;
    const char *socket; ///< In place of `point`: a socket, as the earlier modifiers have left it.
    snw_value weight;   ///< By default 1.
} snw_modifier_target;

/// A solver of sinew/ik.h, run after the layers. That header says what the settings mean.
typedef struct snw_modifier_desc {
    uint32_t size;
    const char *where;
    snw_modifier_kind kind;
    const char *const *joints;
    int32_t joint_count;
    snw_value weight; ///< By default 1.
    snw_value target; ///< A point in model space, for the first three kinds and for eyes.
    snw_value pole;
    snw_vec3 bend;
    float softness;
    bool keep_end_rotation;
    snw_vec3 forward, offset;
    float max_angle, max_joint_angle;
    const snw_joint_limit *limits;
    int32_t limit_count;
    int32_t iterations;
    float frequency, damping;
    snw_vec3 gravity;
    float max_step, max_tilt, max_slide, contact_height, settle_time;
    bool never_lock;
    const char *target_socket; ///< In place of `target`: a socket, as the earlier modifiers have left it.
    bool match_rotation;       ///< A two-bone modifier's end joint takes that socket's rotation too.
    bool in_world_space;       ///< Its points are. The graph then keeps a placement: see snw_set_placement.
    /// For `match_rotation`: the end joint's rotation within the socket. All zero means none. snw_graph_retarget sets
    /// it, since the new rig's joint may have other axes.
    snw_quat rotation_in_socket;
    snw_value align;                 ///< This and the next three are for feet, as in snw_creature_desc. By default 0.
    const int32_t *leg_joint_counts; ///< NULL if every leg has three joints.
    const float *sole_heights;       ///< NULL to learn them. snw_graph_retarget leaves them out.
    int32_t leg_count;               ///< Of those two lists. It may be 0 if both are NULL.
    const snw_spring_group *spring_groups; ///< For SNW_MODIFIER_SPRINGS. Each joint in them is an index into `joints`.
    int32_t spring_group_count;
    const snw_modifier_target *targets; ///< This and the next are for SNW_MODIFIER_BODY.
    int32_t target_count;
    const snw_full_body *body; ///< For that, and for a stride. Each joint in it is an index into `joints`.
} snw_modifier_desc;

/// A named place on a joint, for a prop or an effect.
typedef struct snw_socket_desc {
    uint32_t size;
    const char *where;
    const char *name;
    const char *joint;
    snw_vec3 translation; ///< In the joint's space.
    snw_quat rotation;    ///< All zero means none.
} snw_socket_desc;

typedef struct snw_clip_swap {
    const char *clip; ///< Wherever this would play,
    const char *with; ///< this does.
} snw_clip_swap;

/// Other clips for the same states, such as those of a weapon. See snw_use_set.
typedef struct snw_set_desc {
    uint32_t size;
    const char *where;
    const char *name;
    const snw_clip_swap *swaps;
    int32_t swap_count;
} snw_set_desc;

/// Factors from SNW_MIN_PROPORTION to SNW_MAX_PROPORTION. Zero stands for 1.
typedef struct snw_joint_proportions {
    const char *joint;
    float length; ///< Moves its children along its bone, and stretches its own part of the mesh with them.
    float width;  ///< Thickens that part across the bone.
    float size;   ///< Scales it and all below it. With those above it, it must stay within the same limits.
} snw_joint_proportions;

/// A body that an instance may be given, after its layers and before its modifiers. See sinew/proportions.h.
typedef struct snw_proportions_desc {
    uint32_t size;
    const char *where;
    const char *name;
    const snw_joint_proportions *joints; ///< Each at most once.
    int32_t joint_count;
} snw_proportions_desc;

/// The graph takes the rig's skeleton, meshes and images, but only those clips that are added. `desc` may be NULL.
SNW_API snw_graph_builder *snw_graph_builder_create(const snw_model *rig, const snw_graph_desc *desc, snw_error *error);

/// Only for giving up: snw_graph_build destroys the builder.
SNW_API void snw_graph_builder_destroy(snw_graph_builder *builder);

SNW_API void snw_graph_add_param(snw_graph_builder *builder, const snw_param_desc *desc);
SNW_API void snw_graph_add_clip(snw_graph_builder *builder, const snw_graph_clip_desc *desc);
SNW_API void snw_graph_add_mask(snw_graph_builder *builder, const snw_graph_mask_desc *desc);

/// Adds a layer over the earlier ones, and returns the parent for its states and transitions.
SNW_API int32_t snw_graph_add_layer(snw_graph_builder *builder, const snw_layer_desc *desc);

/// Adds the next child of a layer or a node, and returns the parent for its own.
SNW_API int32_t snw_graph_add_node(snw_graph_builder *builder, int32_t parent, const snw_node_desc *desc);

/// Adds a transition to a layer or a machine. Of those that hold, the first one added is taken.
SNW_API void snw_graph_add_transition(snw_graph_builder *builder, int32_t parent, const snw_transition_desc *desc);

/// Modifiers run in the order that they are added.
SNW_API void snw_graph_add_modifier(snw_graph_builder *builder, const snw_modifier_desc *desc);
SNW_API void snw_graph_add_socket(snw_graph_builder *builder, const snw_socket_desc *desc);

SNW_API void snw_graph_add_set(snw_graph_builder *builder, const snw_set_desc *desc);
SNW_API void snw_graph_add_proportions(snw_graph_builder *builder, const snw_proportions_desc *desc);

/// Adds a fault that a loader of your own has found, to be reported with the rest.
SNW_API void snw_graph_add_fault(snw_graph_builder *builder, snw_status status, const char *where, const char *message);

/// Compiles the graph, and destroys the builder whether or not that succeeds. With a NULL builder it leaves `error` as
/// snw_graph_builder_create filled it.
SNW_API snw_graph *snw_graph_build(snw_graph_builder *builder, snw_error *error);

typedef enum snw_record_kind {
    SNW_RECORD_PARAM = 1,
    SNW_RECORD_CLIP = 2,
    SNW_RECORD_MASK = 3,
    SNW_RECORD_LAYER = 4,
    SNW_RECORD_NODE = 5,
    SNW_RECORD_TRANSITION = 6,
    SNW_RECORD_MODIFIER = 7,
    SNW_RECORD_SOCKET = 8,
    SNW_RECORD_SET = 9,
    SNW_RECORD_PROPORTIONS = 10,
} snw_record_kind;

/// One of the calls that made a graph, however it was loaded. Making them again, in order, makes the same graph.
///
/// The descriptor of its kind is set, and the others are NULL. A clip's holds the clip as it is played: retargeted, and
/// with its root motion taken out. `where` is NULL in a graph from a pack. Later releases may add kinds, and fields at
/// the end.
typedef struct snw_graph_record {
    snw_record_kind kind;
    int32_t parent; ///< Of a node or a transition: the record of its layer or node. Else SNW_NONE.
    int32_t index;  ///< What other calls know a parameter, a layer, a transition or a socket by. For a node it is the
                    ///< state that it is the root of, and for a clip its place in the graph's model. Else SNW_NONE.
    const snw_param_desc *param;
    const snw_graph_clip_desc *clip;
    const snw_graph_mask_desc *mask;
    const snw_layer_desc *layer;
    const snw_node_desc *node;
    const snw_transition_desc *transition;
    const snw_modifier_desc *modifier;
    const snw_socket_desc *socket;
    const snw_set_desc *set;
    const snw_proportions_desc *proportions;
} snw_graph_record;

/// `record` is below the `record_count` of snw_graph_data, or else this returns NULL. It is valid while the graph
/// lives.
SNW_API const snw_graph_record *snw_graph_record_data(const snw_graph *graph, int32_t record);

#ifdef __cplusplus
}
#endif
#endif
