// Writing a pack.
#include "asset/pack_sections.h"

#include <string.h>

const snw_block_format snw_pack_format = {.tag = "\x89SNW", .name = "pack", .oldest_version = 1, .newest_version = 1};

size_t snw_pack_begin_section(snw_stream *stream, const char *tag, uint32_t version) {
    snw_section_header header = {.version = version};
    memcpy(header.tag, tag, sizeof header.tag);
    SNW_STREAM(stream, header);
    stream->version = version;
    return stream->position;
}

void snw_pack_end_section(snw_stream *stream, size_t start) {
    uint64_t size = stream->position - start;
    if (start <= stream->size)
        memcpy(stream->bytes + start - sizeof size, &size, sizeof size);
}

void snw_pack_start(snw_stream *stream, const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    snw_skeleton_desc skeleton = data->skeleton->data;
    const int16_t *ranked_joints = data->skeleton->ranked_joints;
    snw_stream_begin_block(stream, &snw_pack_format);
    size_t start = snw_pack_begin_section(stream, "SKEL", SNW_MODEL_SECTION_VERSION);
    snw_stream_skeleton(stream, &skeleton, &ranked_joints);
    snw_pack_end_section(stream, start);
    for (int32_t i = 0; i < data->mesh_count; i++) {
        snw_mesh_desc mesh = data->meshes[i]->data;
        start = snw_pack_begin_section(stream, "MESH", SNW_MODEL_SECTION_VERSION);
        snw_stream_mesh(stream, &mesh);
        snw_pack_end_section(stream, start);
    }
    for (int32_t i = 0; i < data->image_count; i++) {
        snw_image image = data->images[i];
        start = snw_pack_begin_section(stream, "IMAG", SNW_MODEL_SECTION_VERSION);
        snw_stream_image(stream, &image);
        snw_pack_end_section(stream, start);
    }
    for (int32_t i = 0; i < data->clip_count; i++) {
        snw_clip clip = snw_clip_parts(data->clips[i]);
        start = snw_pack_begin_section(stream, "CLIP", snw_clip_section_version(&clip));
        snw_stream_clip(stream, &clip);
        snw_pack_end_section(stream, start);
    }
}

size_t snw_pack_finish(snw_stream *stream) {
    return snw_stream_end_block(stream, &snw_pack_format);
}

size_t snw_model_pack(const snw_model *model, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_pack_start(&stream, model);
    return snw_pack_finish(&stream);
}
