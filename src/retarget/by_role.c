// Two different humanoids: each joint's turn from the T-pose, in model space, carries over.
#include "retarget/retarget.h"

enum { MOST_SPINE_JOINTS = 64 };

static snw_quat to_frame_of(const snw_humanoid *body, int32_t joint) {
    return snw_quat_mul(snw_quat_inverse(snw_rotation_of(&body->matrices[joint])), body->frames[joint]);
}

static bool same_axes(const snw_retargeter *r, int32_t role, float most_angle) {
    int32_t source = r->source.joints[role], target = r->target.joints[role];
    snw_quat gap = snw_quat_mul(to_frame_of(&r->source, source), snw_quat_inverse(to_frame_of(&r->target, target)));
    return r->drives[target].source == source && snw_quat_angle(gap) < most_angle;
}

static bool same_bone(const snw_retargeter *r, int32_t role) {
    snw_vec3 source = r->source.skeleton->data.joints[r->source.joints[role]].rest.translation;
    snw_vec3 target = r->target.skeleton->data.joints[r->target.joints[role]].rest.translation;
    return r->drives[r->target.joints[role]].source == r->source.joints[role] &&
           snw_quat_angle(snw_quat_between(source, target)) < 0.07f;
}

// The limits on whole frames are loose, because a clip-only file's rest pose shows its frames only roughly.
bool snw_share_axes(const snw_retargeter *r) {
    for (int32_t i = 0; i < 4; i++) {
        int32_t limb = snw_role(i % 2, i < 2 ? SNW_UPPER_ARM : SNW_UPPER_LEG);
        if (!same_axes(r, limb, 1.2f) || !same_bone(r, limb + 1) || !same_bone(r, limb + 2))
            return false;
    }
    return same_axes(r, SNW_HIPS, 1.2f);
}

static snw_drive *drive_joint(snw_retargeter *r, int32_t source, int32_t target) {
    if (target == SNW_NONE)
        return NULL;
    snw_drive *drive = &r->drives[target];
    *drive = (snw_drive){.source = source, .aim_from = SNW_NONE};
    if (source == SNW_NONE)
        return NULL;
    drive->to_frame = to_frame_of(&r->source, source);
    drive->from_frame = snw_quat_inverse(to_frame_of(&r->target, target));
    return drive;
}

static void aim_drive(snw_retargeter *r, int32_t role, snw_vec3 bone, int32_t from_role, int32_t to_role) {
    snw_drive *drive = &r->drives[r->target.joints[role]];
    drive->bone = bone;
    drive->aim_from = r->source.joints[from_role];
    drive->aim_to = r->source.joints[to_role];
}

// The joints from `tip` up to `root`, without those that the legs hang from. Returns how many there are.
static int32_t list_spine(const snw_humanoid *body, int32_t root, int32_t tip, int32_t *joints) {
    int32_t count = 0;
    for (int32_t j = tip; j > root && count < MOST_SPINE_JOINTS - 1; j = snw_parent_of(body->skeleton, j))
        if (j == tip || !snw_is_below(body->skeleton, snw_part(body, SNW_LEFT, SNW_UPPER_LEG), j))
            joints[count++] = j;
    joints[count++] = root;
    return count;
}

// Spreads the source's joints between two roles over however many the target has there.
static void drive_spine(snw_retargeter *r, int32_t root, int32_t tip) {
    const int32_t *from = r->source.joints, *to = r->target.joints;
    if (from[root] == SNW_NONE || from[tip] == SNW_NONE || to[root] == SNW_NONE || to[tip] == SNW_NONE)
        return;
    int32_t sources[MOST_SPINE_JOINTS], targets[MOST_SPINE_JOINTS];
    int32_t source_steps = list_spine(&r->source, from[root], from[tip], sources) - 1;
    int32_t target_steps = list_spine(&r->target, to[root], to[tip], targets) - 1;
    for (int32_t i = 1; i < target_steps; i++) {
        int32_t at = i * source_steps / target_steps;
        snw_drive *drive = drive_joint(r, sources[at], targets[i]);
        drive->second = sources[at + 1];
        drive->second_to_frame = to_frame_of(&r->source, drive->second);
        drive->blend = (float)(i * source_steps % target_steps) / (float)target_steps;
    }
}

void snw_plan_by_role(snw_retargeter *r, const snw_map_choices *choices) {
    const snw_humanoid *source = &r->source, *target = &r->target;
    r->ratio = target->leg_length / source->leg_length;
    r->facing = snw_quat_from_axis_angle(source->up, target->facing - source->facing);
    for (int32_t j = 0; j < target->skeleton->data.joint_count; j++)
        drive_joint(r, SNW_NONE, j);
    for (int32_t i = 0; i < choices->pair_count; i++)
        drive_joint(r, choices->pairs[i].source, choices->pairs[i].target);
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        drive_joint(r, source->joints[role], target->joints[role]);
    drive_spine(r, SNW_HIPS, SNW_CHEST);
    drive_spine(r, source->joints[SNW_NECK] != SNW_NONE && target->joints[SNW_NECK] != SNW_NONE ? SNW_NECK : SNW_CHEST,
                SNW_HEAD);
    aim_drive(r, SNW_HIPS, source->left, snw_role(SNW_RIGHT, SNW_UPPER_LEG), snw_role(SNW_LEFT, SNW_UPPER_LEG));
    for (int32_t i = 0; i < 4; i++) {
        int32_t arm = snw_role(i % 2, SNW_UPPER_ARM + i / 2), leg = snw_role(i % 2, SNW_UPPER_LEG + i / 2);
        aim_drive(r, arm, snw_vec3_scale(source->left, i % 2 == SNW_LEFT ? 1.0f : -1.0f), arm, arm + 1);
        aim_drive(r, leg, snw_vec3_scale(source->up, -1), leg, leg + 1);
    }
}

// Aiming along the source's real bone takes in whatever its twist joints and translations do.
static snw_quat source_turn(const snw_drive *drive, const snw_matrix *source) {
    snw_quat turn = snw_quat_mul(snw_rotation_of(&source[drive->source]), drive->to_frame);
    if (drive->blend > 0)
        turn = snw_quat_slerp(turn, snw_quat_mul(snw_rotation_of(&source[drive->second]), drive->second_to_frame),
                              drive->blend);
    if (drive->aim_from == SNW_NONE)
        return turn;
    snw_vec3 bone =
        snw_vec3_sub(snw_matrix_position(&source[drive->aim_to]), snw_matrix_position(&source[drive->aim_from]));
    return snw_quat_mul(snw_quat_between(snw_quat_rotate(turn, drive->bone), bone), turn);
}

static snw_vec3 between_hips(const snw_humanoid *body, const snw_matrix *matrices) {
    return snw_vec3_lerp(snw_matrix_position(&matrices[snw_part(body, SNW_LEFT, SNW_UPPER_LEG)]),
                         snw_matrix_position(&matrices[snw_part(body, SNW_RIGHT, SNW_UPPER_LEG)]), 0.5f);
}

static snw_matrix chain_local(const snw_matrix *parent, const snw_pose *pose, int32_t joint) {
    snw_matrix local = snw_matrix_from_transform(snw_pose_joint(pose, joint));
    return snw_matrix_mul(parent, &local);
}

void snw_apply_by_role(const snw_retargeter *r, snw_pose *source, snw_pose *out) {
    const snw_matrix identity = snw_matrix_identity();
    snw_matrix *matrices = out->scratch;
    snw_pose_model_matrices(source, source->scratch);
    snw_pose_copy(&r->target.reference, out);
    for (int32_t j = 0; j < out->skeleton->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        int32_t above = snw_parent_of(out->skeleton, j);
        const snw_matrix *parent = above != SNW_NONE ? &matrices[above] : &identity;
        matrices[j] = chain_local(parent, out, j);
        if (drive->source == SNW_NONE)
            continue;
        snw_quat wanted = snw_quat_mul(snw_quat_mul(r->facing, source_turn(drive, source->scratch)), drive->from_frame);
        snw_turn_joint(out, j,
                       snw_turn_within(parent, snw_quat_mul(wanted, snw_quat_inverse(snw_rotation_of(&matrices[j])))));
        matrices[j] = chain_local(parent, out, j);
    }
    // Legs scale from the ankles up; what lies below them is each rig's own.
    snw_vec3 place = snw_vec3_scale(snw_quat_rotate(r->facing, between_hips(&r->source, source->scratch)), r->ratio);
    place = snw_add_scaled(place, r->target.up, r->target.floors[0][0] - r->source.floors[0][0] * r->ratio);
    snw_move_joint(out, r->target.joints[SNW_HIPS], snw_vec3_sub(place, between_hips(&r->target, matrices)));
}
