// A clip becomes an animation whose samplers are linear, and share one list of times. What stays still has one key.
#include "io/gltf/writer.h"
#include "io/load/text.h"
#include "io/scene/samples.h"
#include "sinew/avatar.h"

#include <string.h>

typedef struct animation_builder {
    glb_writer *writer;
    json_t *animation;
    glb_moved moved;
} animation_builder;

typedef struct sampler_keys {
    int32_t times, values; // accessors
} sampler_keys;

static int32_t add_floats(glb_writer *writer, const void *items, int32_t count, int32_t width) {
    return snw_glb_add_accessor(
        writer, (glb_elements){.items = items, .count = count, .width = width, .component = GLTF_FLOAT});
}

static int32_t add_times(glb_writer *writer, const float *times, int32_t count) {
    return snw_glb_add_accessor(
        writer,
        (glb_elements){.items = times, .count = count, .width = 1, .component = GLTF_FLOAT, .has_bounds = true});
}

static void add_channel(animation_builder *builder, json_t *target, sampler_keys keys, bool steps) {
    json_t *sampler = json_pack("{s:i, s:i}", "input", keys.times, "output", keys.values);
    if (steps)
        snw_glb_set(builder->writer, sampler, "interpolation", json_string("STEP"));
    int32_t index = snw_glb_append(builder->writer, builder->animation, "samplers", sampler);
    snw_glb_append(builder->writer, builder->animation, "channels",
                   json_pack("{s:i, s:o}", "sampler", index, "target", target));
}

static void add_joint_channel(animation_builder *builder, int32_t joint, snw_track_kind kind, sampler_keys keys) {
    glb_writer *writer = builder->writer;
    int32_t index = writer->node_of_joint[joint];
    json_t *node = snw_glb_node(writer, index);
    if (json_object_get(node, "matrix")) { // which an animated node may not have
        const snw_transform *rest = &writer->skeleton->joints[joint].rest;
        json_object_del(node, "matrix");
        snw_glb_set(writer, node, "translation", snw_glb_floats(&rest->translation, 3));
        snw_glb_set(writer, node, "rotation", snw_glb_floats(&rest->rotation, 4));
        snw_glb_set(writer, node, "scale", snw_glb_floats(&rest->scale, 3));
    }
    add_channel(builder, json_pack("{s:i, s:s}", "node", index, "path", snw_gltf_path_name(kind)), keys, false);
}

// `values` has all of the target's channels, key after key.
static int32_t add_float_values(glb_writer *writer, const glb_floats *target, const float *values, int32_t key_count) {
    if (!target->is_visibility)
        return add_floats(writer, values, key_count * target->count, 1);
    uint8_t *flags = SNW_NEW(&writer->arena, uint8_t, key_count);
    if (!flags)
        return 0;
    for (int32_t key = 0; key < key_count; key++)
        flags[key] = values[key] >= 0.5f;
    return snw_glb_add_accessor(
        writer, (glb_elements){.items = flags, .count = key_count, .width = 1, .component = GLTF_UNSIGNED_BYTE});
}

static json_t *make_float_target(glb_writer *writer, const glb_floats *target) {
    if (!target->is_visibility)
        return json_pack("{s:i, s:s}", "node", target->node, "path", snw_gltf_path_name(SNW_TRACK_CHANNEL));
    char pointer[80];
    snw_format(pointer, sizeof pointer, "/nodes/%d/" GLTF_VISIBILITY_PATH, target->node);
    snw_glb_declare(writer, "extensionsUsed", "KHR_animation_pointer");
    return json_pack("{s:s, s:{s:{s:s}}}", "path", "pointer", "extensions", "KHR_animation_pointer", "pointer",
                     pointer);
}

static bool moves_any(const glb_floats *target, const bool *moved_channels) {
    for (int32_t i = 0; i < target->count; i++)
        if (moved_channels[target->channels[i]])
            return true;
    return false;
}

// The keys of one clip.
typedef struct clip_keys {
    snw_arena scratch; // freed after each clip, as its samples can be far larger than what is written
    snw_samples samples;
    int32_t times;     // their accessor
    int32_t last_time; // an accessor of that alone, or SNW_NONE until something stays still
} clip_keys;

// A lone key comes last, so that it gives the duration even if nothing moves.
static int32_t times_for(glb_writer *writer, clip_keys *keys, int32_t count) {
    int32_t *accessor = count == 1 ? &keys->last_time : &keys->times;
    if (*accessor == SNW_NONE)
        *accessor = add_times(writer, keys->samples.times + keys->samples.count - count, count);
    return *accessor;
}

// 1 if the keys, of `size` bytes each, are all the same.
static int32_t count_needed_keys(const void *values, int32_t count, size_t size) {
    return memcmp(values, (const uint8_t *)values + size, (size_t)(count - 1) * size) == 0 ? 1 : count;
}

static void write_joint_track(animation_builder *builder, clip_keys *keys, int32_t joint, snw_track_kind kind) {
    const snw_samples *samples = &keys->samples;
    size_t size = snw_value_size(kind);
    uint8_t *values = snw_arena_allocate(&keys->scratch, (size_t)samples->count, size);
    if (!values)
        return;
    for (int32_t key = 0; key < samples->count; key++) {
        const uint8_t *local = (const uint8_t *)snw_sampled_local(samples, joint, key);
        memcpy(values + (size_t)key * size, local + snw_offset_in_transform(kind), size);
    }
    int32_t count = count_needed_keys(values, samples->count, size);
    sampler_keys written = {.times = times_for(builder->writer, keys, count)};
    written.values = add_floats(builder->writer, values, count, (int32_t)snw_kind_width(kind));
    add_joint_channel(builder, joint, kind, written);
    builder->moved.joints[joint] |= (uint8_t)(1 << kind);
}

// glTF animates all of a mesh's morph weights together.
static void write_float_track(animation_builder *builder, clip_keys *keys, const glb_floats *target) {
    glb_writer *writer = builder->writer;
    const snw_samples *samples = &keys->samples;
    size_t size = (size_t)target->count * sizeof(float);
    float *values = snw_arena_allocate(&keys->scratch, (size_t)samples->count, size);
    if (!values)
        return;
    float *next = values;
    for (int32_t key = 0; key < samples->count; key++) {
        for (int32_t i = 0; i < target->count; i++) {
            int32_t channel = target->channels[i];
            *next = *snw_sampled_channel(samples, channel, key);
            builder->moved.channels[channel] |= *next++ != writer->skeleton->channels[channel].rest;
        }
    }
    if (!moves_any(target, builder->moved.channels))
        return;
    int32_t count = count_needed_keys(values, samples->count, size);
    sampler_keys written = {.times = times_for(writer, keys, count)};
    written.values = add_float_values(writer, target, values, count);
    add_channel(builder, make_float_target(writer, target), written, target->is_visibility);
}

// glTF animates only morphs, so what a clip does to an avatar's expressions is added to those.
static void add_expressions_to_morphs(clip_keys *keys, const snw_skeleton *skeleton) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    if (!rig->avatar || !snw_samples_move_channels(&keys->samples, rig))
        return;
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    keys->scratch.failed |= !pose;
    for (int32_t key = 0; pose && key < keys->samples.count; key++) {
        for (int32_t c = 0; c < rig->channel_count; c++)
            snw_pose_set_channel(pose, c, *snw_sampled_channel(&keys->samples, c, key));
        snw_pose_apply_expressions(pose);
        for (int32_t c = 0; c < rig->channel_count; c++)
            *snw_sampled_channel(&keys->samples, c, key) = snw_pose_channels(pose)[c];
    }
    snw_pose_destroy(pose);
}

static void write_tracks(animation_builder *builder, const snw_clip *clip) {
    glb_writer *writer = builder->writer;
    clip_keys keys = {.scratch = snw_arena_make(&writer->arena.allocator), .times = SNW_NONE, .last_time = SNW_NONE};
    if (snw_sample_clip(&keys.scratch, clip, SNW_AT_KEYS, &keys.samples)) {
        if (keys.samples.count == 1)
            keys.samples.times[0] = snw_clip_data(clip)->duration;
        add_expressions_to_morphs(&keys, snw_clip_data(clip)->skeleton);
        for (int32_t joint = 0; joint < writer->skeleton->joint_count; joint++)
            for (snw_track_kind kind = SNW_TRACK_TRANSLATION; kind <= SNW_TRACK_SCALE; kind++)
                if (snw_has_kind(keys.samples.moved[joint], kind))
                    write_joint_track(builder, &keys, joint, kind);
        for (int32_t i = 0; i < writer->float_count; i++)
            write_float_track(builder, &keys, &writer->floats[i]);
        if (!json_object_get(builder->animation, "channels")) // glTF has no empty animations
            write_joint_track(builder, &keys, 0, SNW_TRACK_TRANSLATION);
    }
    writer->arena.failed |= keys.scratch.failed;
    snw_arena_free(&keys.scratch);
}

// As a graph writes them. A sampler could not hold a jump, as its times must increase.
static void write_curves(glb_writer *writer, const snw_clip_info *info, json_t *extras) {
    for (int32_t i = 0; i < info->curve_count; i++) {
        const snw_clip_curve *curve = &info->curves[i];
        json_t *curves = snw_glb_member(writer, extras, "curves");
        const char *name = snw_valid_name(&writer->arena, curve->name);
        snw_glb_set(writer, curves, name, json_array());
        for (int32_t k = 0; k < curve->key_count; k++)
            snw_glb_append(writer, curves, name, snw_glb_floats(&curve->keys[k], 2));
    }
}

static json_t *make_instant(glb_writer *writer, const char *name, float time) {
    return json_pack("{s:o, s:f}", "name", snw_glb_name(writer, name), "time", (double)time);
}

static json_t *make_event(glb_writer *writer, const snw_clip_info *info, int32_t index) {
    const snw_clip_event *event = &info->events[index];
    snw_payload payload = info->payloads ? info->payloads[index] : (snw_payload){0};
    json_t *object = make_instant(writer, event->name, event->time);
    if (event->duration != 0)
        snw_glb_set(writer, object, "duration", json_real(event->duration));
    if (payload.number != 0)
        snw_glb_set(writer, object, "number", json_real(payload.number));
    if (payload.text)
        snw_glb_set(writer, object, "text", snw_glb_name(writer, payload.text));
    return object;
}

static void write_extras(glb_writer *writer, const snw_clip_info *info, json_t *animation) {
    if (info->event_count == 0 && info->marker_count == 0 && info->curve_count == 0 && info->loop_start == 0)
        return;
    json_t *extras = snw_glb_member(writer, animation, "extras");
    write_curves(writer, info, extras);
    for (int32_t i = 0; i < info->event_count; i++)
        snw_glb_append(writer, extras, "events", make_event(writer, info, i));
    for (int32_t i = 0; i < info->marker_count; i++)
        snw_glb_append(writer, extras, "markers", make_instant(writer, info->markers[i].name, info->markers[i].time));
    if (info->loop_start > 0)
        snw_glb_set(writer, extras, "loop_start", json_real(info->loop_start));
}

// Many players leave a node as the last clip left it. So each clip keys, at rest, whatever only other clips move.
static void reset_joints(glb_writer *writer, animation_builder *builders, int32_t count, const glb_moved *by_any,
                         int32_t *start_time) {
    for (int32_t i = 0; i < writer->skeleton->joint_count * SNW_JOINT_TRACK_KINDS; i++) {
        int32_t joint = i / SNW_JOINT_TRACK_KINDS;
        snw_track_kind kind = (snw_track_kind)(i % SNW_JOINT_TRACK_KINDS);
        const uint8_t *rest = (const uint8_t *)&writer->skeleton->joints[joint].rest + snw_offset_in_transform(kind);
        int32_t values = SNW_NONE;
        for (int32_t b = 0; b < count && snw_has_kind(by_any->joints[joint], kind); b++) {
            if (snw_has_kind(builders[b].moved.joints[joint], kind))
                continue;
            if (*start_time == SNW_NONE)
                *start_time = add_times(writer, &(float){0}, 1);
            if (values == SNW_NONE)
                values = add_floats(writer, rest, 1, (int32_t)snw_kind_width(kind));
            add_joint_channel(&builders[b], joint, kind, (sampler_keys){.times = *start_time, .values = values});
        }
    }
}

static void reset_floats(glb_writer *writer, animation_builder *builders, int32_t count, const glb_floats *target,
                         int32_t *start_time) {
    float *rest = SNW_NEW(&writer->arena, float, target->count);
    if (!rest)
        return;
    for (int32_t i = 0; i < target->count; i++)
        rest[i] = writer->skeleton->channels[target->channels[i]].rest;
    int32_t values = SNW_NONE;
    for (int32_t b = 0; b < count; b++) {
        if (moves_any(target, builders[b].moved.channels))
            continue;
        if (*start_time == SNW_NONE)
            *start_time = add_times(writer, &(float){0}, 1);
        if (values == SNW_NONE)
            values = add_float_values(writer, target, rest, 1);
        add_channel(&builders[b], make_float_target(writer, target),
                    (sampler_keys){.times = *start_time, .values = values}, target->is_visibility);
    }
}

static void write_animation(glb_writer *writer, const snw_clip *clip, animation_builder *builder,
                            const glb_moved *by_any) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    const snw_clip_info *info = snw_clip_data(clip);
    int32_t index = snw_glb_append(writer, writer->root, "animations",
                                   json_pack("{s:o}", "name", snw_glb_name(writer, info->name)));
    *builder =
        (animation_builder){.writer = writer,
                            .animation = json_array_get(json_object_get(writer->root, "animations"), (size_t)index),
                            .moved.joints = SNW_NEW(&writer->arena, uint8_t, skeleton->joint_count)};
    builder->moved.channels = SNW_NEW(&writer->arena, bool, skeleton->channel_count);
    if (writer->arena.failed)
        return;
    write_tracks(builder, clip);
    write_extras(writer, info, builder->animation);
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        by_any->joints[i] |= builder->moved.joints[i];
    for (int32_t i = 0; i < skeleton->channel_count; i++)
        by_any->channels[i] |= builder->moved.channels[i];
}

void snw_glb_write_animations(glb_writer *writer, const snw_clip *const *clips, int32_t count, const glb_moved *moved) {
    animation_builder *builders = SNW_NEW(&writer->arena, animation_builder, count);
    for (int32_t i = 0; i < count && !writer->arena.failed; i++)
        write_animation(writer, clips[i], &builders[i], moved);
    if (writer->arena.failed)
        return;
    int32_t start_time = SNW_NONE;
    reset_joints(writer, builders, count, moved, &start_time);
    for (int32_t i = 0; i < writer->float_count; i++)
        if (moves_any(&writer->floats[i], moved->channels))
            reset_floats(writer, builders, count, &writer->floats[i], &start_time);
}
