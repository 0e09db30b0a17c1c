// Decoding a segment of a clip, whose layout is in segment.h. A sample reads two frames, which lie `frame_size` apart,
// and interpolates between them.

typedef struct sample_cursor {
    const uint8_t *header; // the next block's constants
    const uint8_t *frame;  // the next block's part of the earlier frame
    size_t frame_size;
} sample_cursor;

SNW_INLINE sample_cursor start_of_frame(const snw_segment *segment, int32_t groups_stored, int32_t frame) {
    const uint8_t *frames = (const uint8_t *)segment + segment->frames_offset;
    return (sample_cursor){.header = snw_segment_kinds(segment) + snw_kinds_size(groups_stored),
                           .frame = frames + (size_t)frame * segment->frame_size,
                           .frame_size = segment->frame_size};
}

// Reads a moving block's values at the two frames, and steps past it. Where `u` is given, `earlier` gets their blend
// and `later` is not to be used. Each call is inlined, so that choice costs nothing.
SNW_INLINE void read_frames(sample_cursor *cursor, snw_block_kind kind, const v8 *u, v8 earlier[3], v8 later[3]) {
    const uint8_t *frame = cursor->frame;
    if (kind == SNW_BLOCK_RAW) {
        SNW_UNROLL
        for (int c = 0; c < 3; c++) {
            earlier[c] = v8_load(as_floats(frame));
            later[c] = v8_load(as_floats(frame + cursor->frame_size));
            if (u)
                earlier[c] = v8_lerp(earlier[c], later[c], *u);
            frame += sizeof(float[SNW_LANES]);
        }
        cursor->frame = frame;
        return;
    }
    const snw_packed_block *block = (const snw_packed_block *)(const void *)cursor->header;
    SNW_UNROLL
    for (int c = 0; c < 3; c++) {
        v8_fields fields = v8_fields_at(block->bits[c]);
        v8 first = v8_unpack(fields, frame);
        v8 second = v8_unpack(fields, frame + cursor->frame_size);
        v8 step = v8_load_steps(block->step[c]);
        v8 base = v8_load(block->base[c]);
        // Blending the fields leaves only one of them to scale.
        earlier[c] = v8_mul_add(u ? v8_lerp(first, second, *u) : first, step, base);
        later[c] = v8_mul_add(second, step, base);
        frame += block->bits[c][SNW_LANES] / 8;
    }
    cursor->header += sizeof *block;
    cursor->frame += block->size;
}

// xyz = 2p / (1 + p.p), and w = 2 / (1 + p.p) - 1.
SNW_INLINE q8 from_stereographic(const v8 p[3]) {
    v8 one = v8_set(1);
    v8 scale = v8_div(v8_set(2), v8_add(v8_mul_add(p[0], p[0], one), v8_mul_add(p[1], p[1], v8_mul(p[2], p[2]))));
    return (q8){v8_mul(p[0], scale), v8_mul(p[1], scale), v8_mul(p[2], scale), v8_sub(scale, one)};
}

// The series of sin(u * angle) / sin(angle) in cos(angle) - 1, which is slerp's weight with no trigonometry.
SNW_INLINE void arc_series(v8 u, v8 terms[4]) {
    v8 squared = v8_mul(u, u);
    terms[0] = u;
    terms[1] = v8_mul(v8_mul(terms[0], v8_sub(squared, v8_set(1))), v8_set(1 / 3.0f));
    terms[2] = v8_mul(v8_mul(terms[1], v8_sub(squared, v8_set(4))), v8_set(1 / 10.0f));
    terms[3] = v8_mul(v8_mul(terms[2], v8_sub(squared, v8_set(9))), v8_set(1 / 21.0f));
}

SNW_INLINE v8 arc_weight(const v8 terms[4], v8 x, v8 squared) {
    return v8_mul_add(v8_mul_add(x, terms[3], terms[2]), squared, v8_mul_add(x, terms[1], terms[0]));
}

SNW_INLINE q8 follow_arc(q8 a, q8 b, const v8 *from_terms, const v8 *to_terms) {
    v8 cosine = q8_dot(a, b);
    v8 x = v8_sub(v8_abs(cosine), v8_set(1));
    v8 squared = v8_mul(x, x);
    return q8_scale_add(b, v8_flip(arc_weight(to_terms, x, squared), cosine),
                        q8_scale(a, arc_weight(from_terms, x, squared)));
}

// A group's translations or scales.
SNW_INLINE void sample_vectors(sample_cursor *cursor, snw_block_kind kind, v8 u, const float *rest, float *out) {
    if (kind == SNW_BLOCK_REST) {
        copy_vectors(out, rest, 3);
    } else if (kind == SNW_BLOCK_CONSTANT) {
        copy_vectors(out, as_floats(cursor->header), 3);
        cursor->header += sizeof(float[3][SNW_LANES]);
    } else {
        v8 blended[3], unused[3];
        read_frames(cursor, kind, &u, blended, unused);
        SNW_UNROLL
        for (size_t c = 0; c < 3; c++)
            v8_store(out + c * SNW_LANES, blended[c]);
    }
}

// Rotations that have been unpacked, and wait to become quaternions. Done in one go, a group's long chain of dependent
// operations would fill the CPU's scheduler; as three short loops, the groups overlap.
enum { MOST_WAITING = 8 };

typedef struct waiting_room {
    float ends[MOST_WAITING][4][SNW_LANES]; // the later frame of each arc
    snw_group *arcs[MOST_WAITING];          // groups that hold the earlier frame
    float *parameters[2 * MOST_WAITING];    // three vectors at each, which become a quaternion's four in place
} waiting_room;

// Apart from the room, the counts can stay in registers.
typedef struct waiting_rotations {
    waiting_room *room;
    size_t arc_count;
    size_t parameter_count;
} waiting_rotations;

SNW_INLINE void keep_parameters(waiting_rotations *waiting, float *out, const v8 p[3]) {
    SNW_UNROLL
    for (size_t c = 0; c < 3; c++)
        v8_store(out + c * SNW_LANES, p[c]);
    waiting->room->parameters[waiting->parameter_count++] = out;
}

SNW_NOINLINE void follow_arcs(const waiting_room *room, size_t count, float u) {
    v8 from_terms[4], to_terms[4];
    arc_series(v8_set(1 - u), from_terms);
    arc_series(v8_set(u), to_terms);
    for (size_t i = 0; i < count; i++)
        q8_store(room->arcs[i],
                 follow_arc(q8_load(room->arcs[i]), q8_load_floats(room->ends[i][0]), from_terms, to_terms));
}

SNW_INLINE void finish_rotations(const waiting_rotations *waiting, float u) {
    size_t parameter_count = waiting->parameter_count;
    for (size_t i = 0; i < parameter_count; i++) {
        float *floats = waiting->room->parameters[i];
        const v8 parameters[3] = {v8_load(floats), v8_load(floats + SNW_LANES), v8_load(floats + 2 * SNW_LANES)};
        q8_store_floats(floats, from_stereographic(parameters));
    }
    if (waiting->arc_count > 0)
        follow_arcs(waiting->room, waiting->arc_count, u);
}

SNW_INLINE void sample_rotations(sample_cursor *cursor, unsigned kinds, const v8 *u, const snw_group *rest,
                                 waiting_rotations *waiting, snw_group *out) {
    snw_block_kind kind = snw_kind_of_block(kinds, SNW_BLOCK_ROTATIONS);
    v8 earlier[3], later[3];
    if (kinds & SNW_KINDS_ARC) {
        read_frames(cursor, kind, NULL, earlier, later);
        keep_parameters(waiting, out->rotation[0], earlier);
        keep_parameters(waiting, waiting->room->ends[waiting->arc_count][0], later);
        waiting->room->arcs[waiting->arc_count++] = out;
    } else if (snw_block_moves(kind)) {
        read_frames(cursor, kind, u, earlier, later);
        keep_parameters(waiting, out->rotation[0], earlier);
    } else {
        _Static_assert(SNW_BLOCK_REST == 0 && SNW_BLOCK_CONSTANT == 1, "the kind counts headers, which saves a branch");
        copy_vectors(out->rotation[0], kind == SNW_BLOCK_REST ? rest->rotation[0] : as_floats(cursor->header), 4);
        cursor->header += kind * sizeof out->rotation;
    }
}

static void sample_groups(const snw_segment *segment, int32_t groups_stored, int32_t frame, float u,
                          const snw_joint_set *joint_set, snw_group *out) {
    const uint8_t *kinds = snw_segment_kinds(segment);
    const uint8_t *parts = joint_set->parts;
    sample_cursor cursor = start_of_frame(segment, groups_stored, frame);
    const v8 blend = v8_set(u);
    const snw_group *rest = joint_set->rest;
    int32_t group_count = joint_set->group_count;
    waiting_room room;
    int32_t g = 0;
    while (g < group_count) {
        waiting_rotations waiting = {.room = &room};
        int32_t end = g + MOST_WAITING < group_count ? g + MOST_WAITING : group_count;
        for (; g < end; g++, out++, rest++) {
            unsigned group_kinds = kinds[g];
            unsigned group_parts = parts[g];
            sample_rotations(&cursor, group_kinds, &blend, rest, &waiting, out);
            // A part that the set lacks is not stepped over, so it must be at rest.
            if (group_parts & SNW_PART_TRANSLATION)
                sample_vectors(&cursor, snw_kind_of_block(group_kinds, SNW_BLOCK_TRANSLATIONS), blend,
                               rest->translation[0], out->translation[0]);
            if (group_parts & SNW_PART_SCALE)
                sample_vectors(&cursor, snw_kind_of_block(group_kinds, SNW_BLOCK_SCALES), blend, rest->scale[0],
                               out->scale[0]);
        }
        finish_rotations(&waiting, u);
    }
}

static void sample_channel_blocks(const snw_segment *segment, int32_t frame, float u, int32_t count, float *out) {
    static const uint8_t one_bit_each[SNW_LANES + 1] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    const uint8_t *frames = (const uint8_t *)segment + segment->frames_offset;
    const snw_channel_block *block = (const snw_channel_block *)(const void *)(segment + 1);
    size_t frame_size = segment->frame_size;
    const uint8_t *earlier = frames + (size_t)frame * frame_size;
    const v8 blend = v8_set(u);
    for (; (const uint8_t *)block < frames && block->first_channel < count; block++) {
        v8 lane_blend = blend;
        if (block->stepped) {
            v8 is_stepped = v8_unpack(v8_fields_at(one_bit_each), &block->stepped);
            lane_blend = v8_sub(blend, v8_mul(blend, is_stepped));
        }
        v8_fields fields = v8_fields_at(block->bits);
        v8 level = v8_lerp(v8_unpack(fields, earlier), v8_unpack(fields, earlier + frame_size), lane_blend);
        earlier += snw_channel_block_size(block);
        v8_store(out + block->first_channel, v8_mul_add(level, v8_set(SNW_CHANNEL_STEP), v8_load(block->base)));
    }
}
