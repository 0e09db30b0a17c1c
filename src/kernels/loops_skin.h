// Linear blend skinning, two vertices at a time. It feeds nothing back, so a set may define fused operations for it.
#ifndef v8_fused
#define v8_fused v8_mul_add
#define v4_fused(a, b, c) v4_add(v4_mul(a, b), c)
#endif

// A vertex's blended matrix. Loading its rows as they lie is faster than pairing them with another vertex's.
typedef struct blended_rows {
    v8 upper; // the first two rows
    v4 last;
} blended_rows;

SNW_INLINE blended_rows blend_rows(const snw_skin_job *job, size_t influences, size_t vertex) {
    const uint16_t *binds = job->binds + vertex * influences;
    const float *weights = job->weights + vertex * influences;
    blended_rows sum = {v8_set(0), v4_set(0)};
    for (size_t first = 0; first < influences; first += SNW_INFLUENCE_MULTIPLE) {
        SNW_UNROLL
        for (size_t i = first; i < first + SNW_INFLUENCE_MULTIPLE; i++) {
            const float *matrix = as_floats((const uint8_t *)job->matrices + binds[i] * job->matrix_size);
            v8 weight = v8_set(weights[i]);
            v8 upper = v8_load(matrix);
            v4 last = v4_load(matrix + SNW_LANES);
            if (i == 0) {
                sum.upper = v8_mul(upper, weight);
                sum.last = v4_mul(last, v8_low(weight));
            } else {
                sum.upper = v8_fused(upper, weight, sum.upper);
                sum.last = v4_fused(last, v8_low(weight), sum.last);
            }
        }
    }
    return sum;
}

// Vectors are three floats long. Moving four is faster, where the fourth belongs to a vertex that may be touched.
typedef struct overreach {
    bool reads;
    bool writes;
} overreach;

SNW_INLINE v8 load_vectors(const snw_vec3 *in, size_t a, size_t b, overreach may) {
    if (may.reads)
        return v8_load_halves((const float *)in + a * 3, (const float *)in + b * 3);
    const float padded[8] = {in[a].x, in[a].y, in[a].z, 0, in[b].x, in[b].y, in[b].z, 0};
    return v8_load(padded);
}

SNW_INLINE void store_vectors(snw_vec3 *out, size_t a, size_t b, overreach may, v8 v) {
    if (may.writes) {
        v8_store_halves((float *)out + a * 3, (float *)out + b * 3, v);
    } else {
        v4_store3((float *)out + a * 3, v8_low(v));
        v4_store3((float *)out + b * 3, v8_high(v));
    }
}

SNW_INLINE void skin_pair(const snw_skin_job *job, size_t influences, size_t a, size_t b, overreach may) {
    blended_rows low = blend_rows(job, influences, a);
    blended_rows high = blend_rows(job, influences, b);
    v8 third = v8_join(low.last, high.last);
    v8 m[4] = {v8_join(v8_low(low.upper), v8_low(high.upper)), v8_highs(low.upper, high.upper), third, third};
    v8_transpose(m); // into columns, with vertex `a` in the low halves and `b` in the high
    v8 p = load_vectors(job->positions, a, b, may);
    p = v8_fused(m[0], v8_splat(p, 0), v8_fused(m[1], v8_splat(p, 1), v8_fused(m[2], v8_splat(p, 2), m[3])));
    store_vectors(job->out_positions, a, b, may, p);
    if (!job->out_normals)
        return;
    v8 n = load_vectors(job->normals, a, b, may);
    n = v8_fused(m[0], v8_splat(n, 0), v8_fused(m[1], v8_splat(n, 1), v8_mul(m[2], v8_splat(n, 2))));
    store_vectors(job->out_normals, a, b, may, n);
}

static void skin_vertices(const snw_skin_job *shared) {
    const snw_skin_job job = *shared; // a copy, which no store can alias
    size_t count = (size_t)job.vertex_count;
    size_t influences = (size_t)job.influence_count;
    size_t v = 0;
    // The usual mesh gets a loop with its influences unrolled. In place, writing a fourth float would spoil the next
    // vertex before it is read.
    bool is_in_place = job.positions == job.out_positions;
    if (influences == SNW_INFLUENCE_MULTIPLE && !is_in_place)
        for (; v + 2 < count; v += 2)
            skin_pair(&job, SNW_INFLUENCE_MULTIPLE, v, v + 1, (overreach){.reads = true, .writes = true});
    for (; v + 2 < count; v += 2)
        skin_pair(&job, influences, v, v + 1, (overreach){.reads = true, .writes = false});
    // Nothing follows the last one or two vertices. One alone is paired with itself.
    if (v < count)
        skin_pair(&job, influences, v, count - 1, (overreach){.reads = false, .writes = false});
}
