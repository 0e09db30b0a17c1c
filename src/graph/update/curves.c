// Blending a curve by the weights of the clips that are playing. It needs their times, and no pose.
#include "graph/nodes/node.h"
#include "graph/update/fade_stack.h"
#include "graph/update/mix.h"
#include "graph/update/set_change.h"

#include "asset/clip.h"

// Each field is a sum over the clips and empty nodes of a part of the graph, by their weights.
typedef struct curve_blend {
    float value;
    float keyed; // the weight of the clips that have the curve
    float gap;   // and of what lets the layers below show
} curve_blend;

typedef struct curve_walk {
    const snw_animator *animator;
    snw_set_mix mix;
    uint64_t name;
} curve_walk;

static void add_blend(curve_blend *sum, curve_blend part, float weight) {
    sum->value += part.value * weight;
    sum->keyed += part.keyed * weight;
    sum->gap += part.gap * weight;
}

// The last that is not later, or else the first. A take's keys are seldom in the cache, so a long list is searched in
// quarters, whose three loads do not wait for one another.
static const snw_curve_key *find_curve_key(const snw_clip_curve *curve, float seconds) {
    const snw_curve_key *key = curve->keys;
    size_t count = (size_t)curve->key_count;
    for (size_t part = count / 4; part > 0; part = count / 4) {
        size_t passed = (size_t)(key[part].time <= seconds) + (size_t)(key[2 * part].time <= seconds) +
                        (size_t)(key[3 * part].time <= seconds);
        key += passed * part;
        count -= 3 * part;
    }
    for (; count > 1; count -= count / 2)
        if (key[count / 2].time <= seconds)
            key += count / 2;
    return key;
}

static float sample_curve(const snw_clip_curve *curve, float seconds) {
    const snw_curve_key *key = find_curve_key(curve, seconds);
    if (seconds <= key->time || key == &curve->keys[curve->key_count - 1])
        return key->value;
    float u = (seconds - key->time) / (key[1].time - key->time);
    return key->value + (key[1].value - key->value) * u;
}

static curve_blend member_curve(const curve_walk *walk, const snw_member *member, snw_playhead head) {
    const snw_timed_clip *clip = member->clip;
    for (int32_t i = 0; i < clip->clip->info.curve_count; i++) {
        if (clip->curve_ids[i].hash != walk->name)
            continue;
        float seconds = (float)snw_seconds(snw_member_time(member, &head, (snw_moment){.later = 0}));
        return (curve_blend){.value = sample_curve(&clip->clip->info.curves[i], seconds), .keyed = 1};
    }
    return (curve_blend){.value = 0};
}

static curve_blend mixed_member_curve(const curve_walk *walk, const snw_member *member, snw_playhead head) {
    curve_blend sum = {.value = 0};
    add_blend(&sum, member_curve(walk, member, head), walk->mix.own_weight);
    for (int32_t i = 0; i < walk->mix.count; i++) {
        const snw_member *old = &walk->mix.sets[i]->set->members[member->node->member];
        add_blend(&sum, member_curve(walk, old, snw_convert_playhead(member->clock, old->clock, head)),
                  walk->mix.weights[i]);
    }
    return sum;
}

static curve_blend slot_mix_curve(const curve_walk *walk, snw_playing playing) {
    snw_mix_parts parts = snw_find_mix_parts(walk->animator, playing.state->root, playing.tree);
    curve_blend sum = {.gap = parts.gap};
    for (const snw_mix_part *part = parts.items; part < parts.items + parts.count; part++)
        add_blend(&sum, member_curve(walk, &part->clip->member, (snw_playhead){.position = part->time}), part->weight);
    return sum;
}

static curve_blend entries_curve(const curve_walk *walk, const snw_fade_stack *stack, int32_t top);

static curve_blend tree_curve(const curve_walk *walk, snw_playing playing) {
    const snw_state *state = playing.state;
    snw_clock_list clocks = snw_clocks_of(walk->animator, playing);
    if (state->is_mix)
        return slot_mix_curve(walk, playing);
    if (state->is_shot && clocks.count == 0)
        return (curve_blend){.gap = 1};
    if (state->is_shot)
        return member_curve(walk, clocks.items->members, snw_shot_in(playing.tree)->head);

    curve_blend sum = {.value = 0};
    for (int32_t i = 0; i < state->gap_count; i++)
        sum.gap += state->gaps[i]->is_difference ? 0 : snw_event_weight(state->gaps[i], playing.tree);
    for (const snw_clock *clock = clocks.items; clock < clocks.items + clocks.count; clock++) {
        for (const snw_member *member = clock->members; member < clock->members + clock->member_count; member++) {
            float weight = snw_event_weight(member->node, playing.tree);
            if (weight != 0)
                add_blend(&sum, mixed_member_curve(walk, member, *snw_playhead_in(clock, playing.tree)), weight);
        }
    }
    const snw_graph *graph = walk->animator->graph;
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
        add_blend(&sum, entries_curve(walk, inner.stack, snw_fading_count(inner.stack) - 1),
                  snw_event_weight(inner.machine->node, playing.tree));
    return sum;
}

// Of the entries up to `top`. An inertial fade eases from its frozen source's value, as the pose does.
static curve_blend entries_curve(const curve_walk *walk, const snw_fade_stack *stack, int32_t top) {
    curve_blend own = tree_curve(walk, snw_playing_at(walk->animator->graph, stack, top));
    if (top == 0)
        return own;
    bool is_inertial = snw_entry_is(&stack->entries[top], SNW_ENTRY_INERTIAL);
    float amount = is_inertial ? 1 - snw_find_inertia_left(stack, top, 0).offset : snw_fade_amount(stack, top, 0);
    curve_blend sum = {.value = 0};
    add_blend(&sum, own, amount);
    add_blend(&sum, entries_curve(walk, stack, top - 1), 1 - amount);
    return sum;
}

float snw_blend_curve(const snw_animator *animator, snw_name_id name) {
    const snw_graph *graph = animator->graph;
    const curve_walk walk = {.animator = animator, .mix = snw_find_set_mix(animator), .name = name.hash};
    float value = 0;
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        float weight = snw_layer_data_of(animator, i)->weight;
        if (weight == 0)
            continue;
        const snw_fade_stack *stack = snw_layer_stack(animator, i);
        curve_blend own = entries_curve(&walk, stack, snw_fading_count(stack) - 1);

        // A masked layer leaves part of the body to those below, and so the curves that its clips lack.
        float replaced = layer->mask == SNW_NONE ? 1 - own.gap : own.keyed;
        if (!layer->is_additive)
            value *= 1 - weight * snw_clamp(replaced, 0, 1);
        value += weight * own.value;
    }
    return isnan(value) ? 0 : snw_clamp(value, -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE);
}

void snw_refresh_curves(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    bool has_changed = false;
    for (int32_t i = 0; i < graph->read_curve_count; i++) {
        const snw_graph_curve *curve = &graph->curves[graph->read_curves[i]];
        float value = snw_blend_curve(animator, curve->id);
        has_changed |= value != snw_params(animator)[curve->at];
        snw_params(animator)[curve->at] = value;
    }
    if (!has_changed)
        return;

    // The weights that follow a curve are then those of the pose that is about to be drawn.
    uint8_t staleness = snw_header(animator)->staleness;
    snw_follow_params(animator);
    snw_header(animator)->staleness = staleness;
}
