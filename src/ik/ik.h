// What the solvers share.
//
// Each solver is written once, in ik/lanes/, for eight characters at a time, and is compiled for each instruction set
// as the kernels are. The files here turn its settings into what it needs, and make the public call, in which all eight
// lanes are the one pose. A solver works at full strength, and then takes its joints back toward the animation by its
// weight.
#ifndef SNW_IK_IK_H
#define SNW_IK_IK_H

#include "core/assert.h"
#include "ik/springs.h"
#include "pose/anatomy.h"
#include "pose/joints.h"
#include "sinew/ik.h"

// Over a shorter time, in seconds, a velocity would be mostly rounding.
#define SNW_SHORTEST_STEP 1e-6f

typedef struct snw_half_angle {
    float sine, cosine;
} snw_half_angle;

snw_half_angle snw_halve_angle(float radians);

// As in the settings, zero is no limit. It gives half a turn then, which nothing exceeds.
snw_half_angle snw_make_limit(float radians);

static inline bool snw_is_limit(snw_half_angle limit) {
    return limit.cosine > 0;
}

// What the solvers work on

typedef struct snw_lane_points {
    float x[SNW_LANES], y[SNW_LANES], z[SNW_LANES];
} snw_lane_points;

static inline void snw_set_lane_point(snw_lane_points *points, int lane, snw_vec3 point) {
    points->x[lane] = point.x;
    points->y[lane] = point.y;
    points->z[lane] = point.z;
}

// An snw_joint_limit.
typedef struct snw_joint_range {
    snw_vec3 hinge; // unit, or zero
    snw_half_angle low, high, swing, twist;
} snw_joint_range;

// A solver's notes on one joint of a chain.
typedef struct snw_chain_joint {
    float animated[4][SNW_LANES]; // its local rotation before solving
    snw_lane_points target;       // in its parent's space; only the chain solver uses this and the next
    snw_joint_range limit;
    int32_t joint;
} snw_chain_joint;

// The local poses of eight characters. A lane that is not needed repeats another, with all of its inputs.
typedef struct snw_lanes {
    const snw_skeleton *skeleton;
    // For each rank, a group whose lanes are the characters. NULL if they are all the pose in `shared`.
    snw_group *locals;
    const uint8_t *parts; // that `locals` has, as in a joint set
    snw_group *shared;    // an ordinary pose, which has all the rest
    snw_chain_joint *notes;
} snw_lanes;

snw_lanes snw_lanes_of_pose(snw_pose *pose);

// For a solver that has a target. Points are in model space, and weights from 0 to 1.
typedef struct snw_reach {
    float weights[SNW_LANES];
    snw_lane_points target, pole;
    bool has_rotation;       // for the end of a limb to take
    snw_lane_points axes[2]; // X and Y of that rotation, or zero where the end is to be left as it is
} snw_reach;

snw_reach snw_same_reach(snw_vec3 target, snw_vec3 pole, float weight);

// For one that has history.
typedef struct snw_motion_lanes {
    float weights[SNW_LANES];
    float seconds[SNW_LANES];
    const snw_matrix *worlds[SNW_LANES];
    void *states[SNW_LANES];             // one for each bone or leg
    snw_ground_probe *probes[SNW_LANES]; // one for each leg
    // By leg: 1 where the clips say that the foot is planted, -1 where they say that it is not, and 0 where they do not
    // say. NULL if they never do.
    float (*contact_curves)[SNW_LANES];
    // Only a planter that `leans` reads these.
    float aligns[SNW_LANES];
    void *leans[SNW_LANES];                        // each an snw_lean_state
    const snw_joint_measures *measures[SNW_LANES]; // by joint; all NULL for characters without proportions
} snw_motion_lanes;

// `world` may be NULL.
snw_motion_lanes snw_same_motion(const snw_matrix *world, float dt, void *states, snw_ground_probe *probes,
                                 float weight);

// Settings, with all that depends only on them and the rig worked out. A modifier does that when it compiles.

// The default of `bend`, which the solver must be given.
snw_vec3 snw_usual_bend(const snw_skeleton *skeleton, const snw_two_bone *limb);

typedef struct snw_aimer {
    int32_t root, tip, joint_count;
    snw_vec3 forward, offset;
    snw_vec3 body_up; // in the space of the root's parent
    snw_half_angle max_angle, max_joint_angle;
} snw_aimer;

snw_aimer snw_make_aimer(const snw_skeleton *skeleton, const snw_aim *aim);

bool snw_has_usable_limits(const snw_chain *chain);

// Of the joint so far below the chain's root.
snw_joint_range snw_joint_range_of(const snw_chain *chain, int32_t index);

#define SNW_SPRING_DAMPING 0.4f // by default

// In radians a second, for a setting in hertz.
float snw_spring_omega(float frequency);

typedef struct snw_swinger {
    int32_t root, tip, bone_count;
    float omega; // radians a second
    float damping;
    snw_vec3 sag; // from the animated place to equilibrium, under gravity
    snw_half_angle max_angle;
} snw_swinger;

snw_swinger snw_make_swinger(const snw_skeleton *skeleton, const snw_spring *spring);

// How a step maps an offset from equilibrium, and its rate, to the next.
typedef struct snw_spring_step {
    float per_second; // 0 for a step too short to count
    float offset_from_offset, offset_from_rate;
    float rate_from_offset, rate_from_rate;
} snw_spring_step;

snw_spring_step snw_solve_spring_step(const snw_swinger *spring, float dt);

enum { SNW_HEEL, SNW_BALL };

// The most that the ball of a foot is taken to be above the ground when it stands, in legs.
#define SNW_BALL_THICKNESS 0.03f

enum { SNW_LEAST_LEG_JOINTS = 3 };

// The joints of a leg, from its hip to its ankle.
typedef struct snw_leg_chain {
    const int32_t *joints;
    int32_t joint_count;
    int32_t knee; // which of them bends if the animation has the leg straight
} snw_leg_chain;

snw_leg_chain snw_make_leg_chain(const snw_skeleton *skeleton, const int32_t *joints, int32_t count);

// All that planting takes from the rest pose of one leg. size_sole, in lanes/stance.h, fits it to each character.
typedef struct snw_leg_shape {
    snw_vec3 sole[2];  // the heel and the ball, in the ankle's space
    snw_vec3 up;       // likewise
    snw_vec3 bend;     // of the knee, in the space of the leg's joint above it
    float rest_height; // of both points of the sole, in model space; one that was given is in the ankle's, along `up`
    float thickest;    // the most that the sole's points may be above the ground while the foot stands, in legs
    bool has_ball;
} snw_leg_shape;

snw_leg_shape snw_measure_leg(const snw_skeleton *skeleton, const snw_leg_chain *leg);

// For a planter that `knows_soles`. The height is in model space, at rest.
void snw_give_sole_height(const snw_skeleton *skeleton, int32_t ankle, float height, snw_leg_shape *shape);

typedef struct snw_planter {
    snw_feet feet;
    const snw_leg_shape *shapes; // one for each leg, or NULL to measure them in each call
    const snw_leg_chain *chains; // one for each leg, or NULL if all have two bones
    const bool *contacts;        // as in snw_feet_plant
    int32_t state_stride;        // 1, or 0 if every leg reads the first state
    float settle_time;
    snw_half_angle max_tilt;
    bool knows_soles; // their heights were given, and are not learnt
    bool leans;
} snw_planter;

snw_planter snw_make_planter(const snw_feet *feet);

snw_status snw_check_creature(const snw_skeleton *skeleton, const snw_creature_desc *creature, snw_error *error);

// For a creature that has been checked. It fills the three arrays, with an item for each leg, and points into them and
// into the creature's joints. The caller sets `leans`.
snw_planter snw_make_creature_planter(const snw_skeleton *skeleton, const snw_creature_desc *creature, snw_leg *legs,
                                      snw_leg_chain *chains, snw_leg_shape *shapes);

bool snw_are_usable_probes(const snw_ground_probe *probes, int32_t count);

typedef struct snw_full_body_plan snw_full_body_plan;
typedef struct snw_body_goals snw_body_goals;
typedef struct snw_stride_plan snw_stride_plan;
typedef struct snw_stride_lanes snw_stride_lanes;

// The solvers of one instruction set. They check nothing.
typedef struct snw_solvers {
    void (*two_bone)(const snw_lanes *lanes, const snw_two_bone *limb, const snw_reach *reach);
    void (*aim)(const snw_lanes *lanes, const snw_aimer *aim, const snw_reach *reach);
    void (*chain)(const snw_lanes *lanes, const snw_chain *chain, const snw_reach *reach);
    void (*spring)(const snw_lanes *lanes, const snw_swinger *spring, const snw_motion_lanes *motion);
    void (*springs)(const snw_lanes *lanes, const snw_spring_plan *plan, const snw_motion_lanes *motion);
    // This one changes only the probes.
    void (*probe_feet)(const snw_lanes *lanes, const snw_planter *planter, const snw_motion_lanes *motion);
    void (*plant_feet)(const snw_lanes *lanes, const snw_planter *planter, const snw_motion_lanes *motion);
    void (*full_body)(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals);
    void (*stride)(const snw_lanes *lanes, const snw_stride_plan *plan, const snw_stride_lanes *stride);

    // These two change only the reach. The first takes its points from world space to model space, and its weight from
    // a character that is scaled to nothing. The second takes its target from the space of the socket's joint, and sets
    // its axes if it has a rotation.
    void (*reach_from_world)(const snw_matrix *const placements[SNW_LANES], snw_reach *reach);
    void (*reach_for_socket)(const snw_lanes *lanes, const snw_bind *socket, snw_reach *reach);
} snw_solvers;

const snw_solvers *snw_find_solvers(const snw_kernels *kernels);

extern const snw_solvers snw_solvers_plain, snw_solvers_sse2, snw_solvers_avx2, snw_solvers_neon, snw_solvers_wasm;

// From model space to a joint's, at rest. A joint that is hidden at rest counts as unscaled, since a clip may show it.
snw_matrix snw_rest_to_joint(const snw_skeleton *skeleton, int32_t joint);

// NULL stands for the identity.
static inline bool snw_is_usable_placement(const snw_matrix *world) {
    return !world || SNW_ALL_USABLE(*world);
}

static inline bool snw_is_usable_dt(float dt) {
    return snw_is_usable(dt) && dt >= 0;
}

#endif
