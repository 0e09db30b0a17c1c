// sinew convert: a model to glTF, or one of its clips to BVH or XML.
#include "common/cli.h"

#include "sinew/clip_edit.h"
#include "sinew/export.h"
#include "sinew/limits.h"
#include "sinew/pack.h"
#include "sinew/retarget.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

// The path from the folder of the file `from` to the file `to`, or NULL if either is missing.
static const char *relative_path(const char *from, const char *to, char *out, size_t capacity) {
    char folder[PATH_MAX], real_folder[PATH_MAX + 1] = "", target[PATH_MAX];
    const char *slash = strrchr(from, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - from) + 1 : 0, from);
    if (!realpath(folder, real_folder) || !realpath(to, target))
        return NULL;
    if (real_folder[1])
        real_folder[strlen(real_folder)] = '/';
    size_t shared = 0, length = 0;
    for (size_t i = 0; real_folder[i] && real_folder[i] == target[i]; i++)
        shared = target[i] == '/' ? i + 1 : shared;
    for (const char *c = real_folder + shared; *c; c++)
        length += *c == '/' ? (size_t)snprintf(out + length, capacity - length, "../") : 0;
    snprintf(out + length, capacity - length, "%s", target + shared);
    return out;
}

static int save_xml(cli_context *cli, const snw_clip *clip, const char *path) {
    char relative[3 * PATH_MAX];
    const char *rig = cli_has(cli, "rig") ? cli_text(cli, "rig") : cli->operands[0];
    if (has_extension(rig, ".xml"))
        return cli_fail_usage(cli, "give --rig, to say which model the new XML clip is for");
    if (cli_has(cli, "scale") || cli_has(cli, "axes"))
        return cli_fail_usage(cli, "an XML clip is in its rig's own space, so --scale and --axes do not apply");
    snw_error error;
    snw_export_desc desc = {.size = sizeof desc, .report = cli->report};
    desc.rig = relative_path(path, rig, relative, sizeof relative);
    return snw_clip_save_xml(clip, path, &desc, &error) == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

static int save_glb(cli_context *cli, const snw_model *model, const snw_clip *only, const char *path) {
    snw_model_desc contents = *snw_model_data(model);
    if (only) {
        contents.clips = &only;
        contents.clip_count = 1;
    }
    snw_error error;
    snw_model *chosen = snw_model_create(&contents, &error);
    bool saved =
        chosen && snw_model_save_glb(chosen, path, SNW_DESC(snw_export_desc, .report = cli->report), &error) == SNW_OK;
    snw_model_destroy(chosen);
    return saved ? CLI_OK : cli_fail_error(cli, &error);
}

static int save_clip(cli_context *cli, const snw_model *model, const snw_clip *clip, const char *path) {
    if (has_extension(path, ".glb"))
        return save_glb(cli, model, clip, path);
    if (has_extension(path, ".xml"))
        return save_xml(cli, clip, path);
    snw_error error;
    snw_status status = snw_clip_save_bvh(clip, path, SNW_DESC(snw_export_desc, .report = cli->report), &error);
    return status == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

static bool parse_range(const char *text, snw_clip_edit_desc *edit) {
    char *colon;
    double start = strtod(text, &colon), end = 0;
    if (*colon != ':' || !(start >= 0 && start <= SNW_MAX_SECONDS))
        return false;
    if (colon[1] && !(cli_parse_number(colon + 1, &end) && end > start && end <= SNW_MAX_SECONDS))
        return false;
    edit->start = (float)start;
    edit->end = (float)end;
    return true;
}

static int save_edited(cli_context *cli, const snw_model *model, const snw_clip *clip, const char *path) {
    snw_clip_edit_desc edit = {.size = sizeof edit, .name = cli_text(cli, "name")};
    edit.loop_blend = (float)cli_number(cli, "loop", 0);
    if (cli_has(cli, "trim") && !parse_range(cli_text(cli, "trim"), &edit))
        return cli_fail_usage(cli, "--trim takes START:END in seconds, such as 0.5:2");
    snw_error error;
    snw_clip *edited = snw_clip_edit(clip, &edit, &error);
    int status = edited ? save_clip(cli, model, edited, path) : cli_fail_error(cli, &error);
    snw_clip_destroy(edited);
    return status;
}

static int save(cli_context *cli, const snw_model *model, const char *path) {
    const char *wanted = cli_text(cli, "clip");
    bool edits = cli_has(cli, "name") || cli_has(cli, "trim") || cli_has(cli, "loop");
    if (!wanted && !edits && has_extension(path, ".glb"))
        return save_glb(cli, model, NULL, path);
    int32_t index = wanted ? cli_find_clip(cli, model, cli->operands[0], wanted) : SNW_NONE;
    if (wanted && index == SNW_NONE)
        return CLI_BAD_INPUT;
    const snw_clip *clip = wanted ? snw_model_data(model)->clips[index] : snw_model_find_clip(model, NULL);
    if (!clip)
        return cli_fail(cli, "%s: it has no clips", cli->operands[0]);
    if (!wanted && snw_model_data(model)->clip_count > 1)
        snw_report_add(cli->report, SNW_WARNING, "only the first clip is written; choose another with --clip");
    return edits ? save_edited(cli, model, clip, path) : save_clip(cli, model, clip, path);
}

// Whether it is a pack, or the mannequin, whose precision cannot change.
static bool is_cooked(const char *path) {
    char start[64];
    FILE *file = fopen(path, "rb");
    if (!file)
        return true;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return snw_is_pack(start, size);
}

// The output will be compressed again when it is loaded, so this load takes only a tenth of the default precision.
static snw_model *load_finely(cli_context *cli, const char *path) {
    snw_load_desc desc = cli_load_desc(cli), survey = desc;
    if (desc.precision == 0 && !is_cooked(path)) {
        survey.skip_clips = true;
        survey.report = NULL;
        snw_model *rig = cli_load_model(cli, path, &survey);
        if (!rig)
            return NULL;
        desc.precision = snw_skeleton_data(snw_model_data(rig)->skeleton)->extent / 1.8f * 1e-5f;
        snw_model_destroy(rig);
    }
    return cli_load_model(cli, path, &desc);
}

static snw_clip *retarget_from(cli_context *cli, const snw_model *rig, const snw_clip *clip, const char *path,
                               snw_error *error) {
    snw_report *report = snw_report_create(NULL, error);
    snw_retarget_desc desc = {.size = sizeof desc, .report = report, .model = rig};
    snw_clip *bound = report ? snw_clip_retarget(clip, snw_model_data(rig)->skeleton, &desc, error) : NULL;
    for (int32_t i = 0; i < snw_report_count(report); i++) {
        char message[PATH_MAX + sizeof(snw_error)];
        snprintf(message, sizeof message, "%s: %s", path, snw_report_message(report, i));
        snw_report_add(cli->report, snw_report_severity(report, i), message);
    }
    snw_report_destroy(report);
    return bound;
}

// Tools give every export's one take the same name, so such a clip is named after its file.
static snw_clip *bind_clip(cli_context *cli, const snw_model *rig, const snw_clip *clip, const char *path, bool alone) {
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, *dot = strrchr(base, '.');
    char stem[256];
    snprintf(stem, sizeof stem, "%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
    snw_error error;
    snw_clip *bound = retarget_from(cli, rig, clip, path, &error);
    snw_clip *named =
        bound ? snw_clip_edit(bound, SNW_DESC(snw_clip_edit_desc, .name = alone ? stem : NULL), &error) : NULL;
    snw_clip_destroy(bound);
    if (!named)
        cli_fail(cli, "%s onto %s: %s", path, cli->operands[0], error.message);
    return named;
}

// A new model with one more clip, or NULL.
static snw_model *with_clip(cli_context *cli, const snw_model *model, const snw_clip *clip) {
    snw_model_desc contents = *snw_model_data(model);
    const snw_clip **clips = (const snw_clip **)calloc((size_t)contents.clip_count + 1, sizeof(const snw_clip *));
    snw_error error = {SNW_ERROR_MEMORY, "out of memory"};
    for (int32_t i = 0; clips && i <= contents.clip_count; i++)
        clips[i] = i < contents.clip_count ? contents.clips[i] : clip;
    contents.clips = clips;
    contents.clip_count++;
    snw_model *grown = clips ? snw_model_create(&contents, &error) : NULL;
    free((void *)clips);
    if (!grown)
        cli_fail_error(cli, &error);
    return grown;
}

// Replaces `model` with one that also has the file's clips, or with NULL.
static snw_model *add_clip_file(cli_context *cli, snw_model *model, const char *path) {
    snw_model *file = load_finely(cli, path);
    int32_t count = 0;
    for (int32_t i = 0; file && i < snw_model_data(file)->clip_count; i++)
        count += snw_clip_data(snw_model_data(file)->clips[i])->track_count > 0;
    if (count == 0) {
        if (file)
            cli_fail(cli, "%s: it has no clips", path);
        snw_model_destroy(model);
        model = NULL;
    }
    for (int32_t i = 0; model && i < snw_model_data(file)->clip_count; i++) {
        const snw_clip *take = snw_model_data(file)->clips[i];
        if (snw_clip_data(take)->track_count == 0)
            continue;
        snw_clip *clip = bind_clip(cli, model, take, path, count == 1);
        snw_model *grown = clip ? with_clip(cli, model, clip) : NULL;
        snw_clip_destroy(clip);
        snw_model_destroy(model);
        model = grown;
    }
    snw_model_destroy(file);
    return model;
}

static int run(cli_context *cli) {
    const char *path = cli_text(cli, "output");
    if (!path || !(has_extension(path, ".glb") || has_extension(path, ".bvh") || has_extension(path, ".xml")))
        return cli_fail_usage(cli, "convert needs -o with a file that ends in .glb, .bvh or .xml");
    snw_model *model = load_finely(cli, cli->operands[0]);
    for (int i = 1; model && i < cli->operand_count; i++)
        model = add_clip_file(cli, model, cli->operands[i]);
    int status = model ? save(cli, model, path) : CLI_BAD_INPUT;
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {"output", CLI_TEXT, "FILE", "Where to write; it ends in .glb, .bvh or .xml", .letter = 'o'},
    {"clip", CLI_TEXT, "INDEX|NAME", .help = "Write only this clip (default: all for .glb, else the first)"},
    {"name", CLI_TEXT, "NAME", .help = "Rename the clip"},
    {"trim", CLI_TEXT, "START:END", .help = "Keep only these seconds of the clip"},
    {"loop", CLI_NUMBER, "SECONDS", "Ease the clip's end into its start", .low = 0, .high = SNW_MAX_SECONDS},
    {0},
};

const cli_command cli_convert = {
    .name = "convert",
    .operands = "FILE [CLIP_FILE...] -o OUTPUT",
    .summary = "Write a model as glTF, or a clip as BVH or XML",
    .details = "The clips of each CLIP_FILE are retargeted to FILE's rig. A file's only clip takes the file's name.",
    .least_operands = 1,
    .most_operands = SNW_MAX_CLIPS,
    .options = options,
    .loads = true,
    .run = run,
};
