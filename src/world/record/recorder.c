// Starting, saving and stopping a recording, and writing the graphs that it is of.
#include "world/record/recorder.h"

#include "sinew/snapshot.h"
#include "world/misuse.h"

// A ring has room for every input changing in each of this many frames a second.
enum { RING_RATE = 120, BYTES_OF_A_FRAME = 128, BYTES_OF_A_PARAM = 12, BYTES_OF_A_PROBE = 28 };

static void write_asset(snw_sink *sink, const snw_recorded_asset *asset, const snw_allocator *allocator) {
    const char *name = asset->library;
    size_t pack_size = snw_graph_pack(asset->graph, NULL, 0);
    size_t capacity = pack_size + (name ? strlen(name) : 0) + 32;
    snw_stream block = snw_stream_writer(snw_allocate(allocator, 1, capacity), capacity);
    if (!block.bytes || capacity > UINT32_MAX) {
        sink->status = block.bytes ? SNW_ERROR_LIMIT : SNW_ERROR_MEMORY;
        snw_release(allocator, block.bytes);
        return;
    }
    uint32_t words[] = {snw_item_head(name ? SNW_LOGGED_LIBRARY : SNW_LOGGED_GRAPH, SNW_LONG_ITEM, 0), 0};
    size_t start = block.position = sizeof(snw_block_head) + sizeof words;
    if (name)
        snw_stream_string(&block, &name);
    block.position += snw_graph_pack(asset->graph, block.bytes + block.position, pack_size);
    words[1] = (uint32_t)(block.position - start);
    memcpy(block.bytes + sizeof(snw_block_head), words, sizeof words);
    snw_write_block(sink, &block);
    snw_release(allocator, block.bytes);
}

uint32_t snw_graph_number(const snw_recorder *recorder, const snw_graph *graph) {
    int32_t number = 0;
    while (number < recorder->graph_count && recorder->assets[number].graph != graph)
        number++;
    return (uint32_t)number;
}

// The recorder's block must be empty.
static void write_opening(snw_recorder *recorder, snw_sink *sink) {
    uint32_t version = SNW_RECORDING_VERSION;
    snw_write_to_sink(sink, SNW_RECORDING_TAG, sizeof SNW_RECORDING_TAG - 1);
    snw_write_to_sink(sink, &version, sizeof version);
    for (int32_t i = 0; i < recorder->asset_count && sink->status == SNW_OK; i++)
        write_asset(sink, &recorder->assets[i], recorder->world->desc.allocator);

    size_t start = snw_begin_long_item(recorder, SNW_LOGGED_TRACKS, (uint32_t)recorder->track_count);
    snw_stream_string(&recorder->block, &recorder->note);
    for (int32_t i = 0; i < recorder->track_count; i++) {
        uint32_t number = snw_graph_number(recorder, recorder->tracks[i].graph);
        SNW_STREAM(&recorder->block, number);
    }
    snw_end_long_item(recorder, start);
    snw_write_block(sink, &recorder->block);
    recorder->block.position = sizeof(snw_block_head);
}

static void write_ending(snw_sink *sink) {
    uint32_t words[] = {0, 0, snw_item_head(SNW_LOGGED_END, 0, 0)};
    snw_write_block(sink, &(snw_stream){.bytes = (uint8_t *)words, .position = sizeof words});
}

static bool add_asset(snw_recorder *recorder, const snw_graph *graph, const char *library) {
    const char *name = library ? snw_arena_string(&recorder->arena, library) : NULL;
    snw_recorded_asset *asset = NULL;
    if (!recorder->arena.failed)
        asset = SNW_PUSH(&recorder->arena, snw_recorded_asset, recorder->assets, recorder->asset_count);
    if (asset)
        *asset = (snw_recorded_asset){.graph = snw_graph_retain(graph), .library = name};
    return asset != NULL;
}

// A level's library may come and go many times, and a replay has them all from its start.
void snw_log_library(snw_recorder *recorder, const snw_library *library) {
    for (int32_t i = recorder->graph_count; i < recorder->asset_count; i++)
        if (strcmp(recorder->assets[i].library, library->name) == 0)
            return;
    if (!add_asset(recorder, library->graph, library->name))
        recorder->sink.status = SNW_ERROR_MEMORY;
    else if (!recorder->ring.bytes)
        write_asset(&recorder->sink, &recorder->assets[recorder->asset_count - 1], recorder->world->desc.allocator);
}

static void destroy_recorder(snw_recorder *recorder) {
    for (int32_t i = 0; i < recorder->asset_count; i++)
        snw_graph_destroy(recorder->assets[i].graph);
    snw_arena_free(&recorder->arena);
}

static bool add_track(snw_recorder *recorder, snw_instance instance, snw_error *error) {
    const snw_graph *graph = snw_get_graph(recorder->world, instance);
    if (!graph)
        return snw_fail(error, SNW_ERROR_STALE, "`instances[%d]` has been killed, or belongs to another world",
                        recorder->track_count);
    if (snw_find_track(recorder, instance) != SNW_NONE)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "`instances[%d]` is listed twice", recorder->track_count);
    if (snw_graph_number(recorder, graph) == (uint32_t)recorder->graph_count && add_asset(recorder, graph, NULL))
        recorder->graph_count++;
    recorder->tracks[recorder->track_count] =
        (snw_recorded){.instance = instance,
                       .graph = graph,
                       .answers = SNW_NEW(&recorder->arena, snw_logged_answer, graph->probe_count)};
    snw_index_track(recorder, recorder->track_count++);
    return !recorder->arena.failed || snw_fail_memory(error);
}

// A saved state has a name for each thing in an instance's bytes, so no bound on it is tight. This one is ample.
static size_t largest_item_of(const snw_world *world, const snw_recorded *track) {
    enum { LEAST = 1 << 16, GROWTH = 16 };
    size_t body = (size_t)track->graph->skeleton->data.joint_count * sizeof(snw_logged_measure);
    size_t state = (size_t)track->graph->instance_size + snw_save_state(world, track->instance, NULL, 0);
    return LEAST + body + GROWTH * state;
}

static void make_buffers(snw_recorder *recorder) {
    for (int32_t i = 0, graphs_seen = 0; graphs_seen < recorder->graph_count; i++) {
        const snw_recorded *track = &recorder->tracks[i];
        if (track->graph != recorder->assets[graphs_seen].graph)
            continue;
        graphs_seen++;
        size_t snapshot_size = snw_snapshot(recorder->world, track->instance, NULL, 0);
        size_t largest_item = largest_item_of(recorder->world, track);
        recorder->snapshot_capacity = SNW_MAX(recorder->snapshot_capacity, snapshot_size);
        recorder->largest_item = SNW_MAX(recorder->largest_item, largest_item);
    }
    recorder->snapshot = SNW_NEW(&recorder->arena, uint8_t, recorder->snapshot_capacity);
    size_t opening = strlen(recorder->note) + (size_t)recorder->track_count * sizeof(uint32_t);
    size_t capacity = 2 * recorder->largest_item + opening;
    recorder->block = snw_stream_writer(SNW_NEW(&recorder->arena, uint8_t, capacity), capacity);
    recorder->block.position = sizeof(snw_block_head);
}

static void make_ring(snw_recorder *recorder, float seconds) {
    snw_ring *ring = &recorder->ring;
    ring->ticks = snw_ticks(seconds);
    ring->keyframe_capacity = (int32_t)(ring->ticks / SNW_KEYFRAME_TICKS) + 8;
    size_t frame = 0;
    size_t keyframe = 0;
    for (int32_t i = 0; i < recorder->track_count; i++) {
        const snw_graph *graph = recorder->tracks[i].graph;
        frame += BYTES_OF_A_FRAME + BYTES_OF_A_PARAM * (size_t)graph->info.param_count +
                 BYTES_OF_A_PROBE * (size_t)graph->probe_count;
        keyframe +=
            (size_t)graph->instance_size + 2 * snw_save_state(recorder->world, recorder->tracks[i].instance, NULL, 0);
    }
    size_t interval = keyframe + frame * RING_RATE * (size_t)(SNW_KEYFRAME_TICKS / SNW_TICKS_PER_SECOND);
    size_t interval_count = (size_t)(ring->ticks / SNW_KEYFRAME_TICKS) + 3;
    ring->bytes = snw_arena_allocate(&recorder->arena, interval_count, interval);
    ring->capacity = interval_count * interval;
    ring->keyframes = SNW_NEW(&recorder->arena, snw_ring_keyframe, ring->keyframe_capacity);
    recorder->sink = (snw_sink){.write = snw_write_to_ring, .user = ring};
}

static bool set_up_recorder(snw_recorder *recorder, const snw_recording_desc *desc, snw_error *error) {
    snw_arena *arena = &recorder->arena;
    recorder->table_size = 2;
    while (recorder->table_size < 2 * (uint32_t)desc->instance_count)
        recorder->table_size *= 2;
    recorder->table = SNW_NEW(arena, int32_t, recorder->table_size);
    recorder->tracks = SNW_NEW(arena, snw_recorded, desc->instance_count);
    recorder->note = snw_arena_string(arena, desc->note);
    if (arena->failed)
        return snw_fail_memory(error);
    for (int32_t i = 0; i < desc->instance_count; i++)
        if (!add_track(recorder, desc->instances[i], error))
            return false;
    for (const snw_library *library = recorder->world->libraries; library; library = library->next)
        add_asset(recorder, library->graph, library->name);
    make_buffers(recorder);
    recorder->sink = (snw_sink){.write = desc->write, .user = desc->user};
    if (!desc->write)
        make_ring(recorder, desc->seconds);
    return !arena->failed || snw_fail_memory(error);
}

static bool check_recording_desc(const snw_world *world, const snw_recording_desc *desc, snw_error *error) {
    if (world->recorder)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the world is being recorded already; stop that first");
    if (!snw_check_array(desc->instances, desc->instance_count, SNW_MAX_RECORDED, "instances", error))
        return false;
    if (desc->instance_count == 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a recording needs at least one instance");
    if (!snw_is_duration(desc->seconds) || (desc->seconds > 0) == (desc->write != NULL))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "give either `write`, or `seconds` of up to %d",
                        SNW_MAX_STEP_SECONDS);
    return true;
}

static snw_status report_sink(const snw_sink *sink, snw_error *error) {
    if (sink->status == SNW_ERROR_MEMORY)
        return snw_set_memory_error(error);
    if (sink->status == SNW_ERROR_LIMIT)
        return snw_set_error(error, SNW_ERROR_LIMIT,
                             "the recording ends early: a state, a set or a pack was too large");
    if (sink->status != SNW_OK)
        return snw_set_error(error, sink->status, "the recording could not be written");
    return SNW_OK;
}

snw_status snw_world_start_recording(snw_world *world, const snw_recording_desc *given, snw_error *error) {
    snw_recording_desc desc;
    snw_error own;
    if (!SNW_READ_DESC(snw_recording_desc, &desc, given, &own) || !check_recording_desc(world, &desc, &own))
        return snw_set_error(error, own.status, "%s", own.message);
    snw_arena arena = snw_arena_make(world->desc.allocator);
    snw_recorder *recorder = SNW_NEW(&arena, snw_recorder, 1);
    if (!recorder)
        return snw_set_memory_error(error);
    *recorder = (snw_recorder){.world = world, .arena = arena};
    if (!set_up_recorder(recorder, &desc, &own)) {
        destroy_recorder(recorder);
        return snw_set_error(error, own.status, "%s", own.message);
    }
    world->recorder = recorder;
    snw_mark_recorded(recorder, true);
    if (desc.write)
        write_opening(recorder, &recorder->sink);
    snw_log_keyframe(recorder);
    return recorder->sink.status == SNW_OK ? SNW_OK : snw_world_stop_recording(world, error);
}

// Each of these ends with a keyframe, so that a replay can check its last frames too.

snw_status snw_world_save_recording(snw_world *world, snw_write_fn *write, void *user, snw_error *error) {
    snw_recorder *recorder = world->recorder;
    if (!recorder || !recorder->ring.bytes || !write)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "it needs `write`, and a recording that was given `seconds`");
    snw_log_keyframe(recorder);
    snw_sink sink = {.write = write, .user = user, .status = recorder->sink.status};
    write_opening(recorder, &sink);
    snw_save_ring(&recorder->ring, recorder->now.ticks, &sink);
    write_ending(&sink);
    return report_sink(&sink, error);
}

snw_status snw_world_stop_recording(snw_world *world, snw_error *error) {
    snw_recorder *recorder = world->recorder;
    if (!recorder)
        return SNW_OK;
    snw_log_keyframe(recorder);
    write_ending(&recorder->sink);
    snw_status status = report_sink(&recorder->sink, error);
    snw_mark_recorded(recorder, false);
    world->recorder = NULL;
    destroy_recorder(recorder);
    return status;
}
