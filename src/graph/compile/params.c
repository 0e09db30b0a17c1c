// Parameters, and their places among an instance's floats.
#include "graph/compile/compiler.h"

#include "core/number.h"
#include "core/ticks.h"

static snw_vec3 initial_value(const snw_param_desc *desc) {
    snw_vec3 value = desc->value;
    if (desc->type == SNW_PARAM_TRIGGER)
        value.x = 0;
    if (desc->type == SNW_PARAM_BOOL)
        value.x = value.x != 0 ? 1.0f : 0.0f;
    return value;
}

static void compile_param(snw_graph_builder *builder, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const snw_param_desc *desc = &record->param;
    if ((unsigned)desc->type > SNW_PARAM_VEC3 || snw_find_unusable(&desc->value, 3) >= 0) {
        snw_fault(&builder->faults, record, NULL, "its type is unknown, or its value is NaN or too large");
        return;
    }
    bool is_smoothed = desc->smoothing > 0;
    bool is_a_time = desc->smoothing >= 0 && desc->smoothing <= SNW_MAX_SECONDS;
    if (!is_a_time || (is_smoothed && desc->type == SNW_PARAM_TRIGGER))
        snw_fault(&builder->faults, record, "smooth", "it must be a time in seconds, and a trigger cannot have one");

    bool is_held = desc->hold > 0 && desc->hold <= SNW_MAX_STEP_SECONDS && desc->type == SNW_PARAM_TRIGGER;
    if (!is_held && desc->hold != 0)
        snw_fault(&builder->faults, record, "hold", "it must be a time in seconds, and only a trigger can have one");

    int32_t index = graph->info.param_count;
    if (!snw_claim_name(builder, &graph->param_names, desc->name, index, record))
        return;
    snw_param *param = SNW_PUSH(&graph->arena, snw_param, graph->params, graph->info.param_count);
    if (!param)
        return;
    int32_t width = desc->type == SNW_PARAM_VEC3 ? 3 : 1;
    *param = (snw_param){.info = {.name = desc->name,
                                  .type = desc->type,
                                  .low = SNW_MIN(desc->value.x, 0),
                                  .high = SNW_MAX(desc->value.x, 1)},
                         .value_at = graph->float_count,
                         .target_at = is_smoothed ? graph->float_count + width : graph->float_count,
                         .width = width,
                         .smoothing = desc->smoothing,
                         .initial = initial_value(desc)};
    graph->float_count = param->target_at + width;
    snw_publish_index(builder, record, index);
    if (is_held)
        param->hold = snw_ticks((float)desc->hold);
    if (param->hold > 0)
        snw_append_index(builder, &graph->held_triggers, &graph->held_trigger_count, index);
    else if (desc->type == SNW_PARAM_TRIGGER)
        snw_append_index(builder, &graph->triggers, &graph->trigger_count, index);
    if (is_smoothed)
        snw_append_index(builder, &graph->smoothed, &graph->smoothed_count, index);
}

void snw_compile_params(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_PARAM)
            compile_param(builder, &graph->records[i]);
    if (graph->info.param_count > SNW_MAX_STATES)
        snw_fault_limit(&builder->faults, NULL, "parameters", SNW_MAX_STATES);
}
