// The calls that drive one instance's graph: each finds the instance, checks its arguments, and hands over to
// graph/update/control.c.
#include "world/misuse.h"
#include "world/record/recorder.h"

#include "core/geometry.h"

#include <string.h>

static const char *param_type_name(snw_param_type type) {
    switch (type) {
    case SNW_PARAM_FLOAT:
        return "a float";
    case SNW_PARAM_BOOL:
        return "a bool";
    case SNW_PARAM_VEC3:
        return "a vector";
    case SNW_PARAM_TRIGGER:
        break;
    }
    return "a trigger";
}

SNW_INLINE bool suits_param(const snw_param *param, snw_param_type type, snw_vec3 value) {
    return param->info.type == type && snw_is_usable_vector(value);
}

SNW_NOINLINE snw_status refuse_value(const snw_world *world, const char *call, const snw_param *param,
                                     snw_param_type type) {
    if (param->info.type != type)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "parameter \"%s\" is %s, not %s", param->info.name,
                          param_type_name(param->info.type), param_type_name(type));
    return snw_refuse(world, call, SNW_ERROR_ARGUMENT,
                      "the value for parameter \"%s\" is NaN, or larger than SNW_MAX_MAGNITUDE", param->info.name);
}

// Games go through their instances in order, and nearly every one has left the cache since the last frame.
SNW_INLINE void prefetch_later_row(const snw_found *found) {
    enum { ROWS_AHEAD = 8 };
    if (found->record->row + ROWS_AHEAD < (uint32_t)found->pool->capacity)
        SNW_PREFETCH(found->animator.bytes + (ptrdiff_t)ROWS_AHEAD * found->pool->graph->instance_size);
}

SNW_INLINE void store_param(const snw_animator *animator, const snw_param *param, snw_param_type type, snw_vec3 value) {
    snw_set_param(animator, param, value);
    if (type == SNW_PARAM_TRIGGER && param->hold > 0)
        *snw_hold_left(animator, param) = param->hold;
}

SNW_NOINLINE snw_status set_recorded_param(const snw_world *world, const snw_instance_pool *pool, uint32_t index,
                                           int32_t param, snw_vec3 value) {
    const snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    snw_log_param(world->recorder, pool, index, param, value);
    store_param(&animator, &pool->graph->params[param], pool->graph->params[param].info.type, value);
    return SNW_OK;
}

// A game calls this for every instance in every frame. Nothing is left to do after any call that it makes, so it saves
// no registers.
SNW_INLINE snw_status set_param(snw_world *world, const char *call, snw_instance instance, int32_t param,
                                snw_param_type type, snw_vec3 value) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return snw_refuse_handle(world, call, instance);
    const snw_graph *graph = found.pool->graph;
    if (!snw_is_index(param, graph->info.param_count))
        return snw_refuse_index(world, call, "parameter", param, graph->info.param_count);
    prefetch_later_row(&found);
    if (!suits_param(&graph->params[param], type, value))
        return refuse_value(world, call, &graph->params[param], type);
    if (found.record->is_recorded)
        return set_recorded_param(world, found.pool, found.index, param, value);
    store_param(&found.animator, &graph->params[param], type, value);
    return SNW_OK;
}

snw_status snw_set_float(snw_world *world, snw_instance instance, int32_t param, float value) {
    return set_param(world, __func__, instance, param, SNW_PARAM_FLOAT, (snw_vec3){value, 0, 0});
}

snw_status snw_set_bool(snw_world *world, snw_instance instance, int32_t param, bool value) {
    return set_param(world, __func__, instance, param, SNW_PARAM_BOOL, (snw_vec3){value ? 1.0f : 0.0f, 0, 0});
}

snw_status snw_set_vec3(snw_world *world, snw_instance instance, int32_t param, snw_vec3 value) {
    return set_param(world, __func__, instance, param, SNW_PARAM_VEC3, value);
}

snw_status snw_trigger(snw_world *world, snw_instance instance, int32_t param) {
    return set_param(world, __func__, instance, param, SNW_PARAM_TRIGGER, (snw_vec3){1, 0, 0});
}

// One of the items of snw_set_many.
typedef struct param_setting {
    snw_found found;
    const snw_param *param;
    snw_vec3 value;
} param_setting;

// The items may be fields of packed structs, so they are read as bytes.
static inline snw_status read_setting(const snw_world *world, int32_t param, const uint8_t *handle,
                                      const uint8_t *value, param_setting *out) {
    const char *call = "snw_set_many";
    snw_instance instance;
    memcpy(&instance, handle, sizeof instance);
    if (!snw_find_for(world, call, instance, &out->found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = out->found.pool->graph;
    if (!snw_is_index(param, graph->info.param_count)) {
        snw_refuse_index(world, call, "parameter", param, graph->info.param_count);
        return SNW_ERROR_ARGUMENT;
    }
    out->param = &graph->params[param];
    out->value = (snw_vec3){0, 0, 0};
    snw_param_type type = out->param->info.type == SNW_PARAM_VEC3 ? SNW_PARAM_VEC3 : SNW_PARAM_FLOAT;
    if (type == SNW_PARAM_VEC3)
        memcpy(&out->value, value, sizeof out->value);
    else
        memcpy(&out->value.x, value, sizeof out->value.x);
    return suits_param(out->param, type, out->value) ? SNW_OK : refuse_value(world, call, out->param, type);
}

snw_status snw_set_many(snw_world *world, int32_t param, int32_t count, const snw_instance *instances,
                        size_t instance_stride, const float *values, size_t value_stride) {
    if (count < 0 || (count > 0 && (!instances || !values)))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`count` is negative, or an array is NULL");
    enum { CHECKING, SETTING };
    for (int pass = CHECKING; pass <= SETTING; pass++) {
        for (size_t i = 0; i < (size_t)count; i++) {
            param_setting setting;
            snw_status status = read_setting(world, param, (const uint8_t *)instances + i * instance_stride,
                                             (const uint8_t *)values + i * value_stride, &setting);
            if (status != SNW_OK)
                return status;
            if (pass == SETTING && setting.found.record->is_recorded)
                snw_log_param(world->recorder, setting.found.pool, setting.found.index, param, setting.value);
            if (pass == SETTING)
                snw_set_param(&setting.found.animator, setting.param, setting.value);
        }
    }
    return SNW_OK;
}

snw_status snw_get_param(const snw_world *world, snw_instance instance, int32_t param, snw_vec3 *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.pool->graph;
    if (!snw_is_index(param, graph->info.param_count))
        return snw_refuse_index(world, __func__, "parameter", param, graph->info.param_count);
    const snw_param *own = &graph->params[param];
    *out = (snw_vec3){0, 0, 0};
    memcpy(out, snw_params(&found.animator) + own->target_at, (size_t)own->width * sizeof(float));
    return SNW_OK;
}

static snw_status send_command(snw_world *world, const char *call, snw_instance instance, int32_t state,
                               snw_command command) {
    snw_found found;
    if (!snw_find_for(world, call, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.pool->graph;
    if (!snw_is_index(state, graph->info.state_count))
        return snw_refuse_index(world, call, "state", state, graph->info.state_count);
    if (graph->states[state].machine->slot != SNW_NONE)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT,
                          "state \"%s\" is a slot's; use snw_play_shot or snw_stop_shot",
                          graph->states[state].info.name);
    if (!snw_is_duration(command.fade))
        return snw_refuse_seconds(world, call, "fade", command.fade);
    command.state = (int16_t)state;
    snw_add_command(&found.animator, command);
    const snw_logged_command logged = {.fade = command.fade,
                                       .start = command.start,
                                       .is_queued = command.cause == SNW_CAUSE_QUEUE,
                                       .restarts = command.cause == SNW_CAUSE_RESTART,
                                       .syncs = (command.flags & SNW_ENTRY_SYNCED) != 0,
                                       .is_inertial = (command.flags & SNW_ENTRY_INERTIAL) != 0,
                                       .curve = command.flags & SNW_ENTRY_SMOOTH ? SNW_CURVE_SMOOTH : SNW_CURVE_LINEAR};
    snw_log_call(world, instance, SNW_LOGGED_COMMAND, state, &logged, sizeof logged);
    return SNW_OK;
}

snw_status snw_play(snw_world *world, snw_instance instance, int32_t state, float fade) {
    return send_command(world, __func__, instance, state, (snw_command){.cause = SNW_CAUSE_PLAY, .fade = fade});
}

snw_status snw_restart(snw_world *world, snw_instance instance, int32_t state, float fade) {
    return send_command(world, __func__, instance, state, (snw_command){.cause = SNW_CAUSE_RESTART, .fade = fade});
}

snw_status snw_queue(snw_world *world, snw_instance instance, int32_t state, float fade) {
    return send_command(world, __func__, instance, state, (snw_command){.cause = SNW_CAUSE_QUEUE, .fade = fade});
}

snw_status snw_play_state(snw_world *world, snw_instance instance, int32_t state, const snw_play_desc *desc) {
    snw_play_desc play;
    snw_error error;
    if (!SNW_READ_DESC(snw_play_desc, &play, desc, &error))
        return snw_refuse(world, __func__, error.status, "%s", error.message);
    if (!snw_is_duration(play.start))
        return snw_refuse_seconds(world, __func__, "start", play.start);
    if ((unsigned)play.curve > SNW_CURVE_SMOOTH)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`curve` is not a value of snw_curve");
    if (play.sync && play.start > 0)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`sync` and `start` both say where to start; give one");

    unsigned flags = play.sync ? SNW_ENTRY_SYNCED : 0;
    if (play.is_inertial)
        flags |= SNW_ENTRY_INERTIAL;
    else if (play.curve == SNW_CURVE_SMOOTH)
        flags |= SNW_ENTRY_SMOOTH;
    snw_command command = {.fade = play.fade,
                           .start = play.start,
                           .cause = play.restart ? SNW_CAUSE_RESTART : SNW_CAUSE_PLAY,
                           .flags = (uint8_t)flags};
    return send_command(world, __func__, instance, state, command);
}

// Programs that were written before SNW_ALL_LAYERS pass SNW_NONE for it. That has to go on working, though a misspelt
// name gives the same value, so it is told as a misuse and then obeyed.
static int32_t intended_layer(const snw_world *world, const char *call, int32_t layer) {
    if (layer != SNW_NONE)
        return layer;
    snw_refuse(
        world, call, SNW_OK,
        "the layer is SNW_NONE, which was taken as all layers; is its name misspelt? If not, pass SNW_ALL_LAYERS");
    return SNW_ALL_LAYERS;
}

snw_status snw_set_speed(snw_world *world, snw_instance instance, int32_t layer, float speed) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!(fabsf(speed) <= SNW_MAX_SPEED))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`speed` is %g, but must be within %d either way",
                          (double)speed, SNW_MAX_SPEED);
    layer = intended_layer(world, __func__, layer);
    int32_t layer_count = found.pool->graph->info.layer_count;
    if (layer == SNW_ALL_LAYERS)
        snw_header(&found.animator)->speed = speed;
    else if (snw_is_index(layer, layer_count))
        snw_layer_data_of(&found.animator, layer)->speed = speed;
    else
        return snw_refuse_index(world, __func__, "layer", layer, layer_count);
    snw_header(&found.animator)->staleness |= SNW_STALE_ALL;
    snw_log_call(world, instance, SNW_LOGGED_SPEED, layer == SNW_ALL_LAYERS ? 0 : layer + 1, &speed, sizeof speed);
    return SNW_OK;
}

snw_status snw_seek(snw_world *world, snw_instance instance, int32_t layer, float seconds) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!snw_is_duration(seconds))
        return snw_refuse_seconds(world, __func__, "seconds", seconds);
    layer = intended_layer(world, __func__, layer);
    int32_t layer_count = found.pool->graph->info.layer_count;
    if (layer != SNW_ALL_LAYERS && !snw_is_index(layer, layer_count))
        return snw_refuse_index(world, __func__, "layer", layer, layer_count);
    for (int32_t i = 0; i < layer_count; i++)
        if (layer == SNW_ALL_LAYERS || layer == i)
            snw_seek_layer(&found.animator, i, seconds);
    snw_log_call(world, instance, SNW_LOGGED_SEEK, layer == SNW_ALL_LAYERS ? 0 : layer + 1, &seconds, sizeof seconds);
    return SNW_OK;
}

snw_status snw_get_root_motion(const snw_world *world, snw_instance instance, snw_motion *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    prefetch_later_row(&found);
    *out = snw_is_awake(found.pool, found.index) ? snw_header(&found.animator)->motion : (snw_motion){0};
    return SNW_OK;
}

snw_status snw_get_layer(const snw_world *world, snw_instance instance, int32_t layer, snw_machine_status *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    int32_t layer_count = found.pool->graph->info.layer_count;
    if (!snw_is_index(layer, layer_count))
        return snw_refuse_index(world, __func__, "layer", layer, layer_count);
    snw_describe_stack(&found.animator, snw_layer_stack(&found.animator, layer), out);
    return SNW_OK;
}

snw_status snw_get_machine(const snw_world *world, snw_instance instance, int32_t state, snw_machine_status *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_graph *graph = found.pool->graph;
    if (!snw_is_index(state, graph->info.state_count))
        return snw_refuse_index(world, __func__, "state", state, graph->info.state_count);
    const snw_fade_stack *stack = snw_find_current_stack(&found.animator, graph->states[state].machine);
    if (!stack) // no misuse, since this is how a game asks whether a machine is playing
        return SNW_ERROR_ARGUMENT;
    snw_describe_stack(&found.animator, stack, out);
    return SNW_OK;
}
