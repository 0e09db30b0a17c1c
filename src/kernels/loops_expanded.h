// Making and sampling the segments of expanded_segment.h. Between them they repeat loops_sample.h operation for
// operation.

// Where the next block goes.
typedef struct expansion {
    float *header;
    float *frame; // the first
    size_t frame_floats;
    size_t frame_count;
} expansion;

// Each of these leaves the cursor after the block.

// It goes backward, to end with the cursor in the first frame.
static void expand_arc(sample_cursor *cursor, snw_block_kind kind, const expansion *out) {
    const sample_cursor first = *cursor;
    for (size_t f = out->frame_count - 1; f-- > 0;) {
        *cursor = first;
        cursor->frame += f * first.frame_size;
        v8 earlier[3], later[3];
        read_frames(cursor, kind, NULL, earlier, later);
        q8_store_floats(out->frame + f * out->frame_floats, from_stereographic(earlier));
        q8_store_floats(out->frame + (f + 1) * out->frame_floats, from_stereographic(later));
    }
}

// Times 1 and plus -0, any float keeps its bits.
static void expand_raw(sample_cursor *cursor, const expansion *out) {
    for (size_t c = 0; c < 3; c++) {
        v8_store(out->header + c * SNW_LANES, v8_set(1));
        v8_store(out->header + (3 + c) * SNW_LANES, v8_set(-0.0f));
    }
    for (size_t f = 0; f < out->frame_count; f++)
        copy_vectors(out->frame + f * out->frame_floats, as_floats(cursor->frame + f * cursor->frame_size), 3);
    cursor->frame += SNW_RAW_BLOCK_SIZE;
}

static void expand_packed(sample_cursor *cursor, const expansion *out) {
    const snw_packed_block *block = (const snw_packed_block *)(const void *)cursor->header;
    const uint8_t *first_frame = cursor->frame;
    for (size_t c = 0; c < 3; c++) {
        v8_store(out->header + c * SNW_LANES, v8_load_steps(block->step[c]));
        v8_store(out->header + (3 + c) * SNW_LANES, v8_load(block->base[c]));
        v8_fields fields = v8_fields_at(block->bits[c]);
        for (size_t f = 0; f < out->frame_count; f++)
            v8_store(out->frame + f * out->frame_floats + c * SNW_LANES,
                     v8_unpack(fields, first_frame + f * cursor->frame_size));
        first_frame += block->bits[c][SNW_LANES] / 8;
    }
    cursor->header += sizeof *block;
    cursor->frame += block->size;
}

static void expand_block(sample_cursor *cursor, unsigned kinds, snw_block_part part, expansion *out) {
    snw_block_kind kind = snw_kind_of_block(kinds, part);
    snw_expanded_size size = snw_expanded_block_size(kinds, part);
    if (snw_block_follows_arc(kinds, part)) {
        expand_arc(cursor, kind, out);
    } else if (kind == SNW_BLOCK_PACKED) {
        expand_packed(cursor, out);
    } else if (kind == SNW_BLOCK_RAW) {
        expand_raw(cursor, out);
    } else {
        memcpy(out->header, cursor->header, size.header_vectors * sizeof(float[SNW_LANES]));
        cursor->header += size.header_vectors * sizeof(float[SNW_LANES]);
    }
    out->header += size.header_vectors * SNW_LANES;
    out->frame += size.frame_vectors * SNW_LANES;
}

static void expand_segment(const snw_segment *segment, int32_t group_count, int32_t frame_count,
                           const snw_expanded_segment *expanded) {
    sample_cursor cursor = start_of_frame(segment, group_count, 0);
    expansion out = {.header = expanded->headers,
                     .frame = expanded->frames,
                     .frame_floats = expanded->frame_floats,
                     .frame_count = (size_t)frame_count};
    for (int32_t g = 0; g < group_count; g++)
        for (int part = 0; part < SNW_GROUP_BLOCKS; part++)
            expand_block(&cursor, expanded->kinds[g], (snw_block_part)part, &out);
}

typedef struct expanded_cursor {
    const float *header;
    const float *earlier;
    const float *later;
} expanded_cursor;

SNW_INLINE void blend_fields(expanded_cursor *cursor, v8 u, v8 out[3]) {
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++) {
        v8 field = v8_lerp(v8_load(cursor->earlier + c * SNW_LANES), v8_load(cursor->later + c * SNW_LANES), u);
        out[c] =
            v8_mul_add(field, v8_load(cursor->header + c * SNW_LANES), v8_load(cursor->header + (3 + c) * SNW_LANES));
    }
    cursor->header += (size_t)6 * SNW_LANES;
    cursor->earlier += (size_t)3 * SNW_LANES;
    cursor->later += (size_t)3 * SNW_LANES;
}

SNW_INLINE void copy_still_block(expanded_cursor *cursor, snw_block_kind kind, const float *rest, size_t vectors,
                                 float *out) {
    if (kind == SNW_BLOCK_REST) {
        copy_vectors(out, rest, vectors);
        return;
    }
    copy_vectors(out, cursor->header, vectors);
    cursor->header += vectors * SNW_LANES;
}

SNW_INLINE void sample_expanded_vectors(expanded_cursor *cursor, snw_block_kind kind, v8 u, const float *rest,
                                        float *out) {
    if (!snw_block_moves(kind)) {
        copy_still_block(cursor, kind, rest, 3, out);
        return;
    }
    v8 blended[3];
    blend_fields(cursor, u, blended);
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++)
        v8_store(out + c * SNW_LANES, blended[c]);
}

static void sample_expanded_groups(const snw_expanded_segment *segment, int32_t frame, float u,
                                   const snw_joint_set *joint_set, snw_group *out) {
    expanded_cursor cursor = {.header = segment->headers,
                              .earlier = segment->frames + (size_t)frame * segment->frame_floats};
    cursor.later = cursor.earlier + segment->frame_floats;
    const v8 blend = v8_set(u);
    v8 from_terms[4], to_terms[4];
    arc_series(v8_set(1 - u), from_terms);
    arc_series(blend, to_terms);
    const uint8_t *all_kinds = segment->kinds;
    const uint8_t *all_parts = joint_set->parts;
    const snw_group *rest = joint_set->rest;
    size_t group_count = (size_t)joint_set->group_count;
    for (size_t g = 0; g < group_count; g++, out++, rest++) {
        unsigned kinds = all_kinds[g];
        unsigned parts = all_parts[g];
        snw_block_kind kind = snw_kind_of_block(kinds, SNW_BLOCK_ROTATIONS);
        if (kinds & SNW_KINDS_ARC) {
            q8_store(out,
                     follow_arc(q8_load_floats(cursor.earlier), q8_load_floats(cursor.later), from_terms, to_terms));
            cursor.earlier += (size_t)4 * SNW_LANES;
            cursor.later += (size_t)4 * SNW_LANES;
        } else if (snw_block_moves(kind)) {
            v8 parameters[3];
            blend_fields(&cursor, blend, parameters);
            q8_store(out, from_stereographic(parameters));
        } else {
            copy_still_block(&cursor, kind, rest->rotation[0], 4, out->rotation[0]);
        }
        if (parts & SNW_PART_TRANSLATION)
            sample_expanded_vectors(&cursor, snw_kind_of_block(kinds, SNW_BLOCK_TRANSLATIONS), blend,
                                    rest->translation[0], out->translation[0]);
        if (parts & SNW_PART_SCALE)
            sample_expanded_vectors(&cursor, snw_kind_of_block(kinds, SNW_BLOCK_SCALES), blend, rest->scale[0],
                                    out->scale[0]);
    }
}
