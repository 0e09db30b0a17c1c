// A list has a line for each file or folder, with options as on the command line:
//
//     downloads/walk.fbx --name walk --find-loop --in-place
//     "mocap/take 12.bvh" --frames 120:480 --clean     # a name with spaces goes in double quotes
#include "cli/clip_sources.h"

#include "cli/clip_options.h"
#include "common/paths.h"
#include "common/words.h"
#include "io/platform/system.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 64, DEEPEST_FOLDER = 16 };

static const cli_option line_options[] = {
    {.name = "clip", .type = CLI_TEXT, .value = "INDEX|NAME"},
    CLI_RETARGET_OPTIONS,
    CLI_EDIT_OPTIONS,
    {0},
};

static const cli_command list_line = {
    .name = "a line", .operands = "a file", .least_operands = 1, .most_operands = 1, .options = line_options};

// Where sources go, and with which options.
typedef struct collector {
    cli_context *cli;
    const cli_context *line; // or NULL
    const char *list_path;
    clip_sources *sources;
} collector;

static char *path_in_folder(const char *folder, const char *name) {
    bool ends_in_slash = snw_system_folder_length(folder) == strlen(folder);
    size_t size = strlen(folder) + sizeof "/" + strlen(name);
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%s", folder, ends_in_slash ? "" : "/", name);
    return path;
}

// With --clip, the command's edits are for that clip of the result alone.
static bool is_inherited(const collector *c, const cli_argument *argument) {
    const char *name = argument->option->name;
    if (strcmp(name, "clip") == 0 || (cli_has(c->cli, "clip") && cli_is_edit_option(name)))
        return false;
    static const char *const rivals[][2] = {
        {"trim", "frames"}, {"frames", "trim"}, {"in-place", "root-motion"}, {"root-motion", "in-place"}};
    for (size_t i = 0; c->line && i < sizeof rivals / sizeof *rivals; i++)
        if (strcmp(name, rivals[i][0]) == 0 && cli_has(c->line, rivals[i][1]))
            return false;
    return true;
}

static bool give_options(const collector *c, clip_source *source) {
    cli_context *own = &source->cli;
    int line_count = c->line ? c->line->argument_count : 0;
    *own = (cli_context){.command = c->cli->command, .report = snw_report_create(NULL, NULL), .is_silent = true};
    own->arguments = calloc((size_t)c->cli->argument_count + (size_t)line_count + 1, sizeof *own->arguments);
    if (!own->report || !own->arguments)
        return false;
    for (int i = 0; i < c->cli->argument_count; i++)
        if (is_inherited(c, &c->cli->arguments[i]))
            own->arguments[own->argument_count++] = c->cli->arguments[i];
    if (line_count > 0 && cli_has(c->line, "map")) {
        source->map_path = cli_path_beside(c->list_path, cli_text(c->line, "map"));
        if (!source->map_path)
            return false;
    }
    for (int i = 0; i < line_count; i++) {
        cli_argument argument = c->line->arguments[i];
        if (strcmp(argument.option->name, "map") == 0)
            argument.text = source->map_path;
        own->arguments[own->argument_count++] = argument;
    }
    return true;
}

static int add_file(const collector *c, const char *path, bool is_found) {
    clip_sources *sources = c->sources;
    if (sources->count == SNW_MAX_CLIPS)
        return cli_fail(c->cli, "%s: a model holds at most %d clips", path, SNW_MAX_CLIPS);
    bool is_full = (sources->count & (sources->count - 1)) == 0; // at each power of two
    if (is_full) {
        clip_source *items = realloc(sources->items, 2 * ((size_t)sources->count + 1) * sizeof *items);
        if (!items)
            return cli_fail_memory(c->cli);
        sources->items = items;
    }
    clip_source *source = &sources->items[sources->count++];
    *source = (clip_source){.path = strdup(path), .is_found = is_found, .is_named = !is_found && !c->line};
    return source->path && give_options(c, source) ? CLI_OK : cli_fail_memory(c->cli);
}

typedef struct listing {
    const char *folder;
    char **paths;
    size_t count;
    bool has_failed;
} listing;

static bool note_name(void *user, const char *name) {
    listing *names = user;
    // A zip from macOS has a hidden twin of each file.
    if (name[0] == '.' || strcmp(name, "__MACOSX") == 0)
        return true;
    char **paths = (char **)realloc((void *)names->paths, (names->count + 1) * sizeof *paths);
    if (paths)
        names->paths = paths;
    char *path = paths ? path_in_folder(names->folder, name) : NULL;
    if (path)
        names->paths[names->count++] = path;
    names->has_failed = !path;
    return !names->has_failed;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool may_hold_clips(const char *path) {
    static const char *const extensions[] = {".fbx", ".bvh", ".glb", ".gltf", ".vrm", ".vrma", ".xml"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (cli_has_extension(path, extensions[i]))
            return true;
    return false;
}

// The folders that the search is inside, which a link may lead back to.
typedef struct open_folder {
    const char *path;
    const struct open_folder *outer;
    int depth;
} open_folder;

static bool is_open(const open_folder *folder, const char *path) {
    for (; folder; folder = folder->outer)
        if (cli_is_same_file(folder->path, path))
            return true;
    return false;
}

static int add_folder(const collector *c, const open_folder *folder) {
    if (folder->depth > DEEPEST_FOLDER)
        return cli_fail(c->cli, "%s: folders may be nested at most %d deep", folder->path, DEEPEST_FOLDER);
    listing names = {.folder = folder->path};
    int status = CLI_OK;
    if (!snw_system_list(folder->path, note_name, &names))
        status = cli_fail(c->cli, "%s: cannot list this folder", folder->path);
    else if (names.has_failed)
        status = cli_fail_memory(c->cli);
    if (names.count > 0)
        qsort((void *)names.paths, names.count, sizeof *names.paths, compare_paths);
    const char *output = cli_text(c->cli, "output");
    for (size_t i = 0; i < names.count; i++) {
        const char *path = names.paths[i];
        if (status == CLI_OK && cli_is_folder(path) && !is_open(folder, path))
            status = add_folder(c, &(open_folder){.path = path, .outer = folder, .depth = folder->depth + 1});
        else if (status == CLI_OK && may_hold_clips(path) && !(output && cli_is_same_file(path, output)))
            status = add_file(c, path, true);
        free(names.paths[i]);
    }
    free((void *)names.paths);
    return status;
}

bool cli_is_folder(const char *path) {
    snw_file_status status;
    return snw_system_look(path, &status) && status.kind == SNW_FOLDER;
}

static int add_path(const collector *c, const char *path) {
    if (!cli_is_folder(path))
        return add_file(c, path, false);
    int32_t before = c->sources->count;
    int status = add_folder(c, &(open_folder){.path = path});
    if (status == CLI_OK && c->sources->count == before)
        return cli_fail(c->cli, "%s: this folder has no glTF, FBX, BVH or XML files", path);
    return status;
}

int cli_add_sources(cli_context *cli, const char *file_or_folder, clip_sources *sources) {
    return add_path(&(collector){.cli = cli, .sources = sources}, file_or_folder);
}

// `place` is the list's path and the line's number.
static int parse_line(collector c, const char *place, char *text) {
    char *words[MOST_WORDS];
    const char *operands[MOST_WORDS];
    cli_argument arguments[MOST_WORDS];
    cli_context line = {.command = &list_line, .operands = operands, .arguments = arguments, .place = place};
    int count = cli_split_words(text, words, MOST_WORDS);
    if (count == 0)
        return CLI_OK;
    if (count == CLI_OPEN_QUOTE)
        return cli_fail(&line, "a quote is not closed");
    if (count == MOST_WORDS)
        return cli_fail(&line, "a line has at most %d words", MOST_WORDS - 1);
    if (cli_parse(&line, count, words) != CLI_OK || cli_check_edit_options(&line) != CLI_OK)
        return CLI_BAD_INPUT;
    char *path = cli_path_beside(c.list_path, operands[0]);
    c.line = &line;
    int status = path ? add_path(&c, path) : cli_fail_memory(c.cli);
    free(path);
    return status;
}

// It goes on past a bad line, so that one run shows them all.
int cli_parse_list(cli_context *cli, const char *path, char *text, clip_sources *sources) {
    enum { MOST_FAULTS = 20 };
    collector c = {.cli = cli, .list_path = path, .sources = sources};
    int faults = 0;
    for (int number = 1; text && faults < MOST_FAULTS; number++) {
        char *end = strchr(text, '\n');
        if (end)
            *end = '\0';
        char place[SNW_PATH_CAPACITY + 16];
        snprintf(place, sizeof place, "%s:%d", path, number);
        faults += parse_line(c, place, text) != CLI_OK;
        text = end ? end + 1 : NULL;
    }
    return faults == 0 ? CLI_OK : CLI_BAD_INPUT;
}

int cli_add_list(cli_context *cli, const char *path, clip_sources *sources) {
    int32_t before = sources->count;
    sources->list = cli_load_text(cli, path, CLI_INSIDE_ROOT);
    if (!sources->list || cli_parse_list(cli, path, sources->list, sources) != CLI_OK)
        return CLI_BAD_INPUT;
    return sources->count > before ? CLI_OK : cli_fail(cli, "%s: the list names no files", path);
}

static void free_source(clip_source *source) {
    free(source->path);
    free(source->map_path);
    free(source->cli.arguments);
    snw_report_destroy(source->cli.report);
    cli_forget_inputs(&source->cli);
}

void cli_drop_found_source(clip_sources *sources, const char *path) {
    int32_t kept = 0;
    for (int32_t i = 0; i < sources->count; i++) {
        if (sources->items[i].is_found && cli_is_same_file(sources->items[i].path, path))
            free_source(&sources->items[i]);
        else
            sources->items[kept++] = sources->items[i];
    }
    sources->count = kept;
}

void cli_free_sources(clip_sources *sources) {
    for (int32_t i = 0; i < sources->count; i++)
        free_source(&sources->items[i]);
    free(sources->items);
    snw_text_destroy(sources->list, NULL);
    *sources = (clip_sources){0};
}
