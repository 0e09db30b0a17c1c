// Random bodies on random rigs. Every way to a body's matrices must agree with the plain arithmetic, and with the
// others.
#include "world/proportioned.h"

#include "pose/anatomy.h"
#include "support/bipeds.h"

enum { MOST_JOINTS = 40, CROWD = 21, BODIES = 5 };

static const char *const body_names[BODIES] = {"a", "b", "c", "d", "e"};
static snw_joint_proportions bodies[BODIES][MOST_JOINTS];
static snw_instance crowd[CROWD];

typedef struct picture {
    snw_matrix joints[CROWD * MOST_JOINTS];
    snw_matrix previous[CROWD * MOST_JOINTS];
    snw_matrix sockets[CROWD];
    snw_box bounds[CROWD];
} picture;

static const snw_skeleton *skeleton_on_stage(void) {
    return snw_model_data(snw_graph_data(stage.graph)->model)->skeleton;
}

// Odd seeds give a biped that walks, and even ones a tree with scaled and mirrored joints.
static void build_rig(uint64_t seed, bool has_modifiers) {
    biped b;
    if (seed % 2)
        make_biped(&b, (biped_style){.convention = (int)(seed % CONVENTIONS), .axes_seed = seed, .twist_joints = true});
    snw_skeleton *skeleton = seed % 2 ? b.skeleton : make_random_skeleton(&(uint64_t){seed}, 35, SNW_KERNELS_BEST);
    begin_graph_of_clip(seed % 2 ? make_walk(&b, true) : make_random_clip(&(uint64_t){seed}, skeleton, 1), NULL);
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    const char *tip = rig->joints[rig->joint_count - 1].name;
    add_socket(.name = "tip", .joint = tip, .translation = {0.1f, 0.2f, 0.3f});
    if (has_modifiers)
        add_modifier(.kind = SNW_MODIFIER_AIM, .joints = &tip, .joint_count = 1, .target = SNW_LITERAL(3, 2, 1));
    snw_skeleton_destroy(skeleton);
    start_in(NULL);
}

static void set_random_body(int32_t body, uint64_t *seed) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton_on_stage());
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_joint_proportions *own = &bodies[body][j];
        own->joint = rig->joints[j].name;
        own->length = random_between(seed, 0.6f, 1.6f);
        own->width = random_between(seed, 0.6f, 1.6f);
        own->size = random_below(seed, 4) ? 1 : random_between(seed, 0.8f, 1.25f);
    }
    expect_ok(snw_world_set_proportions(stage.world, stage.graph,
                                        SNW_DESC(snw_proportions_desc, .name = body_names[body], .joints = bodies[body],
                                                 .joint_count = rig->joint_count),
                                        &stage.error));
}

// Every sixth has no body.
static int32_t body_of(int32_t i) {
    return i % (BODIES + 1) - 1;
}

static void start_crowd(const snw_world_desc *desc, uint64_t seed) {
    start_in(desc);
    for (int32_t body = 0; body < BODIES; body++)
        set_random_body(body, &seed);
    for (int32_t i = 0; i < CROWD; i++) {
        crowd[i] = i == 0 ? stage.hero : snw_spawn(stage.world, stage.graph, NULL);
        expect_ok(snw_set_speed(stage.world, crowd[i], SNW_ALL_LAYERS, 1 + 0.1f * (float)i));
        if (body_of(i) != SNW_NONE)
            use_proportions(crowd[i], body_names[body_of(i)]);
    }
    expect_ok(snw_world_update(stage.world, 0.3f));
}

static void take_picture(picture *out, snw_frame_desc desc) {
    memset(out, 0, sizeof *out);
    desc.size = sizeof desc;
    desc.joints = out->joints;
    desc.joint_capacity = COUNT(out->joints);
    desc.sockets = out->sockets;
    desc.socket_capacity = CROWD;
    desc.bounds = out->bounds;
    desc.bounds_capacity = CROWD;
    expect_ok(snw_world_evaluate_frame(stage.world, &desc));
}

static snw_matrix stretch_of(snw_vec3 axis, snw_joint_proportions given) {
    const float a[3] = {axis.x, axis.y, axis.z};
    snw_matrix stretch = {0};
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            stretch.m[r][c] = (r == c ? given.width : 0) + (given.length - given.width) * a[r] * a[c];
    return stretch;
}

static void expect_plain_arithmetic(const picture *seen, int32_t i, const snw_vec3 *axes) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton_on_stage());
    for (int32_t b = 0; b < rig->bind_count; b++) {
        int32_t joint = rig->binds[b].joint;
        snw_matrix want = model_of(crowd[i], joint);
        if (body_of(i) != SNW_NONE) {
            snw_matrix stretch = stretch_of(axes[joint], bodies[body_of(i)][joint]);
            want = snw_matrix_mul(&want, &stretch);
        }
        want = snw_matrix_mul(&want, &rig->binds[b].inverse_bind);
        expect_same_matrix(&seen->joints[i * rig->bind_count + b], &want, 2e-4);
    }
    snw_matrix socket;
    expect_ok(snw_get_socket(stage.world, crowd[i], 0, &socket));
    expect_same_matrix(&seen->sockets[i], &socket, 2e-4);
}

static void expect_within(snw_box inner, snw_box outer) {
    assert_true(inner.min.x >= outer.min.x && inner.min.y >= outer.min.y && inner.min.z >= outer.min.z);
    assert_true(inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z);
}

static void leave_pose(void *user, snw_instance instance, snw_pose *pose) {
    (void)user;
    (void)instance;
    (void)pose;
}

TEST(the_buffer_holds_each_joint_stretched_with_or_without_a_hook) {
    static picture seen;
    for (uint64_t seed = 0; seed < 8; seed++) {
        build_rig(seed, seed >= 4);
        start_crowd(SNW_DESC(snw_world_desc, .hook = leave_pose), seed);
        for (int32_t i = 0; i < CROWD; i += 4)
            expect_ok(snw_set_hooked(stage.world, crowd[i], true));
        take_picture(&seen, (snw_frame_desc){0});
        snw_arena arena = snw_arena_make(NULL);
        snw_anatomy anatomy = snw_find_anatomy(skeleton_on_stage(), &arena);
        const int32_t joints[] = {3, snw_skeleton_data(skeleton_on_stage())->joint_count - 1};
        snw_matrix many[CROWD][2];
        expect_ok(snw_get_many_joints(stage.world, crowd, CROWD, joints, 2, many[0]));
        for (int32_t i = 0; i < CROWD; i++) {
            expect_plain_arithmetic(&seen, i, anatomy.axes);
            expect_within(seen.bounds[i], proportions_of(crowd[i]).bounds);
            const snw_matrix alone[] = {model_of(crowd[i], joints[0]), model_of(crowd[i], joints[1])};
            assert_memory_equal(many[i], alone, sizeof alone);
        }
        snw_arena_free(&arena);
    }
}

static void vary_detail(uint8_t interval) {
    for (int32_t i = 0; i < CROWD; i++)
        expect_ok(
            snw_set_detail(stage.world, crowd[i], (snw_detail){.joint_level = (uint8_t)(i % 3), .interval = interval}));
}

TEST(a_body_has_the_same_bits_on_any_kernels_and_in_any_company) {
    static picture first, other;
    for (uint64_t seed = 0; seed < 4; seed++) {
        build_rig(seed, seed >= 2);
        start_crowd(NULL, seed);
        vary_detail(0);
        take_picture(&first, (snw_frame_desc){0});
        start_crowd(SNW_DESC(snw_world_desc, .kernels = SNW_KERNELS_PLAIN), seed);
        vary_detail(0);
        take_picture(&other, (snw_frame_desc){.stores = SNW_STORE_STREAM});
        assert_memory_equal(&first, &other, sizeof first);

        size_t count = (size_t)snw_skeleton_data(skeleton_on_stage())->bind_count;
        for (size_t shown = 0; shown < CROWD; shown++) {
            for (size_t i = 0; i < CROWD; i++)
                expect_ok(snw_set_visible(stage.world, crowd[i], i == shown));
            take_picture(&other, (snw_frame_desc){0});
            assert_memory_equal(other.joints, &first.joints[shown * count], count * sizeof(snw_matrix));
        }
    }
}

TEST(a_kept_pose_is_replayed_until_its_body_changes) {
    static picture first, again;
    for (uint64_t seed = 0; seed < 4; seed++) {
        build_rig(seed, seed >= 2);
        start_crowd(SNW_DESC(snw_world_desc, .keep_matrices = true), seed);
        vary_detail(200);
        take_picture(&first, (snw_frame_desc){0});
        expect_ok(snw_world_set_capacity(stage.world, stage.graph, CROWD, NULL));
        take_picture(&again, (snw_frame_desc){0});
        assert_int_equal(snw_world_counters(stage.world)->posed, 0);
        assert_memory_equal(&first, &again, sizeof first);

        set_random_body(1, &(uint64_t){99});
        use_proportions(crowd[0], "a");
        use_proportions(crowd[1], "default");
        take_picture(&first, (snw_frame_desc){.previous_joints = first.previous});
        assert_int_equal(snw_world_counters(stage.world)->posed, 2 + 4);
        assert_memory_equal(first.previous, first.joints, sizeof first.joints);
        vary_detail(0);
        take_picture(&again, (snw_frame_desc){0});
        assert_memory_equal(first.joints, again.joints, sizeof first.joints);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_buffer_holds_each_joint_stretched_with_or_without_a_hook),
        cmocka_unit_test(a_body_has_the_same_bits_on_any_kernels_and_in_any_company),
        cmocka_unit_test(a_kept_pose_is_replayed_until_its_body_changes),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
