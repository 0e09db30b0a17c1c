// Intervals and motion vectors from the caller's own buffers must give what the world's copy does.
#include "world/crowds.h"

typedef struct twins {
    snw_world *worlds[2]; // the first keeps its own matrices
    snw_instance members[CROWD];
} twins;

static twins start_twins(void) {
    begin_performer();
    expect_made(build(), &stage.error);
    twins both = {.worlds = {make_world((snw_world_desc){.keep_matrices = true}),
                             make_world((snw_world_desc){.caller_keeps_matrices = true})}};
    for (int w = 0; w < 2; w++) {
        for (int32_t i = 0; i < CROWD; i++) {
            both.members[i] = spawn_one(both.worlds[w], stage.graph);
            expect_ok(snw_set_detail(both.worlds[w], both.members[i], (snw_detail){.interval = (uint8_t)(1 + i % 6)}));
        }
    }
    return both;
}

static void advance_twins(const twins *both, int32_t frame, bool culls) {
    for (int w = 0; w < 2; w++) {
        for (int32_t i = 0; i < CROWD; i++) {
            direct(both->worlds[w], both->members[i], i, frame);
            expect_ok(snw_set_visible(both->worlds[w], both->members[i], !culls || (i + frame / 7) % 8 != 0));
        }
        expect_ok(snw_world_update(both->worlds[w], 1.0f / 60));
    }
}

static void end_twins(const twins *both) {
    snw_world_destroy(both->worlds[0]);
    snw_world_destroy(both->worlds[1]);
}

TEST(buffers_that_take_turns_hold_the_same_and_say_where_each_instance_was) {
    static picture want, ring[3];
    static snw_matrix previous[CROWD][BODY_JOINTS];
    for (int32_t buffers = 2; buffers <= 3; buffers++) {
        twins both = start_twins();
        for (int32_t frame = 0; frame < 40; frame++) {
            advance_twins(&both, frame, true);
            snw_frame_desc own = frame_for(&want);
            own.previous_joints = previous[0];
            expect_ok(snw_world_evaluate_frame(both.worlds[0], &own));

            picture *now = &ring[frame % buffers];
            const snw_matrix *last = ring[(frame + buffers - 1) % buffers].joints[0];
            int32_t places[CROWD];
            snw_frame_desc desc = frame_for(now);
            desc.last_joints = last;
            desc.buffer_age = buffers;
            desc.last_places = places;
            desc.last_place_capacity = CROWD;
            expect_ok(snw_world_evaluate_frame(both.worlds[1], &desc));
            for (int32_t i = 0; i < snw_world_layout(both.worlds[1])->instance_count; i++) {
                assert_memory_equal(now->joints[i], want.joints[i], sizeof want.joints[i]);
                assert_memory_equal(now->sockets[i], want.sockets[i], sizeof want.sockets[i]);
                assert_memory_equal(&now->bounds[i], &want.bounds[i], sizeof want.bounds[i]);
                assert_memory_equal(places[i] == SNW_NONE ? now->joints[i] : last + places[i], previous[i],
                                    sizeof previous[i]);
            }
        }
        end_twins(&both);
    }
}

TEST(in_one_buffer_an_instance_with_no_new_pose_is_not_written) {
    static picture only;
    twins both = start_twins();
    int32_t total = 0;
    for (int32_t frame = 0; frame < 12; frame++) {
        advance_twins(&both, frame, false);
        snw_frame_desc desc = frame_for(&only);
        desc.last_joints = desc.joints;
        memset(only.joints, 0, sizeof only.joints);
        expect_ok(snw_world_evaluate_frame(both.worlds[1], &desc));
        int32_t written = 0;
        for (int32_t i = 0; i < CROWD; i++)
            written += only.joints[i][HIPS].m[1][1] != 0;
        assert_int_equal(written, snw_world_counters(both.worlds[1])->posed);
        total += written;
    }
    assert_in_range(total, 12 * CROWD * 2 / 5, 12 * CROWD * 3 / 5);
    end_twins(&both);
}

TEST(an_instance_whose_last_matrices_are_lost_gets_a_new_pose) {
    static picture only;
    twins both = start_twins();
    snw_world *world = both.worlds[1];
    snw_frame_desc desc = frame_for(&only);
    expect_ok(snw_world_evaluate_frame(world, &desc));
    expect_ok(snw_world_evaluate_frame(world, &desc));
    assert_int_equal(snw_world_counters(world)->posed, CROWD);

    desc.last_joints = desc.joints;
    expect_ok(snw_set_visible(world, both.members[0], false)); // which moves all the others
    expect_ok(snw_world_evaluate_frame(world, &desc));
    assert_int_equal(snw_world_counters(world)->posed, CROWD - 1);
    end_twins(&both);
}

TEST(a_world_that_remembers_nothing_refuses_a_last_buffer) {
    static picture only;
    begin_performer();
    start();
    snw_frame_desc desc = frame_for(&only);
    desc.buffer_age = 1;
    assert_int_equal(snw_world_evaluate_frame(stage.world, &desc), SNW_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_that_take_turns_hold_the_same_and_say_where_each_instance_was),
        cmocka_unit_test(in_one_buffer_an_instance_with_no_new_pose_is_not_written),
        cmocka_unit_test(an_instance_whose_last_matrices_are_lost_gets_a_new_pose),
        cmocka_unit_test(a_world_that_remembers_nothing_refuses_a_last_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
