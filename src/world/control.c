// The calls that drive one instance's graph: each finds the instance, and hands over to graph/update/control.c.
#include "world/world.h"

#include "core/number.h"

#include <string.h>

static snw_status set_param(snw_world *world, snw_instance instance, int32_t param, snw_param_type type,
                            snw_vec3 value) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    return snw_set_param(&found.animator, param, type, value);
}

snw_status snw_set_float(snw_world *world, snw_instance instance, int32_t param, float value) {
    return set_param(world, instance, param, SNW_PARAM_FLOAT, (snw_vec3){value, 0, 0});
}

snw_status snw_set_bool(snw_world *world, snw_instance instance, int32_t param, bool value) {
    return set_param(world, instance, param, SNW_PARAM_BOOL, (snw_vec3){value ? 1.0f : 0.0f, 0, 0});
}

snw_status snw_set_vec3(snw_world *world, snw_instance instance, int32_t param, snw_vec3 value) {
    return set_param(world, instance, param, SNW_PARAM_VEC3, value);
}

snw_status snw_trigger(snw_world *world, snw_instance instance, int32_t param) {
    return set_param(world, instance, param, SNW_PARAM_TRIGGER, (snw_vec3){1, 0, 0});
}

// One of the items of snw_set_many.
typedef struct param_setting {
    snw_found found;
    snw_param_type type;
    snw_vec3 value;
} param_setting;

// The items may be fields of packed structs, so they are read as bytes.
static inline snw_status read_setting(const snw_world *world, int32_t param, const uint8_t *handle,
                                      const uint8_t *value, param_setting *out) {
    snw_instance instance;
    memcpy(&instance, handle, sizeof instance);
    if (!snw_find(world, instance, &out->found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = out->found.pool->graph;
    if (param < 0 || param >= graph->info.param_count)
        return SNW_ERROR_ARGUMENT;
    out->type = graph->params[param].info.type;
    out->value = (snw_vec3){0, 0, 0};
    if (out->type == SNW_PARAM_VEC3)
        memcpy(&out->value, value, sizeof out->value);
    else if (out->type == SNW_PARAM_FLOAT)
        memcpy(&out->value.x, value, sizeof out->value.x);
    else
        return SNW_ERROR_ARGUMENT;
    bool is_usable = snw_is_usable(out->value.x) && snw_is_usable(out->value.y) && snw_is_usable(out->value.z);
    return is_usable ? SNW_OK : SNW_ERROR_ARGUMENT;
}

snw_status snw_set_many(snw_world *world, int32_t param, int32_t count, const snw_instance *instances,
                        size_t instance_stride, const float *values, size_t value_stride) {
    if (count < 0 || (count > 0 && (!instances || !values)))
        return SNW_ERROR_ARGUMENT;
    enum { CHECKING, SETTING };
    for (int pass = CHECKING; pass <= SETTING; pass++) {
        for (size_t i = 0; i < (size_t)count; i++) {
            param_setting setting;
            snw_status status = read_setting(world, param, (const uint8_t *)instances + i * instance_stride,
                                             (const uint8_t *)values + i * value_stride, &setting);
            if (status != SNW_OK)
                return status;
            if (pass == SETTING)
                snw_set_param(&setting.found.animator, param, setting.type, setting.value);
        }
    }
    return SNW_OK;
}

snw_status snw_get_param(const snw_world *world, snw_instance instance, int32_t param, snw_vec3 *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!snw_graph_param_data(found.pool->graph, param))
        return SNW_ERROR_ARGUMENT;
    const snw_param *own = &found.pool->graph->params[param];
    *out = (snw_vec3){0, 0, 0};
    memcpy(out, snw_params(&found.animator) + own->target_at, (size_t)own->width * sizeof(float));
    return SNW_OK;
}

static snw_status send_command(snw_world *world, snw_instance instance, snw_cause cause, int32_t state, float fade) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    return snw_add_command(&found.animator, cause, state, fade);
}

snw_status snw_play(snw_world *world, snw_instance instance, int32_t state, float fade) {
    return send_command(world, instance, SNW_CAUSE_PLAY, state, fade);
}

snw_status snw_restart(snw_world *world, snw_instance instance, int32_t state, float fade) {
    return send_command(world, instance, SNW_CAUSE_RESTART, state, fade);
}

snw_status snw_queue(snw_world *world, snw_instance instance, int32_t state, float fade) {
    return send_command(world, instance, SNW_CAUSE_QUEUE, state, fade);
}

static bool is_layer(const snw_found *found, int32_t layer) {
    return layer >= 0 && layer < found->pool->graph->info.layer_count;
}

snw_status snw_set_speed(snw_world *world, snw_instance instance, int32_t layer, float speed) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if ((layer != SNW_NONE && !is_layer(&found, layer)) || !(fabsf(speed) <= SNW_MAX_SPEED))
        return SNW_ERROR_ARGUMENT;
    if (layer == SNW_NONE)
        snw_header(&found.animator)->speed = speed;
    else
        snw_layer_data_of(&found.animator, layer)->speed = speed;
    snw_header(&found.animator)->is_stale = true;
    return SNW_OK;
}

snw_status snw_seek(snw_world *world, snw_instance instance, int32_t layer, float seconds) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if ((layer != SNW_NONE && !is_layer(&found, layer)) || !(seconds >= 0 && seconds <= SNW_MAX_STEP_SECONDS))
        return SNW_ERROR_ARGUMENT;
    snw_seek_layers(&found.animator, layer, snw_ticks(seconds));
    return SNW_OK;
}

snw_status snw_get_root_motion(const snw_world *world, snw_instance instance, snw_motion *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    *out = snw_is_awake(found.pool, found.index) ? snw_header(&found.animator)->motion : (snw_motion){0};
    return SNW_OK;
}

snw_status snw_get_layer(const snw_world *world, snw_instance instance, int32_t layer, snw_machine_status *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!is_layer(&found, layer))
        return SNW_ERROR_ARGUMENT;
    snw_describe_stack(&found.animator, snw_layer_stack(&found.animator, layer), out);
    return SNW_OK;
}

snw_status snw_get_machine(const snw_world *world, snw_instance instance, int32_t state, snw_machine_status *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!snw_graph_state_data(found.pool->graph, state))
        return SNW_ERROR_ARGUMENT;
    const snw_fade_stack *stack = snw_find_current_stack(&found.animator, found.pool->graph->states[state].machine);
    if (!stack)
        return SNW_ERROR_ARGUMENT;
    snw_describe_stack(&found.animator, stack, out);
    return SNW_OK;
}
