#include "graph/update/choice.h"

#include "graph/update/update.h"

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

uint64_t snw_draw_from_seed(const snw_animator *animator) {
    return scramble(snw_choices_of(animator)->seed);
}

static uint32_t position_of(const snw_state *state) {
    uint32_t position = 0;
    while (state->machine->states[position] != state)
        position++;
    return position;
}

void snw_set_choice_seed(const snw_animator *animator, uint64_t seed) {
    snw_choices *choices = snw_choices_of(animator);
    if (!choices)
        return;
    choices->seed = seed;
    if (snw_header(animator)->is_new)
        snw_resolve_instance(animator);
}

const snw_state *snw_next_choice(const snw_animator *animator, const snw_machine *machine, const snw_state *current) {
    const snw_choices *choices = snw_choices_of(animator);
    snw_last_choice last = choices->last[machine->choice];
    uint64_t draw = scramble(scramble(choices->seed) + ((uint64_t)(machine->choice + 1) << 32 | last.count));
    uint32_t count = (uint32_t)machine->state_count;
    if (!current && last.count == 0)
        return machine->states[draw % count];
    uint64_t avoided = current ? position_of(current) : last.option;
    return machine->states[(avoided + 1 + draw % (count - 1)) % count];
}

void snw_note_choice(const snw_animator *animator, const snw_state *chosen) {
    snw_last_choice *last = &snw_choices_of(animator)->last[chosen->machine->choice];
    last->count = last->count % UINT32_MAX + 1;
    last->option = position_of(chosen);
}

void snw_forget_choices(const snw_animator *animator, int32_t layer) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->chooser_count; i++)
        if (graph->choosers[i]->layer == layer)
            snw_choices_of(animator)->last[i] = (snw_last_choice){0};
}
