#include "asset/pack_shared.h"

#include "asset/digest.h"

#include <string.h>

struct snw_lent_asset {
    uint64_t digest; // 0 in an empty bucket
    snw_asset asset;
};

uint64_t snw_section_digest(const uint8_t *section, size_t size) {
    return snw_digest(0, section, size);
}

static uint64_t digest_of_asset(snw_lender *lender, const snw_model_desc *model, snw_asset asset) {
    snw_stream stream = snw_stream_writer(lender->scratch, lender->scratch_size);
    snw_pack_asset(&stream, model, asset);
    if (stream.position > lender->scratch_size) {
        size_t size = SNW_MAX(stream.position, 2 * lender->scratch_size);
        uint8_t *larger = SNW_NEW(lender->arena, uint8_t, size);
        if (!larger)
            return 0;
        lender->scratch = larger;
        lender->scratch_size = size;
        stream = snw_stream_writer(larger, size);
        snw_pack_asset(&stream, model, asset);
    }
    return snw_section_digest(lender->scratch, stream.position);
}

static struct snw_lent_asset *find_lent_bucket(const snw_lender *lender, uint64_t digest) {
    size_t at = (size_t)digest & lender->mask;
    while (lender->buckets[at].digest != 0 && lender->buckets[at].digest != digest)
        at = (at + 1) & lender->mask;
    return &lender->buckets[at];
}

snw_lender snw_make_lender(const snw_model *model, snw_arena *arena) {
    snw_lender lender = {.model = model, .arena = arena};
    if (!model)
        return lender;
    const snw_model_desc *data = snw_model_data(model);
    size_t count = 1 + (size_t)data->mesh_count + (size_t)data->image_count + (size_t)data->clip_count;
    size_t capacity = 4;
    while (capacity < 2 * count)
        capacity *= 2;
    lender.buckets = SNW_NEW(arena, struct snw_lent_asset, capacity);
    lender.mask = capacity - 1;
    for (snw_asset asset = SNW_FIRST_ASSET; asset.kind && !arena->failed; asset = snw_next_asset(data, asset)) {
        // Its section names its vertices by an index, so the same bytes may be another mesh in another pack.
        if (asset.kind == SNW_ASSET_MESH && data->meshes[asset.index]->data.shares)
            continue;
        uint64_t digest = digest_of_asset(&lender, data, asset);
        if (digest != 0)
            *find_lent_bucket(&lender, digest) = (struct snw_lent_asset){.digest = digest, .asset = asset};
    }
    return lender;
}

snw_asset snw_find_lent(const snw_lender *lender, uint64_t digest) {
    if (!lender->buckets)
        return (snw_asset){.kind = SNW_ASSET_NONE};
    return find_lent_bucket(lender, digest)->asset;
}

void snw_pack_start_sharing(snw_stream *stream, const snw_model_desc *model, snw_lender *lender, const char *path) {
    snw_stream_begin_block(stream, &snw_pack_format);
    size_t start = snw_pack_begin_section(stream, SNW_LINK_SECTION, SNW_SHARING_SECTION_VERSION);
    path = path ? path : "";
    snw_stream_string(stream, &path);
    snw_pack_end_section(stream, start);
    for (snw_asset asset = SNW_FIRST_ASSET; asset.kind; asset = snw_next_asset(model, asset)) {
        uint64_t digest = digest_of_asset(lender, model, asset);
        if (snw_find_lent(lender, digest).kind != asset.kind) {
            snw_pack_asset(stream, model, asset);
            continue;
        }
        start = snw_pack_begin_section(stream, SNW_LENT_SECTION, SNW_SHARING_SECTION_VERSION);
        SNW_STREAM(stream, digest);
        snw_pack_end_section(stream, start);
    }
}

const char *snw_pack_shared_path(const void *bytes, size_t size) {
    if (!snw_is_pack(bytes, size))
        return NULL;
    snw_stream pack = snw_stream_reader(bytes, size, NULL);
    pack.position = SNW_ENVELOPE_SIZE;
    snw_section_header header;
    SNW_STREAM(&pack, header);
    if (memcmp(header.tag, SNW_LINK_SECTION, sizeof header.tag) != 0 || header.version != SNW_SHARING_SECTION_VERSION)
        return NULL;
    const char *path = NULL;
    snw_stream_string(&pack, &path);
    return pack.failed ? NULL : path;
}
