// Writes the man page and each shell's completion from the tables that the parser reads.
#include "common/cli.h"

#include <stdlib.h>
#include <string.h>

#define EACH_COMMAND(command) for (const cli_command *const *at = cli_commands, *command; (command = *at); at++)

// Writes text with a replacement for each of the `special` characters.
static void put_escaped(FILE *out, const char *text, const char *special, const char *const *replacements) {
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(replacements[found - special], out);
        else
            fputc(*text, out);
    }
}

static void put_roff(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    put_escaped(out, text, "\\-\n", (const char *const[]){"\\e", "\\-", "\n\\&"});
    fputs(after, out);
}

static void put_choices(FILE *out, const char *before, const char *choices, const char *after) {
    fputs(before, out);
    put_escaped(out, choices, "|", (const char *const[]){" "});
    fputs(after, out);
}

static bool takes_folder(const cli_option *option) {
    return strcmp(option->value, "FOLDER") == 0;
}

static bool takes_file(const cli_option *option) {
    return strcmp(option->value, "FILE") == 0 || strcmp(option->value, "RIG") == 0 || strstr(option->value, "OUT");
}

static void write_man(FILE *out) {
    fprintf(out, ".TH SINEW 1 \"\" \"sinew %s\"\n", snw_version());
    fputs(".SH NAME\nsinew \\- inspect, convert, retarget, cook and play character animation\n"
          ".SH SYNOPSIS\n.B sinew\n.I COMMAND\n.RI [ OPTIONS ]\n.br\n.B sinew \\-\\-version\n"
          ".SH DESCRIPTION\nIt reads glTF, FBX, BVH, XML clips, graphs in JSON, and packs.\n"
          "The name\n.B mannequin\nstands for a built-in character.\n"
          "Every command takes\n.BR \\-\\-help .\n.SH COMMANDS\n",
          out);
    EACH_COMMAND(command) {
        put_roff(out, ".SS \"sinew ", command->name, " ");
        put_roff(out, "", command->operands, "\"\n");
        put_roff(out, "\\&", command->summary, ".\n");
        if (command->details)
            put_roff(out, "\\&", command->details, "\n");
        const cli_option *option;
        for (int i = 0; (option = cli_option_at(command, i)); i++) {
            fputs(".TP\n", out);
            if (option->letter)
                fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
            put_roff(out, "\\fB\\-\\-", option->name, "\\fR");
            if (option->type != CLI_FLAG)
                put_roff(out, " \\fI", option->value, "\\fR");
            put_roff(out, "\n\\&", option->help, ".\n");
        }
    }
    fputs(".SH EXIT STATUS\n0 on success, 1 on bad input and 2 on bad usage.\n", out);
}

static void write_bash_command(FILE *out, const cli_command *command) {
    const cli_option *option;
    fprintf(out, "    %s)\n        case $previous:$word in\n", command->name);
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        if (option->type == CLI_FLAG || takes_file(option))
            continue;
        fprintf(out, "        --%s:*) compopt +o default", option->name);
        if (cli_lists_choices(option->value))
            put_choices(out, "; words='", option->value, "'");
        fputs(takes_folder(option) ? " -o dirnames ;;\n" : " ;;\n", out);
    }
    fputs("        *:-*) words='--help", out);
    for (int i = 0; (option = cli_option_at(command, i)); i++)
        fprintf(out, " --%s", option->name);
    fputs("' ;;\n", out);
    if (cli_lists_choices(command->operands))
        put_choices(out, "        *) words='", command->operands, "' ;;\n");
    fputs("        esac ;;\n", out);
}

static void write_bash(FILE *out) {
    fputs("_sinew() {\n    local word=$2 previous=$3 words= command=${COMP_WORDS[1]}\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    ((COMP_CWORD == 1)) && command=help\n"
          "    case $command in\n    help) words='--help --version",
          out);
    EACH_COMMAND(command) {
        fprintf(out, " %s", command->name);
    }
    fputs("' ;;\n", out);
    EACH_COMMAND(command) {
        write_bash_command(out, command);
    }
    fputs("    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _sinew sinew\n",
          out);
}

static void put_zsh(FILE *out, const char *text) {
    put_escaped(out, text, "'[]:", (const char *const[]){"'\\''", "\\[", "\\]", "\\:"});
}

// How zsh completes a value that is not one of a list.
static const char *zsh_action(const cli_option *option) {
    if (takes_folder(option))
        return ":_files -/";
    if (takes_file(option))
        return ":_files";
    return ": ";
}

static void write_zsh_option(FILE *out, const cli_option *option) {
    const char *equals = option->type == CLI_FLAG ? "" : "=";
    if (option->letter)
        fprintf(out, " \\\n    '*'{-%c,--%s%s}'[", option->letter, option->name, equals);
    else
        fprintf(out, " \\\n    '*--%s%s[", option->name, equals);
    put_zsh(out, option->help);
    fputc(']', out);
    if (option->type != CLI_FLAG) {
        fputc(':', out);
        put_zsh(out, option->value);
        if (cli_lists_choices(option->value))
            put_choices(out, ":(", option->value, ")");
        else
            fputs(zsh_action(option), out);
    }
    fputc('\'', out);
}

static void write_zsh(FILE *out) {
    fputs("#compdef sinew\nlocal -a subcommands=(\n", out);
    EACH_COMMAND(command) {
        fprintf(out, "    '%s:", command->name);
        put_zsh(out, command->summary);
        fputs("'\n", out);
    }
    fputs(")\nif ((CURRENT == 2)); then\n    _describe command subcommands\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          out);
    EACH_COMMAND(command) {
        fprintf(out, "%s) _arguments -S '--help[Show the help]'", command->name);
        const cli_option *option;
        for (int i = 0; (option = cli_option_at(command, i)); i++)
            write_zsh_option(out, option);
        if (cli_lists_choices(command->operands))
            put_choices(out, " ':kind:(", command->operands, ")' ;;\n");
        else
            fputs(" '*:file:_files' ;;\n", out);
    }
    fputs("esac\n", out);
}

static void end_fish_line(FILE *out, const char *help) {
    fputs(" -d '", out);
    put_escaped(out, help, "\\'", (const char *const[]){"\\\\", "\\'"});
    fputs("'\n", out);
}

static void write_fish(FILE *out) {
    static const char start[] = "complete -c sinew -n";
    fputs("complete -c sinew -s h -l help -d 'Show the help'\n", out);
    EACH_COMMAND(command) {
        fprintf(out, "%s __fish_use_subcommand -f -a %s", start, command->name);
        end_fish_line(out, command->summary);
        if (cli_lists_choices(command->operands)) {
            fprintf(out, "%s '__fish_seen_subcommand_from %s'", start, command->name);
            put_choices(out, " -f -a '", command->operands, "'\n");
        }
        const cli_option *option;
        for (int i = 0; (option = cli_option_at(command, i)); i++) {
            fprintf(out, "%s '__fish_seen_subcommand_from %s' -l %s", start, command->name, option->name);
            if (option->letter)
                fprintf(out, " -s %c", option->letter);
            if (option->type != CLI_FLAG)
                fputs(takes_file(option) || takes_folder(option) ? " -r -F" : " -x", out);
            if (option->type != CLI_FLAG && cli_lists_choices(option->value))
                put_choices(out, " -a '", option->value, "'");
            end_fish_line(out, option->help);
        }
    }
}

typedef struct description {
    const char *name;
    void (*write)(FILE *out);
} description;

static void print_description(FILE *out, const void *user) {
    ((const description *)user)->write(out);
}

static int deliver(cli_context *cli, const description *kind) {
    const char *path = cli_text(cli, "output");
    if (path)
        return cli_print_to_file(cli, path, print_description, kind);
    kind->write(stdout);
    return CLI_OK;
}

static int run(cli_context *cli) {
    static const description kinds[] = {
        {.name = "man", .write = write_man},
        {.name = "bash", .write = write_bash},
        {.name = "zsh", .write = write_zsh},
        {.name = "fish", .write = write_fish},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++)
        if (strcmp(cli->operands[0], kinds[i].name) == 0)
            return deliver(cli, &kinds[i]);
    return cli_fail_usage(cli, "describe takes one of %s, not \"%s\"", cli->command->operands, cli->operands[0]);
}

static const cli_option options[] = {
    {.name = "output",
     .type = CLI_TEXT,
     .value = "FILE",
     .help = "Where to write (default: the standard output)",
     .letter = 'o'},
    {0},
};

const cli_command cli_describe = {
    .name = "describe",
    .operands = "man|bash|zsh|fish",
    .summary = "Print the man page, or a shell's completion script",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};
