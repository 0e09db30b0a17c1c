// Errors, warnings and progress, which all go to stderr.
#include "common/cli.h"

#include "io/platform/program.h"

#include <stdarg.h>
#include <string.h>

double cli_seconds(void) {
    return snw_program_seconds();
}

void cli_print_text(FILE *out, const char *text) {
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        // Terminals also obey U+0080 to U+009F, whose second byte is their number.
        bool is_c1_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
        if (is_c1_control)
            c++;
        if (is_c1_control || *c < ' ' || *c == 0x7F)
            fprintf(out, "\\x%02x", *c);
        else
            fputc(*c, out);
    }
}

static void clear_progress(cli_context *cli) {
    if (cli->progress_visible)
        fputs("\r\033[K", stderr);
    cli->progress_visible = false;
}

void cli_progress(void *user, const char *stage, float fraction) {
    const double quiet_seconds = 0.5;
    const double seconds_between_updates = 0.1;
    cli_context *cli = user;
    if (cli->is_silent)
        return;
    if (fraction >= 1) {
        clear_progress(cli);
        return;
    }
    double now = cli_seconds();
    bool is_due = now - cli->started_at > quiet_seconds && now - cli->progress_shown_at > seconds_between_updates;
    if (!is_due || !snw_program_has_terminal())
        return;
    fprintf(stderr, "\r%s: %.0f%%\033[K", stage, fraction * 100.0);
    cli->progress_visible = true;
    cli->progress_shown_at = now;
}

static void print_line(const char *label, const char *message) {
    fputs(label, stderr);
    cli_print_text(stderr, message);
    fputc('\n', stderr);
}

void cli_print_warnings(cli_context *cli) {
    static const char *const labels[] = {[SNW_NOTE] = "note: ", [SNW_WARNING] = "warning: ", [SNW_FAULT] = "fault: "};
    clear_progress(cli);
    for (; cli->printed_count < snw_report_count(cli->report); cli->printed_count++)
        print_line(labels[snw_report_severity(cli->report, cli->printed_count)],
                   snw_report_message(cli->report, cli->printed_count));
}

static void print_failure(cli_context *cli, const char *format, va_list arguments) CLI_PRINTF(2, 0);

static void print_failure(cli_context *cli, const char *format, va_list arguments) {
    char message[2 * sizeof(snw_error)];
    int length = cli->place ? snprintf(message, sizeof(snw_error), "%.1000s: ", cli->place) : 0;
    vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    cli_print_warnings(cli);
    print_line("sinew: ", message);
}

int cli_fail(cli_context *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_failure(cli, format, arguments);
    va_end(arguments);
    return CLI_BAD_INPUT;
}

void cli_report(cli_context *cli, snw_severity severity, const char *format, ...) {
    char message[2 * sizeof(snw_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_report_add(cli->report, severity, message);
}

bool cli_set_error(snw_error *error, const char *format, ...) {
    error->status = SNW_ERROR_DATA;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

int cli_fail_error(cli_context *cli, const snw_error *error) {
    return cli_fail(cli, "%s", error->message);
}

int cli_fail_memory(cli_context *cli) {
    return cli_fail_error(cli, &CLI_OUT_OF_MEMORY);
}

int cli_fail_once(cli_context *cli, const snw_error *error) {
    cli_print_warnings(cli);
    for (int32_t i = 0; i < snw_report_count(cli->report); i++)
        if (strcmp(snw_report_message(cli->report, i), error->message) == 0)
            return CLI_BAD_INPUT;
    return cli_fail_error(cli, error);
}

int cli_fail_usage(cli_context *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_failure(cli, format, arguments);
    va_end(arguments);
    if (cli->place)
        return CLI_BAD_INPUT;
    if (cli->command)
        fprintf(stderr, "See \"sinew %s --help\".\n", cli->command->name);
    else
        fputs("See \"sinew --help\".\n", stderr);
    return CLI_BAD_USAGE;
}

void cli_suggest(cli_suggestion *suggestion, const char *candidate) {
    const char *const rivals[] = {suggestion->best, candidate};
    int32_t nearest = snw_nearest_name(suggestion->wanted, rivals, 2);
    if (nearest != SNW_NONE)
        suggestion->best = rivals[nearest];
}

void cli_suggest_joints(cli_suggestion *suggestion, const snw_skeleton *skeleton) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    for (int32_t joint = 0; joint < rig->joint_count; joint++)
        cli_suggest(suggestion, rig->joints[joint].name);
}

const char *cli_suggestion_text(cli_suggestion *suggestion, const char *prefix) {
    if (!suggestion->best)
        return "";
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s%.120s\"?", prefix, suggestion->best);
    return suggestion->text;
}
