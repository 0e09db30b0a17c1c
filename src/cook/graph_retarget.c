// Builds a graph again on another rig.
#include "graph/compile/compiler.h"

#include "cook/graph_full_body.h"
#include "cook/retarget_quality.h"
#include "graph/modifiers/modifier.h"
#include "retarget/retarget.h"
#include "sinew/avatar.h"
#include "sinew/ik.h"

// The source's rest pose, retargeted. The target's own may be quite another, such as an A-pose for a T-pose.
#define REST_CLIP "(rest)"

typedef struct translator {
    snw_arena arena;
    const snw_skeleton *source;
    const snw_skeleton *target;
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

// The first role of the limb that a source's joint ends, if the target's limb has no such end. Otherwise SNW_NONE.
static int32_t limb_without_end(const translator *t, int32_t joint) {
    const snw_retargeter *r = t->retargeter;
    int32_t role = joint != SNW_NONE && r->by_role ? snw_role_of_joint(&r->source, joint) : SNW_NONE;
    bool is_end = snw_part_of_role(role) == SNW_HAND || snw_part_of_role(role) == SNW_FOOT;
    return is_end && r->target.joints[role] == SNW_NONE ? role - 2 : SNW_NONE;
}

// Failing that, its nearest ancestor's. A missing hand's is the forearm, even if fingers hang from that.
static int32_t counterpart(const translator *t, int32_t joint) {
    int32_t limb = limb_without_end(t, joint);
    if (limb != SNW_NONE)
        return snw_last_joint(snw_get_limb(&t->retargeter->target, snw_side_of_role(limb), snw_part_of_role(limb)));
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
    snw_matrix to = snw_shown_matrix(t->standing, counterpart(t, joint));
    snw_matrix inward = snw_inverse_of(&to);
    snw_matrix from = snw_shown_matrix(&t->source->rest, joint);
    across = snw_matrix_mul(&across, &from);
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
        int32_t source = drive->blend > 0.5f ? drive->second : drive->source;
        int32_t parent = rig->joints[j].parent;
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

static void translate_limits(translator *t, snw_modifier_desc *modifier, int32_t tip, int32_t length) {
    snw_joint_limit *limits = SNW_COPY(&t->arena, snw_joint_limit, modifier->limits, modifier->limit_count);
    int32_t joint = tip;
    for (int32_t i = length - 1; limits && i >= 0; i--) {
        if (i < modifier->limit_count)
            limits[i].hinge = translate_vector(t, joint, limits[i].hinge);
        joint = snw_parent_of(t->source, joint);
    }
    modifier->limits = limits;
}

// The first of a modifier's joints that hangs from the one before it, and whose counterpart does not. NULL if none.
static const char *find_broken_link(const translator *t, const snw_modifier_desc *modifier) {
    bool may_merge = snw_find_modifier_type(modifier->kind)->joints_may_merge;
    for (int32_t i = 1; i < modifier->joint_count; i++) {
        int32_t above = snw_skeleton_find_joint(t->source, modifier->joints[i - 1]);
        int32_t joint = snw_skeleton_find_joint(t->source, modifier->joints[i]);
        int32_t length = snw_chain_length(t->target, counterpart(t, above), counterpart(t, joint));
        if (snw_is_below(t->source, joint, above) && length < (may_merge ? 1 : 2))
            return modifier->joints[i];
    }
    return NULL;
}

static void translate_targets(const translator *t, snw_modifier_desc *modifier) {
    if (modifier->in_world_space) // where a point is no part of the rig
        return;
    translate_point(t, &modifier->target);
    translate_point(t, &modifier->pole);
}

static void translate_modifier(translator *t, snw_modifier_desc *modifier) {
    const char **names = SNW_NEW(&t->arena, const char *, modifier->joint_count);
    int32_t root = snw_skeleton_find_joint(t->source, modifier->joints[0]);
    int32_t tip = snw_skeleton_find_joint(t->source, modifier->joints[modifier->joint_count - 1]);
    bool may_merge = snw_find_modifier_type(modifier->kind)->joints_may_merge;
    int32_t count = 0;
    for (int32_t i = 0; names && i < modifier->joint_count; i++) {
        const char *name = translate_name(t, modifier->joints[i]);
        bool repeats = count > 0 && name == names[count - 1];
        if (!repeats || !may_merge)
            names[count++] = name;
    }
    modifier->joints = names;
    modifier->joint_count = count;
    translate_targets(t, modifier);
    translate_limits(t, modifier, tip, snw_ik_chain_length(t->source, root, tip));
    if (modifier->match_rotation) {
        snw_matrix space = joint_space(t, tip);
        modifier->rotation_in_socket =
            snw_quat_mul(snw_quat_normalize(modifier->rotation_in_socket), snw_quat_inverse(snw_rotation_of(&space)));
    }
    modifier->bend = translate_vector(t, root, modifier->bend);
    modifier->forward = translate_vector(t, tip, modifier->forward);
    modifier->offset = translate_vector(t, tip, modifier->offset);
    modifier->max_step *= t->retargeter->ratio;
    modifier->max_slide *= t->retargeter->ratio;
    modifier->contact_height *= t->retargeter->ratio;
    modifier->sole_heights = NULL; // they are those of the old rig's feet
}

static int32_t listed_joint(const translator *t, const snw_modifier_desc *modifier, int32_t place) {
    return snw_skeleton_find_joint(t->source, modifier->joints[place]);
}

// Only a root's own counterpart will do: hair that the rig lacks must not swing its head.
static bool translate_strand(const translator *t, const snw_modifier_desc *modifier, snw_strand *strand) {
    int32_t root = listed_joint(t, modifier, strand->root);
    int32_t last = strand->tip == SNW_NONE ? root : listed_joint(t, modifier, strand->tip);
    if (t->retargeter->target_joints[root] == SNW_NONE)
        return false;
    int32_t length = snw_chain_length(t->target, counterpart(t, root), counterpart(t, last));
    if (length < (last == root ? 1 : 2))
        return false;
    snw_matrix space = joint_space(t, last);
    strand->end = snw_matrix_vector(&space, strand->end);
    strand->radius *= snw_matrix_largest_scale(&space);
    strand->gravity = snw_vec3_scale(strand->gravity, t->retargeter->ratio);
    return true;
}

static void translate_collider(const translator *t, int32_t joint, snw_collider *collider) {
    snw_matrix space = joint_space(t, joint);
    collider->offset = snw_matrix_vector(&space, collider->offset);
    collider->end = snw_matrix_vector(&space, collider->end);
    collider->normal = snw_vec3_normalize(snw_matrix_vector(&space, collider->normal));
    collider->radius *= snw_matrix_largest_scale(&space);
}

static void translate_spring_group(translator *t, snw_graph_builder *builder, const snw_record *record,
                                   snw_spring_group *group) {
    const snw_modifier_desc *modifier = &record->modifier;
    snw_strand *strands = SNW_NEW(&t->arena, snw_strand, group->strand_count);
    snw_collider *colliders = SNW_COPY(&t->arena, snw_collider, group->colliders, group->collider_count);
    if (t->arena.failed)
        return;
    int32_t count = 0;
    for (int32_t i = 0; i < group->strand_count; i++) {
        strands[count] = group->strands[i];
        if (translate_strand(t, modifier, &strands[count]))
            count++;
        else
            snw_caution(&builder->faults, record, "the strand from \"%s\" is left out, as the rig has no joints for it",
                        modifier->joints[group->strands[i].root]);
    }
    for (int32_t i = 0; i < group->collider_count; i++)
        translate_collider(t, listed_joint(t, modifier, colliders[i].joint), &colliders[i]);
    group->strands = strands;
    group->strand_count = count;
    group->colliders = colliders;
}

// Each name keeps its place in the list, since the groups go by those.
static void translate_springs(translator *t, snw_graph_builder *builder, snw_record *record) {
    snw_modifier_desc *modifier = &record->modifier;
    snw_spring_group *groups =
        SNW_COPY(&t->arena, snw_spring_group, modifier->spring_groups, modifier->spring_group_count);
    const char **names = SNW_NEW(&t->arena, const char *, modifier->joint_count);
    if (t->arena.failed)
        return;
    for (int32_t i = 0; i < modifier->spring_group_count; i++)
        translate_spring_group(t, builder, record, &groups[i]);
    for (int32_t i = 0; i < modifier->joint_count; i++)
        names[i] = translate_name(t, modifier->joints[i]);
    modifier->spring_groups = groups;
    modifier->joints = names;
}

static bool fit_eyes(const translator *t, snw_graph_builder *builder, snw_record *record) {
    const snw_avatar_desc *avatar = t->target->data.avatar;
    if (!avatar || !avatar->look_at) {
        snw_caution(&builder->faults, record, "it is left out, as the rig has no look-at");
        return false;
    }
    translate_targets(t, &record->modifier);
    return true;
}

// False, with a warning, for one that the rig has no joints for.
static bool fit_modifier(translator *t, snw_graph_builder *builder, snw_record *record) {
    snw_modifier_desc *modifier = &record->modifier;
    if (modifier->kind == SNW_MODIFIER_EYES)
        return fit_eyes(t, builder, record);
    if (snw_takes_body(modifier))
        return snw_retarget_full_body(t->retargeter, &t->arena, builder, record);
    if (modifier->kind == SNW_MODIFIER_SPRINGS) {
        translate_springs(t, builder, record);
        return true;
    }
    const char *broken = find_broken_link(t, modifier);
    if (broken) {
        snw_caution(&builder->faults, record, "it is left out, as the rig has no joint for \"%s\" in that chain",
                    broken);
        return false;
    }
    translate_modifier(t, modifier);
    if (modifier->joint_count == 1 && !snw_find_modifier_type(modifier->kind)->takes_joints(1)) {
        snw_caution(&builder->faults, record, "it is left out, as the rig has only \"%s\" for its joints",
                    modifier->joints[0]);
        return false;
    }
    return true;
}

static void translate_socket(const translator *t, snw_socket_desc *socket) {
    int32_t joint = snw_skeleton_find_joint(t->source, socket->joint);
    snw_matrix space = joint_space(t, joint);
    socket->joint = translate_name(t, socket->joint);
    socket->translation = snw_matrix_vector(&space, socket->translation);
    int32_t limb = limb_without_end(t, joint);
    if (limb != SNW_NONE) { // it goes where the hand would be
        snw_vec3 tip = t->retargeter->target.tips[snw_side_of_role(limb)][snw_part_of_role(limb) == SNW_UPPER_LEG];
        socket->translation = snw_vec3_add(socket->translation, tip);
    }
    socket->rotation = snw_quat_mul(snw_rotation_of(&space), snw_quat_normalize(socket->rotation));
}

// Only a joint's own counterpart will do, since the factor of one bone says nothing of another.
static void translate_proportions(translator *t, snw_graph_builder *builder, snw_record *record) {
    snw_proportions_desc *desc = &record->proportions;
    snw_joint_proportions *joints = SNW_NEW(&t->arena, snw_joint_proportions, desc->joint_count);
    bool *is_taken = SNW_NEW(&t->arena, bool, t->target->data.joint_count);
    if (!joints || !is_taken)
        return;
    int32_t count = 0;
    for (int32_t i = 0; i < desc->joint_count; i++) {
        const char *name = desc->joints[i].joint;
        int32_t target = t->retargeter->target_joints[snw_skeleton_find_joint(t->source, name)];
        if (target == SNW_NONE || is_taken[target]) {
            snw_caution(&builder->faults, record, "\"%s\" is left out, as the rig has no joint for it", name);
            continue;
        }
        is_taken[target] = true;
        joints[count] = desc->joints[i];
        joints[count++].joint = t->target->data.joints[target].name;
    }
    desc->joints = joints;
    desc->joint_count = count;
}

static void translate_matched_joints(translator *t, snw_node_desc *node) {
    const char **names = SNW_NEW(&t->arena, const char *, node->joint_count);
    for (int32_t i = 0; names && i < node->joint_count; i++)
        names[i] = translate_name(t, node->joints[i]);
    node->joints = names;
}

// Returns the retargeted clip, which the caller must destroy.
static snw_clip *translate_clip(translator *t, snw_graph_builder *builder, snw_record *record) {
    snw_graph_clip_desc *desc = &record->clip;
    snw_error error;
    snw_clip *clip = snw_retargeter_bake(t->retargeter, desc->clip, &error);
    if (!clip || !snw_warn_of_poor_fit(t->retargeter, desc->clip, clip, builder->desc.report, &error))
        snw_fault_error(&builder->faults, record, NULL, &error);
    desc->clip = clip;
    desc->root_motion = translate_name(t, desc->root_motion);
    translate_point(t, &desc->velocity); // one that was not given is measured again
    if (desc->additive == SNW_ADDITIVE_REST) {
        desc->additive = SNW_ADDITIVE_CLIP;
        desc->reference = REST_CLIP;
        desc->reference_time = 0;
        t->needs_rest_clip = true;
    }
    return clip;
}

static void add_translated(translator *t, snw_graph_builder *builder, snw_record record) {
    snw_clip *clip = NULL;
    switch (record.kind) {
    case SNW_RECORD_CLIP:
        clip = translate_clip(t, builder, &record);
        break;
    case SNW_RECORD_MASK:
        translate_mask(t, *t->next_mask++, &record.mask);
        break;
    case SNW_RECORD_MODIFIER:
        if (!fit_modifier(t, builder, &record))
            return;
        break;
    case SNW_RECORD_SOCKET:
        translate_socket(t, &record.socket);
        break;
    case SNW_RECORD_PROPORTIONS:
        translate_proportions(t, builder, &record);
        break;
    case SNW_RECORD_NODE:
        translate_matched_joints(t, &record.node);
        break;
    case SNW_RECORD_PARAM:
    case SNW_RECORD_SET:
    case SNW_RECORD_LAYER:
    case SNW_RECORD_TRANSITION:
        break;
    }
    builder->graph->arena.failed |= t->arena.failed;
    snw_add_record(builder, record);
    snw_clip_destroy(clip);
}

static void add_rest_clip(translator *t, snw_graph_builder *builder) {
    snw_error error;
    snw_clip *rest = snw_clip_create(
        SNW_DESC(snw_clip_desc, .allocator = builder->desc.allocator, .skeleton = t->source, .name = REST_CLIP),
        &error);
    snw_record record = {.kind = SNW_RECORD_CLIP,
                         .parent = SNW_NONE,
                         .clip = {.size = sizeof record.clip, .name = REST_CLIP, .clip = rest}};
    if (rest)
        add_translated(t, builder, record);
    else
        snw_fault_error(&builder->faults, &record, NULL, &error);
    snw_clip_destroy(rest);
}

static void add_records(translator *t, snw_graph_builder *builder, const snw_graph *graph) {
    int32_t *places = SNW_NEW(&t->arena, int32_t, graph->info.record_count); // which shift if a modifier is left out
    builder->graph->arena.failed |= t->arena.failed;
    for (int32_t i = 0; i < graph->info.record_count && !builder->graph->arena.failed; i++) {
        snw_record record = graph->records[i];
        places[i] = builder->graph->info.record_count;
        if (record.parent >= 0 && record.parent < i)
            record.parent = places[record.parent];
        add_translated(t, builder, record);
    }
    if (t->needs_rest_clip)
        add_rest_clip(t, builder);
}

snw_graph *snw_graph_retarget(const snw_graph *graph, const snw_model *onto, const char *map,
                              const snw_graph_desc *desc, snw_error *error) {
    snw_graph_builder *builder = snw_graph_builder_create(onto, desc, error);
    if (!builder)
        return NULL;
    translator t = {.arena = snw_arena_make(builder->desc.allocator),
                    .source = graph->skeleton,
                    .target = builder->graph->skeleton,
                    .next_mask = graph->masks};
    t.retargeter = snw_retargeter_create(t.source, t.target,
                                         SNW_DESC(snw_retarget_desc, .allocator = builder->desc.allocator,
                                                  .report = builder->desc.report, .map = map, .model = onto,
                                                  .source_model = snw_graph_data(graph)->model),
                                         error);
    snw_pose *rest = t.retargeter ? snw_pose_create(t.source, error) : NULL;
    t.standing = rest ? snw_pose_create(t.target, error) : NULL;
    bool is_ready = t.standing != NULL;
    if (is_ready) {
        snw_retargeter_apply(t.retargeter, rest, t.standing);
        add_records(&t, builder, graph);
    }
    snw_pose_destroy(rest);
    snw_pose_destroy(t.standing);
    snw_retargeter_destroy(t.retargeter);
    snw_arena_free(&t.arena);
    if (is_ready)
        return snw_graph_build(builder, error);
    if (builder->desc.name)
        snw_error_prefix(error, "%s", builder->desc.name);
    snw_graph_builder_destroy(builder);
    return NULL;
}
