// Modifiers and sockets.
#include "graph/compile.h"

#include "core/number.h"
#include "graph/modifiers.h"

enum { MOST_ITERATIONS = 1024 };

static const char *const modifier_keys[] = {"two_bone", "aim", "chain", "spring", "feet"};

static int32_t resolve_joint(snw_graph_builder *b, const snw_record *record, const char *key, const char *name) {
    int32_t joint = snw_skeleton_find_joint(b->graph->skeleton, name);
    if (joint == SNW_NONE)
        snw_fault(b, record, key, "no joint \"%s\"%s", name ? name : "",
                  b->fault_count < SNW_FAULTS_IN_DETAIL
                      ? snw_suggest_joint(b->graph->skeleton, &(snw_suggestion){.wanted = name})
                      : "");
    return joint;
}

static void resolve_point(snw_graph_builder *b, const snw_record *record, const char *key, snw_value value,
                          snw_operand out[3]) {
    int32_t index =
        value.param ? snw_resolve_name(b, &b->graph->param_names, value.param, "parameter", record, key) : SNW_NONE;
    const snw_param *param = index == SNW_NONE ? NULL : &b->graph->params[index];
    if (param && param->info.type != SNW_PARAM_VEC3)
        snw_fault(b, record, key, "parameter \"%s\" is not a vector, but this needs a point", value.param);
    if (snw_find_unusable(&value.literal, 3) >= 0)
        snw_fault(b, record, key, "it is NaN or too large");
    const float literal[3] = {value.literal.x, value.literal.y, value.literal.z};
    for (int32_t c = 0; c < 3; c++)
        out[c] = (snw_operand){param ? param->slot + c : SNW_NONE, literal[c]};
}

static bool check_joint_count(snw_graph_builder *b, const snw_record *record) {
    static const char *const needs[] = {"three joints", "at least one joint", "at least two joints",
                                        "at least two joints", "a pelvis, and from 1 to 32 legs of three joints"};
    snw_modifier_kind kind = record->modifier.kind;
    int32_t count = record->modifier.joint_count;
    bool fits = kind == SNW_MODIFIER_TWO_BONE ? count == 3
                : kind == SNW_MODIFIER_FEET   ? count > 1 && count % 3 == 1 && count / 3 <= SNW_MOST_LEGS
                                              : count >= (kind == SNW_MODIFIER_AIM ? 1 : 2);
    if (!fits)
        snw_fault(b, record, modifier_keys[kind], "it needs %s, but names %d", needs[kind], count);
    return fits;
}

static int32_t reserve_history(snw_graph *graph, size_t bytes) {
    int32_t at = SNW_MAX(graph->history_size, (int32_t)sizeof(snw_history));
    graph->history_size = (int32_t)SNW_MIN(snw_round_up((size_t)at + bytes, 8), SNW_MAX_INSTANCE_BYTES + 8);
    return at;
}

static void compile_feet(snw_graph_builder *b, const snw_modifier_desc *d, const int32_t *joints, snw_modifier *m) {
    int32_t count = d->joint_count / 3;
    snw_leg *legs = SNW_NEW(&b->graph->arena, snw_leg, count);
    for (int32_t i = 0; legs && i < count; i++)
        legs[i] = (snw_leg){joints[1 + 3 * i], joints[2 + 3 * i], joints[3 + 3 * i]};
    m->feet = (snw_feet){.pelvis = joints[0],
                         .legs = legs,
                         .leg_count = legs ? count : 0,
                         .max_step = d->max_step,
                         .max_tilt = d->max_tilt,
                         .max_slide = d->max_slide,
                         .contact_height = d->contact_height,
                         .settle_time = d->settle_time,
                         .never_lock = d->never_lock};
    m->history_at = reserve_history(b->graph, (size_t)count * sizeof(snw_foot_state));
    m->first_probe = b->graph->probe_count;
    b->graph->probe_count += count;
}

static void compile_solver(snw_graph_builder *b, const snw_modifier_desc *d, const int32_t *joints, snw_modifier *m) {
    int32_t root = joints[0], tip = joints[d->joint_count - 1];
    if (d->kind == SNW_MODIFIER_TWO_BONE) {
        m->two_bone = (snw_two_bone){.root = root,
                                     .middle = joints[1],
                                     .end = tip,
                                     .has_pole = d->pole.param || d->pole.is_literal,
                                     .keep_end_rotation = d->keep_end_rotation,
                                     .bend = d->bend,
                                     .softness = d->softness};
    } else if (d->kind == SNW_MODIFIER_AIM) {
        m->aim = (snw_aim){.root = root,
                           .tip = tip,
                           .forward = d->forward,
                           .offset = d->offset,
                           .max_angle = d->max_angle,
                           .max_joint_angle = d->max_joint_angle};
    } else if (d->kind == SNW_MODIFIER_CHAIN) {
        m->chain = (snw_chain){
            .root = root, .tip = tip, .limits = d->limits, .limit_count = d->limit_count, .iterations = d->iterations};
    } else if (d->kind == SNW_MODIFIER_SPRING) {
        m->spring = (snw_spring){.root = root,
                                 .tip = tip,
                                 .frequency = d->frequency,
                                 .damping = d->damping,
                                 .max_angle = d->max_angle,
                                 .gravity = d->gravity};
        m->history_at = reserve_history(b->graph, (size_t)snw_ik_chain_length(b->graph->skeleton, root, tip) *
                                                      sizeof(snw_spring_state));
    } else {
        compile_feet(b, d, joints, m);
    }
}

static bool are_settings_usable(const snw_modifier_desc *d) {
    const float sizes[] = {d->softness, d->max_angle, d->max_joint_angle, d->frequency,      d->damping,
                           d->max_step, d->max_tilt,  d->max_slide,       d->contact_height, d->settle_time};
    const snw_vec3 vectors[] = {d->bend, d->forward, d->offset, d->gravity};
    for (int32_t i = 0; i < SNW_COUNT_OF(sizes); i++)
        if (!snw_is_usable(sizes[i]) || sizes[i] < 0)
            return false;
    return d->iterations >= 0 && d->iterations <= MOST_ITERATIONS &&
           snw_find_unusable(vectors, (size_t)SNW_COUNT_OF(vectors) * 3) < 0 &&
           snw_find_unusable(d->limits, (size_t)SNW_MAX(d->limit_count, 0) * (sizeof *d->limits / sizeof(float))) < 0;
}

static void compile_modifier(snw_graph_builder *b, const snw_record *record) {
    snw_graph *graph = b->graph;
    const snw_modifier_desc *desc = &record->modifier;
    if ((unsigned)desc->kind > SNW_MODIFIER_FEET || (desc->limit_count && !desc->limits) ||
        !are_settings_usable(desc)) {
        snw_fault(b, record, NULL, "its kind is unknown, or a setting is negative, NaN or too large");
        return;
    }
    const char *key = modifier_keys[desc->kind];
    snw_modifier *m = SNW_PUSH(&graph->arena, snw_modifier, graph->modifiers, graph->modifier_count);
    int32_t *joints = SNW_NEW(&graph->arena, int32_t, desc->joint_count);
    if (!m || !joints)
        return;
    m->kind = desc->kind;
    m->weight = snw_resolve_value(b, desc->weight, 1, 0, 1, record, "weight");
    resolve_point(b, record, "target", desc->target, m->target);
    resolve_point(b, record, "pole", desc->pole, m->pole);
    if (desc->kind <= SNW_MODIFIER_CHAIN && !desc->target.param && !desc->target.is_literal)
        snw_fault(b, record, "target", "it needs a point, or the name of a vector parameter");
    bool valid = check_joint_count(b, record);
    for (int32_t i = 0; i < desc->joint_count; i++) {
        joints[i] = resolve_joint(b, record, key, desc->joints[i]);
        valid &= joints[i] != SNW_NONE;
    }
    if (!valid)
        return;
    compile_solver(b, desc, joints, m);
    snw_error error;
    if ((desc->kind == SNW_MODIFIER_FEET
             ? snw_feet_check(graph->skeleton, &m->feet, &error)
             : snw_ik_check_chain(graph->skeleton, joints, desc->joint_count, &error)) != SNW_OK)
        snw_fault(b, record, key, "%s", error.message);
}

static void compile_socket(snw_graph_builder *b, const snw_record *record) {
    snw_graph *graph = b->graph;
    const snw_socket_desc *desc = &record->socket;
    if (snw_find_unusable(&desc->translation, 3) >= 0 || snw_find_unusable(&desc->rotation, 4) >= 0)
        snw_fault(b, record, NULL, "its translation or rotation is NaN or too large");
    snw_socket *socket = snw_claim_name(b, &graph->socket_names, desc->name, graph->socket_count, record)
                             ? SNW_PUSH(&graph->arena, snw_socket, graph->sockets, graph->socket_count)
                             : NULL;
    if (socket)
        *socket = (snw_socket){resolve_joint(b, record, "joint", desc->joint),
                               snw_matrix_from_transform(
                                   (snw_transform){desc->translation, snw_quat_normalize(desc->rotation), {1, 1, 1}})};
}

void snw_compile_modifiers(snw_graph_builder *b) {
    for (int32_t i = 0; i < b->graph->record_count && !b->graph->arena.failed; i++) {
        const snw_record *record = &b->graph->records[i];
        if (record->type == SNW_RECORD_MODIFIER)
            compile_modifier(b, record);
        else if (record->type == SNW_RECORD_SOCKET)
            compile_socket(b, record);
    }
}
