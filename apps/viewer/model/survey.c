#include "viewer/model/survey.h"

#include "viewer/model/diagram.h"
#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

bool is_placed(const snw_matrix *placement) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (placement->m[row][column] != 0)
                return true;
    return false;
}

// NULL if memory runs out.
static survey_row *add_row(survey *s, lane_kind kind, int32_t subject, const char *name, size_t value_size) {
    survey_row *row = LIST_PUSH(s->rows, s->row_count);
    s->has_failed |= !row;
    if (row)
        row->own = (lane){.kind = kind, .subject = subject, .name = name, .graph = s->graph, .value_size = value_size};
    return row;
}

static void add_machine_rows(survey *s) {
    for (int32_t i = 0; i < snw_graph_data(s->graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(s->graph, i);
        if (!record_is_machine(record) && !record_is_match(record))
            continue;
        const char *name = snw_graph_layer_name(s->graph, record->index);
        if (record->node)
            name = state_own_name(s->graph, snw_graph_record_data(s->graph, record_state_above(s->graph, i))->index);
        survey_row *row = add_row(s, LANE_MACHINE, i, name, sizeof(lane_mix));
        if (row)
            machine_states(s->graph, i, &row->first_state);
    }
}

void survey_begin(survey *s, const snw_replay_info *info, int32_t instance, int32_t last_frame) {
    *s = (survey){.graph = snw_get_graph(info->world, info->instances[instance]),
                  .first_frame = info->start_frame + 1,
                  .last_frame = last_frame,
                  .moments = calloc((size_t)(last_frame - info->start_frame), sizeof(survey_moment))};
    s->has_failed = !s->moments;
    for (int32_t param = 0; param < snw_graph_data(s->graph)->param_count; param++) {
        const snw_param_info *about = snw_graph_param_data(s->graph, param);
        add_row(s, LANE_PARAM, param, about->name, about->type == SNW_PARAM_VEC3 ? sizeof(snw_vec3) : sizeof(float));
    }
    add_row(s, LANE_ROOT, 0, "root", sizeof(lane_root));
    add_machine_rows(s);
    s->first_event_row = s->row_count;
    s->time = info->time;
}

void survey_free(survey *s) {
    for (int32_t i = 0; i < s->row_count; i++) {
        lane_free(&s->rows[i].own);
        lane_free(&s->rows[i].differences);
    }
    free(s->rows);
    free(s->moments);
    *s = (survey){0};
}

static void put(survey *s, survey_row *row, int32_t frame, const void *value) {
    s->has_failed |= !lane_put(&row->own, frame, value);
}

// An update uses triggers up, so parameters are read before it.
void survey_note_inputs(survey *s, const snw_replay_info *info, int32_t instance) {
    for (int32_t param = 0; !s->has_failed && param < snw_graph_data(s->graph)->param_count; param++) {
        snw_vec3 value;
        snw_get_param(info->world, info->instances[instance], param, &value);
        put(s, &s->rows[param], info->frame + 1, &value);
    }
}

static uint16_t round_weight(float weight) {
    return (uint16_t)(snw_clamp(weight, 0, 1) * LANE_FULL_WEIGHT + 0.5f);
}

static lane_mix read_mix(const snw_world *world, snw_instance instance, int32_t first_state) {
    snw_machine_status status;
    if (snw_get_machine(world, instance, first_state, &status) != SNW_OK || status.state == SNW_NONE)
        return (lane_mix){.state = SNW_NONE};
    lane_mix mix = {.state = (int16_t)status.state,
                    .count = (uint16_t)status.count,
                    .layer_weight = round_weight(status.layer_weight)};
    for (int32_t i = 0; i < status.count; i++) {
        mix.states[i] = (int16_t)status.states[i];
        mix.weights[i] = round_weight(status.weights[i]);
    }
    return mix;
}

static survey_row *find_event_row(const survey *s, const char *name) {
    for (int32_t i = s->first_event_row; i < s->row_count; i++)
        if (strcmp(s->rows[i].own.name, name) == 0)
            return &s->rows[i];
    return NULL;
}

static survey_row *find_or_add_event_row(survey *s, const char *name) {
    survey_row *row = find_event_row(s, name);
    return row ? row : add_row(s, LANE_EVENT, 0, name, sizeof(lane_event));
}

// A machine's lane has its changes of state, and the end of a window shows as it is no longer open.
static bool is_noted(snw_event_kind kind) {
    return kind == SNW_EVENT_INSTANT || kind == SNW_EVENT_BEGIN || kind == SNW_EVENT_SHOT_FINISHED ||
           kind == SNW_EVENT_SHOT_CUT;
}

// Windows are asked for, and not counted from events, since a restore fires none.
static void note_events(survey *s, const snw_replay_info *info, snw_instance instance) {
    enum { MOST_WINDOWS = 256 };
    int32_t count;
    const snw_event *events = snw_world_events(info->world, &count, NULL);
    for (const snw_event *event = events; event < events + count; event++) {
        if (event->instance.id != instance.id || !is_noted(event->kind))
            continue;
        survey_row *row = find_or_add_event_row(s, event->name);
        if (row)
            row->event = (lane_event){.fired = row->event.fired + 1, .time = event->time};
    }
    snw_event windows[MOST_WINDOWS];
    snw_get_open_windows(info->world, instance, windows, MOST_WINDOWS, &count);
    for (int32_t i = 0; i < count && i < MOST_WINDOWS; i++) {
        survey_row *row = find_or_add_event_row(s, windows[i].name);
        if (row)
            row->event.open_windows++;
    }
    for (int32_t i = s->first_event_row; i < s->row_count; i++) {
        put(s, &s->rows[i], info->frame, &s->rows[i].event);
        s->rows[i].event = (lane_event){0};
    }
}

static void note_root(survey *s, const snw_replay_info *info, int32_t instance) {
    snw_motion motion;
    snw_get_root_motion(info->world, info->instances[instance], &motion);
    float dt = (float)(info->time - s->time);
    lane_root root = {
        .speed = dt > 0 ? snw_vec3_length(motion.translation) / dt : 0, .step = motion.translation, .turn = motion.yaw};
    put(s, &s->rows[snw_graph_data(s->graph)->param_count], info->frame, &root);

    snw_axes axes = snw_skeleton_data(snw_model_data(snw_graph_data(s->graph)->model)->skeleton)->axes;
    survey_moment now = {.time = info->time,
                         .place = snw_motion_then(survey_moment_at(s, info->frame - 1)->place, motion, axes)};
    if (is_placed(&info->placements[instance]))
        now.place.translation = snw_matrix_position(&info->placements[instance]);
    s->moments[info->frame - s->first_frame] = now;
    s->time = info->time;
}

void survey_note_results(survey *s, const snw_replay_info *info, int32_t instance) {
    if (s->has_failed)
        return;
    note_root(s, info, instance);
    for (int32_t i = snw_graph_data(s->graph)->param_count + 1; i < s->first_event_row; i++) {
        lane_mix mix = read_mix(info->world, info->instances[instance], s->rows[i].first_state);
        put(s, &s->rows[i], info->frame, &mix);
    }
    note_events(s, info, info->instances[instance]);
}

const survey_moment *survey_moment_at(const survey *s, int32_t frame) {
    if (frame > s->last_frame)
        frame = s->last_frame;
    return &s->moments[frame > s->first_frame ? frame - s->first_frame : 0];
}

int32_t survey_frame_at(const survey *s, double time) {
    const double rounding = 1e-6;
    int32_t low = s->first_frame;
    int32_t high = s->last_frame;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (survey_moment_at(s, middle)->time < time - rounding)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int32_t state_at(const lane *machine, int32_t index) {
    return ((const lane_mix *)lane_value(machine, index))->state;
}

static int32_t find_change_in(const lane *machine, int32_t frame, int32_t step) {
    for (int32_t i = lane_index(machine, frame); i >= 0 && i < machine->count; i += step)
        if (i > 0 && (machine->frames[i] - frame) * step > 0 && state_at(machine, i) != state_at(machine, i - 1))
            return machine->frames[i];
    return SNW_NONE;
}

int32_t survey_find_change(const survey *s, int32_t frame, int32_t step) {
    int32_t nearest = SNW_NONE;
    for (int32_t i = 0; i < s->row_count; i++) {
        const lane *l = &s->rows[i].own;
        int32_t found = l->kind == LANE_MACHINE ? find_change_in(l, frame, step) : SNW_NONE;
        if (found != SNW_NONE && (nearest == SNW_NONE || abs(found - frame) < abs(nearest - frame)))
            nearest = found;
    }
    return nearest;
}

static const lane *find_counterpart(const lane *l, const survey *other) {
    if (l->kind == LANE_EVENT) {
        const survey_row *row = find_event_row(other, l->name);
        return row ? &row->own : NULL;
    }
    int32_t subject = l->kind == LANE_MACHINE ? record_counterpart(l->graph, l->subject, other->graph) : l->subject;
    for (int32_t i = 0; i < other->row_count; i++)
        if (other->rows[i].own.kind == l->kind && other->rows[i].own.subject == subject)
            return &other->rows[i].own;
    return NULL;
}

// `differs` is by frame.
static bool compare_rows(survey *s, const survey *other, bool *differs) {
    for (survey_row *row = s->rows + snw_graph_data(s->graph)->param_count; row < s->rows + s->row_count; row++) {
        lane *found = &row->differences;
        lane_free(found);
        row->counterpart = find_counterpart(&row->own, other);
        if (!lane_compare(&row->own, row->counterpart, found))
            return false;
        for (int32_t i = 0; i < found->count; i += 2) { // its values take turns, from 1
            int32_t end = i + 1 < found->count ? found->frames[i + 1] : s->last_frame + 1;
            memset(differs + (found->frames[i] - s->first_frame), true, (size_t)(end - found->frames[i]));
        }
    }
    return true;
}

bool survey_compare(survey *a, survey *b, lane *all) {
    lane_free(all);
    *all = (lane){.kind = LANE_DIFFERENCE, .name = "differences", .value_size = sizeof(float)};
    bool *differs = calloc((size_t)(a->last_frame - a->first_frame) + 1, sizeof *differs);
    bool is_done = differs && compare_rows(a, b, differs) && compare_rows(b, a, differs);
    for (int32_t frame = a->first_frame; is_done && frame <= a->last_frame; frame++)
        is_done = lane_put(all, frame, &(float){differs[frame - a->first_frame]});
    free(differs);
    return is_done;
}
