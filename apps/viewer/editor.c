// The editor's changes and their history.
//
// A change never touches the current draft. It copies the whole draft, changes the copy, and makes that current, so
// undo and redo only move `position` along `history`. A change after an undo drops the drafts ahead of it.
//
// A draft carries the revision of its keyframes, which a change of the working pose alone does not raise. So undoing
// back to what was saved counts as saved again.
#include "viewer/editor.h"

#include "viewer/fail.h"

#include <stdlib.h>
#include <string.h>

static size_t pose_bytes(const editor *e) {
    return (size_t)e->rig->joint_count * sizeof(snw_transform);
}

// One block: the draft, its keys, the working pose, and then each key's pose.
static editor_draft *create_draft(const editor *e, int32_t key_count) {
    size_t keys = (size_t)key_count;
    size_t joints = (size_t)e->rig->joint_count;
    editor_draft *draft = calloc(1, sizeof *draft + keys * sizeof(editor_key) + (keys + 1) * pose_bytes(e));
    if (!draft)
        return NULL;
    *draft = (editor_draft){.keys = (editor_key *)(draft + 1), .key_count = key_count, .loop_to = SNW_NONE};
    draft->working = (snw_transform *)(draft->keys + keys);
    for (size_t key = 0; key < keys; key++)
        draft->keys[key].locals = draft->working + (key + 1) * joints;
    return draft;
}

static void read_pose(const editor *e, const snw_pose *pose, snw_transform *locals) {
    for (int32_t joint = 0; joint < e->rig->joint_count; joint++)
        locals[joint] = snw_pose_joint(pose, joint);
}

// The editor shows keyframes as a list, so only the last may jump, and every joint must be the rig's.
static bool suits_editor(const editor *e, const snw_keyframes *file) {
    for (int32_t key = 0; key < file->keyframe_count; key++) {
        const snw_keyframe *frame = &file->keyframes[key];
        bool jumps = frame->next != SNW_NONE && frame->next != key + 1;
        bool is_last = key + 1 == file->keyframe_count;
        if (jumps && !is_last)
            return false;
        for (int32_t i = 0; i < frame->joint_count; i++)
            if (snw_skeleton_find_joint(e->skeleton, frame->joints[i].name) == SNW_NONE)
                return false;
    }
    return true;
}

static void read_keyframe(const editor *e, const snw_keyframe *frame, editor_key *key) {
    key->duration = frame->duration;
    for (int32_t joint = 0; joint < e->rig->joint_count; joint++)
        key->locals[joint] = e->rig->joints[joint].rest;
    for (const snw_keyframe_joint *joint = frame->joints; joint != frame->joints + frame->joint_count; joint++) {
        snw_transform *local = &key->locals[snw_skeleton_find_joint(e->skeleton, joint->name)];
        if (joint->given & (1U << SNW_TRACK_TRANSLATION))
            local->translation = joint->local.translation;
        if (joint->given & (1U << SNW_TRACK_ROTATION))
            local->rotation = snw_quat_normalize(joint->local.rotation);
        if (joint->given & (1U << SNW_TRACK_SCALE))
            local->scale = joint->local.scale;
    }
}

bool editor_open(editor *e, const snw_pose *pose, const char *path, const char *encoding, snw_error *error) {
    *e = (editor){.skeleton = snw_skeleton_retain(snw_pose_skeleton(pose)), .count = 1};
    e->rig = snw_skeleton_data(e->skeleton);
    e->loaded = path ? snw_keyframes_load(path, SNW_DESC(snw_load_desc, .encoding = encoding), NULL) : NULL;
    if (e->loaded && !suits_editor(e, e->loaded)) {
        editor_close(e);
        return viewer_fail(error, path, "the editor takes only keyframes that play in order, on this rig's joints");
    }
    editor_draft *draft = create_draft(e, e->loaded ? e->loaded->keyframe_count : 0);
    if (!draft) {
        editor_close(e);
        return viewer_fail(error, NULL, "out of memory");
    }
    e->history[0] = draft;
    read_pose(e, pose, draft->working);
    for (int32_t key = 0; e->loaded && key < draft->key_count; key++) {
        read_keyframe(e, &e->loaded->keyframes[key], &draft->keys[key]);
        draft->loop_to = e->loaded->keyframes[key].next;
    }
    return true;
}

void editor_close(editor *e) {
    for (int32_t i = 0; i < e->count; i++)
        free(e->history[i]);
    snw_keyframes_destroy(e->loaded);
    snw_skeleton_destroy(e->skeleton);
    *e = (editor){0};
}

const editor_draft *editor_current(const editor *e) {
    return e->history[e->position];
}

bool editor_is_unsaved(const editor *e) {
    return e->skeleton && (editor_current(e)->is_posed || editor_current(e)->keys_revision != e->saved_revision);
}

void editor_show(const editor *e, snw_pose *out) {
    for (int32_t joint = 0; joint < e->rig->joint_count; joint++)
        snw_pose_set_joint(out, joint, editor_current(e)->working[joint]);
}

float editor_duration(const editor *e) {
    float total = 0;
    for (int32_t key = 0; key < editor_current(e)->key_count; key++)
        total += editor_current(e)->keys[key].duration;
    return total;
}

// The last keyframe of a clip that does not loop is followed by itself.
static int32_t key_after(const editor_draft *draft, int32_t key) {
    if (key + 1 < draft->key_count)
        return key + 1;
    return draft->loop_to != SNW_NONE ? draft->loop_to : key;
}

void editor_preview(const editor *e, float seconds, snw_pose *out) {
    const editor_draft *draft = editor_current(e);
    if (draft->key_count == 0)
        return;
    int32_t key = 0;
    while (key + 1 < draft->key_count && seconds >= draft->keys[key].duration)
        seconds -= draft->keys[key++].duration;
    int32_t next = key_after(draft, key);
    float t = draft->keys[key].duration > 0 ? snw_clamp(seconds / draft->keys[key].duration, 0, 1) : 1;
    for (int32_t joint = 0; joint < e->rig->joint_count; joint++) {
        snw_transform from = draft->keys[key].locals[joint];
        snw_transform to = draft->keys[next].locals[joint];
        snw_pose_set_joint(out, joint,
                           (snw_transform){.translation = snw_vec3_lerp(from.translation, to.translation, t),
                                           .rotation = snw_quat_slerp(from.rotation, to.rotation, t),
                                           .scale = snw_vec3_lerp(from.scale, to.scale, t)});
    }
}

// Makes `draft` current. The oldest draft goes if the history is full.
static void push_draft(editor *e, editor_draft *draft) {
    while (e->count > e->position + 1)
        free(e->history[--e->count]);
    if (e->count == EDITOR_HISTORY) {
        free(e->history[0]);
        e->count--;
        memmove((void *)e->history, (void *)(e->history + 1), (size_t)e->count * sizeof e->history[0]);
    }
    e->position = e->count++;
    e->history[e->position] = draft;
}

// A copy of all but the keyframes, with room for `key_count` of those. NULL if memory runs out.
static editor_draft *copy_without_keys(const editor *e, const editor_draft *old, int32_t key_count) {
    editor_draft *draft = create_draft(e, key_count);
    if (!draft)
        return NULL;
    memcpy(draft->working, old->working, pose_bytes(e));
    draft->loop_to = old->loop_to;
    draft->is_posed = old->is_posed;
    draft->keys_revision = old->keys_revision;
    return draft;
}

static void copy_keys(const editor *e, const editor_key *from, int32_t count, editor_key *to) {
    for (int32_t i = 0; i < count; i++) {
        to[i].duration = from[i].duration;
        memcpy(to[i].locals, from[i].locals, pose_bytes(e));
    }
}

// Makes a copy of the current draft current, for the caller to change. NULL if memory runs out.
static editor_draft *begin_step(editor *e) {
    const editor_draft *old = editor_current(e);
    editor_draft *draft = copy_without_keys(e, old, old->key_count);
    if (!draft)
        return NULL;
    copy_keys(e, old->keys, old->key_count, draft->keys);
    push_draft(e, draft);
    return draft;
}

// The same, for a change to the keyframes.
static editor_draft *begin_key_step(editor *e) {
    editor_draft *draft = begin_step(e);
    if (draft)
        draft->keys_revision = ++e->revisions;
    return draft;
}

static void store_working(const editor *e, editor_draft *draft, int32_t key) {
    memcpy(draft->keys[key].locals, draft->working, pose_bytes(e));
    draft->is_posed = false;
}

void editor_set_pose(editor *e, const snw_pose *pose) {
    editor_draft *draft = begin_step(e);
    if (!draft)
        return;
    read_pose(e, pose, draft->working);
    draft->is_posed = true;
}

void editor_capture(editor *e, int32_t at, float duration) {
    const editor_draft *old = editor_current(e);
    editor_draft *draft = copy_without_keys(e, old, old->key_count + 1);
    if (!draft)
        return;
    if (at > old->key_count)
        at = old->key_count;
    copy_keys(e, old->keys, at, draft->keys);
    copy_keys(e, old->keys + at, old->key_count - at, draft->keys + at + 1);
    store_working(e, draft, at);
    draft->keys[at].duration = duration;
    if (draft->loop_to >= at)
        draft->loop_to++;
    draft->keys_revision = ++e->revisions;
    push_draft(e, draft);
}

void editor_replace(editor *e, int32_t key) {
    editor_draft *draft = begin_key_step(e);
    if (draft)
        store_working(e, draft, key);
}

void editor_recall(editor *e, int32_t key) {
    editor_draft *draft = begin_step(e);
    if (!draft)
        return;
    memcpy(draft->working, draft->keys[key].locals, pose_bytes(e));
    draft->is_posed = false;
}

// A loop to the removed keyframe goes to the one that takes its place, or else to the last.
void editor_remove(editor *e, int32_t key) {
    const editor_draft *old = editor_current(e);
    editor_draft *draft = copy_without_keys(e, old, old->key_count - 1);
    if (!draft)
        return;
    copy_keys(e, old->keys, key, draft->keys);
    copy_keys(e, old->keys + key + 1, draft->key_count - key, draft->keys + key);
    if (draft->loop_to > key)
        draft->loop_to--;
    if (draft->loop_to >= draft->key_count)
        draft->loop_to = draft->key_count - 1;
    draft->keys_revision = ++e->revisions;
    push_draft(e, draft);
}

void editor_set_duration(editor *e, int32_t key, float duration) {
    editor_draft *draft = begin_key_step(e);
    if (draft)
        draft->keys[key].duration = duration;
}

void editor_set_loop(editor *e, int32_t key) {
    editor_draft *draft = begin_key_step(e);
    if (draft)
        draft->loop_to = key;
}

void editor_undo(editor *e) {
    if (e->position > 0)
        e->position--;
}

void editor_redo(editor *e) {
    if (e->position + 1 < e->count)
        e->position++;
}
