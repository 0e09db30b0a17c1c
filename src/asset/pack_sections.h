// What writing a pack and reading one share.
#ifndef SNW_ASSET_PACK_SECTIONS_H
#define SNW_ASSET_PACK_SECTIONS_H

#include "asset/clip.h"
#include "asset/mesh.h"
#include "asset/pack.h"
#include "sinew/model.h"

extern const snw_block_format snw_pack_format;

// The newest version of a clip's section; and of the others below, and any whose tag is unknown.
enum { SNW_CLIP_SECTION_VERSION = 3, SNW_MODEL_SECTION_VERSION = 1 };

// The oldest version that can hold a clip.
uint32_t snw_clip_section_version(const snw_clip *clip);

typedef struct snw_section_header {
    char tag[4];
    uint32_t version;
    uint64_t size;
} snw_section_header;

void snw_stream_skeleton(snw_stream *stream, snw_skeleton_desc *item, const int16_t **ranked_joints);
void snw_stream_mesh(snw_stream *stream, snw_mesh_desc *item);
void snw_stream_clip(snw_stream *stream, snw_clip *item);
void snw_stream_image(snw_stream *stream, snw_image *item);

#endif
