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
static void add_weight_tracks(gltf_reader *reader, snw_scene_clip *clip, snw_track interleaved,
                              const snw_scene_node *node) {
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

// What a channel moves, by "node" and "path" or by a pointer such as "/nodes/3/weights/0".
typedef struct channel_target {
    int32_t node;     // in the scene, or SNW_NONE
    const char *path; // within the node
} channel_target;

// Reads the digits at `*text`, and moves past them. SNW_NONE unless they are a number below `count`.
static int32_t take_index(const char **text, int32_t count) {
    int64_t index = 0;
    const char *start = *text;
    for (; **text >= '0' && **text <= '9'; (*text)++) {
        index = 10 * index + (**text - '0');
        if (index >= count)
            return SNW_NONE;
    }
    return *text == start ? SNW_NONE : (int32_t)index;
}

static bool take_prefix(const char **text, const char *prefix) {
    if (strncmp(*text, prefix, strlen(prefix)) != 0)
        return false;
    *text += strlen(prefix);
    return true;
}

static channel_target read_target(gltf_reader *reader, const gltf_value *channel) {
    gltf_value target = snw_gltf_member(channel, "target");
    int32_t node = snw_gltf_follow_optional(reader, snw_gltf_member(&target, "node"), &reader->nodes).index;
    const char *path = snw_gltf_string(reader, &target, "path", "");
    const json_t *extension = json_object_get(json_object_get(target.json, "extensions"), "KHR_animation_pointer");
    const char *pointer = json_string_value(json_object_get(extension, "pointer"));
    if (pointer && strcmp(path, "pointer") == 0) {
        path = pointer;
        node = take_prefix(&path, "/nodes/") ? take_index(&path, snw_gltf_length(&reader->nodes)) : SNW_NONE;
        if (node == SNW_NONE || !take_prefix(&path, "/"))
            return (channel_target){.node = SNW_NONE, .path = pointer};
    }
    return (channel_target){.node = node == SNW_NONE ? SNW_NONE : reader->scene_nodes[node], .path = path};
}

// `repeats` is how many morph weights each value has.
static float *read_output(gltf_reader *reader, const gltf_value *sampler, const snw_track *track, int32_t repeats) {
    int64_t needed = track->key_count * (int64_t)snw_values_per_key(track->interpolation) * repeats;
    int32_t count = (int32_t)SNW_MIN(needed, INT32_MAX);
    return snw_gltf_read_floats(reader, snw_gltf_member(sampler, "output"), (int32_t)snw_kind_width(track->kind),
                                &count);
}

// A node gets this channel when a clip first shows or hides it.
static int32_t visibility_channel(gltf_reader *reader, snw_scene_node *node) {
    snw_scene *scene = reader->scene;
    if (node->visibility)
        return node->visibility - 1;
    char name[512];
    snw_format(name, sizeof name, "%.500s" GLTF_VISIBILITY_ENDING, node->name);
    snw_channel *channel = SNW_PUSH(reader->import->arena, snw_channel, scene->channels, scene->channel_count);
    if (!channel)
        return SNW_NONE;
    *channel = (snw_channel){.name = snw_arena_string(reader->import->arena, name), .rest = node->is_hidden ? 0 : 1};
    node->is_hidden = false;
    node->visibility = scene->channel_count;
    return node->visibility - 1;
}

static void read_visibility(gltf_reader *reader, const gltf_value *sampler, snw_scene_node *node, snw_track track,
                            snw_scene_clip *clip) {
    track.interpolation = SNW_STEP;
    float *values = read_output(reader, sampler, &track, 1);
    if (!values)
        return;
    for (int32_t i = 0; i < track.key_count; i++)
        values[i] = values[i] != 0 ? 1 : 0;
    track.values = values;
    track.target = visibility_channel(reader, node);
    add_track(reader, clip, track);
}

// Gives `track` its kind, target and values, and adds it. Returns false if the model has no such thing to move.
static bool read_track(gltf_reader *reader, const gltf_value *sampler, channel_target target, snw_track track,
                       snw_scene_clip *clip) {
    snw_scene_node *node = &reader->scene->nodes[target.node];
    const char *path = target.path;
    int32_t kind = kind_of_path(path);
    track.kind = kind == SNW_NONE ? SNW_TRACK_CHANNEL : (snw_track_kind)kind;
    if (track.kind != SNW_TRACK_CHANNEL) {
        track.target = target.node;
        track.values = read_output(reader, sampler, &track, 1);
        add_track(reader, clip, track);
    } else if (kind == SNW_TRACK_CHANNEL && node->channel_count > 0) {
        track.values = read_output(reader, sampler, &track, node->channel_count);
        add_weight_tracks(reader, clip, track, node);
    } else if (take_prefix(&path, "weights/")) {
        int32_t morph = take_index(&path, node->channel_count);
        if (morph == SNW_NONE || *path)
            return false;
        track.target = node->first_channel + morph;
        track.values = read_output(reader, sampler, &track, 1);
        add_track(reader, clip, track);
    } else if (take_prefix(&path, "extras/")) {
        snw_gltf_read_pointed_curve(reader, target.node, path, sampler, track, clip);
    } else if (strcmp(path, GLTF_VISIBILITY_PATH) == 0) {
        read_visibility(reader, sampler, node, track, clip);
    } else {
        return false;
    }
    return true;
}

static void read_channel(gltf_reader *reader, const gltf_value *channel, const gltf_value *samplers,
                         snw_scene_clip *clip) {
    channel_target target = read_target(reader, channel);
    gltf_value sampler = snw_gltf_follow(reader, snw_gltf_member(channel, "sampler"), samplers);
    snw_track track = {.interpolation = read_interpolation(reader, &sampler), .key_count = GLTF_ANY_COUNT};
    track.times = snw_gltf_read_floats(reader, snw_gltf_member(&sampler, "input"), 1, &track.key_count);
    if (!track.times || track.key_count == 0 || reader->import->arena->failed)
        return;
    // Even a channel that is left out counts toward the clip's length.
    clip->duration = SNW_MAX(clip->duration, track.times[track.key_count - 1]);
    if (target.node != SNW_NONE && read_track(reader, &sampler, target, track, clip))
        return;
    if (target.node != SNW_NONE && kind_of_path(target.path) == SNW_TRACK_CHANNEL) {
        snw_scene_leave_out(reader->import, reader->scene,
                            "morph weights that no mesh names; export the clip with its mesh",
                            reader->scene->nodes[target.node].name);
        return;
    }
    char name[128];
    if (target.node == SNW_NONE)
        snw_format(name, sizeof name, "%s", target.path);
    else
        snw_format(name, sizeof name, "%.40s.%s", reader->scene->nodes[target.node].name, target.path);
    snw_scene_leave_out(reader->import, reader->scene, "tracks with nothing to drive", name);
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
        snw_gltf_mend_flat_keys(reader, clip);
        snw_gltf_read_annotations(reader, &animation, clip);
    }
}
