// Mirroring. A joint's model matrix becomes S * twin * C, where S is the mirror and C makes that hold at rest. So a
// local matrix becomes inverse(parent's C) * twin * C, and mirroring twice undoes itself.
#include "retarget/retarget.h"

#include "cook/rebake.h"
#include "core/error.h"

typedef struct mirror_joint {
    int32_t twin; // itself on the centre line, or SNW_NONE for what only one limb carries
    bool travels; // its place is mirrored whole, not as an offset from rest
    snw_matrix correction;
} mirror_joint;

typedef struct mirroring {
    const snw_clip *clip;
    const snw_skeleton *skeleton;
    snw_humanoid body;
    mirror_joint *joints;
    int32_t *channels;
    snw_matrix mirror;
    snw_pose *pose;
} mirroring;

static void pair_twins(mirroring *m, int32_t a, int32_t b) {
    if (a != SNW_NONE && b != SNW_NONE && m->joints[a].twin == a && m->joints[b].twin == b)
        m->joints[a].twin = b, m->joints[b].twin = a;
}

// Limbs that pair by role take the joints between their roles with them.
static void pair_roles(mirroring *m) {
    for (int32_t part = 0; part < SNW_SIDE_ROLES; part++) {
        int32_t a = snw_part(&m->body, SNW_LEFT, part), b = snw_part(&m->body, SNW_RIGHT, part);
        for (; a != b && a != SNW_NONE && b != SNW_NONE;
             a = snw_parent_of(m->skeleton, a), b = snw_parent_of(m->skeleton, b))
            pair_twins(m, a, b);
    }
}

static void unpair_strays(mirroring *m) {
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        int32_t twin = m->joints[j].twin, parent = snw_parent_of(m->skeleton, j);
        if (twin == SNW_NONE)
            continue;
        int32_t other = snw_parent_of(m->skeleton, twin);
        if (parent == SNW_NONE ? other != SNW_NONE : other == SNW_NONE || m->joints[parent].twin != other)
            m->joints[j].twin = m->joints[twin].twin = SNW_NONE;
    }
}

static void find_twins(mirroring *m, snw_arena *arena) {
    const snw_skeleton_desc *rig = &m->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++)
        m->joints[j].twin = j;
    pair_roles(m);
    for (int32_t j = 0; j < rig->joint_count; j++) {
        const char *name = snw_other_side_name(rig->joints[j].name, arena);
        if (name && name != rig->joints[j].name)
            pair_twins(m, j, snw_skeleton_find_joint(m->skeleton, name));
    }
    unpair_strays(m);
    for (int32_t c = 0; c < rig->channel_count; c++) {
        const char *name = snw_other_side_name(rig->channels[c].name, arena);
        int32_t twin = name && name != rig->channels[c].name ? snw_skeleton_find_channel(m->skeleton, name) : SNW_NONE;
        m->channels[c] = twin != SNW_NONE ? twin : c;
    }
}

// The mirror is across whichever ground axis parts the twins more. Returns false if there are none.
static bool find_mirror(mirroring *m) {
    int32_t depth = 3 - snw_up_axis(m->skeleton->data.axes), trunk = SNW_UNCHOSEN;
    float across = 0, along = 0;
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        int32_t twin = m->joints[j].twin;
        if (twin <= j)
            continue;
        const snw_matrix *a = &m->skeleton->rest_matrices[j], *b = &m->skeleton->rest_matrices[twin];
        across += fabsf(a->m[0][3] - b->m[0][3]);
        along += fabsf(a->m[depth][3] - b->m[depth][3]);
        int32_t fork = snw_common_ancestor(m->skeleton, j, twin);
        trunk = trunk == SNW_UNCHOSEN ? fork : snw_common_ancestor(m->skeleton, trunk, fork);
    }
    if (m->body.frames)
        across = fabsf(snw_cos(m->body.facing)), along = 0.5f;
    int32_t axis = across >= along ? 0 : depth;
    m->mirror = snw_matrix_identity();
    m->mirror.m[axis][axis] = -1;
    for (int32_t j = m->body.frames ? m->body.joints[SNW_HIPS] : trunk; j >= 0; j = snw_parent_of(m->skeleton, j))
        m->joints[j].travels = true;
    return trunk != SNW_UNCHOSEN;
}

static snw_vec3 signs_of(snw_vec3 v) {
    return (snw_vec3){v.x < 0 ? -1.0f : 1.0f, v.y < 0 ? -1.0f : 1.0f, v.z < 0 ? -1.0f : 1.0f};
}

static snw_matrix axes_matrix(snw_quat rotation, snw_vec3 scale) {
    return snw_matrix_from_transform((snw_transform){{0, 0, 0}, rotation, signs_of(scale)});
}

// A joint's axes in a symmetric pose. A rig saved in some frame of a clip is first turned back to a T-pose.
static snw_matrix neutral_axes(const mirroring *m, int32_t joint) {
    const snw_humanoid *body = &m->body;
    snw_transform model =
        snw_matrix_to_transform(body->frames ? &body->matrices[joint] : &m->skeleton->rest_matrices[joint]);
    if (body->frames && !body->level)
        model.rotation = snw_quat_mul(
            snw_quat_mul(snw_quat_from_axis_angle(body->up, body->facing), snw_quat_inverse(body->frames[joint])),
            model.rotation);
    return axes_matrix(model.rotation, model.scale);
}

static void find_corrections(mirroring *m) {
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        int32_t twin = m->joints[j].twin;
        if (twin < j)
            continue;
        snw_matrix own = neutral_axes(m, j), other = neutral_axes(m, twin);
        other = snw_matrix_mul(&m->mirror, &other);
        other = snw_inverse_of(&other);
        snw_matrix correction = snw_matrix_mul(&other, &own);
        if (m->body.frames && !m->body.level) // that T-pose is rough, but riggers mirror whole axes
            correction = snw_snap_axes(&correction);
        m->joints[twin].correction = snw_inverse_of(&correction);
        m->joints[j].correction = correction;
    }
}

static float mirrored_scale(snw_vec3 scale, snw_vec3 twin_rest, float rest, snw_vec3 axis) {
    axis = (snw_vec3){fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)};
    float usual = snw_vec3_dot(twin_rest, axis), now = snw_vec3_dot(scale, axis);
    return usual != 0 ? rest * (now / usual) : now;
}

static snw_transform mirrored_local(const mirroring *m, int32_t joint) {
    const mirror_joint *j = &m->joints[joint];
    const snw_joint *own = &m->skeleton->data.joints[joint], *twin = &m->skeleton->data.joints[j->twin];
    const snw_matrix *outer = twin->parent != SNW_NONE ? &m->joints[twin->parent].correction : &m->mirror;
    snw_transform from = snw_pose_joint(m->pose, j->twin), to;
    snw_matrix axes = axes_matrix(from.rotation, twin->rest.scale),
               signs = axes_matrix(snw_quat_identity(), own->rest.scale);
    axes = snw_matrix_mul(outer, &axes);
    axes = snw_matrix_mul(&axes, &j->correction);
    axes = snw_matrix_mul(&axes, &signs);
    to.rotation = snw_rotation_of(&axes);
    to.translation =
        j->travels ? snw_matrix_vector(outer, from.translation)
                   : snw_vec3_add(own->rest.translation,
                                  snw_matrix_vector(outer, snw_vec3_sub(from.translation, twin->rest.translation)));
    snw_matrix order = snw_snap_axes(&j->correction);
    to.scale =
        (snw_vec3){mirrored_scale(from.scale, twin->rest.scale, own->rest.scale.x, snw_matrix_column(&order, 0)),
                   mirrored_scale(from.scale, twin->rest.scale, own->rest.scale.y, snw_matrix_column(&order, 1)),
                   mirrored_scale(from.scale, twin->rest.scale, own->rest.scale.z, snw_matrix_column(&order, 2))};
    return to;
}

static void bake_mirrored(void *user, float seconds, snw_pose *out) {
    const mirroring *m = user;
    snw_clip_sample(m->clip, seconds, m->pose);
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++)
        snw_pose_set_joint(out, j, m->joints[j].twin != SNW_NONE ? mirrored_local(m, j) : snw_pose_joint(m->pose, j));
    for (int32_t c = 0; c < m->skeleton->data.channel_count; c++)
        out->channels[c] = m->pose->channels[m->channels[c]];
}

static void mirror_annotations(const mirroring *m, snw_arena *arena, snw_clip_desc *desc) {
    snw_clip_event *events = SNW_COPY(arena, snw_clip_event, desc->events, desc->event_count);
    snw_marker *markers = SNW_COPY(arena, snw_marker, desc->markers, desc->marker_count);
    snw_root_key *keys = SNW_COPY(arena, snw_root_key, desc->root_keys, desc->root_key_count);
    if (arena->failed)
        return;
    for (int32_t i = 0; i < desc->event_count; i++)
        events[i].name = snw_other_side_name(events[i].name, arena);
    for (int32_t i = 0; i < desc->marker_count; i++)
        markers[i].name = snw_other_side_name(markers[i].name, arena);
    for (int32_t i = 0; i < desc->root_key_count; i++)
        keys[i].motion = (snw_motion){snw_matrix_vector(&m->mirror, keys[i].motion.translation), -keys[i].motion.yaw};
    desc->events = events, desc->markers = markers, desc->root_keys = keys;
}

static snw_clip *mirror_clip(mirroring *m, snw_arena *arena, snw_error *error) {
    m->joints = SNW_NEW(arena, mirror_joint, m->skeleton->data.joint_count);
    m->channels = SNW_NEW(arena, int32_t, m->skeleton->data.channel_count);
    if (!m->pose || arena->failed || !snw_find_roles(&m->body, m->skeleton, NULL, arena) ||
        (snw_check_humanoid(&m->body, NULL) && !snw_measure_humanoid(&m->body, arena)))
        return (void)snw_fail_memory(error), NULL;
    find_twins(m, arena);
    if (!find_mirror(m) && !arena->failed)
        return (void)snw_fail(error, SNW_ERROR_DATA,
                              "clip \"%s\" cannot be mirrored: no joints pair up as left and right; name them like "
                              "\"LeftWing\" and \"RightWing\", or \"wing.L\" and \"wing.R\"",
                              m->clip->info.name),
               NULL;
    find_corrections(m);
    snw_clip_desc desc = snw_derived_clip_desc(m->clip, m->skeleton);
    // With no precision to spare it takes half, so that mirroring twice stays within the source's.
    if (desc.precision <= m->clip->info.precision)
        desc.precision = m->clip->info.precision / 2;
    mirror_annotations(m, arena, &desc);
    int32_t count;
    const float *times = snw_gather_key_times(m->clip, arena, &count);
    return (times && !arena->failed) || snw_fail_memory(error)
               ? snw_clip_bake(&desc, times, count, bake_mirrored, m, error)
               : NULL;
}

snw_clip *snw_clip_mirror(const snw_clip *clip, snw_error *error) {
    if (!clip)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "mirroring needs a clip"), NULL;
    snw_arena arena = snw_arena_make(&clip->allocator);
    mirroring m = {.clip = clip, .skeleton = clip->info.skeleton, .pose = snw_pose_create(clip->info.skeleton, error)};
    snw_clip *result = mirror_clip(&m, &arena, error);
    snw_pose_destroy(m.pose);
    snw_arena_free(&arena);
    return result;
}
