// Snapshots of an instance and of a world, and saved states. docs/formats.md gives the formats.
//
// Nothing is changed until all that was given has been checked, so a world's snapshot is read twice.
#include "sinew/snapshot.h"

#include "graph/store/store.h"
#include "world/misuse.h"
#include "world/record/recorder.h"

#include <string.h>

// Raise this whenever graph/instance.h or graph/compile/layout.c changes what an instance's bytes mean.
enum { SNAPSHOT_VERSION = 4 };

static const snw_block_format instance_format = {.tag = "\x89SNI",
                                                 .name = "snapshot of an instance",
                                                 .oldest_version = SNAPSHOT_VERSION,
                                                 .newest_version = SNAPSHOT_VERSION};
static const snw_block_format world_format = {.tag = "\x89SNA",
                                              .name = "snapshot of a world",
                                              .oldest_version = SNAPSHOT_VERSION,
                                              .newest_version = SNAPSHOT_VERSION};

// `error` may be NULL, and so the functions below fill one of their own, whose status this returns.
static snw_status pass_on(snw_error *error, const snw_error *own) {
    if (error)
        *error = *own;
    return own->status;
}

static snw_animator spare_animator(const snw_instance_pool *pool) {
    return snw_pool_animator(pool, pool->scratch[0].spare_bytes);
}

static bool read_into_spare(snw_stream *stream, const snw_instance_pool *pool, snw_error *error) {
    snw_animator spare = spare_animator(pool);
    snw_stream_bytes(stream, spare.bytes, (size_t)pool->graph->instance_size);
    if (stream->failed || !snw_instance_is_valid(&spare))
        return snw_fail(error, SNW_ERROR_DATA, "the snapshot holds an instance that is malformed");
    return true;
}

static void adopt_spare(const snw_found *found) {
    memcpy(found->animator.bytes, spare_animator(found->pool).bytes, (size_t)found->pool->graph->instance_size);
    found->record->waited = SNW_LONG_OVERDUE; // so that it is posed next time, whatever its interval
}

// A rollback may cross the removal of a library, so this cannot be refused.
static void forget_missing_sets(const snw_world *world, const char *call, const snw_instance_pool *pool,
                                uint32_t index) {
    snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    if (snw_forget_missing_sets(&animator))
        snw_refuse(world, call, SNW_OK,
                   "the snapshot names a set that the world lacks, so \"default\" takes its place");
}

// A game may load its players' proportions after their states, so this cannot be refused either.
static void link_restored_body(const snw_world *world, const char *call, const snw_instance_pool *pool,
                               uint32_t index) {
    if (!snw_link_body(pool, index))
        snw_refuse(world, call, SNW_OK,
                   "the instance names proportions that the world lacks, and has none until they are set");
}

size_t snw_snapshot(const snw_world *world, snw_instance instance, void *out, size_t capacity) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return 0;
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_stream_begin_block(&stream, &instance_format);
    SNW_STREAM(&stream, found.pool->graph->info.fingerprint);
    snw_stream_bytes(&stream, found.animator.bytes, (size_t)found.pool->graph->instance_size);
    return snw_stream_end_block(&stream, &instance_format);
}

static bool read_instance_snapshot(snw_stream *stream, const snw_instance_pool *pool, snw_error *error) {
    if (!snw_stream_open_block(stream, &instance_format, error))
        return false;
    uint64_t fingerprint;
    SNW_STREAM(stream, fingerprint);
    if (fingerprint != pool->graph->info.fingerprint)
        return snw_fail(error, SNW_ERROR_DATA,
                        "the snapshot is of another graph; a saved state can outlive an edit, but a snapshot cannot");
    return read_into_spare(stream, pool, error);
}

snw_status snw_restore(snw_world *world, snw_instance instance, const void *bytes, size_t size, snw_error *error) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return snw_set_stale_error(error);
    snw_stream stream = snw_stream_reader(bytes, size, NULL);
    snw_error own;
    if (!read_instance_snapshot(&stream, found.pool, &own))
        return pass_on(error, &own);
    found.record->closings = 0;
    adopt_spare(&found);
    forget_missing_sets(world, __func__, found.pool, found.index);
    link_restored_body(world, __func__, found.pool, found.index);
    if (world->recorder)
        snw_log_put_state(world->recorder, instance, SNW_STATE_RESTORED);
    return SNW_OK;
}

size_t snw_save_state(const snw_world *world, snw_instance instance, void *out, size_t capacity) {
    snw_found found;
    return snw_find_for(world, __func__, instance, &found) ? snw_save_instance(&found.animator, out, capacity) : 0;
}

snw_status snw_load_state(snw_world *world, snw_instance instance, const void *bytes, size_t size, snw_error *error) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return snw_set_stale_error(error);
    snw_animator spare = spare_animator(found.pool);
    snw_error own;
    if (!snw_load_instance(&spare, instance.id, bytes, size, &own))
        return pass_on(error, &own);
    spare = spare_animator(found.pool); // for the set that it has now
    snw_close_lost_windows(world, found.pool, found.index, &found.animator, &spare);
    adopt_spare(&found);
    link_restored_body(world, __func__, found.pool, found.index);
    if (world->recorder)
        snw_log_put_state(world->recorder, instance, SNW_STATE_LOADED);
    return SNW_OK;
}

uint64_t snw_snapshot_checksum(const void *bytes, size_t size) {
    return snw_block_checksum(bytes, size);
}

// A world's snapshot is a header, and then for each pool a header and its places, and last any follows. Rows and
// capacities are left out, as they make no difference to what happens.

typedef struct world_header {
    uint64_t generation_base;
    int64_t pool_count;
} world_header;

typedef struct pool_header {
    uint64_t fingerprint;
    uint64_t generation_base;
    uint32_t tag;
    int32_t awake;
    int32_t alive;
    int32_t used;
} pool_header;

// The instance's bytes follow, if it is alive.
typedef struct stored_place {
    uint32_t index;
    uint32_t generation;
    uint32_t group;
} stored_place;

static void write_pool(snw_stream *stream, const snw_instance_pool *pool) {
    pool_header header = {.fingerprint = pool->graph->info.fingerprint,
                          .generation_base = pool->generation_base,
                          .tag = pool->tag,
                          .awake = pool->awake,
                          .alive = pool->alive,
                          .used = pool->used};
    SNW_STREAM(stream, header);
    for (int32_t place = 0; place < pool->used; place++) {
        uint32_t index = pool->order[place];
        const snw_instance_record *record = &pool->records[index];
        stored_place stored = {.index = index, .generation = record->generation, .group = record->group};
        SNW_STREAM(stream, stored);
        if (place < pool->alive)
            snw_stream_bytes(stream, snw_instance_bytes(pool, index), (size_t)pool->graph->instance_size);
    }
}

size_t snw_world_snapshot(const snw_world *world, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_stream_begin_block(&stream, &world_format);
    world_header header = {.generation_base = world->generation_base, .pool_count = world->pool_count};
    SNW_STREAM(&stream, header);
    for (int32_t i = 0; i < world->pool_count; i++)
        write_pool(&stream, world->pools[i]);
    snw_write_follows(&stream, world);
    return snw_stream_end_block(&stream, &world_format);
}

// Until the next layout rebuilds it, a pool's list of what is drawn serves to mark indices or rows.
static uint32_t *borrow_marks(snw_world *world, const snw_instance_pool *pool, int32_t count) {
    world->is_laid_out = false;
    memset(pool->drawn, 0, (size_t)count * sizeof *pool->drawn);
    return pool->drawn;
}

static bool check_places(snw_stream *stream, snw_world *world, const snw_instance_pool *pool, const pool_header *header,
                         snw_error *error) {
    uint32_t *is_seen = borrow_marks(world, pool, header->used);
    for (int32_t place = 0; place < header->used; place++) {
        stored_place stored = {0};
        SNW_STREAM(stream, stored);
        bool is_new_index = stored.index < (uint32_t)header->used && !is_seen[stored.index];
        bool is_generation = stored.generation >= 1 && stored.generation <= SNW_LAST_GENERATION;
        if (!is_new_index || !is_generation || stored.group > UINT16_MAX)
            return snw_fail(error, SNW_ERROR_DATA, "the snapshot's handles are malformed");
        is_seen[stored.index] = true;
        if (place < header->alive && !read_into_spare(stream, pool, error))
            return false;
    }
    return true;
}

static bool fail_for_missing_graph(const snw_world *world, int32_t position, uint64_t fingerprint, snw_error *error) {
    for (int32_t i = position; i < world->pool_count; i++)
        if (world->pools[i]->graph->info.fingerprint == fingerprint)
            return snw_fail(error, SNW_ERROR_DATA,
                            "graph %d of the snapshot is graph %d of the world; register them in the same order",
                            position, i);
    return snw_fail(error, SNW_ERROR_DATA,
                    "graph %d of the snapshot is not registered: it has left the world, or another graph has taken its "
                    "place; a saved state can outlive an edit, but a snapshot cannot",
                    position);
}

static bool check_pool_header(const snw_world *world, int32_t position, const pool_header *header, snw_error *error) {
    if (position >= world->pool_count || world->pools[position]->graph->info.fingerprint != header->fingerprint)
        return fail_for_missing_graph(world, position, header->fingerprint, error);
    if (header->awake < 0 || header->alive < header->awake || header->used < header->alive)
        return snw_fail(error, SNW_ERROR_DATA, "the snapshot's counts are malformed");
    const snw_instance_pool *pool = world->pools[position];
    if (header->alive <= pool->capacity && header->used <= pool->index_capacity)
        return true;
    int32_t needed = header->used > pool->index_capacity ? header->used : header->alive;
    return snw_fail(error, SNW_ERROR_FULL, "the snapshot needs room for %d instances of a graph that has %d", needed,
                    pool->capacity);
}

static bool check_world(snw_stream stream, snw_world *world, snw_error *error) {
    const uint64_t most_generations = UINT64_C(1) << 62;
    world_header header;
    SNW_STREAM(&stream, header);
    snw_stream_require(&stream, header.pool_count >= 0 && header.generation_base < most_generations);
    bool is_tag_taken[SNW_MAX_GRAPHS] = {false};
    int64_t total = 0;
    for (int32_t i = 0; i < header.pool_count && !stream.failed; i++) {
        pool_header own;
        SNW_STREAM(&stream, own);
        snw_stream_require(&stream, own.generation_base < most_generations);
        snw_stream_require(&stream, own.tag < SNW_MAX_GRAPHS && !is_tag_taken[own.tag]);
        if (stream.failed)
            break;
        if (!check_pool_header(world, i, &own, error) || !check_places(&stream, world, world->pools[i], &own, error))
            return false;
        is_tag_taken[own.tag] = true;
        total += own.alive;
    }
    if (!snw_check_follows(&stream, world, error))
        return false;
    if (stream.failed)
        return snw_fail(error, SNW_ERROR_DATA, "the snapshot's list of graphs is malformed");
    if (total > world->desc.max_instances)
        return snw_fail(error, SNW_ERROR_FULL, "the snapshot has %lld instances, but the world holds %d",
                        (long long)total, world->desc.max_instances);
    return true;
}

#define NO_ROW UINT32_MAX

// An instance that is alive both now and in the snapshot keeps its row, and so its view settings and its history. Every
// other row becomes free. `stream` stands at the pool's places.
static void restore_order(snw_stream stream, snw_world *world, snw_instance_pool *pool, const pool_header *header) {
    pool->rows_touched = SNW_MAX(pool->rows_touched, header->alive);
    uint32_t *is_row_kept = borrow_marks(world, pool, pool->rows_touched);
    for (int32_t place = 0; place < header->used; place++) {
        stored_place stored = {0};
        SNW_STREAM(&stream, stored);
        snw_instance_record *record = &pool->records[stored.index];
        bool has_same_handle = pool->tag == header->tag && record->generation == stored.generation;
        if (place < header->alive && has_same_handle && snw_is_alive(pool, stored.index))
            is_row_kept[record->row] = true;
        else
            record->row = NO_ROW;
        record->place = (uint32_t)place;
        record->generation = stored.generation;
        record->group = (uint16_t)stored.group;
        pool->order[place] = stored.index;
        if (place < header->alive)
            stream.position += (size_t)pool->graph->instance_size;
    }
    int32_t free_count = pool->capacity - pool->rows_touched;
    for (int32_t row = pool->rows_touched - 1; row >= 0; row--)
        if (!is_row_kept[row])
            pool->free_rows[free_count++] = (uint32_t)row;

    for (int32_t place = 0; place < header->alive; place++) {
        uint32_t index = pool->order[place];
        if (pool->records[index].row == NO_ROW) {
            pool->records[index].row = pool->free_rows[--free_count];
            snw_reset_view(pool, index);
        }
    }
}

static void restore_pool(snw_stream *stream, snw_world *world, snw_instance_pool *pool, const pool_header *header) {
    restore_order(*stream, world, pool, header);
    pool->tag = header->tag;
    pool->generation_base = header->generation_base;
    pool->awake = header->awake;
    pool->alive = header->alive;
    pool->used = header->used;
    for (int32_t place = 0; place < pool->used; place++) {
        stream->position += sizeof(stored_place);
        if (place >= pool->alive)
            continue;
        uint32_t index = pool->order[place];
        snw_stream_bytes(stream, snw_instance_bytes(pool, index), (size_t)pool->graph->instance_size);
        forget_missing_sets(world, "snw_world_restore", pool, index);
        link_restored_body(world, "snw_world_restore", pool, index);
        snw_instance_record *record = &pool->records[index];
        record->draw_index = SNW_NONE;
        record->closings = 0;
        record->waited = SNW_LONG_OVERDUE;
        if (place >= pool->awake)
            record->has_matrices = false;
    }
    world->instance_count += pool->alive;
}

// A graph that joined after the snapshot was taken stays, with no instances. It keeps its tag if it can, so that its
// later spawns get the handles that they got the first time.
static void empty_pool(snw_world *world, snw_instance_pool *pool) {
    pool_header empty = {.generation_base = SNW_MAX(pool->generation_base, world->generation_base), .tag = pool->tag};
    if (world->pools_by_tag[pool->tag])
        empty.tag = snw_free_tag(world);
    restore_pool(&(snw_stream){0}, world, pool, &empty);
}

snw_status snw_world_restore(snw_world *world, const void *bytes, size_t size, snw_error *error) {
    snw_stream stream = snw_stream_reader(bytes, size, NULL);
    snw_error own;
    if (!snw_stream_open_block(&stream, &world_format, &own) || !check_world(stream, world, &own))
        return pass_on(error, &own);

    world_header header;
    SNW_STREAM(&stream, header);
    world->generation_base = header.generation_base;
    world->instance_count = 0;
    memset((void *)world->pools_by_tag, 0, sizeof world->pools_by_tag);
    for (int32_t i = 0; i < world->pool_count; i++) {
        snw_instance_pool *pool = world->pools[i];
        if (i < header.pool_count) {
            pool_header stored;
            SNW_STREAM(&stream, stored);
            restore_pool(&stream, world, pool, &stored);
        } else {
            empty_pool(world, pool);
        }
        world->pools_by_tag[pool->tag] = pool;
    }
    snw_restore_follows(&stream, world);
    snw_clear_events(world);
    world->closings.count = 0;
    world->closings.dropped = 0;
    snw_layout_changed(world);
    if (world->recorder)
        snw_log_put_states(world->recorder);
    return SNW_OK;
}
