#include "cook/graph_full_body.h"

#include "ik/full_body.h"
#include "retarget/full_body_roles.h"

// Lists the body's joints after the `joint_count` that `names` has, and gives the descriptor a body that goes by those.
static void list_body_roles(const snw_skeleton *skeleton, snw_full_body *body, const char **names,
                            snw_modifier_desc *desc) {
    for (snw_body_joint *role = body->roles; role != body->roles + SNW_BODY_ROLES; role++) {
        if (role->joint == SNW_NONE)
            continue;
        names[desc->joint_count] = skeleton->data.joints[role->joint].name;
        role->joint = desc->joint_count++;
    }
    desc->joints = names;
    desc->body = body;
}

// A joint with a role goes by that, so that a chest stays a chest on a spine of another length.
static int32_t body_counterpart(const snw_retargeter *retargeter, const char *name) {
    int32_t joint = snw_skeleton_find_joint(retargeter->source.skeleton, name);
    int32_t role = snw_role_of_joint(&retargeter->source, joint);
    if (role != SNW_NONE && retargeter->target.joints[role] != SNW_NONE)
        return retargeter->target.joints[role];
    return retargeter->target_joints[joint];
}

bool snw_retarget_full_body(const snw_retargeter *retargeter, snw_arena *arena, snw_graph_builder *builder,
                            snw_record *record) {
    const snw_modifier_desc old = record->modifier;
    const snw_skeleton *skeleton = retargeter->target.skeleton;
    snw_full_body *body = SNW_NEW(arena, snw_full_body, 1);
    const char **names = SNW_NEW(arena, const char *, old.target_count + SNW_BODY_ROLES);
    snw_modifier_target *targets = SNW_NEW(arena, snw_modifier_target, old.target_count);
    if (arena->failed)
        return true; // the caller sees that
    snw_full_body_plan plan;
    body->size = sizeof *body;
    bool is_humanoid = retargeter->is_measured && !retargeter->target.is_creature;
    if (is_humanoid)
        snw_describe_full_body(&retargeter->target, body);
    if (!is_humanoid || !snw_plan_full_body(skeleton, body, &plan, NULL)) {
        snw_caution(&builder->faults, record, "it is left out, as the rig is not a humanoid");
        return false;
    }
    bool is_stride = old.kind == SNW_MODIFIER_STRIDE;
    if (is_stride && !plan.has_legs) {
        snw_caution(&builder->faults, record, "it is left out, as the rig lacks a thigh, a shin or a foot");
        return false;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < old.target_count; i++) {
        int32_t joint = body_counterpart(retargeter, old.joints[i]);
        if (snw_add_body_goal(skeleton, &plan, joint, NULL) == SNW_NONE) {
            snw_caution(&builder->faults, record, "the target of \"%s\" is left out, as the rig has no joint for it",
                        old.joints[i]);
            continue;
        }
        names[count] = skeleton->data.joints[joint].name;
        targets[count] = old.targets[i];
        snw_vec3 *point = &targets[count++].point.literal;
        if (!old.in_world_space) // where a point is no part of the rig
            *point = snw_retargeter_motion(retargeter, (snw_motion){.translation = *point}).translation;
    }
    snw_modifier_desc *desc = &record->modifier;
    desc->targets = targets;
    desc->target_count = count;
    desc->joint_count = count;
    list_body_roles(skeleton, body, names, desc);
    return is_stride || count > 0;
}
