// Snapshots whose checksum is right, and whose instance is not one that an update could have left.
#include "graph/store/stored.h"

#include "graph/nodes/node.h"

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
    snw_animator animator = {.graph = graph, .set = graph->own_clips, .bytes = damaged.bytes + INSTANCE_AT};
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
    expect_refused(part.command->state = 4);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_that_leaves_a_possible_instance_is_taken),
        cmocka_unit_test(a_wrong_header_layer_or_command_is_refused),
        cmocka_unit_test(a_wrong_stack_is_refused_at_any_depth),
        cmocka_unit_test(a_wrong_clock_or_weight_is_refused),
        cmocka_unit_test(any_wrong_bit_is_refused_or_gives_an_instance_that_plays),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
