// Reading a graph back as the calls that made it.
#include "graph/store/stored.h"

// Where the parts below are among the records. The stage's five clips come first.
enum { GOAL = 6, MASK = 8, BASE, LERP, INNER = 12, INNER_RULE = 15, UPPER = 18, LIMB = 20, CHAIN, GRIP = 25 };

static void add_layers(void) {
    int32_t base = add_layer(.name = "base", .start = "mix");
    int32_t lerp = add_node(base, .name = "mix", .kind = SNW_NODE_LERP, .weight = SNW_PARAM("w"), .mask = "arm");
    add_node(lerp, .clip = "x", .playback = SNW_PING_PONG, .speed = SNW_LITERAL(2, 0, 0));
    int32_t inner = add_node(lerp, .kind = SNW_NODE_MACHINE, .start = "two");
    add_node(inner, .name = "one", .clip = "one");
    add_node(inner, .name = "two", .clip = "z");
    add_transition(inner, .from = "two", .to = "one", .when = "w > 0.1", .at = SNW_LITERAL(0.25f, 0, 0), .fade = 0.5f,
                   .offset = 0.125f, .curve = SNW_CURVE_SMOOTH, .sync = true);
    int32_t pick = add_node(base, .name = "pick", .kind = SNW_NODE_SELECT, .x = "w");
    add_node(pick, .clip = "walk");
    int32_t upper = add_layer(.name = "upper", .mask = "arm", .weight = SNW_LITERAL(0.5f, 0, 0), .in_model_space = true,
                              .root_motion = SNW_YES);
    add_node(upper, .name = "up", .clip = "up");
}

static void add_modifiers(void) {
    static const char *const arm[] = {"Arm", "Forearm", "Hand"};
    static const char *const leg[] = {"Hips", "Leg", "Shin", "Foot"};
    static const char *const neck[] = {"Spine", "Head"};
    static const snw_joint_limit limits[] = {{.swing = 0.5f}, {.twist = 0.25f}};
    add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3, .target = SNW_PARAM("goal"),
                 .pole = SNW_LITERAL(0, 0, -1), .softness = 0.125f, .keep_end_rotation = true);
    add_modifier(.kind = SNW_MODIFIER_CHAIN, .joints = neck, .joint_count = 2, .target = SNW_LITERAL(0.1f, 1.5f, 0),
                 .limits = limits, .limit_count = 2, .iterations = 7);
    add_modifier(.kind = SNW_MODIFIER_AIM, .joints = neck, .joint_count = 2, .target = SNW_PARAM("goal"),
                 .max_angle = 1);
    add_modifier(.kind = SNW_MODIFIER_SPRING, .joints = arm, .joint_count = 3, .frequency = 3, .gravity = {0, -1, 0});
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = leg, .joint_count = 4, .max_step = 0.25f, .never_lock = true);
}

static void build_with_every_kind_of_part(void) {
    static const snw_mask_entry entries[] = {{.name = "Hips", .weight = 0.5f},
                                             {.name = "Arm", .weight = 1, .feather = 2}};
    begin_graph();
    add_param(.name = "w", .value = {0.25f, 0, 0}, .smoothing = 0.5f);
    add_param(.name = "goal", .type = SNW_PARAM_VEC3, .value = {0.5f, 1.25f, 0.25f});
    add_clip(.name = "walk", .to = {0, 0, 2}, .seconds = 2, .moves_root = true);
    snw_graph_add_mask(stage.builder,
                       SNW_DESC(snw_graph_mask_desc, .name = "arm", .entries = entries, .entry_count = 2));
    add_layers();
    add_modifiers();
    add_socket(.where = "props[0]", .name = "grip", .joint = "Hand", .translation = {0.125f, 0, 0},
               .rotation = {0, 1, 0, 0});
    expect_made(build(), &stage.error);
}

static void replace_graph(snw_graph *graph) {
    expect_made(graph, &stage.error);
    snw_graph_destroy(stage.graph);
    stage.graph = graph;
}

static void pass_through_a_pack(void) {
    stored pack;
    store_pack(&pack);
    replace_graph(snw_graph_unpack(pack.bytes, pack.size, NULL, &stage.error));
}

static const snw_graph_record *record_of_kind(int32_t index, snw_record_kind kind) {
    const snw_graph_record *record = snw_graph_record_data(stage.graph, index);
    assert_non_null(record);
    assert_int_equal(record->kind, kind);
    return record;
}

static void expect_nodes(void) {
    const snw_graph_record *lerp = record_of_kind(LERP, SNW_RECORD_NODE);
    assert_true(lerp->parent == BASE && lerp->index == state_named("mix") && lerp->node->kind == SNW_NODE_LERP);
    assert_string_equal(lerp->node->weight.param, "w");
    assert_string_equal(lerp->node->mask, "arm");
    assert_null(lerp->layer);

    const snw_graph_record *swing = record_of_kind(LERP + 1, SNW_RECORD_NODE);
    assert_true(swing->parent == LERP && swing->index == SNW_NONE);
    assert_true(swing->node->playback == SNW_PING_PONG && swing->node->speed.literal.x == 2);
    assert_string_equal(swing->node->clip, "x");
    assert_string_equal(record_of_kind(INNER, SNW_RECORD_NODE)->node->start, "two");
    assert_int_equal(record_of_kind(INNER + 2, SNW_RECORD_NODE)->index, state_named("mix/two"));

    const snw_graph_record *rule = record_of_kind(INNER_RULE, SNW_RECORD_TRANSITION);
    assert_true(rule->parent == INNER && rule->index == 0);
    assert_true(rule->transition->offset == 0.125f && rule->transition->sync);
    assert_int_equal(rule->transition->curve, SNW_CURVE_SMOOTH);
    assert_string_equal(rule->transition->when, "w > 0.1");

    const snw_graph_record *upper = record_of_kind(UPPER, SNW_RECORD_LAYER);
    assert_true(upper->parent == SNW_NONE && upper->index == 1);
    assert_true(upper->layer->in_model_space && upper->layer->root_motion == SNW_YES);
}

static void expect_masks_modifiers_and_sockets(void) {
    const snw_graph_mask_desc *mask = record_of_kind(MASK, SNW_RECORD_MASK)->mask;
    assert_true(mask->entry_count == 2 && mask->entries[0].weight == 0.5f && mask->entries[1].feather == 2);
    assert_string_equal(mask->entries[1].name, "Arm");

    const snw_modifier_desc *limb = record_of_kind(LIMB, SNW_RECORD_MODIFIER)->modifier;
    assert_true(limb->joint_count == 3 && limb->softness == 0.125f && limb->keep_end_rotation);
    assert_string_equal(limb->joints[2], "Hand");
    assert_string_equal(limb->target.param, "goal");
    expect_point(limb->pole.literal, 0, 0, -1, 0);
    const snw_modifier_desc *chain = record_of_kind(CHAIN, SNW_RECORD_MODIFIER)->modifier;
    assert_true(chain->iterations == 7 && chain->limit_count == 2 && chain->limits[1].twist == 0.25f);
    const snw_modifier_desc *feet = record_of_kind(GRIP - 1, SNW_RECORD_MODIFIER)->modifier;
    assert_true(feet->kind == SNW_MODIFIER_FEET && feet->max_step == 0.25f && feet->never_lock);

    const snw_graph_record *grip = record_of_kind(GRIP, SNW_RECORD_SOCKET);
    assert_true(grip->index == 0 && grip->socket->translation.x == 0.125f && grip->socket->rotation.y == 1);
    assert_string_equal(grip->socket->joint, "Hand");
}

static void expect_every_part(void) {
    assert_int_equal(snw_graph_data(stage.graph)->record_count, GRIP + 1);
    assert_null(snw_graph_record_data(stage.graph, GRIP + 1));
    assert_null(snw_graph_record_data(stage.graph, -1));
    const snw_graph_record *goal = record_of_kind(GOAL, SNW_RECORD_PARAM);
    assert_int_equal(goal->index, 1);
    expect_point(goal->param->value, 0.5f, 1.25f, 0.25f, 0);
    const snw_graph_record *walk = record_of_kind(GOAL + 1, SNW_RECORD_CLIP);
    assert_ptr_equal(walk->clip->clip, snw_model_data(snw_graph_data(stage.graph)->model)->clips[walk->index]);
    assert_string_equal(walk->clip->root_motion, "Hips");
    expect_nodes();
    expect_masks_modifiers_and_sockets();
}

TEST(every_part_reads_back_as_it_was_given_and_a_pack_forgets_only_where_it_was) {
    build_with_every_kind_of_part();
    expect_every_part();
    assert_string_equal(record_of_kind(GRIP, SNW_RECORD_SOCKET)->socket->where, "props[0]");
    pass_through_a_pack();
    expect_every_part();
    assert_null(record_of_kind(GRIP, SNW_RECORD_SOCKET)->socket->where);
}

static snw_graph *rebuild(const snw_graph *graph) {
    const snw_graph_info *info = snw_graph_data(graph);
    snw_graph_builder *builder = snw_graph_builder_create(info->model, NULL, &stage.error);
    for (int32_t i = 0; i < info->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        if (record->param)
            snw_graph_add_param(builder, record->param);
        if (record->clip)
            snw_graph_add_clip(builder, record->clip);
        if (record->mask)
            snw_graph_add_mask(builder, record->mask);
        if (record->layer)
            assert_int_equal(snw_graph_add_layer(builder, record->layer), i);
        if (record->node)
            assert_int_equal(snw_graph_add_node(builder, record->parent, record->node), i);
        if (record->transition)
            snw_graph_add_transition(builder, record->parent, record->transition);
        if (record->modifier)
            snw_graph_add_modifier(builder, record->modifier);
        if (record->socket)
            snw_graph_add_socket(builder, record->socket);
    }
    return snw_graph_build(builder, &stage.error);
}

static void play_for_a_while(void) {
    start();
    run_in_steps(0.75f, 3);
    play("pick", 1);
    run(0.5f);
}

TEST(making_the_calls_again_gives_the_same_pack_and_the_same_poses) {
    build_with_every_kind_of_part();
    stored want, got;
    store_pack(&want);
    play_for_a_while();
    const test_stage first = stage;
    uint64_t fingerprint = snw_graph_data(stage.graph)->fingerprint;

    for (int32_t round = 0; round < 2; round++) { // from the builder's graph, and then from a pack's
        replace_graph(rebuild(stage.graph));
        store_pack(&got);
        expect_same_bytes(&got, &want);
        assert_true(snw_graph_data(stage.graph)->fingerprint == fingerprint);
        play_for_a_while();
        assert_memory_equal(stage.joints, first.joints, sizeof first.joints);
        assert_memory_equal(&stage.motion, &first.motion, sizeof first.motion);
        pass_through_a_pack();
    }
}

TEST(the_builder_keeps_its_own_copies_of_names_and_lists) {
    char joint[] = "Arm";
    begin_graph();
    add_mask("arm", joint, 1);
    joint[0] = 'x';
    add_node(add_layer(.name = "base", .mask = "arm"), .name = "a");
    expect_made(build(), &stage.error);
    assert_string_equal(record_of_kind(5, SNW_RECORD_MASK)->mask->entries[0].name, "Arm");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_reads_back_as_it_was_given_and_a_pack_forgets_only_where_it_was),
        cmocka_unit_test(making_the_calls_again_gives_the_same_pack_and_the_same_poses),
        cmocka_unit_test(the_builder_keeps_its_own_copies_of_names_and_lists),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
