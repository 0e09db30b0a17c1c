// Snapshots, saved states and hot reload. docs/formats.md gives the formats.
#include "sinew/snapshot.h"

#include "core/error.h"
#include "core/stream.h"
#include "world/world.h"

#include <string.h>

#define INSTANCE_TAG "\x89SNI"
#define WORLD_TAG "\x89SNA"

// Raise this whenever graph/state.h or graph/compile_layout.c changes what an instance's bytes mean.
enum { SNAPSHOT_VERSION = 1 };

static snw_status stale_error(snw_error *error) {
    snw_set_error(error, SNW_ERROR_STALE, "%s", snw_status_text(SNW_ERROR_STALE));
    return SNW_ERROR_STALE;
}

static snw_status report_error(snw_error *error, const snw_error *own) {
    if (error)
        *error = *own;
    return own->status;
}

size_t snw_snapshot(const snw_world *world, snw_instance instance, void *out, size_t capacity) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return 0;
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_stream_begin_envelope(&stream);
    SNW_STREAM(&stream, found.flock->graph->info.fingerprint);
    snw_stream_bytes(&stream, found.state, (size_t)found.flock->graph->state_size);
    return snw_stream_seal(&stream, INSTANCE_TAG, SNAPSHOT_VERSION);
}

static bool check_fingerprint(snw_stream *stream, const snw_flock *flock, snw_error *error) {
    uint64_t fingerprint;
    SNW_STREAM(stream, fingerprint);
    return fingerprint == flock->graph->info.fingerprint ||
           snw_fail(error, SNW_ERROR_DATA,
                    "the snapshot is of another graph; a saved state can outlive an edit, but a snapshot cannot");
}

// Reads a state into the flock's spare one.
static bool read_state(snw_stream *stream, const snw_flock *flock, snw_error *error) {
    snw_stream_bytes(stream, flock->benches->state, (size_t)flock->graph->state_size);
    return (!stream->failed && snw_state_is_valid(flock->graph, flock->benches->state)) ||
           snw_fail(error, SNW_ERROR_DATA, "the snapshot holds a state that is malformed");
}

static snw_status adopt_spare_state(const snw_found *found) {
    memcpy(found->state, found->flock->benches->state, (size_t)found->flock->graph->state_size);
    found->member->waited = UINT8_MAX; // so that it is posed next time, whatever its interval
    return SNW_OK;
}

snw_status snw_restore(snw_world *world, snw_instance instance, const void *bytes, size_t size, snw_error *error) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return stale_error(error);
    snw_stream stream = snw_stream_reader(bytes, size, NULL);
    snw_error own;
    if (!snw_stream_open(&stream, INSTANCE_TAG, SNAPSHOT_VERSION, "snapshot of an instance", &own) ||
        !check_fingerprint(&stream, found.flock, &own) || !read_state(&stream, found.flock, &own))
        return report_error(error, &own);
    return adopt_spare_state(&found);
}

typedef struct flock_counts {
    int32_t awake, count, used;
} flock_counts;

typedef struct home_record {
    uint32_t home, generation, group;
} home_record;

size_t snw_world_snapshot(const snw_world *world, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_stream_begin_envelope(&stream);
    SNW_STREAM(&stream, (int32_t){world->flock_count});
    for (int32_t f = 0; f < world->flock_count; f++) {
        const snw_flock *flock = world->flocks[f];
        flock_counts counts = {flock->awake, flock->count, flock->used};
        SNW_STREAM(&stream, flock->graph->info.fingerprint);
        SNW_STREAM(&stream, counts);
        for (int32_t place = 0; place < flock->used; place++) {
            uint32_t home = flock->order[place];
            home_record record = {home, flock->members[home].generation, flock->members[home].group};
            SNW_STREAM(&stream, record);
            if (place < flock->count)
                snw_stream_bytes(&stream, snw_flock_state(flock, home), (size_t)flock->graph->state_size);
        }
    }
    return snw_stream_seal(&stream, WORLD_TAG, SNAPSHOT_VERSION);
}

// It marks the homes that it has seen in `drawn`, which the next layout rebuilds.
static bool check_flock(snw_stream *stream, const snw_flock *flock, int64_t *total, snw_error *error) {
    flock_counts counts;
    if (!check_fingerprint(stream, flock, error))
        return false;
    SNW_STREAM(stream, counts);
    if (counts.awake < 0 || counts.count < counts.awake || counts.used < counts.count)
        return snw_fail(error, SNW_ERROR_DATA, "the snapshot's counts are malformed");
    if (counts.used > flock->capacity)
        return snw_fail(error, SNW_ERROR_FULL, "the snapshot needs room for %d instances of a graph that has %d",
                        counts.used, flock->capacity);
    *total += counts.count;
    memset(flock->drawn, 0, (size_t)counts.used * sizeof *flock->drawn);
    for (int32_t place = 0; place < counts.used; place++) {
        home_record record = {0};
        SNW_STREAM(stream, record);
        if (record.home >= (uint32_t)counts.used || flock->drawn[record.home]++ || record.generation == 0 ||
            record.generation >> SNW_GENERATION_BITS || record.group > UINT16_MAX)
            return snw_fail(error, SNW_ERROR_DATA, "the snapshot's handles are malformed");
        if (place < counts.count && !read_state(stream, flock, error))
            return false;
    }
    return true;
}

static bool check_world(snw_stream stream, const snw_world *world, snw_error *error) {
    int32_t count;
    int64_t total = 0;
    SNW_STREAM(&stream, count);
    if (stream.failed || count < 0 || count > world->flock_count)
        return snw_fail(error, SNW_ERROR_DATA, "the snapshot has %d graphs, but the world has registered %d", count,
                        world->flock_count);
    for (int32_t f = 0; f < count; f++)
        if (!check_flock(&stream, world->flocks[f], &total, error))
            return false;
    return total <= world->desc.max_instances ||
           snw_fail(error, SNW_ERROR_FULL, "the snapshot has %lld instances, but the world holds %d", (long long)total,
                    world->desc.max_instances);
}

static void restore_flock(snw_stream *stream, snw_flock *flock) {
    uint64_t fingerprint;
    flock_counts counts;
    SNW_STREAM(stream, fingerprint);
    SNW_STREAM(stream, counts);
    for (int32_t place = 0; place < counts.used; place++) {
        home_record record = {0};
        SNW_STREAM(stream, record);
        snw_member *member = &flock->members[record.home];
        bool survives = record.home < (uint32_t)flock->used && member->place < (uint32_t)flock->count &&
                        member->generation == record.generation;
        if (!survives)
            snw_flock_reset_view(flock, record.home);
        flock->order[place] = record.home;
        member->place = (uint32_t)place, member->generation = record.generation, member->group = (uint16_t)record.group;
        member->index = SNW_NONE;
        member->has_matrices = member->has_matrices && place < counts.awake;
        member->waited = UINT8_MAX;
        if (place < counts.count)
            snw_stream_bytes(stream, snw_flock_state(flock, record.home), (size_t)flock->graph->state_size);
    }
    flock->awake = counts.awake, flock->count = counts.count, flock->used = counts.used;
}

snw_status snw_world_restore(snw_world *world, const void *bytes, size_t size, snw_error *error) {
    snw_stream stream = snw_stream_reader(bytes, size, NULL);
    snw_error own;
    world->is_laid_out = false;
    if (!snw_stream_open(&stream, WORLD_TAG, SNAPSHOT_VERSION, "snapshot of a world", &own) ||
        !check_world(stream, world, &own))
        return report_error(error, &own);
    int32_t count;
    SNW_STREAM(&stream, count);
    world->instance_count = 0;
    for (int32_t f = 0; f < world->flock_count; f++) {
        snw_flock *flock = world->flocks[f];
        if (f < count)
            restore_flock(&stream, flock);
        else
            flock->awake = flock->count = flock->used = 0;
        world->instance_count += flock->count;
    }
    world->event_count = 0;
    world->events_dropped = 0;
    snw_layout_changed(world);
    return SNW_OK;
}

uint64_t snw_snapshot_checksum(const void *bytes, size_t size) {
    uint64_t checksum = 0;
    if (bytes && size >= SNW_ENVELOPE_SIZE)
        memcpy(&checksum, (const uint8_t *)bytes + SNW_ENVELOPE_SIZE - sizeof checksum, sizeof checksum);
    return checksum;
}

size_t snw_save_state(const snw_world *world, snw_instance instance, void *out, size_t capacity) {
    snw_found found;
    return snw_find(world, instance, &found) ? snw_state_save(found.flock->graph, found.state, out, capacity) : 0;
}

snw_status snw_load_state(snw_world *world, snw_instance instance, const void *bytes, size_t size, snw_error *error) {
    snw_found found;
    snw_error own;
    if (!snw_find(world, instance, &found))
        return stale_error(error);
    if (!snw_state_load(found.flock->graph, found.flock->benches->state, bytes, size, &own))
        return report_error(error, &own);
    return adopt_spare_state(&found);
}

static bool move_instances(const snw_flock *old, snw_flock *fresh, snw_arena *scratch, snw_error *error) {
    fresh->awake = old->awake, fresh->count = old->count, fresh->used = old->used;
    memcpy(fresh->order, old->order, (size_t)old->used * sizeof *old->order);
    void *buffer = NULL;
    size_t capacity = 0;
    for (uint32_t home = 0; home < (uint32_t)old->used; home++) {
        snw_flock_reset_view(fresh, home);
        fresh->members[home] = old->members[home];
        fresh->members[home].has_matrices = false;
        if (old->members[home].place >= (uint32_t)old->count)
            continue;
        if (old->histories && fresh->histories)
            snw_flock_history(fresh, home)->world = snw_flock_history(old, home)->world;
        size_t size;
        while ((size = snw_state_save(old->graph, snw_flock_state(old, home), buffer, capacity)) > capacity)
            if (!(buffer = snw_arena_allocate(scratch, 1, capacity = 2 * size)))
                return snw_fail_memory(error);
        if (!snw_state_load(fresh->graph, snw_flock_state(fresh, home), buffer, size, error))
            return false;
    }
    return true;
}

snw_status snw_world_replace_graph(snw_world *world, const snw_graph *old, const snw_graph *fresh, snw_error *error) {
    int32_t index = snw_find_flock(world, old);
    snw_error own = {SNW_ERROR_MEMORY, "out of memory"};
    if (index == SNW_NONE || !fresh || snw_find_flock(world, fresh) != SNW_NONE)
        return report_error(
            error, &(snw_error){SNW_ERROR_ARGUMENT,
                                "the old graph must be registered, and the new one must not be NULL or registered"});
    snw_flock *before = world->flocks[index], *after = snw_flock_create(world, fresh, before->capacity);
    snw_arena scratch = snw_arena_make(world->desc.allocator);
    bool done = after && move_instances(before, after, &scratch, &own) && snw_install_flock(world, index, after);
    snw_arena_free(&scratch);
    snw_flock_destroy(done ? before : after);
    if (!done)
        return report_error(error, &own);
    world->event_count = 0; // their names belong to the old graph
    return SNW_OK;
}
