// From local poses to model and skinning matrices, by the two paths of hierarchy_plan.h. Both repeat
// snw_matrix_from_transform and snw_matrix_mul operation for operation, so a character gets the same bits alone as in a
// batch.

SNW_INLINE void scale_column(v8 m[3][4], int column, v8 scale) {
    SNW_UNROLL
    for (int r = 0; r < 3; r++)
        m[r][column] = v8_mul(m[r][column], scale);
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

static void bind_one_pose(const snw_matrix *models, const snw_hierarchy_plan *plan, int32_t first, int32_t bind_count,
                          snw_matrix *out) {
    const int16_t *joints = plan->bind_joints + first;
    const snw_matrix *inverse_binds = plan->inverse_binds + first;
    size_t count = (size_t)bind_count;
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

// These two write one part of a model matrix. It may be the parent's, so the position goes first, and each row is read
// whole before it is written.

SNW_INLINE void chain_position(const float *parent, const v8 t[3], float *model) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++, parent += 4 * SNW_LANES, model += 4 * SNW_LANES) {
        v8 moved =
            dot3(v8_load(parent), v8_load(parent + SNW_LANES), v8_load(parent + 2 * SNW_LANES), t[0], t[1], t[2]);
        v8_store(model + 3 * SNW_LANES, v8_add(moved, v8_load(parent + 3 * SNW_LANES)));
    }
}

SNW_INLINE void chain_axes(const float *parent, v8 local[3][4], float *model) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++, parent += 4 * SNW_LANES, model += 4 * SNW_LANES) {
        v8 p0 = v8_load(parent);
        v8 p1 = v8_load(parent + SNW_LANES);
        v8 p2 = v8_load(parent + 2 * SNW_LANES);
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            v8_store(model + c * SNW_LANES, dot3(p0, p1, p2, local[0][c], local[1][c], local[2][c]));
    }
}

// A part that the set lacks is at rest, and so is the same for all eight.
SNW_INLINE void chain_joint(const snw_chain_step *step, const snw_joint_set *joint_set, const snw_group *locals,
                            const float *parent, float *model) {
    size_t rank = step->rank;
    const snw_group *local = &locals[rank];
    const snw_group *rest = &joint_set->rest[rank / SNW_LANES];
    unsigned parts = joint_set->parts[rank / SNW_LANES];
    size_t lane = rank % SNW_LANES;
    v8 t[3];
    SNW_UNROLL
    for (int c = 0; c < 3; c++)
        t[c] = parts & SNW_PART_TRANSLATION ? v8_load(local->translation[c]) : v8_set(rest->translation[c][lane]);
    chain_position(parent, t, model);

    v8 m[3][4];
    rotation_matrix(q8_load(local), m);
    if (step->is_scaled | (parts & SNW_PART_SCALE)) { // one branch, where || would make two
        SNW_UNROLL
        for (int c = 0; c < 3; c++)
            scale_column(m, c, parts & SNW_PART_SCALE ? v8_load(local->scale[c]) : v8_set(rest->scale[c][lane]));
    }
    chain_axes(parent, m, model);
}

static void gather_poses(const snw_group *const given[SNW_LANES], const snw_joint_set *joint_set, int32_t group_count,
                         snw_group *locals) {
    const snw_group *poses[SNW_LANES]; // no store can alias this copy, so it stays in registers
    SNW_UNROLL
    for (size_t lane = 0; lane < SNW_LANES; lane++)
        poses[lane] = given[lane];
    size_t posed = (size_t)SNW_MIN(group_count, joint_set->group_count);
    for (size_t g = 0; g < posed; g++) {
        gather_vectors(poses, g, SNW_ROTATION_VECTOR, 4, (float *)locals);
        if (joint_set->parts[g] & SNW_PART_TRANSLATION)
            gather_vectors(poses, g, SNW_TRANSLATION_VECTOR, 3, (float *)locals);
        if (joint_set->parts[g] & SNW_PART_SCALE)
            gather_vectors(poses, g, SNW_SCALE_VECTOR, 3, (float *)locals);
    }
    for (size_t rank = posed * SNW_LANES; rank < (size_t)group_count * SNW_LANES; rank++) {
        const float *still = (const float *)&joint_set->still[rank / SNW_LANES] + rank % SNW_LANES;
        SNW_UNROLL
        for (size_t v = 0; v < SNW_GROUP_VECTORS; v++)
            v8_store((float *)&locals[rank] + v * SNW_LANES, v8_set(still[v * SNW_LANES]));
    }
}

// A model matrix times one that is the same for all eight. Going by columns, each of its entries is broadcast once.
SNW_INLINE void bind_eight(const float *model, const snw_matrix *bind, v8 m[3][4]) {
    SNW_UNROLL
    for (size_t c = 0; c < 4; c++) {
        v8 b0 = v8_set(bind->m[0][c]);
        v8 b1 = v8_set(bind->m[1][c]);
        v8 b2 = v8_set(bind->m[2][c]);
        SNW_UNROLL
        for (size_t r = 0; r < 3; r++) {
            const float *row = model + r * 4 * SNW_LANES;
            m[r][c] = dot3(v8_load(row), v8_load(row + SNW_LANES), v8_load(row + 2 * SNW_LANES), b0, b1, b2);
            if (c == 3)
                m[r][c] = v8_add(m[r][c], v8_load(row + 3 * SNW_LANES));
        }
    }
}

// Writes to `index` of each character's output.
SNW_INLINE void store_eight(v8 m[3][4], size_t index, snw_matrix *const out[SNW_LANES]) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++) {
        v8_transpose(m[r]);
        SNW_UNROLL
        for (size_t i = 0; i < 4; i++)
            v8_store_halves(out[i][index].m[r], out[i + 4][index].m[r], m[r][i]);
    }
}

// Returns the model matrix of the step's joint.
SNW_INLINE const float *take_step(const snw_chain_step *step, const snw_joint_set *joint_set, const snw_group *locals,
                                  float *registers) {
    const size_t register_floats = SNW_REGISTER_FLOATS;
    float *model = registers + step->target * register_floats;
    if (step->rank != SNW_NO_RANK)
        chain_joint(step, joint_set, locals, registers + step->parent * register_floats, model);
    return model;
}

SNW_INLINE size_t count_fetches(const snw_batch_outputs *outputs, const snw_hierarchy_plan *plan) {
    return outputs->upcoming ? (size_t)plan->group_count * SNW_LANES : 0;
}

// Fetches one group of one pose, as far as the set has it.
SNW_INLINE void fetch_upcoming(const snw_group *const *poses, const uint8_t *parts, size_t turn) {
    const snw_group *group = &poses[turn % SNW_LANES][turn / SNW_LANES];
    unsigned group_parts = parts[turn / SNW_LANES];
    SNW_PREFETCH(group->rotation[0]);
    SNW_PREFETCH(group->rotation[2]);
    if (group_parts != 0) {
        SNW_PREFETCH(group->translation[0]);
        SNW_PREFETCH(group->translation[2]);
    }
    if (group_parts & SNW_PART_SCALE)
        SNW_PREFETCH(group->scale[1]);
}

// It works on copies of its arguments, which the compiler can keep in registers across the stores. `held` and `boxes`
// may be NULL. Returns the first step that is for a socket.
SNW_INLINE const snw_chain_step *run_steps(snw_hierarchy_plan plan, snw_joint_set joint_set, float *registers,
                                           const snw_group *locals, const snw_batch_outputs *outputs,
                                           held_matrices *held, box_lanes *boxes) {
    const snw_sphere *spheres = outputs->spheres;
    snw_matrix *out[SNW_LANES];
    memcpy((void *)out, (const void *)outputs->binds, sizeof out);
    if (held)
        begin_holding(held, outputs->binds, (size_t)plan.bind_count);
    size_t fetches = count_fetches(outputs, &plan);
    const snw_chain_step *step = plan.steps;
    for (size_t bind = 0; bind < (size_t)plan.bind_count; step++) {
        const float *model = take_step(step, &joint_set, locals, registers);
        if (step->emits == SNW_EMITS_NOTHING)
            continue;
        if (bind < fetches)
            fetch_upcoming(outputs->upcoming, joint_set.parts, bind);
        if (held && !boxes && step->emits == SNW_EMITS_AGAIN) {
            held_matrix *again = held_at(held, bind);
            copy_held(again, again - 1);
        } else {
            v8 m[3][4];
            bind_eight(model, &plan.inverse_binds[bind], m);
            if (boxes)
                widen_by_sphere(boxes, m, &spheres[bind]);
            if (held)
                hold_matrix(held_at(held, bind), m);
            else
                store_eight(m, bind, out);
        }
        bind++;
        if (held)
            release_if_full(held, bind);
    }
    if (held)
        release_the_rest(held, outputs->binds, (size_t)plan.bind_count);
    return step;
}

typedef struct batch_job {
    const snw_group *locals;
    const snw_joint_set *joint_set;
    const snw_hierarchy_plan *plan;
    float *registers;
    const snw_batch_outputs *out;
} batch_job;

// These three are copies of that loop, so that the usual two test nothing as they run. In one function they would share
// its registers badly.

SNW_NOINLINE const snw_chain_step *chain_to_cache(const batch_job *job) {
    return run_steps(*job->plan, *job->joint_set, job->registers, job->locals, job->out, NULL, NULL);
}

SNW_NOINLINE const snw_chain_step *chain_past_cache(const batch_job *job) {
    held_matrices held;
    return run_steps(*job->plan, *job->joint_set, job->registers, job->locals, job->out, &held, NULL);
}

SNW_NOINLINE const snw_chain_step *chain_with_bounds(const batch_job *job) {
    held_matrices held;
    box_lanes boxes;
    empty_boxes(&boxes);
    const snw_batch_outputs *out = job->out;
    const snw_chain_step *next =
        run_steps(*job->plan, *job->joint_set, job->registers, job->locals, out, out->streams ? &held : NULL, &boxes);
    store_boxes(&boxes, out->bounds);
    return next;
}

SNW_NOINLINE void chain_sockets(const batch_job *job, const snw_chain_step *step) {
    const snw_hierarchy_plan *plan = job->plan;
    for (size_t socket = 0; socket < (size_t)plan->socket_count; step++) {
        const float *model = take_step(step, job->joint_set, job->locals, job->registers);
        if (step->emits == SNW_EMITS_NOTHING)
            continue;
        v8 m[3][4];
        bind_eight(model, &plan->inverse_binds[(size_t)plan->bind_count + socket], m);
        store_eight(m, socket++, job->out->sockets);
    }
}

SNW_INLINE void begin_chaining(float *registers) {
    _Static_assert(SNW_IDENTITY_REGISTER == 0, "the registers begin with it");
    for (size_t i = 0; i < SNW_MATRIX_FLOATS; i++) {
        bool is_diagonal = i % 5 == 0; // in rows of four
        v8_store(registers + i * SNW_LANES, v8_set(is_diagonal ? 1.0f : 0.0f));
    }
}

static void chain_eight_poses(const snw_group *locals, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                              float *registers, const snw_batch_outputs *out) {
    begin_chaining(registers);
    const batch_job job = {.locals = locals, .joint_set = joint_set, .plan = plan, .registers = registers, .out = out};
    const snw_chain_step *next;
    if (out->spheres)
        next = chain_with_bounds(&job);
    else
        next = out->streams ? chain_past_cache(&job) : chain_to_cache(&job);
    if (out->sockets[0])
        chain_sockets(&job, next);
}
