// The pose that a rig is measured in, and the places of its parts in any pose.
#ifndef SNW_RETARGET_STANCE_H
#define SNW_RETARGET_STANCE_H

#include "core/axes.h"
#include "retarget/humanoid.h"

// The part must have a joint, unless it is a hand or a foot.
static inline snw_vec3 snw_part_place(const snw_humanoid *body, const snw_matrix *matrices, int32_t side,
                                      int32_t part) {
    if (part == SNW_HAND)
        return snw_limb_end(body, matrices, side, SNW_UPPER_ARM);
    if (part == SNW_FOOT)
        return snw_limb_end(body, matrices, side, SNW_UPPER_LEG);
    return snw_matrix_position(&matrices[snw_part(body, side, part)]);
}

static inline snw_vec3 snw_between_sides(const snw_humanoid *body, const snw_matrix *matrices, int32_t part) {
    return snw_vec3_lerp(snw_part_place(body, matrices, SNW_LEFT, part),
                         snw_part_place(body, matrices, SNW_RIGHT, part), 0.5f);
}

static inline snw_vec3 snw_toward_left(const snw_humanoid *body, const snw_matrix *matrices, int32_t part) {
    return snw_direction(snw_part_place(body, matrices, SNW_RIGHT, part),
                         snw_part_place(body, matrices, SNW_LEFT, part));
}

// The way that a measured body faces, and its up, in its file's space.
snw_vec3 snw_front_in_file(const snw_humanoid *body);
snw_vec3 snw_up_in_file(const snw_humanoid *body);

// Sets the body's fields from `upright` to `facing`, but for its frames. Its axes and its leg length must be set. False
// if the arena fails.
bool snw_find_stance(snw_humanoid *body, const snw_witnesses *witnesses, snw_arena *arena);

#endif
