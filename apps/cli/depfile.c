// A depfile has one rule for the output, and an empty one for each input, so that Make goes on when an input has been
// renamed or removed.
#include "cli/depfile.h"

#include <stdlib.h>
#include <string.h>

// Make and Ninja both read a backslash before a space, '#' or ':'. Ninja cannot read the rest in any spelling.
static bool takes_backslash(char c) {
    return c != '\0' && strchr(" #:*?|", c);
}

static void write_path(FILE *out, const char *path) {
    for (const char *c = path; *c; c++) {
        // Backslashes stand for themselves, unless they lead up to an escape.
        bool leads_to_escape = *c == '\\' && takes_backslash(c[strspn(c, "\\")]);
        if (leads_to_escape || takes_backslash(*c))
            fputc('\\', out);
        else if (*c == '$')
            fputc('$', out);
        fputc(*c, out);
    }
}

static void warn_of_character(cli_context *cli, const char *path, const char *characters, const char *tool) {
    const char *found = strpbrk(path, characters);
    if (!found)
        return;
    char message[sizeof(snw_error)];
    snprintf(message, sizeof message, "%s: %s may misread the '%c' of this path in a depfile; rename the file", path,
             tool, *found);
    snw_report_add(cli->report, SNW_WARNING, message);
}

static int check_path(cli_context *cli, const char *path) {
    size_t length = strlen(path);
    if (strpbrk(path, "\t\n\r") || (length > 0 && path[length - 1] == '\\'))
        return cli_fail(cli, "%s: a depfile cannot hold a path with a tab, a line break or a last backslash", path);
    warn_of_character(cli, path, "%=;", "Make");
    warn_of_character(cli, path, "*?|;<>^`", "Ninja");
    return CLI_OK;
}

static void write_rules(FILE *out, const cli_context *cli, const char *target) {
    write_path(out, target);
    fputc(':', out);
    for (int32_t i = 0; i < cli->input_count; i++) {
        fputs(" \\\n  ", out);
        write_path(out, cli->inputs[i]);
    }
    fputc('\n', out);
    for (int32_t i = 0; i < cli->input_count; i++) {
        fputc('\n', out);
        write_path(out, cli->inputs[i]);
        fputs(":\n", out);
    }
}

int cli_write_depfile(cli_context *cli, const char *path, const char *target) {
    if (cli_check_output(cli, path) != CLI_OK || check_path(cli, target) != CLI_OK)
        return CLI_BAD_INPUT;
    for (int32_t i = 0; i < cli->input_count; i++)
        if (check_path(cli, cli->inputs[i]) != CLI_OK)
            return CLI_BAD_INPUT;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return cli_fail_memory(cli);
    write_rules(out, cli, target);
    bool is_whole = !ferror(out);
    if (fclose(out) != 0)
        is_whole = false;
    int status = CLI_OK;
    snw_error error;
    if (!is_whole)
        status = cli_fail_memory(cli);
    else if (snw_file_write(path, text, size, &error) != SNW_OK)
        status = cli_fail_error(cli, &error);
    free(text);
    return status;
}
