// The vertices that the GPU skins, read back, against snw_mesh_skin of each instance's own pose.
#include "support/support.h"

#include "characters/characters.h"
#include "render/offscreen.h"
#include "render/render.h"

#include "sinew/attach.h"
#include "sinew/crowd.h"

enum { TYPES = 3, MOST_INSTANCES = 48, VERTICES = 90, MOST_INFLUENCES = 8, SIDE = 96 };

static render_offscreen *screen;

static snw_mesh *make_cloud(uint64_t *seed, const snw_skeleton *skeleton, int32_t influences, int32_t morph_count) {
    snw_vec3 positions[VERTICES], normals[VERTICES], offsets[2 * VERTICES];
    uint16_t binds[VERTICES * MOST_INFLUENCES];
    float weights[VERTICES * MOST_INFLUENCES];
    uint32_t indices[VERTICES], moved[VERTICES / 3];
    for (uint32_t v = 0; v < VERTICES; v++) {
        positions[v] = random_vector(seed, 1);
        normals[v] = snw_vec3_normalize(random_vector(seed, 1));
        offsets[v] = random_vector(seed, 0.3f);
        offsets[VERTICES + v] = random_vector(seed, 0.3f);
        indices[v] = moved[v / 3] = v;
    }
    for (int32_t i = 0; i < VERTICES * influences; i++) {
        binds[i] = (uint16_t)random_below(seed, (uint32_t)snw_skeleton_data(skeleton)->bind_count);
        weights[i] = random_between(seed, 0.5f, 1.5f) / (float)influences;
    }
    const snw_morph morphs[] = {{"dense", 0, VERTICES, NULL, offsets, offsets + VERTICES},
                                {"sparse", 0, COUNT(moved), moved, offsets + 7, NULL}};
    snw_error error;
    return expect_made(snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = skeleton, .vertex_count = VERTICES,
                                                .positions = positions, .normals = normals, .binds = binds,
                                                .weights = weights, .influence_count = influences, .indices = indices,
                                                .index_count = VERTICES, .morphs = morphs, .morph_count = morph_count),
                                       &error),
                       &error);
}

// Takes over its three arguments.
static snw_graph *make_graph(snw_skeleton *skeleton, snw_mesh *mesh, snw_clip *clip) {
    snw_error error;
    snw_model *model =
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton, .mesh_count = 1, .clip_count = 1,
                                  .meshes = (const snw_mesh *[]){mesh}, .clips = (const snw_clip *[]){clip}),
                         &error);
    snw_graph *graph = snw_graph_from_model(expect_made(model, &error), NULL, &error);
    snw_model_destroy(model);
    snw_clip_destroy(clip);
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(skeleton);
    return expect_made(graph, &error);
}

// The mannequin; a random tree with seven influences a vertex; and a small figure with two animated morphs.
static void make_types(uint64_t *seed, snw_graph *graphs[TYPES]) {
    snw_model *mannequin = mannequin_create(NULL);
    graphs[0] = mannequin_graph_create(mannequin, NULL);
    snw_model_destroy(mannequin);
    snw_skeleton *tree = make_random_skeleton(seed, 21, (snw_kernel_set)0), *body = make_body(NULL);
    graphs[1] = make_graph(tree, make_cloud(seed, tree, 7, 0), make_random_clip(seed, tree, 2));
    const snw_track tracks[] = {
        {SNW_TRACK_CHANNEL, SNW_LINEAR, 0, 2, (float[]){0, 2}, (float[]){0, 1}},
        {SNW_TRACK_ROTATION, SNW_LINEAR, SPINE, 2, (float[]){0, 2}, (float[]){0, 0, 0, 1, 1, 0, 0, 1}}};
    snw_clip *smile =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = tracks, .track_count = 2), NULL);
    graphs[2] = make_graph(body, make_cloud(seed, body, 2, 2), smile);
}

static void expect_vector(snw_vec3 got, snw_vec3 want) {
    expect_point(got, want.x, want.y, want.z, 1e-4 * (1 + snw_vec3_length(want)));
}

// The direction that is square to the surface, which is the inverse transpose of the vertex's whole matrix.
static snw_vec3 true_normal(const snw_mesh_desc *mesh, int32_t vertex, const snw_matrix *matrices,
                            const snw_matrix *placement, snw_vec3 normal) {
    snw_matrix blended = {0}, inverse;
    for (int32_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++)
        for (int32_t k = 0; k < 12; k++)
            blended.m[k / 4][k % 4] += mesh->weights[i] * matrices[mesh->binds[i]].m[k / 4][k % 4];
    blended = snw_matrix_mul(placement, &blended);
    assert_true(snw_matrix_invert(&blended, &inverse));
    return snw_vec3_normalize(snw_vec3_make(snw_vec3_dot(snw_matrix_column(&inverse, 0), normal),
                                            snw_vec3_dot(snw_matrix_column(&inverse, 1), normal),
                                            snw_vec3_dot(snw_matrix_column(&inverse, 2), normal)));
}

static void compare_instance(snw_world *world, snw_instance instance, const snw_mesh *mesh, const snw_matrix *placement,
                             const snw_vec3 *gpu) {
    const snw_mesh_desc *data = snw_mesh_data(mesh);
    snw_pose *pose = snw_pose_create(data->skeleton, NULL);
    snw_matrix *matrices = calloc((size_t)snw_skeleton_data(data->skeleton)->bind_count, sizeof *matrices);
    snw_vec3 *positions = calloc(2 * (size_t)data->vertex_count, sizeof *positions);
    snw_vec3 *normals = positions + data->vertex_count;
    expect_ok(snw_get_pose(world, instance, pose));
    snw_pose_skinning_matrices(pose, matrices);
    snw_mesh_morph(mesh, snw_pose_channels(pose), positions, normals);
    snw_mesh_skin(mesh, matrices, snw_pose_channels(pose), positions, NULL);
    for (int32_t v = 0; v < data->vertex_count; v++) {
        expect_vector(gpu[2 * v], snw_matrix_point(placement, positions[v]));
        snw_vec3 normal = true_normal(data, v, matrices, placement, normals[v]);
        expect_point(snw_vec3_normalize(gpu[2 * v + 1]), normal.x, normal.y, normal.z, 2e-3);
    }
    free(positions);
    free(matrices);
    snw_pose_destroy(pose);
}

// Returns how many draws the range needs.
static int32_t compare_range(renderer *r, snw_world *world, int32_t index, const snw_matrix *placements) {
    const snw_layout *layout = snw_world_layout(world);
    const snw_range *range = &layout->ranges[index];
    const snw_model_desc *model = snw_model_data(snw_graph_data(range->graph)->model);
    for (int32_t m = 0; m < model->mesh_count; m++) {
        size_t stride = 2 * (size_t)snw_mesh_data(model->meshes[m])->vertex_count;
        snw_vec3 *gpu = calloc(stride * (size_t)range->instance_count + 1, sizeof *gpu);
        render_read_vertices(r, index, m, gpu);
        for (int32_t i = 0; i < range->instance_count; i++)
            compare_instance(world, layout->instances[range->first_instance + i], model->meshes[m],
                             &placements[range->first_instance + i], gpu + (size_t)i * stride);
        free(gpu);
    }
    return range->instance_count > 0 ? model->mesh_count : 0;
}

static void churn(uint64_t *seed, snw_world *world, snw_graph *graphs[TYPES], snw_instance *slots) {
    for (int32_t change = 0; change < 25; change++) {
        snw_instance *slot = &slots[random_below(seed, MOST_INSTANCES)];
        if (snw_kill(world, *slot) == SNW_OK)
            continue;
        *slot = snw_spawn(world, graphs[random_below(seed, TYPES)], NULL);
        expect_ok(snw_seek(world, *slot, SNW_NONE, random_between(seed, 0, 2)));
        expect_ok(snw_set_visible(world, *slot, random_below(seed, 8) > 0));
    }
    expect_ok(snw_world_update(world, 0.07f));
}

static void check_path(render_joint_path path, bool poses_on_gpu) {
    snw_error error;
    renderer *r = render_create(path, NULL, &error);
    if (!r && path == RENDER_JOINTS_STORAGE && strstr(error.message, "no storage buffers"))
        skip();
    expect_made(r, &error);
    if (poses_on_gpu && !render_pose_on_gpu(r, &error)) {
        expect_text(error.message, "needs OpenGL 4.3");
        skip();
    }
    uint64_t seed = 7;
    snw_graph *graphs[TYPES];
    snw_instance slots[MOST_INSTANCES] = {{0}};
    snw_matrix placements[MOST_INSTANCES];
    int32_t compared[TYPES] = {0};
    make_types(&seed, graphs);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = MOST_INSTANCES), NULL);
    for (int32_t frame = 0; frame < 12; frame++) {
        churn(&seed, world, graphs, slots);
        for (int32_t i = 0; i < MOST_INSTANCES; i++)
            placements[i] = snw_matrix_from_transform((snw_transform){
                .translation = random_vector(&seed, 3), .rotation = random_rotation(&seed, 3), .scale = {1, 1, 1}});
        assert_true(render_evaluate(r, world, placements, NULL, &error));
        int32_t draws = 0;
        for (int32_t range = 0; range < snw_world_layout(world)->range_count; range++) {
            draws += compare_range(r, world, range, placements);
            compared[range] += snw_world_layout(world)->ranges[range].instance_count;
        }
        render_draw(r, &(render_view){.camera = {.distance = 9}, .width = SIDE, .height = SIDE, .hides_shadows = true});
        assert_int_equal(render_get_counters(r).draws, draws);
        assert_int_equal(render_get_counters(r).program_bytes > 0, poses_on_gpu);
    }
    for (int32_t type = 0; type < TYPES; type++) {
        assert_true(compared[type] > 20);
        snw_graph_destroy(graphs[type]);
    }
    snw_world_destroy(world);
    render_destroy(r);
}

TEST(joints_in_a_storage_buffer_skin_as_the_cpu_does) {
    check_path(RENDER_JOINTS_STORAGE, false);
}

TEST(joints_in_a_texture_skin_as_the_cpu_does) {
    check_path(RENDER_JOINTS_TEXTURE, false);
}

TEST(joints_that_the_gpu_has_posed_skin_as_the_cpu_does) {
    check_path(RENDER_JOINTS_AUTO, true);
}

int main(void) {
    snw_error error;
    screen = render_offscreen_create(SIDE, SIDE, &error);
    if (!screen) {
        puts(error.message);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_in_a_storage_buffer_skin_as_the_cpu_does),
        cmocka_unit_test(joints_in_a_texture_skin_as_the_cpu_does),
        cmocka_unit_test(joints_that_the_gpu_has_posed_skin_as_the_cpu_does),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    render_offscreen_destroy(screen);
    return failures;
}
