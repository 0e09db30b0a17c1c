// An avatar's eyes and expressions, by the rules of VRM 1.0.
#include "ik/ik.h"

#include "sinew/avatar.h"

enum { LOOKS_LEFT, LOOKS_RIGHT, LOOKS_UP, LOOKS_DOWN };

// In model space, at rest.
typedef struct sight_axes {
    snw_vec3 front, left, up;
} sight_axes;

static sight_axes find_sight_axes(const snw_skeleton *skeleton, const snw_look_at *look) {
    snw_vec3 up = snw_up_vector(skeleton->data.axes);
    snw_vec3 front = snw_vec3_normalize(snw_across(look->front, up));
    return (sight_axes){.front = front, .left = snw_left_vector(skeleton->data.axes, front), .up = up};
}

// It is 0 for an angle that is not positive. A range without an input is all or nothing.
static float map_look_range(snw_look_range range, float angle) {
    const float least_input = 1e-5f;
    float input = SNW_MAX(range.input, least_input);
    return snw_clamp(angle, 0, input) / input * range.output;
}

static void turn_eye(snw_pose *pose, int32_t eye, const sight_axes *axes, float leftward, float upward, float weight) {
    if (eye == SNW_NONE)
        return;
    const snw_skeleton *skeleton = pose->skeleton;
    snw_quat yaw = snw_quat_from_axis_angle(snw_vec3_cross(axes->front, axes->left), leftward);
    snw_quat pitch = snw_quat_from_axis_angle(snw_vec3_cross(axes->front, axes->up), upward);
    snw_quat turn = snw_quat_mul(yaw, pitch);
    const snw_joint *joint = &skeleton->data.joints[eye];
    if (joint->parent != SNW_NONE)
        turn = snw_turn_within(&skeleton->rest_matrices[joint->parent], turn);
    snw_quat wanted = snw_quat_mul(turn, joint->rest.rotation);
    snw_set_local_rotation(pose, eye, snw_quat_slerp(snw_local_rotation(pose, eye), wanted, weight));
}

// The way to the target, as it would be in model space if the head were at rest. False if the head is hidden.
static bool find_line_of_sight(const snw_pose *pose, const snw_look_at *look, snw_vec3 target, snw_vec3 *out) {
    snw_matrix head = snw_pose_model_matrix(pose, look->head);
    snw_vec3 way = snw_vec3_normalize(snw_vec3_sub(target, snw_matrix_point(&head, look->offset)));
    if (!snw_matrix_invert(&head, &head))
        return false;
    *out = snw_matrix_vector(&pose->skeleton->rest_matrices[look->head], snw_matrix_vector(&head, way));
    return snw_is_usable_vector(*out);
}

snw_status snw_pose_look_at(snw_pose *pose, snw_vec3 target, float weight) {
    const snw_avatar_desc *avatar = pose->skeleton->data.avatar;
    const snw_look_at *look = avatar ? avatar->look_at : NULL;
    if (!look || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    weight = snw_clamp(weight, 0, 1);
    snw_vec3 sight;
    if (weight == 0 || !find_line_of_sight(pose, look, target, &sight))
        return SNW_OK;
    sight_axes axes = find_sight_axes(pose->skeleton, look);
    float yaw = snw_atan2(snw_vec3_dot(sight, axes.left), snw_vec3_dot(sight, axes.front));
    float pitch = snw_atan2(snw_vec3_dot(sight, axes.up), snw_vec3_length(snw_across(sight, axes.up)));

    const float amounts[] = {[LOOKS_LEFT] = map_look_range(look->outer, yaw),
                             [LOOKS_RIGHT] = map_look_range(look->outer, -yaw),
                             [LOOKS_UP] = map_look_range(look->up, pitch),
                             [LOOKS_DOWN] = map_look_range(look->down, -pitch)};
    float upward = amounts[LOOKS_UP] - amounts[LOOKS_DOWN];
    turn_eye(pose, look->eyes[0], &axes, amounts[LOOKS_LEFT] - map_look_range(look->inner, -yaw), upward, weight);
    turn_eye(pose, look->eyes[1], &axes, map_look_range(look->inner, yaw) - amounts[LOOKS_RIGHT], upward, weight);
    for (int32_t i = 0; i < SNW_COUNT_OF(amounts); i++) {
        if (look->channels[i] == SNW_NONE)
            continue;
        float *channel = &pose->channels[look->channels[i]];
        *channel = *channel * (1 - weight) + SNW_MIN(amounts[i], 1) * weight;
    }
    return SNW_OK;
}

static float asked_weight(const snw_expression *expression, const float *channels) {
    float weight = channels[expression->channel];
    if (expression->is_binary)
        return weight > 0.5f ? 1.0f : 0.0f;
    return snw_clamp(weight, 0, 1);
}

static void add_overrides(const snw_expression *expression, float weight, float *held_back) {
    for (int32_t kind = 0; weight > 0 && kind < SNW_EXPRESSION_OTHER; kind++) {
        if (kind == (int32_t)expression->kind || expression->overrides[kind] == SNW_OVERRIDE_NONE)
            continue;
        held_back[kind] += expression->overrides[kind] == SNW_OVERRIDE_BLOCK ? 1 : weight;
    }
}

void snw_pose_apply_expressions(snw_pose *pose) {
    const snw_avatar_desc *avatar = pose->skeleton->data.avatar;
    if (!avatar)
        return;
    float *channels = pose->channels;
    float held_back[SNW_EXPRESSION_OTHER + 1] = {0};
    bool has_any = false;
    for (int32_t i = 0; i < avatar->expression_count; i++) {
        const snw_expression *expression = &avatar->expressions[i];
        if (channels[expression->channel] == 0) // as nearly all are
            continue;
        has_any = true;
        add_overrides(expression, asked_weight(expression, channels), held_back);
    }
    for (int32_t i = 0; has_any && i < avatar->expression_count; i++) {
        const snw_expression *expression = &avatar->expressions[i];
        float held = SNW_MIN(held_back[expression->kind], 1);
        if (expression->is_binary && held > 0)
            held = 1;
        float weight = asked_weight(expression, channels) * (1 - held);
        channels[expression->channel] = weight;
        for (int32_t m = 0; weight > 0 && m < expression->morph_count; m++)
            channels[expression->morphs[m].channel] += weight * expression->morphs[m].weight;
    }
}
