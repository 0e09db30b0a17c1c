// Blending, adding and subtracting local poses.

// The weighted sum of `vectors` vectors that lie `offset` floats into each pose's groups.
SNW_INLINE void blend_vectors(const snw_pose *const *poses, const float *weights, float scale, int32_t count,
                              size_t offset, snw_pose *out) {
    v8 sum[3] = {v8_set(0), v8_set(0), v8_set(0)};
    for (int32_t i = 0; i < count; i++) {
        const float *in = (const float *)poses[i]->groups + offset;
        v8 weight = v8_set(weights[i] * scale);
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            sum[c] = v8_mul_add(v8_load(in + c * SNW_LANES), weight, sum[c]);
    }
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++)
        v8_store((float *)out->groups + offset + c * SNW_LANES, sum[c]);
}

static void blend_poses(const snw_pose *const *poses, const float *weights, float scale, int32_t count,
                        int32_t heaviest, const snw_scope *scope, snw_pose *out) {
    for (int32_t g = 0; g < scope->group_count; g++) {
        q8 reference = q8_load(&poses[heaviest]->groups[g]);
        q8 sum = q8_scale(reference, v8_set(weights[heaviest] * scale));
        for (int32_t i = 0; i < count; i++) {
            if (i == heaviest)
                continue;
            q8 q = q8_load(&poses[i]->groups[g]);
            sum = q8_scale_add(q, v8_flip(v8_set(weights[i] * scale), q8_dot(reference, q)), sum);
        }
        q8_store(&out->groups[g], q8_normalize(sum));
        size_t start = (size_t)g * SNW_GROUP_VECTORS * SNW_LANES;
        if (scope->parts[g] & SNW_PART_TRANSLATION)
            blend_vectors(poses, weights, scale, count, start + offsetof(snw_group, translation) / sizeof(float), out);
        if (scope->parts[g] & SNW_PART_SCALE)
            blend_vectors(poses, weights, scale, count, start + offsetof(snw_group, scale) / sizeof(float), out);
    }
    for (int32_t c = 0; c < scope->channel_count; c += SNW_LANES) {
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
                       const float *mask_channels, const snw_scope *scope) {
    snw_group *a = pose->groups;
    const snw_group *b = other->groups;
    const uint8_t *parts = scope->parts;
    for (int32_t g = 0, count = scope->group_count; g < count; g++, a++, b++) {
        unsigned part = parts[g];
        v8 w = masked_weight(weight, mask, g * SNW_LANES);
        q8 from = q8_load(a), to = q8_load(b);
        q8_store(a, q8_normalize(q8_scale_add(to, v8_flip(w, q8_dot(from, to)), q8_scale(from, v8_sub(v8_set(1), w)))));
        for (int c = 0; c < 3 && (part & SNW_PART_TRANSLATION); c++)
            lerp_vector(a->translation[c], b->translation[c], w);
        for (int c = 0; c < 3 && (part & SNW_PART_SCALE); c++)
            lerp_vector(a->scale[c], b->scale[c], w);
    }
    for (int32_t c = 0; c < scope->channel_count; c += SNW_LANES)
        lerp_vector(pose->channels + c, other->channels + c, masked_weight(weight, mask_channels, c));
}

SNW_INLINE void add_vector(float *a, const float *b, v8 weight) {
    v8_store(a, v8_mul_add(v8_load(b), weight, v8_load(a)));
}

static void add_poses(snw_pose *pose, const snw_pose *difference, float weight, const float *mask,
                      const float *mask_channels, const snw_scope *scope) {
    snw_group *a = pose->groups;
    const snw_group *b = difference->groups;
    const uint8_t *parts = scope->parts;
    for (int32_t g = 0, count = scope->group_count; g < count; g++, a++, b++) {
        unsigned part = parts[g];
        v8 w = masked_weight(weight, mask, g * SNW_LANES), one = v8_set(1);
        q8 turn = q8_load(b);
        turn = q8_scale(turn, v8_flip(w, turn.w));
        turn.w = v8_add(turn.w, v8_sub(one, w));
        q8_store(a, q8_normalize(q8_mul(q8_load(a), turn)));
        for (int c = 0; c < 3 && (part & SNW_PART_TRANSLATION); c++)
            add_vector(a->translation[c], b->translation[c], w);
        for (int c = 0; c < 3 && (part & SNW_PART_SCALE); c++)
            v8_store(a->scale[c], v8_mul(v8_load(a->scale[c]), v8_lerp(one, v8_load(b->scale[c]), w)));
    }
    for (int32_t c = 0; c < scope->channel_count; c += SNW_LANES)
        add_vector(pose->channels + c, difference->channels + c, masked_weight(weight, mask_channels, c));
}

SNW_INLINE void subtract_vector(float *a, const float *b) {
    v8_store(a, v8_sub(v8_load(a), v8_load(b)));
}

static void subtract_poses(snw_pose *pose, const snw_pose *reference, const snw_scope *scope) {
    snw_group *a = pose->groups;
    const snw_group *b = reference->groups;
    const uint8_t *parts = scope->parts;
    for (int32_t g = 0, count = scope->group_count; g < count; g++, a++, b++) {
        unsigned part = parts[g];
        q8 inverse = q8_load(b);
        inverse.w = v8_flip(inverse.w, v8_set(-1)); // -q is the same rotation as q, and saves two flips
        q8_store(a, q8_mul(inverse, q8_load(a)));
        for (int c = 0; c < 3 && (part & SNW_PART_TRANSLATION); c++)
            subtract_vector(a->translation[c], b->translation[c]);
        for (int c = 0; c < 3 && (part & SNW_PART_SCALE); c++)
            for (int i = 0; i < SNW_LANES; i++)
                a->scale[c][i] = fabsf(b->scale[c][i]) > 1e-12f ? a->scale[c][i] / b->scale[c][i] : 1;
    }
    for (int32_t c = 0; c < scope->channel_count; c += SNW_LANES)
        subtract_vector(pose->channels + c, reference->channels + c);
}
