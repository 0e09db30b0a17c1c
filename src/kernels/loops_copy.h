// Copying the parts of a pose that a joint set has.

SNW_INLINE void copy_parts(const snw_group *from, unsigned parts, snw_group *out) {
    if (parts & SNW_PART_TRANSLATION)
        copy_vectors(out->translation[0], from->translation[0], 3);
    if (parts & SNW_PART_SCALE)
        copy_vectors(out->scale[0], from->scale[0], 3);
}

SNW_INLINE void copy_group_range(const snw_group *from, const uint8_t *parts, size_t first, size_t end,
                                 snw_group *out) {
    for (size_t g = first; g < end; g++) {
        unsigned group_parts = parts[g];
        q8_store(&out[g], q8_load(&from[g]));
        copy_parts(&from[g], group_parts, &out[g]);
    }
}

static void copy_groups(const snw_group *from, const snw_joint_set *joint_set, snw_group *out) {
    copy_group_range(from, joint_set->parts, 0, (size_t)joint_set->group_count, out);
}

static void widen_groups(snw_group *groups, const snw_joint_set *narrow, const snw_joint_set *wide) {
    const snw_group *rest = narrow->rest;
    const uint8_t *narrow_parts = narrow->parts;
    const uint8_t *wide_parts = wide->parts;
    size_t posed = (size_t)SNW_MIN(narrow->group_count, wide->group_count);
    for (size_t g = 0; g < posed; g++)
        copy_parts(&rest[g], wide_parts[g] & ~(unsigned)narrow_parts[g], &groups[g]);
    copy_group_range(narrow->still, wide_parts, posed, (size_t)wide->group_count, groups);
}
