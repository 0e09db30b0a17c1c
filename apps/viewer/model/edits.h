// The changes that the viewer has made to a graph's files and to maps, with their history.
//
// A change is a new value for one entry of one file, such as a clip's "events". It is laid over whatever the file holds
// now, so the rest of the file may be edited outside meanwhile. Only an outside edit of that same entry is a conflict.
#ifndef VIEWER_MODEL_EDITS_H
#define VIEWER_MODEL_EDITS_H

#include "sinew/base.h"

#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ENTRY_KEYS = 3 };

typedef struct edited_file {
    char *path;
    bool is_json;    // else its value is all its text, as one string, and it need not exist yet
    char *disk_text; // as last read, or NULL
    json_t *disk;    // its value then, or NULL if it had none
    json_t *value;   // with the changes
    char *text;      // of `value`, or NULL until that is asked for
} edited_file;

// The keys lead down from the top of the file, and end at the first NULL.
typedef struct entry_address {
    edited_file *file;
    const char *keys[ENTRY_KEYS];
} entry_address;

// Zeroed, it is empty.
typedef struct edits {
    edited_file **files;
    struct edited_entry *entries;
    struct entry_change *history;
    int32_t file_count, entry_count;
    int32_t position, count; // in `history`; what lies from `position` on has been undone
    bool is_in_step;
    int32_t revision; // rises whenever a value changes other than by a file
} edits;

void edits_close(edits *e);

// Reads a file, unless it has been. It lasts until edits_close. NULL if it is not UTF-8, or not valid JSON.
edited_file *edits_open(edits *e, const char *path, bool is_json, snw_error *error);

// NULL if it has not been opened.
edited_file *edits_find(const edits *e, const char *path);

// An entry's value, or NULL if it has none. It lasts until the next call that changes anything.
const json_t *edits_get(entry_address address);

// Takes over `value`, which is NULL to remove the entry. All changes up to edits_end_step undo together.
void edits_set(edits *e, entry_address address, json_t *value);
void edits_end_step(edits *e);

void edits_undo(edits *e);
void edits_redo(edits *e);

// The first file that has unsaved changes, or NULL.
const edited_file *edits_unsaved(const edits *e);

// Reads every file again. An entry that has no unsaved change follows its file, and loses its history if that differs.
// Returns whether any file has changed.
bool edits_refresh(edits *e);

// Whether saving would replace an outside edit that the last refresh saw. If so, `message` says where.
bool edits_conflict(const edits *e, char *message, size_t size);

// Likewise, whether an unsaved change has nowhere to go, since its clip has been renamed or removed outside.
bool edits_stranded(const edits *e, char *message, size_t size);

// Refreshes, and writes each file that has changes, conflict or not.
bool edits_save(edits *e, snw_error *error);

// What a file would hold if it were saved now, or NULL if it has no unsaved change. It lasts as edits_get's does.
const char *edits_text(edits *e, const char *path);

#ifdef __cplusplus
}
#endif
#endif
