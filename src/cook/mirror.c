// Mirroring. A joint's model matrix becomes S * twin * C, where S is the mirror and C makes that hold at rest. So a
// local matrix becomes inverse(parent's C) * twin * C, and mirroring twice undoes itself.
#include "cook/rebake.h"

#include "core/error.h"
#include "retarget/humanoid.h"
#include "sinew/retarget.h"

#include <string.h>

typedef struct mirror_joint {
    int32_t twin;          // itself on the centre line, or SNW_NONE for what only one limb carries
    bool travels;          // its place is mirrored whole, not as an offset from rest
    snw_matrix correction; // C
} mirror_joint;

typedef struct mirroring {
    const snw_clip *clip;
    const snw_skeleton *skeleton;
    snw_humanoid body;
    bool is_humanoid;           // and so `body` is measured
    const snw_matrix *matrices; // of its reference, or else of the rest pose with nothing hidden
    mirror_joint *joints;
    int32_t *channel_twins;
    int32_t axis;      // that it reverses
    snw_matrix mirror; // S
    snw_pose *pose;    // the clip's own
} mirroring;

// Each joint starts as its own twin, and the first pairing that it gets stays.
static void pair_twins(mirroring *m, int32_t a, int32_t b) {
    if (a == SNW_NONE || b == SNW_NONE)
        return;
    if (m->joints[a].twin == a && m->joints[b].twin == b) {
        m->joints[a].twin = b;
        m->joints[b].twin = a;
    }
}

// Limbs that pair by role take the joints between their roles with them.
static void pair_roles(mirroring *m) {
    for (int32_t part = 0; part < SNW_SIDE_ROLES; part++) {
        int32_t left = snw_part(&m->body, SNW_LEFT, part);
        int32_t right = snw_part(&m->body, SNW_RIGHT, part);
        while (left != right && left != SNW_NONE && right != SNW_NONE) {
            pair_twins(m, left, right);
            left = snw_parent_of(m->skeleton, left);
            right = snw_parent_of(m->skeleton, right);
        }
    }
}

typedef int32_t name_finder(const snw_skeleton *skeleton, const char *name);

// SNW_NONE if the name has no side, or the rig has nothing on the other.
static int32_t find_twin_by_name(const mirroring *m, const char *name, name_finder *find, snw_arena *arena) {
    for (int32_t choice = 0;; choice++) {
        const char *other = snw_possible_twin_name(name, choice, arena);
        if (!other)
            return SNW_NONE;
        int32_t twin = find(m->skeleton, other);
        if (twin != SNW_NONE)
            return twin;
    }
}

static bool have_twin_parents(const mirroring *m, int32_t a, int32_t b) {
    int32_t a_parent = snw_parent_of(m->skeleton, a);
    int32_t b_parent = snw_parent_of(m->skeleton, b);
    if (a_parent == SNW_NONE || b_parent == SNW_NONE)
        return a_parent == b_parent;
    return m->joints[a_parent].twin == b_parent;
}

// Of several joints with the name that `found` has, the one that hangs where a twin must.
static int32_t choose_among_namesakes(const mirroring *m, int32_t joint, int32_t found) {
    if (found == SNW_NONE || have_twin_parents(m, joint, found))
        return found;
    const snw_skeleton_desc *rig = &m->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (have_twin_parents(m, joint, j) && strcmp(rig->joints[j].name, rig->joints[found].name) == 0)
            return j;
    return found;
}

// Local transforms can be exchanged only under parents that are exchanged too. A sword in one hand is left as it is.
static void unpair_strays(mirroring *m) {
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        int32_t twin = m->joints[j].twin;
        if (twin != SNW_NONE && !have_twin_parents(m, j, twin)) {
            m->joints[j].twin = SNW_NONE;
            m->joints[twin].twin = SNW_NONE;
        }
    }
}

static void find_twins(mirroring *m, snw_arena *arena) {
    const snw_skeleton_desc *rig = &m->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++)
        m->joints[j].twin = j;
    pair_roles(m);
    for (int32_t j = 0; j < rig->joint_count; j++) {
        int32_t found = find_twin_by_name(m, rig->joints[j].name, snw_skeleton_find_joint, arena);
        pair_twins(m, j, choose_among_namesakes(m, j, found));
    }
    unpair_strays(m);
    for (int32_t c = 0; c < rig->channel_count; c++) {
        int32_t twin = find_twin_by_name(m, rig->channels[c].name, snw_skeleton_find_channel, arena);
        m->channel_twins[c] = twin != SNW_NONE ? twin : c;
    }
}

// True for one of each pair, and not for a joint on the centre line.
static bool leads_pair(const mirroring *m, int32_t joint) {
    return m->joints[joint].twin > joint;
}

// Finds the deepest joint that all the pairs hang from, which may be SNW_NONE. Returns false if there are no pairs.
static bool find_trunk(const mirroring *m, int32_t *trunk) {
    bool has_pairs = false;
    *trunk = SNW_NONE;
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        if (!leads_pair(m, j))
            continue;
        int32_t fork = snw_common_ancestor(m->skeleton, j, m->joints[j].twin);
        *trunk = has_pairs ? snw_common_ancestor(m->skeleton, *trunk, fork) : fork;
        has_pairs = true;
    }
    return has_pairs;
}

// How far apart all the twins are along one axis, at rest.
static float twin_spread(const mirroring *m, int32_t axis) {
    const snw_matrix *rest = m->matrices;
    float spread = 0;
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++)
        if (leads_pair(m, j))
            spread += fabsf(rest[j].m[axis][3] - rest[m->joints[j].twin].m[axis][3]);
    return spread;
}

// One of the two along the ground: the one from a humanoid's left to its right, or else the one that parts twins more.
static int32_t find_mirror_axis(const mirroring *m) {
    enum { X, Y, Z };
    int32_t other_axis = snw_is_z_up(m->skeleton->data.axes) ? Y : Z;
    if (m->is_humanoid) {
        bool faces_sideways = fabsf(snw_cos(m->body.facing)) < 0.5f;
        return faces_sideways ? other_axis : X;
    }
    return twin_spread(m, X) >= twin_spread(m, other_axis) ? X : other_axis;
}

// Returns false if no joints pair up.
static bool find_mirror(mirroring *m) {
    m->axis = find_mirror_axis(m);
    m->mirror = snw_matrix_identity();
    m->mirror.m[m->axis][m->axis] = -1;
    int32_t trunk;
    if (!find_trunk(m, &trunk))
        return false;
    int32_t carrier = m->is_humanoid ? m->body.joints[SNW_HIPS] : trunk;
    for (int32_t j = carrier; j != SNW_NONE; j = snw_parent_of(m->skeleton, j))
        m->joints[j].travels = true;
    return true;
}

static snw_vec3 signs_of(snw_vec3 v) {
    return (snw_vec3){v.x < 0 ? -1.0f : 1.0f, v.y < 0 ? -1.0f : 1.0f, v.z < 0 ? -1.0f : 1.0f};
}

// A joint's axes at unit length, which keeps only the signs of its scale.
static snw_matrix axes_matrix(snw_quat rotation, snw_vec3 scale) {
    return snw_matrix_from_transform((snw_transform){.rotation = rotation, .scale = signs_of(scale)});
}

// Whether it is a humanoid that was saved in some frame of a clip, so that its rest pose is not symmetric.
static bool is_posed(const mirroring *m) {
    return m->is_humanoid && !m->body.is_level;
}

// A joint's axes in a symmetric pose, which for a posed rig is the T-pose that its frames lead back to.
static snw_matrix neutral_axes(const mirroring *m, int32_t joint) {
    const snw_humanoid *body = &m->body;
    snw_transform model = snw_matrix_to_transform(&m->matrices[joint]);
    if (is_posed(m)) {
        snw_quat to_t_pose = snw_turn_between(body->frames[joint], snw_quat_from_axis_angle(body->up, body->facing));
        model.rotation = snw_quat_mul(to_t_pose, model.rotation);
    }
    return axes_matrix(model.rotation, model.scale);
}

// C = inverse(S * twin) * own, in that pose.
static void find_corrections(mirroring *m) {
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        int32_t twin = m->joints[j].twin;
        if (twin < j) // it has none, or was done with its twin
            continue;
        snw_matrix own_axes = neutral_axes(m, j);
        snw_matrix twin_axes = neutral_axes(m, twin);
        snw_matrix reflected = snw_matrix_mul(&m->mirror, &twin_axes);
        snw_matrix from_reflected = snw_inverse_of(&reflected);
        snw_matrix correction = snw_matrix_mul(&from_reflected, &own_axes);
        if (is_posed(m)) // that T-pose is rough, but riggers mirror whole axes
            correction = snw_snap_axes(&correction);
        m->joints[twin].correction = snw_inverse_of(&correction);
        m->joints[j].correction = correction;
    }
}

// One axis of a joint grows from rest by as much as the axis of its twin that matches it.
static float mirrored_scale(snw_vec3 twin_scale, snw_vec3 twin_rest, float own_rest, snw_vec3 twin_axis) {
    snw_vec3 picks = {fabsf(twin_axis.x), fabsf(twin_axis.y), fabsf(twin_axis.z)};
    float usual = snw_vec3_dot(twin_rest, picks);
    float now = snw_vec3_dot(twin_scale, picks);
    return own_rest * (now / usual);
}

static snw_transform mirrored_local(const mirroring *m, int32_t joint) {
    const mirror_joint *pairing = &m->joints[joint];
    if (pairing->twin == SNW_NONE)
        return snw_pose_joint(m->pose, joint);
    const snw_transform *own_rest = &m->skeleton->data.joints[joint].rest;
    const snw_transform *twin_rest = &m->skeleton->data.joints[pairing->twin].rest;
    snw_transform twin = snw_pose_joint(m->pose, pairing->twin);
    // The inverse of the parent's C is its twin's C.
    int32_t twin_parent = snw_parent_of(m->skeleton, pairing->twin);
    const snw_matrix *to_parent = twin_parent != SNW_NONE ? &m->joints[twin_parent].correction : &m->mirror;
    // A rest scale that hides a joint says nothing of its units.
    snw_vec3 own_size = snw_shown_joint(&m->skeleton->rest, joint).scale;
    snw_vec3 twin_size = snw_shown_joint(&m->skeleton->rest, pairing->twin).scale;
    snw_transform local;

    snw_matrix axes = axes_matrix(twin.rotation, twin_size);
    snw_matrix own_signs = axes_matrix(snw_quat_identity(), own_size);
    axes = snw_matrix_mul(to_parent, &axes);
    axes = snw_matrix_mul(&axes, &pairing->correction);
    axes = snw_matrix_mul(&axes, &own_signs);
    local.rotation = snw_rotation_of(&axes);

    if (pairing->travels) {
        local.translation = snw_matrix_vector(to_parent, twin.translation);
    } else {
        snw_vec3 from_rest = snw_vec3_sub(twin.translation, twin_rest->translation);
        local.translation = snw_vec3_add(own_rest->translation, snw_matrix_vector(to_parent, from_rest));
    }

    snw_matrix twin_axes = snw_snap_axes(&pairing->correction);
    local.scale.x = mirrored_scale(twin.scale, twin_size, own_size.x, snw_matrix_column(&twin_axes, 0));
    local.scale.y = mirrored_scale(twin.scale, twin_size, own_size.y, snw_matrix_column(&twin_axes, 1));
    local.scale.z = mirrored_scale(twin.scale, twin_size, own_size.z, snw_matrix_column(&twin_axes, 2));
    return local;
}

static void bake_mirrored(void *user, float seconds, snw_pose *out) {
    const mirroring *m = user;
    snw_clip_sample(m->clip, seconds, m->pose);
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++)
        snw_pose_set_joint(out, j, mirrored_local(m, j));
    for (int32_t c = 0; c < m->skeleton->data.channel_count; c++)
        out->channels[c] = m->pose->channels[m->channel_twins[c]];
}

// A name changes sides only if it would change back, so no two curves end up with one name.
static const char *mirrored_curve_name(const char *name, snw_arena *arena) {
    const char *other = snw_other_side_name(name, arena);
    const char *back = other ? snw_other_side_name(other, arena) : NULL;
    return back && strcmp(back, name) == 0 ? other : name;
}

// A failure is left in the arena.
static void mirror_annotations(const mirroring *m, snw_arena *arena, snw_clip_desc *desc) {
    snw_clip_event *events = SNW_COPY(arena, snw_clip_event, desc->events, desc->event_count);
    snw_marker *markers = SNW_COPY(arena, snw_marker, desc->markers, desc->marker_count);
    snw_clip_curve *curves = SNW_COPY(arena, snw_clip_curve, desc->curves, desc->curve_count);
    snw_root_key *keys = SNW_COPY(arena, snw_root_key, desc->root_keys, desc->root_key_count);
    if (arena->failed)
        return;
    for (int32_t i = 0; i < desc->event_count; i++)
        events[i].name = snw_other_side_name(events[i].name, arena);
    for (int32_t i = 0; i < desc->marker_count; i++)
        markers[i].name = snw_other_side_name(markers[i].name, arena);
    for (int32_t i = 0; i < desc->curve_count; i++)
        curves[i].name = mirrored_curve_name(curves[i].name, arena);
    for (int32_t i = 0; i < desc->root_key_count; i++) {
        snw_motion *motion = &keys[i].motion;
        motion->translation = snw_matrix_vector(&m->mirror, motion->translation);
        motion->yaw = -motion->yaw;
    }
    desc->events = events;
    desc->markers = markers;
    desc->curves = curves;
    desc->root_keys = keys;
}

// False if the arena fails.
static bool pair_joints(mirroring *m, snw_arena *arena) {
    m->joints = SNW_NEW(arena, mirror_joint, m->skeleton->data.joint_count);
    m->channel_twins = SNW_NEW(arena, int32_t, m->skeleton->data.channel_count);
    snw_matrix *rest = SNW_NEW(arena, snw_matrix, m->skeleton->data.joint_count);
    const snw_witnesses witnesses = {.clip = m->clip}; // a capture may stand only in its frames
    if (arena->failed || !snw_find_roles(&m->body, m->skeleton, &witnesses, arena))
        return false;
    m->is_humanoid = snw_check_humanoid(&m->body, NULL);
    if (m->is_humanoid && !snw_measure_humanoid(&m->body, &witnesses, arena))
        return false;
    m->is_humanoid = m->is_humanoid && !m->body.is_creature;
    snw_shown_matrices(&m->skeleton->rest, rest);
    m->matrices = m->is_humanoid ? m->body.matrices : rest;
    find_twins(m, arena);
    return !arena->failed;
}

static bool study_rig(mirroring *m, snw_arena *arena, snw_error *error) {
    if (!m->pose || !pair_joints(m, arena))
        return snw_fail_memory(error);
    if (!find_mirror(m))
        return snw_fail(error, SNW_ERROR_DATA,
                        "clip \"%s\" cannot be mirrored: no joints pair up as left and right; name them like "
                        "\"LeftWing\" and \"RightWing\", or \"wing.L\" and \"wing.R\"",
                        m->clip->info.name);
    find_corrections(m);
    return true;
}

static snw_clip *mirror_clip(mirroring *m, snw_arena *arena, snw_error *error) {
    if (!study_rig(m, arena, error))
        return NULL;
    snw_clip_desc desc = snw_derived_clip_desc(m->clip, m->skeleton);
    // With no precision to spare it takes half, so that mirroring twice stays within the source's.
    if (desc.precision <= m->clip->info.precision)
        desc.precision = m->clip->info.precision / 2;
    mirror_annotations(m, arena, &desc);
    return snw_bake_at_key_times(m->clip, &desc, bake_mirrored, m, arena, error);
}

snw_clip *snw_clip_mirror(const snw_clip *clip, snw_error *error) {
    if (!clip) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "mirroring needs a clip");
        return NULL;
    }
    snw_arena arena = snw_arena_make(&clip->allocator);
    mirroring m = {.clip = clip, .skeleton = clip->info.skeleton, .pose = snw_pose_create(clip->info.skeleton, error)};
    snw_clip *result = mirror_clip(&m, &arena, error);
    snw_pose_destroy(m.pose);
    snw_arena_free(&arena);
    return result;
}

// How far a joint lies to one side of its parent.
static float sideways(const mirroring *m, int32_t joint) {
    int32_t parent = snw_parent_of(m->skeleton, joint);
    float middle = parent != SNW_NONE ? m->matrices[parent].m[m->axis][3] : 0;
    return m->matrices[joint].m[m->axis][3] - middle;
}

// Whether another joint without a twin stands where this one's would. A tail that curls to one side has none such.
static bool faces_lone_sibling(const mirroring *m, int32_t joint) {
    const float least_offset = 0.005f; // of the extent
    float offset = sideways(m, joint);
    if (fabsf(offset) < least_offset * m->skeleton->data.extent)
        return false;
    snw_vec3 image = snw_matrix_position(&m->matrices[joint]);
    snw_vec3 across = {m->axis == 0 ? 1.0f : 0.0f, m->axis == 1 ? 1.0f : 0.0f, m->axis == 2 ? 1.0f : 0.0f};
    image = snw_add_scaled(image, across, -2 * offset);
    for (int32_t j = 0; j < m->skeleton->data.joint_count; j++) {
        if (m->joints[j].twin != j || snw_parent_of(m->skeleton, j) != snw_parent_of(m->skeleton, joint))
            continue;
        if (snw_vec3_distance(snw_matrix_position(&m->matrices[j]), image) < fabsf(offset))
            return true;
    }
    return false;
}

// Whether it belongs to one side and has no twin. Those below such a joint go without saying.
static bool lacks_twin(const mirroring *m, int32_t joint, snw_arena *arena) {
    int32_t twin = m->joints[joint].twin;
    if (twin == SNW_NONE)
        return true;
    if (twin != joint)
        return false;
    const char *name = m->skeleton->data.joints[joint].name;
    return snw_other_side_name(name, arena) != name || faces_lone_sibling(m, joint);
}

// Lists the highest joints that lack a twin, and returns how many there are.
static int32_t list_unpaired(const mirroring *m, snw_arena *arena, char *list, size_t capacity) {
    enum { MOST_NAMED = 12 };
    const snw_skeleton_desc *rig = &m->skeleton->data;
    bool *is_told = SNW_NEW(arena, bool, rig->joint_count);
    int32_t count = 0;
    for (int32_t j = 0; is_told && j < rig->joint_count; j++) {
        int32_t parent = rig->joints[j].parent;
        is_told[j] = parent != SNW_NONE && is_told[parent];
        if (is_told[j] || !lacks_twin(m, j, arena))
            continue;
        is_told[j] = true;
        size_t used = strlen(list);
        if (count < MOST_NAMED)
            snw_format(list + used, capacity - used, "%s\"%.48s\"", count > 0 ? ", " : "", rig->joints[j].name);
        else if (count == MOST_NAMED)
            snw_format(list + used, capacity - used, " and more");
        count++;
    }
    return count;
}

snw_status snw_skeleton_check_mirror(const snw_skeleton *skeleton, snw_report *report, snw_error *error) {
    if (!skeleton)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "checking a mirror needs a skeleton");
    snw_arena arena = snw_arena_make(&skeleton->arena.allocator);
    mirroring m = {.skeleton = skeleton};
    char names[700] = "";
    int32_t count = 0;
    if (pair_joints(&m, &arena)) {
        m.axis = find_mirror_axis(&m);
        count = list_unpaired(&m, &arena, names, sizeof names);
    }
    bool has_failed = arena.failed;
    snw_arena_free(&arena);
    if (has_failed)
        return snw_set_memory_error(error);
    if (count > 0)
        snw_report_format(report, SNW_WARNING,
                          "mirroring finds no twin for %s, so their motion stays on its own side; name twins like "
                          "\"wing.L\" and \"wing.R\", under parents that are twins too",
                          names);
    return SNW_OK;
}
