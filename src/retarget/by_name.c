// One skeleton in other proportions: joints pair up by name, and local transforms carry over.
#include "retarget/retarget.h"

// A bone may be this many times as long as its source, for the size of the rig, and still scale its translation.
#define MOST_BONE_RATIO 4

// In radians: rest rotations that are nearer than this are the same.
#define SAME_REST 0.01f

// The nearest ancestor in the target that has a source, or SNW_NONE.
static int32_t driven_ancestor(const snw_retargeter *r, int32_t joint) {
    int32_t above = snw_parent_of(r->target.skeleton, joint);
    while (above != SNW_NONE && r->drives[above].source == SNW_NONE)
        above = snw_parent_of(r->target.skeleton, above);
    return above;
}

// Meshes, cameras and lights hang loose at the top of a file, and say nothing about which skeleton it holds.
static int32_t count_linked_joints(const snw_skeleton *skeleton) {
    int32_t count = 0;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++)
        if (snw_parent_of(skeleton, j) != SNW_NONE)
            count++;
    return count;
}

// The source leaves whichever joint it drove before.
static void take_pair(snw_retargeter *r, snw_joint_pair pair) {
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++)
        if (r->drives[j].source == pair.source)
            r->drives[j].source = SNW_NONE;
    if (pair.target != SNW_NONE)
        r->drives[pair.target].source = pair.source;
}

// More than half of the smaller rig must match, unless a map vouches for it, and at most a tenth of the matches may
// hang from another joint than their source does.
static bool trees_agree(const snw_retargeter *r, bool has_map) {
    int32_t matched = 0;
    int32_t misplaced = 0;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++) {
        if (r->drives[j].source == SNW_NONE)
            continue;
        matched++;
        int32_t above = driven_ancestor(r, j);
        if (above != SNW_NONE && !snw_is_below(r->source.skeleton, r->drives[j].source, r->drives[above].source))
            misplaced++;
    }
    int32_t source_count = count_linked_joints(r->source.skeleton);
    int32_t target_count = count_linked_joints(r->target.skeleton);
    bool has_enough = has_map || 2 * matched > SNW_MIN(source_count, target_count);
    return matched > 0 && has_enough && 10 * misplaced <= matched;
}

bool snw_match_names(snw_retargeter *r, const snw_map_choices *choices) {
    bool is_one_rig = snw_skeleton_equal(r->source.skeleton, r->target.skeleton);
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++)
        r->drives[j].source = r->namesakes[j];
    for (int32_t i = 0; i < choices->pair_count; i++)
        take_pair(r, choices->pairs[i]);
    return is_one_rig || trees_agree(r, choices->pair_count > 0);
}

// The joint that carries the rig over the ground. Without legs to go by, it is the one that is named as the hips, or
// else the first driven joint that forks, or else the first that has another below it.
static int32_t find_carrier(const snw_retargeter *r) {
    if (r->is_measured)
        return r->target.joints[SNW_HIPS];
    const snw_skeleton *target = r->target.skeleton;
    int32_t first = SNW_NONE;
    int32_t fork = SNW_NONE;
    int32_t previous = SNW_NONE;
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        if (r->drives[j].source == SNW_NONE)
            continue;
        if (snw_is_hips_word(snw_split_name(target->data.joints[j].name).word))
            return j;
        int32_t above = driven_ancestor(r, j);
        if (above == SNW_NONE)
            continue;
        if (first == SNW_NONE)
            first = above;
        // Along a plain chain, each joint hangs from the one before.
        bool starts_branch = previous != SNW_NONE && above != previous;
        if (starts_branch && (fork == SNW_NONE || above < fork))
            fork = above;
        previous = j;
    }
    return fork != SNW_NONE ? fork : first;
}

static float ratio_or_one(float target, float source) {
    if (source > 0 && snw_is_usable(target / source))
        return target / source;
    return 1;
}

// These measure the rest pose as it would be with nothing hidden.

static bool is_unseen(const snw_skeleton *skeleton, int32_t joint) {
    for (; joint != SNW_NONE; joint = snw_parent_of(skeleton, joint))
        if (skeleton->is_hidden[joint])
            return true;
    return false;
}

static float shown_distance(const snw_skeleton *skeleton, int32_t joint, int32_t above) {
    if (!is_unseen(skeleton, joint))
        return snw_rest_distance(skeleton, joint, above);
    snw_matrix from = snw_shown_matrix(&skeleton->rest, above);
    snw_matrix to = snw_shown_matrix(&skeleton->rest, joint);
    return snw_vec3_distance(snw_matrix_position(&from), snw_matrix_position(&to));
}

static float shown_parent_scale(const snw_skeleton *skeleton, int32_t joint) {
    if (!is_unseen(skeleton, joint))
        return snw_parent_scale(skeleton, joint);
    snw_matrix parent = snw_shown_matrix(&skeleton->rest, snw_parent_of(skeleton, joint));
    return snw_matrix_largest_scale(&parent);
}

static float summed_bone_ratio(const snw_retargeter *r) {
    float source_sum = 0;
    float target_sum = 0;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        if (drive->source == SNW_NONE || drive->travels)
            continue;
        int32_t above = driven_ancestor(r, j);
        if (above == SNW_NONE)
            continue;
        target_sum += shown_distance(r->target.skeleton, j, above);
        source_sum += shown_distance(r->source.skeleton, drive->source, r->drives[above].source);
    }
    return ratio_or_one(target_sum, source_sum);
}

static bool is_reparented(const snw_retargeter *r, int32_t joint) {
    int32_t parent = snw_parent_of(r->target.skeleton, joint);
    int32_t source_parent = snw_parent_of(r->source.skeleton, r->drives[joint].source);
    if (parent == SNW_NONE || source_parent == SNW_NONE)
        return parent != source_parent;
    return r->drives[parent].source != source_parent;
}

// A joint that travels goes by the size of the whole rig, and any other by the length of its own bone. But a source's
// bone that is next to nothing is no measure: a shift of a few times its length would throw the target's far out.
static float find_stretch(const snw_retargeter *r, int32_t joint) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    const snw_drive *drive = &r->drives[joint];
    float of_rig =
        r->ratio * ratio_or_one(shown_parent_scale(source, drive->source), shown_parent_scale(target, joint));
    float source_length = snw_vec3_length(source->data.joints[drive->source].rest.translation);
    float length = snw_vec3_length(target->data.joints[joint].rest.translation);
    if (drive->travels || length >= MOST_BONE_RATIO * of_rig * source_length)
        return of_rig;
    return length / source_length;
}

// Rest scales that differ are a difference of units, unless one of them hides the joint.
static snw_vec3 find_scaling(const snw_retargeter *r, int32_t joint) {
    if (r->source.skeleton->is_hidden[r->drives[joint].source] || r->target.skeleton->is_hidden[joint])
        return (snw_vec3){1, 1, 1};
    snw_vec3 from = r->source.skeleton->data.joints[r->drives[joint].source].rest.scale;
    snw_vec3 to = r->target.skeleton->data.joints[joint].rest.scale;
    return (snw_vec3){ratio_or_one(fabsf(to.x), fabsf(from.x)), ratio_or_one(fabsf(to.y), fabsf(from.y)),
                      ratio_or_one(fabsf(to.z), fabsf(from.z))};
}

static bool rests_alike(const snw_retargeter *r, int32_t joint) {
    snw_quat source = r->source.skeleton->data.joints[r->drives[joint].source].rest.rotation;
    snw_quat target = r->target.skeleton->data.joints[joint].rest.rotation;
    return snw_quat_angle(snw_turn_between(source, target)) < SAME_REST;
}

// A clip-only file may rest in some frame of its clip. A joint that stays there has still been posed, as the folded
// wing of a walking dragon has.
static bool source_rests_unposed(const snw_retargeter *r) {
    if (r->is_measured)
        return r->source.is_level && r->source.stance == SNW_STANCE_REST;
    int32_t balance = 0;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++)
        if (r->drives[j].source != SNW_NONE)
            balance += rests_alike(r, j) ? 1 : -2;
    return balance > 0;
}

// The body's posture is its roles and all that they hang from.
static void find_resting_joints(snw_retargeter *r) {
    const snw_skeleton *target = r->target.skeleton;
    if (!source_rests_unposed(r))
        return;
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        snw_drive *drive = &r->drives[j];
        drive->may_rest = drive->source != SNW_NONE && !drive->travels && !rests_alike(r, j);
    }
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        for (int32_t j = r->target.joints[role]; j != SNW_NONE; j = snw_parent_of(target, j))
            r->drives[j].may_rest = false;
}

void snw_drive_by_name(snw_retargeter *r) {
    const snw_skeleton *target = r->target.skeleton;
    for (int32_t j = find_carrier(r); j != SNW_NONE; j = snw_parent_of(target, j))
        r->drives[j].travels = true;
    r->ratio = r->is_measured ? r->target.leg_length / r->source.leg_length : summed_bone_ratio(r);
    for (int32_t j = 0; j < target->data.joint_count; j++) {
        snw_drive *drive = &r->drives[j];
        if (drive->source == SNW_NONE)
            continue;
        drive->is_reparented = is_reparented(r, j);
        drive->stretch = find_stretch(r, j);
        drive->scaling = find_scaling(r, j);
    }
    find_resting_joints(r);
}

// It keeps its own bone, unless it travels or has nothing driven to hang from.
static void follow_in_model_space(const snw_retargeter *r, const snw_pose *source, int32_t joint, snw_pose *out) {
    const snw_drive *drive = &r->drives[joint];
    snw_matrix model = snw_pose_model_matrix(source, drive->source);
    snw_set_model_rotation(out, joint, snw_model_rotation(source, drive->source));
    if (drive->travels || driven_ancestor(r, joint) == SNW_NONE) {
        snw_vec3 place = snw_vec3_scale(snw_matrix_position(&model), r->ratio);
        snw_place_joint(out, joint, place);
    }
}

// A bone keeps its own shape, and moves from that as its source does. The hips' rest position may be just some frame.
static snw_vec3 carry_translation(const snw_retargeter *r, int32_t joint, snw_vec3 translation) {
    const snw_drive *drive = &r->drives[joint];
    if (drive->travels)
        return snw_vec3_scale(translation, drive->stretch);
    snw_vec3 shift = snw_vec3_sub(translation, r->source.skeleton->data.joints[drive->source].rest.translation);
    return snw_add_scaled(r->target.skeleton->data.joints[joint].rest.translation, shift, drive->stretch);
}

void snw_apply_by_name(const snw_retargeter *r, const snw_pose *source, snw_pose *out) {
    snw_pose_reset(out);
    for (int32_t j = 0; j < out->skeleton->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        if (drive->source == SNW_NONE || drive->is_derived)
            continue;
        if (drive->is_reparented) {
            follow_in_model_space(r, source, j, out);
            continue;
        }
        snw_transform local = snw_pose_joint(source, drive->source);
        local.translation = carry_translation(r, j, local.translation);
        local.scale = snw_scale_components(local.scale, drive->scaling);
        snw_pose_set_joint(out, j, local);
    }
}
