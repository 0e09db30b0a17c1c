// sinew bench: each workload on sinew and on plain C (baseline.c), in turns, keeping the best time of each.
//
//     play     a crowd on one clip
//     layered  a crowd on a blend of three clips, with a fourth masked over them and a fifth added
//     mixed    a crowd on every clip, with fades, deaths and spawns (mixed.c)
//     seek     poses of one clip at scattered times
//     skin     the model's meshes, by the matrices that the last crowd left
//
// Play and layered then write pose programs for a GPU, and are timed against their own matrices.
//
// The mannequin then runs the frames of a game (game.c), which plain C has no match for. --game times only those, on
// any graph, and --clips times awkward clips instead (awkward.c).
#include "bench/awkward.h"
#include "bench/baseline.h"
#include "bench/game.h"
#include "bench/mixed.h"
#include "common/json.h"
#include "common/programs.h"
#include "common/stagger.h"

#include "sinew/sinew.h"

#include <stdlib.h>

// The layered workload's clips: those that it blends, and then two more.
enum { BLENDED_CLIPS = 3, MASKED_CLIP = 3, ADDED_CLIP = 4, CLIPS = 5 };

enum { DEFAULT_CROWD = 10000, ROUNDS = 5, POSES_PER_SEEK = 256 };

#define STEP (1 / 60.0f)

typedef struct bench {
    cli_context *cli;
    const char *path;
    const snw_model *model;
    const snw_skeleton_desc *rig;
    const snw_clip *clips[CLIPS];
    baseline_clip plain_clips[CLIPS];
    int32_t upper_body; // the joint that the mask starts at
    float *mask;
    snw_transform *locals; // two poses
    snw_matrix *models;
    snw_matrix *buffer;
    size_t vertex_count; // of all the meshes
    snw_vec3 *vertices;  // positions and normals
    snw_pose *pose;
    json_t *results; // by workload, for --json

    // The workload in hand.
    snw_world *world;
    mixed_crowd *mixed;
    int32_t count; // of its characters
    int32_t plain_frame;
    bool is_layered;
    cli_programs programs;
    bool has_failed; // to write those
    snw_error error;
} bench;

// Each does one frame of a workload, and returns how many characters, poses or vertices that was.
typedef int64_t workload(bench *b);

static int clips_in_use(const bench *b) {
    return b->is_layered ? CLIPS : 1;
}

// Where character `index` is in a looping clip, `later` seconds after a staggered start.
static float time_in(const bench *b, int clip, int32_t index, float later) {
    float duration = b->plain_clips[clip].duration;
    float cycles = cli_stagger_fraction(index) + later / (duration + 1e-6f);
    float phase = cycles - (float)(int32_t)cycles;
    return phase * duration;
}

static int64_t animate(bench *b) {
    snw_world_update(b->world, STEP);
    snw_world_evaluate(b->world, b->buffer, (size_t)b->count * (size_t)b->rig->bind_count);
    return b->count;
}

static int64_t write_programs(bench *b) {
    snw_world_update(b->world, STEP);
    if (!b->has_failed)
        b->has_failed = !cli_programs_write(&b->programs, b->world, &b->error);
    return b->count;
}

// Puts the other four clips over the pose of the first, as the graph of make_graph does.
static void add_layers_plainly(bench *b, int32_t index, float later) {
    // Two lerps in turn give the blend's weights of 0.4, 0.3 and 0.3.
    static const float weights[CLIPS] = {[1] = 0.3f / 0.7f, [2] = 0.3f, [MASKED_CLIP] = 0.7f, [ADDED_CLIP] = 0.6f};
    int32_t joints = b->rig->joint_count;
    snw_transform *pose = b->locals;
    snw_transform *other = b->locals + joints;
    for (int c = 1; c < CLIPS; c++) {
        baseline_sample(&b->plain_clips[c], joints, time_in(b, c, index, later), other);
        if (c == ADDED_CLIP)
            baseline_add(pose, other, joints, weights[c]);
        else
            baseline_lerp(pose, other, joints, weights[c], c == MASKED_CLIP ? b->mask : NULL);
    }
}

static int64_t animate_plainly(bench *b) {
    float later = (float)(b->plain_frame++ % 4096) * STEP;
    for (int32_t i = 0; i < b->count; i++) {
        baseline_sample(&b->plain_clips[0], b->rig->joint_count, time_in(b, 0, i, later), b->locals);
        if (b->is_layered)
            add_layers_plainly(b, i, later);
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
    for (int32_t i = 0; i < POSES_PER_SEEK; i++)
        snw_clip_sample(b->clips[0], time_in(b, 0, i, 0), b->pose);
    return POSES_PER_SEEK;
}

static int64_t seek_plainly(bench *b) {
    for (int32_t i = 0; i < POSES_PER_SEEK; i++)
        baseline_sample(&b->plain_clips[0], b->rig->joint_count, time_in(b, 0, i, 0), b->locals);
    return POSES_PER_SEEK;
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
    const double least_seconds = 0.02;
    double start = cli_seconds();
    double elapsed = 0;
    double units = 0;
    for (int64_t batch = 1; elapsed < least_seconds; batch *= 2) {
        for (int64_t i = 0; i < batch; i++)
            units += (double)work(b);
        elapsed = cli_seconds() - start;
    }
    return elapsed * 1e9 / units;
}

typedef struct best_times {
    double own;
    double rival;
} best_times;

static best_times time_in_turns(bench *b, workload *own, workload *rival) {
    best_times best = {.own = INFINITY, .rival = INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        best.own = fmin(best.own, nanoseconds_each(b, own));
        best.rival = fmin(best.rival, nanoseconds_each(b, rival));
    }
    return best;
}

static void race(bench *b, const char *name, const char *unit, workload *own, workload *plain) {
    best_times best = time_in_turns(b, own, plain);
    if (!cli_has(b->cli, "json")) {
        printf("%-16s %9.1f %9.1f %7.1f  %s\n", name, best.own, best.rival, best.rival / best.own, unit);
        return;
    }
    json_t *result = json_object();
    cli_json_set(&result, "sinew_ns", cli_json_number(best.own));
    cli_json_set(&result, "baseline_ns", cli_json_number(best.rival));
    cli_json_set(&result, "per", cli_json_string(unit));
    cli_json_set(&b->results, name, result);
}

static snw_graph *make_graph(const bench *b, snw_error *error) {
    static const char *const names[CLIPS] = {"a", "b", "c", "masked", "added"};
    snw_graph_builder *g = snw_graph_builder_create(b->model, NULL, error);
    for (int c = 0; c < clips_in_use(b); c++)
        snw_graph_add_clip(g, SNW_DESC(snw_graph_clip_desc, .name = names[c], .clip = b->clips[c],
                                       .additive = c == ADDED_CLIP ? SNW_ADDITIVE_REST : SNW_ADDITIVE_NONE));
    int32_t base = snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "base"));
    if (!b->is_layered) {
        snw_graph_add_node(g, base, SNW_DESC(snw_node_desc, .name = "play", .clip = names[0]));
        return snw_graph_build(g, error);
    }
    snw_graph_add_param(g, SNW_DESC(snw_param_desc, .name = "p", .value = {0.3f, 0, 0}));
    int32_t blend = snw_graph_add_node(
        g, base, SNW_DESC(snw_node_desc, .name = "move", .kind = SNW_NODE_BLEND2D, .x = "p", .y = "p"));
    static const float points[BLENDED_CLIPS][2] = {{0, 0}, {1, 0}, {0, 1}};
    for (int c = 0; c < BLENDED_CLIPS; c++)
        snw_graph_add_node(g, blend, SNW_DESC(snw_node_desc, .clip = names[c], .at = {points[c][0], points[c][1]}));
    const snw_mask_entry upper = {.name = b->rig->joints[b->upper_body].name, .weight = 1};
    snw_graph_add_mask(g, SNW_DESC(snw_graph_mask_desc, .name = "upper", .entries = &upper, .entry_count = 1));
    int32_t arms = snw_graph_add_layer(
        g, SNW_DESC(snw_layer_desc, .name = "arms", .mask = "upper", .weight = SNW_LITERAL(0.7f, 0, 0)));
    snw_graph_add_node(g, arms, SNW_DESC(snw_node_desc, .name = "on", .clip = names[MASKED_CLIP]));
    int32_t twitch = snw_graph_add_layer(
        g, SNW_DESC(snw_layer_desc, .name = "twitch", .is_additive = true, .weight = SNW_LITERAL(0.6f, 0, 0)));
    snw_graph_add_node(g, twitch, SNW_DESC(snw_node_desc, .name = "on", .clip = names[ADDED_CLIP]));
    return snw_graph_build(g, error);
}

static snw_status spawn_crowd(bench *b, const snw_graph *graph, snw_error *error) {
    b->world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = b->count), error);
    if (!b->world || snw_world_register(b->world, graph, 0, error) != SNW_OK)
        return error->status;
    for (int32_t i = 0; i < b->count; i++)
        snw_spawn(b->world, graph, NULL);
    cli_stagger(b->world, snw_world_layout(b->world)->instances, b->count);
    return SNW_OK;
}

// Each times the world in hand, and returns false with the bench's error.
typedef bool crowd_race(bench *b);

static const char *crowd_name(const bench *b) {
    return b->is_layered ? "layered" : "play";
}

static bool race_matrices(bench *b) {
    char name[32];
    snprintf(name, sizeof name, "%s x%d", crowd_name(b), b->count);
    race(b, name, "character", animate, animate_plainly);
    return true;
}

static bool race_programs(bench *b) {
    if (!cli_programs_prepare(&b->programs, b->world, &b->error))
        return false;
    best_times best = time_in_turns(b, write_programs, animate);
    if (b->has_failed)
        return false;
    char name[32];
    snprintf(name, sizeof name, "%s-programs x%d", crowd_name(b), b->count);
    double bytes = (double)b->programs.size / b->count;
    if (!cli_has(b->cli, "json")) {
        printf("%-24s %9.1f %9.1f %7.1f %10.1f\n", name, best.own, best.rival, best.rival / best.own, bytes);
        return true;
    }
    json_t *result = json_object();
    cli_json_set(&result, "sinew_ns", cli_json_number(best.own));
    cli_json_set(&result, "matrices_ns", cli_json_number(best.rival));
    cli_json_set(&result, "bytes", cli_json_number(bytes));
    cli_json_set(&result, "per", cli_json_string("character"));
    cli_json_set(&b->results, name, result);
    return true;
}

static int race_crowd(bench *b, crowd_race *run_race, bool is_layered, int32_t count) {
    b->is_layered = is_layered;
    b->count = count;
    snw_graph *graph = make_graph(b, &b->error);
    if (!graph)
        return cli_fail_error(b->cli, &b->error);
    bool has_run = spawn_crowd(b, graph, &b->error) == SNW_OK && run_race(b);
    snw_world_destroy(b->world);
    snw_graph_destroy(graph);
    return has_run ? CLI_OK : cli_fail_error(b->cli, &b->error);
}

static int race_mixed(bench *b, int32_t count) {
    enum { FRAMES_TO_FILL_THE_FADES = 15 };
    snw_error error;
    b->count = count;
    b->mixed = mixed_create(b->model, count, &error);
    if (!b->mixed)
        return cli_fail_error(b->cli, &error);
    for (int frame = 0; frame < FRAMES_TO_FILL_THE_FADES; frame++) {
        mix(b);
        mix_plainly(b);
    }
    char name[32];
    snprintf(name, sizeof name, "mixed x%d", count);
    race(b, name, "character", mix, mix_plainly);
    mixed_destroy(b->mixed);
    return CLI_OK;
}

// The last joint that has more than half of all below it, which on a humanoid is the chest.
static int32_t find_upper_body(const snw_skeleton_desc *rig, int32_t *descendants) {
    for (int32_t j = rig->joint_count - 1; j > 0; j--) {
        int32_t subtree = descendants[j] + 1;
        if (2 * subtree > rig->joint_count)
            return j;
        if (rig->joints[j].parent != SNW_NONE)
            descendants[rig->joints[j].parent] += subtree;
    }
    return 0;
}

static bool make_mask(bench *b) {
    int32_t *descendants = calloc((size_t)b->rig->joint_count, sizeof *descendants);
    if (!descendants)
        return false;
    b->upper_body = find_upper_body(b->rig, descendants);
    free(descendants);
    b->mask = calloc((size_t)b->rig->joint_count, sizeof *b->mask);
    if (!b->mask)
        return false;
    for (int32_t j = 0; j < b->rig->joint_count; j++) {
        int32_t parent = b->rig->joints[j].parent;
        if (j == b->upper_body)
            b->mask[j] = 1;
        else if (parent != SNW_NONE)
            b->mask[j] = b->mask[parent];
    }
    return true;
}

// Returns false if memory runs out. The bench must be released either way.
static bool prepare(bench *b, int32_t first_clip, int32_t largest_crowd) {
    const snw_model_desc *model = snw_model_data(b->model);
    for (int c = 0; c < CLIPS; c++) {
        b->clips[c] = model->clips[(first_clip + c) % model->clip_count];
        if (!baseline_bake(b->clips[c], c == ADDED_CLIP, &b->plain_clips[c]))
            return false;
    }
    if (!make_mask(b))
        return false;
    for (int32_t m = 0; m < model->mesh_count; m++)
        b->vertex_count += (size_t)snw_mesh_data(model->meshes[m])->vertex_count;
    size_t joints = (size_t)b->rig->joint_count;
    b->locals = calloc(2 * joints, sizeof *b->locals);
    b->models = calloc(joints, sizeof *b->models);
    b->buffer = calloc((size_t)largest_crowd, (size_t)b->rig->bind_count * sizeof *b->buffer);
    b->vertices = calloc(2 * b->vertex_count + 1, sizeof *b->vertices);
    b->pose = snw_pose_create(model->skeleton, NULL);
    return b->locals && b->models && b->buffer && b->vertices && b->pose;
}

static void release(bench *b) {
    for (int c = 0; c < CLIPS; c++)
        free(b->plain_clips[c].keys);
    free(b->mask);
    free(b->locals);
    free(b->models);
    free(b->buffer);
    free(b->vertices);
    snw_pose_destroy(b->pose);
    cli_programs_free(&b->programs);
}

// Those of the `smaller` crowds that are smaller than the largest, and then the largest. `smaller` ends with 0.
static int race_crowds(bench *b, bool is_layered, const int32_t *smaller, int32_t largest_crowd) {
    for (const int32_t *count = smaller; *count > 0 && *count < largest_crowd; count++)
        if (race_crowd(b, race_matrices, is_layered, *count) != CLI_OK)
            return CLI_BAD_INPUT;
    return race_crowd(b, race_matrices, is_layered, largest_crowd);
}

static int race_crowds_of_programs(bench *b, int32_t count) {
    if (!cli_has(b->cli, "json"))
        printf("\n%-24s %9s %9s %7s %10s\n", "for a GPU to pose", "CPU ns", "matrices", "ratio", "bytes each");
    int status = race_crowd(b, race_programs, false, count);
    return status == CLI_OK ? race_crowd(b, race_programs, true, count) : status;
}

static int race_all(bench *b, int32_t largest_crowd) {
    static const int32_t play_counts[] = {1, 1000, 0};
    static const int32_t layered_counts[] = {1, 0};
    int status = race_crowds(b, false, play_counts, largest_crowd);
    if (status == CLI_OK)
        status = race_crowds(b, true, layered_counts, largest_crowd);
    if (status == CLI_OK)
        status = race_mixed(b, largest_crowd);
    if (status != CLI_OK)
        return status;
    race(b, "seek", "pose", seek, seek_plainly);
    if (b->vertex_count > 0)
        race(b, "skin", "vertex", skin, skin_plainly);
    status = race_crowds_of_programs(b, largest_crowd);
    // Any other model has no graph for a game to drive.
    if (status != CLI_OK || !cli_is_mannequin(b->path))
        return status;
    if (cli_has(b->cli, "json"))
        return game_bench(b->cli, b->path, largest_crowd, &b->results);
    printf("\n");
    return game_bench(b->cli, b->path, largest_crowd, NULL);
}

static int race_and_print(bench *b, int32_t largest_crowd) {
    if (!cli_has(b->cli, "json")) {
        printf("%d joints, %s kernels, one thread\n", b->rig->joint_count, snw_kernel_set_name(SNW_KERNELS_BEST));
        printf("%-16s %9s %9s %7s  per\n", "workload", "sinew ns", "plain C", "ratio");
        return race_all(b, largest_crowd);
    }
    b->results = json_object();
    int status = race_all(b, largest_crowd);
    // The workloads that ran are printed even if a later one failed.
    if (cli_json_print(b->cli, b->results) != CLI_OK)
        return CLI_BAD_INPUT;
    return status;
}

// If there is no such clip, this says so and returns SNW_NONE.
static int32_t choose_first_clip(cli_context *cli, const snw_model *model, const char *path) {
    if (cli_has(cli, "clip"))
        return cli_find_clip(cli, model, path, cli_text(cli, "clip"));
    const snw_model_desc *data = snw_model_data(model);
    const snw_clip *default_clip = snw_model_find_clip(model, NULL);
    for (int32_t i = 0; i < data->clip_count; i++)
        if (data->clips[i] == default_clip)
            return i;
    cli_fail(cli, "%s: it has no clips", path);
    return SNW_NONE;
}

static int bench_model(cli_context *cli, const snw_model *model, const char *path) {
    int32_t first_clip = choose_first_clip(cli, model, path);
    if (first_clip == SNW_NONE)
        return CLI_BAD_INPUT;
    if (cli_has(cli, "clips"))
        return awkward_bench(cli, snw_model_data(model)->clips[first_clip], cli_integer(cli, "count", 1000));
    bench b = {.cli = cli, .path = path, .model = model, .rig = snw_skeleton_data(snw_model_data(model)->skeleton)};
    int32_t largest_crowd = cli_integer(cli, "count", DEFAULT_CROWD);
    bool has_memory = prepare(&b, first_clip, largest_crowd);
    int status = has_memory ? race_and_print(&b, largest_crowd) : cli_fail_memory(cli);
    release(&b);
    return status;
}

static int bench_game(cli_context *cli, const char *path) {
    if (cli_has(cli, "clip") || cli_has(cli, "clips"))
        return cli_fail_usage(cli, "--game plays a whole graph, so it takes neither --clip nor --clips");
    int32_t count = cli_integer(cli, "count", DEFAULT_CROWD);
    if (!cli_has(cli, "json"))
        return game_bench(cli, path, count, NULL);
    json_t *results = json_object();
    int status = game_bench(cli, path, count, &results);
    if (status == CLI_OK)
        return cli_json_print(cli, results);
    json_decref(results);
    return status;
}

static int run(cli_context *cli) {
    const char *path = cli_first_operand(cli, "mannequin");
    if (cli_has(cli, "matching") && !cli_is_mannequin(path))
        return cli_fail_usage(cli, "--matching makes its own takes; time a graph of yours with --game");
    if (cli_has(cli, "game") || cli_has(cli, "matching"))
        return bench_game(cli, path);
    snw_model *model = cli_load_model(cli, path, NULL);
    if (!model)
        return CLI_BAD_INPUT;
    int status = bench_model(cli, model, path);
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {.name = "clip",
     .type = CLI_TEXT,
     .value = "INDEX|NAME",
     .help = "The clip to play and seek; layered takes the four after it too"},
    {.name = "clips",
     .type = CLI_FLAG,
     .help = "Instead, time the clip with morph channels, with keys between its frames, and ten minutes long"},
    {.name = "game",
     .type = CLI_FLAG,
     .help = "Time only a game's whole frame, for a crowd and for four heroes; the file may be a graph"},
    {.name = "matching",
     .type = CLI_INTEGER,
     .value = "MINUTES",
     .help = "Time only a crowd of mannequins that match motion over so many minutes of takes",
     .low = 1,
     .high = 600},
    {.name = "count",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "The size of the largest crowd (default: 10000, or 1000 with --clips)",
     .low = 1,
     .high = SNW_MAX_INSTANCES},
    {.name = "json", .type = CLI_FLAG, .help = "Print the times as JSON"},
    {0},
};

const cli_command cli_bench = {
    .name = "bench",
    .operands = "[MODEL|GRAPH]",
    .summary = "Time crowds, seeking, skinning and a game's whole frame",
    .details = "Run it on a quiet machine. Without a file it uses the mannequin. A graph needs --game.",
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
