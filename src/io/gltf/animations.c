// Each animation becomes a clip, and each of its channels a track, or one for each morph weight.
#include "io/gltf/reader.h"

#include <string.h>

static int32_t find_word(const char *word, const char *const *words, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return SNW_NONE;
}

static void add_track(gltf_reader *reader, snw_scene_clip *clip, snw_track track) {
    snw_track *slot = SNW_PUSH(reader->import->arena, snw_track, clip->tracks, clip->track_count);
    if (slot)
        *slot = track;
}

static void add_weight_tracks(gltf_reader *reader, snw_scene_clip *clip, snw_track track, const gltf_node *node) {
    size_t count = (size_t)track.key_count * (track.interpolation == SNW_CUBIC ? 3 : 1);
    const float *interleaved = track.values;
    for (int32_t i = 0; i < node->channel_count && !reader->failed; i++) {
        float *values = snw_gltf_allocate(reader, count, sizeof *values);
        for (size_t j = 0; values && j < count; j++)
            values[j] = interleaved[j * (size_t)node->channel_count + (size_t)i];
        track.target = node->first_channel + i;
        track.values = values;
        add_track(reader, clip, track);
    }
}

static void read_channel(gltf_reader *reader, const gltf_value *channel, const gltf_value *samplers,
                         snw_scene_clip *clip) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    static const int32_t widths[] = {3, 4, 3, 1};
    gltf_value target = snw_gltf_member(channel, "target");
    gltf_value node = snw_gltf_follow(reader, snw_gltf_member(&target, "node"), &reader->nodes, false);
    gltf_value sampler = snw_gltf_follow(reader, snw_gltf_member(channel, "sampler"), samplers, true);
    const char *path = snw_gltf_string(reader, &target, "path", "");
    int32_t kind = find_word(path, paths, 4), key_count = -1;
    int32_t interpolation = find_word(snw_gltf_string(reader, &sampler, "interpolation", "LINEAR"), interpolations, 3);
    if (interpolation == SNW_NONE)
        snw_gltf_fail(reader, &sampler, SNW_ERROR_DATA, "its interpolation must be LINEAR, STEP or CUBICSPLINE");
    const float *times = snw_gltf_read_floats(reader, snw_gltf_member(&sampler, "input"), 1, &key_count);
    if (!times || !key_count)
        return;
    clip->duration = SNW_MAX(clip->duration, times[key_count - 1]);
    if (kind == SNW_NONE)
        snw_import_warn(reader->import, "animations[%d].channels[%d]: a \"%s\" channel is left out",
                        samplers->parent->index, channel->index, path);
    const gltf_node *state = node.json ? &reader->node_states[node.index] : NULL;
    if (kind == SNW_NONE || !state || state->scene_node == SNW_NONE ||
        (kind == SNW_TRACK_CHANNEL && !state->channel_count))
        return;
    int64_t needed = (int64_t)key_count * (interpolation == SNW_CUBIC ? 3 : 1);
    int32_t count = (int32_t)SNW_MIN(needed * (kind == SNW_TRACK_CHANNEL ? state->channel_count : 1), INT32_MAX);
    snw_track track = {(snw_track_kind)kind,
                       (snw_interpolation)interpolation,
                       state->scene_node,
                       key_count,
                       times,
                       snw_gltf_read_floats(reader, snw_gltf_member(&sampler, "output"), widths[kind], &count)};
    if (track.values && kind == SNW_TRACK_CHANNEL)
        add_weight_tracks(reader, clip, track, state);
    else if (track.values)
        add_track(reader, clip, track);
}

void snw_gltf_read_animations(gltf_reader *reader) {
    snw_scene *scene = reader->scene;
    scene->clips = snw_gltf_allocate(reader, json_array_size(reader->animations.json), sizeof(snw_scene_clip));
    for (int32_t i = 0; i < snw_gltf_length(&reader->animations) && !reader->failed; i++) {
        gltf_value animation = snw_gltf_item(&reader->animations, i);
        gltf_value channels = snw_gltf_array(reader, &animation, "channels");
        gltf_value samplers = snw_gltf_array(reader, &animation, "samplers");
        snw_scene_clip *clip = &scene->clips[scene->clip_count++];
        clip->name = snw_arena_string(reader->import->arena, snw_gltf_string(reader, &animation, "name", ""));
        for (int32_t j = 0; j < snw_gltf_length(&channels) && !reader->failed; j++) {
            gltf_value channel = snw_gltf_item(&channels, j);
            read_channel(reader, &channel, &samplers, clip);
        }
    }
}
