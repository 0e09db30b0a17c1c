#include "world/instance_pool.h"

#include "core/assert.h"
#include "graph/update/choice.h"
#include "world/added_sets.h"
#include "world/bodies.h"

#include <string.h>

_Static_assert(sizeof(snw_instance_record) + 3 * sizeof(uint32_t) + sizeof(void *) <= SNW_BOOKKEEPING_BYTES,
               "instance_bytes counts a record and its entries in `order`, `free_rows`, `drawn` and `users`");
_Static_assert(SNW_MAX_GRAPHS <= 1 << SNW_TAG_BITS && SNW_MAX_INSTANCES <= 1 << SNW_INDEX_BITS, "a handle has room");

static void make_pose(snw_pose *pose, const snw_skeleton *skeleton, snw_matrix *pose_scratch, snw_arena *arena) {
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(skeleton));
    if (bytes)
        *pose = snw_pose_over(skeleton, bytes, pose_scratch);
}

static snw_offset *make_offsets(const snw_skeleton *skeleton, int32_t count, snw_arena *arena) {
    size_t group_count = (size_t)skeleton->group_count;
    size_t channel_floats = 2 * (size_t)skeleton->everything.channel_count;
    snw_offset *offsets = SNW_NEW(arena, snw_offset, count);
    snw_offset_group *groups = snw_arena_allocate(arena, (size_t)count, group_count * sizeof *groups);
    float *channels = snw_arena_allocate(arena, (size_t)count, channel_floats * sizeof *channels);
    for (size_t i = 0; i < (size_t)count && !arena->failed; i++)
        offsets[i] = (snw_offset){.groups = groups + i * group_count, .channels = channels + i * channel_floats};
    return offsets;
}

// There is room for a sixteenth of a crowd to be in inertial fades at once, and for a quarter of a few hundred. Where
// only code can ask for one, there is room for a few heroes.
static void make_shelves(snw_instance_pool *pool) {
    enum { FEWEST = SNW_DRAW_BLOCK / 16, MOST = SNW_DRAW_BLOCK / 4, FOR_A_SMALL_POOL = 64 };
    const snw_graph *graph = pool->graph;
    pool->shelf_count = graph->has_inertia ? (pool->capacity + SNW_DRAW_BLOCK - 1) / SNW_DRAW_BLOCK : 1;
    int32_t each = graph->has_inertia ? SNW_MIN(SNW_MAX(FOR_A_SMALL_POOL / pool->shelf_count, FEWEST), MOST) : FEWEST;
    pool->offsets_per_shelf = SNW_MIN(each, FEWEST * pool->capacity);
    int32_t count = pool->shelf_count * pool->offsets_per_shelf;
    pool->kept_offsets = make_offsets(graph->skeleton, count, &pool->arena);
    pool->offset_labels = SNW_NEW(&pool->arena, snw_offset_label, graph->most_offsets + count);
}

static void make_program(snw_program *program, const snw_instance_pool *pool, snw_arena *arena) {
    const snw_graph *graph = pool->graph;
    program->tables = (snw_program_tables){.masks = graph->masks,
                                           .custom_blends = graph->custom_blends,
                                           .layer_joints = pool->coverage->layer_joints,
                                           .kept_offsets = pool->kept_offsets};
    program->stack_capacity = graph->most_poses;
    program->offset_capacity = graph->most_offsets;
    program->stack = SNW_NEW(arena, snw_pose, graph->most_poses);
    program->offsets = make_offsets(graph->skeleton, graph->most_offsets, arena);
    snw_matrix *pose_scratch = snw_arena_allocate(arena, 1, snw_scratch_bytes(graph->skeleton));
    for (int32_t i = 0; i < graph->most_poses && !arena->failed; i++)
        make_pose(&program->stack[i], graph->skeleton, pose_scratch, arena);
}

static void make_scratch(snw_worker_scratch *scratch, const snw_instance_pool *pool, snw_arena *arena) {
    const snw_graph *graph = pool->graph;
    const snw_skeleton *skeleton = graph->skeleton;
    make_program(&scratch->program, pool, arena);
    scratch->emitter =
        (snw_emitter){.animator = {.graph = graph, .set = graph->sets[0], .repertoire = &pool->repertoire},
                      .clip_indices = pool->clip_indices,
                      .program = &scratch->program,
                      .measured = SNW_NEW(arena, snw_measured_offset, graph->most_offsets),
                      .shelf.labels = pool->offset_labels};
    int32_t register_count = 0;
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        snw_group *groups = SNW_NEW(arena, snw_group, SNW_LANES * skeleton->group_count);
        for (size_t lane = 0; groups && lane < SNW_LANES; lane++)
            scratch->batches[level].poses[lane] = groups + lane * (size_t)skeleton->group_count;
        register_count = SNW_MAX(register_count, pool->coverage->plans[level].register_count);
    }
    scratch->growing = SNW_NEW(arena, uint8_t, skeleton->group_count);
    scratch->locals = SNW_NEW(arena, snw_group, SNW_LANES * skeleton->group_count);
    scratch->registers = snw_arena_allocate(arena, (size_t)register_count, sizeof(float[SNW_REGISTER_FLOATS]));
    size_t staged = (size_t)skeleton->data.bind_count + (size_t)graph->info.socket_count;
    scratch->staging = snw_arena_allocate(arena, staged, sizeof(snw_matrix[SNW_LANES]));
    int32_t chunk = SNW_MIN(pool->capacity, SNW_LARGEST_CHUNK);
    scratch->listed = SNW_NEW(arena, uint32_t, chunk);
    if (pool->kept_poses) {
        scratch->replayed = SNW_NEW(arena, uint32_t, chunk);
        scratch->fresh = SNW_NEW(arena, uint32_t, chunk);
    }
    scratch->spare_bytes = snw_arena_allocate(arena, 1, (size_t)graph->instance_size);
    scratch->spare_histories = snw_arena_allocate(arena, SNW_LANES, (size_t)graph->history_size);
}

static void make_last_query(snw_instance_pool *pool) {
    const snw_graph *graph = pool->graph;
    snw_arena *arena = &pool->arena;
    snw_last_query *last = SNW_NEW(arena, snw_last_query, 1);
    if (arena->failed)
        return;
    make_pose(&last->pose, graph->skeleton, pool->scratch[0].program.stack->scratch, arena);
    last->bytes = snw_arena_allocate(arena, 1, (size_t)graph->instance_size);
    last->history = snw_arena_allocate(arena, 1, (size_t)graph->history_size);
    last->probes = SNW_NEW(arena, snw_ground_probe, graph->probe_count);
    pool->last_query = last;
}

static void make_probed_poses(snw_instance_pool *pool) {
    enum { MOST_PROBED = 32 };
    const snw_graph *graph = pool->graph;
    if (graph->probe_count == 0 || graph->custom_blend_count > 0) // whose result may depend on anything
        return;
    int32_t count = SNW_MIN(pool->capacity, MOST_PROBED);
    pool->probed = SNW_NEW(&pool->arena, snw_probed_pose, count);
    for (; pool->probed_count < count && !pool->arena.failed; pool->probed_count++) {
        snw_probed_pose *probed = &pool->probed[pool->probed_count];
        make_pose(&probed->pose, graph->skeleton, NULL, &pool->arena);
        probed->bytes = snw_arena_allocate(&pool->arena, 1, (size_t)graph->instance_size);
    }
}

static void allocate_kept_poses(snw_instance_pool *pool) {
    const snw_coverage *coverage = pool->coverage;
    size_t rows = (size_t)pool->capacity;
    int32_t all = pool->graph->skeleton->group_count;
    pool->kept_poses = snw_arena_allocate(&pool->arena, rows, (size_t)all * sizeof(snw_group));
    pool->far_groups = SNW_MAX(coverage->plans[SNW_FAR_LEVEL].group_count, coverage->modifier_groups);
    bool saves_little = 2 * pool->far_groups > all;
    if (saves_little || pool->graph->custom_blend_count > 0) // such a blend is given every joint
        pool->far_groups = all;
    pool->far_poses = pool->kept_poses;
    if (pool->far_groups == all)
        return;
    // The hierarchy may fetch a whole pose's worth from any of them.
    size_t spare_rows = (size_t)(all / pool->far_groups);
    pool->far_poses = snw_arena_allocate(&pool->arena, rows + spare_rows, (size_t)pool->far_groups * sizeof(snw_group));
}

static void allocate_instances(snw_instance_pool *pool, const snw_world_desc *world) {
    const snw_graph *graph = pool->graph;
    const snw_skeleton_desc *rig = &graph->skeleton->data;
    snw_arena *arena = &pool->arena;
    size_t rows = (size_t)pool->capacity;
    pool->order = SNW_NEW(arena, uint32_t, pool->index_capacity);
    pool->records = SNW_NEW(arena, snw_instance_record, pool->index_capacity);
    pool->drawn = SNW_NEW(arena, uint32_t, pool->index_capacity); // a restore borrows it, to mark indices
    if (graph->layers[0].machine->state_count > 1)
        pool->state_keys = SNW_NEW(arena, uint8_t, pool->index_capacity);
    pool->free_rows = SNW_NEW(arena, uint32_t, rows);
    pool->bytes = snw_arena_allocate(arena, rows, (size_t)graph->instance_size);
    pool->users = SNW_NEW(arena, void *, rows);
    if (graph->history_size > 0)
        pool->histories = snw_arena_allocate(arena, rows, (size_t)graph->history_size);
    if (world->keep_matrices)
        allocate_kept_poses(pool);
    if (!snw_remembers_frames(world))
        return;
    size_t outputs = (size_t)graph->info.socket_count * sizeof(snw_matrix) + (size_t)rig->channel_count * sizeof(float);
    pool->last_frame_size = snw_round_up(sizeof(snw_last_frame) + outputs, sizeof(uint64_t));
    pool->last_frames = snw_arena_allocate(arena, rows, pool->last_frame_size);
}

// Small clips go first: the most of them fit, and a crowd spends its time in short loops.
static void expand_small_clips(snw_instance_pool *pool, int64_t budget) {
    enum { SMALLEST_LIMIT = 4096 };
    const snw_graph *graph = pool->graph;
    pool->expanded_clips = SNW_NEW(&pool->arena, const snw_expanded_segment *, graph->clip_count);
    int64_t *sizes = SNW_NEW(&pool->arena, int64_t, graph->clip_count);
    for (int32_t i = 0; sizes && i < graph->clip_count; i++)
        sizes[i] = (int64_t)snw_expanded_clip_bytes(graph->timed_clips[i].clip);
    for (int64_t limit = SMALLEST_LIMIT; limit / 2 < budget; limit *= 2) {
        for (int32_t i = 0; i < graph->clip_count && !pool->arena.failed; i++) {
            if (pool->expanded_clips[i] || sizes[i] > SNW_MIN(limit, budget))
                continue;
            pool->expanded_clips[i] = snw_expand_clip(graph->timed_clips[i].clip, &pool->arena);
            budget -= sizes[i];
        }
    }
}

static void list_own_clips(snw_instance_pool *pool) {
    const snw_graph *graph = pool->graph;
    snw_shot_list *list = &pool->repertoire.own_clips;
    const snw_shot_clip *clips = snw_make_shot_clips(graph, NULL, pool->clip_indices, &pool->arena);
    list->clips = SNW_NEW(&pool->arena, const snw_shot_clip *, graph->clip_count);
    for (; !pool->arena.failed && list->count < graph->clip_count; list->count++)
        list->clips[list->count] = &clips[list->count];
    snw_sort_shot_list(list);
}

snw_instance_pool *snw_instance_pool_create(const snw_world_desc *world, const snw_shot_list *library_clips,
                                            const snw_graph *graph, int32_t capacity, int32_t index_capacity) {
    snw_arena first = snw_arena_make(world->allocator);
    snw_instance_pool *pool = SNW_NEW(&first, snw_instance_pool, 1);
    if (!pool)
        return NULL;
    *pool = (snw_instance_pool){.arena = first,
                                .graph = snw_graph_retain(graph),
                                .coverage = &graph->coverage,
                                .repertoire = {.library_clips = library_clips},
                                .capacity = capacity,
                                .index_capacity = index_capacity};
    snw_arena *arena = &pool->arena;
    allocate_instances(pool, world);
    make_shelves(pool);
    expand_small_clips(pool, world->max_expanded_bytes);
    pool->clip_ids = SNW_NEW(arena, snw_clip_id, graph->clip_count);
    pool->clip_indices = SNW_NEW(arena, int32_t, graph->clip_count);
    pool->scratch = SNW_NEW(arena, snw_worker_scratch, world->worker_count);
    for (int32_t w = 0; w < world->worker_count && !arena->failed; w++)
        make_scratch(&pool->scratch[w], pool, arena);
    make_last_query(pool);
    make_probed_poses(pool);
    snw_make_faces(pool);
    if (graph->info.slot_count > 0 && !arena->failed)
        list_own_clips(pool);
    if (arena->failed || !snw_list_sets(pool) || !snw_make_written_bodies(pool, world->worker_count)) {
        snw_instance_pool_destroy(pool);
        return NULL;
    }
    // Row 0 is on top, so that instances lie in memory in the order that they were spawned.
    for (int32_t i = 0; i < capacity; i++)
        pool->free_rows[i] = (uint32_t)(capacity - 1 - i);
    return pool;
}

void snw_instance_pool_destroy(snw_instance_pool *pool) {
    if (!pool)
        return;
    snw_destroy_added_sets(pool);
    snw_destroy_bodies(pool);
    snw_graph_destroy(pool->graph);
    snw_arena_free(&pool->arena);
}

void snw_forget_cached_poses(snw_instance_pool *pool) {
    pool->last_query->group_count = 0;
    for (int32_t i = 0; i < pool->probed_count; i++)
        pool->probed[i].is_valid = false;
    for (int32_t i = 0; i < pool->shelf_count * pool->offsets_per_shelf; i++)
        pool->offset_labels[pool->graph->most_offsets + i] = (snw_offset_label){0};
}

void snw_reset_view(snw_instance_pool *pool, uint32_t index) {
    snw_instance_record *record = &pool->records[index];
    *record = (snw_instance_record){.generation = record->generation,
                                    .place = record->place,
                                    .row = record->row,
                                    .group = record->group,
                                    .draw_index = SNW_NONE,
                                    .priority = 1,
                                    .tier = SNW_NO_TIER};
    *snw_user_of(pool, index) = NULL;
    if (pool->bodies)
        pool->bodies->rows[record->row] = (snw_body_row){0};
    if (pool->histories)
        snw_instance_history(pool, index)->world = snw_matrix_identity();
    snw_forget_history(pool, index);
}

void snw_swap_places(snw_instance_pool *pool, int32_t a, int32_t b) {
    uint32_t first = pool->order[a];
    uint32_t second = pool->order[b];
    pool->order[a] = second;
    pool->order[b] = first;
    pool->records[second].place = (uint32_t)a;
    pool->records[first].place = (uint32_t)b;
}

uint32_t snw_add_instance(snw_instance_pool *pool) {
    SNW_ASSERT(pool->alive < pool->capacity);
    if (pool->alive == pool->used) {
        pool->order[pool->used] = (uint32_t)pool->used;
        pool->records[pool->used].generation = snw_unused_generation(pool);
        pool->used++;
    }
    uint32_t index = pool->order[pool->alive];
    snw_instance_record *record = &pool->records[index];
    record->generation = record->generation % SNW_LAST_GENERATION + 1;
    record->row = pool->free_rows[pool->capacity - pool->alive - 1];
    record->group = 0;
    snw_swap_places(pool, pool->alive, pool->awake);
    pool->alive++;
    pool->awake++;
    pool->rows_touched = SNW_MAX(pool->rows_touched, pool->alive);
    snw_reset_view(pool, index);
    memcpy(snw_instance_bytes(pool, index), pool->graph->initial_bytes, (size_t)pool->graph->instance_size);
    if (snw_keeps_seed(pool->graph)) {
        snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
        snw_set_choice_seed(&animator, snw_make_handle(pool, index).id);
    }
    return index;
}

void snw_remove_instance(snw_instance_pool *pool, uint32_t index) {
    SNW_ASSERT(snw_is_alive(pool, index) && !snw_is_awake(pool, index));
    pool->free_rows[pool->capacity - pool->alive] = pool->records[index].row;
    pool->alive--;
    snw_swap_places(pool, (int32_t)pool->records[index].place, pool->alive);
}

void snw_adopt_records(snw_instance_pool *pool, const snw_instance_pool *old) {
    SNW_ASSERT(pool->used == 0 && old->alive <= pool->capacity && old->used <= pool->index_capacity);
    pool->awake = old->awake;
    pool->alive = old->alive;
    pool->used = old->used;
    pool->rows_touched = old->alive;
    memcpy(pool->order, old->order, (size_t)old->used * sizeof *old->order);
    memcpy(pool->records, old->records, (size_t)old->used * sizeof *old->records);
    // These are the rows that the top of a new pool's stack holds.
    for (int32_t place = 0; place < pool->alive; place++) {
        uint32_t index = pool->order[place];
        pool->records[index].row = (uint32_t)place;
        *snw_user_of(pool, index) = *snw_user_of(old, index);
        snw_copy_face(pool, old, index);
    }
}
