// Makes the lists that kernels/hierarchy_plan.h describes.
//
// A plan chains only the joints that move. One that is still has an anchor, its nearest ancestor that does move, and
// the fixed transform between the two is folded into the inverse matrices of its binds.
#include "asset/skeleton.h"

#include "core/assert.h"

#include <string.h>

typedef struct planner {
    const snw_skeleton *skeleton;
    const snw_plan_desc *desc;

    // By joint.
    int32_t *anchors; // itself if it moves
    snw_matrix *from_anchor;
    int32_t *uses;       // the children and binds that have yet to read its matrix
    uint16_t *registers; // where that is; SNW_IDENTITY_REGISTER until the joint has been chained

    uint16_t *free_registers;
    int32_t free_count;
    int32_t *path; // room for the ancestors that are waiting to be chained
} planner;

static void find_anchors(planner *p, int32_t group_count) {
    const snw_skeleton *skeleton = p->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(skeleton, j);
        bool moves = snw_group_of(skeleton, j) < group_count;
        if (p->desc->moves && !p->desc->moves[j])
            moves = false;
        if (moves || parent == SNW_NONE) {
            p->anchors[j] = j;
            p->from_anchor[j] = snw_matrix_identity();
        } else {
            snw_matrix local = snw_matrix_from_transform(snw_transform_at(p->desc->still, skeleton->joint_ranks[j]));
            p->anchors[j] = p->anchors[parent];
            p->from_anchor[j] = snw_matrix_mul(&p->from_anchor[parent], &local);
        }
    }
}

static bool is_nearly_same(const snw_matrix *a, const snw_matrix *b, float extent) {
    const float rounding = 2e-6f;
    float scale = snw_matrix_largest_scale(a);
    for (int32_t c = 0; c < 4; c++) {
        float gap = snw_vec3_distance(snw_matrix_column(a, c), snw_matrix_column(b, c));
        float size = c < 3 ? scale : SNW_MIN(scale * extent, snw_vec3_length(snw_matrix_column(a, c)));
        if (!(gap <= rounding * size))
            return false;
    }
    return true;
}

static void anchor_binds(const planner *p, int16_t *bind_joints, snw_matrix *inverse_binds) {
    const snw_skeleton_desc *data = &p->skeleton->data;
    for (int32_t b = 0; b < data->bind_count + p->desc->socket_count; b++) {
        const snw_bind *bind = b < data->bind_count ? &data->binds[b] : &p->desc->sockets[b - data->bind_count];
        int32_t anchor = p->anchors[bind->joint];
        bind_joints[b] = (int16_t)anchor;
        inverse_binds[b] = bind->inverse_bind;
        if (anchor == bind->joint)
            continue;
        inverse_binds[b] = snw_matrix_mul(&p->from_anchor[bind->joint], &bind->inverse_bind);
        // A joint that stays as it was bound has its parent's skinning matrix, but for rounding.
        bool follows_its_anchor = b > 0 && b < data->bind_count && bind_joints[b - 1] == anchor;
        if (follows_its_anchor && is_nearly_same(&inverse_binds[b - 1], &inverse_binds[b], data->extent))
            inverse_binds[b] = inverse_binds[b - 1];
    }
}

static bool repeats_last_bind(const snw_hierarchy_plan *plan, int32_t b) {
    if (b == 0 || b >= plan->bind_count || plan->bind_joints[b] != plan->bind_joints[b - 1])
        return false;
    const void *bits = &plan->inverse_binds[b];
    return memcmp(bits, (const void *)&plan->inverse_binds[b - 1], sizeof(snw_matrix)) == 0;
}

// A joint that is left with no uses is not chained at all.
static void count_uses(planner *p, const snw_hierarchy_plan *plan) {
    for (int32_t b = 0; b < plan->bind_count + plan->socket_count; b++)
        p->uses[plan->bind_joints[b]]++;
    for (int32_t j = p->skeleton->data.joint_count - 1; j >= 0; j--) {
        int32_t parent = snw_parent_of(p->skeleton, j);
        if (p->uses[j] > 0 && parent != SNW_NONE)
            p->uses[parent]++;
    }
}

static void finish_use(planner *p, int32_t joint) {
    SNW_ASSERT(p->uses[joint] > 0);
    p->uses[joint]--;
    if (p->uses[joint] == 0)
        p->free_registers[p->free_count++] = p->registers[joint];
}

static uint16_t take_register(planner *p, snw_hierarchy_plan *plan) {
    if (p->free_count > 0)
        return p->free_registers[--p->free_count];
    return (uint16_t)plan->register_count++;
}

static snw_chain_step step_to_chain(planner *p, snw_hierarchy_plan *plan, int32_t j) {
    const snw_joint *joint = &p->skeleton->data.joints[j];
    SNW_ASSERT(snw_group_of(p->skeleton, j) < plan->group_count);
    uint16_t parent_register = SNW_IDENTITY_REGISTER;
    if (joint->parent != SNW_NONE) {
        parent_register = p->registers[joint->parent];
        // The kernel reads a row before it writes it, so a joint may take its parent's register.
        finish_use(p, joint->parent);
    }
    p->registers[j] = take_register(p, plan);
    snw_vec3 scale = joint->rest.scale;
    return (snw_chain_step){.rank = p->skeleton->joint_ranks[j],
                            .parent = parent_register,
                            .target = p->registers[j],
                            .is_scaled = scale.x != 1 || scale.y != 1 || scale.z != 1};
}

static bool is_chained(const planner *p, int32_t joint) {
    return joint == SNW_NONE || p->registers[joint] != SNW_IDENTITY_REGISTER;
}

// Follows the order of the binds, so that the output is written front to back.
static void plan_steps(planner *p, snw_hierarchy_plan *plan, snw_chain_step *steps) {
    plan->register_count = SNW_IDENTITY_REGISTER + 1;
    for (int32_t b = 0; b < plan->bind_count + plan->socket_count; b++) {
        int32_t joint = plan->bind_joints[b];
        int32_t waiting = 0;
        for (int32_t j = joint; !is_chained(p, j); j = snw_parent_of(p->skeleton, j))
            p->path[waiting++] = j;
        if (waiting == 0)
            steps[plan->step_count++] = (snw_chain_step){.rank = SNW_NO_RANK, .target = p->registers[joint]};
        for (int32_t i = waiting - 1; i >= 0; i--)
            steps[plan->step_count++] = step_to_chain(p, plan, p->path[i]);
        steps[plan->step_count - 1].emits = repeats_last_bind(plan, b) ? SNW_EMITS_AGAIN : SNW_EMITS_A_BIND;
        finish_use(p, joint);
    }
    SNW_ASSERT(p->free_count == plan->register_count - 1); // every matrix was read as often as was counted
}

// `uses` picks the joints, or is NULL for all.
static bool plan_links(const snw_skeleton *skeleton, const int32_t *uses, snw_arena *arena, snw_hierarchy_plan *plan) {
    snw_link *links = SNW_NEW(arena, snw_link, 2 * skeleton->data.joint_count);
    if (!links)
        return false;
    int32_t count = 0;
    bool is_last_alone = false;
    for (int32_t rank = 0; rank < skeleton->data.joint_count; rank++) {
        int16_t j = skeleton->ranked_joints[rank];
        if (uses && uses[j] == 0)
            continue;
        snw_link link = {.joint = j, .parent = (int16_t)snw_parent_of(skeleton, j)};
        // A joint is paired with itself until a partner comes, which must not be its own child. No pair spans two
        // groups, so that the links of the first groups can be run alone.
        bool is_same_group = count > 0 && snw_group_of(skeleton, links[count - 1].joint) == rank / SNW_LANES;
        if (is_last_alone && is_same_group && links[count - 1].joint != link.parent) {
            links[count - 1] = link;
            is_last_alone = false;
        } else {
            links[count++] = link;
            links[count++] = link;
            is_last_alone = true;
        }
    }
    plan->links = links;
    plan->link_count = count;
    plan->ranked_joints = skeleton->ranked_joints;
    return true;
}

bool snw_plan_model_matrices(const snw_skeleton *skeleton, snw_arena *arena, snw_hierarchy_plan *plan) {
    *plan = (snw_hierarchy_plan){.group_count = skeleton->group_count};
    return plan_links(skeleton, NULL, arena, plan);
}

snw_hierarchy_plan snw_plan_first_groups(const snw_skeleton *skeleton, int32_t group_count) {
    snw_hierarchy_plan plan = skeleton->model_plan;
    plan.group_count = group_count;
    plan.link_count = SNW_MIN(group_count * SNW_LANES, plan.link_count); // each joint has one link at least
    while (plan.link_count < skeleton->model_plan.link_count &&
           snw_group_of(skeleton, plan.links[plan.link_count].joint) < group_count)
        plan.link_count += 2;
    return plan;
}

bool snw_plan_hierarchy(const snw_skeleton *skeleton, const snw_plan_desc *desc, snw_arena *arena,
                        snw_hierarchy_plan *plan) {
    int32_t joint_count = skeleton->data.joint_count;
    int32_t bind_count = skeleton->data.bind_count + desc->socket_count;
    snw_arena temporary = snw_arena_make(&arena->allocator);
    planner p = {.skeleton = skeleton,
                 .desc = desc,
                 .anchors = SNW_NEW(&temporary, int32_t, joint_count),
                 .from_anchor = SNW_NEW(&temporary, snw_matrix, joint_count),
                 .uses = SNW_NEW(&temporary, int32_t, joint_count),
                 .registers = SNW_NEW(&temporary, uint16_t, joint_count),
                 .free_registers = SNW_NEW(&temporary, uint16_t, joint_count),
                 .path = SNW_NEW(&temporary, int32_t, joint_count)};
    int16_t *bind_joints = SNW_NEW(arena, int16_t, bind_count);
    snw_matrix *inverse_binds = SNW_NEW(arena, snw_matrix, bind_count);
    snw_chain_step *steps = SNW_NEW(arena, snw_chain_step, joint_count + bind_count);
    // A root has nothing to be anchored to, so the plan reads every one that is drawn.
    *plan = (snw_hierarchy_plan){.steps = steps,
                                 .bind_joints = bind_joints,
                                 .inverse_binds = inverse_binds,
                                 .bind_count = skeleton->data.bind_count,
                                 .socket_count = desc->socket_count,
                                 .group_count = SNW_MAX(desc->group_count, skeleton->root_groups)};
    if (temporary.failed)
        arena->failed = true;
    if (!arena->failed) {
        find_anchors(&p, plan->group_count);
        anchor_binds(&p, bind_joints, inverse_binds);
        count_uses(&p, plan);
        plan_links(skeleton, p.uses, arena, plan); // before the steps, which count the uses down
        plan_steps(&p, plan, steps);
    }
    snw_arena_free(&temporary);
    return !arena->failed;
}
