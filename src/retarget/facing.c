// Which way a rig faces, and the pose that it stands in.
#include "core/error.h"
#include "retarget/stance.h"
#include "sinew/retarget.h"

// Leaves `out` as it is if the rig does not show it. False if the arena fails.
static bool measure_facing(const snw_skeleton *skeleton, const snw_witnesses *witnesses, snw_arena *arena,
                           snw_facing *out) {
    bool has_mesh = witnesses->model && snw_model_data(witnesses->model)->mesh_count > 0;
    snw_humanoid body;
    if (!snw_find_roles(&body, skeleton, witnesses, arena))
        return false;
    bool is_humanoid = witnesses->clip ? snw_can_measure(&body) : snw_check_humanoid(&body, NULL);
    if (!is_humanoid) { // any other creature goes by its sides and its feet
        if (has_mesh)
            out->front = snw_nearest_axis(skeleton->body.front);
        return true;
    }
    if (!snw_measure_humanoid(&body, witnesses, arena))
        return false;
    // A bare rig that is some frame of a clip may be turned any way, and says nothing of how it was made.
    if (body.is_level || has_mesh || witnesses->clip) {
        out->up = snw_up_in_file(&body);
        out->front = snw_front_in_file(&body);
    }
    return true;
}

snw_status snw_find_facing(const snw_model *model, const snw_clip *clip, snw_facing *out, snw_error *error) {
    if ((!model && !clip) || !out)
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "finding a facing needs a model or a clip, and room for the result");
    const snw_skeleton *skeleton = model ? snw_model_data(model)->skeleton : snw_clip_data(clip)->skeleton;
    if (clip && !snw_skeleton_equal(skeleton, snw_clip_data(clip)->skeleton))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the clip is not of the model's skeleton");
    const snw_vec3 usual_up = snw_up_vector(skeleton->data.axes);
    const snw_vec3 usual_front = snw_front_vector(skeleton->data.axes);
    const snw_witnesses witnesses = {.model = model, .clip = clip, .may_be_turned = true};
    snw_facing facing = {.up = usual_up, .front = usual_front};
    snw_arena arena = snw_arena_make(skeleton->data.allocator);
    bool is_measured = measure_facing(skeleton, &witnesses, &arena, &facing);
    snw_arena_free(&arena);
    if (!is_measured)
        return snw_set_memory_error(error);
    facing.turn = snw_align(facing.up, facing.front, usual_up, usual_front);
    facing.is_upright = snw_vec3_dot(facing.up, usual_up) > 0;
    facing.is_front = facing.is_upright && snw_vec3_dot(facing.front, usual_front) > 0;
    *out = facing;
    return SNW_OK;
}

snw_status snw_clip_find_stance(const snw_clip *clip, snw_pose *out, snw_error *error) {
    if (!clip || !out || !snw_skeleton_equal(snw_clip_data(clip)->skeleton, out->skeleton))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "finding a stance needs a clip, and a pose of its skeleton");
    const snw_skeleton *skeleton = snw_clip_data(clip)->skeleton;
    const snw_witnesses witnesses = {.clip = clip, .may_be_turned = true};
    snw_arena arena = snw_arena_make(skeleton->data.allocator);
    snw_humanoid body;
    bool is_measured = snw_find_roles(&body, skeleton, &witnesses, &arena) && snw_check_humanoid(&body, NULL) &&
                       snw_measure_humanoid(&body, &witnesses, &arena);
    if (is_measured && body.stance != SNW_STANCE_REST)
        snw_pose_copy(&body.reference, out);
    else
        snw_pose_reset(out);
    bool has_failed = arena.failed;
    snw_arena_free(&arena);
    return has_failed ? snw_set_memory_error(error) : SNW_OK;
}
