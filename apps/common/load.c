// The flags and steps that every command which reads a file shares.
#include "common/cli.h"

#include "characters/characters.h"
#include "sinew/pack.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const cli_option cli_load_options[] = {
    {"root", CLI_TEXT, "FOLDER", .help = "Open no file outside this folder"},
    {"scale", CLI_NUMBER, "FACTOR", "Multiply lengths: 0.01 makes metres of centimetres", .low = 1e-9, .high = 1e9},
    {"precision", CLI_NUMBER, "LENGTH", "Of clips, after scaling (default: 0.0001 for each 1.8 of the rig's size)",
     .low = 1e-12, .high = 1e9},
    {"axes", CLI_TEXT, "y-up|z-up|y-up-left|z-up-left", .help = "Which way is up, and the handedness (default: y-up)"},
    {"rig", CLI_TEXT, "FILE", .help = "The model that an XML clip is for, in place of the one that it names"},
    {"memory-limit", CLI_INTEGER, "MB", "For a load, which also bounds its work (default: grows with the files)",
     .low = 1, .high = 1e6},
    {0},
};

const char *const cli_axes_names[4] = {"y-up", "z-up", "y-up-left", "z-up-left"};

snw_load_desc cli_load_desc(cli_context *cli) {
    snw_load_desc desc = {.size = sizeof desc,
                          .report = cli->report,
                          .root = cli_text(cli, "root"),
                          .progress = cli_progress,
                          .user = cli,
                          .precision = (float)cli_number(cli, "precision", 0),
                          .scale = (float)cli_number(cli, "scale", 1),
                          .rig = cli_text(cli, "rig")};
    uint64_t limit = (uint64_t)cli_number(cli, "memory-limit", 0) * 1000000;
    desc.memory_limit = limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    const char *axes = cli_text(cli, "axes");
    for (int i = 0; axes && i <= SNW_Z_UP_LEFT_HANDED; i++)
        if (strcmp(axes, cli_axes_names[i]) == 0)
            desc.axes = (snw_axes)i;
    return desc;
}

// It goes through a pack so that the load flags mean what they do for any cooked model.
static snw_model *load_mannequin(snw_load_desc desc, snw_error *error) {
    snw_model *made = mannequin_create(error);
    if (!made)
        return NULL;
    size_t size = snw_model_pack(made, NULL, 0);
    void *bytes = malloc(size);
    snw_model *model = NULL;
    desc.name = "mannequin";
    if (bytes)
        model = snw_model_load_memory(bytes, snw_model_pack(made, bytes, size), &desc, error);
    else
        *error = (snw_error){SNW_ERROR_MEMORY, "out of memory"};
    free(bytes);
    snw_model_destroy(made);
    return model;
}

snw_model *cli_load_model(cli_context *cli, const char *path, const snw_load_desc *desc) {
    snw_load_desc flags = desc ? *desc : cli_load_desc(cli);
    snw_error error;
    bool built_in = strcmp(path, "mannequin") == 0 && access(path, F_OK) != 0;
    snw_model *model = built_in ? load_mannequin(flags, &error) : snw_model_load(path, &flags, &error);
    cli_print_warnings(cli);
    if (!model) {
        cli_fail_error(cli, &error);
        return NULL;
    }
    // The library cannot tell an explicit y-up from the default, which accepts a pack as it is.
    if (cli_has(cli, "axes") && snw_skeleton_data(snw_model_data(model)->skeleton)->axes != flags.axes) {
        cli_fail(cli, "%s: a pack keeps the axes that it was cooked with; cook its source again", path);
        snw_model_destroy(model);
        return NULL;
    }
    return model;
}

int32_t cli_find_clip(cli_context *cli, const snw_model *model, const char *path, const char *wanted) {
    const snw_model_desc *data = snw_model_data(model);
    double index = 0;
    bool is_index = wanted[strspn(wanted, "0123456789")] == 0 && cli_parse_number(wanted, &index);
    if (is_index && index < data->clip_count)
        return (int32_t)index;
    cli_suggestion suggestion = {.wanted = wanted};
    for (int32_t i = 0; i < data->clip_count; i++) {
        const char *name = snw_clip_data(data->clips[i])->name;
        if (strcmp(name, wanted) == 0)
            return i;
        cli_suggest(&suggestion, name);
    }
    if (data->clip_count == 0)
        cli_fail(cli, "%s: it has no clips", path);
    else if (is_index)
        cli_fail(cli, "%s: no clip %s; its clips are 0 to %d", path, wanted, data->clip_count - 1);
    else
        cli_fail(cli, "%s: no clip \"%s\"%s", path, wanted, cli_suggestion_text(&suggestion, ""));
    return SNW_NONE;
}
