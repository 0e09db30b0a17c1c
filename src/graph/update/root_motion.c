// The parts of root motion that come from no clip that is playing: the gaps that empty nodes leave for the layers
// below, and the velocity that an inertial fade keeps from its source.
//
// That source is frozen, so its velocity is worked out again in each update, as its pose is. It is the ground that the
// source covered in the last moment before it froze.
#include "graph/nodes/node.h"
#include "graph/update/fade_stack.h"
#include "graph/update/mix.h"

#include "pose/motion.h"

float snw_gap_weight(const snw_animator *animator, snw_playing playing) {
    if (playing.state->is_mix)
        return snw_find_mix_parts(animator, playing.state->root, playing.tree).gap;
    float sum = 0;
    for (int32_t i = 0; i < playing.state->gap_count; i++)
        sum += snw_root_weight(playing.state->gaps[i], playing.tree);
    return sum;
}

static int64_t ticks_apart(int64_t a, int64_t b) {
    return a > b ? a - b : b - a;
}

static snw_motion member_stride(const snw_member *member, const snw_playhead *head, snw_moment back) {
    int64_t now = snw_member_time(member, head, (snw_moment){.before_a_wrap = back.before_a_wrap});
    int64_t before = snw_member_time(member, head, back);
    int64_t after = snw_member_time(member, head, (snw_moment){-back.later, back.before_a_wrap});
    // A look back stops at the start of a cycle or of a clip. Just past that, the way ahead gives the whole stride.
    bool looks_ahead = ticks_apart(now, after) > ticks_apart(before, now) + 1;
    int64_t from = looks_ahead ? now : before;
    int64_t to = looks_ahead ? after : now;
    snw_motion stride = {0};
    snw_add_path_motion(&stride, &member->clip->root_path, (double)from, (double)to, 1);
    return stride;
}

static void add_stride(snw_stride *sum, snw_stride stride, float weight) {
    snw_add_motion(&sum->motion, stride.motion, weight);
    sum->gap += stride.gap * weight;
}

static snw_stride entries_stride(const snw_animator *animator, const snw_fade_stack *stack, int32_t top,
                                 snw_moment back);

static snw_stride tree_stride(const snw_animator *animator, snw_playing playing, snw_moment back) {
    const snw_graph *graph = animator->graph;
    snw_stride sum = {.gap = snw_gap_weight(animator, playing)};
    snw_clock_list clocks = snw_clocks_of(animator, playing);
    for (int32_t c = 0; c < clocks.count; c++) {
        const snw_playhead *head = snw_playhead_in(&clocks.items[c], playing.tree);
        for (int32_t m = 0; m < clocks.items[c].member_count; m++) {
            const snw_member *member = &clocks.items[c].members[m];
            float weight = snw_member_weight(member, playing.tree);
            if (weight != 0)
                snw_add_motion(&sum.motion, member_stride(member, head, back), weight);
        }
    }
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner)) {
        snw_moment own_back = snw_moment_inside(back, inner.stack->rate);
        snw_stride own = entries_stride(animator, inner.stack, snw_fading_count(inner.stack) - 1, own_back);
        add_stride(&sum, own, snw_root_weight(inner.machine->node, playing.tree));
    }
    return sum;
}

// Of the blend of the entries up to `top`.
static snw_stride entries_stride(const snw_animator *animator, const snw_fade_stack *stack, int32_t top,
                                 snw_moment back) {
    snw_stride own = tree_stride(animator, snw_playing_at(animator->graph, stack, top), back);
    if (top == 0)
        return own;
    float amount = snw_fade_amount(stack, top, 0);
    if (snw_entry_is(&stack->entries[top], SNW_ENTRY_INERTIAL)) {
        amount = 1 - snw_find_inertia_left(stack, top, 0).offset;
        back.before_a_wrap = snw_entry_is(&stack->entries[top], SNW_ENTRY_ON_PHASE);
    }
    snw_stride sum = {.gap = 0};
    add_stride(&sum, own, amount);
    add_stride(&sum, entries_stride(animator, stack, top - 1, back), 1 - amount);
    return sum;
}

snw_stride snw_frozen_stride(const snw_animator *animator, const snw_fade_stack *stack, int32_t inertial) {
    snw_moment back = {.later = -SNW_VELOCITY_STEP,
                       .before_a_wrap = snw_entry_is(&stack->entries[inertial], SNW_ENTRY_ON_PHASE)};
    return entries_stride(animator, stack, inertial - 1, back);
}
