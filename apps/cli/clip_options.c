#include "cli/clip_options.h"

#include "sinew/clip_edit.h"
#include "sinew/mocap.h"
#include "sinew/retarget.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_LOOP_BLEND 0.2f

static const cli_option edit_options[] = {CLI_EDIT_OPTIONS, {0}};

bool cli_is_edit_option(const char *name) {
    for (const cli_option *option = edit_options; option->name; option++)
        if (strcmp(option->name, name) == 0)
            return true;
    return false;
}

bool cli_edits_clip(const cli_context *cli) {
    for (int i = 0; i < cli->argument_count; i++)
        if (cli_is_edit_option(cli->arguments[i].option->name))
            return true;
    return false;
}

typedef struct range {
    double start, end; // an end of 0 is the clip's
} range;

// "START:END", where either may be missing.
static bool parse_range(const char *text, double most, range *out) {
    char *colon;
    *out = (range){.start = strtod(text, &colon)};
    if (*colon != ':' || !(out->start >= 0 && out->start <= most))
        return false;
    return colon[1] == '\0' || (cli_parse_number(colon + 1, &out->end) && out->end > out->start && out->end <= most);
}

int cli_check_edit_options(cli_context *cli) {
    range ignored;
    if (cli_has(cli, "trim") && !parse_range(cli_text(cli, "trim"), SNW_MAX_SECONDS, &ignored))
        return cli_fail_usage(cli, "--trim takes START:END in seconds, such as 0.5:2");
    if (cli_has(cli, "frames") && !parse_range(cli_text(cli, "frames"), SNW_MAX_KEYS, &ignored))
        return cli_fail_usage(cli, "--frames takes FIRST:LAST, such as 10:70");
    if (cli_has(cli, "trim") && cli_has(cli, "frames"))
        return cli_fail_usage(cli, "give --trim or --frames, but not both");
    if (cli_has(cli, "in-place") && cli_has(cli, "root-motion"))
        return cli_fail_usage(cli, "give --in-place or --root-motion, but not both");
    return CLI_OK;
}

// 0 unless it is one that tools use. A clip that was keyed by curves has whichever frames fit those.
static double own_frame_rate(const snw_clip *clip) {
    static const double usual[] = {12, 15, 20, 24, 25, 30, 48, 50, 60, 72, 90, 96, 100, 120, 200, 240, 250};
    const snw_clip_info *info = snw_clip_data(clip);
    double rate = info->duration > 0 ? (info->frame_count - 1) / (double)info->duration : 0;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        if (fabs(rate / usual[i] - 1) < 0.002)
            return rate;
    return 0;
}

static bool read_trim(cli_context *cli, const snw_clip *clip, range *out, snw_error *error) {
    const double rounding = 0.005; // of a length that was typed with two decimals
    double duration = snw_clip_data(clip)->duration;
    *out = (range){0};
    if (cli_has(cli, "trim")) {
        parse_range(cli_text(cli, "trim"), SNW_MAX_SECONDS, out);
        if (out->end > duration + rounding && out->start <= duration)
            cli_report(cli, SNW_WARNING,
                       "--trim ends at %g s, but the clip lasts %g s; a trim is in seconds, not frames", out->end,
                       duration);
    } else if (cli_has(cli, "frames")) {
        double rate = cli_number(cli, "fps", own_frame_rate(clip));
        if (rate == 0)
            return cli_set_error(error, "its keys are at no usual frame rate; give --fps to say what --frames counts");
        parse_range(cli_text(cli, "frames"), SNW_MAX_KEYS, out);
        if (out->end / rate > duration + rounding)
            cli_report(cli, SNW_WARNING, "--frames ends at %g, but the clip's last frame is %.0f", out->end,
                       duration * rate);
        if (!cli_has(cli, "fps"))
            cli_report(cli, SNW_NOTE, "--frames counts %.4g frames a second; give --fps if that is wrong", rate);
        *out = (range){.start = out->start / rate, .end = out->end / rate};
    }
    return true;
}

static bool has_clean_up(const cli_context *cli, const char *name) {
    return cli_has(cli, name) || cli_has(cli, "clean");
}

// A calibration pose is sought in the original, as retargeting may have smoothed its jump.
static bool choose_trim(cli_context *cli, const snw_clip *clip, const snw_clip *original, snw_clip_edit_desc *edit,
                        snw_error *error) {
    range trim;
    if (!read_trim(cli, original, &trim, error))
        return false;
    edit->start = (float)trim.start;
    edit->end = (float)trim.end;
    edit->loop_blend = (float)cli_number(cli, "loop", 0);
    if (has_clean_up(cli, "drop-t-pose")) {
        float in_original, in_result;
        if (snw_clip_find_start(original, &in_original, error) != SNW_OK ||
            snw_clip_find_start(clip, &in_result, error) != SNW_OK)
            return false;
        edit->start = fmaxf(edit->start, fmaxf(in_original, in_result));
    }
    if (!cli_has(cli, "find-loop"))
        return true;
    if (edit->end == 0)
        edit->end = SNW_MAX_SECONDS;
    if (snw_clip_find_loop(clip, &edit->start, &edit->end, error) != SNW_OK)
        return false;
    edit->loop_blend = (float)cli_number(cli, "loop", fminf(USUAL_LOOP_BLEND, (edit->end - edit->start) / 4));
    cli_report(cli, SNW_NOTE, "the best loop is from %g to %g s", (double)edit->start, (double)edit->end);
    return true;
}

// Gives up a clip for its edited version.
static snw_clip *replaced(snw_clip *old, snw_clip *edited) {
    snw_clip_destroy(old);
    return edited;
}

static snw_clip *mirror(cli_context *cli, const snw_clip *clip, snw_error *error) {
    if (snw_skeleton_check_mirror(snw_clip_data(clip)->skeleton, cli->report, error) != SNW_OK)
        return NULL;
    return snw_clip_mirror(clip, error);
}

static snw_clip *extract_root_motion(const snw_clip *clip, const char *name, snw_error *error) {
    const snw_skeleton *skeleton = snw_clip_data(clip)->skeleton;
    int32_t joint = snw_skeleton_find_joint(skeleton, name);
    if (joint != SNW_NONE)
        return snw_clip_extract_root_motion(clip, joint, 0, error);
    cli_suggestion suggestion = {.wanted = name};
    cli_suggest_joints(&suggestion, skeleton);
    cli_set_error(error, "--root-motion: the rig has no joint \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
    return NULL;
}

snw_clip *cli_edit_clip(cli_context *cli, const snw_clip *clip, const snw_clip *original, const char *name,
                        snw_error *error) {
    snw_clip_edit_desc edit = {.size = sizeof edit, .name = cli_has(cli, "name") ? cli_text(cli, "name") : name};
    uint32_t placing = 0;
    if (has_clean_up(cli, "floor"))
        placing |= SNW_PLACE_ON_FLOOR;
    if (has_clean_up(cli, "origin"))
        placing |= SNW_PLACE_AT_ORIGIN;
    if (cli_has(cli, "in-place"))
        placing |= SNW_PLACE_IN_PLACE;

    snw_clip *result = choose_trim(cli, clip, original, &edit, error) ? snw_clip_edit(clip, &edit, error) : NULL;
    if (result && placing)
        result = replaced(result, snw_clip_place(result, placing, error));
    if (result && cli_has(cli, "mirror"))
        result = replaced(result, mirror(cli, result, error));
    if (result && cli_has(cli, "root-motion"))
        result = replaced(result, extract_root_motion(result, cli_text(cli, "root-motion"), error));
    return result;
}

static bool poses_differ(const snw_pose *a, const snw_pose *b) {
    const float least = 1e-3f; // radians, and shares of a size
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_pose_skeleton(a));
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform first = snw_pose_joint(a, j), second = snw_pose_joint(b, j);
        float shift = snw_vec3_distance(first.translation, second.translation);
        if (snw_quat_angle(snw_quat_mul(first.rotation, snw_quat_inverse(second.rotation))) > least ||
            shift > least * fmaxf(snw_vec3_length(first.translation), least * rig->extent) ||
            snw_vec3_distance(first.scale, second.scale) > least * snw_vec3_length(first.scale))
            return true;
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        if (fabsf(snw_pose_channels(a)[c] - snw_pose_channels(b)[c]) > least)
            return true;
    return false;
}

static cli_clip_content sample_content(const snw_clip *clip, snw_pose *first, snw_pose *other) {
    const snw_clip_info *info = snw_clip_data(clip);
    snw_clip_sample(clip, 0, first);
    bool is_rest = !poses_differ(first, other);
    int32_t steps = info->frame_count > 64 ? info->frame_count : 64; // morphs may have more frames than joints do
    for (int32_t step = 1; step <= steps; step++) {
        snw_clip_sample(clip, info->duration * (float)step / (float)steps, other);
        if (poses_differ(first, other))
            return CLI_MOTION;
    }
    return is_rest ? CLI_ONLY_REST : CLI_ONE_POSE;
}

cli_clip_content cli_content_of(const snw_clip *clip) {
    const snw_clip_info *info = snw_clip_data(clip);
    if (info->track_count == 0)
        return CLI_ONLY_REST;
    if (info->root_key_count > 0)
        return CLI_MOTION;
    snw_pose *first = snw_pose_create(info->skeleton, NULL);
    snw_pose *other = snw_pose_create(info->skeleton, NULL);
    // Without the memory to look, nothing may be passed over.
    cli_clip_content content = first && other ? sample_content(clip, first, other) : CLI_MOTION;
    snw_pose_destroy(first);
    snw_pose_destroy(other);
    return content;
}

const snw_clip *cli_main_clip(const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    for (int32_t i = 0; i < data->clip_count; i++)
        if (cli_content_of(data->clips[i]) == CLI_MOTION)
            return data->clips[i];
    return snw_model_find_clip(model, NULL);
}
