// The pose editor's document: a working pose, the keyframes captured from it, and the history of both.
#ifndef VIEWER_EDITOR_H
#define VIEWER_EDITOR_H

#include "sinew/keyframes.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { EDITOR_HISTORY = 200 };

typedef struct editor_key {
    float duration;
    snw_transform *locals; // one for each joint
} editor_key;

// One allocation, so that a step of history is one pointer.
typedef struct editor_draft {
    editor_key *keys;
    int32_t key_count;
    int32_t loop_to;        // the keyframe that follows the last, or SNW_NONE
    snw_transform *working; // the pose on show
    bool is_posed;          // the working pose has changes that no keyframe holds
    int32_t keys_revision;
} editor_draft;

typedef struct editor {
    snw_skeleton *skeleton; // NULL while no document is open
    const snw_skeleton_desc *rig;
    snw_keyframes *loaded; // the file that it began from, whose name, events and markers are kept
    editor_draft *history[EDITOR_HISTORY];
    int32_t position, count; // in `history`
    int32_t revisions, saved_revision;
} editor;

// Begins a document at `pose`, with the keyframes of `path` if that is an XML clip. `path` may be NULL.
bool editor_open(editor *e, const snw_pose *pose, const char *path, const char *encoding, snw_error *error);
void editor_close(editor *e);

const editor_draft *editor_current(const editor *e);
bool editor_is_unsaved(const editor *e);

// Writes the working pose, or the keyframes' pose at a time.
void editor_show(const editor *e, snw_pose *out);
void editor_preview(const editor *e, float seconds, snw_pose *out);
float editor_duration(const editor *e);

// Each of these is one step of history. Without the memory for it, it changes nothing.
void editor_set_pose(editor *e, const snw_pose *pose);
void editor_capture(editor *e, int32_t at, float duration);
void editor_replace(editor *e, int32_t key);
void editor_recall(editor *e, int32_t key);
void editor_remove(editor *e, int32_t key);
void editor_set_duration(editor *e, int32_t key, float duration);
void editor_set_loop(editor *e, int32_t key);

void editor_undo(editor *e);
void editor_redo(editor *e);

// `rig_path` may be NULL. The file names it relative to its own folder.
bool editor_save(editor *e, const char *path, const char *rig_path, snw_error *error);

// posing.c: these edit a pose, by vectors in model space.

void pose_turn(snw_pose *pose, int32_t joint, snw_vec3 turn);
void pose_move(snw_pose *pose, int32_t joint, snw_vec3 target);

// Turns up to `bones` ancestors to bring the joint to `target`.
void pose_reach(snw_pose *pose, int32_t joint, int32_t bones, snw_vec3 target);

#ifdef __cplusplus
}
#endif
#endif
