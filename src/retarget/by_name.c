// One skeleton in other proportions: joints pair up by name, and local transforms carry over.
#include "retarget/retarget.h"

static int32_t driven_ancestor(const snw_retargeter *r, int32_t joint) {
    do
        joint = snw_parent_of(r->target.skeleton, joint);
    while (joint != SNW_NONE && r->drives[joint].source == SNW_NONE);
    return joint;
}

// Meshes, cameras and lights hang loose at the top of a file, and say nothing about which skeleton it holds.
static int32_t count_linked_joints(const snw_skeleton *skeleton) {
    int32_t count = 0;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        count += snw_parent_of(skeleton, j) != SNW_NONE;
    return count;
}

bool snw_match_names(snw_retargeter *r, const snw_map_choices *choices) {
    const snw_skeleton *source = r->source.skeleton, *target = r->target.skeleton;
    bool equal = snw_skeleton_equal(source, target);
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        const char *name = target->data.joints[j].name;
        bool has_name = snw_skeleton_find_joint(target, name) == j;
        r->drives[j].source = equal ? j : has_name ? snw_skeleton_find_joint(source, name) : SNW_NONE;
    }
    for (const snw_joint_pair *pair = choices->pairs; pair && pair < choices->pairs + choices->pair_count; pair++) {
        for (int32_t j = 0; j < target->data.joint_count; j++)
            if (r->drives[j].source == pair->source || j == pair->target)
                r->drives[j].source = j == pair->target ? pair->source : SNW_NONE;
    }
    int32_t matched = 0, misplaced = 0;
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        if (r->drives[j].source == SNW_NONE)
            continue;
        int32_t above = driven_ancestor(r, j);
        matched++;
        misplaced += above != SNW_NONE && !snw_is_below(source, r->drives[j].source, r->drives[above].source);
    }
    int32_t source_count = count_linked_joints(source), target_count = count_linked_joints(target);
    bool enough = choices->pair_count > 0 || 2 * matched > SNW_MIN(source_count, target_count);
    return equal || (matched > 0 && enough && 10 * misplaced <= matched);
}

// Without legs to go by, the hips are the joint so named, or else the first that forks, or else the first of all.
static int32_t find_carrier(const snw_retargeter *r) {
    const snw_skeleton *target = r->target.skeleton;
    int32_t first = SNW_NONE, fork = SNW_NONE, last = SNW_NONE;
    if (r->measured)
        return r->target.joints[SNW_HIPS];
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        if (r->drives[j].source == SNW_NONE)
            continue;
        if (snw_word_in(snw_split_name(target->data.joints[j].name).word, " hips hip pelvis "))
            return j;
        int32_t above = driven_ancestor(r, j);
        first = first == SNW_NONE ? above : first;
        if (above != SNW_NONE && last != SNW_NONE && above != last && (fork == SNW_NONE || above < fork))
            fork = above;
        last = above != SNW_NONE ? j : last;
    }
    return fork != SNW_NONE ? fork : first;
}

static float ratio_or_one(float target, float source) {
    return source > 0 && snw_is_usable(target / source) ? target / source : 1;
}

static float summed_bone_ratio(const snw_retargeter *r) {
    const snw_skeleton *source = r->source.skeleton, *target = r->target.skeleton;
    float source_sum = 0, target_sum = 0;
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        int32_t above = drive->source != SNW_NONE && !drive->travels ? driven_ancestor(r, j) : SNW_NONE;
        if (above == SNW_NONE)
            continue;
        target_sum += snw_vec3_distance(snw_rest_position(target, j), snw_rest_position(target, above));
        source_sum += snw_vec3_distance(snw_rest_position(source, drive->source),
                                        snw_rest_position(source, r->drives[above].source));
    }
    return ratio_or_one(target_sum, source_sum);
}

static float unit_above(const snw_skeleton *skeleton, int32_t joint) {
    int32_t parent = snw_parent_of(skeleton, joint);
    return parent == SNW_NONE ? 1 : snw_matrix_largest_scale(&skeleton->rest_matrices[parent]);
}

static void plan_named_drive(const snw_retargeter *r, int32_t joint, snw_drive *drive) {
    const snw_skeleton *source = r->source.skeleton, *target = r->target.skeleton;
    const snw_joint *from = &source->data.joints[drive->source], *to = &target->data.joints[joint];
    drive->reparented = to->parent == SNW_NONE
                            ? from->parent != SNW_NONE
                            : from->parent == SNW_NONE || r->drives[to->parent].source != from->parent;
    // A bone that only rounding keeps from zero would give a wild ratio.
    float length = snw_vec3_length(from->rest.translation), unit = unit_above(source, drive->source);
    drive->stretch = drive->travels ? r->ratio * ratio_or_one(unit, unit_above(target, joint))
                                    : ratio_or_one(snw_vec3_length(to->rest.translation),
                                                   length * unit > 1e-5f * source->data.extent ? length : 0);
    drive->scaling = (snw_vec3){ratio_or_one(fabsf(to->rest.scale.x), fabsf(from->rest.scale.x)),
                                ratio_or_one(fabsf(to->rest.scale.y), fabsf(from->rest.scale.y)),
                                ratio_or_one(fabsf(to->rest.scale.z), fabsf(from->rest.scale.z))};
}

void snw_plan_by_name(snw_retargeter *r) {
    const snw_skeleton *target = r->target.skeleton;
    for (int32_t j = find_carrier(r); j != SNW_NONE; j = snw_parent_of(target, j))
        r->drives[j].travels = true;
    r->ratio = r->measured ? r->target.leg_length / r->source.leg_length : summed_bone_ratio(r);
    for (int32_t j = 0; j < target->data.joint_count; j++)
        if (r->drives[j].source != SNW_NONE)
            plan_named_drive(r, j, &r->drives[j]);
}

static void follow_in_model_space(const snw_retargeter *r, const snw_pose *source, int32_t joint, snw_pose *out) {
    const snw_drive *drive = &r->drives[joint];
    snw_matrix model = snw_pose_model_matrix(source, drive->source);
    snw_set_model_rotation(out, joint, snw_rotation_of(&model));
    if (drive->travels || driven_ancestor(r, joint) == SNW_NONE)
        snw_move_joint(
            out, joint,
            snw_vec3_sub(snw_vec3_scale(snw_matrix_position(&model), r->ratio), snw_joint_position(out, joint)));
}

void snw_apply_by_name(const snw_retargeter *r, const snw_pose *source, snw_pose *out) {
    snw_pose_reset(out);
    for (int32_t j = 0; j < out->skeleton->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        if (drive->source == SNW_NONE)
            continue;
        if (drive->reparented) {
            follow_in_model_space(r, source, j, out);
            continue;
        }
        snw_transform local = snw_pose_joint(source, drive->source);
        local.translation = snw_vec3_scale(local.translation, drive->stretch);
        local.scale = (snw_vec3){local.scale.x * drive->scaling.x, local.scale.y * drive->scaling.y,
                                 local.scale.z * drive->scaling.z};
        snw_pose_set_joint(out, j, local);
    }
}
