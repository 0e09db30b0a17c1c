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

// What a loop knows as it is compiled. Vectors are three floats long, and moving four is faster, where the fourth is in
// memory that may be touched.
typedef struct skin_case {
    size_t influences;
    bool reads_four, writes_four;
    bool is_packed; // every stride is 3, and there are no tangents
    bool distorts;
} skin_case;

SNW_INLINE v8 load_vectors(const snw_skin_stream *stream, size_t a, size_t b, skin_case known) {
    size_t stride = known.is_packed ? 3 : stream->in_stride;
    const float *first = stream->in + a * stride;
    const float *second = stream->in + b * stride;
    if (known.reads_four)
        return v8_load_halves(first, second);
    const float padded[8] = {first[0], first[1], first[2], 0, second[0], second[1], second[2], 0};
    return v8_load(padded);
}

SNW_INLINE void store_vectors(const snw_skin_stream *stream, size_t a, size_t b, skin_case known, v8 v) {
    size_t stride = known.is_packed ? 3 : stream->out_stride;
    if (known.writes_four) {
        v8_store_halves(stream->out + a * stride, stream->out + b * stride, v);
    } else {
        v4_store3(stream->out + a * stride, v8_low(v));
        v4_store3(stream->out + b * stride, v8_high(v));
    }
}

SNW_INLINE v8 times_columns(const v8 columns[3], v8 v) {
    return v8_fused(columns[0], v8_splat(v, 0),
                    v8_fused(columns[1], v8_splat(v, 1), v8_mul(columns[2], v8_splat(v, 2))));
}

SNW_INLINE v8 cross_halves(v8 a, v8 b) {
    v8 turned = v8_sub(v8_mul(a, v8_yzx(b)), v8_mul(v8_yzx(a), b));
    return v8_yzx(turned);
}

// `determinant` need only have the right sign. A mirror reverses the bitangent.
SNW_INLINE void skin_tangents(const snw_skin_stream *stream, size_t a, size_t b, const v8 columns[3], v8 determinant) {
    v8 given = v8_load_halves(stream->in + a * stream->in_stride, stream->in + b * stream->in_stride);
    const float lanes[8] = {0, 0, 0, 1, 0, 0, 0, 1};
    m8 is_fourth = v8_less(v8_set(0), v8_load(lanes));
    v8 tangent = v8_select(is_fourth, v8_flip(given, determinant), times_columns(columns, given));
    v8_store_halves(stream->out + a * stream->out_stride, stream->out + b * stream->out_stride, tangent);
}

SNW_INLINE void skin_pair(const snw_skin_job *job, size_t a, size_t b, skin_case known) {
    blended_rows low = blend_rows(job, known.influences, a);
    blended_rows high = blend_rows(job, known.influences, b);
    v8 third = v8_join(low.last, high.last);
    v8 m[4] = {v8_join(v8_low(low.upper), v8_low(high.upper)), v8_highs(low.upper, high.upper), third, third};
    v8_transpose(m); // into columns, with vertex `a` in the low halves and `b` in the high
    v8 p = load_vectors(&job->positions, a, b, known);
    p = v8_fused(m[0], v8_splat(p, 0), v8_fused(m[1], v8_splat(p, 1), v8_fused(m[2], v8_splat(p, 2), m[3])));
    store_vectors(&job->positions, a, b, known, p);

    // Normals take the inverse transpose. The cofactors are that times the determinant, and exist at scale 0 too.
    v8 for_normals[3] = {m[0], m[1], m[2]};
    v8 determinant = v8_set(1);
    if (known.distorts) {
        for_normals[0] = cross_halves(m[1], m[2]);
        for_normals[1] = cross_halves(m[2], m[0]);
        for_normals[2] = cross_halves(m[0], m[1]);
        v8 terms = v8_mul(m[0], for_normals[0]);
        determinant = v8_add(v8_add(v8_splat(terms, 0), v8_splat(terms, 1)), v8_splat(terms, 2));
    }
    if (job->normals.out) {
        v8 normal = times_columns(for_normals, load_vectors(&job->normals, a, b, known));
        store_vectors(&job->normals, a, b, known, known.distorts ? v8_flip(normal, determinant) : normal);
    }
    if (!known.is_packed && job->tangents.out)
        skin_tangents(&job->tangents, a, b, m, determinant);
}

// All but the last one or two vertices, which nothing follows. Returns how many it has done.
SNW_INLINE size_t skin_most(const snw_skin_job *job, skin_case known) {
    size_t v = 0;
    known.reads_four = true;
    for (; v + 2 < (size_t)job->vertex_count; v += 2)
        skin_pair(job, v, v + 1, known);
    return v;
}

// In place, writing a fourth float would spoil the next vertex before it is read.
SNW_INLINE bool is_packed_apart(const snw_skin_stream *stream) {
    return !stream->out || (stream->out_stride == 3 && stream->in != stream->out);
}

static void skin_vertices(const snw_skin_job *shared) {
    const snw_skin_job job = *shared; // a copy, which no store can alias
    skin_case general = {.influences = (size_t)job.influence_count, .distorts = job.distorts};
    bool has_four = general.influences == SNW_INFLUENCE_MULTIPLE;
    bool is_packed = is_packed_apart(&job.positions) && is_packed_apart(&job.normals) && !job.tangents.out;
    // The usual meshes get loops with their influences unrolled.
    size_t done;
    if (has_four && is_packed && !job.distorts)
        done =
            skin_most(&job, (skin_case){.influences = SNW_INFLUENCE_MULTIPLE, .writes_four = true, .is_packed = true});
    else if (has_four)
        done = skin_most(&job, (skin_case){.influences = SNW_INFLUENCE_MULTIPLE, .distorts = job.distorts});
    else
        done = skin_most(&job, general);
    if (done < (size_t)job.vertex_count) // one alone is paired with itself
        skin_pair(&job, done, (size_t)job.vertex_count - 1, general);
}
