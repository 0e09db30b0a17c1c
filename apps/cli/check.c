// sinew check: what is wrong with a file, and whether its skinning or its animation is to blame.
#include "common/cli.h"

#include "sinew/check.h"
#include "sinew/match.h"

static int check_model(cli_context *cli, snw_report *findings) {
    snw_load_desc desc = cli_load_desc(cli);
    desc.keep_weights = true;
    snw_model *model = cli_load_model(cli, cli->operands[0], &desc);
    if (!model)
        return CLI_BAD_INPUT;
    snw_error error;
    snw_status status = snw_model_check(model, findings, &error);
    snw_model_destroy(model);
    return status == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}

static int32_t count_findings(const snw_report *findings, snw_severity severity) {
    int32_t count = 0;
    for (int32_t i = 0; i < snw_report_count(findings); i++)
        if (snw_report_severity(findings, i) == severity)
            count++;
    return count;
}

// A graph's faults are its findings, so they are not an error of the command.
static int check_graph(cli_context *cli, snw_report *findings) {
    snw_load_desc desc = cli_load_desc(cli);
    desc.report = findings;
    snw_error error;
    snw_graph *graph = snw_graph_load(cli->operands[0], &desc, &error);
    if (!graph && count_findings(findings, SNW_FAULT) == 0)
        snw_report_add(findings, SNW_FAULT, error.message);
    snw_graph_note_coverage(graph, findings);
    snw_graph_destroy(graph);
    return CLI_OK;
}

static int print_findings(const snw_report *findings) {
    static const char *const labels[] = {[SNW_NOTE] = "note", [SNW_WARNING] = "warning", [SNW_FAULT] = "fault"};
    for (int32_t i = 0; i < snw_report_count(findings); i++) {
        printf("%s: ", labels[snw_report_severity(findings, i)]);
        cli_print_text(stdout, snw_report_message(findings, i));
        putchar('\n');
    }
    int32_t faults = count_findings(findings, SNW_FAULT);
    printf("faults %d, warnings %d\n", faults, count_findings(findings, SNW_WARNING));
    return faults > 0 ? CLI_BAD_INPUT : CLI_OK;
}

static int run(cli_context *cli) {
    snw_report *findings = snw_report_create(NULL, NULL);
    if (!findings)
        return cli_fail_memory(cli);
    snw_load_desc desc = cli_load_desc(cli);
    bool is_graph = snw_is_graph_file(cli->operands[0], &desc);
    int status = is_graph ? check_graph(cli, findings) : check_model(cli, findings);
    if (status == CLI_OK)
        status = print_findings(findings);
    snw_report_destroy(findings);
    return status;
}

const cli_command cli_check = {
    .name = "check",
    .operands = "FILE",
    .summary = "Find faults in a graph, or in a model's skinning, names and loops",
    .details = "The exit status is 1 if there is a fault. Warnings alone leave it 0.",
    .least_operands = 1,
    .most_operands = 1,
    .loads = true,
    .run = run,
};
