// From the command line to a stage.
#include "viewer/stage.h"

#include "common/cli.h"
#include "common/recordings.h"
#include "common/view.h"

#include <stdlib.h>
#include <string.h>

const char *const stage_show_names[SHOW_KINDS] = {"skin",   "skeleton", "axes",   "targets", "path",
                                                  "bounds", "source",   "ground", "shadows"};

static int add_show_flag(cli_context *cli, const char *name, unsigned *show) {
    for (int kind = 0; kind < SHOW_KINDS; kind++) {
        if (strcmp(stage_show_names[kind], name) == 0) {
            *show |= 1U << kind;
            return CLI_OK;
        }
    }
    cli_suggestion suggestion = {.wanted = name};
    for (int kind = 0; kind < SHOW_KINDS; kind++)
        cli_suggest(&suggestion, stage_show_names[kind]);
    return cli_fail_usage(cli, "--show has no \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
}

static int parse_show(cli_context *cli, const char *list, unsigned *show) {
    *show = 0;
    while (*list) {
        char name[64];
        size_t length = strcspn(list, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (add_show_flag(cli, name, show) != CLI_OK)
            return CLI_BAD_USAGE;
        list += length;
        if (*list == ',')
            list++;
    }
    return CLI_OK;
}

static int load_recording(loaded_assets *assets, cli_context *cli) {
    static const char *const for_others[] = {"onto", "count", "script", "weights"};
    for (size_t i = 0; i < sizeof for_others / sizeof *for_others; i++)
        if (cli_has(cli, for_others[i]))
            return cli_fail_usage(cli, "a recording plays as it was made, so it takes no --%s", for_others[i]);
    if (cli->operand_count > 2)
        return cli_fail_usage(cli, "a recording takes one more file at most, which is a graph");
    const char *graph_path = cli->operand_count > 1 ? cli->operands[1] : NULL;
    snw_error error;
    if (!assets_open_recording(assets, cli, cli->operands[0], graph_path, cli_integer(cli, "instance", 0), &error))
        return cli_fail_once(cli, &error);
    cli_warn_of_cut(cli, cli->operands[0], assets->recording->sides[SIDE_RECORDED]->replay);
    cli_warn_of_straying(cli, cli->operands[0], assets->recording->sides[SIDE_RECORDED]->replay);
    return CLI_OK;
}

// The rig is --onto's, or else the first file's. The other files give clips.
static int load_files(loaded_assets *assets, cli_context *cli) {
    if (cli->operand_count > 0 && cli_is_recording(cli->operands[0]))
        return load_recording(assets, cli);
    if (cli_has(cli, "instance"))
        return cli_fail_usage(cli, "only a recording takes --instance");
    const char *rig_path = cli_first_operand(cli, NULL);
    int first_clip_file = 1;
    if (cli_has(cli, "onto")) {
        if (cli->operand_count == 0)
            return cli_fail_usage(cli, "--onto needs a file with the clips to play");
        rig_path = cli_text(cli, "onto");
        first_clip_file = 0;
    }
    snw_error error;
    if (!assets_open(assets, cli, rig_path, &error))
        return cli_fail_once(cli, &error);
    for (int i = first_clip_file; i < cli->operand_count; i++)
        if (!assets_add_clips(assets, cli->operands[i], NULL, &error))
            return cli_fail_error(cli, &error);
    return CLI_OK;
}

// A name is looked for in the last file first, and an index counts only that file's clips.
static int choose_clip(loaded_assets *assets, cli_context *cli, const char *wanted) {
    if (assets->clip_count == 0)
        return cli_fail(cli, "%s: it has no clips", assets->path);
    const loaded_clip *last = &assets->clips[assets->clip_count - 1];
    int32_t earlier_count = assets->clip_count - snw_model_data(last->origin)->clip_count;
    if (!snw_model_find_clip(last->origin, wanted)) {
        for (int32_t i = 0; i < earlier_count; i++) {
            if (strcmp(snw_clip_data(assets->clips[i].source)->name, wanted) == 0) {
                assets->first_choice = i;
                return CLI_OK;
            }
        }
    }
    int32_t index = cli_find_clip(cli, last->origin, last->path, wanted);
    if (index == SNW_NONE)
        return CLI_BAD_INPUT;
    assets->first_choice = earlier_count + index;
    return CLI_OK;
}

// A script names states, and a bare model gets one for each clip.
static int make_graph_for_script(loaded_assets *assets, cli_context *cli) {
    snw_error error;
    assets->graph = snw_graph_from_model(assets->rig, NULL, &error);
    if (!assets->graph)
        return cli_fail_error(cli, &error);
    assets->first_choice = SNW_NONE;
    return CLI_OK;
}

static int choose_heat_joint(stage *s, cli_context *cli, const char *name) {
    s->heat_joint = snw_skeleton_find_joint(s->hero.model->skeleton, name);
    if (s->heat_joint != SNW_NONE)
        return CLI_OK;
    cli_suggestion suggestion = {.wanted = name};
    cli_suggest_joints(&suggestion, s->hero.model->skeleton);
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
    int status = s->instances && s->placements && s->bounds ? CLI_OK : cli_fail_memory(cli);
    if (status == CLI_OK && cli_has(cli, "show"))
        status = parse_show(cli, cli_text(cli, "show"), &s->show);
    if (status == CLI_OK)
        status = load_files(&s->assets, cli);
    if (status == CLI_OK && cli_has(cli, "clip"))
        status = choose_clip(&s->assets, cli, cli_text(cli, "clip"));
    if (status == CLI_OK && cli_has(cli, "script") && !s->assets.graph)
        status = make_graph_for_script(&s->assets, cli);
    snw_error error;
    if (status == CLI_OK && !stage_select(s, s->assets.first_choice, &error))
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
    for (int32_t side = 0; side < SIDE_COUNT; side++)
        actor_destroy(&s->replayed[side]);
    snw_clip_destroy(s->untrimmed);
    assets_close(&s->assets);
    stage_forget_body(s);
    free(s->instances);
    free(s->placements);
    free(s->bounds);
    free(s->lines.lines);
}

render_camera stage_first_camera(const stage *s, float aspect) {
    const cli_context *cli = s->assets.cli;
    render_camera camera = {.yaw = (float)cli_number(cli, "yaw", 25) * SNW_PI / 180,
                            .pitch = (float)cli_number(cli, "pitch", 12) * SNW_PI / 180};
    stage_fit_camera(s, &camera, aspect);
    camera.distance /= (float)cli_number(cli, "zoom", 1);
    return camera;
}

renderer *stage_create_renderer(const stage *s, snw_error *error) {
    const char *wanted = cli_text(s->assets.cli, "joints-in");
    render_joint_path path = RENDER_JOINTS_AUTO;
    if (wanted)
        path = strcmp(wanted, "texture") == 0 ? RENDER_JOINTS_TEXTURE : RENDER_JOINTS_STORAGE;
    renderer *r = render_create(path, s->assets.cli->report, error);
    const char *poses = cli_text(s->assets.cli, "poses");
    if (!r || !poses || strcmp(poses, "cpu") == 0 || render_pose_on_gpu(r, error))
        return r;
    render_destroy(r);
    return NULL;
}
