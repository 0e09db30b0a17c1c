// The parts of the mannequin. Its left is +X, and every joint's axes at rest are the model's.
#ifndef CHARACTERS_MANNEQUIN_H
#define CHARACTERS_MANNEQUIN_H

#include "sinew/clip_edit.h"
#include "sinew/mesh.h"

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define DEGREES (SNW_PI / 180)

enum { LEFT, RIGHT };

// From SHOULDER on these are the left side's joints; see on_side.
enum {
    HIPS,
    SPINE,
    SPINE1,
    SPINE2,
    NECK,
    HEAD,
    HEAD_TOP,
    SHOULDER,
    ARM,
    FOREARM,
    HAND,
    UP_LEG,
    LEG,
    FOOT,
    TOE,
    TOE_END,
    SIDE_JOINTS = TOE_END + 1 - SHOULDER,
    JOINT_COUNT = SHOULDER + 2 * SIDE_JOINTS
};

enum { SMILE, BLINK, CHANNEL_COUNT };

static inline int32_t on_side(int32_t joint, int32_t side) {
    return joint >= SHOULDER ? joint + side * SIDE_JOINTS : joint;
}

static inline float side_sign(int32_t side) {
    return side == LEFT ? 1.0f : -1.0f;
}

// Eases from 0 to 1 as `value` goes from `from` to `to`.
static inline float ease(float value, float from, float to) {
    float u = snw_clamp((value - from) / (to - from), 0, 1);
    return u * u * (3 - 2 * u);
}

static inline float cycle_sin(float cycles) {
    return snw_sin(2 * SNW_PI * cycles);
}

static inline float cycle_cos(float cycles) {
    return snw_cos(2 * SNW_PI * cycles);
}

// In model space.
snw_vec3 mannequin_rest_position(int32_t joint);

enum { BODY_MESHES = 3 };
typedef struct body body;

// NULL if memory runs out. Free it with free().
body *body_create(void);

// One colour of the body, without a skeleton, valid while the body lives. Its binds are joints.
snw_mesh_desc body_mesh(const body *shape, int32_t index);

// Angles are in degrees, and mirror between the sides.
typedef struct arm_controls {
    float lower; // from the T pose
    float swing; // forward
    float twist; // turns the elbow's bend from forward toward up
    float elbow, wrist, shrug;
} arm_controls;

typedef struct foot_controls {
    snw_vec3 offset; // of the flat foot from its rest position
    float pitch;     // rolls onto the ball if positive, and onto the heel if negative
    float toe_out;
    float toe_follow; // 0 keeps the toes flat as the heel lifts, and 1 keeps them in line with the foot
} foot_controls;

// A pose as an animator would set it. Turns are degrees about X (bow), Y (face left) and Z (tip right). Zero is rest.
typedef struct controls {
    snw_vec3 hips_offset;
    snw_vec3 hips_turn, chest_turn, head_turn; // each in model space
    arm_controls arms[2];
    foot_controls feet[2];
    float smile, blink;
} controls;

controls controls_standing(void);

// Solves the legs and writes every joint. `out` must be at rest.
void controls_apply(const controls *set, snw_pose *out);

// A cycle of two steps, which begins as the left foot lands. Lengths are metres, and angles are degrees.
typedef struct gait {
    snw_vec3 velocity;
    float stance;                  // the part of the cycle that a foot is down
    float landing;                 // the part of the stance before the hips pass over the foot
    float strike_pitch, off_pitch; // of the foot, as it lands and as it leaves
    float lift, kick;              // of a swinging foot: evenly, and early in the swing
    float narrow;                  // how far inside the hips the feet land
    float crouch, bounce;          // the mean drop of the hips, and how far they move around it
    float lowest_at;               // the phase at which the hips are lowest
    float sway, twist, lean;
    float arm_swing, arm_back, elbow, elbow_swing;
} gait;

// The pose at `phase`, from 0 to 1, of a cycle that lasts `duration` and travels from the origin.
controls gait_controls(const gait *style, float duration, float phase);

// A gait, or a function from phase to controls.
typedef struct motion {
    const char *name;
    int32_t frames; // at 30 a second, up to 120; even for a gait, so that both footfalls are on frames
    controls (*pose)(float phase);
    const gait *style;
} motion;

snw_clip *mannequin_bake(const snw_skeleton *skeleton, motion m, snw_error *error);

enum { MANNEQUIN_CLIPS = 5 };

snw_clip *mannequin_clip(const snw_skeleton *skeleton, int32_t index, snw_error *error);

#endif
