#include "common/libraries.h"

#include <stdlib.h>
#include <string.h>

static const snw_skeleton *skeleton_of(const snw_graph *graph) {
    return snw_model_data(snw_graph_data(graph)->model)->skeleton;
}

static int add_library(cli_context *cli, const snw_graph *graph, snw_world *world, const char *path,
                       cli_libraries *libraries) {
    for (int32_t i = 0; i < libraries->count; i++)
        if (strcmp(libraries->items[i].path, path) == 0)
            return CLI_OK;
    snw_graph *library = cli_load_graph(cli, path, NULL);
    if (!library)
        return CLI_BAD_INPUT;
    libraries->items[libraries->count++] = (cli_library){.path = path, .graph = library};
    if (!snw_skeleton_equal(skeleton_of(library), skeleton_of(graph)))
        return cli_fail(cli,
                        "%s: its skeleton is not the graph's; to retarget its clips, list them in a library whose "
                        "\"rig\" is the graph's",
                        path);
    snw_error error;
    if (snw_world_add_library(world, path, library, &error) != SNW_OK)
        return cli_fail(cli, "%s: %s", path, error.message);
    return CLI_OK;
}

int cli_libraries_load(cli_context *cli, const snw_graph *graph, snw_world *world, cli_libraries *out) {
    *out = (cli_libraries){.world = world};
    out->items = calloc((size_t)cli_count_arguments(cli, "library") + 1, sizeof *out->items);
    if (!out->items)
        return cli_fail_memory(cli);
    for (const cli_argument *given = NULL; (given = cli_next_argument(cli, "library", given));)
        if (add_library(cli, graph, world, given->text, out) != CLI_OK)
            return CLI_BAD_INPUT;
    return CLI_OK;
}

void cli_libraries_free(cli_libraries *libraries) {
    for (int32_t i = 0; i < libraries->count; i++)
        snw_graph_destroy(libraries->items[i].graph);
    free(libraries->items);
    *libraries = (cli_libraries){0};
}

static void suggest_clips(cli_suggestion *suggestion, const snw_graph *graph) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
        const snw_graph_clip_desc *clip = snw_graph_record_data(graph, i)->clip;
        if (clip)
            cli_suggest(suggestion, clip->name);
    }
}

snw_clip_key cli_find_playable_clip(const cli_libraries *libraries, const snw_graph *graph, cli_suggestion *wanted) {
    int32_t count = libraries ? libraries->count : 0;
    for (int32_t i = 0; i < count; i++) {
        snw_clip_key key = snw_world_find_clip(libraries->world, libraries->items[i].path, wanted->wanted);
        if (key.hash)
            return key;
    }
    snw_clip_key key = snw_graph_find_clip(graph, wanted->wanted);
    if (key.hash)
        return key;
    for (int32_t i = 0; i < count; i++)
        suggest_clips(wanted, libraries->items[i].graph);
    suggest_clips(wanted, graph);
    return key;
}
