// sinew run: updates a crowd and fills its joint buffer, frame by frame.
#include "characters/characters.h"
#include "cli/run_ground.h"
#include "cli/run_json.h"
#include "cli/run_replay.h"
#include "common/programs.h"
#include "common/recordings.h"
#include "common/script.h"
#include "common/stagger.h"

#include "io/platform/program.h"
#include "sinew/sinew.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALL_CROWD = 1 << 13,
    EVENTS_OF_A_SMALL_CROWD = 1 << 15,
    HUGE_CROWD = 1 << 17,
    EVENTS_OF_A_HUGE_CROWD = 1 << 16
};

typedef struct runner {
    cli_context *cli;
    snw_graph *graph;
    cli_libraries libraries;
    cli_script script;
    frame_printer printer;
    int32_t thread_count;
    snw_pool *pool; // NULL for one thread
    snw_world *world;
    snw_instance *instances;
    int32_t instance_count;
    root_path *paths; // one for each instance, or NULL if the graph has no use for placements
    snw_matrix *joint_buffer;
    size_t matrix_count;
    bool writes_programs; // in place of the joint buffer
    cli_programs programs;
    run_tape tape;
    snw_error misuse; // the first by a frame's commands
} runner;

static int choose_kernels(cli_context *cli, snw_kernel_set *out) {
    const char *wanted = cli_text(cli, "kernels");
    *out = SNW_KERNELS_BEST;
    if (!wanted)
        return CLI_OK;
    for (snw_kernel_set set = SNW_KERNELS_BEST; set <= SNW_KERNELS_WASM; set++) {
        const char *name = snw_kernel_set_name(set);
        if (name && strcmp(name, wanted) == 0) {
            *out = set;
            return CLI_OK;
        }
    }
    return cli_fail(cli, "this CPU cannot run the %s kernels", wanted);
}

static void note_misuse(void *user, const snw_error *error) {
    runner *r = user;
    if (r->misuse.status == SNW_OK)
        r->misuse = *error;
}

// The default room grows with the crowd. That is too little for a long step of one instance, and for a huge crowd it
// would take a third of all the memory, though only the first instance's events are ever printed.
static int32_t choose_max_events(int32_t instance_count) {
    if (instance_count < SMALL_CROWD)
        return EVENTS_OF_A_SMALL_CROWD;
    return instance_count > HUGE_CROWD ? EVENTS_OF_A_HUGE_CROWD : 0;
}

static int create_world(runner *r) {
    snw_world_desc desc = {.size = sizeof desc, .max_instances = r->instance_count, .worker_count = r->thread_count};
    desc.on_misuse = note_misuse;
    desc.misuse_user = r;
    desc.max_events = choose_max_events(r->instance_count);
    if (choose_kernels(r->cli, &desc.kernels) != CLI_OK)
        return CLI_BAD_INPUT;
    snw_error error;
    if (r->thread_count > 1) {
        r->pool = snw_pool_create(r->thread_count, NULL, &error);
        if (!r->pool)
            return cli_fail_error(r->cli, &error);
        desc.parallel = snw_pool_run;
        desc.parallel_user = r->pool;
    }
    r->world = snw_world_create(&desc, &error);
    if (!r->world)
        return cli_fail_error(r->cli, &error);
    return CLI_OK;
}

static int spawn_crowd(runner *r) {
    r->instances = calloc((size_t)r->instance_count, sizeof *r->instances);
    if (!r->instances)
        return cli_fail_memory(r->cli);
    if (graph_needs_placing(r->graph)) {
        r->paths = calloc((size_t)r->instance_count, sizeof *r->paths);
        if (!r->paths)
            return cli_fail_memory(r->cli);
    }
    bool is_visible = !cli_has(r->cli, "hidden");
    for (int32_t i = 0; i < r->instance_count; i++) {
        snw_error error;
        r->instances[i] = snw_spawn(r->world, r->graph, &error);
        if (!r->instances[i].id)
            return cli_fail_error(r->cli, &error);
        snw_set_visible(r->world, r->instances[i], is_visible);
    }
    if (run_start_recording(r->cli, r->world, r->instances[0], &r->tape) != CLI_OK)
        return CLI_BAD_INPUT;
    if (cli_has(r->cli, "stagger"))
        cli_stagger(r->world, r->instances, r->instance_count);
    return CLI_OK;
}

static int allocate_buffer(runner *r) {
    r->matrix_count = (size_t)snw_world_layout(r->world)->matrix_count;
    snw_error error;
    if (r->writes_programs)
        return cli_programs_prepare(&r->programs, r->world, &error) ? CLI_OK : cli_fail_error(r->cli, &error);
    size_t size = r->matrix_count * sizeof(snw_matrix);
    r->joint_buffer = snw_program_allocate_lines(size);
    if (!r->joint_buffer)
        return cli_fail_memory(r->cli);
    memset(r->joint_buffer, 1, size); // so that the first frame does not pay for its pages
    return CLI_OK;
}

static const char *plural(int32_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(const runner *r, int32_t frames, double seconds) {
    const snw_counters *counters = snw_world_counters(r->world);
    const snw_graph_info *info = snw_graph_data(r->graph);
    int32_t joint_count = snw_skeleton_data(snw_model_data(info->model)->skeleton)->joint_count;
    printf("%d x %d joints, %d layer%s, %d frames, %s kernels, %d thread%s\n", r->instance_count, joint_count,
           info->layer_count, plural(info->layer_count), frames, snw_world_kernels(r->world), r->thread_count,
           plural(r->thread_count));
    if (frames > 0)
        printf("%.0f ns per character, %.3f ms per frame, as the mean of all frames\n",
               seconds * 1e9 / frames / r->instance_count, seconds * 1e3 / frames);
    printf("last frame: %d updated, %d posed from %d clip samples, %d hidden\n", counters->updated, counters->posed,
           counters->clips_sampled, counters->never_drawn);
    double joint_bytes = (double)r->matrix_count * sizeof(snw_matrix);
    printf("%u bytes per instance, %.2f MB joint buffer\n", (unsigned)info->instance_bytes, joint_bytes / 1e6);
    double written = r->writes_programs ? (double)r->programs.size : joint_bytes;
    printf("%.0f bytes written a frame, %.1f per character", written, written / r->instance_count);
    if (r->writes_programs)
        printf(", as programs for the GPU; %d posed on the CPU", r->programs.posed_on_cpu);
    putchar('\n');
}

// A huge crowd is meant to lose some, as it does when they all start, but the first instance is not.
static int64_t count_dropped_events(const runner *r) {
    int32_t kept;
    int64_t dropped;
    const snw_event *events = snw_world_events(r->world, &kept, &dropped);
    bool has_all_of_first = kept > 0 && events[kept - 1].instance.id != r->instances[0].id;
    return r->instance_count > HUGE_CROWD && has_all_of_first ? 0 : dropped;
}

static void place_on_ground(runner *r, double slope) {
    snw_axes axes = snw_skeleton_data(snw_model_data(snw_graph_data(r->graph)->model)->skeleton)->axes;
    for (int32_t i = 0; i < r->instance_count; i++) {
        snw_matrix placement = root_path_advance(&r->paths[i], r->world, r->instances[i], axes);
        snw_set_placement(r->world, r->instances[i], &placement);
    }
    answer_probes(r->world, slope_normal(slope, axes));
}

static int run_frames(runner *r) {
    cli_context *cli = r->cli;
    int32_t frames = cli_integer(cli, "frames", 120);
    double dt = cli_number(cli, "dt", 1 / 60.0);
    double slope = cli_number(cli, "slope", 0);
    bool prints_json = cli_has(cli, "json");
    bool is_directed = cli->operand_count == 0 && !cli_has(cli, "script");
    int64_t dropped_events = 0;
    double start = cli_seconds();
    for (int32_t frame = 1; frame <= frames; frame++) {
        if (is_directed)
            mannequin_direct(r->world, r->instances, r->instance_count, frame);
        r->misuse.status = SNW_OK;
        cli_script_apply(&r->script, frame, r->world, r->instances, r->instance_count);
        if (r->misuse.status != SNW_OK)
            return cli_fail(cli, "%s: frame %d: %s", cli_text(cli, "script"), frame, r->misuse.message);
        snw_world_update(r->world, (float)dt);
        if (r->paths)
            place_on_ground(r, slope);
        snw_error error;
        if (!r->writes_programs)
            snw_world_evaluate(r->world, r->joint_buffer, r->matrix_count);
        else if (!cli_programs_write(&r->programs, r->world, &error))
            return cli_fail_error(cli, &error);
        dropped_events += count_dropped_events(r);
        if (!prints_json)
            continue;
        if (frame_printer_print(&r->printer, r->world, r->instances[0], frame, frame * dt) != CLI_OK)
            return CLI_BAD_INPUT;
    }
    if (!prints_json)
        print_summary(r, frames, cli_seconds() - start);
    if (dropped_events > 0)
        fprintf(stderr, "sinew: warning: %lld events did not fit in their updates\n", (long long)dropped_events);
    return CLI_OK;
}

static int prepare(runner *r) {
    cli_context *cli = r->cli;
    r->graph = cli_load_playable_graph(cli, cli_first_operand(cli, NULL));
    if (!r->graph)
        return CLI_BAD_INPUT;
    if (create_world(r) != CLI_OK || cli_libraries_load(cli, r->graph, r->world, &r->libraries) != CLI_OK)
        return CLI_BAD_INPUT;
    const char *script = cli_text(cli, "script");
    if (script && !cli_script_load(cli, script, r->graph, &r->libraries, &r->script))
        return CLI_BAD_INPUT;
    int status = frame_printer_create(&r->printer, cli, r->graph, &r->libraries, cli_text(cli, "joints"));
    if (status == CLI_OK)
        status = spawn_crowd(r);
    if (status == CLI_OK)
        status = allocate_buffer(r);
    return status;
}

static int run(cli_context *cli) {
    if (cli->operand_count > 0 && cli_is_recording(cli->operands[0]))
        return run_replay(cli);
    if (cli->operand_count > 1 || cli_has(cli, "instance"))
        return cli_fail_usage(cli, "only a recording can have a second file after it, or --instance");
    runner r = {
        .cli = cli, .instance_count = cli_integer(cli, "count", 1), .thread_count = cli_integer(cli, "threads", 1)};
    r.writes_programs = cli_has(cli, "programs");
    int status = prepare(&r);
    if (status == CLI_OK)
        status = run_frames(&r);
    if (status == CLI_OK)
        status = run_save_recording(cli, r.world, &r.tape);
    cli_script_free(&r.script);
    cli_libraries_free(&r.libraries);
    frame_printer_destroy(&r.printer);
    snw_program_free_lines(r.joint_buffer);
    cli_programs_free(&r.programs);
    free(r.paths);
    free(r.instances);
    snw_world_destroy(r.world);
    free(r.tape.bytes);
    snw_pool_destroy(r.pool);
    snw_graph_destroy(r.graph);
    return status;
}

static const cli_option options[] = {
    {.name = "script",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Commands to give, each line a frame number and a command"},
    {.name = "library",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Clips that the script can play in slots; may be repeated"},
    {.name = "frames",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "How many frames to run (default: 120)",
     .low = 0,
     .high = INT32_MAX - 1},
    {.name = "dt",
     .type = CLI_NUMBER,
     .value = "SECONDS",
     .help = "The length of a frame (default: 1/60)",
     .low = 0,
     .high = SNW_MAX_STEP_SECONDS},
    {.name = "joints", .type = CLI_TEXT, .value = "A,B", .help = "The joints whose model matrices --json prints"},
    {.name = "json", .type = CLI_FLAG, .help = "Print a line of JSON for each frame of the first instance"},
    {.name = "count",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "How many instances to spawn (default: 1)",
     .low = 1,
     .high = SNW_MAX_INSTANCES},
    {.name = "stagger", .type = CLI_FLAG, .help = "Start each instance at its own time"},
    {.name = "threads",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "How many threads to use (default: 1)",
     .low = 1,
     .high = SNW_MAX_WORKERS},
    {.name = "hidden", .type = CLI_FLAG, .help = "Update the instances without posing them"},
    {.name = "programs", .type = CLI_FLAG, .help = "Write pose programs for a GPU to run, in place of matrices"},
    {.name = "slope",
     .type = CLI_NUMBER,
     .value = "DEGREES",
     .help = "How steeply the ground under planted feet rises along +Z (default: 0)",
     .low = -89,
     .high = 89},
    {.name = "record", .type = CLI_TEXT, .value = "FILE", .help = "Write a recording of the first instance"},
    {.name = "instance",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "Which of a recording's to print (default: 0)",
     .low = 0,
     .high = SNW_MAX_RECORDED},
    {.name = "kernels",
     .type = CLI_TEXT,
     .value = "plain|sse2|avx2|neon",
     .help = "The instruction set (default: the best that this CPU has)"},
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .operands = "[GRAPH|MODEL] | RECORDING [GRAPH|RECORDING]",
    .summary = "Animate a crowd, and fill its joint buffer",
    .details = "A model gets one state for each clip. Without a file it runs the mannequin on a layered graph.\n"
               "A recording prints its trace, or that of its inputs on a graph. Of two, it names the first difference.",
    .most_operands = 2,
    .options = options,
    .loads = true,
    .run = run,
};
