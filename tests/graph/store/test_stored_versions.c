// The committed pack and saved state of each version. tests/fixtures/make_fixtures.c says what they hold.
#include "fixtures/fixtures.h"
#include "graph/store/stored.h"

static void open_pack(const char *path, uint32_t version) {
    blob pack = read_blob(path);
    assert_non_null(pack.bytes);
    assert_int_equal(version_after(find_graph_section(pack.bytes, pack.size)), version);
    clear_stage(NULL);
    stage.graph = expect_made(snw_graph_unpack(pack.bytes, pack.size, NULL, &stage.error), &stage.error);
    free(pack.bytes);
    start();
}

static void load_state(const char *path, uint32_t version) {
    blob saved = read_blob(path);
    assert_non_null(saved.bytes);
    assert_int_equal(version_after(saved.bytes), version);
    expect_ok(snw_load_state(stage.world, stage.hero, saved.bytes, saved.size, &stage.error));
    free(saved.bytes);
}

static double phase_of_clip(const char *name, double seconds) {
    const snw_clip *clip = snw_model_find_clip(snw_graph_data(stage.graph)->model, name);
    return fmod(seconds / snw_clip_data(clip)->duration, 1);
}

static float phase_of_stance(void) {
    return layer_status(snw_graph_find_layer(stage.graph, "stance")).phase;
}

TEST(the_select_of_the_version_2_pack_plays_each_of_its_options) {
    static const char *const options[] = {"idle", "walk", "run"};
    open_pack(FIXTURE("busy-v2.snw"), 2);
    for (int32_t i = 0; i < COUNT(options); i++) {
        start();
        set("stance", (float)i);
        expect_ok(snw_world_update(stage.world, 0.25f));
        expect_near(phase_of_stance(), phase_of_clip(options[i], 0.25), 1e-5);
    }
}

static void expect_halfway_to_strafe_in_a_wave(void) {
    assert_true(is_current("strafe") && is_current("wave"));
    expect_near(weight_of("move"), 0.5, 1e-5);
    expect_near(machine_status("wave").phase, 0.25, 1e-5);
}

TEST(the_version_1_saved_state_opens_in_both_packs) {
    open_pack(FIXTURE("busy-v1.snw"), 1);
    load_state(FIXTURE("busy-v1.state"), 1);
    expect_halfway_to_strafe_in_a_wave();
    open_pack(FIXTURE("busy-v2.snw"), 2);
    load_state(FIXTURE("busy-v1.state"), 1);
    expect_halfway_to_strafe_in_a_wave();
    expect_near(phase_of_stance(), 0, 0);
}

static void expect_a_quarter_into_the_action(void) {
    assert_true(is_current("action/mix") && is_current("wave"));
    expect_near(weight_of("action"), 0.25, 1e-5);
    expect_near(weight_of("move"), 0.75, 1e-5);
    expect_near(machine_status("wave").phase, 0.25, 1e-5);
}

TEST(the_version_2_saved_state_opens_in_both_packs) {
    open_pack(FIXTURE("busy-v2.snw"), 2);
    load_state(FIXTURE("busy-v2.state"), 2);
    expect_a_quarter_into_the_action();
    expect_near(phase_of_stance(), phase_of_clip("walk", 0.65), 1e-5); // though the parameter now says "run"
    open_pack(FIXTURE("busy-v1.snw"), 1);
    load_state(FIXTURE("busy-v2.state"), 2);
    expect_a_quarter_into_the_action();
}

TEST(the_version_3_pack_and_its_saved_state_keep_the_actions) {
    open_pack(FIXTURE("busy-v3.snw"), 3);
    load_state(FIXTURE("busy-v3.state"), 2);
    expect_a_quarter_into_the_action();
    expect_near(phase_of_stance(), phase_of_clip("run", 0.65), 1e-5); // which the set plays for "walk"
    snw_shot_status shot;
    expect_ok(snw_get_shot(stage.world, stage.hero, snw_graph_find_slot(stage.graph, "arms"), &shot));
    assert_int_equal(shot.clip.hash, snw_graph_find_clip(stage.graph, "idle").hash);
    expect_near(shot.time, 0.125, 1e-6);

    expect_ok(snw_world_update(stage.world, 0.1f));
    assert_true(is_current("free"));
    expect_ok(snw_world_update(stage.world, 0.1f));
    assert_true(is_current("fidget"));

    open_pack(FIXTURE("busy-v1.snw"), 1);
    load_state(FIXTURE("busy-v3.state"), 2);
    expect_a_quarter_into_the_action();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_select_of_the_version_2_pack_plays_each_of_its_options),
        cmocka_unit_test(the_version_1_saved_state_opens_in_both_packs),
        cmocka_unit_test(the_version_2_saved_state_opens_in_both_packs),
        cmocka_unit_test(the_version_3_pack_and_its_saved_state_keep_the_actions),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
