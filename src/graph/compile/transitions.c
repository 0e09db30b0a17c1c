// Transitions, and which states they can reach.
#include "graph/compile/compiler.h"

#include <string.h>

// One end of a transition.
typedef struct transition_end {
    snw_state *state; // NULL for the wildcard
    bool is_valid;
} transition_end;

// `wildcard` is the name that stands for no one state.
static transition_end resolve_end(snw_graph_builder *builder, const snw_machine *machine, const snw_record *record,
                                  const char *key, const char *name, const char *wildcard) {
    if (!name) {
        snw_fault(&builder->faults, record, key, "it needs the name of a state, or \"%s\"", wildcard);
        return (transition_end){.is_valid = false};
    }
    if (strcmp(name, wildcard) == 0)
        return (transition_end){.is_valid = true};
    int32_t index = snw_name_table_find(&machine->state_names, name);
    if (index != SNW_NONE)
        return (transition_end){.state = machine->states[index], .is_valid = true};

    snw_suggestion suggestion = {.wanted = name};
    if (snw_wants_detail(&builder->faults))
        snw_suggestion_offer_table(&suggestion, &machine->state_names);
    snw_suggestion_offer(&suggestion, wildcard);
    const char *owner = machine->owner ? machine->owner->info.name : builder->graph->layers[machine->layer].name;
    snw_fault(&builder->faults, record, key, "no state \"%s\" in %s \"%s\"%s", name, machine->owner ? "state" : "layer",
              owner ? owner : "", snw_suggestion_text(&suggestion));
    return (transition_end){.is_valid = false};
}

static int32_t index_or_none(const snw_state *state) {
    return state ? state->index : SNW_NONE;
}

// The phase that it waits for, or -1.
static float check_settings(snw_graph_builder *builder, const snw_record *record) {
    const snw_transition_desc *desc = &record->transition;
    if (desc->at.param)
        snw_fault(&builder->faults, record, "at", "it must be a number, not a parameter");
    if ((unsigned)desc->curve > SNW_CURVE_SMOOTH)
        snw_fault(&builder->faults, record, "curve", "it is not a value of snw_curve");
    if ((unsigned)desc->restart > SNW_NO)
        snw_fault(&builder->faults, record, "restart", "it is not a value of snw_choice");
    snw_check_range(builder, desc->fade, (snw_value_range){0, SNW_MAX_STEP_SECONDS}, record, "fade");
    snw_check_range(builder, desc->offset, SNW_UNIT_RANGE, record, "offset");
    if (desc->at.param || !desc->at.is_literal)
        return -1;
    snw_check_range(builder, desc->at.literal.x, SNW_UNIT_RANGE, record, "at");
    return desc->at.literal.x;
}

static void compile_transition(snw_graph_builder *builder, snw_machine *machine, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const snw_transition_desc *desc = &record->transition;
    transition_end from = resolve_end(builder, machine, record, "from", desc->from, "*");
    transition_end to = resolve_end(builder, machine, record, "to", desc->to, "@previous");
    float phase = check_settings(builder, record);
    snw_transition *transition = SNW_NEW(&graph->arena, snw_transition, 1);
    if (!transition)
        return;
    *transition = (snw_transition){.info = {.layer = machine->layer,
                                            .parent = index_or_none(machine->owner),
                                            .from = index_or_none(from.state),
                                            .to = index_or_none(to.state),
                                            .when = desc->when,
                                            .at = phase,
                                            .fade = desc->fade,
                                            .is_inertial = desc->is_inertial},
                                   .record = record,
                                   .machine = machine,
                                   .index = graph->info.transition_count};
    if (desc->when)
        snw_compile_condition(builder, machine, record, &transition->condition);
    if (!from.is_valid || !to.is_valid)
        return;
    if (phase >= 0 && from.state && from.state->root->kind == SNW_NODE_MATCH)
        snw_caution(&builder->faults, record, "a match node has no phase, so \"at\" waits for nothing; use \"when\"");

    snw_publish_index(builder, record, transition->index);
    SNW_APPEND(builder, graph->transitions, graph->info.transition_count, transition);
    if (from.state)
        SNW_APPEND(builder, from.state->transitions, from.state->transition_count, transition);
    else
        SNW_APPEND(builder, machine->any_transitions, machine->any_transition_count, transition);
    if (phase >= 0 && from.state)
        from.state->waits_for_a_phase = true;
    else if (phase >= 0)
        machine->waits_for_a_phase = true;
    machine->has_inertia |= desc->is_inertial && desc->fade > 0;
    machine->has_transitions = true;
    graph->layers[machine->layer].has_transitions = true;
}

typedef struct state_search {
    snw_graph *graph;
    int32_t *pending;
    int32_t count;
} state_search;

static void reach_state(state_search *search, int32_t index) {
    if (index == SNW_NONE || search->graph->states[index].is_reachable)
        return;
    search->graph->states[index].is_reachable = true;
    search->pending[search->count++] = index;
}

static void warn_of_unreachable_states(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    state_search search = {.graph = graph, .pending = SNW_NEW(&graph->arena, int32_t, graph->info.state_count)};
    if (!search.pending)
        return;
    for (int32_t i = 0; i < graph->info.state_count; i++)
        if (graph->states[i].info.is_start)
            reach_state(&search, i);
    for (int32_t i = 0; i < graph->info.transition_count; i++)
        if (graph->transitions[i]->info.from == SNW_NONE)
            reach_state(&search, graph->transitions[i]->info.to);
    while (search.count > 0) {
        const snw_state *state = &graph->states[search.pending[--search.count]];
        for (int32_t i = 0; i < state->transition_count; i++)
            reach_state(&search, state->transitions[i]->info.to);
    }

    // A machine without transitions is driven from code, so only the others are worth a warning.
    for (int32_t i = 0; i < graph->info.state_count; i++)
        if (!graph->states[i].is_reachable && graph->states[i].machine->has_transitions)
            snw_caution(&builder->faults, graph->states[i].root->record,
                        "this state is unreachable: no transition leads to it, so only code can play it");
}

void snw_compile_transitions(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    int32_t faults_before = builder->faults.count;
    int32_t count = 0;
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++) {
        const snw_record *record = &graph->records[i];
        if (record->kind != SNW_RECORD_TRANSITION)
            continue;
        if (++count > SNW_MAX_STATES) {
            snw_fault_limit(&builder->faults, record, "transitions", SNW_MAX_STATES);
            return;
        }
        const snw_node *parent = snw_parent_node(builder, record);
        if (parent && parent->machine && parent->kind == SNW_NODE_MACHINE)
            compile_transition(builder, parent->machine, record);
        else if (builder->faults.count == 0) // else the parent may be a machine that did not compile
            snw_fault(&builder->faults, record, NULL, "its parent is not a layer or a machine");
    }
    if (builder->faults.count == faults_before && !snw_is_out_of_memory(builder))
        warn_of_unreachable_states(builder);
}
