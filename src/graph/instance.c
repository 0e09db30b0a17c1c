// Walking an instance's trees, adding entries to an instance's bytes, and removing them.
#include "graph/instance.h"

#include "core/assert.h"

#include <string.h>

_Static_assert(sizeof(snw_playhead) == 24 && sizeof(snw_fade_entry) == 16 && sizeof(snw_fade_stack) == 32 &&
                   sizeof(snw_instance_header) == 32 && sizeof(snw_command) == 12,
               "no compiler may add padding, or snapshots would differ between CPUs");

uint8_t *snw_stack_end(const snw_graph *graph, const snw_fade_stack *stack) {
    return snw_entry_tree(graph, stack, stack->count);
}

static void visit_tree(const snw_graph *graph, snw_playing playing, snw_tree_fn *visit, void *user) {
    visit(user, playing);
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
        snw_visit_trees(graph, inner.stack, visit, user);
}

void snw_visit_trees(const snw_graph *graph, const snw_fade_stack *stack, snw_tree_fn *visit, void *user) {
    for (int32_t e = 0; e < stack->count; e++) {
        snw_playing playing = snw_playing_at(graph, stack, e);
        visit_tree(graph, playing, visit, user);
        if (snw_has_start_tree(playing.entry)) {
            playing.tree = snw_tree_end(graph, playing.state, playing.tree);
            visit_tree(graph, playing, visit, user);
        }
    }
}

// Moves all that lies from `from` on, within or after a layer's stack, by so many bytes. What is freed becomes zeros.
static void shift_bytes(const snw_animator *animator, int32_t layer, uint8_t *from, ptrdiff_t distance) {
    snw_instance_header *header = snw_header(animator);
    uint8_t *end = animator->bytes + header->stacks_end;
    // The pools were sized for the worst case, and no fade begins without room. If this fires, the two disagree.
    SNW_ASSERT(header->stacks_end + distance <= animator->graph->commands_at);
    SNW_ASSERT(from <= end && distance % SNW_TREE_ALIGNMENT == 0);
    memmove(from + distance, from, (size_t)(end - from));
    if (distance > 0)
        memset(from, 0, (size_t)distance);
    else
        memset(end + distance, 0, (size_t)-distance);

    header->stacks_end += (int32_t)distance;
    for (int32_t later = layer + 1; later < animator->graph->info.layer_count; later++)
        snw_layer_data_of(animator, later)->stack_at += (int32_t)distance;
}

snw_playing snw_add_entry(const snw_animator *animator, snw_fade_stack *stack, const snw_state *state) {
    SNW_ASSERT(stack->count < SNW_MAX_FADES);
    const snw_graph *graph = animator->graph;
    shift_bytes(animator, state->info.layer, snw_stack_end(graph, stack), state->fresh_size);
    shift_bytes(animator, state->info.layer, snw_first_tree(stack), sizeof(snw_fade_entry));
    stack->entries[stack->count].state = (int16_t)state->index;
    stack->count++;
    return snw_current(graph, stack);
}

void snw_remove_entries(const snw_animator *animator, snw_fade_stack *stack, int32_t first, int32_t count) {
    SNW_ASSERT(first >= 0 && count > 0 && first + count <= stack->count);
    const snw_graph *graph = animator->graph;
    int32_t layer = snw_stack_machine(graph, stack)->layer;
    uint8_t *trees_start = snw_entry_tree(graph, stack, first);
    uint8_t *trees_end = snw_entry_tree(graph, stack, first + count);
    shift_bytes(animator, layer, trees_end, trees_start - trees_end);
    shift_bytes(animator, layer, (uint8_t *)&stack->entries[first + count], -count * (ptrdiff_t)sizeof(snw_fade_entry));
    stack->count = (uint8_t)(stack->count - count);
}

void snw_add_start_tree(const snw_animator *animator, snw_playing playing) {
    uint8_t *end = snw_tree_end(animator->graph, playing.state, playing.tree);
    shift_bytes(animator, playing.state->info.layer, end, end - playing.tree);
    memcpy(end, playing.tree, (size_t)(end - playing.tree));
}

void snw_remove_start_tree(const snw_animator *animator, snw_playing playing) {
    uint8_t *start = snw_tree_end(animator->graph, playing.state, playing.tree);
    uint8_t *end = snw_tree_end(animator->graph, playing.state, start);
    shift_bytes(animator, playing.state->info.layer, end, start - end);
}
