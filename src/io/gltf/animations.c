// Each animation becomes a clip, and each of its channels a track, or one for each morph weight. In glTF a "channel"
// joins a sampler to a node's property. It is not one of a skeleton's channels, which here are always morph weights.
#include "io/gltf/reader.h"

#include <string.h>

// SNW_NONE for a path that moves nothing which sinew keeps.
static int32_t kind_of_path(const char *path) {
    for (snw_track_kind kind = SNW_TRACK_TRANSLATION; kind <= SNW_TRACK_CHANNEL; kind++)
        if (strcmp(path, snw_gltf_path_name(kind)) == 0)
            return (int32_t)kind;
    return SNW_NONE;
}

static snw_interpolation read_interpolation(gltf_reader *reader, const gltf_value *sampler) {
    const char *name = snw_gltf_string(reader, sampler, "interpolation", "LINEAR");
    if (strcmp(name, "STEP") == 0)
        return SNW_STEP;
    if (strcmp(name, "CUBICSPLINE") == 0)
        return SNW_CUBIC;
    if (strcmp(name, "LINEAR") != 0)
        snw_gltf_fail(reader, sampler, SNW_ERROR_DATA, "its interpolation must be LINEAR, STEP or CUBICSPLINE");
    return SNW_LINEAR;
}

static void add_track(gltf_reader *reader, snw_scene_clip *clip, snw_track track) {
    snw_track *added = SNW_PUSH(reader->import->arena, snw_track, clip->tracks, clip->track_count);
    if (added)
        *added = track;
}

// `interleaved` has, for each of its values, the weight of every morph of the node in turn.
static void add_weight_tracks(gltf_reader *reader, snw_scene_clip *clip, snw_track interleaved, const gltf_node *node) {
    size_t count = (size_t)interleaved.key_count * snw_values_per_key(interleaved.interpolation);
    for (int32_t morph = 0; morph < node->channel_count; morph++) {
        float *values = snw_gltf_allocate(reader, count, sizeof *values);
        if (!values)
            return;
        for (size_t i = 0; i < count; i++)
            values[i] = interleaved.values[i * (size_t)node->channel_count + (size_t)morph];
        snw_track track = interleaved;
        track.target = node->first_channel + morph;
        track.values = values;
        add_track(reader, clip, track);
    }
}

// Gives `track` its target and values, and adds it.
static void read_output(gltf_reader *reader, const gltf_value *sampler, const gltf_node *node, snw_track track,
                        snw_scene_clip *clip) {
    bool is_weights = track.kind == SNW_TRACK_CHANNEL;
    if (node->scene_node == SNW_NONE || (is_weights && node->channel_count == 0))
        return;
    int64_t needed = track.key_count * (int64_t)snw_values_per_key(track.interpolation);
    if (is_weights)
        needed *= node->channel_count;
    int32_t count = (int32_t)SNW_MIN(needed, INT32_MAX);
    track.target = node->scene_node;
    track.values =
        snw_gltf_read_floats(reader, snw_gltf_member(sampler, "output"), (int32_t)snw_kind_width(track.kind), &count);
    if (!track.values)
        return;
    if (is_weights)
        add_weight_tracks(reader, clip, track, node);
    else
        add_track(reader, clip, track);
}

static void read_channel(gltf_reader *reader, const gltf_value *channel, const gltf_value *samplers,
                         snw_scene_clip *clip) {
    gltf_value target = snw_gltf_member(channel, "target");
    gltf_value node = snw_gltf_follow_optional(reader, snw_gltf_member(&target, "node"), &reader->nodes);
    gltf_value sampler = snw_gltf_follow(reader, snw_gltf_member(channel, "sampler"), samplers);
    const char *path = snw_gltf_string(reader, &target, "path", "");
    snw_track track = {.interpolation = read_interpolation(reader, &sampler), .key_count = GLTF_ANY_COUNT};
    track.times = snw_gltf_read_floats(reader, snw_gltf_member(&sampler, "input"), 1, &track.key_count);
    if (!track.times || track.key_count == 0)
        return;
    // Even a channel that is left out counts toward the clip's length.
    clip->duration = SNW_MAX(clip->duration, track.times[track.key_count - 1]);
    if (strcmp(path, "pointer") == 0 && snw_gltf_read_pointed_curve(reader, &target, &sampler, track, clip))
        return;
    int32_t kind = kind_of_path(path);
    if (kind == SNW_NONE) {
        snw_import_warn(reader->import, "animations[%d].channels[%d]: a \"%s\" channel is left out",
                        samplers->parent->index, channel->index, path);
        return;
    }
    track.kind = (snw_track_kind)kind;
    if (!node.json)
        return;
    const gltf_node *loaded = &reader->loaded_nodes[node.index];
    if (track.kind == SNW_TRACK_CHANNEL && loaded->scene_node != SNW_NONE && loaded->channel_count == 0)
        snw_import_warn(reader->import,
                        "animations[%d].channels[%d]: the morph weights of \"%s\" are left out, as it has no mesh "
                        "with morphs to name them; export the clip with its mesh",
                        samplers->parent->index, channel->index, reader->scene->nodes[loaded->scene_node].name);
    read_output(reader, &sampler, loaded, track, clip);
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
        snw_gltf_read_listed_curves(reader, &animation, clip);
        for (int32_t j = 0; j < snw_gltf_length(&channels) && !reader->failed; j++) {
            gltf_value channel = snw_gltf_item(&channels, j);
            read_channel(reader, &channel, &samplers, clip);
        }
    }
}
