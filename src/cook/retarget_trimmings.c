// Keeping tails, hair and long ears out of the floor. A horse's tail hangs to its hocks, and at the same angles a dog's
// would be underground. So would the braids of one who lies down.
#include "cook/retarget_contacts.h"

#define MOST_LIFTING 1.0f // radians, for the sake of each joint

// The sine of the angle from straight down, within which a thing could be lifted any way.
#define PLUMB 0.12f

// In leg lengths: how deep what the clip does not drive may sink. A hem would otherwise flap with each step.
#define UNDRIVEN_DEPTH 0.08f

// This bounds the work at one key, since each lift poses the whole rig again.
enum { MOST_LIFTS = 128 };

snw_quat snw_lifting_turn(snw_vec3 direction, snw_vec3 up, float rise, float most) {
    float height = snw_vec3_dot(direction, up);
    float angle = SNW_MIN(snw_acos(height) - snw_acos(SNW_MIN(height + rise, 1)), most);
    snw_vec3 axis = snw_vec3_cross(direction, up);
    angle *= snw_ramp(snw_vec3_length(axis), 0, PLUMB); // or it would flip from one way to another
    return snw_quat_from_axis_angle(snw_vec3_normalize(axis), angle);
}

// Each lump in turn, from the body outward, swings its whole branch up until it is clear.
void snw_lift_trimmings(const snw_retargeter *r, const snw_touches *touches, snw_pose *pose) {
    const snw_flesh_region *trimmings = &r->target_flesh.regions[SNW_TRIMMINGS];
    const snw_matrix *matrices = pose->scratch;
    snw_vec3 up = r->target.up;
    int32_t lifts = 0;
    for (int32_t i = 0; i < trimmings->lump_count && lifts < MOST_LIFTS; i++) {
        snw_lump *lump = &trimmings->lumps[i];
        float floor = touches->floor + touches->lower_body.least;
        if (r->drives[lump->branch].source == SNW_NONE)
            floor -= UNDRIVEN_DEPTH * r->target.leg_length;
        const snw_flesh_region alone = {
            .lumps = lump, .lump_count = 1, .is_from_mesh = true, .floor = trimmings->floor};
        float depth = floor - snw_region_height(&alone, matrices, up, floor);
        snw_vec3 lever = snw_vec3_sub(snw_matrix_point(&matrices[lump->joint], lump->centre),
                                      snw_matrix_position(&matrices[lump->branch]));
        float length = snw_vec3_length(lever);
        if (!(depth > 0 && length > 0))
            continue;
        snw_quat turn = snw_lifting_turn(snw_vec3_normalize(lever), up, depth / length, MOST_LIFTING);
        snw_turn_in_model(pose, lump->branch, turn);
        snw_pose_model_matrices(pose, pose->scratch);
        lifts++;
    }
}
