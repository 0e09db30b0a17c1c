// Measures a segment against its source in model space, with the decoder that will play it. The hierarchy is in double,
// so that the measure adds no error of its own.
#include "cook/compress.h"

#include "core/assert.h"

#include <string.h>

// A segment is checked at its frames, half way between them, and at up to this many keys that lie between them.
enum { MOST_EXTRA_CHECKS = 128 };

// It stands for any larger error, and for NaN.
#define VAST_ERROR 1e30

typedef struct exact_matrix {
    double m[3][4];
} exact_matrix;

// A time at which the segment is checked.
typedef struct checkpoint {
    int32_t frame; // within the segment, and never its last
    float u;       // from there to the next
    float time;
    bool is_key;
} checkpoint;

// One joint of the source, at one checkpoint.
typedef struct expectation {
    exact_matrix model;
    double scale; // of the joint's axes, now or as snw_joint_size has it, whichever is larger
} expectation;

struct snw_verifier {
    const snw_compressor *compressor;
    checkpoint checkpoints[2 * (SNW_SEGMENT_FRAMES + 1) + MOST_EXTRA_CHECKS];
    int32_t checkpoint_count;
    int32_t checkpoint_capacity; // of `expected`
    int32_t next_extra;          // the first of the compressor's extra times that no segment has had
    expectation *expected;       // by checkpoint and joint
    exact_matrix *decoded;       // by joint
    snw_pose pose;
};

snw_verifier *snw_verifier_create(const snw_compressor *compressor) {
    const snw_skeleton *skeleton = compressor->skeleton;
    snw_arena *arena = compressor->arena;
    size_t joint_count = (size_t)skeleton->data.joint_count;
    snw_verifier *verifier = SNW_NEW(arena, snw_verifier, 1);
    if (!verifier)
        return NULL;
    verifier->compressor = compressor;
    verifier->checkpoint_capacity =
        2 * snw_segment_frames(&compressor->grid, 0) + SNW_MIN(compressor->extra_count, MOST_EXTRA_CHECKS);
    verifier->expected = SNW_NEW(arena, expectation, (size_t)verifier->checkpoint_capacity * joint_count);
    verifier->decoded = SNW_NEW(arena, exact_matrix, joint_count);
    verifier->pose = (snw_pose){.groups = SNW_NEW(arena, snw_group, skeleton->group_count), .skeleton = skeleton};
    if (arena->failed)
        return NULL;
    return verifier;
}

// `parent` is NULL for a root.
static void chain_exactly(const exact_matrix *parent, const snw_transform *local, exact_matrix *out) {
    double x = local->rotation.x, y = local->rotation.y, z = local->rotation.z, w = local->rotation.w;
    double sx = local->scale.x, sy = local->scale.y, sz = local->scale.z;
    const exact_matrix own = {
        {{(1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - w * z) * sy, 2 * (x * z + w * y) * sz, local->translation.x},
         {2 * (x * y + w * z) * sx, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - w * x) * sz, local->translation.y},
         {2 * (x * z - w * y) * sx, 2 * (y * z + w * x) * sy, (1 - 2 * (x * x + y * y)) * sz, local->translation.z}}};
    if (!parent) {
        *out = own;
        return;
    }
    for (int r = 0; r < 3; r++) {
        const double p[4] = {parent->m[r][0], parent->m[r][1], parent->m[r][2], parent->m[r][3]};
        for (int c = 0; c < 4; c++)
            out->m[r][c] = p[0] * own.m[0][c] + p[1] * own.m[1][c] + p[2] * own.m[2][c] + (c == 3 ? p[3] : 0);
    }
}

static double largest_exact_scale(const exact_matrix *matrix) {
    const double(*m)[4] = matrix->m;
    double largest = 0;
    for (int c = 0; c < 3; c++) {
        double squared = m[0][c] * m[0][c] + m[1][c] * m[1][c] + m[2][c] * m[2][c];
        largest = SNW_MAX(largest, squared);
    }
    return sqrt(largest);
}

// The compressor's frames serve where they can, and the tracks are sampled for the rest.
static snw_transform source_transform(const snw_compressor *c, const checkpoint *at, int32_t joint) {
    int32_t frame = at->u == 1 ? at->frame + 1 : at->frame;
    bool is_between_frames = at->u > 0 && at->u < 1;
    snw_transform local = *snw_source_at(c, frame, joint);
    for (int kind = 0; kind < SNW_JOINT_PROPERTIES; kind++) {
        const snw_property *property = &c->properties[joint][kind];
        if (property->is_keyed || (is_between_frames && !property->is_constant)) {
            float value[4];
            snw_track_sample(property->track, at->time, value);
            snw_set_property(&local, property->track->kind, value);
        }
    }
    return local;
}

static void add_checkpoint(snw_verifier *verifier, checkpoint at) {
    SNW_ASSERT(verifier->checkpoint_count < verifier->checkpoint_capacity);
    verifier->checkpoints[verifier->checkpoint_count++] = at;
}

// Rounding may put the time in another segment, and it is then left out.
static void check_between_frames(snw_verifier *verifier, float time, bool is_key) {
    const snw_compressor *c = verifier->compressor;
    checkpoint at = {.time = time, .is_key = is_key};
    at.frame = snw_find_frame(&c->grid, time, &at.u) - c->first_frame;
    if (at.frame >= 0 && at.frame < c->frame_count - 1)
        add_checkpoint(verifier, at);
}

static void choose_checkpoints(snw_verifier *verifier) {
    const snw_compressor *c = verifier->compressor;
    verifier->checkpoint_count = 0;
    int32_t last = c->frame_count - 1;
    for (int32_t f = 0; f < last; f++) {
        double time = snw_frame_time(&c->grid, c->first_frame + f);
        double next_time = snw_frame_time(&c->grid, c->first_frame + f + 1);
        add_checkpoint(verifier, (checkpoint){.frame = f, .u = 0, .time = (float)time, .is_key = true});
        check_between_frames(verifier, (float)((time + next_time) / 2), false);
    }
    double end_time = snw_frame_time(&c->grid, c->first_frame + last);
    add_checkpoint(verifier, (checkpoint){.frame = last - 1, .u = 1, .time = (float)end_time, .is_key = true});

    int32_t first_extra = verifier->next_extra;
    while (verifier->next_extra < c->extra_count && c->extra_times[verifier->next_extra] < end_time)
        verifier->next_extra++;
    int32_t stride = (verifier->next_extra - first_extra) / MOST_EXTRA_CHECKS + 1;
    for (int32_t i = first_extra; i < verifier->next_extra; i += stride)
        check_between_frames(verifier, c->extra_times[i], true);
}

// By joint.
static expectation *expected_at(const snw_verifier *verifier, int32_t index) {
    return verifier->expected + (size_t)index * (size_t)verifier->compressor->skeleton->data.joint_count;
}

void snw_verifier_begin(snw_verifier *verifier) {
    const snw_compressor *c = verifier->compressor;
    choose_checkpoints(verifier);
    for (int32_t i = 0; i < verifier->checkpoint_count; i++) {
        expectation *expected = expected_at(verifier, i);
        for (int32_t j = 0; j < c->skeleton->data.joint_count; j++) {
            snw_transform local = source_transform(c, &verifier->checkpoints[i], j);
            int32_t parent = snw_parent_of(c->skeleton, j);
            chain_exactly(parent == SNW_NONE ? NULL : &expected[parent].model, &local, &expected[j].model);
            double scale = largest_exact_scale(&expected[j].model);
            double least_scale = SNW_MAX(c->sizes[j].model_scale, 1e-12);
            expected[j].scale = SNW_MAX(scale, least_scale);
        }
    }
}

typedef struct deviation {
    double shift;   // how far the joint has moved
    double stretch; // a bound on how far a point one unit from it has moved, relative to it
} deviation;

// The stretch is the largest singular value of the difference D of their axes, which is the root of the largest
// eigenvalue of D times its transpose. That matrix's trace and sum of squares bound it, without solving for it.
static deviation measure_deviation(const exact_matrix *a, const exact_matrix *b) {
    double d[3][4];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++)
            d[r][c] = a->m[r][c] - b->m[r][c];
    double trace = 0;
    double squares = 0;
    for (int r = 0; r < 3; r++) {
        for (int c = r; c < 3; c++) {
            double entry = d[r][0] * d[c][0] + d[r][1] * d[c][1] + d[r][2] * d[c][2];
            if (r == c) {
                trace += entry;
                squares += entry * entry;
            } else {
                squares += entry * entry * 2; // for its mirror image too
            }
        }
    }
    // No eigenvalue of a symmetric 3x3 matrix is further from their mean than the root of this.
    double spread = (squares - trace * trace / 3) * (2 / 3.0);
    return (deviation){.shift = sqrt(d[0][3] * d[0][3] + d[1][3] * d[1][3] + d[2][3] * d[2][3]),
                       .stretch = sqrt(trace / 3 + sqrt(SNW_MAX(spread, 0)))};
}

static double worse_of(double worst, double error) {
    if (error <= worst)
        return worst;
    return error < VAST_ERROR ? error : VAST_ERROR;
}

static void decode_checkpoint(snw_verifier *verifier, const checkpoint *at) {
    const snw_compressor *c = verifier->compressor;
    const snw_skeleton *skeleton = c->skeleton;
    snw_joint_set joint_set = skeleton->everything;
    joint_set.channel_count = 0;
    skeleton->kernels->sample((const snw_segment *)(const void *)c->encoded, skeleton->group_count, at->frame, at->u,
                              &joint_set, verifier->pose.groups);
    snw_apply_keyed(c->keyed, c->keyed_count, at->time, &joint_set, &verifier->pose);
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        snw_transform local = snw_transform_at(verifier->pose.groups, skeleton->joint_ranks[j]);
        int32_t parent = snw_parent_of(skeleton, j);
        chain_exactly(parent == SNW_NONE ? NULL : &verifier->decoded[parent], &local, &verifier->decoded[j]);
    }
}

float snw_verifier_measure(snw_verifier *verifier, float *excess) {
    const snw_compressor *c = verifier->compressor;
    const snw_skeleton *skeleton = c->skeleton;
    double worst = 0;
    memset(excess, 0, (size_t)skeleton->data.joint_count * sizeof *excess);
    for (int32_t i = 0; i < verifier->checkpoint_count; i++) {
        const checkpoint *at = &verifier->checkpoints[i];
        const expectation *expected = expected_at(verifier, i);
        double allowed = c->precision * (at->is_key ? 1 : SNW_BETWEEN_KEYS);
        decode_checkpoint(verifier, at);
        for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
            deviation off = measure_deviation(&verifier->decoded[j], &expected[j].model);
            double angle = off.stretch / expected[j].scale;
            // At the joint's farthest vertex, or on the shell if that is farther.
            double error = off.shift + SNW_MAX(off.stretch * skeleton->radius[j], angle * c->shell);
            double ratio = SNW_MAX(error / allowed, angle / SNW_HALF_DEGREE);
            excess[j] = (float)worse_of(excess[j], ratio);
            if (at->is_key)
                worst = worse_of(worst, error);
        }
    }
    return (float)worst;
}
