// Modifiers and sockets.
#include "io/graph/full_body.h"

// How a kind of modifier is written.
typedef struct modifier_syntax {
    const char *key;  // that makes a modifier of this kind, and lists its joints
    const char *keys; // all that it may have
} modifier_syntax;

// It has no default, so the build fails until a new kind is listed. Past the last kind there is no key.
static modifier_syntax syntax_of(snw_modifier_kind kind) {
    switch (kind) {
    case SNW_MODIFIER_TWO_BONE:
        return (modifier_syntax){
            .key = "two_bone",
            .keys = "two_bone weight target space pole bend softness keep_end_rotation match_rotation"};
    case SNW_MODIFIER_AIM:
        return (modifier_syntax){.key = "aim",
                                 .keys = "aim weight target space forward offset max_angle max_joint_angle"};
    case SNW_MODIFIER_CHAIN:
        return (modifier_syntax){.key = "chain", .keys = "chain weight target space limits iterations"};
    case SNW_MODIFIER_SPRING:
        return (modifier_syntax){.key = "spring", .keys = "spring weight frequency damping max_angle gravity"};
    case SNW_MODIFIER_FEET:
        return (modifier_syntax){
            .key = "feet",
            .keys =
                "feet weight pelvis align sole_heights max_step max_tilt max_slide contact_height settle_time lock"};
    case SNW_MODIFIER_SPRINGS:
        return (modifier_syntax){
            .key = "springs",
            .keys = "springs weight frequency damping drag max_angle gravity radius end colliders center"};
    case SNW_MODIFIER_EYES:
        return (modifier_syntax){.key = "eyes", .keys = "eyes weight target space"};
    case SNW_MODIFIER_BODY:
        return (modifier_syntax){.key = "body", .keys = "body weight weights space"};
    case SNW_MODIFIER_STRIDE:
        return (modifier_syntax){.key = "stride", .keys = "stride weight space"};
    }
    return (modifier_syntax){.key = NULL};
}

static void add_joint(snw_graph_reader *r, snw_item item, snw_modifier_desc *desc) {
    const char **joint = SNW_PUSH(r->file->arena, const char *, desc->joints, desc->joint_count);
    if (joint)
        *joint = snw_item_string(r, item);
}

static void add_joints(snw_graph_reader *r, snw_item list, snw_modifier_desc *desc) {
    size_t count = snw_item_array(r, list);
    for (size_t i = 0; i < count; i++)
        add_joint(r, snw_item_element(r, list, i), desc);
}

// The builder takes one list: the pelvis, and then the joints of each leg. Legs of three joints need no counts, and so
// fit a pack that older releases read.
static void add_legs(snw_graph_reader *r, snw_item modifier, snw_item legs, snw_modifier_desc *desc) {
    add_joint(r, snw_item_required(r, modifier, "pelvis"), desc);
    size_t count = snw_item_array(r, legs);
    int32_t *joint_counts = SNW_NEW(r->file->arena, int32_t, count);
    float *sole_heights = SNW_NEW(r->file->arena, float, count);
    if (!joint_counts || !sole_heights)
        return;
    int32_t leg_count = 0;
    for (size_t i = 0; i < count; i++) {
        snw_item leg = snw_item_element(r, legs, i);
        size_t joint_count = json_array_size(leg.json);
        if (joint_count < 3 || joint_count > SNW_MAX_LEG_JOINTS) {
            snw_item_fault(r, leg, "expected an array of three joints or more, up to %d, from the hip to the ankle",
                           SNW_MAX_LEG_JOINTS);
            continue;
        }
        add_joints(r, leg, desc);
        joint_counts[leg_count++] = (int32_t)joint_count;
        if (joint_count > 3)
            desc->leg_joint_counts = joint_counts;
    }
    if (snw_item_numbers(r, snw_item_member(r, modifier, "sole_heights"), count, sole_heights))
        desc->sole_heights = sole_heights;
    if (desc->leg_joint_counts || desc->sole_heights)
        desc->leg_count = leg_count;
}

static void read_limits(snw_graph_reader *r, snw_item list, snw_modifier_desc *desc) {
    size_t count = snw_item_array(r, list);
    snw_joint_limit *limits = SNW_NEW(r->file->arena, snw_joint_limit, count);
    if (!limits)
        return;
    desc->limits = limits;
    for (size_t i = 0; i < count; i++) {
        snw_item item = snw_item_element(r, list, i);
        snw_joint_limit *limit = &limits[desc->limit_count++];
        snw_item_object(r, item, "hinge low high swing twist");
        limit->hinge = snw_item_vector(r, snw_item_member(r, item, "hinge"));
        limit->low = snw_item_number(r, snw_item_member(r, item, "low"), 0);
        limit->high = snw_item_number(r, snw_item_member(r, item, "high"), 0);
        limit->swing = snw_item_number(r, snw_item_member(r, item, "swing"), 0);
        limit->twist = snw_item_number(r, snw_item_member(r, item, "twist"), 0);
    }
}

static void read_target(snw_graph_reader *r, snw_item target, snw_modifier_desc *desc) {
    if (!json_is_object(target.json)) {
        desc->target = snw_item_value(r, target, 3);
        return;
    }
    snw_item_object(r, target, "socket");
    desc->target_socket = snw_item_string(r, snw_item_required(r, target, "socket"));
    if (!desc->target_socket) // that is fault enough, without a missing target as well
        desc->target.is_literal = true;
}

// Those of every kind. One that this kind does not have is a fault already, and one that is missing stays zero, which
// the builder takes as its default.
static void read_settings(snw_graph_reader *r, snw_item item, snw_modifier_desc *desc) {
    desc->softness = snw_item_number(r, snw_item_member(r, item, "softness"), 0);
    desc->max_angle = snw_item_number(r, snw_item_member(r, item, "max_angle"), 0);
    desc->max_joint_angle = snw_item_number(r, snw_item_member(r, item, "max_joint_angle"), 0);
    desc->frequency = snw_item_number(r, snw_item_member(r, item, "frequency"), 0);
    desc->damping = snw_item_number(r, snw_item_member(r, item, "damping"), 0);
    desc->max_step = snw_item_number(r, snw_item_member(r, item, "max_step"), 0);
    desc->max_tilt = snw_item_number(r, snw_item_member(r, item, "max_tilt"), 0);
    desc->max_slide = snw_item_number(r, snw_item_member(r, item, "max_slide"), 0);
    desc->contact_height = snw_item_number(r, snw_item_member(r, item, "contact_height"), 0);
    desc->settle_time = snw_item_number(r, snw_item_member(r, item, "settle_time"), 0);
    desc->bend = snw_item_vector(r, snw_item_member(r, item, "bend"));
    desc->forward = snw_item_vector(r, snw_item_member(r, item, "forward"));
    desc->offset = snw_item_vector(r, snw_item_member(r, item, "offset"));
    desc->gravity = snw_item_vector(r, snw_item_member(r, item, "gravity"));
    desc->weight = snw_item_value(r, snw_item_member(r, item, "weight"), 1);
    desc->align = snw_item_value(r, snw_item_member(r, item, "align"), 1);
    read_target(r, snw_item_member(r, item, "target"), desc);
    desc->in_world_space = snw_item_word(r, snw_item_member(r, item, "space"), "model world") == 1;
    desc->pole = snw_item_value(r, snw_item_member(r, item, "pole"), 3);
    desc->iterations = snw_item_integer(r, snw_item_member(r, item, "iterations"));
    desc->keep_end_rotation = snw_item_bool(r, snw_item_member(r, item, "keep_end_rotation"), false);
    desc->match_rotation = snw_item_bool(r, snw_item_member(r, item, "match_rotation"), false);
    desc->never_lock = !snw_item_bool(r, snw_item_member(r, item, "lock"), true);
    read_limits(r, snw_item_member(r, item, "limits"), desc);
}

static void report_missing_kind(snw_graph_reader *r, snw_item modifier) {
    snw_key_list kinds = {""};
    for (snw_modifier_kind kind = 0; syntax_of(kind).key; kind++)
        snw_add_keys(&kinds, syntax_of(kind).key);
    snw_key_list keys = kinds;
    snw_add_keys(&keys, "weight target");
    if (snw_item_object(r, modifier, keys.text))
        snw_item_fault(r, modifier, "it needs one of: %s", kinds.text);
}

// The first kind whose key the modifier has, or else one past the last.
static snw_modifier_kind find_kind(snw_item modifier) {
    snw_modifier_kind kind = 0;
    while (syntax_of(kind).key && !json_object_get(modifier.json, syntax_of(kind).key))
        kind++;
    return kind;
}

void snw_read_graph_modifier(snw_graph_reader *r, snw_item modifier) {
    snw_modifier_kind kind = find_kind(modifier);
    modifier_syntax syntax = syntax_of(kind);
    if (!syntax.key) {
        report_missing_kind(r, modifier);
        return;
    }
    snw_item joints = snw_item_member(r, modifier, syntax.key);
    bool has_rigs_settings = kind == SNW_MODIFIER_SPRINGS && json_is_string(joints.json);
    snw_item_object(r, modifier, has_rigs_settings ? "springs weight" : syntax.keys);
    snw_modifier_desc desc = {.size = sizeof desc, .where = snw_item_where(r, modifier), .kind = kind};
    if (kind == SNW_MODIFIER_FEET)
        add_legs(r, modifier, joints, &desc);
    else if (kind == SNW_MODIFIER_EYES)
        snw_item_word(r, joints, "rig");
    else if (kind == SNW_MODIFIER_BODY)
        snw_read_graph_full_body(r, modifier, &desc);
    else if (kind != SNW_MODIFIER_SPRINGS && kind != SNW_MODIFIER_STRIDE)
        add_joints(r, joints, &desc);
    read_settings(r, modifier, &desc);
    if (kind == SNW_MODIFIER_SPRINGS)
        snw_read_graph_springs(r, modifier, &desc);
    if (kind == SNW_MODIFIER_STRIDE)
        snw_read_graph_stride(r, joints, &desc);
    bool lacks_roles = (kind == SNW_MODIFIER_BODY || kind == SNW_MODIFIER_STRIDE) && !desc.body;
    if (!lacks_roles) // which has been a fault already
        snw_graph_add_modifier(r->builder, &desc);
}

void snw_read_graph_socket(snw_graph_reader *r, const char *name, snw_item socket) {
    if (!snw_item_object(r, socket, "joint translation rotation"))
        return;
    float q[4] = {0, 0, 0, 1};
    snw_item_numbers(r, snw_item_member(r, socket, "rotation"), 4, q);
    snw_socket_desc desc = {
        .size = sizeof desc, .where = snw_item_where(r, socket), .name = name, .rotation = {q[0], q[1], q[2], q[3]}};
    desc.joint = snw_item_string(r, snw_item_member(r, socket, "joint"));
    desc.translation = snw_item_vector(r, snw_item_member(r, socket, "translation"));
    snw_graph_add_socket(r->builder, &desc);
}
