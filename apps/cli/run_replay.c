#include "cli/run_replay.h"

#include "cli/run_json.h"
#include "common/recordings.h"

#include "sinew/sinew.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool write_tape(void *user, const void *bytes, size_t size) {
    run_tape *tape = user;
    if (tape->size + size > tape->capacity) {
        size_t capacity = 2 * (tape->size + size);
        uint8_t *grown = realloc(tape->bytes, capacity);
        if (!grown)
            return false;
        tape->bytes = grown;
        tape->capacity = capacity;
    }
    memcpy(tape->bytes + tape->size, bytes, size);
    tape->size += size;
    return true;
}

// Its note has the options that shape a trace, so that a replay prints the same one.
int run_start_recording(cli_context *cli, snw_world *world, snw_instance instance, run_tape *tape) {
    if (!cli_has(cli, "record"))
        return CLI_OK;
    if (cli_check_output(cli, cli_text(cli, "record")) != CLI_OK)
        return CLI_BAD_INPUT;
    json_t *options = json_pack("{s:f}", "dt", cli_number(cli, "dt", 1 / 60.0));
    if (cli_has(cli, "joints"))
        cli_json_set(&options, "joints", cli_json_string(cli_text(cli, "joints")));
    char *note = json_dumps(options, 0);
    json_decref(options);
    if (!note)
        return cli_fail_memory(cli);
    snw_error error;
    snw_status status =
        snw_world_start_recording(world,
                                  SNW_DESC(snw_recording_desc, .instances = &instance, .instance_count = 1,
                                           .write = write_tape, .user = tape, .note = note),
                                  &error);
    free(note);
    return status == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

int run_save_recording(cli_context *cli, snw_world *world, run_tape *tape) {
    const char *path = cli_text(cli, "record");
    snw_error error;
    if (path && snw_world_stop_recording(world, &error) != SNW_OK)
        return cli_fail(cli, "%s: %s", path, error.message);
    if (path && snw_file_write(path, tape->bytes, tape->size, &error) != SNW_OK)
        return cli_fail_error(cli, &error);
    return CLI_OK;
}

// One recording that is being played.
typedef struct playback {
    const char *path;
    snw_replay *replay;
    const snw_replay_info *info;
    cli_libraries libraries;
    frame_printer *printers; // by instance
    double dt;               // of every frame, if `sinew run` made it; or else 0
    json_t *inputs;          // by instance, what the last update was given; NULL unless it is being compared
} playback;

static json_t *describe_inputs(const snw_world *world, snw_instance instance, float dt) {
    const snw_graph *graph = snw_get_graph(world, instance);
    json_t *params = json_object();
    for (int32_t i = 0; i < snw_graph_data(graph)->param_count; i++) {
        const snw_param_info *param = snw_graph_param_data(graph, i);
        snw_vec3 value;
        snw_get_param(world, instance, i, &value);
        cli_json_set(&params, param->name,
                     param->type == SNW_PARAM_VEC3 ? cli_json_numbers(&value.x, 3) : cli_json_number(value.x));
    }
    json_t *inputs = json_object();
    cli_json_set(&inputs, "dt", cli_json_number(dt));
    cli_json_set(&inputs, "parameters", params);
    return inputs;
}

// An update uses triggers up, so parameters are read before it.
static void note_inputs(void *user, snw_world *world, int32_t frame, float dt) {
    playback *p = user;
    (void)frame;
    json_array_clear(p->inputs);
    for (int32_t i = 0; p->inputs && i < p->info->instance_count; i++)
        cli_json_append(&p->inputs, describe_inputs(world, p->info->instances[i], dt));
}

static int create_printers(cli_context *cli, playback *p, const char *joints, int32_t first, int32_t end) {
    p->libraries.items = calloc((size_t)p->info->library_count + 1, sizeof *p->libraries.items);
    p->printers = calloc((size_t)p->info->instance_count, sizeof *p->printers);
    if (!p->libraries.items || !p->printers)
        return cli_fail_memory(cli);
    for (; p->libraries.count < p->info->library_count; p->libraries.count++)
        p->libraries.items[p->libraries.count].graph = snw_graph_retain(p->info->libraries[p->libraries.count]);
    for (int32_t i = first; i < end; i++)
        if (frame_printer_create(&p->printers[i], cli, snw_get_graph(p->info->world, p->info->instances[i]),
                                 &p->libraries, joints) != CLI_OK)
            return CLI_BAD_INPUT;
    return CLI_OK;
}

// It is for one instance, or with SNW_NONE for all. It must be closed either way.
static int open_playback(cli_context *cli, playback *p, const snw_graph *graph, int32_t instance) {
    p->replay = cli_load_replay(
        cli, p->path,
        SNW_DESC(snw_replay_desc, .graph = graph, .replaced = instance, .before_update = note_inputs, .user = p));
    if (!p->replay)
        return CLI_BAD_INPUT;
    p->info = snw_replay_data(p->replay);
    if (instance >= p->info->instance_count)
        return cli_fail(cli, "%s: there is no instance %d; it has %d", p->path, instance, p->info->instance_count);
    if (instance == SNW_NONE)
        return create_printers(cli, p, cli_text(cli, "joints"), 0, p->info->instance_count);

    json_t *options = json_loads(p->info->note, 0, NULL);
    p->dt = json_number_value(json_object_get(options, "dt"));
    const char *joints = json_string_value(json_object_get(options, "joints"));
    int status =
        create_printers(cli, p, cli_has(cli, "joints") ? cli_text(cli, "joints") : joints, instance, instance + 1);
    json_decref(options);
    return status;
}

static void close_playback(cli_context *cli, playback *p) {
    if (p->replay)
        cli_warn_of_straying(cli, p->path, p->replay);
    for (int32_t i = 0; p->printers && i < p->info->instance_count; i++)
        frame_printer_destroy(&p->printers[i]);
    free(p->printers);
    json_decref(p->inputs);
    cli_libraries_free(&p->libraries);
    snw_replay_destroy(p->replay);
}

// A game's own note may have a "dt" too.
static double time_of_frame(const playback *p) {
    double steady = p->info->frame * p->dt;
    return fabs(steady - p->info->time) <= 1e-6 * steady ? steady : p->info->time;
}

// A parameter that has been renamed would otherwise give another trace, with no sign of why.
static void warn_of_lost_params(cli_context *cli, const char *graph_path, const snw_graph *graph, int32_t instance) {
    snw_load_desc load = cli_load_desc(cli);
    load.report = NULL;
    snw_replay *replay = snw_replay_load(cli->operands[0], &load, NULL, NULL);
    if (!replay)
        return;
    const snw_replay_info *info = snw_replay_data(replay);
    const snw_graph *recorded = snw_get_graph(info->world, info->instances[instance]);
    for (int32_t i = 0; i < snw_graph_data(recorded)->param_count; i++) {
        const snw_param_info *old = snw_graph_param_data(recorded, i);
        const snw_param_info *own = snw_graph_param_data(graph, snw_graph_find_param(graph, old->name));
        if (!own || own->type != old->type)
            cli_report(cli, SNW_WARNING, "%s: it has no parameter \"%s\"%s, so any calls that set it are left out",
                       graph_path, old->name, own ? " of the recorded type" : "");
    }
    cli_print_warnings(cli);
    snw_replay_destroy(replay);
}

static int print_trace(cli_context *cli, const char *graph_path) {
    snw_graph *graph = graph_path ? cli_load_playable_graph(cli, graph_path) : NULL;
    if (graph_path && !graph)
        return CLI_BAD_INPUT;
    playback p = {.path = cli->operands[0]};
    int32_t instance = cli_integer(cli, "instance", 0);
    int status = open_playback(cli, &p, graph, instance);
    if (status == CLI_OK && graph)
        warn_of_lost_params(cli, graph_path, graph, instance);
    for (int32_t left = cli_integer(cli, "frames", INT32_MAX);
         status == CLI_OK && left > 0 && snw_replay_step(p.replay); left--)
        status = frame_printer_print(&p.printers[instance], p.info->world, p.info->instances[instance], p.info->frame,
                                     time_of_frame(&p));
    close_playback(cli, &p);
    snw_graph_destroy(graph);
    return status;
}

// It covers what no trace shows, such as a seed, a queued state or a layer's speed. NULL if memory runs out.
static json_t *describe_snapshot(const snw_world *world, snw_instance instance) {
    size_t size = snw_snapshot(world, instance, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes)
        return NULL;
    snw_snapshot(world, instance, bytes, size);
    json_t *checksum = json_sprintf("%016" PRIx64, snw_snapshot_checksum(bytes, size));
    free(bytes);
    return checksum;
}

static uint64_t fingerprint_of(const playback *p, int32_t index) {
    return snw_graph_data(snw_get_graph(p->info->world, p->info->instances[index]))->fingerprint;
}

// Causes come before what follows from them, since the first difference is the one that is named.
static json_t *describe_for_comparing(playback *p, int32_t index, bool with_snapshot) {
    snw_world *world = p->info->world;
    snw_instance instance = p->info->instances[index];
    json_t *all = json_copy(json_array_get(p->inputs, (size_t)index));
    json_t *trace = frame_printer_describe(&p->printers[index], world, instance, p->info->frame, 0);
    static const char *const keys[] = {"layers", "state_events", "events", "curves", "root", "joints"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        cli_json_set(&all, keys[i], json_incref(json_object_get(trace, keys[i])));
    json_decref(trace);
    cli_json_set(&all, "placement", cli_json_matrix(&p->info->placements[index]));
    if (with_snapshot)
        cli_json_set(&all, "snapshot", describe_snapshot(world, instance));
    return all;
}

static void print_value(const char *path, const json_t *value) {
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)) : NULL;
    printf("  ");
    cli_print_text(stdout, path);
    printf(": ");
    cli_print_text(stdout, text ? text : "nothing");
    printf("\n");
    free(text);
}

// Goes down through the first member that differs, for as long as both are objects, and prints the way.
static void print_difference(const playback *first, const playback *second, json_t *a, json_t *b) {
    for (const char *dot = ""; json_is_object(a) && json_is_object(b); dot = ".") {
        void *member = json_object_iter(a);
        while (member && json_equal(json_object_iter_value(member), json_object_get(b, json_object_iter_key(member))))
            member = json_object_iter_next(a, member);
        if (!member) // the second has one more
            break;
        printf("%s", dot);
        cli_print_text(stdout, json_object_iter_key(member));
        b = json_object_get(b, json_object_iter_key(member));
        a = json_object_iter_value(member);
    }
    printf("\n");
    print_value(first->path, a);
    print_value(second->path, b);
}

static int compare_frame(cli_context *cli, playback *first, playback *second) {
    int status = CLI_OK;
    for (int32_t i = 0; i < first->info->instance_count && status == CLI_OK; i++) {
        bool is_same_graph = fingerprint_of(first, i) == fingerprint_of(second, i);
        json_t *a = describe_for_comparing(first, i, is_same_graph);
        json_t *b = describe_for_comparing(second, i, is_same_graph);
        if (!a || !b) {
            status = cli_fail_memory(cli);
        } else if (!json_equal(a, b)) {
            printf("frame %d, instance %d: they differ in ", first->info->frame, i);
            print_difference(first, second, a, b);
            status = CLI_BAD_INPUT;
        }
        json_decref(a);
        json_decref(b);
    }
    return status;
}

static int compare_frames(cli_context *cli, playback *first, playback *second) {
    const snw_replay_info *a = first->info;
    const snw_replay_info *b = second->info;
    if (a->instance_count != b->instance_count)
        return cli_fail(cli, "%s has %d instances, and %s has %d", first->path, a->instance_count, second->path,
                        b->instance_count);
    int32_t start = a->start_frame > b->start_frame ? a->start_frame : b->start_frame;
    if (start >= a->end_frame || start >= b->end_frame)
        return cli_fail(cli, "%s and %s have no frame in common", first->path, second->path);
    snw_replay_seek(first->replay, start);
    snw_replay_seek(second->replay, start);
    first->inputs = json_array();
    second->inputs = json_array();
    int32_t last = start;
    for (int32_t left = cli_integer(cli, "frames", INT32_MAX); left > 0; left--, last++) {
        bool first_goes_on = snw_replay_step(first->replay);
        if (!snw_replay_step(second->replay) || !first_goes_on)
            break;
        if (compare_frame(cli, first, second) != CLI_OK)
            return CLI_BAD_INPUT;
    }
    printf("frames %d to %d are the same", start + 1, last);
    if (a->end_frame != b->end_frame)
        printf("; the first ends at %d, and the second at %d", a->end_frame, b->end_frame);
    printf("\n");
    return CLI_OK;
}

static int compare_recordings(cli_context *cli) {
    playback first = {.path = cli->operands[0]};
    playback second = {.path = cli->operands[1]};
    int status = open_playback(cli, &first, NULL, SNW_NONE);
    if (status == CLI_OK)
        status = open_playback(cli, &second, NULL, SNW_NONE);
    if (status == CLI_OK)
        status = compare_frames(cli, &first, &second);
    close_playback(cli, &first);
    close_playback(cli, &second);
    return status;
}

int run_replay(cli_context *cli) {
    static const char *const for_graphs[] = {"script", "library",  "dt",    "count",   "stagger", "threads",
                                             "hidden", "programs", "slope", "kernels", "record"};
    for (size_t i = 0; i < sizeof for_graphs / sizeof *for_graphs; i++)
        if (cli_has(cli, for_graphs[i]))
            return cli_fail_usage(cli, "a recording plays as it was made, so it takes no --%s", for_graphs[i]);
    const char *other = cli->operand_count > 1 ? cli->operands[1] : NULL;
    if (!other || !cli_is_recording(other))
        return print_trace(cli, other);
    if (cli_has(cli, "instance"))
        return cli_fail_usage(cli, "two recordings are compared in all their instances, so it takes no --instance");
    return compare_recordings(cli);
}
