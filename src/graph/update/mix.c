#include "graph/update/mix.h"

#include "graph/update/fade_stack.h"

_Static_assert(sizeof(snw_mix) == sizeof(snw_shot), "a larger mix would grow every instance that has a slot");

static int32_t mix_share(const snw_mix *mix, int32_t index) {
    return mix->shares[index] & ~SNW_MIX_IS_SMOOTH;
}

bool snw_is_valid_mix(const snw_mix *mix) {
    int32_t sum = 0;
    for (int32_t i = 0; i < SNW_MAX_MIXED_CLIPS; i++) {
        if (!(mix->times[i] >= 0 && mix->times[i] <= SNW_MAX_SECONDS))
            return false;
        sum += mix_share(mix, i);
    }
    return sum <= SNW_WHOLE_MIX;
}

snw_mix_parts snw_find_mix_parts(const snw_animator *animator, const snw_node *root, const uint8_t *tree) {
    const snw_mix *mix = snw_mix_in(tree);
    snw_mix_parts parts = {.count = 0};
    int32_t left = SNW_WHOLE_MIX;
    for (int32_t i = 0; i < SNW_MAX_MIXED_CLIPS; i++) {
        int32_t share = mix_share(mix, i);
        const snw_shot_clip *clip = share > 0 ? snw_find_shot_clip(animator, mix->keys[i], root->is_difference) : NULL;
        if (!clip)
            continue;
        parts.items[parts.count++] =
            (snw_mix_part){.clip = clip, .time = snw_ticks(mix->times[i]), .weight = (float)share / SNW_WHOLE_MIX};
        left -= share;
    }
    parts.gap = (float)left / SNW_WHOLE_MIX;
    return parts;
}

static bool is_mixed_before(snw_mixed_clip a, snw_mixed_clip b) {
    if (a.clip.hash != b.clip.hash)
        return a.clip.hash < b.clip.hash;
    return a.time != b.time ? a.time < b.time : a.weight < b.weight;
}

// Returns how many have weight.
static int32_t sort_mixed_clips(const snw_mix_desc *desc, snw_mixed_clip sorted[SNW_MAX_MIXED_CLIPS]) {
    int32_t count = 0;
    for (int32_t i = 0; i < desc->clip_count; i++) {
        if (desc->clips[i].weight == 0)
            continue;
        int32_t at = count++;
        for (; at > 0 && is_mixed_before(desc->clips[i], sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = desc->clips[i];
    }
    return count;
}

// Each running total is rounded, and not each weight, so that weights which sum to 1 leave no gap.
static snw_mix make_mix(const snw_mix_desc *desc, bool is_smooth) {
    snw_mixed_clip clips[SNW_MAX_MIXED_CLIPS];
    int32_t count = sort_mixed_clips(desc, clips);
    double sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += clips[i].weight;

    snw_mix mix = {.shares = {is_smooth ? SNW_MIX_IS_SMOOTH : 0}};
    double so_far = 0;
    int64_t given = 0;
    for (int32_t i = 0; i < count; i++) {
        so_far += clips[i].weight;
        int64_t share = snw_round(so_far / SNW_MAX(sum, 1) * SNW_WHOLE_MIX) - given;
        given += share;
        mix.keys[i] = clips[i].clip.hash;
        mix.times[i] = clips[i].time;
        mix.shares[i] |= (uint16_t)share;
    }
    return mix;
}

// A timeline sets a new mix in every frame, and that must not start its fade again.
static bool takes_place_of_current(const snw_graph *graph, const snw_fade_stack *stack, float fade) {
    bool is_fading_in = stack->count > 1;
    return graph->states[snw_current_entry(stack)->state].is_mix && (is_fading_in || snw_ticks(fade) == 0);
}

void snw_enter_mix(snw_step *step, int32_t slot, const snw_mix_desc *desc) {
    const snw_animator *animator = &step->animator;
    const snw_graph *graph = animator->graph;
    snw_fade_stack *stack = snw_find_slot_stack(animator, &graph->slots[slot]);
    const snw_machine *machine = snw_stack_machine(graph, stack);
    bool is_smooth = desc->curve == SNW_CURVE_SMOOTH;
    snw_shot_requests(animator)[slot] = (snw_shot_request){0};
    if (takes_place_of_current(graph, stack, desc->fade)) {
        is_smooth = snw_mix_fades_smoothly(snw_mix_in(snw_current(graph, stack).tree));
    } else {
        snw_span span = {.is_current = true, .is_waiting = snw_is_inside_waiting_entry(animator, machine)};
        snw_change change = {.target = machine->states[SNW_SLOT_MIX],
                             .fade = desc->fade,
                             .flags = is_smooth ? SNW_ENTRY_SMOOTH : 0,
                             .cause = SNW_CAUSE_PLAY};
        step->layer = machine->layer;
        snw_enter_state(step, &span, stack, change);
    }
    *snw_mix_in(snw_current(graph, stack).tree) = make_mix(desc, is_smooth);
    snw_refresh_curves(animator);
}

static void note_mix(void *has_mix, snw_playing playing) {
    *(bool *)has_mix |= playing.state->is_mix;
}

bool snw_has_mix(const snw_animator *animator, int32_t layer) {
    bool has_mix = false;
    if (animator->graph->layers[layer].has_slots)
        snw_visit_trees(animator->graph, snw_layer_stack(animator, layer), note_mix, &has_mix);
    return has_mix;
}
