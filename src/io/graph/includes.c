// The files that a graph includes. Before any node is read, this finds them all, makes sure that they can be written
// out in full, and gathers the parameters, clips, masks and sets that come with them.
#include "io/graph/reader.h"

#include "io/platform/paths.h"

#include <string.h>

// The memory that a byte of a layer's JSON may come to, each time that it is included.
enum { MEMORY_PER_INCLUDED_BYTE = 64 };

typedef struct survey {
    snw_graph_reader *reader;
    snw_graph_trail trail;
    snw_graph_document **included; // each once
    int32_t included_count;
    uint64_t node_count;
    uint64_t included_bytes;
} survey;

static bool survey_included(snw_graph_reader *r, snw_graph_document *document, const snw_graph_trail *outer);
static bool survey_node(survey *s, snw_item node, int32_t depth);

static void note_included(survey *s, snw_graph_document *document) {
    for (int32_t i = 0; i < s->included_count; i++)
        if (s->included[i] == document)
            return;
    snw_graph_document **last = SNW_PUSH(s->reader->file->arena, snw_graph_document *, s->included, s->included_count);
    if (last)
        *last = document;
}

// An include is known by its JSON value, which is a string and so lies in one place.
typedef struct include_key {
    char text[24];
} include_key;

static include_key key_of(snw_item reference) {
    include_key key;
    snw_format(key.text, sizeof key.text, "%llx", (unsigned long long)(uintptr_t)reference.json);
    return key;
}

static void remember_include(snw_graph_reader *r, snw_item reference, const snw_graph_document *document) {
    int32_t index = 0;
    while (r->documents[index] != document)
        index++;
    const char *key = snw_arena_string(r->file->arena, key_of(reference).text);
    if (key)
        snw_name_table_add(&r->includes, r->file->arena, key, index);
}

snw_item snw_included_layer(const snw_graph_reader *r, snw_item reference) {
    int32_t index = snw_name_table_find(&r->includes, key_of(reference).text);
    return index == SNW_NONE ? (snw_item){.path = "", .file = reference.file} : r->documents[index]->first_layer;
}

static bool survey_include(survey *s, snw_item reference) {
    s->trail.reference = reference;
    snw_graph_document *document = snw_open_document(s->reader, reference);
    if (!document || !snw_check_graph_trail(&s->trail, document) || !survey_included(s->reader, document, &s->trail))
        return false;
    note_included(s, document);
    remember_include(s->reader, reference, document);
    s->node_count += document->node_count;
    s->included_bytes += document->layer_bytes;
    if (s->node_count > SNW_MAX_STATES)
        return snw_import_fail(reference.file, SNW_ERROR_LIMIT,
                               "%s: with every include written out there are more than %d nodes, which is the limit",
                               reference.path, SNW_MAX_STATES);
    return true;
}

static bool survey_machine(survey *s, snw_item machine, int32_t depth) {
    snw_item states = snw_item_member(s->reader, machine, "states");
    for (void *at = json_object_iter(states.json); at; at = json_object_iter_next(states.json, at))
        if (!survey_node(s, snw_item_member(s->reader, states, json_object_iter_key(at)), depth + 1))
            return false;
    return true;
}

// What is malformed is passed over here, and is a fault when it is read.
static bool survey_node(survey *s, snw_item node, int32_t depth) {
    snw_graph_reader *r = s->reader;
    s->node_count++;
    const char *kind = snw_node_kind_key(node.json);
    if (!kind || depth > SNW_MAX_NESTING)
        return true;
    if (strcmp(kind, "include") == 0) {
        snw_item reference = snw_item_member(r, node, kind);
        return !json_is_string(reference.json) || survey_include(s, reference);
    }
    if (strcmp(kind, "machine") == 0)
        return survey_machine(s, snw_item_member(r, node, kind), depth);
    const char *children_key = snw_node_children_key(node.json);
    if (!children_key)
        return true;
    snw_item children = snw_item_member(r, node, children_key);
    for (size_t i = 0; i < json_array_size(children.json); i++)
        if (!survey_node(s, snw_item_element(r, children, i), depth + 1))
            return false;
    return true;
}

static const char *plain_path_of(snw_graph_reader *r, snw_item reference) {
    snw_error ignored; // it is a fault when the clip is read
    const char *path =
        snw_path_resolve(r->file->arena, reference.file->name, json_string_value(reference.json), &ignored);
    return snw_name_or_empty(path ? snw_path_simplify(r->file->arena, path) : NULL);
}

// The same text in two folders names different files, and different text may name the same one.
static bool is_same_clip(snw_graph_reader *r, snw_item a, snw_item b) {
    if (!json_is_object(a.json) || !json_is_object(b.json) || json_object_size(a.json) != json_object_size(b.json))
        return false;
    for (void *at = json_object_iter(a.json); at; at = json_object_iter_next(a.json, at)) {
        const char *key = json_object_iter_key(at);
        snw_item first = snw_item_member(r, a, key);
        snw_item second = snw_item_member(r, b, key);
        bool are_paths = snw_is_path_key(key) && json_is_string(first.json) && json_is_string(second.json);
        if (are_paths && strcmp(plain_path_of(r, first), plain_path_of(r, second)) != 0)
            return false;
        if (!are_paths && !json_equal(first.json, second.json))
            return false;
    }
    return true;
}

// One section of a file, and the same of each file that it includes.
typedef struct gathering {
    snw_graph_reader *reader;
    const snw_import *includer;
    snw_graph_section section;
    bool has_failed;
} gathering;

static void check_agreement(gathering *g, snw_item first, snw_item second) {
    if (g->has_failed || first.json == second.json)
        return;
    bool is_clip = g->section == SNW_SECTION_CLIPS;
    if (is_clip ? is_same_clip(g->reader, first, second) : json_equal(first.json, second.json))
        return;
    g->has_failed = true;
    snw_import_fail(second.file, SNW_ERROR_DATA,
                    "%s: it differs from the one in %s; rename one, or define it in %s, which includes both",
                    second.path, first.file->name, g->includer->name);
}

static snw_item gather(gathering *g, const snw_item *sources, int32_t count, bool gathers_members);

static snw_item gather_members(gathering *g, const snw_item *sources, int32_t count, const char *key) {
    snw_item *members = SNW_NEW(g->reader->file->arena, snw_item, count);
    if (!members)
        return (snw_item){.path = "", .file = sources[0].file};
    for (int32_t i = 0; i < count; i++)
        members[i] = snw_item_member(g->reader, sources[i], key);
    return gather(g, members, count, false);
}

// The first source is the includer's own, and wins. Any may be missing. One of the wrong type is given back, to become
// a fault when it is read.
static snw_item gather(gathering *g, const snw_item *sources, int32_t count, bool gathers_members) {
    snw_graph_reader *r = g->reader;
    const snw_item *first = NULL;
    const snw_item *second = NULL;
    for (int32_t i = count - 1; i >= 0; i--) {
        if (!sources[i].json)
            continue;
        if (!json_is_object(sources[i].json))
            return sources[i];
        second = first;
        first = &sources[i];
    }
    if (!second)
        return first ? *first : sources[0];

    snw_item all = snw_item_assemble(r, *first, second);
    for (int32_t i = 0; i < count && !r->file->arena->failed; i++) {
        for (void *at = json_object_iter(sources[i].json); at; at = json_object_iter_next(sources[i].json, at)) {
            const char *key = json_object_iter_key(at);
            snw_item member = snw_item_member(r, sources[i], key);
            if (!json_object_get(all.json, key))
                snw_item_put(r, all, key, gathers_members ? gather_members(g, sources, count, key) : member);
            else if (!gathers_members && !json_object_get(sources[0].json, key))
                check_agreement(g, snw_item_member(r, all, key), member);
        }
    }
    return all;
}

static bool gather_sections(survey *s, snw_graph_document *document) {
    static const char *const keys[SNW_SECTION_COUNT] = {[SNW_SECTION_PARAMETERS] = "parameters",
                                                        [SNW_SECTION_CLIPS] = "clips",
                                                        [SNW_SECTION_MASKS] = "masks",
                                                        [SNW_SECTION_SETS] = "sets"};
    snw_graph_reader *r = s->reader;
    snw_item *sources = SNW_NEW(r->file->arena, snw_item, s->included_count + 1);
    for (snw_graph_section section = 0; sources && section < SNW_SECTION_COUNT; section++) {
        sources[0] = snw_item_member(r, document->top, keys[section]);
        for (int32_t i = 0; i < s->included_count; i++)
            sources[i + 1] = s->included[i]->sections[section];
        gathering g = {.reader = r, .includer = &document->file, .section = section};
        // Each file may have its own swaps for a set.
        document->sections[section] = gather(&g, sources, s->included_count + 1, section == SNW_SECTION_SETS);
        if (g.has_failed && !r->file->arena->failed)
            return false;
    }
    return !r->file->arena->failed || snw_import_fail_memory(r->file);
}

static bool survey_included(snw_graph_reader *r, snw_graph_document *document, const snw_graph_trail *outer) {
    if (document->first_layer.json)
        return true;
    snw_item layer = snw_item_element(r, snw_item_member(r, document->top, "layers"), 0);
    if (!json_is_object(layer.json))
        return snw_import_fail(outer->reference.file, SNW_ERROR_DATA, "%s: %s has no layer to include",
                               outer->reference.path, document->file.name);
    survey s = {.reader = r, .trail = {.document = document, .outer = outer}};
    if (!survey_machine(&s, layer, 0) || !gather_sections(&s, document))
        return false;
    size_t own_bytes = json_dumpb(layer.json, NULL, 0, JSON_COMPACT);
    if (own_bytes == 0)
        return snw_import_fail_memory(r->file);
    document->first_layer = layer;
    document->node_count = s.node_count;
    document->layer_bytes = SNW_MIN(own_bytes + s.included_bytes, (uint64_t)SNW_MAX_FILE_BYTES);
    return true;
}

bool snw_gather_includes(snw_graph_reader *r, snw_graph_document *document) {
    survey s = {.reader = r, .trail = {.document = document}};
    snw_item layers = snw_item_member(r, document->top, "layers");
    for (size_t i = 0; i < json_array_size(layers.json); i++)
        if (!survey_machine(&s, snw_item_element(r, layers, i), 0))
            return false;
    return snw_import_charge(r->file, s.included_bytes * MEMORY_PER_INCLUDED_BYTE) && gather_sections(&s, document);
}
