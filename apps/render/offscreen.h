// Drawing with no display, and writing what was drawn.
#ifndef RENDER_OFFSCREEN_H
#define RENDER_OFFSCREEN_H

#include "sinew/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct render_offscreen render_offscreen;

// Makes an OpenGL context current, with a multisampled framebuffer bound.
render_offscreen *render_offscreen_create(int32_t width, int32_t height, snw_error *error);
void render_offscreen_destroy(render_offscreen *screen);

// Copies the picture as RGB bytes, top row first, into rows that are `stride` bytes apart.
void render_offscreen_read(render_offscreen *screen, uint8_t *pixels, size_t stride);

// Frames of RGB bytes, one after another, each with its top row first.
typedef struct render_pictures {
    uint8_t *pixels;
    int32_t width, height, count;
} render_pictures;

// These write like snw_file_write. A PNG takes the first picture. A GIF loops, with one palette for all its frames, and
// rounds their times to hundredths of a second.
bool render_save_png(const render_pictures *pictures, const char *path, snw_error *error);
bool render_save_gif(const render_pictures *pictures, float frames_per_second, const char *path, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
