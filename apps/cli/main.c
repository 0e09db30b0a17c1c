// The list of commands, and the way from the first word of a command line to one of them.
#include "common/cli.h"

#include "io/platform/program.h"

#include <stdlib.h>
#include <string.h>

extern const cli_command cli_bench;
extern const cli_command cli_cook;
extern const cli_command cli_graph;
extern const cli_command cli_run;
extern const cli_command cli_info;
extern const cli_command cli_pose;
extern const cli_command cli_check;
extern const cli_command cli_convert;
extern const cli_command cli_retarget;
extern const cli_command cli_view;
extern const cli_command cli_render;
extern const cli_command cli_describe;

const cli_command *const cli_commands[] = {
    &cli_info,    &cli_pose,     &cli_run,  &cli_bench,  &cli_graph,    &cli_cook, &cli_check,
    &cli_convert, &cli_retarget, &cli_view, &cli_render, &cli_describe, NULL,
};

static void print_overview(FILE *out) {
    fputs("usage: sinew COMMAND [OPTIONS]\n\nCommands:\n", out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(out, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\nRun \"sinew COMMAND --help\" for its options, and \"sinew --version\" for the version.\n"
          "The exit status is 0 on success, 1 on bad input and 2 on bad usage.\n",
          out);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const cli_command *find_command(const char *name) {
    cli_suggestion suggestion = {.wanted = name};
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        cli_suggest(&suggestion, (*command)->name);
    }
    cli_fail_usage(&(cli_context){0}, "no command \"%s\"%s", name, cli_suggestion_text(&suggestion, ""));
    return NULL;
}

static int run_command(const char *program, const cli_command *command, int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (asks_for_help(words[i])) {
            cli_print_help(command);
            return CLI_OK;
        }
    }
    cli_context cli = {
        .program = program, .command = command, .report = snw_report_create(NULL, NULL), .started_at = cli_seconds()};
    cli.operands = (const char **)calloc((size_t)count + 1, sizeof(const char *));
    cli.arguments = calloc((size_t)count + 1, sizeof *cli.arguments);
    bool has_memory = cli.report && cli.operands && cli.arguments;
    int status = has_memory ? cli_parse(&cli, count, words) : cli_fail_memory(&cli);
    if (status == CLI_OK)
        status = cli_check_load_options(&cli);
    if (status == CLI_OK)
        status = command->run(&cli);
    cli_print_warnings(&cli);
    snw_report_destroy(cli.report);
    cli_forget_inputs(&cli);
    free((void *)cli.operands);
    free(cli.arguments);
    return status;
}

// "sinew help", or "sinew help COMMAND". `words` follow "help".
static int print_help(int count, char **words) {
    if (count == 0) {
        print_overview(stdout);
        return CLI_OK;
    }
    const cli_command *command = find_command(words[0]);
    if (!command)
        return CLI_BAD_USAGE;
    cli_print_help(command);
    return CLI_OK;
}

static int dispatch(const char *program, int count, char **words) {
    if (count == 0) {
        print_overview(stderr);
        return CLI_BAD_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("sinew %s\n", snw_version());
        return CLI_OK;
    }
    if (asks_for_help(words[0]) || strcmp(words[0], "help") == 0)
        return print_help(count - 1, words + 1);
    const cli_command *command = find_command(words[0]);
    if (!command)
        return CLI_BAD_USAGE;
    return run_command(program, command, count - 1, words + 1);
}

static int run_program(int argc, char **argv) {
    int status = argc > 0 ? dispatch(argv[0], argc - 1, argv + 1) : dispatch("", 0, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("sinew: cannot write the output");
    return CLI_BAD_INPUT;
}

int main(int argc, char **argv) {
    return snw_run_main(run_program, argc, argv);
}
