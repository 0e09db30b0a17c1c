// A match node, and its takes.
#include "io/graph/reader.h"

#include "sinew/limits.h"

static const float *read_match_weights(snw_graph_reader *r, snw_item item) {
    static const char *const keys[SNW_MATCH_FEATURE_GROUPS] = {"path", "facings", "positions", "velocities"};
    if (!item.json || !snw_item_object(r, item, "path facings positions velocities"))
        return NULL;
    float *weights = SNW_NEW(r->file->arena, float, SNW_MATCH_FEATURE_GROUPS);
    for (int32_t i = 0; weights && i < SNW_MATCH_FEATURE_GROUPS; i++)
        weights[i] = snw_item_number(r, snw_item_member(r, item, keys[i]), 1);
    return weights;
}

static void read_match_path(snw_graph_reader *r, snw_item path, snw_node_desc *desc) {
    if (!path.json)
        return;
    if (json_array_size(path.json) != SNW_MATCH_PLACES) {
        snw_item_fault(r, path, "expected the names of three parameters: the places in 1/3, 2/3 and 1 second");
        desc->move.is_literal = true; // that is fault enough, without a missing velocity as well
        return;
    }
    for (size_t i = 0; i < SNW_MATCH_PLACES; i++)
        desc->path[i] = snw_item_string(r, snw_item_element(r, path, i));
}

static void read_match_joints(snw_graph_reader *r, snw_item list, snw_node_desc *desc) {
    size_t count = snw_item_array(r, list);
    if (json_is_array(list.json) && count == 0)
        snw_item_fault(r, list, "it needs at least one joint");
    for (size_t i = 0; i < count; i++) {
        const char **joint = SNW_PUSH(r->file->arena, const char *, desc->joints, desc->joint_count);
        if (joint)
            *joint = snw_item_string(r, snw_item_element(r, list, i));
    }
}

// The builder would take a zero for the default.
static float read_positive_seconds(snw_graph_reader *r, snw_item item) {
    float seconds = snw_item_number(r, item, 0);
    if (json_is_number(item.json) && seconds == 0)
        snw_item_fault(r, item, "0 is not from 0.01 to 10");
    return seconds;
}

void snw_read_match(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc) {
    (void)own;
    desc->move = snw_item_value(r, snw_item_member(r, node, "move"), 3);
    desc->face = snw_item_value(r, snw_item_member(r, node, "face"), 3);
    read_match_path(r, snw_item_member(r, node, "path"), desc);
    desc->x = snw_item_string(r, snw_item_member(r, node, "tag"));
    read_match_joints(r, snw_item_member(r, node, "joints"), desc);
    desc->match_weights = read_match_weights(r, snw_item_member(r, node, "weights"));
    desc->response = read_positive_seconds(r, snw_item_member(r, node, "response"));
    desc->fade = read_positive_seconds(r, snw_item_member(r, node, "fade"));
}

static void read_skips(snw_graph_reader *r, snw_item list, snw_node_desc *desc) {
    size_t count = snw_item_array(r, list);
    for (size_t i = 0; i < count; i++) {
        float range[2];
        if (!snw_item_numbers(r, snw_item_element(r, list, i), 2, range))
            continue;
        snw_skip *skip = SNW_PUSH(r->file->arena, snw_skip, desc->skips, desc->skip_count);
        if (skip)
            *skip = (snw_skip){.start = range[0], .end = range[1]};
    }
}

void snw_read_takes(snw_graph_reader *r, snw_item takes, int32_t parent) {
    size_t count = snw_item_array(r, takes);
    for (size_t i = 0; i < count; i++) {
        snw_item take = snw_item_element(r, takes, i);
        snw_node_desc desc = {.size = sizeof desc, .where = snw_item_where(r, take), .kind = SNW_NODE_CLIP};
        if (json_is_object(take.json)) {
            snw_item_object(r, take, "clip name tag skip");
            desc.clip = snw_item_string(r, snw_item_required(r, take, "clip"));
            desc.name = snw_item_string(r, snw_item_member(r, take, "name"));
            desc.tag = snw_item_integer(r, snw_item_member(r, take, "tag"));
            read_skips(r, snw_item_member(r, take, "skip"), &desc);
        } else {
            desc.clip = snw_item_string(r, take);
        }
        if (desc.clip)
            snw_graph_add_node(r->builder, parent, &desc);
    }
}
