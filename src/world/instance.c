// The calls that drive one instance's graph: each finds the instance, and hands over to graph/control.c.
#include "world/world.h"

#include "core/number.h"

#include <string.h>

static snw_status set_param(snw_world *world, snw_instance instance, int32_t param, snw_param_type type,
                            snw_vec3 value) {
    snw_found found;
    return snw_find(world, instance, &found) ? snw_state_set(found.flock->graph, found.state, param, type, value)
                                             : SNW_ERROR_STALE;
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

snw_status snw_set_many(snw_world *world, int32_t param, int32_t count, const snw_instance *instances,
                        size_t instance_stride, const float *values, size_t value_stride) {
    if (count < 0 || (count > 0 && (!instances || !values)))
        return SNW_ERROR_ARGUMENT;
    for (int pass = 0; pass < 2; pass++) { // the first only checks
        for (size_t i = 0; i < (size_t)count; i++) {
            snw_instance instance;
            snw_found found;
            memcpy(&instance, (const uint8_t *)instances + i * instance_stride, sizeof instance);
            if (!snw_find(world, instance, &found))
                return SNW_ERROR_STALE;
            const snw_param_info *info = snw_graph_param_data(found.flock->graph, param);
            if (!info || (info->type != SNW_PARAM_FLOAT && info->type != SNW_PARAM_VEC3))
                return SNW_ERROR_ARGUMENT;
            snw_vec3 value = {0, 0, 0};
            memcpy(&value, (const uint8_t *)values + i * value_stride,
                   info->type == SNW_PARAM_VEC3 ? sizeof value : sizeof value.x);
            if (pass == 0 && snw_find_unusable(&value, 3) >= 0)
                return SNW_ERROR_ARGUMENT;
            if (pass == 1)
                snw_state_set(found.flock->graph, found.state, param, info->type, value);
        }
    }
    return SNW_OK;
}

snw_status snw_get_param(const snw_world *world, snw_instance instance, int32_t param, snw_vec3 *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    const snw_param_info *info = snw_graph_param_data(found.flock->graph, param);
    if (!info)
        return SNW_ERROR_ARGUMENT;
    const float *value = snw_params(found.state) + found.flock->graph->params[param].target;
    *out = info->type == SNW_PARAM_VEC3 ? (snw_vec3){value[0], value[1], value[2]} : (snw_vec3){value[0], 0, 0};
    return SNW_OK;
}

static snw_status send_command(snw_world *world, snw_instance instance, snw_cause cause, int32_t state, float fade) {
    snw_found found;
    return snw_find(world, instance, &found) ? snw_state_command(found.flock->graph, found.state, cause, state, fade)
                                             : SNW_ERROR_STALE;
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

static bool is_layer_or_all(const snw_found *found, int32_t layer) {
    return layer >= SNW_NONE && layer < found->flock->graph->info.layer_count;
}

snw_status snw_set_speed(snw_world *world, snw_instance instance, int32_t layer, float speed) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!is_layer_or_all(&found, layer) || !(fabsf(speed) <= SNW_MAX_SPEED))
        return SNW_ERROR_ARGUMENT;
    *(layer == SNW_NONE ? &snw_header(found.state)->speed
                        : &snw_layer_states(found.flock->graph, found.state)[layer].speed) = speed;
    snw_header(found.state)->is_stale = true;
    return SNW_OK;
}

snw_status snw_seek(snw_world *world, snw_instance instance, int32_t layer, float seconds) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!is_layer_or_all(&found, layer) || !(seconds >= 0 && seconds <= SNW_MAX_STEP_SECONDS))
        return SNW_ERROR_ARGUMENT;
    snw_state_seek(found.flock->graph, found.state, layer, snw_ticks(seconds));
    return SNW_OK;
}

snw_status snw_get_root_motion(const snw_world *world, snw_instance instance, snw_motion *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    *out = found.member->place < (uint32_t)found.flock->awake ? snw_header(found.state)->motion
                                                              : (snw_motion){{0, 0, 0}, 0};
    return SNW_OK;
}

static snw_status describe_found(const snw_found *found, const snw_machine *machine, snw_machine_status *out) {
    const snw_machine_state *ms = machine ? snw_locate_machine(found->flock->graph, found->state, machine) : NULL;
    if (ms)
        snw_describe_machine(found->flock->graph, found->state, machine, ms, out);
    return ms ? SNW_OK : SNW_ERROR_ARGUMENT;
}

snw_status snw_get_layer(const snw_world *world, snw_instance instance, int32_t layer, snw_machine_status *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    return describe_found(
        &found, snw_graph_layer_name(found.flock->graph, layer) ? found.flock->graph->layers[layer].machine : NULL,
        out);
}

snw_status snw_get_machine(const snw_world *world, snw_instance instance, int32_t state, snw_machine_status *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    return describe_found(
        &found, snw_graph_state_data(found.flock->graph, state) ? found.flock->graph->states[state]->machine : NULL,
        out);
}
