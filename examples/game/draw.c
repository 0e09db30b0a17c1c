// The scene, and text made of the renderer's lines.
#include "game/display.h"

#include <stb_easy_font.h>

enum { MOST_STROKES = 4096, TEXT_SCALE = 2, MARGIN = 10 };

typedef struct lettering {
    snw_line_list list;
    const render_camera *camera;
    float width, height;
} lettering;

static snw_vec3 on_screen(const lettering *l, float x, float y) {
    snw_vec3 seen = {2 * x / l->width - 1, 1 - 2 * y / l->height, l->camera->distance};
    return render_camera_unproject(l->camera, l->width / l->height, seen);
}

// The font's strokes are rectangles one unit thick, so each is a line along its longer side.
static void add_text(lettering *l, const char *text, float top) {
    static float corners[MOST_STROKES][4][4];
    int count = stb_easy_font_print(0, 0, (char *)text, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++) {
        const float *a = corners[i][0], *b = corners[i][2];
        bool is_level = b[0] - a[0] > b[1] - a[1];
        float inset_x = is_level ? 0 : 0.5f, inset_y = is_level ? 0.5f : 0;
        snw_debug_line(
            &l->list, on_screen(l, MARGIN + (a[0] + inset_x) * TEXT_SCALE, top + (a[1] + inset_y) * TEXT_SCALE),
            on_screen(l, MARGIN + (b[0] - inset_x) * TEXT_SCALE, top + (b[1] - inset_y) * TEXT_SCALE), 0xFFFFFF);
    }
}

bool display_evaluate(renderer *gpu, const game_scene *scene, snw_error *error) {
    render_dress(gpu, scene->dressed_graph, scene->outfit);
    return render_evaluate(gpu, scene->world, scene->placements, NULL, error);
}

void display_draw(renderer *gpu, const game_scene *scene, int32_t width, int32_t height, const char *top,
                  const char *bottom) {
    static snw_line lines[MOST_STROKES];
    lettering l = {{.lines = lines, .capacity = MOST_STROKES}, &scene->camera, (float)width, (float)height};
    add_text(&l, top, MARGIN);
    add_text(&l, bottom, (float)(height - MARGIN - TEXT_SCALE * stb_easy_font_height((char *)bottom)));
    render_draw(gpu, &(render_view){.camera = scene->camera,
                                    .width = width,
                                    .height = height,
                                    .ground_height = scene->floor,
                                    .tile = scene->tile,
                                    .lines = lines,
                                    .line_count = l.list.count});
}
