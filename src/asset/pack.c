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

snw_asset snw_next_asset(const snw_model_desc *model, snw_asset asset) {
    const int32_t counts[] = {[SNW_ASSET_SKELETON] = 1,
                              [SNW_ASSET_MESH] = model->mesh_count,
                              [SNW_ASSET_IMAGE] = model->image_count,
                              [SNW_ASSET_CLIP] = model->clip_count};
    asset.index++;
    while (asset.index >= counts[asset.kind]) {
        if (asset.kind == SNW_ASSET_CLIP)
            return (snw_asset){.kind = SNW_ASSET_NONE};
        asset = (snw_asset){.kind = (snw_asset_kind)(asset.kind + 1)};
    }
    return asset;
}

void snw_pack_asset(snw_stream *stream, const snw_model_desc *model, snw_asset asset) {
    size_t start;
    if (asset.kind == SNW_ASSET_SKELETON) {
        snw_skeleton_desc skeleton = model->skeleton->data;
        const int16_t *ranked_joints = model->skeleton->ranked_joints;
        start = snw_pack_begin_section(stream, "SKEL", SNW_MODEL_SECTION_VERSION);
        snw_stream_skeleton(stream, &skeleton, &ranked_joints);
    } else if (asset.kind == SNW_ASSET_MESH) {
        snw_mesh_desc mesh = model->meshes[asset.index]->data;
        int32_t owner = snw_find_earlier_mesh(model->meshes, asset.index, mesh.shares);
        bool is_plain = model->meshes[asset.index]->is_plain;
        start = snw_pack_begin_section(stream, "MESH", is_plain ? 1 : SNW_MESH_SECTION_VERSION);
        snw_stream_mesh(stream, &mesh, &owner);
    } else if (asset.kind == SNW_ASSET_IMAGE) {
        snw_image image = model->images[asset.index];
        start = snw_pack_begin_section(stream, "IMAG", SNW_MODEL_SECTION_VERSION);
        snw_stream_image(stream, &image);
    } else {
        snw_clip clip = snw_clip_parts(model->clips[asset.index]);
        start = snw_pack_begin_section(stream, "CLIP", snw_clip_section_version(&clip));
        snw_stream_clip(stream, &clip);
    }
    snw_pack_end_section(stream, start);
}

void snw_pack_start(snw_stream *stream, const snw_model_desc *model) {
    snw_stream_begin_block(stream, &snw_pack_format);
    for (snw_asset asset = SNW_FIRST_ASSET; asset.kind; asset = snw_next_asset(model, asset))
        snw_pack_asset(stream, model, asset);
}

size_t snw_pack_finish(snw_stream *stream) {
    return snw_stream_end_block(stream, &snw_pack_format);
}

size_t snw_model_pack(const snw_model *model, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_pack_start(&stream, snw_model_data(model));
    return snw_pack_finish(&stream);
}
