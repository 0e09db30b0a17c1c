// Reading a recording as far as it is whole, and making the world that plays it.
#include "world/record/replay.h"

#include "sinew/snapshot.h"
#include "world/misuse.h"

enum { OPENING_SIZE = 8 }; // the tag and the version

bool snw_is_recording(const void *bytes, size_t size) {
    return bytes && size >= sizeof SNW_RECORDING_TAG - 1 &&
           memcmp(bytes, SNW_RECORDING_TAG, sizeof SNW_RECORDING_TAG - 1) == 0;
}

bool snw_read_logged_item(snw_stream *items, snw_logged_item *out) {
    if (snw_stream_is_at_end(items))
        return false;
    uint32_t head = 0;
    SNW_STREAM(items, head);
    uint32_t size = (head >> SNW_ITEM_KIND_BITS & SNW_LONG_ITEM) * sizeof(uint32_t);
    if (size == SNW_LONG_ITEM * sizeof(uint32_t))
        SNW_STREAM(items, size);
    snw_stream_require(items, size % sizeof(uint32_t) == 0 && size <= items->size - items->position);
    if (items->failed)
        return false;
    *out = (snw_logged_item){.kind = (snw_logged_kind)(head & ((1 << SNW_ITEM_KIND_BITS) - 1)),
                             .index = (int32_t)(head >> (SNW_ITEM_KIND_BITS + SNW_ITEM_WORDS_BITS)),
                             .payload = snw_stream_reader(items->bytes + items->position, size, NULL)};
    items->position += size;
    return true;
}

// What is gathered from the blocks.
typedef struct replay_opening {
    snw_replay *replay;
    snw_graph **libraries;
    const char **library_names;
    int32_t name_count;
    snw_logged_item tracks;
    snw_replay_keyframe keyframe; // the last to begin
    bool is_in_keyframe;
    int64_t frame;
    snw_error *error;
} replay_opening;

static bool read_asset(replay_opening *o, snw_logged_item *item) {
    snw_replay *replay = o->replay;
    const char *name = NULL;
    snw_stream *payload = &item->payload;
    if (item->kind == SNW_LOGGED_LIBRARY)
        snw_stream_string(payload, &name);
    if (payload->failed)
        return snw_fail(o->error, SNW_ERROR_DATA, "the name of a library in the recording is malformed");
    snw_graph *graph = snw_graph_unpack(payload->bytes + payload->position, payload->size - payload->position,
                                        replay->desc.graph_desc, o->error);
    if (!graph) {
        snw_error_prefix(o->error, "a graph in the recording");
        return false;
    }
    snw_graph **added = name ? SNW_PUSH(&replay->arena, snw_graph *, o->libraries, replay->info.library_count)
                             : SNW_PUSH(&replay->arena, snw_graph *, replay->graphs, replay->graph_count);
    if (!added) {
        snw_graph_destroy(graph);
        return snw_fail_memory(o->error);
    }
    *added = graph;
    replay->info.libraries = (const snw_graph *const *)o->libraries;
    const char **kept = name ? SNW_PUSH(&replay->arena, const char *, o->library_names, o->name_count) : NULL;
    if (kept)
        *kept = name;
    return !replay->arena.failed || snw_fail_memory(o->error);
}

// A seek relies on the frames of keyframes being the count of the updates before them.
static bool begin_listed_keyframe(replay_opening *o, snw_logged_item *item) {
    snw_logged_moment moment;
    SNW_STREAM(&item->payload, moment);
    bool is_first = o->replay->keyframe_count == 0;
    if (is_first ? moment.frame < 0 : moment.frame != o->frame)
        return false;
    o->frame = moment.frame;
    o->keyframe = (snw_replay_keyframe){.position = o->replay->items.size, .frame = (int32_t)moment.frame};
    return moment.ticks >= 0 && moment.ticks <= SNW_FARTHEST;
}

// Returns false if the item is a keyframe's beginning or its end, and is malformed or out of place.
static bool note_keyframe(replay_opening *o, snw_logged_item *item) {
    if (o->is_in_keyframe && item->kind == SNW_LOGGED_PRESENCE && (item->index & SNW_HAS_LEFT))
        o->keyframe.lacks_instance = true;
    if (item->kind != SNW_LOGGED_KEYFRAME && item->kind != SNW_LOGGED_KEYFRAME_END)
        return true;
    bool begins = item->kind == SNW_LOGGED_KEYFRAME;
    if (begins == o->is_in_keyframe)
        return false;
    o->is_in_keyframe = begins;
    return !begins || begin_listed_keyframe(o, item);
}

// Items that are played go on the end of the replay's own.
static bool gather_item(replay_opening *o, snw_logged_item *item, const uint8_t *bytes, size_t size) {
    snw_replay *replay = o->replay;
    if (item->kind == SNW_LOGGED_GRAPH || item->kind == SNW_LOGGED_LIBRARY)
        return read_asset(o, item);
    if (item->kind == SNW_LOGGED_TRACKS)
        o->tracks = *item;
    if (item->kind == SNW_LOGGED_END)
        replay->info.is_cut = false;
    if (!note_keyframe(o, item))
        return snw_fail(o->error, SNW_ERROR_DATA, "the recording's keyframe after frame %lld is malformed",
                        (long long)o->frame);
    if (o->frame >= INT32_MAX - 1)
        return snw_fail(o->error, SNW_ERROR_LIMIT, "the recording has more than %d frames", INT32_MAX - 1);
    o->frame += item->kind == SNW_LOGGED_UPDATE;
    if (item->kind == SNW_LOGGED_KEYFRAME_END) {
        snw_replay_keyframe *added =
            SNW_PUSH(&replay->arena, snw_replay_keyframe, replay->keyframes, replay->keyframe_count);
        if (!added)
            return snw_fail_memory(o->error);
        *added = o->keyframe;
    }
    memcpy(replay->items.bytes + replay->items.size, bytes, size);
    replay->items.size += size;
    return true;
}

static bool gather_block(replay_opening *o, const uint8_t *bytes, size_t size) {
    snw_stream block = snw_stream_reader(bytes, size, NULL);
    snw_logged_item item;
    for (size_t start = 0; snw_read_logged_item(&block, &item); start = block.position)
        if (!gather_item(o, &item, bytes + start, block.position - start))
            return false;
    if (block.failed)
        return snw_fail(o->error, SNW_ERROR_DATA, "the recording is malformed after frame %lld", (long long)o->frame);
    return true;
}

// A game that crashes may leave half a block, or zeros.
static bool gather_blocks(replay_opening *o, const uint8_t *bytes, size_t size) {
    snw_block_head head;
    for (size_t at = OPENING_SIZE; size - at > sizeof head && o->replay->info.is_cut; at += sizeof head + head.size) {
        memcpy(&head, bytes + at, sizeof head);
        const uint8_t *items = bytes + at + sizeof head;
        if (head.size == 0 || head.size % sizeof(uint32_t) != 0 || head.size > size - at - sizeof head ||
            head.checksum != snw_items_checksum(items, head.size))
            break;
        if (!gather_block(o, items, head.size))
            return false;
    }
    if (o->replay->keyframe_count == 0 || o->tracks.index == 0)
        return snw_fail(o->error, SNW_ERROR_DATA, "the recording is cut short or damaged before its first frame");
    o->replay->info.start_frame = o->replay->keyframes[0].frame;
    o->replay->info.end_frame = (int32_t)o->frame;
    return true;
}

static bool read_tracks(replay_opening *o) {
    snw_replay *replay = o->replay;
    snw_stream *list = &o->tracks.payload;
    int32_t count = o->tracks.index;
    snw_stream_string(list, &replay->info.note);
    if (list->failed || count > SNW_MAX_RECORDED || (size_t)count != (list->size - list->position) / sizeof(uint32_t))
        return snw_fail(o->error, SNW_ERROR_DATA, "the recording's list of instances is malformed");
    replay->info.note = snw_arena_string(&replay->arena, replay->info.note);
    replay->tracks = SNW_NEW(&replay->arena, snw_replayed, count);
    replay->placements = SNW_NEW(&replay->arena, snw_matrix, count);
    replay->info.placements = replay->placements;
    for (int32_t i = 0; replay->tracks && i < count; i++) {
        uint32_t number;
        SNW_STREAM(list, number);
        if (number >= (uint32_t)replay->graph_count)
            return snw_fail(o->error, SNW_ERROR_DATA, "the recording lacks the graph of instance %d", i);
        replay->tracks[i].recorded = replay->graphs[number];
        replay->tracks[i].answers = SNW_NEW(&replay->arena, snw_logged_answer, replay->graphs[number]->probe_count);
    }
    if (replay->arena.failed)
        return snw_fail_memory(o->error);
    if (replay->desc.graph && !snw_is_index(replay->desc.replaced, count))
        return snw_fail(o->error, SNW_ERROR_ARGUMENT, "there is no instance %d; the recording has %d",
                        replay->desc.replaced, count);
    replay->replaced = replay->desc.graph ? replay->tracks[replay->desc.replaced].recorded : NULL;
    for (int32_t i = 0; i < count; i++)
        replay->tracks[i].played = snw_played_graph(replay, replay->tracks[i].recorded);
    replay->info.instance_count = count;
    return true;
}

static bool create_replay_world(replay_opening *o) {
    enum { FEW_INSTANCES = 1 << 13, EVENTS_OF_A_FEW = 1 << 15 };
    snw_replay *replay = o->replay;
    snw_replay_info *info = &replay->info;
    snw_world_desc desc = {
        .size = sizeof desc, .allocator = &replay->arena.allocator, .max_instances = info->instance_count};
    desc.max_events = info->instance_count < FEW_INSTANCES ? EVENTS_OF_A_FEW : 0; // for the longest of steps
    for (int32_t i = 0; i < info->instance_count && desc.max_follows < FEW_INSTANCES; i++)
        desc.max_follows += replay->tracks[i].played->info.layer_count;
    info->world = snw_world_create(&desc, o->error);
    for (int32_t i = 0; info->world && i < info->library_count; i++)
        if (snw_world_add_library(info->world, o->library_names[i], o->libraries[i], o->error) != SNW_OK)
            return false;
    return info->world != NULL;
}

static bool register_played_graphs(replay_opening *o) {
    snw_replay *replay = o->replay;
    for (int32_t g = 0; g < replay->graph_count; g++) {
        int32_t count = 0;
        for (int32_t i = 0; i < replay->info.instance_count; i++)
            count += replay->tracks[i].recorded == replay->graphs[g];
        const snw_graph *played = snw_played_graph(replay, replay->graphs[g]);
        if (count > 0 && snw_world_register(replay->info.world, played, count, o->error) != SNW_OK)
            return false;
    }
    return true;
}

static bool spawn_tracks(replay_opening *o) {
    snw_replay *replay = o->replay;
    snw_world *world = replay->info.world;
    snw_instance *instances = SNW_NEW(&replay->arena, snw_instance, replay->info.instance_count);
    replay->info.instances = instances;
    for (int32_t i = 0; instances && i < replay->info.instance_count; i++) {
        instances[i] = snw_spawn(world, replay->tracks[i].played, o->error);
        if (!instances[i].id)
            return false;
        size_t size = snw_snapshot(world, instances[i], NULL, 0);
        replay->snapshot_capacity = SNW_MAX(replay->snapshot_capacity, size);
    }
    for (int32_t i = 0; i < SNW_COUNT_OF(replay->snapshots); i++)
        replay->snapshots[i] = SNW_NEW(&replay->arena, uint8_t, replay->snapshot_capacity);
    replay->joint_capacity = (size_t)snw_world_layout(world)->matrix_count;
    replay->joints = SNW_NEW(&replay->arena, snw_matrix, replay->joint_capacity);
    replay->blank_size = snw_world_snapshot(world, NULL, 0);
    replay->blank_world = SNW_NEW(&replay->arena, uint8_t, replay->blank_size);
    if (replay->arena.failed)
        return snw_fail_memory(o->error);
    snw_world_snapshot(world, replay->blank_world, replay->blank_size);
    return true;
}

static bool check_recording_opening(const void *bytes, size_t size, snw_error *error) {
    if (!snw_is_recording(bytes, size))
        return snw_fail(error, SNW_ERROR_DATA, "it is not a recording");
    if (size < OPENING_SIZE)
        return snw_fail(error, SNW_ERROR_DATA, "the recording is cut short or damaged before its first frame");
    uint32_t version;
    memcpy(&version, (const uint8_t *)bytes + OPENING_SIZE - sizeof version, sizeof version);
    if (version < 1 || version > SNW_RECORDING_VERSION)
        return snw_fail(error, SNW_ERROR_UNSUPPORTED, "the recording is of version %u, and this release reads up to %d",
                        (unsigned)version, SNW_RECORDING_VERSION);
    return true;
}

snw_replay *snw_replay_create(const void *bytes, size_t size, const snw_replay_desc *given, snw_error *error) {
    snw_replay_desc desc;
    snw_graph_desc graph_desc;
    if (!SNW_READ_DESC(snw_replay_desc, &desc, given, error) ||
        !SNW_READ_DESC(snw_graph_desc, &graph_desc, desc.graph_desc, error) ||
        !check_recording_opening(bytes, size, error))
        return NULL;
    snw_arena arena = snw_arena_make(graph_desc.allocator);
    snw_replay *replay = SNW_NEW(&arena, snw_replay, 1);
    uint8_t *items = SNW_NEW(&arena, uint8_t, size);
    if (arena.failed) {
        snw_arena_free(&arena);
        snw_set_memory_error(error);
        return NULL;
    }
    *replay = (snw_replay){.info = {.is_cut = true, .strayed_at = SNW_NONE},
                           .desc = desc,
                           .items = snw_stream_reader(items, 0, NULL),
                           .arena = arena};
    replay_opening o = {.replay = replay, .error = error};
    if (!gather_blocks(&o, bytes, size) || !read_tracks(&o) || !create_replay_world(&o) ||
        !register_played_graphs(&o) || !spawn_tracks(&o)) {
        snw_replay_destroy(replay);
        return NULL;
    }
    snw_start_replay(replay, 0);
    return replay;
}

void snw_replay_destroy(snw_replay *replay) {
    if (!replay)
        return;
    snw_world_destroy(replay->info.world);
    for (int32_t i = 0; i < replay->graph_count; i++)
        snw_graph_destroy(replay->graphs[i]);
    for (int32_t i = 0; i < replay->info.library_count; i++)
        snw_graph_destroy((snw_graph *)replay->info.libraries[i]);
    snw_arena_free(&replay->arena);
}

const snw_replay_info *snw_replay_data(const snw_replay *replay) {
    return &replay->info;
}
