// Proportions, for eight characters, as body_plan.h explains them. A lone character fills all eight lanes.

typedef struct factor_lanes {
    v8 parent_gain, size, width, axis_gain;
} factor_lanes;

SNW_INLINE factor_lanes load_factors(const snw_body_lanes *bodies, size_t at) {
    v8 v[4];
    load_transposed(bodies->floats, at, v);
    return (factor_lanes){.parent_gain = v[0], .size = v[1], .width = v[2], .axis_gain = v[3]};
}

// A translation or a scale of a gathered joint, which is at rest if the set lacks that part.
SNW_INLINE void load_part(const snw_group *locals, const snw_joint_set *joint_set, size_t rank, unsigned part,
                          v8 out[3]) {
    size_t first = (part == SNW_PART_SCALE ? SNW_SCALE_VECTOR : SNW_TRANSLATION_VECTOR) * (size_t)SNW_LANES;
    if (joint_set->parts[rank / SNW_LANES] & part) {
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            out[c] = v8_load((const float *)&locals[rank] + first + c * SNW_LANES);
        return;
    }
    const float *rest = (const float *)&joint_set->rest[rank / SNW_LANES] + first + rank % SNW_LANES;
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++)
        out[c] = v8_set(rest[c * SNW_LANES]);
}

// Takes the way up from the parent's space into a joint's.
SNW_INLINE void carry_up(const snw_support_notes *parent, q8 q, const v8 scale[3], snw_support_notes *out) {
    v8 x = v8_load(parent->up[0]);
    v8 y = v8_load(parent->up[1]);
    v8 z = v8_load(parent->up[2]);
    v8 tx = v8_cross(y, q.z, z, q.y);
    v8 ty = v8_cross(z, q.x, x, q.z);
    v8 tz = v8_cross(x, q.y, y, q.x);
    tx = v8_add(tx, tx);
    ty = v8_add(ty, ty);
    tz = v8_add(tz, tz);
    v8_store(out->up[0], v8_mul(v8_add(v8_mul_add(q.w, tx, x), v8_cross(ty, q.z, tz, q.y)), scale[0]));
    v8_store(out->up[1], v8_mul(v8_add(v8_mul_add(q.w, ty, y), v8_cross(tz, q.x, tx, q.z)), scale[1]));
    v8_store(out->up[2], v8_mul(v8_add(v8_mul_add(q.w, tz, z), v8_cross(tx, q.y, ty, q.x)), scale[2]));
}

SNW_INLINE v8 height_under(const snw_support_notes *parent, const v8 t[3]) {
    v8 rise = dot3(v8_load(parent->up[0]), v8_load(parent->up[1]), v8_load(parent->up[2]), t[0], t[1], t[2]);
    return v8_add(v8_load(parent->height), rise);
}

// Returns the height that the lowest sole must have afterwards. That grows with the size of the whole body, and not
// with a foot's own, or large feet would jump higher. `notes[SNW_NONE]` stands for model space.
static v8 measure_soles(const snw_group *locals, const snw_joint_set *joint_set, const snw_body_plan *plan,
                        const snw_body_lanes *bodies, snw_support_notes *notes) {
    v8 lowest = v8_set(snw_box_empty().min.x);
    for (int32_t i = 0; i < plan->support_count; i++) {
        const snw_support support = plan->supports[i];
        const snw_support_notes *parent = &notes[support.parent];
        v8 part[3];
        load_part(locals, joint_set, support.rank, SNW_PART_TRANSLATION, part);
        v8 height = height_under(parent, part);
        v8 size = v8_mul(v8_load(parent->size), load_factors(bodies, snw_factors_at(support.rank)).size);
        v8_store(notes[i].height, height);
        v8_store(notes[i].size, size);
        if (support.may_touch)
            lowest = v8_min(lowest, v8_sub(height, v8_set(support.clearance)));
        if (!support.has_children)
            continue;
        load_part(locals, joint_set, support.rank, SNW_PART_SCALE, part);
        carry_up(parent, q8_load(&locals[support.rank]), part, &notes[i]);
    }
    return v8_mul(lowest, v8_load(notes[plan->fork].size));
}

static void resize_joints(snw_group *locals, snw_joint_set joint_set, const snw_body_plan *plan, size_t rank_count,
                          snw_body_lanes bodies) {
    const snw_vec3 *axes = plan->parent_axes;
    for (size_t rank = 0; rank < rank_count; rank++) {
        factor_lanes factors = load_factors(&bodies, snw_factors_at(rank));
        v8 part[3];
        load_part(locals, &joint_set, rank, SNW_PART_TRANSLATION, part);
        const v8 axis[3] = {v8_set(axes[rank].x), v8_set(axes[rank].y), v8_set(axes[rank].z)};
        v8 gain = v8_mul(dot3(axis[0], axis[1], axis[2], part[0], part[1], part[2]), factors.parent_gain);
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            v8_store(locals[rank].translation[c], v8_mul_add(axis[c], gain, part[c]));
        load_part(locals, &joint_set, rank, SNW_PART_SCALE, part);
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            v8_store(locals[rank].scale[c], v8_mul(part[c], factors.size));
    }
}

// The sway of the hips, and any travel that is left in the clip, follow the legs as root motion does.
static void lengthen_travel(snw_group *locals, const snw_joint_set *joint_set, const snw_body_plan *plan, v8 stride,
                            const snw_support_notes *notes) {
    for (int32_t i = 0; i <= plan->hips; i++) {
        size_t rank = plan->supports[i].rank;
        if (!(joint_set->parts[rank / SNW_LANES] & SNW_PART_TRANSLATION))
            continue;
        v8 gain = v8_sub(v8_div(stride, v8_load(notes[i - 1].size)), v8_set(1));
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++) {
            v8 rest = v8_set(joint_set->rest[rank / SNW_LANES].translation[c][rank % SNW_LANES]);
            v8 own = v8_load(locals[rank].translation[c]);
            v8_store(locals[rank].translation[c], v8_mul_add(v8_sub(own, rest), gain, own));
        }
    }
}

static void pitch_trunk(snw_group *locals, const snw_body_plan *plan, v8 half_sine, v8 half_cosine) {
    for (int32_t i = 0; i < plan->pitched_count; i++) {
        const snw_pitched_joint *joint = &plan->pitched[i];
        q8 turn = {.x = v8_mul(v8_set(joint->axis.x), half_sine),
                   .y = v8_mul(v8_set(joint->axis.y), half_sine),
                   .z = v8_mul(v8_set(joint->axis.z), half_sine),
                   .w = half_cosine};
        q8 own = q8_load(&locals[joint->rank]);
        q8_store(&locals[joint->rank], joint->is_hips ? q8_mul(own, turn) : q8_mul(turn, own));
    }
}

// Returns the height of the lowest sole, once the joints have their proportions.
static v8 measure_soles_again(const snw_group *locals, const snw_body_plan *plan, snw_support_notes *notes) {
    v8 lowest = v8_set(snw_box_empty().min.x);
    for (int32_t i = 0; i < plan->support_count; i++) {
        const snw_support support = plan->supports[i];
        const snw_support_notes *parent = &notes[support.parent];
        const snw_group *local = &locals[support.rank];
        const v8 t[3] = {v8_load(local->translation[0]), v8_load(local->translation[1]),
                         v8_load(local->translation[2])};
        v8 height = height_under(parent, t);
        v8 size = v8_load(notes[i].size);
        v8_store(notes[i].height, height);
        if (support.may_touch)
            lowest = v8_min(lowest, v8_sub(height, v8_mul(v8_set(support.clearance), size)));
        if (!support.has_children)
            continue;
        if (plan->pitched_count > 0) {
            const v8 scale[3] = {v8_load(local->scale[0]), v8_load(local->scale[1]), v8_load(local->scale[2])};
            carry_up(parent, q8_load(local), scale, &notes[i]);
            continue;
        }
        // No joint has turned, so the way up has only grown.
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            v8_store(notes[i].up[c], v8_mul(v8_load(notes[i].up[c]), size));
    }
    return lowest;
}

static void raise_fitted_hips(snw_group *hips, const snw_support_notes *parent, v8 lift) {
    const float least_squared_scale = 1e-20f; // of a parent that a clip hides
    const v8 up[3] = {v8_load(parent->up[0]), v8_load(parent->up[1]), v8_load(parent->up[2])};
    v8 squared = v8_max(dot3(up[0], up[1], up[2], up[0], up[1], up[2]), v8_set(least_squared_scale));
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++)
        v8_store(hips->translation[c], v8_mul_add(v8_div(up[c], squared), lift, v8_load(hips->translation[c])));
}

static void fit_eight_poses(snw_group *locals, const snw_joint_set *joint_set, int32_t group_count,
                            const snw_body_plan *plan, const snw_body_lanes *bodies, snw_support_notes *notes) {
    size_t rank_count = (size_t)SNW_MIN(group_count * SNW_LANES, plan->joint_count);
    if (plan->support_count == 0) {
        resize_joints(locals, *joint_set, plan, rank_count, *bodies);
        return;
    }
    v8_store(notes->up[0], v8_set(plan->up.x));
    v8_store(notes->up[1], v8_set(plan->up.y));
    v8_store(notes->up[2], v8_set(plan->up.z));
    v8_store(notes->height, v8_set(0));
    v8_store(notes->size, v8_set(1));
    notes++;

    v8 header[4]; // as in an snw_body_header
    load_transposed(bodies->floats, 0, header);
    v8 wanted = measure_soles(locals, joint_set, plan, bodies, notes);
    lengthen_travel(locals, joint_set, plan, header[0], notes);
    resize_joints(locals, *joint_set, plan, rank_count, *bodies);
    pitch_trunk(locals, plan, header[1], header[2]);
    v8 lift = v8_sub(wanted, measure_soles_again(locals, plan, notes));
    raise_fitted_hips(&locals[plan->supports[plan->hips].rank], &notes[plan->hips - 1], lift);
}

// The reverse of gather_vectors, for all the vectors of the first groups.
static void scatter_poses(const snw_group *locals, int32_t group_count, snw_group *const poses[SNW_LANES]) {
    const size_t group_floats = (size_t)SNW_GROUP_VECTORS * SNW_LANES;
    for (size_t g = 0; g < (size_t)group_count; g++) {
        for (size_t half = 0; half < 2 * (size_t)SNW_GROUP_VECTORS; half++) {
            const float *first = (const float *)&locals[g * SNW_LANES + half % 2 * 4] + half / 2 * SNW_LANES;
            v8 v[4];
            SNW_UNROLL
            for (size_t i = 0; i < 4; i++)
                v[i] = v8_load(first + i * group_floats);
            v8_transpose(v);
            SNW_UNROLL
            for (size_t i = 0; i < 4; i++)
                v8_store_halves((float *)&poses[i][g] + half * 4, (float *)&poses[i + 4][g] + half * 4, v[i]);
        }
    }
}

// One column of a model matrix times another matrix.
SNW_INLINE void bind_column(const float *model, const v8 column[3], size_t c, v8 m[3][4]) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++) {
        const float *row = model + r * 4 * SNW_LANES;
        m[r][c] =
            dot3(v8_load(row), v8_load(row + SNW_LANES), v8_load(row + 2 * SNW_LANES), column[0], column[1], column[2]);
        if (c == 3)
            m[r][c] = v8_add(m[r][c], v8_load(row + 3 * SNW_LANES));
    }
}

SNW_INLINE void bind_bodies(const float *model, const snw_matrix *bind, const snw_bind_stretch *stretch,
                            const snw_body_lanes *bodies, v8 m[3][4]) {
    if (stretch->has_matrix) {
        v8 own[3][4];
        SNW_UNROLL
        for (size_t r = 0; r < 3; r++)
            load_transposed(bodies->floats, stretch->at + 4 * r, own[r]);
        SNW_UNROLL
        for (size_t c = 0; c < 4; c++)
            bind_column(model, (const v8[]){own[0][c], own[1][c], own[2][c]}, c, m);
        return;
    }
    factor_lanes factors = load_factors(bodies, stretch->at);
    const v8 gains[3] = {v8_mul(v8_set(stretch->axis.x), factors.axis_gain),
                         v8_mul(v8_set(stretch->axis.y), factors.axis_gain),
                         v8_mul(v8_set(stretch->axis.z), factors.axis_gain)};
    SNW_UNROLL
    for (size_t c = 0; c < 4; c++) {
        v8 along = v8_set(stretch->along[c]);
        v8 column[3];
        SNW_UNROLL
        for (size_t r = 0; r < 3; r++)
            column[r] = v8_mul_add(gains[r], along, v8_mul(v8_set(bind->m[r][c]), factors.width));
        bind_column(model, column, c, m);
    }
}

// The binds from `first` to `end`, which go to the start of `out`. `held` and `boxes` may be NULL. Returns the next
// step.
SNW_NOINLINE const snw_chain_step *run_body_steps(const batch_job *job, const snw_chain_step *step, size_t first,
                                                  size_t end, snw_matrix *const out[SNW_LANES], held_matrices *held,
                                                  box_lanes *boxes) {
    const snw_joint_set joint_set = *job->joint_set;
    const snw_group *locals = job->locals;
    float *registers = job->registers;
    const snw_matrix *inverse_binds = job->plan->inverse_binds + first;
    const snw_bind_stretch *stretches = job->out->stretches + first;
    size_t fetches = first == 0 ? count_fetches(job->out, job->plan) : 0;
    for (size_t bind = 0; bind < end - first; step++) {
        const float *model = take_step(step, &joint_set, locals, registers);
        if (step->emits == SNW_EMITS_NOTHING)
            continue;
        if (bind < fetches)
            fetch_upcoming(job->out->upcoming, joint_set.parts, bind);
        v8 m[3][4];
        bind_bodies(model, &inverse_binds[bind], &stretches[bind], job->out->bodies, m);
        if (boxes)
            widen_by_sphere(boxes, m, &job->out->spheres[bind]);
        if (!held) {
            store_eight(m, bind++, out);
            continue;
        }
        hold_matrix(held_at(held, bind++), m);
        release_if_full(held, bind);
    }
    return step;
}

static void chain_eight_bodies(const snw_group *locals, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                               float *registers, const snw_batch_outputs *out) {
    begin_chaining(registers);
    const batch_job job = {.locals = locals, .joint_set = joint_set, .plan = plan, .registers = registers, .out = out};
    size_t count = (size_t)plan->bind_count;
    held_matrices held;
    if (out->streams)
        begin_holding(&held, out->binds, count);
    box_lanes boxes;
    empty_boxes(&boxes);
    const snw_chain_step *next = run_body_steps(&job, plan->steps, 0, count, out->binds, out->streams ? &held : NULL,
                                                out->spheres ? &boxes : NULL);
    if (out->streams)
        release_the_rest(&held, out->binds, count);
    if (out->spheres)
        store_boxes(&boxes, out->bounds);
    if (out->sockets[0])
        run_body_steps(&job, next, count, count + (size_t)plan->socket_count, out->sockets, NULL, NULL);
}
