// The "proportions" of a graph's JSON.
#include "io/graph/reader.h"

// The builder takes zero for 1, so it cannot refuse a zero that is written.
static float read_proportion(snw_graph_reader *r, snw_item joint, const char *key) {
    snw_item item = snw_item_member(r, joint, key);
    float value = snw_item_number(r, item, 1);
    if (value == 0)
        snw_item_fault(r, item, "it is 0, but must be from %g to %g", (double)SNW_MIN_PROPORTION,
                       (double)SNW_MAX_PROPORTION);
    return value;
}

static void read_proportioned_joints(snw_graph_reader *r, snw_item item, snw_proportions_desc *desc) {
    snw_joint_proportions *joints = SNW_NEW(r->file->arena, snw_joint_proportions, json_object_size(item.json));
    if (!joints)
        return;
    desc->joints = joints;
    for (void *at = json_object_iter(item.json); at; at = json_object_iter_next(item.json, at)) {
        const char *name = json_object_iter_key(at);
        snw_item joint = snw_item_member(r, item, name);
        if (!snw_item_object(r, joint, "length width size"))
            continue;
        snw_joint_proportions *entry = &joints[desc->joint_count++];
        entry->joint = name;
        entry->length = read_proportion(r, joint, "length");
        entry->width = read_proportion(r, joint, "width");
        entry->size = read_proportion(r, joint, "size");
    }
}

void snw_read_graph_proportions(snw_graph_reader *r, const char *name, snw_item item) {
    snw_proportions_desc desc = {.size = sizeof desc, .where = snw_item_where(r, item), .name = name};
    if (snw_item_object(r, item, NULL))
        read_proportioned_joints(r, item, &desc);
    snw_graph_add_proportions(r->builder, &desc);
}
