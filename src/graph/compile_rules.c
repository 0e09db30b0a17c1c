// Transitions, and which states they can reach.
#include "graph/compile.h"

#include <string.h>

// `wildcard` is the name that stands for no one state.
static snw_state *resolve_state(snw_graph_builder *b, const snw_machine *machine, const snw_record *record,
                                const char *key, const char *name, const char *wildcard, bool *valid) {
    if (name && strcmp(name, wildcard) == 0)
        return NULL;
    int32_t index = snw_name_table_find(&machine->state_names, name);
    if (index != SNW_NONE)
        return machine->states[index];
    snw_suggestion suggestion = {.wanted = name};
    if (b->fault_count < SNW_FAULTS_IN_DETAIL)
        snw_suggestion_offer_table(&suggestion, &machine->state_names);
    snw_suggestion_offer(&suggestion, wildcard);
    const char *owner = machine->owner ? machine->owner->info.name : b->graph->layers[machine->layer].name;
    if (name)
        snw_fault(b, record, key, "no state \"%s\" in %s \"%s\"%s", name, machine->owner ? "state" : "layer",
                  owner ? owner : "", snw_suggestion_text(&suggestion));
    else
        snw_fault(b, record, key, "it needs the name of a state, or \"%s\"", wildcard);
    *valid = false;
    return NULL;
}

static void compile_rule(snw_graph_builder *b, snw_machine *machine, const snw_record *record) {
    snw_graph *graph = b->graph;
    const snw_transition_desc *desc = &record->transition;
    bool valid = true;
    snw_state *from = resolve_state(b, machine, record, "from", desc->from, "*", &valid);
    snw_state *to = resolve_state(b, machine, record, "to", desc->to, "@previous", &valid);
    if (desc->at.param)
        snw_fault(b, record, "at", "it must be a number, not a parameter");
    if ((unsigned)desc->curve > SNW_CURVE_SMOOTH)
        snw_fault(b, record, "curve", "it is not a value of snw_curve");
    snw_resolve_value(b, (snw_value)SNW_LITERAL(desc->fade, 0, 0), 0, 0, SNW_MAX_STEP_SECONDS, record, "fade");
    snw_resolve_value(b, (snw_value)SNW_LITERAL(desc->offset, 0, 0), 0, 0, 1, record, "offset");
    float at = desc->at.param ? -1 : snw_resolve_value(b, desc->at, -1, 0, 1, record, "at").literal;
    snw_rule *rule = SNW_NEW(&graph->arena, snw_rule, 1);
    if (!rule)
        return;
    *rule = (snw_rule){.info = {machine->layer, machine->owner ? machine->owner->index : SNW_NONE,
                                from ? from->index : SNW_NONE, to ? to->index : SNW_NONE, desc->when, at, desc->fade,
                                desc->is_inertial},
                       .desc = desc,
                       .index = graph->info.transition_count};
    if (desc->when)
        snw_compile_condition(b, record, &rule->condition);
    if (!valid)
        return;
    SNW_APPEND(b, graph->rules, graph->info.transition_count, rule);
    if (from)
        SNW_APPEND(b, from->rules, from->rule_count, rule);
    else
        SNW_APPEND(b, machine->any_rules, machine->any_rule_count, rule);
    machine->has_inertia |= desc->is_inertial && desc->fade > 0;
    machine->has_rules = graph->has_rules = true;
}

static void reach_state(const snw_graph *graph, int32_t index, int32_t *pending, int32_t *count) {
    if (index != SNW_NONE && !graph->states[index]->is_reachable) {
        graph->states[index]->is_reachable = true;
        pending[(*count)++] = index;
    }
}

// A machine without transitions is driven from code, so only the others are worth a warning.
static void warn_of_unreachable(snw_graph_builder *b) {
    const snw_graph *graph = b->graph;
    int32_t *pending = SNW_NEW(&b->graph->arena, int32_t, graph->info.state_count), count = 0;
    if (!pending)
        return;
    for (int32_t i = 0; i < graph->info.state_count; i++)
        if (graph->states[i]->info.is_start)
            reach_state(graph, i, pending, &count);
    for (int32_t i = 0; i < graph->info.transition_count; i++)
        if (graph->rules[i]->info.from == SNW_NONE)
            reach_state(graph, graph->rules[i]->info.to, pending, &count);
    while (count > 0) {
        const snw_state *state = graph->states[pending[--count]];
        for (int32_t i = 0; i < state->rule_count; i++)
            reach_state(graph, state->rules[i]->info.to, pending, &count);
    }
    for (int32_t i = 0; i < graph->info.state_count; i++)
        if (!graph->states[i]->is_reachable && graph->states[i]->machine->has_rules)
            snw_caution(b, graph->states[i]->root->record,
                        "this state is unreachable: no transition leads to it, so only code can play it");
}

void snw_compile_rules(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    int32_t before = b->fault_count;
    for (int32_t i = 0, count = 0; i < graph->record_count && !graph->arena.failed; i++) {
        const snw_record *record = &graph->records[i];
        if (record->type != SNW_RECORD_TRANSITION)
            continue;
        if (++count > SNW_MAX_STATES) {
            snw_fault_limit(b, record, "transitions", SNW_MAX_STATES);
            return;
        }
        const snw_node *parent = record->parent >= 0 && record->parent < i ? b->nodes[record->parent] : NULL;
        if (parent && parent->machine)
            compile_rule(b, parent->machine, record);
        else if (b->fault_count == 0)
            snw_fault(b, record, NULL, "its parent is not a layer or a machine");
    }
    if (b->fault_count == before && !graph->arena.failed)
        warn_of_unreachable(b);
}
