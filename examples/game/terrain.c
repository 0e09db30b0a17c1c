#include "game/terrain.h"

static float top_at(const terrain_block *b, float z) {
    return b->near_top + (b->far_top - b->near_top) * (z - b->near) / (b->far - b->near);
}

float terrain_height(const terrain *t, snw_vec3 at, snw_vec3 *normal) {
    float height = t->floor, slope = 0;
    for (const terrain_block *b = t->blocks; b < t->blocks + t->block_count; b++) {
        if (at.x < b->left || at.x > b->right || at.z < b->near || at.z > b->far || top_at(b, at.z) < height)
            continue;
        height = top_at(b, at.z);
        slope = (b->far_top - b->near_top) / (b->far - b->near);
    }
    if (normal)
        *normal = snw_vec3_normalize(snw_vec3_make(0, 1, -slope));
    return height;
}

snw_vec3 terrain_slide(const terrain *t, snw_vec3 foot, snw_vec3 travel, float radius, float step) {
    snw_vec3 to = snw_vec3_add(foot, game_flat(travel));
    for (const terrain_block *b = t->blocks; b < t->blocks + t->block_count; b++) {
        snw_vec3 nearest = {snw_clamp(to.x, b->left, b->right), to.y, snw_clamp(to.z, b->near, b->far)};
        snw_vec3 away = snw_vec3_sub(to, nearest);
        float distance = snw_vec3_length(away);
        if (distance >= radius || top_at(b, nearest.z) <= foot.y + step)
            continue;
        // One that has dropped beside a block is already within it, and is only kept from going deeper.
        float before = snw_vec3_length(game_flat(snw_vec3_sub(foot, nearest)));
        to = distance > 0 ? snw_vec3_add(nearest, snw_vec3_scale(away, snw_clamp(before, distance, radius) / distance))
                          : foot;
    }
    return to;
}

void terrain_add_blocks(const terrain *t, int32_t first, int32_t end, shape *s) {
    for (const terrain_block *b = t->blocks + first; b < t->blocks + end; b++) {
        snw_vec3 corners[8];
        for (int i = 0; i < 8; i++)
            corners[i] = snw_vec3_make(i & 1 ? b->right : b->left,
                                       !(i & 2) ? t->base
                                       : i & 4  ? b->far_top
                                                : b->near_top,
                                       i & 4 ? b->far : b->near);
        shape_add_corners(s, corners);
    }
}
