// A graph's records form trees, in which a parent always comes before its children.
#include "viewer/model/diagram.h"

#include <stdio.h>
#include <string.h>

bool record_is_machine(const snw_graph_record *record) {
    if (record->node)
        return record->node->kind == SNW_NODE_MACHINE || record->node->kind == SNW_NODE_RANDOM;
    return record->layer != NULL;
}

bool record_is_match(const snw_graph_record *record) {
    return record->node && record->node->kind == SNW_NODE_MATCH;
}

int32_t record_next_child(const snw_graph *graph, int32_t parent, int32_t previous) {
    for (int32_t i = previous + 1; i < snw_graph_data(graph)->record_count; i++)
        if (snw_graph_record_data(graph, i)->parent == parent)
            return i;
    return SNW_NONE;
}

int32_t record_of(const snw_graph *graph, snw_record_kind kind, int32_t index) {
    for (int32_t i = 0; index >= 0 && i < snw_graph_data(graph)->record_count; i++)
        if (snw_graph_record_data(graph, i)->kind == kind && snw_graph_record_data(graph, i)->index == index)
            return i;
    return SNW_NONE;
}

int32_t record_state_above(const snw_graph *graph, int32_t record) {
    for (; record != SNW_NONE; record = snw_graph_record_data(graph, record)->parent)
        if (snw_graph_record_data(graph, record)->node && snw_graph_record_data(graph, record)->index != SNW_NONE)
            break;
    return record;
}

static bool are_same_names(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool are_alike(const snw_graph_record *a, const snw_graph_record *b) {
    if (a->layer && b->layer)
        return are_same_names(a->layer->name, b->layer->name);
    if (a->node && b->node)
        return are_same_names(a->node->name, b->node->name);
    return a->transition && b->transition && are_same_names(a->transition->from, b->transition->from) &&
           are_same_names(a->transition->to, b->transition->to);
}

// Among several that are alike, it goes by their order.
int32_t record_counterpart(const snw_graph *old, int32_t record, const snw_graph *fresh) {
    if (record == SNW_NONE)
        return SNW_NONE;
    const snw_graph_record *wanted = snw_graph_record_data(old, record);
    int32_t parent = record_counterpart(old, wanted->parent, fresh);
    if (parent == SNW_NONE && wanted->parent != SNW_NONE)
        return SNW_NONE;
    int32_t earlier = 0;
    for (int32_t i = wanted->parent + 1; i < record; i++)
        earlier +=
            snw_graph_record_data(old, i)->parent == wanted->parent && are_alike(snw_graph_record_data(old, i), wanted);
    for (int32_t i = record_next_child(fresh, parent, parent); i != SNW_NONE; i = record_next_child(fresh, parent, i))
        if (are_alike(snw_graph_record_data(fresh, i), wanted) && earlier-- == 0)
            return i;
    return SNW_NONE;
}

int32_t machine_states(const snw_graph *graph, int32_t machine, int32_t *first) {
    int32_t count = 0;
    *first = SNW_NONE;
    for (int32_t i = record_next_child(graph, machine, machine); i != SNW_NONE;
         i = record_next_child(graph, machine, i))
        if (snw_graph_record_data(graph, i)->node && count++ == 0)
            *first = snw_graph_record_data(graph, i)->index;
    return count;
}

bool machine_is_large(const snw_graph *graph, int32_t machine) {
    int32_t first;
    int32_t transitions = 0;
    for (int32_t i = record_next_child(graph, machine, machine); i != SNW_NONE;
         i = record_next_child(graph, machine, i))
        transitions += snw_graph_record_data(graph, i)->transition != NULL;
    return transitions > DIAGRAM_READABLE || machine_states(graph, machine, &first) > DIAGRAM_READABLE;
}

const char *state_own_name(const snw_graph *graph, int32_t state) {
    const snw_state_info *info = snw_graph_state_data(graph, state);
    if (!info)
        return "";
    const snw_state_info *outer = snw_graph_state_data(graph, info->parent);
    size_t skipped = outer ? strlen(outer->name) + strlen("/") : 0;
    return skipped < strlen(info->name) ? info->name + skipped : info->name;
}

static const char *kind_name(const snw_node_desc *node) {
    switch (node->kind) {
    case SNW_NODE_LERP:
        return "lerp";
    case SNW_NODE_ADD:
        return "add";
    case SNW_NODE_CUSTOM:
        return node->op;
    case SNW_NODE_MACHINE:
        return "machine";
    case SNW_NODE_RANDOM:
        return "random";
    case SNW_NODE_MATCH:
        return "motion matching";
    case SNW_NODE_EMPTY:
    case SNW_NODE_CLIP: // these five have more to say
    case SNW_NODE_BLEND1D:
    case SNW_NODE_BLEND2D:
    case SNW_NODE_SELECT:
    case SNW_NODE_SLOT:
        break;
    }
    return "nothing";
}

void describe_node(const snw_node_desc *node, char *out, size_t size) {
    if (node->clip)
        snprintf(out, size, "%s%s", node->clip, node->playback == SNW_ONCE ? ", once" : "");
    else if (node->kind == SNW_NODE_BLEND1D)
        snprintf(out, size, "blend: %s", node->x);
    else if (node->kind == SNW_NODE_BLEND2D)
        snprintf(out, size, "blend: %s, %s", node->x, node->y);
    else if (node->kind == SNW_NODE_SELECT)
        snprintf(out, size, "select: %s", node->x);
    else if (node->kind == SNW_NODE_SLOT)
        snprintf(out, size, "slot: %s", node->slot);
    else
        snprintf(out, size, "%s", kind_name(node));
}
