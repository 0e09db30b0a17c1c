// Ground made of blocks, which stands in for a physics engine.
#ifndef GAME_TERRAIN_H
#define GAME_TERRAIN_H

#include "game/shape.h"

// Its top slopes along Z, from `near_top` at `near` to `far_top` at `far`.
typedef struct terrain_block {
    float left, right, near, far;
    float near_top, far_top;
} terrain_block;

typedef struct terrain {
    const terrain_block *blocks;
    int32_t block_count;
    float floor; // where there is no block
    float base;  // of the blocks, as they are drawn
} terrain;

// The ground above or below a point. `normal` may be NULL.
float terrain_height(const terrain *t, snw_vec3 at, snw_vec3 *normal);

// Moves an upright capsule over the ground, sliding along whatever is more than `step` above its foot.
snw_vec3 terrain_slide(const terrain *t, snw_vec3 foot, snw_vec3 travel, float radius, float step);

void terrain_add_blocks(const terrain *t, int32_t first, int32_t end, shape *s);

#endif
