// The strands and colliders of a "springs" modifier. The builder takes their joints as places in one list of names.
#include "io/graph/reader.h"

static int32_t list_joint(snw_graph_reader *r, snw_item item, snw_modifier_desc *desc) {
    const char **joint = SNW_PUSH(r->file->arena, const char *, desc->joints, desc->joint_count);
    if (joint)
        *joint = snw_item_string(r, item);
    return desc->joint_count - 1;
}

// A name is a joint with all that is below it, and a pair is a root and a tip.
static void read_strand(snw_graph_reader *r, snw_item item, snw_modifier_desc *desc, snw_strand *strand) {
    if (!json_is_array(item.json)) {
        strand->root = list_joint(r, item, desc);
        strand->tip = SNW_NONE;
        return;
    }
    if (json_array_size(item.json) != 2)
        snw_item_fault(r, item, "expected a joint's name, or an array of two: a root and a tip");
    strand->root = list_joint(r, snw_item_element(r, item, 0), desc);
    strand->tip = list_joint(r, snw_item_element(r, item, 1), desc);
}

static snw_collider read_json_collider(snw_graph_reader *r, snw_item item, snw_modifier_desc *desc) {
    snw_item end = snw_item_member(r, item, "end");
    snw_item normal = snw_item_member(r, item, "normal");
    snw_item_object(r, item, normal.json ? "joint offset normal" : "joint offset end radius inside");
    snw_collider collider = {.joint = list_joint(r, snw_item_required(r, item, "joint"), desc)};
    collider.offset = snw_item_vector(r, snw_item_member(r, item, "offset"));
    if (normal.json) {
        collider.shape = SNW_COLLIDER_PLANE;
        collider.normal = snw_item_vector(r, normal);
        return collider;
    }
    collider.end = snw_item_vector(r, end);
    collider.radius = snw_item_number(r, snw_item_required(r, item, "radius"), 0);
    if (snw_item_bool(r, snw_item_member(r, item, "inside"), false))
        collider.shape = end.json ? SNW_COLLIDER_INSIDE_CAPSULE : SNW_COLLIDER_INSIDE_SPHERE;
    else
        collider.shape = end.json ? SNW_COLLIDER_CAPSULE : SNW_COLLIDER_SPHERE;
    return collider;
}

void snw_read_graph_springs(snw_graph_reader *r, snw_item modifier, snw_modifier_desc *desc) {
    snw_item listed = snw_item_member(r, modifier, "springs");
    if (json_is_string(listed.json)) {
        snw_item_word(r, listed, "rig");
        return;
    }
    snw_item shapes = snw_item_member(r, modifier, "colliders");
    size_t strand_count = snw_item_array(r, listed);
    size_t collider_count = snw_item_array(r, shapes);
    if (json_is_array(listed.json) && strand_count == 0)
        snw_item_fault(r, listed, "it needs at least one strand");
    snw_strand *strands = SNW_NEW(r->file->arena, snw_strand, strand_count);
    snw_collider *colliders = SNW_NEW(r->file->arena, snw_collider, collider_count);
    snw_spring_group *group = SNW_NEW(r->file->arena, snw_spring_group, 1);
    if (!strands || !colliders || !group)
        return;
    *group = (snw_spring_group){.strands = strands,
                                .strand_count = (int32_t)strand_count,
                                .colliders = colliders,
                                .collider_count = (int32_t)collider_count};
    snw_strand settings = {
        .frequency = desc->frequency, .damping = desc->damping, .max_angle = desc->max_angle, .gravity = desc->gravity};
    settings.end = snw_item_vector(r, snw_item_member(r, modifier, "end"));
    settings.drag = snw_item_number(r, snw_item_member(r, modifier, "drag"), 0);
    settings.radius = snw_item_number(r, snw_item_member(r, modifier, "radius"), 0);
    for (size_t i = 0; i < strand_count; i++) {
        strands[i] = settings;
        read_strand(r, snw_item_element(r, listed, i), desc, &strands[i]);
    }
    for (size_t i = 0; i < collider_count; i++)
        colliders[i] = read_json_collider(r, snw_item_element(r, shapes, i), desc);
    snw_item center = snw_item_member(r, modifier, "center");
    group->has_center = center.json != NULL;
    if (group->has_center)
        group->center = list_joint(r, center, desc);
    desc->spring_groups = group;
    desc->spring_group_count = 1;
}
