// Generated humanoids in the conventions of several tools, and a walk for any of them.
#ifndef TESTS_SUPPORT_BIPEDS_H
#define TESTS_SUPPORT_BIPEDS_H

#include "support/support.h"

#include "sinew/ik.h"

enum { PELVIS, BACK, NECK, SKULL, CLAVICLE, UPPER_ARM, LOWER_ARM, WRIST, THIGH, CALF, ANKLE, TOES, PARTS };

// In a name, '<' stands for the side.
typedef struct convention {
    const char *prefix, *sides[2];
    const char *names[PARTS];
} convention;

enum { MIXAMO, UNREAL, RIGIFY, VRM, CMU, BIPED, NAMELESS, CONVENTIONS };

static const convention conventions[CONVENTIONS] = {
    {"mixamorig:",
     {"Left", "Right"},
     {"Hips", "Spine", "Neck", "Head", "<Shoulder", "<Arm", "<ForeArm", "<Hand", "<UpLeg", "<Leg", "<Foot",
      "<ToeBase"}},
    {"",
     {"l", "r"},
     {"pelvis", "spine_0", "neck_01", "head", "clavicle_<", "upperarm_<", "lowerarm_<", "hand_<", "thigh_<", "calf_<",
      "foot_<", "ball_<"}},
    {"DEF-",
     {"L", "R"},
     {"spine", "spine.00", "spine.008", "spine.009", "shoulder.<", "upper_arm.<", "forearm.<", "hand.<", "thigh.<",
      "shin.<", "foot.<", "toe.<"}},
    {"J_Bip_",
     {"L", "R"},
     {"C_Hips", "C_Spine", "C_Neck", "C_Head", "<_Shoulder", "<_UpperArm", "<_LowerArm", "<_Hand", "<_UpperLeg",
      "<_LowerLeg", "<_Foot", "<_ToeBase"}},
    {"",
     {"l", "r"},
     {"root", "back", "lowerneck", "head", "<clavicle", "<humerus", "<radius", "<wrist", "<femur", "<tibia", "<foot",
      "<toes"}},
    {"Bip01 ",
     {"L", "R"},
     {"Pelvis", "Spine", "Neck", "Head", "< Clavicle", "< UpperArm", "< Forearm", "< Hand", "< Thigh", "< Calf",
      "< Foot", "< Toe0"}},
    {"node_", {"1", "2"}, {"0", "1", "2", "3", "4<", "5<", "6<", "7<", "8<", "9<", "10<", "11<"}},
};

// Zeroed, it is a Mixamo rig in a T-pose that faces +Z, in metres, whose joints all have the model's axes.
typedef struct biped_style {
    int convention;
    int extra_spines;
    uint64_t axes_seed;  // gives every joint axes of its own
    float arm_drop;      // radians below the T-pose
    float yaw, unit;     // a unit of zero is 1
    float shorter_shins; // in metres
    bool twist_joints;
    const snw_allocator *allocator;
} biped_style;

typedef struct biped {
    biped_style style;
    snw_skeleton *skeleton;
    int32_t parts[2][PARTS], count;
    snw_joint joints[40];
    snw_matrix models[40];
    char names[40][40];
} biped;

static int32_t add_biped_joint(biped *b, int side, int part, const char *suffix, int32_t parent, snw_vec3 place) {
    const convention *c = &conventions[b->style.convention];
    const char *name = c->names[part], *mark = strchr(name, '<');
    int32_t j = b->count++;
    snprintf(b->names[j], sizeof b->names[j], "%s%.*s%s%s%s", c->prefix, (int)strcspn(name, "<"), name,
             mark ? c->sides[side] : "", mark ? mark + 1 : "", suffix);
    place.y -= part < ANKLE ? b->style.shorter_shins : 0;
    place = snw_quat_rotate(snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), b->style.yaw),
                            snw_vec3_scale(place, b->style.unit));
    snw_quat axes = b->style.axes_seed ? random_rotation(&b->style.axes_seed, 3) : snw_quat_identity();
    snw_matrix local = snw_matrix_identity();
    b->models[j] = snw_matrix_from_transform((snw_transform){place, axes, {1, 1, 1}});
    if (parent != SNW_NONE)
        snw_matrix_invert(&b->models[parent], &local);
    local = snw_matrix_mul(&local, &b->models[j]);
    b->joints[j] = (snw_joint){b->names[j], parent, snw_matrix_to_transform(&local)};
    if (!suffix[0] || part == BACK)
        b->parts[side][part] = j;
    return j;
}

static void add_biped_side(biped *b, int side) {
    float x = side ? -1.0f : 1.0f, out = x * snw_cos(b->style.arm_drop), down = snw_sin(b->style.arm_drop);
    int32_t j = add_biped_joint(b, side, CLAVICLE, "", b->parts[0][BACK], snw_vec3_make(0.05f * x, 1.45f, 0));
    for (int i = 0; i < 5; i++) {
        float along = 0.14f * (float)i;
        if (i % 2 == 0 || b->style.twist_joints)
            j = add_biped_joint(b, side, UPPER_ARM + i / 2, i % 2 ? ".001" : "", j,
                                snw_vec3_make(0.18f * x + along * out, 1.45f - along * down, 0));
    }
    j = add_biped_joint(b, side, THIGH, "", 0, snw_vec3_make(0.1f * x, 0.95f, 0));
    j = add_biped_joint(b, side, CALF, "", j, snw_vec3_make(0.1f * x, 0.5f, 0.01f));
    j = add_biped_joint(b, side, ANKLE, "", j, snw_vec3_make(0.1f * x, 0.08f, 0));
    add_biped_joint(b, side, TOES, "", j, snw_vec3_make(0.1f * x, 0.02f, 0.14f));
}

static void make_biped(biped *b, biped_style style) {
    *b = (biped){.style = style};
    b->style.unit = style.unit > 0 ? style.unit : 1;
    int32_t j = add_biped_joint(b, 0, PELVIS, "", SNW_NONE, snw_vec3_make(0, 1, 0));
    for (int i = 1, count = 2 + style.extra_spines; i <= count; i++)
        j = add_biped_joint(b, 0, BACK, (char[]){(char)('0' + i), 0}, j,
                            snw_vec3_make(0, 1 + 0.35f * (float)i / (float)count, 0));
    j = add_biped_joint(b, 0, NECK, "", j, snw_vec3_make(0, 1.5f, 0));
    add_biped_joint(b, 0, SKULL, "", j, snw_vec3_make(0, 1.6f, 0));
    add_biped_side(b, 0);
    add_biped_side(b, 1);
    snw_error error;
    b->skeleton = expect_made(snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .allocator = style.allocator,
                                                           .joints = b->joints, .joint_count = b->count),
                                                  &error),
                              &error);
}

// A cycle of one second, at 0.9 m/s. The left foot is down from 0.1 to 0.7 s, and the right half a cycle later.
typedef struct walk {
    const biped *walker;
    bool in_place;
} walk;

static void pose_walk(void *user, float seconds, snw_pose *out) {
    const walk *w = user;
    float travel = w->in_place ? 0 : 0.9f * seconds, sway = snw_sin(2 * SNW_PI * seconds);
    snw_transform hips = snw_pose_joint(out, 0);
    hips.translation = snw_vec3_make(0.02f * sway, 0.93f, travel);
    hips.rotation = snw_quat_mul(turn('y', 6 * sway), hips.rotation);
    snw_pose_set_joint(out, 0, hips);
    for (int side = 0; side < 2; side++) {
        const int32_t *parts = w->walker->parts[side];
        float x = side ? -1.0f : 1.0f, phase = fmodf(seconds + 0.9f + 0.5f * (float)side, 1),
              swing = fmaxf(phase - 0.6f, 0) / 0.4f;
        snw_vec3 foot = {0.1f * x, 0.08f + 0.12f * snw_sin(SNW_PI * swing), travel + 0.27f + 0.9f * (swing - phase)};
        snw_two_bone leg = {parts[THIGH], parts[CALF], parts[ANKLE], .keep_end_rotation = true};
        snw_two_bone arm = {parts[UPPER_ARM], parts[LOWER_ARM], parts[WRIST], true, .pole = {x, 1, travel - 3}};
        expect_ok(snw_ik_two_bone(out, &leg, foot, 1));
        expect_ok(snw_ik_two_bone(out, &arm,
                                  snw_vec3_make(0.3f * x, 0.95f + 0.1f * (float)side, travel + 0.2f * x * sway), 1));
    }
}

static snw_clip *make_walk(const biped *walker, bool in_place) {
    float times[101];
    for (int k = 0; k < COUNT(times); k++)
        times[k] = (float)k / 100;
    snw_error error;
    snw_clip_desc desc = {.size = sizeof desc,
                          .allocator = walker->style.allocator,
                          .skeleton = walker->skeleton,
                          .name = "walk",
                          .precision = 2e-5f};
    return expect_made(snw_clip_bake(&desc, times, COUNT(times), pose_walk, &(walk){walker, in_place}, &error), &error);
}

// With root motion applied.
static inline snw_vec3 place_at(const snw_clip *clip, int32_t joint, float seconds) {
    snw_pose *pose = snw_pose_create(snw_clip_data(clip)->skeleton, NULL);
    expect_ok(snw_clip_sample(clip, seconds, pose));
    snw_matrix root = snw_matrix_from_transform(snw_motion_transform(snw_clip_root_motion(clip, seconds), SNW_Y_UP));
    snw_vec3 place = snw_matrix_point(&root, position_of(pose, joint));
    snw_pose_destroy(pose);
    return place;
}

#endif
