// What all modifiers have in common. Each kind does the rest in its own file.
#include "graph/compile/compiler.h"

#include "core/number.h"
#include "graph/modifiers/modifier.h"

enum { MOST_ITERATIONS = 1024 };

static snw_point_operand resolve_point(snw_graph_builder *builder, snw_value value, const snw_record *record,
                                       const char *key) {
    const snw_graph *graph = builder->graph;
    snw_point_operand point = {.at = SNW_NONE, .literal = value.literal};
    int32_t index = SNW_NONE;
    if (value.param)
        index = snw_resolve_name(builder, &graph->param_names, value.param, "parameter", record, key);
    if (index != SNW_NONE) {
        point.at = graph->params[index].value_at;
        if (graph->params[index].info.type != SNW_PARAM_VEC3)
            snw_fault(&builder->faults, record, key, "parameter \"%s\" is not a vector, but this needs a point",
                      value.param);
    }
    if (snw_find_unusable(&value.literal, 3) >= 0)
        snw_fault(&builder->faults, record, key, "it is NaN or too large");
    return point;
}

void snw_reserve_history(snw_graph_builder *builder, snw_modifier *modifier, int32_t count, size_t size) {
    snw_graph *graph = builder->graph;
    modifier->history_at = SNW_MAX(graph->history_size, (int32_t)sizeof(snw_history));
    modifier->history_size = snw_capped_size((int64_t)snw_round_up((size_t)count * size, sizeof(int64_t)));
    modifier->history_count = count;
    graph->history_size = snw_capped_size((int64_t)modifier->history_at + modifier->history_size);
}

void snw_reserve_probes(snw_graph_builder *builder, snw_modifier *modifier, int32_t count) {
    snw_graph *graph = builder->graph;
    modifier->first_probe = graph->probe_count;
    modifier->probe_count = count;
    graph->probe_count += count;
    graph->probing_modifiers = graph->modifier_count;
}

void snw_check_modifier_chain(snw_graph_builder *builder, const snw_modifier *modifier, const int32_t *joints) {
    const snw_record *record = modifier->record;
    snw_error error;
    if (snw_ik_check_chain(builder->graph->skeleton, joints, record->modifier.joint_count, &error) != SNW_OK)
        snw_fault(&builder->faults, record, modifier->type->key, "%s", error.message);
}

static bool are_settings_usable(const snw_modifier_desc *desc) {
    const float sizes[] = {desc->softness,       desc->max_angle,  desc->max_joint_angle, desc->frequency,
                           desc->damping,        desc->max_step,   desc->max_tilt,        desc->max_slide,
                           desc->contact_height, desc->settle_time};
    for (int32_t i = 0; i < SNW_COUNT_OF(sizes); i++)
        if (!snw_is_usable(sizes[i]) || sizes[i] < 0)
            return false;
    const snw_vec3 vectors[] = {desc->bend, desc->forward, desc->offset, desc->gravity};
    if (snw_find_unusable(vectors, (size_t)SNW_COUNT_OF(vectors) * 3) >= 0)
        return false;
    if (desc->limit_count != 0 && !desc->limits)
        return false;
    size_t limit_floats = (size_t)SNW_MAX(desc->limit_count, 0) * (sizeof(snw_joint_limit) / sizeof(float));
    if (snw_find_unusable(desc->limits, limit_floats) >= 0)
        return false;
    return desc->iterations >= 0 && desc->iterations <= MOST_ITERATIONS;
}

// NULL if they are too few, too many or not all there.
static const int32_t *resolve_joints(snw_graph_builder *builder, const snw_modifier *modifier) {
    const snw_record *record = modifier->record;
    const snw_modifier_type *type = modifier->type;
    int32_t count = record->modifier.joint_count;
    int32_t faults_before = builder->faults.count;
    if (!type->takes_joints(count))
        snw_fault(&builder->faults, record, type->key, "it needs %s, but names %d", type->joints_wanted, count);
    int32_t *joints = SNW_NEW(&builder->graph->arena, int32_t, count);
    for (int32_t i = 0; joints && i < count; i++)
        joints[i] = snw_resolve_joint(builder, record->modifier.joints[i], record, type->key);
    return builder->faults.count == faults_before ? joints : NULL;
}

static void compile_modifier(snw_graph_builder *builder, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const snw_modifier_desc *desc = &record->modifier;
    const snw_modifier_type *type = snw_find_modifier_type(desc->kind);
    if (!type || !are_settings_usable(desc)) {
        snw_fault(&builder->faults, record, NULL, "its kind is unknown, or a setting is negative, NaN or too large");
        return;
    }
    snw_modifier *modifier = SNW_PUSH(&graph->arena, snw_modifier, graph->modifiers, graph->modifier_count);
    if (!modifier)
        return;
    *modifier = (snw_modifier){.type = type, .record = record};
    modifier->weight = snw_resolve_value(builder, desc->weight, SNW_UNIT_RANGE, record, "weight");
    modifier->target = resolve_point(builder, desc->target, record, "target");
    modifier->pole = resolve_point(builder, desc->pole, record, "pole");
    bool has_target = desc->target.param || desc->target.is_literal;
    if (type->list_goals && !has_target)
        snw_fault(&builder->faults, record, "target", "it needs a point, or the name of a vector parameter");
    modifier->joints = resolve_joints(builder, modifier);
    modifier->joint_count = desc->joint_count;
    if (modifier->joints)
        type->compile(builder, modifier, desc, modifier->joints);
}

void snw_compile_modifiers(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_MODIFIER)
            compile_modifier(builder, &graph->records[i]);
}
