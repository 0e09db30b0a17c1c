// Artists hide a thing by scaling it to 0. No blend may bring it back, or blow it up.
#include "support/stage.h"

#include <math.h>

typedef struct scaling {
    const char *name;
    int32_t joint; // by default the hand
    float from, to;
    float seconds; // by default 1
    snw_additive additive;
} scaling;

static void add_scaling(scaling plan) {
    const float times[] = {0, plan.seconds > 0 ? plan.seconds : 1};
    const float values[] = {plan.from, plan.from, plan.from, plan.to, plan.to, plan.to};
    const snw_track track = {SNW_TRACK_SCALE, SNW_LINEAR, plan.joint ? plan.joint : HAND, 2, times, values};
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = stage.skeleton, .tracks = &track, .track_count = 1, .duration = 1),
        &stage.error);
    snw_graph_add_clip(stage.builder, SNW_DESC(snw_graph_clip_desc, .name = plan.name,
                                               .clip = expect_made(clip, &stage.error), .additive = plan.additive));
    snw_clip_destroy(clip);
}

static float hand_scale_after(float seconds) {
    run(seconds);
    return stage.joints[HAND].m[0][0];
}

// Halfway through the additive clip.
static float scale_added(float base, float from, float to, float weight) {
    begin_graph();
    add_scaling((scaling){.name = "base", .from = base, .to = base});
    add_scaling((scaling){.name = "grow", .from = from, .to = to, .additive = SNW_ADDITIVE_FIRST_FRAME});
    add_node(add_layer(.name = "base"), .name = "base", .clip = "base");
    add_node(add_layer(.name = "add", .is_additive = true, .weight = SNW_LITERAL(weight, 0, 0)), .name = "grow",
             .clip = "grow");
    start();
    return hand_scale_after(0.5f);
}

TEST(an_additive_clip_that_grows_from_nothing_adds_its_gain) {
    expect_near(scale_added(0, 0, 1, 1), 0.5, 5 * CLOSE);
    expect_near(scale_added(0, 0, 1, 0.5f), 0.25, 5 * CLOSE);
    expect_near(scale_added(1, 0, 1, 1), 1.5, 5 * CLOSE);
    expect_near(scale_added(1, 0.001f, 1.001f, 1), 1.5, 5 * CLOSE);
    expect_near(scale_added(1, 0.01f, 1.01f, -1), 0.5, 5 * CLOSE);
    expect_near(scale_added(2, 0, 0, 1), 2, 5 * CLOSE);
}

TEST(any_other_additive_clip_multiplies_so_what_is_hidden_stays_hidden) {
    expect_near(scale_added(0, 1, 3, 1), 0, 5 * CLOSE);
    expect_near(scale_added(3, 1, 3, 1), 6, 0.02);
    expect_near(scale_added(3, 1, 3, -1), 1.5, 0.02);
    expect_near(scale_added(3, 1, 3, 2), 12, 0.05);
    expect_near(scale_added(1, 1, -1, 3), 0, 5 * CLOSE);
    expect_near(scale_added(1, 1, -1, -1), 4, 0.02);
}

// The source is halfway through its clip. Gives the least and the largest scale during the fade.
static void measure_inertial_fade(scaling source, scaling target, float *least, float *largest) {
    begin_graph();
    source.name = "a";
    target.name = "b";
    add_scaling(source);
    add_scaling(target);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "a", .clip = "a", .playback = SNW_ONCE);
    add_node(base, .name = "b", .clip = "b", .playback = SNW_ONCE);
    add_transition(base, .from = "a", .to = "b", .at = SNW_LITERAL(0.5f, 0, 0), .fade = 0.25f, .is_inertial = true);
    start();
    *least = *largest = hand_scale_after(0.5f);
    expect_near(*least, source.seconds > 0 ? source.to : (source.from + source.to) / 2, 5 * CLOSE);
    for (int frame = 0; frame < 30; frame++) {
        float scale = hand_scale_after(0.01f);
        *least = fminf(*least, scale);
        *largest = fmaxf(*largest, scale);
    }
}

TEST(an_inertial_fade_keeps_a_scale_about_between_its_ends) {
    const scaling shown = {.from = 1, .to = 1};
    const scaling hidden = {.from = 0, .to = 0};
    const scaling pairs[][2] = {{shown, {.to = 1, .seconds = 0.5f}},
                                {shown, {.to = 1, .seconds = 0.02f}},
                                {shown, {.from = 1, .seconds = 0.02f}},
                                {hidden, shown},
                                {shown, hidden},
                                {{.from = 1, .seconds = 0.5f}, hidden}};
    for (int32_t i = 0; i < COUNT(pairs); i++) {
        float least, largest;
        measure_inertial_fade(pairs[i][0], pairs[i][1], &least, &largest);
        if (!(least >= -5 * CLOSE && largest <= 1.2f))
            fail_msg("pair %d goes from %g to %g", i, least, largest);
    }
}

// A body with many small joints, the last of which is a cup that only the second clip hides.
static void start_with_a_cup(bool has_modifier) {
    enum { JOINTS = 20, CUP = JOINTS - 1 };
    static const char *const names[JOINTS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j",
                                              "k", "l", "m", "n", "o", "p", "q", "r", "s", "cup"};
    snw_joint joints[JOINTS];
    for (int32_t j = 0; j < JOINTS; j++) {
        joints[j] = (snw_joint){.name = names[j], .parent = j < 4 ? j - 1 : 3, .rest = snw_transform_identity()};
        joints[j].rest.translation.y = j < 4 ? 0.5f : 0.02f;
    }
    clear_stage(NULL);
    stage.skeleton = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = JOINTS), NULL);
    snw_model *rig = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = stage.skeleton), NULL);
    stage.builder = snw_graph_builder_create(rig, NULL, NULL);
    snw_model_destroy(rig);
    add_scaling((scaling){.name = "drink", .joint = CUP, .from = 1, .to = 1});
    add_scaling((scaling){.name = "walk", .joint = CUP});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "drink", .clip = "drink");
    add_node(base, .name = "walk", .clip = "walk");
    if (has_modifier)
        add_modifier(.kind = SNW_MODIFIER_AIM, .joints = names, .joint_count = 1, .target = SNW_LITERAL(0, 0.5f, 5));
    start();
}

TEST(a_prop_is_hidden_and_shown_at_every_detail) {
    for (int has_modifier = 0; has_modifier <= 1; has_modifier++) {
        for (uint8_t level = 0; level < 3; level++) {
            start_with_a_cup(has_modifier);
            expect_ok(snw_set_detail(stage.world, stage.hero, (snw_detail){.joint_level = level}));
            snw_matrix joints[20];
            for (int shown = 1; shown >= 0; shown--) {
                play(shown ? "drink" : "walk", 0);
                expect_ok(snw_world_update(stage.world, 0.1f));
                expect_ok(snw_world_evaluate(stage.world, joints, COUNT(joints)));
                expect_near(joints[19].m[0][0], shown, 5 * CLOSE);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_additive_clip_that_grows_from_nothing_adds_its_gain),
        cmocka_unit_test(any_other_additive_clip_multiplies_so_what_is_hidden_stays_hidden),
        cmocka_unit_test(an_inertial_fade_keeps_a_scale_about_between_its_ends),
        cmocka_unit_test(a_prop_is_hidden_and_shown_at_every_detail),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
