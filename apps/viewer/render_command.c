// sinew render: the stage as a picture, a contact sheet or a GIF.
//
// All three are a run of cells, each drawn at its own time into one block of pixels. A picture is a single cell, a
// sheet lays its cells out in a grid, and a GIF puts them one under another, as its frames.
#include "common/paths.h"
#include "common/script.h"
#include "common/view.h"
#include "render/offscreen.h"
#include "viewer/stage.h"

#include "sinew/crowd.h"

#include <stdlib.h>

enum { SCRIPT_FRAMES_PER_SECOND = 60, MOST_PIXELS = 300000000, BYTES_PER_PIXEL = 3 };

typedef enum output_kind { OUTPUT_PICTURE, OUTPUT_SHEET, OUTPUT_GIF } output_kind;

typedef struct render_job {
    cli_context *cli;
    stage scene;
    cli_script script;
    const char *path;
    output_kind kind;
    float gif_rate;

    int32_t cell_width, cell_height;
    int32_t cell_count;
    int32_t columns;
    double start;    // the time of the first cell
    double interval; // between cells
    render_pictures pictures;

    double elapsed;
    int32_t script_frame; // the last whose commands were given
} render_job;

static int check_usage(render_job *job) {
    cli_context *cli = job->cli;
    job->path = cli_text(cli, "output");
    bool is_png = job->path && cli_has_extension(job->path, ".png");
    bool is_gif = job->path && cli_has_extension(job->path, ".gif");
    if (!is_png && !is_gif)
        return cli_fail_usage(cli, "give -o a file that ends in .png or .gif");
    if (is_gif && cli_has(cli, "sheet"))
        return cli_fail_usage(cli, "a contact sheet is a .png");
    bool chooses_clip = cli_has(cli, "clip") || cli_has(cli, "onto") || cli->operand_count > 1;
    if (cli_has(cli, "script") && chooses_clip)
        return cli_fail_usage(cli, "--script drives one graph or model, and takes no --clip, --onto or clip files");
    if (is_gif)
        job->kind = OUTPUT_GIF;
    else
        job->kind = cli_has(cli, "sheet") ? OUTPUT_SHEET : OUTPUT_PICTURE;
    return CLI_OK;
}

static const survey *recorded_frames(const render_job *job) {
    return stage_is_replaying(&job->scene) ? &job->scene.assets.recording->sides[SIDE_RECORDED]->frames : NULL;
}

// A recording's times are those of its trace, which in a ring do not start at 0.
static int check_recorded_time(const render_job *job) {
    const survey *frames = recorded_frames(job);
    double start = frames ? job->scene.assets.recording->clock : 0;
    bool is_before = frames && frames->first_frame > 1 && job->start < start - 1e-3;
    if (frames && (is_before || job->start > frames->time + 1e-3))
        return cli_fail(job->cli, "%s: it runs from %.3f to %.3f s, which --time must be within",
                        job->scene.assets.recording->path, start, frames->time);
    return CLI_OK;
}

static void plan_times(render_job *job) {
    const double duration_without_clip = 4;
    cli_context *cli = job->cli;
    const survey *frames = recorded_frames(job);
    job->start = cli_number(cli, "time", frames ? frames->moments[0].time : 0);
    double rest_of_clip = stage_duration(&job->scene) - job->start;
    if (frames)
        rest_of_clip = fmin(frames->time - job->start, duration_without_clip);
    double duration = cli_number(cli, "duration", rest_of_clip > 0 ? rest_of_clip : duration_without_clip);
    job->gif_rate = (float)cli_number(cli, "fps", 25);
    if (job->kind == OUTPUT_GIF)
        job->cell_count = (int32_t)fmax(1, round(duration * job->gif_rate));
    else
        job->cell_count = cli_integer(cli, "sheet", 1);
    job->interval = duration / job->cell_count;
}

static void plan_layout(render_job *job) {
    static const int32_t default_widths[] = {[OUTPUT_PICTURE] = 960, [OUTPUT_SHEET] = 320, [OUTPUT_GIF] = 480};
    static const int32_t default_heights[] = {[OUTPUT_PICTURE] = 720, [OUTPUT_SHEET] = 320, [OUTPUT_GIF] = 360};
    job->cell_width = cli_integer(job->cli, "width", default_widths[job->kind]);
    job->cell_height = cli_integer(job->cli, "height", default_heights[job->kind]);
    if (job->kind == OUTPUT_GIF) {
        job->columns = 1;
        job->pictures =
            (render_pictures){.width = job->cell_width, .height = job->cell_height, .count = job->cell_count};
        return;
    }
    double up_to_four = fmin(job->cell_count, 4);
    double square = ceil(sqrt(job->cell_count));
    job->columns = cli_integer(job->cli, "columns", (int32_t)fmax(up_to_four, square));
    int32_t rows = (job->cell_count + job->columns - 1) / job->columns;
    job->pictures =
        (render_pictures){.width = job->cell_width * job->columns, .height = job->cell_height * rows, .count = 1};
}

static int plan_cells(render_job *job) {
    plan_times(job);
    if (check_recorded_time(job) != CLI_OK)
        return CLI_BAD_INPUT;
    plan_layout(job);
    double pixels = (double)job->pictures.width * job->pictures.height * job->pictures.count;
    if (pixels > MOST_PIXELS)
        return cli_fail(job->cli, "%s: %.0f million pixels are more than %d million; ask for fewer or smaller pictures",
                        job->path, pixels / 1e6, MOST_PIXELS / 1000000);
    job->pictures.pixels = calloc((size_t)pixels, BYTES_PER_PIXEL);
    return job->pictures.pixels ? CLI_OK : cli_fail_memory(job->cli);
}

static double script_frame_end(const render_job *job) {
    return (double)job->script_frame / SCRIPT_FRAMES_PER_SECOND;
}

// A cell's time may fall inside one of the script's frames, which is then run in two parts.
static void run_until(render_job *job, double seconds) {
    const double negligible = 1e-9;
    stage *scene = &job->scene;
    if (recorded_frames(job)) {
        rewinder_seek(scene->assets.recording, survey_frame_at(recorded_frames(job), seconds));
        return;
    }
    while (job->elapsed < seconds - negligible) {
        if (job->elapsed >= script_frame_end(job) - negligible) {
            job->script_frame++;
            cli_script_apply(&job->script, job->script_frame, scene->world, scene->instances, scene->count);
        }
        double next = fmin(seconds, script_frame_end(job));
        stage_step(scene, (float)(next - job->elapsed));
        job->elapsed = next;
        if (scene->hero.rig->avatar && next < seconds) // springs swing only as they are posed
            snw_world_evaluate_frame(scene->world, &(snw_frame_desc){.size = sizeof(snw_frame_desc)});
    }
    if (seconds <= stage_duration(scene) + 1e-6) // summed steps could overshoot the last frame, and loop
        scene->time = (float)seconds;
}

static void read_cell(const render_job *job, render_offscreen *screen, int32_t cell) {
    size_t stride = BYTES_PER_PIXEL * (size_t)job->pictures.width;
    size_t top = (size_t)(cell / job->columns) * (size_t)job->cell_height;
    size_t left = (size_t)(cell % job->columns) * (size_t)job->cell_width;
    render_offscreen_read(screen, job->pictures.pixels + top * stride + left * BYTES_PER_PIXEL, stride);
}

static bool draw_cells(render_job *job, snw_error *error) {
    render_offscreen *screen = render_offscreen_create(job->cell_width, job->cell_height, error);
    if (!screen)
        return false;
    renderer *r = stage_create_renderer(&job->scene, error);
    float aspect = (float)job->cell_width / (float)job->cell_height;
    bool is_drawn = r != NULL;
    for (int32_t cell = 0; is_drawn && cell < job->cell_count; cell++) {
        run_until(job, job->start + cell * job->interval);
        stage_pose(&job->scene);
        render_view view = {
            .camera = stage_first_camera(&job->scene, aspect), .width = job->cell_width, .height = job->cell_height};
        is_drawn = stage_draw(&job->scene, r, view, error);
        read_cell(job, screen, cell);
        cli_progress(job->cli, "drawing", (float)(cell + 1) / (float)job->cell_count);
    }
    render_destroy(r);
    render_offscreen_destroy(screen);
    return is_drawn;
}

static bool save(const render_job *job, snw_error *error) {
    if (job->kind == OUTPUT_GIF)
        return render_save_gif(&job->pictures, job->gif_rate, job->path, error);
    return render_save_png(&job->pictures, job->path, error);
}

static int render_stage(render_job *job) {
    const char *script = cli_text(job->cli, "script");
    if (script && !cli_script_load(job->cli, script, job->scene.hero.graph, NULL, &job->script))
        return CLI_BAD_INPUT;
    if (cli_check_output(job->cli, job->path) != CLI_OK || plan_cells(job) != CLI_OK)
        return CLI_BAD_INPUT;
    snw_error error;
    if (!draw_cells(job, &error) || !save(job, &error))
        return cli_fail_error(job->cli, &error);
    return CLI_OK;
}

int cli_run_render(cli_context *cli) {
    render_job job = {.cli = cli};
    int status = check_usage(&job);
    if (status == CLI_OK)
        status = stage_open(&job.scene, cli);
    if (status == CLI_OK)
        status = render_stage(&job);
    free(job.pictures.pixels);
    cli_script_free(&job.script);
    stage_close(&job.scene);
    return status;
}
