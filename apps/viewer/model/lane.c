#include "viewer/model/lane.h"

#include "viewer/model/diagram.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void lane_free(lane *l) {
    free(l->frames);
    free(l->values);
    *l = (lane){0};
}

static bool grow_lane(lane *l) {
    int32_t capacity = l->capacity + l->capacity / 2 + 16;
    int32_t *frames = l->capacity < INT32_MAX / 2 ? realloc(l->frames, (size_t)capacity * sizeof *frames) : NULL;
    if (!frames)
        return false;
    l->frames = frames;
    char *values = realloc(l->values, (size_t)capacity * l->value_size);
    if (!values)
        return false;
    l->values = values;
    l->capacity = capacity;
    return true;
}

int32_t lane_curve_count(const lane *l) {
    if (l->kind == LANE_PARAM)
        return (int32_t)(l->value_size / sizeof(float));
    return l->kind == LANE_ROOT;
}

bool lane_put(lane *l, int32_t frame, const void *value) {
    if (memcmp(lane_value(l, l->count - 1), value, l->value_size) == 0)
        return true;
    if (l->count == l->capacity && !grow_lane(l))
        return false;
    l->frames[l->count] = frame;
    memcpy(l->values + (size_t)l->count++ * l->value_size, value, l->value_size);
    for (int32_t i = 0; i < lane_curve_count(l); i++) {
        l->low = fminf(l->low, ((const float *)value)[i]);
        l->high = fmaxf(l->high, ((const float *)value)[i]);
    }
    return true;
}

int32_t lane_index(const lane *l, int32_t frame) {
    int32_t low = 0;
    int32_t high = l->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (l->frames[middle] <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

const void *lane_value(const lane *l, int32_t index) {
    static const lane_mix not_playing = {.state = SNW_NONE};
    static const float zeros[sizeof(lane_root) / sizeof(float)];
    if (index >= 0)
        return l->values + (size_t)index * l->value_size;
    return l->kind == LANE_MACHINE ? (const void *)&not_playing : zeros;
}

static bool are_same_states(const lane *a, int32_t in_a, const lane *b, int32_t in_b) {
    return strcmp(state_own_name(a->graph, in_a), state_own_name(b->graph, in_b)) == 0;
}

static bool are_same_values(const lane *a, int32_t in_a, const lane *b, int32_t in_b) {
    if (a->kind != LANE_MACHINE)
        return memcmp(lane_value(a, in_a), lane_value(b, in_b), a->value_size) == 0;
    const lane_mix *one = lane_value(a, in_a);
    const lane_mix *other = lane_value(b, in_b);
    if (one->count != other->count || one->layer_weight != other->layer_weight)
        return false;
    for (int32_t i = 0; i < one->count; i++)
        if (one->weights[i] != other->weights[i] || !are_same_states(a, one->states[i], b, other->states[i]))
            return false;
    return are_same_states(a, one->state, b, other->state);
}

static int32_t frame_after(const lane *l, int32_t index) {
    return index + 1 < l->count ? l->frames[index + 1] : INT32_MAX;
}

bool lane_compare(const lane *l, const lane *other, lane *differences) {
    const lane empty = {.kind = l->kind, .graph = l->graph};
    if (!other)
        other = &empty;
    *differences = (lane){.kind = LANE_DIFFERENCE, .value_size = sizeof(float)};
    for (int32_t own = -1, others = -1; own + 1 < l->count || others + 1 < other->count;) {
        int32_t frame = frame_after(l, own);
        if (frame_after(other, others) < frame)
            frame = frame_after(other, others);
        own += frame_after(l, own) == frame;
        others += frame_after(other, others) == frame;
        float differs = are_same_values(l, own, other, others) ? 0 : 1;
        if (!lane_put(differences, frame, &differs))
            return false;
    }
    return true;
}

static void describe_mix(const lane *l, const lane_mix *mix, char *out, size_t size) {
    snprintf(out, size, "%s", mix->state == SNW_NONE ? "not playing" : state_own_name(l->graph, mix->state));
    for (int32_t i = 0; mix->count > 1 && i < mix->count; i++) {
        size_t length = i == 0 ? 0 : strlen(out);
        snprintf(out + length, size - length, "%s%s %.2f", i == 0 ? "" : ", ", state_own_name(l->graph, mix->states[i]),
                 (double)((float)mix->weights[i] / LANE_FULL_WEIGHT));
    }
    float layer_weight = (float)mix->layer_weight / LANE_FULL_WEIGHT;
    if (mix->state != SNW_NONE && layer_weight < 1)
        snprintf(out + strlen(out), size - strlen(out), "; layer %.2f", (double)layer_weight);
}

static void describe_event(const lane_event *event, char *out, size_t size) {
    if (event->fired > 0)
        snprintf(out, size, "%s %.1f ms in", event->open_windows > 0 ? "opens" : "fires", 1000.0 * event->time);
    else
        snprintf(out, size, "%s", event->open_windows > 0 ? "open" : "nothing");
}

static void describe_param(const lane *l, const float *numbers, char *out, size_t size) {
    snw_param_type type = snw_graph_param_data(l->graph, l->subject)->type;
    if (type == SNW_PARAM_VEC3)
        snprintf(out, size, "%.3g, %.3g, %.3g", (double)numbers[0], (double)numbers[1], (double)numbers[2]);
    else if (type == SNW_PARAM_FLOAT)
        snprintf(out, size, "%.5g", (double)numbers[0]);
    else
        snprintf(out, size, "%s", numbers[0] != 0 ? "true" : "false");
}

void lane_describe(const lane *l, int32_t frame, char *out, size_t size) {
    const void *value = lane_value(l, lane_index(l, frame));
    const lane_root *root = value;
    switch (l->kind) {
    case LANE_MACHINE:
        describe_mix(l, value, out, size);
        break;
    case LANE_EVENT:
        describe_event(value, out, size);
        break;
    case LANE_ROOT:
        snprintf(out, size, "speed %.4g, turn %.3g", (double)root->speed, (double)root->turn);
        break;
    case LANE_PARAM:
        describe_param(l, value, out, size);
        break;
    case LANE_DIFFERENCE:
        snprintf(out, size, "%s", *(const float *)value != 0 ? "they differ" : "they agree");
        break;
    }
}
