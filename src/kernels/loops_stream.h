// Writing matrices past the cache.
//
// The matrices of eight characters are held until each has a run of them, and then leave as whole cache lines. Eight
// lanes that each had a line half written would need more write-combining buffers than a core has while its other
// thread is busy, and run eight times as slowly.
//
// A character seldom begins or ends with a line. Where the next lane's follows it in the buffer, the two fill that line
// between them. Any other part of a line is slow to stream, and goes through the cache.
//
//     lines   |. . a a|a a a a|a a a a|a b b b|b b b b|b b b .|
//              cached  streamed ...    joined  ...     cached

enum {
    ROW_FLOATS = 4,
    LINE_FLOATS = 16,
    LINE_ROWS = LINE_FLOATS / ROW_FLOATS,
    RUN = 8, // matrices, which fill whole lines, so each run is as far out of step with them as the first
    RUN_ROWS = 3 * RUN,
    HELD_STRIDE = SNW_LANES * ROW_FLOATS, // from one of a lane's rows to its next
};

// One matrix of eight characters, as v8_transpose leaves it: a vector has a row of lane i, and then that of lane i + 4.
typedef struct held_matrix {
    float rows[3][4][SNW_LANES];
} held_matrix;

typedef struct held_lane {
    float *to;          // the start of its next line, or at first of the character
    const float *from;  // the held row that a run's first line begins with
    size_t rows_before; // the run's own, in that line
    bool joins_previous;
    bool joins_next;
} held_lane;

typedef struct held_matrices {
    _Alignas(sizeof(float[LINE_FLOATS])) held_matrix matrices[1 + RUN]; // the one before the run, and the run
    held_matrix first; // of all, which waits for the end of the previous lane
    held_lane lanes[SNW_LANES];
} held_matrices;

// How many floats of a line come before a matrix.
SNW_INLINE size_t floats_into_line(const snw_matrix *out) {
    return (uintptr_t)out / sizeof(float) % LINE_FLOATS;
}

SNW_INLINE const float *first_held_row(const held_matrix *matrix, size_t lane) {
    return (const float *)matrix + lane % 4 * SNW_LANES + lane / 4 * ROW_FLOATS;
}

SNW_INLINE void copy_held(held_matrix *out, const held_matrix *matrix) {
    copy_vectors((float *)out, (const float *)matrix, SNW_MATRIX_FLOATS);
}

// These three take a lane's held rows.

SNW_INLINE void write_rows(float *to, const float *from, size_t count) {
    for (size_t row = 0; row < count; row++)
        v4_store(to + row * ROW_FLOATS, v4_load(from + row * HELD_STRIDE));
}

SNW_INLINE void stream_rows(float *to, const float *from, size_t count) {
    for (size_t row = 0; row < count; row++)
        v4_stream(to + row * ROW_FLOATS, v4_load(from + row * HELD_STRIDE));
}

SNW_INLINE void stream_held_lines(float *to, const float *from, size_t row_count) {
    SNW_UNROLL
    for (size_t row = 0; row < row_count; row += 2, from += (size_t)2 * HELD_STRIDE)
        v8_stream(to + row * ROW_FLOATS, v8_load_halves(from, from + HELD_STRIDE));
}

// For `count` matrices of each character.
SNW_NOINLINE void begin_holding(held_matrices *held, snw_matrix *const out[SNW_LANES], size_t count) {
    SNW_UNROLL
    for (size_t i = 0; i < SNW_LANES; i++) {
        size_t before = floats_into_line(out[i]) / ROW_FLOATS;
        held_lane lane = {.to = (float *)out[i],
                          .from = first_held_row(held->matrices, i) + (3 - before) * HELD_STRIDE,
                          .rows_before = before,
                          .joins_previous = i > 0 && out[i - 1] + count == out[i],
                          .joins_next = i + 1 < SNW_LANES && out[i] + count == out[i + 1]};
        if (!lane.joins_previous && before > 0)
            SNW_PREFETCH(out[i]);
        if (!lane.joins_next && floats_into_line(out[i] + count) > 0)
            SNW_PREFETCH(out[i] + count);
        held->lanes[i] = lane;
    }
}

// A first line that is not all the character's own is left for the end.
SNW_NOINLINE void release_first_run(held_matrices *held) {
    for (held_lane *lane = held->lanes; lane < held->lanes + SNW_LANES; lane++) {
        if (lane->rows_before == 0)
            stream_held_lines(lane->to, lane->from, LINE_ROWS);
        float *second_line = lane->to + (LINE_ROWS - lane->rows_before) * ROW_FLOATS;
        lane->to = second_line + (size_t)(RUN_ROWS - LINE_ROWS) * ROW_FLOATS;
        stream_held_lines(second_line, lane->from + (size_t)LINE_ROWS * HELD_STRIDE, RUN_ROWS - LINE_ROWS);
    }
    copy_held(&held->first, &held->matrices[1]);
    copy_held(&held->matrices[0], &held->matrices[RUN]);
}

// What spills into another line stays for the next run.
SNW_NOINLINE void release_run(held_matrices *held) {
    for (held_lane *lane = held->lanes; lane < held->lanes + SNW_LANES; lane++) {
        float *to = lane->to;
        lane->to = to + (size_t)RUN_ROWS * ROW_FLOATS;
        stream_held_lines(to, lane->from, RUN_ROWS);
    }
    copy_held(&held->matrices[0], &held->matrices[RUN]);
}

// After all `count` matrices have been held, and every whole run released.
SNW_NOINLINE void release_the_rest(const held_matrices *held, snw_matrix *const out[SNW_LANES], size_t count) {
    for (size_t i = 0; i < SNW_LANES; i++) {
        held_lane lane = held->lanes[i];
        if (count < RUN) {
            write_rows(lane.to, first_held_row(&held->matrices[1], i), 3 * count);
            continue;
        }
        if (lane.rows_before > 0 && !lane.joins_previous)
            write_rows((float *)out[i], first_held_row(&held->first, i), LINE_ROWS - lane.rows_before);
        size_t rows = lane.rows_before + count % RUN * 3;
        for (; rows >= LINE_ROWS; rows -= LINE_ROWS) {
            stream_held_lines(lane.to, lane.from, LINE_ROWS);
            lane.to += LINE_FLOATS;
            lane.from += (size_t)LINE_ROWS * HELD_STRIDE;
        }
        if (rows > 0 && lane.joins_next) {
            stream_rows(lane.to, lane.from, rows);
            stream_rows(lane.to + rows * ROW_FLOATS, first_held_row(&held->first, i + 1), LINE_ROWS - rows);
        } else {
            write_rows(lane.to, lane.from, rows);
        }
    }
}

SNW_INLINE held_matrix *held_at(held_matrices *held, size_t index) {
    return &held->matrices[1 + index % RUN];
}

SNW_INLINE void hold_matrix(held_matrix *out, v8 m[3][4]) {
    SNW_UNROLL
    for (size_t r = 0; r < 3; r++) {
        v8_transpose(m[r]);
        SNW_UNROLL
        for (size_t i = 0; i < 4; i++)
            v8_store(out->rows[r][i], m[r][i]);
    }
}

SNW_INLINE void release_if_full(held_matrices *held, size_t count) {
    if (count % RUN != 0)
        return;
    if (count == RUN)
        release_first_run(held);
    else
        release_run(held);
}

SNW_INLINE void write_floats(float *to, const float *from, size_t count) {
    for (size_t i = 0; i < count; i += ROW_FLOATS)
        v4_store(to + i, v4_load(from + i));
}

static void stream_matrices(snw_matrix *out, const snw_matrix *matrices, size_t count) {
    float *to = (float *)out;
    const float *from = (const float *)matrices;
    size_t floats = count * SNW_MATRIX_FLOATS;
    if ((uintptr_t)to % sizeof(v4) != 0) {
        memcpy(out, matrices, count * sizeof *out);
        return;
    }
    size_t at = SNW_MIN((LINE_FLOATS - floats_into_line(out)) % LINE_FLOATS, floats);
    SNW_PREFETCH(out + count);
    write_floats(to, from, at);
    for (; at + LINE_FLOATS <= floats; at += LINE_FLOATS) {
        v8_stream(to + at, v8_load(from + at));
        v8_stream(to + at + SNW_LANES, v8_load(from + at + SNW_LANES));
    }
    write_floats(to + at, from + at, floats - at);
}

static void fence_streams(void) {
    v4_fence();
}
