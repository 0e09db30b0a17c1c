// Errors, warnings and progress, which all go to stderr.
#include "common/cli.h"

#include <stdarg.h>
#include <time.h>
#include <unistd.h>

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void cli_print_text(FILE *out, const char *text) {
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        bool is_wide_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
        c += is_wide_control;
        if (*c < ' ' || *c == 0x7F || is_wide_control)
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
    const double patience = 0.5, interval = 0.1;
    cli_context *cli = user;
    double now = cli_seconds();
    if (fraction >= 1) {
        clear_progress(cli);
    } else if (now - cli->started > patience && now - cli->progress_shown_at > interval && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%s: %.0f%%\033[K", stage, fraction * 100.0);
        cli->progress_visible = true;
        cli->progress_shown_at = now;
    }
}

static void print_line(const char *label, const char *message) {
    fputs(label, stderr);
    cli_print_text(stderr, message);
    fputc('\n', stderr);
}

void cli_print_warnings(cli_context *cli) {
    static const char *const labels[] = {"note: ", "warning: ", "fault: "};
    clear_progress(cli);
    for (; cli->printed_count < snw_report_count(cli->report); cli->printed_count++)
        print_line(labels[snw_report_severity(cli->report, cli->printed_count)],
                   snw_report_message(cli->report, cli->printed_count));
}

static void print_failure(cli_context *cli, const char *format, va_list arguments) CLI_PRINTF(2, 0);

static void print_failure(cli_context *cli, const char *format, va_list arguments) {
    char message[2 * sizeof(snw_error)];
    vsnprintf(message, sizeof message, format, arguments);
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

int cli_fail_error(cli_context *cli, const snw_error *error) {
    return cli_fail(cli, "%s", error->message);
}

int cli_fail_usage(cli_context *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_failure(cli, format, arguments);
    va_end(arguments);
    fprintf(stderr, "See \"sinew %s%s--help\".\n", cli->command ? cli->command->name : "", cli->command ? " " : "");
    return CLI_BAD_USAGE;
}

void cli_suggest(cli_suggestion *suggestion, const char *candidate) {
    const char *const rivals[] = {suggestion->best, candidate};
    int32_t nearest = snw_nearest_name(suggestion->wanted, rivals, 2);
    if (nearest != SNW_NONE)
        suggestion->best = rivals[nearest];
}

const char *cli_suggestion_text(cli_suggestion *suggestion, const char *prefix) {
    if (!suggestion->best)
        return "";
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s%.120s\"?", prefix, suggestion->best);
    return suggestion->text;
}
