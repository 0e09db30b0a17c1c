// Writing all that a replay needs in order to start from now.
#include "world/record/recorder.h"

#include "graph/store/store.h"
#include "graph/update/choice.h"
#include "sinew/snapshot.h"
#include "world/added_sets.h"

static bool is_zero_word(const uint8_t *bytes, size_t word) {
    return memcmp(bytes + word * sizeof(uint32_t), &(uint32_t){0}, sizeof(uint32_t)) == 0;
}

static void squeeze_snapshot(snw_stream *out, uint8_t *bytes, size_t size) {
    uint32_t word_count = (uint32_t)(size / sizeof(uint32_t));
    SNW_STREAM(out, word_count);
    for (size_t word = 0; word < word_count;) {
        snw_word_run run = {0};
        for (; word < word_count && run.zeros < UINT16_MAX && is_zero_word(bytes, word); word++)
            run.zeros++;
        uint8_t *others = bytes + word * sizeof(uint32_t);
        for (; word < word_count && run.others < UINT16_MAX && !is_zero_word(bytes, word); word++)
            run.others++;
        SNW_STREAM(out, run);
        snw_stream_bytes(out, others, run.others * sizeof(uint32_t));
    }
}

// Its seed is in the tail, and comes from its handle.
static bool is_as_spawned(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    return snw_header(animator)->is_new &&
           memcmp(animator->bytes, graph->initial_bytes, (size_t)graph->commands_at) == 0;
}

// The snapshot is exact, for this release. The saved state is for later ones, and for another graph.
static void log_state(snw_recorder *recorder, snw_instance instance, const snw_found *found, snw_state_reason reason) {
    snw_stream *block = &recorder->block;
    size_t start = snw_begin_long_item(recorder, SNW_LOGGED_STATE, reason);
    const snw_choices *choices = snw_choices_of(&found->animator);
    uint64_t seed = choices ? choices->seed : instance.id;
    SNW_STREAM(block, seed);
    squeeze_snapshot(block, recorder->snapshot,
                     snw_snapshot(recorder->world, instance, recorder->snapshot, recorder->snapshot_capacity));
    block->position +=
        snw_save_instance(&found->animator, block->bytes + block->position, block->size - block->position);
    snw_end_long_item(recorder, start);
}

static void log_follows(snw_recorder *recorder) {
    const snw_follows *follows = &recorder->world->follows;
    for (int32_t i = 0; i < follows->count; i++)
        snw_log_follow(recorder, &follows->items[i]);
}

void snw_log_put_state(snw_recorder *recorder, snw_instance instance, snw_state_reason reason) {
    snw_found found;
    if (!snw_select_track(recorder, instance) || !snw_find(recorder->world, instance, &found))
        return;
    snw_log_presence(recorder, recorder->current_track);
    log_state(recorder, instance, &found, reason);
}

void snw_log_put_states(snw_recorder *recorder) {
    snw_mark_recorded(recorder, true); // a restore may have brought some back
    for (int32_t i = 0; i < recorder->track_count; i++) {
        const snw_recorded *track = &recorder->tracks[i];
        for (int32_t layer = 0; recorder->world->desc.max_follows > 0 && layer < track->graph->info.layer_count;
             layer++)
            snw_log_call(recorder->world, track->instance, SNW_LOGGED_FOLLOW, layer, NULL, 0);
        snw_log_put_state(recorder, track->instance, SNW_STATE_RESTORED);
    }
    log_follows(recorder);
}

void snw_log_added_set(snw_recorder *recorder, const snw_graph *graph, const snw_added_set *added) {
    uint32_t number = snw_graph_number(recorder, graph);
    if (number == (uint32_t)recorder->graph_count)
        return;
    snw_stream *block = &recorder->block;
    size_t start = snw_begin_long_item(recorder, SNW_LOGGED_ADD_SET, number);
    snw_set_desc desc = added->desc;
    const char *library = added->library->name;
    snw_stream_string(block, &library);
    snw_stream_string(block, &desc.name);
    SNW_STREAM(block, desc.swap_count);
    for (int32_t i = 0; i < desc.swap_count; i++) {
        snw_clip_swap swap = desc.swaps[i];
        snw_stream_string(block, &swap.clip);
        snw_stream_string(block, &swap.with);
    }
    snw_end_long_item(recorder, start);
}

static void log_face(snw_recorder *recorder, const snw_found *found) {
    const snw_skeleton_desc *rig = &found->pool->graph->skeleton->data;
    for (int32_t c = 0; found->record->has_face && c < rig->channel_count; c++) {
        snw_held_channel held = snw_face_of(found->pool, found->index)[c];
        snw_logged_name channel = {.hash = snw_id_of(rig->channels[c].name).hash, .values = {held.value, held.amount}};
        if (held.amount > 0)
            snw_log_item(recorder, SNW_LOGGED_CHANNEL, 0, &channel, sizeof channel);
    }
}

// A graph that has no use for a placement does not keep it, but a viewer wants to know where the game put it.
static void log_kept_placement(snw_recorder *recorder, const snw_recorded *track, const snw_found *found,
                               const snw_matrix *last) {
    if (track->graph->keeps_placement) // it is in the snapshot
        return;
    const snw_history *history = snw_instance_history(found->pool, found->index);
    if (history)
        snw_log_placement(recorder, track->instance, &history->world);
    else if (track->is_placed)
        snw_log_placement(recorder, track->instance, last);
}

// A replay forgets at a keyframe what the recorder does here.
static void log_whole_track(snw_recorder *recorder, int32_t number) {
    snw_recorded *track = &recorder->tracks[number];
    track->presence = UINT32_MAX;
    track->body = 0;
    const snw_matrix last_placement = track->placement;
    track->placement = (snw_matrix){0};
    memset(track->answers, 0, (size_t)track->graph->probe_count * sizeof *track->answers);
    snw_log_presence(recorder, number);
    snw_found found;
    if (!snw_find_recorded(recorder, track, &found))
        return;
    log_state(recorder, track->instance, &found, is_as_spawned(&found.animator) ? SNW_STATE_SPAWNED : SNW_STATE_KEPT);
    log_kept_placement(recorder, track, &found, &last_placement);
    log_face(recorder, &found);
}

void snw_log_keyframe(snw_recorder *recorder) {
    snw_flush_block(recorder);
    if (recorder->ring.bytes)
        snw_note_ring_keyframe(&recorder->ring, recorder->now.ticks);
    recorder->keyframe_ticks = recorder->now.ticks;
    recorder->current_track = SNW_NONE;
    recorder->dt = 0;
    snw_log_item(recorder, SNW_LOGGED_KEYFRAME, 0, &recorder->now, sizeof recorder->now);
    for (int32_t i = 0; i < recorder->graph_count; i++) {
        const snw_instance_pool *pool = snw_find_pool(recorder->world, recorder->assets[i].graph);
        for (const snw_added_set *added = pool ? pool->added_sets : NULL; added; added = added->next)
            snw_log_added_set(recorder, pool->graph, added);
    }
    for (int32_t track = 0; track < recorder->track_count; track++)
        log_whole_track(recorder, track);
    log_follows(recorder);
    snw_log_item(recorder, SNW_LOGGED_KEYFRAME_END, 0, NULL, 0);
    snw_flush_block(recorder);
}
