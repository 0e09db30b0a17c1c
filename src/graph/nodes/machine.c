// A node whose children are states. Its pose is the blend of those on its fade stack. How the stack changes is the
// business of graph/update/, and it is validated and saved with the layer's own.
#include "graph/compile/compiler.h"
#include "graph/update/clock.h"
#include "graph/update/emit.h"
#include "graph/update/fade_stack.h"

#include "core/assert.h"

static void compile_machine_node(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_compile_machine(builder, node, node->record->node.start, context);
}

static void emit_source(snw_emitter *emitter, const snw_fade_stack *stack, int32_t top, snw_offset_source source,
                        snw_moment when);

static float velocity_steps(const snw_fade_entry *entry) {
    return entry->fade * (float)SNW_VELOCITY_STEPS_PER_SECOND;
}

// Returns whether any of the poses is live.
static bool emit_measured_poses(snw_emitter *emitter, const snw_fade_stack *stack, int32_t index,
                                snw_offset_source source) {
    snw_playing target = snw_playing_at(emitter->animator.graph, stack, index);
    bool was_live = emitter->is_live;
    emitter->is_live = false;
    const uint8_t *start_tree = snw_tree_end(emitter->animator.graph, target.state, target.tree);
    snw_emit_node(emitter, target.state->root, start_tree, (snw_moment){.later = 0});
    snw_emit_node(emitter, target.state->root, start_tree, (snw_moment){.later = SNW_VELOCITY_STEP});
    bool on_phase = snw_entry_is(target.entry, SNW_ENTRY_ON_PHASE);
    emit_source(emitter, stack, index - 1, source, (snw_moment){.later = 0, .before_a_wrap = on_phase});
    emit_source(emitter, stack, index - 1, source,
                (snw_moment){.later = -SNW_VELOCITY_STEP, .before_a_wrap = on_phase});
    bool is_live = emitter->is_live;
    emitter->is_live |= was_live;
    return is_live;
}

// All that the measured poses depend on, beside the stack's own bytes.
static uint64_t offset_variant(const snw_emitter *emitter) {
    uint64_t set = snw_header(&emitter->animator)->has_other_set ? snw_set_change_of(&emitter->animator)->current : 0;
    return set << 2 | (emitter->mix ? 2U : 0U) | emitter->is_whole;
}

// Neither the start tree nor the frozen entries ever move, so the offset is the same at every moment. Measuring it only
// once keeps the cost linear when inertial fades are stacked or nested. Unless it is live, it is the same in later
// frames too. Returns its index among the program's.
static int32_t find_offset(snw_emitter *emitter, const snw_fade_stack *stack, int32_t index, snw_offset_source source) {
    const snw_fade_entry *entry = &stack->entries[index];
    for (int32_t i = 0; i < emitter->measured_count; i++) {
        snw_offset_source own = emitter->measured[i].source;
        if (emitter->measured[i].entry == entry && own.bottom == source.bottom && own.skipped == source.skipped) {
            emitter->is_live |= emitter->measured[i].is_live;
            return i;
        }
    }
    uint64_t hash = snw_hash_offset(emitter->animator.graph, stack, index, source, offset_variant(emitter));
    int32_t offset = snw_find_kept_offset(&emitter->shelf, hash, emitter->program->whole);
    if (offset != SNW_NONE)
        return offset;

    bool is_live = emit_measured_poses(emitter, stack, index, source);
    if (!is_live)
        offset = snw_keep_offset(&emitter->shelf, hash, emitter->program->whole);
    if (offset == SNW_NONE) {
        SNW_ASSERT(emitter->measured_count < emitter->animator.graph->most_offsets);
        offset = emitter->measured_count++;
        emitter->measured[offset] = (snw_measured_offset){.entry = entry, .source = source, .is_live = is_live};
    }
    snw_op *op = snw_program_add(emitter->program, SNW_OP_MEASURE_OFFSET);
    op->offset.index = offset;
    op->offset.velocity_weight = SNW_MAX(velocity_steps(entry), 1);
    return offset;
}

static void emit_offset(snw_emitter *emitter, snw_opcode code, int32_t offset, const snw_fade_entry *entry,
                        snw_inertia_left left) {
    snw_op *op = snw_program_add(emitter->program, code);
    op->offset.index = offset;
    op->offset.weight = left.offset;
    op->offset.velocity_weight = left.velocity * velocity_steps(entry);
}

// As emit_entries, for the frozen entries of an offset's source. It does not hold their offsets, so that the one which
// is being measured can take the place of one of them.
static void emit_source(snw_emitter *emitter, const snw_fade_stack *stack, int32_t top, snw_offset_source source,
                        snw_moment when) {
    if (top == source.skipped)
        top--;
    snw_playing playing = snw_playing_at(emitter->animator.graph, stack, top);
    if (top == source.bottom) {
        snw_emit_node(emitter, playing.state->root, playing.tree, when);
    } else if (snw_entry_is(playing.entry, SNW_ENTRY_INERTIAL)) {
        snw_emit_node(emitter, playing.state->root, playing.tree, when);
        int32_t offset = find_offset(emitter, stack, top, source);
        emit_offset(emitter, SNW_OP_ADD_OFFSET, offset, playing.entry,
                    snw_unhurried_inertia(playing.entry, when.later));
    } else {
        emit_source(emitter, stack, top - 1, source, when);
        snw_emit_node(emitter, playing.state->root, playing.tree, when);
        snw_emit_combine(emitter, SNW_OP_LERP, snw_unhurried_amount(playing.entry, when.later), SNW_NONE);
    }
}

static snw_offset_source source_after_hurry(const snw_fade_stack *stack) {
    if (stack->hurry == SNW_HURRY_IN)
        return (snw_offset_source){.bottom = stack->hurried, .skipped = SNW_NONE};
    return (snw_offset_source){.bottom = 0, .skipped = stack->hurried};
}

// A hurry among the frozen entries would change the offset in every frame. So the pose is a blend of two, with the
// offset from before the hurry and with the one from after it, both of which can be kept.
static void emit_inertial(snw_emitter *emitter, const snw_fade_stack *stack, int32_t index, snw_playing target,
                          snw_moment when) {
    snw_emit_node(emitter, target.state->root, target.tree, when);
    snw_inertia_left left = snw_find_inertia_left(stack, index, when.later);
    int32_t offset = find_offset(emitter, stack, index, (snw_offset_source){.bottom = 0, .skipped = SNW_NONE});
    snw_hold_offset(&emitter->shelf, offset);
    if (stack->hurry == SNW_HURRY_NONE || stack->hurried >= index) {
        emit_offset(emitter, SNW_OP_ADD_OFFSET, offset, target.entry, left);
        return;
    }
    int32_t after = find_offset(emitter, stack, index, source_after_hurry(stack));
    snw_hold_offset(&emitter->shelf, after);
    emit_offset(emitter, SNW_OP_FORK_OFFSET, after, target.entry, left);
    emit_offset(emitter, SNW_OP_ADD_OFFSET, offset, target.entry, left);
    snw_emit_combine(emitter, SNW_OP_LERP, snw_hurry_left(stack, 0), SNW_NONE);
}

// The blend of the entries up to `top`.
static void emit_entries(snw_emitter *emitter, const snw_fade_stack *stack, int32_t top, snw_moment when) {
    snw_playing playing = snw_playing_at(emitter->animator.graph, stack, top);
    if (top == 0) {
        snw_emit_node(emitter, playing.state->root, playing.tree, when);
    } else if (snw_entry_is(playing.entry, SNW_ENTRY_INERTIAL)) {
        emit_inertial(emitter, stack, top, playing, when);
    } else {
        emit_entries(emitter, stack, top - 1, when);
        snw_emit_node(emitter, playing.state->root, playing.tree, when);
        snw_emit_combine(emitter, SNW_OP_LERP, snw_fade_amount(stack, top, when.later), SNW_NONE);
    }
}

void snw_emit_stack(snw_emitter *emitter, const snw_fade_stack *stack, snw_moment when) {
    emit_entries(emitter, stack, snw_fading_count(stack) - 1, when);
}

void snw_emit_machine(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_fade_stack *stack = snw_nested_stack(emitter->animator.graph, node->machine, tree);
    snw_emit_stack(emitter, stack, snw_moment_inside(when, stack->rate));
}

// An inertial entry holds its own pose and three of the four that its offset is measured from, and each entry but the
// first may be one.
int32_t snw_machine_held_poses(const snw_node *node) {
    (void)node;
    return 4 * (SNW_MOST_FADING - 1);
}

const snw_node_type snw_machine_node =
    SNW_NODE_TYPE(.compile = compile_machine_node, .enter = NULL, .weigh = NULL, .phase_child = NULL,
                  .emit = snw_emit_machine, .held_poses = snw_machine_held_poses, .is_valid = NULL, .stream = NULL,
                  .pack_version = SNW_GRAPH_V1);
