// Snapshots whose checksum is right, and whose instance is not one that an update could have left.
#include "graph/store/stored.h"

#include "graph/nodes/node.h"
#include "graph/update/step.h"

// The layer fades from "pick" to "outer", whose own machine fades from "line" to "pair". A command is waiting.
static void start_in_two_fades(void) {
    begin_graph();
    add_param(.name = "p", .value = {0.5f, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t pick = add_node(base, .name = "pick", .kind = SNW_NODE_SELECT, .x = "p");
    add_node(pick, .clip = "x");
    add_node(pick, .clip = "z");
    int32_t outer = add_node(base, .name = "outer", .kind = SNW_NODE_MACHINE);
    int32_t line = add_node(outer, .name = "line", .kind = SNW_NODE_BLEND1D, .x = "p");
    add_node(line, .at = {0, 0}, .clip = "x");
    add_node(line, .at = {1, 0}, .clip = "z");
    int32_t pair = add_node(outer, .name = "pair", .kind = SNW_NODE_LERP, .weight = SNW_PARAM("p"));
    add_node(pair, .clip = "one");
    add_node(pair, .clip = "up");
    int32_t large = add_node(outer, .name = "large", .kind = SNW_NODE_BLEND1D, .x = "p", .sync = SNW_NO);
    for (int32_t i = 0; i < 16; i++) // it makes the nested machine's fades costly
        add_node(large, .at = {(float)i, 0}, .clip = "zero");
    start();
    play("outer", 2);
    run(0.25f);
    play("outer/pair", 2);
    run(0.25f);
    play("pick", 1);
}

enum { INSTANCE_AT = SNW_ENVELOPE_SIZE + sizeof(uint64_t) }; // after the graph's fingerprint

static stored sound;
static stored damaged;

// The parts of the instance in `damaged`.
static struct {
    snw_animator animator;
    snw_instance_header *header;
    float *params;
    snw_layer_data *layer;
    snw_command *command;
    snw_fade_stack *top;
    snw_fade_stack *nested;
    snw_playhead *head; // of the blend space
    float *option;      // the weights of a child of the select, of the blend space and of the lerp
    float *point;
    float *second;
} part;

static float *second_share(const snw_fade_stack *stack, int32_t entry) {
    snw_playing playing = snw_playing_at(stage.graph, stack, entry);
    return snw_share_value(playing.state->root->children[1], playing.tree);
}

static void find_parts(void) {
    start_in_two_fades();
    store_snapshot(&sound);
    damaged = sound;
    const snw_graph *graph = stage.graph;
    snw_animator animator = {.graph = graph, .set = graph->sets[0], .bytes = damaged.bytes + INSTANCE_AT};
    part.animator = animator;
    part.header = snw_header(&animator);
    part.params = snw_params(&animator);
    part.layer = snw_layer_data_of(&animator, 0);
    part.command = snw_commands(&animator);
    part.top = snw_layer_stack(&animator, 0);
    part.nested = snw_first_nested(snw_current(graph, part.top)).stack;
    snw_playing line = snw_playing_at(graph, part.nested, 0);
    part.head = snw_playhead_in(snw_state_clocks(animator.set, line.state), line.tree);
    part.option = second_share(part.top, 0);
    part.point = second_share(part.nested, 0);
    part.second = second_share(part.nested, 1);
}

static snw_status restore_damaged(void) {
    reseal(&damaged);
    return snw_restore(stage.world, stage.hero, damaged.bytes, damaged.size, &stage.error);
}

static void expect_refusal(const char *damage) {
    if (restore_damaged() != SNW_ERROR_DATA)
        fail_msg("not refused: %s", damage);
    expect_text(stage.error.message, "malformed");
    store_snapshot(&damaged);
    expect_same_bytes(&damaged, &sound);
}

#define expect_refused(damage) ((void)(damage), expect_refusal(#damage))

TEST(a_change_that_leaves_a_possible_instance_is_taken) {
    find_parts();
    part.top->entries[1].elapsed = snw_ticks(1.5f);
    expect_ok(restore_damaged());
    expect_near(weight_of("outer"), 0.75, 1e-6);
}

TEST(a_wrong_header_layer_or_command_is_refused) {
    find_parts();
    expect_refused(part.header->speed = 2 * SNW_MAX_SPEED);
    expect_refused(part.header->motion.yaw = INFINITY);
    expect_refused(part.header->stacks_end += 8);
    expect_refused(part.header->is_new = true);
    expect_refused(part.header->command_count = 200);
    expect_refused(part.params[0] = NAN);
    expect_refused(part.layer->speed = NAN);
    expect_refused(part.layer->weight = 1.5f);
    expect_refused(part.layer->stack_at += 8);
    expect_refused(part.command->state = (int16_t)stage.graph->info.state_count);
    expect_refused(part.command->state = SNW_NONE);
    expect_refused(part.command->fade = -1);
    expect_refused(part.command->cause = SNW_CAUSE_TRANSITION);
}

TEST(a_wrong_stack_is_refused_at_any_depth) {
    find_parts();
    snw_fade_stack *const stacks[] = {part.top, part.nested};
    for (int32_t i = 0; i < COUNT(stacks); i++) {
        snw_fade_stack *stack = stacks[i];
        const int16_t foreign = stacks[1 - i]->entries[0].state;
        expect_refused(stack->count = 0);
        expect_refused(stack->count = SNW_MAX_FADES + 1);
        expect_refused(stack->rate.whole = SNW_FASTEST_RATE + 1);
        expect_refused(stack->is_backward = 2);
        expect_refused(stack->previous = foreign);
        expect_refused(stack->queued = foreign);
        expect_refused(stack->queued_fade = NAN);
        expect_refused(stack->cause = SNW_CAUSE_TRANSITION);
        expect_refused(stack->transition = 0);
        expect_refused(stack->hurry = SNW_HURRY_IN);
        expect_refused(stack->is_hurry_for_pool = true);
        expect_refused(stack->entries[0].state = foreign);
        expect_refused(stack->entries[1].fade = -1);
        expect_refused(stack->entries[1].elapsed = -1);
        expect_refused(snw_entry_set(&stack->entries[0], SNW_ENTRY_FROZEN));
        expect_refused(snw_entry_set(&stack->entries[0], SNW_ENTRY_WAITING));
        expect_refused(snw_entry_set(&stack->entries[1], SNW_ENTRY_INERTIAL));
        expect_refused(snw_entry_set(&stack->entries[1], SNW_ENTRY_WAITING)); // for a pool that is not marked as full
    }
}

TEST(a_wrong_clock_or_weight_is_refused) {
    find_parts();
    expect_refused(part.head->leader = 2);
    expect_refused(part.head->anchor = 2);
    expect_refused(part.head->is_backward = 2);
    expect_refused(part.head->rate.whole = SNW_FASTEST_RATE + 1);
    expect_refused(part.head->position = SNW_FARTHEST + 1);
    expect_refused(part.head->position = -SNW_FARTHEST - 1);
    expect_refused(*part.option = 0.5f);
    expect_refused(*part.point = -0.5f);
    expect_refused(*part.point = 7);
    expect_refused(*part.second = 1.5f);
}

TEST(any_wrong_bit_is_refused_or_gives_an_instance_that_plays) {
    find_parts();
    int32_t refused = 0;
    size_t bits = 8 * (size_t)part.header->stacks_end;
    for (size_t bit = 0; bit < bits; bit++) {
        damaged = sound;
        damaged.bytes[INSTANCE_AT + bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (restore_damaged() != SNW_OK) {
            refused++;
            continue;
        }
        snw_vec3 hips = run(0.1f);
        assert_true(snw_vec3_length(hips) < 2.01f); // no clip goes farther
    }
    assert_in_range(refused, 1, bits - 1);
}

static void fill_stack(snw_fade_stack *stack, const char *state, int32_t count) {
    while (stack->count < count) {
        snw_playing added = snw_add_entry(&part.animator, stack, &stage.graph->states[state_named(state)]);
        snw_start_entry(&part.animator, added, false, 0);
    }
}

static void add_a_fifth_entry(snw_hurry hurry, int64_t ticks_left) {
    fill_stack(part.nested, "outer/pair", SNW_MAX_FADES);
    snw_entry_set(snw_current_entry(part.nested), SNW_ENTRY_WAITING);
    part.nested->hurry = (uint8_t)hurry;
    part.nested->hurried = 1;
    part.nested->hurry_left = (uint32_t)ticks_left;
}

TEST(a_full_stack_must_be_about_to_make_room) {
    find_parts();
    expect_refused(add_a_fifth_entry(SNW_HURRY_NONE, 0));
    expect_refused(add_a_fifth_entry(SNW_HURRY_OUT, SNW_HURRY_TICKS + 1));
    add_a_fifth_entry(SNW_HURRY_OUT, SNW_HURRY_TICKS);
    expect_ok(restore_damaged());
}

static void enter_outer_again(int32_t nested_entries) {
    fill_stack(part.nested, "outer/pair", SNW_MOST_FADING);
    fill_stack(part.top, "outer", 3);
    fill_stack(snw_first_nested(snw_current(stage.graph, part.top)).stack, "outer/pair", nested_entries);
}

// The bytes would fit for now, but not once those entries had given way to larger states.
TEST(more_fades_than_the_pool_can_pay_for_are_refused) {
    find_parts();
    expect_refused(enter_outer_again(3));
    enter_outer_again(2);
    expect_ok(restore_damaged());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_that_leaves_a_possible_instance_is_taken),
        cmocka_unit_test(a_wrong_header_layer_or_command_is_refused),
        cmocka_unit_test(a_wrong_stack_is_refused_at_any_depth),
        cmocka_unit_test(a_wrong_clock_or_weight_is_refused),
        cmocka_unit_test(any_wrong_bit_is_refused_or_gives_an_instance_that_plays),
        cmocka_unit_test(a_full_stack_must_be_about_to_make_room),
        cmocka_unit_test(more_fades_than_the_pool_can_pay_for_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
