// What the tests share: assertions, seeded random numbers, a counting allocator and small rigs.
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#ifndef __wasm__ // which has no such header, and no cmocka to need it
#include <setjmp.h>
#endif
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sinew/clip_edit.h"
#include "sinew/model.h"

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define TEST(name) static void name(__attribute__((unused)) void **state)

// For a pool. WASI has no threads, so its workers take turns.
#ifdef __wasm__
enum { TEST_THREADS = 1 };
#else
enum { TEST_THREADS = 3 };
#endif

void expect_near_at(double got, double want, double tolerance, const char *file, int line);
void expect_point_at(snw_vec3 got, snw_vec3 want, double tolerance, const char *file, int line);
void expect_text_at(const char *text, const char *part, const char *file, int line);
void *expect_made_at(void *object, const snw_error *error, const char *file, int line);

#define expect_near(got, want, tolerance) expect_near_at(got, want, tolerance, __FILE__, __LINE__)
#define expect_point(got, x, y, z, tolerance) \
    expect_point_at(got, snw_vec3_make(x, y, z), tolerance, __FILE__, __LINE__)
#define expect_text(text, part) expect_text_at(text, part, __FILE__, __LINE__)
#define expect_made(object, error) expect_made_at(object, error, __FILE__, __LINE__)
#define expect_ok(status) assert_int_equal(status, SNW_OK)

// The same numbers on every platform.
uint32_t random_below(uint64_t *seed, uint32_t bound);
float random_between(uint64_t *seed, float low, float high);
snw_vec3 random_vector(uint64_t *seed, float size);
snw_quat random_rotation(uint64_t *seed, float most_radians);

// Counts allocations, and fails the one numbered `fail_at`, from 1.
typedef struct counter {
    snw_allocator allocator;
    long made, live, fail_at;
    size_t live_bytes;
} counter;

void counter_start(counter *c, long fail_at);

// A figure with one arm along +X and one leg. Its hips are at (0, 1, 0), its head at (0, 1.6, 0) and its hand at
// (0.8, 1.5, 0). It has the channel "Smile".
enum { ROOT, HIPS, SPINE, HEAD, ARM, FOREARM, HAND, LEG, SHIN, FOOT, BODY_JOINTS };
snw_skeleton *make_body(const snw_allocator *allocator);

// A clip that moves one joint in a straight line between two offsets from its rest position.
snw_clip *make_slide(const snw_skeleton *skeleton, int32_t joint, snw_vec3 from, snw_vec3 to, float duration);

// A clip that turns one joint between two rotations.
snw_clip *make_spin(const snw_skeleton *skeleton, int32_t joint, snw_quat from, snw_quat to, float duration);

snw_quat turn(char axis, float degrees);

// A random tree with vertices around its joints, some of which are scaled or mirrored.
snw_skeleton *make_random_skeleton(uint64_t *seed, int32_t joint_count, snw_kernel_set kernels);

// Smooth motion on every joint, keyed at 30 Hz.
snw_clip *make_random_clip(uint64_t *seed, const snw_skeleton *skeleton, float duration);

snw_vec3 position_of(const snw_pose *pose, int32_t joint);

#endif
