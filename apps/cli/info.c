// sinew info: what a model, a graph or a library holds.
#include "common/cli.h"
#include "common/json.h"

#include "sinew/avatar.h"
#include "sinew/clip_edit.h"
#include "sinew/graph_builder.h"

#include <stdlib.h>

static json_t *joints_json(const snw_skeleton_desc *skeleton) {
    json_t *joints = json_array();
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        json_t *joint = json_object();
        cli_json_set(&joint, "name", cli_json_string(skeleton->joints[i].name));
        cli_json_set(&joint, "parent", json_integer(skeleton->joints[i].parent));
        cli_json_append(&joints, joint);
    }
    return joints;
}

static json_t *channels_json(const snw_skeleton_desc *skeleton) {
    json_t *names = json_array();
    for (int32_t i = 0; i < skeleton->channel_count; i++)
        cli_json_append(&names, cli_json_string(skeleton->channels[i].name));
    return names;
}

static json_t *meshes_json(const snw_model_desc *model) {
    json_t *meshes = json_array();
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *data = snw_mesh_data(model->meshes[i]);
        json_t *mesh = json_object();
        cli_json_set(&mesh, "name", cli_json_string(data->name));
        cli_json_set(&mesh, "vertices", json_integer(data->vertex_count));
        cli_json_set(&mesh, "triangles", json_integer(data->index_count / 3));
        cli_json_set(&mesh, "influences", json_integer(data->influence_count));
        cli_json_set(&mesh, "morphs", json_integer(data->morph_count));
        cli_json_set(&mesh, "image", json_integer(data->texture - 1));
        cli_json_set(&mesh, "node", cli_json_string(data->node));
        cli_json_set(&mesh, "material", cli_json_string(data->material->name));
        cli_json_set(&mesh, "hidden", json_boolean(data->is_hidden));
        cli_json_append(&meshes, mesh);
    }
    return meshes;
}

static json_t *images_json(const snw_model_desc *model) {
    json_t *names = json_array();
    for (int32_t i = 0; i < model->image_count; i++)
        cli_json_append(&names, cli_json_string(model->images[i].name));
    return names;
}

// One for each clip, or NULL if memory runs out. A graph may give a clip its velocity.
static snw_vec3 *measure_clips(const snw_model_desc *model, const snw_graph *graph) {
    snw_vec3 *velocities = calloc((size_t)model->clip_count + 1, sizeof *velocities);
    for (int32_t i = 0; velocities && i < model->clip_count; i++) {
        if (snw_clip_velocity(model->clips[i], &velocities[i], NULL) != SNW_OK) {
            free(velocities);
            return NULL;
        }
    }
    for (int32_t i = 0; velocities && graph && i < snw_graph_data(graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        if (record->clip && record->clip->velocity.is_literal && record->index < model->clip_count)
            velocities[record->index] = record->clip->velocity.literal;
    }
    return velocities;
}

static json_t *vector_json(snw_vec3 v) {
    json_t *numbers = json_array();
    cli_json_append(&numbers, cli_json_number(v.x));
    cli_json_append(&numbers, cli_json_number(v.y));
    cli_json_append(&numbers, cli_json_number(v.z));
    return numbers;
}

static json_t *clips_json(const snw_model_desc *model, const snw_vec3 *velocities) {
    json_t *clips = json_array();
    for (int32_t i = 0; i < model->clip_count; i++) {
        const snw_clip_info *data = snw_clip_data(model->clips[i]);
        json_t *clip = json_object();
        cli_json_set(&clip, "name", cli_json_string(data->name));
        cli_json_set(&clip, "duration", cli_json_number(data->duration));
        cli_json_set(&clip, "speed", cli_json_number(snw_vec3_length(velocities[i])));
        cli_json_set(&clip, "velocity", vector_json(velocities[i]));
        cli_json_set(&clip, "bytes", json_integer(data->bytes));
        cli_json_set(&clip, "frames", json_integer(data->frame_count));
        cli_json_set(&clip, "tracks", json_integer(data->track_count));
        cli_json_set(&clip, "events", json_integer(data->event_count));
        cli_json_set(&clip, "markers", json_integer(data->marker_count));
        cli_json_set(&clip, "curves", json_integer(data->curve_count));
        cli_json_set(&clip, "loop_start", cli_json_number(data->loop_start));
        cli_json_set(&clip, "precision", cli_json_number(data->precision));
        cli_json_set(&clip, "error", cli_json_number(data->error));
        cli_json_append(&clips, clip);
    }
    return clips;
}

typedef enum graph_part {
    PART_PARAMETER,
    PART_LAYER,
    PART_SLOT,
    PART_SET,
    PART_SOCKET,
    PART_PROPORTIONS,
    PART_COUNT
} graph_part;

static const char *const part_titles[PART_COUNT] = {"parameters", "layers", "slots", "sets", "sockets", "proportions"};

// NULL if the record is not such a part.
static const char *name_of_part(const snw_graph_record *record, graph_part part) {
    if (part == PART_PARAMETER && record->param)
        return record->param->name;
    if (part == PART_LAYER && record->layer)
        return record->layer->name;
    if (part == PART_SLOT && record->node && record->node->kind == SNW_NODE_SLOT)
        return record->node->slot;
    if (part == PART_SET && record->set)
        return record->set->name;
    if (part == PART_SOCKET && record->socket)
        return record->socket->name;
    if (part == PART_PROPORTIONS && record->proportions)
        return record->proportions->name;
    return NULL;
}

static json_t *graph_json(const snw_graph *graph) {
    json_t *object = json_object();
    cli_json_set(&object, "is_library", json_boolean(cli_is_library(graph)));
    for (graph_part part = 0; part < PART_COUNT; part++) {
        json_t *names = json_array();
        for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
            const char *name = name_of_part(snw_graph_record_data(graph, i), part);
            if (name)
                cli_json_append(&names, cli_json_string(name));
        }
        cli_json_set(&object, part_titles[part], names);
    }
    return object;
}

// `graph` may be NULL.
static json_t *model_json(const snw_model_desc *model, const snw_graph *graph, const snw_vec3 *velocities) {
    const snw_skeleton_desc *skeleton = snw_skeleton_data(model->skeleton);
    json_t *object = json_object();
    cli_json_set(&object, "axes", cli_json_string(cli_axes_names[skeleton->axes]));
    cli_json_set(&object, "extent", cli_json_number(skeleton->extent));
    cli_json_set(&object, "bind_count", json_integer(skeleton->bind_count));
    cli_json_set(&object, "joints", joints_json(skeleton));
    cli_json_set(&object, "channels", channels_json(skeleton));
    cli_json_set(&object, "meshes", meshes_json(model));
    cli_json_set(&object, "images", images_json(model));
    cli_json_set(&object, "clips", clips_json(model, velocities));
    if (graph)
        cli_json_set(&object, "graph", graph_json(graph));
    return object;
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

static void print_avatar(const snw_skeleton_desc *skeleton) {
    const snw_avatar_desc *avatar = skeleton->avatar;
    int32_t strands = 0;
    for (int32_t i = 0; i < avatar->spring_group_count; i++)
        strands += avatar->spring_groups[i].strand_count;
    printf("an avatar: strands %d, %s, expressions %d", strands, avatar->look_at ? "a look-at" : "no look-at",
           avatar->expression_count);
    for (int32_t i = 0; i < avatar->expression_count; i++) {
        printf(i == 0 ? ": " : ", ");
        cli_print_text(stdout, skeleton->channels[avatar->expressions[i].channel].name);
    }
    putchar('\n');
}

static void print_tables(const snw_model_desc *model, const snw_vec3 *velocities) {
    const snw_skeleton_desc *skeleton = snw_skeleton_data(model->skeleton);
    printf("joints %d, skinning matrices %d, channels %d, images %d, size %.4g\n", skeleton->joint_count,
           skeleton->bind_count, skeleton->channel_count, model->image_count, skeleton->extent);
    if (skeleton->avatar)
        print_avatar(skeleton);
    if (model->mesh_count)
        printf("\nmesh  vertices  triangles  morphs  name, node and material\n");
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        printf("%4d  %8d  %9d  %6d  ", i, mesh->vertex_count, mesh->index_count / 3, mesh->morph_count);
        cli_print_text(stdout, mesh->name);
        printf(", ");
        cli_print_text(stdout, *mesh->node ? mesh->node : "-");
        printf(", ");
        end_row(*mesh->material->name ? mesh->material->name : "-");
    }
    if (model->clip_count)
        printf("\nclip   seconds  frames     bytes     error    speed  name\n");
    for (int32_t i = 0; i < model->clip_count; i++) {
        const snw_clip_info *clip = snw_clip_data(model->clips[i]);
        printf("%4d  %8.3f  %6d  %8u  %8.2g  %7.3g  ", i, clip->duration, clip->frame_count, (unsigned)clip->bytes,
               clip->error, snw_vec3_length(velocities[i]));
        end_row(clip->name);
    }
}

static void print_graph(const snw_graph *graph) {
    puts(cli_is_library(graph) ? "\na library" : "\na graph");
    for (graph_part part = 0; part < PART_COUNT; part++) {
        int32_t count = 0;
        for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
            const char *name = name_of_part(snw_graph_record_data(graph, i), part);
            if (!name)
                continue;
            printf("%s%s", count == 0 ? part_titles[part] : "", count == 0 ? ": " : ", ");
            cli_print_text(stdout, name);
            count++;
        }
        if (count > 0)
            putchar('\n');
    }
}

// A pack whose graph needs the game's own blends still has a model to show.
static snw_model *load_file(cli_context *cli, const char *path, snw_graph **graph) {
    snw_load_desc quiet = cli_load_desc(cli);
    quiet.report = NULL;
    if (!snw_is_graph_file(path, &quiet))
        return cli_load_model(cli, path, NULL);
    snw_model *packed = snw_model_load(path, &quiet, NULL);
    if (packed) {
        snw_model_destroy(packed);
        *graph = snw_graph_load(path, &quiet, NULL);
        return cli_load_model(cli, path, NULL);
    }
    *graph = cli_load_graph(cli, path, NULL);
    return *graph ? snw_model_retain(snw_graph_data(*graph)->model) : NULL;
}

static int print_file(cli_context *cli, const snw_model_desc *model, const snw_graph *graph,
                      const snw_vec3 *velocities) {
    if (cli_has(cli, "json"))
        return cli_json_print(cli, model_json(model, graph, velocities));
    print_tables(model, velocities);
    if (graph)
        print_graph(graph);
    if (cli_has(cli, "joints"))
        print_joints(snw_skeleton_data(model->skeleton));
    return CLI_OK;
}

static int run(cli_context *cli) {
    snw_graph *graph = NULL;
    snw_model *model = load_file(cli, cli->operands[0], &graph);
    int status = CLI_BAD_INPUT;
    if (model) {
        snw_vec3 *velocities = measure_clips(snw_model_data(model), graph);
        status = velocities ? print_file(cli, snw_model_data(model), graph, velocities) : cli_fail_memory(cli);
        free(velocities);
    }
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {.name = "joints", .type = CLI_FLAG, .help = "List the joints and channels too"},
    {.name = "json", .type = CLI_FLAG, .help = "Print everything as JSON"},
    {0},
};

const cli_command cli_info = {
    .name = "info",
    .operands = "FILE",
    .summary = "List the meshes, clips and joints of a model, a graph or a library",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
