// Foot planting for a caller that has measured its legs beforehand, as a modifier does when it compiles.
#ifndef SNW_IK_FEET_H
#define SNW_IK_FEET_H

#include "ik/ik.h"

// All that planting takes from the rest pose of one leg.
typedef struct snw_leg_shape {
    snw_vec3 sole[2];  // the heel and the ball, in the ankle's space
    snw_vec3 up;       // likewise
    snw_vec3 bend;     // of the knee, in the hip's space
    float rest_height; // of both points of the sole, in model space
    float thickest;    // the most that the sole's points may be above the ground while the foot stands, in legs
    bool has_ball;
} snw_leg_shape;

snw_leg_shape snw_measure_leg(const snw_skeleton *skeleton, const snw_leg *leg);

// Settings that snw_feet_check has passed.
typedef struct snw_planter {
    snw_feet feet;
    const snw_leg_shape *shapes; // one for each leg, or NULL to measure them in each call
} snw_planter;

// These are snw_feet_probe and snw_feet_plant.
snw_status snw_planter_probe(const snw_pose *pose, const snw_planter *planter, const snw_matrix *world,
                             const snw_foot_state *states, snw_ground_probe *probes);
snw_status snw_planter_plant(snw_pose *pose, const snw_planter *planter, const snw_matrix *world,
                             const snw_ground_probe *probes, const bool *contacts, float dt, snw_foot_state *states,
                             float weight);

#endif
