// The state of sinew view, and all that its panels can ask of it. Nothing here knows of the window.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "viewer/editor.h"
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
    ACTION_OPEN,   // the first path as the rig, and the others as clips
    ACTION_ADD,    // every path as clips
    ACTION_DROP,   // opens the first path if it has meshes or is a graph, and adds the rest
    ACTION_STOP_EDITING,
    ACTION_SAVE,
    ACTION_SAVE_AND_PLAY,
} viewer_action;

typedef struct viewer_request {
    viewer_action action;
    int32_t clip;
    char **paths;
    int32_t path_count;
} viewer_request;

typedef enum viewer_tool { TOOL_TURN, TOOL_REACH, TOOL_MOVE } viewer_tool;

// One layer of the hero at one moment.
typedef struct strip_sample {
    snw_machine_status status;
    const char *event; // or NULL
} strip_sample;

typedef struct viewer {
    stage scene;
    renderer *gpu;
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

    strip_sample *strips; // a ring of STRIP_SAMPLES for each layer
    int64_t strip_count;  // of the samples ever taken
    float strip_owed;     // the fraction of a sample that has passed since the last

    double watched_at; // when the graph's files were last checked
    int32_t reloads;

    viewer_request pending;
    snw_error error;        // of the last action; SNW_OK if it went well
    snw_error reload_error; // stays until the graph is mended
} viewer;

bool viewer_is_editing(const viewer *v);

// Whether an action would write over a file that the editor did not open or save, or drop changes that are not saved.
bool viewer_would_replace(const viewer *v, viewer_action action);
bool viewer_would_discard(const viewer *v, viewer_action action);

// Acts at once, or leaves the request pending if it needs an answer. It copies the paths.
void viewer_ask(viewer *v, viewer_action action, int32_t clip, const char *const *paths, int32_t path_count);
void viewer_answer(viewer *v, bool goes_ahead);

void viewer_start_editing(viewer *v);
void viewer_capture(viewer *v);

// Gives the editor the hero's pose, at the end of a drag.
void viewer_finish_posing(viewer *v);

// Has the camera aimed at everyone, once the panels have left the picture its shape.
void viewer_fit_camera(viewer *v);

// Of the clip or the keyframes that the timeline shows.
float viewer_duration(const viewer *v);

// A frame calls these in order. The first reloads a changed graph and lets time pass, and the second poses the stage
// and moves the camera with it.
void viewer_update(viewer *v, float dt);
void viewer_pose(viewer *v);
void viewer_draw(viewer *v, render_view view);

// `age` counts samples back from the newest. NULL if there is none so old.
const strip_sample *viewer_strip_sample(const viewer *v, int32_t layer, int32_t age);

// window.cpp: opens a window, and runs until it is closed.
bool viewer_run_window(viewer *v, int32_t width, int32_t height, bool traces, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
