// sinew graph: a graph's layers, states and transitions for Graphviz.
#include "common/cli.h"

// Inside a quoted label.
static void print_escaped(const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putchar('\\');
        if (*text == '&')
            fputs("&amp;", stdout);
        else
            putchar((unsigned char)*text < ' ' || *text == 0x7F ? ' ' : *text);
    }
}

static void print_end(const snw_transition_info *transition, int32_t state, const char *wildcard) {
    if (state == SNW_NONE)
        printf("%s_%d_%d", wildcard, transition->layer, transition->parent + 1);
    else
        printf("state_%d", state);
}

static void print_transition(const snw_transition_info *t) {
    if (t->from == SNW_NONE)
        fputs("    ", stdout), print_end(t, t->from, "any"), puts(" [label=\"any state\", shape=plaintext];");
    if (t->to == SNW_NONE)
        fputs("    ", stdout), print_end(t, t->to, "previous"), puts(" [label=\"previous state\", shape=plaintext];");
    fputs("    ", stdout), print_end(t, t->from, "any");
    fputs(" -> ", stdout), print_end(t, t->to, "previous");
    fputs(" [label=\"", stdout);
    if (t->when)
        print_escaped(t->when), fputs("\\n", stdout);
    if (t->at >= 0)
        printf("at %g\\n", (double)t->at);
    printf("%s %g s\"%s];\n", t->is_inertial ? "inertial" : "fade", (double)t->fade,
           t->is_inertial ? ", style=dashed" : "");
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

static int run(cli_context *cli) {
    snw_graph *graph = cli_load_graph(cli, cli->operand_count ? cli->operands[0] : NULL, NULL);
    if (!graph)
        return CLI_BAD_INPUT;
    puts("digraph sinew {\n  rankdir=LR;\n  node [shape=box, style=rounded];");
    for (int32_t layer = 0; layer < snw_graph_data(graph)->layer_count; layer++)
        print_layer(graph, layer);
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
