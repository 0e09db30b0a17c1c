// Writes the pose program of a state. It reads only what the last update left, and changes nothing.
#include "graph/state.h"

#include "asset/clip.h"

// Inertial transitions measure velocity over this time.
#define GLANCE (SNW_TICKS_PER_SECOND / 120)

typedef struct emitter {
    snw_op *next;
    bool is_first_layer;
} emitter;

// When to sample, relative to the clocks.
typedef struct moment {
    int64_t later;      // ticks, without crossing the end of a loop
    bool before_a_wrap; // a clock that has just wrapped still shows the end of its cycle
} moment;

static void emit_branch(emitter *e, const snw_node *node, const uint8_t *tree, moment when);

static snw_op *push(emitter *e, snw_opcode code) {
    *e->next = (snw_op){.code = (uint8_t)code};
    return e->next++;
}

static int64_t scaled(snw_pace pace, int64_t ticks) {
    return ticks < 0 ? -snw_pace_peek(pace, -ticks) : snw_pace_peek(pace, ticks);
}

static int64_t clip_time(const snw_node *node, const snw_clock_state *cs, moment when) {
    const snw_clock *clock = node->clock;
    bool is_backward = cs->pace.is_backward != node->is_reversed;
    // The usual case needs one division: a loop that runs forward, with no intro or markers.
    if (node->is_plain_loop && cs->position >= 0 && !cs->pace.is_backward && !when.later && !when.before_a_wrap) {
        int64_t within = (int64_t)((uint64_t)cs->position % (uint64_t)clock->length);
        return node->marks == clock->marks ? within : (int64_t)((double)within * node->length_ratio);
    }
    int64_t sign = cs->pace.is_backward ? -1 : 1, end;
    int64_t position = cs->position - (when.before_a_wrap ? sign * (snw_pace_peek(cs->pace, 2) + 16) : 0);
    int64_t own = snw_member_position(clock, node, position), time = snw_member_time(node, own, is_backward, &end);
    if (when.later == 0)
        return time;
    int64_t shifted = snw_member_position(clock, node, position + sign * scaled(cs->pace, when.later));
    if (node->playback != SNW_LOOP)
        return snw_member_time(node, shifted, is_backward, &end);
    return SNW_MAX(SNW_MIN(time + shifted - own, node->clip->length), 0);
}

static void emit_clip(emitter *e, const snw_node *node, const uint8_t *tree, moment when) {
    const snw_graph_clip *clip = node->clip;
    int64_t time = clip_time(node, snw_clock_in(node->clock, tree), when);
    snw_op *op = push(e, SNW_OP_SAMPLE);
    op->clip = clip->clip;
    op->seconds =
        time >= clip->length ? clip->clip->grid.duration : SNW_MIN(snw_seconds(time), clip->clip->grid.duration);
    if (clip->reference) {
        op = push(e, SNW_OP_SUBTRACT);
        op->reference = clip->reference;
        op->in_model_space = node->in_model_space;
    }
}

// Most nodes are clips, and those need no call.
SNW_INLINE void emit_node(emitter *e, const snw_node *node, const uint8_t *tree, moment when) {
    if (node->kind == SNW_NODE_CLIP)
        emit_clip(e, node, tree, when);
    else
        emit_branch(e, node, tree, when);
}

static void emit_space(emitter *e, const snw_node *node, const uint8_t *tree, moment when) {
    const float *shares = SNW_AT(float, tree, node->children[0]->share_at);
    float weights[3] = {0, 0, 0};
    uint8_t count = 0;
    for (int32_t i = 0; i < node->child_count && count < 3; i++) {
        if (shares[i] > 0) {
            weights[count++] = shares[i];
            emit_node(e, node->children[i], tree, when);
        }
    }
    if (count > 1) {
        snw_op *op = push(e, SNW_OP_BLEND);
        op->count = count;
        op->weights[0] = weights[0], op->weights[1] = weights[1], op->weights[2] = weights[2];
    }
}

static void emit_pair(emitter *e, const snw_node *node, const uint8_t *tree, moment when) {
    float weight = snw_share(node->children[1], tree);
    if (node->kind == SNW_NODE_LERP && weight == 1 && !node->mask) {
        emit_node(e, node->children[1], tree, when);
        return;
    }
    emit_node(e, node->children[0], tree, when);
    if (weight == 0 && node->kind != SNW_NODE_CUSTOM)
        return;
    emit_node(e, node->children[1], tree, when);
    snw_op *op = push(e, node->kind == SNW_NODE_LERP  ? SNW_OP_LERP
                         : node->kind == SNW_NODE_ADD ? SNW_OP_ADD
                                                      : SNW_OP_CUSTOM);
    op->weights[0] = weight;
    op->mask = node->mask;
    op->custom = &node->custom;
}

// The blend of a machine's entries up to `top`.
static void emit_stack(emitter *e, const snw_machine *machine, const snw_machine_state *ms, int32_t top, moment when) {
    const snw_entry *entry = snw_entry_at(machine, ms, top);
    const snw_node *root = machine->all_states[entry->state]->root;
    if (top == 0) {
        emit_node(e, root, snw_tree(entry), when);
    } else if (!(entry->flags & SNW_ENTRY_INERTIAL)) {
        emit_stack(e, machine, ms, top - 1, when);
        emit_node(e, root, snw_tree(entry), when);
        push(e, SNW_OP_LERP)->weights[0] = snw_fade_amount(ms, entry, top, when.later);
    } else {
        const uint8_t *start = snw_tree(entry) + machine->tree_size;
        bool on_phase = entry->flags & SNW_ENTRY_ON_PHASE;
        emit_node(e, root, snw_tree(entry), when);
        emit_node(e, root, start, (moment){0, false});
        emit_node(e, root, start, (moment){GLANCE, false});
        emit_stack(e, machine, ms, top - 1, (moment){0, on_phase});
        emit_stack(e, machine, ms, top - 1, (moment){-GLANCE, on_phase});
        // The cubic that starts at the offset with its velocity, and comes to rest at zero.
        float u = snw_fade_progress(entry, when.later), fall = (1 - u) * (1 - u);
        fall *= ms->hurried == top ? snw_hurry_left(ms, when.later) : 1;
        snw_op *op = push(e, SNW_OP_INERTIAL);
        op->weights[0] = fall * (1 + 2 * u);
        op->weights[1] = fall * u * (entry->fade * (float)(SNW_TICKS_PER_SECOND / GLANCE));
    }
}

static void emit_branch(emitter *e, const snw_node *node, const uint8_t *tree, moment when) {
    if (snw_is_blend_space(node)) {
        emit_space(e, node, tree, when);
    } else if (node->kind == SNW_NODE_MACHINE) {
        const snw_machine_state *ms = snw_machine_in(node->machine, tree);
        when.later =
            when.later ? SNW_MAX(SNW_MIN(scaled(ms->pace, when.later), SNW_LONGEST_STEP), -SNW_LONGEST_STEP) : 0;
        emit_stack(e, node->machine, ms, snw_fading_count(ms) - 1, when);
    } else if (node->kind == SNW_NODE_EMPTY) {
        push(e, node->is_difference ? SNW_OP_NEUTRAL : e->is_first_layer ? SNW_OP_REST : SNW_OP_BOTTOM);
    } else {
        emit_pair(e, node, tree, when);
    }
}

int32_t snw_state_emit(const snw_graph *graph, const uint8_t *state, snw_op *ops) {
    emitter e = {ops, true};
    for (int32_t i = 0; i < graph->info.layer_count; i++, e.is_first_layer = false) {
        const snw_layer *layer = &graph->layers[i];
        const snw_machine_state *ms = snw_machine_in(layer->machine, state);
        float weight = snw_layer_states(graph, state)[i].weight;
        bool stands_alone = i == 0 && weight == 1 && !layer->mask && !layer->is_additive;
        if (i == 0 && !stands_alone)
            push(&e, SNW_OP_REST);
        bool is_empty =
            ms->count == 1 && graph->states[snw_entry_at(layer->machine, ms, 0)->state]->root->kind == SNW_NODE_EMPTY;
        if (!stands_alone && (weight == 0 || is_empty))
            continue;
        if (layer->is_narrow)
            push(&e, SNW_OP_NARROW)->scope = &layer->scope;
        emit_stack(&e, layer->machine, ms, snw_fading_count(ms) - 1, (moment){0, false});
        if (!stands_alone) {
            snw_op *op = push(&e, layer->is_additive ? SNW_OP_ADD : SNW_OP_LERP);
            op->weights[0] = weight;
            op->mask = layer->mask;
            op->in_model_space = layer->in_model_space;
        }
        if (layer->is_narrow)
            push(&e, stands_alone ? SNW_OP_WIDEN : SNW_OP_NARROW);
    }
    return (int32_t)(e.next - ops);
}
