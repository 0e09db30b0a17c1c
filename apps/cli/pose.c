// sinew pose: model matrices and mesh bounds at given times, through the runtime's own clips and kernels.
#include "common/cli.h"
#include "common/json.h"

#include "sinew/limits.h"
#include "sinew/retarget.h"

#include <stdlib.h>
#include <string.h>

typedef struct sampler {
    const snw_model_desc *model; // gives the skeleton and the meshes
    const snw_skeleton_desc *skeleton;
    const snw_clip *clip; // or NULL for the rest pose
    snw_pose *pose;
    snw_matrix *matrices, *skinning;
    snw_vec3 *vertices;
} sampler;

static bool sampler_create(sampler *s, const snw_model *model, const snw_clip *clip) {
    *s = (sampler){.model = snw_model_data(model), .clip = clip};
    s->skeleton = snw_skeleton_data(s->model->skeleton);
    int32_t most_vertices = 0;
    for (int32_t i = 0; i < s->model->mesh_count; i++) {
        int32_t count = snw_mesh_data(s->model->meshes[i])->vertex_count;
        most_vertices = count > most_vertices ? count : most_vertices;
    }
    s->pose = snw_pose_create(s->model->skeleton, NULL);
    s->matrices = calloc((size_t)s->skeleton->joint_count + 1, sizeof(snw_matrix));
    s->skinning = calloc((size_t)s->skeleton->bind_count + 1, sizeof(snw_matrix));
    s->vertices = calloc((size_t)most_vertices + 1, sizeof(snw_vec3));
    return s->pose && s->matrices && s->skinning && s->vertices;
}

static void sampler_destroy(sampler *s) {
    snw_pose_destroy(s->pose);
    free(s->matrices);
    free(s->skinning);
    free(s->vertices);
}

// Around the vertices that triangles use, or all the vertices of a mesh without triangles.
static snw_box mesh_bounds(sampler *s) {
    snw_box box = snw_box_empty();
    snw_pose_skinning_matrices(s->pose, s->skinning);
    for (int32_t i = 0; i < s->model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(s->model->meshes[i]);
        snw_mesh_skin(s->model->meshes[i], s->skinning, snw_pose_channels(s->pose), s->vertices, NULL);
        for (int32_t j = 0; j < (mesh->index_count ? mesh->index_count : mesh->vertex_count); j++)
            box = snw_box_include(box, s->vertices[mesh->index_count ? mesh->indices[j] : (uint32_t)j], 0);
    }
    return box;
}

static void write_sample(cli_json *json, const sampler *s, double seconds, snw_box box) {
    cli_json_begin_object(json, NULL);
    cli_json_number(json, "time", seconds);
    if (box.min.x <= box.max.x)
        cli_json_numbers(json, "mesh_bounds",
                         (const float[]){box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z}, 6);
    cli_json_begin_array(json, "joints");
    for (int32_t i = 0; i < s->skeleton->joint_count; i++) {
        cli_json_begin_object(json, NULL);
        cli_json_string(json, "name", s->skeleton->joints[i].name);
        cli_json_integer(json, "parent", s->skeleton->joints[i].parent);
        cli_json_matrix(json, "model", &s->matrices[i]);
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
    cli_json_begin_array(json, "channels");
    for (int32_t i = 0; i < s->skeleton->channel_count; i++) {
        cli_json_begin_object(json, NULL);
        cli_json_string(json, "name", s->skeleton->channels[i].name);
        cli_json_number(json, "value", snw_pose_channels(s->pose)[i]);
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
    cli_json_end_object(json);
}

static void print_sample(const sampler *s, double seconds, snw_box box) {
    printf("at %g s", seconds);
    if (box.min.x <= box.max.x)
        printf(", the meshes span (%g, %g, %g) to (%g, %g, %g)", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
               box.max.z);
    printf("\n%11s %11s %11s  joint\n", "x", "y", "z");
    for (int32_t i = 0; i < s->skeleton->joint_count; i++) {
        snw_vec3 position = snw_matrix_position(&s->matrices[i]);
        printf("%11.5f %11.5f %11.5f  ", position.x, position.y, position.z);
        cli_print_text(stdout, s->skeleton->joints[i].name);
        putchar('\n');
    }
}

static void show_sample(sampler *s, cli_json *json, double seconds) {
    if (s->clip)
        snw_clip_sample(s->clip, (float)seconds, s->pose);
    snw_pose_model_matrices(s->pose, s->matrices);
    if (json)
        write_sample(json, s, seconds, mesh_bounds(s));
    else
        print_sample(s, seconds, mesh_bounds(s));
}

static void show_samples(const cli_context *cli, sampler *s, cli_json *json) {
    for (int i = 0; i < cli->argument_count; i++)
        if (strcmp(cli->arguments[i].option->name, "time") == 0)
            show_sample(s, json, cli->arguments[i].number);
    if (!cli_has(cli, "time"))
        show_sample(s, json, 0);
}

static void write_json(const cli_context *cli, sampler *s, int32_t clip_count, int32_t index) {
    cli_json json = {.out = stdout};
    cli_json_begin_object(&json, NULL);
    cli_json_integer(&json, "clip_count", clip_count);
    if (s->clip) {
        cli_json_begin_object(&json, "clip");
        cli_json_integer(&json, "index", index);
        cli_json_string(&json, "name", snw_clip_data(s->clip)->name);
        cli_json_number(&json, "duration", snw_clip_data(s->clip)->duration);
        cli_json_end_object(&json);
    }
    cli_json_begin_array(&json, "samples");
    show_samples(cli, s, &json);
    cli_json_end_array(&json);
    cli_json_end_object(&json);
}

// Shows clip `index` of `model`, which `clip` is or was made from, on `rig`.
static int show_clip(cli_context *cli, const snw_model *model, int32_t index, const snw_model *rig,
                     const snw_clip *clip) {
    sampler s;
    bool ready = sampler_create(&s, rig, clip);
    if (ready && cli_has(cli, "json"))
        write_json(cli, &s, snw_model_data(model)->clip_count, index);
    else if (ready)
        show_samples(cli, &s, NULL);
    sampler_destroy(&s);
    return ready ? CLI_OK : cli_fail(cli, "out of memory");
}

static int show_onto(cli_context *cli, const snw_model *model, int32_t index, const snw_clip *clip) {
    snw_load_desc desc = cli_load_desc(cli);
    desc.skip_clips = true;
    snw_model *rig = cli_load_model(cli, cli_text(cli, "onto"), &desc);
    if (!rig)
        return CLI_BAD_INPUT;
    snw_error error;
    snw_retarget_desc how = {.size = sizeof how, .report = cli->report, .model = rig};
    snw_clip *moved = clip ? snw_clip_retarget(clip, snw_model_data(rig)->skeleton, &how, &error) : NULL;
    int status = clip && !moved
                     ? cli_fail(cli, "%s onto %s: %s", cli->operands[0], cli_text(cli, "onto"), error.message)
                     : show_clip(cli, model, index, rig, moved);
    snw_clip_destroy(moved);
    snw_model_destroy(rig);
    return status;
}

static int show_model(cli_context *cli, const snw_model *model) {
    const char *wanted = cli_text(cli, "clip");
    int32_t index = wanted ? cli_find_clip(cli, model, cli->operands[0], wanted) : SNW_NONE;
    if (wanted && index == SNW_NONE)
        return CLI_BAD_INPUT;
    const snw_clip *clip = wanted ? snw_model_data(model)->clips[index] : NULL;
    return cli_has(cli, "onto") ? show_onto(cli, model, index, clip) : show_clip(cli, model, index, model, clip);
}

static int run(cli_context *cli) {
    snw_model *model = cli_load_model(cli, cli->operands[0], NULL);
    int status = model ? show_model(cli, model) : CLI_BAD_INPUT;
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {"clip", CLI_TEXT, "INDEX|NAME", .help = "The clip to sample (default: the rest pose)"},
    {"time", CLI_NUMBER, "SECONDS", "When to sample, clamped to the clip; may be repeated (default: 0)",
     .low = -SNW_MAX_MAGNITUDE, .high = SNW_MAX_MAGNITUDE},
    {"onto", CLI_TEXT, "RIG", .help = "Retarget the clip to this model, and print its joints"},
    {"json", CLI_FLAG, .help = "Print whole matrices and channels, as JSON"},
    {0},
};

const cli_command cli_pose = {
    .name = "pose",
    .operands = "FILE",
    .summary = "Print where every joint is, in model space",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
