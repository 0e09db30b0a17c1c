// sinew cook: a model, or a graph with all that it uses, as one pack.
#include "common/cli.h"

#include "sinew/pack.h"
#include "sinew/prune.h"

#include <stdlib.h>
#include <string.h>

// Between the words of a depfile's rule.
static const char line_break[] = " \\\n  ";

// A depfile's one rule, "OUTPUT: INPUT...", which grows as the load opens files.
typedef struct depfile_rule {
    char *text;
    size_t length;
    bool is_out_of_memory;
} depfile_rule;

typedef struct cook_job {
    cli_context *cli;
    const char **kept_joints; // from --keep
    int32_t kept_count;
    depfile_rule rule;
} cook_job;

static void add_to_rule(depfile_rule *rule, const char *before, const char *path, const char *after) {
    size_t most = rule->length + strlen(before) + 2 * strlen(path) + strlen(after) + 1;
    char *text = realloc(rule->text, most);
    if (!text) {
        rule->is_out_of_memory = true;
        return;
    }
    char *end = stpcpy(text + rule->length, before);
    for (const char *c = path; *c; c++) {
        // Make and Ninja both read these escapes.
        if (*c == '$')
            *end++ = '$';
        else if (strchr(" #:", *c))
            *end++ = '\\';
        *end++ = *c;
    }
    end = stpcpy(end, after);
    rule->text = text;
    rule->length = (size_t)(end - text);
}

static void note_input(void *user, const char *path) {
    cook_job *job = user;
    add_to_rule(&job->rule, line_break, path, "");
}

// A load's callbacks share one `user`.
static void show_progress(void *user, const char *stage, float fraction) {
    const cook_job *job = user;
    cli_progress(job->cli, stage, fraction);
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

// `model` is what the pack holds, or its graph's model.
static int write_pack(cook_job *job, const void *bytes, size_t size, const snw_model *model) {
    cli_context *cli = job->cli;
    add_to_rule(&job->rule, "", "", "\n");
    if (job->rule.is_out_of_memory)
        return cli_fail_memory(cli);
    const char *path = cli_text(cli, "output");
    const char *depfile = cli_text(cli, "depfile");
    snw_error error;
    if (snw_file_write(path, bytes, size, &error) != SNW_OK)
        return cli_fail_error(cli, &error);
    if (depfile && snw_file_write(depfile, job->rule.text, job->rule.length, &error) != SNW_OK)
        return cli_fail_error(cli, &error);
    print_report(path, model, size);
    return CLI_OK;
}

static int pack_graph(cook_job *job, const snw_graph *graph) {
    size_t size = snw_graph_pack(graph, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes)
        return cli_fail_memory(job->cli);
    size = snw_graph_pack(graph, bytes, size);
    int status = write_pack(job, bytes, size, snw_graph_data(graph)->model);
    free(bytes);
    return status;
}

static int pack_model(cook_job *job, const snw_model *model) {
    size_t size = snw_model_pack(model, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes)
        return cli_fail_memory(job->cli);
    size = snw_model_pack(model, bytes, size);
    int status = write_pack(job, bytes, size, model);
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
    int status = pack_graph(job, graph);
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
    int status = pack_model(job, model);
    snw_model_destroy(model);
    return status;
}

static int cook(cook_job *job) {
    const char *path = job->cli->operands[0];
    snw_load_desc desc = cli_load_desc(job->cli);
    bool is_graph = snw_is_graph_file(path, &desc);
    desc.opened = note_input;
    desc.progress = show_progress;
    desc.user = job;
    return is_graph ? cook_graph(job, path, &desc) : cook_model(job, path, &desc);
}

static int run(cli_context *cli) {
    if (!cli_has(cli, "output"))
        return cli_fail_usage(cli, "cook needs -o OUT.snw");
    if (cli_has(cli, "keep") && !cli_has(cli, "prune"))
        return cli_fail_usage(cli, "--keep goes with --prune");
    cook_job job = {.cli = cli};
    job.kept_joints = (const char **)calloc((size_t)cli_count_arguments(cli, "keep") + 1, sizeof(const char *));
    if (!job.kept_joints)
        return cli_fail_memory(cli);
    for (const cli_argument *keep = NULL; (keep = cli_next_argument(cli, "keep", keep));)
        job.kept_joints[job.kept_count++] = keep->text;
    add_to_rule(&job.rule, "", cli_text(cli, "output"), ":");
    int status = cook(&job);
    free(job.rule.text);
    free((void *)job.kept_joints);
    return status;
}

static const cli_option options[] = {
    {.name = "output", .type = CLI_TEXT, .value = "OUT.snw", .help = "The pack to write", .letter = 'o'},
    {.name = "prune", .type = CLI_FLAG, .help = "Drop the joints that no mesh, and nothing in the graph, depends on"},
    {.name = "keep", .type = CLI_TEXT, .value = "JOINT", .help = "A joint that --prune must keep; may be repeated"},
    {.name = "depfile",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Write the files that were read, as a rule for Make or Ninja"},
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
