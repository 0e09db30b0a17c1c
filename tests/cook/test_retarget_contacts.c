// What a retargeted body touches: the floor, its other hand and not its belly. And the report of how that went.
#include "support/fleshed.h"

#include "sinew/graph_builder.h"

static snw_retarget_quality quality_of(const snw_clip *clip, const figure *f, const snw_clip *result,
                                       snw_report *report) {
    snw_error error;
    snw_retarget_desc desc = {.size = sizeof desc, .model = f->model};
    snw_retargeter *r =
        expect_made(snw_retargeter_create(snw_clip_data(clip)->skeleton, f->skeleton, &desc, &error), &error);
    snw_retarget_quality quality = {.size = sizeof quality};
    expect_ok(snw_retargeter_measure(r, clip, result, &quality, report, &error));
    assert_int_equal(snw_retargeter_measure(r, result, clip, &quality, NULL, &error), SNW_ERROR_ARGUMENT);
    snw_retargeter_destroy(r);
    return quality;
}

static void move_rest(figure *f, int32_t joint, snw_vec3 offset) {
    f->joints[joint].rest.translation = snw_vec3_add(f->joints[joint].rest.translation, offset);
    for (int32_t j = joint; j < f->count; j++) {
        f->models[j] = snw_matrix_from_transform(f->joints[j].rest);
        if (f->joints[j].parent != SNW_NONE)
            f->models[j] = snw_matrix_mul(&f->models[f->joints[j].parent], &f->models[j]);
    }
}

TEST(by_name_a_rig_on_thick_soles_stands_on_them) {
    biped from;
    figure to;
    make_biped(&from, (biped_style){0});
    begin_figure(&to, (biped_style){0}, NULL);
    move_rest(&to, 0, (snw_vec3){0, 0.12f, 0});
    add_box(&to, part_of(&to, 0, ANKLE), (snw_vec3){0.05f, 0, -0.05f}, (snw_vec3){0.15f, 0.2f, 0.2f});
    add_box(&to, part_of(&to, 1, ANKLE), (snw_vec3){-0.15f, 0, -0.05f}, (snw_vec3){-0.05f, 0.2f, 0.2f});
    finish_figure(&to);
    snw_clip *clip = make_walk(&from, false);
    snw_clip *loose = play_on(clip, &to, SNW_CONTACTS_IGNORE, NULL),
             *held = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_near(lowest_corner(loose, &to, 0, 0.4f), -0.12, 0.01);
    expect_near(lowest_corner(held, &to, 0, 0.4f), 0, 0.002);
    snw_report *report = snw_report_create(NULL, NULL);
    expect_near(quality_of(clip, &to, held, report).sinking, 0, 0.002);
    assert_int_equal(snw_report_count(report), 0);
    expect_near(quality_of(clip, &to, loose, report).sinking, 0.12, 0.01);
    expect_text(snw_report_message(report, 0), "clip \"walk\" fits the rig poorly: it sinks by 14% of a leg");
    snw_report_destroy(report);
    snw_clip_destroy(held);
    snw_clip_destroy(loose);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(from.skeleton);
    snw_model_destroy(to.model);
}

// The walk's feet are 5 cm under the floor, which keeping contacts would put right.
static void act_sunken_walk(void *user, float u, snw_pose *out) {
    pose_walk(user, u, out);
    move_by(out, 0, (snw_vec3){0, -0.05f, 0}, snw_pose_joint(out, 0).rotation);
}

TEST(a_clip_stays_as_it_is_on_its_own_rig_from_another_file) {
    biped from;
    figure to;
    make_biped(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.unit = 2}, NULL);
    add_figure_joint(&to, "Hat", part_of(&to, 0, SKULL), (snw_vec3){0, 3.5f, 0}, snw_quat_identity());
    finish_figure(&to);
    snw_clip *clip = make_act(from.skeleton, 100, act_sunken_walk, &(walk){&from, false});
    snw_clip *same = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL), *kept = play_on(clip, &to, SNW_CONTACTS_KEEP, NULL);
    expect_same_motion(same, clip, 2, 1e-3f);
    expect_near(place_at(kept, part_of(&to, 0, ANKLE), 0.4f).y, 0.16, 0.004);
    snw_clip_destroy(kept);
    snw_clip_destroy(same);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(from.skeleton);
    snw_model_destroy(to.model);
}

TEST(rigs_of_the_same_names_keep_their_own_feet_and_heads_level) {
    biped from;
    figure to;
    make_biped(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.shorter_shins = 0.1f}, NULL);
    const int32_t joints[] = {part_of(&to, 0, SKULL), part_of(&to, 0, ANKLE), part_of(&to, 1, ANKLE)};
    for (int32_t i = 0; i < COUNT(joints); i++) {
        to.joints[joints[i]].rest.rotation = turn('x', -20);
        if (i > 0) // the toes stay where they were
            to.joints[joints[i] + 1].rest.translation =
                snw_quat_rotate(turn('x', 20), to.joints[joints[i] + 1].rest.translation);
    }
    move_rest(&to, 0, (snw_vec3){0});
    finish_figure(&to);
    snw_clip *clip = make_walk(&from, false), *result = play_on(clip, &to, SNW_CONTACTS_IGNORE, NULL);
    for (int32_t i = 0; i < COUNT(joints); i++)
        expect_point(carried_vector(result, &to, joints[i], 0.5f, (snw_vec3){0, 1, 0}), 0, 1, 0, 0.01);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(from.skeleton);
    snw_model_destroy(to.model);
}

static void act_lie_down(void *user, float u, snw_pose *out) {
    (void)user;
    float angle = fminf(fmaxf(u - 0.3f, 0) * 3, 1) * SNW_PI / 2; // it topples about its heels
    snw_vec3 offset = {0, 0.92f * (snw_cos(angle) - 1), -0.92f * snw_sin(angle)};
    move_by(out, 0, offset, turn('x', -angle * 180 / SNW_PI));
}

TEST(a_body_lies_on_its_own_back_however_thick) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    snw_clip *clip = make_act(from.skeleton, 60, act_lie_down, NULL);
    const float backs[] = {0.03f, 0.4f};
    for (int i = 0; i < COUNT(backs); i++) {
        begin_figure(&to, (biped_style){.convention = UNREAL, .axes_seed = 4}, NULL);
        add_box(&to, 0, (snw_vec3){-0.2f, 0.85f, -backs[i]}, (snw_vec3){0.2f, 1.1f, 0.1f});
        add_box(&to, part_of(&to, 0, BACK), (snw_vec3){-0.2f, 1.2f, -backs[i]}, (snw_vec3){0.2f, 1.5f, 0.1f});
        finish_figure(&to);
        snw_clip *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
        for (int32_t box = 0; box < 2; box++) {
            expect_near(lowest_corner(result, &to, box, 1), 0, 0.03);
            for (int k = 0; k <= 20; k++)
                assert_true(lowest_corner(result, &to, box, (float)k / 20) > -0.01f);
        }
        expect_near(place_at(result, part_of(&to, 0, ANKLE), 0.1f).y, 0.08, 0.002);
        snw_clip_destroy(result);
        snw_model_destroy(to.model);
    }
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
}

TEST(a_big_head_tilts_the_trunk_and_leaves_the_hips_on_the_floor) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = UNREAL}, NULL);
    add_box(&to, 0, (snw_vec3){-0.2f, 0.85f, -0.1f}, (snw_vec3){0.2f, 1.1f, 0.1f});
    add_box(&to, part_of(&to, 0, SKULL), (snw_vec3){-0.2f, 1.6f, -0.15f}, (snw_vec3){0.2f, 2, 0.2f});
    finish_figure(&to);
    snw_clip *clip = make_act(from.skeleton, 60, act_lie_down, NULL),
             *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_near(lowest_corner(result, &to, 0, 1), 0, 0.005);
    expect_near(lowest_corner(result, &to, 1, 1), 0.015, 0.02);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

static void act_tread_water(void *user, float u, snw_pose *out) {
    (void)user;
    float angle = 4 * SNW_PI * u;
    move_by(out, 0, snw_vec3_make(0.1f * snw_cos(angle), -1.4f + 0.1f * snw_sin(angle / 2), 0.1f * snw_sin(angle)),
            turn('x', 20));
}

TEST(a_swimmer_stays_below_the_floor) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    make_figure(&to, (biped_style){.convention = UNREAL, .unit = 2});
    snw_report *report = snw_report_create(NULL, NULL);
    snw_clip *clip = make_act(from.skeleton, 60, act_tread_water, NULL);
    snw_clip *result = play_on(clip, &to, SNW_CONTACTS_AUTO, report);
    expect_same_motion(result, clip, 2, 2e-3f);
    assert_int_equal(snw_report_count(report), 0);
    snw_report_destroy(report);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(a_long_tail_is_lifted_out_of_the_floor) {
    figure figures[2];
    int32_t tail = 0;
    for (int i = 0; i < 2; i++) {
        figure *f = &figures[i];
        begin_figure(f, (biped_style){.convention = i ? UNREAL : MIXAMO}, NULL);
        tail = add_figure_joint(f, "Tail1", 0, (snw_vec3){0, 1, -0.1f}, snw_quat_identity());
        add_figure_joint(f, "Tail2", tail, (snw_vec3){0, 1, -0.8f}, snw_quat_identity());
        for (int32_t k = 0; k < 2 * i; k++)
            add_box(f, tail + k, (snw_vec3){-0.02f, 0.98f, -0.8f - 0.7f * (float)k},
                    (snw_vec3){0.02f, 1.02f, -0.1f - 0.7f * (float)k});
        finish_figure(f);
    }
    snw_clip *clip = hold(&figures[0], &(held_joint){tail, turn('x', -55), {0, 0, 0}}, 1);
    snw_clip *result = play_on(clip, &figures[1], SNW_CONTACTS_AUTO, NULL);
    expect_near(lowest_corner(result, &figures[1], 1, 0.5f), 0, 0.06);
    expect_near(place_at(result, 0, 0.5f).y, 1, 0.002);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(figures[0].model);
    snw_model_destroy(figures[1].model);
}

TEST(hair_that_the_clip_does_not_drive_is_lifted_and_the_body_is_not) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = UNREAL}, NULL);
    add_box(&to, 0, (snw_vec3){-0.2f, 0.85f, -0.1f}, (snw_vec3){0.2f, 1.1f, 0.1f});
    int32_t hair = part_of(&to, 0, SKULL);
    const char *names[] = {"Braid1", "Braid2", "Braid3"};
    for (int32_t k = 0; k < COUNT(names); k++) {
        snw_vec3 place = {0, 1.65f - 0.25f * (float)k, -0.05f - 0.2f * (float)k};
        hair = add_figure_joint(&to, names[k], hair, place, snw_quat_identity());
        add_box(&to, hair, snw_vec3_add(place, (snw_vec3){-0.02f, -0.02f, -0.02f}),
                snw_vec3_add(place, (snw_vec3){0.02f, 0.02f, 0.02f}));
    }
    finish_figure(&to);
    snw_clip *clip = make_act(from.skeleton, 60, act_lie_down, NULL);
    snw_clip *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_near(lowest_corner(result, &to, 0, 1), 0, 0.02);
    expect_near(lowest_corner(result, &to, 3, 1), -0.07, 0.02);
    expect_point(carried_vector(result, &to, hair, 0.1f, (snw_vec3){0, 1, 0}), 0, 1, 0, 1e-3);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

typedef struct reaching {
    const figure *who;
    snw_vec3 left_wrist; // the right one mirrors it
} reaching;

static void act_reach(void *user, float u, snw_pose *out) {
    (void)u;
    const reaching *r = user;
    for (int side = 0; side < 2; side++) {
        float x = side ? -1.0f : 1.0f;
        snw_two_bone arm = {.root = part_of(r->who, side, UPPER_ARM),
                            .middle = part_of(r->who, side, LOWER_ARM),
                            .end = part_of(r->who, side, WRIST),
                            .has_pole = true,
                            .pole = {x, 1, -1}};
        expect_ok(snw_ik_two_bone(out, &arm, snw_vec3_make(x * r->left_wrist.x, r->left_wrist.y, r->left_wrist.z), 1));
    }
}

static float wrist_gap(const snw_clip *clip, const figure *f) {
    return snw_vec3_distance(place_at(clip, part_of(f, 0, WRIST), 0.5f), place_at(clip, part_of(f, 1, WRIST), 0.5f));
}

static void make_broad_figure(figure *f, float more) {
    begin_figure(f, (biped_style){.convention = UNREAL}, NULL);
    for (int side = 0; side < 2; side++)
        move_rest(f, part_of(f, side, UPPER_ARM), snw_vec3_make(side ? -more : more, 0, 0));
    finish_figure(f);
}

TEST(hands_that_meet_still_meet_on_broad_shoulders) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    make_broad_figure(&to, 0.15f);
    snw_clip *clip = make_act(from.skeleton, 2, act_reach, &(reaching){&from, {0.03f, 1.35f, 0.48f}});
    snw_clip *loose = play_on(clip, &to, SNW_CONTACTS_IGNORE, NULL),
             *held = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    expect_near(wrist_gap(loose, &to), 0.36, 0.002);
    expect_near(quality_of(clip, &to, loose, NULL).hand_gap, 0.3, 0.002);
    expect_near(wrist_gap(held, &to), 0.06, 0.01);
    snw_clip_destroy(held);
    snw_clip_destroy(loose);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(hands_stay_out_of_a_belly_and_are_left_alone_by_a_thin_one) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    const snw_vec3 wrists[] = {{0.25f, 1, 0.05f}, {0.03f, 1.15f, 0.2f}}; // at the sides, and together in front
    for (int i = 0; i < 4; i++) {
        float size = i < 2 ? 0.3f : 0.05f;
        begin_figure(&to, (biped_style){.convention = UNREAL, .axes_seed = 4}, NULL);
        add_box(&to, 0, (snw_vec3){-size, 0.8f, -size}, (snw_vec3){size, 1.3f, size});
        finish_figure(&to);
        snw_clip *clip = make_act(from.skeleton, 2, act_reach, &(reaching){&from, wrists[i % 2]});
        snw_clip *result = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
        snw_vec3 wrist = place_at(result, part_of(&to, 0, WRIST), 0.5f);
        if (i < 2)
            expect_near(i == 0 ? wrist.x : wrist.z, 0.34, 0.03);
        else
            expect_near(snw_vec3_distance(wrist, wrists[i % 2]), 0, 0.002);
        if (i % 2 == 1)
            expect_near(wrist_gap(result, &to), 0.06, 0.01);
        snw_clip_destroy(result);
        snw_clip_destroy(clip);
        snw_model_destroy(to.model);
    }
    snw_model_destroy(from.model);
}

TEST(hands_that_would_hang_through_the_floor_stay_above_it) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = UNREAL}, NULL);
    for (int side = 0; side < 2; side++)
        for (int part = LOWER_ARM; part <= WRIST; part++)
            move_rest(&to, part_of(&to, side, part), snw_vec3_make(side ? -0.4f : 0.4f, 0, 0));
    add_box(&to, part_of(&to, 0, WRIST), (snw_vec3){1.54f, 1.42f, -0.05f}, (snw_vec3){1.84f, 1.48f, 0.05f});
    finish_figure(&to);
    snw_clip *clip = make_act(from.skeleton, 2, act_reach, &(reaching){&from, {0.25f, 0.8f, 0}});
    snw_clip *loose = play_on(clip, &to, SNW_CONTACTS_IGNORE, NULL),
             *held = play_on(clip, &to, SNW_CONTACTS_AUTO, NULL);
    assert_true(lowest_corner(loose, &to, 0, 0.5f) < -0.15f);
    expect_near(lowest_corner(held, &to, 0, 0.5f), 0.01, 0.02);
    expect_near(place_at(held, 0, 0.5f).y, 1, 0.002);
    snw_clip_destroy(held);
    snw_clip_destroy(loose);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(the_report_measures_the_clip_that_it_is_given) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    make_broad_figure(&to, 0.01f);
    snw_clip *clip = hold(&from, NULL, 0);
    const held_joint faults[] = {{0, snw_quat_identity(), {0, 0.2f, 0}},
                                 {part_of(&to, 0, BACK), turn('y', 160), {0, 0, 0}},
                                 {part_of(&to, 0, SKULL), snw_quat_identity(), {0, 0.3f, 0}}};
    snw_clip *spoilt = hold(&to, faults, COUNT(faults));
    snw_report *report = snw_report_create(NULL, NULL);
    snw_retarget_quality quality = quality_of(clip, &to, spoilt, report);
    expect_near(quality.floating, 0.2, 0.002);
    expect_near(quality.stretch, 0.3, 0.002);
    expect_near(quality.trunk_degrees, 160, 0.5);
    expect_text(snw_report_message(report, 0),
                "it floats by 23% of a leg; a bone stretches by 34% of a leg; its trunk is turned by 160 degrees");
    snw_report_destroy(report);
    snw_clip_destroy(spoilt);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(a_graph_warns_of_hands_that_cannot_meet) {
    figure from, to;
    make_figure(&from, (biped_style){0});
    make_broad_figure(&to, 0.5f);
    snw_clip *clip = make_act(from.skeleton, 2, act_reach, &(reaching){&from, {0.03f, 1.35f, 0.4f}});
    snw_report *report = snw_report_create(NULL, NULL);
    snw_graph_builder *builder = snw_graph_builder_create(to.model, SNW_DESC(snw_graph_desc, .report = report), NULL);
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "clap", .clip = clip));
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "clap", .clip = "clap"));
    snw_error error;
    snw_graph_destroy(expect_made(snw_graph_build(builder, &error), &error));
    assert_int_equal(snw_report_count(report), 1);
    expect_text(snw_report_message(report, 0), "hands that should meet miss by");
    snw_report_destroy(report);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(each_failed_allocation_with_a_mesh_and_a_report_is_an_error) {
    counter c;
    counter_start(&c, 0);
    figure from, to;
    make_figure(&from, (biped_style){0});
    begin_figure(&to, (biped_style){.convention = RIGIFY, .twist_joints = true}, NULL);
    add_box(&to, 0, (snw_vec3){-0.3f, 0.8f, -0.3f}, (snw_vec3){0.3f, 1.3f, 0.3f});
    finish_figure(&to);
    snw_clip *clip = hold(&from, NULL, 0), *result = NULL;
    snw_report *report = snw_report_create(NULL, NULL);
    snw_retarget_desc desc = {.size = sizeof desc, .allocator = &c.allocator, .model = to.model, .report = report};
    for (long n = 1; !result; n++) {
        snw_error error = {0};
        c.fail_at = c.made + n;
        result = snw_clip_retarget(clip, to.skeleton, &desc, &error);
        assert_true(result ? c.made < c.fail_at : error.status == SNW_ERROR_MEMORY && c.live == 0);
    }
    snw_report_destroy(report);
    snw_clip_destroy(result);
    snw_clip_destroy(clip);
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

TEST(only_joints_that_the_clip_moves_are_said_to_have_no_match) {
    figure from, to;
    begin_figure(&from, (biped_style){0}, NULL);
    add_figure_joint(&from, "Still", 0, (snw_vec3){0, 1, 0.1f}, snw_quat_identity());
    int32_t turned = add_figure_joint(&from, "Turned", 0, (snw_vec3){0, 1, 0.2f}, snw_quat_identity());
    int32_t shifted = add_figure_joint(&from, "Shifted", 0, (snw_vec3){0, 1, -0.3f}, snw_quat_identity());
    finish_figure(&from);
    make_figure(&to, (biped_style){0});
    const held_joint moves[] = {{turned, turn('x', 10), {0, 0, 0}}, {shifted, snw_quat_identity(), {0, 0.1f, 0}}};
    for (int32_t count = 0; count <= COUNT(moves); count += COUNT(moves)) {
        snw_report *report = snw_report_create(NULL, NULL);
        snw_clip *clip = hold(&from, moves, count);
        snw_clip_destroy(play_on(clip, &to, SNW_CONTACTS_AUTO, report));
        assert_int_equal(snw_report_count(report), count > 0);
        if (count > 0)
            expect_text(snw_report_message(report, 0), "have no match in the rig: Turned, Shifted");
        snw_clip_destroy(clip);
        snw_report_destroy(report);
    }
    snw_model_destroy(from.model);
    snw_model_destroy(to.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_name_a_rig_on_thick_soles_stands_on_them),
        cmocka_unit_test(a_clip_stays_as_it_is_on_its_own_rig_from_another_file),
        cmocka_unit_test(rigs_of_the_same_names_keep_their_own_feet_and_heads_level),
        cmocka_unit_test(a_body_lies_on_its_own_back_however_thick),
        cmocka_unit_test(a_big_head_tilts_the_trunk_and_leaves_the_hips_on_the_floor),
        cmocka_unit_test(a_swimmer_stays_below_the_floor),
        cmocka_unit_test(a_long_tail_is_lifted_out_of_the_floor),
        cmocka_unit_test(hands_that_meet_still_meet_on_broad_shoulders),
        cmocka_unit_test(hands_stay_out_of_a_belly_and_are_left_alone_by_a_thin_one),
        cmocka_unit_test(hands_that_would_hang_through_the_floor_stay_above_it),
        cmocka_unit_test(the_report_measures_the_clip_that_it_is_given),
        cmocka_unit_test(a_graph_warns_of_hands_that_cannot_meet),
        cmocka_unit_test(each_failed_allocation_with_a_mesh_and_a_report_is_an_error),
        cmocka_unit_test(hair_that_the_clip_does_not_drive_is_lifted_and_the_body_is_not),
        cmocka_unit_test(only_joints_that_the_clip_moves_are_said_to_have_no_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
