// sinew cook: a model, or a graph with all that it uses, as one pack.
#include "common/cli.h"

#include "sinew/pack.h"
#include "sinew/prune.h"

#include <stdlib.h>
#include <string.h>

// The text of a depfile, which grows as the load opens files. The context comes first, since progress shares `user`.
typedef struct kitchen {
    cli_context cli;
    char *rule;
    size_t length;
    bool is_out_of_memory;
} kitchen;

// Make and Ninja both read these escapes.
static void add_path(kitchen *k, const char *path, const char *after) {
    char *rule = realloc(k->rule, k->length + 2 * strlen(path) + strlen(after) + 1);
    k->is_out_of_memory |= !rule;
    if (!rule)
        return;
    for (; *path; path++) {
        if (strchr(" #:$", *path))
            rule[k->length++] = *path == '$' ? '$' : '\\';
        rule[k->length++] = *path;
    }
    memcpy(rule + k->length, after, strlen(after) + 1);
    k->length += strlen(after);
    k->rule = rule;
}

static void note_input(void *user, const char *path) {
    add_path(user, path, " \\\n  ");
}

static void print_report(const char *path, const snw_model *model, size_t size) {
    const snw_model_desc *data = snw_model_data(model);
    cli_print_text(stdout, path);
    printf(": %zu bytes, %d joints, %d meshes, %d clips\n", size, snw_skeleton_data(data->skeleton)->joint_count,
           data->mesh_count, data->clip_count);
    if (data->clip_count)
        printf("%10s %9s %12s %12s  clip\n", "bytes", "seconds", "error", "precision");
    for (int32_t i = 0; i < data->clip_count; i++) {
        const snw_clip_info *clip = snw_clip_data(data->clips[i]);
        printf("%10u %9.3f %12.3g %12.3g  ", (unsigned)clip->bytes, (double)clip->duration, (double)clip->error,
               (double)clip->precision);
        cli_print_text(stdout, clip->name);
        putchar('\n');
    }
}

// Exactly one of `graph` and `model` is given.
static int write_pack(kitchen *k, const snw_graph *graph, const snw_model *model) {
    cli_context *cli = &k->cli;
    const char *path = cli_text(cli, "output"), *depfile = cli_text(cli, "depfile");
    size_t size = graph ? snw_graph_pack(graph, NULL, 0) : snw_model_pack(model, NULL, 0);
    void *bytes = k->is_out_of_memory ? NULL : malloc(size);
    if (!bytes)
        return cli_fail(cli, "out of memory");
    size = graph ? snw_graph_pack(graph, bytes, size) : snw_model_pack(model, bytes, size);
    snw_error error;
    k->length -= strlen(" \\\n  ");
    k->rule[k->length++] = '\n';
    bool done = snw_file_write(path, bytes, size, &error) == SNW_OK &&
                (!depfile || snw_file_write(depfile, k->rule, k->length, &error) == SNW_OK);
    free(bytes);
    if (done)
        print_report(path, graph ? snw_graph_data(graph)->model : model, size);
    return done ? CLI_OK : cli_fail_error(cli, &error);
}

static int cook(kitchen *k, const char **keep, int32_t keep_count) {
    cli_context *cli = &k->cli;
    snw_load_desc desc = cli_load_desc(cli);
    bool is_graph = snw_is_graph_file(cli->operands[0], &desc), prunes = cli_has(cli, "prune");
    desc.opened = note_input;
    desc.user = k;
    snw_graph *graph = is_graph ? cli_load_graph(cli, cli->operands[0], &desc) : NULL;
    snw_model *model = is_graph ? NULL : cli_load_model(cli, cli->operands[0], &desc);
    if (!graph && !model)
        return CLI_BAD_INPUT;
    snw_error error;
    snw_graph *final_graph =
        graph && prunes ? snw_graph_prune(graph, keep, keep_count, NULL, &error) : snw_graph_retain(graph);
    snw_model *final_model =
        model && prunes ? snw_model_prune(model, keep, keep_count, &error) : snw_model_retain(model);
    int status = final_graph || final_model ? write_pack(k, final_graph, final_model)
                                            : cli_fail(cli, "%s: %s", cli->operands[0], error.message);
    snw_graph_destroy(graph), snw_graph_destroy(final_graph);
    snw_model_destroy(model), snw_model_destroy(final_model);
    return status;
}

static int run(cli_context *cli) {
    if (!cli_has(cli, "output"))
        return cli_fail_usage(cli, "cook needs -o OUT.snw");
    if (cli_has(cli, "keep") && !cli_has(cli, "prune"))
        return cli_fail_usage(cli, "--keep goes with --prune");
    const char **keep = (const char **)calloc((size_t)cli->argument_count, sizeof(const char *));
    int32_t keep_count = 0;
    for (int i = 0; keep && i < cli->argument_count; i++)
        if (strcmp(cli->arguments[i].option->name, "keep") == 0)
            keep[keep_count++] = cli->arguments[i].text;
    kitchen k = {.cli = *cli};
    add_path(&k, cli_text(cli, "output"), ": \\\n  ");
    int status = keep && k.rule ? cook(&k, keep, keep_count) : cli_fail(&k.cli, "out of memory");
    *cli = k.cli;
    free(k.rule);
    free((void *)keep);
    return status;
}

static const cli_option options[] = {
    {"output", CLI_TEXT, "OUT.snw", .help = "The pack to write", .letter = 'o'},
    {"prune", CLI_FLAG, .help = "Drop the joints that no mesh, and nothing in the graph, depends on"},
    {"keep", CLI_TEXT, "JOINT", .help = "A joint that --prune must keep; may be repeated"},
    {"depfile", CLI_TEXT, "FILE", .help = "Write the files that were read, as a rule for Make or Ninja"},
    {0},
};

const cli_command cli_cook = {
    .name = "cook",
    .operands = "GRAPH|MODEL",
    .summary = "Turn a model or a graph into one pack for the runtime library",
    .details = "It prints each clip's size, and the largest error measured at a key, in the rig's units.",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
