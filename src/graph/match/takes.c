// A match node's frames, which count on from one take to the next.
#include "graph/match/matcher.h"

int32_t snw_frame_at(const snw_matcher *matcher, snw_take_time time) {
    int64_t frame = matcher->first_frames[time.take] + (time.ticks + SNW_MATCH_FRAME / 2) / SNW_MATCH_FRAME;
    return (int32_t)SNW_MIN(frame, matcher->first_frames[time.take + 1] - 1);
}

snw_take_time snw_time_of_frame(const snw_matcher *matcher, int32_t frame) {
    int32_t take = 0;
    for (int32_t count = matcher->machine->state_count; count > 1; count -= count / 2)
        if (matcher->first_frames[take + count / 2] <= frame)
            take += count / 2;
    return (snw_take_time){.take = take, .ticks = (frame - matcher->first_frames[take]) * SNW_MATCH_FRAME};
}

// A take has no states inside it, so a machine's are numbered in a row.
snw_take_time snw_playing_take(const snw_animator *animator, const snw_fade_stack *stack) {
    snw_playing current = snw_current(animator->graph, stack);
    const snw_clock *clock = snw_state_clocks(animator->set, current.state);
    return (snw_take_time){.take = current.state->index - current.state->machine->states[0]->index,
                           .ticks = snw_position_within(clock, snw_playhead_in(clock, current.tree))};
}

int64_t snw_playable_ticks(const snw_graph *graph, const snw_matcher *matcher, snw_take_time time) {
    const snw_node_desc *desc = &snw_take_node(matcher, time.take)->record->node;
    int64_t end = snw_take_clip(graph, matcher, time.take)->length;
    for (int32_t i = 0; i < desc->skip_count; i++)
        if (time.ticks < snw_ticks(desc->skips[i].end))
            end = SNW_MIN(end, snw_ticks(desc->skips[i].start));
    return SNW_MAX(end - time.ticks, 0);
}
