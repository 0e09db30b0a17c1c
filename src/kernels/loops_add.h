// Differences between local poses: taking them, adding them, and decaying those of an inertial fade.
//
// A difference holds the turn from its reference, the step from it, and the ratio of its scale. No ratio leads away
// from a scale of 0, so a joint that grows out of nothing holds 1 plus the gain instead. The joint set says which those
// are.

SNW_INLINE void add_vector(float *a, const float *b, v8 weight) {
    v8_store(a, v8_mul_add(v8_load(b), weight, v8_load(a)));
}

SNW_INLINE void subtract_vector(float *a, const float *b) {
    v8_store(a, v8_sub(v8_load(a), v8_load(b)));
}

SNW_INLINE m8 growing_lanes(const snw_joint_set *joint_set, int32_t group) {
    unsigned bits = joint_set->growing ? joint_set->growing[group] : 0;
    float lanes[SNW_LANES] = {0};
    for (int lane = 0; bits != 0 && lane < SNW_LANES; lane++)
        lanes[lane] = (float)(bits >> lane & 1);
    return v8_less(v8_set(0), v8_load(lanes));
}

static void subtract_poses(snw_pose *pose, const snw_pose *reference, const snw_joint_set *joint_set) {
    snw_group *a = pose->groups;
    const snw_group *b = reference->groups;
    const uint8_t *parts = joint_set->parts;
    int32_t group_count = joint_set->group_count;
    for (int32_t g = 0; g < group_count; g++, a++, b++) {
        unsigned group_parts = parts[g];
        q8_store(a, q8_mul(q8_inverse(q8_load(b)), q8_load(a)));
        if (group_parts & SNW_PART_TRANSLATION) {
            SNW_UNROLL
            for (int c = 0; c < 3; c++)
                subtract_vector(a->translation[c], b->translation[c]);
        }
        if (!(group_parts & SNW_PART_SCALE))
            continue;
        m8 grows = growing_lanes(joint_set, g);
        for (int c = 0; c < 3; c++) {
            v8 one = v8_set(1);
            v8 scale = v8_load(a->scale[c]);
            v8 from = v8_load(b->scale[c]);
            v8 ratio = v8_div(scale, v8_select(grows, one, from));
            v8_store(a->scale[c], v8_select(grows, v8_add(v8_sub(scale, from), one), ratio));
        }
    }
    for (int32_t c = 0; c < joint_set->channel_count; c += SNW_LANES)
        subtract_vector(pose->channels + c, reference->channels + c);
}

// A lerp from the identity, whose dot product with the turn is just its w. It is not normalised.
SNW_INLINE q8 part_of_turn(q8 turn, v8 weight) {
    turn = q8_scale(turn, v8_flip(weight, turn.w));
    turn.w = v8_add(turn.w, v8_sub(v8_set(1), weight));
    return turn;
}

// `weight` is from 0 to 1.
SNW_INLINE void add_scales(snw_group *a, const snw_group *b, v8 weight, bool takes_away, m8 grows) {
    // Taking away a difference that hides its joint would grow it without end.
    const v8 least_divisor = v8_set(0.25f);
    const v8 one = v8_set(1);
    for (int c = 0; c < 3; c++) {
        v8 scale = v8_load(a->scale[c]);
        v8 gain = v8_mul(v8_sub(v8_load(b->scale[c]), one), weight);
        v8 factor = v8_add(gain, one);
        v8 scaled = takes_away ? v8_div(scale, v8_max(factor, least_divisor)) : v8_mul(scale, factor);
        v8 grown = takes_away ? v8_sub(scale, gain) : v8_add(scale, gain);
        v8_store(a->scale[c], v8_select(grows, grown, scaled));
    }
}

// A lerp is only right for weights from 0 to 1. So a larger weight adds the difference several times, and a negative
// one adds its inverse. This adds what is left of each joint's weight after so many `passes_done`, up to 1.
SNW_INLINE void add_pass(snw_pose *pose, const snw_pose *difference, float weight, const float *mask, bool is_only_pass,
                         float passes_done, const snw_joint_set *joint_set) {
    snw_group *a = pose->groups;
    const snw_group *b = difference->groups;
    const uint8_t *parts = joint_set->parts;
    int32_t group_count = joint_set->group_count;
    bool takes_away = !is_only_pass && weight < 0;
    for (int32_t g = 0; g < group_count; g++, a++, b++) {
        unsigned group_parts = parts[g];
        v8 w = masked_weight(weight, mask, g * SNW_LANES);
        if (!is_only_pass)
            w = v8_clamp(v8_sub(v8_abs(w), v8_set(passes_done)), v8_set(0), v8_set(1));
        q8 turn = takes_away ? q8_inverse(q8_load(b)) : q8_load(b);
        q8_store(a, q8_mul(q8_load(a), part_of_turn(turn, w)));
        if (group_parts & SNW_PART_TRANSLATION) {
            SNW_UNROLL
            for (int c = 0; c < 3; c++)
                add_vector(a->translation[c], b->translation[c], takes_away ? v8_negate(w) : w);
        }
        if (group_parts & SNW_PART_SCALE)
            add_scales(a, b, w, takes_away, growing_lanes(joint_set, g));
    }
    normalize_groups(pose->groups, joint_set->group_count);
}

static void add_poses(snw_pose *pose, const snw_pose *difference, float weight, const float *mask,
                      const float *mask_channels, const snw_joint_set *joint_set) {
    if (weight >= 0 && weight <= 1) {
        add_pass(pose, difference, weight, mask, true, 0, joint_set);
    } else {
        for (int passes_done = 0; (float)passes_done < fabsf(weight); passes_done++)
            add_pass(pose, difference, weight, mask, false, (float)passes_done, joint_set);
    }
    for (int32_t c = 0; c < joint_set->channel_count; c += SNW_LANES)
        add_vector(pose->channels + c, difference->channels + c, masked_weight(weight, mask_channels, c));
}

// `at` is the same place in each pose, in floats from `floats`.
SNW_INLINE void measure_vector(const float *const floats[SNW_MEASURED_POSES], size_t at, float *offset,
                               float *velocity) {
    v8 target = v8_load(floats[SNW_TARGET_START] + at);
    v8 source = v8_load(floats[SNW_SOURCE_END] + at);
    v8 target_step = v8_sub(v8_load(floats[SNW_TARGET_AFTER] + at), target);
    v8 source_step = v8_sub(source, v8_load(floats[SNW_SOURCE_BEFORE] + at));
    v8_store(offset, v8_sub(source, target));
    v8_store(velocity, v8_sub(source_step, target_step));
}

// Artists hide and show things within a frame. An offset of scale, or such a velocity, would carry a thing to many
// times its size. So a scale fades from the source's own, which goes on at no more than will overshoot by a fifth.
SNW_INLINE void measure_scale(const snw_pose *poses, size_t g, int c, float steps, snw_offset_group *out) {
    v8 source = v8_load(poses[SNW_SOURCE_END].groups[g].scale[c]);
    v8 velocity = v8_sub(source, v8_load(poses[SNW_SOURCE_BEFORE].groups[g].scale[c]));
    v8 most = v8_mul(v8_abs(source), v8_set(1.3f / steps)); // the velocity's weight peaks at 4 / 27 of the steps
    v8_store(out->offset.scale[c], source);
    v8_store(out->velocity.scale[c], v8_clamp(velocity, v8_negate(most), most));
}

static void measure_pose_offset(const snw_pose *poses, float steps, const snw_joint_set *joint_set, snw_offset out) {
    const float *floats[SNW_MEASURED_POSES];
    for (int i = 0; i < SNW_MEASURED_POSES; i++)
        floats[i] = (const float *)poses[i].groups;
    for (size_t g = 0; g < (size_t)joint_set->group_count; g++) {
        snw_offset_group *group = &out.groups[g];
        q8 from_target = q8_inverse(q8_load(&poses[SNW_TARGET_START].groups[g]));
        q8 source = q8_load(&poses[SNW_SOURCE_END].groups[g]);
        q8_store(&group->offset, q8_mul(from_target, source));
        q8_store(&group->velocity, q8_mul(q8_inverse(source), q8_load(&poses[SNW_SOURCE_BEFORE].groups[g])));
        q8_store_floats(group->target_turn[0], q8_mul(from_target, q8_load(&poses[SNW_TARGET_AFTER].groups[g])));
        size_t start = g * SNW_GROUP_VECTORS * SNW_LANES;
        for (int c = 0; c < 3 && (joint_set->parts[g] & SNW_PART_TRANSLATION); c++)
            measure_vector(floats, start + (size_t)(SNW_TRANSLATION_VECTOR + c) * SNW_LANES,
                           group->offset.translation[c], group->velocity.translation[c]);
        for (int c = 0; c < 3 && (joint_set->parts[g] & SNW_PART_SCALE); c++)
            measure_scale(poses, g, c, steps, group);
    }
    for (int i = 0; i < SNW_MEASURED_POSES; i++)
        floats[i] = poses[i].channels;
    for (size_t c = 0; c < (size_t)joint_set->channel_count; c += SNW_LANES)
        measure_vector(floats, c, out.channels + 2 * c, out.channels + 2 * c + SNW_LANES);
}

static void add_pose_offset(snw_pose *pose, snw_offset kept, float weight, float velocity_weight,
                            const snw_joint_set *joint_set) {
    const v8 w = v8_set(weight);
    const v8 steps = v8_set(velocity_weight);
    const v8 steps_back = v8_set(-velocity_weight);
    for (int32_t g = 0; g < joint_set->group_count; g++) {
        snw_group *a = &pose->groups[g];
        const snw_offset_group *b = &kept.groups[g];
        // Taking away the target's step ahead and the source's step back leaves the source's velocity less the
        // target's.
        q8 before = q8_mul(q8_load(a), part_of_turn(q8_load_floats(b->target_turn[0]), steps_back));
        q8 after = q8_mul(part_of_turn(q8_load(&b->offset), w), part_of_turn(q8_load(&b->velocity), steps_back));
        q8_store(a, q8_mul(before, after));
        for (int c = 0; c < 3 && (joint_set->parts[g] & SNW_PART_TRANSLATION); c++) {
            add_vector(a->translation[c], b->offset.translation[c], w);
            add_vector(a->translation[c], b->velocity.translation[c], steps);
        }
        for (int c = 0; c < 3 && (joint_set->parts[g] & SNW_PART_SCALE); c++) {
            lerp_vector(a->scale[c], b->offset.scale[c], w);
            add_vector(a->scale[c], b->velocity.scale[c], steps);
        }
    }
    normalize_groups(pose->groups, joint_set->group_count);
    for (size_t c = 0; c < (size_t)joint_set->channel_count; c += SNW_LANES) {
        add_vector(pose->channels + c, kept.channels + 2 * c, w);
        add_vector(pose->channels + c, kept.channels + 2 * c + SNW_LANES, steps);
    }
}
