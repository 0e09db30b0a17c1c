// sinew cook: a model, or a graph with all that it uses, as one pack.
#include "cli/depfile.h"
#include "common/cli.h"
#include "common/paths.h"

#include "sinew/pack.h"
#include "sinew/prune.h"

#include <stdlib.h>
#include <string.h>

typedef struct cook_job {
    cli_context *cli;
    const char **kept_joints; // from --keep
    int32_t kept_count;
    snw_model *shared; // from --shared, or NULL
    char *shared_path; // from the output's folder
} cook_job;

static void print_report(const char *path, const snw_pack_desc *pack, size_t size) {
    const snw_model_desc *data = snw_model_data(pack->graph ? snw_graph_data(pack->graph)->model : pack->model);
    cli_print_text(stdout, path);
    printf(": %zu bytes, %d joints, %d meshes, %d clips\n", size, snw_skeleton_data(data->skeleton)->joint_count,
           pack->skip_meshes ? 0 : data->mesh_count, data->clip_count);
    if (pack->shared) {
        snw_pack_desc whole = *pack;
        whole.shared = NULL;
        printf("it needs ");
        cli_print_text(stdout, pack->shared_path);
        printf(", and would be %zu bytes without that\n", snw_pack_write(&whole, NULL, 0, NULL));
    }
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

static int check_outputs_differ(cli_context *cli) {
    const char *depfile = cli_text(cli, "depfile");
    if (depfile && cli_is_same_file(depfile, cli_text(cli, "output")))
        return cli_fail_usage(cli, "-o and --depfile both name \"%s\"; give each its own file", depfile);
    return CLI_OK;
}

static int write_pack(cook_job *job, const void *bytes, size_t size, const snw_pack_desc *pack) {
    cli_context *cli = job->cli;
    const char *path = cli_text(cli, "output");
    const char *depfile = cli_text(cli, "depfile");
    if (cli_check_output(cli, path) != CLI_OK)
        return CLI_BAD_INPUT;
    // The depfile comes first: a new pack beside an old depfile would look up to date to the next build.
    if (depfile && cli_write_depfile(cli, depfile, path) != CLI_OK)
        return CLI_BAD_INPUT;
    // A link that led nowhere may now lead to the depfile.
    if (check_outputs_differ(cli) != CLI_OK)
        return CLI_BAD_USAGE;
    snw_error error;
    if (snw_file_write(path, bytes, size, &error) != SNW_OK)
        return cli_fail_error(cli, &error);
    print_report(path, pack, size);
    return CLI_OK;
}

// A library plays on the meshes of the graphs that use it.
static bool skips_meshes(const cli_context *cli, const snw_graph *graph) {
    if (cli_has(cli, "meshes"))
        return strcmp(cli_text(cli, "meshes"), "drop") == 0;
    return graph && cli_is_library(graph);
}

// Either `graph` or `model` is NULL.
static int make_pack(cook_job *job, const snw_graph *graph, const snw_model *model) {
    cli_context *cli = job->cli;
    const snw_pack_desc pack = {.size = sizeof pack,
                                .graph = graph,
                                .model = model,
                                .shared = job->shared,
                                .shared_path = job->shared_path,
                                .skip_meshes = skips_meshes(cli, graph)};
    snw_error error = CLI_OUT_OF_MEMORY;
    size_t size = snw_pack_write(&pack, NULL, 0, &error);
    void *bytes = size > 0 ? malloc(size) : NULL;
    int status;
    if (bytes && snw_pack_write(&pack, bytes, size, &error) == size)
        status = write_pack(job, bytes, size, &pack);
    else
        status = cli_fail(cli, "%s: %s", cli->operands[0], error.message);
    free(bytes);
    return status;
}

static int cook_graph(cook_job *job, const char *path, const snw_load_desc *desc) {
    snw_graph *graph = cli_load_graph(job->cli, path, desc);
    if (!graph)
        return CLI_BAD_INPUT;
    if (cli_has(job->cli, "prune")) {
        snw_error error;
        snw_graph *pruned = snw_graph_prune(graph, job->kept_joints, job->kept_count, NULL, &error);
        snw_graph_destroy(graph);
        if (!pruned)
            return cli_fail(job->cli, "%s: %s", path, error.message);
        graph = pruned;
    }
    int status = make_pack(job, graph, NULL);
    snw_graph_destroy(graph);
    return status;
}

static int cook_model(cook_job *job, const char *path, const snw_load_desc *desc) {
    snw_model *model = cli_load_model(job->cli, path, desc);
    if (!model)
        return CLI_BAD_INPUT;
    if (cli_has(job->cli, "prune")) {
        snw_error error;
        snw_model *pruned = snw_model_prune(model, job->kept_joints, job->kept_count, &error);
        snw_model_destroy(model);
        if (!pruned)
            return cli_fail(job->cli, "%s: %s", path, error.message);
        model = pruned;
    }
    int status = make_pack(job, NULL, model);
    snw_model_destroy(model);
    return status;
}

static bool begins_like_pack(const char *path) {
    cli_file_start start = cli_read_start(path);
    return snw_is_pack(start.bytes, start.size);
}

static int load_shared(cook_job *job, const char *path) {
    cli_context *cli = job->cli;
    // The flags that change assets are for the source. The shared pack has had them already.
    snw_load_desc desc = cli_load_desc(cli);
    desc.scale = 1;
    desc.precision = 0;
    snw_error error;
    job->shared = snw_model_load(path, &desc, &error);
    bool is_other_file =
        job->shared ? !begins_like_pack(path) : snw_is_graph_file(path, &desc) && !begins_like_pack(path);
    if (is_other_file)
        return cli_fail(cli, "%s: --shared takes a pack; cook this file first", path);
    if (!job->shared)
        return cli_fail_error(cli, &error);
    job->shared_path = cli_relative_path(cli_text(cli, "output"), path);
    if (!job->shared_path)
        return cli_fail(cli, "%s: its folder does not exist, or is on another drive than the shared pack",
                        cli_text(cli, "output"));
    return CLI_OK;
}

static int cook(cook_job *job) {
    const char *shared = cli_text(job->cli, "shared");
    if (shared && load_shared(job, shared) != CLI_OK)
        return CLI_BAD_INPUT;
    const char *path = job->cli->operands[0];
    snw_load_desc desc = cli_load_desc(job->cli);
    bool is_graph = snw_is_graph_file(path, &desc);
    return is_graph ? cook_graph(job, path, &desc) : cook_model(job, path, &desc);
}

static int run(cli_context *cli) {
    if (!cli_has(cli, "output"))
        return cli_fail_usage(cli, "cook needs -o OUT.snw");
    if (cli_has(cli, "keep") && !cli_has(cli, "prune"))
        return cli_fail_usage(cli, "--keep goes with --prune");
    if (check_outputs_differ(cli) != CLI_OK)
        return CLI_BAD_USAGE;
    cook_job job = {.cli = cli};
    job.kept_joints = (const char **)calloc((size_t)cli_count_arguments(cli, "keep") + 1, sizeof(const char *));
    if (!job.kept_joints)
        return cli_fail_memory(cli);
    for (const cli_argument *keep = NULL; (keep = cli_next_argument(cli, "keep", keep));)
        job.kept_joints[job.kept_count++] = keep->text;
    int status = cook(&job);
    snw_model_destroy(job.shared);
    free(job.shared_path);
    free((void *)job.kept_joints);
    return status;
}

static const cli_option options[] = {
    {.name = "output", .type = CLI_TEXT, .value = "OUT.snw", .help = "The pack to write", .letter = 'o'},
    {.name = "prune", .type = CLI_FLAG, .help = "Drop the joints that no mesh, and nothing in the graph, depends on"},
    {.name = "keep", .type = CLI_TEXT, .value = "JOINT", .help = "A joint that --prune must keep; may be repeated"},
    {.name = "meshes",
     .type = CLI_TEXT,
     .value = "keep|drop",
     .help = "Drop meshes and images for a server (default: keep, but drop a library's)"},
    {.name = "shared",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Leave out the skeleton, meshes, images and clips that this pack has"},
    {.name = "depfile",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Write the files that were read, as a rule for Make or Ninja"},
    {0},
};

const cli_command cli_cook = {
    .name = "cook",
    .operands = "GRAPH|LIBRARY|MODEL",
    .summary = "Turn a model or a graph into one pack for the runtime library",
    .details = "It prints each clip's size, and the largest error measured at a key, in the rig's units.",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
