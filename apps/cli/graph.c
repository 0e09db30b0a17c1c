// sinew graph: a graph's layers, states and transitions for Graphviz.
#include "common/cli.h"

#include "sinew/graph_builder.h"

// Inside a quoted label. A control character is drawn as messages show it, as in \x01.
static void print_escaped(const char *text) {
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        bool is_c1_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
        if (is_c1_control)
            c++;
        if (is_c1_control || *c < ' ' || *c == 0x7F)
            printf("\\\\x%02x", *c);
        else if (*c == '"' || *c == '\\')
            printf("\\%c", *c);
        else if (*c == '&')
            fputs("&amp;", stdout);
        else
            putchar(*c);
    }
}

typedef struct dot_node {
    char id[48];
} dot_node;

// The node at one end of a transition. "*" and "@previous" are no states, so each machine that uses one gets a node for
// it, which is declared here. Graphviz does not mind if that happens again.
static dot_node declare_end(const snw_transition_info *transition, int32_t state, const char *wildcard) {
    dot_node node;
    if (state != SNW_NONE) {
        snprintf(node.id, sizeof node.id, "state_%d", state);
        return node;
    }
    snprintf(node.id, sizeof node.id, "%s_%d_%d", wildcard, transition->layer, transition->parent + 1);
    printf("    %s [label=\"%s state\", shape=plaintext];\n", node.id, wildcard);
    return node;
}

static void print_transition(const snw_transition_info *transition) {
    dot_node from = declare_end(transition, transition->from, "any");
    dot_node to = declare_end(transition, transition->to, "previous");
    printf("    %s -> %s [label=\"", from.id, to.id);
    if (transition->when) {
        print_escaped(transition->when);
        fputs("\\n", stdout);
    }
    if (transition->at >= 0)
        printf("at %g\\n", (double)transition->at);
    if (transition->is_inertial)
        printf("inertial %g s\", style=dashed];\n", (double)transition->fade);
    else
        printf("fade %g s\"];\n", (double)transition->fade);
}

static void print_layer(const snw_graph *graph, int32_t layer) {
    const snw_graph_info *info = snw_graph_data(graph);
    printf("  subgraph cluster_%d {\n    label=\"", layer);
    print_escaped(snw_graph_layer_name(graph, layer));
    puts("\";");
    for (int32_t s = 0; s < info->state_count; s++) {
        const snw_state_info *state = snw_graph_state_data(graph, s);
        if (state->layer != layer)
            continue;
        printf("    state_%d [label=\"", s);
        print_escaped(state->name);
        printf("\"%s];\n", state->is_start ? ", peripheries=2" : "");
        if (state->is_start && state->parent != SNW_NONE)
            printf("    state_%d -> state_%d [style=dotted, arrowhead=odiamond];\n", state->parent, s);
    }
    for (int32_t t = 0; t < info->transition_count; t++)
        if (snw_graph_transition_data(graph, t)->layer == layer)
            print_transition(snw_graph_transition_data(graph, t));
    puts("  }");
}

// The innermost state that a node is in.
static int32_t state_of_node(const snw_graph *graph, const snw_graph_record *node) {
    while (node->index == SNW_NONE)
        node = snw_graph_record_data(graph, node->parent);
    return node->index;
}

static void print_slot(const snw_graph *graph, int32_t id, const snw_graph_record *node) {
    printf("  slot_%d [label=\"slot ", id);
    print_escaped(node->node->slot);
    printf("\", shape=cds, style=solid];\n  slot_%d -> state_%d [style=dotted];\n", id, state_of_node(graph, node));
}

static void print_set(int32_t id, const snw_set_desc *set) {
    printf("  set_%d [label=\"set ", id);
    print_escaped(set->name);
    for (int32_t i = 0; i < set->swap_count; i++) {
        fputs("\\n", stdout);
        print_escaped(set->swaps[i].clip);
        fputs(": ", stdout);
        print_escaped(set->swaps[i].with);
    }
    puts("\", shape=note, style=solid];");
}

static void print_slots_and_sets(const snw_graph *graph) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        if (record->node && record->node->kind == SNW_NODE_SLOT)
            print_slot(graph, i, record);
        else if (record->set)
            print_set(i, record->set);
    }
}

static int run(cli_context *cli) {
    snw_graph *graph = cli_load_playable_graph(cli, cli_first_operand(cli, NULL));
    if (!graph)
        return CLI_BAD_INPUT;
    puts("digraph sinew {\n  rankdir=LR;\n  node [shape=box, style=rounded];");
    for (int32_t layer = 0; layer < snw_graph_data(graph)->layer_count; layer++)
        print_layer(graph, layer);
    print_slots_and_sets(graph);
    puts("}");
    snw_graph_destroy(graph);
    return CLI_OK;
}

const cli_command cli_graph = {
    .name = "graph",
    .operands = "[GRAPH]",
    .summary = "Print a graph's states and transitions for Graphviz",
    .details = "To see it: sinew graph hero.json | dot -Tpng -o hero.png",
    .most_operands = 1,
    .loads = true,
    .run = run,
};
