// Writing matrices past the cache.

// Matrices that go past the cache wait here, and leave as whole cache lines. Eight lanes that each had a line half
// written would need more write-combining buffers than a core has while its other thread is busy, and run eight times
// as slowly.
enum {
    LINE_FLOATS = 16,
    RUN = 8, // matrices, which fill six lines exactly, so each run is as far out of step with them as the first
    RUN_FLOATS = RUN * SNW_MATRIX_FLOATS,
    HELD_FLOATS = LINE_FLOATS + RUN_FLOATS,
};

// For each lane a run, after a line that ends with the matrix before it.
typedef struct held_matrices {
    _Alignas(sizeof(float[LINE_FLOATS])) float lanes[SNW_LANES][HELD_FLOATS];
} held_matrices;

// Where the first lane's matrix of an index waits. The other lanes' follow at HELD_FLOATS.
SNW_INLINE float *held_matrix(held_matrices *held, size_t index) {
    return (float *)held + LINE_FLOATS + index % RUN * SNW_MATRIX_FLOATS;
}

// How many floats of a run's first line come before it.
SNW_INLINE size_t floats_into_line(const snw_matrix *out) {
    return (uintptr_t)out / sizeof(float) % LINE_FLOATS;
}

// A character's first line and its last are shared with others. Part of a line is slow to stream, so those two go
// through the cache.
SNW_INLINE void fetch_shared_lines(const snw_matrix *out, size_t count) {
    if (floats_into_line(out) > 0)
        SNW_PREFETCH(out);
    if (floats_into_line(out + count) > 0)
        SNW_PREFETCH(out + count);
}

SNW_INLINE void write_floats(float *to, const float *from, size_t count) {
    SNW_UNROLL
    for (size_t i = 0; i < count; i += 4)
        v4_store(to + i, v4_load(from + i));
}

SNW_INLINE void stream_lines(float *to, const float *from, size_t count) {
    SNW_UNROLL
    for (size_t i = 0; i < count; i += SNW_LANES)
        v8_stream(to + i, v8_load(from + i));
}

// Sends the runs that begin at index `first` of `out`, with what the last ones left over. What spills into another line
// stays for the next.
SNW_NOINLINE void release_runs(held_matrices *held, snw_matrix *const out[SNW_LANES], size_t first) {
    for (size_t lane = 0; lane < SNW_LANES; lane++) {
        size_t spill = floats_into_line(out[lane]);
        float *to = (float *)(out[lane] + first);
        float *from = held->lanes[lane] + LINE_FLOATS;
        if (first > 0 || spill == 0) {
            stream_lines(to - spill, from - spill, RUN_FLOATS);
        } else {
            size_t shared = LINE_FLOATS - spill;
            write_floats(to, from, shared);
            stream_lines(to + shared, from + shared, RUN_FLOATS - LINE_FLOATS);
        }
        write_floats(from - SNW_MATRIX_FLOATS, from + RUN_FLOATS - SNW_MATRIX_FLOATS, SNW_MATRIX_FLOATS);
    }
}

// After all `count` matrices have been written, and every whole run released.
SNW_NOINLINE void release_the_rest(const held_matrices *held, snw_matrix *const out[SNW_LANES], size_t count) {
    size_t first = count / RUN * RUN;
    for (size_t lane = 0; lane < SNW_LANES; lane++) {
        size_t spill = first > 0 ? floats_into_line(out[lane]) : 0;
        float *to = (float *)(out[lane] + first) - spill;
        const float *from = held->lanes[lane] + LINE_FLOATS - spill;
        size_t floats = (count - first) * SNW_MATRIX_FLOATS + spill;
        size_t at = 0;
        for (; first > 0 && at + LINE_FLOATS <= floats; at += LINE_FLOATS)
            stream_lines(to + at, from + at, LINE_FLOATS);
        write_floats(to + at, from + at, floats - at);
    }
}

// Gives each lane the same matrix at `index` as before it.
SNW_INLINE void repeat_held(held_matrices *held, size_t index) {
    float *to = held_matrix(held, index);
    SNW_UNROLL
    for (size_t lane = 0; lane < SNW_LANES; lane++)
        write_floats(to + lane * HELD_FLOATS, to + lane * HELD_FLOATS - SNW_MATRIX_FLOATS, SNW_MATRIX_FLOATS);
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
    for (; at + LINE_FLOATS <= floats; at += LINE_FLOATS)
        stream_lines(to + at, from + at, LINE_FLOATS);
    write_floats(to + at, from + at, floats - at);
}

static void fence_streams(void) {
    v4_fence();
}
