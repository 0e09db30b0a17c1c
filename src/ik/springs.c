// Springs that branch and collide: from strands to bones, and the public calls. lanes/springs.h has the solver.
#include "asset/avatar.h"
#include "core/error.h"
#include "ik/ik.h"

#include <stdlib.h>

struct snw_springs {
    snw_arena arena;
    snw_skeleton *skeleton;
    snw_spring_plan plan;
};

// Past these a bone follows its animation, or stands still in the air, and larger numbers would only overflow.
#define MOST_STRAND_DAMPING 100.0f
#define MOST_STRAND_DRAG 1e5f

// Its arrays are by joint.
typedef struct strand_planner {
    const snw_skeleton *skeleton;
    snw_arena *arena;
    bool *is_taken;
    bool *is_walked; // as part of a tree, so that all below it is taken
    int32_t *levels;
    int32_t *first_children, *next_siblings;
    snw_anatomy anatomy;
    snw_spring_bone *bones; // of the group in hand
    int32_t bone_count;
} strand_planner;

static void link_planner_joints(strand_planner *p) {
    int32_t count = p->skeleton->data.joint_count;
    for (int32_t j = 0; j < count; j++) {
        int32_t parent = snw_parent_of(p->skeleton, j);
        p->levels[j] = parent == SNW_NONE ? 0 : p->levels[parent] + 1;
        p->first_children[j] = SNW_NONE;
    }
    for (int32_t j = count - 1; j >= 0; j--) {
        int32_t parent = snw_parent_of(p->skeleton, j);
        if (parent == SNW_NONE)
            continue;
        p->next_siblings[j] = p->first_children[parent];
        p->first_children[parent] = j;
    }
}

static snw_spring_bone strand_settings(const snw_strand *strand) {
    float omega = snw_spring_omega(strand->frequency);
    float damping = strand->damping > 0 ? SNW_MIN(strand->damping, MOST_STRAND_DAMPING) : SNW_SPRING_DAMPING;
    bool has_limit = strand->max_angle > 0 && strand->max_angle < SNW_PI;
    return (snw_spring_bone){.end = strand->end,
                             .stiffness = omega * omega,
                             .friction = 2 * damping * omega,
                             .drag = SNW_MIN(strand->drag, MOST_STRAND_DRAG),
                             .gravity = strand->gravity,
                             .radius = strand->radius,
                             .least_cosine = has_limit ? snw_cos(strand->max_angle) : -1};
}

static void add_spring_bone(strand_planner *p, snw_spring_bone bone, int32_t joint, int32_t child) {
    if (p->is_taken[joint] || (child == SNW_NONE && snw_is_zero_vector(bone.end)))
        return;
    p->is_taken[joint] = true;
    bone.at = (snw_leveled_joint){.joint = joint, .level = p->levels[joint]};
    bone.child = child;
    p->bones[p->bone_count++] = bone;
}

static void add_spring_tree(strand_planner *p, snw_spring_bone bone, int32_t root) {
    int32_t joint = root;
    for (;;) {
        bool is_new = !p->is_walked[joint];
        p->is_walked[joint] = true;
        add_spring_bone(p, bone, joint, p->first_children[joint]);
        if (is_new && p->first_children[joint] != SNW_NONE) {
            joint = p->first_children[joint];
            continue;
        }
        while (joint != root && p->next_siblings[joint] == SNW_NONE)
            joint = snw_parent_of(p->skeleton, joint);
        if (joint == root)
            return;
        joint = p->next_siblings[joint];
    }
}

static void add_strand_bones(strand_planner *p, const snw_strand *strand) {
    snw_spring_bone bone = strand_settings(strand);
    if (strand->tip == SNW_NONE) {
        add_spring_tree(p, bone, strand->root);
        return;
    }
    add_spring_bone(p, bone, strand->tip, SNW_NONE);
    for (int32_t child = strand->tip; child != strand->root; child = snw_parent_of(p->skeleton, child))
        add_spring_bone(p, bone, snw_parent_of(p->skeleton, child), child);
}

static int compare_spring_bones(const void *a, const void *b) {
    return ((const snw_spring_bone *)a)->at.joint - ((const snw_spring_bone *)b)->at.joint;
}

static snw_spring_collider plan_collider(const strand_planner *p, const snw_collider *given) {
    snw_spring_collider collider = {
        .given = *given, .level = p->levels[given->joint], .bone_axis = p->anatomy.axes[given->joint]};
    if (given->shape == SNW_COLLIDER_PLANE) {
        snw_vec3 normal = snw_vec3_normalize(given->normal);
        collider.given.normal = normal;
        collider.tangents[0] = snw_perpendicular(normal, snw_axis_away_from(normal));
        collider.tangents[1] = snw_vec3_cross(normal, collider.tangents[0]);
    }
    return collider;
}

static snw_bone_group plan_bone_group(strand_planner *p, const snw_spring_group *given) {
    p->bone_count = 0;
    for (int32_t i = 0; i < given->strand_count; i++)
        add_strand_bones(p, &given->strands[i]);
    qsort(p->bones, (size_t)p->bone_count, sizeof *p->bones, compare_spring_bones);
    snw_spring_collider *colliders = SNW_NEW(p->arena, snw_spring_collider, given->collider_count);
    for (int32_t i = 0; colliders && i < given->collider_count; i++)
        colliders[i] = plan_collider(p, &given->colliders[i]);
    snw_bone_group group = {.bones = SNW_COPY(p->arena, snw_spring_bone, p->bones, p->bone_count),
                            .bone_count = p->bone_count,
                            .colliders = colliders,
                            .collider_count = given->collider_count,
                            .center = given->has_center ? given->center : SNW_NONE};
    return group;
}

static int compare_bone_groups(const void *a, const void *b) {
    return compare_spring_bones(((const snw_bone_group *)a)->bones, ((const snw_bone_group *)b)->bones);
}

// Sets `hangs[a * count + b]` if a bone of group a hangs from one of group b. `owners` is scratch for every joint.
static void find_hanging_groups(const snw_skeleton *skeleton, const snw_bone_group *groups, int32_t count,
                                int32_t *owners, bool *hangs) {
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        owners[j] = SNW_NONE;
    for (int32_t g = 0; g < count; g++)
        for (int32_t i = 0; i < groups[g].bone_count; i++)
            owners[groups[g].bones[i].at.joint] = g;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        int32_t above = parent == SNW_NONE ? SNW_NONE : owners[parent];
        if (owners[j] == SNW_NONE)
            owners[j] = above;
        else if (above != SNW_NONE && above != owners[j])
            hangs[owners[j] * count + above] = true;
    }
}

// The first that is not yet placed and waits for no other. If they hang from one another in a ring, the first of all.
static int32_t choose_next_group(const bool *is_placed, const int32_t *waits, int32_t count) {
    int32_t first = SNW_NONE;
    for (int32_t g = 0; g < count; g++) {
        if (!is_placed[g] && waits[g] == 0)
            return g;
        if (!is_placed[g] && first == SNW_NONE)
            first = g;
    }
    return first;
}

// A group that hangs from another's bone goes after it. Otherwise it would collide where that bone had not yet swung.
static void order_bone_groups(const snw_skeleton *skeleton, snw_bone_group *groups, int32_t count, snw_arena *scratch) {
    qsort(groups, (size_t)count, sizeof *groups, compare_bone_groups);
    const snw_bone_group *sorted = SNW_COPY(scratch, snw_bone_group, groups, count);
    int32_t *owners = SNW_NEW(scratch, int32_t, skeleton->data.joint_count);
    int32_t pair_count = count * count;
    bool *hangs = SNW_NEW(scratch, bool, pair_count);
    bool *is_placed = SNW_NEW(scratch, bool, count);
    int32_t *waits = SNW_NEW(scratch, int32_t, count); // for how many groups
    if (scratch->failed)
        return;
    find_hanging_groups(skeleton, sorted, count, owners, hangs);
    for (int32_t i = 0; i < pair_count; i++)
        waits[i / count] += hangs[i];
    for (int32_t place = 0; place < count; place++) {
        int32_t next = choose_next_group(is_placed, waits, count);
        groups[place] = sorted[next];
        is_placed[next] = true;
        for (int32_t g = 0; g < count; g++)
            waits[g] -= hangs[g * count + next];
    }
}

snw_spring_plan snw_plan_springs(const snw_skeleton *skeleton, const snw_spring_group *groups, int32_t count,
                                 bool *is_taken, snw_arena *arena) {
    int32_t joint_count = skeleton->data.joint_count;
    snw_arena scratch = snw_arena_make(&arena->allocator);
    strand_planner p = {.skeleton = skeleton, .arena = arena, .is_taken = is_taken};
    p.is_walked = SNW_NEW(&scratch, bool, joint_count);
    p.levels = SNW_NEW(&scratch, int32_t, joint_count);
    p.first_children = SNW_NEW(&scratch, int32_t, joint_count);
    p.next_siblings = SNW_NEW(&scratch, int32_t, joint_count);
    p.bones = SNW_NEW(&scratch, snw_spring_bone, joint_count);
    p.anatomy = snw_find_anatomy(skeleton, &scratch);
    snw_bone_group *planned = SNW_NEW(arena, snw_bone_group, count);
    arena->failed |= scratch.failed;
    snw_spring_plan plan = {.groups = planned, .history_count = SNW_SPRINGS_ORIGIN_FLOATS};
    if (!arena->failed)
        link_planner_joints(&p);
    for (int32_t i = 0; i < count && !arena->failed; i++) {
        snw_bone_group group = plan_bone_group(&p, &groups[i]);
        if (group.bone_count == 0)
            continue;
        planned[plan.group_count++] = group;
        plan.history_count +=
            group.collider_count * SNW_SPRINGS_COLLIDER_FLOATS + group.bone_count * SNW_SPRINGS_BONE_FLOATS;
    }
    if (!arena->failed && plan.group_count > 1)
        order_bone_groups(skeleton, planned, plan.group_count, &scratch);
    arena->failed |= scratch.failed;
    snw_arena_free(&scratch);
    return plan;
}

void snw_shift_spring_history(float *history, snw_vec3 offset) {
    history[0] += offset.x;
    history[1] += offset.y;
    history[2] += offset.z;
}

snw_springs *snw_springs_create(const snw_springs_desc *desc, snw_error *error) {
    snw_springs_desc data;
    if (!SNW_READ_DESC(snw_springs_desc, &data, desc, error))
        return NULL;
    if (!data.skeleton) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "springs need a skeleton");
        return NULL;
    }
    const snw_avatar_desc *avatar = data.skeleton->data.avatar;
    if (!data.groups && data.group_count == 0 && avatar) {
        data.groups = avatar->spring_groups;
        data.group_count = avatar->spring_group_count;
    }
    if (!snw_check_spring_groups(data.skeleton, data.groups, data.group_count, error))
        return NULL;

    snw_arena arena = snw_arena_make(data.allocator);
    snw_springs *springs = SNW_NEW(&arena, snw_springs, 1);
    bool *is_taken = SNW_NEW(&arena, bool, data.skeleton->data.joint_count);
    snw_spring_plan plan = snw_plan_springs(data.skeleton, data.groups, data.group_count, is_taken, &arena);
    if (arena.failed) {
        snw_arena_free(&arena);
        snw_set_memory_error(error);
        return NULL;
    }
    *springs = (snw_springs){.arena = arena, .skeleton = snw_skeleton_retain(data.skeleton), .plan = plan};
    return springs;
}

void snw_springs_destroy(snw_springs *springs) {
    if (!springs)
        return;
    snw_skeleton_destroy(springs->skeleton);
    snw_arena_free(&springs->arena);
}

size_t snw_springs_history_count(const snw_springs *springs) {
    return (size_t)springs->plan.history_count;
}

snw_status snw_springs_update(snw_pose *pose, const snw_springs *springs, const snw_matrix *world, float dt,
                              float *history, float weight) {
    if (!springs || !history || !snw_skeleton_equal(pose->skeleton, springs->skeleton))
        return SNW_ERROR_ARGUMENT;
    if (!snw_is_usable_placement(world) || !snw_is_usable_dt(dt) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_motion_lanes motion = snw_same_motion(world, dt, history, NULL, weight);
    snw_find_solvers(pose->skeleton->kernels)->springs(&lanes, &springs->plan, &motion);
    return SNW_OK;
}

snw_status snw_springs_shift_origin(const snw_springs *springs, float *history, snw_vec3 offset) {
    if (!springs || !history || !snw_is_usable_vector(offset))
        return SNW_ERROR_ARGUMENT;
    snw_shift_spring_history(history, offset);
    return SNW_OK;
}
