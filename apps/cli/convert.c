// sinew convert: a model to glTF, or one of its clips to BVH or XML.
#include "cli/clip_options.h"
#include "cli/gather.h"
#include "common/paths.h"

#include "sinew/export.h"
#include "sinew/keyframes.h"

#include <stdlib.h>
#include <string.h>

typedef struct conversion {
    cli_context *cli;
    const char *output;
    const char *rig_path;
    snw_model *rig;
    clip_sources sources;
    gathering gathered;
} conversion;

static int save_xml(const conversion *job, const snw_clip *clip) {
    cli_context *cli = job->cli;
    const char *path = job->output;
    const char *rig = cli_has(cli, "rig") ? cli_text(cli, "rig") : job->rig_path;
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
    if (!names_rig)
        cli_report(cli, SNW_WARNING,
                   "%s: it names no rig, as \"%s\" is not a file; convert that to a .glb, and open the clip with --rig",
                   path, rig);
    return CLI_OK;
}

// With every clip of the model, unless `only` is given. The rig's own clips come first in it.
static int save_glb(const conversion *job, const snw_model *model, const snw_clip *only) {
    const snw_model_desc *rig = snw_model_data(job->rig);
    snw_model_desc contents = *snw_model_data(model);
    int32_t own_count = rig->clip_count;
    if (only) {
        contents.clips = &only;
        contents.clip_count = 1;
        own_count = own_count > 0 && rig->clips[0] == only ? 1 : 0;
    }
    snw_error error;
    snw_model *chosen = snw_model_create(&contents, &error);
    if (!chosen)
        return cli_fail_error(job->cli, &error);
    int status = cli_save_glb(job->cli, chosen, job->rig_path, own_count, job->output);
    snw_model_destroy(chosen);
    return status;
}

static bool is_glb_path(const char *path) {
    return cli_has_extension(path, ".glb") || cli_has_extension(path, ".vrm");
}

static int save_clip(const conversion *job, const snw_model *model, const snw_clip *clip) {
    if (is_glb_path(job->output))
        return save_glb(job, model, clip);
    if (cli_has_extension(job->output, ".xml"))
        return save_xml(job, clip);
    snw_error error;
    snw_status status =
        snw_clip_save_bvh(clip, job->output, SNW_DESC(snw_export_desc, .report = job->cli->report), &error);
    return status == SNW_OK ? CLI_OK : cli_fail_error(job->cli, &error);
}

static int save_edited(const conversion *job, const snw_model *model, const snw_clip *clip) {
    snw_error error;
    snw_clip *edited = cli_edit_clip(job->cli, clip, clip, NULL, &error);
    if (!edited)
        return cli_fail(job->cli, "%s: %s", job->rig_path, error.message);
    int status = save_clip(job, model, edited);
    snw_clip_destroy(edited);
    return status;
}

// If there is no such clip, this says so and returns NULL. The clips of other files come after the rig's own.
static const snw_clip *choose_clip(const conversion *job, const snw_model *model) {
    cli_context *cli = job->cli;
    const snw_model_desc *data = snw_model_data(model);
    if (cli_has(cli, "clip")) {
        int32_t index = cli_find_clip(cli, model, job->rig_path, cli_text(cli, "clip"));
        return index != SNW_NONE ? data->clips[index] : NULL;
    }
    if (data->clip_count == 0) {
        cli_fail(cli, "%s: it has no clips", job->rig_path);
        return NULL;
    }
    int32_t added = job->gathered.clip_count;
    const snw_clip *clip = added > 0 ? data->clips[data->clip_count - added] : cli_main_clip(model);
    if ((added > 0 ? added : cli_count_moving_clips(model)) > 1)
        cli_report(cli, SNW_WARNING, "only the first clip, \"%s\", is written; choose another with --clip",
                   snw_clip_data(clip)->name);
    return clip;
}

static int save(const conversion *job, const snw_model *model) {
    cli_context *cli = job->cli;
    // Without --clip, the edits have been made to the clips of the other files.
    bool edits = cli_edits_clip(cli) && (job->sources.count == 0 || cli_has(cli, "clip"));
    if (!edits && !cli_has(cli, "clip") && is_glb_path(job->output))
        return save_glb(job, model, NULL);
    const snw_clip *clip = choose_clip(job, model);
    if (!clip)
        return CLI_BAD_INPUT;
    return edits ? save_edited(job, model, clip) : save_clip(job, model, clip);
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
    if (is_glb_path(path))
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

static int check_output(const conversion *job) {
    if (cli_is_same_file(job->output, job->rig_path) && has_format_of(job->cli, job->rig_path, job->output))
        return CLI_OK;
    return cli_check_output(job->cli, job->output);
}

static int64_t count_vertices(const snw_model *model) {
    int64_t count = 0;
    for (int32_t i = 0; i < snw_model_data(model)->mesh_count; i++)
        count += snw_mesh_data(snw_model_data(model)->meshes[i])->vertex_count;
    return count;
}

// A folder's character is its first file with a mesh on a skeleton. Its clips are taken like any other file's.
static int find_rig(conversion *job) {
    cli_context *cli = job->cli;
    snw_load_desc desc = cli_load_desc(cli);
    desc.skip_clips = true;
    desc.report = NULL;
    for (int32_t i = 0; i < job->sources.count && !job->rig; i++) {
        job->rig_path = job->sources.items[i].path;
        snw_model *model = snw_model_load(job->rig_path, &desc, NULL);
        if (model && count_vertices(model) > 0 && snw_skeleton_data(snw_model_data(model)->skeleton)->bind_count > 1)
            job->rig = model;
        else
            snw_model_destroy(model);
    }
    if (!job->rig)
        return cli_fail(cli, "%s: no file in it has a skinned mesh; name the character before the folder",
                        cli->operands[0]);
    cli_report(cli, SNW_NOTE, "the character is %s; name another before the folder to use that", job->rig_path);
    return CLI_OK;
}

static int load_rig(conversion *job) {
    cli_context *cli = job->cli;
    job->rig_path = cli->operands[0];
    snw_error error;
    job->rig = cli_load_finely(cli, job->rig_path, cli_load_desc(cli), &error);
    cli_print_warnings(cli);
    return job->rig ? CLI_OK : cli_fail_error(cli, &error);
}

static int open_inputs(conversion *job) {
    cli_context *cli = job->cli;
    bool is_folder = cli_is_folder(cli->operands[0]);
    int status = is_folder ? cli_add_sources(cli, cli->operands[0], &job->sources) : load_rig(job);
    if (status == CLI_OK && is_folder)
        status = find_rig(job);
    for (int i = 1; status == CLI_OK && i < cli->operand_count; i++)
        status = cli_add_sources(cli, cli->operands[i], &job->sources);
    if (status == CLI_OK && cli_has(cli, "list"))
        status = cli_add_list(cli, cli_text(cli, "list"), &job->sources);
    if (status == CLI_OK && !is_folder)
        cli_drop_found_source(&job->sources, job->rig_path);
    return status;
}

static int check_usage(const conversion *job) {
    static const cli_option retarget_options[] = {CLI_RETARGET_OPTIONS, {0}};
    cli_context *cli = job->cli;
    for (const cli_option *option = retarget_options; option->name && job->sources.count == 0; option++)
        if (cli_has(cli, option->name))
            return cli_fail_usage(cli, "--%s is for the clips of other files, and there are none", option->name);
    if (cli_has(cli, "name") && !cli_has(cli, "clip") && job->sources.count > 1)
        return cli_fail_usage(cli, "--name is for one clip; choose it with --clip, or name each in a --list");
    return CLI_OK;
}

// The clips that did arrive are written, even if other files failed.
static int gather_and_save(conversion *job) {
    cli_context *cli = job->cli;
    gathering *gathered = &job->gathered;
    if (cli_gather(cli, job->rig, job->rig_path, &job->sources, gathered) != CLI_OK)
        return CLI_BAD_INPUT;
    int status = CLI_BAD_INPUT;
    if (gathered->failed_count == 0 || gathered->clip_count > 0) {
        snw_model *merged = check_output(job) == CLI_OK ? cli_merge_gathered(cli, job->rig, gathered) : NULL;
        if (merged)
            status = save(job, merged);
        snw_model_destroy(merged);
    }
    cli_print_warnings(cli);
    bool is_one_named_file = job->sources.count == 1 && job->sources.items[0].is_named;
    if (job->sources.count > 0 && !is_one_named_file)
        cli_print_gathered(gathered);
    return status == CLI_OK && gathered->failed_count > 0 ? CLI_BAD_INPUT : status;
}

static bool can_write(const char *path) {
    return is_glb_path(path) || cli_has_extension(path, ".bvh") || cli_has_extension(path, ".xml");
}

static int run(cli_context *cli) {
    conversion job = {.cli = cli, .output = cli_text(cli, "output")};
    if (!job.output || !can_write(job.output))
        return cli_fail_usage(cli, "convert needs -o with a file that ends in .glb, .vrm, .bvh or .xml");
    int status = cli_check_edit_options(cli);
    if (status == CLI_OK)
        status = open_inputs(&job);
    if (status == CLI_OK)
        status = check_usage(&job);
    if (status == CLI_OK)
        status = gather_and_save(&job);
    cli_free_gathering(&job.gathered);
    cli_free_sources(&job.sources);
    snw_model_destroy(job.rig);
    return status;
}

static const cli_option options[] = {
    {.name = "output",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Where to write; it ends in .glb, .vrm, .bvh or .xml",
     .letter = 'o'},
    {.name = "list",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "A line for each file of clips, with options of its own"},
    {.name = "clip",
     .type = CLI_TEXT,
     .value = "INDEX|NAME",
     .help = "Write only this clip (default: all for .glb, else the first)"},
    CLI_RETARGET_OPTIONS,
    CLI_EDIT_OPTIONS,
    {.name = "threads",
     .type = CLI_INTEGER,
     .value = "N",
     .help = "How many files to work on at once (default: one for each core)",
     .low = 1,
     .high = SNW_MAX_WORKERS},
    {0},
};

const cli_command cli_convert = {
    .name = "convert",
    .operands = "FILE|FOLDER [CLIPS...] -o OUTPUT",
    .summary = "Write a model as glTF, or a clip as BVH or XML",
    .details =
        "CLIPS are files or folders. Their clips are retargeted to FILE's rig, and then edited as the options say.\n"
        "A file's only clip takes the file's name. A first FOLDER also gives the character.",
    .least_operands = 1,
    .most_operands = SNW_MAX_CLIPS,
    .options = options,
    .loads = true,
    .run = run,
};
