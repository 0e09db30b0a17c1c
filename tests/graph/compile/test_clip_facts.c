// What the compiler works out from a graph's clips: its fingerprint, its bounds, and the joints that it can skip.
#include "support/stage.h"

static uint64_t fingerprint_with(const slide *clip) {
    begin_bare_graph(NULL);
    add_slide(clip);
    add_node(add_layer(.name = "base"), .name = "a", .clip = "a");
    return snw_graph_data(expect_made(build(), &stage.error))->fingerprint;
}

TEST(the_fingerprint_follows_the_timing_of_clips_and_not_their_poses) {
    uint64_t plain = fingerprint_with(&(slide){.name = "a", .seconds = 1});
    assert_true(fingerprint_with(&(slide){.name = "a", .seconds = 1, .to = {1, 0, 0}}) == plain);
    assert_true(fingerprint_with(&(slide){.name = "a", .seconds = 2}) != plain);
    assert_true(fingerprint_with(&(slide){.name = "a", .seconds = 1, .events = {{"hurt", 0, 1}}}) != plain);
}

TEST(the_bounds_hold_what_each_additive_layer_adds) {
    begin_graph();
    add_clip(.name = "far", .from = {50, 0, 0}, .to = {50, 0, 0}, .seconds = 1, .additive = SNW_ADDITIVE_REST);
    add_node(add_layer(.name = "base"), .name = "a", .clip = "zero");
    add_node(add_layer(.name = "once", .is_additive = true), .name = "a", .clip = "far");
    add_node(add_layer(.name = "twice", .is_additive = true), .name = "a", .clip = "far");
    start();
    expect_near(run(0.1f).x, 100, 10 * CLOSE);
    float edge = snw_graph_data(stage.graph)->bounds.max.x;
    assert_true(edge >= joint_position(HAND).x && edge < 110);
}

TEST(a_joint_that_moves_alone_carries_those_below_it_and_no_other) {
    for (int32_t moved = HIPS; moved < BODY_JOINTS; moved++) {
        begin_bare_graph(NULL);
        add_clip(.name = "a", .joint = moved, .to = {0, 0, 1}, .seconds = 1);
        add_node(add_layer(.name = "base"), .name = "a", .clip = "a");
        start();
        run(0.5f);
        const snw_joint *joints = snw_skeleton_data(stage.skeleton)->joints;
        for (int32_t j = 0; j < BODY_JOINTS; j++) {
            int32_t above = j;
            while (above != SNW_NONE && above != moved)
                above = joints[above].parent;
            expect_near(joint_position(j).z, above == moved ? 0.5 : 0, CLOSE);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fingerprint_follows_the_timing_of_clips_and_not_their_poses),
        cmocka_unit_test(the_bounds_hold_what_each_additive_layer_adds),
        cmocka_unit_test(a_joint_that_moves_alone_carries_those_below_it_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
