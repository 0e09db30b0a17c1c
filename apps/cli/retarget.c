// sinew retarget: clips onto other rigs, with a report of how well each fits.
#include "cli/retarget.h"

#include "common/cli.h"
#include "common/json.h"

#include "sinew/export.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MAP_BYTES = 1 << 22 };

// One clip on one rig.
typedef struct pairing {
    cli_context *cli;
    const char *map; // the text of --map, or NULL
    bool alone;      // it is the only one, and gets a full report in place of a row
    const char *source_path, *rig_path;
    const snw_clip *clip;
    const snw_model *rig;
    snw_retargeter *retargeter;
    snw_clip *result;
    cli_retarget_quality quality;
} pairing;

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static double centimetres(float length) {
    return (double)length * 100;
}

static double percent_of_leg(const pairing *p, float length) {
    return p->quality.leg_length > 0 ? (double)(length / p->quality.leg_length) * 100 : 0;
}

static const snw_skeleton_desc *source_skeleton(const pairing *p) {
    return snw_skeleton_data(snw_clip_data(p->clip)->skeleton);
}

static void write_feet(const pairing *p, cli_json *json) {
    const cli_retarget_quality *q = &p->quality;
    cli_json_integer(json, "contacts", q->contact_count);
    cli_json_number(json, "leg_cm", centimetres(q->leg_length));
    cli_json_number(json, "slide_cm", centimetres(q->slide));
    cli_json_number(json, "source_slide_cm", centimetres(q->source_slide));
    cli_json_number(json, "added_slide_percent", percent_of_leg(p, q->added_slide));
    cli_json_number(json, "penetration_cm", centimetres(q->sink));
    cli_json_number(json, "penetration_percent", percent_of_leg(p, q->sink));
    if (q->has_mesh)
        cli_json_number(json, "sole_penetration_cm", centimetres(q->mesh_sink));
}

static void write_json(const pairing *p) {
    cli_json json = {.out = stdout};
    cli_json_begin_object(&json, NULL);
    cli_json_string(&json, "file", p->source_path);
    cli_json_string(&json, "clip", snw_clip_data(p->clip)->name);
    cli_json_string(&json, "onto", p->rig_path);
    cli_json_string(&json, "map", snw_retargeter_map(p->retargeter));
    cli_json_begin_array(&json, "unmatched");
    for (int32_t j = 0; j < source_skeleton(p)->joint_count; j++)
        if (snw_retargeter_target_joint(p->retargeter, j) == SNW_NONE)
            cli_json_string(&json, NULL, source_skeleton(p)->joints[j].name);
    cli_json_end_array(&json);
    if (p->quality.has_limbs)
        cli_json_number(&json, "limb_degrees", p->quality.limb_degrees);
    if (p->quality.has_feet)
        write_feet(p, &json);
    cli_json_end_object(&json);
}

static void print_map(const pairing *p) {
    for (const char *c = snw_retargeter_map(p->retargeter); *c; c++)
        putchar((unsigned char)*c < ' ' && *c != '\n' ? '?' : *c);
}

static void print_report(const pairing *p) {
    const cli_retarget_quality *q = &p->quality;
    print_map(p);
    fputs("\nunmatched:", stdout);
    int32_t count = 0;
    for (int32_t j = 0; j < source_skeleton(p)->joint_count; j++) {
        if (snw_retargeter_target_joint(p->retargeter, j) == SNW_NONE) {
            fputs(count++ ? ", " : " ", stdout);
            cli_print_text(stdout, source_skeleton(p)->joints[j].name);
        }
    }
    puts(count ? "" : " none");
    if (q->has_limbs)
        printf("limbs: within %.2f degrees of the source's, before IK\n", q->limb_degrees);
    if (q->has_feet)
        printf("slide: %.2f cm in the worst of %d contacts; %.2f cm in the source; at most %.2f%% of a leg more\n"
               "penetration: %.2f cm, or %.2f%% of a leg\n",
               centimetres(q->slide), q->contact_count, centimetres(q->source_slide), percent_of_leg(p, q->added_slide),
               centimetres(q->sink), percent_of_leg(p, q->sink));
    if (q->has_mesh)
        printf("sole penetration: %.2f cm\n", centimetres(q->mesh_sink));
}

static void print_heading(void) {
    printf("%-20s %-24s %6s %8s %8s %9s %7s %7s %6s %7s\n", "file", "onto", "limb", "contacts", "slide cm", "source cm",
           "added %", "sink cm", "sink %", "sole cm");
}

static void print_row(const pairing *p) {
    const cli_retarget_quality *q = &p->quality;
    printf("%-20.20s %-24.24s", file_name(p->source_path), file_name(p->rig_path));
    if (q->has_limbs)
        printf(" %6.2f", q->limb_degrees);
    if (q->has_feet)
        printf(" %8d %8.2f %9.2f %7.2f %7.2f %6.2f", q->contact_count, centimetres(q->slide),
               centimetres(q->source_slide), percent_of_leg(p, q->added_slide), centimetres(q->sink),
               percent_of_leg(p, q->sink));
    if (q->has_mesh)
        printf(" %7.2f", centimetres(q->mesh_sink));
    putchar('\n');
}

static bool save_result(const pairing *p, snw_error *error) {
    const char *path = cli_text(p->cli, "output");
    if (!path)
        return true;
    const snw_clip *clip = p->result;
    snw_model_desc contents = *snw_model_data(p->rig);
    contents.clips = &clip;
    contents.clip_count = 1;
    snw_model *model = snw_model_create(&contents, error);
    bool saved =
        model && snw_model_save_glb(model, path, SNW_DESC(snw_export_desc, .report = p->cli->report), error) == SNW_OK;
    snw_model_destroy(model);
    return saved;
}

static bool bake_and_measure(pairing *p, snw_retarget_desc desc, snw_error *error) {
    p->result = snw_retargeter_bake(p->retargeter, p->clip, error);
    desc.contacts = SNW_CONTACTS_IGNORE;
    snw_clip *plain = p->result ? snw_clip_retarget(p->clip, snw_model_data(p->rig)->skeleton, &desc, error) : NULL;
    if (!plain)
        return false;
    bool measured = cli_measure_retarget(p->retargeter, p->clip, plain, p->result, p->rig, &p->quality);
    snw_clip_destroy(plain);
    if (!measured)
        *error = (snw_error){SNW_ERROR_MEMORY, "out of memory"};
    return measured;
}

static snw_contact_mode contact_mode(const cli_context *cli) {
    const char *mode = cli_has(cli, "contacts") ? cli_text(cli, "contacts") : "auto";
    return strcmp(mode, "keep") == 0     ? SNW_CONTACTS_KEEP
           : strcmp(mode, "ignore") == 0 ? SNW_CONTACTS_IGNORE
                                         : SNW_CONTACTS_AUTO;
}

static int run_pairing(pairing p) {
    snw_error error;
    snw_retarget_desc desc = {.size = sizeof desc, .map = p.map, .model = p.rig};
    desc.contacts = contact_mode(p.cli);
    p.retargeter =
        snw_retargeter_create(snw_clip_data(p.clip)->skeleton, snw_model_data(p.rig)->skeleton, &desc, &error);
    bool only_map = cli_has(p.cli, "print-map");
    bool done = p.retargeter && (only_map || (bake_and_measure(&p, desc, &error) && save_result(&p, &error)));
    if (done)
        (only_map ? print_map : cli_has(p.cli, "json") ? write_json : p.alone ? print_report : print_row)(&p);
    snw_clip_destroy(p.result);
    snw_retargeter_destroy(p.retargeter);
    return done ? CLI_OK : cli_fail(p.cli, "%s onto %s: %s", p.source_path, p.rig_path, error.message);
}

static int run_rigs(pairing p) {
    snw_load_desc desc = cli_load_desc(p.cli);
    desc.skip_clips = true;
    int status = CLI_OK;
    for (const cli_argument *a = p.cli->arguments; a < p.cli->arguments + p.cli->argument_count; a++) {
        if (strcmp(a->option->name, "onto") != 0)
            continue;
        snw_model *rig = cli_load_model(p.cli, a->text, &desc);
        p.rig = rig;
        p.rig_path = a->text;
        if (!rig || run_pairing(p) != CLI_OK)
            status = CLI_BAD_INPUT;
        snw_model_destroy(rig);
    }
    return status;
}

// Among several files, --clip is for those that have a choice.
static const snw_clip *choose_clip(cli_context *cli, const snw_model *model, const char *path) {
    const char *wanted = cli_text(cli, "clip");
    int32_t choices = 0;
    for (int32_t i = 0; i < snw_model_data(model)->clip_count; i++)
        choices += snw_clip_data(snw_model_data(model)->clips[i])->track_count > 0;
    if (snw_model_data(model)->clip_count > 0 && (!wanted || (cli->operand_count > 1 && choices <= 1)))
        return snw_model_find_clip(model, NULL);
    int32_t index = cli_find_clip(cli, model, path, wanted ? wanted : "0");
    return index != SNW_NONE ? snw_model_data(model)->clips[index] : NULL;
}

static int run_file(pairing p) {
    snw_model *model = cli_load_model(p.cli, p.source_path, NULL);
    snw_clip *mirrored = NULL;
    snw_error error;
    p.clip = model ? choose_clip(p.cli, model, p.source_path) : NULL;
    if (p.clip && cli_has(p.cli, "mirror")) {
        p.clip = mirrored = snw_clip_mirror(p.clip, &error);
        if (!mirrored)
            cli_fail(p.cli, "%s: %s", p.source_path, error.message);
    }
    int status = p.clip ? run_rigs(p) : CLI_BAD_INPUT;
    snw_clip_destroy(mirrored);
    snw_model_destroy(model);
    return status;
}

static char *read_map(const char *path) {
    FILE *file = fopen(path, "rb");
    char *text = file ? calloc(MOST_MAP_BYTES + 1, 1) : NULL;
    if (text && (fread(text, 1, MOST_MAP_BYTES, file) != strlen(text) || !feof(file))) {
        free(text);
        text = NULL;
    }
    if (file)
        fclose(file);
    return text;
}

static int run(cli_context *cli) {
    int rig_count = 0, status = CLI_OK;
    for (int i = 0; i < cli->argument_count; i++)
        rig_count += strcmp(cli->arguments[i].option->name, "onto") == 0;
    const char *output = cli_text(cli, "output"), *extension = output ? strrchr(output, '.') : NULL;
    bool alone = rig_count == 1 && cli->operand_count == 1;
    if (rig_count == 0)
        return cli_fail_usage(cli, "retarget needs --onto, with the rig to play the clip on");
    if (output && (!extension || strcmp(extension, ".glb") != 0 || cli_has(cli, "print-map")))
        return cli_fail_usage(cli, "-o takes a file that ends in .glb, and does not go with --print-map");
    if (!alone && (output || cli_has(cli, "print-map")))
        return cli_fail_usage(cli, "-o and --print-map take one FILE and one --onto");
    char *map = cli_has(cli, "map") ? read_map(cli_text(cli, "map")) : NULL;
    if (cli_has(cli, "map") && !map)
        return cli_fail(cli, "%s: cannot read it as a text file of under 4 MB", cli_text(cli, "map"));
    if (!alone && !cli_has(cli, "json"))
        print_heading();
    for (int i = 0; i < cli->operand_count; i++)
        if (run_file((pairing){.cli = cli, .map = map, .alone = alone, .source_path = cli->operands[i]}) != CLI_OK)
            status = CLI_BAD_INPUT;
    free(map);
    return status;
}

static const cli_option options[] = {
    {"onto", CLI_TEXT, "RIG", .help = "The model to play the clip on; may be repeated"},
    {"clip", CLI_TEXT, "INDEX|NAME", .help = "The clip, in each FILE that has several (default: the first)"},
    {"output", CLI_TEXT, "FILE", "Write the rig with the new clip, as .glb", .letter = 'o'},
    {"map", CLI_TEXT, "FILE", .help = "Lines of \"ROLE: SOURCE -> TARGET\" that override the automatic map"},
    {"print-map", CLI_FLAG, .help = "Print only the map, to edit and give back"},
    {"mirror", CLI_FLAG, .help = "Exchange the clip's left and right first"},
    {"contacts", CLI_TEXT, "auto|keep|ignore",
     .help = "Whether IK holds planted feet (default: between different skeletons)"},
    {"json", CLI_FLAG, .help = "Print a line of JSON for each pair"},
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
