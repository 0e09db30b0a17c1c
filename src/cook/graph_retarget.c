// Builds a graph again on another rig.
#include "graph/compile.h"

#include "retarget/retarget.h"
#include "sinew/ik.h"

// The source's rest pose, retargeted. The target's own may be quite another, such as an A-pose for a T-pose.
#define REST_CLIP "(rest)"

typedef struct translator {
    snw_arena arena;
    const snw_skeleton *source, *target;
    snw_retargeter *retargeter;
    snw_pose *standing; // the target, posed as the source is at rest
    snw_mask *const *next_mask;
    bool needs_rest_clip;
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

// Each joint gets its counterpart's weight, since the trees may differ: some rigs hang the arms from the neck.
static void translate_mask(translator *t, const snw_mask *own, snw_graph_mask_desc *mask) {
    const snw_skeleton_desc *rig = &t->target->data;
    snw_mask_entry *entries = SNW_NEW(&t->arena, snw_mask_entry, rig->joint_count + mask->entry_count);
    float *weights = SNW_NEW(&t->arena, float, rig->joint_count);
    if (!entries || !weights)
        return;
    int32_t count = 0;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        const snw_drive *drive = &t->retargeter->drives[j];
        int32_t source = drive->blend > 0.5f ? drive->second : drive->source, parent = rig->joints[j].parent;
        float above = parent == SNW_NONE ? 0 : weights[parent];
        bool has_own = source != SNW_NONE && snw_skeleton_find_joint(t->target, rig->joints[j].name) == j;
        weights[j] = has_own ? snw_mask_weight(own, source) : above;
        if (weights[j] != above)
            entries[count++] = (snw_mask_entry){rig->joints[j].name, weights[j], 0};
    }
    for (const snw_mask_entry *entry = mask->entries; entry != SNW_END(mask->entries, mask->entry_count); entry++)
        if (snw_skeleton_find_joint(t->source, entry->name) == SNW_NONE &&
            snw_skeleton_find_channel(t->target, entry->name) != SNW_NONE)
            entries[count++] = *entry;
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
        translate_mask(t, *t->next_mask++, &record.mask);
    } else if (record.type == SNW_RECORD_MODIFIER) {
        translate_modifier(t, &record.modifier);
        if (record.modifier.joint_count == 1 && record.modifier.kind != SNW_MODIFIER_AIM) {
            snw_caution(b, &record, "it is left out, as the rig has only \"%s\" for its joints",
                        record.modifier.joints[0]);
            return;
        }
    } else if (record.type == SNW_RECORD_SOCKET) {
        translate_socket(t, &record.socket);
    } else if (record.type == SNW_RECORD_CLIP) {
        snw_error error;
        record.clip.clip = clip = snw_retargeter_bake(t->retargeter, record.clip.clip, &error);
        record.clip.root_motion = translate_name(t, record.clip.root_motion);
        if (record.clip.additive == SNW_ADDITIVE_REST) {
            record.clip.additive = SNW_ADDITIVE_CLIP;
            record.clip.reference = REST_CLIP;
            record.clip.reference_time = 0;
            t->needs_rest_clip = true;
        }
        if (!clip)
            snw_fault_error(b, &record, NULL, &error);
    }
    b->graph->arena.failed |= t->arena.failed;
    snw_add_record(b, record);
    snw_clip_destroy(clip);
}

static void add_rest_clip(translator *t, snw_graph_builder *b) {
    snw_error error;
    snw_clip *rest = snw_clip_create(
        SNW_DESC(snw_clip_desc, .allocator = b->desc.allocator, .skeleton = t->source, .name = REST_CLIP), &error);
    snw_record record = {.type = SNW_RECORD_CLIP,
                         .parent = SNW_NONE,
                         .clip = {.size = sizeof record.clip, .name = REST_CLIP, .clip = rest}};
    if (rest)
        add_translated(t, b, record);
    else
        snw_fault_error(b, &record, NULL, &error);
    snw_clip_destroy(rest);
}

static void add_records(translator *t, snw_graph_builder *b, const snw_graph *graph) {
    int32_t *places = SNW_NEW(&t->arena, int32_t, graph->record_count); // which shift if a modifier is left out
    b->graph->arena.failed |= t->arena.failed;
    for (int32_t i = 0; i < graph->record_count && !b->graph->arena.failed; i++) {
        snw_record record = graph->records[i];
        places[i] = b->graph->record_count;
        if (record.parent >= 0 && record.parent < i)
            record.parent = places[record.parent];
        add_translated(t, b, record);
    }
    if (t->needs_rest_clip)
        add_rest_clip(t, b);
}

snw_graph *snw_graph_retarget(const snw_graph *graph, const snw_model *onto, const char *map,
                              const snw_graph_desc *desc, snw_error *error) {
    snw_graph_builder *b = snw_graph_builder_create(onto, desc, error);
    if (!b)
        return NULL;
    translator t = {.arena = snw_arena_make(b->desc.allocator),
                    .source = graph->skeleton,
                    .target = b->graph->skeleton,
                    .next_mask = graph->masks};
    t.retargeter = snw_retargeter_create(t.source, t.target,
                                         SNW_DESC(snw_retarget_desc, .allocator = b->desc.allocator,
                                                  .report = b->desc.report, .map = map, .model = onto),
                                         error);
    snw_pose *rest = t.retargeter ? snw_pose_create(t.source, error) : NULL;
    t.standing = rest ? snw_pose_create(t.target, error) : NULL;
    bool is_ready = t.standing != NULL;
    if (is_ready) {
        snw_retargeter_apply(t.retargeter, rest, t.standing);
        add_records(&t, b, graph);
    }
    snw_pose_destroy(rest);
    snw_pose_destroy(t.standing);
    snw_retargeter_destroy(t.retargeter);
    snw_arena_free(&t.arena);
    if (is_ready)
        return snw_graph_build(b, error);
    if (b->desc.name)
        snw_error_prefix(error, "%s", b->desc.name);
    snw_graph_builder_destroy(b);
    return NULL;
}
