// The files that a command has read, so that it replaces none of them.
#include "common/cli.h"
#include "common/paths.h"
#include "io/platform/program.h"

#include <stdlib.h>
#include <string.h>

void cli_note_input(void *user, const char *path) {
    cli_context *cli = user;
    for (int32_t i = 0; i < cli->input_count; i++)
        if (strcmp(cli->inputs[i], path) == 0)
            return;
    char **inputs = (char **)realloc((void *)cli->inputs, ((size_t)cli->input_count + 1) * sizeof(char *));
    if (inputs)
        cli->inputs = inputs;
    char *copy = inputs ? strdup(path) : NULL;
    if (copy)
        cli->inputs[cli->input_count++] = copy;
    else
        cli->has_lost_inputs = true;
}

void cli_forget_inputs(cli_context *cli) {
    for (int32_t i = 0; i < cli->input_count; i++)
        free(cli->inputs[i]);
    free((void *)cli->inputs);
    cli->inputs = NULL;
    cli->input_count = 0;
}

bool cli_spares_inputs(const cli_context *cli, const char *path, snw_error *error) {
    if (cli->has_lost_inputs) {
        *error = CLI_OUT_OF_MEMORY;
        return false;
    }
    for (int32_t i = 0; i < cli->input_count; i++) {
        if (!cli_is_same_file(path, cli->inputs[i]))
            continue;
        error->status = SNW_ERROR_FILE;
        snprintf(error->message, sizeof error->message,
                 "%.400s: this would replace \"%.400s\", which is an input; write to another file", path,
                 cli->inputs[i]);
        return false;
    }
    return true;
}

int cli_check_output(cli_context *cli, const char *path) {
    snw_error error;
    return cli_spares_inputs(cli, path, &error) ? CLI_OK : cli_fail_error(cli, &error);
}

int cli_print_to_file(cli_context *cli, const char *path, cli_print_fn *print, const void *user) {
    size_t size = 0;
    char *text = snw_program_capture(print, user, &size);
    if (!text)
        return cli_fail_memory(cli);
    snw_error error;
    snw_status status = snw_file_write(path, text, size, &error);
    free(text);
    return status == SNW_OK ? CLI_OK : cli_fail_error(cli, &error);
}
