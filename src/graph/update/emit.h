// Writing an instance's pose program. It reads only what the last update left, and leaves the instance as it is.
#ifndef SNW_GRAPH_UPDATE_EMIT_H
#define SNW_GRAPH_UPDATE_EMIT_H

#include "graph/nodes/node.h"
#include "graph/update/kept_offsets.h"
#include "graph/update/set_change.h"

#include "asset/clip.h"

// An offset that the layer in hand has measured into the program's own room, so far along the list.
typedef struct snw_measured_offset {
    const snw_fade_entry *entry;
    snw_offset_source source;
    bool is_live;
} snw_measured_offset;

// A worker keeps one for each graph. Its caller sets what differs between instances.
struct snw_emitter {
    snw_animator animator;
    const int32_t *clip_indices;    // where each of the graph's clips is in the program's table
    const int32_t *library_indices; // the same for the library of the instance's set, if it has one
    bool is_whole;                  // the program poses SNW_WHOLE_LEVEL
    snw_program *program;
    snw_measured_offset *measured; // it has room for the graph's `most_offsets`
    int32_t measured_count;
    snw_offset_shelf shelf;

    // What has been written takes a pose from outside the instance's bytes: the layers below, or the user's own blend.
    // A node that does so sets it.
    bool is_live;
    int32_t layer;
    const snw_set_mix *mix; // NULL unless a change of set is fading
};

// The program must have been begun, and is left to be run.
void snw_emit_instance(snw_emitter *emitter);

// Whether an instance is playing a clip that its graph was not compiled with, or may be.
bool snw_needs_whole_level(const snw_animator *animator);

// The `growing` of its joint set at that level: the graph's, and that of those clips.
void snw_find_whole_growing(const snw_animator *animator, uint8_t *growing);

// Each of these writes operations that leave one more pose on the stack.
void snw_emit_stack(snw_emitter *emitter, const snw_fade_stack *stack, snw_moment when);
void snw_emit_machine(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when);
void snw_emit_empty(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when);
void snw_emit_clip(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when);

// Most nodes are clips, and those need no look at their type.
static inline void snw_emit_node(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    if (node->kind == SNW_NODE_CLIP)
        snw_emit_clip(emitter, node, tree, when);
    else
        node->type->emit(emitter, node, tree, when);
}

// Writes an operation of the form `combine`, in joint space, and returns it.
static inline snw_op *snw_emit_combine(snw_emitter *emitter, snw_opcode code, float weight, int32_t mask) {
    snw_op *op = snw_program_add(emitter->program, code);
    op->combine.in_model_space = false;
    op->combine.mask = mask;
    op->combine.index = SNW_NONE;
    op->combine.weight = weight;
    return op;
}

enum { SNW_SAMPLE_OPS = 2 };

// Pushes a clip at a time, as its difference if it is additive. The program must have room for SNW_SAMPLE_OPS.
SNW_INLINE void snw_emit_sample(snw_emitter *emitter, const snw_node *node, const snw_timed_clip *clip,
                                int32_t table_index, int64_t time) {
    snw_program *program = emitter->program;
    double duration = clip->clip->grid.duration;
    snw_op *op = &program->ops[program->op_count++];
    op->sample.code = SNW_OP_SAMPLE;
    op->sample.clip = table_index;
    op->sample.seconds = time >= clip->length ? duration : SNW_MIN(snw_seconds(time), duration);
    if (clip->reference)
        program->ops[program->op_count++] = (snw_op){.combine = {.code = SNW_OP_SUBTRACT,
                                                                 .in_model_space = node->in_model_space,
                                                                 .mask = SNW_NONE,
                                                                 .index = table_index}};
}

#endif
