// From local poses to model and skinning matrices, by the two paths of hierarchy_plan.h. Both repeat
// snw_matrix_from_transform and snw_matrix_mul operation for operation, so a character gets the same bits alone as in a
// batch.

// Fills the first three columns.
SNW_INLINE void rotation_matrix(q8 q, v8 m[3][4]) {
    v8 one = v8_set(1);
    v8 x2 = v8_add(q.x, q.x), y2 = v8_add(q.y, q.y), z2 = v8_add(q.z, q.z);
    v8 xx = v8_mul(q.x, x2), yy = v8_mul(q.y, y2), zz = v8_mul(q.z, z2);
    v8 xy = v8_mul(q.x, y2), xz = v8_mul(q.x, z2), yz = v8_mul(q.y, z2);
    v8 wx = v8_mul(q.w, x2), wy = v8_mul(q.w, y2), wz = v8_mul(q.w, z2);
    v8 one_less_xx = v8_sub(one, xx);
    m[0][0] = v8_sub(v8_sub(one, yy), zz);
    m[0][1] = v8_sub(xy, wz);
    m[0][2] = v8_add(xz, wy);
    m[1][0] = v8_add(xy, wz);
    m[1][1] = v8_sub(one_less_xx, zz);
    m[1][2] = v8_sub(yz, wx);
    m[2][0] = v8_sub(xz, wy);
    m[2][1] = v8_add(yz, wx);
    m[2][2] = v8_sub(one_less_xx, yy);
}

SNW_INLINE void scale_column(v8 m[3][4], int column, v8 scale) {
    SNW_UNROLL
    for (int r = 0; r < 3; r++)
        m[r][column] = v8_mul(m[r][column], scale);
}

SNW_INLINE v8 dot3(v8 a0, v8 a1, v8 a2, v8 b0, v8 b1, v8 b2) {
    return v8_add(v8_add(v8_mul(a0, b0), v8_mul(a1, b1)), v8_mul(a2, b2));
}

// One character: eight joints in a vector for the local matrices, then one row of a matrix in a vector.

static void write_local_matrices(const snw_group *groups, const snw_joint_set *joint_set,
                                 const snw_hierarchy_plan *plan, snw_matrix *models) {
    snw_matrix padding; // takes the lanes that hold no joint
    for (int32_t g = 0; g < plan->group_count; g++) {
        const snw_group *moved = joint_set->parts[g] & SNW_PART_TRANSLATION ? &groups[g] : &joint_set->rest[g];
        const snw_group *scaled = joint_set->parts[g] & SNW_PART_SCALE ? &groups[g] : &joint_set->rest[g];
        const int16_t *joints = plan->ranked_joints + (size_t)g * SNW_LANES;
        v8 m[3][4];
        rotation_matrix(q8_load(&groups[g]), m);
        SNW_UNROLL
        for (int c = 0; c < 3; c++) {
            scale_column(m, c, v8_load(scaled->scale[c]));
            m[c][3] = v8_load(moved->translation[c]);
        }
        // After this, m[r][i] holds row r of lane i in its low half, and of lane i + 4 in its high half.
        SNW_UNROLL
        for (int r = 0; r < 3; r++)
            v8_transpose(m[r]);
        SNW_UNROLL
        for (int i = 0; i < 4; i++) {
            snw_matrix *low = joints[i] < 0 ? &padding : &models[joints[i]];
            snw_matrix *high = joints[i + 4] < 0 ? &padding : &models[joints[i + 4]];
            SNW_UNROLL
            for (int r = 0; r < 3; r++)
                v8_store_halves(low->m[r], high->m[r], m[r][i]);
        }
    }
}

// Two products at once, in the halves of a vector. An `out` may be its `b`, and the two may be the same product.
SNW_INLINE void multiply_two(const snw_matrix *const a[2], const snw_matrix *const b[2], snw_matrix *const out[2]) {
    v8 right[3], rows[3];
    SNW_UNROLL
    for (int r = 0; r < 3; r++)
        right[r] = v8_load_halves(b[0]->m[r], b[1]->m[r]);
    SNW_UNROLL
    for (int r = 0; r < 3; r++) {
        v8 left = v8_load_halves(a[0]->m[r], a[1]->m[r]);
        rows[r] = v8_add(dot3(v8_splat(left, 0), v8_splat(left, 1), v8_splat(left, 2), right[0], right[1], right[2]),
                         v8_only_w(left));
    }
    SNW_UNROLL
    for (int r = 0; r < 3; r++)
        v8_store_halves(out[0]->m[r], out[1]->m[r], rows[r]);
}

static void chain_one_pose(const snw_group *groups, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                           snw_matrix *models) {
    static const snw_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    write_local_matrices(groups, joint_set, plan, models);
    const snw_link *end = plan->links + plan->link_count;
    for (const snw_link *link = plan->links; link < end; link += 2) {
        snw_matrix *const own[2] = {&models[link[0].joint], &models[link[1].joint]};
        const snw_matrix *const parents[2] = {link[0].parent < 0 ? &identity : &models[link[0].parent],
                                              link[1].parent < 0 ? &identity : &models[link[1].parent]};
        multiply_two(parents, (const snw_matrix *const[]){own[0], own[1]}, own);
    }
}

static void bind_one_pose(const snw_matrix *models, const snw_hierarchy_plan *plan, snw_matrix *out) {
    const int16_t *joints = plan->bind_joints;
    const snw_matrix *inverse_binds = plan->inverse_binds;
    size_t count = (size_t)plan->bind_count;
    for (size_t i = 0; i < count; i += 2) {
        size_t next = i + 1 < count ? i + 1 : i; // an odd one out is paired with itself
        multiply_two((const snw_matrix *const[]){&models[joints[i]], &models[joints[next]]},
                     (const snw_matrix *const[]){&inverse_binds[i], &inverse_binds[next]},
                     (snw_matrix *const[]){&out[i], &out[next]});
    }
}

// Eight characters: each lane is a character, whatever it plays.

// Turns `count` vectors of each pose, from vector `first` of group `g`, into vectors of eight characters. `locals`
// has a snw_group for each rank, whose lanes are characters. It goes by half a vector, which is four joints.
SNW_INLINE void gather_vectors(const snw_group *const poses[SNW_LANES], size_t g, size_t first, size_t count,
                               float *locals) {
    const size_t group_floats = (size_t)SNW_GROUP_VECTORS * SNW_LANES;
    SNW_UNROLL
    for (size_t half = first * 2; half < (first + count) * 2; half++) {
        size_t offset = g * group_floats + half * 4;
        v8 v[4];
        SNW_UNROLL
        for (int i = 0; i < 4; i++)
            v[i] = v8_load_halves((const float *)poses[i] + offset, (const float *)poses[i + 4] + offset);
        v8_transpose(v);
        size_t first_rank = g * SNW_LANES + half % 2 * 4;
        size_t vector = half / 2;
        SNW_UNROLL
        for (size_t i = 0; i < 4; i++)
            v8_store(locals + (first_rank + i) * group_floats + vector * SNW_LANES, v[i]);
    }
}

// A part that the set lacks is at rest, and so is the same for all eight.
SNW_INLINE void local_matrix(const snw_group *local, const snw_joint_set *joint_set, snw_chain_step step, v8 m[3][4]) {
    const snw_group *rest = &joint_set->rest[step.rank / SNW_LANES];
    unsigned parts = joint_set->parts[step.rank / SNW_LANES];
    unsigned lane = step.rank % SNW_LANES;
    rotation_matrix(q8_load(local), m);
    if (step.is_scaled | (parts & SNW_PART_SCALE)) { // one branch, where || would make two
        SNW_UNROLL
        for (int c = 0; c < 3; c++)
            scale_column(m, c, parts & SNW_PART_SCALE ? v8_load(local->scale[c]) : v8_set(rest->scale[c][lane]));
    }
    SNW_UNROLL
    for (int c = 0; c < 3; c++)
        m[c][3] = parts & SNW_PART_TRANSLATION ? v8_load(local->translation[c]) : v8_set(rest->translation[c][lane]);
}

// `model` may be `parent`, since each row is read whole before it is written.
SNW_INLINE void chain_joint(const float *parent, v8 local[3][4], float *model) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++, parent += 4 * SNW_LANES, model += 4 * SNW_LANES) {
        v8 p0 = v8_load(parent);
        v8 p1 = v8_load(parent + SNW_LANES);
        v8 p2 = v8_load(parent + 2 * SNW_LANES);
        v8 p3 = v8_load(parent + 3 * SNW_LANES);
        SNW_UNROLL
        for (size_t c = 0; c < 4; c++) {
            v8 value = dot3(p0, p1, p2, local[0][c], local[1][c], local[2][c]);
            v8_store(model + c * SNW_LANES, c == 3 ? v8_add(value, p3) : value);
        }
    }
}

// Writes a model matrix times an inverse bind matrix to `index` of each character's output.
SNW_INLINE void emit_bind(const float *model, const snw_matrix *bind, snw_matrix *const out[SNW_LANES], size_t index) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++, model += 4 * SNW_LANES) {
        v8 m0 = v8_load(model);
        v8 m1 = v8_load(model + SNW_LANES);
        v8 m2 = v8_load(model + 2 * SNW_LANES);
        v8 row[4];
        SNW_UNROLL
        for (int c = 0; c < 4; c++)
            row[c] = dot3(m0, m1, m2, v8_set(bind->m[0][c]), v8_set(bind->m[1][c]), v8_set(bind->m[2][c]));
        row[3] = v8_add(row[3], v8_load(model + 3 * SNW_LANES));
        v8_transpose(row);
        SNW_UNROLL
        for (int i = 0; i < 4; i++)
            v8_store_halves(out[i][index].m[r], out[i + 4][index].m[r], row[i]);
    }
}

// Matrices that go past the cache wait here, and leave as whole cache lines. Eight lanes that each had a line half
// written would need more write-combining buffers than a core has while its other thread is busy, and run eight times
// as slowly.
enum {
    LINE_BYTES = 64,
    LINE_FLOATS = 16,
    HELD = 8, // which fill six lines exactly, so each run of them is as far out of step with the lines as the first
    HELD_FLOATS = HELD * SNW_MATRIX_FLOATS,
};

typedef struct held_matrices {
    _Alignas(LINE_BYTES) float before[LINE_FLOATS]; // ends with the matrix before these
    snw_matrix matrices[HELD];
} held_matrices;

// `first` is the index in `out` of the `count` that are held. What spills into another line stays for the next call.
SNW_INLINE void release_held(held_matrices *held, snw_matrix *out, size_t first, size_t count, bool is_last) {
    size_t spill = (uintptr_t)out / sizeof(float) % LINE_FLOATS;
    size_t left_over = first > 0 ? spill : 0; // by the call before
    float *to = (float *)(out + first) - left_over;
    const float *from = (const float *)held + LINE_FLOATS - left_over;
    if (first == 0 || is_last) {
        size_t kept_back = is_last ? 0 : spill;
        size_t floats = count * SNW_MATRIX_FLOATS + left_over - kept_back;
        for (size_t i = 0; i < floats; i += 4)
            v4_stream(to + i, v4_load(from + i));
    } else {
        SNW_UNROLL
        for (size_t i = 0; i < HELD_FLOATS; i += SNW_LANES)
            v8_stream(to + i, v8_load(from + i));
    }
    if (!is_last)
        memcpy(held->before + LINE_FLOATS - SNW_MATRIX_FLOATS, &held->matrices[HELD - 1], sizeof(snw_matrix));
}

// It works on copies of its arguments, which the compiler can keep in registers across the stores.
SNW_INLINE void run_steps(snw_hierarchy_plan plan, snw_joint_set joint_set, float *registers, const float *locals,
                          snw_matrix *const outs[SNW_LANES], bool streams) {
    const size_t register_floats = SNW_REGISTER_FLOATS;
    held_matrices held[SNW_LANES];
    snw_matrix *out[SNW_LANES];
    SNW_UNROLL
    for (int i = 0; i < SNW_LANES; i++)
        out[i] = streams ? held[i].matrices : outs[i];
    size_t bind = 0;
    const snw_chain_step *end = plan.steps + plan.step_count;
    for (const snw_chain_step *step = plan.steps; step < end; step++) {
        float *model = registers + step->target * register_floats;
        if (step->rank != SNW_NO_RANK) {
            v8 local[3][4];
            local_matrix((const snw_group *)locals + step->rank, &joint_set, *step, local);
            chain_joint(registers + step->parent * register_floats, local, model);
        }
        if (step->emits) {
            emit_bind(model, &plan.inverse_binds[bind], out, streams ? bind % HELD : bind);
            bind++;
            bool is_last = bind == (size_t)plan.bind_count;
            // With this test outside the loop, clang unrolls it, and the kernel is slower and half as large again.
            for (int i = 0; streams && (bind % HELD == 0 || is_last) && i < SNW_LANES; i++) {
                size_t newest = bind - 1;
                release_held(&held[i], outs[i], newest / HELD * HELD, newest % HELD + 1, is_last);
            }
        }
    }
}

static void chain_eight_poses(const snw_group *const poses[SNW_LANES], const snw_joint_set *joint_set,
                              const snw_hierarchy_plan *plan, float *scratch, snw_matrix *const out[SNW_LANES],
                              bool streams) {
    const size_t register_floats = SNW_REGISTER_FLOATS;
    float *registers = scratch;
    float *locals = scratch + (size_t)plan->register_count * register_floats;
    for (size_t g = 0; g < (size_t)plan->group_count; g++) {
        gather_vectors(poses, g, SNW_ROTATION_VECTOR, 4, locals);
        if (joint_set->parts[g] & SNW_PART_TRANSLATION)
            gather_vectors(poses, g, SNW_TRANSLATION_VECTOR, 3, locals);
        if (joint_set->parts[g] & SNW_PART_SCALE)
            gather_vectors(poses, g, SNW_SCALE_VECTOR, 3, locals);
    }
    _Static_assert(SNW_IDENTITY_REGISTER == 0, "the scratch begins with it");
    for (size_t i = 0; i < SNW_MATRIX_FLOATS; i++) {
        bool is_diagonal = i % 5 == 0; // in rows of four
        v8_store(registers + i * SNW_LANES, v8_set(is_diagonal ? 1.0f : 0.0f));
    }
    // Two inlined copies, so that neither tests `streams` as it runs.
    if (streams)
        run_steps(*plan, *joint_set, registers, locals, out, true);
    else
        run_steps(*plan, *joint_set, registers, locals, out, false);
}

// A store past the cache must be aligned to its own width.
static void stream_matrices(snw_matrix *out, const snw_matrix *matrices, size_t count) {
    float *to = (float *)out;
    float *end = to + count * SNW_MATRIX_FLOATS;
    const float *from = (const float *)matrices;
    if ((uintptr_t)to % sizeof(v4) != 0) {
        memcpy(out, matrices, count * sizeof *out);
        return;
    }
    if ((uintptr_t)to % sizeof(v8) != 0 && to < end) {
        v4_stream(to, v4_load(from));
        to += 4;
        from += 4;
    }
    for (; end - to >= SNW_LANES; to += SNW_LANES, from += SNW_LANES)
        v8_stream(to, v8_load(from));
    if (to < end)
        v4_stream(to, v4_load(from));
}

static void fence_streams(void) {
    v4_fence();
}
