// Making a retargeter, and applying it.
#include "retarget/retarget.h"

#include "core/error.h"

// Fills in `target_joints`. In a spine several joints may follow one source, and one that follows it wholly wins.
static void index_drives(snw_retargeter *r) {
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

static void match_channels(snw_retargeter *r) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    bool is_one_rig = snw_skeleton_equal(source, target); // whose names need not be unique
    for (int32_t c = 0; c < target->data.channel_count; c++)
        r->channels[c] = is_one_rig ? c : snw_skeleton_find_channel(source, target->data.channels[c].name);
}

static bool keeps_contacts(const snw_retargeter *r, snw_contact_mode mode) {
    if (!r->is_measured || !snw_has_both(&r->source, SNW_FOOT) || !snw_has_legs(&r->target))
        return false;
    if (mode == SNW_CONTACTS_AUTO)
        return r->by_role;
    return mode == SNW_CONTACTS_KEEP;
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
    if (r->arena.failed)
        return snw_fail_memory(error);
    if (!snw_match_rigs(r, desc, &choices, error))
        return false;
    if (r->by_role)
        snw_drive_by_role(r, &choices);
    else
        snw_drive_by_name(r);
    index_drives(r);
    match_channels(r);
    r->keeps_contacts = keeps_contacts(r, desc->contacts);
    if (r->keeps_contacts && desc->model && !snw_gather_soles(r, desc->model))
        return snw_fail_memory(error);
    r->map = snw_write_map(r, &choices);
    if (!r->map)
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
    char names[600];
    int32_t count = snw_list_unmatched(r, names, sizeof names);
    if (count > 0)
        snw_report_format(data.report, SNW_WARNING, "%d of the clip's %d joints have no match in the rig: %s", count,
                          source->data.joint_count, names);
    return r;
}

void snw_retargeter_destroy(snw_retargeter *retargeter) {
    if (!retargeter)
        return;
    snw_skeleton_destroy((snw_skeleton *)retargeter->source.skeleton);
    snw_skeleton_destroy((snw_skeleton *)retargeter->target.skeleton);
    snw_arena_free(&retargeter->arena);
}

snw_status snw_retargeter_apply(const snw_retargeter *retargeter, snw_pose *source, snw_pose *out) {
    if (source == out || !snw_skeleton_equal(source->skeleton, retargeter->source.skeleton) ||
        !snw_skeleton_equal(out->skeleton, retargeter->target.skeleton))
        return SNW_ERROR_ARGUMENT;
    if (retargeter->by_role)
        snw_apply_by_role(retargeter, source, out);
    else
        snw_apply_by_name(retargeter, source, out);
    for (int32_t c = 0; c < out->skeleton->data.channel_count; c++)
        if (retargeter->channels[c] != SNW_NONE)
            out->channels[c] = source->channels[retargeter->channels[c]];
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
