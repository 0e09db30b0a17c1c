// A depfile has one rule for the output, and an empty one for each input, so that Make goes on when an input has been
// renamed or removed.
#include "cli/depfile.h"

#include "io/platform/system.h"

#include <string.h>

// Make and Ninja both read a backslash before a space, '#' or ':'. Ninja cannot read the rest in any spelling.
static bool takes_backslash(char c) {
    return c != '\0' && strchr(" #:*?|", c);
}

static void write_path(FILE *out, const char *path) {
    // On Windows, Make knows a drive's colon, and would take a backslash before it as part of the name.
    size_t drive_length = snw_system_drive_length(path);
    fwrite(path, 1, drive_length, out);
    for (const char *c = path + drive_length; *c; c++) {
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

typedef struct depfile {
    const cli_context *cli;
    const char *target;
} depfile;

static void write_rules(FILE *out, const void *user) {
    const depfile *file = user;
    const cli_context *cli = file->cli;
    write_path(out, file->target);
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
    return cli_print_to_file(cli, path, write_rules, &(depfile){.cli = cli, .target = target});
}
