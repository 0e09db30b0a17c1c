// A contact sheet of a replay.
#include "game/display.h"
#include "render/offscreen.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 400, HEIGHT = 300, COLUMNS = 5, ROWS = 4, CELLS = COLUMNS * ROWS };

bool display_sheet(game_session *session, const replay *script, float from, const char *path, snw_error *error) {
    const size_t stride = (size_t)COLUMNS * WIDTH * 3;
    int32_t first = (int32_t)(from * REPLAY_RATE), span = script->frame_count - 1 - first, cell = 0;
    if (span < 0)
        return game_fail(error, SNW_ERROR_ARGUMENT, "the replay ends before %g seconds", (double)from) != NULL;
    render_pictures sheet = {calloc((size_t)ROWS * HEIGHT, stride), COLUMNS * WIDTH, ROWS * HEIGHT, 1};
    render_offscreen *screen = sheet.pixels ? render_offscreen_create(WIDTH, HEIGHT, error)
                                            : game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    renderer *gpu = screen ? render_create(RENDER_JOINTS_AUTO, NULL, error) : NULL;
    bool is_well = gpu != NULL;
    for (int32_t frame = 0; is_well && frame < script->frame_count; frame++) {
        game_step(session, script->frames[frame], 1.0f / REPLAY_RATE);
        is_well = display_evaluate(gpu, &session->scene, error);
        for (; is_well && cell < CELLS && first + span * cell / (CELLS - 1) == frame; cell++) {
            char time[32];
            (void)snprintf(time, sizeof time, "%.2f s", (double)frame / REPLAY_RATE);
            display_draw(gpu, &session->scene, WIDTH, HEIGHT, time, "");
            size_t x = (size_t)(cell % COLUMNS) * WIDTH, y = (size_t)(cell / COLUMNS) * HEIGHT;
            render_offscreen_read(screen, sheet.pixels + y * stride + x * 3, stride);
        }
    }
    is_well = is_well && render_save_png(&sheet, path, error);
    render_destroy(gpu);
    render_offscreen_destroy(screen);
    free(sheet.pixels);
    return is_well;
}
