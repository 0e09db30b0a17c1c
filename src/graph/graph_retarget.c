// Builds a graph again on another rig.
#include "graph/compile.h"

#include "pose/retarget.h"

typedef struct translator {
    snw_arena arena;
    const snw_skeleton *source, *target;
    snw_retargeter *retargeter;
    snw_pose *standing; // the target, posed as the source is at rest
} translator;

// The counterpart of a joint or of its first descendant that has one, or SNW_NONE.
static int32_t counterpart_below(const translator *t, int32_t joint) {
    const int32_t *targets = t->retargeter->target_joints;
    for (int32_t j = joint; joint != SNW_NONE && j < t->source->data.joint_count; j++)
        if (targets[j] != SNW_NONE && (j == joint || snw_is_below(t->source, j, joint)))
            return targets[j];
    return SNW_NONE;
}

// Failing that, its nearest ancestor's.
static int32_t counterpart(const translator *t, int32_t joint) {
    int32_t target = counterpart_below(t, joint);
    for (; target == SNW_NONE && joint != SNW_NONE; joint = snw_parent_of(t->source, joint))
        target = t->retargeter->target_joints[joint];
    return target;
}

static const char *translate_name(const translator *t, const char *name) {
    int32_t joint = counterpart(t, snw_skeleton_find_joint(t->source, name));
    return joint == SNW_NONE ? name : t->target->data.joints[joint].name;
}

// Takes a vector in a source joint's own space to its counterpart's, at the target's size.
static snw_matrix joint_space(const translator *t, int32_t joint) {
    if (joint == SNW_NONE)
        return snw_matrix_identity();
    float ratio = t->retargeter->ratio;
    snw_matrix across =
        snw_matrix_from_transform((snw_transform){{0, 0, 0}, t->retargeter->facing, {ratio, ratio, ratio}});
    snw_matrix to = snw_pose_model_matrix(t->standing, counterpart(t, joint)), inward = snw_inverse_of(&to);
    across = snw_matrix_mul(&across, &t->source->rest_matrices[joint]);
    return snw_matrix_mul(&inward, &across);
}

static snw_vec3 translate_vector(const translator *t, int32_t joint, snw_vec3 v) {
    snw_matrix space = joint_space(t, joint);
    return snw_matrix_vector(&space, v);
}

static void translate_point(const translator *t, snw_value *point) {
    point->literal = snw_retargeter_motion(t->retargeter, (snw_motion){point->literal, 0}).translation;
}

// An entry for a joint that the target lacks is dropped, so that it cannot override its ancestor's.
static void translate_mask(translator *t, snw_graph_mask_desc *mask) {
    snw_mask_entry *entries = SNW_NEW(&t->arena, snw_mask_entry, mask->entry_count);
    int32_t count = 0;
    for (int32_t i = 0; entries && i < mask->entry_count; i++) {
        snw_mask_entry entry = mask->entries[i];
        int32_t joint = snw_skeleton_find_joint(t->source, entry.name);
        bool exists = (joint == SNW_NONE ? snw_skeleton_find_channel(t->target, entry.name)
                                         : counterpart_below(t, joint)) != SNW_NONE;
        entry.name = translate_name(t, entry.name);
        if (exists)
            entries[count++] = entry;
    }
    mask->entries = entries;
    mask->entry_count = count;
}

static void translate_limits(translator *t, snw_modifier_desc *m, int32_t tip, int32_t length) {
    snw_joint_limit *limits = SNW_COPY(&t->arena, snw_joint_limit, m->limits, m->limit_count);
    for (int32_t i = length - 1, joint = tip; limits && i >= 0; i--, joint = snw_parent_of(t->source, joint))
        if (i < m->limit_count)
            limits[i].hinge = translate_vector(t, joint, limits[i].hinge);
    m->limits = limits;
}

static void translate_modifier(translator *t, snw_modifier_desc *m) {
    const char **names = SNW_NEW(&t->arena, const char *, m->joint_count);
    int32_t root = snw_skeleton_find_joint(t->source, m->joints[0]), count = 0;
    int32_t tip = snw_skeleton_find_joint(t->source, m->joints[m->joint_count - 1]);
    bool may_merge = m->kind != SNW_MODIFIER_TWO_BONE && m->kind != SNW_MODIFIER_FEET;
    for (int32_t i = 0; names && i < m->joint_count; i++) {
        names[count] = translate_name(t, m->joints[i]);
        count += !may_merge || count == 0 || names[count] != names[count - 1];
    }
    m->joints = names;
    m->joint_count = count;
    translate_point(t, &m->target);
    translate_point(t, &m->pole);
    translate_limits(t, m, tip, snw_ik_chain_length(t->source, root, tip));
    m->bend = translate_vector(t, root, m->bend);
    m->forward = translate_vector(t, tip, m->forward);
    m->offset = translate_vector(t, tip, m->offset);
    m->max_step *= t->retargeter->ratio;
    m->max_slide *= t->retargeter->ratio;
    m->contact_height *= t->retargeter->ratio;
}

static void translate_socket(const translator *t, snw_socket_desc *socket) {
    snw_matrix space = joint_space(t, snw_skeleton_find_joint(t->source, socket->joint));
    socket->joint = translate_name(t, socket->joint);
    socket->translation = snw_matrix_vector(&space, socket->translation);
    socket->rotation = snw_quat_mul(snw_rotation_of(&space), snw_quat_normalize(socket->rotation));
}

static void add_translated(translator *t, snw_graph_builder *b, snw_record record) {
    snw_clip *clip = NULL;
    if (record.type == SNW_RECORD_MASK) {
        translate_mask(t, &record.mask);
    } else if (record.type == SNW_RECORD_MODIFIER) {
        translate_modifier(t, &record.modifier);
    } else if (record.type == SNW_RECORD_SOCKET) {
        translate_socket(t, &record.socket);
    } else if (record.type == SNW_RECORD_CLIP) {
        snw_error error;
        record.clip.clip = clip = snw_retargeter_bake(t->retargeter, record.clip.clip, &error);
        record.clip.root_motion = translate_name(t, record.clip.root_motion);
        if (!clip)
            snw_fault_error(b, &record, NULL, &error);
    }
    b->graph->arena.failed |= t->arena.failed;
    snw_add_record(b, record);
    snw_clip_destroy(clip);
}

snw_graph *snw_graph_retarget(const snw_graph *graph, const snw_model *onto, const char *map,
                              const snw_graph_desc *desc, snw_error *error) {
    snw_graph_builder *b = snw_graph_builder_create(onto, desc, error);
    if (!b)
        return NULL;
    translator t = {snw_arena_make(b->desc.allocator), graph->skeleton, b->graph->skeleton, NULL, NULL};
    t.retargeter = snw_retargeter_create(t.source, t.target,
                                         SNW_DESC(snw_retarget_desc, .allocator = b->desc.allocator,
                                                  .report = b->desc.report, .map = map, .model = onto),
                                         error);
    snw_pose *rest = t.retargeter ? snw_pose_create(t.source, error) : NULL;
    t.standing = rest ? snw_pose_create(t.target, error) : NULL;
    bool is_ready = t.standing != NULL;
    if (is_ready)
        snw_retargeter_apply(t.retargeter, rest, t.standing);
    for (int32_t i = 0; is_ready && i < graph->record_count; i++)
        add_translated(&t, b, graph->records[i]);
    snw_pose_destroy(rest);
    snw_pose_destroy(t.standing);
    snw_retargeter_destroy(t.retargeter);
    snw_arena_free(&t.arena);
    if (is_ready)
        return snw_graph_build(b, error);
    snw_graph_builder_destroy(b);
    return NULL;
}
