// How alike two rigs of the same names are. That decides whether local rotations can simply be copied, and whether the
// clip is on its own rig, where it stays as it is.
#include "retarget/retarget.h"

// In radians, for two rigs to share their joint axes. The limit on a limb's frames is loose, because a rest pose shows
// them only roughly. A bone's direction in its parent's space does not depend on the pose.
#define MOST_LIMB_GAP 1.2f
#define MOST_POSTURE_GAP 0.07f
#define MOST_BONE_GAP 0.07f

// For two rigs to be of one build: in leg lengths, and as a share of how far a joint's flesh reaches.
#define MOST_LENGTH_GAP 0.005f
#define MOST_FLESH_GAP 0.1f

// Whether a role's two joints have also been paired by name.
static bool are_namesakes(const snw_retargeter *r, int32_t role) {
    return r->drives[r->target.joints[role]].source == r->source.joints[role];
}

static bool share_frame(const snw_retargeter *r, int32_t role, float most_gap) {
    snw_quat source = snw_to_frame(&r->source, r->source.joints[role]);
    snw_quat target = snw_to_frame(&r->target, r->target.joints[role]);
    return are_namesakes(r, role) && snw_quat_angle(snw_turn_between(target, source)) < most_gap;
}

static bool share_bone(const snw_retargeter *r, int32_t role) {
    snw_vec3 source = r->source.skeleton->data.joints[r->source.joints[role]].rest.translation;
    snw_vec3 target = r->target.skeleton->data.joints[r->target.joints[role]].rest.translation;
    return are_namesakes(r, role) && snw_quat_angle(snw_quat_between(source, target)) < MOST_BONE_GAP;
}

// A limb's three roles are numbered in a row.
static bool share_limb(const snw_retargeter *r, int32_t first_role) {
    for (int32_t role = first_role + 1; role <= first_role + 2; role++)
        if (snw_both_have(r, role) && !share_bone(r, role))
            return false;
    return share_frame(r, first_role, MOST_LIMB_GAP);
}

static bool both_stand(const snw_retargeter *r) {
    return r->source.is_level && r->source.stance != SNW_STANCE_FRAME && r->target.is_level;
}

// Many tools point each joint at the next. The same rotations then give a stooping character its source's straight
// back, and tip a flat foot into the floor. That shows only if both rigs have a pose in which they stand.
static bool share_posture(const snw_retargeter *r) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        int32_t part = snw_part_of_role(role);
        bool is_posture = part == SNW_NONE || part == SNW_SHOULDER || part == SNW_FOOT || part == SNW_TOES;
        if (!is_posture || !snw_both_have(r, role))
            continue;
        if (!are_namesakes(r, role) || (both_stand(r) && !share_frame(r, role, MOST_POSTURE_GAP)))
            return false;
    }
    return true;
}

static bool share_flesh(const snw_retargeter *r, snw_joint_pair pair, float ratio) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    float from = source->radius[pair.source] * snw_matrix_largest_scale(&source->rest_matrices[pair.source]) * ratio;
    float to = target->radius[pair.target] * snw_matrix_largest_scale(&target->rest_matrices[pair.target]);
    return from == 0 || to == 0 || fabsf(to - from) < MOST_FLESH_GAP * to;
}

// Whether each joint from a role's up to the hips has a source with the same bone.
static bool share_chain(const snw_retargeter *r, int32_t role, float ratio) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    int32_t hips = r->target.joints[SNW_HIPS];
    for (int32_t j = r->target.joints[role]; snw_is_below(target, j, hips); j = snw_parent_of(target, j)) {
        int32_t from = r->drives[j].source;
        if (from == SNW_NONE || !share_flesh(r, (snw_joint_pair){.source = from, .target = j}, ratio))
            return false;
        snw_vec3 bone = snw_vec3_scale(target->data.joints[j].rest.translation, snw_parent_scale(target, j));
        snw_vec3 wanted = source->data.joints[from].rest.translation;
        wanted = snw_vec3_scale(wanted, snw_parent_scale(source, from) * ratio);
        if (snw_vec3_distance(bone, wanted) > MOST_LENGTH_GAP * r->target.leg_length)
            return false;
    }
    return true;
}

bool snw_have_same_build(const snw_retargeter *r) {
    float ratio = r->target.leg_length / r->source.leg_length;
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (snw_both_have(r, role) && snw_part_of_role(role) < SNW_FINGERS && !share_chain(r, role, ratio))
            return false;
    // Thick soles raise a whole skeleton.
    float rise = r->target.floors[SNW_LEFT][SNW_AT_ANKLE] - r->source.floors[SNW_LEFT][SNW_AT_ANKLE] * ratio;
    return !both_stand(r) || fabsf(rise) < 2 * MOST_LENGTH_GAP * r->target.leg_length;
}

bool snw_are_limbs_paired(const snw_retargeter *r) {
    for (int32_t side = 0; side < 2; side++)
        if (r->drives[snw_part(&r->target, side, SNW_UPPER_ARM)].source == SNW_NONE ||
            r->drives[snw_part(&r->target, side, SNW_UPPER_LEG)].source == SNW_NONE)
            return false;
    return true;
}

bool snw_share_axes(const snw_retargeter *r) {
    for (int32_t side = 0; side < 2; side++)
        if (!share_limb(r, snw_role(side, SNW_UPPER_ARM)) || !share_limb(r, snw_role(side, SNW_UPPER_LEG)))
            return false;
    return share_frame(r, SNW_HIPS, MOST_LIMB_GAP) && (snw_have_same_build(r) || share_posture(r));
}
