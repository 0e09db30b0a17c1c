// The state of sinew view, and all that its panels can ask of it. Nothing here knows of the window.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "viewer/editor.h"
#include "viewer/model/sheet.h"
#include "viewer/model/steering.h"
#include "viewer/stage.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { STRIP_SAMPLES = 360, STRIP_SAMPLES_PER_SECOND = 60, VIEWER_PATH_BYTES = 4096 };

// Each of these can lose work, so it may have to wait for an answer.
typedef enum viewer_action {
    ACTION_NONE,
    ACTION_QUIT,
    ACTION_SELECT, // a clip, or SNW_NONE
    ACTION_OPEN,   // the first path as the rig, and the others as clips; or a recording, and a graph
    ACTION_ADD,    // every path as clips
    ACTION_DROP,   // opens the first path if it has meshes or is a graph or a recording, and adds the rest
    ACTION_STOP_EDITING,
    ACTION_SAVE,
    ACTION_SAVE_AND_PLAY,
    ACTION_SAVE_EDITS, // to a graph's files, and to maps
    ACTION_EXPORT,
} viewer_action;

typedef struct viewer_request {
    viewer_action action;
    int32_t clip;
    char **paths;
    int32_t path_count;
} viewer_request;

typedef enum viewer_tool { TOOL_TURN, TOOL_REACH, TOOL_MOVE } viewer_tool;

typedef enum viewer_panel { PANEL_NONE, PANEL_MASK, PANEL_MAP } viewer_panel;

// One layer of the hero at one moment.
typedef struct strip_sample {
    snw_machine_status status;
    const char *event; // or NULL
} strip_sample;

typedef struct viewer {
    stage scene;
    renderer *gpu;
    renderer *second_gpu; // for a recording's edited side, once there is one
    render_camera camera;
    snw_vec3 followed; // the anchor that the camera was last moved with
    float aspect;
    bool needs_camera_fit;
    bool is_playing, shows_names, shows_weights, should_quit;
    float speed;
    int32_t joint; // that is picked, or SNW_NONE
    double update_seconds, draw_seconds;

    editor edit;
    viewer_tool tool;
    int32_t reach_bones;
    int32_t key; // that is picked, or SNW_NONE
    float key_duration;
    bool is_posing; // a drag has the hero's pose, and has not yet given it to the editor
    bool is_previewing;
    char save_path[VIEWER_PATH_BYTES];
    char own_path[VIEWER_PATH_BYTES]; // the file that the editor opened or saved, which it may replace without asking

    clip_sheet sheet;      // of the clip on show
    snw_error sheet_error; // why that, or a mask, cannot be changed
    int32_t mark;          // that is picked, or SNW_NONE
    float frame_rate;
    char export_path[VIEWER_PATH_BYTES];

    viewer_panel tool_panel;
    char mask_name[256];
    snw_retargeter *pairing; // of the clip on show, while its map's panel is open
    int32_t source_joint;    // that waits for its target, or SNW_NONE

    steering stick;

    strip_sample *strips; // a ring of STRIP_SAMPLES for each layer
    int64_t strip_count;  // of the samples ever taken
    float strip_owed;     // the fraction of a sample that has passed since the last

    double watched_at; // when the graph's files were last checked
    int32_t reloads;

    viewer_request pending;
    char question[2 * sizeof(snw_error)]; // that it waits on
    char notice[256];                     // of the last action
    snw_error error;                      // of the last action; SNW_OK if it went well
    snw_error reload_error;               // stays until the graph is mended
} viewer;

bool viewer_is_editing(const viewer *v);

// Acts at once, or leaves the request pending if it needs an answer. It copies the paths.
void viewer_ask(viewer *v, viewer_action action, int32_t clip, const char *const *paths, int32_t path_count);

// A yes to saving leaves it pending, with a new question, if a file has changed meanwhile and there is more to ask.
void viewer_answer(viewer *v, bool goes_ahead);

void viewer_start_editing(viewer *v);
void viewer_capture(viewer *v);

// Gives the editor the hero's pose, at the end of a drag.
void viewer_finish_posing(viewer *v);

// Has the camera aimed at everyone, once the panels have left the picture its shape.
void viewer_fit_camera(viewer *v);

// As the command line has it.
void viewer_reset_camera(viewer *v);

// Of the clip or the keyframes that the timeline shows.
float viewer_duration(const viewer *v);
float viewer_first_time(const viewer *v);
float viewer_last_time(const viewer *v);
int32_t viewer_frame(const viewer *v);

void viewer_toggle_play(viewer *v);

// Pauses at a frame of the recording, unless that is SNW_NONE.
void viewer_seek(viewer *v, int32_t frame);
void viewer_choose_instance(viewer *v, int32_t instance);

// Whether the graph on show has a match node that a stick can steer.
bool viewer_can_steer(const viewer *v);

// Chooses what suits the files that have just been opened.
void viewer_take_up_files(viewer *v);

// Pauses, and goes by whole frames. A graph goes only forward, by updates of VIEWER_STEP.
#define VIEWER_STEP (1.0f / 60)
void viewer_step(viewer *v, int32_t frames);

// authoring.c

// Reloads what has changed, in the files or by the edits. It waits for the end of a drag.
void viewer_follow_changes(viewer *v);

// The first is for when another clip has come on show, and the second for when only its files have been read again.
void viewer_take_up_clip(viewer *v);
void viewer_open_sheet(viewer *v);

void viewer_undo(viewer *v, bool redoes);

// It becomes the picked one, which the second removes.
void viewer_add_mark(viewer *v, clip_mark wanted);
void viewer_remove_mark(viewer *v);

// In the stage's time. For a clip that is not a graph's, it sets only the range that plays and is exported.
void viewer_trim(viewer *v, float start, float end);

void viewer_open_panel(viewer *v, viewer_panel panel);

// The files of the mask named `mask_name`. False if there is none that can be changed.
bool viewer_find_mask(viewer *v, origins *written);

// `role` is as for map_role, or SNW_NONE to guess it.
void viewer_pair_joints(viewer *v, int32_t role, snw_joint_pair pair);

// The rig with the clip on show, to `export_path`.
bool viewer_may_export(const viewer *v, snw_error *error);
void viewer_export(viewer *v);

// A frame calls these in order. The first reloads a changed graph and lets time pass, and the second poses the stage
// and moves the camera with it.
void viewer_update(viewer *v, float dt);
void viewer_pose(viewer *v);
void viewer_draw(viewer *v, render_view view);

// `age` counts samples back from the newest. NULL if there is none so old.
const strip_sample *viewer_strip_sample(const viewer *v, int32_t layer, int32_t age);

// window.cpp: opens a window, and runs until it is closed. With neither side given, its size follows the display's
// scale.
bool viewer_run_window(viewer *v, int32_t width, int32_t height, bool traces, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
