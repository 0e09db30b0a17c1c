// sinew retarget: clips onto other rigs, with a report of how well each fits.
#include "cli/retarget_report.h"

#include "sinew/export.h"

#include <string.h>

// One clip on one rig. Each level of the command fills in its part, and hands a copy to the next.
typedef struct pairing {
    cli_context *cli;
    const char *map;  // the text of --map, or NULL
    bool is_only_one; // so it gets a full report in place of a row
    const char *source_path;
    const snw_model *source;
    const snw_clip *clip;
    const char *rig_path;
    const snw_model *rig;
} pairing;

static snw_retarget_desc retarget_desc(const pairing *p) {
    snw_retarget_desc desc = cli_retarget_desc(p->cli, p->source, p->rig, p->map);
    desc.source_clip = p->clip;
    desc.report = NULL;
    return desc;
}

static int fail_pairing(const pairing *p, const snw_error *error) {
    // The library is given only the map's text, and so cannot name its file.
    if (p->map && strncmp(error->message, "map line", strlen("map line")) == 0)
        return cli_fail(p->cli, "%s onto %s: %s: %s", p->source_path, p->rig_path, cli_text(p->cli, "map"),
                        error->message);
    return cli_fail(p->cli, "%s onto %s: %s", p->source_path, p->rig_path, error->message);
}

// Each says which pair it is about. The joints without a match are left to the report, which lists them all.
static void relay_remarks(const pairing *p, const snw_report *remarks) {
    for (int32_t i = 0; i < snw_report_count(remarks); i++) {
        const char *message = snw_report_message(remarks, i);
        if (!strstr(message, "joints have no match"))
            cli_report(p->cli, snw_report_severity(remarks, i), "%s onto %s: %s", p->source_path, p->rig_path, message);
    }
}

static int measure_result(const pairing *p, const snw_clip *result, retarget_report *report) {
    snw_error error;
    snw_report *remarks = snw_report_create(NULL, &error);
    if (!remarks)
        return fail_pairing(p, &error);
    report->quality.size = sizeof report->quality;
    snw_status status = snw_retargeter_measure(report->retargeter, p->clip, result, &report->quality, remarks, &error);
    relay_remarks(p, remarks);
    snw_report_destroy(remarks);
    return status == SNW_OK ? CLI_OK : fail_pairing(p, &error);
}

static int save_result(const pairing *p, const snw_clip *result, const char *path) {
    if (cli_check_output(p->cli, path) != CLI_OK)
        return CLI_BAD_INPUT;
    snw_model_desc contents = *snw_model_data(p->rig);
    contents.clips = &result;
    contents.clip_count = 1;
    snw_error error;
    snw_model *model = snw_model_create(&contents, &error);
    if (!model)
        return fail_pairing(p, &error);
    int status = cli_save_glb(p->cli, model, p->rig_path, 0, path);
    snw_model_destroy(model);
    return status;
}

static int bake(const pairing *p, snw_retargeter *retargeter, retarget_report *report) {
    snw_error error;
    snw_clip *result = snw_retargeter_bake(retargeter, p->clip, &error);
    if (!result)
        return fail_pairing(p, &error);
    int status = measure_result(p, result, report);
    if (status == CLI_OK && cli_has(p->cli, "output"))
        status = save_result(p, result, cli_text(p->cli, "output"));
    snw_clip_destroy(result);
    return status;
}

static int run_retargeter(const pairing *p, snw_retargeter *retargeter) {
    retarget_report report = {
        .source_path = p->source_path, .rig_path = p->rig_path, .clip = p->clip, .retargeter = retargeter};
    if (cli_has(p->cli, "print-map")) {
        retarget_print_map(&report);
        return CLI_OK;
    }
    if (bake(p, retargeter, &report) != CLI_OK)
        return CLI_BAD_INPUT;
    if (cli_has(p->cli, "json"))
        return retarget_print_json(p->cli, &report);
    if (p->is_only_one)
        retarget_print_full(&report);
    else
        retarget_print_row(&report);
    return CLI_OK;
}

static snw_retargeter *create_retargeter(const pairing *p, const snw_retarget_desc *desc, snw_error *error) {
    return snw_retargeter_create(snw_clip_data(p->clip)->skeleton, snw_model_data(p->rig)->skeleton, desc, error);
}

// What was found is the best start for the map that the rigs need.
static void print_draft_map(const pairing *p) {
    snw_retarget_desc desc = retarget_desc(p);
    desc.accept_misfit = true;
    snw_retargeter *draft = create_retargeter(p, &desc, NULL);
    if (draft)
        retarget_print_map(&(retarget_report){.retargeter = draft});
    snw_retargeter_destroy(draft);
}

static int run_pairing(const pairing *p) {
    snw_error error;
    snw_retarget_desc desc = retarget_desc(p);
    desc.report = snw_report_create(NULL, &error);
    snw_retargeter *retargeter = desc.report ? create_retargeter(p, &desc, &error) : NULL;
    relay_remarks(p, desc.report);
    snw_report_destroy(desc.report);
    if (!retargeter && cli_has(p->cli, "print-map"))
        print_draft_map(p);
    if (!retargeter)
        return fail_pairing(p, &error);
    int status = run_retargeter(p, retargeter);
    snw_retargeter_destroy(retargeter);
    return status;
}

// A rig that fails does not stop the others.
static int run_rigs(pairing p) {
    snw_load_desc desc = cli_load_desc(p.cli);
    desc.skip_clips = true;
    int status = CLI_OK;
    for (const cli_argument *onto = NULL; (onto = cli_next_argument(p.cli, "onto", onto));) {
        snw_model *rig = cli_load_model(p.cli, onto->text, &desc);
        p.rig = rig;
        p.rig_path = onto->text;
        if (!rig || run_pairing(&p) != CLI_OK)
            status = CLI_BAD_INPUT;
        snw_model_destroy(rig);
    }
    return status;
}

static int run_mirrored(pairing p) {
    snw_error error;
    snw_clip *mirrored = NULL;
    if (snw_skeleton_check_mirror(snw_clip_data(p.clip)->skeleton, p.cli->report, &error) == SNW_OK)
        mirrored = snw_clip_mirror(p.clip, &error);
    if (!mirrored)
        return cli_fail(p.cli, "%s: %s", p.source_path, error.message);
    p.clip = mirrored;
    int status = run_rigs(p);
    snw_clip_destroy(mirrored);
    return status;
}

// If there is no such clip, this says so and returns NULL.
static const snw_clip *choose_clip(cli_context *cli, const snw_model *model, const char *path) {
    const snw_model_desc *data = snw_model_data(model);
    if (data->clip_count == 0) {
        cli_fail(cli, "%s: it has no clips", path);
        return NULL;
    }
    // Among several files, --clip is for those that have a choice.
    bool ignores_choice = cli->operand_count > 1 && cli_count_moving_clips(model) <= 1;
    if (!cli_has(cli, "clip") || ignores_choice)
        return snw_model_find_clip(model, NULL);
    int32_t index = cli_find_clip(cli, model, path, cli_text(cli, "clip"));
    return index != SNW_NONE ? data->clips[index] : NULL;
}

static int run_file(pairing p) {
    snw_model *model = cli_load_model(p.cli, p.source_path, NULL);
    if (!model)
        return CLI_BAD_INPUT;
    int status = CLI_BAD_INPUT;
    p.source = model;
    p.clip = choose_clip(p.cli, model, p.source_path);
    if (p.clip)
        status = cli_has(p.cli, "mirror") ? run_mirrored(p) : run_rigs(p);
    snw_model_destroy(model);
    return status;
}

static bool names_glb(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (strcmp(extension, ".glb") == 0 || strcmp(extension, ".vrm") == 0);
}

static bool has_one_pairing(const cli_context *cli) {
    return cli->operand_count == 1 && cli_count_arguments(cli, "onto") == 1;
}

static int check_usage(cli_context *cli) {
    const char *output = cli_text(cli, "output");
    bool prints_map = cli_has(cli, "print-map");
    if (!cli_has(cli, "onto"))
        return cli_fail_usage(cli, "retarget needs --onto, with the rig to play the clip on");
    if (output && (!names_glb(output) || prints_map))
        return cli_fail_usage(cli, "-o takes a file that ends in .glb or .vrm, and does not go with --print-map");
    if ((output || prints_map) && !has_one_pairing(cli))
        return cli_fail_usage(cli, "-o and --print-map take one FILE and one --onto");
    return CLI_OK;
}

static int run(cli_context *cli) {
    int status = check_usage(cli);
    if (status != CLI_OK)
        return status;
    char *map = NULL;
    if (cli_has(cli, "map")) {
        map = cli_load_text(cli, cli_text(cli, "map"), CLI_INSIDE_ROOT);
        if (!map)
            return CLI_BAD_INPUT;
    }
    pairing p = {.cli = cli, .map = map, .is_only_one = has_one_pairing(cli)};
    if (!p.is_only_one && !cli_has(cli, "json"))
        retarget_print_heading();
    for (int i = 0; i < cli->operand_count; i++) {
        p.source_path = cli->operands[i];
        if (run_file(p) != CLI_OK)
            status = CLI_BAD_INPUT;
    }
    snw_text_destroy(map, NULL);
    return status;
}

static const cli_option options[] = {
    {.name = "onto", .type = CLI_TEXT, .value = "RIG", .help = "The model to play the clip on; may be repeated"},
    {.name = "clip",
     .type = CLI_TEXT,
     .value = "INDEX|NAME",
     .help = "The clip, in each FILE that has several (default: the first)"},
    {.name = "output",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Write the rig with the new clip, as .glb",
     .letter = 'o'},
    {.name = "map",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Lines of \"ROLE: SOURCE -> TARGET\" that override the automatic map"},
    {.name = "print-map", .type = CLI_FLAG, .help = "Print only the map, to edit and give back"},
    {.name = "mirror", .type = CLI_FLAG, .help = "Exchange the clip's left and right first"},
    {.name = "contacts",
     .type = CLI_TEXT,
     .value = "auto|keep|ignore",
     .help = "Whether feet, hands and body keep their contacts (default: unless on its own rig)"},
    CLI_SOURCE_AXIS_OPTIONS,
    {.name = "json", .type = CLI_FLAG, .help = "Print a line of JSON for each pair"},
    {0},
};

const cli_command cli_retarget = {
    .name = "retarget",
    .operands = "FILE... --onto RIG",
    .summary = "Play a clip on another rig, and report how well it fits",
    .details = "With several files or rigs it prints a table, with a row for each pair.",
    .least_operands = 1,
    .most_operands = 1000,
    .options = options,
    .loads = true,
    .run = run,
};
