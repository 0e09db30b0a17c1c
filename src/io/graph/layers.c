// Layers, state machines and nodes.
#include "io/graph/reader.h"

#include "sinew/limits.h"

#define LAYER_KEYS "name start states transitions blend mask weight speed space root_motion"

// How a kind of node is written.
typedef struct node_syntax {
    snw_node_kind kind;
    const char *key;      // that makes a node of this kind
    const char *keys;     // all that it may have, besides those of every node
    const char *children; // the key of their array, or NULL
    size_t axes;          // of the place that each child has
    bool names_children;  // each child may have a "name"
    // `own` is the member at `key`.
    void (*read)(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc);
} node_syntax;

static void read_clip(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    desc->clip = snw_item_string(r, own);
    if (!desc->clip) // it is not a string, which is fault enough
        desc->kind = SNW_NODE_EMPTY;
    snw_item loop = snw_item_member(r, node, "loop");
    if (json_is_string(loop.json)) {
        snw_item_word(r, loop, "ping_pong");
        desc->playback = SNW_PING_PONG;
    } else {
        desc->playback = snw_item_bool(r, loop, true) ? SNW_LOOP : SNW_ONCE;
    }
}

static void read_one_param(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)node;
    desc->x = snw_item_string(r, own);
}

static void read_two_params(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)node;
    if (json_array_size(own.json) != 2) // the builder says that it needs one for each axis
        return;
    desc->x = snw_item_string(r, snw_item_element(r, own, 0));
    desc->y = snw_item_string(r, snw_item_element(r, own, 1));
}

static void read_pair(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)own;
    desc->weight = snw_item_value(r, snw_item_member(r, node, "weight"), 1);
    desc->mask = snw_item_string(r, snw_item_member(r, node, "mask"));
}

static void read_custom(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    desc->op = snw_item_string(r, own);
    read_pair(r, node, own, desc);
}

static void read_machine_start(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)node;
    snw_item_object(r, own, "start states transitions");
    desc->start = snw_item_string(r, snw_item_member(r, own, "start"));
}

static void read_include(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)node;
    snw_item_string(r, own);
    snw_item layer = snw_included_layer(r, own);
    if (!snw_item_object(r, layer, LAYER_KEYS))
        desc->kind = SNW_NODE_EMPTY;
    desc->start = snw_item_string(r, snw_item_member(r, layer, "start"));
}

static void read_slot(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)node;
    desc->slot = snw_item_string(r, own);
    if (!desc->slot) // it is not a string, which is fault enough
        desc->kind = SNW_NODE_EMPTY;
}

static void read_random(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)own;
    desc->fade = snw_item_number(r, snw_item_member(r, node, "fade"), 0);
}

// It has no default, so the build fails until a new kind is listed. Past the last kind there is no key.
static node_syntax syntax_of(snw_node_kind kind) {
    switch (kind) {
    case SNW_NODE_EMPTY:
        return (node_syntax){.key = ""};
    case SNW_NODE_CLIP:
        return (node_syntax){.key = "clip", .keys = "clip loop phase", .read = read_clip};
    case SNW_NODE_BLEND1D:
        return (node_syntax){.key = "blend1d",
                             .keys = "blend1d points phase match_speed",
                             .children = "points",
                             .axes = 1,
                             .read = read_one_param};
    case SNW_NODE_BLEND2D:
        return (node_syntax){.key = "blend2d",
                             .keys = "blend2d points phase match_speed",
                             .children = "points",
                             .axes = 2,
                             .read = read_two_params};
    case SNW_NODE_LERP:
        return (node_syntax){.key = "lerp", .keys = "lerp weight mask phase", .children = "lerp", .read = read_pair};
    case SNW_NODE_ADD:
        return (node_syntax){.key = "add", .keys = "add weight mask phase", .children = "add", .read = read_pair};
    case SNW_NODE_CUSTOM:
        return (node_syntax){
            .key = "op", .keys = "op inputs weight mask phase", .children = "inputs", .read = read_custom};
    case SNW_NODE_MACHINE:
        return (node_syntax){.key = "machine", .keys = "machine", .read = read_machine_start};
    case SNW_NODE_SELECT:
        return (node_syntax){
            .key = "select", .keys = "select options phase", .children = "options", .read = read_one_param};
    case SNW_NODE_SLOT:
        return (node_syntax){.key = "slot", .keys = "slot", .read = read_slot};
    case SNW_NODE_RANDOM:
        return (node_syntax){
            .key = "random", .keys = "random fade", .children = "random", .names_children = true, .read = read_random};
    case SNW_NODE_MATCH:
        return (node_syntax){
            .key = "match", .keys = "match move face path tag joints weights response fade", .read = snw_read_match};
    }
    return (node_syntax){.key = NULL};
}

// The ways to write a node that is not empty, from 0 until one has no key. An include is a second way for a machine.
static node_syntax syntax_at(int32_t index) {
    if (index == 0)
        return (node_syntax){.kind = SNW_NODE_MACHINE, .key = "include", .keys = "include", .read = read_include};
    node_syntax syntax = syntax_of((snw_node_kind)index);
    syntax.kind = (snw_node_kind)index;
    return syntax;
}

// A null gives a node its kind only if no other key does, as it may be there to remove the kind of a base.
static node_syntax find_syntax(const json_t *node) {
    node_syntax found = {.kind = SNW_NODE_EMPTY};
    for (int32_t i = 0; syntax_at(i).key; i++) {
        const json_t *own = json_object_get(node, syntax_at(i).key);
        if (own && !json_is_null(own))
            return syntax_at(i);
        if (own)
            found = syntax_at(i);
    }
    return found;
}

const char *snw_node_kind_key(const json_t *node) {
    return find_syntax(node).key;
}

const char *snw_node_children_key(const json_t *node) {
    return find_syntax(node).children;
}

// What a node takes from the one above it.
typedef struct node_place {
    int32_t parent;
    const char *name; // of the state that it is
    size_t axes;      // of the blend space that it is a point of
    bool names_itself;
    int32_t depth;
} node_place;

static void read_node(snw_graph_reader *r, snw_item node, node_place place);

// A list of sources is one transition from each.
static void add_from_each(snw_graph_reader *r, snw_item sources, int32_t parent, snw_transition_desc *desc) {
    size_t count = json_array_size(sources.json);
    if (count == 0)
        snw_item_fault(r, sources, "it needs at least one state");
    // The builder copies the whole of it for each, so a short file could ask for a great deal.
    size_t bytes =
        sizeof *desc + SNW_LONGEST_PLACE + strlen(snw_name_or_empty(desc->to)) + strlen(snw_name_or_empty(desc->when));
    if (!snw_import_charge(r->file, (uint64_t)bytes * count))
        return;
    for (size_t i = 0; i < count; i++) {
        desc->from = snw_item_string(r, snw_item_element(r, sources, i));
        if (desc->from)
            snw_graph_add_transition(r->builder, parent, desc);
    }
}

static void read_transition(snw_graph_reader *r, snw_item item, int32_t parent) {
    if (!snw_item_object(r, item, "from to when at fade curve mode sync offset restart"))
        return;
    snw_transition_desc desc = {.size = sizeof desc, .where = snw_item_where(r, item)};
    desc.to = snw_item_string(r, snw_item_member(r, item, "to"));
    desc.when = snw_item_string(r, snw_item_member(r, item, "when"));
    desc.at = snw_item_value(r, snw_item_member(r, item, "at"), 1);
    desc.fade = snw_item_number(r, snw_item_member(r, item, "fade"), 0);
    desc.offset = snw_item_number(r, snw_item_member(r, item, "offset"), 0);
    desc.curve = (snw_curve)snw_item_word(r, snw_item_member(r, item, "curve"), "linear smooth");
    desc.is_inertial = snw_item_word(r, snw_item_member(r, item, "mode"), "fade inertial") == 1;
    desc.sync = snw_item_bool(r, snw_item_member(r, item, "sync"), false);
    if (snw_item_bool(r, snw_item_member(r, item, "restart"), false))
        desc.restart = SNW_YES;

    snw_item from = snw_item_member(r, item, "from");
    if (json_is_array(from.json)) {
        add_from_each(r, from, parent, &desc);
        return;
    }
    desc.from = snw_item_string(r, from);
    snw_graph_add_transition(r->builder, parent, &desc);
}

static void read_states(snw_graph_reader *r, snw_item states, int32_t parent, int32_t depth) {
    if (!snw_item_object(r, states, NULL))
        return;
    for (void *at = json_object_iter(states.json); at; at = json_object_iter_next(states.json, at)) {
        const char *name = json_object_iter_key(at);
        read_node(r, snw_item_member(r, states, name),
                  (node_place){.parent = parent, .name = name, .depth = depth + 1});
    }
}

// JSON gives no meaning to the order of keys, and formatters sort them.
static void warn_of_missing_start(snw_item machine) {
    json_t *states = json_object_get(machine.json, "states");
    if (json_object_get(machine.json, "start") || json_object_size(states) < 2)
        return;
    const char *first = json_object_iter_key(json_object_iter(states));
    snw_item_warn(machine,
                  "it has no \"start\", so sorting the keys of its states could change where it starts; "
                  "add \"start\": \"%s\"",
                  first);
}

static void read_machine(snw_graph_reader *r, snw_item machine, int32_t parent, int32_t depth) {
    warn_of_missing_start(machine);
    read_states(r, snw_item_member(r, machine, "states"), parent, depth);
    snw_item transitions = snw_item_member(r, machine, "transitions");
    size_t count = snw_item_array(r, transitions);
    for (size_t i = 0; i < count; i++)
        read_transition(r, snw_item_element(r, transitions, i), parent);
}

// The keys that a node may have for its kind. Those of a second kind are among them, as that is a fault already.
static void list_keys(snw_graph_reader *r, snw_item node, const node_syntax *own, snw_key_list *keys) {
    for (int32_t i = 0; syntax_at(i).key; i++) {
        node_syntax syntax = syntax_at(i);
        if (!own->key) // a key that it has may be a misspelling of any kind's
            snw_add_keys(keys, syntax.key);
        if (!own->key || !json_object_get(node.json, syntax.key))
            continue;
        snw_add_keys(keys, syntax.keys);
        if (strcmp(syntax.key, own->key) != 0)
            snw_item_fault(r, node, "a node has \"%s\" or \"%s\", not both", own->key, syntax.key);
    }
}

// The builder says that a machine's "start" is at fault, so that key must lead to the included file.
static const char *where_of_node(snw_graph_reader *r, snw_item node, const node_syntax *syntax, snw_item own) {
    if (syntax->read != read_include)
        return snw_item_where(r, node);
    snw_item start = snw_item_member(r, snw_included_layer(r, own), "start");
    if (!start.json)
        return snw_item_where(r, node);
    snw_item whole = snw_item_assemble(r, node, NULL);
    for (void *at = json_object_iter(node.json); at; at = json_object_iter_next(node.json, at))
        snw_item_put(r, whole, json_object_iter_key(at), snw_item_member(r, node, json_object_iter_key(at)));
    snw_item_put(r, whole, "machine.start", start);
    return snw_item_where(r, whole);
}

static void read_point(snw_graph_reader *r, snw_item at, size_t axes, snw_node_desc *desc) {
    desc->is_at_own_speed = json_is_string(at.json);
    if (desc->is_at_own_speed)
        snw_item_word(r, at, "auto");
    else if (axes == 1)
        desc->at[0] = snw_item_number(r, at, 0);
    else
        snw_item_numbers(r, at, 2, desc->at);
}

static void read_node(snw_graph_reader *r, snw_item node, node_place place) {
    snw_key_list keys = {""};
    node_syntax syntax = find_syntax(node.json);
    list_keys(r, node, &syntax, &keys);
    snw_add_keys(&keys, "speed sync");
    if (place.axes > 0)
        snw_add_keys(&keys, "at");
    if (place.names_itself)
        snw_add_keys(&keys, "name");
    snw_item own = snw_item_member(r, node, snw_name_or_empty(syntax.key));
    snw_node_desc desc = {
        .size = sizeof desc, .where = where_of_node(r, node, &syntax, own), .name = place.name, .kind = syntax.kind};
    if (snw_item_object(r, node, keys.text)) {
        if (syntax.read)
            syntax.read(r, node, own, &desc);
        desc.speed = snw_item_value(r, snw_item_member(r, node, "speed"), 1);
        desc.sync = snw_item_choice(r, snw_item_member(r, node, "sync"));
        desc.phase = snw_item_value(r, snw_item_member(r, node, "phase"), 1);
        if (place.names_itself)
            desc.name = snw_item_string(r, snw_item_member(r, node, "name"));
        if (syntax.axes > 0)
            desc.match_speed = snw_item_bool(r, snw_item_member(r, node, "match_speed"), false);
        if (place.axes > 0)
            read_point(r, snw_item_required(r, node, "at"), place.axes, &desc);
    }

    int32_t added = snw_graph_add_node(r->builder, place.parent, &desc);
    if (place.depth > SNW_MAX_NESTING || r->file->arena->failed) // either way there will be no graph
        return;
    if (syntax.read == read_include)
        read_machine(r, snw_included_layer(r, own), added, place.depth);
    else if (syntax.kind == SNW_NODE_MACHINE)
        read_machine(r, own, added, place.depth);
    else if (syntax.kind == SNW_NODE_MATCH)
        snw_read_takes(r, own, added);
    if (!syntax.children)
        return;
    snw_item children = snw_item_member(r, node, syntax.children);
    size_t count = snw_item_array(r, children);
    node_place below = {
        .parent = added, .axes = syntax.axes, .names_itself = syntax.names_children, .depth = place.depth + 1};
    for (size_t i = 0; i < count; i++)
        read_node(r, snw_item_element(r, children, i), below);
}

void snw_read_graph_layer(snw_graph_reader *r, snw_item layer) {
    if (json_object_get(layer.json, "remove")) {
        snw_item_fault(r, snw_item_member(r, layer, "remove"),
                       "it must be true, for a layer that the base of \"extends\" has");
        return;
    }
    if (!snw_item_object(r, layer, LAYER_KEYS))
        return;
    snw_layer_desc desc = {.size = sizeof desc, .where = snw_item_where(r, layer)};
    desc.name = snw_item_string(r, snw_item_member(r, layer, "name"));
    desc.start = snw_item_string(r, snw_item_member(r, layer, "start"));
    desc.mask = snw_item_string(r, snw_item_member(r, layer, "mask"));
    desc.weight = snw_item_value(r, snw_item_member(r, layer, "weight"), 1);
    desc.speed = snw_item_value(r, snw_item_member(r, layer, "speed"), 1);
    desc.is_additive = snw_item_word(r, snw_item_member(r, layer, "blend"), "lerp additive") == 1;
    desc.in_model_space = snw_item_word(r, snw_item_member(r, layer, "space"), "joint model") == 1;
    desc.root_motion = snw_item_choice(r, snw_item_member(r, layer, "root_motion"));
    int32_t added = snw_graph_add_layer(r->builder, &desc);
    read_machine(r, layer, added, 0);
}
