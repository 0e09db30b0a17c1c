// A graph's skeleton, masks and bodies for the GPU.
//
// A hierarchy plan is cut into passes of one joint or channel to a lane. Joints join a pass with all their ancestors
// until it is full, so the hips and the spine may be posed in several, and a rig of any size needs only a little shared
// memory. With four lanes:
//
//     pass 0    hips  chest  left arm   left hand
//     pass 1    hips  chest  right arm  right hand
//     pass 2    smile blink
#include "world/gpu_assets.h"

#include "sinew/avatar.h"
#include "world/bodies.h"

#include <string.h>

// One level of a rig, or of its figure.
typedef struct level_source {
    const snw_hierarchy_plan *plan;
    const snw_joint_set *joints;
    const snw_body_plan *body_plan;    // or NULL
    const snw_bind_stretch *stretches; // likewise
    uint32_t still;                    // the address of that pose; only a figure chains joints that hold it
} level_source;

typedef struct pass_writer {
    snw_words *words;
    const snw_skeleton *skeleton;
    level_source level;
    snw_gpu_pass pass;
    uint32_t address; // of the pass
    uint32_t lane_count;
    int32_t lane_joints[SNW_GPU_LANES];
    uint32_t depths[SNW_GPU_LANES];
} pass_writer;

// SNW_GPU_LANES if the pass does not have it.
static uint32_t lane_of_joint(const pass_writer *writer, int32_t joint) {
    for (uint32_t lane = 0; joint != SNW_NONE && lane < writer->lane_count; lane++)
        if (writer->lane_joints[lane] == joint)
            return lane;
    return SNW_GPU_LANES;
}

// Its parent must be there.
static void add_joint_lane(pass_writer *writer, int32_t joint) {
    const snw_joint_set *joints = writer->level.joints;
    uint32_t rank = writer->skeleton->joint_ranks[joint];
    uint32_t parent = lane_of_joint(writer, snw_parent_of(writer->skeleton, joint));
    uint32_t grows = joints->growing ? (uint32_t)joints->growing[rank / SNW_LANES] >> rank % SNW_LANES & 1 : 0;
    uint32_t lane = writer->lane_count++;
    writer->pass.lanes[lane].target =
        rank | parent << SNW_GPU_PARENT_SHIFT | SNW_GPU_JOINT << SNW_GPU_KIND_SHIFT | grows << SNW_GPU_GROWS_SHIFT;
    if (rank / SNW_LANES >= (uint32_t)joints->group_count)
        writer->pass.lanes[lane].still = writer->level.still;
    writer->lane_joints[lane] = joint;
    writer->depths[lane] = parent == SNW_GPU_LANES ? 1 : writer->depths[parent] + 1;
    writer->pass.depth = SNW_MAX(writer->pass.depth, writer->depths[lane]);
}

// Returns false if the pass has no room for it and its ancestors.
static bool add_joint_chain(pass_writer *writer, int32_t joint) {
    int32_t missing[SNW_GPU_LANES];
    uint32_t count = 0;
    for (int32_t j = joint; j != SNW_NONE && lane_of_joint(writer, j) == SNW_GPU_LANES;
         j = snw_parent_of(writer->skeleton, j)) {
        if (writer->lane_count + count == SNW_GPU_LANES)
            return false;
        missing[count++] = j;
    }
    while (count > 0)
        add_joint_lane(writer, missing[--count]);
    return true;
}

static void begin_pass(pass_writer *writer) {
    const snw_body_plan *body_plan = writer->level.body_plan;
    writer->address = snw_append_words(writer->words, NULL, sizeof writer->pass);
    writer->pass = (snw_gpu_pass){.next = 0};
    for (int lane = 0; lane < SNW_GPU_LANES; lane++)
        writer->pass.lanes[lane].target = SNW_GPU_LANES << SNW_GPU_PARENT_SHIFT | SNW_GPU_IDLE << SNW_GPU_KIND_SHIFT;
    writer->lane_count = 0;
    for (int32_t i = 0; body_plan && i < body_plan->support_count; i++)
        add_joint_lane(writer, writer->skeleton->ranked_joints[body_plan->supports[i].rank]);
}

static void begin_next_pass(pass_writer *writer) {
    writer->pass.next = (uint32_t)writer->words->count;
    snw_replace_words(writer->words, writer->address, &writer->pass, sizeof writer->pass);
    begin_pass(writer);
}

// Returns false if even a new pass has no room for its chain.
static bool add_bind_to_pass(pass_writer *writer, int32_t bind) {
    int32_t joint = writer->level.plan->bind_joints[bind];
    if (!add_joint_chain(writer, joint)) {
        begin_next_pass(writer);
        if (!add_joint_chain(writer, joint))
            return false;
    }
    snw_gpu_bind record = {.bind_and_lane = (uint32_t)bind | lane_of_joint(writer, joint) << 16,
                           .inverse_bind = writer->level.plan->inverse_binds[bind]};
    if (writer->level.stretches) {
        const snw_bind_stretch *stretch = &writer->level.stretches[bind];
        record.stretch = 2 * stretch->at + stretch->has_matrix;
        record.axis = stretch->axis;
    }
    snw_append_words(writer->words, &record, sizeof record);
    writer->pass.bind_count++;
    return true;
}

// Binds go in the order of their joints, which most files list limb by limb.
static bool add_binds_to_passes(pass_writer *writer) {
    const snw_hierarchy_plan *plan = writer->level.plan;
    size_t joint_count = (size_t)writer->skeleton->data.joint_count;
    int32_t *firsts = snw_allocate(writer->words->allocator, joint_count + (size_t)plan->bind_count, sizeof *firsts);
    if (!firsts) {
        writer->words->status = SNW_ERROR_MEMORY;
        return false;
    }
    int32_t *nexts = firsts + joint_count; // the two make a list of binds for each joint
    for (size_t j = 0; j < joint_count; j++)
        firsts[j] = SNW_NONE;
    for (int32_t bind = plan->bind_count - 1; bind >= 0; bind--) {
        nexts[bind] = firsts[plan->bind_joints[bind]];
        firsts[plan->bind_joints[bind]] = bind;
    }
    bool fits = true;
    for (size_t j = 0; fits && j < joint_count; j++)
        for (int32_t bind = firsts[j]; fits && bind != SNW_NONE; bind = nexts[bind])
            fits = add_bind_to_pass(writer, bind);
    snw_release(writer->words->allocator, firsts);
    return fits;
}

static void add_channels_to_passes(pass_writer *writer) {
    writer->level.body_plan = NULL; // a pass of channels alone needs no supports
    for (uint32_t channel = 0; channel < (uint32_t)writer->skeleton->data.channel_count; channel++) {
        if (writer->lane_count == SNW_GPU_LANES)
            begin_next_pass(writer);
        writer->pass.lanes[writer->lane_count++].target =
            channel | SNW_GPU_LANES << SNW_GPU_PARENT_SHIFT | SNW_GPU_CHANNEL << SNW_GPU_KIND_SHIFT;
    }
}

// Returns the address of the first, or 0 if some chain is too long for a work group.
static uint32_t append_passes(snw_words *words, const snw_skeleton *skeleton, level_source level) {
    if (level.body_plan && level.body_plan->support_count > SNW_GPU_LANES)
        return 0;
    pass_writer writer = {.words = words, .skeleton = skeleton, .level = level};
    begin_pass(&writer);
    uint32_t first = writer.address;
    if (!add_binds_to_passes(&writer)) {
        words->count = first;
        return 0;
    }
    add_channels_to_passes(&writer);
    snw_replace_words(words, writer.address, &writer.pass, sizeof writer.pass);
    return first;
}

static uint32_t append_expressions(snw_words *words, const snw_avatar_desc *avatar) {
    uint32_t table = snw_append_words(words, NULL, (size_t)avatar->expression_count * sizeof(snw_gpu_expression));
    for (size_t i = 0; i < (size_t)avatar->expression_count; i++) {
        const snw_expression *expression = &avatar->expressions[i];
        size_t morphs_size = (size_t)expression->morph_count * sizeof *expression->morphs;
        snw_gpu_expression record = {.channel = (uint32_t)expression->channel,
                                     .kind = expression->kind,
                                     .is_binary = expression->is_binary,
                                     .morphs = snw_append_words(words, expression->morphs, morphs_size),
                                     .morph_count = (uint32_t)expression->morph_count};
        for (int kind = 0; kind < SNW_EXPRESSION_OTHER; kind++)
            record.overrides[kind] = kind == (int)expression->kind ? SNW_OVERRIDE_NONE : expression->overrides[kind];
        snw_replace_words(words, table + i * SNW_WORDS_OF(record), &record, sizeof record);
    }
    return table;
}

void snw_append_gpu_rig(snw_words *words, snw_instance_pool *pool) {
    const snw_graph *graph = pool->graph;
    const snw_skeleton *skeleton = graph->skeleton;
    snw_gpu_rig rig = {.group_count = (uint32_t)skeleton->group_count,
                       .bind_count = (uint32_t)skeleton->data.bind_count,
                       .channel_count = (uint32_t)skeleton->data.channel_count,
                       .rest = snw_append_gpu_pose(words, &skeleton->rest)};
    rig.masks = (uint32_t)words->count;
    for (int32_t i = 0; i < graph->mask_count; i++) {
        snw_append_words(words, graph->masks[i]->weights, rig.group_count * sizeof(float[SNW_LANES]));
        snw_append_words(words, graph->masks[i]->channels, rig.channel_count * sizeof(float));
    }
    if (skeleton->data.avatar) {
        rig.expressions = append_expressions(words, skeleton->data.avatar);
        rig.expression_count = (uint32_t)skeleton->data.avatar->expression_count;
    }
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        level_source source = {.plan = &pool->coverage->plans[level], .joints = &pool->coverage->joints[level]};
        rig.passes[level] = append_passes(words, skeleton, source);
        pool->fits_gpu[level] = rig.passes[level] != 0;
    }
    pool->gpu_rig = snw_append_words(words, &rig, sizeof rig);
}

static snw_gpu_figure append_body_plan(snw_words *words, const snw_body_plan *plan) {
    snw_gpu_figure record = {.support_count = (uint32_t)plan->support_count,
                             .hips = (uint32_t)plan->hips,
                             .fork = (uint32_t)plan->fork,
                             .pitched_count = (uint32_t)plan->pitched_count,
                             .up = plan->up};
    record.parent_axes = snw_append_words(words, plan->parent_axes, (size_t)plan->joint_count * sizeof(snw_vec3));
    record.supports = (uint32_t)words->count;
    for (int32_t i = 0; i < plan->support_count; i++) {
        snw_append_words(words, &plan->supports[i].clearance, sizeof(float));
        snw_append_words(words, &(uint32_t){plan->supports[i].may_touch}, sizeof(uint32_t));
    }
    record.pitched = (uint32_t)words->count;
    for (int32_t i = 0; i < plan->pitched_count; i++) {
        const uint32_t joint[] = {plan->pitched[i].rank, plan->pitched[i].is_hips};
        snw_append_words(words, joint, sizeof joint);
        snw_append_words(words, &plan->pitched[i].axis, sizeof(snw_vec3));
    }
    return record;
}

void snw_append_gpu_bodies(snw_words *words, const snw_instance_pool *pool) {
    snw_bodies *bodies = pool->bodies;
    if (!bodies)
        return;
    const snw_skeleton *skeleton = pool->graph->skeleton;
    const snw_figure *figure = &bodies->figure;
    snw_gpu_figure record = append_body_plan(words, &figure->plan);
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        const snw_figure_level *own = &figure->levels[level];
        level_source source = {
            .plan = &own->plan,
            .joints = &pool->coverage->joints[level],
            .body_plan = &figure->plan,
            .stretches = own->stretches,
            .still = snw_append_words(words, own->still, (size_t)skeleton->group_count * sizeof(snw_group))};
        record.passes[level] = append_passes(words, skeleton, source);
        bodies->fits_gpu[level] = record.passes[level] != 0;
    }
    uint32_t address = snw_append_words(words, &record, sizeof record);
    for (int32_t i = 0; i < bodies->count; i++) {
        bodies->items[i]->gpu_address = snw_append_words(words, &address, sizeof address);
        snw_append_words(words, bodies->items[i]->floats, figure->sockets_at * sizeof(float));
    }
}
