// From an animator's controls to joint rotations.
#include "characters/mannequin.h"

static snw_quat about(float x, float y, float z, float degrees) {
    return snw_quat_from_axis_angle(snw_vec3_make(x, y, z), degrees * DEGREES);
}

static snw_quat from_turn(snw_vec3 turn) {
    return snw_quat_mul(about(0, 1, 0, turn.y), snw_quat_mul(about(1, 0, 0, turn.x), about(0, 0, 1, turn.z)));
}

static snw_quat relative(snw_quat parent, snw_quat child) {
    return snw_quat_mul(snw_quat_inverse(parent), child);
}

static void set_rotation(snw_pose *out, int32_t joint, snw_quat rotation) {
    snw_transform local = snw_pose_joint(out, joint);
    local.rotation = rotation;
    snw_pose_set_joint(out, joint, local);
}

// Shares the change from one turn to another evenly between the joints `first` to `last`.
static void bend_chain(snw_pose *out, int32_t first, int32_t last, snw_vec3 from, snw_vec3 to) {
    snw_quat parent = from_turn(from);
    for (int32_t joint = first; joint <= last; joint++) {
        snw_quat model = from_turn(snw_vec3_lerp(from, to, (float)(joint - first + 1) / (float)(last - first + 1)));
        set_rotation(out, joint, relative(parent, model));
        parent = model;
    }
}

static void pose_arm(snw_pose *out, const arm_controls *arm, int32_t side) {
    float sign = side_sign(side);
    snw_quat upper = snw_quat_mul(about(0, 0, -sign, arm->lower + arm->shrug), about(-1, 0, 0, arm->twist));
    set_rotation(out, on_side(SHOULDER, side), about(0, 0, sign, arm->shrug));
    set_rotation(out, on_side(ARM, side), snw_quat_mul(about(-1, 0, 0, arm->swing), upper));
    set_rotation(out, on_side(FOREARM, side), about(0, -sign, 0, arm->elbow));
    set_rotation(out, on_side(HAND, side), about(0, -sign, 0, arm->wrist));
}

static snw_vec3 rest_between(int32_t from, int32_t to) {
    return snw_vec3_sub(mannequin_rest_position(to), mannequin_rest_position(from));
}

// The foot rolls about its ball or the back of its sole, which therefore stays where it is.
static snw_vec3 place_ankle(const foot_controls *foot, int32_t side, snw_quat heading) {
    snw_vec3 rest = mannequin_rest_position(on_side(FOOT, side));
    snw_vec3 pivot = foot->pitch > 0 ? rest_between(FOOT, TOE) : snw_vec3_make(0, -rest.y, -0.045f);
    snw_vec3 roll = snw_vec3_sub(pivot, snw_quat_rotate(about(1, 0, 0, foot->pitch), pivot));
    return snw_vec3_add(snw_vec3_add(rest, foot->offset), snw_quat_rotate(heading, roll));
}

// The angle between sides `a` and `b` of a triangle.
static float corner(float a, float b, float opposite) {
    return snw_acos((a * a + b * b - opposite * opposite) / (2 * a * b)) / DEGREES;
}

// How far a bone points forward of straight down.
static float slant(snw_vec3 bone) {
    return snw_atan2(bone.z, -bone.y) / DEGREES;
}

static void pose_leg(snw_pose *out, const foot_controls *foot, int32_t side) {
    snw_quat heading = about(0, side_sign(side), 0, foot->toe_out);
    snw_matrix hip = snw_pose_model_matrix(out, on_side(UP_LEG, side));
    snw_vec3 reach = snw_vec3_sub(place_ankle(foot, side, heading), snw_matrix_position(&hip));
    snw_vec3 thigh = rest_between(UP_LEG, LEG);
    snw_vec3 shin = rest_between(LEG, FOOT);
    float upper = snw_vec3_length(thigh);
    float lower = snw_vec3_length(shin);
    float distance = snw_vec3_length(reach);

    snw_quat aim = snw_quat_mul(snw_quat_between(snw_vec3_make(0, -1, 0), reach), heading);
    snw_quat thigh_turn = snw_quat_mul(aim, about(1, 0, 0, slant(thigh) - corner(upper, distance, lower)));
    snw_quat shin_turn = snw_quat_mul(aim, about(1, 0, 0, slant(shin) + corner(lower, distance, upper)));
    snw_quat foot_turn = snw_quat_mul(heading, about(1, 0, 0, foot->pitch));
    set_rotation(out, on_side(UP_LEG, side), relative(snw_pose_joint(out, HIPS).rotation, thigh_turn));
    set_rotation(out, on_side(LEG, side), relative(thigh_turn, shin_turn));
    set_rotation(out, on_side(FOOT, side), relative(shin_turn, foot_turn));
    float toe_bend = foot->pitch > 0 ? foot->pitch * (1 - foot->toe_follow) : 0;
    set_rotation(out, on_side(TOE, side), about(-1, 0, 0, toe_bend));
}

void controls_apply(const controls *set, snw_pose *out) {
    snw_transform hips = snw_pose_joint(out, HIPS);
    hips.translation = snw_vec3_add(hips.translation, set->hips_offset);
    hips.rotation = from_turn(set->hips_turn);
    snw_pose_set_joint(out, HIPS, hips);
    bend_chain(out, SPINE, SPINE2, set->hips_turn, set->chest_turn);
    bend_chain(out, NECK, HEAD, set->chest_turn, set->head_turn);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        pose_arm(out, &set->arms[side], side);
        pose_leg(out, &set->feet[side], side);
    }
    snw_pose_set_channel(out, SMILE, set->smile);
    snw_pose_set_channel(out, BLINK, set->blink);
}
