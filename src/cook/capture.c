#include "cook/capture.h"

#include "core/error.h"
#include "pose/motion.h"

#include <string.h>

// On a rig without hips: the first joint that branches, and has most of the rig below it.
static int32_t find_fork(const snw_skeleton_desc *rig, snw_arena *arena) {
    int32_t *below = SNW_NEW(arena, int32_t, rig->joint_count);
    int32_t *branches = SNW_NEW(arena, int32_t, rig->joint_count);
    if (arena->failed)
        return 0;
    for (int32_t j = rig->joint_count - 1; j >= 0; j--) {
        int32_t parent = rig->joints[j].parent;
        if (parent == SNW_NONE)
            continue;
        below[parent] += below[j] + 1;
        branches[parent] += below[j] > 0; // a lone child is a mesh's node or a marker
    }
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (branches[j] > 1 && 2 * below[j] >= rig->joint_count)
            return j;
    return 0;
}

static void mark_body(snw_capture *c) {
    c->is_body[c->hips] = true;
    for (int32_t side = 0; side < 2; side++)
        if (snw_part(&c->roles, side, SNW_FOOT) != SNW_NONE)
            c->is_body[snw_part(&c->roles, side, SNW_FOOT)] = true;
    for (int32_t j = 0; j < c->rig->joint_count; j++)
        if (c->rig->joints[j].parent != SNW_NONE && c->is_body[c->rig->joints[j].parent])
            c->is_body[j] = true;
}

static snw_vec3 find_rest_left(const snw_capture *c) {
    const snw_vec3 any_level_way = {1, 0, 0};
    if (!snw_has_legs(&c->roles))
        return any_level_way;
    snw_vec3 left = snw_matrix_position(&c->rest[snw_part(&c->roles, SNW_LEFT, SNW_UPPER_LEG)]);
    snw_vec3 right = snw_matrix_position(&c->rest[snw_part(&c->roles, SNW_RIGHT, SNW_UPPER_LEG)]);
    snw_vec3 across = snw_level_part(c, snw_vec3_sub(left, right));
    float width = snw_vec3_length(across);
    return width > 0 ? snw_vec3_scale(across, 1 / width) : any_level_way;
}

static void choose_hips(snw_capture *c, int32_t hips) {
    c->hips = hips;
    memset(c->is_body, 0, (size_t)c->rig->joint_count * sizeof *c->is_body);
    mark_body(c);
    c->left_in_hips = snw_quat_rotate(snw_quat_inverse(snw_rotation_of(&c->rest[hips])), c->rest_left);
}

void snw_name_captured_hips(snw_capture *capture, int32_t joint) {
    if (capture->roles.joints[SNW_HIPS] == SNW_NONE && joint != SNW_NONE)
        choose_hips(capture, joint);
}

static bool read_rig(snw_capture *c) {
    const snw_skeleton *skeleton = c->clip->info.skeleton;
    c->is_body = SNW_NEW(&c->arena, bool, c->rig->joint_count);
    c->rest = SNW_NEW(&c->arena, snw_matrix, c->rig->joint_count);
    c->matrices = SNW_NEW(&c->arena, snw_matrix, c->rig->joint_count);
    if (c->arena.failed || !snw_find_roles(&c->roles, skeleton, NULL, &c->arena))
        return false;
    snw_shown_matrices(&skeleton->rest, c->rest);
    c->rest_left = find_rest_left(c);
    int32_t hips = c->roles.joints[SNW_HIPS];
    choose_hips(c, hips != SNW_NONE ? hips : find_fork(c->rig, &c->arena));
    return !c->arena.failed;
}

bool snw_open_capture(snw_capture *capture, const snw_clip *clip, snw_error *error) {
    *capture = (snw_capture){.clip = clip, .arena = snw_arena_make(clip ? &clip->allocator : NULL)};
    if (!clip)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the clip is NULL");
    capture->rig = &clip->info.skeleton->data;
    capture->up = snw_up_vector(capture->rig->axes);
    capture->times = snw_gather_key_times(clip, &capture->arena, &capture->key_count);
    capture->pose = snw_pose_create(clip->info.skeleton, NULL);
    if (capture->times && capture->pose && read_rig(capture))
        return true;
    snw_set_memory_error(error);
    return false;
}

void snw_close_capture(snw_capture *capture) {
    snw_pose_destroy(capture->pose);
    snw_arena_free(&capture->arena);
}

void snw_pose_capture(snw_capture *capture, float seconds) {
    snw_clip_sample(capture->clip, seconds, capture->pose);
    snw_shown_matrices(capture->pose, capture->matrices);
}

snw_vec3 snw_captured_left(const snw_capture *capture) {
    snw_quat hips = snw_rotation_of(&capture->matrices[capture->hips]);
    return snw_level_part(capture, snw_quat_rotate(hips, capture->left_in_hips));
}

float snw_yaw_between(const snw_capture *capture, snw_vec3 from, snw_vec3 to) {
    snw_vec3 quarter_turned = snw_turn_about_up(from, SNW_PI / 2, capture->rig->axes);
    return snw_atan2(snw_vec3_dot(to, quarter_turned), snw_vec3_dot(to, from));
}
