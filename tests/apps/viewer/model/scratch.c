#include "scratch.h"

#include "characters/characters.h"
#include "viewer/model/text.h"

#include "sinew/export.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

edits changes;

static char folder[4096];
static snw_graph *graph;
static snw_cache *cache;

int enter_scratch(__attribute__((unused)) void **state) {
    snprintf(folder, sizeof folder, "%s/sinew-viewer-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    cache = snw_cache_create(NULL, NULL);
    snw_model *hero = mannequin_create(NULL);
    snw_status status = hero ? snw_model_save_glb(hero, "hero.glb", NULL, NULL) : SNW_ERROR_MEMORY;
    snw_model_destroy(hero);
    return status != SNW_OK;
}

static int remove_one(const char *path, __attribute__((unused)) const struct stat *status,
                      __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *place) {
    return remove(path);
}

int leave_scratch(__attribute__((unused)) void **state) {
    snw_graph_destroy(graph);
    snw_cache_destroy(cache);
    return nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

int forget_changes(__attribute__((unused)) void **state) {
    edits_close(&changes);
    return 0;
}

// The caller frees it.
static char *with_double_quotes(const char *text) {
    char *copy = strdup(text);
    assert_non_null(copy);
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return copy;
}

void write_file(const char *path, const char *text) {
    char *bytes = with_double_quotes(text);
    expect_ok(snw_file_write(path, bytes, strlen(bytes), NULL));
    free(bytes);
}

void expect_file(const char *path, const char *text) {
    char *wanted = with_double_quotes(text);
    char *stored = text_read_file(path);
    assert_non_null(stored);
    assert_string_equal(stored, wanted);
    free(stored);
    free(wanted);
}

void save(void) {
    snw_error error;
    expect_made(edits_save(&changes, &error) ? &changes : NULL, &error);
    assert_null(edits_unsaved(&changes));
}

static bool substitute(__attribute__((unused)) void *user, const char *path, const void **bytes, size_t *size) {
    const char *text = edits_text(&changes, path);
    *bytes = text;
    *size = text ? strlen(text) : 0;
    return text != NULL;
}

const snw_graph *try_graph(const char *path, snw_report *report, snw_error *error) {
    snw_graph *fresh = snw_graph_load(
        path, SNW_DESC(snw_load_desc, .substitute = substitute, .cache = cache, .report = report), error);
    if (!fresh)
        return NULL;
    snw_graph_destroy(graph);
    graph = fresh;
    return graph;
}

const snw_graph *load_graph(const char *path) {
    snw_error error;
    return expect_made((void *)try_graph(path, NULL, &error), &error);
}
