// sinew run: updates a crowd and fills its joint buffer, frame by frame.
#include "characters/characters.h"
#include "common/json.h"
#include "common/script.h"

#include "sinew/sinew.h"

#include <stdlib.h>
#include <string.h>

typedef struct runner {
    cli_context *cli;
    snw_graph *graph;
    snw_pool *pool;
    snw_world *world;
    snw_instance *instances;
    int32_t count;
    snw_matrix *buffer;
    size_t capacity;
    cli_script script;
    char *names; // of the joints to print, each terminated
    int32_t *joints;
    snw_matrix *matrices;
    int32_t joint_count;
    double position[3], yaw; // root motion adds up in double, so that a long run does not drift
    int64_t dropped;
} runner;

static const snw_skeleton_desc *rig_of(const runner *r) {
    return snw_skeleton_data(snw_model_data(snw_graph_data(r->graph)->model)->skeleton);
}

static int find_joints(runner *r, const char *list) {
    size_t size = strlen(list) + 1;
    r->names = malloc(size);
    r->joints = calloc(size, sizeof *r->joints);
    r->matrices = calloc(size, sizeof *r->matrices);
    if (!r->names || !r->joints || !r->matrices)
        return cli_fail(r->cli, "out of memory");
    memcpy(r->names, list, size);
    for (char *name = r->names; *list && name < r->names + size; name += strlen(name) + 1) {
        name[strcspn(name, ",")] = 0;
        int32_t joint = snw_skeleton_find_joint(snw_model_data(snw_graph_data(r->graph)->model)->skeleton, name);
        r->joints[r->joint_count++] = joint;
        cli_suggestion suggestion = {.wanted = name};
        for (int32_t j = 0; joint == SNW_NONE && j < rig_of(r)->joint_count; j++)
            cli_suggest(&suggestion, rig_of(r)->joints[j].name);
        if (joint == SNW_NONE)
            return cli_fail(r->cli, "--joints: no joint \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
    }
    return CLI_OK;
}

static int choose_kernels(cli_context *cli, snw_kernel_set *set) {
    const char *wanted = cli_text(cli, "kernels");
    for (*set = SNW_KERNELS_BEST; wanted && *set <= SNW_KERNELS_WASM; ++*set)
        if (snw_kernel_set_name(*set) && strcmp(snw_kernel_set_name(*set), wanted) == 0)
            return CLI_OK;
    return wanted ? cli_fail(cli, "this CPU cannot run the %s kernels", wanted) : CLI_OK;
}

static int make_crowd(runner *r) {
    cli_context *cli = r->cli;
    snw_world_desc desc = {
        .size = sizeof desc, .max_instances = r->count, .worker_count = cli_integer(cli, "threads", 1)};
    snw_error error;
    if (choose_kernels(cli, &desc.kernels) != CLI_OK)
        return CLI_BAD_INPUT;
    if (desc.worker_count > 1 && !(desc.parallel_user = r->pool = snw_pool_create(desc.worker_count, NULL, &error)))
        return cli_fail_error(cli, &error);
    desc.parallel = r->pool ? snw_pool_run : NULL;
    desc.max_events = r->count < (1 << 13) ? 1 << 15 : 0; // a long step of one instance may have many
    r->world = snw_world_create(&desc, &error);
    r->instances = calloc((size_t)r->count, sizeof *r->instances);
    if (!r->world || !r->instances)
        return cli_fail(cli, "%s", r->world ? "out of memory" : error.message);
    for (int32_t i = 0; i < r->count; i++) {
        r->instances[i] = snw_spawn(r->world, r->graph, &error);
        if (!r->instances[i].id)
            return cli_fail_error(cli, &error);
        snw_set_visible(r->world, r->instances[i], !cli_has(cli, "hidden"));
    }
    if (cli_has(cli, "stagger"))
        cli_stagger(r->world, r->instances, r->count);
    r->capacity = (size_t)snw_world_layout(r->world)->matrix_count;
    r->buffer = aligned_alloc(64, (r->capacity / 4 + 1) * 4 * sizeof(snw_matrix));
    if (!r->buffer)
        return cli_fail(cli, "out of memory");
    memset(r->buffer, 1, r->capacity * sizeof(snw_matrix)); // so that the first frame does not pay for its pages
    return CLI_OK;
}

static void write_root(cli_json *json, runner *r) {
    snw_axes axes = rig_of(r)->axes;
    snw_motion step;
    snw_get_root_motion(r->world, r->instances[0], &step);
    snw_vec3 moved = snw_motion_then((snw_motion){.yaw = (float)r->yaw}, step, axes).translation;
    r->position[0] += moved.x, r->position[1] += moved.y, r->position[2] += moved.z;
    r->yaw = fmod(r->yaw + step.yaw, 6.283185307179586);
    snw_motion total = {{(float)r->position[0], (float)r->position[1], (float)r->position[2]}, (float)r->yaw};
    snw_matrix root = snw_matrix_from_transform(snw_motion_transform(total, axes));
    cli_json_matrix(json, "root", &root);
}

static void write_machine(cli_json *json, const runner *r, const snw_machine_status *status) {
    static const char *const causes[] = {"start", "transition", "play", "restart", "queue"};
    cli_json_string(json, "state", snw_graph_state_data(r->graph, status->state)->name);
    cli_json_begin_object(json, "weights");
    for (int32_t i = 0; i < status->count; i++)
        cli_json_number(json, snw_graph_state_data(r->graph, status->states[i])->name, status->weights[i]);
    cli_json_end_object(json);
    cli_json_number(json, "phase", status->phase);
    cli_json_string(json, "cause", causes[status->cause]);
    const snw_transition_info *transition = snw_graph_transition_data(r->graph, status->transition);
    if (transition && transition->when)
        cli_json_string(json, "when", transition->when);
    if (transition && transition->at >= 0)
        cli_json_number(json, "at", transition->at);
}

static void write_layers(cli_json *json, const runner *r) {
    const snw_graph_info *info = snw_graph_data(r->graph);
    cli_json_begin_object(json, "layers");
    for (int32_t layer = 0; layer < info->layer_count; layer++) {
        snw_machine_status status;
        snw_get_layer(r->world, r->instances[0], layer, &status);
        cli_json_begin_object(json, snw_graph_layer_name(r->graph, layer));
        write_machine(json, r, &status);
        cli_json_begin_array(json, "nested");
        for (int32_t s = 0; s < info->state_count; s++) {
            const snw_state_info *state = snw_graph_state_data(r->graph, s);
            if (state->layer != layer || state->parent == SNW_NONE || !state->is_start ||
                snw_get_machine(r->world, r->instances[0], s, &status) != SNW_OK)
                continue;
            cli_json_begin_object(json, NULL);
            write_machine(json, r, &status);
            cli_json_end_object(json);
        }
        cli_json_end_array(json);
        cli_json_end_object(json);
    }
    cli_json_end_object(json);
}

static void write_events(cli_json *json, const runner *r, bool of_states) {
    static const char *const kinds[] = {"instant", "begin", "end", "entered", "finished", "left"};
    int32_t count;
    const snw_event *events = snw_world_events(r->world, &count, NULL);
    cli_json_begin_array(json, of_states ? "state_events" : "events");
    for (int32_t i = 0; i < count && events[i].instance.id == r->instances[0].id; i++) {
        if ((events[i].kind >= SNW_EVENT_ENTERED) != of_states)
            continue;
        cli_json_begin_object(json, NULL);
        cli_json_string(json, "name", events[i].name);
        cli_json_string(json, "layer", snw_graph_layer_name(r->graph, events[i].layer));
        if (!of_states)
            cli_json_number(json, "weight", events[i].weight);
        if (events[i].kind != SNW_EVENT_INSTANT)
            cli_json_string(json, "kind", kinds[events[i].kind]);
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
}

static void write_frame(runner *r, int32_t frame, double dt) {
    cli_json json = {.out = stdout};
    cli_json_begin_object(&json, NULL);
    cli_json_integer(&json, "frame", frame);
    cli_json_number(&json, "time", frame * dt);
    write_root(&json, r);
    write_layers(&json, r);
    write_events(&json, r, false);
    write_events(&json, r, true);
    cli_json_begin_object(&json, "joints");
    snw_get_joints(r->world, r->instances[0], r->joints, r->joint_count, r->matrices);
    const char *name = r->names;
    for (int32_t i = 0; i < r->joint_count; i++, name += strlen(name) + 1)
        cli_json_matrix(&json, name, &r->matrices[i]);
    cli_json_end_object(&json);
    cli_json_end_object(&json);
}

static void print_summary(const runner *r, int32_t frames, double seconds) {
    const snw_counters *counters = snw_world_counters(r->world);
    const snw_graph_info *info = snw_graph_data(r->graph);
    int32_t threads = cli_integer(r->cli, "threads", 1);
    printf("%d x %d joints, %d layer%s, %d frames, %s kernels, %d thread%s\n", r->count, rig_of(r)->joint_count,
           info->layer_count, info->layer_count == 1 ? "" : "s", frames, snw_world_kernels(r->world), threads,
           threads == 1 ? "" : "s");
    if (frames > 0)
        printf("%.0f ns per character, %.3f ms per frame\n", seconds * 1e9 / frames / r->count, seconds * 1e3 / frames);
    printf("last frame: %d updated, %d posed from %d clip samples, %d hidden\n", counters->updated, counters->posed,
           counters->clips_sampled, counters->never_drawn);
    printf("%u bytes per instance, %.2f MB joint buffer\n", (unsigned)info->instance_bytes,
           (double)r->capacity * sizeof(snw_matrix) / 1e6);
}

static void run_frames(runner *r) {
    int32_t frames = cli_integer(r->cli, "frames", 120), count;
    double dt = cli_number(r->cli, "dt", 1 / 60.0), start = cli_seconds();
    bool json = cli_has(r->cli, "json"), is_directed = r->cli->operand_count == 0 && !cli_has(r->cli, "script");
    for (int32_t frame = 1; frame <= frames; frame++) {
        if (is_directed)
            mannequin_direct(r->world, r->instances, r->count, frame);
        cli_script_apply(&r->script, frame, r->world, r->instances, r->count);
        snw_world_update(r->world, (float)dt);
        snw_world_evaluate(r->world, r->buffer, r->capacity);
        int64_t dropped;
        snw_world_events(r->world, &count, &dropped);
        r->dropped += dropped;
        if (json)
            write_frame(r, frame, dt);
    }
    if (!json)
        print_summary(r, frames, cli_seconds() - start);
    if (r->dropped)
        fprintf(stderr, "sinew: warning: %lld events did not fit in their updates\n", (long long)r->dropped);
}

static int run(cli_context *cli) {
    runner r = {.cli = cli, .count = cli_integer(cli, "count", 1)};
    r.graph = cli_load_graph(cli, cli->operand_count ? cli->operands[0] : NULL, NULL);
    const char *script = cli_text(cli, "script"), *joints = cli_text(cli, "joints");
    int status = r.graph && (!script || cli_script_load(cli, script, r.graph, &r.script)) ? CLI_OK : CLI_BAD_INPUT;
    if (status == CLI_OK && joints)
        status = find_joints(&r, joints);
    if (status == CLI_OK)
        status = make_crowd(&r);
    if (status == CLI_OK)
        run_frames(&r);
    cli_script_free(&r.script);
    free(r.names), free(r.joints), free(r.matrices), free(r.buffer), free(r.instances);
    snw_world_destroy(r.world);
    snw_pool_destroy(r.pool);
    snw_graph_destroy(r.graph);
    return status;
}

static const cli_option options[] = {
    {"script", CLI_TEXT, "FILE", .help = "Commands to give, each line a frame number and a command"},
    {"frames", CLI_INTEGER, "N", "How many frames to run (default: 120)", .low = 0, .high = INT32_MAX - 1},
    {"dt", CLI_NUMBER, "SECONDS", "The length of a frame (default: 1/60)", .low = 0, .high = SNW_MAX_STEP_SECONDS},
    {"joints", CLI_TEXT, "A,B", .help = "The joints whose model matrices --json prints"},
    {"json", CLI_FLAG, .help = "Print a line of JSON for each frame of the first instance"},
    {"count", CLI_INTEGER, "N", "How many instances to spawn (default: 1)", .low = 1, .high = SNW_MAX_INSTANCES},
    {"stagger", CLI_FLAG, .help = "Start each instance at its own time"},
    {"threads", CLI_INTEGER, "N", "How many threads to use (default: 1)", .low = 1, .high = SNW_MAX_WORKERS},
    {"hidden", CLI_FLAG, .help = "Update the instances without posing them"},
    {"kernels", CLI_TEXT, "plain|sse2|avx2|neon", .help = "The instruction set (default: the best that this CPU has)"},
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .operands = "[GRAPH|MODEL]",
    .summary = "Animate a crowd, and fill its joint buffer",
    .details = "A model gets one state for each clip. Without a file it runs the mannequin on a layered graph.",
    .most_operands = 1,
    .options = options,
    .loads = true,
    .run = run,
};
