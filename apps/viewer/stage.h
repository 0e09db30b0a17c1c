// The scene that sinew view and sinew render share: a hero, the source of its clip, and a crowd around it.
//
// All of them are instances of one world. When a clip is shown, the world's hook gives the first two the poses that
// the stage samples, so that time can be set freely and the editor can take the hero over.
//
// With a recording, that is shown in the graph's place, from worlds of its own.
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "render/render.h"
#include "viewer/actor.h"
#include "viewer/assets.h"

#include "sinew/proportions.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SHOW_SKIN = 1 << 0,
    SHOW_SKELETON = 1 << 1,
    SHOW_AXES = 1 << 2,
    SHOW_TARGETS = 1 << 3,
    SHOW_PATH = 1 << 4,
    SHOW_BOUNDS = 1 << 5,
    SHOW_SOURCE = 1 << 6,
    SHOW_GROUND = 1 << 7,
    SHOW_SHADOWS = 1 << 8,
    SHOW_KINDS = 9,
};

extern const char *const stage_show_names[SHOW_KINDS];

typedef struct stage {
    loaded_assets assets;
    snw_world *world;
    actor hero;
    actor source;               // it has a graph only while a retargeted clip is shown
    actor replayed[SIDE_COUNT]; // the recording's instance
    int32_t clip;               // among the loaded ones, or SNW_NONE
    bool plays_graph;           // else a clip, or the rest pose
    bool is_held;               // the hero keeps whatever pose it is given
    bool is_directed;           // the mannequin's crowd picks its own speeds, and waves
    float time;                 // in the clip
    int32_t frame;              // updates so far
    unsigned show;              // SHOW_ flags
    int32_t heat_joint;         // whose weights colour the skin, or SNW_NONE

    // A clip that its graph trims is shown within its whole motion, so `time` may be negative, or past its end.
    snw_clip *untrimmed;          // or NULL
    float trim_start;             // in that
    float range_start, range_end; // of the part that plays; all of the clip while both are 0
    bool plays_once;

    snw_joint_proportions *body; // what the sliders have set
    int32_t body_count;
    bool shows_body;

    snw_instance *instances; // the hero first
    int32_t count;
    snw_matrix *placements;
    snw_box *bounds;
    snw_line_list lines;
} stage;

// Opens the command's files with its options, or says what is wrong. Returns a CLI status. The stage must not move,
// and must be closed either way.
int stage_open(stage *s, struct cli_context *cli);
void stage_close(stage *s);

// The options that choose the camera and the renderer.
render_camera stage_first_camera(const stage *s, float aspect);
renderer *stage_create_renderer(const stage *s, snw_error *error);

// Shows a clip from its start; for SNW_NONE, the graph, or the rest pose if there is none. On failure nothing changes.
bool stage_select(stage *s, int32_t clip, snw_error *error);

// Moves the running instances to the graph that has just been reloaded.
bool stage_replace_graph(stage *s, snw_error *error);

void stage_set_count(stage *s, int32_t count);

// Of the clip, or 0.
float stage_duration(const stage *s);

// Takes over `untrimmed`, which may be NULL. The next stage_select lets it go.
void stage_set_untrimmed(stage *s, snw_clip *untrimmed, float trim_start);

// The times that can be shown, and the last that plays.
float stage_first_time(const stage *s);
float stage_last_time(const stage *s);
float stage_range_end(const stage *s);

// Lets time pass. A clip loops, unless it plays once.
void stage_step(stage *s, float dt);

// Poses and places the hero and the source for the present time. Call it before the three below.
void stage_pose(stage *s);

// Gives a hero that plays a clip its pose at the stage's time, before springs.
void stage_sample_hero(stage *s);

// Aims the camera at everyone, from the direction that it has.
void stage_fit_camera(const stage *s, render_camera *camera, float aspect);

// The point that the camera should follow.
snw_vec3 stage_anchor(const stage *s);

// `view` gives the camera and the rectangle.
bool stage_draw(stage *s, renderer *r, render_view view, snw_error *error);

// A world, and the actors in it that get lines. The arrays are in its layout's order.
typedef struct stage_sight {
    snw_world *world;
    const actor *hero;
    const actor *source; // or NULL
    const snw_matrix *placements;
    snw_box *bounds; // to be filled
} stage_sight;

bool stage_draw_sight(stage *s, const stage_sight *sight, renderer *r, render_view view, snw_error *error);

// A recording: stage_replay.c. The calls above use these, and stage_draw draws the edited side if there is one.
bool stage_is_replaying(const stage *s);
void stage_pose_replay(stage *s);
snw_box stage_replay_bounds(const stage *s);

// The camera follows that side's instance, as it does the recorded one. A renderer keeps only the meshes that it last
// drew, so each side is best given its own.
bool stage_draw_side(stage *s, int32_t which, renderer *r, render_view view, snw_error *error);

// Proportions: stage_body.c. A change shows once stage_show_body is called.
snw_joint_proportions stage_joint_proportions(const stage *s, int32_t joint);
bool stage_reshape(stage *s, snw_joint_proportions wanted, snw_error *error);
void stage_forget_body(stage *s);
bool stage_show_body(stage *s, bool is_shown, snw_error *error);

// Gives the hero's pose and root, as they were sampled from a clip, the proportions that are shown.
void stage_pose_body(stage *s);

// The joint in the same place on the other side, or SNW_NONE.
int32_t stage_opposite_joint(const stage *s, int32_t joint);

#ifdef __cplusplus
}
#endif
#endif
