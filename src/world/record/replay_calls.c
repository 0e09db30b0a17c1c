// Making again the calls that one instance was given. Indices go by way of names, so that they suit another graph. One
// that names nothing there is SNW_NONE, and its call is refused.
#include "world/record/replay.h"

#include "sinew/proportions.h"
#include "sinew/snapshot.h"
#include "world/misuse.h"

typedef struct replayed_call {
    snw_replay *replay;
    snw_world *world;
    snw_replayed *track;
    snw_instance instance;
    int32_t index;
    snw_stream *payload;
} replayed_call;

static int32_t played_layer(const snw_replayed *track, int32_t layer) {
    const char *name = snw_graph_layer_name(track->recorded, layer);
    return name ? snw_graph_find_layer(track->played, name) : SNW_NONE;
}

static int32_t played_state(const snw_replayed *track, int32_t state) {
    const snw_state_info *info = snw_graph_state_data(track->recorded, state);
    if (!info || track->played == track->recorded)
        return info ? state : SNW_NONE;
    return snw_graph_find_state(track->played, snw_graph_layer_name(track->recorded, info->layer), info->name);
}

static snw_slot played_slot(const replayed_call *c) {
    const char *name = snw_graph_slot_name(c->track->recorded, (snw_slot){c->index});
    return name ? snw_graph_find_slot(c->track->played, name) : (snw_slot){SNW_NONE};
}

static float read_float(const replayed_call *c) {
    float value;
    SNW_STREAM(c->payload, value);
    return value;
}

static snw_curve read_curve(uint32_t curve) {
    return curve == SNW_CURVE_SMOOTH ? SNW_CURVE_SMOOTH : SNW_CURVE_LINEAR;
}

// Returns its size, or 0 if it is not of the size that this release gives the graph.
static size_t read_snapshot(snw_stream *payload, uint8_t *out, size_t capacity) {
    uint32_t word_count;
    SNW_STREAM(payload, word_count);
    size_t size = (size_t)word_count * sizeof(uint32_t);
    bool fits = word_count <= capacity / sizeof(uint32_t);
    memset(out, 0, capacity);
    for (uint64_t word = 0; word < word_count && !payload->failed;) {
        snw_word_run run;
        SNW_STREAM(payload, run);
        size_t run_size = run.others * sizeof(uint32_t);
        word += (uint64_t)run.zeros + run.others;
        snw_stream_require(payload, word <= word_count && run_size <= payload->size - payload->position);
        if (payload->failed)
            return 0;
        if (fits)
            memcpy(out + word * sizeof(uint32_t) - run_size, payload->bytes + payload->position, run_size);
        payload->position += run_size;
    }
    return fits ? size : 0;
}

static void load_saved_state(const replayed_call *c) {
    const snw_stream *rest = c->payload;
    snw_load_state(c->world, c->instance, rest->bytes + rest->position, rest->size - rest->position, NULL);
}

static bool has_snapshot_already(const replayed_call *c, size_t size) {
    snw_replay *replay = c->replay;
    size_t own_size = snw_snapshot(c->world, c->instance, replay->snapshots[1], replay->snapshot_capacity);
    return size == own_size && memcmp(replay->snapshots[0], replay->snapshots[1], size) == 0;
}

static bool restore_snapshot(const replayed_call *c, size_t size) {
    return snw_restore(c->world, c->instance, c->replay->snapshots[0], size, NULL) == SNW_OK;
}

// The snapshot is exact, but does not fit a graph that has been edited, or another release.
static void put_state(const replayed_call *c, size_t size, uint64_t seed) {
    if (restore_snapshot(c, size))
        return;
    if (c->index == SNW_STATE_SPAWNED)
        snw_set_seed(c->world, c->instance, seed);
    else
        load_saved_state(c);
}

// A keyframe does not match a replay that is under way. Another graph is free to differ, and so is whatever follows it.
static void correct_straying(const replayed_call *c, size_t size) {
    snw_replay_info *info = &c->replay->info;
    if (c->track->played != c->track->recorded || !restore_snapshot(c, size) || c->replay->replaced)
        return;
    if (info->strayed_at == SNW_NONE || info->frame < info->strayed_at) // a seek may have found a later one first
        info->strayed_at = info->frame;
}

// An instance that has the state already is left alone, since a restore would lose the events that a mix or a load has
// left to be told.
static void replay_state(const replayed_call *c) {
    snw_replay *replay = c->replay;
    uint64_t seed;
    SNW_STREAM(c->payload, seed);
    size_t size = read_snapshot(c->payload, replay->snapshots[0], replay->snapshot_capacity);
    if (c->payload->failed)
        return;
    if (c->index == SNW_STATE_LOADED)
        load_saved_state(c);
    if (has_snapshot_already(c, size))
        return;
    if (replay->is_starting || c->index >= SNW_STATE_RESTORED)
        put_state(c, size, seed);
    else
        correct_straying(c, size);
}

static void replay_body(const replayed_call *c) {
    uint64_t key;
    SNW_STREAM(c->payload, key);
    const snw_skeleton_desc *rig = &c->track->recorded->skeleton->data;
    snw_arena scratch = snw_arena_make(&c->replay->arena.allocator);
    snw_joint_proportions *joints =
        SNW_NEW(&scratch, snw_joint_proportions, c->payload->size / sizeof(snw_logged_measure));
    snw_proportions_desc desc = {.size = sizeof desc, .name = "recorded", .joints = joints};
    while (joints && !c->payload->failed && !snw_stream_is_at_end(c->payload)) {
        snw_logged_measure measure;
        SNW_STREAM(c->payload, measure);
        const char *joint = snw_is_index(measure.joint, rig->joint_count) ? rig->joints[measure.joint].name : NULL;
        if (joint && !c->payload->failed)
            joints[desc.joint_count++] = (snw_joint_proportions){joint, measure.length, measure.width, measure.size};
    }
    if (c->index != 0 && key != 0)
        snw_set_keyed_proportions(c->world, c->track->played, key, &desc, NULL);
    snw_use_proportions(c->world, c->instance, key != 0 ? (snw_name_id){key} : snw_id_of(SNW_NO_PROPORTIONS));
    snw_arena_free(&scratch);
}

static void replay_param(const replayed_call *c) {
    const snw_param_info *info = snw_graph_param_data(c->track->recorded, c->index);
    if (!info)
        return;
    int32_t param = snw_graph_find_param(c->track->played, info->name);
    snw_vec3 value = {0};
    snw_stream_bytes(c->payload, &value, SNW_MIN(c->payload->size, sizeof value));
    if (info->type == SNW_PARAM_FLOAT)
        snw_set_float(c->world, c->instance, param, value.x);
    else if (info->type == SNW_PARAM_BOOL)
        snw_set_bool(c->world, c->instance, param, value.x != 0);
    else if (info->type == SNW_PARAM_VEC3)
        snw_set_vec3(c->world, c->instance, param, value);
    else
        snw_trigger(c->world, c->instance, param);
}

static void read_changes(const replayed_call *c, void *words, int32_t word_count) {
    for (int32_t i = 0; i < word_count; i++)
        if (c->index >> i & 1)
            snw_stream_bytes(c->payload, (uint8_t *)words + (size_t)i * sizeof(uint32_t), sizeof(uint32_t));
}

// A keyframe only repeats the last placement, which another graph may have moved since.
static void replay_placement(const replayed_call *c) {
    snw_replay *replay = c->replay;
    read_changes(c, &c->track->placement, SNW_PLACEMENT_WORDS);
    if (replay->is_in_keyframe && !replay->is_starting)
        return;
    if (snw_set_placement(c->world, c->instance, &c->track->placement) == SNW_OK)
        replay->placements[replay->current_track] = c->track->placement;
}

static void replay_probe(const replayed_call *c) {
    int32_t number = c->index >> SNW_ANSWER_WORDS;
    if (number >= c->track->recorded->probe_count)
        return;
    snw_logged_answer *answer = &c->track->answers[number];
    read_changes(c, answer, SNW_ANSWER_WORDS);
    snw_found found;
    if (number >= c->track->played->probe_count || !snw_find(c->world, c->instance, &found))
        return;
    snw_ground_probe *probes = snw_answered_probes(c->world, found.pool, found.index);
    if (probes) {
        probes[number].hit = true;
        probes[number].point = answer->point;
        probes[number].normal = answer->normal;
    }
}

static void replay_command(const replayed_call *c) {
    snw_logged_command command;
    SNW_STREAM(c->payload, command);
    int32_t state = played_state(c->track, c->index);
    if (command.is_queued)
        snw_queue(c->world, c->instance, state, command.fade);
    else
        snw_play_state(c->world, c->instance, state,
                       SNW_DESC(snw_play_desc, .fade = command.fade, .start = command.start,
                                .curve = read_curve(command.curve), .is_inertial = command.is_inertial != 0,
                                .sync = command.syncs != 0, .restart = command.restarts != 0));
}

// These two calls take SNW_NONE for all layers, so a layer that has gone must not reach them.
static void replay_layer_call(const replayed_call *c, snw_status (*call)(snw_world *, snw_instance, int32_t, float)) {
    int32_t layer = c->index == 0 ? SNW_ALL_LAYERS : played_layer(c->track, c->index - 1);
    if (layer != SNW_NONE)
        call(c->world, c->instance, layer, read_float(c));
}

static void replay_shot(const replayed_call *c) {
    snw_logged_shot shot;
    SNW_STREAM(c->payload, shot);
    snw_play_shot(c->world, c->instance, played_slot(c),
                  SNW_DESC(snw_shot_desc, .clip = {shot.clip}, .fade_in = shot.fade_in, .fade_out = shot.fade_out,
                           .start = shot.start, .speed = SNW_LITERAL(shot.speed, 0, 0), .loop_start = shot.loop_start,
                           .loop_end = shot.loop_end, .curve = read_curve(shot.curve),
                           .is_inertial = shot.is_inertial != 0));
}

static void replay_mix(const replayed_call *c) {
    snw_logged_mix mix;
    SNW_STREAM(c->payload, mix);
    snw_mixed_clip clips[SNW_MAX_MIXED_CLIPS];
    snw_mix_desc desc = {.size = sizeof desc, .clips = clips, .fade = mix.fade, .curve = read_curve(mix.curve)};
    for (; desc.clip_count < SNW_MAX_MIXED_CLIPS && !snw_stream_is_at_end(c->payload); desc.clip_count++)
        SNW_STREAM(c->payload, clips[desc.clip_count]);
    snw_play_mix(c->world, c->instance, played_slot(c), &desc);
}

static void replay_follow(const replayed_call *c) {
    snw_replay *replay = c->replay;
    if (replay->is_in_keyframe && !replay->is_starting)
        return;
    snw_logged_follow follow;
    SNW_STREAM(c->payload, follow);
    int32_t layer = played_layer(c->track, c->index);
    snw_follow(c->world, c->instance, layer, NULL, NULL);
    if (c->payload->failed || !snw_is_index(follow.leader, replay->info.instance_count))
        return;
    const snw_replayed *leader = &replay->tracks[follow.leader];
    const snw_follow_desc *desc =
        SNW_DESC(snw_follow_desc, .leader = replay->info.instances[follow.leader],
                 .layer = played_layer(leader, follow.leader_layer), .copies_states = follow.copies_states != 0);
    if (snw_follow(c->world, c->instance, layer, desc, NULL) != SNW_OK)
        return;
    snw_link_data *link = &c->world->follows.items[c->world->follows.count - 1].link.data;
    link->catch_up = snw_clamp_ticks(follow.catch_up, 0, snw_ticks(SNW_MAX_STEP_SECONDS));
    link->seen_state = (int16_t)played_state(leader, follow.seen_state);
}

void snw_replay_call(snw_replay *replay, snw_logged_item *item) {
    const replayed_call c = {.replay = replay,
                             .world = replay->info.world,
                             .track = &replay->tracks[replay->current_track],
                             .instance = replay->info.instances[replay->current_track],
                             .index = item->index,
                             .payload = &item->payload};
    snw_logged_name name;
    switch (item->kind) {
    case SNW_LOGGED_STATE:
        replay_state(&c);
        break;
    case SNW_LOGGED_PRESENCE:
        snw_set_asleep(c.world, c.instance, (c.index & (SNW_IS_ASLEEP | SNW_HAS_LEFT)) != 0);
        snw_set_visible(c.world, c.instance, (c.index & SNW_IS_HIDDEN) == 0);
        if (c.index & SNW_HAS_LEFT)
            snw_end_follows_of(c.world, c.instance);
        break;
    case SNW_LOGGED_BODY:
        replay_body(&c);
        break;
    case SNW_LOGGED_PARAM:
        replay_param(&c);
        break;
    case SNW_LOGGED_PLACEMENT:
        replay_placement(&c);
        break;
    case SNW_LOGGED_PROBE:
        replay_probe(&c);
        break;
    case SNW_LOGGED_COMMAND:
        replay_command(&c);
        break;
    case SNW_LOGGED_SPEED:
        replay_layer_call(&c, snw_set_speed);
        break;
    case SNW_LOGGED_SEEK:
        replay_layer_call(&c, snw_seek);
        break;
    case SNW_LOGGED_SHOT:
        replay_shot(&c);
        break;
    case SNW_LOGGED_STOP:
        snw_stop_shot(c.world, c.instance, played_slot(&c), read_float(&c));
        break;
    case SNW_LOGGED_MIX:
        replay_mix(&c);
        break;
    case SNW_LOGGED_USE_SET:
        SNW_STREAM(c.payload, name);
        snw_use_set(c.world, c.instance, (snw_name_id){name.hash}, name.values[0]);
        break;
    case SNW_LOGGED_CHANNEL:
        SNW_STREAM(c.payload, name);
        snw_set_channel(c.world, c.instance, (snw_name_id){name.hash}, name.values[0], name.values[1]);
        break;
    case SNW_LOGGED_SEED:
        SNW_STREAM(c.payload, name.hash);
        snw_set_seed(c.world, c.instance, name.hash);
        break;
    case SNW_LOGGED_RESET_HISTORY:
        snw_reset_history(c.world, c.instance);
        break;
    case SNW_LOGGED_FOLLOW:
        replay_follow(&c);
        break;
    default:
        break;
    }
}
