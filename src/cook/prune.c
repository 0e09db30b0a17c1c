// A model without the joints that nothing depends on.
#include "sinew/prune.h"
#include "asset/avatar.h"
#include "asset/mesh.h"

#include "cook/rebake.h"
#include "core/error.h"
#include "core/names.h"

typedef struct pruner {
    const snw_model_desc *model;
    const snw_skeleton_desc *rig;
    snw_arena arena;
    snw_error *error;
    bool *needed;       // by old joint
    int32_t *new_joint; // by old joint, where it is needed
    int32_t joint_count;
    snw_skeleton *skeleton;
    snw_pose *pose;       // of the old skeleton
    const snw_clip *clip; // the one being baked
} pruner;

// Keeps a joint and its ancestors. SNW_NONE is ignored.
static void need(pruner *p, int32_t joint) {
    for (; joint != SNW_NONE && !p->needed[joint]; joint = p->rig->joints[joint].parent) {
        p->needed[joint] = true;
        p->joint_count++;
    }
}

static bool need_name(pruner *p, const char *name) {
    if (!name)
        return snw_fail(p->error, SNW_ERROR_ARGUMENT, "a name to keep is NULL");
    int32_t joint = snw_skeleton_find_joint(p->model->skeleton, name);
    need(p, joint);
    if (joint != SNW_NONE || snw_skeleton_find_channel(p->model->skeleton, name) != SNW_NONE)
        return true;
    snw_suggestion suggestion = {.wanted = name};
    return snw_fail(p->error, SNW_ERROR_ARGUMENT, "no joint \"%s\" to keep%s", name,
                    snw_suggest_joint(p->model->skeleton, &suggestion));
}

static bool choose_joints(pruner *p, const char *const *keep, int32_t keep_count) {
    if (!snw_check_array(keep, keep_count, INT32_MAX, "names to keep", p->error))
        return false;
    p->needed = SNW_NEW(&p->arena, bool, p->rig->joint_count);
    bool *is_avatars = SNW_NEW(&p->arena, bool, p->rig->joint_count);
    if (!p->needed || !is_avatars)
        return snw_fail_memory(p->error);
    snw_mark_avatar_joints(p->model->skeleton, is_avatars);
    for (int32_t j = 0; j < p->rig->joint_count; j++)
        if (is_avatars[j])
            need(p, j);
    for (int32_t b = 0; b < p->rig->bind_count; b++)
        need(p, p->rig->binds[b].joint);
    for (int32_t i = 0; i < keep_count; i++)
        if (!need_name(p, keep[i]))
            return false;
    return true;
}

static bool make_skeleton(pruner *p) {
    snw_joint *joints = SNW_NEW(&p->arena, snw_joint, p->joint_count);
    snw_bind *binds = SNW_COPY(&p->arena, snw_bind, p->rig->binds, p->rig->bind_count);
    p->new_joint = SNW_NEW(&p->arena, int32_t, p->rig->joint_count);
    const char **roles = SNW_NEW(&p->arena, const char *, p->joint_count);
    if (p->arena.failed)
        return snw_fail_memory(p->error);
    int32_t count = 0;
    for (int32_t j = 0; j < p->rig->joint_count; j++) {
        if (!p->needed[j])
            continue;
        snw_joint joint = p->rig->joints[j];
        if (joint.parent != SNW_NONE)
            joint.parent = p->new_joint[joint.parent];
        joints[count] = joint;
        if (p->rig->roles)
            roles[count] = p->rig->roles[j];
        p->new_joint[j] = count++;
    }
    for (int32_t b = 0; b < p->rig->bind_count; b++)
        binds[b].joint = p->new_joint[binds[b].joint];
    snw_skeleton_desc desc = *p->rig;
    desc.size = sizeof desc;
    desc.joints = joints;
    desc.joint_count = p->joint_count;
    desc.binds = binds;
    desc.roles = p->rig->roles ? roles : NULL;
    if (desc.avatar)
        desc.avatar = snw_renumber_avatar(&p->arena, desc.avatar, p->new_joint);
    if (p->arena.failed)
        return snw_fail_memory(p->error);
    p->skeleton = snw_skeleton_create(&desc, p->error);
    return p->skeleton != NULL;
}

static void bake_kept(void *user, float seconds, snw_pose *out) {
    pruner *p = user;
    snw_clip_sample(p->clip, seconds, p->pose);
    for (int32_t j = 0; j < p->rig->joint_count; j++)
        if (p->needed[j])
            snw_pose_set_joint(out, p->new_joint[j], snw_pose_joint(p->pose, j));
    for (int32_t c = 0; c < p->rig->channel_count; c++)
        snw_pose_set_channel(out, c, snw_pose_channels(p->pose)[c]);
}

static snw_clip *prune_clip(pruner *p, const snw_clip *clip) {
    snw_clip_desc desc = snw_derived_clip_desc(clip, p->skeleton);
    if (clip->info.track_count == 0) // an empty take must stay one, or it would count as the model's first clip
        return snw_clip_create(&desc, p->error);
    snw_arena arena = snw_arena_make(p->model->allocator);
    p->clip = clip;
    snw_clip *pruned = snw_bake_at_key_times(clip, &desc, bake_kept, p, &arena, p->error);
    snw_arena_free(&arena);
    return pruned;
}

// What it has made stays in `meshes` and `clips`, even if it fails.
static snw_model *assemble_model(pruner *p, snw_mesh **meshes, snw_clip **clips) {
    snw_model_desc desc = *p->model;
    for (int32_t i = 0; i < desc.mesh_count; i++) {
        snw_mesh_desc mesh = *snw_mesh_data(desc.meshes[i]);
        int32_t owner = snw_find_earlier_mesh(desc.meshes, i, mesh.shares);
        mesh.size = sizeof mesh;
        mesh.skeleton = p->skeleton;
        mesh.shares = owner != SNW_NONE ? meshes[owner] : NULL;
        meshes[i] = snw_mesh_create(&mesh, p->error);
        if (!meshes[i])
            return NULL;
    }
    for (int32_t i = 0; i < desc.clip_count; i++) {
        clips[i] = prune_clip(p, desc.clips[i]);
        if (!clips[i])
            return NULL;
    }
    desc.skeleton = p->skeleton;
    desc.meshes = (const snw_mesh *const *)meshes;
    desc.clips = (const snw_clip *const *)clips;
    return snw_model_create(&desc, p->error);
}

static snw_model *make_model(pruner *p) {
    snw_mesh **meshes = SNW_NEW(&p->arena, snw_mesh *, p->model->mesh_count);
    snw_clip **clips = SNW_NEW(&p->arena, snw_clip *, p->model->clip_count);
    p->pose = snw_pose_create(p->model->skeleton, p->error);
    if (!meshes || !clips || !p->pose) {
        snw_set_memory_error(p->error);
        return NULL;
    }
    snw_model *model = assemble_model(p, meshes, clips);
    for (int32_t i = 0; i < p->model->mesh_count; i++)
        snw_mesh_destroy(meshes[i]);
    for (int32_t i = 0; i < p->model->clip_count; i++)
        snw_clip_destroy(clips[i]);
    return model;
}

snw_model *snw_model_prune(const snw_model *model, const char *const *keep, int32_t keep_count, snw_error *error) {
    const snw_model_desc *data = snw_model_data(model);
    pruner p = {.model = data,
                .rig = snw_skeleton_data(data->skeleton),
                .arena = snw_arena_make(data->allocator),
                .error = error};
    snw_model *pruned = NULL;
    if (choose_joints(&p, keep, keep_count)) {
        if (p.joint_count == p.rig->joint_count)
            pruned = snw_model_retain(model);
        else if (make_skeleton(&p))
            pruned = make_model(&p);
    }
    snw_pose_destroy(p.pose);
    snw_skeleton_destroy(p.skeleton);
    snw_arena_free(&p.arena);
    return pruned;
}
