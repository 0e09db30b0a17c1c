// The editor's keyframes as an XML clip.
#include "viewer/editor.h"

#include "viewer/shelf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 8192 };

static bool differs(snw_vec3 a, snw_vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

static uint32_t changed_parts(snw_transform local, snw_transform rest) {
    snw_quat a = local.rotation, b = rest.rotation;
    bool is_turned = differs(snw_vec3_make(a.x, a.y, a.z), snw_vec3_make(b.x, b.y, b.z)) || a.w != b.w;
    return (uint32_t)differs(local.translation, rest.translation) << SNW_TRACK_TRANSLATION |
           (uint32_t)is_turned << SNW_TRACK_ROTATION | (uint32_t)differs(local.scale, rest.scale) << SNW_TRACK_SCALE;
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
            if (given && snw_skeleton_find_joint(e->skeleton, name) != joint)
                return viewer_fail(error, name, "several joints have this name, so an XML clip cannot move this one");
            if (given)
                *joints++ = (snw_keyframe_joint){.name = name, .local = local, .given = given};
        }
        frames[key].joint_count = (int32_t)(joints - frames[key].joints);
    }
    return true;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The way from the folder of `path` to `target`. False if either does not exist.
static bool relative_path(const char *path, const char *target, char out[PATH_BYTES]) {
    snprintf(out, PATH_BYTES, "%.*s.", (int)(file_name(path) - path), path);
    char *folder = realpath(out, NULL), *to = realpath(target, NULL);
    bool exists = folder && to;
    if (exists) {
        char from[PATH_BYTES];
        snprintf(from, sizeof from, "%s/", folder[1] ? folder : "");
        size_t shared = 0, length = 0;
        for (size_t i = 0; from[i] && from[i] == to[i]; i++)
            shared = from[i] == '/' ? i + 1 : shared;
        for (const char *c = from + shared; *c && length + 4 < PATH_BYTES; c++)
            if (*c == '/')
                length += (size_t)snprintf(out + length, PATH_BYTES - length, "../");
        snprintf(out + length, PATH_BYTES - length, "%s", to + shared);
    }
    free(folder);
    free(to);
    return exists;
}

bool editor_save(editor *e, const char *path, const char *rig_path, snw_error *error) {
    const editor_draft *draft = editor_current(e);
    if (draft->key_count == 0)
        return viewer_fail(error, path, "there is nothing to save; capture a keyframe first");
    char name[256], rig[PATH_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file_name(path), "."), file_name(path));
    snw_keyframes clip = e->loaded ? *e->loaded : (snw_keyframes){.name = name};
    snw_keyframe *frames = calloc((size_t)draft->key_count, sizeof *frames);
    snw_keyframe_joint *joints = calloc((size_t)draft->key_count * (size_t)e->rig->joint_count, sizeof *joints);
    clip.rig = rig_path && relative_path(path, rig_path, rig) ? rig : NULL;
    clip.keyframes = frames;
    clip.keyframe_count = draft->key_count;
    bool is_saved = frames && joints ? fill_keyframes(e, frames, joints, error) &&
                                           snw_keyframes_save(&clip, path, NULL, error) == SNW_OK
                                     : viewer_fail(error, path, "out of memory");
    if (is_saved)
        e->saved_revision = draft->keys_revision;
    free(frames);
    free(joints);
    return is_saved;
}
