// From the command line to a stage.
#include "viewer/stage.h"

#include "common/cli.h"
#include "common/view.h"

#include <stdlib.h>
#include <string.h>

const char *const stage_show_names[SHOW_KINDS] = {"skin",   "skeleton", "axes",   "targets", "path",
                                                  "bounds", "source",   "ground", "shadows"};

static int parse_show(cli_context *cli, const char *text, unsigned *show) {
    for (*show = 0; *text; text += *text == ',') {
        char name[64];
        size_t length = strcspn(text, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        text += length;
        cli_suggestion suggestion = {.wanted = name};
        int kind = 0;
        while (kind < SHOW_KINDS && strcmp(stage_show_names[kind], name) != 0)
            cli_suggest(&suggestion, stage_show_names[kind++]);
        if (kind == SHOW_KINDS)
            return cli_fail_usage(cli, "--show has no \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
        *show |= 1U << kind;
    }
    return CLI_OK;
}

// The report has every fault of a graph, so the error may only repeat one.
static int fail_once(cli_context *cli, const snw_error *error) {
    for (int32_t i = 0; i < snw_report_count(cli->report); i++)
        if (strcmp(snw_report_message(cli->report, i), error->message) == 0)
            return CLI_BAD_INPUT;
    return cli_fail_error(cli, error);
}

static int load_files(shelf *files, cli_context *cli) {
    const char *onto = cli_text(cli, "onto");
    snw_error error;
    if (onto && cli->operand_count == 0)
        return cli_fail_usage(cli, "--onto needs a file with the clips to play");
    if (!shelf_open(files, cli, onto ? onto : cli->operand_count ? cli->operands[0] : NULL, &error))
        return fail_once(cli, &error);
    for (int i = onto ? 0 : 1; i < cli->operand_count; i++)
        if (!shelf_add(files, cli->operands[i], NULL, &error))
            return cli_fail_error(cli, &error);
    return CLI_OK;
}

// A name is looked for in the last file first, and an index counts only that file's clips.
static int choose_clip(shelf *files, cli_context *cli, const char *wanted) {
    if (files->clip_count == 0)
        return cli_fail(cli, "%s: it has no clips", files->path);
    const shelf_clip *last = &files->clips[files->clip_count - 1];
    int32_t first = files->clip_count - snw_model_data(last->origin)->clip_count;
    for (int32_t i = 0; i < first && !snw_model_find_clip(last->origin, wanted); i++) {
        if (strcmp(snw_clip_data(files->clips[i].source)->name, wanted) == 0) {
            files->first_choice = i;
            return CLI_OK;
        }
    }
    int32_t index = cli_find_clip(cli, last->origin, last->path, wanted);
    files->first_choice = first + index;
    return index == SNW_NONE ? CLI_BAD_INPUT : CLI_OK;
}

static int choose_heat_joint(stage *s, cli_context *cli, const char *name) {
    s->heat_joint = snw_skeleton_find_joint(s->hero.model->skeleton, name);
    if (s->heat_joint != SNW_NONE)
        return CLI_OK;
    cli_suggestion suggestion = {.wanted = name};
    for (int32_t joint = 0; joint < s->hero.rig->joint_count; joint++)
        cli_suggest(&suggestion, s->hero.rig->joints[joint].name);
    return cli_fail(cli, "the rig has no joint \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

int stage_open(stage *s, cli_context *cli) {
    *s = (stage){.show = SHOW_SKIN | SHOW_TARGETS | SHOW_SOURCE | SHOW_GROUND | SHOW_SHADOWS,
                 .heat_joint = SNW_NONE,
                 .count = cli_integer(cli, "count", 1),
                 .is_directed = cli->operand_count == 0 && !cli_has(cli, "script"),
                 .instances = calloc(CLI_LARGEST_CROWD, sizeof(snw_instance)),
                 .placements = calloc(CLI_LARGEST_CROWD + 1, sizeof(snw_matrix)),
                 .bounds = calloc(CLI_LARGEST_CROWD + 1, sizeof(snw_box))};
    int status = s->instances && s->placements && s->bounds ? CLI_OK : cli_fail(cli, "out of memory");
    if (status == CLI_OK && cli_has(cli, "show"))
        status = parse_show(cli, cli_text(cli, "show"), &s->show);
    if (status == CLI_OK)
        status = load_files(&s->files, cli);
    if (status == CLI_OK && cli_has(cli, "clip"))
        status = choose_clip(&s->files, cli, cli_text(cli, "clip"));
    snw_error error;
    // A script names states, and a bare model has one for each clip.
    if (status == CLI_OK && cli_has(cli, "script") && !s->files.graph) {
        s->files.graph = snw_graph_from_model(s->files.rig, NULL, &error);
        s->files.first_choice = SNW_NONE;
        status = s->files.graph ? CLI_OK : cli_fail_error(cli, &error);
    }
    if (status == CLI_OK && !stage_select(s, s->files.first_choice, &error))
        status = cli_fail_error(cli, &error);
    if (status == CLI_OK && cli_has(cli, "weights"))
        status = choose_heat_joint(s, cli, cli_text(cli, "weights"));
    cli_print_warnings(cli);
    return status;
}

void stage_close(stage *s) {
    snw_world_destroy(s->world);
    actor_destroy(&s->hero);
    actor_destroy(&s->source);
    shelf_close(&s->files);
    free(s->instances);
    free(s->placements);
    free(s->bounds);
    free(s->lines.lines);
}

render_camera stage_first_camera(const stage *s, float aspect) {
    const cli_context *cli = s->files.cli;
    render_camera camera = {.yaw = (float)cli_number(cli, "yaw", 25) * SNW_PI / 180,
                            .pitch = (float)cli_number(cli, "pitch", 12) * SNW_PI / 180};
    stage_frame(s, &camera, aspect);
    camera.distance /= (float)cli_number(cli, "zoom", 1);
    return camera;
}

renderer *stage_create_renderer(const stage *s, snw_error *error) {
    const char *wanted = cli_text(s->files.cli, "joints-in");
    render_joint_path path = RENDER_JOINTS_AUTO;
    if (wanted)
        path = strcmp(wanted, "texture") == 0 ? RENDER_JOINTS_TEXTURE : RENDER_JOINTS_STORAGE;
    return render_create(path, s->files.cli->report, error);
}
