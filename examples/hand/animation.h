// The hand: its walk over uneven ground, and its grip.
#ifndef HAND_ANIMATION_H
#define HAND_ANIMATION_H

#include "game/terrain.h"

enum { THUMB, INDEX, PINCHERS, FINGERS = 5 };

// A ball or a cube.
typedef struct thing {
    snw_instance instance;
    snw_vec3 position, velocity;
    float yaw, radius;
    bool is_cube;
} thing;

typedef struct finger {
    int32_t tip, target, weight; // a joint and two parameters
} finger;

typedef struct hand {
    snw_world *world;
    const terrain *ground; // its first block is the table
    snw_instance instance;
    snw_pose *animated;
    int32_t speed, turn, pace, grab, release; // parameters
    int32_t pinch, hold;                      // a layer, and its state
    int32_t palm;
    finger fingers[PINCHERS];
    snw_vec3 position;
    float yaw;
    snw_matrix placement;
    thing *wanted, *held; // the second is set once the fingers have closed
    bool is_grabbing;
    snw_vec3 grips[PINCHERS], held_offset; // in model space
    float grip, held_yaw;
} hand;

bool hand_create(hand *h, const char *graph_file, snw_report *report, snw_error *error);
void hand_destroy(hand *h);

// Where the thumb and the index finger close, in world space.
snw_vec3 hand_grip_spot(const hand *h);

// `speed` and `turn` are from -1 to 1. Call it before the world's update, and hand_follow after.
void hand_steer(hand *h, float speed, float turn, float pace);
void hand_follow(hand *h, float dt);

void hand_release(hand *h, snw_vec3 velocity);

#endif
