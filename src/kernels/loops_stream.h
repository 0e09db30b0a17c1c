// Writing matrices past the cache.

// Matrices that go past the cache wait here, and leave as whole cache lines. Eight lanes that each had a line half
// written would need more write-combining buffers than a core has while its other thread is busy, and run eight times
// as slowly. The lanes take turns, one at each step that emits, so that memory is busy while the next is worked out.
enum { LINE_FLOATS = 16, HELD_FLOATS = 2 * LINE_FLOATS + SNW_LANES * SNW_MOST_EMITS * SNW_MATRIX_FLOATS };

typedef struct held_matrices {
    _Alignas(sizeof(float[LINE_FLOATS])) float floats[HELD_FLOATS]; // in step with the lines that they go to
    float *to;                                                      // where floats[skipped] goes
    size_t skipped; // in the first line of all, which begins with another's matrices
} held_matrices;

SNW_INLINE snw_matrix *start_holding(held_matrices *held, snw_matrix *out) {
    held->to = (float *)out;
    held->skipped = (uintptr_t)out / sizeof(float) % LINE_FLOATS;
    return (snw_matrix *)(held->floats + held->skipped);
}

SNW_INLINE void stream_part_of_line(held_matrices *held, size_t first, size_t end) {
    for (; first < end; first += 4, held->to += 4)
        v4_stream(held->to, v4_load(held->floats + first));
}

// Sends the whole lines of what is held before `next`, and returns where the next matrix goes now.
SNW_INLINE snw_matrix *release_lines(held_matrices *held, const snw_matrix *next) {
    size_t count = (size_t)((const float *)next - held->floats);
    size_t whole = count / LINE_FLOATS * LINE_FLOATS;
    size_t at = 0;
    if (held->skipped > 0 && whole > 0) {
        stream_part_of_line(held, held->skipped, LINE_FLOATS);
        held->skipped = 0;
        at = LINE_FLOATS;
    }
    float *to = held->to;
    for (; at < whole; at += LINE_FLOATS, to += LINE_FLOATS) {
        v8_stream(to, v8_load(held->floats + at));
        v8_stream(to + SNW_LANES, v8_load(held->floats + at + SNW_LANES));
    }
    held->to = to;
    SNW_UNROLL
    for (size_t i = 0; i < LINE_FLOATS - 4; i += 4)
        v4_store(held->floats + i, v4_load(held->floats + whole + i));
    return (snw_matrix *)(held->floats + count - whole);
}

SNW_INLINE void release_all(held_matrices *held, const snw_matrix *next) {
    size_t count = (size_t)((const float *)release_lines(held, next) - held->floats);
    stream_part_of_line(held, held->skipped, count);
}

// A store past the cache must be aligned to its own width.
static void stream_matrices(snw_matrix *out, const snw_matrix *matrices, size_t count) {
    float *to = (float *)out;
    float *end = to + count * SNW_MATRIX_FLOATS;
    const float *from = (const float *)matrices;
    if ((uintptr_t)to % sizeof(v4) != 0) {
        memcpy(out, matrices, count * sizeof *out);
        return;
    }
    if ((uintptr_t)to % sizeof(v8) != 0 && to < end) {
        v4_stream(to, v4_load(from));
        to += 4;
        from += 4;
    }
    for (; end - to >= SNW_LANES; to += SNW_LANES, from += SNW_LANES)
        v8_stream(to, v8_load(from));
    if (to < end)
        v4_stream(to, v4_load(from));
}

static void fence_streams(void) {
    v4_fence();
}
