// Reading and finishing a pose of a body whose roles are known.
#include "retarget/humanoid.h"

snw_vec3 snw_limb_end(const snw_humanoid *body, const snw_matrix *matrices, int32_t side, int32_t first_part) {
    snw_limb limb = snw_get_limb(body, side, first_part);
    if (limb.end != SNW_NONE)
        return snw_matrix_position(&matrices[limb.end]);
    return snw_matrix_point(&matrices[snw_last_joint(limb)], body->tips[side][first_part == SNW_UPPER_LEG]);
}

int32_t snw_carrier_of(const snw_humanoid *body, int32_t joint) {
    for (int32_t i = 0; i < body->loose_count; i++)
        if (body->loose[i].joint == joint)
            return body->loose[i].carrier;
    return snw_parent_of(body->skeleton, joint);
}

void snw_upright_matrices(const snw_humanoid *body, const snw_pose *pose, snw_matrix *out) {
    snw_shown_matrices(pose, out);
    if (!body->is_turned)
        return;
    snw_matrix turn = snw_matrix_from_transform((snw_transform){.rotation = body->upright, .scale = {1, 1, 1}});
    for (int32_t j = 0; j < body->skeleton->data.joint_count; j++)
        out[j] = snw_matrix_mul(&turn, &out[j]);
}

void snw_carry_loose_joints(const snw_humanoid *body, snw_pose *pose) {
    for (int32_t i = 0; i < body->loose_count; i++) {
        snw_loose_joint loose = body->loose[i];
        snw_matrix to_carrier = snw_inverse_of(&body->matrices[loose.carrier]);
        snw_vec3 offset = snw_matrix_point(&to_carrier, snw_matrix_position(&body->matrices[loose.joint]));
        snw_matrix carrier = snw_shown_matrix(pose, loose.carrier);
        snw_vec3 place = snw_matrix_point(&carrier, offset);
        if (loose.turns) {
            snw_quat turn =
                snw_turn_between(snw_rotation_of(&body->matrices[loose.carrier]), snw_rotation_of(&carrier));
            snw_set_model_rotation(pose, loose.joint,
                                   snw_quat_mul(turn, snw_rotation_of(&body->matrices[loose.joint])));
        }
        snw_place_joint(pose, loose.joint, place);
    }
}
