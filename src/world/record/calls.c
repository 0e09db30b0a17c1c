// Writing the items of a frame: the calls that need more than their arguments copied, its update and its evaluation.
#include "world/record/recorder.h"

static uint32_t first_table_place(const snw_recorder *recorder, snw_instance instance) {
    return (uint32_t)(instance.id * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (recorder->table_size - 1);
}

int32_t snw_find_track(const snw_recorder *recorder, snw_instance instance) {
    for (uint32_t at = first_table_place(recorder, instance); recorder->table[at] != 0;
         at = (at + 1) & (recorder->table_size - 1))
        if (recorder->tracks[recorder->table[at] - 1].instance.id == instance.id)
            return recorder->table[at] - 1;
    return SNW_NONE;
}

void snw_index_track(snw_recorder *recorder, int32_t track) {
    uint32_t at = first_table_place(recorder, recorder->tracks[track].instance);
    while (recorder->table[at] != 0)
        at = (at + 1) & (recorder->table_size - 1);
    recorder->table[at] = track + 1;
}

bool snw_find_recorded(const snw_recorder *recorder, const snw_recorded *track, snw_found *out) {
    return snw_find(recorder->world, track->instance, out) && out->pool->graph == track->graph;
}

static void switch_track(snw_recorder *recorder, int32_t track) {
    if (recorder->current_track != track)
        snw_log_item(recorder, SNW_LOGGED_TRACK, (uint32_t)track, NULL, 0);
    recorder->current_track = track;
}

snw_recorded *snw_select_track(snw_recorder *recorder, snw_instance instance) {
    int32_t track = snw_find_track(recorder, instance);
    snw_found found;
    if (track == SNW_NONE || !snw_find_recorded(recorder, &recorder->tracks[track], &found))
        return NULL;
    switch_track(recorder, track);
    return &recorder->tracks[track];
}

void snw_mark_recorded(const snw_recorder *recorder, bool is_recorded) {
    for (int32_t i = 0; i < recorder->track_count; i++) {
        snw_found found;
        if (snw_find(recorder->world, recorder->tracks[i].instance, &found))
            found.record->is_recorded = is_recorded;
    }
}

void snw_log_param(snw_recorder *recorder, const snw_instance_pool *pool, uint32_t index, int32_t param,
                   snw_vec3 value) {
    const snw_param *own = &pool->graph->params[param];
    const snw_animator animator = {.graph = pool->graph, .bytes = snw_instance_bytes(pool, index)};
    size_t size = (size_t)own->width * sizeof(float);
    bool is_same = memcmp(snw_params(&animator) + own->target_at, &value, size) == 0;
    if (is_same && own->info.type != SNW_PARAM_TRIGGER) // whose hold starts again
        return;
    if (snw_select_track(recorder, snw_make_handle(pool, index)))
        snw_log_item(recorder, SNW_LOGGED_PARAM, (uint32_t)param, &value, size);
}

// Writes the words that differ from those that were last written, under a mask that follows `number` in the index.
static void log_changes(snw_recorder *recorder, snw_logged_kind kind, uint32_t number, void *last, const void *now,
                        size_t word_count) {
    uint32_t changes[SNW_PLACEMENT_WORDS];
    uint32_t mask = 0;
    size_t count = 0;
    for (size_t i = 0; i < word_count; i++) {
        uint32_t before;
        memcpy(&before, (const uint8_t *)last + i * sizeof before, sizeof before);
        memcpy(&changes[count], (const uint8_t *)now + i * sizeof before, sizeof before);
        mask |= (uint32_t)(changes[count] != before) << i;
        count += changes[count] != before;
    }
    memcpy(last, now, word_count * sizeof(uint32_t));
    snw_log_item(recorder, kind, number << word_count | mask, changes, count * sizeof(uint32_t));
}

void snw_log_placement(snw_recorder *recorder, snw_instance instance, const snw_matrix *placement) {
    snw_recorded *track = snw_select_track(recorder, instance);
    if (!track)
        return;
    log_changes(recorder, SNW_LOGGED_PLACEMENT, 0, &track->placement, placement, SNW_PLACEMENT_WORDS);
    track->is_placed = true;
}

void snw_log_mix(snw_recorder *recorder, snw_instance instance, snw_slot slot, const snw_mix_desc *desc) {
    if (!snw_select_track(recorder, instance))
        return;
    size_t start = snw_begin_long_item(recorder, SNW_LOGGED_MIX, (uint32_t)slot.index);
    snw_logged_mix mix = {.fade = desc->fade, .curve = (uint32_t)desc->curve};
    SNW_STREAM(&recorder->block, mix);
    for (int32_t i = 0; i < desc->clip_count; i++)
        if (desc->clips[i].weight > 0)
            snw_stream_bytes(&recorder->block, (void *)&desc->clips[i], sizeof desc->clips[i]);
    snw_end_long_item(recorder, start);
}

// A replay has no leader that was not recorded, and lets the layer go by its own clock.
void snw_log_follow(snw_recorder *recorder, const snw_follow_item *item) {
    const snw_link_data *link = &item->link.data;
    snw_logged_follow follow = {.catch_up = link->catch_up,
                                .leader = snw_find_track(recorder, item->leader),
                                .leader_layer = link->leader_layer,
                                .seen_state = link->seen_state,
                                .copies_states = link->copies_states};
    snw_log_call(recorder->world, item->follower, SNW_LOGGED_FOLLOW, link->follower_layer, &follow,
                 follow.leader != SNW_NONE ? sizeof follow : 0);
}

static void log_body(snw_recorder *recorder, const snw_graph *graph, const snw_body *body) {
    bool is_from_code = body && body->is_from_code;
    size_t start = snw_begin_long_item(recorder, SNW_LOGGED_BODY, is_from_code);
    uint64_t key = body ? body->key : 0;
    SNW_STREAM(&recorder->block, key);
    for (int32_t j = 0; is_from_code && j < graph->skeleton->data.joint_count; j++) {
        const snw_joint_measures *own = &body->measures[j];
        snw_logged_measure measure = {.joint = j, .length = own->length, .width = own->width, .size = own->size};
        if (own->length != 1 || own->width != 1 || own->size != 1)
            SNW_STREAM(&recorder->block, measure);
    }
    snw_end_long_item(recorder, start);
}

void snw_log_presence(snw_recorder *recorder, int32_t number) {
    snw_recorded *track = &recorder->tracks[number];
    snw_found found;
    uint32_t presence = SNW_HAS_LEFT;
    if (snw_find_recorded(recorder, track, &found)) {
        presence = snw_is_awake(found.pool, found.index) ? 0 : SNW_IS_ASLEEP;
        presence |= found.record->is_hidden ? SNW_IS_HIDDEN : 0;
        const snw_body *body = snw_body_of(found.pool, found.index);
        uint64_t summary = body ? body->key ^ body->digest : 0;
        if (summary != track->body) {
            switch_track(recorder, number);
            log_body(recorder, track->graph, body);
        }
        track->body = summary;
    }
    if (presence != track->presence) {
        switch_track(recorder, number);
        snw_log_item(recorder, SNW_LOGGED_PRESENCE, presence, NULL, 0);
    }
    track->presence = presence;
}

void snw_log_update(snw_recorder *recorder, float dt) {
    for (int32_t track = 0; track < recorder->track_count; track++)
        snw_log_presence(recorder, track);
    if (recorder->now.ticks - recorder->keyframe_ticks >= SNW_KEYFRAME_TICKS ||
        snw_ring_needs_keyframe(&recorder->ring))
        snw_log_keyframe(recorder);
    snw_log_item(recorder, SNW_LOGGED_UPDATE, 0, &dt, dt != recorder->dt ? sizeof dt : 0);
    recorder->dt = dt;
    recorder->now.frame++;
    recorder->now.ticks += snw_ticks(dt);
    snw_flush_block(recorder); // so that a crash in this update leaves its inputs behind
}

static void log_answers(snw_recorder *recorder, int32_t number) {
    snw_recorded *track = &recorder->tracks[number];
    snw_found found;
    if (track->graph->probe_count == 0 || !snw_find_recorded(recorder, track, &found))
        return;
    const snw_ground_probe *probes = snw_answered_probes(recorder->world, found.pool, found.index);
    for (int32_t i = 0; probes && i < track->graph->probe_count; i++) {
        if (!probes[i].hit)
            continue;
        const snw_logged_answer answer = {.point = probes[i].point, .normal = probes[i].normal};
        switch_track(recorder, number);
        log_changes(recorder, SNW_LOGGED_PROBE, (uint32_t)i, &track->answers[i], &answer, SNW_ANSWER_WORDS);
    }
}

void snw_log_evaluation(snw_recorder *recorder, float ahead) {
    for (int32_t track = 0; track < recorder->track_count; track++)
        snw_log_presence(recorder, track);
    if (recorder->world->has_probes) {
        snw_log_item(recorder, SNW_LOGGED_PROBES, 0, NULL, 0);
        for (int32_t track = 0; track < recorder->track_count; track++)
            log_answers(recorder, track);
    }
    snw_log_item(recorder, SNW_LOGGED_EVALUATE, 0, &ahead, ahead != 0 ? sizeof ahead : 0);
}
