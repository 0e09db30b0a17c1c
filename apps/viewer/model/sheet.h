// All that lies along a clip's time, as one list of marks, and the changes that can be made to them.
//
// A change goes to the file that the mark is written in. Marks that came with the motion, and automatic markers, are
// first copied into the graph's JSON, since what that says replaces them.
#ifndef VIEWER_MODEL_SHEET_H
#define VIEWER_MODEL_SHEET_H

#include "viewer/model/origins.h"

#include "sinew/graph_builder.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mark_kind { MARK_EVENT, MARK_MARKER, MARK_WARP, MARK_KEY } mark_kind;

// Of a window or a warp, in seconds.
#define SHEET_LEAST_DURATION 0.01f

typedef struct clip_mark {
    mark_kind kind;
    const char *name; // a key has its curve's, and a warp "warp"
    float time;
    float duration;     // of a window or a warp
    float value;        // of a key
    int32_t file;       // among the origins, or SNW_NONE for one that no JSON has
    int32_t index;      // in the list that holds it
    const json_t *json; // or NULL, likewise
} clip_mark;

typedef struct clip_sheet {
    const snw_clip *clip; // as it is played, or NULL
    edits *changes;       // NULL if the clip cannot be changed
    origins written;
    clip_mark *marks; // by kind, with the keys of each curve together and in order
    int32_t mark_count;
    float duration;   // of `clip`, which the marks' times are in
    float trim_start; // where it begins in the motion that it was cut from
    float loop_blend;
    bool is_trimmed;
} clip_sheet;

// Either clears the sheet first. The clip, the record and the edits must outlive it.
void sheet_open(clip_sheet *s, const snw_clip *clip);

// For a clip of a graph. On failure it is as after sheet_open.
bool sheet_open_written(clip_sheet *s, const snw_graph_clip_desc *record, edits *changes, const char *graph_path,
                        snw_error *error);
void sheet_close(clip_sheet *s);

// Lists the marks again, after an undo or a refresh. The calls below do so themselves.
void sheet_read(clip_sheet *s);

// These need `changes`. They keep a mark inside the clip, and a key between its neighbours.

// `wanted` gives the kind, the name and the numbers. A marker's name is made unique. Returns the new mark.
int32_t sheet_add(clip_sheet *s, clip_mark wanted);

// `wanted` gives the numbers.
void sheet_move(clip_sheet *s, int32_t mark, clip_mark wanted);
void sheet_remove(clip_sheet *s, int32_t mark);

// For a key, it renames the curve. False if the name is empty or taken.
bool sheet_rename(clip_sheet *s, int32_t mark, const char *name);

// Sets a member of an event or a warp, such as "text" or "to". It takes over `value`, which is NULL to remove it.
void sheet_set_member(clip_sheet *s, int32_t mark, const char *key, json_t *value);

void sheet_set_loop_blend(clip_sheet *s, float seconds);

// sheet_trim.c. The times are in the whole motion, which lasts `whole`. Marks stay with their moments of the motion;
// it returns how many were left outside, and so removed.
int32_t sheet_trim(clip_sheet *s, float start, float end, float whole);

// `file`, unless one before it plays another motion, or another part of it. What was timed by that one's motion would
// be wrong in the files that it extends, so that one is returned.
int32_t sheet_file_for_timing(const clip_sheet *s, int32_t file);

// The member of a clip's JSON that holds a kind of mark.
const char *mark_key(mark_kind kind);

// To a tenth of a millisecond, so that it is short to read.
json_t *sheet_number(double value);

// The rate that its frames suggest, or 30.
float clip_frame_rate(const snw_clip *clip);

#ifdef __cplusplus
}
#endif
#endif
