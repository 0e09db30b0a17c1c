// Stepping and seeking through a recording, and its items that are for the whole world.
#include "world/record/replay.h"

#include "sinew/snapshot.h"
#include "world/misuse.h"

// A seek poses the last of the frames on its way, so that springs and feet settle.
enum { SETTLING_FRAMES = 120 };

// If a checkpoint at every keyframe would take more, they are further apart.
enum { CHECKPOINT_BYTES = 64 << 20 };

static void replay_update(snw_replay *replay, snw_stream *payload) {
    snw_replay_info *info = &replay->info;
    if (!snw_stream_is_at_end(payload))
        SNW_STREAM(payload, replay->dt);
    if (!snw_is_duration(replay->dt))
        replay->dt = 0;
    if (replay->desc.before_update)
        replay->desc.before_update(replay->desc.user, info->world, info->frame + 1, replay->dt);
    snw_world_update(info->world, replay->dt);
    info->frame++;
    replay->ticks = SNW_MIN(replay->ticks + snw_ticks(replay->dt), SNW_FARTHEST);
    info->time = snw_seconds(replay->ticks);
}

static void replay_evaluation(snw_replay *replay, snw_stream *payload) {
    float ahead = 0;
    SNW_STREAM(payload, ahead);
    snw_world_evaluate_frame(replay->info.world, SNW_DESC(snw_frame_desc, .joints = replay->joints,
                                                          .joint_capacity = replay->joint_capacity, .ahead = ahead));
}

// Every keyframe lists them again, and the world refuses those that it has.
static void replay_added_set(snw_replay *replay, snw_logged_item *item) {
    snw_stream *payload = &item->payload;
    snw_arena scratch = snw_arena_make(&replay->arena.allocator);
    payload->arena = &scratch;
    const char *library = NULL;
    snw_set_desc desc = {.size = sizeof desc};
    snw_stream_string(payload, &library);
    snw_stream_string(payload, &desc.name);
    snw_clip_swap *swaps = snw_stream_list(payload, (void *)&desc.swaps, &desc.swap_count, sizeof *swaps);
    for (int32_t i = 0; i < desc.swap_count && !snw_stream_failed(payload); i++) {
        snw_stream_string(payload, &swaps[i].clip);
        snw_stream_string(payload, &swaps[i].with);
    }
    if (!snw_stream_failed(payload) && item->index < replay->graph_count)
        snw_world_add_set(replay->info.world, snw_played_graph(replay, replay->graphs[item->index]), library, &desc,
                          NULL);
    snw_arena_free(&scratch);
    payload->arena = NULL;
}

static void begin_keyframe(snw_replay *replay, snw_stream *payload) {
    snw_logged_moment moment;
    SNW_STREAM(payload, moment);
    replay->ticks = moment.ticks;
    replay->info.time = snw_seconds(moment.ticks);
    replay->info.frame = (int32_t)moment.frame;
    replay->is_in_keyframe = true;
    replay->current_track = SNW_NONE;
    replay->dt = 0;
    for (int32_t i = 0; i < replay->info.instance_count; i++) {
        snw_replayed *track = &replay->tracks[i];
        track->placement = (snw_matrix){0};
        memset(track->answers, 0, (size_t)track->recorded->probe_count * sizeof *track->answers);
    }
}

// A graph that has a use for a placement also moves it, by root motion or with the origin.
static void read_placements(snw_replay *replay) {
    for (int32_t i = 0; i < replay->info.instance_count; i++) {
        snw_found found;
        if (!snw_find(replay->info.world, replay->info.instances[i], &found))
            continue;
        if (found.pool->graph->keeps_placement || snw_instance_history(found.pool, found.index))
            snw_get_placement(replay->info.world, replay->info.instances[i], &replay->placements[i]);
    }
}

static bool needs_checkpoint(const snw_replay *replay, const snw_replay_keyframe *keyframe) {
    return replay->replaced || keyframe->lacks_instance;
}

// Without the memory for it, a seek only takes longer.
static void keep_checkpoint(snw_replay *replay, int32_t number) {
    snw_replay_keyframe *keyframe = &replay->keyframes[number];
    uint64_t spacing = 1 + (uint64_t)replay->keyframe_count * replay->blank_size / CHECKPOINT_BYTES;
    if (keyframe->checkpoint || (uint64_t)number % spacing != 0)
        return;
    keyframe->checkpoint_size = snw_world_snapshot(replay->info.world, NULL, 0);
    keyframe->placements = SNW_NEW(&replay->arena, snw_matrix, replay->info.instance_count);
    if (keyframe->placements)
        keyframe->checkpoint = SNW_NEW(&replay->arena, uint8_t, keyframe->checkpoint_size);
    if (!keyframe->checkpoint)
        return;
    snw_world_snapshot(replay->info.world, keyframe->checkpoint, keyframe->checkpoint_size);
    read_placements(replay);
    memcpy(keyframe->placements, replay->placements, (size_t)replay->info.instance_count * sizeof(snw_matrix));
}

static void restore_checkpoint(snw_replay *replay, const snw_replay_keyframe *keyframe) {
    snw_world_restore(replay->info.world, keyframe->checkpoint, keyframe->checkpoint_size, NULL);
    for (int32_t i = 0; i < replay->info.instance_count; i++) {
        replay->placements[i] = keyframe->placements[i];
        snw_set_placement(replay->info.world, replay->info.instances[i], &replay->placements[i]);
    }
}

static void end_keyframe(snw_replay *replay) {
    int32_t number = replay->next_keyframe++;
    const snw_replay_keyframe *keyframe = &replay->keyframes[number];
    if (replay->is_starting && keyframe->checkpoint)
        restore_checkpoint(replay, keyframe);
    else if (!replay->is_starting && needs_checkpoint(replay, keyframe))
        keep_checkpoint(replay, number);
    replay->is_in_keyframe = false;
    replay->is_starting = false;
}

static void replay_item(snw_replay *replay, snw_logged_item *item) {
    int32_t probe_count;
    snw_vec3 offset;
    switch (item->kind) {
    case SNW_LOGGED_UPDATE:
        replay_update(replay, &item->payload);
        break;
    case SNW_LOGGED_PROBES:
        if (!replay->skips_poses)
            snw_world_ground_probes(replay->info.world, &probe_count, NULL);
        break;
    case SNW_LOGGED_EVALUATE:
        if (!replay->skips_poses)
            replay_evaluation(replay, &item->payload);
        break;
    case SNW_LOGGED_SHIFT:
        SNW_STREAM(&item->payload, offset);
        snw_world_shift_origin(replay->info.world, offset);
        break;
    case SNW_LOGGED_ADD_SET:
        replay_added_set(replay, item);
        break;
    case SNW_LOGGED_KEYFRAME:
        begin_keyframe(replay, &item->payload);
        break;
    case SNW_LOGGED_KEYFRAME_END:
        end_keyframe(replay);
        break;
    case SNW_LOGGED_TRACK:
        replay->current_track = item->index < replay->info.instance_count ? item->index : SNW_NONE;
        break;
    default:
        if (replay->current_track != SNW_NONE)
            snw_replay_call(replay, item);
    }
}

// Returns false if the recording ends first.
static bool replay_through(snw_replay *replay, snw_logged_kind kind) {
    snw_logged_item item;
    while (snw_read_logged_item(&replay->items, &item)) {
        replay_item(replay, &item);
        if (item.kind == kind)
            return true;
    }
    return false;
}

void snw_start_replay(snw_replay *replay, int32_t keyframe) {
    snw_world *world = replay->info.world;
    snw_world_restore(world, replay->blank_world, replay->blank_size, NULL);
    for (int32_t i = 0; i < replay->info.instance_count; i++) {
        snw_found found;
        if (snw_find(world, replay->info.instances[i], &found))
            snw_reset_view(found.pool, found.index);
        replay->placements[i] = (snw_matrix){0};
    }
    replay->items.position = replay->keyframes[keyframe].position;
    replay->next_keyframe = keyframe;
    replay->is_starting = true;
    replay_through(replay, SNW_LOGGED_KEYFRAME_END);
    read_placements(replay);
}

static bool is_evaluated_before_next_update(const snw_replay *replay) {
    snw_stream rest = replay->items;
    snw_logged_item item;
    while (snw_read_logged_item(&rest, &item) && item.kind != SNW_LOGGED_UPDATE)
        if (item.kind == SNW_LOGGED_EVALUATE)
            return true;
    return false;
}

bool snw_replay_step(snw_replay *replay) {
    if (!replay_through(replay, SNW_LOGGED_UPDATE))
        return false;
    if (is_evaluated_before_next_update(replay))
        replay_through(replay, SNW_LOGGED_EVALUATE);
    read_placements(replay);
    return true;
}

static int32_t keyframe_to_seek_from(const snw_replay *replay, int32_t frame) {
    int32_t latest = 0;
    for (int32_t i = 1; i < replay->keyframe_count && replay->keyframes[i].frame <= frame - SETTLING_FRAMES; i++)
        if (!needs_checkpoint(replay, &replay->keyframes[i]) || replay->keyframes[i].checkpoint)
            latest = i;
    return latest;
}

void snw_replay_seek(snw_replay *replay, int32_t frame) {
    snw_replay_info *info = &replay->info;
    frame = SNW_MIN(SNW_MAX(frame, info->start_frame), info->end_frame);
    int32_t keyframe = keyframe_to_seek_from(replay, frame);
    if (frame < info->frame || replay->keyframes[keyframe].frame > info->frame || snw_stream_is_at_end(&replay->items))
        snw_start_replay(replay, keyframe);
    do
        replay->skips_poses = frame - info->frame > SETTLING_FRAMES;
    while (info->frame < frame && snw_replay_step(replay));
    replay->skips_poses = false;
}
