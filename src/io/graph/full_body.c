// The "body" and "stride" modifiers of a graph's JSON, which go by the rig's roles.
#include "io/graph/full_body.h"

static snw_modifier_target read_joint_target(snw_graph_reader *r, snw_item item) {
    if (!json_is_object(item.json))
        return (snw_modifier_target){.point = snw_item_value(r, item, 3)};
    snw_item_object(r, item, "socket");
    const char *socket = snw_item_string(r, snw_item_required(r, item, "socket"));
    // A missing name is fault enough, without a missing target as well.
    return (snw_modifier_target){.socket = socket, .point = {.is_literal = !socket}};
}

static void check_weighted_joints(snw_graph_reader *r, snw_item weights, snw_item targets) {
    if (!snw_item_object(r, weights, NULL))
        return;
    for (void *at = json_object_iter(weights.json); at; at = json_object_iter_next(weights.json, at)) {
        const char *name = json_object_iter_key(at);
        if (!json_object_get(targets.json, name))
            snw_item_fault(r, snw_item_member(r, weights, name), "\"%s\" has no target in \"body\"", name);
    }
}

// Lists the rig's roles after the joints that `names` has already.
static void add_body_roles(snw_graph_reader *r, snw_item targets, const char **names, snw_modifier_desc *desc) {
    snw_full_body *body = SNW_NEW(r->file->arena, snw_full_body, 1);
    if (!body)
        return;
    body->size = sizeof *body;
    const snw_skeleton *skeleton = snw_model_data(r->rig)->skeleton;
    snw_error error;
    snw_status status = snw_find_full_body(skeleton, r->rig, body, &error);
    if (status != SNW_OK) {
        snw_graph_add_fault(r->builder, status, snw_item_where(r, targets), error.message);
        return;
    }
    for (snw_body_joint *role = body->roles; role != body->roles + SNW_BODY_ROLES; role++) {
        if (role->joint == SNW_NONE)
            continue;
        names[desc->joint_count] = snw_skeleton_data(skeleton)->joints[role->joint].name;
        role->joint = desc->joint_count++;
    }
    desc->body = body;
}

void snw_read_graph_full_body(snw_graph_reader *r, snw_item modifier, snw_modifier_desc *desc) {
    snw_item items = snw_item_member(r, modifier, "body");
    snw_item weights = snw_item_member(r, modifier, "weights");
    if (!snw_item_object(r, items, NULL))
        return;
    check_weighted_joints(r, weights, items);
    size_t count = json_object_size(items.json);
    const char **names = SNW_NEW(r->file->arena, const char *, count + SNW_BODY_ROLES);
    snw_modifier_target *targets = SNW_NEW(r->file->arena, snw_modifier_target, count);
    if (!names || !targets)
        return;
    desc->joints = names;
    desc->targets = targets;
    for (void *at = json_object_iter(items.json); at; at = json_object_iter_next(items.json, at)) {
        const char *name = json_object_iter_key(at);
        snw_modifier_target *target = &targets[desc->target_count++];
        *target = read_joint_target(r, snw_item_member(r, items, name));
        target->weight = snw_item_value(r, snw_item_member(r, weights, name), 1);
        names[desc->joint_count++] = name;
    }
    add_body_roles(r, items, names, desc);
}

void snw_read_graph_stride(snw_graph_reader *r, snw_item velocity, snw_modifier_desc *desc) {
    const char **names = SNW_NEW(r->file->arena, const char *, SNW_BODY_ROLES);
    if (!names)
        return;
    desc->joints = names;
    desc->target = snw_item_value(r, velocity, 3);
    add_body_roles(r, velocity, names, desc);
}
