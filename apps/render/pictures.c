// PNG and GIF files, and the choice of a GIF's palette.
#include "render/internal.h"
#include "render/offscreen.h"

#include "sinew/io.h"

#include <cgif.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

// Colours are counted in cells of six bits a channel. One index of the palette is left for transparency.
enum { CELL_COUNT = 1 << 18, PALETTE_SIZE = 255 };

typedef struct encoded {
    uint8_t *bytes;
    size_t size, capacity;
    bool has_failed;
} encoded;

typedef struct cell {
    uint64_t count, sums[3];
    float color[3];
    float error; // the squared distance to its entry of the palette
    uint8_t entry;
} cell;

static int append(void *user, const uint8_t *bytes, size_t size) {
    encoded *file = user;
    if (file->size + size > file->capacity) {
        uint8_t *grown = realloc(file->bytes, 2 * (file->size + size));
        if (!grown) {
            file->has_failed = true;
            return -1;
        }
        file->bytes = grown;
        file->capacity = 2 * (file->size + size);
    }
    if (size > 0)
        memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return 0;
}

static void append_png(void *user, void *bytes, int size) {
    append(user, bytes, (size_t)size);
}

static bool finish(encoded *file, bool is_encoded, const char *path, snw_error *error) {
    bool is_saved = is_encoded && !file->has_failed
                        ? snw_file_write(path, file->bytes, file->size, error) == SNW_OK
                        : render_fail(error, SNW_ERROR_MEMORY, path, ": out of memory for the picture");
    free(file->bytes);
    return is_saved;
}

bool render_save_png(const render_pictures *pictures, const char *path, snw_error *error) {
    encoded file = {0};
    bool is_encoded =
        stbi_write_png_to_func(append_png, &file, pictures->width, pictures->height, 3, pictures->pixels, 0);
    return finish(&file, is_encoded, path, error);
}

static size_t cell_of(const uint8_t *pixel) {
    return (size_t)(pixel[0] >> 2) << 12 | (size_t)(pixel[1] >> 2) << 6 | (size_t)(pixel[2] >> 2);
}

static void count_colors(const uint8_t *pixels, size_t count, cell *cells) {
    for (const uint8_t *pixel = pixels; pixel < pixels + 3 * count; pixel += 3) {
        cell *home = &cells[cell_of(pixel)];
        home->count++;
        for (int channel = 0; channel < 3; channel++)
            home->sums[channel] += pixel[channel];
    }
    for (cell *c = cells; c < cells + CELL_COUNT; c++) {
        c->error = 3 * 256 * 256;
        for (int channel = 0; channel < 3 && c->count > 0; channel++)
            c->color[channel] = (float)c->sums[channel] / (float)c->count;
    }
}

// Each entry goes to the colour that is worst served so far. The root of its count keeps small bright things in.
static void choose_palette(cell *cells, uint8_t palette[PALETTE_SIZE][3]) {
    const cell *chosen = cells;
    while (chosen->count == 0)
        chosen++;
    for (int entry = 0; entry < PALETTE_SIZE; entry++) {
        const float *color = chosen->color;
        float worst = 0;
        for (int channel = 0; channel < 3; channel++)
            palette[entry][channel] = (uint8_t)lroundf(color[channel]);
        for (cell *c = cells; c < cells + CELL_COUNT; c++) {
            if (c->count == 0)
                continue;
            float red = c->color[0] - color[0], green = c->color[1] - color[1], blue = c->color[2] - color[2];
            float error = red * red + green * green + blue * blue;
            if (error < c->error) {
                c->error = error;
                c->entry = (uint8_t)entry;
            }
            float need = c->error * sqrtf((float)c->count);
            if (need > worst) {
                worst = need;
                chosen = c;
            }
        }
    }
}

static bool encode_gif(const render_pictures *pictures, float rate, cell *cells, uint8_t *indices, encoded *file) {
    size_t area = (size_t)pictures->width * (size_t)pictures->height;
    uint8_t palette[PALETTE_SIZE][3];
    count_colors(pictures->pixels, area * (size_t)pictures->count, cells);
    choose_palette(cells, palette);
    CGIF *gif = cgif_newgif(&(CGIF_Config){.pGlobalPalette = palette[0],
                                           .numGlobalPaletteEntries = PALETTE_SIZE,
                                           .attrFlags = CGIF_ATTR_IS_ANIMATED,
                                           .width = (uint16_t)pictures->width,
                                           .height = (uint16_t)pictures->height,
                                           .pWriteFn = append,
                                           .pContext = file});
    bool is_encoded = gif != NULL;
    for (int32_t frame = 0; is_encoded && frame < pictures->count; frame++) {
        for (size_t i = 0; i < area; i++)
            indices[i] = cells[cell_of(pictures->pixels + 3 * ((size_t)frame * area + i))].entry;
        long delay = lroundf(100 * (float)(frame + 1) / rate) - lroundf(100 * (float)frame / rate);
        CGIF_FrameConfig config = {.pImageData = indices,
                                   .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                   .delay = (uint16_t)delay};
        is_encoded = cgif_addframe(gif, &config) == CGIF_OK;
    }
    return gif && cgif_close(gif) == CGIF_OK && is_encoded;
}

bool render_save_gif(const render_pictures *pictures, float frames_per_second, const char *path, snw_error *error) {
    encoded file = {0};
    cell *cells = calloc(CELL_COUNT, sizeof *cells);
    uint8_t *indices = malloc((size_t)pictures->width * (size_t)pictures->height);
    bool is_encoded = cells && indices && encode_gif(pictures, frames_per_second, cells, indices, &file);
    free(cells);
    free(indices);
    return finish(&file, is_encoded, path, error);
}
