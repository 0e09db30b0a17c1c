// Taking a joint's travel over the ground out of a clip.
#include "cook/rebake.h"

#include "core/error.h"

typedef struct extraction {
    const snw_clip *source;
    int32_t joint;
    uint32_t axes;
    snw_root_key *keys;
    int32_t key_count;
    snw_transform first; // the joint in model space
} extraction;

static float pick(uint32_t axes, snw_root_axis axis, float value) {
    return axes & axis ? value : 0;
}

// Where the root stands under the joint. Its height counts from the first frame, so that the pose keeps its own.
static snw_motion root_under(const extraction *e, snw_transform model) {
    snw_axes axes = e->source->info.skeleton->data.axes;
    snw_vec3 at = model.translation;
    if (snw_up_axis(axes) == 1)
        at.y -= e->first.translation.y;
    else
        at.z -= e->first.translation.z;
    float yaw = snw_quat_yaw(snw_quat_mul(model.rotation, snw_quat_inverse(e->first.rotation)), axes);
    float turns = e->key_count ? (e->keys[e->key_count - 1].motion.yaw - yaw) / (2 * SNW_PI) : 0;
    yaw += 2 * SNW_PI * (float)(int32_t)(turns + (turns < 0 ? -0.5f : 0.5f));
    return (snw_motion){
        {pick(e->axes, SNW_ROOT_X, at.x), pick(e->axes, SNW_ROOT_Y, at.y), pick(e->axes, SNW_ROOT_Z, at.z)},
        pick(e->axes, SNW_ROOT_YAW, yaw)};
}

static void bake_in_place(void *user, float seconds, snw_pose *out) {
    extraction *e = user;
    const snw_skeleton_desc *rig = &out->skeleton->data;
    snw_clip_sample(e->source, seconds, out);
    snw_matrix parent = snw_pose_model_matrix(out, rig->joints[e->joint].parent), to_parent;
    snw_transform local = snw_pose_joint(out, e->joint);
    snw_matrix model = snw_matrix_from_transform(local);
    model = snw_matrix_mul(&parent, &model);
    if (e->key_count == 0)
        e->first = snw_matrix_to_transform(&model);
    snw_motion root = root_under(e, snw_matrix_to_transform(&model));
    e->keys[e->key_count++] = (snw_root_key){seconds, root};

    snw_matrix undo = snw_matrix_from_transform(
        snw_motion_transform(snw_motion_between(root, (snw_motion){{0, 0, 0}, 0}, rig->axes), rig->axes));
    snw_matrix_invert(&parent, &to_parent);
    // Seen from the parent, the change is a plain turn whatever the armature's rotation, uniform scale or mirror.
    snw_matrix change = snw_matrix_mul(&undo, &parent);
    change = snw_matrix_mul(&to_parent, &change);
    snw_vec3 offset = snw_vec3_sub(snw_matrix_position(&model), root.translation);
    local.translation = snw_matrix_point(&to_parent, snw_turn_about_up(offset, -root.yaw, rig->axes));
    local.rotation = snw_quat_mul(snw_matrix_to_transform(&change).rotation, local.rotation);
    snw_pose_set_joint(out, e->joint, local);

    if (seconds == e->source->info.duration) // the last key: move the path to start at the origin
        for (int32_t k = e->key_count - 1; k >= 0; k--)
            e->keys[k].motion.translation = snw_vec3_sub(e->keys[k].motion.translation, e->keys[0].motion.translation);
}

snw_clip *snw_clip_extract_root_motion(const snw_clip *clip, int32_t joint, uint32_t axes, snw_error *error) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    if (joint < 0 || joint >= skeleton->data.joint_count || axes >= 2 * SNW_ROOT_YAW)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT,
                              "root motion needs a joint of the clip's skeleton, and snw_root_axis values"),
               NULL;
    if (clip->info.root_key_count)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "clip \"%s\" plays in place already", clip->info.name), NULL;
    if (axes == 0)
        axes = SNW_ROOT_X | SNW_ROOT_YAW | (snw_up_axis(skeleton->data.axes) == 1 ? SNW_ROOT_Z : SNW_ROOT_Y);
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_clip_desc desc = snw_derived_clip_desc(clip, skeleton);
    float *times = snw_gather_key_times(clip, &arena, &desc.root_key_count);
    extraction e = {
        .source = clip, .joint = joint, .axes = axes, .keys = SNW_NEW(&arena, snw_root_key, desc.root_key_count)};
    desc.root_keys = e.keys;
    snw_clip *result = (times && e.keys) || snw_fail_memory(error)
                           ? snw_clip_bake(&desc, times, desc.root_key_count, bake_in_place, &e, error)
                           : NULL;
    snw_arena_free(&arena);
    return result;
}
