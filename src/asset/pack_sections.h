// What writing a pack and reading one share.
#ifndef SNW_ASSET_PACK_SECTIONS_H
#define SNW_ASSET_PACK_SECTIONS_H

#include "asset/clip.h"
#include "asset/mesh.h"
#include "asset/pack.h"
#include "sinew/model.h"

extern const snw_block_format snw_pack_format;

// The newest versions of a clip's section and a mesh's; and of the others below, and any whose tag is unknown.
enum { SNW_CLIP_SECTION_VERSION = 3, SNW_MESH_SECTION_VERSION = 2, SNW_MODEL_SECTION_VERSION = 1 };

// The oldest version that can hold a clip.
uint32_t snw_clip_section_version(const snw_clip *clip);

typedef struct snw_section_header {
    char tag[4];
    uint32_t version;
    uint64_t size;
} snw_section_header;

// In the order that a pack has them.
typedef enum snw_asset_kind {
    SNW_ASSET_NONE,
    SNW_ASSET_SKELETON,
    SNW_ASSET_MESH,
    SNW_ASSET_IMAGE,
    SNW_ASSET_CLIP,
} snw_asset_kind;

// A part of a model that has a section of its own.
typedef struct snw_asset {
    snw_asset_kind kind;
    int32_t index;
} snw_asset;

#define SNW_FIRST_ASSET ((snw_asset){.kind = SNW_ASSET_SKELETON})

// After the last, its kind is SNW_ASSET_NONE.
snw_asset snw_next_asset(const snw_model_desc *model, snw_asset asset);

// Writes the whole section.
void snw_pack_asset(snw_stream *stream, const snw_model_desc *model, snw_asset asset);

void snw_stream_skeleton(snw_stream *stream, snw_skeleton_desc *item, const int16_t **ranked_joints);
// `owner` is the index of the earlier mesh whose vertices it shares, or SNW_NONE.
void snw_stream_mesh(snw_stream *stream, snw_mesh_desc *item, int32_t *owner);
void snw_stream_clip(snw_stream *stream, snw_clip *item);
void snw_stream_image(snw_stream *stream, snw_image *item);

#endif
