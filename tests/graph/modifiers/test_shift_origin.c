#include "world/worlds.h"

enum { NEVER = -1, BEFORE_UPDATE, AFTER_PLACING, AFTER_PROBING, MOMENTS };
enum { FRAMES = 40, SHIFT_FRAME = 12 };

typedef struct trace {
    snw_matrix joints[FRAMES][BODY_JOINTS];
} trace;

static void shift_if(bool is_time, snw_world *world, snw_vec3 *origin) {
    if (!is_time)
        return;
    *origin = snw_vec3_make(-16, 8, 4);
    expect_ok(snw_world_shift_origin(world, *origin));
}

// A figure with a spring and a locked foot is pushed along, over ground that is a little below it.
static void push_figure(int moment, trace *out) {
    snw_graph *graph = make_slider((slider){.has_modifiers = true});
    snw_world *world = make_world((snw_world_desc){.max_instances = 1});
    snw_instance figure = spawn_one(world, graph);
    snw_vec3 origin = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        int now = frame == SHIFT_FRAME ? moment : NEVER;
        shift_if(now == BEFORE_UPDATE, world, &origin);
        expect_ok(snw_world_update(world, 1 / 60.0f));
        snw_transform place = snw_transform_identity();
        place.translation = snw_vec3_add(origin, snw_vec3_make(0, 0, 0.004f * (float)frame));
        snw_matrix placement = snw_matrix_from_transform(place);
        expect_ok(snw_set_placement(world, figure, &placement));
        shift_if(now == AFTER_PLACING, world, &origin);
        int32_t count;
        snw_ground_probe *probe = snw_world_ground_probes(world, &count, NULL);
        assert_int_equal(count, 1);
        probe->hit = true;
        probe->point = snw_vec3_make(probe->origin.x, origin.y - 0.1f, probe->origin.z);
        probe->normal = snw_vec3_make(0, 1, 0);
        shift_if(now == AFTER_PROBING, world, &origin);
        expect_ok(snw_world_evaluate(world, out->joints[frame], BODY_JOINTS));
    }
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(a_shift_at_any_point_of_a_frame_changes_no_pose) {
    // The knee is left out: it is straight, and so moves by the square root of any rounding.
    const int32_t watched[] = {HIPS, FOREARM, HAND, FOOT};
    static trace plain, shifted;
    push_figure(NEVER, &plain);
    expect_point(snw_matrix_position(&plain.joints[0][FOOT]), 0, -0.1f, 0, 1e-4);
    for (int moment = 0; moment < MOMENTS; moment++) {
        push_figure(moment, &shifted);
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int32_t i = 0; i < COUNT(watched); i++) {
                snw_vec3 want = snw_matrix_position(&plain.joints[frame][watched[i]]);
                expect_point(snw_matrix_position(&shifted.joints[frame][watched[i]]), want.x, want.y, want.z, 1e-4);
            }
        }
    }
}

TEST(a_sleeper_wakes_at_its_shifted_place) {
    snw_graph *graph = make_slider((slider){.has_modifiers = true});
    snw_world *world = make_world((snw_world_desc){.max_instances = 1});
    snw_instance figure = spawn_one(world, graph);
    expect_ok(snw_set_asleep(world, figure, true));
    expect_ok(snw_world_shift_origin(world, snw_vec3_make(8, 0, 4)));
    expect_ok(snw_set_asleep(world, figure, false));
    int32_t count;
    expect_point(snw_world_ground_probes(world, &count, NULL)->origin, 8.1f, 0.45f, 4, 1e-5);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

TEST(an_offset_that_is_not_finite_is_refused) {
    snw_world *world = make_world((snw_world_desc){.max_instances = 1});
    assert_int_equal(snw_world_shift_origin(world, snw_vec3_make(0, NAN, 0)), SNW_ERROR_ARGUMENT);
    snw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shift_at_any_point_of_a_frame_changes_no_pose),
        cmocka_unit_test(a_sleeper_wakes_at_its_shifted_place),
        cmocka_unit_test(an_offset_that_is_not_finite_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
