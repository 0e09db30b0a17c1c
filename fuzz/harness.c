#include "harness.h"

#include "core/stream.h"
#include "sinew/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_require(bool holds, const char *promise, const snw_error *error) {
    if (holds)
        return;
    (void)fprintf(stderr, "broken promise: %s: %s\n", promise, error->message);
    abort();
}

static void *allocate(size_t size) {
    void *bytes = malloc(size);
    if (!bytes)
        abort();
    return bytes;
}

uint8_t *fuzz_reseal(const uint8_t *data, size_t size) {
    uint8_t *copy = allocate(size ? size : 1);
    memcpy(copy, data, size);
    if (size >= SNW_ENVELOPE_SIZE) {
        snw_stream stream = snw_stream_writer(copy, size);
        stream.position = size;
        snw_stream_end_block(&stream, &(snw_block_format){.tag = (const char *)data, .newest_version = data[4]});
    }
    return copy;
}

static snw_world *make_world(void) {
    snw_error error;
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 6, .max_events = 64), &error);
    fuzz_require(world, "a small world can be made", &error);
    return world;
}

const snw_graph *fuzz_fixture(int which) {
    static snw_graph *graphs[FUZZ_FIXTURES];
    if (!graphs[FUZZ_BUSY]) {
        snw_error error;
        graphs[FUZZ_BUSY] = snw_graph_load(SINEW_FIXTURES "/busy-v1.snw", NULL, &error);
        fuzz_require(graphs[FUZZ_BUSY], "the fixture loads", &error);
        graphs[FUZZ_ROAMING] = snw_graph_load(SINEW_FIXTURES "/roaming-v5.snw", NULL, &error);
        fuzz_require(graphs[FUZZ_ROAMING], "the version 5 fixture loads", &error);
        graphs[FUZZ_NESTED] = fuzz_make_nested_graph(snw_graph_data(graphs[FUZZ_BUSY])->model);
    }
    return graphs[which];
}

snw_world *fuzz_fixture_world(snw_instance instances[FUZZ_FIXTURES]) {
    snw_world *world = make_world();
    for (int i = 0; i < FUZZ_FIXTURES; i++)
        instances[i] = snw_spawn(world, fuzz_fixture(i), NULL);
    return world;
}

static void keep_and_restore(snw_world *world, snw_instance instance) {
    snw_error error;
    size_t size = snw_snapshot(world, instance, NULL, 0);
    void *bytes = allocate(size);
    snw_snapshot(world, instance, bytes, size);
    fuzz_require(snw_restore(world, instance, bytes, size, &error) == SNW_OK, "a snapshot restores", &error);
    free(bytes);

    size = snw_save_state(world, instance, NULL, 0);
    bytes = allocate(size);
    snw_save_state(world, instance, bytes, size);
    fuzz_require(snw_load_state(world, instance, bytes, size, &error) == SNW_OK, "a saved state loads", &error);
    free(bytes);
}

// Each call refuses a parameter of another type.
static void set_params(snw_world *world, snw_instance instance, int32_t param_count, int32_t frame) {
    for (int32_t param = 0; param < param_count; param++) {
        snw_set_float(world, instance, param, (float)frame - 1.5f);
        if ((param + frame) % 2 == 1) {
            snw_trigger(world, instance, param);
            snw_set_bool(world, instance, param, frame > 3);
        }
    }
}

void fuzz_drive(snw_world *world, snw_instance instance) {
    static const float steps[] = {0, 1 / 60.0f, 0.05f, 0.3f, 0.01f, 0.01f, 0.01f, 2.5f};
    const snw_graph_info *info = snw_graph_data(snw_get_graph(world, instance));
    size_t count = (size_t)snw_world_layout(world)->matrix_count;
    snw_matrix *joints = malloc(count * sizeof *joints);
    for (int32_t frame = 0; joints && frame < 8; frame++) {
        int32_t probes;
        snw_world_update(world, steps[frame]);
        snw_world_ground_probes(world, &probes, NULL);
        snw_world_evaluate(world, joints, count);
        (frame % 3 ? snw_play : snw_queue)(world, instance, frame * 3 % info->state_count, 0.2f);
        set_params(world, instance, info->param_count, frame);
        if (frame >= 4)
            fuzz_act(world, instance, frame);
        if (frame == 5) {
            snw_set_speed(world, instance, SNW_NONE, -1.5f);
            snw_seek(world, instance, SNW_NONE, 0.4f);
        }
    }
    free(joints);
    keep_and_restore(world, instance);
}

static void pack_and_unpack(const snw_graph *graph) {
    size_t size = snw_graph_pack(graph, NULL, 0);
    void *bytes = malloc(size);
    snw_error error = {0};
    snw_graph *again = bytes ? snw_graph_unpack(bytes, snw_graph_pack(graph, bytes, size), NULL, &error) : NULL;
    fuzz_require(again, "a graph's pack loads", &error);
    snw_graph_destroy(again);
    free(bytes);
}

static void skin_meshes(const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    snw_pose *pose = snw_pose_create(data->skeleton, NULL);
    snw_matrix *matrices = calloc((size_t)snw_skeleton_data(data->skeleton)->bind_count, sizeof *matrices);
    if (data->clip_count)
        snw_clip_sample(data->clips[data->clip_count - 1], 0.3f, pose);
    snw_pose_skinning_matrices(pose, matrices);
    for (int32_t i = 0; i < data->mesh_count; i++) {
        size_t count = (size_t)snw_mesh_data(data->meshes[i])->vertex_count;
        snw_vec3 *positions = calloc(count, sizeof *positions), *normals = calloc(count, sizeof *normals);
        snw_mesh_skin(data->meshes[i], matrices, snw_pose_channels(pose), positions, normals);
        float *tangents = calloc(count, sizeof(float[4]));
        snw_mesh_skin_into(data->meshes[i], matrices, NULL,
                           SNW_DESC(snw_vertex_buffers, .positions = positions, .tangents = tangents));
        snw_mesh_is_visible(data->meshes[i], snw_pose_channels(pose));
        free(positions);
        free(normals);
        free(tangents);
    }
    free(matrices);
    snw_pose_destroy(pose);
}

void fuzz_play(const snw_graph *graph) {
    snw_report *report = snw_report_create(NULL, NULL);
    snw_model_check(snw_graph_data(graph)->model, report, NULL);
    snw_report_destroy(report);
    skin_meshes(snw_graph_data(graph)->model);
    pack_and_unpack(graph);
    snw_world *world = make_world();
    snw_instance instance = {0};
    snw_error error;
    if (snw_graph_data(graph)->layer_count == 0) {
        fuzz_require(snw_world_add_library(world, "library", graph, &error) == SNW_OK,
                     "a library that loads can join a world", &error);
        snw_world_destroy(world);
        return;
    }
    for (int i = 0; i < 6; i++) // enough for a batch
        instance = snw_spawn(world, graph, &error);
    fuzz_require(instance.id, "a graph that loads can be spawned", &error);
    fuzz_drive(world, instance);
    snw_world_destroy(world);
}
