// A node that plays its children in a random order. It is a machine whose states they are, and which goes on to another
// after each cycle. graph/update/choice.c makes the choices.
#include "graph/compile/compiler.h"
#include "graph/update/emit.h"

// An option without a name is called by its index. NULL if memory runs out.
static const char *option_name(snw_arena *arena, const snw_node *option, int32_t index) {
    if (option->record->node.name)
        return option->record->node.name;
    char digits[16];
    snw_format(digits, sizeof digits, "%d", index);
    return snw_arena_string(arena, digits);
}

static void compile_random(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_graph *graph = builder->graph;
    const snw_record *record = node->record;
    snw_check_range(builder, record->node.fade, (snw_value_range){0, SNW_MAX_STEP_SECONDS}, record, "fade");
    if (node->child_count == 0)
        snw_fault(&builder->faults, record, "random", "it needs at least one option");
    snw_machine *machine = snw_add_machine(builder, node, context);
    if (!machine)
        return;
    if (node->child_count > 1) {
        machine->choice = graph->chooser_count;
        machine->waits_for_a_phase = true;
        SNW_APPEND(builder, graph->choosers, graph->chooser_count, machine);
    }
    for (int32_t i = 0; i < node->child_count && !snw_is_out_of_memory(builder); i++) {
        snw_node *option = node->children[i];
        const char *name = option_name(&graph->arena, option, i);
        snw_node_context inside = *context;
        if (name && snw_add_state(builder, machine, option, name, &inside))
            snw_compile_node(builder, option, &inside);
    }
    if (machine->state_count > 0 && !snw_is_out_of_memory(builder))
        snw_choose_start(machine, 0);
}

const snw_node_type snw_random_node =
    SNW_NODE_TYPE(.compile = compile_random, .enter = NULL, .weigh = NULL, .phase_child = NULL,
                  .emit = snw_emit_machine, .held_poses = snw_machine_held_poses, .is_valid = NULL, .stream = NULL,
                  .pack_version = SNW_GRAPH_V3);
