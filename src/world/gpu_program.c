// One instance's program for the GPU. The graph writes its usual operations, and these are put into the shader's words.
// All that needs a double, which is finding a clip's frame, is done here.
#include "world/gpu.h"

#include <string.h>

typedef struct translation {
    const snw_even_frames *even_frames;
    uint32_t *next;
    const uint32_t *end;
    int32_t depth;
    int32_t deepest;
    int32_t sample_count;
    bool needs_cpu;
} translation;

// In words, for each of the graph's operations. A long blend is two of those.
enum { LONGEST_GPU_OP = 4 };
_Static_assert(1 + SNW_MOST_BLENDED <= LONGEST_GPU_OP, "a blend fits");

SNW_INLINE uint32_t float_word(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

SNW_INLINE uint32_t op_word(snw_gpu_opcode code, int32_t index) {
    return (uint32_t)code | (uint32_t)index << SNW_GPU_INDEX_SHIFT;
}

SNW_INLINE uint32_t combine_word(snw_gpu_opcode code, int32_t index, const snw_op *op) {
    return op_word(code, index) | (op->combine.in_model_space ? SNW_GPU_MODEL_SPACE : 0U);
}

SNW_INLINE void note_push(translation *t) {
    t->depth++;
    t->deepest = SNW_MAX(t->deepest, t->depth);
}

SNW_INLINE void translate_sample(translation *t, const snw_clip_source *clips, const snw_op *op) {
    const snw_even_frames *even = &t->even_frames[op->sample.clip];
    double position = (op->sample.seconds - even->start) * even->rate;
    int32_t frame = (int32_t)position;
    float u = (float)(position - frame);
    if ((uint32_t)frame - even->first >= even->count)
        frame = snw_find_frame(&clips[op->sample.clip].clip->grid, op->sample.seconds, &u);
    *t->next++ = op_word(SNW_GPU_SAMPLE, op->sample.clip);
    *t->next++ = (uint32_t)frame;
    *t->next++ = float_word(u);
    *t->next++ = float_word((float)op->sample.seconds);
    t->sample_count++;
    note_push(t);
}

// A long blend has its first weights in the operation before it.
SNW_INLINE void translate_blend(translation *t, const snw_op *op) {
    int32_t count = op->blend.count;
    *t->next = op_word(SNW_GPU_BLEND, count);
    uint32_t *weights = t->next + 1;
    if (op->code == SNW_OP_LONG_BLEND) {
        memcpy(weights, op[-1].blend.weights, sizeof op->blend.weights);
        weights += SNW_MOST_BLENDED;
    }
    memcpy(weights, op->blend.weights, sizeof op->blend.weights);
    t->next += 1 + count;
    t->depth -= count - 1;
}

SNW_INLINE void translate_push(translation *t, snw_gpu_opcode code) {
    *t->next++ = code;
    note_push(t);
}

SNW_INLINE void translate_combine(translation *t, snw_gpu_opcode code, const snw_op *op) {
    *t->next++ = combine_word(code, op->combine.mask + 1, op);
    *t->next++ = float_word(op->combine.weight);
    t->depth--;
}

SNW_INLINE void translate_op(translation *t, const snw_clip_source *clips, const snw_op *op) {
    switch ((snw_opcode)op->code) {
    case SNW_OP_SAMPLE:
        translate_sample(t, clips, op);
        break;
    case SNW_OP_REST:
        translate_push(t, SNW_GPU_REST);
        break;
    case SNW_OP_NEUTRAL:
        translate_push(t, SNW_GPU_NEUTRAL);
        break;
    case SNW_OP_BOTTOM:
        translate_push(t, SNW_GPU_BOTTOM);
        break;
    case SNW_OP_SUBTRACT:
        *t->next++ = combine_word(SNW_GPU_SUBTRACT, op->combine.index, op);
        break;
    case SNW_OP_BLEND:
    case SNW_OP_LONG_BLEND:
        translate_blend(t, op);
        break;
    case SNW_OP_LERP:
        translate_combine(t, SNW_GPU_LERP, op);
        break;
    case SNW_OP_ADD:
        translate_combine(t, SNW_GPU_ADD, op);
        break;
    case SNW_OP_CUSTOM:
    case SNW_OP_MEASURE_OFFSET:
    case SNW_OP_ADD_OFFSET:
    case SNW_OP_FORK_OFFSET:
        t->needs_cpu = true;
        break;
    case SNW_OP_WEIGHTS:
    case SNW_OP_NARROW:
    case SNW_OP_UNNARROW:
    case SNW_OP_WIDEN:
        break;
    }
}

static void translate_ops(void *user, const snw_program *program) {
    translation t = *(translation *)user; // a copy, which the stores to the words cannot change
    const snw_clip_source *clips = program->tables.clips;
    if (t.end - t.next < LONGEST_GPU_OP * (ptrdiff_t)program->op_count) {
        ((translation *)user)->needs_cpu = true;
        return;
    }
    const snw_op *end = program->ops + program->op_count;
    for (const snw_op *op = program->ops; op < end; op++) {
        if (op->code == SNW_OP_SAMPLE) // as most are, which saves them the switch's jump
            translate_sample(&t, clips, op);
        else
            translate_op(&t, clips, op);
    }
    *(translation *)user = t;
}

static void translate_face(translation *t, const snw_instance_pool *pool, uint32_t index) {
    const snw_held_channel *face = snw_face_of(pool, index);
    for (int32_t c = 0; c < pool->graph->skeleton->data.channel_count; c++) {
        if (face[c].amount == 0)
            continue;
        if (t->end - t->next < LONGEST_GPU_OP) {
            t->needs_cpu = true;
            return;
        }
        *t->next++ = op_word(SNW_GPU_HOLD, c);
        *t->next++ = float_word(face[c].value);
        *t->next++ = float_word(face[c].amount);
    }
}

// A library's clips may grow joints out of nothing that the graph's do not. Returns the flag for the header.
static uint32_t translate_growing(translation *t, const snw_poser *poser, const snw_joint_set *joints) {
    size_t size = (size_t)joints->group_count;
    if (memcmp(joints->growing, poser->pool->coverage->joints[SNW_WHOLE_LEVEL].growing, size) == 0)
        return 0;
    size_t count = (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    if (count > (size_t)(t->end - t->next)) {
        t->needs_cpu = true;
        return 0;
    }
    t->next[count - 1] = 0;
    memcpy(t->next, joints->growing, size);
    t->next += count;
    return SNW_GPU_HAS_GROWING;
}

static bool has_weighted_modifier(const snw_instance_pool *pool, uint32_t index) {
    const snw_graph *graph = pool->graph;
    const float *params = snw_params(&(snw_animator){.graph = graph, .bytes = snw_instance_bytes(pool, index)});
    for (int32_t i = 0; i < graph->modifier_count; i++)
        if (snw_operand_value(graph->modifiers[i].weight, params) > 0)
            return true;
    return false;
}

uint32_t snw_write_gpu_program(const snw_poser *poser, uint32_t index, uint32_t range, snw_counters *counters,
                               uint32_t *out) {
    const snw_instance_pool *pool = poser->pool;
    const snw_instance_record *record = &pool->records[index];
    bool runs_modifiers = pool->graph->modifier_count > 0 && !record->detail.skip_modifiers;
    if (record->is_hooked || (runs_modifiers && has_weighted_modifier(pool, index)))
        return 0;
    int level = snw_pose_level(pool, index, record->detail.joint_level);
    const snw_body *body = snw_body_of(pool, index);
    if (!(body ? pool->bodies->fits_gpu : pool->fits_gpu)[level])
        return 0;

    uint32_t header = (uint32_t)level | range << SNW_GPU_RANGE_SHIFT;
    translation t = {
        .even_frames = poser->world->gpu->even_frames, .next = out + 1, .end = out + SNW_GPU_LONGEST_PROGRAM};
    if (body) {
        header |= SNW_GPU_HAS_BODY;
        *t.next++ = body->gpu_address;
    }
    snw_program *program = &poser->scratch->program;
    snw_begin_layers(poser, index, level, &pool->coverage->joints[level]);
    if (level == SNW_WHOLE_LEVEL)
        header |= translate_growing(&t, poser, program->whole);
    program->take = translate_ops;
    program->taker = &t;
    snw_emit_instance(&poser->scratch->emitter);
    program->take = NULL;
    program->taker = NULL;
    translate_ops(&t, program);
    if (record->has_face)
        translate_face(&t, pool, index);
    if (t.needs_cpu || t.deepest > SNW_GPU_STACK)
        return 0;

    if (runs_modifiers) // as on the CPU, one without weight starts afresh when it has some again
        snw_forget_history(pool, index);
    counters->posed++;
    counters->clips_sampled += t.sample_count;
    if (level > 0 && level < SNW_DETAIL_LEVELS)
        counters->reduced++;
    uint32_t length = (uint32_t)(t.next - out);
    out[0] = header | length << SNW_GPU_LENGTH_SHIFT;
    return length;
}
