// A clip becomes an animation whose samplers are all linear, and all share one list of times.
#include "io/gltf/writer.h"
#include "io/load/text.h"
#include "io/scene/samples.h"

#include <string.h>

typedef struct animation_builder {
    glb_writer *writer;
    json_t *animation;
    snw_arena scratch; // freed after each clip, as its samples can be far larger than what is written
    snw_samples samples;
    int32_t times; // their accessor
} animation_builder;

static int32_t add_floats(glb_writer *writer, const void *items, int32_t count, int32_t width) {
    return snw_glb_add_accessor(
        writer, (glb_elements){.items = items, .count = count, .width = width, .component = GLTF_FLOAT});
}

static void add_channel(animation_builder *builder, int32_t node, snw_track_kind kind, int32_t values) {
    json_t *sampler = json_pack("{s:i, s:i}", "input", builder->times, "output", values);
    int32_t index = snw_glb_append(builder->writer, builder->animation, "samplers", sampler);
    json_t *target = json_pack("{s:i, s:s}", "node", node, "path", snw_gltf_path_name(kind));
    json_t *channel = json_pack("{s:i, s:o}", "sampler", index, "target", target);
    snw_glb_append(builder->writer, builder->animation, "channels", channel);
}

static void write_joint_track(animation_builder *builder, int32_t joint, snw_track_kind kind) {
    const snw_samples *samples = &builder->samples;
    size_t size = snw_value_size(kind);
    uint8_t *values = snw_arena_allocate(&builder->scratch, (size_t)samples->count, size);
    if (!values)
        return;
    for (int32_t key = 0; key < samples->count; key++) {
        const uint8_t *local = (const uint8_t *)snw_sampled_local(samples, joint, key);
        memcpy(values + (size_t)key * size, local + snw_offset_in_transform(kind), size);
    }
    add_channel(builder, joint, kind,
                add_floats(builder->writer, values, samples->count, (int32_t)snw_kind_width(kind)));
}

// glTF animates all of a mesh's morph weights together, key after key.
static void write_morph_weights(animation_builder *builder, int32_t mesh_index) {
    glb_writer *writer = builder->writer;
    const snw_samples *samples = &builder->samples;
    const snw_mesh_desc *mesh = snw_mesh_data(writer->model->meshes[mesh_index]);
    float *values =
        snw_arena_allocate(&builder->scratch, (size_t)samples->count, (size_t)mesh->morph_count * sizeof *values);
    if (!values)
        return;
    size_t count = 0;
    bool moves = false;
    for (int32_t key = 0; key < samples->count; key++) {
        for (int32_t i = 0; i < mesh->morph_count; i++) {
            int32_t channel = mesh->morphs[i].channel;
            float weight = *snw_sampled_channel(samples, channel, key);
            moves |= weight != writer->skeleton->channels[channel].rest;
            values[count++] = weight;
        }
    }
    if (!moves)
        return;
    int32_t accessor = add_floats(writer, values, (int32_t)count, 1);
    add_channel(builder, snw_glb_mesh_node(writer, mesh_index), SNW_TRACK_CHANNEL, accessor);
}

// In the animation's extras, as a graph writes them. A sampler could not hold a jump, as its times must increase.
static void write_curves(animation_builder *builder, const snw_clip_info *info) {
    glb_writer *writer = builder->writer;
    if (info->curve_count == 0)
        return;
    json_t *curves = json_object();
    for (int32_t i = 0; i < info->curve_count; i++) {
        const snw_clip_curve *curve = &info->curves[i];
        const char *name = snw_valid_name(&writer->arena, curve->name);
        snw_glb_set(writer, curves, name, json_array());
        for (int32_t k = 0; k < curve->key_count; k++)
            snw_glb_append(writer, curves, name, snw_glb_floats(&curve->keys[k], 2));
    }
    snw_glb_set(writer, builder->animation, "extras", json_pack("{s:o}", "curves", curves));
}

static void write_samples(animation_builder *builder, const snw_clip_info *info) {
    glb_writer *writer = builder->writer;
    snw_samples *samples = &builder->samples;
    builder->animation = json_pack("{s:o}", "name", snw_glb_name(writer, info->name));
    if (samples->count == 1) // a lone key still has to give the duration
        samples->times[0] = info->duration;
    builder->times = add_floats(writer, samples->times, samples->count, 1);
    for (int32_t joint = 0; joint < writer->skeleton->joint_count; joint++)
        for (snw_track_kind kind = SNW_TRACK_TRANSLATION; kind <= SNW_TRACK_SCALE; kind++)
            if (snw_has_kind(samples->moved[joint], kind))
                write_joint_track(builder, joint, kind);
    for (int32_t i = 0; i < writer->model->mesh_count; i++)
        write_morph_weights(builder, i);
    if (!json_object_get(builder->animation, "channels")) // glTF has no empty animations
        write_joint_track(builder, 0, SNW_TRACK_TRANSLATION);
    write_curves(builder, info);
    snw_glb_append(writer, writer->root, "animations", builder->animation);
}

void snw_glb_write_animation(glb_writer *writer, const snw_clip *clip) {
    animation_builder builder = {.writer = writer, .scratch = snw_arena_make(&writer->arena.allocator)};
    if (snw_sample_clip(&builder.scratch, clip, SNW_AT_KEYS, &builder.samples))
        write_samples(&builder, snw_clip_data(clip));
    writer->arena.failed |= builder.scratch.failed;
    snw_arena_free(&builder.scratch);
}
