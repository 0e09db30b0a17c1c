// sinew pose: model matrices and mesh bounds at given times, through the runtime's own clips and kernels.
#include "common/cli.h"
#include "common/json.h"

#include "sinew/limits.h"
#include "sinew/retarget.h"

#include <stdlib.h>

// The clip that --clip chose, and its place in the file.
typedef struct chosen_clip {
    const snw_model *file;
    const snw_clip *clip; // or NULL for the rest pose
    int32_t index;
    int32_t file_clip_count;
} chosen_clip;

typedef struct sampler {
    const snw_model_desc *model; // gives the skeleton and the meshes
    const snw_skeleton_desc *skeleton;
    const snw_clip *clip; // or NULL for the rest pose
    double *times;
    int32_t time_count;

    // The last sample.
    snw_pose *pose;
    snw_matrix *matrices;
    snw_box bounds; // of the meshes; empty if there are none

    snw_matrix *skinning;
    snw_vec3 *vertices; // of one mesh at a time
} sampler;

static int32_t most_vertices(const snw_model_desc *model) {
    int32_t most = 0;
    for (int32_t i = 0; i < model->mesh_count; i++) {
        int32_t count = snw_mesh_data(model->meshes[i])->vertex_count;
        if (count > most)
            most = count;
    }
    return most;
}

static bool read_times(sampler *s, const cli_context *cli) {
    s->times = calloc((size_t)cli_count_arguments(cli, "time") + 1, sizeof *s->times);
    if (!s->times)
        return false;
    for (const cli_argument *time = NULL; (time = cli_next_argument(cli, "time", time));)
        s->times[s->time_count++] = time->number;
    if (s->time_count == 0)
        s->times[s->time_count++] = 0;
    return true;
}

// Returns false if memory runs out. The sampler must be destroyed either way.
static bool sampler_create(sampler *s, const cli_context *cli, const snw_model *model, const snw_clip *clip) {
    *s = (sampler){.model = snw_model_data(model), .clip = clip};
    s->skeleton = snw_skeleton_data(s->model->skeleton);
    s->pose = snw_pose_create(s->model->skeleton, NULL);
    s->matrices = calloc((size_t)s->skeleton->joint_count + 1, sizeof(snw_matrix));
    s->skinning = calloc((size_t)s->skeleton->bind_count + 1, sizeof(snw_matrix));
    s->vertices = calloc((size_t)most_vertices(s->model) + 1, sizeof(snw_vec3));
    if (!s->pose || !s->matrices || !s->skinning || !s->vertices)
        return false;
    return read_times(s, cli);
}

static void sampler_destroy(sampler *s) {
    snw_pose_destroy(s->pose);
    free(s->times);
    free(s->matrices);
    free(s->skinning);
    free(s->vertices);
}

// Takes in the vertices that triangles use, or all the vertices of a mesh without triangles.
static snw_box include_mesh(snw_box box, const snw_mesh_desc *mesh, const snw_vec3 *vertices) {
    if (mesh->index_count == 0) {
        for (int32_t i = 0; i < mesh->vertex_count; i++)
            box = snw_box_include(box, vertices[i], 0);
    }
    for (int32_t i = 0; i < mesh->index_count; i++)
        box = snw_box_include(box, vertices[mesh->indices[i]], 0);
    return box;
}

static void take_sample(sampler *s, double seconds) {
    if (s->clip)
        snw_clip_sample(s->clip, (float)seconds, s->pose);
    snw_pose_model_matrices(s->pose, s->matrices);
    snw_pose_skinning_matrices(s->pose, s->skinning);
    s->bounds = snw_box_empty();
    for (int32_t i = 0; i < s->model->mesh_count; i++) {
        if (!snw_mesh_is_visible(s->model->meshes[i], snw_pose_channels(s->pose)))
            continue;
        snw_mesh_skin(s->model->meshes[i], s->skinning, snw_pose_channels(s->pose), s->vertices, NULL);
        s->bounds = include_mesh(s->bounds, snw_mesh_data(s->model->meshes[i]), s->vertices);
    }
}

static bool has_bounds(const sampler *s) {
    return s->bounds.min.x <= s->bounds.max.x;
}

static json_t *box_json(snw_box box) {
    const float corners[] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    return cli_json_numbers(corners, 6);
}

static json_t *joints_json(const sampler *s) {
    json_t *joints = json_array();
    for (int32_t i = 0; i < s->skeleton->joint_count; i++) {
        json_t *joint = json_object();
        cli_json_set(&joint, "name", cli_json_string(s->skeleton->joints[i].name));
        cli_json_set(&joint, "parent", json_integer(s->skeleton->joints[i].parent));
        cli_json_set(&joint, "model", cli_json_matrix(&s->matrices[i]));
        cli_json_append(&joints, joint);
    }
    return joints;
}

static json_t *channels_json(const sampler *s) {
    json_t *channels = json_array();
    for (int32_t i = 0; i < s->skeleton->channel_count; i++) {
        json_t *channel = json_object();
        cli_json_set(&channel, "name", cli_json_string(s->skeleton->channels[i].name));
        cli_json_set(&channel, "value", cli_json_number(snw_pose_channels(s->pose)[i]));
        cli_json_append(&channels, channel);
    }
    return channels;
}

static json_t *take_json_sample(void *user, int32_t index) {
    sampler *s = user;
    take_sample(s, s->times[index]);
    json_t *sample = json_object();
    cli_json_set(&sample, "time", cli_json_number(s->times[index]));
    if (has_bounds(s))
        cli_json_set(&sample, "mesh_bounds", box_json(s->bounds));
    cli_json_set(&sample, "joints", joints_json(s));
    cli_json_set(&sample, "channels", channels_json(s));
    return sample;
}

static json_t *clip_json(const chosen_clip *chosen) {
    const snw_clip_info *data = snw_clip_data(chosen->clip);
    json_t *clip = json_object();
    cli_json_set(&clip, "index", json_integer(chosen->index));
    cli_json_set(&clip, "name", cli_json_string(data->name));
    cli_json_set(&clip, "duration", cli_json_number(data->duration));
    return clip;
}

static int print_json(cli_context *cli, sampler *s, const chosen_clip *chosen) {
    json_t *object = json_object();
    cli_json_set(&object, "clip_count", json_integer(chosen->file_clip_count));
    if (chosen->clip)
        cli_json_set(&object, "clip", clip_json(chosen));
    cli_json_stream samples = {.key = "samples", .count = s->time_count, .make_element = take_json_sample, .user = s};
    return cli_json_print_streamed(cli, object, &samples);
}

static void print_table(const sampler *s, double seconds) {
    snw_box box = s->bounds;
    printf("at %g s", seconds);
    if (has_bounds(s))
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

static void print_tables(sampler *s) {
    for (int32_t i = 0; i < s->time_count; i++) {
        take_sample(s, s->times[i]);
        print_table(s, s->times[i]);
    }
}

static int show_clip(cli_context *cli, const snw_model *rig, const chosen_clip *chosen) {
    sampler s;
    int status = CLI_OK;
    if (!sampler_create(&s, cli, rig, chosen->clip))
        status = cli_fail_memory(cli);
    else if (cli_has(cli, "json"))
        status = print_json(cli, &s, chosen);
    else
        print_tables(&s);
    sampler_destroy(&s);
    return status;
}

static int show_retargeted(cli_context *cli, const snw_model *rig, chosen_clip chosen) {
    if (!chosen.clip)
        return show_clip(cli, rig, &chosen);
    snw_error error;
    snw_retarget_desc desc = cli_retarget_desc(cli, chosen.file, rig, NULL);
    snw_clip *retargeted = snw_clip_retarget(chosen.clip, snw_model_data(rig)->skeleton, &desc, &error);
    if (!retargeted)
        return cli_fail(cli, "%s onto %s: %s", cli->operands[0], cli_text(cli, "onto"), error.message);
    chosen.clip = retargeted;
    int status = show_clip(cli, rig, &chosen);
    snw_clip_destroy(retargeted);
    return status;
}

static int show_onto(cli_context *cli, const chosen_clip *chosen) {
    snw_load_desc desc = cli_load_desc(cli);
    desc.skip_clips = true;
    snw_model *rig = cli_load_model(cli, cli_text(cli, "onto"), &desc);
    if (!rig)
        return CLI_BAD_INPUT;
    int status = show_retargeted(cli, rig, *chosen);
    snw_model_destroy(rig);
    return status;
}

static int show_model(cli_context *cli, const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    chosen_clip chosen = {.file = model, .index = SNW_NONE, .file_clip_count = data->clip_count};
    if (cli_has(cli, "clip")) {
        chosen.index = cli_find_clip(cli, model, cli->operands[0], cli_text(cli, "clip"));
        if (chosen.index == SNW_NONE)
            return CLI_BAD_INPUT;
        chosen.clip = data->clips[chosen.index];
    }
    if (cli_has(cli, "onto"))
        return show_onto(cli, &chosen);
    return show_clip(cli, model, &chosen);
}

static int run(cli_context *cli) {
    snw_model *model = cli_load_model(cli, cli->operands[0], NULL);
    if (!model)
        return CLI_BAD_INPUT;
    int status = show_model(cli, model);
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {.name = "clip", .type = CLI_TEXT, .value = "INDEX|NAME", .help = "The clip to sample (default: the rest pose)"},
    {.name = "time",
     .type = CLI_NUMBER,
     .value = "SECONDS",
     .help = "When to sample, clamped to the clip; may be repeated (default: 0)",
     .low = -SNW_MAX_MAGNITUDE,
     .high = SNW_MAX_MAGNITUDE},
    {.name = "onto", .type = CLI_TEXT, .value = "RIG", .help = "Retarget the clip to this model, and print its joints"},
    CLI_SOURCE_AXIS_OPTIONS,
    {.name = "json", .type = CLI_FLAG, .help = "Print whole matrices and channels, as JSON"},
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
