// Sharing a graph's clips through the load's cache. What is kept is a clip as it is played: edited, retargeted, and
// with its root motion taken out. The builder leaves such a clip as it is. Its key is a digest of all that went into
// it.
#include "io/graph/reader.h"

#include "asset/digest.h"
#include "asset/model.h"
#include "io/load/cache.h"

static uint64_t digest_json(uint64_t digest, json_t *json, int32_t depth) {
    digest = snw_digest_number(digest, (uint64_t)json_typeof(json));
    if (depth > SNW_MAX_NESTING) // no clip that loads goes as deep
        return digest;
    if (json_is_string(json))
        return snw_digest_string(digest, json_string_value(json));
    if (json_is_number(json)) {
        double number = json_number_value(json);
        return snw_digest(digest, &number, sizeof number);
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        digest = digest_json(digest, json_array_get(json, i), depth + 1);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        digest =
            digest_json(snw_digest_string(digest, json_object_iter_key(at)), json_object_iter_value(at), depth + 1);
    return snw_digest_number(digest, json_array_size(json) + json_object_size(json));
}

// A path counts by what it leads to. It gives 0 if that cannot be read, which is a fault when the clip is.
static uint64_t digest_member(snw_graph_reader *r, snw_item clip, const char *key) {
    if (!snw_is_path_key(key))
        return digest_json(0, json_object_get(clip.json, key), 0);
    snw_item reference = snw_item_member(r, clip, key);
    if (!json_is_string(reference.json))
        return 0;
    if (strcmp(key, "file") == 0)
        return snw_graph_file_identity(r, reference);
    snw_import map;
    if (!snw_import_open(reference.file, json_string_value(reference.json), &map))
        return 0;
    return snw_digest(0, map.bytes, map.size);
}

uint64_t snw_graph_clip_key(snw_graph_reader *r, const char *name, snw_item clip) {
    if (!r->file->desc->cache || !json_is_object(clip.json))
        return 0;
    uint64_t members = 0; // a sum, so that their order does not matter
    for (void *at = json_object_iter(clip.json); at; at = json_object_iter_next(clip.json, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "additive") == 0 || strcmp(key, "warps") == 0 || strcmp(key, "velocity") == 0)
            continue; // these apply as the clip plays
        uint64_t digest = digest_member(r, clip, key);
        if (digest == 0)
            return 0;
        members += snw_digest_string(digest, key);
    }
    return snw_digest_number(snw_digest_string(r->rig_identity, name), members);
}

bool snw_share_graph(snw_graph_reader *r, const snw_graph *graph) {
    if (!r->file->desc->cache)
        return true;
    const snw_model *model = snw_graph_data(graph)->model;
    snw_model_borrow_images(model, r->dressed);
    SNW_ASSERT(snw_model_data(model)->clip_count == r->clip_count);
    for (int32_t i = 0; i < r->clip_count; i++)
        if (!snw_cache_keep_clip(r->file, r->clip_keys[i], snw_model_data(model)->clips[i]))
            return false;
    return true;
}
