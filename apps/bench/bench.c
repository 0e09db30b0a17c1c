// sinew bench: each workload on sinew and on plain C, in turns, keeping the best time of each.
#include "bench/baseline.h"
#include "bench/mixed.h"
#include "common/json.h"
#include "common/script.h"

#include "sinew/sinew.h"

#include <stdlib.h>
#include <string.h>

// The layered workload blends the first three, masks the fourth over them, and adds the fifth.
enum { CLIPS = 5, MASKED = 3, ADDED = 4, ROUNDS = 5 };

#define STEP (1 / 60.0f)

typedef struct bench {
    cli_context *cli;
    const snw_model *model;
    const snw_skeleton_desc *rig;
    const snw_clip *clips[CLIPS];
    baseline_clip plain_clips[CLIPS];
    int32_t upper_body; // the joint that the mask starts at
    float *mask;
    snw_transform *locals; // two poses
    snw_matrix *models, *buffer;
    snw_vec3 *vertices; // positions and normals
    snw_pose *pose;
    cli_json json;
    // The workload in hand.
    snw_world *world;
    mixed_crowd *mixed;
    int32_t count, step;
    bool is_layered;
} bench;

// Each does one frame of a workload, and returns how many characters, poses or vertices that was.
typedef int64_t workload(bench *b);

static float time_in(const bench *b, int clip, int32_t index, float later) {
    float duration = b->plain_clips[clip].duration,
          cycles = (float)((uint32_t)index * 2654435769U >> 8) / (1 << 24) + later / (duration + 1e-6f);
    return (cycles - (float)(int32_t)cycles) * duration;
}

static int64_t animate(bench *b) {
    snw_world_update(b->world, STEP);
    snw_world_evaluate(b->world, b->buffer, (size_t)b->count * (size_t)b->rig->bind_count);
    return b->count;
}

static int64_t animate_plainly(bench *b) {
    static const float weights[CLIPS] = {1, 0.3f / 0.7f, 0.3f, 0.7f, 0.6f};
    int32_t joints = b->rig->joint_count;
    float later = (float)(b->step++ % 4096) * STEP;
    for (int32_t i = 0; i < b->count; i++) {
        for (int c = 0; c < (b->is_layered ? CLIPS : 1); c++) {
            baseline_sample(&b->plain_clips[c], joints, time_in(b, c, i, later), b->locals + (c ? joints : 0));
            if (c == ADDED)
                baseline_add(b->locals, b->locals + joints, joints, weights[c]);
            else if (c > 0)
                baseline_lerp(b->locals, b->locals + joints, joints, weights[c], c == MASKED ? b->mask : NULL);
        }
        baseline_skinning_matrices(b->rig, b->locals, b->models, b->buffer + (size_t)i * (size_t)b->rig->bind_count);
    }
    return b->count;
}

static int64_t mix(bench *b) {
    mixed_animate(b->mixed, b->buffer);
    return b->count;
}

static int64_t mix_plainly(bench *b) {
    mixed_animate_plainly(b->mixed, b->buffer);
    return b->count;
}

static int64_t seek(bench *b) {
    for (int32_t i = 0; i < 256; i++)
        snw_clip_sample(b->clips[0], time_in(b, 0, i, 0), b->pose);
    return 256;
}

static int64_t seek_plainly(bench *b) {
    for (int32_t i = 0; i < 256; i++)
        baseline_sample(&b->plain_clips[0], b->rig->joint_count, time_in(b, 0, i, 0), b->locals);
    return 256;
}

static int64_t skin_meshes(bench *b, bool plainly) {
    const snw_model_desc *model = snw_model_data(b->model);
    int64_t vertices = 0;
    for (int32_t m = 0; m < model->mesh_count; m++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[m]);
        if (plainly)
            baseline_skin(mesh, b->buffer, b->vertices, b->vertices + mesh->vertex_count);
        else
            snw_mesh_skin(model->meshes[m], b->buffer, NULL, b->vertices, b->vertices + mesh->vertex_count);
        vertices += mesh->vertex_count;
    }
    return vertices;
}

static int64_t skin(bench *b) {
    return skin_meshes(b, false);
}

static int64_t skin_plainly(bench *b) {
    return skin_meshes(b, true);
}

// The clock is read once a batch, since it costs a tenth of one character.
static double nanoseconds_each(bench *b, workload *work) {
    double start = cli_seconds(), elapsed = 0, units = 0;
    for (int64_t batch = 1; elapsed < 0.02; batch *= 2) {
        for (int64_t i = 0; i < batch; i++)
            units += (double)work(b);
        elapsed = cli_seconds() - start;
    }
    return elapsed * 1e9 / units;
}

static void race(bench *b, const char *name, const char *unit, workload *own, workload *plain) {
    double best = INFINITY, plain_best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        best = fmin(best, nanoseconds_each(b, own));
        plain_best = fmin(plain_best, nanoseconds_each(b, plain));
    }
    if (!cli_has(b->cli, "json")) {
        printf("%-16s %9.1f %9.1f %7.1f  %s\n", name, best, plain_best, plain_best / best, unit);
        return;
    }
    cli_json_begin_object(&b->json, name);
    cli_json_number(&b->json, "sinew_ns", best);
    cli_json_number(&b->json, "baseline_ns", plain_best);
    cli_json_string(&b->json, "per", unit);
    cli_json_end_object(&b->json);
}

static snw_graph *make_graph(const bench *b, snw_error *error) {
    static const char *const names[CLIPS] = {"a", "b", "c", "masked", "added"};
    snw_graph_builder *g = snw_graph_builder_create(b->model, NULL, error);
    for (int c = 0; c < (b->is_layered ? CLIPS : 1); c++)
        snw_graph_add_clip(g, SNW_DESC(snw_graph_clip_desc, .name = names[c], .clip = b->clips[c],
                                       .additive = c == ADDED ? SNW_ADDITIVE_REST : SNW_ADDITIVE_NONE));
    int32_t base = snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "base"));
    if (!b->is_layered) {
        snw_graph_add_node(g, base, SNW_DESC(snw_node_desc, .name = "play", .clip = names[0]));
        return snw_graph_build(g, error);
    }
    snw_graph_add_param(g, SNW_DESC(snw_param_desc, .name = "p", .value = {0.3f, 0, 0}));
    int32_t blend = snw_graph_add_node(
        g, base, SNW_DESC(snw_node_desc, .name = "move", .kind = SNW_NODE_BLEND2D, .x = "p", .y = "p"));
    for (int c = 0; c < MASKED; c++)
        snw_graph_add_node(g, blend,
                           SNW_DESC(snw_node_desc, .clip = names[c], .at = {(float)(c == 1), (float)(c == 2)}));
    const snw_mask_entry upper = {b->rig->joints[b->upper_body].name, 1, 0};
    snw_graph_add_mask(g, SNW_DESC(snw_graph_mask_desc, .name = "upper", .entries = &upper, .entry_count = 1));
    int32_t arms = snw_graph_add_layer(
        g, SNW_DESC(snw_layer_desc, .name = "arms", .mask = "upper", .weight = SNW_LITERAL(0.7f, 0, 0)));
    snw_graph_add_node(g, arms, SNW_DESC(snw_node_desc, .name = "on", .clip = names[MASKED]));
    int32_t twitch = snw_graph_add_layer(
        g, SNW_DESC(snw_layer_desc, .name = "twitch", .is_additive = true, .weight = SNW_LITERAL(0.6f, 0, 0)));
    snw_graph_add_node(g, twitch, SNW_DESC(snw_node_desc, .name = "on", .clip = names[ADDED]));
    return snw_graph_build(g, error);
}

static int race_crowd(bench *b, bool is_layered, int32_t count) {
    b->is_layered = is_layered;
    b->count = count;
    snw_error error;
    snw_graph *graph = make_graph(b, &error);
    b->world = graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = count), &error) : NULL;
    bool is_ready = b->world && snw_world_register(b->world, graph, 0, &error) == SNW_OK;
    for (int32_t i = 0; is_ready && i < count; i++)
        snw_spawn(b->world, graph, NULL);
    if (is_ready) {
        char name[32];
        snprintf(name, sizeof name, "%s x%d", is_layered ? "layered" : "play", count);
        cli_stagger(b->world, snw_world_layout(b->world)->instances, count);
        race(b, name, "character", animate, animate_plainly);
    }
    snw_world_destroy(b->world);
    snw_graph_destroy(graph);
    return is_ready ? CLI_OK : cli_fail_error(b->cli, &error);
}

static int race_mixed(bench *b, int32_t count) {
    enum { FRAMES_TO_FILL_THE_FADES = 15 };
    snw_error error;
    b->count = count;
    b->mixed = mixed_create(b->model, count, &error);
    if (!b->mixed)
        return cli_fail_error(b->cli, &error);
    for (int frame = 0; frame < FRAMES_TO_FILL_THE_FADES; frame++)
        mix(b), mix_plainly(b);
    char name[32];
    snprintf(name, sizeof name, "mixed x%d", count);
    race(b, name, "character", mix, mix_plainly);
    mixed_destroy(b->mixed);
    return CLI_OK;
}

// The mask starts at the last joint that has more than half of all below it, which on a humanoid is the chest.
static void choose_mask(bench *b) {
    for (int32_t j = b->rig->joint_count - 1; j >= 0; j--) {
        b->mask[j] += 1;
        if (b->upper_body == 0 && b->mask[j] > (float)b->rig->joint_count / 2)
            b->upper_body = j;
        if (b->rig->joints[j].parent != SNW_NONE)
            b->mask[b->rig->joints[j].parent] += b->mask[j];
    }
    for (int32_t j = 0; j < b->rig->joint_count; j++)
        b->mask[j] = j == b->upper_body                     ? 1
                     : b->rig->joints[j].parent == SNW_NONE ? 0
                                                            : b->mask[b->rig->joints[j].parent];
}

static bool prepare(bench *b, int32_t first_clip, int32_t most, size_t *vertex_count) {
    const snw_model_desc *model = snw_model_data(b->model);
    size_t joints = (size_t)b->rig->joint_count;
    bool is_ready = true;
    for (int c = 0; c < CLIPS; c++) {
        b->clips[c] = model->clips[(first_clip + c) % model->clip_count];
        is_ready = is_ready && baseline_bake(b->clips[c], c == ADDED, &b->plain_clips[c]);
    }
    for (int32_t m = 0; m < model->mesh_count; m++)
        *vertex_count += (size_t)snw_mesh_data(model->meshes[m])->vertex_count;
    b->mask = calloc(joints, sizeof *b->mask);
    b->locals = calloc(2 * joints, sizeof *b->locals);
    b->models = calloc(joints, sizeof *b->models);
    b->buffer = calloc((size_t)most, (size_t)b->rig->bind_count * sizeof *b->buffer);
    b->vertices = calloc(2 * *vertex_count + 1, sizeof *b->vertices);
    b->pose = snw_pose_create(model->skeleton, NULL);
    return is_ready && b->mask && b->locals && b->models && b->buffer && b->vertices && b->pose;
}

static int race_all(bench *b, int32_t most, bool has_vertices) {
    const int32_t counts[] = {1, 1000, most};
    if (cli_has(b->cli, "json"))
        cli_json_begin_object(&b->json, NULL);
    else
        printf("%d joints, %s kernels, one thread\n%-16s %9s %9s %7s  per\n", b->rig->joint_count,
               snw_kernel_set_name(SNW_KERNELS_BEST), "workload", "sinew ns", "plain C", "ratio");
    choose_mask(b);
    int status = CLI_OK;
    for (int i = 0; i < 6 && status == CLI_OK; i++)
        if (i % 3 == 2 || (counts[i % 3] < most && i != 4))
            status = race_crowd(b, i >= 3, counts[i % 3]);
    if (status == CLI_OK)
        status = race_mixed(b, most);
    if (status == CLI_OK)
        race(b, "seek", "pose", seek, seek_plainly);
    if (status == CLI_OK && has_vertices)
        race(b, "skin", "vertex", skin, skin_plainly);
    if (cli_has(b->cli, "json"))
        cli_json_end_object(&b->json);
    return status;
}

static int bench_model(cli_context *cli, const snw_model *model, const char *path) {
    const snw_model_desc *data = snw_model_data(model);
    int32_t first = cli_find_clip(cli, model, path, cli_has(cli, "clip") ? cli_text(cli, "clip") : "0");
    if (first == SNW_NONE)
        return CLI_BAD_INPUT;
    while (!cli_has(cli, "clip") && data->clips[first] != snw_model_find_clip(model, NULL))
        first++;
    bench b = {.cli = cli, .model = model, .rig = snw_skeleton_data(data->skeleton), .json = {.out = stdout}};
    int32_t most = cli_integer(cli, "count", 10000);
    size_t vertex_count = 0;
    int status =
        prepare(&b, first, most, &vertex_count) ? race_all(&b, most, vertex_count > 0) : cli_fail(cli, "out of memory");
    for (int c = 0; c < CLIPS; c++)
        free(b.plain_clips[c].keys);
    free(b.mask), free(b.locals), free(b.models), free(b.buffer), free(b.vertices);
    snw_pose_destroy(b.pose);
    return status;
}

static int run(cli_context *cli) {
    const char *path = cli->operand_count ? cli->operands[0] : "mannequin";
    snw_model *model = cli_load_model(cli, path, NULL);
    int status = model ? bench_model(cli, model, path) : CLI_BAD_INPUT;
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {"clip", CLI_TEXT, "INDEX|NAME", .help = "The clip to play and seek; layered takes the four after it too"},
    {"count", CLI_INTEGER, "N", "The size of the largest crowd (default: 10000)", .low = 1, .high = SNW_MAX_INSTANCES},
    {"json", CLI_FLAG, .help = "Print the times as JSON"},
    {0},
};

const cli_command cli_bench = {
    .name = "bench",
    .operands = "[MODEL]",
    .summary = "Time crowds, seeking and skinning, beside plain C",
    .details = "Run it on a quiet machine. Without a file it uses the mannequin.",
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
