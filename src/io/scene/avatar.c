#include "io/scene/avatar.h"

#include "core/axes.h"
#include "core/geometry.h"
#include "io/scene/basis.h"

// VRM's settings are those of a step that is taken once a frame, and they are tuned at this rate.
#define VRM_FRAME_RATE 60.0f
// In metres. Version 0.x gives each leaf a bone so long.
#define VRM_LEAF_LENGTH 0.07f
// Stands for none, since a strand takes zero as its default.
#define NEXT_TO_NONE 1e-3f

typedef struct avatar_maker {
    snw_import *import;
    const snw_scene *scene;
    const snw_skeleton_desc *rig;
    const snw_matrix *rest;
    snw_basis basis;
    float scale;
    bool *moves_vertices; // by joint
} avatar_maker;

static int32_t joint_for(const avatar_maker *m, int32_t node) {
    return node == SNW_NONE ? SNW_NONE : m->scene->joint_of_node[node];
}

// A number that was within the limit in the file may be past it after the load's scale. Returns false.
static bool leave_out_as_too_large(const avatar_maker *m, const char *part, int32_t joint) {
    snw_import_warn(m->import, "the %s on \"%s\" is left out, as it is too large at this scale", part,
                    m->rig->joints[joint].name);
    return false;
}

static snw_vec3 convert_point(const avatar_maker *m, snw_vec3 point) {
    return snw_basis_transform(&m->basis, (snw_transform){.translation = point}).translation;
}

static snw_vec3 convert_direction(const avatar_maker *m, snw_vec3 direction) {
    return snw_vec3_normalize(convert_point(m, snw_vec3_scale(direction, 1 / m->scale)));
}

// A vector in model space, as the joint has it at rest. Zero if that is hidden.
static snw_vec3 bring_into_joint(const avatar_maker *m, int32_t joint, snw_vec3 vector) {
    snw_matrix inverse;
    if (!snw_matrix_invert(&m->rest[joint], &inverse))
        return (snw_vec3){0};
    vector = snw_matrix_vector(&inverse, vector);
    return snw_is_usable_vector(vector) ? vector : (snw_vec3){0};
}

static snw_vec3 rest_way_between(const avatar_maker *m, int32_t from, int32_t to) {
    return snw_vec3_sub(snw_matrix_position(&m->rest[to]), snw_matrix_position(&m->rest[from]));
}

static bool hangs_from(const avatar_maker *m, int32_t joint, int32_t ancestor) {
    do
        joint = m->rig->joints[joint].parent;
    while (joint > ancestor);
    return joint == ancestor;
}

// From the joint to the end of its bone, in model space. Zero for a bone that is to be left out.
static snw_vec3 find_rest_bone(const avatar_maker *m, int32_t joint, int32_t tail) {
    const snw_joint *joints = m->rig->joints;
    if (tail == SNW_NONE) {
        if (joints[joint].parent == SNW_NONE || !m->moves_vertices[joint])
            return (snw_vec3){0};
        snw_vec3 onward = snw_vec3_normalize(rest_way_between(m, joints[joint].parent, joint));
        return snw_vec3_scale(onward, VRM_LEAF_LENGTH * m->scale);
    }
    if (hangs_from(m, tail, joint))
        return rest_way_between(m, joint, tail);
    snw_import_warn(m->import, "the spring from \"%s\" to \"%s\" is left out, as the second is not below the first",
                    joints[joint].name, joints[tail].name);
    return (snw_vec3){0};
}

// In each frame of h seconds, VRM moves a bone's end by (1 - drag) times its last move, and by h times a force. With
// central differences, that is  (1 - drag / 2) h x'' + drag x' = force.  The stiffness is a force of constant size
// along the animated bone, which pulls as a spring does whose constant is that over the bone's length.
static bool make_strand(const avatar_maker *m, const snw_scene_bone *bone, snw_strand *out) {
    int32_t joint = joint_for(m, bone->node);
    int32_t tail = joint_for(m, bone->tail);
    snw_vec3 rest_bone = find_rest_bone(m, joint, tail);
    float metres = snw_vec3_length(rest_bone) / m->scale;
    const float shortest = 1e-6f;
    if (!(metres > shortest))
        return false;
    float per_force = VRM_FRAME_RATE / (1 - bone->drag / 2);
    float frequency = sqrtf(bone->stiffness * per_force / metres) / (2 * SNW_PI);
    snw_vec3 gravity = convert_point(m, snw_vec3_scale(bone->gravity, per_force));
    *out = (snw_strand){.root = joint,
                        .tip = tail,
                        .frequency = SNW_MAX(frequency, NEXT_TO_NONE),
                        .damping = NEXT_TO_NONE,
                        .drag = bone->drag * per_force,
                        .radius = bone->radius * m->scale,
                        .gravity = snw_quat_rotate(m->scene->avatar->turn, gravity)};
    if (!snw_is_usable(out->radius) || !snw_is_usable_vector(out->gravity))
        return leave_out_as_too_large(m, "spring", joint);
    if (tail != SNW_NONE && m->rig->joints[tail].parent == joint)
        return true;
    out->tip = joint; // any joints on the way to the tail do not turn
    out->end = bring_into_joint(m, joint, rest_bone);
    return !snw_is_zero_vector(out->end);
}

static bool make_collider(const avatar_maker *m, const snw_collider *given, snw_collider *out) {
    *out = (snw_collider){.shape = given->shape,
                          .joint = joint_for(m, given->joint),
                          .offset = convert_point(m, given->offset),
                          .end = convert_point(m, given->end),
                          .normal = convert_direction(m, given->normal),
                          .radius = given->radius * m->scale};
    if (!snw_is_usable(out->radius) || !snw_is_usable_vector(out->offset) || !snw_is_usable_vector(out->end))
        return leave_out_as_too_large(m, "collider", out->joint);
    return true;
}

static snw_spring_group make_spring_group(const avatar_maker *m, const snw_scene_springs *springs) {
    snw_strand *strands = SNW_NEW(m->import->arena, snw_strand, springs->bone_count);
    snw_collider *colliders = SNW_NEW(m->import->arena, snw_collider, springs->collider_count);
    snw_spring_group group = {.strands = strands,
                              .colliders = colliders,
                              .has_center = springs->center != SNW_NONE,
                              .center = joint_for(m, springs->center)};
    for (int32_t i = 0; strands && i < springs->bone_count; i++)
        if (make_strand(m, &springs->bones[i], &strands[group.strand_count]))
            group.strand_count++;
    for (int32_t i = 0; colliders && i < springs->collider_count; i++)
        if (make_collider(m, &springs->colliders[i], &colliders[group.collider_count]))
            group.collider_count++;
    return group;
}

// NULL if it is left out.
static const snw_look_at *make_look_at(const avatar_maker *m, snw_look_at look) {
    look.head = joint_for(m, look.head);
    look.eyes[0] = joint_for(m, look.eyes[0]);
    look.eyes[1] = joint_for(m, look.eyes[1]);
    look.offset = convert_point(m, look.offset);
    look.front = snw_quat_rotate(m->scene->avatar->turn, convert_direction(m, look.front));
    if (!snw_is_usable_vector(look.offset)) {
        leave_out_as_too_large(m, "look-at", look.head);
        return NULL;
    }
    const float steepest = 0.9f; // a sine
    if (fabsf(snw_vec3_dot(look.front, snw_up_vector(m->rig->axes))) > steepest) {
        snw_import_warn(m->import, "the look-at is left out, as the model does not stand along Y as VRM requires");
        return NULL;
    }
    return SNW_COPY(m->import->arena, snw_look_at, &look, 1);
}

const snw_avatar_desc *snw_scene_make_avatar(snw_import *import, const snw_scene *scene, const snw_skeleton_desc *rig,
                                             const snw_matrix *rest) {
    const snw_scene_avatar *own = scene->avatar;
    avatar_maker m = {.import = import,
                      .scene = scene,
                      .rig = rig,
                      .rest = rest,
                      .basis = snw_basis_make(import->desc->axes, import->desc->scale),
                      .scale = import->desc->scale,
                      .moves_vertices = SNW_NEW(import->arena, bool, rig->joint_count)};
    snw_spring_group *groups = SNW_NEW(import->arena, snw_spring_group, own->springs_count);
    snw_avatar_desc *avatar = SNW_NEW(import->arena, snw_avatar_desc, 1);
    if (import->arena->failed)
        return NULL;
    for (int32_t b = 0; b < rig->bind_count; b++)
        m.moves_vertices[rig->binds[b].joint] |= rig->binds[b].radius > 0;
    *avatar = (snw_avatar_desc){.size = sizeof *avatar,
                                .spring_groups = groups,
                                .expressions = own->expressions,
                                .expression_count = own->expression_count,
                                .look_at = own->look_at ? make_look_at(&m, *own->look_at) : NULL};
    for (int32_t i = 0; i < own->springs_count; i++) {
        snw_spring_group group = make_spring_group(&m, &own->springs[i]);
        if (group.strand_count > 0)
            groups[avatar->spring_group_count++] = group;
    }
    return import->arena->failed ? NULL : avatar;
}
