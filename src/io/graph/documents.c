// The JSON files of a graph: reading each once, following "extends", and refusing cycles.
#include "io/graph/reader.h"

#include "io/platform/paths.h"

#include <string.h>

enum { GRAPH_VERSION = 1, MOST_DOCUMENTS = 256 };

static bool check_version(snw_import *file, const json_t *root) {
    const json_t *version = json_object_get(root, "version");
    if (!json_is_object(root))
        return snw_import_fail(file, SNW_ERROR_DATA, "a graph is a JSON object");
    if (version && !json_is_number(version))
        return snw_import_fail(file, SNW_ERROR_DATA, "version: expected the number %d", GRAPH_VERSION);
    if (version && json_number_value(version) != GRAPH_VERSION)
        return snw_import_fail(file, SNW_ERROR_UNSUPPORTED, "version: it is %g, but sinew %s reads version %d",
                               json_number_value(version), SNW_VERSION, GRAPH_VERSION);
    return true;
}

static void append_file(snw_error *list, const snw_import *file) {
    size_t length = strlen(list->message);
    snw_format(list->message + length, sizeof list->message - length, "%s%s", length > 0 ? " -> " : "", file->name);
}

// A step's reference may lie in a file that its document extends, and those files are in the cycle too.
static void list_steps(snw_error *list, const snw_graph_trail *step, const snw_graph_trail *first) {
    if (step != first)
        list_steps(list, step->outer, first);
    for (const snw_graph_document *document = step->document; document; document = document->base) {
        append_file(list, &document->file);
        if (&document->file == step->reference.file)
            break;
    }
}

// The loader reads a file on disk once, whatever links lead to it. A resolver may give two files the same bytes.
static bool is_same_file(const snw_graph_document *a, const snw_graph_document *b) {
    return a == b || (!a->file.desc->resolve && a->stored.bytes == b->stored.bytes);
}

bool snw_check_graph_trail(const snw_graph_trail *trail, const snw_graph_document *next) {
    snw_item reference = trail->reference;
    int32_t depth = 0;
    for (const snw_graph_trail *step = trail; step; step = step->outer) {
        depth++;
        if (!is_same_file(step->document, next))
            continue;
        snw_error list = {0};
        list_steps(&list, trail, step);
        append_file(&list, &step->document->file);
        return snw_import_fail(reference.file, SNW_ERROR_DATA, "%s: the files form a cycle: %s", reference.path,
                               list.message);
    }
    if (depth >= SNW_MAX_NESTING)
        return snw_import_fail(reference.file, SNW_ERROR_LIMIT,
                               "%s: more than %d files lead one to another, which is the limit", reference.path,
                               SNW_MAX_NESTING);
    return true;
}

// Its bytes are compared as well, since a symbolic link can give ".." another meaning.
static snw_graph_document *find_same_file(const snw_graph_reader *r, const char *plain_path, snw_known_file stored) {
    for (int32_t i = 0; i < r->document_count; i++) {
        snw_graph_document *known = r->documents[i];
        if (strcmp(known->plain_path, plain_path) != 0 || known->stored.size != stored.size)
            continue;
        if (known->stored.bytes == stored.bytes || memcmp(known->stored.bytes, stored.bytes, stored.size) == 0)
            return known;
    }
    return NULL;
}

static snw_graph_document *find_or_add(snw_graph_reader *r, const snw_import *file, snw_known_file stored) {
    snw_arena *arena = r->file->arena;
    const char *plain_path = snw_path_simplify(arena, file->name);
    snw_graph_document *document = plain_path ? find_same_file(r, plain_path, stored) : NULL;
    if (document)
        return document;
    if (r->document_count == MOST_DOCUMENTS) {
        snw_set_error(file->error, SNW_ERROR_LIMIT, "the graph is in more than %d files, which is the limit",
                      MOST_DOCUMENTS);
        return NULL;
    }
    document = SNW_NEW(arena, snw_graph_document, 1);
    snw_graph_document **last = NULL;
    if (plain_path && document)
        last = SNW_PUSH(arena, snw_graph_document *, r->documents, r->document_count);
    if (!last) {
        snw_import_fail_memory(r->file);
        return NULL;
    }
    *document = (snw_graph_document){.file = *file, .plain_path = plain_path, .stored = stored};
    *last = document;
    return document;
}

static snw_graph_document *open_reference(snw_graph_reader *r, snw_item reference) {
    if (!json_is_string(reference.json)) {
        snw_import_fail(reference.file, SNW_ERROR_DATA, "%s: expected the path of a graph's JSON", reference.path);
        return NULL;
    }
    snw_import file;
    snw_graph_document *document = NULL;
    if (snw_import_open(reference.file, json_string_value(reference.json), &file))
        document = find_or_add(r, &file, (snw_known_file){.bytes = file.bytes, .size = file.size});
    if (!document)
        snw_error_prefix(r->file->error, "%s: %s", reference.file->name, reference.path);
    return document;
}

// `outer` is the file that extends this one, or NULL.
static bool compose(snw_graph_reader *r, snw_graph_document *document, const snw_graph_trail *outer) {
    if (document->top.json)
        return true;
    json_t *root = snw_import_parse_json(&document->file, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL);
    if (!root)
        return false;
    if (!snw_keep_tree(r, root))
        return snw_import_fail_memory(r->file);
    if (!check_version(&document->file, root))
        return false;
    snw_item own = {.json = root, .path = "", .file = &document->file};
    snw_graph_trail trail = {.document = document, .reference = snw_item_member(r, own, "extends"), .outer = outer};
    if (!trail.reference.json) {
        document->top = own;
        return true;
    }

    snw_graph_document *base = open_reference(r, trail.reference);
    if (!base || !snw_check_graph_trail(&trail, base) || !compose(r, base, &trail))
        return false;
    document->base = base;
    document->top = snw_merge_graphs(r, base->top, own);
    return !r->file->arena->failed || snw_import_fail_memory(r->file);
}

snw_graph_document *snw_open_first_document(snw_graph_reader *r) {
    // The reader's file has been decoded already, but the loader still knows its bytes as they were.
    snw_graph_document *document = find_or_add(r, r->file, r->file->loader->files[0]);
    return document && compose(r, document, NULL) ? document : NULL;
}

snw_graph_document *snw_open_document(snw_graph_reader *r, snw_item reference) {
    snw_graph_document *document = open_reference(r, reference);
    return document && compose(r, document, NULL) ? document : NULL;
}
