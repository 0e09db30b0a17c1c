// From the bytes of any file to a graph, and the top level of a graph's JSON.
#include "io/graph/reader.h"

#include "asset/model.h"
#include "io/load/cache.h"
#include "io/load/text.h"
#include "io/scene/facing.h"
#include "sinew/pack.h"

#include <string.h>

static void read_param_value(snw_graph_reader *r, snw_item item, snw_param_desc *desc) {
    if (json_is_string(item.json)) {
        snw_item_word(r, item, "trigger");
        desc->type = SNW_PARAM_TRIGGER;
    } else if (json_is_boolean(item.json)) {
        desc->type = SNW_PARAM_BOOL;
        desc->value.x = json_is_true(item.json) ? 1.0f : 0.0f;
    } else if (json_is_array(item.json)) {
        desc->type = SNW_PARAM_VEC3;
        desc->value = snw_item_vector(r, item);
    } else {
        desc->value.x = snw_item_number(r, item, 0);
    }
}

static void read_param(snw_graph_reader *r, const char *name, snw_item item) {
    snw_param_desc desc = {.size = sizeof desc, .where = snw_item_where(r, item), .name = name};
    if (json_is_object(item.json)) {
        snw_item_object(r, item, "value smooth hold");
        desc.smoothing = snw_item_number(r, snw_item_member(r, item, "smooth"), 0);
        desc.hold = snw_item_number(r, snw_item_member(r, item, "hold"), 0);
        item = snw_item_member(r, item, "value");
    }
    read_param_value(r, item, &desc);
    snw_graph_add_param(r->builder, &desc);
}

static snw_mask_entry read_mask_entry(snw_graph_reader *r, const char *name, snw_item item) {
    snw_mask_entry entry = {.name = name};
    snw_item weight = item;
    if (json_is_object(item.json)) {
        snw_item_object(r, item, "weight feather");
        entry.feather = snw_item_integer(r, snw_item_member(r, item, "feather"));
        weight = snw_item_member(r, item, "weight");
    }
    entry.weight = snw_item_number(r, weight, 1);
    return entry;
}

static void read_mask_entries(snw_graph_reader *r, snw_item mask, snw_graph_mask_desc *desc) {
    snw_mask_entry *entries = SNW_NEW(r->file->arena, snw_mask_entry, json_object_size(mask.json));
    if (!entries)
        return;
    desc->entries = entries;
    for (void *at = json_object_iter(mask.json); at; at = json_object_iter_next(mask.json, at)) {
        const char *name = json_object_iter_key(at);
        entries[desc->entry_count++] = read_mask_entry(r, name, snw_item_member(r, mask, name));
    }
}

static void read_mask(snw_graph_reader *r, const char *name, snw_item item) {
    snw_graph_mask_desc desc = {.size = sizeof desc, .where = snw_item_where(r, item), .name = name};
    if (snw_item_object(r, item, NULL))
        read_mask_entries(r, item, &desc);
    snw_graph_add_mask(r->builder, &desc);
}

static void read_swaps(snw_graph_reader *r, snw_item set, snw_set_desc *desc) {
    snw_clip_swap *swaps = SNW_NEW(r->file->arena, snw_clip_swap, json_object_size(set.json));
    if (!swaps)
        return;
    desc->swaps = swaps;
    for (void *at = json_object_iter(set.json); at; at = json_object_iter_next(set.json, at)) {
        const char *clip = json_object_iter_key(at);
        const char *with = snw_item_string(r, snw_item_member(r, set, clip));
        if (with)
            swaps[desc->swap_count++] = (snw_clip_swap){.clip = clip, .with = with};
    }
}

static void read_set(snw_graph_reader *r, const char *name, snw_item item) {
    snw_set_desc desc = {.size = sizeof desc, .where = snw_item_where(r, item), .name = name};
    if (snw_item_object(r, item, NULL))
        read_swaps(r, item, &desc);
    snw_graph_add_set(r->builder, &desc);
}

static void each_member(snw_graph_reader *r, snw_item object,
                        void (*read)(snw_graph_reader *, const char *, snw_item)) {
    if (!snw_item_object(r, object, NULL))
        return;
    for (void *at = json_object_iter(object.json); at; at = json_object_iter_next(object.json, at)) {
        const char *key = json_object_iter_key(at);
        read(r, key, snw_item_member(r, object, key));
    }
}

static void each_element(snw_graph_reader *r, snw_item array, void (*read)(snw_graph_reader *, snw_item)) {
    size_t count = snw_item_array(r, array);
    for (size_t i = 0; i < count; i++)
        read(r, snw_item_element(r, array, i));
}

static snw_graph_desc graph_desc(const snw_import *file) {
    const snw_load_desc *desc = file->desc;
    return (snw_graph_desc){.size = sizeof(snw_graph_desc),
                            .allocator = desc->allocator,
                            .report = desc->report,
                            .name = file->name,
                            .ops = desc->ops,
                            .op_count = desc->op_count};
}

static bool warn_of_facing(snw_graph_reader *r, snw_item reference) {
    if (!r->file->desc->report || r->file->desc->face_front)
        return true;
    snw_facing facing;
    if (!snw_find_model_facing(r->file, r->rig, &facing))
        return false;
    if (!facing.is_front)
        snw_item_warn(reference,
                      "it faces %s with %s up, so its clips and root motion will not go toward %s; to turn it, load it "
                      "with snw_load_desc.face_front or --face-front",
                      snw_axis_name(facing.front), snw_axis_name(facing.up),
                      snw_axis_name(snw_front_vector(snw_skeleton_data(snw_model_data(r->rig)->skeleton)->axes)));
    return true;
}

// Nothing else can be checked without the rig, so its faults end the load.
static bool read_rig(snw_graph_reader *r, snw_item top) {
    snw_item reference = snw_item_member(r, top, "rig");
    if (!json_is_string(reference.json))
        return snw_import_fail(reference.file, SNW_ERROR_DATA, "rig: a graph needs the path of a model file here");
    if (snw_open_graph_rig(r, reference))
        return warn_of_facing(r, reference);
    snw_error_prefix(r->file->error, "%s: rig", reference.file->name);
    return false;
}

static void read_sections(snw_graph_reader *r, const snw_graph_document *document) {
    for (int32_t i = 0; i < r->document_count; i++)
        if (i == 0 || r->documents[i]->first_layer.json)
            snw_item_object(
                r, r->documents[i]->top,
                "version extends rig parts parameters clips masks layers modifiers sockets sets proportions $schema");
    each_element(r, snw_item_member(r, document->top, "parts"), snw_check_graph_part);
    each_member(r, document->sections[SNW_SECTION_PARAMETERS], read_param);
    each_member(r, document->sections[SNW_SECTION_CLIPS], snw_read_graph_clip);
    each_member(r, document->sections[SNW_SECTION_MASKS], read_mask);
    each_element(r, snw_item_member(r, document->top, "layers"), snw_read_graph_layer);
    each_element(r, snw_item_member(r, document->top, "modifiers"), snw_read_graph_modifier);
    each_member(r, snw_item_member(r, document->top, "sockets"), snw_read_graph_socket);
    each_member(r, document->sections[SNW_SECTION_SETS], read_set);
    each_member(r, snw_item_member(r, document->top, "proportions"), snw_read_graph_proportions);
}

static snw_graph *build_graph(snw_graph_reader *r) {
    snw_import *file = r->file;
    snw_graph_document *document = snw_open_first_document(r);
    if (!document || !snw_gather_includes(r, document) || !read_rig(r, document->top) ||
        !snw_dress_graph_rig(r, snw_item_member(r, document->top, "parts")) ||
        !snw_plan_graph_clips(r, document->sections[SNW_SECTION_CLIPS]))
        return NULL;
    snw_graph_desc desc = graph_desc(file);
    r->builder = snw_graph_builder_create(r->dressed, &desc, file->error);
    if (!r->builder)
        return NULL;
    read_sections(r, document);
    // The readers leave out what they have no memory for, so the builder may not have the whole graph.
    if (file->arena->failed) {
        snw_graph_builder_destroy(r->builder);
        snw_import_fail_memory(file);
        return NULL;
    }
    snw_graph *graph = snw_graph_build(r->builder, file->error);
    if (!graph) {
        snw_correct_error(r, file->error);
    } else if (!snw_share_graph(r, graph)) {
        snw_graph_destroy(graph);
        return NULL;
    }
    return graph;
}

static snw_graph *read_json(snw_import *file) {
    // Messages wait in a report of the load's own, until their places can be corrected.
    snw_load_desc *desc = &file->loader->desc;
    snw_report *callers_report = desc->report;
    if (callers_report) {
        desc->report = snw_report_create(desc->allocator, file->error);
        if (!desc->report)
            return NULL;
    }
    snw_graph_reader r = {.file = file};
    snw_graph *graph = build_graph(&r);
    snw_relay_messages(&r, desc->report, callers_report);
    snw_report_destroy(desc->report);
    desc->report = callers_report;
    snw_model_destroy(r.dressed);
    for (int32_t i = 0; i < r.file_count; i++)
        snw_source_free(&r.files[i]->source);
    for (int32_t i = 0; i < r.tree_count; i++)
        json_decref(r.trees[i]);
    return graph;
}

// Where the quote is that ends a string, or somewhere from `size` on if there is none.
static size_t find_closing_quote(const uint8_t *text, size_t size, size_t start) {
    size_t at = start;
    while (at < size && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return at;
}

// Whether the outermost object of some JSON text has a key, told without parsing it. A value that is the same string
// counts too.
static bool has_top_key(const uint8_t *text, size_t size, const char *key) {
    size_t length = strlen(key);
    int64_t depth = 0;
    for (size_t at = 0; at < size; at++) {
        if (text[at] == '{' || text[at] == '[') {
            depth++;
        } else if (text[at] == '}' || text[at] == ']') {
            depth--;
        } else if (text[at] == '"') {
            size_t start = at + 1;
            at = find_closing_quote(text, size, start);
            bool is_key = at < size && at - start == length && memcmp(text + start, key, length) == 0;
            if (is_key && depth == 1)
                return true;
        }
    }
    return false;
}

// A glTF must have an "asset". One that lacks it is known by the others, so that it gets the glTF reader's message.
static bool has_gltf_key(const snw_import *file) {
    static const char *const keys[] = {"asset", "nodes", "accessors"};
    for (int32_t i = 0; i < SNW_COUNT_OF(keys); i++)
        if (has_top_key(file->bytes, file->size, keys[i]))
            return true;
    return false;
}

// A file that cannot be decoded is left to the model's loader, which fails in the same way.
static bool is_graph_json(snw_import *file) {
    if (snw_is_utf16(file->bytes, file->size) && !snw_import_decode_text(file))
        return false;
    // JSON has no comments, but a file that starts with one is taken as a graph, to get the message that says so.
    char first = snw_first_character(file->bytes, file->size);
    bool is_json = first == '{' || (first == '/' && !snw_is_bvh(file->bytes, file->size));
    if (is_json && snw_is_surely_bvh(file->bytes, file->size))
        return false;
    return is_json && snw_import_decode_text(file) && !has_gltf_key(file);
}

// The pack's model comes first, through the cache or from the pack that it shares. The graph then takes all of it.
static snw_graph *unpack_sharing(snw_import *file) {
    snw_model *model = snw_import_rig(file);
    if (!model)
        return NULL;
    snw_graph_desc desc = graph_desc(file);
    snw_graph *graph = snw_graph_unpack_shared(file->bytes, file->size, model, &desc, file->error);
    snw_model_destroy(model);
    return graph;
}

static snw_graph *unpack_graph(snw_import *file) {
    if (file->desc->cache || snw_pack_shared_path(file->bytes, file->size))
        return unpack_sharing(file);
    snw_graph_desc desc = graph_desc(file);
    snw_graph *graph = snw_graph_unpack(file->bytes, file->size, &desc, file->error);
    if (!graph)
        return NULL;
    if (!snw_check_pack_conventions(file, snw_graph_data(graph)->model)) {
        snw_graph_destroy(graph);
        return NULL;
    }
    return graph;
}

static snw_graph *make_graph_of_model(snw_import *file) {
    snw_model *model = snw_import_model(file);
    if (!model)
        return NULL;
    snw_graph_desc desc = graph_desc(file);
    snw_graph *graph = snw_graph_from_model(model, &desc, file->error);
    if (graph && file->desc->cache)
        snw_model_borrow_images(snw_graph_data(graph)->model, model);
    snw_model_destroy(model);
    return graph;
}

static snw_graph *load_graph(snw_import *file) {
    if (snw_pack_has_graph(file->bytes, file->size))
        return unpack_graph(file);
    if (is_graph_json(file))
        return read_json(file);
    return make_graph_of_model(file);
}

snw_graph *snw_graph_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    snw_graph *graph = NULL;
    if (snw_loader_begin(&loader, desc, error) && snw_loader_open(&loader, path, &file))
        graph = load_graph(&file);
    snw_loader_end(&loader);
    return graph;
}

snw_graph *snw_graph_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    snw_graph *graph = NULL;
    if (snw_loader_begin(&loader, desc, error) && snw_loader_open_memory(&loader, bytes, size, &file))
        graph = load_graph(&file);
    snw_loader_end(&loader);
    return graph;
}

bool snw_is_graph_file(const char *path, const snw_load_desc *desc) {
    snw_loader loader;
    snw_import file;
    bool has_begun = snw_loader_begin(&loader, desc, NULL);
    // The load that follows tells of the file, and gives its warnings.
    loader.desc.opened = NULL;
    loader.desc.report = NULL;
    loader.desc.cache = NULL;
    bool is_graph = false;
    if (has_begun && snw_loader_open(&loader, path, &file))
        is_graph = snw_pack_has_graph(file.bytes, file.size) || is_graph_json(&file);
    snw_loader_end(&loader);
    return is_graph;
}
