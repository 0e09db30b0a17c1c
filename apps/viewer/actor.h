// One character whose joints the viewer looks at: its pose, its size, and where it has got to.
#ifndef VIEWER_ACTOR_H
#define VIEWER_ACTOR_H

#include "sinew/springs.h"
#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ACTOR_PATH_POINTS = 96 };

typedef struct actor {
    snw_graph *graph;
    const snw_model_desc *model;
    const snw_skeleton_desc *rig;
    const snw_clip *clip; // the graph's only clip, or NULL
    snw_instance instance;
    snw_pose *pose;
    snw_matrix *matrices; // of each joint, in model space
    snw_motion root;
    bool is_bare; // few of its joints or none move a mesh, so its bones stand in for a skin

    // The floor is the space that the root moves in, turned so that Y is up.
    snw_matrix to_floor;  // from where the root started
    snw_matrix origin;    // from where the root started, to the scene
    snw_matrix placement; // from model space to the scene
    snw_vec3 anchor;      // the spot on the floor that the camera follows
    snw_box bounds;       // of all that it does, about the anchor
    float size;
    bool travels;                     // far enough for the camera to follow it
    snw_vec3 path[ACTOR_PATH_POINTS]; // of a root without root keys, from where it started
    int32_t path_count;

    snw_springs *springs; // its rig's, for when it plays a clip
    float *spring_history;

    snw_matrix *skinning;
    snw_vec3 *vertices;
} actor;

// With a graph, it plays that. Otherwise it plays `clip` on `model`, or stands at rest if that is NULL.
bool actor_create(actor *a, const snw_graph *graph, const snw_model *model, const snw_clip *clip, snw_error *error);
void actor_destroy(actor *a);

// Swings its springs on by `dt`, in a pose that has just been sampled.
void actor_swing(actor *a, float dt);

// Turns all that it does about the floor's origin.
void actor_turn(actor *a, snw_quat rotation);

// Takes the pose and the root from the clip.
void actor_sample(actor *a, float seconds);

// Moves the root by a graph's root motion, and remembers the way.
void actor_advance(actor *a, snw_motion motion);

// Brings the matrices and the anchor up to date with the pose and the root.
void actor_follow(actor *a);

snw_matrix actor_root_matrix(const actor *a);

// Scales the floor, and moves it by `offset`, into the scene.
void actor_place(actor *a, float scale, snw_vec3 offset);

#ifdef __cplusplus
}
#endif
#endif
