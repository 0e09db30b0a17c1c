/// What a VRM file says of its character beyond the rig: spring bones, expressions, and how the eyes look.
///
/// It hangs on the skeleton, as `snw_skeleton_data(skeleton)->avatar`, and so goes into packs. Any rig may be given
/// one. A graph runs the springs and the expressions with no set-up. docs/vrm.md has examples.
#ifndef SINEW_AVATAR_H
#define SINEW_AVATAR_H

#include "sinew/springs.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A game usually drives the first three by itself, so other expressions may hold them back.
typedef enum snw_expression_kind {
    SNW_EXPRESSION_MOUTH = 0,
    SNW_EXPRESSION_BLINK = 1,
    SNW_EXPRESSION_LOOK = 2,
    SNW_EXPRESSION_OTHER = 3,
} snw_expression_kind;

typedef enum snw_override {
    SNW_OVERRIDE_NONE = 0,
    SNW_OVERRIDE_BLOCK = 1, ///< They are off while this expression has any weight.
    SNW_OVERRIDE_BLEND = 2, ///< They fade out as this one fades in.
} snw_override;

typedef struct snw_expression_morph {
    int32_t channel;
    float weight;
} snw_expression_morph;

/// A channel, such as "happy", that adds to the channels of morphs.
typedef struct snw_expression {
    int32_t channel;
    const snw_expression_morph *morphs;
    int32_t morph_count;
    snw_expression_kind kind;
    snw_override overrides[3]; ///< What it does to the expressions of each kind. That for its own kind is ignored.
    bool is_binary;            ///< It counts as 1 above 0.5, and otherwise as 0.
} snw_expression;

/// A target that is `input` radians to one side, or more, turns an eye by `output` radians, or gives its expression
/// that weight. A nearer one does so in proportion.
typedef struct snw_look_range {
    float input, output;
} snw_look_range;

typedef struct snw_look_at {
    int32_t head;
    snw_vec3 offset;                       ///< Where the line of sight starts, in the head's own space.
    snw_vec3 front;                        ///< The way that it goes at rest, in model space and along the ground.
    snw_look_range inner, outer, up, down; ///< "Inner" is toward the nose. Expressions use `outer` for both sides.
    int32_t eyes[2];                       ///< The left and the right joint that turn, or SNW_NONE.
    int32_t channels[4];                   ///< For looking left, right, up and down, or SNW_NONE.
} snw_look_at;

typedef struct snw_avatar_desc {
    uint32_t size;
    const snw_spring_group *spring_groups;
    int32_t spring_group_count;
    const snw_expression *expressions;
    int32_t expression_count;
    const snw_look_at *look_at; ///< Or NULL.
} snw_avatar_desc;

/// Turns the eyes toward a point in model space, or sets the expressions that stand for that, as far as the avatar's
/// ranges let them go. It gives SNW_ERROR_ARGUMENT if the skeleton has no `look_at`.
SNW_API snw_status snw_pose_look_at(snw_pose *pose, snw_vec3 target, float weight);

/// Adds each expression to its morphs, so call it once, last. It leaves an expression's own channel at the weight that
/// it had in the end: from 0 to 1, and after overrides. A world does this for the poses that it makes.
SNW_API void snw_pose_apply_expressions(snw_pose *pose);

#ifdef __cplusplus
}
#endif
#endif
