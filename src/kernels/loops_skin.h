// Linear blend skinning, two vertices at a time. It feeds nothing back, so a set may define fused operations for it.
#ifndef v8_fused
#define v8_fused v8_mul_add
#define v4_fused(a, b, c) v4_add(v4_mul(a, b), c)
#endif

// A vertex's blended matrix. Loading its rows as they lie is faster than pairing them with another vertex's.
typedef struct blended_rows {
    v8 upper;
    v4 last;
} blended_rows;

SNW_INLINE blended_rows blend_rows(const snw_skin_job *job, size_t influences, size_t vertex) {
    const uint16_t *binds = job->binds + vertex * influences;
    const float *weights = job->weights + vertex * influences;
    blended_rows sum = {v8_set(0), v4_set(0)};
    for (size_t first = 0; first < influences; first += 4) {
        SNW_UNROLL
        for (size_t i = first; i < first + 4; i++) {
            const float *matrix = as_floats((const uint8_t *)job->matrices + binds[i] * job->matrix_size);
            v8 weight = v8_set(weights[i]), upper = v8_load(matrix);
            v4 last = v4_load(matrix + SNW_LANES);
            sum.upper = i == 0 ? v8_mul(upper, weight) : v8_fused(upper, weight, sum.upper);
            sum.last = i == 0 ? v4_mul(last, v8_low(weight)) : v4_fused(last, v8_low(weight), sum.last);
        }
    }
    return sum;
}

// Vectors are three floats long. Moving four is faster, where the fourth belongs to a vertex that may be touched.
typedef struct overreach {
    bool reads, writes;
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
    blended_rows low = blend_rows(job, influences, a), high = blend_rows(job, influences, b);
    v8 third = v8_join(low.last, high.last);
    v8 m[4] = {v8_join(v8_low(low.upper), v8_low(high.upper)), v8_highs(low.upper, high.upper), third, third};
    v8_transpose(m);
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
    const snw_skin_job job = *shared;
    size_t count = (size_t)job.vertex_count, influences = (size_t)job.influence_count, v = 0;
    if (influences == 4 && job.positions != job.out_positions)
        for (; v + 2 < count; v += 2)
            skin_pair(&job, 4, v, v + 1, (overreach){true, true});
    for (; v + 2 < count; v += 2)
        skin_pair(&job, influences, v, v + 1, (overreach){true, false});
    if (v < count)
        skin_pair(&job, influences, v, count - 1, (overreach){false, false});
}
