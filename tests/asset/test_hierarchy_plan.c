// Follows each plan's lists with joint numbers in place of matrices, on random trees.
#include "support/support.h"

#include "asset/skeleton.h"

enum { MOST_JOINTS = 90, TRIALS = 60 };

static void expect_sound_steps(const snw_skeleton *skeleton, const snw_hierarchy_plan *plan) {
    int32_t holders[MOST_JOINTS + 1] = {[SNW_IDENTITY_REGISTER] = SNW_NONE};
    assert_true(plan->register_count <= COUNT(holders));
    int32_t bind = 0;
    for (int32_t i = 0; i < plan->step_count; i++) {
        const snw_chain_step *step = &plan->steps[i];
        assert_in_range(step->target, SNW_IDENTITY_REGISTER + 1, plan->register_count - 1);
        if (step->rank != SNW_NO_RANK) {
            assert_true(step->rank < plan->group_count * SNW_LANES);
            int32_t joint = skeleton->ranked_joints[step->rank];
            assert_int_equal(holders[step->parent], snw_parent_of(skeleton, joint));
            holders[step->target] = joint;
        }
        if (step->emits)
            assert_int_equal(holders[step->target], plan->bind_joints[bind++]);
    }
    assert_int_equal(bind, plan->bind_count);
}

// Returns how many joints it chains.
static int32_t expect_sound_links(const snw_skeleton *skeleton, const snw_hierarchy_plan *plan) {
    bool is_chained[MOST_JOINTS] = {false};
    int32_t count = 0;
    assert_int_equal(plan->link_count % 2, 0);
    for (int32_t i = 0; i < plan->link_count; i += 2) {
        const snw_link *pair = &plan->links[i];
        // The two of a pair are chained at once, so neither can wait for the other.
        for (int half = 0; half < 2; half++) {
            assert_int_equal(pair[half].parent, snw_parent_of(skeleton, pair[half].joint));
            assert_true(pair[half].parent == SNW_NONE || is_chained[pair[half].parent]);
            assert_false(is_chained[pair[half].joint]);
        }
        is_chained[pair[0].joint] = true;
        is_chained[pair[1].joint] = true;
        count += pair[0].joint == pair[1].joint ? 1 : 2;
    }
    for (int32_t b = 0; b < plan->bind_count; b++)
        assert_true(is_chained[plan->bind_joints[b]]);
    return count;
}

TEST(every_joint_is_chained_once_and_after_its_parent) {
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        int32_t joint_count = 1 + (int32_t)random_below(&seed, MOST_JOINTS);
        snw_skeleton *skeleton = make_random_skeleton(&seed, joint_count, SNW_KERNELS_BEST);
        assert_int_equal(expect_sound_links(skeleton, &skeleton->model_plan), joint_count);
        for (int level = 0; level < SNW_DETAIL_LEVELS; level++) {
            expect_sound_links(skeleton, &skeleton->plans[level]);
            expect_sound_steps(skeleton, &skeleton->plans[level]);
        }
        snw_skeleton_destroy(skeleton);
    }
}

TEST(a_plain_chain_needs_one_register_beside_the_identity) {
    snw_joint joints[20];
    for (int32_t j = 0; j < COUNT(joints); j++)
        joints[j] = (snw_joint){.name = "link", .parent = j - 1, .rest = snw_transform_identity()};
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = COUNT(joints)), NULL);
    assert_int_equal(skeleton->plans[0].register_count, 2);
    assert_int_equal(skeleton->plans[0].step_count, COUNT(joints));
    snw_skeleton_destroy(skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_joint_is_chained_once_and_after_its_parent),
        cmocka_unit_test(a_plain_chain_needs_one_register_beside_the_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
