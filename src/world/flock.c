// The memory of one graph's instances, all of which is taken when the graph is registered.
#include "world/world.h"

static void make_bench(const snw_graph *graph, snw_arena *arena, snw_workbench *bench) {
    const snw_skeleton *skeleton = graph->skeleton;
    size_t pose_bytes = snw_pose_bytes(skeleton), chain_floats = 0;
    snw_matrix *scratch = SNW_NEW(arena, snw_matrix, skeleton->data.joint_count);
    bench->ops = SNW_NEW(arena, snw_op, graph->most_ops);
    bench->stack = SNW_NEW(arena, snw_pose, graph->most_poses);
    for (int32_t i = 0; i < graph->most_poses && !arena->failed; i++) {
        void *bytes = snw_arena_allocate(arena, 1, pose_bytes);
        if (bytes)
            bench->stack[i] = snw_pose_over(skeleton, bytes, scratch);
    }
    for (int level = 0; level < SNW_DETAIL_LEVELS; level++) {
        snw_group *groups = SNW_NEW(arena, snw_group, SNW_LANES * skeleton->group_count);
        for (size_t lane = 0; groups && lane < SNW_LANES; lane++)
            bench->batches[level].poses[lane] = groups + lane * (size_t)skeleton->group_count;
        chain_floats = SNW_MAX(chain_floats, snw_hierarchy_scratch_floats(&graph->plans[level]));
    }
    bench->chain_scratch = snw_arena_allocate(arena, chain_floats / SNW_LANES, sizeof(float[SNW_LANES]));
    bench->staging = snw_arena_allocate(arena, (size_t)skeleton->data.bind_count, sizeof(snw_matrix[SNW_LANES]));
    bench->state = snw_arena_allocate(arena, 1, (size_t)graph->state_size);
    bench->history = snw_arena_allocate(arena, 1, (size_t)graph->history_size);
}

// A bind's vertices lie in a sphere around its joint. Binds that move no vertices count only on a rig without meshes.
static void measure_binds(snw_flock *flock) {
    const snw_skeleton_desc *rig = &flock->graph->skeleton->data;
    bool has_vertices = false;
    for (int32_t b = 0; b < rig->bind_count; b++)
        has_vertices |= rig->binds[b].radius > 0;
    for (int32_t b = 0; b < rig->bind_count; b++) {
        snw_matrix bind;
        snw_matrix_invert(&rig->binds[b].inverse_bind, &bind);
        flock->bind_centres[b] = snw_matrix_position(&bind);
        flock->bind_radii[b] =
            has_vertices && rig->binds[b].radius == 0 ? -1 : rig->binds[b].radius * snw_matrix_largest_scale(&bind);
    }
}

snw_flock *snw_flock_create(const snw_world *world, const snw_graph *graph, int32_t capacity) {
    _Static_assert(sizeof(snw_member) + 2 * sizeof(uint32_t) <= SNW_BOOKKEEPING_BYTES, "instance_bytes counts these");
    const snw_skeleton *skeleton = graph->skeleton;
    snw_arena first = snw_arena_make(world->desc.allocator);
    snw_flock *flock = SNW_NEW(&first, snw_flock, 1);
    if (!flock)
        return NULL;
    *flock = (snw_flock){.arena = first, .graph = snw_graph_retain(graph), .capacity = capacity};
    snw_arena *arena = &flock->arena;
    size_t count = (size_t)capacity;
    flock->order = SNW_NEW(arena, uint32_t, count);
    flock->drawn = SNW_NEW(arena, uint32_t, count);
    flock->members = SNW_NEW(arena, snw_member, count);
    flock->states = snw_arena_allocate(arena, count, (size_t)graph->state_size);
    flock->histories = graph->history_size ? snw_arena_allocate(arena, count, (size_t)graph->history_size) : NULL;
    if (world->desc.keep_matrices) {
        flock->kept_matrices = snw_arena_allocate(arena, count, (size_t)skeleton->data.bind_count * sizeof(snw_matrix));
        flock->kept_channels = snw_arena_allocate(arena, count, (size_t)skeleton->data.channel_count * sizeof(float));
    }
    flock->bind_centres = SNW_NEW(arena, snw_vec3, skeleton->data.bind_count);
    flock->bind_radii = SNW_NEW(arena, float, skeleton->data.bind_count);
    flock->benches = SNW_NEW(arena, snw_workbench, world->desc.worker_count);
    for (int32_t w = 0; w < world->desc.worker_count && !arena->failed; w++)
        make_bench(graph, arena, &flock->benches[w]);
    if (arena->failed) {
        snw_flock_destroy(flock);
        return NULL;
    }
    measure_binds(flock);
    return flock;
}

void snw_flock_destroy(snw_flock *flock) {
    if (!flock)
        return;
    snw_graph_destroy(flock->graph);
    snw_arena_free(&flock->arena);
}

void snw_flock_reset_view(snw_flock *flock, uint32_t home) {
    snw_member *member = &flock->members[home];
    *member = (snw_member){.generation = member->generation,
                           .place = member->place,
                           .group = member->group,
                           .index = SNW_NONE,
                           .priority = 1,
                           .tier = UINT8_MAX};
    snw_history *history = snw_flock_history(flock, home);
    if (history) {
        history->world = snw_matrix_identity();
        snw_history_reset(flock->graph, history);
    }
}

void snw_flock_swap(snw_flock *flock, int32_t a, int32_t b) {
    uint32_t first = flock->order[a], second = flock->order[b];
    flock->order[a] = second;
    flock->order[b] = first;
    flock->members[second].place = (uint32_t)a;
    flock->members[first].place = (uint32_t)b;
}
