// Laying a graph's JSON over the one that it extends. Neither tree changes: an object or an array that draws on both is
// assembled anew, from parts that each keep their own file and path.
#include "io/graph/reader.h"

#include <string.h>

// What a value is to the graph, as far as that changes how it merges.
typedef enum shape { PLAIN, TOP, CLIPS, CLIP, LAYERS, LAYER, MACHINE, STATES, NODE, LIST } shape;

static shape shape_of_member(shape parent, const char *key) {
    static const struct {
        const char *key;
        shape parent, member;
    } shapes[] = {
        {"clips", TOP, CLIPS},          {"layers", TOP, LAYERS},      {"modifiers", TOP, LIST},
        {"parts", TOP, LIST},           {"events", CLIP, LIST},       {"states", LAYER, STATES},
        {"states", MACHINE, STATES},    {"transitions", LAYER, LIST}, {"machine", NODE, MACHINE},
        {"transitions", MACHINE, LIST},
    };
    if (parent == CLIPS)
        return CLIP;
    if (parent == STATES)
        return NODE;
    for (int32_t i = 0; i < SNW_COUNT_OF(shapes); i++)
        if (shapes[i].parent == parent && strcmp(shapes[i].key, key) == 0)
            return shapes[i].member;
    return PLAIN;
}

static snw_item merge(snw_graph_reader *r, snw_item base, snw_item over, shape kind, int32_t depth);

// The old kind's settings would only be faults of the new one.
static bool changes_kind(snw_item base, snw_item over) {
    const char *old_key = snw_node_kind_key(base.json);
    const char *new_key = snw_node_kind_key(over.json);
    if (!old_key || !new_key)
        return false;
    return strcmp(old_key, new_key) != 0 || json_is_null(json_object_get(over.json, new_key));
}

static snw_item merge_objects(snw_graph_reader *r, snw_item base, snw_item over, shape kind, int32_t depth) {
    bool starts_afresh = kind == NODE && changes_kind(base, over);
    snw_item merged = snw_item_assemble(r, over, starts_afresh ? NULL : &base);
    for (void *at = json_object_iter(base.json); at && !starts_afresh; at = json_object_iter_next(base.json, at)) {
        const char *key = json_object_iter_key(at);
        snw_item old = snw_item_member(r, base, key);
        snw_item given = snw_item_member(r, over, key);
        if (!given.json)
            snw_item_put(r, merged, key, old);
        else if (!json_is_null(given.json))
            snw_item_put(r, merged, key, merge(r, old, given, shape_of_member(kind, key), depth + 1));
    }
    // A null that removes nothing is kept, and so becomes a fault: its key is probably misspelt.
    for (void *at = json_object_iter(over.json); at; at = json_object_iter_next(over.json, at)) {
        const char *key = json_object_iter_key(at);
        snw_item given = snw_item_member(r, over, key);
        bool is_dealt_with = json_object_get(base.json, key) && (!starts_afresh || json_is_null(given.json));
        if (!is_dealt_with)
            snw_item_put(r, merged, key, merge(r, (snw_item){0}, given, shape_of_member(kind, key), depth + 1));
    }
    return merged;
}

static const char *layer_name(const json_t *layers, size_t index) {
    return json_string_value(json_object_get(json_array_get(layers, index), "name"));
}

static bool removes_layer(const json_t *layer) {
    return json_is_true(json_object_get(layer, "remove"));
}

// A layer that is not matched follows those of the base. If it repeats a name or removes nothing, that is its fault.
static snw_item merge_layers(snw_graph_reader *r, snw_item base, snw_item over, int32_t depth) {
    snw_arena *arena = r->file->arena;
    size_t count = json_array_size(over.json);
    bool *is_matched = SNW_NEW(arena, bool, count);
    if (!is_matched)
        return over;
    snw_name_table names = {0};
    for (size_t i = 0; i < count; i++)
        if (layer_name(over.json, i))
            snw_name_table_add(&names, arena, layer_name(over.json, i), (int32_t)i);

    snw_item merged = snw_item_assemble(r, over, &base);
    for (size_t i = 0; i < json_array_size(base.json); i++) {
        snw_item old = snw_item_element(r, base, i);
        int32_t match = snw_name_table_find(&names, layer_name(base.json, i));
        if (match == SNW_NONE || is_matched[match]) {
            snw_item_put(r, merged, NULL, old);
            continue;
        }
        is_matched[match] = true;
        snw_item given = snw_item_element(r, over, (size_t)match);
        if (!removes_layer(given.json))
            snw_item_put(r, merged, NULL, merge(r, old, given, LAYER, depth + 1));
    }
    for (size_t i = 0; i < count; i++)
        if (!is_matched[i])
            snw_item_put(r, merged, NULL, snw_item_element(r, over, i));
    return merged;
}

// Only the first "..." stands for the base's elements, or each file of a chain could double the list.
static snw_item splice_lists(snw_graph_reader *r, snw_item base, snw_item over) {
    snw_item merged = snw_item_assemble(r, over, NULL);
    bool has_spliced = false;
    for (size_t i = 0; i < json_array_size(over.json); i++) {
        snw_item given = snw_item_element(r, over, i);
        const char *text = json_string_value(given.json);
        if (has_spliced || !text || strcmp(text, "...") != 0) {
            snw_item_put(r, merged, NULL, given);
            continue;
        }
        has_spliced = true;
        for (size_t k = 0; k < json_array_size(base.json); k++)
            snw_item_put(r, merged, NULL, snw_item_element(r, base, k));
    }
    return merged;
}

// `base` may be missing.
static snw_item merge(snw_graph_reader *r, snw_item base, snw_item over, shape kind, int32_t depth) {
    enum { DEEPEST = 4 * SNW_MAX_NESTING }; // no graph goes as deep
    if (depth > DEEPEST || r->file->arena->failed)
        return over;
    if (json_is_object(base.json) && json_is_object(over.json))
        return merge_objects(r, base, over, kind, depth);
    if (kind == LAYERS && json_is_array(base.json) && json_is_array(over.json))
        return merge_layers(r, base, over, depth);
    if (kind == LIST && json_is_array(over.json))
        return splice_lists(r, base, over);
    return over;
}

snw_item snw_merge_graphs(snw_graph_reader *r, snw_item base, snw_item over) {
    return merge(r, base, over, TOP, 0);
}
