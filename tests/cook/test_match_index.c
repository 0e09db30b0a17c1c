// Rounded features, and the search of them.
#include "support/support.h"

#include "cook/match_index.h"
#include "kernels/kernels.h"

#include <float.h>

enum { WIDTH = SNW_FIRST_JOINT_FEATURE + 3 * SNW_FEATURES_PER_JOINT };

// Smooth wandering, in which some features follow others, as those of a take do.
static snw_match_frames make_frames(uint64_t *seed, int32_t count, int32_t tag_count, snw_arena *arena) {
    snw_match_frames frames = {count, SNW_NEW(arena, float, count *WIDTH), SNW_NEW(arena, int32_t, count)};
    float causes[6] = {0};
    for (int32_t frame = 0; frame < count; frame++) {
        for (int32_t i = 0; i < COUNT(causes); i++)
            causes[i] = 0.95f * causes[i] + random_between(seed, -1, 1);
        for (int32_t f = 0; f < WIDTH; f++)
            frames.features[frame * WIDTH + f] = causes[f % 6] + snw_sin(causes[f / 6]) + (float)f;
        frames.tags[frame] = frame % 11 == 10 ? SNW_NONE : frame % tag_count;
    }
    return frames;
}

static float cost_between(const float *a, const float *b) {
    float cost = 0;
    for (int32_t f = 0; f < WIDTH; f++)
        cost += (a[f] - b[f]) * (a[f] - b[f]);
    return cost;
}

// By the rounded features, of the points from `first` to `end`.
static float least_cost(const snw_match_index *index, int32_t first, int32_t end, const float *wanted) {
    float least = FLT_MAX;
    for (int32_t point = first; point < end; point++) {
        float features[WIDTH];
        snw_read_features(index, point, features);
        least = fminf(least, cost_between(features, wanted));
    }
    return least;
}

static void expect_nearest(const snw_match_index *index, const snw_search_tree *tree, int32_t tag,
                           const float *wanted) {
    float query[WIDTH];
    snw_features_to_query(index, wanted, query);
    int32_t first = snw_first_point_of_tag(index, tag);
    snw_nearest plain = snw_find_kernels(SNW_KERNELS_PLAIN)->search(tree, query, FLT_MAX);
    float least = least_cost(index, first, index->tag_ends[tag], wanted);
    expect_near(plain.cost, least, 1e-3 * least);
    expect_near(least_cost(index, first + plain.point, first + plain.point + 1, wanted), least, 1e-3 * least);
    for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
        const snw_kernels *kernels = snw_find_kernels((snw_kernel_set)set);
        if (!kernels)
            continue;
        snw_nearest found = kernels->search(tree, query, FLT_MAX);
        assert_memory_equal(&found, &plain, sizeof found);
        assert_int_equal(kernels->search(tree, query, plain.cost).point, SNW_NONE);
    }
}

TEST(the_search_finds_the_nearest_of_a_tag_on_every_kernel_set) {
    static const int32_t counts[] = {2, 16, 17, 141, 1130, 3000};
    uint64_t seed = 1;
    for (int32_t i = 0; i < COUNT(counts); i++) {
        snw_arena arena = snw_arena_make(NULL);
        snw_match_index index = {.joint_count = 3, .tag_count = 2};
        snw_match_frames frames = make_frames(&seed, counts[i], index.tag_count, &arena);
        snw_index_frames(&index, &frames, &arena, &arena);
        for (int32_t tag = 0; tag < index.tag_count; tag++) {
            snw_search_tree tree = snw_make_search_tree(&index, tag, &arena);
            for (int32_t point = snw_first_point_of_tag(&index, tag); point < index.tag_ends[tag]; point++)
                assert_int_equal(frames.tags[index.frames[point]], tag);
            for (int32_t n = 0; n < 20; n++) {
                float wanted[WIDTH];
                for (int32_t f = 0; f < WIDTH; f++)
                    wanted[f] =
                        frames.features[n % counts[i] * WIDTH + f] + random_between(&seed, -1, 1) * (float)(n + 1);
                expect_nearest(&index, &tree, tag, wanted);
            }
        }
        snw_arena_free(&arena);
    }
}

TEST(every_frame_is_kept_to_within_its_rounding) {
    enum { FRAMES = 2000 };
    uint64_t seed = 2;
    snw_arena arena = snw_arena_make(NULL);
    snw_match_index index = {.joint_count = 3, .tag_count = 1};
    snw_match_frames frames = make_frames(&seed, FRAMES, 1, &arena);
    snw_index_frames(&index, &frames, &arena, &arena);
    bool is_kept[FRAMES] = {false};
    for (int32_t point = 0; point < index.point_count; point++) {
        float features[WIDTH];
        snw_read_features(&index, point, features);
        assert_true(cost_between(features, frames.features + (size_t)index.frames[point] * WIDTH) < 0.03f);
        is_kept[index.frames[point]] = true;
    }
    assert_null(memchr(is_kept, false, sizeof is_kept));
    snw_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_finds_the_nearest_of_a_tag_on_every_kernel_set),
        cmocka_unit_test(every_frame_is_kept_to_within_its_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
