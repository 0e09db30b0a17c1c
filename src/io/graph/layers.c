// Layers, state machines and nodes.
#include "io/graph/reader.h"

#include "sinew/limits.h"

#include <string.h>

// By snw_node_kind: the key that makes a node that kind, and then the others that it may have.
static const char *const node_keys[][2] = {
    {"", "clip blend1d blend2d lerp add op machine"},
    {"clip", "clip loop"},
    {"blend1d", "blend1d points"},
    {"blend2d", "blend2d points"},
    {"lerp", "lerp weight mask"},
    {"add", "add weight mask"},
    {"op", "op inputs weight mask"},
    {"machine", "machine"},
};

static void read_node(snw_graph_reader *r, snw_item item, int32_t parent, const char *name, size_t dimensions,
                      int32_t depth);

static void read_transition(snw_graph_reader *r, snw_item item, int32_t parent) {
    if (!snw_item_object(r, item, "from to when at fade curve mode sync offset"))
        return;
    snw_transition_desc desc = {.size = sizeof desc, .where = item.path};
    desc.from = snw_item_string(r, snw_item_member(r, item, "from"));
    desc.to = snw_item_string(r, snw_item_member(r, item, "to"));
    desc.when = snw_item_string(r, snw_item_member(r, item, "when"));
    desc.at = snw_item_value(r, snw_item_member(r, item, "at"), 1);
    desc.fade = snw_item_number(r, snw_item_member(r, item, "fade"), 0);
    desc.offset = snw_item_number(r, snw_item_member(r, item, "offset"), 0);
    desc.curve = (snw_curve)snw_item_word(r, snw_item_member(r, item, "curve"), "linear smooth");
    desc.is_inertial = snw_item_word(r, snw_item_member(r, item, "mode"), "fade inertial");
    desc.sync = snw_item_bool(r, snw_item_member(r, item, "sync"), false);
    snw_graph_add_transition(r->builder, parent, &desc);
}

static void read_machine(snw_graph_reader *r, snw_item machine, int32_t parent, int32_t depth) {
    snw_item states = snw_item_member(r, machine, "states"), transitions = snw_item_member(r, machine, "transitions");
    for (void *at = snw_item_object(r, states, NULL) ? json_object_iter(states.json) : NULL; at;
         at = json_object_iter_next(states.json, at)) {
        const char *name = json_object_iter_key(at);
        read_node(r, snw_item_member(r, states, name), parent, name, 0, depth + 1);
    }
    for (size_t i = 0, count = snw_item_array(r, transitions); i < count; i++)
        read_transition(r, snw_item_element(r, transitions, i), parent);
}

enum { MOST_KEY_BYTES = 200 };

static void append_keys(char keys[MOST_KEY_BYTES], const char *more) {
    size_t length = strlen(keys);
    snw_format(keys + length, MOST_KEY_BYTES - length, "%s%s", length ? " " : "", more);
}

// Also lists the keys that the node may have. Those of a second kind are among them, as that is a fault already.
static snw_node_kind find_kind(snw_graph_reader *r, snw_item item, bool is_point, char keys[MOST_KEY_BYTES]) {
    snw_node_kind kind = SNW_NODE_EMPTY;
    for (int32_t k = SNW_NODE_CLIP; k <= SNW_NODE_MACHINE; k++) {
        if (!json_object_get(item.json, node_keys[k][0]))
            continue;
        append_keys(keys, node_keys[k][1]);
        if (kind != SNW_NODE_EMPTY)
            snw_item_fault(r, item, "a node has \"%s\" or \"%s\", not both", node_keys[kind][0], node_keys[k][0]);
        else
            kind = (snw_node_kind)k;
    }
    if (kind == SNW_NODE_EMPTY)
        append_keys(keys, node_keys[kind][1]);
    append_keys(keys, is_point ? "speed sync at" : "speed sync");
    return kind;
}

// `own` is the member that gives the node its kind.
static void read_kind(snw_graph_reader *r, snw_item item, snw_item own, snw_node_desc *desc) {
    if (desc->kind == SNW_NODE_CLIP) {
        snw_item loop = snw_item_member(r, item, "loop");
        desc->clip = snw_item_string(r, own);
        desc->kind = desc->clip ? SNW_NODE_CLIP : SNW_NODE_EMPTY;
        if (json_is_string(loop.json))
            desc->playback = (snw_playback)(SNW_PING_PONG + snw_item_word(r, loop, "ping_pong"));
        else
            desc->playback = snw_item_bool(r, loop, true) ? SNW_LOOP : SNW_ONCE;
    } else if (desc->kind == SNW_NODE_BLEND1D) {
        desc->x = snw_item_string(r, own);
    } else if (desc->kind == SNW_NODE_BLEND2D && json_array_size(own.json) == 2) {
        desc->x = snw_item_string(r, snw_item_element(r, own, 0));
        desc->y = snw_item_string(r, snw_item_element(r, own, 1));
    } else if (desc->kind == SNW_NODE_MACHINE) {
        snw_item_object(r, own, "start states transitions");
        desc->start = snw_item_string(r, snw_item_member(r, own, "start"));
    } else if (desc->kind >= SNW_NODE_LERP) {
        desc->op = desc->kind == SNW_NODE_CUSTOM ? snw_item_string(r, own) : NULL;
        desc->weight = snw_item_value(r, snw_item_member(r, item, "weight"), 1);
        desc->mask = snw_item_string(r, snw_item_member(r, item, "mask"));
    }
}

// `dimensions` are those of the blend space that the node is a point of.
static void read_node(snw_graph_reader *r, snw_item item, int32_t parent, const char *name, size_t dimensions,
                      int32_t depth) {
    char keys[MOST_KEY_BYTES] = "";
    snw_node_kind kind = find_kind(r, item, dimensions > 0, keys);
    snw_node_desc desc = {.size = sizeof desc, .where = item.path, .name = name, .kind = kind};
    snw_item own = snw_item_member(r, item, node_keys[kind][0]);
    if (snw_item_object(r, item, keys)) {
        read_kind(r, item, own, &desc);
        desc.speed = snw_item_value(r, snw_item_member(r, item, "speed"), 1);
        desc.sync = snw_item_choice(r, snw_item_member(r, item, "sync"));
        if (dimensions == 1)
            desc.at[0] = snw_item_number(r, snw_item_required(r, item, "at"), 0);
        else if (dimensions == 2)
            snw_item_numbers(r, snw_item_required(r, item, "at"), 2, desc.at);
    }
    int32_t node = snw_graph_add_node(r->builder, parent, &desc);
    if (depth > SNW_MAX_NESTING || kind <= SNW_NODE_CLIP) // the builder refuses what is too deep
        return;
    if (kind == SNW_NODE_MACHINE) {
        read_machine(r, own, node, depth);
        return;
    }
    size_t axes = kind == SNW_NODE_BLEND1D ? 1 : kind == SNW_NODE_BLEND2D ? 2 : 0;
    snw_item children = axes                      ? snw_item_member(r, item, "points")
                        : kind == SNW_NODE_CUSTOM ? snw_item_member(r, item, "inputs")
                                                  : own;
    for (size_t i = 0, count = snw_item_array(r, children); i < count; i++)
        read_node(r, snw_item_element(r, children, i), node, NULL, axes, depth + 1);
}

void snw_read_graph_layer(snw_graph_reader *r, snw_item layer) {
    if (!snw_item_object(r, layer, "name start states transitions blend mask weight speed space root_motion"))
        return;
    snw_layer_desc desc = {.size = sizeof desc, .where = layer.path};
    desc.name = snw_item_string(r, snw_item_member(r, layer, "name"));
    desc.start = snw_item_string(r, snw_item_member(r, layer, "start"));
    desc.mask = snw_item_string(r, snw_item_member(r, layer, "mask"));
    desc.weight = snw_item_value(r, snw_item_member(r, layer, "weight"), 1);
    desc.speed = snw_item_value(r, snw_item_member(r, layer, "speed"), 1);
    desc.is_additive = snw_item_word(r, snw_item_member(r, layer, "blend"), "lerp additive");
    desc.in_model_space = snw_item_word(r, snw_item_member(r, layer, "space"), "joint model");
    desc.root_motion = snw_item_choice(r, snw_item_member(r, layer, "root_motion"));
    read_machine(r, layer, snw_graph_add_layer(r->builder, &desc), 0);
}
