// Measures a segment against its source in model space, with the decoder that will play it. The hierarchy is in double,
// so that the measure adds no error of its own.
#include "cook/compress.h"

#include "asset/track.h"

#include <string.h>

// A segment is checked at its frames, half way between them, and at up to this many keys that lie between them.
enum { MOST_EXTRA_PROBES = 128 };

typedef struct exact_matrix {
    double m[3][4];
} exact_matrix;

typedef struct probe {
    int32_t frame; // within the segment
    float u;
    float time;
    bool is_key;
} probe;

typedef struct expectation {
    exact_matrix model;
    double scale; // of the joint's axes, now or at rest, whichever is larger
} expectation;

struct snw_verifier {
    const snw_compressor *compressor;
    probe probes[2 * (SNW_SEGMENT_FRAMES + 1) + MOST_EXTRA_PROBES];
    int32_t probe_count;
    int32_t next_extra;
    expectation *expected; // by probe and joint
    exact_matrix *decoded;
    float *rest_scales;
    snw_pose pose;
};

snw_verifier *snw_verifier_create(const snw_compressor *compressor) {
    const snw_skeleton *skeleton = compressor->skeleton;
    snw_arena *arena = compressor->arena;
    size_t joints = (size_t)skeleton->data.joint_count;
    int32_t probes = 2 * snw_segment_frames(&compressor->grid, 0) + SNW_MIN(compressor->extra_count, MOST_EXTRA_PROBES);
    snw_verifier *verifier = SNW_NEW(arena, snw_verifier, 1);
    if (!verifier)
        return NULL;
    verifier->compressor = compressor;
    verifier->expected = SNW_NEW(arena, expectation, (size_t)probes * joints);
    verifier->decoded = SNW_NEW(arena, exact_matrix, joints);
    verifier->rest_scales = SNW_NEW(arena, float, joints);
    verifier->pose = (snw_pose){.groups = SNW_NEW(arena, snw_group, skeleton->group_count), .skeleton = skeleton};
    for (size_t j = 0; j < joints && !arena->failed; j++)
        verifier->rest_scales[j] = snw_matrix_largest_scale(&skeleton->rest_matrices[j]);
    return arena->failed ? NULL : verifier;
}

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

static snw_transform source_transform(const snw_compressor *c, const probe *at, int32_t joint) {
    int32_t frame = at->frame + (at->u == 1);
    snw_transform local = c->frames[(size_t)frame * (size_t)c->skeleton->data.joint_count + (size_t)joint];
    void *const parts[3] = {&local.translation, &local.rotation, &local.scale};
    for (int kind = 0; kind < 3; kind++) {
        const snw_property *source = &c->sources[joint][kind];
        if (source->is_keyed || (!source->is_constant && at->u > 0 && at->u < 1)) {
            float value[4];
            snw_track_sample(source->track, at->time, value);
            memcpy(parts[kind], value, snw_track_width(source->track) * sizeof(float));
        }
    }
    return local;
}

static void add_probe_between(snw_verifier *verifier, float time, bool is_key) {
    const snw_compressor *c = verifier->compressor;
    probe at = {.time = time, .is_key = is_key};
    at.frame = snw_find_frame(&c->grid, time, &at.u) - c->first_frame;
    if (at.frame >= 0 && at.frame < c->frame_count - 1)
        verifier->probes[verifier->probe_count++] = at;
}

static void choose_probes(snw_verifier *verifier) {
    const snw_compressor *c = verifier->compressor;
    verifier->probe_count = 0;
    double time = 0;
    for (int32_t f = 0; f < c->frame_count; f++) {
        bool is_last = f == c->frame_count - 1;
        time = snw_frame_time(&c->grid, c->first_frame + f);
        verifier->probes[verifier->probe_count++] = (probe){f - is_last, is_last ? 1.0f : 0.0f, (float)time, true};
        if (!is_last)
            add_probe_between(verifier, (float)((time + snw_frame_time(&c->grid, c->first_frame + f + 1)) / 2), false);
    }
    int32_t first = verifier->next_extra;
    while (verifier->next_extra < c->extra_count && c->extra_times[verifier->next_extra] < time)
        verifier->next_extra++;
    int32_t stride = (verifier->next_extra - first) / MOST_EXTRA_PROBES + 1;
    for (int32_t i = first; i < verifier->next_extra; i += stride)
        add_probe_between(verifier, c->extra_times[i], true);
}

void snw_verifier_begin(snw_verifier *verifier) {
    const snw_compressor *c = verifier->compressor;
    const snw_skeleton_desc *rig = &c->skeleton->data;
    choose_probes(verifier);
    for (int32_t p = 0; p < verifier->probe_count; p++) {
        expectation *row = verifier->expected + (size_t)p * (size_t)rig->joint_count;
        for (int32_t j = 0; j < rig->joint_count; j++) {
            snw_transform local = source_transform(c, &verifier->probes[p], j);
            chain_exactly(rig->joints[j].parent < 0 ? NULL : &row[rig->joints[j].parent].model, &local, &row[j].model);
            double(*m)[4] = row[j].model.m, largest = 0;
            for (int k = 0; k < 3; k++)
                largest = SNW_MAX(largest, m[0][k] * m[0][k] + m[1][k] * m[1][k] + m[2][k] * m[2][k]);
            row[j].scale = SNW_MAX(sqrt(largest), SNW_MAX(verifier->rest_scales[j], 1e-12));
        }
    }
}

// How far the joint has moved, and a bound on how far a point one unit from it has moved relative to it.
static void compare(const exact_matrix *a, const exact_matrix *b, double *shift, double *stretch) {
    double d[3][4], trace = 0, squares = 0;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++)
            d[r][c] = a->m[r][c] - b->m[r][c];
    for (int r = 0; r < 3; r++) {
        for (int c = r; c < 3; c++) {
            double product = d[r][0] * d[c][0] + d[r][1] * d[c][1] + d[r][2] * d[c][2];
            trace += r == c ? product : 0;
            squares += product * product * (r == c ? 1 : 2);
        }
    }
    // The largest eigenvalue of a symmetric 3x3 matrix is within this much of their mean.
    double spread = (squares - trace * trace / 3) * (2 / 3.0);
    *stretch = sqrt(trace / 3 + sqrt(SNW_MAX(spread, 0)));
    *shift = sqrt(d[0][3] * d[0][3] + d[1][3] * d[1][3] + d[2][3] * d[2][3]);
}

float snw_verifier_measure(snw_verifier *verifier, float *excess) {
    const snw_compressor *c = verifier->compressor;
    const snw_skeleton *skeleton = c->skeleton;
    const snw_skeleton_desc *rig = &skeleton->data;
    snw_joint_set joint_set = skeleton->everything;
    joint_set.channel_count = 0;
    double worst = 0;
    memset(excess, 0, (size_t)rig->joint_count * sizeof *excess);
    for (int32_t p = 0; p < verifier->probe_count; p++) {
        const probe *at = &verifier->probes[p];
        const expectation *row = verifier->expected + (size_t)p * (size_t)rig->joint_count;
        double allowed = c->precision * (at->is_key ? 1 : SNW_BETWEEN_KEYS);
        skeleton->kernels->sample((const snw_segment *)(const void *)c->encoded, skeleton->group_count, at->frame,
                                  at->u, &joint_set, verifier->pose.groups);
        snw_apply_keyed(c->keyed, c->keyed_count, at->time, &joint_set, &verifier->pose);
        for (int32_t j = 0; j < rig->joint_count; j++) {
            snw_transform local = snw_transform_at(verifier->pose.groups, skeleton->joint_ranks[j]);
            int32_t parent = rig->joints[j].parent;
            chain_exactly(parent < 0 ? NULL : &verifier->decoded[parent], &local, &verifier->decoded[j]);
            double shift, stretch;
            compare(&verifier->decoded[j], &row[j].model, &shift, &stretch);
            double angle = stretch / row[j].scale;
            double error = shift + SNW_MAX(stretch * skeleton->radius[j], angle * c->shell);
            double ratio = SNW_MAX(error / allowed, angle / SNW_HALF_DEGREE);
            if (!(ratio <= excess[j]))
                excess[j] = ratio < 1e30 ? (float)ratio : 1e30f;
            if (at->is_key && !(error <= worst))
                worst = error < 1e30 ? error : 1e30;
        }
    }
    return (float)worst;
}
