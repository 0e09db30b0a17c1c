// sinew info: what a model file holds.
#include "common/cli.h"
#include "common/json.h"

static void write_skeleton(cli_json *json, const snw_skeleton_desc *skeleton) {
    cli_json_string(json, "axes", cli_axes_names[skeleton->axes]);
    cli_json_number(json, "extent", skeleton->extent);
    cli_json_integer(json, "bind_count", skeleton->bind_count);
    cli_json_begin_array(json, "joints");
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        cli_json_begin_object(json, NULL);
        cli_json_string(json, "name", skeleton->joints[i].name);
        cli_json_integer(json, "parent", skeleton->joints[i].parent);
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
    cli_json_begin_array(json, "channels");
    for (int32_t i = 0; i < skeleton->channel_count; i++)
        cli_json_string(json, NULL, skeleton->channels[i].name);
    cli_json_end_array(json);
}

static void write_mesh(cli_json *json, const snw_mesh_desc *mesh) {
    cli_json_begin_object(json, NULL);
    cli_json_string(json, "name", mesh->name);
    cli_json_integer(json, "vertices", mesh->vertex_count);
    cli_json_integer(json, "triangles", mesh->index_count / 3);
    cli_json_integer(json, "influences", mesh->influence_count);
    cli_json_integer(json, "morphs", mesh->morph_count);
    cli_json_integer(json, "image", mesh->texture - 1);
    cli_json_end_object(json);
}

static void write_clip(cli_json *json, const snw_clip_info *clip) {
    cli_json_begin_object(json, NULL);
    cli_json_string(json, "name", clip->name);
    cli_json_number(json, "duration", clip->duration);
    cli_json_integer(json, "bytes", clip->bytes);
    cli_json_integer(json, "frames", clip->frame_count);
    cli_json_integer(json, "tracks", clip->track_count);
    cli_json_integer(json, "events", clip->event_count);
    cli_json_integer(json, "markers", clip->marker_count);
    cli_json_number(json, "loop_start", clip->loop_start);
    cli_json_number(json, "precision", clip->precision);
    cli_json_number(json, "error", clip->error);
    cli_json_end_object(json);
}

static void write_json(const snw_model_desc *model) {
    cli_json json = {.out = stdout};
    cli_json_begin_object(&json, NULL);
    write_skeleton(&json, snw_skeleton_data(model->skeleton));
    cli_json_begin_array(&json, "meshes");
    for (int32_t i = 0; i < model->mesh_count; i++)
        write_mesh(&json, snw_mesh_data(model->meshes[i]));
    cli_json_end_array(&json);
    cli_json_begin_array(&json, "images");
    for (int32_t i = 0; i < model->image_count; i++)
        cli_json_string(&json, NULL, model->images[i].name);
    cli_json_end_array(&json);
    cli_json_begin_array(&json, "clips");
    for (int32_t i = 0; i < model->clip_count; i++)
        write_clip(&json, snw_clip_data(model->clips[i]));
    cli_json_end_array(&json);
    cli_json_end_object(&json);
}

static void end_row(const char *name) {
    cli_print_text(stdout, name);
    putchar('\n');
}

static void print_joints(const snw_skeleton_desc *skeleton) {
    printf("\njoint  parent  name\n");
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        printf("%5d  %6d  ", i, skeleton->joints[i].parent);
        end_row(skeleton->joints[i].name);
    }
    if (skeleton->channel_count)
        printf("\nchannel  name\n");
    for (int32_t i = 0; i < skeleton->channel_count; i++) {
        printf("%7d  ", i);
        end_row(skeleton->channels[i].name);
    }
}

static void print_tables(const snw_model_desc *model) {
    const snw_skeleton_desc *skeleton = snw_skeleton_data(model->skeleton);
    printf("joints %d, skinning matrices %d, channels %d, images %d, size %.4g\n", skeleton->joint_count,
           skeleton->bind_count, skeleton->channel_count, model->image_count, skeleton->extent);
    if (model->mesh_count)
        printf("\nmesh  vertices  triangles  morphs  name\n");
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        printf("%4d  %8d  %9d  %6d  ", i, mesh->vertex_count, mesh->index_count / 3, mesh->morph_count);
        end_row(mesh->name);
    }
    if (model->clip_count)
        printf("\nclip   seconds  frames     bytes     error  name\n");
    for (int32_t i = 0; i < model->clip_count; i++) {
        const snw_clip_info *clip = snw_clip_data(model->clips[i]);
        printf("%4d  %8.3f  %6d  %8u  %8.2g  ", i, clip->duration, clip->frame_count, (unsigned)clip->bytes,
               clip->error);
        end_row(clip->name);
    }
}

static int run(cli_context *cli) {
    snw_model *model = cli_load_model(cli, cli->operands[0], NULL);
    if (!model)
        return CLI_BAD_INPUT;
    const snw_model_desc *data = snw_model_data(model);
    if (cli_has(cli, "json")) {
        write_json(data);
    } else {
        print_tables(data);
        if (cli_has(cli, "joints"))
            print_joints(snw_skeleton_data(data->skeleton));
    }
    snw_model_destroy(model);
    return CLI_OK;
}

static const cli_option options[] = {
    {"joints", CLI_FLAG, .help = "List the joints and channels too"},
    {"json", CLI_FLAG, .help = "Print everything as JSON"},
    {0},
};

const cli_command cli_info = {
    .name = "info",
    .operands = "FILE",
    .summary = "List a model's meshes, clips and joints",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
