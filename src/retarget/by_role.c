// Two different humanoids: each joint's turn from the T-pose, in model space, carries over.
//
//     target's model rotation = facing * (source's model rotation * to_frame) * from_frame
//
// The part in brackets is that turn. It is the identity when the source stands in a T-pose, whatever its joint axes.
#include "retarget/retarget.h"

#include "core/assert.h"
#include "pose/pose.h"
#include "retarget/stance.h"

#include <string.h>

enum { MOST_SPINE_JOINTS = 64 };

// Only so many of the joints above the hips are followed, since each is placed through all the rest.
enum { MOST_ROOT_BONES = 16 };

// In leg lengths: a joint above the hips that goes this far, and lies this near the floor, is a root bone.
#define LEAST_ROOT_TRAVEL 0.05f
#define HIGHEST_ROOT 0.2f

// Replaces the target's drive. Either joint may be SNW_NONE.
static void drive_joint(snw_retargeter *r, int32_t source, int32_t target) {
    if (target == SNW_NONE)
        return;
    snw_drive *drive = &r->drives[target];
    *drive = (snw_drive){.source = source, .aim_from = SNW_NONE};
    if (source == SNW_NONE)
        return;
    drive->to_frame = snw_to_frame(&r->source, source);
    drive->from_frame = snw_quat_inverse(snw_to_frame(&r->target, target));
    drive->axes = snw_axes_in_source(r, (snw_joint_pair){.source = source, .target = target});
}

static void aim_drive(snw_retargeter *r, int32_t role, snw_vec3 bone, int32_t from_role, int32_t to_role) {
    snw_drive *drive = &r->drives[r->target.joints[role]];
    drive->bone = bone;
    drive->aim_from = r->source.joints[from_role];
    drive->aim_to = r->source.joints[to_role];
}

// Where the source's upper bone is cut in two, only its last part is sure to have all of the limb's roll.
static void take_whole_roll(snw_retargeter *r, int32_t role) {
    if (!snw_both_have(r, role) || r->source.joints[role + 1] == SNW_NONE)
        return;
    int32_t last_part = snw_parent_of(r->source.skeleton, r->source.joints[role + 1]);
    if (!snw_is_below(r->source.skeleton, last_part, r->source.joints[role]))
        return;
    snw_drive *drive = &r->drives[r->target.joints[role]];
    drive->second = last_part;
    drive->second_to_frame = snw_to_frame(&r->source, last_part);
    drive->blend = 1;
}

// A limb of one bone points at the source's wrist or ankle.
static void aim_limb(snw_retargeter *r, int32_t first_role, snw_vec3 bone) {
    take_whole_roll(r, first_role);
    for (int32_t role = first_role; role < first_role + 2; role++) {
        bool is_whole_limb = role == first_role && !snw_both_have(r, role + 1);
        int32_t toward = is_whole_limb ? role + 2 : role + 1;
        if (snw_both_have(r, role) && r->source.joints[toward] != SNW_NONE)
            aim_drive(r, role, bone, role, toward);
    }
}

// The joints from `tip` up to `root`, without those that the legs hang from. Returns how many there are.
static int32_t list_spine(const snw_humanoid *body, int32_t root, int32_t tip, int32_t *joints) {
    int32_t thigh = snw_part(body, SNW_LEFT, SNW_UPPER_LEG);
    int32_t count = 0;
    for (int32_t j = tip; j > root && count < MOST_SPINE_JOINTS - 1; j = snw_parent_of(body->skeleton, j))
        if (j == tip || !snw_is_below(body->skeleton, thigh, j))
            joints[count++] = j;
    joints[count++] = root;
    return count;
}

// Spreads the source's joints between two roles over however many the target has there.
static void drive_spine(snw_retargeter *r, int32_t root_role, int32_t tip_role) {
    if (!snw_both_have(r, root_role) || !snw_both_have(r, tip_role))
        return;
    int32_t sources[MOST_SPINE_JOINTS];
    int32_t targets[MOST_SPINE_JOINTS];
    int32_t source_bones = list_spine(&r->source, r->source.joints[root_role], r->source.joints[tip_role], sources) - 1;
    int32_t target_bones = list_spine(&r->target, r->target.joints[root_role], r->target.joints[tip_role], targets) - 1;
    for (int32_t i = 1; i < target_bones; i++) {
        int32_t whole_bones = i * source_bones / target_bones;
        int32_t remainder = i * source_bones % target_bones;
        SNW_ASSERT(whole_bones < source_bones); // as the roles were checked to be in order
        drive_joint(r, sources[whole_bones], targets[i]);
        snw_drive *drive = &r->drives[targets[i]];
        drive->second = sources[whole_bones + 1];
        drive->second_to_frame = snw_to_frame(&r->source, drive->second);
        drive->blend = (float)remainder / (float)target_bones;
    }
}

// The source's joint above its hips that has the same name, but for case and prefixes. It may be SNW_NONE.
static int32_t namesake_above_hips(const snw_humanoid *source, const char *name) {
    const snw_skeleton *skeleton = source->skeleton;
    int32_t hips = source->joints[SNW_HIPS];
    int32_t exact = snw_skeleton_find_joint(skeleton, name);
    if (snw_is_below(skeleton, hips, exact))
        return exact;
    snw_name_parts wanted = snw_split_name(name);
    for (int32_t j = snw_parent_of(skeleton, hips); j != SNW_NONE && wanted.word[0]; j = snw_parent_of(skeleton, j))
        if (strcmp(snw_split_name(skeleton->data.joints[j].name).word, wanted.word) == 0)
            return j;
    return SNW_NONE;
}

static bool is_in_map(const snw_map_choices *choices, int32_t source) {
    for (int32_t i = 0; i < choices->pair_count; i++)
        if (choices->pairs[i].source == source)
            return true;
    return false;
}

// The nearest joint above the source's hips that the clip carries along the floor, whatever its name, or SNW_NONE.
static int32_t find_travelling_root(const snw_humanoid *source, const snw_clip *clip, snw_arena *arena) {
    const snw_skeleton *skeleton = source->skeleton;
    void *bytes = clip ? snw_arena_allocate(arena, 1, snw_pose_bytes(skeleton)) : NULL;
    if (!bytes)
        return SNW_NONE;
    snw_pose pose = snw_pose_over(skeleton, bytes, NULL);
    snw_pose_reset(&pose);
    int32_t j = snw_parent_of(skeleton, source->joints[SNW_HIPS]);
    for (int32_t i = 0; i < MOST_ROOT_BONES && j != SNW_NONE; i++, j = snw_parent_of(skeleton, j)) {
        snw_clip_sample(clip, 0, &pose);
        snw_vec3 first = snw_upright_position(source, &pose, j);
        snw_clip_sample(clip, snw_clip_data(clip)->duration, &pose);
        float travel = snw_vec3_distance(first, snw_upright_position(source, &pose, j));
        bool is_low = fabsf(snw_vec3_dot(first, source->up)) < HIGHEST_ROOT * source->leg_length;
        if (is_low && travel > LEAST_ROOT_TRAVEL * source->leg_length)
            return j;
    }
    return SNW_NONE;
}

// A root bone has no role, but games take their root motion from it. A joint that the map names is left to the map.
static void drive_root_bones(snw_retargeter *r, const snw_map_choices *choices, const snw_clip *clip) {
    const snw_skeleton *target = r->target.skeleton;
    int32_t root_bone = snw_find_root_bone(&r->target);
    int32_t j = snw_parent_of(target, r->target.joints[SNW_HIPS]);
    for (int32_t i = 0; i < MOST_ROOT_BONES && j != SNW_NONE; i++, j = snw_parent_of(target, j)) {
        snw_drive *drive = &r->drives[j];
        int32_t namesake = namesake_above_hips(&r->source, target->data.joints[j].name);
        if (namesake == SNW_NONE && j == root_bone)
            namesake = find_travelling_root(&r->source, clip, &r->arena);
        if (drive->source == SNW_NONE && !is_in_map(choices, namesake))
            drive_joint(r, namesake, j);
        drive->travels = snw_is_below(r->source.skeleton, r->source.joints[SNW_HIPS], drive->source);
    }
}

// A creature's foot is one more bone of its leg, and a horse's is the longest.
static float striding_length(const snw_humanoid *body) {
    if (!body->is_creature || !snw_has_both(body, SNW_FOOT) || !snw_has_both(body, SNW_TOES))
        return body->leg_length;
    return body->leg_length +
           snw_rest_distance(body->skeleton, snw_part(body, SNW_LEFT, SNW_FOOT), snw_part(body, SNW_LEFT, SNW_TOES));
}

void snw_drive_by_role(snw_retargeter *r, const snw_map_choices *choices, const snw_clip *clip) {
    SNW_ASSERT(r->is_measured);
    const snw_humanoid *source = &r->source;
    const snw_humanoid *target = &r->target;
    r->ratio = striding_length(target) / striding_length(source);
    r->facing = snw_quat_from_axis_angle(source->up, target->facing - source->facing);

    // The pairs by name are forgotten, and a role overrides a map's pair.
    for (int32_t j = 0; j < target->skeleton->data.joint_count; j++)
        drive_joint(r, SNW_NONE, j);
    for (int32_t i = 0; i < choices->pair_count; i++)
        drive_joint(r, choices->pairs[i].source, choices->pairs[i].target);
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        drive_joint(r, source->joints[role], target->joints[role]);
    drive_root_bones(r, choices, clip);
    drive_spine(r, SNW_HIPS, SNW_CHEST);
    drive_spine(r, snw_both_have(r, SNW_NECK) ? SNW_NECK : SNW_CHEST, SNW_HEAD);

    if (source->is_creature) // each keeps the angles that its own legs stand at
        return;
    aim_drive(r, SNW_HIPS, source->left, snw_role(SNW_RIGHT, SNW_UPPER_LEG), snw_role(SNW_LEFT, SNW_UPPER_LEG));
    for (int32_t side = 0; side < 2; side++) {
        aim_limb(r, snw_role(side, SNW_UPPER_ARM), snw_outward(source, side));
        aim_limb(r, snw_role(side, SNW_UPPER_LEG), snw_vec3_scale(source->up, -1));
    }
}

// From the T-pose, given the source's model matrices.
static snw_quat source_turn(const snw_drive *drive, const snw_matrix *source) {
    snw_quat turn = snw_quat_mul(snw_rotation_of(&source[drive->source]), drive->to_frame);
    if (drive->blend > 0) {
        snw_quat second = snw_quat_mul(snw_rotation_of(&source[drive->second]), drive->second_to_frame);
        turn = snw_quat_slerp(turn, second, drive->blend);
    }
    if (drive->aim_from == SNW_NONE)
        return turn;
    // Aiming along the source's real bone takes in whatever its twist joints and translations do.
    snw_vec3 bone =
        snw_vec3_sub(snw_matrix_position(&source[drive->aim_to]), snw_matrix_position(&source[drive->aim_from]));
    return snw_quat_mul(snw_quat_between(snw_quat_rotate(turn, drive->bone), bone), turn);
}

static snw_matrix chain_local(const snw_matrix *parent, const snw_pose *pose, int32_t joint) {
    snw_matrix local = snw_matrix_from_transform(snw_shown_joint(pose, joint));
    return snw_matrix_mul(parent, &local);
}

// A root bone moves and turns from rest by as much as its source does. The hips are placed afterwards, in model space.
static void move_root_bone(const snw_retargeter *r, const snw_matrix *source, int32_t joint, snw_pose *out) {
    int32_t from = r->drives[joint].source;
    const snw_matrix *source_rest = &r->source.matrices[from];
    const snw_matrix *rest = &r->target.matrices[joint];
    snw_quat turn = snw_turn_between(snw_rotation_of(source_rest), snw_rotation_of(&source[from]));
    turn = snw_quat_mul(snw_quat_mul(r->facing, turn), snw_quat_inverse(r->facing));
    snw_set_model_rotation(out, joint, snw_quat_mul(turn, snw_rotation_of(rest)));
    snw_vec3 shift = snw_vec3_sub(snw_matrix_position(&source[from]), snw_matrix_position(source_rest));
    snw_vec3 place = snw_add_scaled(snw_matrix_position(rest), snw_quat_rotate(r->facing, shift), r->ratio);
    snw_place_joint(out, joint, place);
}

// Legs scale from the ankles up; what lies below them is each rig's own.
static void place_hips(const snw_retargeter *r, const snw_matrix *source, const snw_matrix *target, snw_pose *out) {
    snw_vec3 place =
        snw_vec3_scale(snw_quat_rotate(r->facing, snw_between_sides(&r->source, source, SNW_UPPER_LEG)), r->ratio);
    float source_ankle = r->source.floors[SNW_LEFT][snw_first_ground_point(&r->source)];
    float target_ankle = r->target.floors[SNW_LEFT][snw_first_ground_point(&r->target)];
    place = snw_add_scaled(place, r->target.up, target_ankle - source_ankle * r->ratio);
    snw_move_joint(out, r->target.joints[SNW_HIPS],
                   snw_vec3_sub(place, snw_between_sides(&r->target, target, SNW_UPPER_LEG)));
}

void snw_apply_by_role(const snw_retargeter *r, snw_pose *source, snw_pose *out) {
    const snw_matrix identity = snw_matrix_identity();
    snw_matrix *source_models = source->scratch;
    snw_matrix *models = out->scratch;
    SNW_ASSERT(source_models != models);
    snw_upright_matrices(&r->source, source, source_models); // a hidden joint's counterpart may be in plain sight
    snw_pose_copy(&r->target.reference, out);
    for (int32_t j = 0; j < out->skeleton->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        int32_t above = snw_parent_of(out->skeleton, j);
        const snw_matrix *parent = above != SNW_NONE ? &models[above] : &identity;
        bool is_driven = drive->source != SNW_NONE && !drive->is_derived;
        if (is_driven && drive->travels)
            move_root_bone(r, source_models, j, out);
        if (is_driven && drive->is_extra)
            snw_move_extra(drive, source, j, out);
        if (is_driven && r->target_joints[drive->source] == j) // of the joints in a spine that share a source, one
            snw_carry_scale(drive, source, j, out);
        models[j] = chain_local(parent, out, j);
        if (!is_driven || drive->travels || drive->is_extra)
            continue;
        snw_quat wanted = snw_quat_mul(snw_quat_mul(r->facing, source_turn(drive, source_models)), drive->from_frame);
        snw_quat turn = snw_turn_between(snw_rotation_of(&models[j]), wanted);
        snw_turn_joint(out, j, snw_turn_within(parent, turn));
        models[j] = chain_local(parent, out, j);
    }
    if (r->target.loose_count > 0) { // the thighs may be among them
        snw_carry_loose_joints(&r->target, out);
        snw_shown_matrices(out, models);
    }
    place_hips(r, source_models, models, out);
    snw_carry_loose_joints(&r->target, out);
}
