// The room that a layer's fades share. If every stack had room for five entries of its own, each level of nesting would
// multiply an instance's size by five. Instead a layer's bytes are the sum of three parts:
//
//   current states   one entry for each machine, at its largest
//   the pool         three fades for each machine that can be current at the same time
//   the reserve      as much again as the current states
//
// Each entry of a stack but the first takes its machine's `fade_size` from the pool. So every machine that is current
// can have four states fading at once, and the pool runs short only when old states have many fades inside them.
//
// Only a machine that has an inertial transition counts a start tree in that size. If code asks another for an inertial
// fade, that takes the room of two.
//
// A state must become current when it is asked to, even then. So it waits with no weight, as on a full stack, while the
// layer's lightest entries are hurried away. Those hurries run on the layer's own time, a whole step at once, since
// their machine may be paused or frozen.
//
// The reserve holds such an entry. More exactly, it holds each waiting entry that is current and not inside another,
// and those can never add up to more. All others are the pool's to pay for, and where it cannot:
//
//   - A change of state inside a waiting entry is a cut. Nothing shows it, as the entry has no weight.
//   - A machine inside a state that has been left stays as it is until it is retired.
//   - When a state is left, the entries that were waiting inside it are dropped. They never had any weight.
#include "graph/update/fade_stack.h"

#include "graph/nodes/node.h"

typedef struct pool_survey {
    const snw_graph *graph;
    const snw_fade_stack *beginning; // is counted as if its waiting fade had begun; or NULL
    snw_pool_use use;
} pool_survey;

// Where a stack lies.
typedef struct stack_place {
    bool has_reserve; // it is current, and not inside a waiting entry
    bool is_leaving;  // a hurry of the pool's will retire it
    bool is_copy;     // it is in a start tree, where nothing ever happens
} stack_place;

static bool is_leaving(const snw_fade_stack *stack, int32_t index) {
    if (!stack->is_hurry_for_pool)
        return false;
    return stack->hurry == SNW_HURRY_IN ? index < stack->hurried : index == stack->hurried;
}

static void survey_stack(pool_survey *survey, const snw_fade_stack *stack, stack_place place);

// Returns what the stacks in a tree take from the pool.
static int64_t survey_tree(pool_survey *survey, snw_playing playing, stack_place place) {
    int64_t before = survey->use.taken;
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(survey->graph, inner))
        survey_stack(survey, inner.stack, place);
    return survey->use.taken - before;
}

static void take_from_pool(pool_survey *survey, int64_t bytes, stack_place place) {
    survey->use.taken += bytes;
    if (place.is_leaving)
        survey->use.leaving += bytes;
}

static int32_t start_tree_price(const snw_machine *machine) {
    return machine->has_inertia ? 0 : machine->entry_size;
}

static void survey_start_tree(pool_survey *survey, snw_playing playing, const uint8_t *start_tree, stack_place place) {
    take_from_pool(survey, start_tree_price(playing.state->machine), place);
    playing.tree = (uint8_t *)start_tree;
    survey_tree(survey, playing, (stack_place){.is_leaving = place.is_leaving, .is_copy = true});
}

// Beginning its fade moves it from the reserve to the pool, and an inertial one copies the fades that are inside it.
static void survey_waiting_entry(pool_survey *survey, const snw_fade_stack *stack, stack_place place) {
    snw_playing waiting = snw_current(survey->graph, stack);
    int32_t price = waiting.state->machine->fade_size;
    bool is_inertial = snw_entry_is(waiting.entry, SNW_ENTRY_INERTIAL);
    if (stack == survey->beginning) {
        take_from_pool(survey, price, place);
        survey_tree(survey, waiting, place);
        if (is_inertial)
            survey_start_tree(survey, waiting, waiting.tree, place);
        return;
    }

    int64_t wanted = 0;
    if (place.has_reserve) {
        survey->use.in_reserve += price;
        wanted += price;
    } else {
        take_from_pool(survey, price, place);
    }
    stack_place inside = place;
    inside.has_reserve = false;
    int64_t taken_inside = survey_tree(survey, waiting, inside);
    if (is_inertial)
        wanted += taken_inside + start_tree_price(waiting.state->machine);
    if (stack->count <= SNW_MOST_FADING && !place.is_copy) {
        survey->use.wanted += wanted;
        survey->use.is_blocking = true;
    }
}

static void survey_stack(pool_survey *survey, const snw_fade_stack *stack, stack_place place) {
    int32_t fading = snw_fading_count(stack);
    int32_t price = snw_stack_machine(survey->graph, stack)->fade_size;
    take_from_pool(survey, (fading - 1) * (int64_t)price, place);
    for (int32_t e = 0; e < fading; e++) {
        stack_place inside = place;
        inside.has_reserve &= e == stack->count - 1;
        if (!place.is_leaving && !place.is_copy && is_leaving(stack, e)) {
            survey->use.leaving += price;
            inside.is_leaving = true;
        }
        snw_playing playing = snw_playing_at(survey->graph, stack, e);
        survey_tree(survey, playing, inside);
        if (snw_has_start_tree(playing.entry))
            survey_start_tree(survey, playing, snw_tree_end(survey->graph, playing.state, playing.tree), inside);
    }
    if (snw_is_waiting(stack))
        survey_waiting_entry(survey, stack, place);
}

static snw_pool_use survey_layer(const snw_animator *animator, int32_t layer, const snw_fade_stack *beginning) {
    pool_survey survey = {.graph = animator->graph, .beginning = beginning};
    survey_stack(&survey, snw_layer_stack(animator, layer), (stack_place){.has_reserve = true});
    return survey.use;
}

snw_pool_use snw_measure_pool(const snw_animator *animator, int32_t layer) {
    return survey_layer(animator, layer, NULL);
}

// Fades that are already waiting for the pool come first.
bool snw_pool_can_add_entry(const snw_animator *animator, const snw_machine *machine) {
    snw_pool_use use = snw_measure_pool(animator, machine->layer);
    return use.taken + use.wanted + machine->fade_size <= animator->graph->layers[machine->layer].pool_size;
}

bool snw_pool_can_begin_fade(const snw_animator *animator, const snw_fade_stack *stack) {
    int32_t layer = snw_stack_machine(animator->graph, stack)->layer;
    return survey_layer(animator, layer, stack).taken <= animator->graph->layers[layer].pool_size;
}

bool snw_pool_can_take_over(const snw_animator *animator, snw_playing current) {
    pool_survey inside = {.graph = animator->graph};
    survey_tree(&inside, current, (stack_place){.has_reserve = true});
    if (inside.use.in_reserve == 0)
        return true;
    int32_t layer = current.state->info.layer;
    return snw_measure_pool(animator, layer).taken + inside.use.in_reserve <= animator->graph->layers[layer].pool_size;
}

static void settle_all_stacks(snw_step *step, snw_fade_stack *stack, int64_t ticks, double time) {
    const snw_graph *graph = step->animator.graph;
    if (stack->is_hurry_for_pool)
        stack->hurry_left -= (uint32_t)SNW_MIN(ticks, stack->hurry_left);
    snw_settle_fades(step, stack, time);
    for (int32_t e = 0; e < stack->count; e++) {
        snw_playing playing = snw_playing_at(graph, stack, e);
        for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
            settle_all_stacks(step, inner.stack, ticks, time);
    }
}

typedef struct lightest_entry {
    snw_fade_stack *stack; // or NULL
    float weight;          // in the layer
} lightest_entry;

// `weight` is the stack's own, in the layer.
static void find_lightest(const snw_graph *graph, snw_fade_stack *stack, float weight, lightest_entry *lightest) {
    if (snw_fading_count(stack) >= 2 && !stack->is_hurry_for_pool) {
        // A hurry that the stack has begun for itself loses nothing more.
        float lost = stack->hurry == SNW_HURRY_NONE ? weight * snw_choose_hurry(stack).weight : 0;
        if (!lightest->stack || lost < lightest->weight)
            *lightest = (lightest_entry){.stack = stack, .weight = lost};
    }
    float weights[SNW_MAX_FADES];
    snw_fade_weights(stack, 0, weights);
    for (int32_t e = 0; e < stack->count; e++) {
        if (is_leaving(stack, e))
            continue;
        snw_playing playing = snw_playing_at(graph, stack, e);
        for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner)) {
            float share = fabsf(snw_event_weight(inner.machine->node, playing.tree));
            find_lightest(graph, inner.stack, weight * weights[e] * share, lightest);
        }
    }
}

// Returns false if every stack that could give something back is doing so already.
static bool hurry_lightest(const snw_animator *animator, int32_t layer) {
    lightest_entry lightest = {.stack = NULL};
    find_lightest(animator->graph, snw_layer_stack(animator, layer), 1, &lightest);
    if (!lightest.stack)
        return false;
    if (lightest.stack->hurry == SNW_HURRY_NONE)
        snw_start_hurry(lightest.stack, snw_choose_hurry(lightest.stack));
    lightest.stack->is_hurry_for_pool = true;
    return true;
}

void snw_relieve_pool(snw_step *step, int64_t ticks) {
    const snw_animator *animator = &step->animator;
    int32_t layer = step->layer;
    // The second pass is for fades that come earlier in the bytes than the entries that made room for them.
    settle_all_stacks(step, snw_layer_stack(animator, layer), ticks, snw_seconds(ticks));
    settle_all_stacks(step, snw_layer_stack(animator, layer), 0, snw_seconds(ticks));

    int32_t pool_size = animator->graph->layers[layer].pool_size;
    snw_pool_use use = snw_measure_pool(animator, layer);
    while (use.is_blocking && use.taken + use.wanted - use.leaving > pool_size && hurry_lightest(animator, layer))
        use = snw_measure_pool(animator, layer);
    snw_layer_data_of(animator, layer)->is_pool_full = use.is_blocking || use.leaving > 0;
}
