// The suggestion that a program's own messages can make for a name that it did not find.
#include "support/support.h"

static const char *const clips[] = {"idle", "walk", "attack", "Run_Forward", "Walk"};

static int32_t nearest_clip(const char *name) {
    return snw_nearest_name(name, clips, COUNT(clips));
}

TEST(slips_case_and_missing_parts_are_forgiven) {
    assert_int_equal(nearest_clip("atack"), 2);
    assert_int_equal(nearest_clip("attacck"), 2);
    assert_int_equal(nearest_clip("ilde"), 0);
    assert_int_equal(nearest_clip("IDLE"), 0);
    assert_int_equal(nearest_clip("run"), 3);
}

TEST(an_unrelated_name_gets_no_suggestion) {
    assert_int_equal(nearest_clip("jump"), SNW_NONE);
    assert_int_equal(nearest_clip("a"), SNW_NONE);
    assert_int_equal(nearest_clip(""), SNW_NONE);
}

TEST(an_equal_name_wins_and_then_the_earliest) {
    assert_int_equal(nearest_clip("Walk"), 4);
    assert_int_equal(nearest_clip("WALK"), 1);
}

TEST(a_namespace_is_forgiven_but_still_tells_names_apart) {
    const char *const joints[] = {"mixamorig:Spine", "mixamorig:Hips"};
    assert_int_equal(snw_nearest_name("Hisp", joints, 2), 1);
    const char *const takes[] = {"Cat|Take 001", "Dog|Take 001"};
    assert_int_equal(snw_nearest_name("Dog|Tak 001", takes, 2), 1);
}

TEST(null_is_near_nothing) {
    const char *const names[] = {NULL, "walk"};
    assert_int_equal(snw_nearest_name("wlak", names, 2), 1);
    assert_int_equal(snw_nearest_name("wlak", names, 1), SNW_NONE);
    assert_int_equal(snw_nearest_name("wlak", names, -1), SNW_NONE);
    assert_int_equal(snw_nearest_name("wlak", NULL, 0), SNW_NONE);
    assert_int_equal(nearest_clip(NULL), SNW_NONE);
}

// Few letters make many near misses and ties, and the longest names pass the length that is compared.
static void make_random_name(uint64_t *seed, char *name, uint32_t capacity) {
    static const char letters[] = "abA:\xE9";
    uint32_t length = random_below(seed, capacity);
    for (uint32_t i = 0; i < length; i++)
        name[i] = letters[random_below(seed, sizeof letters - 1)];
    name[length] = '\0';
}

TEST(two_at_a_time_give_the_answer_of_the_whole_list) {
    enum { NAMES = 6, SHORT = 9, LONG = 200 };
    uint64_t seed = 1;
    for (int32_t round = 0; round < 1000; round++) {
        uint32_t capacity = round % 10 == 0 ? LONG : SHORT;
        char wanted[LONG];
        char storage[NAMES][LONG];
        const char *names[NAMES];
        const char *best = NULL;
        make_random_name(&seed, wanted, capacity);
        for (int32_t i = 0; i < NAMES; i++) {
            make_random_name(&seed, storage[i], capacity);
            names[i] = storage[i];
            const char *const pair[] = {best, names[i]};
            if (snw_nearest_name(wanted, pair, 2) == 1)
                best = names[i];
        }
        int32_t nearest = snw_nearest_name(wanted, names, NAMES);
        assert_true(best == (nearest == SNW_NONE ? NULL : names[nearest]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_case_and_missing_parts_are_forgiven),
        cmocka_unit_test(an_unrelated_name_gets_no_suggestion),
        cmocka_unit_test(an_equal_name_wins_and_then_the_earliest),
        cmocka_unit_test(a_namespace_is_forgiven_but_still_tells_names_apart),
        cmocka_unit_test(null_is_near_nothing),
        cmocka_unit_test(two_at_a_time_give_the_answer_of_the_whole_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
