#include "graph/update/mix.h"

#include "graph/update/fade_stack.h"

_Static_assert(sizeof(snw_mix) == 72, "padding would differ between CPUs");

// Weights that are meant to sum to 1 miss it by less than this.
#define MIX_ROUNDING 1e-6f

static float mix_weight(const snw_mix *mix) {
    float sum = 0;
    for (int32_t i = 0; i < SNW_MAX_MIXED_CLIPS; i++)
        sum += mix->clips[i].weight;
    return sum;
}

bool snw_is_valid_mix(const snw_mix *mix) {
    for (int32_t i = 0; i < SNW_MAX_MIXED_CLIPS; i++) {
        const snw_mixed_clip *clip = &mix->clips[i];
        if (!(clip->weight >= 0 && clip->time >= 0 && clip->time <= SNW_MAX_SECONDS))
            return false;
    }
    return mix_weight(mix) <= 1 + MIX_ROUNDING;
}

static float mix_gap(const snw_mix *mix) {
    float gap = 1 - mix_weight(mix);
    return gap > MIX_ROUNDING ? gap : 0;
}

snw_mix_parts snw_find_mix_parts(const snw_animator *animator, const snw_node *root, const uint8_t *tree) {
    const snw_mix *mix = snw_mix_in(tree);
    snw_mix_parts parts = {.gap = mix_gap(mix)};
    for (const snw_mixed_clip *own = mix->clips; own < mix->clips + SNW_MAX_MIXED_CLIPS; own++) {
        if (own->weight == 0)
            continue;
        const snw_shot_clip *clip = snw_find_shot_clip(animator, own->clip.hash, root->is_difference);
        if (clip)
            parts.items[parts.count++] = (snw_mix_part){clip, snw_ticks(own->time), own->weight};
        else
            parts.gap += own->weight;
    }
    return parts;
}

static bool is_mixed_before(snw_mixed_clip a, snw_mixed_clip b) {
    if (a.clip.hash != b.clip.hash)
        return a.clip.hash < b.clip.hash;
    return a.time != b.time ? a.time < b.time : a.weight < b.weight;
}

static snw_mix make_mix(const snw_mix_desc *desc) {
    snw_mix mix = {.fades_smoothly = desc->curve == SNW_CURVE_SMOOTH};
    int32_t count = 0;
    for (int32_t i = 0; i < desc->clip_count; i++) {
        if (desc->clips[i].weight == 0)
            continue;
        int32_t at = count++;
        for (; at > 0 && is_mixed_before(desc->clips[i], mix.clips[at - 1]); at--)
            mix.clips[at] = mix.clips[at - 1];
        mix.clips[at] = desc->clips[i];
    }
    float sum = mix_weight(&mix);
    for (int32_t i = 0; i < count && sum > 1; i++)
        mix.clips[i].weight /= sum;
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
    snw_mix mix = make_mix(desc);
    snw_shot_requests(animator)[slot] = (snw_shot_request){0};
    if (takes_place_of_current(graph, stack, desc->fade)) {
        mix.fades_smoothly = snw_mix_in(snw_current(graph, stack).tree)->fades_smoothly;
    } else {
        snw_span span = {.is_current = true, .is_waiting = snw_is_inside_waiting_entry(animator, machine)};
        snw_change change = {.target = machine->states[SNW_SLOT_MIX],
                             .fade = desc->fade,
                             .flags = mix.fades_smoothly ? SNW_ENTRY_SMOOTH : 0,
                             .cause = SNW_CAUSE_PLAY};
        step->layer = machine->layer;
        snw_enter_state(step, &span, stack, change);
    }
    *snw_mix_in(snw_current(graph, stack).tree) = mix;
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
