// A pack is an envelope around sections. docs/formats.md gives the layout, and how it may change.
#ifndef SNW_ASSET_PACK_H
#define SNW_ASSET_PACK_H

#include "core/stream.h"
#include "sinew/pack.h"

#define SNW_GRAPH_SECTION "GRPH"

// Starts a pack with a model's sections. More may follow before snw_pack_finish.
void snw_pack_start(snw_stream *stream, const snw_model_desc *model);
size_t snw_pack_finish(snw_stream *stream);

// Write a section's contents between these two. The first returns what the second needs.
size_t snw_pack_begin_section(snw_stream *stream, const char *tag, uint32_t version);
void snw_pack_end_section(snw_stream *stream, size_t start);

// A section that a higher layer reads for itself.
typedef struct snw_wanted_section {
    const char *tag;
    uint32_t newest_version;
    snw_stream reader; // it has no bytes if the pack has no such section
} snw_wanted_section;

// Reads a pack's model, and finds the section that is wanted, if any. `shared` may be NULL.
snw_model *snw_pack_read(const void *bytes, size_t size, const snw_model *shared, snw_arena *arena,
                         snw_wanted_section *wanted, snw_error *error);

#endif
