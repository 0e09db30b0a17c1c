// Choosing the colours of a GIF.
#ifndef RENDER_PALETTE_H
#define RENDER_PALETTE_H

#include <stddef.h>
#include <stdint.h>

// One of a GIF's 256 indices is left for transparency.
enum { PALETTE_SIZE = 255 };

typedef struct render_palette render_palette;

// For `count` pixels of RGB bytes, at least one. NULL if memory runs out. Free it with free().
render_palette *render_palette_create(const uint8_t *pixels, size_t count);

// PALETTE_SIZE colours, as RGB bytes.
uint8_t *render_palette_colors(render_palette *palette);

// The entry that stands for one of the pixels that the palette was made from.
uint8_t render_palette_index(const render_palette *palette, const uint8_t *pixel);

#endif
