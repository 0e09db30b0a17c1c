// Blending local poses.
//
// Rotations are blended as a normalised weighted sum. Since q and -q are the same rotation, each weight first takes the
// sign of its quaternion's dot product with a reference, which keeps the blend to the shorter arc without a branch.

// A loop of its own, since the square root and the division would stall the loop that made the sums.
static void normalize_groups(snw_group *groups, int32_t count) {
    for (snw_group *group = groups; group < groups + count; group++)
        q8_store(group, q8_normalize(q8_load(group)));
}

// The three vectors of a translation or a scale, which start `offset` floats into each pose's groups.
SNW_INLINE void blend_vectors(const snw_pose *const *poses, const float *weights, float scale, int32_t count,
                              size_t offset, float *out) {
    v8 sum[3] = {v8_set(0), v8_set(0), v8_set(0)};
    for (int32_t i = 0; i < count; i++) {
        const float *in = (const float *)poses[i]->groups + offset;
        v8 weight = v8_set(weights[i] * scale);
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++) {
            if (i == 0)
                sum[c] = v8_mul(v8_load(in + c * SNW_LANES), weight);
            else
                sum[c] = v8_mul_add(v8_load(in + c * SNW_LANES), weight, sum[c]);
        }
    }
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++)
        v8_store(out + offset + c * SNW_LANES, sum[c]);
}

// It leaves the rotations to be normalised.
SNW_INLINE void blend_groups(const snw_pose *const *poses, const float *weights, float scale, int32_t count,
                             int32_t heaviest, const snw_joint_set *joint_set, snw_group *out) {
    const uint8_t *parts = joint_set->parts;
    size_t group_count = (size_t)joint_set->group_count;
    for (size_t g = 0; g < group_count; g++) {
        q8 reference = q8_load(&poses[heaviest]->groups[g]);
        q8 sum = q8_scale(reference, v8_set(weights[heaviest] * scale));
        for (int32_t i = 0; i < count; i++) {
            if (i == heaviest)
                continue;
            q8 q = q8_load(&poses[i]->groups[g]);
            sum = q8_scale_add(q, v8_flip(v8_set(weights[i] * scale), q8_dot(reference, q)), sum);
        }
        q8_store(&out[g], sum);
        size_t start = g * SNW_GROUP_VECTORS * SNW_LANES;
        if (parts[g] & SNW_PART_TRANSLATION)
            blend_vectors(poses, weights, scale, count, start + SNW_TRANSLATION_VECTOR * SNW_LANES, (float *)out);
        if (parts[g] & SNW_PART_SCALE)
            blend_vectors(poses, weights, scale, count, start + SNW_SCALE_VECTOR * SNW_LANES, (float *)out);
    }
}

static void blend_poses(const snw_pose *const *poses, const float *weights, float scale, int32_t count,
                        int32_t heaviest, const snw_joint_set *joint_set, snw_pose *out) {
    if (count == 2 || count == 3) {
        // This is what blend spaces give. With the heaviest first and the count a constant, the inner loops unroll.
        int32_t second = heaviest == 0 ? 1 : 0;
        int32_t third = count == 2 ? second : 3 - heaviest - second; // the indices 0, 1 and 2 add up to 3
        // No store can alias these copies, so their pointers stay in registers.
        const snw_pose copies[3] = {
            {.groups = poses[heaviest]->groups}, {.groups = poses[second]->groups}, {.groups = poses[third]->groups}};
        const snw_pose *const sorted[3] = {&copies[0], &copies[1], &copies[2]};
        const float shares[3] = {weights[heaviest] * scale, weights[second] * scale, weights[third] * scale};
        if (count == 2)
            blend_groups(sorted, shares, 1, 2, 0, joint_set, out->groups);
        else
            blend_groups(sorted, shares, 1, 3, 0, joint_set, out->groups);
    } else {
        blend_groups(poses, weights, scale, count, heaviest, joint_set, out->groups);
    }
    normalize_groups(out->groups, joint_set->group_count);
    for (int32_t c = 0; c < joint_set->channel_count; c += SNW_LANES) {
        v8 sum = v8_set(0);
        for (int32_t i = 0; i < count; i++)
            sum = v8_mul_add(v8_load(poses[i]->channels + c), v8_set(weights[i] * scale), sum);
        v8_store(out->channels + c, sum);
    }
}

SNW_INLINE v8 masked_weight(float weight, const float *mask, int32_t first) {
    return mask ? v8_mul(v8_set(weight), v8_load(mask + first)) : v8_set(weight);
}

SNW_INLINE void lerp_vector(float *a, const float *b, v8 weight) {
    v8_store(a, v8_lerp(v8_load(a), v8_load(b), weight));
}

static void lerp_poses(snw_pose *pose, const snw_pose *other, float weight, const float *mask,
                       const float *mask_channels, const snw_joint_set *joint_set) {
    snw_group *a = pose->groups;
    const snw_group *b = other->groups;
    const uint8_t *parts = joint_set->parts;
    int32_t group_count = joint_set->group_count;
    for (int32_t g = 0; g < group_count; g++, a++, b++) {
        unsigned group_parts = parts[g];
        v8 w = masked_weight(weight, mask, g * SNW_LANES);
        q8 from = q8_load(a);
        q8 to = q8_load(b);
        q8_store(a, q8_scale_add(to, v8_flip(w, q8_dot(from, to)), q8_scale(from, v8_sub(v8_set(1), w))));
        if (group_parts & SNW_PART_TRANSLATION) {
            SNW_UNROLL
            for (int c = 0; c < 3; c++)
                lerp_vector(a->translation[c], b->translation[c], w);
        }
        if (group_parts & SNW_PART_SCALE) {
            SNW_UNROLL
            for (int c = 0; c < 3; c++)
                lerp_vector(a->scale[c], b->scale[c], w);
        }
    }
    normalize_groups(pose->groups, joint_set->group_count);
    for (int32_t c = 0; c < joint_set->channel_count; c += SNW_LANES)
        lerp_vector(pose->channels + c, other->channels + c, masked_weight(weight, mask_channels, c));
}
