#include "third_person/maker/blows.h"

#include "third_person/maker/moves.h"

#include "sinew/ik.h"

enum { FRAME_RATE = 30, MOST_FRAMES = 60 };

// A pose, in degrees and metres. The weapon's part of it turns with the chest.
typedef struct stance {
    float left, up, out; // the right wrist, seen from the middle of the chest, so that it moves in arcs
    float tip, tilt;     // the weapon: forward from upright, in a plane that leans to the right
    float bow, twist;    // the chest
} stance;

// It starts in `ready`, winds up to `raised`, swings to `struck`, and comes back.
typedef struct blow {
    const char *name;
    int32_t frames;
    bool is_two_handed;
    stance ready, raised, struck;
    controls (*legs)(float phase); // or NULL to stand
} blow;

// A leap onto the right foot, and two steps back to a stand. The root travels only while both feet are in the air, so a
// warp can make the leap longer or shorter with no sliding.
static controls lunging(float phase) {
    controls set = controls_standing();
    float travel = 1.4f * ease(phase, 0.24f, 0.58f), air = pulse(phase, 0.16f, 0.38f, 0.62f);
    float low = ease(phase, 0, 0.2f) * 0.45f + ease(phase, 0.35f, 0.66f) * 0.55f - ease(phase, 0.7f, 1);
    set.hips_offset = snw_vec3_add(set.hips_offset, snw_vec3_make(0, 0.1f * air - 0.2f * low, travel));
    set.hips_turn.x = 12 * low;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        float back_from = side == LEFT ? 0.68f : 0.8f, back_to = back_from + 0.2f;
        float split = ease(phase, 0.22f, 0.56f) - ease(phase, back_from, back_to);
        set.feet[side].offset.z += travel + (side == LEFT ? -0.4f : 0.36f) * split;
        set.feet[side].offset.y = 0.2f * air + 0.06f * pulse(phase, back_from - 0.03f, back_from + 0.1f, back_to);
        set.feet[side].pitch = side == LEFT ? 30 * split : 0;
    }
    return set;
}

// clang-format off
#define SWORD_GUARD {-35, -30, 0.44f, 25, 0, 6, -10}
#define MAUL_GUARD {-14, -28, 0.37f, 22, 22, 4, -8}
#define ON_BACK {-140, 55, 0.29f, -175, 20, 0, 0} // the socket "back" is where this puts a weapon

static const blow blows[BLOW_COUNT] = {
    {"guard",      60, false, SWORD_GUARD, {-35, -28, 0.44f, 22, 0, 7, -10}, {-35, -31, 0.44f, 27, 0, 6, -10}, NULL},
    {"cut",        24, false, SWORD_GUARD, {-62, 35, 0.5f, -55, 40, -4, -32}, {2, -25, 0.47f, 95, 40, 16, 28}, NULL},
    {"backhand",   24, false, SWORD_GUARD, {15, -8, 0.36f, -15, -75, 8, 35}, {-42, -6, 0.6f, 95, -75, 8, -32}, NULL},
    {"chop",       30, false, SWORD_GUARD, {-40, 62, 0.5f, -80, 5, -12, -15}, {-16, -15, 0.5f, 70, 0, 30, 14}, NULL},
    {"maul_guard", 60, true, MAUL_GUARD, {-14, -26, 0.37f, 19, 22, 5, -8}, {-14, -29, 0.37f, 24, 22, 4, -8}, NULL},
    {"sweep",      33, true, MAUL_GUARD, {-32, 0, 0.36f, -25, 65, 0, -45}, {4, -18, 0.43f, 80, 72, 12, 45}, NULL},
    {"backswing",  33, true, MAUL_GUARD, {14, -2, 0.36f, -15, -60, 2, 45}, {-14, -16, 0.44f, 80, -68, 12, -42}, NULL},
    {"smash",      39, true, MAUL_GUARD, {-8, 58, 0.47f, -75, 0, -14, -5}, {-4, -20, 0.45f, 68, 0, 36, 5}, NULL},
    {"change",     30, false, SWORD_GUARD, ON_BACK, ON_BACK, NULL},
    {"lunge",      33, false, SWORD_GUARD, {-60, -35, 0.36f, 70, 0, 12, -28}, {-42, 22, 0.62f, 68, 0, 24, 30}, lunging},
    {"ram",        33, true, MAUL_GUARD, {-28, -32, 0.33f, 62, 0, 10, -22}, {-10, 2, 0.47f, 62, 0, 26, 12}, lunging},
};
// clang-format on

static stance mix(stance a, stance b, float t) {
    return (stance){.left = a.left + (b.left - a.left) * t,
                    .up = a.up + (b.up - a.up) * t,
                    .out = a.out + (b.out - a.out) * t,
                    .tip = a.tip + (b.tip - a.tip) * t,
                    .tilt = a.tilt + (b.tilt - a.tilt) * t,
                    .bow = a.bow + (b.bow - a.bow) * t,
                    .twist = a.twist + (b.twist - a.twist) * t};
}

static stance stance_at(const blow *b, float phase) {
    stance now = mix(b->ready, b->raised, ease(phase, 0, 0.38f));
    now = mix(now, b->struck, ease(phase, 0.36f, 0.64f));
    return mix(now, b->ready, ease(phase, 0.64f, 1));
}

static snw_quat about(float x, float y, float z, float degrees) {
    return snw_quat_from_axis_angle(snw_vec3_make(x, y, z), degrees * DEGREES);
}

static snw_transform in_model(const snw_pose *pose, int32_t joint) {
    snw_matrix matrix = snw_pose_model_matrix(pose, joint);
    return snw_matrix_to_transform(&matrix);
}

// Puts a hand at a place in model space. The elbow hangs behind a low hand, and comes forward under a high one.
static void place_hand(snw_pose *pose, int32_t side, snw_vec3 wrist, snw_quat rotation) {
    snw_vec3 shoulder = in_model(pose, on_side(ARM, side)).translation;
    snw_vec3 elbow =
        snw_vec3_lerp(snw_vec3_make(0.35f * side_sign(side), -0.5f, -0.2f),
                      snw_vec3_make(0.55f * side_sign(side), -0.1f, 0.35f), ease(wrist.y - shoulder.y, -0.15f, 0.3f));
    snw_two_bone arm = {.root = on_side(ARM, side),
                        .middle = on_side(FOREARM, side),
                        .end = on_side(HAND, side),
                        .has_pole = true,
                        .pole = snw_vec3_add(shoulder, snw_quat_rotate(in_model(pose, SPINE2).rotation, elbow))};
    snw_ik_two_bone(pose, &arm, wrist, 1);
    snw_transform hand = snw_pose_joint(pose, arm.end);
    hand.rotation = snw_quat_mul(snw_quat_inverse(in_model(pose, arm.middle).rotation), rotation);
    snw_pose_set_joint(pose, arm.end, hand);
}

static void pose_body(controls set, stance now, snw_pose *out) {
    set.chest_turn = snw_vec3_make(now.bow, now.twist, 0);
    set.head_turn = snw_vec3_scale(set.chest_turn, 0.3f);
    set.arms[LEFT] = (arm_controls){.lower = 72, .swing = 10 - now.twist, .twist = -35, .elbow = 90};
    set.arms[RIGHT] = (arm_controls){.lower = 60, .swing = 60, .elbow = 70};
    controls_apply(&set, out);
}

static void bake(void *user, float seconds, snw_pose *out) {
    const blow *b = user;
    float phase = seconds * FRAME_RATE / (float)b->frames;
    stance now = stance_at(b, phase);
    pose_body(b->legs ? b->legs(phase) : controls_standing(), now, out);

    snw_transform chest = in_model(out, SPINE2);
    snw_quat bearing = snw_quat_mul(about(0, 1, 0, now.left), about(-1, 0, 0, now.up));
    snw_vec3 reach = snw_vec3_add(snw_vec3_make(0, 0.08f, 0), snw_quat_rotate(bearing, snw_vec3_make(0, 0, now.out)));
    snw_vec3 wrist = snw_vec3_add(chest.translation, snw_quat_rotate(chest.rotation, reach));
    snw_quat upright = snw_quat_mul(about(0, 1, 0, 90), about(-1, 0, 0, 90)); // the thumb up, and the fingers forward
    snw_quat swing = snw_quat_mul(about(0, 0, 1, now.tilt), about(1, 0, 0, now.tip));
    snw_quat hand = snw_quat_mul(chest.rotation, snw_quat_mul(swing, upright));
    place_hand(out, RIGHT, wrist, hand);
    if (b->is_two_handed) // as the socket "haft" has it
        place_hand(out, LEFT, snw_vec3_add(wrist, snw_quat_rotate(hand, snw_vec3_make(0, -0.05f, -0.13f))),
                   snw_quat_mul(hand, about(0, 0, 1, 180)));
}

snw_clip *blow_bake(const snw_skeleton *skeleton, int32_t index, snw_error *error) {
    blow b = blows[index];
    float times[MOST_FRAMES + 1];
    for (int32_t frame = 0; frame <= b.frames; frame++)
        times[frame] = (float)frame / FRAME_RATE;
    return snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .name = b.name), times, b.frames + 1, bake, &b,
                         error);
}
