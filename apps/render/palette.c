// Colours are counted in a grid of cells, six bits to a channel, and each cell stands for the mean of its pixels. Each
// entry of the palette in turn then goes to the cell that is worst served so far: the one with the greatest squared
// distance to its nearest entry, times the root of its count. The root keeps small bright things in.
#include "render/palette.h"

#include <math.h>
#include <stdlib.h>

enum { CELL_BITS = 6, CELL_COUNT = 1 << (3 * CELL_BITS) };

typedef struct cell {
    uint64_t count;
    uint64_t sums[3];
    float color[3];
    float error;   // the squared distance to its entry
    uint8_t entry; // the nearest so far
} cell;

struct render_palette {
    uint8_t colors[PALETTE_SIZE][3];
    cell cells[CELL_COUNT];
};

static size_t cell_of(const uint8_t *pixel) {
    size_t red = pixel[0] >> (8 - CELL_BITS);
    size_t green = pixel[1] >> (8 - CELL_BITS);
    size_t blue = pixel[2] >> (8 - CELL_BITS);
    return (red << (2 * CELL_BITS)) | (green << CELL_BITS) | blue;
}

static void count_colors(const uint8_t *pixels, size_t count, cell *cells) {
    for (const uint8_t *pixel = pixels; pixel < pixels + 3 * count; pixel += 3) {
        cell *c = &cells[cell_of(pixel)];
        c->count++;
        for (int channel = 0; channel < 3; channel++)
            c->sums[channel] += pixel[channel];
    }
    for (cell *c = cells; c < cells + CELL_COUNT; c++) {
        if (c->count == 0)
            continue;
        c->error = INFINITY;
        for (int channel = 0; channel < 3; channel++)
            c->color[channel] = (float)c->sums[channel] / (float)c->count;
    }
}

static float squared_distance(const float a[3], const float b[3]) {
    float red = a[0] - b[0];
    float green = a[1] - b[1];
    float blue = a[2] - b[2];
    return red * red + green * green + blue * blue;
}

// Gives `entry` the colour of `chosen`, and returns the cell that is then worst served, or `chosen` if all are exact.
static const cell *add_entry(render_palette *palette, int entry, const cell *chosen) {
    for (int channel = 0; channel < 3; channel++)
        palette->colors[entry][channel] = (uint8_t)lroundf(chosen->color[channel]);
    const cell *worst = chosen;
    float greatest_need = 0;
    for (cell *c = palette->cells; c < palette->cells + CELL_COUNT; c++) {
        if (c->count == 0)
            continue;
        float error = squared_distance(c->color, chosen->color);
        if (error < c->error) {
            c->error = error;
            c->entry = (uint8_t)entry;
        }
        float need = c->error * sqrtf((float)c->count);
        if (need > greatest_need) {
            greatest_need = need;
            worst = c;
        }
    }
    return worst;
}

render_palette *render_palette_create(const uint8_t *pixels, size_t count) {
    render_palette *palette = calloc(1, sizeof *palette);
    if (!palette)
        return NULL;
    count_colors(pixels, count, palette->cells);
    const cell *chosen = palette->cells;
    while (chosen->count == 0)
        chosen++;
    for (int entry = 0; entry < PALETTE_SIZE; entry++)
        chosen = add_entry(palette, entry, chosen);
    return palette;
}

uint8_t *render_palette_colors(render_palette *palette) {
    return palette->colors[0];
}

uint8_t render_palette_index(const render_palette *palette, const uint8_t *pixel) {
    return palette->cells[cell_of(pixel)].entry;
}
