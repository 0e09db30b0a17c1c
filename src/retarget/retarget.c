// Making a retargeter, and applying it.
#include "retarget/retarget.h"

#include "core/error.h"

// Fills in `target_joints`. In a spine several joints may follow one source, and one that follows it wholly wins.
void snw_index_drives(snw_retargeter *r) {
    for (int32_t j = 0; j < r->source.skeleton->data.joint_count; j++)
        r->target_joints[j] = SNW_NONE;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++)
        if (r->drives[j].source != SNW_NONE && r->drives[j].blend > 0)
            r->target_joints[r->drives[j].second] = j;
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++) {
        const snw_drive *drive = &r->drives[j];
        if (drive->source == SNW_NONE)
            continue;
        if (drive->blend == 0 || r->target_joints[drive->source] == SNW_NONE)
            r->target_joints[drive->source] = j;
    }
}

bool snw_is_spare(const snw_retargeter *r, int32_t joint) {
    if (snw_role_of_joint(&r->target, joint) != SNW_NONE)
        return false;
    return r->drives[joint].source == SNW_NONE || r->drives[joint].source == r->namesakes[joint];
}

// It counts as following its namesake, whose motion is therefore not reported as lost.
void snw_derive_joint(snw_retargeter *r, int32_t joint) {
    r->drives[joint] =
        (snw_drive){.source = r->by_role ? r->namesakes[joint] : r->drives[joint].source, .is_derived = true};
}

static bool keeps_contacts(const snw_retargeter *r, snw_contact_mode mode) {
    if (!r->is_measured)
        return false;
    if (mode == SNW_CONTACTS_AUTO)
        return !r->is_own_rig;
    return mode == SNW_CONTACTS_KEEP;
}

// False if memory runs out.
static bool make_drives(snw_retargeter *r, const snw_retarget_desc *desc, snw_map_choices *choices) {
    bool is_one_rig = snw_skeleton_equal(r->source.skeleton, r->target.skeleton);
    if (r->by_role) {
        snw_drive_by_role(r, choices, desc->source_clip);
    } else {
        r->is_own_rig = is_one_rig || (r->is_measured && snw_have_same_build(r));
        snw_drive_by_name(r);
    }
    if (r->is_measured && !is_one_rig) {
        if (!snw_find_twists(r) || (!r->is_own_rig && !snw_find_controls(r)))
            return false;
    }
    return !r->by_role || snw_drive_extras(r, choices);
}

static bool measure_flesh(snw_retargeter *r, const snw_retarget_desc *desc) {
    if (!r->is_measured)
        return true;
    return snw_gather_flesh(&r->source, desc->source_model, &r->arena, &r->source_flesh) &&
           snw_gather_flesh(&r->target, desc->model, &r->arena, &r->target_flesh);
}

// By joint of the source: whether its motion would be lost without a match. It is not if the clip leaves it at rest,
// nor by role if it lies above a joint that has one, since that is followed in model space. NULL if the arena fails.
static const bool *find_losses(const snw_retargeter *r, const snw_clip *clip, snw_arena *arena) {
    const snw_skeleton *source = r->source.skeleton;
    bool *is_followed = SNW_NEW(arena, bool, source->data.joint_count);
    snw_moved_parts moved;
    if (!snw_find_moved_parts(clip, arena, &moved))
        return NULL;
    for (int32_t j = source->data.joint_count - 1; r->by_role && j >= 0; j--) {
        int32_t target = r->target_joints[j];
        is_followed[j] |= target != SNW_NONE && !r->drives[target].is_extra && !r->drives[target].is_derived;
        moved.joints[j] &= !is_followed[j];
        if (is_followed[j] && snw_parent_of(source, j) != SNW_NONE)
            is_followed[snw_parent_of(source, j)] = true;
    }
    return moved.joints;
}

// `clip` may be NULL. False if memory runs out.
static bool warn_of_lost_joints(const snw_retargeter *r, const snw_clip *clip, snw_report *report) {
    char names[600];
    if (!report || snw_list_unmatched(r, NULL, names, sizeof names) == 0)
        return true;
    snw_arena scratch = snw_arena_make(&r->arena.allocator);
    const bool *losses = clip ? find_losses(r, clip, &scratch) : NULL;
    bool has_memory = losses || !clip;
    int32_t count = has_memory ? snw_list_unmatched(r, losses, names, sizeof names) : 0;
    if (count > 0)
        snw_report_format(report, SNW_WARNING, "%d of the clip's %d joints have no match in the rig: %s", count,
                          r->source.skeleton->data.joint_count, names);
    snw_arena_free(&scratch);
    return has_memory;
}

static bool fill_retargeter(snw_retargeter *r, const snw_retarget_desc *desc, snw_error *error) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    snw_map_choices choices;
    if (!snw_read_map(desc->map, source, target, &r->arena, &choices, error))
        return false;
    r->drives = SNW_NEW(&r->arena, snw_drive, target->data.joint_count);
    r->target_joints = SNW_NEW(&r->arena, int32_t, source->data.joint_count);
    r->channels = SNW_NEW(&r->arena, int32_t, target->data.channel_count);
    if (r->arena.failed || !snw_find_namesakes(r))
        return snw_fail_memory(error);
    if (!snw_match_rigs(r, desc, &choices, error))
        return false;
    if (!make_drives(r, desc, &choices) || !snw_match_channels(r) || !measure_flesh(r, desc) ||
        !snw_warn_of_lost_channels(r, desc->source_clip, desc->report))
        return snw_fail_memory(error);
    snw_index_drives(r);
    r->keeps_contacts = keeps_contacts(r, desc->contacts);
    r->map = snw_write_map(r, &choices);
    if (!r->map || !warn_of_lost_joints(r, desc->source_clip, desc->report))
        return snw_fail_memory(error);
    return true;
}

bool snw_check_retarget(const snw_skeleton *source, const snw_skeleton *target, const snw_retarget_desc *desc,
                        snw_error *error) {
    if (!source || !target)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "retargeting needs a source and a target");
    if (source->data.axes != target->data.axes)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the rigs have different axes; load both with the same");
    if (desc->model && !snw_skeleton_equal(snw_model_data(desc->model)->skeleton, target))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the model is not of the target skeleton");
    if ((uint32_t)desc->contacts > SNW_CONTACTS_IGNORE)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "contacts must be an snw_contact_mode");
    return true;
}

snw_retargeter *snw_retargeter_create(const snw_skeleton *source, const snw_skeleton *target,
                                      const snw_retarget_desc *desc, snw_error *error) {
    snw_retarget_desc data;
    if (!SNW_READ_DESC(snw_retarget_desc, &data, desc, error) || !snw_check_retarget(source, target, &data, error))
        return NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_retargeter *r = SNW_NEW(&arena, snw_retargeter, 1);
    if (!r) {
        snw_set_memory_error(error);
        return NULL;
    }
    *r = (snw_retargeter){.arena = arena,
                          .source.skeleton = snw_skeleton_retain(source),
                          .target.skeleton = snw_skeleton_retain(target),
                          .facing = snw_quat_identity()};
    if (!fill_retargeter(r, &data, error)) {
        snw_retargeter_destroy(r);
        return NULL;
    }
    return r;
}

void snw_retargeter_destroy(snw_retargeter *retargeter) {
    if (!retargeter)
        return;
    snw_skeleton_destroy((snw_skeleton *)retargeter->source.skeleton);
    snw_skeleton_destroy((snw_skeleton *)retargeter->target.skeleton);
    snw_arena_free(&retargeter->arena);
}

void snw_retarget_body(const snw_retargeter *r, snw_pose *source, snw_pose *out) {
    if (r->by_role)
        snw_apply_by_role(r, source, out);
    else
        snw_apply_by_name(r, source, out);
    for (int32_t c = 0; c < out->skeleton->data.channel_count; c++)
        if (r->channels[c] != SNW_NONE)
            out->channels[c] = source->channels[r->channels[c]];
}

void snw_finish_retargeting(const snw_retargeter *r, snw_pose *pose) {
    snw_share_rolls(r, pose);
    snw_place_controls(r, pose);
}

snw_status snw_retargeter_apply(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out) {
    if (source == out || !snw_skeleton_equal(source->skeleton, retargeter->source.skeleton) ||
        !snw_skeleton_equal(out->skeleton, retargeter->target.skeleton))
        return SNW_ERROR_ARGUMENT;
    snw_retarget_body(retargeter, source, out);
    snw_finish_retargeting(retargeter, out);
    return SNW_OK;
}

snw_motion snw_retargeter_motion(const snw_retargeter *retargeter, snw_motion motion) {
    snw_vec3 turned = snw_quat_rotate(retargeter->facing, motion.translation);
    return (snw_motion){.translation = snw_vec3_scale(turned, retargeter->ratio), .yaw = motion.yaw};
}

int32_t snw_retargeter_target_joint(const snw_retargeter *retargeter, int32_t source_joint) {
    if (!snw_has_joint(retargeter->source.skeleton, source_joint))
        return SNW_NONE;
    return retargeter->target_joints[source_joint];
}
