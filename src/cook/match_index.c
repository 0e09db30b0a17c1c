// Rounding frames' features to bytes, and putting them in the order of a search tree.
#include "cook/match_index.h"

#include "cook/principal_axes.h"

#include <string.h>

typedef struct indexing {
    snw_match_index *index;
    const snw_match_frames *frames;
    size_t width;   // features in a frame
    uint8_t *codes; // by frame and then by axis
    int32_t *spare; // room for a frame each
} indexing;

static void round_to_bytes(const indexing *x, float *places, float *lows, float *steps) {
    size_t count = (size_t)x->frames->count;
    for (size_t f = 0; f < count; f++) // the lows are zeros so far
        snw_features_to_query(x->index, x->frames->features + f * x->width, places + f * x->width);
    for (size_t axis = 0; axis < x->width; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t f = 0; f < count; f++) {
            low = SNW_MIN(low, places[f * x->width + axis]);
            high = SNW_MAX(high, places[f * x->width + axis]);
        }
        lows[axis] = snw_drop_dust(low, 1e-9f);
        steps[axis] = snw_drop_dust((high - low) / UINT8_MAX, 1e-9f);
        for (size_t f = 0; f < count && steps[axis] > 0; f++) {
            float code = (places[f * x->width + axis] - low) / steps[axis];
            x->codes[f * x->width + axis] = (uint8_t)snw_round(snw_clamp(code, 0, UINT8_MAX));
        }
    }
}

static uint8_t code_of(const indexing *x, int32_t frame, size_t axis) {
    return x->codes[(size_t)frame * x->width + axis];
}

static size_t widest_axis(const indexing *x, const int32_t *frames, int32_t count) {
    size_t widest = 0;
    double most = 0;
    for (size_t axis = 0; axis < SNW_BOXED_AXES; axis++) {
        int64_t sum = 0;
        int64_t squares = 0;
        for (int32_t i = 0; i < count; i++) {
            int64_t code = code_of(x, frames[i], axis);
            sum += code;
            squares += code * code;
        }
        double step = x->index->steps[axis];
        double spread = (double)(squares * count - sum * sum) * step * step;
        if (spread > most) {
            most = spread;
            widest = axis;
        }
    }
    return widest;
}

// A counting sort, which keeps equal frames in order on every system.
static void sort_along(const indexing *x, int32_t *frames, int32_t count, size_t axis) {
    int32_t starts[UINT8_MAX + 2] = {0};
    for (int32_t i = 0; i < count; i++)
        starts[code_of(x, frames[i], axis) + 1]++;
    for (int32_t code = 1; code <= UINT8_MAX; code++)
        starts[code] += starts[code - 1];
    for (int32_t i = 0; i < count; i++)
        x->spare[starts[code_of(x, frames[i], axis)]++] = frames[i];
    memcpy(frames, x->spare, (size_t)count * sizeof *frames);
}

// Each split leaves a power of two on its left, so that it falls between the boxes of the tree.
static void order_as_tree(const indexing *x, int32_t *frames, int32_t count) {
    if (count <= SNW_LANES)
        return;
    int32_t left = SNW_LANES;
    while (2 * left < count)
        left *= 2;
    sort_along(x, frames, count, widest_axis(x, frames, count));
    order_as_tree(x, frames, left);
    order_as_tree(x, frames + left, count - left);
}

// Appends a tag's frames to the points, and fills their last block with copies of the last. Returns the new count.
static int32_t add_points(const indexing *x, int32_t tag, int32_t *points, int32_t count) {
    int32_t first = count;
    for (int32_t frame = 0; frame < x->frames->count; frame++)
        if (x->frames->tags[frame] == tag)
            points[count++] = frame;
    if (tag != SNW_NONE)
        order_as_tree(x, points + first, count - first);
    for (; count % SNW_LANES != 0; count++)
        points[count] = points[count - 1];
    return count;
}

static void store_points(const indexing *x, snw_arena *arena) {
    snw_match_index *index = x->index;
    int32_t *tag_ends = SNW_NEW(arena, int32_t, index->tag_count);
    int32_t *points = SNW_NEW(arena, int32_t, x->frames->count + SNW_LANES * (index->tag_count + 1));
    if (arena->failed)
        return;
    for (int32_t tag = 0; tag < index->tag_count; tag++) {
        index->point_count = add_points(x, tag, points, index->point_count);
        tag_ends[tag] = index->point_count;
    }
    index->point_count = add_points(x, SNW_NONE, points, index->point_count);

    uint8_t *blocks = snw_arena_allocate(arena, (size_t)index->point_count, x->width);
    for (int32_t point = 0; blocks && point < index->point_count; point++)
        for (size_t axis = 0; axis < x->width; axis++)
            blocks[snw_point_offset(index, point) + axis * SNW_LANES] = code_of(x, points[point], axis);
    index->tag_ends = tag_ends;
    index->frames = points;
    index->blocks = blocks;
}

void snw_index_frames(snw_match_index *index, const snw_match_frames *frames, snw_arena *arena, snw_arena *scratch) {
    int32_t width = snw_feature_count(index);
    float *means = SNW_NEW(arena, float, width);
    float *axes = SNW_NEW(arena, float, width *width);
    float *lows = SNW_NEW(arena, float, width);
    float *steps = SNW_NEW(arena, float, width);
    float *places = snw_arena_allocate(scratch, (size_t)frames->count, (size_t)width * sizeof(float));
    indexing x = {.index = index,
                  .frames = frames,
                  .width = (size_t)width,
                  .codes = snw_arena_allocate(scratch, (size_t)frames->count, (size_t)width),
                  .spare = SNW_NEW(scratch, int32_t, frames->count)};
    if (!arena->failed)
        snw_find_principal_axes(frames->features, frames->count, width, means, axes, scratch);
    if (arena->failed || scratch->failed)
        return;
    index->means = means;
    index->axes = axes;
    index->lows = lows;
    index->steps = steps;
    round_to_bytes(&x, places, lows, steps);
    store_points(&x, arena);
}
