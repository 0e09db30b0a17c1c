// sinew render: the stage as a picture, a contact sheet or a GIF.
#include "common/script.h"
#include "common/view.h"
#include "render/offscreen.h"
#include "viewer/stage.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { STEPS_PER_SECOND = 60, MOST_PIXELS = 300000000 };

typedef struct shoot {
    cli_context *cli;
    stage scene;
    cli_script script;
    const char *path;
    bool is_gif;
    float rate;
    int32_t width, height, count, columns; // of the shots
    double start, interval;
    double elapsed;
    int32_t steps_begun;
    render_pictures pictures;
} shoot;

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

static int check_usage(shoot *s) {
    cli_context *cli = s->cli;
    s->path = cli_text(cli, "output");
    if (!s->path || !(ends_with(s->path, ".png") || ends_with(s->path, ".gif")))
        return cli_fail_usage(cli, "give -o a file that ends in .png or .gif");
    s->is_gif = ends_with(s->path, ".gif");
    if (s->is_gif && cli_has(cli, "sheet"))
        return cli_fail_usage(cli, "a contact sheet is a .png");
    if (cli_has(cli, "script") && (cli_has(cli, "clip") || cli_has(cli, "onto") || cli->operand_count > 1))
        return cli_fail_usage(cli, "--script drives one graph or model, and takes no --clip, --onto or clip files");
    return CLI_OK;
}

static int plan_shots(shoot *s) {
    cli_context *cli = s->cli;
    bool is_sheet = cli_has(cli, "sheet");
    s->start = cli_number(cli, "time", 0);
    double left = stage_duration(&s->scene) - s->start;
    double duration = cli_number(cli, "duration", left > 0 ? left : 4);
    s->rate = (float)cli_number(cli, "fps", 25);
    s->count = s->is_gif ? (int32_t)fmax(1, round(duration * s->rate)) : cli_integer(cli, "sheet", 1);
    s->interval = duration / s->count;
    s->width = cli_integer(cli, "width", is_sheet ? 320 : s->is_gif ? 480 : 960);
    s->height = cli_integer(cli, "height", is_sheet ? 320 : s->is_gif ? 360 : 720);
    s->columns = cli_integer(cli, "columns", (int32_t)fmax(fmin(s->count, 4), ceil(sqrt(s->count))));
    s->pictures = s->is_gif ? (render_pictures){NULL, s->width, s->height, s->count}
                            : (render_pictures){NULL, s->width * s->columns,
                                                s->height * ((s->count + s->columns - 1) / s->columns), 1};
    double pixels = (double)s->pictures.width * s->pictures.height * s->pictures.count;
    if (pixels > MOST_PIXELS)
        return cli_fail(cli, "%s: %.0f million pixels are more than %d million; ask for fewer or smaller pictures",
                        s->path, pixels / 1e6, MOST_PIXELS / 1000000);
    s->pictures.pixels = calloc((size_t)pixels, 3);
    return s->pictures.pixels ? CLI_OK : cli_fail(cli, "out of memory");
}

// A shot may fall inside one of the script's frames, which is then run in two parts.
static void run_until(shoot *s, double seconds) {
    const double negligible = 1e-9;
    while (s->elapsed < seconds - negligible) {
        if (s->elapsed >= (double)s->steps_begun / STEPS_PER_SECOND - negligible)
            cli_script_apply(&s->script, ++s->steps_begun, s->scene.world, s->scene.instances, s->scene.count);
        double next = fmin(seconds, (double)s->steps_begun / STEPS_PER_SECOND);
        stage_step(&s->scene, (float)(next - s->elapsed));
        s->elapsed = next;
    }
    if (seconds <= stage_duration(&s->scene) + 1e-6) // summed steps could overshoot the last frame, and loop
        s->scene.time = (float)seconds;
}

static uint8_t *place_of(const shoot *s, size_t shot) {
    size_t columns = s->is_gif ? 1 : (size_t)s->columns;
    size_t top = shot / columns * (size_t)s->height, left = shot % columns * (size_t)s->width;
    return s->pictures.pixels + 3 * (top * (size_t)s->pictures.width + left);
}

static bool take_shots(shoot *s, snw_error *error) {
    render_offscreen *screen = render_offscreen_create(s->width, s->height, error);
    renderer *r = screen ? stage_create_renderer(&s->scene, error) : NULL;
    bool is_drawn = r != NULL;
    for (int32_t shot = 0; is_drawn && shot < s->count; shot++) {
        run_until(s, s->start + shot * s->interval);
        stage_pose(&s->scene);
        render_view view = {.camera = stage_first_camera(&s->scene, (float)s->width / (float)s->height),
                            .width = s->width,
                            .height = s->height};
        is_drawn = stage_draw(&s->scene, r, view, error);
        render_offscreen_read(screen, place_of(s, (size_t)shot), 3 * (size_t)s->pictures.width);
        cli_progress(s->cli, "drawing", (float)(shot + 1) / (float)s->count);
    }
    render_destroy(r);
    render_offscreen_destroy(screen);
    return is_drawn;
}

static bool save(const shoot *s, snw_error *error) {
    return s->is_gif ? render_save_gif(&s->pictures, s->rate, s->path, error)
                     : render_save_png(&s->pictures, s->path, error);
}

int cli_run_render(cli_context *cli) {
    shoot s = {.cli = cli};
    snw_error error;
    const char *script = cli_text(cli, "script");
    int status = check_usage(&s);
    if (status == CLI_OK)
        status = stage_open(&s.scene, cli);
    if (status == CLI_OK && script && !cli_script_load(cli, script, s.scene.hero.graph, &s.script))
        status = CLI_BAD_INPUT;
    if (status == CLI_OK)
        status = plan_shots(&s);
    if (status == CLI_OK && !(take_shots(&s, &error) && save(&s, &error)))
        status = cli_fail_error(cli, &error);
    free(s.pictures.pixels);
    cli_script_free(&s.script);
    stage_close(&s.scene);
    return status;
}
