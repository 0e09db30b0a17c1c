// A node that plays a clip. It holds only the clip's index: its time is a clock's, and the clip is a clip set's.
#include "graph/compile/compiler.h"
#include "graph/update/clock.h"
#include "graph/update/emit.h"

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

static int64_t clip_time(const snw_member *member, const snw_playhead *head, snw_moment when) {
    bool is_now = when.later == 0 && !when.before_a_wrap;
    if (!is_now || !member->is_plain_loop || head->is_backward || head->position < 0)
        return snw_member_time(member, head, when);
    // The usual case needs one division.
    const snw_clock *clock = member->clock;
    int64_t within = (int64_t)((uint64_t)head->position % (uint64_t)clock->length);
    return member->marks == clock->marks ? within : (int64_t)((double)within * member->length_ratio);
}

static void emit_member(snw_emitter *emitter, const snw_listed_set *set, const snw_member *member, int64_t time) {
    const snw_timed_clip *clip = member->clip;
    const int32_t *indices = clip->owner == emitter->animator.graph ? emitter->clip_indices : set->library_indices;
    snw_emit_sample(emitter, member->node, clip, indices[clip->index], time);
}

// While a change of set fades, each of the old sets' clips is blended in where it would have been by now.
SNW_NOINLINE void mix_old_sets(snw_emitter *emitter, const snw_member *member, const snw_playhead *head, int64_t time,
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
        emit_member(emitter, mix->sets[i], old, old_time);
        snw_emit_combine(emitter, SNW_OP_LERP, mix->weights[i] / total, SNW_NONE);
    }
    emitter->is_live = true;
}

void snw_emit_clip(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_member *member = &emitter->animator.set->members[node->member];
    const snw_playhead *head = snw_playhead_in(member->clock, tree);
    int64_t time = clip_time(member, head, when);
    emit_member(emitter, emitter->listed_set, member, time);
    if (emitter->mix)
        mix_old_sets(emitter, member, head, time, when);
}

const snw_node_type snw_clip_node = SNW_NODE_TYPE(.compile = compile_clip_node, .enter = NULL, .weigh = NULL,
                                                  .phase_child = NULL, .emit = snw_emit_clip, .held_poses = NULL,
                                                  .is_valid = NULL, .stream = NULL, .pack_version = SNW_GRAPH_V1);
