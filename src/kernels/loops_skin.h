// Linear blend skinning, two vertices in a vector.

// The columns of the blended matrices of vertices `a` and `b`.
SNW_INLINE void blend_skin_matrices(const snw_skin_job *job, size_t influences, size_t a, size_t b, v8 columns[4]) {
    const uint16_t *binds_a = job->binds + a * influences, *binds_b = job->binds + b * influences;
    columns[0] = columns[1] = columns[2] = columns[3] = v8_set(0);
    for (size_t first = 0; first < influences; first += 4) {
        v8 all = v8_load_halves(job->weights + a * influences + first, job->weights + b * influences + first);
        const v8 weights[4] = {v8_splat(all, 0), v8_splat(all, 1), v8_splat(all, 2), v8_splat(all, 3)};
        SNW_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const snw_matrix *low = &job->matrices[binds_a[first + i]], *high = &job->matrices[binds_b[first + i]];
            SNW_UNROLL
            for (int r = 0; r < 3; r++) {
                v8 row = v8_mul(v8_load_halves(low->m[r], high->m[r]), weights[i]);
                columns[r] = first + i == 0 ? row : v8_add(columns[r], row);
            }
        }
    }
    v8_transpose(columns);
}

SNW_INLINE v8 turn_vectors(const v8 columns[4], const snw_vec3 *in, size_t a, size_t b, bool last) {
    v8 v;
    if (last) { // a load of four floats would pass the end of the array
        const float padded[8] = {in[a].x, in[a].y, in[a].z, 0, in[b].x, in[b].y, in[b].z, 0};
        v = v8_load(padded);
    } else {
        v = v8_load_halves((const float *)in + a * 3, (const float *)in + b * 3);
    }
    return dot3(columns[0], columns[1], columns[2], v8_splat(v, 0), v8_splat(v, 1), v8_splat(v, 2));
}

SNW_INLINE void store_vectors(snw_vec3 *out, size_t a, size_t b, v8 v) {
    v4_store3((float *)out + a * 3, v8_low(v));
    v4_store3((float *)out + b * 3, v8_high(v));
}

SNW_INLINE void skin_pair(const snw_skin_job *job, size_t influences, size_t a, size_t b, bool last) {
    v8 columns[4];
    blend_skin_matrices(job, influences, a, b, columns);
    store_vectors(job->out_positions, a, b, v8_add(turn_vectors(columns, job->positions, a, b, last), columns[3]));
    if (job->out_normals)
        store_vectors(job->out_normals, a, b, turn_vectors(columns, job->normals, a, b, last));
}

static void skin_vertices(const snw_skin_job *shared) {
    const snw_skin_job job = *shared;
    size_t count = (size_t)job.vertex_count, influences = (size_t)job.influence_count, v = 0;
    for (; v + 2 < count && influences == 4; v += 2)
        skin_pair(&job, 4, v, v + 1, false);
    for (; v < count; v += 2)
        skin_pair(&job, influences, v, v + 1 < count ? v + 1 : v, v + 2 >= count);
}
