// A node that plays a clip. It holds only the clip's index: its time is a clock's, and the clip is a clip set's.
#include "graph/compile/compiler.h"
#include "graph/update/clock.h"
#include "graph/update/emit.h"

#include "asset/clip.h"

static void compile_clip_node(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    const snw_record *record = node->record;
    const char *name = record->node.clip;
    if (!snw_check_leaf(builder, node))
        return;
    node->clip = snw_resolve_name(builder, &builder->clip_names, name, "clip", record, "clip");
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

void snw_emit_clip(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_member *member = &emitter->set->members[node->member];
    const snw_timed_clip *clip = member->clip;
    int64_t time = clip_time(member, snw_playhead_in(member->clock, tree), when);
    double duration = clip->clip->grid.duration;
    int32_t table_index = emitter->clip_indices[node->clip];

    snw_op *op = snw_program_add(emitter->program, SNW_OP_SAMPLE);
    op->sample.clip = table_index;
    op->sample.seconds = time >= clip->length ? duration : SNW_MIN(snw_seconds(time), duration);
    if (clip->reference) {
        op = snw_emit_combine(emitter, SNW_OP_SUBTRACT, 0, SNW_NONE);
        op->combine.index = table_index;
        op->combine.in_model_space = node->in_model_space;
    }
}

const snw_node_type snw_clip_node = SNW_NODE_TYPE(.compile = compile_clip_node, .enter = NULL, .weigh = NULL,
                                                  .phase_child = NULL, .emit = snw_emit_clip, .held_poses = NULL,
                                                  .is_valid = NULL, .stream = NULL, .pack_version = SNW_GRAPH_V1);
