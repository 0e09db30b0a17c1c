// Reading and turning one joint of eight characters.

typedef struct local_transform {
    q8 rotation;
    p8 translation;
    p8 scale;
} local_transform;

static LANE_INLINE p8 p8_from_lane(const float components[3][SNW_LANES], size_t lane) {
    return p8_set((snw_vec3){components[0][lane], components[1][lane], components[2][lane]});
}

static LANE_INLINE p8 p8_from_vectors(const float components[3][SNW_LANES]) {
    return (p8){v8_load(components[0]), v8_load(components[1]), v8_load(components[2])};
}

static LANE_INLINE q8 rotation_of(const snw_lanes *lanes, int32_t joint) {
    size_t rank = lanes->skeleton->joint_ranks[joint];
    return lanes->locals ? q8_load(&lanes->locals[rank]) : q8_set(snw_rotation_at(lanes->shared, rank));
}

static LANE_INLINE p8 translation_of(const snw_lanes *lanes, int32_t joint) {
    size_t rank = lanes->skeleton->joint_ranks[joint];
    if (lanes->locals && (lanes->parts[rank / SNW_LANES] & SNW_PART_TRANSLATION))
        return p8_from_vectors(((const snw_group *)lanes->locals)[rank].translation);
    return p8_from_lane(((const snw_group *)lanes->shared)[rank / SNW_LANES].translation, rank % SNW_LANES);
}

static LANE_INLINE p8 scale_of(const snw_lanes *lanes, int32_t joint) {
    size_t rank = lanes->skeleton->joint_ranks[joint];
    if (lanes->locals && (lanes->parts[rank / SNW_LANES] & SNW_PART_SCALE))
        return p8_from_vectors(((const snw_group *)lanes->locals)[rank].scale);
    return p8_from_lane(((const snw_group *)lanes->shared)[rank / SNW_LANES].scale, rank % SNW_LANES);
}

static LANE_INLINE local_transform transform_of(const snw_lanes *lanes, int32_t joint) {
    return (local_transform){rotation_of(lanes, joint), translation_of(lanes, joint), scale_of(lanes, joint)};
}

static LANE_INLINE float first_lane(v8 v) {
    float floats[SNW_LANES];
    v8_store(floats, v);
    return floats[0];
}

static LANE_INLINE void store_rotation(const snw_lanes *lanes, int32_t joint, q8 q) {
    size_t rank = lanes->skeleton->joint_ranks[joint];
    if (lanes->locals)
        q8_store(&lanes->locals[rank], q);
    else
        snw_set_rotation_at(lanes->shared, rank,
                            (snw_quat){first_lane(q.x), first_lane(q.y), first_lane(q.z), first_lane(q.w)});
}

static void store_translation(const snw_lanes *lanes, int32_t joint, p8 translation) {
    size_t rank = lanes->skeleton->joint_ranks[joint];
    const v8 components[3] = {translation.x, translation.y, translation.z};
    SNW_ASSERT(!lanes->locals || (lanes->parts[rank / SNW_LANES] & SNW_PART_TRANSLATION));
    for (int c = 0; c < 3; c++) {
        if (lanes->locals)
            v8_store(lanes->locals[rank].translation[c], components[c]);
        else
            lanes->shared[rank / SNW_LANES].translation[c][rank % SNW_LANES] = first_lane(components[c]);
    }
}

// Normalises, and ignores a rotation that is not finite.
static LANE_INLINE void set_rotation(const snw_lanes *lanes, int32_t joint, q8 rotation) {
    store_rotation(lanes, joint, q8_unit_or(rotation, rotation_of(lanes, joint)));
}

// Turns a joint, in its parent's space.
static LANE_INLINE void turn_joint(const snw_lanes *lanes, int32_t joint, q8 turn) {
    set_rotation(lanes, joint, q8_mul(turn, rotation_of(lanes, joint)));
}

// Leaves a joint `weight` of the way from `animated` to the rotation that it has.
static void weigh_rotation(const snw_lanes *lanes, int32_t joint, q8 animated, v8 weight) {
    m8 is_partial = v8_less(weight, v8_set(1));
    if (!m8_any(is_partial))
        return;
    q8 solved = rotation_of(lanes, joint);
    q8 between = q8_unit_or(q8_slerp(animated, solved, weight), animated);
    store_rotation(lanes, joint, q8_select(is_partial, q8_select(v8_is_positive(weight), between, animated), solved));
}

// Lists the `length` joints that end at `tip` in the notes, from the highest down.
static snw_chain_joint *list_chain(const snw_lanes *lanes, int32_t tip, int32_t length) {
    SNW_ASSERT(length <= lanes->skeleton->depth);
    for (int32_t i = length - 1; i >= 0; i--, tip = snw_parent_of(lanes->skeleton, tip)) {
        lanes->notes[i].joint = tip;
        q8_store_floats(lanes->notes[i].animated[0], rotation_of(lanes, tip));
    }
    return lanes->notes;
}

static LANE_INLINE q8 animated_rotation(const snw_chain_joint *joint) {
    return q8_load_floats(joint->animated[0]);
}

static void weigh_chain(const snw_lanes *lanes, int32_t count, v8 weight) {
    for (int32_t i = 0; i < count; i++)
        weigh_rotation(lanes, lanes->notes[i].joint, animated_rotation(&lanes->notes[i]), weight);
}

// Spaces

static void local_matrix_of(const snw_lanes *lanes, int32_t joint, x8 *out) {
    local_transform local = transform_of(lanes, joint);
    v8 m[3][4];
    rotation_matrix(local.rotation, m);
    *out = (x8){{p8_scale((p8){m[0][0], m[1][0], m[2][0]}, local.scale.x),
                 p8_scale((p8){m[0][1], m[1][1], m[2][1]}, local.scale.y),
                 p8_scale((p8){m[0][2], m[1][2], m[2][2]}, local.scale.z)},
                local.translation};
}

// A joint's matrix in the space of one of its ancestors, or of itself, or in model space for SNW_NONE.
static void matrix_under(const snw_lanes *lanes, int32_t joint, int32_t ancestor, x8 *out) {
    if (joint == ancestor) {
        *out = x8_identity();
        return;
    }
    local_matrix_of(lanes, joint, out);
    const snw_skeleton *skeleton = lanes->skeleton;
    for (joint = snw_parent_of(skeleton, joint); joint != ancestor; joint = snw_parent_of(skeleton, joint)) {
        x8 above;
        local_matrix_of(lanes, joint, &above);
        x8_mul(&above, out, out);
    }
}

// Given the matrix of an ancestor, or of the joint itself, writes the joint's. `out` may be `above`.
static void descend(const snw_lanes *lanes, const x8 *above, int32_t ancestor, int32_t joint, x8 *out) {
    if (joint == ancestor) {
        *out = *above;
        return;
    }
    x8 below;
    matrix_under(lanes, joint, ancestor, &below);
    x8_mul(above, &below, out);
}

// From a joint's own space to its parent's.
static LANE_INLINE p8 vector_out_of(const local_transform *local, p8 v) {
    return q8_rotate(local->rotation, p8_mul(v, local->scale));
}

// Where a joint is in the space of one of its ancestors.
static p8 position_under(const snw_lanes *lanes, int32_t joint, int32_t ancestor) {
    p8 position = translation_of(lanes, joint);
    const snw_skeleton *skeleton = lanes->skeleton;
    for (joint = snw_parent_of(skeleton, joint); joint != ancestor; joint = snw_parent_of(skeleton, joint)) {
        local_transform local = transform_of(lanes, joint);
        position = p8_add(vector_out_of(&local, position), local.translation);
    }
    return position;
}

static LANE_INLINE m8 is_visible_scale(p8 scale) {
    v8 least = v8_min(v8_min(v8_abs(scale.x), v8_abs(scale.y)), v8_abs(scale.z));
    return v8_less(v8_set(1 / MOST_MAGNIFIED), least);
}

// The way from a parent's space into a joint's. A joint that is hidden counts as unscaled.
typedef struct way_in {
    q8 turn;
    p8 origin;
    p8 factors;
} way_in;

static LANE_INLINE way_in way_into(const snw_lanes *lanes, int32_t joint) {
    local_transform local = transform_of(lanes, joint);
    const v8 one = v8_set(1);
    p8 scale = p8_select(is_visible_scale(local.scale), local.scale, (p8){one, one, one});
    return (way_in){.turn = q8_inverse(local.rotation),
                    .origin = local.translation,
                    .factors = {v8_div(one, scale.x), v8_div(one, scale.y), v8_div(one, scale.z)}};
}

static LANE_INLINE p8 vector_in(const way_in *way, p8 v) {
    return p8_mul(q8_rotate(way->turn, v), way->factors);
}

static LANE_INLINE p8 point_in(const way_in *way, p8 point) {
    return p8_bounded(vector_in(way, p8_sub(point, way->origin)));
}
