#include "retarget/full_body_roles.h"

_Static_assert((int)SNW_BODY_SHOULDER == SNW_TRUNK_ROLES && SNW_BODY_RIGHT == SNW_FINGERS && SNW_LEFT == 0,
               "a body's roles are a humanoid's, without the fingers");

static int32_t humanoid_role(int32_t role) {
    if (role < SNW_TRUNK_ROLES)
        return role;
    return snw_role((role - SNW_TRUNK_ROLES) / SNW_BODY_RIGHT, (role - SNW_TRUNK_ROLES) % SNW_BODY_RIGHT);
}

static snw_body_joint describe_joint(const snw_humanoid *body, int32_t joint) {
    if (joint == SNW_NONE)
        return (snw_body_joint){.joint = SNW_NONE};
    snw_matrix inward = snw_inverse_of(&body->matrices[joint]);
    snw_vec3 up = snw_quat_rotate(body->frames[joint], body->up);
    snw_vec3 front = snw_quat_rotate(body->frames[joint], body->front);
    return (snw_body_joint){.joint = joint,
                            .up = snw_vec3_normalize(snw_matrix_vector(&inward, up)),
                            .front = snw_vec3_normalize(snw_matrix_vector(&inward, front))};
}

void snw_describe_full_body(const snw_humanoid *body, snw_full_body *out) {
    for (int32_t role = 0; role < SNW_BODY_ROLES; role++)
        out->roles[role] = describe_joint(body, body->joints[humanoid_role(role)]);
}

static snw_status describe_body(const snw_skeleton *skeleton, const snw_witnesses *witnesses, snw_arena *arena,
                                snw_full_body *out, snw_error *error) {
    snw_humanoid body;
    if (!snw_find_roles(&body, skeleton, witnesses, arena))
        return snw_set_memory_error(error);
    if (!snw_check_humanoid(&body, error)) {
        snw_error_prefix(error, "it needs a humanoid");
        return SNW_ERROR_DATA;
    }
    if (!snw_measure_humanoid(&body, witnesses, arena))
        return snw_set_memory_error(error);
    if (body.is_creature)
        return snw_set_error(error, SNW_ERROR_DATA, "it needs a humanoid, but this rig stands on all fours");
    snw_describe_full_body(&body, out);
    return SNW_OK;
}

snw_status snw_find_full_body(const snw_skeleton *skeleton, const snw_model *model, snw_full_body *out,
                              snw_error *error) {
    if (!skeleton || !out || out->size < sizeof *out)
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "finding a body needs a skeleton, and a result whose size is set");
    snw_witnesses witnesses = {.model = model};
    if (model && !snw_skeleton_equal(snw_model_data(model)->skeleton, skeleton))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the model is not of that skeleton");
    if (model && snw_model_data(model)->clip_count > 0)
        witnesses.clip = snw_model_data(model)->clips[0];
    snw_arena arena = snw_arena_make(skeleton->data.allocator);
    snw_status status = describe_body(skeleton, &witnesses, &arena, out, error);
    snw_arena_free(&arena);
    return status;
}
