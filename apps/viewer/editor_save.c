// The editor's keyframes as an XML clip.
#include "viewer/editor.h"

#include "common/paths.h"
#include "viewer/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool vectors_differ(snw_vec3 a, snw_vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

static bool rotations_differ(snw_quat a, snw_quat b) {
    return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}

// As a keyframe's joint has them in `given`.
static uint32_t changed_parts(snw_transform local, snw_transform rest) {
    uint32_t parts = 0;
    if (vectors_differ(local.translation, rest.translation))
        parts |= 1U << SNW_TRACK_TRANSLATION;
    if (rotations_differ(local.rotation, rest.rotation))
        parts |= 1U << SNW_TRACK_ROTATION;
    if (vectors_differ(local.scale, rest.scale))
        parts |= 1U << SNW_TRACK_SCALE;
    return parts;
}

static bool fill_keyframes(const editor *e, snw_keyframe *frames, snw_keyframe_joint *joints, snw_error *error) {
    const editor_draft *draft = editor_current(e);
    for (int32_t key = 0; key < draft->key_count; key++) {
        frames[key] = (snw_keyframe){.duration = draft->keys[key].duration,
                                     .next = key + 1 == draft->key_count ? draft->loop_to : SNW_NONE,
                                     .joints = joints};
        for (int32_t joint = 0; joint < e->rig->joint_count; joint++) {
            const char *name = e->rig->joints[joint].name;
            snw_transform local = draft->keys[key].locals[joint];
            uint32_t given = changed_parts(local, e->rig->joints[joint].rest);
            if (!given)
                continue;
            if (snw_skeleton_find_joint(e->skeleton, name) != joint)
                return viewer_fail(error, name, "several joints have this name, so an XML clip cannot move this one");
            *joints++ = (snw_keyframe_joint){.name = name, .local = local, .given = given};
        }
        frames[key].joint_count = (int32_t)(joints - frames[key].joints);
    }
    return true;
}

// A new clip is named after its file. One that was loaded keeps its name, events and markers.
static bool write_clip(const editor *e, const snw_keyframe *frames, const char *path, const char *rig_path,
                       snw_error *error) {
    const char *file_name = cli_file_name(path);
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file_name, "."), file_name);
    char *relative_rig = rig_path ? cli_relative_path(path, rig_path) : NULL;
    snw_keyframes clip = e->loaded ? *e->loaded : (snw_keyframes){.name = name};
    clip.rig = relative_rig;
    clip.keyframes = frames;
    clip.keyframe_count = editor_current(e)->key_count;
    snw_status status = snw_keyframes_save(&clip, path, NULL, error);
    free(relative_rig);
    return status == SNW_OK;
}

bool editor_save(editor *e, const char *path, const char *rig_path, snw_error *error) {
    const editor_draft *draft = editor_current(e);
    if (draft->key_count == 0)
        return viewer_fail(error, path, "there is nothing to save; capture a keyframe first");
    snw_keyframe *frames = calloc((size_t)draft->key_count, sizeof *frames);
    snw_keyframe_joint *joints = calloc((size_t)draft->key_count * (size_t)e->rig->joint_count, sizeof *joints);
    bool is_saved = false;
    if (!frames || !joints)
        viewer_fail(error, path, "out of memory");
    else if (fill_keyframes(e, frames, joints, error))
        is_saved = write_clip(e, frames, path, rig_path, error);
    if (is_saved)
        e->saved_revision = draft->keys_revision;
    free(frames);
    free(joints);
    return is_saved;
}
