// PNG and GIF files. Each is encoded in memory first, so that it is written whole or not at all.
#include "render/internal.h"
#include "render/offscreen.h"
#include "render/palette.h"

#include "sinew/io.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

typedef struct encoded {
    uint8_t *bytes;
    size_t size, capacity;
    bool has_failed;
} encoded;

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

static bool write_and_free(encoded *file, bool is_encoded, const char *path, snw_error *error) {
    bool is_saved = false;
    if (is_encoded && !file->has_failed)
        is_saved = snw_file_write(path, file->bytes, file->size, error) == SNW_OK;
    else
        render_fail(error, SNW_ERROR_MEMORY, path, ": out of memory for the picture");
    free(file->bytes);
    return is_saved;
}

bool render_save_png(const render_pictures *pictures, const char *path, snw_error *error) {
    encoded file = {0};
    bool is_encoded =
        stbi_write_png_to_func(append_png, &file, pictures->width, pictures->height, 3, pictures->pixels, 0);
    return write_and_free(&file, is_encoded, path, error);
}

#ifdef RENDER_HAS_GIF
#include <cgif.h>

// In hundredths of a second. The frame's start and end are rounded, and not its length, so that no error adds up.
static uint16_t frame_delay(int32_t frame, float rate) {
    long start = lroundf(100 * (float)frame / rate);
    long end = lroundf(100 * (float)(frame + 1) / rate);
    return (uint16_t)(end - start);
}

// `indices` has room for one frame.
static bool encode_gif(const render_pictures *pictures, float rate, render_palette *palette, uint8_t *indices,
                       encoded *file) {
    CGIF *gif = cgif_newgif(&(CGIF_Config){.pGlobalPalette = render_palette_colors(palette),
                                           .numGlobalPaletteEntries = PALETTE_SIZE,
                                           .attrFlags = CGIF_ATTR_IS_ANIMATED,
                                           .width = (uint16_t)pictures->width,
                                           .height = (uint16_t)pictures->height,
                                           .pWriteFn = append,
                                           .pContext = file});
    if (!gif)
        return false;
    size_t area = (size_t)pictures->width * (size_t)pictures->height;
    bool is_encoded = true;
    for (int32_t frame = 0; is_encoded && frame < pictures->count; frame++) {
        const uint8_t *pixels = pictures->pixels + 3 * area * (size_t)frame;
        for (size_t i = 0; i < area; i++)
            indices[i] = render_palette_index(palette, pixels + 3 * i);
        CGIF_FrameConfig config = {.pImageData = indices,
                                   .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                   .delay = frame_delay(frame, rate)};
        is_encoded = cgif_addframe(gif, &config) == CGIF_OK;
    }
    bool is_closed = cgif_close(gif) == CGIF_OK;
    return is_encoded && is_closed;
}

bool render_save_gif(const render_pictures *pictures, float frames_per_second, const char *path, snw_error *error) {
    size_t area = (size_t)pictures->width * (size_t)pictures->height;
    render_palette *palette = render_palette_create(pictures->pixels, area * (size_t)pictures->count);
    uint8_t *indices = malloc(area);
    encoded file = {0};
    bool is_encoded = palette && indices && encode_gif(pictures, frames_per_second, palette, indices, &file);
    free(palette);
    free(indices);
    return write_and_free(&file, is_encoded, path, error);
}
#else
bool render_save_gif(const render_pictures *pictures, float frames_per_second, const char *path, snw_error *error) {
    (void)pictures;
    (void)frames_per_second;
    render_fail(error, SNW_ERROR_UNSUPPORTED, path, ": this build lacks cgif, so it writes no GIF; write a PNG");
    return false;
}
#endif
