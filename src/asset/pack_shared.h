// A pack may leave an asset to a model that the game has already. In place of the asset's section it then has a digest
// of that section. So it goes on fitting the shared model when anything else in that changes.
#ifndef SNW_ASSET_PACK_SHARED_H
#define SNW_ASSET_PACK_SHARED_H

#include "asset/pack_sections.h"

#define SNW_LINK_SECTION "LINK" // comes first, and has the path of the shared pack
#define SNW_LENT_SECTION "LENT"

// A release that does not know these two tags refuses them, since their version is above 1.
enum { SNW_SHARING_SECTION_VERSION = 2 };

// The assets of a shared model, by their digests.
typedef struct snw_lender {
    const snw_model *model; // or NULL, which has none
    struct snw_lent_asset *buckets;
    size_t mask;
    snw_arena *arena;
    uint8_t *scratch; // for one section
    size_t scratch_size;
} snw_lender;

// It fails only for memory, which shows in the arena.
snw_lender snw_make_lender(const snw_model *model, snw_arena *arena);

// `section` begins with its header.
uint64_t snw_section_digest(const uint8_t *section, size_t size);

// Its kind is SNW_ASSET_NONE if the lender has no such asset.
snw_asset snw_find_lent(const snw_lender *lender, uint64_t digest);

// As snw_pack_start, but it leaves out what the lender has. `path` may be NULL.
void snw_pack_start_sharing(snw_stream *stream, const snw_model_desc *model, snw_lender *lender, const char *path);

#endif
