// A node that plays a clip. It holds only the clip's index: its time is a clock's, and the clip is a clip set's.
#include "graph/compile/compiler.h"
#include "graph/update/clock.h"
#include "graph/update/emit.h"

#include "core/assert.h"

#include <stdlib.h>

static void compile_clip_node(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    const snw_record *record = node->record;
    const char *name = record->node.clip;
    if (!snw_check_leaf(builder, node))
        return;
    node->clip = snw_resolve_name(builder, &builder->graph->clip_names, name, "clip", record, "clip");
    if (node->clip == SNW_NONE)
        return;
    snw_graph_clip *clip = &builder->graph->clips[node->clip];
    clip->is_used = true;
    bool is_additive = clip->record->clip.additive != SNW_ADDITIVE_NONE;
    if (is_additive && !context->is_difference)
        snw_fault(&builder->faults, record, "clip",
                  "\"%s\" is additive, so it belongs in an additive layer or second in an \"add\"", name);
    if (!is_additive && context->is_difference)
        snw_fault(&builder->faults, record, "clip",
                  "\"%s\" is added to a pose here, so give the clip \"additive\": \"first_frame\" or \"rest\"", name);
    if ((unsigned)record->node.playback > SNW_PING_PONG)
        snw_fault(&builder->faults, record, "loop", "it is not a value of snw_playback");
    snw_join_clock(builder, node, context);
}

SNW_INLINE bool is_plain_now(const snw_member *member, const snw_playhead *head, snw_moment when) {
    return when.later == 0 && !when.before_a_wrap && member->is_plain_loop && !head->is_backward && head->position >= 0;
}

// The time of such a member, without counting its cycles.
SNW_INLINE int64_t plain_time(const snw_member *member, const snw_playhead *head) {
    const snw_clock *clock = member->clock;
    bool is_longest = member->marks == clock->marks;
    if (clock->mark_names && !is_longest) {
        int64_t tick = snw_member_tick_at(member, snw_find_spot(clock, head->position));
        int64_t time = tick < member->clip->length ? tick : tick - member->clip->length;
        SNW_ASSERT(time == snw_member_time(member, head, (snw_moment){.later = 0}));
        return time;
    }
    int64_t within = (int64_t)((uint64_t)head->position % (uint64_t)clock->length);
    return is_longest ? within : (int64_t)((double)within * member->length_ratio);
}

SNW_INLINE void emit_member(snw_emitter *emitter, const int32_t *library_indices, const snw_member *member,
                            int64_t time) {
    const snw_timed_clip *clip = member->clip;
    const int32_t *indices = member->is_from_library ? library_indices : emitter->clip_indices;
    snw_emit_sample(emitter, member->node, clip, indices[clip->index], time);
}

// While a change of set fades, each of the old sets' clips is blended in where it would have been by now.
static void mix_old_sets(snw_emitter *emitter, const snw_member *member, const snw_playhead *head, int64_t time,
                         snw_moment when) {
    enum { ROUNDING_TICKS = 1024 };
    const snw_set_mix *mix = emitter->mix;
    float total = mix->own_weight;
    for (int32_t i = 0; i < mix->count; i++) {
        const snw_member *old = &mix->sets[i]->set->members[member->node->member];
        snw_playhead old_head = snw_convert_playhead(member->clock, old->clock, *head);
        int64_t old_time = snw_member_time(old, &old_head, when);
        total += mix->weights[i];
        bool is_same = old->clip == member->clip && llabs(old_time - time) < ROUNDING_TICKS;
        if (is_same && i == 0)
            continue;
        snw_program_make_room(emitter->program, SNW_SAMPLE_OPS);
        emit_member(emitter, mix->sets[i]->library_indices, old, old_time);
        snw_emit_combine(emitter, SNW_OP_LERP, mix->weights[i] / total, SNW_NONE);
    }
    emitter->is_live = true;
}

SNW_NOINLINE void emit_any_clip(snw_emitter *emitter, const snw_member *member, const snw_playhead *head,
                                snw_moment when) {
    snw_program_make_room(emitter->program, SNW_SAMPLE_OPS);
    int64_t time = is_plain_now(member, head, when) ? plain_time(member, head) : snw_member_time(member, head, when);
    emit_member(emitter, emitter->library_indices, member, time);
    if (emitter->mix)
        mix_old_sets(emitter, member, head, time, when);
}

// In the usual case it makes no call, and so saves no registers.
void snw_emit_clip(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_member *member = &emitter->animator.set->members[node->member];
    const snw_playhead *head = snw_playhead_in(member->clock, tree);
    if (is_plain_now(member, head, when) && !emitter->mix && snw_program_has_room(emitter->program, SNW_SAMPLE_OPS))
        emit_member(emitter, emitter->library_indices, member, plain_time(member, head));
    else
        emit_any_clip(emitter, member, head, when);
}

const snw_node_type snw_clip_node = SNW_NODE_TYPE(.compile = compile_clip_node, .enter = NULL, .weigh = NULL,
                                                  .phase_child = NULL, .emit = snw_emit_clip, .held_poses = NULL,
                                                  .is_valid = NULL, .stream = NULL, .pack_version = SNW_GRAPH_V1);
