// The part of cmocka's interface that the tests use, for targets that have no cmocka. The first failure ends
// the program.
#ifndef TESTS_STAND_IN_CMOCKA_H
#define TESTS_STAND_IN_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    int (*setup)(void **state), (*teardown)(void **state);
};

_Noreturn static inline void _fail(const char *file, int line) {
    fprintf(stderr, "%s:%d: failed\n", file, line);
    exit(1);
}

static inline int run_each_test(const struct CMUnitTest *tests, size_t count, int (*setup)(void **state),
                                int (*teardown)(void **state)) {
    void *state = NULL;
    if (setup && setup(&state) != 0)
        return 1;
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "%s\n", tests[i].name);
        if (tests[i].setup && tests[i].setup(&state) != 0)
            return 1;
        tests[i].run(&state);
        if (tests[i].teardown && tests[i].teardown(&state) != 0)
            return 1;
    }
    return teardown && teardown(&state) != 0;
}

static inline int is_in_range(uintmax_t value, uintmax_t low, uintmax_t high) {
    return low <= value && value <= high;
}

static inline int is_within(double difference, double tolerance) {
    return -tolerance <= difference && difference <= tolerance;
}

#define cmocka_unit_test_setup_teardown(test, setup, teardown) \
    { #test, test, setup, teardown }
#define cmocka_unit_test_setup(test, setup) cmocka_unit_test_setup_teardown(test, setup, NULL)
#define cmocka_unit_test_teardown(test, teardown) cmocka_unit_test_setup_teardown(test, NULL, teardown)
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown) \
    run_each_test(tests, sizeof(tests) / sizeof((tests)[0]), setup, teardown)

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define print_message(...) printf(__VA_ARGS__)
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not true: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_float_equal(a, b, tolerance) assert_true(is_within((double)(a) - (double)(b), tolerance))
#define assert_in_range(value, low, high) assert_true(is_in_range(value, low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#endif
