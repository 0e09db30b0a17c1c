// Modifiers and sockets.
#include "io/graph/reader.h"

// How a kind of modifier is written.
typedef struct modifier_syntax {
    const char *key;  // that makes a modifier of this kind, and lists its joints
    const char *keys; // all that it may have
} modifier_syntax;

// It has no default, so the build fails until a new kind is listed. Past the last kind there is no key.
static modifier_syntax syntax_of(snw_modifier_kind kind) {
    switch (kind) {
    case SNW_MODIFIER_TWO_BONE:
        return (modifier_syntax){"two_bone", "two_bone weight target pole bend softness keep_end_rotation"};
    case SNW_MODIFIER_AIM:
        return (modifier_syntax){"aim", "aim weight target forward offset max_angle max_joint_angle"};
    case SNW_MODIFIER_CHAIN:
        return (modifier_syntax){"chain", "chain weight target limits iterations"};
    case SNW_MODIFIER_SPRING:
        return (modifier_syntax){"spring", "spring weight frequency damping max_angle gravity"};
    case SNW_MODIFIER_FEET:
        return (modifier_syntax){"feet",
                                 "feet weight pelvis max_step max_tilt max_slide contact_height settle_time lock"};
    }
    return (modifier_syntax){.key = NULL};
}

static void add_joint(snw_graph_reader *r, snw_item item, snw_modifier_desc *desc) {
    const char **slot = SNW_PUSH(r->file->arena, const char *, desc->joints, desc->joint_count);
    if (slot)
        *slot = snw_item_string(r, item);
}

static void add_joints(snw_graph_reader *r, snw_item list, snw_modifier_desc *desc) {
    for (size_t i = 0, count = snw_item_array(r, list); i < count; i++)
        add_joint(r, snw_item_element(r, list, i), desc);
}

static void add_legs(snw_graph_reader *r, snw_item modifier, snw_item legs, snw_modifier_desc *desc) {
    add_joint(r, snw_item_required(r, modifier, "pelvis"), desc);
    for (size_t i = 0, count = snw_item_array(r, legs); i < count; i++) {
        snw_item leg = snw_item_element(r, legs, i);
        if (json_array_size(leg.json) == 3)
            add_joints(r, leg, desc);
        else
            snw_item_fault(r, leg, "expected an array of three joints: hip, knee and ankle");
    }
}

static void read_limits(snw_graph_reader *r, snw_item list, snw_modifier_desc *desc) {
    size_t count = snw_item_array(r, list);
    snw_joint_limit *limits = SNW_NEW(r->file->arena, snw_joint_limit, count);
    desc->limits = limits;
    for (size_t i = 0; limits && i < count; i++) {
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

static void read_settings(snw_graph_reader *r, snw_item item, snw_modifier_desc *d) {
    const struct {
        const char *key;
        float *number;
        snw_vec3 *vector;
    } settings[] = {{"softness", &d->softness, NULL},
                    {"max_angle", &d->max_angle, NULL},
                    {"max_joint_angle", &d->max_joint_angle, NULL},
                    {"frequency", &d->frequency, NULL},
                    {"damping", &d->damping, NULL},
                    {"max_step", &d->max_step, NULL},
                    {"max_tilt", &d->max_tilt, NULL},
                    {"max_slide", &d->max_slide, NULL},
                    {"contact_height", &d->contact_height, NULL},
                    {"settle_time", &d->settle_time, NULL},
                    {"bend", NULL, &d->bend},
                    {"forward", NULL, &d->forward},
                    {"offset", NULL, &d->offset},
                    {"gravity", NULL, &d->gravity}};
    for (int32_t i = 0; i < SNW_COUNT_OF(settings); i++) {
        snw_item member = snw_item_member(r, item, settings[i].key);
        if (settings[i].number)
            *settings[i].number = snw_item_number(r, member, 0);
        else
            *settings[i].vector = snw_item_vector(r, member);
    }
    d->weight = snw_item_value(r, snw_item_member(r, item, "weight"), 1);
    d->target = snw_item_value(r, snw_item_member(r, item, "target"), 3);
    d->pole = snw_item_value(r, snw_item_member(r, item, "pole"), 3);
    d->iterations = snw_item_integer(r, snw_item_member(r, item, "iterations"));
    d->keep_end_rotation = snw_item_bool(r, snw_item_member(r, item, "keep_end_rotation"), false);
    d->never_lock = !snw_item_bool(r, snw_item_member(r, item, "lock"), true);
    read_limits(r, snw_item_member(r, item, "limits"), d);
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

void snw_read_graph_modifier(snw_graph_reader *r, snw_item modifier) {
    snw_modifier_kind kind = 0;
    while (syntax_of(kind).key && !json_object_get(modifier.json, syntax_of(kind).key))
        kind++;
    modifier_syntax syntax = syntax_of(kind);
    if (!syntax.key) {
        report_missing_kind(r, modifier);
        return;
    }
    snw_item_object(r, modifier, syntax.keys);
    snw_modifier_desc desc = {.size = sizeof desc, .where = modifier.path, .kind = kind};
    snw_item joints = snw_item_member(r, modifier, syntax.key);
    if (kind == SNW_MODIFIER_FEET)
        add_legs(r, modifier, joints, &desc);
    else
        add_joints(r, joints, &desc);
    read_settings(r, modifier, &desc);
    snw_graph_add_modifier(r->builder, &desc);
}

void snw_read_graph_socket(snw_graph_reader *r, const char *name, snw_item socket) {
    if (!snw_item_object(r, socket, "joint translation rotation"))
        return;
    float q[4] = {0, 0, 0, 1};
    snw_item_numbers(r, snw_item_member(r, socket, "rotation"), 4, q);
    snw_socket_desc desc = {
        .size = sizeof desc, .where = socket.path, .name = name, .rotation = {q[0], q[1], q[2], q[3]}};
    desc.joint = snw_item_string(r, snw_item_member(r, socket, "joint"));
    desc.translation = snw_item_vector(r, snw_item_member(r, socket, "translation"));
    snw_graph_add_socket(r->builder, &desc);
}
