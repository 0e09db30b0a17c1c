// What a playable example gives its host, and what it gets. The host owns the window, the input and the drawing.
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "render/camera.h"

#include "sinew/io.h"
#include "sinew/sinew.h"

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

enum { GAME_BUTTONS = 6, GAME_MOST_INSTANCES = 256 };

typedef struct game_input {
    float right, forward; // the stick, from -1 to 1
    float orbit;          // turns the camera to the right
    bool held[GAME_BUTTONS], pressed[GAME_BUTTONS];
} game_input;

// What is drawn.
typedef struct game_scene {
    snw_world *world;
    snw_instance player;                        // which --record records
    snw_matrix placements[GAME_MOST_INSTANCES]; // in the layout's order
    const snw_graph *dressed_graph;             // is drawn as `outfit`, unless that is NULL
    const snw_model *outfit;
    render_camera camera;
    float floor, tile;
    char status[160];
} game_scene;

typedef struct game_rules {
    const char *title;
    const char *controls; // shown on screen
    // As scripts name them, or NULL: Space or A, F or X, G or B, Shift or the left bumper, R or Y, T or the right
    // bumper.
    const char *buttons[GAME_BUTTONS];
    bool takes_character;
    size_t state_size; // of what `create` returns, if a copy of those bytes can roll the game back; else 0
    // Fills the scene's world, which outlives the game. `character` is a model file or NULL.
    void *(*create)(game_scene *scene, const char *character, snw_report *report, snw_error *error);
    // Updates the world. A rollback calls it several times for one picture.
    void (*step)(void *game, const game_input *input, float dt);
    // Places every instance, unless `step` has and this is NULL. The host then evaluates the world.
    void (*show)(void *game);
    void (*destroy)(void *game);
} game_rules;

// Each example defines this.
extern const game_rules the_game;

// Call it after the last spawn, kill or change of visibility of a step.
static inline void game_place(game_scene *scene, snw_instance instance, snw_matrix placement) {
    int32_t index = snw_get_index(scene->world, instance);
    if (index != SNW_NONE)
        scene->placements[index] = placement;
}

static inline snw_matrix game_placement(snw_vec3 position, snw_quat rotation, float scale) {
    return snw_matrix_from_transform((snw_transform){position, rotation, {scale, scale, scale}});
}

static inline snw_quat game_heading(float yaw) {
    return snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), yaw);
}

// The shorter turn that faces along `direction`.
static inline float game_turn_to(float yaw, snw_vec3 direction) {
    snw_vec3 local = snw_quat_rotate(game_heading(-yaw), direction);
    return snw_atan2(local.x, local.z);
}

static inline snw_vec3 game_flat(snw_vec3 v) {
    return snw_vec3_make(v.x, 0, v.z);
}

// The share of a gap that closes in `dt`, if 63% of it does in `time`.
static inline float game_closing(float dt, float time) {
    return 1 - snw_exp(-dt / time);
}

// Eases from 0 to 1 as `value` goes from `from` to `to`.
static inline float game_ease(float value, float from, float to) {
    float u = snw_clamp((value - from) / (to - from), 0, 1);
    return u * u * (3 - 2 * u);
}

// From 0 to 1, and the same on every platform.
static inline float game_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) / (1 << 24);
}

// Always returns NULL.
void *game_fail(snw_error *error, snw_status status, const char *format, ...);

// A game in its world.
typedef struct game_session {
    game_scene scene;
    void *game;
    game_input input;          // of the last step
    struct rollback *rollback; // or NULL
} game_session;

game_session *game_start(const char *character, snw_report *report, snw_error *error);
void game_stop(game_session *session);

// Works out which of the held buttons are newly pressed, steps the game, and readies it to be drawn.
void game_step(game_session *session, game_input input, float dt);

#endif
