#include "io/gltf/writer.h"

#include <string.h>

typedef struct animation {
    glb_writer *writer;
    snw_arena scratch;
    snw_samples samples;
    snw_output channels;
    int32_t input, track_count;
} animation;

static void write_track(animation *clip, int32_t node, const char *path, int32_t output) {
    const char *comma = clip->track_count ? "," : "";
    snw_output_format(&clip->writer->lists[GLB_ANIMATIONS], "%s{\"input\":%d,\"output\":%d}", comma, clip->input,
                      output);
    snw_output_format(&clip->channels, "%s{\"sampler\":%d,\"target\":{\"node\":%d,\"path\":\"%s\"}}", comma,
                      clip->track_count++, node, path);
}

static void write_part(animation *clip, int32_t joint, int32_t kind) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    size_t count = (size_t)clip->samples.count, size = (size_t)snw_part_width(kind) * sizeof(float);
    uint8_t *values = snw_arena_allocate(&clip->scratch, count, size);
    if (!values)
        return;
    for (size_t i = 0; i < count; i++)
        memcpy(values + i * size, (uint8_t *)&clip->samples.locals[(size_t)joint * count + i] + snw_part_offset(kind),
               size);
    write_track(clip, joint, paths[kind],
                snw_glb_accessor(clip->writer, values, clip->samples.count, snw_part_width(kind), GLB_FLOAT, 0));
}

static void write_weights(animation *clip, int32_t node, const snw_mesh_desc *mesh) {
    size_t count = (size_t)clip->samples.count, width = (size_t)mesh->morph_count;
    float *values = snw_arena_allocate(&clip->scratch, count, width * sizeof *values);
    bool moves = false;
    for (size_t i = 0; values && i < count * width; i++) {
        int32_t channel = mesh->morphs[i % width].channel;
        values[i] = clip->samples.channels[(size_t)channel * count + i / width];
        moves |= values[i] != clip->writer->skeleton->channels[channel].rest;
    }
    if (moves)
        write_track(clip, node, "weights",
                    snw_glb_accessor(clip->writer, values, (int32_t)(count * width), 1, GLB_FLOAT, 0));
}

void snw_glb_animation(glb_writer *writer, const snw_clip *source) {
    animation clip = {.writer = writer, .scratch = snw_arena_make(&writer->arena.allocator)};
    clip.channels.arena = &clip.scratch;
    if (snw_sample_clip(&clip.scratch, source, false, &clip.samples)) {
        snw_output *out = snw_glb_item(writer, GLB_ANIMATIONS);
        snw_glb_name(out, "\"name\":", snw_clip_data(source)->name);
        snw_output_text(out, ",\"samplers\":[");
        if (clip.samples.count == 1) // a lone key still has to give the duration
            clip.samples.times[0] = snw_clip_data(source)->duration;
        clip.input = snw_glb_accessor(writer, clip.samples.times, clip.samples.count, 1, GLB_FLOAT, 0);
        for (int32_t i = 0; i < 3 * writer->skeleton->joint_count; i++)
            if (clip.samples.moved[i / 3] >> i % 3 & 1)
                write_part(&clip, i / 3, i % 3);
        for (int32_t i = 0; i < writer->model->mesh_count; i++)
            write_weights(&clip, writer->skeleton->joint_count + i, snw_mesh_data(writer->model->meshes[i]));
        if (!clip.track_count) // glTF has no empty animations
            write_part(&clip, 0, SNW_TRACK_TRANSLATION);
        snw_output_text(out, "],\"channels\":[");
        snw_output_bytes(out, clip.channels.bytes, clip.channels.size);
        snw_output_text(out, "]}");
    }
    writer->arena.failed |= clip.scratch.failed;
    snw_arena_free(&clip.scratch);
}
