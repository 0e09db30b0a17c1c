// The layers' part of a pose program. The stack's first pose gathers them, from the bottom up.
#include "graph/update/emit.h"

#include "graph/update/shot.h"

static bool plays_nothing(const snw_graph *graph, const snw_fade_stack *stack) {
    if (stack->count != 1)
        return false;
    const snw_state *state = &graph->states[stack->entries[0].state];
    if (state->root->kind == SNW_NODE_SLOT && state->root->machine)
        return plays_nothing(graph, snw_nested_at(graph, state, snw_first_tree(stack), 0));
    return state->root->kind == SNW_NODE_EMPTY;
}

static void emit_layer(snw_emitter *emitter, const snw_fade_stack *stack, float weight, bool stands_alone) {
    const snw_layer *layer = &emitter->animator.graph->layers[emitter->layer];
    bool is_narrow = !emitter->is_whole && emitter->animator.graph->coverage.is_layer_narrow[emitter->layer];
    if (is_narrow)
        snw_program_add(emitter->program, SNW_OP_NARROW)->narrow.layer = emitter->layer;
    const snw_moment now = {.later = 0};
    emitter->measured_count = 0;
    if (stack->count == 1) // as it nearly always is
        snw_emit_node(emitter, emitter->animator.graph->states[stack->entries[0].state].root, snw_first_tree(stack),
                      now);
    else
        snw_emit_stack(emitter, stack, now);
    if (!stands_alone) {
        snw_op *op = snw_emit_combine(emitter, layer->is_additive ? SNW_OP_ADD : SNW_OP_LERP, weight, layer->mask);
        op->combine.in_model_space = layer->in_model_space;
    }
    if (is_narrow)
        snw_program_add(emitter->program, stands_alone ? SNW_OP_WIDEN : SNW_OP_UNNARROW);
}

bool snw_needs_whole_level(const snw_animator *animator) {
    if (animator->graph->info.slot_count > 0 && snw_has_shots(animator))
        return true;
    if (snw_current_set(animator)->library_indices)
        return true;
    snw_set_mix mix = snw_find_set_mix(animator);
    for (int32_t i = 0; i < mix.count; i++)
        if (mix.sets[i]->library_indices)
            return true;
    return false;
}

void snw_emit_instance(snw_emitter *emitter) {
    const snw_animator animator = emitter->animator;
    const snw_graph *graph = animator.graph;
    emitter->listed_set = snw_current_set(&animator);
    snw_set_mix mix;
    if (snw_header(&animator)->pending & SNW_SET_IS_FADING) {
        mix = snw_find_set_mix(&animator);
        emitter->mix = &mix;
    }
    emitter->variant = (uint64_t)emitter->listed_set->key << 2 | (emitter->mix ? 2U : 0U) | emitter->is_whole;

    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_fade_stack *stack = snw_layer_stack(&animator, i);
        float weight = snw_layer_data_of(&animator, i)->weight;
        bool stands_alone = snw_stands_alone(graph, &graph->layers[i], weight);
        if (i == 0 && !stands_alone)
            snw_program_add(emitter->program, SNW_OP_REST);
        emitter->layer = i;
        if (stands_alone || (weight != 0 && !plays_nothing(graph, stack)))
            emit_layer(emitter, stack, weight, stands_alone);
    }
    emitter->mix = NULL;
}
