#include "cli/gather.h"

#include "cli/clip_options.h"
#include "common/paths.h"
#include "io/platform/program.h"

#include "sinew/clip_edit.h"
#include "sinew/pack.h"
#include "sinew/retarget.h"
#include "sinew/tasks.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 256 };

// Whether it is a pack, or the mannequin, whose precision cannot change.
static bool is_cooked(const char *path) {
    cli_file_start start = cli_read_start(path);
    return start.size == 0 || snw_is_pack(start.bytes, start.size);
}

snw_model *cli_load_finely(cli_context *cli, const char *path, snw_load_desc desc, snw_error *error) {
    if (desc.precision == 0 && !is_cooked(path)) {
        // The default depends on the rig's size, which takes a load of its own to learn.
        snw_load_desc survey = desc;
        survey.skip_clips = true;
        survey.report = NULL;
        snw_model *rig = cli_open_model(cli, path, &survey, error);
        if (!rig)
            return NULL;
        desc.precision = snw_skeleton_data(snw_model_data(rig)->skeleton)->extent / 1.8f * 1e-5f;
        snw_model_destroy(rig);
    }
    return cli_open_model(cli, path, &desc, error);
}

// The work on one source, which touches nothing that another's does.
typedef struct file_job {
    clip_source *source;
    const snw_model *rig;
    const char *rig_path;
    const snw_model *file; // the source, once it is loaded
    char *map;             // its text, or NULL
    gathered_file *out;
} file_job;

// A clip that is not `is_chosen` only comes along, so the edits are not for it.
static bool take_clip(const file_job *job, const snw_clip *clip, const char *name, bool is_chosen) {
    cli_context *cli = &job->source->cli;
    snw_retarget_desc desc = cli_retarget_desc(cli, job->file, job->rig, job->map);
    snw_error cause;
    snw_clip *retargeted = snw_clip_retarget(clip, snw_model_data(job->rig)->skeleton, &desc, &cause);
    if (!retargeted)
        return cli_set_error(&job->out->error, "%s onto %s: %s", job->source->path, job->rig_path, cause.message);
    snw_clip *edited = is_chosen ? cli_edit_clip(cli, retargeted, clip, name, &cause) : snw_clip_retain(retargeted);
    snw_clip_destroy(retargeted);
    if (!edited)
        return cli_set_error(&job->out->error, "%s: %s", job->source->path, cause.message);
    job->out->clips[job->out->clip_count++] = edited;
    return true;
}

static void copy_file_stem(const char *path, char out[NAME_BYTES]) {
    const char *name = cli_file_name(path);
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    snprintf(out, NAME_BYTES, "%.*s", (int)length, name);
}

// Tools give every export's one take the same name, so a file's only clip is named after the file.
static bool take_all_clips(const file_job *job, const snw_model *file) {
    const snw_model_desc *data = snw_model_data(file);
    int32_t moving_count = 0;
    for (int32_t i = 0; i < data->clip_count; i++)
        moving_count += cli_content_of(data->clips[i]) == CLI_MOTION;
    bool has_one = moving_count == 1 || cli_count_moving_clips(file) == 1;
    if (!has_one && cli_count_moving_clips(file) > 1 && cli_has(&job->source->cli, "name"))
        return cli_set_error(&job->out->error, "%s: it has several clips, so choose one for --name with --clip",
                             job->source->path);
    char stem[NAME_BYTES];
    copy_file_stem(job->source->path, stem);
    const snw_clip *only = has_one ? cli_main_clip(file) : NULL;
    for (int32_t i = 0; i < data->clip_count; i++) {
        const snw_clip *clip = data->clips[i];
        bool is_empty_take = only && clip != only && cli_content_of(clip) == CLI_ONLY_REST;
        if (snw_clip_data(clip)->track_count == 0 || is_empty_take)
            continue;
        if (!take_clip(job, clip, clip == only ? stem : NULL, !only || clip == only))
            return false;
    }
    if (job->out->clip_count == 0 && !job->source->is_found)
        return cli_set_error(&job->out->error, "%s: it has no clips", job->source->path);
    return true;
}

static bool take_clips(const file_job *job, const snw_model *file) {
    cli_context *cli = &job->source->cli;
    const snw_model_desc *data = snw_model_data(file);
    job->out->clips = (snw_clip **)calloc((size_t)data->clip_count + 1, sizeof(snw_clip *));
    if (!job->out->clips)
        return cli_set_error(&job->out->error, "%s: out of memory", job->source->path);
    if (!cli_has(cli, "clip"))
        return take_all_clips(job, file);
    int32_t index = cli_look_for_clip(cli, file, job->source->path, cli_text(cli, "clip"), &job->out->error);
    return index != SNW_NONE && take_clip(job, data->clips[index], NULL, true);
}

static void drop_clips(gathered_file *file) {
    for (int32_t i = 0; i < file->clip_count; i++)
        snw_clip_destroy(file->clips[i]);
    file->clip_count = 0;
}

static void gather_file(file_job job) {
    cli_context *cli = &job.source->cli;
    snw_load_desc desc = cli_load_desc(cli);
    desc.scale = (float)cli_number(cli, "clip-scale", desc.scale);
    snw_error *error = &job.out->error;
    if (cli_has(cli, "map")) {
        job.map = snw_text_load(cli_text(cli, "map"), &desc, error);
        if (!job.map)
            return;
    }
    snw_model *file = cli_load_finely(cli, job.source->path, desc, error);
    job.file = file;
    if (file && take_clips(&job, file))
        error->status = SNW_OK;
    else
        drop_clips(job.out);
    snw_model_destroy(file);
    snw_text_destroy(job.map, NULL);
}

typedef struct gather_run {
    cli_context *cli;
    const snw_model *rig;
    const char *rig_path;
    gathering *out;
    int32_t done_count; // under the program's lock, as is `cli`
} gather_run;

static void run_task(void *context, int32_t index) {
    gather_run *run = context;
    const clip_sources *sources = run->out->sources;
    gather_file((file_job){
        .source = &sources->items[index], .rig = run->rig, .rig_path = run->rig_path, .out = &run->out->files[index]});
    snw_program_lock();
    run->done_count++;
    char stage[64];
    snprintf(stage, sizeof stage, "file %d of %d", run->done_count, sources->count);
    cli_progress(run->cli, stage, (float)run->done_count / (float)sources->count);
    snw_program_unlock();
}

// Each message names its file, as a load's do already.
static void pass_on_messages(cli_context *cli, const clip_source *source, const gathered_file *file) {
    const snw_report *report = source->cli.report;
    for (int32_t i = 0; i < snw_report_count(report); i++) {
        const char *message = snw_report_message(report, i);
        if (strncmp(message, source->path, strlen(source->path)) == 0)
            snw_report_add(cli->report, snw_report_severity(report, i), message);
        else
            cli_report(cli, snw_report_severity(report, i), "%s: %s", source->path, message);
    }
    for (int32_t i = 0; i < source->cli.input_count; i++)
        cli_note_input(cli, source->cli.inputs[i]);
    cli->has_lost_inputs |= source->cli.has_lost_inputs;
    if (file->error.status != SNW_OK)
        cli_fail_error(cli, &file->error);
}

static bool is_name_taken(const snw_model *rig, const gathering *g, const snw_clip *clip, const char *name) {
    if (snw_model_find_clip(rig, name))
        return true;
    for (int32_t f = 0; f < g->sources->count; f++) {
        for (int32_t i = 0; i < g->files[f].clip_count; i++) {
            if (g->files[f].clips[i] == clip)
                return false;
            if (strcmp(snw_clip_data(g->files[f].clips[i])->name, name) == 0)
                return true;
        }
    }
    return false;
}

// Two folders may each have a "walk.fbx". The second's clip becomes "walk_2".
static int make_name_unique(cli_context *cli, const snw_model *rig, const gathering *g, snw_clip **clip) {
    const char *wanted = snw_clip_data(*clip)->name;
    if (!is_name_taken(rig, g, *clip, wanted))
        return CLI_OK;
    char name[NAME_BYTES + 16];
    int32_t number = 2;
    do
        snprintf(name, sizeof name, "%.*s_%d", NAME_BYTES, wanted, number++);
    while (is_name_taken(rig, g, *clip, name));
    snw_error error;
    snw_clip *renamed = snw_clip_edit(*clip, SNW_DESC(snw_clip_edit_desc, .name = name), &error);
    if (!renamed)
        return cli_fail_error(cli, &error);
    cli_report(cli, SNW_WARNING, "a clip is already named \"%s\", so the next is \"%s\"", wanted, name);
    snw_clip_destroy(*clip);
    *clip = renamed;
    return CLI_OK;
}

static int32_t choose_thread_count(const cli_context *cli, int32_t file_count) {
    int32_t count = cli_integer(cli, "threads", snw_program_core_count());
    if (count > SNW_MAX_WORKERS)
        count = SNW_MAX_WORKERS;
    return count < file_count ? count : file_count;
}

int cli_gather(cli_context *cli, const snw_model *rig, const char *rig_path, const clip_sources *sources,
               gathering *out) {
    *out = (gathering){.sources = sources, .files = calloc((size_t)sources->count + 1, sizeof *out->files)};
    if (!out->files)
        return cli_fail_memory(cli);
    if (sources->count == 0)
        return CLI_OK;
    snw_error error;
    snw_pool *pool = snw_pool_create(choose_thread_count(cli, sources->count), NULL, &error);
    if (!pool)
        return cli_fail_error(cli, &error);
    snw_pool_run(pool, run_task, &(gather_run){.cli = cli, .rig = rig, .rig_path = rig_path, .out = out},
                 sources->count);
    snw_pool_destroy(pool);
    for (int32_t f = 0; f < sources->count; f++) {
        gathered_file *file = &out->files[f];
        pass_on_messages(cli, &sources->items[f], file);
        out->failed_count += file->error.status != SNW_OK;
        out->clip_count += file->clip_count;
        for (int32_t i = 0; i < file->clip_count && !sources->items[f].is_named; i++)
            if (make_name_unique(cli, rig, out, &file->clips[i]) != CLI_OK)
                return CLI_BAD_INPUT;
    }
    return CLI_OK;
}

snw_model *cli_merge_gathered(cli_context *cli, const snw_model *rig, const gathering *gathered) {
    snw_model_desc contents = *snw_model_data(rig);
    size_t count = (size_t)contents.clip_count + (size_t)gathered->clip_count;
    const snw_clip **clips = (const snw_clip **)calloc(count + 1, sizeof(const snw_clip *));
    if (!clips) {
        cli_fail_memory(cli);
        return NULL;
    }
    for (int32_t i = 0; i < contents.clip_count; i++)
        clips[i] = contents.clips[i];
    for (int32_t f = 0; f < gathered->sources->count; f++)
        for (int32_t i = 0; i < gathered->files[f].clip_count; i++)
            clips[contents.clip_count++] = gathered->files[f].clips[i];
    contents.clips = clips;
    snw_error error;
    snw_model *merged = snw_model_create(&contents, &error);
    free((void *)clips);
    if (!merged)
        cli_fail_error(cli, &error);
    return merged;
}

static int32_t count_warnings(const snw_report *report) {
    int32_t count = 0;
    for (int32_t i = 0; i < snw_report_count(report); i++)
        count += snw_report_severity(report, i) != SNW_NOTE;
    return count;
}

static void print_row(const char *result, const snw_clip *clip, const char *path) {
    enum { NAME_COLUMNS = 24 };
    const char *name = clip ? snw_clip_data(clip)->name : "";
    if (clip)
        printf("%-8s%8.2f  ", result, (double)snw_clip_data(clip)->duration);
    else
        printf("%-18s", result);
    cli_print_text(stdout, name);
    printf("%*s  ", strlen(name) < NAME_COLUMNS ? NAME_COLUMNS - (int)strlen(name) : 0, "");
    cli_print_text(stdout, path);
    putchar('\n');
}

void cli_print_gathered(const gathering *gathered) {
    printf("%-8s%8s  %-24s  %s\n", "result", "seconds", "clip", "file");
    for (int32_t f = 0; f < gathered->sources->count; f++) {
        const gathered_file *file = &gathered->files[f];
        const clip_source *source = &gathered->sources->items[f];
        if (file->clip_count == 0)
            print_row(file->error.status != SNW_OK ? "FAILED" : "no clips", NULL, source->path);
        for (int32_t i = 0; i < file->clip_count; i++)
            print_row(count_warnings(source->cli.report) > 0 ? "warned" : "ok", file->clips[i], source->path);
    }
    printf("clips %d, files %d, failed %d\n", gathered->clip_count, gathered->sources->count, gathered->failed_count);
}

void cli_free_gathering(gathering *gathered) {
    for (int32_t f = 0; gathered->files && f < gathered->sources->count; f++) {
        drop_clips(&gathered->files[f]);
        free((void *)gathered->files[f].clips);
    }
    free(gathered->files);
    *gathered = (gathering){0};
}
