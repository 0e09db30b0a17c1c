// What the solvers that go by a humanoid's roles are given. They are in lanes/full_body.h and lanes/stride.h.
#ifndef SNW_IK_FULL_BODY_H
#define SNW_IK_FULL_BODY_H

#include "ik/ik.h"

// The parts of a body that can each have one target. From the hands on they are pairs, with the left first.
enum {
    SNW_GOAL_HIPS,
    SNW_GOAL_CHEST,
    SNW_GOAL_HEAD,
    SNW_GOAL_HAND,
    SNW_GOAL_FOOT = SNW_GOAL_HAND + 2,
    SNW_GOAL_ELBOW = SNW_GOAL_FOOT + 2,
    SNW_GOAL_KNEE = SNW_GOAL_ELBOW + 2,
    SNW_GOAL_COUNT = SNW_GOAL_KNEE + 2
};

// The hips and the joints of the spine that turn. A longer spine turns at some of its joints.
enum { SNW_MOST_TRUNK_JOINTS = 7 };

typedef struct snw_body_limb {
    snw_two_bone bones; // its root is SNW_NONE if the limb is only carried along
    int32_t collar;     // of an arm, or SNW_NONE
    bool has_loose_end; // a foot that does not hang from its shin, as in rigs that were animated by IK controls
} snw_body_limb;

struct snw_full_body_plan {
    int32_t trunk[SNW_MOST_TRUNK_JOINTS]; // from the hips up to the joint that carries the arms
    int32_t trunk_count;
    snw_body_joint hips, chest; // the first and the last of those
    float left_sign;            // 1 if up x front is the left in the hips' own space, and -1 if it is the right
    int32_t neck, head;         // either may be SNW_NONE
    snw_body_limb arms[2], legs[2];
    bool has_legs;                       // without both, the hips stay still
    int32_t goal_joints[SNW_GOAL_COUNT]; // or SNW_NONE
};

// Only the goals that the plan has are read. Points are in model space, and weights from 0 to 1.
struct snw_body_goals {
    float weights[SNW_LANES];
    snw_lane_points points[SNW_GOAL_COUNT];
    float goal_weights[SNW_GOAL_COUNT][SNW_LANES];
};

struct snw_stride_plan {
    snw_full_body_plan body; // which has legs
    snw_body_joint feet[2];
    int32_t toes[2];    // below those, or SNW_NONE
    float thickness[2]; // the highest that the toes, or a foot without any, may be while it stands, in legs
};

// A linear map of the ground. It adds to a point so much to the front and along up x front, for each unit that the
// point lies along either.
struct snw_stride_lanes {
    float per_ahead[2][SNW_LANES], per_aside[2][SNW_LANES];
    float turns[SNW_LANES]; // of the feet, up to a right angle
};

// A plan with no goals yet. It checks all of `body`.
bool snw_plan_full_body(const snw_skeleton *skeleton, const snw_full_body *body, snw_full_body_plan *plan,
                        snw_error *error);

// Gives a joint a target, and returns which goal that is. SNW_NONE, with an error, if it cannot have one.
int32_t snw_add_body_goal(const snw_skeleton *skeleton, snw_full_body_plan *plan, int32_t joint, snw_error *error);

#endif
