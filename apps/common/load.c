// The flags and steps that every command which reads a file shares.
#include "common/cli.h"

#include "characters/characters.h"
#include "common/paths.h"
#include "io/platform/system.h"
#include "sinew/export.h"
#include "sinew/pack.h"

#include <stdlib.h>
#include <string.h>

const cli_option cli_load_options[] = {
    {.name = "root", .type = CLI_TEXT, .value = "FOLDER", .help = "Open no file outside this folder"},
    {.name = "scale",
     .type = CLI_NUMBER,
     .value = "FACTOR",
     .help = "Multiply lengths: 0.01 makes metres of centimetres",
     .low = 1e-9,
     .high = 1e9},
    {.name = "precision",
     .type = CLI_NUMBER,
     .value = "LENGTH",
     .help = "Of clips, after scaling (default: 0.0001 for each 1.8 of the rig's size)",
     .low = 1e-12,
     .high = 1e9},
    {.name = "axes",
     .type = CLI_TEXT,
     .value = "y-up|z-up|y-up-left|z-up-left",
     .help = "Which way is up, and the handedness (default: y-up)"},
    {.name = "face-front",
     .type = CLI_FLAG,
     .help = "Turn a rig that faces another way to +Z, or to the front of --axes"},
    {.name = "keep-hidden", .type = CLI_FLAG, .help = "Also load hidden meshes and lower levels of detail"},
    {.name = "rig",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "The model that an XML clip is for, in place of the one that it names"},
    {.name = "encoding",
     .type = CLI_TEXT,
     .value = "NAME",
     .help = "Of text that is not Unicode, such as shift_jis (default: windows-1252)"},
    {.name = "memory-limit",
     .type = CLI_INTEGER,
     .value = "MB",
     .help = "For a load, which also bounds its work (default: grows with the files)",
     .low = 1,
     .high = 1e6},
    {0},
};

const char *const cli_axes_names[4] = {
    [SNW_Y_UP] = "y-up",
    [SNW_Z_UP] = "z-up",
    [SNW_Y_UP_LEFT_HANDED] = "y-up-left",
    [SNW_Z_UP_LEFT_HANDED] = "z-up-left",
};

static snw_axes chosen_axes(const cli_context *cli) {
    const char *name = cli_text(cli, "axes");
    if (!name)
        return SNW_Y_UP;
    for (int axes = 0; axes <= SNW_Z_UP_LEFT_HANDED; axes++)
        if (strcmp(name, cli_axes_names[axes]) == 0)
            return (snw_axes)axes;
    return SNW_Y_UP;
}

snw_load_desc cli_load_desc(cli_context *cli) {
    snw_load_desc desc = {.size = sizeof desc,
                          .report = cli->report,
                          .root = cli_text(cli, "root"),
                          .opened = cli_note_input,
                          .progress = cli_progress,
                          .user = cli,
                          .precision = (float)cli_number(cli, "precision", 0),
                          .scale = (float)cli_number(cli, "scale", 1),
                          .face_front = cli_has(cli, "face-front"),
                          .keep_hidden = cli_has(cli, "keep-hidden"),
                          .rig = cli_text(cli, "rig"),
                          .encoding = cli_text(cli, "encoding")};
    uint64_t limit = (uint64_t)cli_number(cli, "memory-limit", 0) * 1000000;
    desc.memory_limit = limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    desc.axes = chosen_axes(cli);
    return desc;
}

int cli_check_load_options(cli_context *cli) {
    const char *encoding = cli_text(cli, "encoding");
    if (!encoding)
        return CLI_OK;
    // A load checks its descriptor before its bytes, so an empty file tells whether the name is known.
    snw_error error = {0};
    snw_model_destroy(snw_model_load_memory("", 0, SNW_DESC(snw_load_desc, .encoding = encoding), &error));
    if (error.status == SNW_ERROR_ARGUMENT)
        return cli_fail_usage(cli, "--encoding: %s", error.message);
    return CLI_OK;
}

char *cli_load_text(cli_context *cli, const char *path, cli_reach reach) {
    if (strcmp(path, "-") == 0)
        path = SNW_STANDARD_INPUT;
    snw_load_desc desc = cli_load_desc(cli);
    // What the user pipes in lies in no folder.
    snw_file_status status;
    bool is_pipe = snw_system_look(path, &status) && status.kind == SNW_PIPE;
    if (reach == CLI_ANYWHERE || is_pipe || strcmp(path, SNW_STANDARD_INPUT) == 0)
        desc.root = NULL;
    snw_error error;
    char *text = snw_text_load(path, &desc, &error);
    cli_print_warnings(cli);
    if (!text)
        cli_fail_error(cli, &error);
    return text;
}

bool cli_is_mannequin(const char *path) {
    return strcmp(path, "mannequin") == 0 && !cli_exists(path);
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
        *error = CLI_OUT_OF_MEMORY;
    free(bytes);
    snw_model_destroy(made);
    return model;
}

snw_model *cli_open_model(cli_context *cli, const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_model *model = cli_is_mannequin(path) ? load_mannequin(*desc, error) : snw_model_load(path, desc, error);
    // The library cannot tell an explicit y-up from the default, which accepts a pack as it is.
    if (!model || !cli_has(cli, "axes") || snw_skeleton_data(snw_model_data(model)->skeleton)->axes == desc->axes)
        return model;
    cli_set_error(error, "%s: a pack keeps the axes that it was cooked with; cook its source again", path);
    snw_model_destroy(model);
    return NULL;
}

snw_model *cli_load_model(cli_context *cli, const char *path, const snw_load_desc *desc) {
    snw_load_desc flags = desc ? *desc : cli_load_desc(cli);
    snw_error error;
    snw_model *model = cli_open_model(cli, path, &flags, &error);
    cli_print_warnings(cli);
    if (!model)
        cli_fail_error(cli, &error);
    return model;
}

// Zero if the option is not given. Its text has been checked against its choices.
static snw_vec3 chosen_axis(const cli_context *cli, const char *option) {
    const char *name = cli_text(cli, option);
    if (!name)
        return (snw_vec3){0};
    float sign = name[0] == '-' ? -1 : 1;
    return (snw_vec3){name[1] == 'x' ? sign : 0, name[1] == 'y' ? sign : 0, name[1] == 'z' ? sign : 0};
}

int cli_save_glb(cli_context *cli, const snw_model *model, const char *source, int32_t own_clip_count,
                 const char *path) {
    snw_load_desc load = cli_load_desc(cli);
    snw_export_desc desc = {.size = sizeof desc,
                            .report = cli->report,
                            .source = cli_is_mannequin(source) ? NULL : source,
                            .source_load = &load,
                            .source_clip_count = own_clip_count};
    snw_error error;
    return snw_model_save_glb(model, path, &desc, &error) == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

snw_retarget_desc cli_retarget_desc(const cli_context *cli, const snw_model *source, const snw_model *rig,
                                    const char *map) {
    snw_retarget_desc desc = {.size = sizeof desc,
                              .report = cli->report,
                              .map = map,
                              .model = rig,
                              .source_model = source,
                              .source_up = chosen_axis(cli, "up"),
                              .source_front = chosen_axis(cli, "front")};
    const char *contacts = cli_text(cli, "contacts");
    if (contacts && strcmp(contacts, "keep") == 0)
        desc.contacts = SNW_CONTACTS_KEEP;
    if (contacts && strcmp(contacts, "ignore") == 0)
        desc.contacts = SNW_CONTACTS_IGNORE;
    return desc;
}

snw_graph *cli_load_graph(cli_context *cli, const char *path, const snw_load_desc *desc) {
    snw_load_desc flags = desc ? *desc : cli_load_desc(cli);
    snw_error error;
    snw_graph *graph = NULL;
    if (path && snw_is_graph_file(path, &flags)) {
        graph = snw_graph_load(path, &flags, &error);
    } else {
        snw_model *model = cli_load_model(cli, path ? path : "mannequin", &flags);
        if (!model)
            return NULL;
        graph = path ? snw_graph_from_model(model, NULL, &error) : mannequin_graph_create(model, &error);
        snw_model_destroy(model);
    }
    cli_print_warnings(cli);
    if (!graph)
        cli_fail_once(cli, &error);
    return graph;
}

snw_graph *cli_load_playable_graph(cli_context *cli, const char *path) {
    snw_graph *graph = cli_load_graph(cli, path, NULL);
    if (!graph || !cli_is_library(graph))
        return graph;
    snw_graph_destroy(graph);
    cli_fail(cli, "%s: it has no layers, so it is a library; give it to \"sinew run GRAPH\" with --library", path);
    return NULL;
}

static void warn_of_namesake(cli_context *cli, const snw_model_desc *data, const char *path, int32_t chosen) {
    const char *name = snw_clip_data(data->clips[chosen])->name;
    for (int32_t i = chosen + 1; i < data->clip_count; i++) {
        if (strcmp(snw_clip_data(data->clips[i])->name, name) != 0)
            continue;
        char message[sizeof(snw_error)];
        snprintf(message, sizeof message, "%s: clips %d and %d are both named \"%s\"; give its index for the second",
                 path, chosen, i, name);
        snw_report_add(cli->report, SNW_WARNING, message);
        return;
    }
}

int32_t cli_look_for_clip(cli_context *cli, const snw_model *model, const char *path, const char *wanted,
                          snw_error *error) {
    const snw_model_desc *data = snw_model_data(model);
    double index = 0;
    bool is_all_digits = strspn(wanted, "0123456789") == strlen(wanted);
    bool is_index = is_all_digits && cli_parse_number(wanted, &index);
    if (is_index && index < data->clip_count)
        return (int32_t)index;
    cli_suggestion suggestion = {.wanted = wanted};
    for (int32_t i = 0; i < data->clip_count; i++) {
        const char *name = snw_clip_data(data->clips[i])->name;
        if (strcmp(name, wanted) == 0) {
            warn_of_namesake(cli, data, path, i);
            return i;
        }
        cli_suggest(&suggestion, name);
    }
    if (data->clip_count == 0)
        cli_set_error(error, "%s: it has no clips", path);
    else if (is_index)
        cli_set_error(error, "%s: no clip %s; its clips are 0 to %d", path, wanted, data->clip_count - 1);
    else
        cli_set_error(error, "%s: no clip \"%s\"%s", path, wanted, cli_suggestion_text(&suggestion, ""));
    return SNW_NONE;
}

int32_t cli_find_clip(cli_context *cli, const snw_model *model, const char *path, const char *wanted) {
    snw_error error;
    int32_t index = cli_look_for_clip(cli, model, path, wanted, &error);
    if (index == SNW_NONE)
        cli_fail_error(cli, &error);
    return index;
}

int32_t cli_count_moving_clips(const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    int32_t count = 0;
    for (int32_t i = 0; i < data->clip_count; i++)
        if (snw_clip_data(data->clips[i])->track_count > 0)
            count++;
    return count;
}
