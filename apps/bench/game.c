// The parameters are driven by their types alone, so any graph will do. Each character is at its own point of the
// same cycles, so in every frame of a crowd some are sprinting, some gesturing and some fading.
#include "bench/game.h"

#include "bench/game_bodies.h"
#include "bench/game_graph.h"
#include "characters/characters.h"
#include "cli/run_ground.h"
#include "common/json.h"
#include "common/stagger.h"

#include "io/platform/program.h"
#include "sinew/sinew.h"

#include <stdlib.h>

enum { HEROES = 4, ROUNDS = 8 };

// In frames.
enum {
    FLOAT_PERIOD = 400,
    VEC3_PERIOD = 300,
    TRIGGER_PERIOD = 600,
    BOOL_PERIOD = 480,
    BOOL_HELD = 90,
    NEIGHBOUR_LEAD = 37, // shares no factor with the periods
};

// The ground rises along X, across the way of a character that walks straight ahead.
#define GRADIENT 0.25f

typedef struct control {
    snw_param_info param;
    snw_vec3 at_spawn;
} control;

typedef struct game {
    snw_world *world;
    snw_axes axes;
    control *controls; // by parameter
    int32_t control_count;
    snw_instance *instances;
    root_path *paths;
    int32_t count;
    snw_matrix *joints;
    size_t matrix_count;
    int32_t frame;
    int64_t event_count;
    int64_t probe_count;
} game;

// From 1 to 0 and back in each period.
static float zigzag(int32_t frame, int32_t period) {
    return (float)abs(frame % period * 2 - period) / (float)period;
}

static void steer(const game *g, snw_instance instance, int32_t param, int32_t frame) {
    const control *c = &g->controls[param];
    switch (c->param.type) {
    case SNW_PARAM_FLOAT:
        snw_set_float(g->world, instance, param,
                      c->param.low + (c->param.high - c->param.low) * zigzag(frame, FLOAT_PERIOD));
        break;
    case SNW_PARAM_VEC3: {
        snw_vec3 point = c->at_spawn;
        point.x += 4 * zigzag(frame, VEC3_PERIOD) - 2;
        snw_set_vec3(g->world, instance, param, point);
        break;
    }
    case SNW_PARAM_TRIGGER:
        if (frame % TRIGGER_PERIOD == 0)
            snw_trigger(g->world, instance, param);
        break;
    case SNW_PARAM_BOOL:
        if (frame % BOOL_PERIOD == 0)
            snw_set_bool(g->world, instance, param, true);
        else if (frame % BOOL_PERIOD == BOOL_HELD)
            snw_set_bool(g->world, instance, param, false);
        break;
    }
}

static int up_row(snw_axes axes) {
    return axes == SNW_Z_UP || axes == SNW_Z_UP_LEFT_HANDED ? 2 : 1;
}

static snw_status simulate(game *g) {
    for (int32_t i = 0; i < g->count; i++)
        for (int32_t param = 0; param < g->control_count; param++)
            steer(g, g->instances[i], param, g->frame + i * NEIGHBOUR_LEAD);
    g->frame++;
    snw_status status = snw_world_update(g->world, 1 / 60.0f);

    int32_t event_count;
    snw_world_events(g->world, &event_count, NULL);
    g->event_count += event_count;

    int up = up_row(g->axes);
    for (int32_t i = 0; i < g->count; i++) {
        snw_matrix placement = root_path_advance(&g->paths[i], g->world, g->instances[i], g->axes);
        placement.m[up][3] = GRADIENT * placement.m[0][3];
        snw_set_placement(g->world, g->instances[i], &placement);
    }
    return status;
}

// Placements are upright, so every probe points straight down.
static void answer_ground_probes(game *g) {
    bool is_z_up = up_row(g->axes) == 2;
    snw_vec3 normal = is_z_up ? snw_vec3_make(-GRADIENT, 0, 1) : snw_vec3_make(-GRADIENT, 1, 0);
    normal = snw_vec3_scale(normal, 1 / snw_vec3_length(normal));
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(g->world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        snw_vec3 point = probes[i].origin;
        if (is_z_up)
            point.z = GRADIENT * point.x;
        else
            point.y = GRADIENT * point.x;
        probes[i].hit = true;
        probes[i].point = point;
        probes[i].normal = normal;
    }
    g->probe_count += count;
}

static bool run_frames(game *g, int32_t frames) {
    for (int32_t i = 0; i < frames; i++) {
        if (simulate(g) != SNW_OK)
            return false;
        answer_ground_probes(g);
        if (snw_world_evaluate(g->world, g->joints, g->matrix_count) != SNW_OK)
            return false;
    }
    return true;
}

// Most of it only spreads the crowd over its states, which needs no poses.
static bool warm_up(game *g) {
    enum { UNPOSED_FRAMES = 114, POSED_FRAMES = 16 };
    for (int i = 0; i < UNPOSED_FRAMES; i++)
        if (simulate(g) != SNW_OK)
            return false;
    if (!run_frames(g, POSED_FRAMES))
        return false;
    g->event_count = 0;
    g->probe_count = 0;
    return true;
}

// A round must hold every kind of frame. A crowd has them all at once, but a few characters have to go through them.
static int32_t frames_in_round(int32_t count) {
    enum { FEWEST = 4, MOST = 2 * TRIGGER_PERIOD };
    int32_t frames = MOST * HEROES / count;
    if (frames < FEWEST)
        return FEWEST;
    return frames < MOST ? frames : MOST;
}

static void report(const game *g, const char *name, const char *what, double frame_seconds, json_t **results) {
    double nanoseconds_each = frame_seconds * 1e9 / g->count;
    char label[32];
    snprintf(label, sizeof label, "%s x%d", name, g->count);
    if (!results) {
        printf("%-16s %9.1f %9.3f  %s\n", label, nanoseconds_each, frame_seconds * 1e3, what);
        return;
    }
    double frames = (double)ROUNDS * frames_in_round(g->count);
    json_t *result = json_object();
    cli_json_set(&result, "sinew_ns", cli_json_number(nanoseconds_each));
    cli_json_set(&result, "per", cli_json_string("character"));
    cli_json_set(&result, "frame_ms", cli_json_number(frame_seconds * 1e3));
    cli_json_set(&result, "events_per_frame", cli_json_number((double)g->event_count / frames));
    cli_json_set(&result, "probes_per_frame", cli_json_number((double)g->probe_count / frames));
    cli_json_set(results, label, result);
}

// The seconds for a frame in the best round. Returns false if a frame fails.
static bool time_frames(game *g, double *best) {
    if (!warm_up(g))
        return false;
    int32_t frames = frames_in_round(g->count);
    *best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cli_seconds();
        if (!run_frames(g, frames))
            return false;
        *best = fmin(*best, (cli_seconds() - start) / frames);
    }
    return true;
}

static const snw_skeleton_desc *rig_of(const snw_graph *graph) {
    return snw_skeleton_data(snw_model_data(snw_graph_data(graph)->model)->skeleton);
}

static void read_controls(game *g, const snw_graph *graph) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        if (record->param)
            g->controls[record->index] =
                (control){.param = *snw_graph_param_data(graph, record->index), .at_spawn = record->param->value};
    }
}

// The game must be released either way.
static int prepare(cli_context *cli, game *g, const snw_graph *graph) {
    g->axes = rig_of(graph)->axes;
    g->control_count = snw_graph_data(graph)->param_count;
    g->controls = calloc((size_t)g->control_count + 1, sizeof *g->controls);
    g->instances = calloc((size_t)g->count, sizeof *g->instances);
    g->paths = calloc((size_t)g->count, sizeof *g->paths);
    if (!g->controls || !g->instances || !g->paths)
        return cli_fail_memory(cli);
    read_controls(g, graph);

    snw_error error;
    g->world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = g->count), &error);
    if (!g->world)
        return cli_fail_error(cli, &error);
    for (int32_t i = 0; i < g->count; i++) {
        g->instances[i] = snw_spawn(g->world, graph, &error);
        if (!g->instances[i].id)
            return cli_fail_error(cli, &error);
    }
    cli_stagger(g->world, g->instances, g->count);

    g->matrix_count = (size_t)snw_world_layout(g->world)->matrix_count;
    g->joints = snw_program_allocate_lines(g->matrix_count * sizeof(snw_matrix));
    return g->joints ? CLI_OK : cli_fail_memory(cli);
}

static void release(game *g) {
    snw_world_destroy(g->world);
    free(g->controls);
    free(g->instances);
    free(g->paths);
    snw_program_free_lines(g->joints);
}

typedef struct workload {
    const char *name;
    const char *what;
    const snw_graph *graph;
    int32_t count;
    bool has_bodies;
    int32_t recorded_count;
} workload;

static int time_workload(cli_context *cli, const workload *w, json_t **results) {
    game g = {.count = w->count};
    int status = prepare(cli, &g, w->graph);
    snw_error error;
    if (status == CLI_OK && w->has_bodies && !game_give_bodies(g.world, w->graph, g.instances, g.count, &error))
        status = cli_fail_error(cli, &error);
    const snw_recording_desc *ring =
        SNW_DESC(snw_recording_desc, .instances = g.instances, .instance_count = w->recorded_count, .seconds = 2);
    if (status == CLI_OK && w->recorded_count > 0 && snw_world_start_recording(g.world, ring, &error) != SNW_OK)
        status = cli_fail_error(cli, &error);
    if (status == CLI_OK) {
        double frame_seconds = 0;
        if (time_frames(&g, &frame_seconds))
            report(&g, w->name, w->what, frame_seconds, results);
        else
            status = cli_fail(cli, "%s: frame %d failed", w->name, g.frame);
    }
    release(&g);
    return status;
}

static int time_workloads(cli_context *cli, const char *subject, const workload *workloads, int count,
                          json_t **results) {
    if (!results) {
        printf("A game's whole frame for ");
        cli_print_text(stdout, subject);
        printf(": %d joints, %s kernels, one thread\n", rig_of(workloads[0].graph)->joint_count,
               snw_kernel_set_name(SNW_KERNELS_BEST));
        printf("%-16s %9s %9s  each character has\n", "workload", "ns each", "ms/frame");
    }
    int status = CLI_OK;
    for (int i = 0; i < count && status == CLI_OK; i++)
        status = time_workload(cli, &workloads[i], results);
    return status;
}

static bool has_modifiers(const snw_graph *graph) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++)
        if (snw_graph_record_data(graph, i)->modifier)
            return true;
    return false;
}

static int bench_file(cli_context *cli, const char *path, int32_t count, json_t **results) {
    snw_graph *graph = cli_load_graph(cli, path, NULL);
    if (!graph)
        return CLI_BAD_INPUT;
    const workload workloads[] = {
        {.name = has_modifiers(graph) ? "game-ik" : "game",
         .what = "the graph, with every parameter changing",
         .graph = graph,
         .count = count},
        {.name = "heroes", .what = "the same", .graph = graph, .count = HEROES},
    };
    int status = time_workloads(cli, path, workloads, 2, results);
    snw_graph_destroy(graph);
    return status;
}

static int bench_mannequin(cli_context *cli, int32_t count, json_t **results) {
    snw_model *model = cli_load_model(cli, "mannequin", NULL);
    if (!model)
        return CLI_BAD_INPUT;
    snw_error error;
    snw_graph *without_ik = game_graph_create(model, false, &error);
    snw_graph *with_ik = without_ik ? game_graph_create(model, true, &error) : NULL;
    const workload workloads[] = {
        {.name = "game", .what = "3 layers, fades, events and root motion", .graph = without_ik, .count = count},
        {.name = "bodies",
         .what = "the same, and a body that nine others have",
         .graph = without_ik,
         .count = count,
         .has_bodies = true},
        {.name = "recorded",
         .what = "the same as game, and one in ten is recorded",
         .graph = without_ik,
         .count = count,
         .recorded_count = (count + 9) / 10},
        {.name = "game-ik", .what = "the same as game, planted feet and a look", .graph = with_ik, .count = count},
        {.name = "heroes", .what = "the same as game-ik", .graph = with_ik, .count = HEROES},
    };
    int status = with_ik ? time_workloads(cli, "the mannequin", workloads, 5, results) : cli_fail_error(cli, &error);
    snw_graph_destroy(with_ik);
    snw_graph_destroy(without_ik);
    snw_model_destroy(model);
    return status;
}

static int bench_matching(cli_context *cli, int32_t count, json_t **results) {
    snw_model *model = cli_load_model(cli, "mannequin", NULL);
    if (!model)
        return CLI_BAD_INPUT;
    snw_error error;
    snw_graph *graph = mannequin_matching_graph_create(model, cli_integer(cli, "matching", 0), &error);
    const workload matching = {
        .name = "matching", .what = "a changing wish, and planted feet", .graph = graph, .count = count};
    int status = graph ? time_workloads(cli, "the mannequin", &matching, 1, results) : cli_fail_error(cli, &error);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return status;
}

int game_bench(cli_context *cli, const char *path, int32_t count, json_t **results) {
    if (cli_has(cli, "matching"))
        return bench_matching(cli, count, results);
    if (cli_is_mannequin(path))
        return bench_mannequin(cli, count, results);
    return bench_file(cli, path, count, results);
}
