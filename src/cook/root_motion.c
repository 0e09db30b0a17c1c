// Taking a joint's travel over the ground out of a clip. At each key the root is put under the joint, and the joint is
// moved and turned back by as much, so that the root times the pose is the motion that the clip had.
#include "cook/rebake.h"

#include "core/error.h"
#include "pose/joints.h"

enum { ALL_ROOT_AXES = SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_Z | SNW_ROOT_YAW };

typedef struct extraction {
    const snw_clip *source;
    int32_t joint;
    uint32_t root_axes; // snw_root_axis flags
    snw_root_key *keys; // filled in as the clip is baked
    int32_t key_count;
    snw_transform first; // the joint in model space, at the first key
} extraction;

static float if_extracted(const extraction *e, snw_root_axis axis, float value) {
    return e->root_axes & axis ? value : 0;
}

// Adds whole turns to a yaw, to bring it nearest to the one before. A path can then turn through any angle.
static float continue_yaw(float yaw, float before) {
    float turns = (before - yaw) / (2 * SNW_PI);
    int32_t whole_turns = (int32_t)(turns < 0 ? turns - 0.5f : turns + 0.5f);
    return yaw + 2 * SNW_PI * (float)whole_turns;
}

// Where the root stands under the joint. Its height counts from the first frame, so that the pose keeps its own.
static snw_motion root_under(const extraction *e, snw_transform model) {
    snw_axes axes = e->source->info.skeleton->data.axes;
    snw_vec3 place = model.translation;
    if (snw_is_z_up(axes))
        place.z -= e->first.translation.z;
    else
        place.y -= e->first.translation.y;
    float yaw = snw_quat_yaw(snw_turn_between(e->first.rotation, model.rotation), axes);
    float yaw_before = e->key_count > 0 ? e->keys[e->key_count - 1].motion.yaw : yaw;
    return (snw_motion){.translation = {if_extracted(e, SNW_ROOT_X, place.x), if_extracted(e, SNW_ROOT_Y, place.y),
                                        if_extracted(e, SNW_ROOT_Z, place.z)},
                        .yaw = if_extracted(e, SNW_ROOT_YAW, continue_yaw(yaw, yaw_before))};
}

// `position` is the joint's, in model space.
static void take_out_root(snw_pose *pose, int32_t joint, const snw_matrix *parent, snw_vec3 position, snw_motion root) {
    snw_axes axes = pose->skeleton->data.axes;
    const snw_motion origin = {.yaw = 0};
    snw_matrix undo = snw_motion_matrix(snw_motion_between(root, origin, axes), axes);
    snw_matrix to_parent = snw_inverse_of(parent);
    // Seen from the parent, the change is a plain turn whatever the armature's rotation, uniform scale or mirror.
    snw_matrix change = snw_matrix_mul(&undo, parent);
    change = snw_matrix_mul(&to_parent, &change);
    snw_vec3 from_root = snw_turn_about_up(snw_vec3_sub(position, root.translation), -root.yaw, axes);
    snw_transform local = snw_pose_joint(pose, joint);
    local.translation = snw_matrix_point(&to_parent, from_root);
    local.rotation = snw_quat_mul(snw_rotation_of(&change), local.rotation);
    snw_pose_set_joint(pose, joint, local);
}

static void start_path_at_origin(extraction *e) {
    snw_vec3 start = e->keys[0].motion.translation;
    for (int32_t k = 0; k < e->key_count; k++)
        e->keys[k].motion.translation = snw_vec3_sub(e->keys[k].motion.translation, start);
}

static void bake_in_place(void *user, float seconds, snw_pose *out) {
    extraction *e = user;
    snw_clip_sample(e->source, seconds, out);
    snw_matrix parent = snw_pose_model_matrix(out, snw_parent_of(out->skeleton, e->joint));
    snw_matrix local = snw_local_matrix(out, e->joint);
    snw_matrix model_matrix = snw_matrix_mul(&parent, &local);
    snw_transform model = snw_matrix_to_transform(&model_matrix);
    if (e->key_count == 0)
        e->first = model;
    snw_motion root = root_under(e, model);
    e->keys[e->key_count++] = (snw_root_key){.time = seconds, .motion = root};
    take_out_root(out, e->joint, &parent, model.translation, root);
    // This is the last chance to touch the keys, since baking goes straight on to copy them.
    if (seconds == e->source->info.duration)
        start_path_at_origin(e);
}

static uint32_t ground_and_yaw(snw_axes axes) {
    if (snw_is_z_up(axes))
        return SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_YAW;
    return SNW_ROOT_X | SNW_ROOT_Z | SNW_ROOT_YAW;
}

static snw_clip *extract(extraction *e, snw_arena *arena, snw_error *error) {
    int32_t count;
    const float *times = snw_gather_key_times(e->source, arena, &count);
    e->keys = SNW_NEW(arena, snw_root_key, count);
    if (!times || !e->keys) {
        snw_set_memory_error(error);
        return NULL;
    }
    snw_clip_desc desc = snw_derived_clip_desc(e->source, e->source->info.skeleton);
    desc.root_keys = e->keys;
    desc.root_key_count = count;
    return snw_clip_bake(&desc, times, count, bake_in_place, e, error);
}

snw_clip *snw_clip_extract_root_motion(const snw_clip *clip, int32_t joint, uint32_t axes, snw_error *error) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    if (!snw_has_joint(skeleton, joint) || axes > ALL_ROOT_AXES) {
        snw_set_error(error, SNW_ERROR_ARGUMENT,
                      "root motion needs a joint of the clip's skeleton, and snw_root_axis values");
        return NULL;
    }
    if (clip->info.root_key_count > 0) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "clip \"%s\" plays in place already", clip->info.name);
        return NULL;
    }
    extraction e = {.source = clip, .joint = joint, .root_axes = axes};
    if (axes == 0)
        e.root_axes = ground_and_yaw(skeleton->data.axes);
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_clip *result = extract(&e, &arena, error);
    snw_arena_free(&arena);
    return result;
}
