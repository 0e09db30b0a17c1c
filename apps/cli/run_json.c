#include "cli/run_json.h"

#include "common/json.h"

#include "sinew/sinew.h"

#include <stdlib.h>
#include <string.h>

static const snw_skeleton *skeleton_of(const snw_graph *graph) {
    return snw_model_data(snw_graph_data(graph)->model)->skeleton;
}

static int add_joint(frame_printer *printer, const char *name) {
    const snw_skeleton *skeleton = skeleton_of(printer->graph);
    int32_t joint = snw_skeleton_find_joint(skeleton, name);
    if (joint == SNW_NONE) {
        cli_suggestion suggestion = {.wanted = name};
        cli_suggest_joints(&suggestion, skeleton);
        return cli_fail(printer->cli, "--joints: no joint \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
    }
    printer->joints[printer->joint_count++] = joint;
    return CLI_OK;
}

int frame_printer_create(frame_printer *printer, cli_context *cli, const snw_graph *graph,
                         const cli_libraries *libraries, const char *joint_list) {
    *printer = (frame_printer){.cli = cli, .graph = graph, .libraries = libraries};
    if (!joint_list || *joint_list == '\0')
        return CLI_OK;
    size_t most_joints = strlen(joint_list) + 1;
    printer->joint_names = strdup(joint_list);
    printer->joints = calloc(most_joints, sizeof *printer->joints);
    printer->matrices = calloc(most_joints, sizeof *printer->matrices);
    if (!printer->joint_names || !printer->joints || !printer->matrices)
        return cli_fail_memory(cli);
    for (char *name = printer->joint_names; name;) {
        char *comma = strchr(name, ',');
        if (comma)
            *comma = '\0';
        if (add_joint(printer, name) != CLI_OK)
            return CLI_BAD_INPUT;
        name = comma ? comma + 1 : NULL;
    }
    return CLI_OK;
}

void frame_printer_destroy(frame_printer *printer) {
    free(printer->joint_names);
    free(printer->joints);
    free(printer->matrices);
}

static json_t *weights_json(const snw_graph *graph, const snw_machine_status *status) {
    json_t *weights = json_object();
    for (int32_t i = 0; i < status->count; i++) {
        const char *state = snw_graph_state_data(graph, status->states[i])->name;
        cli_json_set(&weights, state, cli_json_number(status->weights[i]));
    }
    return weights;
}

static json_t *machine_json(const snw_graph *graph, const snw_machine_status *status) {
    static const char *const causes[] = {
        [SNW_CAUSE_START] = "start",     [SNW_CAUSE_TRANSITION] = "transition", [SNW_CAUSE_PLAY] = "play",
        [SNW_CAUSE_RESTART] = "restart", [SNW_CAUSE_QUEUE] = "queue",
    };
    json_t *machine = json_object();
    cli_json_set(&machine, "state", cli_json_string(snw_graph_state_data(graph, status->state)->name));
    cli_json_set(&machine, "weights", weights_json(graph, status));
    cli_json_set(&machine, "phase", cli_json_number(status->phase));
    cli_json_set(&machine, "cause", cli_json_string(causes[status->cause]));
    const snw_transition_info *transition = snw_graph_transition_data(graph, status->transition);
    if (transition && transition->when)
        cli_json_set(&machine, "when", cli_json_string(transition->when));
    if (transition && transition->at >= 0)
        cli_json_set(&machine, "at", cli_json_number(transition->at));
    return machine;
}

// A machine is asked for by any of its states, so the start states name each machine once.
static json_t *nested_machines_json(const snw_graph *graph, const snw_world *world, snw_instance instance,
                                    int32_t layer) {
    json_t *machines = json_array();
    for (int32_t i = 0; i < snw_graph_data(graph)->state_count; i++) {
        const snw_state_info *state = snw_graph_state_data(graph, i);
        bool starts_nested_machine = state->is_start && state->parent != SNW_NONE;
        if (state->layer != layer || !starts_nested_machine)
            continue;
        snw_machine_status status;
        bool is_running = snw_get_machine(world, instance, i, &status) == SNW_OK;
        if (is_running)
            cli_json_append(&machines, machine_json(graph, &status));
    }
    return machines;
}

static json_t *layers_json(const snw_graph *graph, const snw_world *world, snw_instance instance) {
    json_t *layers = json_object();
    for (int32_t i = 0; i < snw_graph_data(graph)->layer_count; i++) {
        snw_machine_status status;
        snw_get_layer(world, instance, i, &status);
        json_t *layer = machine_json(graph, &status);
        cli_json_set(&layer, "nested", nested_machines_json(graph, world, instance, i));
        cli_json_set(&layers, snw_graph_layer_name(graph, i), layer);
    }
    return layers;
}

static bool is_state_event(const snw_event *event) {
    return event->kind >= SNW_EVENT_ENTERED;
}

static void add_detail(json_t **object, const snw_event_detail *detail) {
    if (detail->clip)
        cli_json_set(object, "clip", cli_json_string(detail->clip));
    if (detail->number != 0)
        cli_json_set(object, "number", cli_json_number(detail->number));
    if (detail->text)
        cli_json_set(object, "text", cli_json_string(detail->text));
    if (detail->is_leaving)
        cli_json_set(object, "leaving", json_true());
}

static json_t *event_json(const snw_graph *graph, const snw_event *event, const snw_event_detail *detail) {
    static const char *const kinds[] = {
        [SNW_EVENT_BEGIN] = "begin",       [SNW_EVENT_END] = "end",   [SNW_EVENT_ENTERED] = "entered",
        [SNW_EVENT_FINISHED] = "finished", [SNW_EVENT_LEFT] = "left", [SNW_EVENT_SHOT_FINISHED] = "shot_finished",
        [SNW_EVENT_SHOT_CUT] = "shot_cut",
    };
    json_t *object = json_object();
    cli_json_set(&object, "name", cli_json_string(event->name));
    cli_json_set(&object, "layer", cli_json_string(snw_graph_layer_name(graph, event->layer)));
    if (!is_state_event(event)) {
        cli_json_set(&object, "weight", cli_json_number(event->weight));
        add_detail(&object, detail);
    }
    if (event->kind != SNW_EVENT_INSTANT)
        cli_json_set(&object, "kind", cli_json_string(kinds[event->kind]));
    return object;
}

static void add_events(json_t **line, const snw_graph *graph, const snw_world *world, snw_instance instance) {
    json_t *clip_events = json_array();
    json_t *state_events = json_array();
    int32_t count;
    const snw_event *events = snw_world_events(world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        if (events[i].instance.id != instance.id)
            continue;
        json_t **list = is_state_event(&events[i]) ? &state_events : &clip_events;
        cli_json_append(list, event_json(graph, &events[i], snw_world_event_data(world, i)));
    }
    cli_json_set(line, "events", clip_events);
    cli_json_set(line, "state_events", state_events);
}

static void add_curves(json_t **curves, const snw_graph *owner, const snw_world *world, snw_instance instance) {
    for (int32_t i = 0; i < snw_graph_data(owner)->curve_count; i++) {
        const char *name = snw_graph_curve_name(owner, i);
        float value = 0;
        snw_get_curve(world, instance, snw_id_of(name), &value);
        cli_json_set(curves, name, cli_json_number(value));
    }
}

static json_t *curves_json(const frame_printer *printer, const snw_world *world, snw_instance instance) {
    json_t *curves = json_object();
    add_curves(&curves, printer->graph, world, instance);
    for (int32_t i = 0; i < printer->libraries->count; i++)
        add_curves(&curves, printer->libraries->items[i].graph, world, instance);
    return curves;
}

static json_t *joints_json(frame_printer *printer, snw_world *world, snw_instance instance) {
    snw_get_joints(world, instance, printer->joints, printer->joint_count, printer->matrices);
    json_t *joints = json_object();
    const char *name = printer->joint_names;
    for (int32_t i = 0; i < printer->joint_count; i++) {
        cli_json_set(&joints, name, cli_json_matrix(&printer->matrices[i]));
        name += strlen(name) + 1;
    }
    return joints;
}

json_t *frame_printer_describe(frame_printer *printer, snw_world *world, snw_instance instance, int32_t frame,
                               double seconds) {
    snw_axes axes = snw_skeleton_data(skeleton_of(printer->graph))->axes;
    snw_matrix root = root_path_advance(&printer->root, world, instance, axes);
    json_t *line = json_object();
    cli_json_set(&line, "frame", json_integer(frame));
    cli_json_set(&line, "time", cli_json_number(seconds));
    cli_json_set(&line, "root", cli_json_matrix(&root));
    cli_json_set(&line, "layers", layers_json(printer->graph, world, instance));
    add_events(&line, printer->graph, world, instance);
    cli_json_set(&line, "curves", curves_json(printer, world, instance));
    cli_json_set(&line, "joints", joints_json(printer, world, instance));
    return line;
}

int frame_printer_print(frame_printer *printer, snw_world *world, snw_instance instance, int32_t frame,
                        double seconds) {
    return cli_json_print(printer->cli, frame_printer_describe(printer, world, instance, frame, seconds));
}
