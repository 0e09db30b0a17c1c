// The model files that a graph names. Each is opened once, and parsed only if the cache lacks something of it.
#include "io/graph/reader.h"

#include "io/load/cache.h"

// A file that could not be read is not tried again, but each clip that names it gets the same fault.
static void remember_failure(snw_graph_reader *r, snw_graph_file *file) {
    file->status = r->file->error->status;
    file->failure = snw_arena_string(r->file->arena, r->file->error->message);
}

// Files are allocated one by one, so that their sources stay where they are as the list grows.
static snw_graph_file *add_file(snw_graph_reader *r, snw_item reference, const char *path) {
    snw_arena *arena = r->file->arena;
    snw_graph_file *file = SNW_NEW(arena, snw_graph_file, 1);
    snw_graph_file **last = file ? SNW_PUSH(arena, snw_graph_file *, r->files, r->file_count) : NULL;
    if (!last) {
        snw_import_fail_memory(r->file);
        return NULL;
    }
    *last = file;
    snw_name_table_add(&r->file_paths, arena, path, r->file_count - 1);
    if (snw_import_open_resolved(reference.file, path, &file->file)) {
        file->identity = snw_recall_identity(&file->file);
    } else {
        snw_import_explain_reference(reference.file, json_string_value(reference.json));
        remember_failure(r, file);
    }
    return file;
}

static snw_graph_file *open_file(snw_graph_reader *r, snw_item reference) {
    const char *path = snw_import_resolve(reference.file, json_string_value(reference.json));
    if (!path)
        return NULL;
    int32_t index = snw_name_table_find(&r->file_paths, path);
    snw_graph_file *file = index == SNW_NONE ? add_file(r, reference, path) : r->files[index];
    if (!file)
        return NULL;
    if (file->status != SNW_OK) {
        snw_set_error(r->file->error, file->status, "%s", file->failure ? file->failure : "out of memory");
        return NULL;
    }
    snw_import_warn_of_neighbour(reference.file, json_string_value(reference.json), path);
    return file;
}

static bool parse_file(snw_graph_reader *r, snw_graph_file *file) {
    if (file->source.rig || snw_source_read_sharing(&file->source, &file->file, r->rig, &file->identity))
        return true;
    remember_failure(r, file);
    return false;
}

snw_source *snw_graph_source(snw_graph_reader *r, snw_item reference) {
    snw_graph_file *file = open_file(r, reference);
    return file && parse_file(r, file) ? &file->source : NULL;
}

bool snw_open_graph_rig(snw_graph_reader *r, snw_item reference) {
    snw_graph_file *file = open_file(r, reference);
    if (!file)
        return false;
    r->rig = snw_cache_find(r->file, SNW_CACHED_MODEL, file->identity);
    if (!r->rig && !parse_file(r, file))
        return false;
    if (!r->rig)
        r->rig = file->source.rig;
    r->rig_identity = file->identity;
    return snw_cache_keep_model(r->file, file->identity, r->rig);
}

uint64_t snw_graph_file_identity(snw_graph_reader *r, snw_item reference) {
    snw_graph_file *file = open_file(r, reference);
    if (!file || (file->identity == 0 && !parse_file(r, file)))
        return 0;
    return file->identity;
}
