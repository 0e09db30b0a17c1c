// Finding the body in rigs of many makes.
#include "support/acts.h"
#include "support/figures.h"

#include "sinew/graph_builder.h"

// The map from the usual biped, with its comments.
static void map_onto(const char *text, char *map, size_t size) {
    biped source;
    figure_rig target;
    make_biped(&source, (biped_style){0});
    make_figure(&target, text);
    snw_error error;
    snw_retargeter *r = expect_made(snw_retargeter_create(source.skeleton, target.skeleton, NULL, &error), &error);
    snprintf(map, size, "%s", snw_retargeter_map(r));
    snw_retargeter_destroy(r);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(target.skeleton);
}

// `wanted` has "ROLE=JOINT" with spaces between, and no joint for a role that has none. `doubt` is NULL for no doubts.
static void expect_roles(const char *text, const char *wanted, const char *doubt) {
    char map[4000];
    map_onto(text, map, sizeof map);
    for (; *wanted; wanted += strcspn(wanted, " "), wanted += strspn(wanted, " ")) {
        char start[48], line[96];
        size_t length = strcspn(wanted, "=");
        snprintf(start, sizeof start, "\n%.*s:", (int)length, wanted);
        const char *found = strstr(map, start) ? strstr(strstr(map, start), "->") + 2 : "";
        found += *found == ' ';
        snprintf(line, sizeof line, "%.*s=%.*s", (int)length, wanted, (int)strcspn(found, "\n"), found);
        if (strlen(line) != strcspn(wanted, " ") || strncmp(line, wanted, strlen(line)) != 0)
            fail_msg("got %s, but wanted %s in\n%s", line, wanted, map);
    }
    if (doubt)
        expect_text(map, doubt);
    else if (strstr(map, "unsure"))
        fail_msg("it has doubts:\n%s", map);
}

TEST(twist_joints_are_passed_over_by_name_and_by_shape) {
    expect_roles(FIGURE_TRUNK FIGURE_LEGS "chest:<ShldrBend 18 145 0; <ShldrTwist 32 145 0; <ForearmBend 46 145 -1;"
                                          "<ForearmTwist 58 145 0; <Hand 71 145 0",
                 "left_upper_arm=LShldrBend left_lower_arm=LForearmBend right_hand=RHand", NULL);
    expect_roles(FIGURE_TRUNK FIGURE_LEGS
                 "chest:a# 4 145 0; b# 18 145 0; c# 32 145 0; d# 46 145 -1; e# 58 145 0;"
                 "f# 71 145 0; g# 79 145 2; h# 83 145 2; f#:i# 79 145 0; k# 83 145 0; f#:n# 79 145 -2; o# 83 145 -2",
                 "left_shoulder=a1 left_upper_arm=b1 left_lower_arm=d1 left_hand=f1 right_hand=f2", NULL);
}

TEST(a_bone_may_be_cut_into_parts_and_a_limb_may_be_numbered) {
    expect_roles(FIGURE_TRUNK "chest:Scapula_< 4 145 0; Shoulder_< 18 145 0; ShoulderPart1_< 27 145 0;"
                              "ShoulderPart2_< 36 145 0; Elbow_< 46 145 -1; ElbowPart1_< 58 145 0; Wrist_< 71 145 0;"
                              "hips:Hip_< 10 95 0; HipPart1_< 10 80 0; HipPart2_< 10 65 0; Knee_< 10 50 1;"
                              "Ankle_< 10 8 0; Toes_< 10 2 14",
                 "left_upper_arm=Shoulder_L left_lower_arm=Elbow_L right_upper_leg=Hip_R", NULL);
    expect_roles(FIGURE_TRUNK FIGURE_ARMS "hips:Leg.< 10 95 0; Leg.<.001 10 50 1; Leg.<.002 10 8 0",
                 "left_upper_leg=Leg.L left_foot=Leg.L.002", NULL);
    expect_roles(FIGURE_TRUNK "chest:Shoulder_< 4 145 0; Arm_Top_< 18 145 0; Arm_Bottom_< 46 145 -1; Hand_< 71 145 0;"
                              "hips:<_hip 10 95 0; <_hip_01 10 80 0; <_hip_02 10 65 0; <_knee 10 50 1; <_ankle 10 8 0",
                 "left_upper_arm=Arm_Top_L left_upper_leg=L_hip", NULL);
    expect_roles(FIGURE_TRUNK FIGURE_LEGS "chest:<_shoulder 4 145 0; <_shoulder2 18 145 0; <_elbow 46 145 -1;"
                                          "<_wrist 71 145 0",
                 "left_shoulder=L_shoulder left_upper_arm=L_shoulder2", NULL);
    expect_roles(FIGURE_TRUNK FIGURE_ARMS "hips:<_hip 10 95 0; <_thigh 10 73 0; <_knee 10 50 1; <_ankle 10 8 0",
                 "left_lower_leg=L_knee", "may really start at \"L_hip\"");
}

TEST(names_may_carry_a_prefix_or_be_japanese) {
    expect_roles("BobHips_1 0 100 0; BobSpine_2 0 135 0; BobHead_3 0 160 0; BobHead1_4 0 180 0;"
                 "BobSpine_2:Bob_<_Arm 18 145 0; Bob_<_LoArm 46 145 0; Bob_<_Fist 71 145 0;"
                 "BobHips_1:Bob_<_Hip 10 95 0; Bob_<_Knee 10 50 1; Bob_<_Ankle 10 8 0",
                 "head=BobHead_3 neck= left_hand=Bob_L_Fist right_upper_leg=Bob_R_Hip", NULL);
    // An arm, its twist joint, an elbow and a wrist, with the twist joint where an elbow might be.
    expect_roles(FIGURE_TRUNK FIGURE_LEGS "chest:\xe8\x85\x95.< 18 145 0; \xe8\x85\x95\xe6\x8d\xa9.< 44 145 0;"
                                          "\xe8\x82\x98.< 52 145 0; \xe6\x89\x8b\xe9\xa6\x96.< 71 145 0",
                 "left_lower_arm=\xe8\x82\x98.L", NULL);
}

TEST(a_rig_without_names_is_matched_with_a_doubt) {
    expect_roles("n0 0 100 0; n1 0 135 0; n2 0 160 0; n1:a# 18 145 0; b# 46 145 -1; c# 71 145 0;"
                 "n0:d# 10 95 0; e# 10 50 1; f# 10 8 0; g# 10 2 14",
                 "head=n2 left_hand=c1 right_foot=f2", "all roles go by shape");
}

TEST(hair_is_neither_the_head_nor_an_arm) {
    expect_roles("hips 0 100 0; chest 0 135 0; spine.4 0 150 0; spine.5 0 160 0; HairBun 0 185 -5;"
                 "spine.5:p# 8 175 -5; q# 20 140 -9; s# 24 105 -9; t# 25 100 -9;" FIGURE_LEGS
                 "chest:u# 18 145 0; v# 46 145 -1; w# 71 145 0",
                 "head=spine.5 neck=spine.4 left_upper_arm=u1", NULL);
    // Nothing but the skin tells this bun.
    expect_roles("hips 0 100 0 ~20; chest 0 135 0 ~20; n1 0 150 0 ~6; n2 0 160 0 ~22; n3 0 178 -4 ~6; n4 0 186 -6 ~5;"
                 "chest:upperarm.< 18 145 0 ~28; forearm.< 46 145 -1 ~25; hand.< 71 145 0 ~15;"
                 "hips:thigh.< 10 95 0 ~45; shin.< 10 50 1 ~42; foot.< 10 8 0 ~20",
                 "head=n2", NULL);
}

TEST(the_limb_that_moves_the_skin_wins_over_a_control_rigs_copy) {
    expect_roles("hips 0 100 0 ~20; chest 0 135 0 ~20; head 0 160 0 ~20;"
                 "chest:upperarm.< 18 145 0; forearm.< 46 145 -1; hand.< 71 145 0;"
                 "chest:skin_arm.< 18 145 0 ~28; skin_elbow.< 46 145 -1 ~25; skin_wrist.< 71 145 0 ~15;"
                 "hips:thigh.< 10 95 0 ~45; shin.< 10 50 1 ~42; foot.< 10 8 0 ~20",
                 "left_upper_arm=skin_arm.L right_hand=skin_wrist.R", NULL);
}

TEST(metacarpals_and_tips_are_no_knuckles) {
    expect_roles(FIGURE_TRUNK FIGURE_LEGS FIGURE_ARMS
                 "InHandIndex.< 73 145 1; Index1.< 80 145 2; Index2.< 84 145 2; Index3.< 87 145 2;"
                 "hand.<:Mid0.< 73 145 0; Mid1.< 80 145 0; Mid2.< 84 145 0; Mid3.< 87 145 0;"
                 "hand.<:Ring1.< 80 145 -2; Ring2.< 84 145 -2; Ring3.< 87 145 -2; Ring4.< 89 145 -2",
                 "left_index_1=Index1.L left_middle_1=Mid1.L left_middle_3=Mid3.L right_ring_1=Ring1.R", NULL);
    expect_roles(FIGURE_TRUNK FIGURE_LEGS FIGURE_ARMS
                 "p.< 80 145 -1; q.< 84 145 -1; hand.<:s.< 74 144 3; t.< 77 143 5; hand.<:u.< 80 145 2; v.< 84 145 2",
                 "left_thumb_1=s.L left_index_1=u.L left_middle_2=q.L", NULL);
}

TEST(a_files_table_is_followed_unless_it_cannot_be_right) {
    expect_roles("hips 0 100 0; chest 0 135 0; n 0 150 0 =head; o 0 160 0;" FIGURE_LEGS
                 "chest:a# 18 145 0 =upper_arm; b# 44 145 0;"
                 "c# 52 145 0 =lower_arm; d# 71 145 0 =hand",
                 "head=n left_lower_arm=c1 right_lower_arm=c2", NULL);
    expect_roles(FIGURE_TRUNK FIGURE_LEGS FIGURE_ARMS "head:eye.< 3 168 8 =hand", "left_hand=hand.L",
                 "unsure of the target's left_hand: the file's table gives \"eye.L\"");
}

TEST(feet_that_point_forward_overrule_names_on_the_wrong_side) {
    expect_roles(FIGURE_TRUNK "chest:upperarm.< -18 145 0; forearm.< -46 145 -1; hand.< -71 145 0;"
                              "hips:thigh.< -10 95 0; shin.< -10 50 1; foot.< -10 8 0; toe.< -10 2 14",
                 "left_upper_leg=thigh.R left_hand=hand.R", "the sides are exchanged");
}

static float distance_at(const snw_clip *clip, const figure_rig *f, const char *a, const char *b, float seconds) {
    return snw_vec3_distance(place_at(clip, figure_joint(f, a), seconds), place_at(clip, figure_joint(f, b), seconds));
}

TEST(joints_that_hang_from_the_root_stay_on_their_limbs) {
    biped source;
    figure_rig f;
    make_biped(&source, (biped_style){0});
    make_figure(&f, "root 0 0 0;" FIGURE_TRUNK "root:upperarm.< 18 145 0; forearm.< 46 145 -1; hand.< 71 145 0;"
                    "hips:thigh.< 10 95 0; shin.< 10 50 1; root:knee_pole.< 10 50 40; root:leg_ik.< 10 8 0;"
                    "foot.< 10 8 0; toe.< 10 2 14");
    snw_clip *walk = make_walk(&source, false), *result = retargeted(walk, f.skeleton, SNW_CONTACTS_AUTO, NULL);
    for (int k = 0; k <= 10; k++) {
        expect_near(distance_at(result, &f, "shin.L", "foot.L", (float)k / 10), 0.42, 0.003);
        expect_near(distance_at(result, &f, "chest", "upperarm.R", (float)k / 10), 0.206, 0.003);
    }
    assert_true(place_at(result, figure_joint(&f, "foot.L"), 1).z > 0.8f);
    snw_clip_destroy(walk);
    snw_clip_destroy(result);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(f.skeleton);
}

TEST(a_bare_control_that_is_named_as_the_foot_follows_it) {
    biped source;
    figure_rig f;
    make_biped(&source, (biped_style){0});
    make_figure(&f, "root 0 0 0; hips 0 100 0 ~15; chest 0 135 0 ~15; head 0 160 0 ~15;"
                    "chest:upperarm.< 18 145 0 ~28; forearm.< 46 145 -1 ~25; hand.< 71 145 0 ~10;"
                    "hips:thigh.< 10 95 0 ~45; shin.< 10 50 1 ~50; shin_end.< 10 8 0; root:foot.< 10 8 0");
    snw_clip *walk = make_walk(&source, false), *result = retargeted(walk, f.skeleton, SNW_CONTACTS_AUTO, NULL);
    for (int k = 0; k <= 10; k++)
        expect_near(distance_at(result, &f, "shin_end.R", "foot.R", (float)k / 10), 0, 0.003);
    snw_clip_destroy(walk);
    snw_clip_destroy(result);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(f.skeleton);
}

TEST(a_neck_without_a_match_is_no_loss_as_the_head_takes_its_turn) {
    figure_rig source, target;
    make_figure(&source, FIGURE_TRUNK FIGURE_ARMS FIGURE_LEGS);
    make_figure(&target, "hips 0 100 0; spine 0 115 0; chest 0 135 0; head 0 160 0;" FIGURE_ARMS FIGURE_LEGS);
    snw_clip *nod = make_spin(source.skeleton, figure_joint(&source, "neck"), turn('x', 0), turn('x', 30), 1);
    snw_report *report = snw_report_create(NULL, NULL);
    snw_retarget_desc desc = {.size = sizeof desc, .report = report, .map = "head: head -> head"};
    snw_clip *result = snw_clip_retarget(nod, target.skeleton, &desc, NULL);
    expect_point(point_at(result, figure_joint(&target, "head"), 1, (snw_vec3){0, 1, 0}), 0, 2.466, 0.5, 0.005);
    assert_int_equal(snw_report_count(report), 0);
    snw_report_destroy(report);
    snw_clip_destroy(result);
    snw_clip_destroy(nod);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(target.skeleton);
}

TEST(a_limb_of_one_bone_points_at_the_sources_ankle) {
    biped source;
    figure_rig f;
    make_biped(&source, (biped_style){0});
    make_figure(&f, "hips 0 50 0; torso 0 60 0; head 0 100 0; torso:arm.< 20 90 0; hips:leg.< 10 50 0");
    snw_clip *walk = make_walk(&source, true), *result = retargeted(walk, f.skeleton, SNW_CONTACTS_IGNORE, NULL);
    snw_pose *pose = snw_pose_create(f.skeleton, NULL);
    for (int k = 0; k < 10; k++) {
        float seconds = (float)k / 10;
        snw_clip_sample(result, seconds, pose);
        snw_matrix leg = snw_pose_model_matrix(pose, figure_joint(&f, "leg.L"));
        snw_vec3 wanted = snw_vec3_sub(place_at(walk, source.parts[0][ANKLE], seconds),
                                       place_at(walk, source.parts[0][THIGH], seconds));
        expect_near(snw_quat_angle(snw_quat_between(snw_matrix_vector(&leg, (snw_vec3){0, -1, 0}), wanted)), 0, 0.01);
    }
    expect_roles(
        "hips 0 100 0; chest 0 135 0; chest:upperarm.< 18 145 0; forearm.< 46 145 -1; Palm1.< 71 145 1;"
        "Index.< 78 145 1; forearm.<:Palm2.< 71 145 -1; Ring.< 78 145 -1; hips:thigh.< 10 95 0; shin.< 10 50 1",
        "left_hand= left_foot= head= neck= left_index_1=Index.L", NULL);
    snw_pose_destroy(pose);
    snw_clip_destroy(walk);
    snw_clip_destroy(result);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(f.skeleton);
}

TEST(a_horses_leg_and_tail_move_a_dogs_of_other_names) {
    figure_rig horse, dog;
    make_figure(&horse, "hips 0 130 -50; spine 0 128 0; withers 0 135 50; neck 0 150 75; head 0 175 105;"
                        "withers:front_leg_upper_< 15 100 55; front_leg_lower_< 15 55 55; front_leg_ankle_< 15 15 55;"
                        "hips:back_leg_upper_< 15 115 -55; back_leg_lower_< 15 80 -45; back_leg_ankle_< 15 40 -65;"
                        "hoof_< 15 3 -60; hips:dock1 0 135 -65; dock2 0 135 -95; dock3 0 135 -125");
    make_figure(
        &dog,
        "n0 0 50 -25; n1 0 52 20; n2 0 60 30; n3 0 68 40; n1:a# 8 42 22; b# 8 22 20; c# 8 3 22;"
        "n0:d# 8 45 -27; e# 8 28 -22; f# 8 10 -30; g# 8 2 -26; n0:t1 0 52 -32; t2 0 48 -42; t3 0 42 -50; t4 0 34 -56");
    snw_retargeter *r = snw_retargeter_create(horse.skeleton, dog.skeleton, NULL, NULL);
    assert_non_null(r);
    expect_text(snw_retargeter_map(r), "left_upper_arm: front_leg_upper_L -> a1\n");
    expect_text(snw_retargeter_map(r), "right_lower_leg: back_leg_lower_R -> e2\n");
    expect_text(snw_retargeter_map(r), "joint: dock1 -> t1\n");
    expect_text(snw_retargeter_map(r), "joint: dock2 -> t3\n");

    // The tail is carried low, and wags. The dog's takes only the wag.
    snw_quat low = turn('x', -80);
    snw_clip *wag = make_spin(horse.skeleton, figure_joint(&horse, "dock1"), snw_quat_mul(turn('z', -20), low),
                              snw_quat_mul(turn('z', 20), low), 1);
    snw_clip *result = retargeted(wag, dog.skeleton, SNW_CONTACTS_IGNORE, NULL);
    int32_t tip = figure_joint(&dog, "t4");
    expect_near(snw_vec3_distance(snw_vec3_sub(place_at(result, tip, 0.5f), place_at(result, 0, 0.5f)),
                                  snw_vec3_sub(dog.places[tip], dog.places[0])),
                0, 0.02);
    assert_true(place_at(result, tip, 1).x - place_at(result, tip, 0).x > 0.1f);

    biped person;
    make_biped(&person, (biped_style){0});
    snw_error error;
    assert_null(snw_retargeter_create(horse.skeleton, person.skeleton, NULL, &error));
    expect_text(error.message, "the source fails: it does not stand on two legs");
    snw_clip_destroy(wag);
    snw_clip_destroy(result);
    snw_retargeter_destroy(r);
    snw_skeleton_destroy(person.skeleton);
    snw_skeleton_destroy(horse.skeleton);
    snw_skeleton_destroy(dog.skeleton);
}

TEST(a_short_foreleg_swings_further_to_keep_in_step) {
#define HIND_LEGS "hips:back_thigh_< 15 80 -50; back_shin_< 15 45 -40; back_foot_< 15 3 -50"
    figure_rig tall, low;
    make_figure(&tall, "hips 0 90 -50; chest 0 90 50; head 0 110 80; chest:front_thigh_< 15 83 50;"
                       "front_shin_< 15 43 35; front_foot_< 15 3 50;" HIND_LEGS);
    make_figure(&low, "hips 0 90 -50; chest 0 70 50; head 0 90 80; chest:upperarm_< 15 63 50;"
                      "forearm_< 15 33 35; hand_< 15 3 50;" HIND_LEGS);
    snw_clip *step = make_spin(tall.skeleton, figure_joint(&tall, "front_thigh_L"), turn('x', -15), turn('x', 15), 1);
    const snw_contact_mode modes[] = {SNW_CONTACTS_IGNORE, SNW_CONTACTS_AUTO};
    const float radii[] = {0.6f, 0.8f}; // its own leg's, and the source's
    for (int i = 0; i < COUNT(modes); i++) {
        snw_clip *result = retargeted(step, low.skeleton, modes[i], NULL);
        int32_t paw = figure_joint(&low, "hand_L");
        expect_near(place_at(result, paw, 0).z - place_at(result, paw, 1).z, 2 * radii[i] * snw_sin(SNW_PI / 12), 0.01);
        snw_clip_destroy(result);
    }
    snw_clip_destroy(step);
    snw_skeleton_destroy(tall.skeleton);
    snw_skeleton_destroy(low.skeleton);
}

TEST(rigs_that_do_not_match_give_a_draft_of_their_map) {
    biped source;
    figure_rig f;
    make_biped(&source, (biped_style){0});
    make_figure(&f, FIGURE_TRUNK FIGURE_LEGS);
    snw_report *report = snw_report_create(NULL, NULL);
    assert_null(snw_retargeter_create(source.skeleton, f.skeleton, NULL, NULL));
    snw_retargeter *r = snw_retargeter_create(
        source.skeleton, f.skeleton, SNW_DESC(snw_retarget_desc, .report = report, .accept_misfit = true), NULL);
    assert_non_null(r);
    expect_text(snw_report_message(report, 0), "no joint was found for left_upper_arm, right_upper_arm");
    expect_text(snw_retargeter_map(r), "left_upper_arm: mixamorig:LeftArm ->\n");
    expect_text(snw_retargeter_map(r), "left_foot: mixamorig:LeftFoot -> foot.L\n");
    snw_retargeter_destroy(r);
    snw_report_destroy(report);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(f.skeleton);
}

TEST(a_graph_goes_onto_a_rig_without_hands_and_with_loose_feet) {
    figure_rig f;
    make_figure(&f, "root 0 0 0;" FIGURE_TRUNK "chest:upperarm.< 18 145 0; forearm.< 46 145 0; hips:thigh.< 10 95 0;"
                    "shin.< 10 50 1; root:foot.< 10 8 0");
    biped source;
    make_biped(&source, (biped_style){0});
    snw_clip *walk = make_walk(&source, false);
    snw_model *own = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = source.skeleton), NULL);
    snw_model *other = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = f.skeleton), NULL);
    snw_graph_builder *builder = snw_graph_builder_create(own, NULL, NULL);
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "walk", .clip = walk));
    snw_graph_add_node(builder, snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base")),
                       SNW_DESC(snw_node_desc, .name = "walk", .clip = "walk"));
    const char *const arm[] = {"LeftArm", "LeftForeArm", "LeftHand"};
    const char *const legs[] = {"Hips", "LeftUpLeg", "LeftLeg", "LeftFoot", "RightUpLeg", "RightLeg", "RightFoot"};
    snw_graph_add_modifier(builder, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_TWO_BONE, .joints = arm,
                                             .joint_count = 3, .target = {.is_literal = true}));
    snw_graph_add_modifier(builder,
                           SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_FEET, .joints = legs, .joint_count = 7));
    snw_error error;
    snw_graph *graph = expect_made(snw_graph_build(builder, &error), &error);
    snw_report *report = snw_report_create(NULL, NULL);
    snw_graph *moved =
        expect_made(snw_graph_retarget(graph, other, NULL, SNW_DESC(snw_graph_desc, .report = report), &error), &error);
    int left_out = 0;
    for (int32_t i = 0; i < snw_report_count(report); i++)
        left_out += strstr(snw_report_message(report, i), "it is left out") != NULL;
    assert_int_equal(left_out, 2);
    snw_report_destroy(report);
    snw_graph_destroy(graph);
    snw_graph_destroy(moved);
    snw_model_destroy(own);
    snw_model_destroy(other);
    snw_clip_destroy(walk);
    snw_skeleton_destroy(source.skeleton);
    snw_skeleton_destroy(f.skeleton);
}

// Whatever is found in a jumble of names must be a body that can be posed, or be refused.
TEST(jumbled_rigs_are_matched_or_refused) {
    static const char *const words[] = {"hips",     "spine",  "head",        "neck",   "arm.<",     "leg.<",
                                        "hand.<",   "foot.<", "thigh.<",     "shin.<", "forearm.<", "index.<",
                                        "finger.<", "n#",     "front_leg.<", "end.<"};
    uint64_t seed = 5;
    biped source;
    make_biped(&source, (biped_style){0});
    snw_clip *walk = make_walk(&source, false);
    snw_pose *from = snw_pose_create(source.skeleton, NULL);
    snw_clip_sample(walk, 0.3f, from);
    int matched = 0;
    for (int i = 0; i < 400; i++) {
        char text[2000] = "root 0 0 0;";
        for (int j = 0; j < 24; j++) {
            size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, "%s%s_%d %u %u %u ~%u;",
                     random_below(&seed, 5) ? "" : "root:", words[random_below(&seed, COUNT(words))], j,
                     30 * random_below(&seed, 3), 40 * random_below(&seed, 4), 20 * random_below(&seed, 2),
                     10 * random_below(&seed, 2) * (uint32_t)(i % 2));
        }
        figure_rig f;
        make_figure(&f, text);
        snw_pose *to = snw_pose_create(f.skeleton, NULL);
        snw_retargeter *r = snw_retargeter_create(source.skeleton, f.skeleton, NULL, NULL);
        matched += r != NULL;
        if (r)
            expect_ok(snw_retargeter_apply(r, from, to));
        for (int32_t j = 0; j < f.count; j++)
            assert_true(isfinite(snw_vec3_length(position_of(to, j))));
        snw_retargeter_destroy(r);
        snw_retargeter_destroy(snw_retargeter_create(f.skeleton, source.skeleton,
                                                     SNW_DESC(snw_retarget_desc, .accept_misfit = true), NULL));
        snw_pose_destroy(to);
        snw_skeleton_destroy(f.skeleton);
    }
    assert_true(matched > 20);
    snw_pose_destroy(from);
    snw_clip_destroy(walk);
    snw_skeleton_destroy(source.skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twist_joints_are_passed_over_by_name_and_by_shape),
        cmocka_unit_test(names_may_carry_a_prefix_or_be_japanese),
        cmocka_unit_test(hair_is_neither_the_head_nor_an_arm),
        cmocka_unit_test(the_limb_that_moves_the_skin_wins_over_a_control_rigs_copy),
        cmocka_unit_test(metacarpals_and_tips_are_no_knuckles),
        cmocka_unit_test(a_files_table_is_followed_unless_it_cannot_be_right),
        cmocka_unit_test(feet_that_point_forward_overrule_names_on_the_wrong_side),
        cmocka_unit_test(joints_that_hang_from_the_root_stay_on_their_limbs),
        cmocka_unit_test(a_limb_of_one_bone_points_at_the_sources_ankle),
        cmocka_unit_test(a_horses_leg_and_tail_move_a_dogs_of_other_names),
        cmocka_unit_test(rigs_that_do_not_match_give_a_draft_of_their_map),
        cmocka_unit_test(a_graph_goes_onto_a_rig_without_hands_and_with_loose_feet),
        cmocka_unit_test(jumbled_rigs_are_matched_or_refused),
        cmocka_unit_test(a_rig_without_names_is_matched_with_a_doubt),
        cmocka_unit_test(a_bare_control_that_is_named_as_the_foot_follows_it),
        cmocka_unit_test(a_short_foreleg_swings_further_to_keep_in_step),
        cmocka_unit_test(a_neck_without_a_match_is_no_loss_as_the_head_takes_its_turn),
        cmocka_unit_test(a_bone_may_be_cut_into_parts_and_a_limb_may_be_numbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
