// The feet modifier with long legs and a body that leans. tests/ik/test_creature.c has the solver's own values.
#include "graph/store/stored.h"

#include "sinew/attach.h"

// On the stage's figure, the spine and the arm stand in for a long leg.
static const char *const limbs[] = {"Hips", "Leg", "Shin", "Foot", "Spine", "Arm", "Forearm", "Hand"};
static const int32_t counts[] = {3, 4};
static const float soles[] = {0, 1.5f};

#define add_feet(...) add_modifier(.kind = SNW_MODIFIER_FEET, .joints = limbs, __VA_ARGS__)

static void begin_creature(void) {
    begin_graph();
    add_param(.name = "lean", .type = SNW_PARAM_FLOAT, .value = {1, 0, 0});
    add_node(add_layer(.name = "base"), .name = "stand", .clip = "zero");
}

static void start_creature(void) {
    begin_creature();
    add_feet(.joint_count = COUNT(limbs), .leg_joint_counts = counts, .sole_heights = soles, .leg_count = 2,
             .align = SNW_PARAM("lean"));
    start();
}

// The ground is a plane that rises along X.
static void find_ground(snw_ground_probe *probes, int32_t count, float rise) {
    for (snw_ground_probe *p = probes; p < probes + count; p++) {
        p->hit = true;
        p->point = snw_vec3_make(p->origin.x, rise * p->origin.x, p->origin.z);
        p->normal = snw_vec3_normalize(snw_vec3_make(-rise, 1, 0));
    }
}

// Returns the body's roll, in radians.
static float draw_on_slope(float rise, float ahead) {
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(stage.world, &count, NULL);
    assert_int_equal(count, 2);
    find_ground(probes, count, rise);
    expect_ok(snw_world_evaluate_frame(
        stage.world, SNW_DESC(snw_frame_desc, .joints = stage.joints, .joint_capacity = BODY_JOINTS, .ahead = ahead)));
    return asinf(stage.joints[HIPS].m[1][0]);
}

static float step_on_slope(float rise, float seconds) {
    expect_ok(snw_world_update(stage.world, seconds));
    return draw_on_slope(rise, 0);
}

TEST(a_parameter_sets_how_far_the_body_leans) {
    start_creature();
    expect_near(step_on_slope(0.2f, 0.1f), atan(0.2), CLOSE);
    set("lean", 0.5f);
    expect_near(step_on_slope(0.2f, 0.1f), atan(0.2) / 2, CLOSE);
    set("lean", 7);
    expect_near(step_on_slope(0.2f, 0.1f), atan(0.2), CLOSE);
    expect_ok(snw_reset_history(stage.world, stage.hero));
    expect_near(step_on_slope(-0.1f, 0.001f), atan(-0.1), CLOSE);
}

TEST(the_modifier_gives_what_the_call_on_one_pose_does) {
    start_creature();
    const int32_t joints[] = {LEG, SHIN, FOOT, SPINE, ARM, FOREARM, HAND};
    const snw_creature_desc *creature =
        SNW_DESC(snw_creature_desc, .pelvis = HIPS, .joints = joints, .leg_joint_counts = counts, .leg_count = 2,
                 .sole_heights = soles, .align = 1);
    snw_pose *pose = snw_pose_create(stage.skeleton, NULL);
    snw_foot_state feet[2] = {0};
    snw_lean_state lean = {0};
    for (int frame = 0; frame < 20; frame++) {
        float rise = frame < 5 ? 0 : 0.3f;
        step_on_slope(rise, 1 / 64.0f);
        snw_ground_probe probes[2];
        expect_ok(snw_get_animated_pose(stage.world, stage.hero, pose));
        expect_ok(snw_creature_probe(pose, creature, NULL, feet, &lean, probes, NULL));
        find_ground(probes, 2, rise);
        expect_ok(snw_creature_plant(pose, creature, NULL, probes, NULL, 1 / 64.0f, feet, &lean, 1, NULL));
        for (int32_t j = 0; j < BODY_JOINTS; j++)
            expect_near(snw_vec3_distance(position_of(pose, j), joint_position(j)), 0, 1e-5);
    }
    snw_pose_destroy(pose);
}

typedef enum timing { EVERY_TICK, BETWEEN_TICKS, REPLAYED } timing;

// The roll an eighth of a second after the ground has tilted.
static float roll_on_its_way(timing how) {
    const float tick = 1 / 64.0f;
    start_creature();
    step_on_slope(0, tick);
    float roll = 0;
    for (int frame = 0; frame < 8; frame++) {
        if (how == BETWEEN_TICKS) {
            if (frame % 4 == 0)
                expect_ok(snw_world_update(stage.world, frame == 0 ? tick : 4 * tick));
            roll = draw_on_slope(0.3f, (float)(frame % 4) * tick);
            continue;
        }
        if (how == REPLAYED) {
            static stored before;
            store_snapshot(&before);
            expect_ok(snw_world_update(stage.world, 3 * tick));
            expect_ok(snw_restore(stage.world, stage.hero, before.bytes, before.size, NULL));
        }
        roll = step_on_slope(0.3f, tick);
    }
    return roll;
}

TEST(the_lean_eases_the_same_when_it_is_drawn_between_ticks_or_replayed) {
    float plain = roll_on_its_way(EVERY_TICK);
    assert_true(plain > 0.05f && plain < 0.2f);
    expect_near(roll_on_its_way(BETWEEN_TICKS), plain, 1e-5);
    expect_near(roll_on_its_way(REPLAYED), plain, 1e-5);
}

static uint32_t packed_version(stored *pack) {
    store_pack(pack);
    return version_after(find_graph_section(pack->bytes, pack->size));
}

TEST(a_pack_keeps_the_legs_and_is_of_a_new_version_only_for_them) {
    static stored pack;
    begin_creature();
    add_feet(.joint_count = 4);
    start();
    assert_true(packed_version(&pack) < 4);

    start_creature();
    assert_int_equal(packed_version(&pack), 4);
    snw_graph *graph = expect_made(snw_graph_unpack(pack.bytes, pack.size, NULL, &stage.error), &stage.error);
    const snw_modifier_desc *feet = snw_graph_record_data(graph, snw_graph_data(graph)->record_count - 1)->modifier;
    assert_string_equal(feet->align.param, "lean");
    assert_int_equal(feet->leg_count, 2);
    assert_memory_equal(feet->leg_joint_counts, counts, sizeof counts);
    assert_memory_equal(feet->sole_heights, soles, sizeof soles);
    snw_graph_destroy(graph);
}

#define expect_feet_fault(cause, ...)            \
    do {                                         \
        begin_creature();                        \
        add_feet(__VA_ARGS__);                   \
        assert_null(build());                    \
        expect_text(stage.error.message, cause); \
    } while (0)

TEST(faulty_legs_are_named) {
    static const int32_t too_short[] = {2, 5};
    static const float sunken[] = {-0.1f};
    expect_feet_fault("its legs need 7 joints, but it names 8", .joint_count = 8);
    expect_feet_fault("its legs need 8 joints, but it names 7", .joint_count = 7, .leg_joint_counts = counts,
                      .leg_count = 2);
    expect_feet_fault("its leg_count is 0", .joint_count = 4, .sole_heights = soles);
    expect_feet_fault("from 1 to 32 legs, but has 33", .joint_count = 4, .leg_count = 33);
    expect_feet_fault("leg 0 has 2 joints", .joint_count = 8, .leg_joint_counts = too_short, .leg_count = 2);
    expect_feet_fault("the sole height of leg 0 is negative", .joint_count = 4, .sole_heights = sunken, .leg_count = 1);
    expect_feet_fault("align", .joint_count = 4, .align = SNW_LITERAL(1.5f, 0, 0));
    expect_feet_fault("align", .joint_count = 4, .align = SNW_LITERAL(NAN, 0, 0));
    expect_feet_fault("no parameter \"tilt\"", .joint_count = 4, .align = SNW_PARAM("tilt"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parameter_sets_how_far_the_body_leans),
        cmocka_unit_test(the_modifier_gives_what_the_call_on_one_pose_does),
        cmocka_unit_test(the_lean_eases_the_same_when_it_is_drawn_between_ticks_or_replayed),
        cmocka_unit_test(a_pack_keeps_the_legs_and_is_of_a_new_version_only_for_them),
        cmocka_unit_test(faulty_legs_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
