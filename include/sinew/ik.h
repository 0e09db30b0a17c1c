/// Inverse kinematics, springs and foot planting.
///
/// Every solver edits a pose in place and never allocates. Targets are in model space. `weight`, clamped to 0..1,
/// blends each joint's local rotation from the animation's to the solver's, so bones keep their length. Ancestors may
/// be rotated, scaled or mirrored. A bone of zero length gives a finite pose, and joints under a scale of zero are left
/// as they are. Joints that are not a chain, or a number that is not finite, give SNW_ERROR_ARGUMENT and leave the pose
/// as it was.
///
/// Settings are plain structs whose zeroed fields are defaults. History lives in plain structs that you own and may
/// copy; zero them to start, and after a teleport.
#ifndef SINEW_IK_H
#define SINEW_IK_H

#include "sinew/limits.h"
#include "sinew/model.h"
#include "sinew/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Checks that each of `joints` is a descendant of the one before it. The error names the two that are not.
SNW_API snw_status snw_ik_check_chain(const snw_skeleton *skeleton, const int32_t *joints, int32_t count,
                                      snw_error *error);

/// How many joints lie from `root` down to `tip`, both included, or 0 if `tip` is neither `root` nor below it.
SNW_API int32_t snw_ik_chain_length(const snw_skeleton *skeleton, int32_t root, int32_t tip);

/// An arm or a leg. Joints between the three, such as twist joints, keep their local transforms.
typedef struct snw_two_bone {
    int32_t root, middle, end;
    bool has_pole;
    bool keep_end_rotation; ///< The end keeps its rotation in model space, in place of turning with the limb.
    snw_vec3 pole;          ///< A point in model space that the middle joint bends toward.
    snw_vec3 bend;  ///< Which way the middle joint goes when the animation is straight, in the root joint's own space.
                    ///< By default as in the rest pose. If that is straight too, a knee goes forward and an elbow back.
    float softness; ///< The last fraction of the reach, 0 to 1, over which the limb eases toward straight.
} snw_two_bone;

/// Moves the end joint to `target`, or as near as it reaches. Without a pole, the limb bends in the animation's plane,
/// carried along by the shortest swing to the target.
///
/// The result is continuous in the target outside a cone of 5 degrees whose apex is the root joint. With a pole, the
/// cone lies around the line through the pole. Without, it lies opposite the animated end.
SNW_API snw_status snw_ik_two_bone(snw_pose *pose, const snw_two_bone *limb, snw_vec3 target, float weight);

/// A look or an aim, shared by every joint from `root` down to `tip`. They may be the same joint.
typedef struct snw_aim {
    int32_t root, tip;
    snw_vec3 forward;      ///< What points at the target, in the tip's own space. By default what faces front at rest.
    snw_vec3 offset;       ///< Where the line of sight starts, in the tip's own space.
    float max_angle;       ///< The most that the aim turns from the animation's. By default no limit.
    float max_joint_angle; ///< The most that any one joint turns. By default no limit.
} snw_aim;

/// The tip yaws and pitches, and so stays as level as the animation has it. Continuous except where the target passes
/// behind the animated aim. It works in the pose's scratch memory.
SNW_API snw_status snw_ik_aim(snw_pose *pose, const snw_aim *aim, snw_vec3 target, float weight);

/// How far a joint may turn from its rest rotation. All zero is a free joint.
typedef struct snw_joint_limit {
    snw_vec3 hinge;  ///< If not zero, the only axis that the joint turns about, in its own space...
    float low, high; ///< ...and its range, within -pi to pi.
    float swing;     ///< Otherwise, how far its bone may leave its rest direction...
    float twist;     ///< ...and how far it may turn about the bone. Zero is no limit for either.
} snw_joint_limit;

/// A finger, a tail or a leg of any length. Every joint from `root` to the parent of `tip` turns.
typedef struct snw_chain {
    int32_t root, tip;
    const snw_joint_limit *limits; ///< From the root down. The last one also serves all the joints after it.
    int32_t limit_count;
    int32_t iterations; ///< At most; 64 by default. It stops within 0.01% of the chain's length of the target.
} snw_chain;

/// Moves the tip toward `target`, starting from the animation. At weight 1 every limit holds. It works in the pose's
/// scratch memory.
SNW_API snw_status snw_ik_chain(snw_pose *pose, const snw_chain *chain, snw_vec3 target, float weight);

/// The joints that full-body IK knows. A right one is SNW_BODY_RIGHT after its left.
typedef enum snw_body_role {
    SNW_BODY_HIPS = 0,
    SNW_BODY_CHEST = 1,
    SNW_BODY_NECK = 2,
    SNW_BODY_HEAD = 3,
    SNW_BODY_SHOULDER = 4, ///< The collar bone.
    SNW_BODY_UPPER_ARM = 5,
    SNW_BODY_LOWER_ARM = 6,
    SNW_BODY_HAND = 7,
    SNW_BODY_UPPER_LEG = 8,
    SNW_BODY_LOWER_LEG = 9,
    SNW_BODY_FOOT = 10,
    SNW_BODY_TOES = 11,
} snw_body_role;

#define SNW_BODY_RIGHT 8
#define SNW_BODY_ROLES 20

typedef struct snw_body_joint {
    int32_t joint; ///< Or SNW_NONE.
    /// In the joint's own space: what points up and to the front when the body stands in a T-pose, palms down.
    snw_vec3 up, front;
} snw_body_joint;

/// A humanoid, as full-body IK needs it. Only the hips are sure to be there. An arm or a leg that lacks one of its
/// three joints, or whose joints do not hang from one another, is only carried along.
typedef struct snw_full_body {
    uint32_t size; ///< Set by the caller, as a descriptor's is.
    snw_body_joint roles[SNW_BODY_ROLES];
} snw_full_body;

/// Finds the roles as retargeting does, which is too slow for a frame. `model` is NULL or the skeleton's: its meshes
/// and clips help with a rig that has odd names, or does not stand at rest. The result is plain data that may be
/// stored.
SNW_API snw_status snw_find_full_body(const snw_skeleton *skeleton, const snw_model *model, snw_full_body *out,
                                      snw_error *error);

typedef struct snw_body_target {
    /// The hips, a joint of the spine, the neck or the head, a hand or a foot or a joint below one, an elbow or a knee.
    /// Those last two only point at their targets, as at a pole.
    int32_t joint;
    snw_vec3 point;
    float weight; ///< From 0, which is no target, to 1.
} snw_body_target;

/// Leans, twists and crouches until each joint is at its target, or as near as a person's joints allow. A foot that has
/// no target stays where it is, at any weight. Each part of the body takes one target at most. The result is continuous
/// in every target. A call that fails changes nothing, and `error`, which may be NULL, says why.
SNW_API snw_status snw_ik_full_body(snw_pose *pose, const snw_full_body *body, const snw_body_target *targets,
                                    int32_t target_count, float weight, snw_error *error);

/// Hair or a tail, which lags behind the animation. Every joint from `root` to the parent of `tip` turns.
/// sinew/springs.h has springs that also branch and collide.
typedef struct snw_spring {
    int32_t root, tip;
    float frequency;  ///< Of its swing, in hertz. By default 2.
    float damping;    ///< Up to 1, which settles without overshoot. By default 0.4.
    float max_angle;  ///< The most that a bone leaves the animation's direction. By default no limit.
    snw_vec3 gravity; ///< Or wind: an acceleration in world space.
} snw_spring;

/// The end of one bone of a spring, in world space.
typedef struct snw_spring_state {
    snw_vec3 animated, offset, velocity;
    uint32_t started;
} snw_spring_state;

/// Advances a spring by `dt` seconds, which may be zero or any length, and applies it. `world` places the character, or
/// is NULL for the identity. `states` has snw_ik_chain_length - 1 items. It works in the pose's scratch memory.
SNW_API snw_status snw_spring_update(snw_pose *pose, const snw_spring *spring, const snw_matrix *world, float dt,
                                     snw_spring_state *states, float weight);

/// For a game that moves its origin, and adds `offset` to every position in its world. The spring swings on as it was.
SNW_API snw_status snw_spring_shift_origin(snw_spring_state *states, int32_t count, snw_vec3 offset);

typedef struct snw_leg {
    int32_t hip, knee, ankle;
} snw_leg;

/// Legs that stand on uneven ground. The animation's own ground is the plane through the model's origin. Lengths are in
/// model space, and a "leg" is the distance from hip to knee to ankle.
typedef struct snw_feet {
    int32_t pelvis; ///< An ancestor of every hip.
    const snw_leg *legs;
    int32_t leg_count;
    float max_step;       ///< How far above or below the animation's ground a foot goes. By default half a leg.
    float max_tilt;       ///< Of an ankle, toward the ground's normal. By default 45 degrees.
    float max_slide;      ///< A locked foot takes a step before the animation is this far away. By default 0.25 legs.
    float contact_height; ///< A slow foot less than this above where it stands is in contact. By default 0.04 legs.
    float settle_time; ///< In which a change of ground fades to 5%. A step takes half as long again. By default 0.15 s.
    bool never_lock;
} snw_feet;

/// A ray in world space, and what you found along it.
typedef struct snw_ground_probe {
    snw_vec3 origin, direction;
    float length;
    bool hit; ///< Set this and the two below. Without a hit, the foot follows the animation.
    snw_vec3 point, normal;
} snw_ground_probe;

/// `ground` and `locked` tell of footfalls. The rest is the solver's own, and a release may change its meaning.
typedef struct snw_foot_state {
    snw_vec3 sole[2]; ///< The heel and the ball in world space, before planting.
    snw_vec3 slide;   ///< From there to where the foot is held, or was when it was released.
    snw_vec3 drift;   ///< How fast that was changing.
    snw_vec3 ground;  ///< The point under the foot, in world space.
    snw_vec3 spot;    ///< The same in model space, on the animation's ground.
    snw_vec3 ankle;   ///< Where the ankle was put, in model space.
    snw_vec3 tilt;    ///< Nearly a rotation vector, in model space.
    float height;     ///< Of the ground, over the animation's.
    float rise;       ///< How fast `height` is changing.
    float lowest;     ///< The least that the animation has lifted the foot since it locked.
    float hover;      ///< How much of that is taken away, to put the sole on the ground.
    float clearance;  ///< The least that a moving foot is kept above the ground.
    float raised;     ///< What those two came to.
    float step;       ///< 1 while it is locked, falling to 0 as it catches up with the animation.
    uint32_t started, locked;
    float spare[7]; ///< More of the solver's own, and room for later releases.
} snw_foot_state;

/// Checks that every leg is a chain below the pelvis.
SNW_API snw_status snw_feet_check(const snw_skeleton *skeleton, const snw_feet *feet, snw_error *error);

/// Writes one probe for each leg, through the place where its foot will stand. `world` and `states` may be NULL.
SNW_API snw_status snw_feet_probe(const snw_pose *pose, const snw_feet *feet, const snw_matrix *world,
                                  const snw_foot_state *states, snw_ground_probe *probes);

/// Lowers the pelvis, puts each foot on its ground and tilts it. A foot in contact stays where it is in world space,
/// rolling on its heel or its ball. `contacts` says for each leg whether it is, or is NULL to judge by height and
/// speed.
SNW_API snw_status snw_feet_plant(snw_pose *pose, const snw_feet *feet, const snw_matrix *world,
                                  const snw_ground_probe *probes, const bool *contacts, float dt,
                                  snw_foot_state *states, float weight);

/// As snw_spring_shift_origin, so that locked feet stay locked. Probes that you still hold are yours to move.
SNW_API snw_status snw_feet_shift_origin(snw_foot_state *states, int32_t count, snw_vec3 offset);

/// snw_feet for any creature: its legs may have more than two bones, and its body may lean with the ground. "Down" is
/// the model's own, so a placement that lays it on a wall plants it on the wall.
typedef struct snw_creature_desc {
    uint32_t size;
    int32_t pelvis;        ///< An ancestor of every hip. All that is below it leans.
    const int32_t *joints; ///< Each leg's from its hip to its ankle, one leg after another.
    /// How many of those each leg has, from 3 to SNW_MAX_LEG_JOINTS. A leg's joints all bend more or all bend less than
    /// in the animation, so it keeps its shape. Joints that are left out keep their local transforms.
    const int32_t *leg_joint_counts;
    int32_t leg_count; ///< Up to SNW_MAX_LEGS.
    /// For each leg, how far above the ground the ball of its foot stands, or its ankle if it has no ball. It scales
    /// with the ankle. NULL learns each from the animation.
    const float *sole_heights;
    float align; ///< How far the body pitches and rolls to the ground under its feet, from 0 to 1.
    float max_step, max_tilt, max_slide, contact_height, settle_time; ///< As in snw_feet. The first two lean too.
    bool never_lock;
} snw_creature_desc;

/// A creature's history, beside that of its feet. It holds no place in the world, so moving the origin leaves it be.
typedef struct snw_lean_state {
    snw_vec3 slope; ///< Of the ground under the feet, in model space: it points uphill, and is 1 long at 45 degrees.
    snw_vec3 rate;  ///< This and the rest are the solver's own.
    uint32_t started;
    float spare[5];
} snw_lean_state;

/// As snw_feet_probe and snw_feet_plant, with one of `states` for each leg. `lean` may be NULL if `align` is 0.
/// `world`, `contacts` and `error` may be NULL. A call that fails changes nothing, and `error` says why.
SNW_API snw_status snw_creature_probe(const snw_pose *pose, const snw_creature_desc *creature, const snw_matrix *world,
                                      const snw_foot_state *states, const snw_lean_state *lean,
                                      snw_ground_probe *probes, snw_error *error);
SNW_API snw_status snw_creature_plant(snw_pose *pose, const snw_creature_desc *creature, const snw_matrix *world,
                                      const snw_ground_probe *probes, const bool *contacts, float dt,
                                      snw_foot_state *states, snw_lean_state *lean, float weight, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
