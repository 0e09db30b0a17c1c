// Stride and orientation warping, on the mannequin's cycles, whose feet roll from heel to ball without sliding.
#include "support/support.h"

#include "characters/characters.h"
#include "sinew/sinew.h"

#define STEP (1 / 30.0f) // between the keys of the cycles, at which their feet are exactly still
#define MOST_SLIDE 0.01f
#define ANKLE_HEIGHT 0.085f

enum { MOST_JOINTS = 32 };

static snw_model *mannequin;
static snw_error error;

static const snw_skeleton_desc *rig(void) {
    return snw_skeleton_data(snw_model_data(mannequin)->skeleton);
}

static int32_t joint_named(const char *name) {
    return snw_skeleton_find_joint(snw_model_data(mannequin)->skeleton, name);
}

typedef struct recipe {
    const char *clip;
    bool sways;    // the root follows the hips' sway and twist
    bool in_place; // the game moves the character
    bool in_world_space;
    bool is_plain; // it has no stride modifier
} recipe;

typedef struct walker {
    snw_world *world;
    snw_instance instance;
    snw_matrix placement;
    snw_vec3 carried; // by the game, in a second
} walker;

static void add_stride(snw_graph_builder *builder, bool in_world_space, int32_t missing_role) {
    const snw_skeleton *skeleton = snw_model_data(mannequin)->skeleton;
    snw_full_body roles = {.size = sizeof roles};
    expect_ok(snw_find_full_body(skeleton, mannequin, &roles, NULL));
    const char *names[SNW_BODY_ROLES];
    for (int32_t i = 0; i < SNW_BODY_ROLES; i++) {
        names[i] = snw_skeleton_data(skeleton)->joints[roles.roles[i].joint].name;
        roles.roles[i].joint = i == missing_role ? SNW_NONE : i;
    }
    snw_graph_add_modifier(builder, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_STRIDE, .joints = names,
                                             .joint_count = SNW_BODY_ROLES, .body = &roles, .target = SNW_PARAM("move"),
                                             .weight = SNW_PARAM("amount"), .in_world_space = in_world_space));
}

// The clip with its root motion put back into the hips, or left out.
static void pose_without_root(void *user, float seconds, snw_pose *out) {
    const recipe *r = user;
    const snw_clip *clip = snw_model_find_clip(mannequin, r->clip);
    expect_ok(snw_clip_sample(clip, seconds, out));
    snw_transform hips = snw_pose_joint(out, joint_named("Hips"));
    if (!r->in_place)
        hips.translation = snw_vec3_add(hips.translation, snw_clip_root_motion(clip, seconds).translation);
    expect_ok(snw_pose_set_joint(out, joint_named("Hips"), hips));
}

static void add_cycle(snw_graph_builder *builder, recipe r) {
    const snw_clip *own = snw_model_find_clip(mannequin, r.clip);
    float times[64];
    int32_t count = (int32_t)lroundf(snw_clip_data(own)->duration * 30) + 1;
    for (int32_t i = 0; i < count; i++)
        times[i] = (float)i / 30;
    snw_clip_desc desc = {
        .size = sizeof desc, .skeleton = snw_clip_data(own)->skeleton, .name = "cycle", .precision = 2e-5f};
    snw_clip *baked = expect_made(snw_clip_bake(&desc, times, count, pose_without_root, &r, &error), &error);
    snw_graph_add_clip(builder,
                       SNW_DESC(snw_graph_clip_desc, .name = "cycle", .clip = r.sways || r.in_place ? baked : own,
                                .root_motion = r.sways ? "Hips" : NULL));
    snw_clip_destroy(baked);
}

static snw_graph_builder *begin(recipe r) {
    snw_graph_builder *builder = snw_graph_builder_create(mannequin, NULL, NULL);
    add_cycle(builder, r);
    snw_graph_add_clip(builder,
                       SNW_DESC(snw_graph_clip_desc, .name = "idle", .clip = snw_model_find_clip(mannequin, "idle")));
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "move", .type = SNW_PARAM_VEC3));
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "amount", .value = {1, 0, 0}));
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "cycle", .clip = "cycle"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "idle", .clip = "idle"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "once", .clip = "cycle", .playback = SNW_ONCE));
    snw_graph_add_node(builder, layer,
                       SNW_DESC(snw_node_desc, .name = "quick", .clip = "cycle", .speed = SNW_LITERAL(1.25f, 0, 0)));
    const snw_joint_proportions small = {.joint = "Hips", .size = 0.7f};
    snw_graph_add_proportions(builder,
                              SNW_DESC(snw_proportions_desc, .name = "small", .joints = &small, .joint_count = 1));
    if (!r.is_plain)
        add_stride(builder, r.in_world_space, SNW_NONE);
    return builder;
}

static snw_graph *build(recipe r) {
    return expect_made(snw_graph_build(begin(r), &error), &error);
}

static void steer(const walker *w, snw_vec3 velocity) {
    int32_t move = snw_graph_find_param(snw_get_graph(w->world, w->instance), "move");
    expect_ok(snw_set_vec3(w->world, w->instance, move, velocity));
}

static walker start(snw_graph *graph, snw_vec3 velocity) {
    walker w = {.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 16), NULL),
                .placement = snw_matrix_identity()};
    w.instance = snw_spawn(w.world, graph, NULL);
    steer(&w, velocity);
    return w;
}

static void play(const walker *w, const char *state, float fade) {
    expect_ok(snw_play(w->world, w->instance, snw_graph_find_state(snw_get_graph(w->world, w->instance), "base", state),
                       fade));
}

static void advance(walker *w, float dt) {
    snw_motion motion;
    expect_ok(snw_world_update(w->world, dt));
    expect_ok(snw_get_root_motion(w->world, w->instance, &motion));
    motion.translation = snw_vec3_add(motion.translation, snw_vec3_scale(w->carried, dt));
    snw_matrix step = snw_matrix_from_transform(snw_motion_transform(motion, SNW_Y_UP));
    w->placement = snw_matrix_mul(&w->placement, &step);
}

static snw_matrix in_world(const walker *w, int32_t joint) {
    snw_matrix matrix;
    expect_ok(snw_get_joints(w->world, w->instance, &joint, 1, &matrix));
    return snw_matrix_mul(&w->placement, &matrix);
}

// The back of the sole, or the ball, of either foot.
static snw_vec3 sole_point(const walker *w, int32_t index) {
    static const char *const names[] = {"LeftFoot", "LeftToeBase", "RightFoot", "RightToeBase"};
    snw_matrix joint = in_world(w, joint_named(names[index]));
    return snw_matrix_point(&joint, index % 2 ? (snw_vec3){0} : (snw_vec3){0, -ANKLE_HEIGHT, -0.045f});
}

static float duration_of(const char *clip) {
    return snw_clip_data(snw_model_find_clip(mannequin, clip))->duration;
}

static snw_vec3 velocity_of(const char *clip, float share, float degrees) {
    snw_vec3 own;
    expect_ok(snw_clip_velocity(snw_model_find_clip(mannequin, clip), &own, NULL));
    return snw_quat_rotate(turn('y', degrees), snw_vec3_scale(own, share));
}

// How far a point of a sole strays, in any direction, while it is still in the plain cycle. It plays two cycles.
// The warped one steps at `cadence` times the rate.
static float measure_slide(walker *plain, walker *warped, float duration, float cadence) {
    snw_vec3 before[4] = {{0}}, landed[4] = {{0}};
    float slide = 0;
    int32_t planted = 0, frames = (int32_t)lroundf(2 * duration / STEP);
    for (int32_t frame = 0; frame < frames; frame++) {
        advance(plain, STEP);
        advance(warped, STEP / cadence);
        for (int32_t i = 0; i < 4; i++) {
            snw_vec3 now = sole_point(plain, i), drawn = sole_point(warped, i);
            bool is_still = frame > 0 && now.y < 0.04f && snw_vec3_distance(now, before[i]) < 0.002f;
            if (is_still)
                slide = fmaxf(slide, snw_vec3_distance(drawn, landed[i]));
            else
                landed[i] = drawn;
            planted += is_still;
            before[i] = now;
        }
    }
    assert_true(planted > frames / 2);
    return slide;
}

static void expect_one_cycle_serves(recipe r) {
    snw_graph *graph = build(r);
    r.is_plain = true;
    snw_graph *plain_graph = build(r);
    float worst = 0, duration = duration_of(r.clip);
    for (int32_t i = 0; i < 25; i++) {
        int32_t row = i / 5;
        float share = 0.5f + 0.25f * (float)(i % 5);
        snw_vec3 wanted = velocity_of(r.clip, share, 30 * (float)(row - 2));
        walker plain = start(plain_graph, wanted), warped = start(graph, wanted);
        if (r.in_place) {
            plain.carried = velocity_of(r.clip, 1, 0);
            warped.carried = wanted;
        }
        worst = fmaxf(worst, measure_slide(&plain, &warped, duration, sqrtf(share)));
        snw_vec3 travelled = snw_vec3_scale(snw_matrix_position(&warped.placement), sqrtf(share) / (2 * duration));
        expect_point(travelled, wanted.x, 0, wanted.z, 0.005);
        snw_world_destroy(plain.world);
        snw_world_destroy(warped.world);
    }
    print_message("%s: a sole slides %.1f mm\n", r.clip, 1000.0 * worst);
    assert_true(worst < MOST_SLIDE);
    snw_graph_destroy(graph);
    snw_graph_destroy(plain_graph);
}

TEST(a_walk_serves_half_to_one_and_a_half_times_its_speed_and_sixty_degrees_either_way) {
    expect_one_cycle_serves((recipe){.clip = "walk"});
}

TEST(so_does_a_run) {
    expect_one_cycle_serves((recipe){.clip = "run"});
}

TEST(so_does_a_cycle_whose_root_sways_with_its_hips) {
    expect_one_cycle_serves((recipe){.clip = "walk", .sways = true});
    expect_one_cycle_serves((recipe){.clip = "walk", .sways = true, .in_world_space = true});
}

TEST(so_does_a_cycle_that_plays_in_place) {
    expect_one_cycle_serves((recipe){.clip = "walk", .in_place = true});
}

TEST(feet_that_are_not_warped_are_seen_to_slide) {
    snw_graph *graph = build((recipe){.clip = "walk", .is_plain = true});
    walker plain = start(graph, (snw_vec3){0}), pushed = start(graph, (snw_vec3){0});
    pushed.carried = velocity_of("walk", 0.05f, 0);
    assert_true(measure_slide(&plain, &pushed, duration_of("walk"), 1) > MOST_SLIDE);
    snw_world_destroy(plain.world);
    snw_world_destroy(pushed.world);
    snw_graph_destroy(graph);
}

static float heading_of(const walker *w, int32_t joint) {
    snw_matrix matrix = in_world(w, joint);
    snw_vec3 left = snw_matrix_column(&matrix, 0);
    return snw_atan2(-left.z, left.x) * 180 / SNW_PI;
}

TEST(the_feet_turn_to_the_travel_and_the_chest_keeps_its_heading) {
    snw_graph *graph = build((recipe){.clip = "walk"});
    walker straight = start(graph, velocity_of("walk", 1, 0)), turned = start(graph, velocity_of("walk", 1, 50));
    for (int32_t frame = 0; frame < 20; frame++) {
        advance(&straight, 0.05f);
        advance(&turned, 0.05f);
        expect_near(heading_of(&turned, joint_named("LeftFoot")) - heading_of(&straight, joint_named("LeftFoot")), 50,
                    0.1);
        expect_near(heading_of(&turned, joint_named("LeftLeg")) - heading_of(&straight, joint_named("LeftLeg")), 50, 4);
        expect_near(heading_of(&turned, joint_named("Spine2")) - heading_of(&straight, joint_named("Spine2")), 0, 0.1);
    }
    snw_world_destroy(straight.world);
    snw_world_destroy(turned.world);
    snw_graph_destroy(graph);
}

static void expect_left_alone(const char *state, float amount) {
    snw_graph *graphs[] = {build((recipe){.clip = "walk"}), build((recipe){.clip = "walk", .is_plain = true})};
    snw_matrix places[2][MOST_JOINTS];
    for (int32_t i = 0; i < 2; i++) {
        walker w = start(graphs[i], velocity_of("walk", 1.4f, 40));
        play(&w, state, 0);
        expect_ok(snw_set_float(w.world, w.instance, snw_graph_find_param(graphs[i], "amount"), amount));
        advance(&w, 0.3f);
        for (int32_t j = 0; j < rig()->joint_count; j++)
            places[i][j] = in_world(&w, j);
        snw_world_destroy(w.world);
        snw_graph_destroy(graphs[i]);
    }
    for (int32_t j = 0; j < rig()->joint_count; j++)
        expect_near(snw_vec3_distance(snw_matrix_position(&places[0][j]), snw_matrix_position(&places[1][j])), 0, 1e-6);
}

TEST(an_idle_a_clip_that_plays_once_and_a_weight_of_zero_are_left_alone) {
    expect_left_alone("idle", 1);
    expect_left_alone("once", 1);
    expect_left_alone("cycle", 0);
}

static snw_vec3 travel_in_a_second(walker *w) {
    snw_vec3 from = snw_matrix_position(&w->placement);
    advance(w, 1);
    return snw_vec3_sub(snw_matrix_position(&w->placement), from);
}

TEST(the_velocity_holds_with_a_states_speed_proportions_and_a_placement) {
    snw_graph *graph = build((recipe){.clip = "walk", .in_world_space = true});
    walker w = start(graph, (snw_vec3){1.2f, 0, 0.9f});
    play(&w, "quick", 0);
    expect_point(travel_in_a_second(&w), 1.2f, 0, 0.9f, 0.002);
    expect_ok(snw_use_proportions(w.world, w.instance, snw_id_of("small")));
    expect_point(travel_in_a_second(&w), 1.2f, 0, 0.9f, 0.002);
    w.placement = snw_matrix_from_transform((snw_transform){{5, 0, 5}, turn('y', 90), {2, 2, 2}});
    expect_ok(snw_set_placement(w.world, w.instance, &w.placement));
    expect_point(travel_in_a_second(&w), 1.2f, 0, 0.9f, 0.002);
    snw_world_destroy(w.world);
    snw_graph_destroy(graph);
}

static float phase_of(const walker *w) {
    snw_machine_status status;
    expect_ok(snw_get_layer(w->world, w->instance, 0, &status));
    return status.phase;
}

TEST(the_cadence_follows_the_root_of_the_speed_at_any_step_size) {
    snw_graph *graph = build((recipe){.clip = "walk"});
    for (int32_t steps = 1; steps <= 12; steps *= 12) {
        walker w = start(graph, velocity_of("walk", 1.44f, 20));
        for (int32_t i = 0; i < 2 * steps; i++) {
            if (i == steps)
                steer(&w, velocity_of("walk", 0.64f, 20));
            advance(&w, 0.25f / (float)steps);
        }
        snw_vec3 way = velocity_of("walk", 0.25f * (1.44f + 0.64f), 20);
        expect_near(phase_of(&w), 0.25 * (1.2 + 0.8) / duration_of("walk"), 1e-4);
        expect_point(snw_matrix_position(&w.placement), way.x, 0, way.z, 1e-3);
        snw_world_destroy(w.world);
    }
    snw_graph_destroy(graph);
}

TEST(a_speed_is_at_most_doubled_and_never_goes_backward) {
    snw_graph *graph = build((recipe){.clip = "walk"});
    walker w = start(graph, (snw_vec3){0, 5, 1e11f});
    expect_point(travel_in_a_second(&w), 0, 0, velocity_of("walk", 2, 0).z, 0.002);
    steer(&w, (snw_vec3){0.5f, 0, -1});
    expect_point(travel_in_a_second(&w), 0.5f, 0, 0, 0.002);
    snw_world_destroy(w.world);
    snw_graph_destroy(graph);
}

// The clip is held still, so that only the warp moves a joint.
TEST(nothing_jumps_as_the_velocity_circles_and_passes_through_zero) {
    snw_graph *graph = build((recipe){.clip = "walk"});
    walker w = start(graph, (snw_vec3){0});
    for (int32_t moment = 0; moment < 4; moment++) {
        advance(&w, 0.13f);
        snw_vec3 before[MOST_JOINTS] = {{0}};
        for (int32_t i = 0; i < 2000; i++) {
            steer(&w, velocity_of("walk", 1.5f * snw_sin((float)i / 200), (float)i / 4));
            advance(&w, 0);
            for (int32_t j = 0; j < rig()->joint_count; j++) {
                snw_matrix joint = in_world(&w, j);
                assert_true(i == 0 || snw_vec3_distance(snw_matrix_position(&joint), before[j]) < 0.025f);
                before[j] = snw_matrix_position(&joint);
            }
        }
    }
    snw_world_destroy(w.world);
    snw_graph_destroy(graph);
}

TEST(the_warp_fades_with_its_state) {
    snw_graph *graph = build((recipe){.clip = "walk"});
    walker w = start(graph, velocity_of("walk", 1, 60));
    advance(&w, 0.1f);
    play(&w, "idle", 0.5f);
    float before = heading_of(&w, joint_named("LeftFoot"));
    assert_true(before > 55);
    for (int32_t frame = 0; frame < 70; frame++) {
        advance(&w, 1 / 120.0f);
        expect_near(heading_of(&w, joint_named("LeftFoot")), before, 3);
        before = heading_of(&w, joint_named("LeftFoot"));
    }
    assert_true(before < 15);
    snw_world_destroy(w.world);
    snw_graph_destroy(graph);
}

enum { CROWD = 11 };

static void pose_crowd(snw_graph *graph, snw_kernel_set kernels, int32_t batch, snw_matrix *out) {
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD, .kernels = kernels), NULL);
    snw_instance crowd[CROWD];
    int32_t joints[MOST_JOINTS];
    uint64_t seed = 1;
    for (int32_t i = 0; i < CROWD; i++) {
        crowd[i] = snw_spawn(world, graph, NULL);
        expect_ok(snw_set_vec3(world, crowd[i], snw_graph_find_param(graph, "move"), random_vector(&seed, 2)));
        expect_ok(snw_set_float(world, crowd[i], snw_graph_find_param(graph, "amount"), (float)(i % 3) / 2));
    }
    for (int32_t j = 0; j < rig()->joint_count; j++)
        joints[j] = j;
    expect_ok(snw_world_update(world, 0.3f));
    for (int32_t i = 0; i < CROWD; i += batch)
        expect_ok(snw_get_many_joints(world, crowd + i, batch, joints, rig()->joint_count,
                                      out + (ptrdiff_t)i * rig()->joint_count));
    snw_world_destroy(world);
}

TEST(the_bits_depend_on_neither_the_batch_nor_the_kernels_nor_a_pack) {
    static uint8_t pack[1 << 20];
    static snw_matrix together[CROWD * MOST_JOINTS], alone[CROWD * MOST_JOINTS];
    snw_graph *graph = build((recipe){.clip = "walk", .in_place = true});
    size_t size = snw_graph_pack(graph, pack, sizeof pack);
    assert_in_range(size, 1, sizeof pack);
    snw_graph *unpacked = expect_made(snw_graph_unpack(pack, size, NULL, &error), &error);
    pose_crowd(graph, SNW_KERNELS_BEST, CROWD, together);
    pose_crowd(unpacked, SNW_KERNELS_PLAIN, 1, alone);
    assert_memory_equal(together, alone, sizeof alone);
    snw_graph_destroy(graph);
    snw_graph_destroy(unpacked);
}

// Its legs are under half as long, and its soles are thicker.
static snw_model *make_dwarf(void) {
    static const char *const shortened[] = {"LeftLeg", "LeftFoot", "RightLeg", "RightFoot"};
    snw_joint joints[MOST_JOINTS];
    memcpy(joints, rig()->joints, (size_t)rig()->joint_count * sizeof *joints);
    float *hips_height = &joints[joint_named("Hips")].rest.translation.y;
    *hips_height += 0.01f;
    for (int32_t i = 0; i < COUNT(shortened); i++) {
        snw_vec3 *bone = &joints[joint_named(shortened[i])].rest.translation;
        *hips_height += 0.6f * bone->y / 2;
        *bone = snw_vec3_scale(*bone, 0.4f);
    }
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = rig()->joint_count), NULL);
    snw_model *dwarf = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton), NULL);
    snw_skeleton_destroy(skeleton);
    return dwarf;
}

TEST(a_retargeted_graph_still_travels_at_the_velocity_on_planted_feet) {
    const snw_vec3 wanted = {0.62f, 0, 0.42f};
    snw_model *dwarf = make_dwarf();
    walker walkers[2];
    for (int32_t i = 0; i < 2; i++) {
        snw_graph *graph = build((recipe){.clip = "walk", .is_plain = i == 0});
        snw_graph *moved = expect_made(snw_graph_retarget(graph, dwarf, NULL, NULL, &error), &error);
        walkers[i] = start(moved, wanted);
        snw_graph_destroy(moved);
        snw_graph_destroy(graph);
    }
    snw_vec3 own;
    const snw_model *model = snw_graph_data(snw_get_graph(walkers[0].world, walkers[0].instance))->model;
    expect_ok(snw_clip_velocity(snw_model_data(model)->clips[0], &own, NULL));
    float cadence = sqrtf(snw_vec3_length(wanted) / snw_vec3_length(own));
    assert_true(measure_slide(&walkers[0], &walkers[1], duration_of("walk"), cadence) < MOST_SLIDE);
    expect_point(travel_in_a_second(&walkers[1]), wanted.x, 0, wanted.z, 0.005);
    snw_world_destroy(walkers[0].world);
    snw_world_destroy(walkers[1].world);
    snw_model_destroy(dwarf);
}

TEST(a_second_stride_and_a_leg_without_a_foot_are_faults) {
    snw_graph_builder *builder = begin((recipe){.clip = "walk"});
    add_stride(builder, false, SNW_NONE);
    assert_null(snw_graph_build(builder, &error));
    expect_text(error.message, "a graph has only one");
    builder = begin((recipe){.clip = "walk", .is_plain = true});
    add_stride(builder, false, SNW_BODY_FOOT);
    assert_null(snw_graph_build(builder, &error));
    expect_text(error.message, "it needs two legs");
}

int main(void) {
    mannequin = mannequin_create(NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_serves_half_to_one_and_a_half_times_its_speed_and_sixty_degrees_either_way),
        cmocka_unit_test(so_does_a_run),
        cmocka_unit_test(so_does_a_cycle_whose_root_sways_with_its_hips),
        cmocka_unit_test(so_does_a_cycle_that_plays_in_place),
        cmocka_unit_test(feet_that_are_not_warped_are_seen_to_slide),
        cmocka_unit_test(the_feet_turn_to_the_travel_and_the_chest_keeps_its_heading),
        cmocka_unit_test(an_idle_a_clip_that_plays_once_and_a_weight_of_zero_are_left_alone),
        cmocka_unit_test(the_velocity_holds_with_a_states_speed_proportions_and_a_placement),
        cmocka_unit_test(the_cadence_follows_the_root_of_the_speed_at_any_step_size),
        cmocka_unit_test(a_speed_is_at_most_doubled_and_never_goes_backward),
        cmocka_unit_test(nothing_jumps_as_the_velocity_circles_and_passes_through_zero),
        cmocka_unit_test(the_warp_fades_with_its_state),
        cmocka_unit_test(the_bits_depend_on_neither_the_batch_nor_the_kernels_nor_a_pack),
        cmocka_unit_test(a_retargeted_graph_still_travels_at_the_velocity_on_planted_feet),
        cmocka_unit_test(a_second_stride_and_a_leg_without_a_foot_are_faults),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    snw_model_destroy(mannequin);
    return failures;
}
