// Turning the names in descriptors into indices, with a suggestion for one that is wrong.
#include "graph/compile/compiler.h"

#include "core/number.h"

int32_t snw_resolve_name(snw_graph_builder *builder, const snw_name_table *names, const char *name, const char *kind,
                         const snw_record *record, const char *key) {
    if (!name) {
        snw_fault(&builder->faults, record, key, "it needs the name of a %s", kind);
        return SNW_NONE;
    }
    int32_t index = snw_name_table_find(names, name);
    if (index != SNW_NONE)
        return index;
    snw_suggestion suggestion = {.wanted = name};
    if (snw_wants_detail(&builder->faults))
        snw_suggestion_offer_table(&suggestion, names);
    snw_fault(&builder->faults, record, key, "no %s \"%s\"%s", kind, name, snw_suggestion_text(&suggestion));
    return SNW_NONE;
}

int32_t snw_resolve_joint(snw_graph_builder *builder, const char *name, const snw_record *record, const char *key) {
    const snw_skeleton *skeleton = builder->graph->skeleton;
    int32_t joint = snw_skeleton_find_joint(skeleton, name);
    if (joint != SNW_NONE)
        return joint;
    snw_suggestion suggestion = {.wanted = name};
    const char *hint = snw_wants_detail(&builder->faults) ? snw_suggest_joint(skeleton, &suggestion) : "";
    snw_fault(&builder->faults, record, key, "no joint \"%s\"%s", name ? name : "", hint);
    return SNW_NONE;
}

bool snw_claim_name(snw_graph_builder *builder, snw_name_table *names, const char *name, int32_t index,
                    const snw_record *record) {
    if (!name || !*name) {
        snw_fault(&builder->faults, record, NULL, "it needs a name");
        return false;
    }
    if (snw_name_table_find(names, name) != SNW_NONE) {
        snw_fault(&builder->faults, record, NULL, "the name \"%s\" is used twice", name);
        return false;
    }
    return snw_name_table_add(names, &builder->graph->arena, name, index);
}

bool snw_check_range(snw_graph_builder *builder, float value, snw_value_range range, const snw_record *record,
                     const char *key) {
    if (value >= range.low && value <= range.high)
        return true;
    snw_fault(&builder->faults, record, key, "%g is not from %g to %g", (double)value, (double)range.low,
              (double)range.high);
    return false;
}

snw_operand snw_resolve_number(snw_graph_builder *builder, const char *param, const snw_record *record,
                               const char *key) {
    const snw_graph *graph = builder->graph;
    if (!param)
        return snw_literal_operand(0);
    int32_t index = snw_resolve_name(builder, &graph->param_names, param, "parameter", record, key);
    if (index == SNW_NONE)
        return snw_literal_operand(0);
    snw_param_type type = graph->params[index].info.type;
    if (type != SNW_PARAM_FLOAT && type != SNW_PARAM_BOOL)
        snw_fault(&builder->faults, record, key, "parameter \"%s\" is a %s, but this needs a number", param,
                  type == SNW_PARAM_VEC3 ? "vector" : "trigger");
    return (snw_operand){.at = graph->params[index].value_at};
}

snw_operand snw_resolve_value(snw_graph_builder *builder, snw_value value, snw_value_range range,
                              const snw_record *record, const char *key) {
    if (value.param)
        return snw_resolve_number(builder, value.param, record, key);
    if (value.is_literal && snw_check_range(builder, value.literal.x, range, record, key))
        return snw_literal_operand(value.literal.x);
    return snw_literal_operand(1);
}

int32_t snw_resolve_mask(snw_graph_builder *builder, const char *name, const snw_record *record) {
    return name ? snw_resolve_name(builder, &builder->mask_names, name, "mask", record, "mask") : SNW_NONE;
}

float snw_mask_at_root(const snw_graph_builder *builder, int32_t mask) {
    // A mask that has faults of its own is not made.
    if (mask == SNW_NONE || !builder->graph->masks[mask])
        return 1;
    return snw_mask_weight(builder->graph->masks[mask], builder->root_joint);
}

void snw_widen_slider(snw_graph_builder *builder, const char *param, float value) {
    int32_t index = snw_name_table_find(&builder->graph->param_names, param);
    if (index == SNW_NONE || !snw_is_usable(value))
        return;
    snw_param_info *info = &builder->graph->params[index].info;
    info->low = SNW_MIN(info->low, value);
    info->high = SNW_MAX(info->high, value);
}
