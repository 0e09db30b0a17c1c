#include "world/bodies.h"

#include "sinew/proportions.h"
#include "world/misuse.h"

#include <string.h>

static void make_body_scratch(snw_body_scratch *scratch, const snw_figure *figure, snw_arena *arena) {
    size_t group_count = (size_t)figure->graph->skeleton->group_count;
    int32_t register_count = 0;
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        snw_group *groups = SNW_NEW(arena, snw_group, SNW_LANES * group_count);
        for (size_t lane = 0; groups && lane < SNW_LANES; lane++)
            scratch->batches[level].poses[lane] = groups + lane * group_count;
        register_count = SNW_MAX(register_count, figure->levels[level].plan.register_count);
    }
    scratch->notes = SNW_NEW(arena, snw_support_notes, figure->plan.support_count + 1);
    scratch->registers = snw_arena_allocate(arena, (size_t)register_count, sizeof(float[SNW_REGISTER_FLOATS]));
}

// A pool has none of this until it has a body. It fails only for memory.
static bool prepare_bodies(snw_instance_pool *pool, int32_t worker_count) {
    if (pool->bodies)
        return true;
    snw_arena first = snw_arena_make(&pool->arena.allocator);
    snw_bodies *bodies = SNW_NEW(&first, snw_bodies, 1);
    if (!bodies)
        return false;
    *bodies = (snw_bodies){.arena = first, .has_unlinked = true};
    snw_arena *arena = &bodies->arena;
    snw_make_figure(&bodies->figure, pool->graph, arena);
    bodies->rows = SNW_NEW(arena, snw_body_row, pool->capacity);
    bodies->spare_measures = SNW_NEW(arena, snw_joint_measures, pool->graph->skeleton->data.joint_count);
    bodies->scratch = SNW_NEW(arena, snw_body_scratch, worker_count);
    for (int32_t w = 0; w < worker_count && !arena->failed; w++)
        make_body_scratch(&bodies->scratch[w], &bodies->figure, arena);
    if (arena->failed) {
        snw_arena_free(arena);
        return false;
    }
    pool->bodies = bodies;
    return true;
}

void snw_destroy_bodies(snw_instance_pool *pool) {
    snw_bodies *bodies = pool->bodies;
    if (!bodies)
        return;
    for (int32_t i = 0; i < bodies->count; i++)
        snw_release(&pool->arena.allocator, bodies->items[i]);
    snw_release(&pool->arena.allocator, (void *)bodies->items);
    snw_arena_free(&bodies->arena);
}

// Where the body of that key is, or would go.
static int32_t place_of_body(const snw_bodies *bodies, uint64_t key) {
    int32_t low = 0;
    int32_t high = bodies->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (bodies->items[middle]->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static snw_body *find_body(const snw_bodies *bodies, uint64_t key) {
    if (!bodies)
        return NULL;
    int32_t place = place_of_body(bodies, key);
    return place < bodies->count && bodies->items[place]->key == key ? bodies->items[place] : NULL;
}

static uint64_t *body_key_of(const snw_instance_pool *pool, uint32_t index) {
    return snw_proportions_key(&(snw_animator){.graph = pool->graph, .bytes = snw_instance_bytes(pool, index)});
}

bool snw_link_body(const snw_instance_pool *pool, uint32_t index) {
    uint64_t key = *body_key_of(pool, index);
    if (!pool->bodies)
        return key == 0;
    const snw_body *body = key == 0 ? NULL : find_body(pool->bodies, key);
    pool->bodies->rows[pool->records[index].row].body = body;
    bool is_linked = key == 0 || body;
    pool->bodies->has_unlinked |= !is_linked;
    return is_linked;
}

static void link_all_bodies(const snw_instance_pool *pool) {
    pool->bodies->has_unlinked = false;
    for (int32_t place = 0; place < pool->alive; place++)
        snw_link_body(pool, pool->order[place]);
}

static bool make_room_for_body(snw_bodies *bodies) {
    if (bodies->count < bodies->capacity)
        return true;
    int32_t capacity = 2 * bodies->capacity + SNW_LANES;
    snw_body **items = snw_allocate(&bodies->arena.allocator, (size_t)capacity, sizeof(snw_body *));
    if (!items)
        return false;
    for (int32_t i = 0; i < bodies->count; i++)
        items[i] = bodies->items[i];
    snw_release(&bodies->arena.allocator, (void *)bodies->items);
    bodies->items = items;
    bodies->capacity = capacity;
    return true;
}

// NULL if memory runs out.
static snw_body *insert_body(snw_bodies *bodies, uint64_t key) {
    if (!make_room_for_body(bodies))
        return NULL;
    size_t float_count = bodies->figure.float_count;
    size_t measure_bytes = (size_t)bodies->figure.plan.joint_count * sizeof(snw_joint_measures);
    snw_body *body =
        snw_allocate(&bodies->arena.allocator, 1, sizeof(snw_body) + float_count * sizeof(float) + measure_bytes);
    if (!body)
        return NULL;
    body->key = key;
    body->measures = (void *)(body->floats + float_count);
    int32_t place = place_of_body(bodies, key);
    memmove((void *)&bodies->items[place + 1], (const void *)&bodies->items[place],
            (size_t)(bodies->count - place) * sizeof(snw_body *));
    bodies->items[place] = body;
    bodies->count++;
    return body;
}

// Gives the body of that key the spare measures. It fails only for memory, and only for a new key.
static bool store_body(snw_instance_pool *pool, uint64_t key, bool is_from_code) {
    snw_bodies *bodies = pool->bodies;
    snw_body *body = find_body(bodies, key);
    if (!body)
        body = insert_body(bodies, key);
    if (!body)
        return false;
    size_t measure_bytes = (size_t)bodies->figure.plan.joint_count * sizeof(snw_joint_measures);
    memcpy(body->measures, bodies->spare_measures, measure_bytes);
    snw_make_body(&bodies->figure, body->measures, body->floats);
    body->digest = snw_hash(SNW_HASH_SEED, body->measures, measure_bytes) | 1;
    body->is_from_code = is_from_code;
    pool->last_query->group_count = 0;
    return true;
}

// The compiler has checked it.
static bool store_written_body(snw_instance_pool *pool, const snw_proportions_desc *desc) {
    snw_read_measures(pool->graph->skeleton, desc, pool->bodies->spare_measures, NULL);
    return store_body(pool, snw_id_of(desc->name).hash, false);
}

bool snw_make_written_bodies(snw_instance_pool *pool, int32_t worker_count) {
    const snw_graph *graph = pool->graph;
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        if (graph->records[i].kind != SNW_RECORD_PROPORTIONS)
            continue;
        if (!prepare_bodies(pool, worker_count) || !store_written_body(pool, &graph->records[i].proportions))
            return false;
    }
    return true;
}

// By the joints' names. Returns false if the sizes multiply past their limit on the new rig.
static bool carry_measures(const snw_skeleton *from, const snw_joint_measures *given, const snw_skeleton *to,
                           snw_joint_measures *out) {
    memset(out, 0, (size_t)to->data.joint_count * sizeof *out);
    for (int32_t j = 0; j < from->data.joint_count; j++) {
        if (given[j].length == 1 && given[j].width == 1 && given[j].size == 1)
            continue;
        int32_t joint = snw_skeleton_find_joint(to, from->data.joints[j].name);
        if (joint != SNW_NONE)
            out[joint] = given[j];
    }
    return snw_finish_measures(to, out, NULL);
}

bool snw_copy_bodies(snw_instance_pool *pool, const snw_instance_pool *old, int32_t worker_count) {
    if (old->bodies && !prepare_bodies(pool, worker_count))
        return false;
    for (int32_t i = 0; old->bodies && i < old->bodies->count; i++) {
        const snw_body *body = old->bodies->items[i];
        if (!body->is_from_code)
            continue;
        bool fits =
            carry_measures(old->graph->skeleton, body->measures, pool->graph->skeleton, pool->bodies->spare_measures);
        if (fits && !store_body(pool, body->key, true))
            return false;
    }
    for (int32_t place = 0; old->bodies && place < pool->alive; place++) {
        uint32_t index = pool->order[place];
        pool->bodies->rows[pool->records[index].row].posed_digest =
            old->bodies->rows[old->records[index].row].posed_digest;
    }
    if (pool->bodies)
        link_all_bodies(pool);
    return true;
}

bool snw_set_keyed_proportions(snw_world *world, const snw_graph *graph, uint64_t key, const snw_proportions_desc *desc,
                               snw_error *error) {
    if (!snw_check_array(desc->joints, desc->joint_count, SNW_MAX_JOINTS, "joints", error))
        return false;
    snw_instance_pool *pool = snw_find_pool(world, graph);
    if (!pool)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the graph is not registered; call snw_world_register first");
    if (!prepare_bodies(pool, world->desc.worker_count))
        return snw_fail_memory(error);
    snw_bodies *bodies = pool->bodies;
    if (!snw_read_measures(graph->skeleton, desc, bodies->spare_measures, error)) {
        snw_error_prefix(error, "proportions \"%s\"", desc->name);
        return false;
    }
    bool is_new = !find_body(bodies, key);
    if (is_new && bodies->count >= SNW_MAX_PROPORTIONS)
        return snw_fail(error, SNW_ERROR_LIMIT, "the graph has %d proportions already; remove some",
                        SNW_MAX_PROPORTIONS);
    if (!store_body(pool, key, true))
        return snw_fail_memory(error);
    world->has_gpu_bodies = false;
    if (is_new && bodies->has_unlinked)
        link_all_bodies(pool);
    return true;
}

snw_status snw_world_set_proportions(snw_world *world, const snw_graph *graph, const snw_proportions_desc *given,
                                     snw_error *error) {
    snw_proportions_desc desc;
    snw_error own;
    if (SNW_READ_DESC(snw_proportions_desc, &desc, given, &own) && snw_check_proportions_name(desc.name, &own) &&
        snw_set_keyed_proportions(world, graph, snw_id_of(desc.name).hash, &desc, &own))
        return SNW_OK;
    return snw_set_error(error, own.status, "%s", own.message);
}

static const snw_proportions_desc *find_written_proportions(const snw_graph *graph, const char *name) {
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        const snw_record *record = &graph->records[i];
        if (record->kind == SNW_RECORD_PROPORTIONS && strcmp(record->proportions.name, name) == 0)
            return &record->proportions;
    }
    return NULL;
}

static void delete_body(snw_instance_pool *pool, snw_body *body) {
    snw_bodies *bodies = pool->bodies;
    for (int32_t place = 0; place < pool->alive; place++) {
        snw_body_row *row = &bodies->rows[pool->records[pool->order[place]].row];
        if (row->body == body) {
            row->body = NULL;
            bodies->has_unlinked = true;
        }
    }
    int32_t place = place_of_body(bodies, body->key);
    bodies->count--;
    memmove((void *)&bodies->items[place], (const void *)&bodies->items[place + 1],
            (size_t)(bodies->count - place) * sizeof(snw_body *));
    snw_release(&bodies->arena.allocator, body);
    pool->last_query->group_count = 0;
}

snw_status snw_world_remove_proportions(snw_world *world, const snw_graph *graph, const char *name, snw_error *error) {
    snw_instance_pool *pool = snw_find_pool(world, graph);
    if (!pool)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the graph is not registered");
    snw_body *body = name ? find_body(pool->bodies, snw_id_of(name).hash) : NULL;
    if (!body || !body->is_from_code)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "snw_world_set_proportions has made no \"%s\" for the graph",
                             snw_name_or_empty(name));
    const snw_proportions_desc *written = find_written_proportions(graph, name);
    if (written)
        store_written_body(pool, written);
    else
        delete_body(pool, body);
    world->has_gpu_bodies = false;
    return SNW_OK;
}

snw_status snw_use_proportions(snw_world *world, snw_instance instance, snw_name_id proportions) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    bool is_default = proportions.hash == snw_id_of(SNW_NO_PROPORTIONS).hash;
    if (!is_default && !find_body(found.pool->bodies, proportions.hash))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "the graph has no proportions with that id; is their name misspelt, or were they removed?");
    *snw_proportions_key(&found.animator) = is_default ? 0 : proportions.hash;
    snw_link_body(found.pool, found.index);
    return SNW_OK;
}

snw_status snw_get_proportions(const snw_world *world, snw_instance instance, snw_proportions_status *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    *out = (snw_proportions_status){
        .name = {*snw_proportions_key(&found.animator)}, .stride = 1, .bounds = found.pool->graph->info.bounds};
    if (out->name.hash == 0)
        out->name = snw_id_of(SNW_NO_PROPORTIONS);
    const snw_body *body = snw_body_of(found.pool, found.index);
    if (body) {
        out->stride = snw_body_stride(body);
        out->bounds = snw_body_bounds(&found.pool->bodies->figure, body->measures, out->stride);
    }
    return SNW_OK;
}
