// The layers' part of a pose program. The stack's first pose gathers them, from the bottom up.
#include "graph/update/emit.h"

#include "graph/update/mix.h"

#include <string.h>

SNW_INLINE bool is_empty_stack(const snw_graph *graph, const snw_fade_stack *stack) {
    return stack->count == 1 && graph->states[stack->entries[0].state].root->kind == SNW_NODE_EMPTY;
}

// `root` is that of the stack's only state, or NULL if it has several.
SNW_INLINE bool plays_nothing(const snw_graph *graph, const snw_fade_stack *stack, const snw_node *root) {
    if (root && root->kind == SNW_NODE_SLOT)
        return is_empty_stack(graph, snw_nested_stack(graph, root->machine, snw_first_tree(stack)));
    return root && root->kind == SNW_NODE_EMPTY;
}

SNW_INLINE void emit_layer_stack(snw_emitter *emitter, const snw_fade_stack *stack, const snw_node *root) {
    const snw_moment now = {.later = 0};
    emitter->measured_count = 0;
    if (root) // as it nearly always is
        snw_emit_node(emitter, root, (const uint8_t *)&stack->entries[1], now);
    else
        snw_emit_stack(emitter, stack, now);
}

SNW_INLINE const snw_node *only_root(const snw_graph *graph, const snw_fade_stack *stack) {
    return stack->count == 1 ? graph->states[stack->entries[0].state].root : NULL;
}

// Narrowing only leaves out joints that the layer would not change, which saves nothing in a program that is taken.
SNW_INLINE bool narrow_to(const snw_emitter *emitter, const snw_graph *graph, int32_t layer) {
    bool is_narrow = graph->coverage.is_layer_narrow[layer] && !emitter->is_whole && !emitter->program->take;
    if (is_narrow)
        snw_program_add(emitter->program, SNW_OP_NARROW)->narrow.layer = layer;
    return is_narrow;
}

// Blends the layers from `first` up over the pose that is on the stack.
SNW_NOINLINE void emit_upper_layers(snw_emitter *emitter, int32_t first) {
    const snw_graph *graph = emitter->animator.graph;
    const snw_layer_data *data = snw_layer_data_of(&emitter->animator, first);
    for (int32_t i = first; i < graph->info.layer_count; i++, data++) {
        const snw_fade_stack *stack = SNW_AT(snw_fade_stack, emitter->animator.bytes, data->stack_at);
        const snw_node *root = only_root(graph, stack);
        if (data->weight == 0 || plays_nothing(graph, stack, root))
            continue;
        emitter->layer = i;
        bool is_narrow = narrow_to(emitter, graph, i);
        emit_layer_stack(emitter, stack, root);
        const snw_layer *layer = &graph->layers[i];
        snw_op *op =
            snw_emit_combine(emitter, layer->is_additive ? SNW_OP_ADD : SNW_OP_LERP, data->weight, layer->mask);
        op->combine.in_model_space = layer->in_model_space;
        if (is_narrow)
            snw_program_add(emitter->program, SNW_OP_UNNARROW);
    }
}

SNW_INLINE void emit_layers(snw_emitter *emitter) {
    const snw_graph *graph = emitter->animator.graph;
    if (!snw_stands_alone(graph, graph->layers, snw_layer_data_of(&emitter->animator, 0)->weight)) {
        snw_program_add(emitter->program, SNW_OP_REST);
        emit_upper_layers(emitter, 0);
        return;
    }
    const snw_fade_stack *stack = SNW_AT(snw_fade_stack, emitter->animator.bytes, graph->stacks_at);
    emitter->layer = 0;
    bool is_narrow = narrow_to(emitter, graph, 0);
    emit_layer_stack(emitter, stack, only_root(graph, stack));
    if (is_narrow)
        snw_program_add(emitter->program, SNW_OP_WIDEN);
    if (graph->info.layer_count > 1)
        emit_upper_layers(emitter, 1);
}

SNW_NOINLINE void emit_mixed_layers(snw_emitter *emitter) {
    snw_set_mix mix = snw_find_set_mix(&emitter->animator);
    emitter->mix = &mix;
    emit_layers(emitter);
    emitter->mix = NULL;
}

void snw_emit_instance(snw_emitter *emitter) {
    if (snw_header(&emitter->animator)->pending & SNW_SET_IS_FADING)
        emit_mixed_layers(emitter);
    else
        emit_layers(emitter);
}

bool snw_needs_whole_level(const snw_animator *animator) {
    if (animator->graph->info.slot_count > 0 && snw_has_slot_clips(animator))
        return true;
    if (snw_current_set(animator)->library_indices)
        return true;
    snw_set_mix mix = snw_find_set_mix(animator);
    for (int32_t i = 0; i < mix.count; i++)
        if (mix.sets[i]->library_indices)
            return true;
    return false;
}

typedef struct growing_search {
    const snw_animator *animator;
    uint8_t *growing;
} growing_search;

static void add_growing_of_clip(const growing_search *search, const snw_shot_clip *clip) {
    if (clip)
        snw_add_growing(clip->member.clip, search->animator->graph->skeleton->group_count, search->growing);
}

static void add_growing_of_slot(void *user, snw_playing playing) {
    const growing_search *search = user;
    if (!playing.state->root->is_difference)
        return;
    if (playing.state->is_shot)
        add_growing_of_clip(search, snw_clip_of_shot(search->animator, playing));
    if (playing.state->is_mix) {
        snw_mix_parts parts = snw_find_mix_parts(search->animator, playing.state->root, playing.tree);
        for (int32_t i = 0; i < parts.count; i++)
            add_growing_of_clip(search, parts.items[i].clip);
    }
}

static void add_growing_of_set(const snw_graph *graph, const snw_clip_set *set, uint8_t *growing) {
    for (int32_t i = 0; set->has_growing && i < graph->clip_count; i++)
        snw_add_growing(set->clips[i], graph->skeleton->group_count, growing);
}

void snw_find_whole_growing(const snw_animator *animator, uint8_t *growing) {
    const snw_graph *graph = animator->graph;
    memcpy(growing, graph->coverage.joints[SNW_WHOLE_LEVEL].growing, (size_t)graph->skeleton->group_count);
    add_growing_of_set(graph, animator->set, growing);
    snw_set_mix mix = snw_find_set_mix(animator);
    for (int32_t i = 0; i < mix.count; i++)
        add_growing_of_set(graph, mix.sets[i]->set, growing);
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (graph->layers[i].has_slots)
            snw_visit_trees(graph, snw_layer_stack(animator, i), add_growing_of_slot,
                            &(growing_search){animator, growing});
}
