// What all modifiers have in common. Each kind does the rest in its own file.
#include "graph/compile/compiler.h"

#include "core/number.h"
#include "graph/modifiers/modifier.h"
#include "sinew/avatar.h"

enum { MOST_ITERATIONS = 1024 };

snw_point_operand snw_resolve_point(snw_graph_builder *builder, snw_value value, const snw_record *record,
                                    const char *key) {
    const snw_graph *graph = builder->graph;
    snw_point_operand point = {.at = SNW_NONE, .literal = value.literal};
    int32_t index = SNW_NONE;
    if (value.param)
        index = snw_resolve_name(builder, &graph->param_names, value.param, "parameter", record, key);
    if (index != SNW_NONE) {
        point.at = graph->params[index].value_at;
        if (graph->params[index].info.type != SNW_PARAM_VEC3)
            snw_fault(&builder->faults, record, key, "parameter \"%s\" is not a vector, but this needs a point",
                      value.param);
    }
    if (snw_find_unusable(&value.literal, 3) >= 0)
        snw_fault(&builder->faults, record, key, "it is NaN or too large");
    return point;
}

// The cap is above what an instance may have together with the most that a rig's springs can take.
static int32_t capped_history(int64_t size) {
    enum { MOST_HISTORY_BYTES = 1 << 24 };
    return (int32_t)SNW_MIN(size, MOST_HISTORY_BYTES);
}

void snw_reserve_history(snw_graph_builder *builder, snw_modifier *modifier, int32_t count, size_t size) {
    snw_graph *graph = builder->graph;
    modifier->history_at = SNW_MAX(graph->history_size, (int32_t)sizeof(snw_history));
    modifier->history_size = capped_history((int64_t)snw_round_up((size_t)count * size, sizeof(int64_t)));
    modifier->history_count = count;
    graph->history_size = capped_history((int64_t)modifier->history_at + modifier->history_size);
}

void snw_reserve_probes(snw_graph_builder *builder, snw_modifier *modifier, int32_t count) {
    snw_graph *graph = builder->graph;
    modifier->first_probe = graph->probe_count;
    modifier->probe_count = count;
    graph->probe_count += count;
    graph->probing_modifiers = graph->modifier_count;
}

void snw_check_modifier_chain(snw_graph_builder *builder, const snw_modifier *modifier, const int32_t *joints) {
    const snw_record *record = modifier->record;
    snw_error error;
    if (snw_ik_check_chain(builder->graph->skeleton, joints, record->modifier.joint_count, &error) != SNW_OK)
        snw_fault(&builder->faults, record, modifier->type->key, "%s", error.message);
}

static bool are_settings_usable(const snw_modifier_desc *desc) {
    const float sizes[] = {desc->softness,       desc->max_angle,  desc->max_joint_angle, desc->frequency,
                           desc->damping,        desc->max_step,   desc->max_tilt,        desc->max_slide,
                           desc->contact_height, desc->settle_time};
    for (int32_t i = 0; i < SNW_COUNT_OF(sizes); i++)
        if (!snw_is_usable(sizes[i]) || sizes[i] < 0)
            return false;
    const snw_vec3 vectors[] = {desc->bend, desc->forward, desc->offset, desc->gravity};
    if (snw_find_unusable(vectors, (size_t)SNW_COUNT_OF(vectors) * 3) >= 0)
        return false;
    if (desc->limit_count != 0 && !desc->limits)
        return false;
    size_t limit_floats = (size_t)SNW_MAX(desc->limit_count, 0) * (sizeof(snw_joint_limit) / sizeof(float));
    if (snw_find_unusable(desc->limits, limit_floats) >= 0)
        return false;
    return desc->iterations >= 0 && desc->iterations <= MOST_ITERATIONS;
}

// NULL if they are too few, too many or not all there. It leaves room for one more, which a socket's joint may take.
static int32_t *resolve_joints(snw_graph_builder *builder, const snw_modifier *modifier) {
    const snw_record *record = modifier->record;
    const snw_modifier_type *type = modifier->type;
    int32_t count = record->modifier.joint_count;
    int32_t faults_before = builder->faults.count;
    if (!type->takes_joints(count))
        snw_fault(&builder->faults, record, type->key, "it needs %s, but names %d", type->joints_wanted, count);
    int32_t *joints = SNW_NEW(&builder->graph->arena, int32_t, (int64_t)count + 1);
    for (int32_t i = 0; joints && i < count; i++)
        joints[i] = snw_resolve_joint(builder, record->modifier.joints[i], record, type->key);
    return builder->faults.count == faults_before ? joints : NULL;
}

static void check_target(snw_faults *faults, const snw_modifier *modifier) {
    const snw_record *record = modifier->record;
    const snw_modifier_desc *desc = &record->modifier;
    if (!modifier->type->list_goals) {
        if (desc->target_socket || desc->in_world_space)
            snw_fault(faults, record, "target", "a %s modifier has no target, to be on a socket or in world space",
                      modifier->type->key);
    } else if (desc->kind == SNW_MODIFIER_BODY) {
        if (desc->target_socket || snw_is_value_given(desc->target))
            snw_fault(faults, record, "target", "a body modifier takes `targets`, with one for each joint");
    } else if (!desc->target_socket) {
        if (!snw_is_value_given(desc->target))
            snw_fault(faults, record, "target", "it needs a point, or the name of a vector parameter");
    } else if (snw_is_value_given(desc->target)) {
        snw_fault(faults, record, "target", "it is both a point and socket \"%s\"; give one of them",
                  desc->target_socket);
    } else if (desc->in_world_space && !snw_is_value_given(desc->pole)) {
        snw_fault(faults, record, "space",
                  "socket \"%s\" moves with the character, and there is no pole, so nothing can be in world space",
                  desc->target_socket);
    }
}

static void check_match_rotation(snw_faults *faults, const snw_record *record) {
    const snw_modifier_desc *desc = &record->modifier;
    const char *key = "match_rotation";
    if (desc->kind != SNW_MODIFIER_TWO_BONE)
        snw_fault(faults, record, key, "only the end of a two_bone modifier can take a socket's rotation");
    else if (!desc->target_socket)
        snw_fault(faults, record, key, "a point has no rotation; make the target a socket");
    else if (snw_find_unusable(&desc->rotation_in_socket, 4) >= 0)
        snw_fault(faults, record, key, "the rotation within the socket is NaN or too large");
    else if (desc->keep_end_rotation)
        snw_fault(faults, record, key,
                  "the end cannot both take the socket's rotation and keep its own; "
                  "leave out keep_end_rotation");
}

// NULL if it names none, or one that has a fault.
static const snw_bind *resolve_socket(snw_graph_builder *builder, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const char *name = record->modifier.target_socket;
    if (!name)
        return NULL;
    int32_t index = snw_resolve_name(builder, &graph->socket_names, name, "socket", record, "target");
    if (index == SNW_NONE || graph->sockets[index].joint == SNW_NONE)
        return NULL;

    snw_bind socket = graph->sockets[index];
    snw_transform turn = snw_transform_identity();
    if (record->modifier.match_rotation)
        turn.rotation = snw_quat_normalize(record->modifier.rotation_in_socket);
    snw_matrix within = snw_matrix_from_transform(turn);
    socket.inverse_bind = snw_matrix_mul(&socket.inverse_bind, &within);
    return SNW_COPY(&graph->arena, snw_bind, &socket, 1);
}

// Each kind that has a target turns the first joint that it lists, and so moves all that is on or below that.
static void check_socket_is_left_alone(snw_graph_builder *builder, const snw_modifier *modifier) {
    const snw_skeleton *skeleton = builder->graph->skeleton;
    int32_t holder = modifier->socket->joint;
    int32_t root = modifier->joints[0];
    if (holder != root && !snw_is_below(skeleton, holder, root))
        return;
    snw_fault(&builder->faults, modifier->record, "target",
              "socket \"%s\" is on \"%s\", which this modifier moves; choose one that is not on or below \"%s\"",
              modifier->record->modifier.target_socket, skeleton->data.joints[holder].name,
              skeleton->data.joints[root].name);
}

static void compile_target(snw_graph_builder *builder, snw_modifier *modifier) {
    const snw_record *record = modifier->record;
    const snw_modifier_desc *desc = &record->modifier;
    modifier->target = snw_resolve_point(builder, desc->target, record, "target");
    modifier->pole = snw_resolve_point(builder, desc->pole, record, "pole");
    check_target(&builder->faults, modifier);
    if (desc->match_rotation)
        check_match_rotation(&builder->faults, record);
    if (modifier->type->list_goals)
        modifier->socket = resolve_socket(builder, record);
    if (modifier->socket)
        modifier->socket_index = snw_name_table_find(&builder->graph->socket_names, desc->target_socket);
    modifier->matches_rotation = desc->match_rotation;
    modifier->in_world_space = desc->in_world_space;
    builder->graph->keeps_placement |= desc->in_world_space;
}

static void compile_modifier(snw_graph_builder *builder, const snw_record *record) {
    snw_graph *graph = builder->graph;
    const snw_modifier_desc *desc = &record->modifier;
    const snw_modifier_type *type = snw_find_modifier_type(desc->kind);
    if (!type || !are_settings_usable(desc)) {
        snw_fault(&builder->faults, record, NULL, "its kind is unknown, or a setting is negative, NaN or too large");
        return;
    }
    snw_modifier *modifier = SNW_PUSH(&graph->arena, snw_modifier, graph->modifiers, graph->modifier_count);
    if (!modifier)
        return;
    *modifier = (snw_modifier){.type = type, .record = record};
    modifier->weight = snw_resolve_value(builder, desc->weight, SNW_UNIT_RANGE, record, "weight");
    compile_target(builder, modifier);
    int32_t *joints = resolve_joints(builder, modifier);
    if (!joints)
        return;
    modifier->joints = joints;
    modifier->joint_count = desc->joint_count;
    if (modifier->socket) {
        joints[modifier->joint_count++] = modifier->socket->joint;
        if (desc->joint_count > 0)
            check_socket_is_left_alone(builder, modifier);
    }
    if (desc->spring_group_count > 0 && desc->kind != SNW_MODIFIER_SPRINGS)
        snw_fault(&builder->faults, record, type->key, "only SNW_MODIFIER_SPRINGS takes spring_groups");
    if (desc->target_count > 0 && desc->kind != SNW_MODIFIER_BODY)
        snw_fault(&builder->faults, record, type->key, "only SNW_MODIFIER_BODY takes targets");
    if (desc->body && !snw_takes_body(desc))
        snw_fault(&builder->faults, record, type->key, "only SNW_MODIFIER_BODY and SNW_MODIFIER_STRIDE take a body");
    type->compile(builder, modifier, desc, joints);
}

// They come with the rig, so the graph keeps no record of them.
static void add_rig_springs(snw_graph_builder *builder) {
    static const snw_record record = {
        .kind = SNW_RECORD_MODIFIER,
        .parent = SNW_NONE,
        .modifier = {.size = sizeof record.modifier, .where = "the rig's springs", .kind = SNW_MODIFIER_SPRINGS}};
    const snw_graph *graph = builder->graph;
    const snw_avatar_desc *avatar = graph->skeleton->data.avatar;
    if (!avatar || avatar->spring_group_count == 0 || snw_is_out_of_memory(builder))
        return;
    for (int32_t i = 0; i < graph->modifier_count; i++)
        if (snw_runs_rig_springs(&graph->modifiers[i].record->modifier))
            return;
    compile_modifier(builder, &record);
}

void snw_compile_modifiers(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_MODIFIER)
            compile_modifier(builder, &graph->records[i]);
    add_rig_springs(builder);
}
