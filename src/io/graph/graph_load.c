// From the bytes of any file to a graph, and the top level of a graph's JSON.
#include "io/graph/reader.h"

#include "io/load/text.h"
#include "sinew/pack.h"

#include <string.h>

enum { GRAPH_VERSION = 1 };

static void read_param_value(snw_graph_reader *r, snw_item item, snw_param_desc *desc) {
    if (json_is_string(item.json)) {
        desc->type = (snw_param_type)(SNW_PARAM_TRIGGER + snw_item_word(r, item, "trigger"));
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
    snw_param_desc desc = {.size = sizeof desc, .where = item.path, .name = name};
    if (json_is_object(item.json)) {
        snw_item_object(r, item, "value smooth");
        desc.smoothing = snw_item_number(r, snw_item_member(r, item, "smooth"), 0);
        item = snw_item_member(r, item, "value");
    }
    read_param_value(r, item, &desc);
    snw_graph_add_param(r->builder, &desc);
}

static void read_mask(snw_graph_reader *r, const char *name, snw_item item) {
    snw_mask_entry *entries =
        snw_item_object(r, item, NULL) ? SNW_NEW(r->file->arena, snw_mask_entry, json_object_size(item.json)) : NULL;
    snw_graph_mask_desc desc = {.size = sizeof desc, .where = item.path, .name = name, .entries = entries};
    for (void *at = entries ? json_object_iter(item.json) : NULL; at; at = json_object_iter_next(item.json, at)) {
        snw_mask_entry *entry = &entries[desc.entry_count++];
        entry->name = json_object_iter_key(at);
        snw_item weight = snw_item_member(r, item, entry->name);
        if (json_is_object(weight.json)) {
            snw_item_object(r, weight, "weight feather");
            entry->feather = snw_item_integer(r, snw_item_member(r, weight, "feather"));
            weight = snw_item_member(r, weight, "weight");
        }
        entry->weight = snw_item_number(r, weight, 1);
    }
    snw_graph_add_mask(r->builder, &desc);
}

static void each_member(snw_graph_reader *r, snw_item object,
                        void (*read)(snw_graph_reader *, const char *, snw_item)) {
    for (void *at = snw_item_object(r, object, NULL) ? json_object_iter(object.json) : NULL; at;
         at = json_object_iter_next(object.json, at))
        read(r, json_object_iter_key(at), snw_item_member(r, object, json_object_iter_key(at)));
}

static void each_element(snw_graph_reader *r, snw_item array, void (*read)(snw_graph_reader *, snw_item)) {
    for (size_t i = 0, count = snw_item_array(r, array); i < count; i++)
        read(r, snw_item_element(r, array, i));
}

static snw_graph_desc graph_desc(const snw_import *file) {
    const snw_load_desc *desc = file->desc;
    return (snw_graph_desc){sizeof(snw_graph_desc), desc->allocator, desc->report, file->name, desc->ops,
                            desc->op_count};
}

// Nothing else can be checked without the rig, so its faults end the load.
static bool read_rig(snw_graph_reader *r, json_t *root) {
    snw_import *file = r->file;
    const json_t *version = json_object_get(root, "version");
    const char *reference = json_string_value(json_object_get(root, "rig"));
    if (!json_is_object(root))
        return snw_import_fail(file, SNW_ERROR_DATA, "a graph is a JSON object");
    if (version && !json_is_number(version))
        return snw_import_fail(file, SNW_ERROR_DATA, "version: expected the number %d", GRAPH_VERSION);
    if (version && json_number_value(version) != GRAPH_VERSION)
        return snw_import_fail(file, SNW_ERROR_UNSUPPORTED, "version: it is %g, but sinew %s reads version %d",
                               json_number_value(version), SNW_VERSION, GRAPH_VERSION);
    if (!reference)
        return snw_import_fail(file, SNW_ERROR_DATA, "rig: a graph needs the path of a model file here");
    const snw_source *source = snw_graph_source(r, reference);
    if (!source)
        return snw_error_prefix(file->error, "%s: rig", file->name), false;
    r->rig = source->rig;
    return true;
}

static snw_graph *read_json(snw_import *file) {
    json_t *root = snw_import_parse_json(file, JSON_REJECT_DUPLICATES);
    snw_graph_reader r = {.file = file};
    snw_graph_desc desc = graph_desc(file);
    if (root && read_rig(&r, root) && snw_plan_graph_clips(&r, json_object_get(root, "clips")))
        r.builder = snw_graph_builder_create(r.rig, &desc, file->error);
    if (r.builder) {
        snw_item top = {root, ""};
        snw_item_object(&r, top, "version rig parameters clips masks layers modifiers sockets $schema");
        each_member(&r, snw_item_member(&r, top, "parameters"), read_param);
        each_member(&r, snw_item_member(&r, top, "clips"), snw_read_graph_clip);
        each_member(&r, snw_item_member(&r, top, "masks"), read_mask);
        each_element(&r, snw_item_member(&r, top, "layers"), snw_read_graph_layer);
        each_element(&r, snw_item_member(&r, top, "modifiers"), snw_read_graph_modifier);
        each_member(&r, snw_item_member(&r, top, "sockets"), snw_read_graph_socket);
    }
    if (r.builder && file->arena->failed) {
        snw_graph_builder_destroy(r.builder);
        r.builder = NULL;
        snw_import_fail_memory(file);
    }
    snw_graph *graph = snw_graph_build(r.builder, file->error);
    for (int32_t i = 0; i < r.file_count; i++)
        snw_source_free(&r.files[i]->source);
    json_decref(root);
    return graph;
}

// Whether the outermost object of some JSON text has a key, told without parsing it.
static bool has_top_key(const uint8_t *text, size_t size, const char *key) {
    size_t length = strlen(key);
    int64_t depth = 0;
    for (size_t at = 0; at < size; at++) {
        depth += (text[at] == '{' || text[at] == '[') - (text[at] == '}' || text[at] == ']');
        if (text[at] != '"')
            continue;
        size_t start = ++at;
        for (; at < size && text[at] != '"'; at++)
            at += text[at] == '\\';
        if (depth == 1 && at < size && at - start == length && memcmp(text + start, key, length) == 0)
            return true;
    }
    return false;
}

// A glTF is JSON too, but must have an "asset". A comment may come first, so that it gets the message that names it.
static bool is_graph_json(snw_import *file) {
    if (snw_is_utf16(file->bytes, file->size) && !snw_import_decode_text(file))
        return false;
    size_t at = 0;
    while (at < file->size && file->bytes[at] && strchr(" \t\r\n\xEF\xBB\xBF", file->bytes[at]))
        at++;
    return at < file->size && (file->bytes[at] == '{' || file->bytes[at] == '/') &&
           !has_top_key(file->bytes, file->size, "asset") && !has_top_key(file->bytes, file->size, "nodes") &&
           !has_top_key(file->bytes, file->size, "accessors");
}

static snw_graph *load_graph(snw_import *file) {
    snw_graph_desc desc = graph_desc(file);
    if (snw_pack_has_graph(file->bytes, file->size)) {
        snw_graph *graph = snw_graph_unpack(file->bytes, file->size, &desc, file->error);
        if (!graph || snw_check_pack_conventions(file, snw_graph_data(graph)->model))
            return graph;
        snw_graph_destroy(graph);
        return NULL;
    }
    if (is_graph_json(file))
        return read_json(file);
    snw_model *model = snw_import_model(file);
    snw_graph *graph = model ? snw_graph_from_model(model, &desc, file->error) : NULL;
    snw_model_destroy(model);
    return graph;
}

snw_graph *snw_graph_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    snw_graph *graph =
        snw_loader_begin(&loader, desc, error) && snw_loader_open(&loader, path, &file) ? load_graph(&file) : NULL;
    snw_loader_end(&loader);
    return graph;
}

snw_graph *snw_graph_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    snw_graph *graph = snw_loader_begin(&loader, desc, error) && snw_loader_open_memory(&loader, bytes, size, &file)
                           ? load_graph(&file)
                           : NULL;
    snw_loader_end(&loader);
    return graph;
}

bool snw_is_graph_file(const char *path, const snw_load_desc *desc) {
    snw_loader loader;
    snw_import file;
    bool is_graph = snw_loader_begin(&loader, desc, NULL);
    loader.desc.opened = NULL; // the load that follows tells of the file
    is_graph = is_graph && snw_loader_open(&loader, path, &file) &&
               (snw_pack_has_graph(file.bytes, file.size) || is_graph_json(&file));
    snw_loader_end(&loader);
    return is_graph;
}
