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

int32_t snw_resolve_state(snw_graph_builder *builder, const char *layer, const char *name, const snw_record *record) {
    const snw_graph *graph = builder->graph;
    if (layer) {
        int32_t index = snw_resolve_name(builder, &graph->layer_names, layer, "layer", record, "when");
        if (index == SNW_NONE)
            return SNW_NONE;
        return snw_resolve_name(builder, &graph->layers[index].state_names, name, "state", record, "when");
    }

    int32_t found = SNW_NONE;
    snw_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        int32_t state = snw_name_table_find(&graph->layers[i].state_names, name);
        if (state != SNW_NONE && found != SNW_NONE) {
            snw_fault(&builder->faults, record, "when",
                      "several layers have a state \"%s\"; say which, as in state(%s, %s)", name,
                      graph->layers[i].name ? graph->layers[i].name : "", name);
            return SNW_NONE;
        }
        found = SNW_MAX(found, state);
    }
    if (found != SNW_NONE)
        return found;
    for (int32_t i = 0; i < graph->info.layer_count && snw_wants_detail(&builder->faults); i++)
        snw_suggestion_offer_table(&suggestion, &graph->layers[i].state_names);
    snw_fault(&builder->faults, record, "when", "no state \"%s\"%s", name, snw_suggestion_text(&suggestion));
    return SNW_NONE;
}

static void list_windows(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->clip_count; i++) {
        const snw_clip *clip = graph->clips[i].record->clip.clip;
        const snw_clip_info *info = clip ? snw_clip_data(clip) : NULL;
        for (int32_t e = 0; info && e < info->event_count; e++)
            if (info->events[e].duration > 0)
                snw_name_table_add(&builder->window_names, &graph->arena, info->events[e].name, i);
    }
    builder->has_listed_windows = true;
}

// A shot may bring a window that the graph's own clips lack, so with a slot only a likely slip is worth a word.
void snw_check_window(snw_graph_builder *builder, const char *name, const snw_record *record) {
    if (!builder->has_listed_windows)
        list_windows(builder);
    if (snw_name_table_find(&builder->window_names, name) != SNW_NONE)
        return;
    snw_suggestion suggestion = {.wanted = name};
    if (snw_wants_detail(&builder->faults))
        snw_suggestion_offer_table(&suggestion, &builder->window_names);
    const char *hint = snw_suggestion_text(&suggestion);
    if (builder->graph->info.slot_count == 0)
        snw_fault(&builder->faults, record, "when", "no clip has an event \"%s\" with a duration%s", name, hint);
    else if (suggestion.is_close)
        snw_caution(&builder->faults, record, "only a shot could open a window \"%s\"%s", name, hint);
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

int32_t snw_resolve_param(snw_graph_builder *builder, const char *name, const snw_record *record, const char *key) {
    const snw_graph *graph = builder->graph;
    int32_t index = snw_graph_find_param(graph, name);
    if (index != SNW_NONE)
        return index;
    snw_suggestion suggestion = {.wanted = name};
    if (snw_wants_detail(&builder->faults)) {
        snw_suggestion_offer_table(&suggestion, &graph->param_names);
        snw_suggestion_offer_table(&suggestion, &graph->curve_names);
    }
    snw_fault(&builder->faults, record, key, "no parameter %s\"%s\"%s", graph->info.curve_count > 0 ? "or curve " : "",
              name, snw_suggestion_text(&suggestion));
    return SNW_NONE;
}

snw_operand snw_resolve_number(snw_graph_builder *builder, const char *param, const snw_record *record,
                               const char *key) {
    const snw_graph *graph = builder->graph;
    if (!param)
        return snw_literal_operand(0);
    int32_t curve_at = snw_read_curve(builder, param);
    if (curve_at != SNW_NONE)
        return (snw_operand){.at = curve_at};
    int32_t index = snw_resolve_param(builder, param, record, key);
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
