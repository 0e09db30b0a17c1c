// sinew convert: a model to glTF, or one of its clips to BVH or XML.
#include "common/cli.h"
#include "common/paths.h"

#include "io/platform/system.h"
#include "sinew/clip_edit.h"
#include "sinew/export.h"
#include "sinew/keyframes.h"
#include "sinew/limits.h"
#include "sinew/pack.h"
#include "sinew/retarget.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int save_xml(cli_context *cli, const snw_clip *clip, const char *path) {
    const char *rig = cli_has(cli, "rig") ? cli_text(cli, "rig") : cli->operands[0];
    if (cli_has_extension(rig, ".xml"))
        return cli_fail_usage(cli, "give --rig, to say which model the new XML clip is for");
    if (cli_has(cli, "scale") || cli_has(cli, "axes"))
        return cli_fail_usage(cli, "an XML clip is in its rig's own space, so --scale and --axes do not apply");
    snw_error error;
    char *relative_rig = cli_relative_path(path, rig);
    snw_export_desc desc = {.size = sizeof desc, .report = cli->report, .rig = relative_rig};
    snw_status status = snw_clip_save_xml(clip, path, &desc, &error);
    bool names_rig = relative_rig != NULL;
    free(relative_rig);
    if (status != SNW_OK)
        return cli_fail_error(cli, &error);
    if (!names_rig) {
        char message[2 * sizeof(snw_error)];
        snprintf(message, sizeof message,
                 "%s: it names no rig, as \"%s\" is not a file; convert that to a .glb, and open the clip with --rig",
                 path, rig);
        snw_report_add(cli->report, SNW_WARNING, message);
    }
    return CLI_OK;
}

// With every clip of the model, unless `only` is given.
static int save_glb(cli_context *cli, const snw_model *model, const snw_clip *only, const char *path) {
    snw_model_desc contents = *snw_model_data(model);
    if (only) {
        contents.clips = &only;
        contents.clip_count = 1;
    }
    snw_error error;
    snw_model *chosen = snw_model_create(&contents, &error);
    if (!chosen)
        return cli_fail_error(cli, &error);
    snw_status status = snw_model_save_glb(chosen, path, SNW_DESC(snw_export_desc, .report = cli->report), &error);
    snw_model_destroy(chosen);
    return status == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

static int save_clip(cli_context *cli, const snw_model *model, const snw_clip *clip, const char *path) {
    if (cli_has_extension(path, ".glb"))
        return save_glb(cli, model, clip, path);
    if (cli_has_extension(path, ".xml"))
        return save_xml(cli, clip, path);
    snw_error error;
    snw_status status = snw_clip_save_bvh(clip, path, SNW_DESC(snw_export_desc, .report = cli->report), &error);
    return status == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

// "START:END", where a missing START is the clip's start and a missing END its end.
static bool parse_range(const char *text, snw_clip_edit_desc *edit) {
    char *colon;
    double start = strtod(text, &colon);
    bool start_is_valid = start >= 0 && start <= SNW_MAX_SECONDS;
    if (*colon != ':' || !start_is_valid)
        return false;
    edit->start = (float)start;
    if (colon[1] == '\0')
        return true;
    double end;
    if (!cli_parse_number(colon + 1, &end) || end <= start || end > SNW_MAX_SECONDS)
        return false;
    edit->end = (float)end;
    return true;
}

static void warn_of_long_trim(cli_context *cli, const snw_clip *clip, float end) {
    const float rounding = 0.005f; // of a length that was typed with two decimals
    float duration = snw_clip_data(clip)->duration;
    if (end <= duration + rounding)
        return;
    char message[160];
    snprintf(message, sizeof message, "--trim ends at %g s, but the clip lasts %g s; a trim is in seconds, not frames",
             (double)end, (double)duration);
    snw_report_add(cli->report, SNW_WARNING, message);
}

static int save_edited(cli_context *cli, const snw_model *model, const snw_clip *clip, const char *path) {
    snw_clip_edit_desc edit = {.size = sizeof edit, .name = cli_text(cli, "name")};
    edit.loop_blend = (float)cli_number(cli, "loop", 0);
    if (cli_has(cli, "trim") && !parse_range(cli_text(cli, "trim"), &edit))
        return cli_fail_usage(cli, "--trim takes START:END in seconds, such as 0.5:2");
    snw_error error;
    snw_clip *edited = snw_clip_edit(clip, &edit, &error);
    if (!edited)
        return cli_fail_error(cli, &error);
    warn_of_long_trim(cli, clip, edit.end);
    int status = save_clip(cli, model, edited, path);
    snw_clip_destroy(edited);
    return status;
}

// If there is no such clip, this says so and returns NULL.
static const snw_clip *choose_clip(cli_context *cli, const snw_model *model) {
    const snw_model_desc *data = snw_model_data(model);
    if (cli_has(cli, "clip")) {
        int32_t index = cli_find_clip(cli, model, cli->operands[0], cli_text(cli, "clip"));
        return index != SNW_NONE ? data->clips[index] : NULL;
    }
    if (data->clip_count == 0) {
        cli_fail(cli, "%s: it has no clips", cli->operands[0]);
        return NULL;
    }
    if (data->clip_count > 1)
        snw_report_add(cli->report, SNW_WARNING, "only the first clip is written; choose another with --clip");
    return snw_model_find_clip(model, NULL);
}

static int save(cli_context *cli, const snw_model *model, const char *path) {
    bool edits = cli_has(cli, "name") || cli_has(cli, "trim") || cli_has(cli, "loop");
    bool wants_one_clip = edits || cli_has(cli, "clip");
    if (!wants_one_clip && cli_has_extension(path, ".glb"))
        return save_glb(cli, model, NULL, path);
    const snw_clip *clip = choose_clip(cli, model);
    if (!clip)
        return CLI_BAD_INPUT;
    return edits ? save_edited(cli, model, clip, path) : save_clip(cli, model, clip, path);
}

// Whether it is a pack, or the mannequin, whose precision cannot change.
static bool is_cooked(const char *path) {
    cli_file_start start = cli_read_start(path);
    return start.size == 0 || snw_is_pack(start.bytes, start.size);
}

// Of the formats that a model can be in, only BVH has a line that begins so.
static bool has_hierarchy_line(const char *text) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        if (cli_begins_with_word(line, "HIERARCHY"))
            return true;
    }
    return false;
}

// Whether a model is in the format that a path asks for. Its name may mislead, or be a link's, so its bytes decide.
static bool has_format_of(cli_context *cli, const char *model, const char *path) {
    cli_file_start start = cli_read_start(model);
    if (cli_has_extension(path, ".glb"))
        return memcmp(start.bytes, "glTF", 4) == 0;
    snw_load_desc desc = cli_load_desc(cli);
    desc.report = NULL;
    if (cli_has_extension(path, ".xml")) {
        snw_keyframes *keyframes = snw_keyframes_load(model, &desc, NULL);
        bool is_xml = keyframes != NULL;
        snw_keyframes_destroy(keyframes);
        return is_xml;
    }
    char *text = snw_text_load(model, &desc, NULL);
    bool is_bvh = text && has_hierarchy_line(text);
    snw_text_destroy(text, NULL);
    return is_bvh;
}

static int check_output(cli_context *cli, const char *path) {
    const char *model = cli->operands[0];
    if (cli_is_same_file(path, model) && has_format_of(cli, model, path))
        return CLI_OK;
    return cli_check_output(cli, path);
}

// The output will be compressed again when it is loaded, so this load takes only a tenth of the default precision.
static snw_model *load_finely(cli_context *cli, const char *path) {
    snw_load_desc desc = cli_load_desc(cli);
    if (desc.precision == 0 && !is_cooked(path)) {
        // The default depends on the rig's size, which takes a load of its own to learn.
        snw_load_desc survey = desc;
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

// Its warnings name the file that the clip came from.
static snw_clip *retarget_from(cli_context *cli, const snw_model *rig, const snw_clip *clip, const char *path,
                               snw_error *error) {
    snw_report *report = snw_report_create(NULL, error);
    if (!report)
        return NULL;
    snw_retarget_desc desc = {.size = sizeof desc, .report = report, .model = rig};
    snw_clip *retargeted = snw_clip_retarget(clip, snw_model_data(rig)->skeleton, &desc, error);
    for (int32_t i = 0; i < snw_report_count(report); i++) {
        char message[SNW_PATH_CAPACITY + sizeof(snw_error)];
        snprintf(message, sizeof message, "%s: %s", path, snw_report_message(report, i));
        snw_report_add(cli->report, snw_report_severity(report, i), message);
    }
    snw_report_destroy(report);
    return retargeted;
}

// A new model with one more clip, or NULL.
static snw_model *with_clip(cli_context *cli, const snw_model *model, const snw_clip *clip) {
    snw_model_desc contents = *snw_model_data(model);
    const snw_clip **clips = (const snw_clip **)calloc((size_t)contents.clip_count + 1, sizeof(const snw_clip *));
    if (!clips) {
        cli_fail_memory(cli);
        return NULL;
    }
    for (int32_t i = 0; i < contents.clip_count; i++)
        clips[i] = contents.clips[i];
    clips[contents.clip_count++] = clip;
    contents.clips = clips;
    snw_error error;
    snw_model *grown = snw_model_create(&contents, &error);
    free((void *)clips);
    if (!grown)
        cli_fail_error(cli, &error);
    return grown;
}

// Replaces `*model` with one that also has the clip, retargeted. A NULL `name` keeps the clip's own.
static int add_clip(cli_context *cli, snw_model **model, const snw_clip *clip, const char *path, const char *name) {
    snw_error error;
    snw_clip *retargeted = retarget_from(cli, *model, clip, path, &error);
    snw_clip *named = NULL;
    if (retargeted)
        named = snw_clip_edit(retargeted, SNW_DESC(snw_clip_edit_desc, .name = name), &error);
    snw_clip_destroy(retargeted);
    if (!named)
        return cli_fail(cli, "%s onto %s: %s", path, cli->operands[0], error.message);
    snw_model *grown = with_clip(cli, *model, named);
    snw_clip_destroy(named);
    if (!grown)
        return CLI_BAD_INPUT;
    snw_model_destroy(*model);
    *model = grown;
    return CLI_OK;
}

static void copy_file_stem(const char *path, char *out, size_t capacity) {
    const char *name = cli_file_name(path);
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    snprintf(out, capacity, "%.*s", (int)length, name);
}

static int add_clips(cli_context *cli, snw_model **model, const snw_model *file, const char *path) {
    int32_t count = cli_count_moving_clips(file);
    if (count == 0)
        return cli_fail(cli, "%s: it has no clips", path);
    // Tools give every export's one take the same name, so such a clip is named after its file.
    char stem[256];
    copy_file_stem(path, stem, sizeof stem);
    const char *name = count == 1 ? stem : NULL;
    const snw_model_desc *data = snw_model_data(file);
    for (int32_t i = 0; i < data->clip_count; i++) {
        if (snw_clip_data(data->clips[i])->track_count == 0)
            continue;
        if (add_clip(cli, model, data->clips[i], path, name) != CLI_OK)
            return CLI_BAD_INPUT;
    }
    return CLI_OK;
}

static int add_clip_file(cli_context *cli, snw_model **model, const char *path) {
    snw_model *file = load_finely(cli, path);
    if (!file)
        return CLI_BAD_INPUT;
    int status = add_clips(cli, model, file, path);
    snw_model_destroy(file);
    return status;
}

static bool can_write(const char *path) {
    return cli_has_extension(path, ".glb") || cli_has_extension(path, ".bvh") || cli_has_extension(path, ".xml");
}

static int run(cli_context *cli) {
    const char *path = cli_text(cli, "output");
    if (!path || !can_write(path))
        return cli_fail_usage(cli, "convert needs -o with a file that ends in .glb, .bvh or .xml");
    snw_model *model = load_finely(cli, cli->operands[0]);
    if (!model)
        return CLI_BAD_INPUT;
    int status = CLI_OK;
    for (int i = 1; status == CLI_OK && i < cli->operand_count; i++)
        status = add_clip_file(cli, &model, cli->operands[i]);
    if (status == CLI_OK)
        status = check_output(cli, path);
    if (status == CLI_OK)
        status = save(cli, model, path);
    snw_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {.name = "output",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Where to write; it ends in .glb, .bvh or .xml",
     .letter = 'o'},
    {.name = "clip",
     .type = CLI_TEXT,
     .value = "INDEX|NAME",
     .help = "Write only this clip (default: all for .glb, else the first)"},
    {.name = "name", .type = CLI_TEXT, .value = "NAME", .help = "Rename the clip"},
    {.name = "trim", .type = CLI_TEXT, .value = "START:END", .help = "Keep only these seconds of the clip"},
    {.name = "loop",
     .type = CLI_NUMBER,
     .value = "SECONDS",
     .help = "Ease the clip's end into its start",
     .low = 0,
     .high = SNW_MAX_SECONDS},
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
