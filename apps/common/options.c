// Parses a command's words by its table of options, and prints its help from the same table.
#include "common/cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const cli_option *cli_option_at(const cli_command *command, int index) {
    int own = 0;
    while (command->options && command->options[own].name)
        own++;
    if (index < own)
        return &command->options[index];
    return command->loads && cli_load_options[index - own].name ? &cli_load_options[index - own] : NULL;
}

bool cli_parse_number(const char *text, double *out) {
    char *end;
    *out = strtod(text, &end); // the program never leaves the C locale
    return end != text && !*end && isfinite(*out);
}

static const cli_option *find_option(cli_context *cli, const char *word) {
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool is_long = start == word + 2;
    cli_suggestion suggestion = {.wanted = name};
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(cli->command, i)); i++) {
        if (is_long ? strcmp(option->name, name) == 0 : option->letter && name[0] == option->letter && !name[1])
            return option;
        cli_suggest(&suggestion, option->name);
    }
    cli_fail_usage(cli, "no option \"%s\"%s", word, cli_suggestion_text(&suggestion, "--"));
    return NULL;
}

bool cli_lists_choices(const char *value) {
    return strchr(value, '|') && islower((uint8_t)value[0]);
}

static bool is_allowed_text(const cli_option *option, const char *text) {
    if (!cli_lists_choices(option->value))
        return true;
    for (const char *choice = option->value; *choice;) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(text) && strncmp(choice, text, length) == 0)
            return true;
        choice += length + (choice[length] == '|');
    }
    return false;
}

static int add_argument(cli_context *cli, const cli_option *option, const char *text) {
    cli_argument *argument = &cli->arguments[cli->argument_count++];
    *argument = (cli_argument){option, text, 0};
    if (option->type == CLI_FLAG)
        return text ? cli_fail_usage(cli, "--%s takes no value", option->name) : CLI_OK;
    if (!text)
        return cli_fail_usage(cli, "--%s needs a value: %s", option->name, option->value);
    if (option->type == CLI_TEXT)
        return is_allowed_text(option, text)
                   ? CLI_OK
                   : cli_fail_usage(cli, "--%s takes one of %s, not \"%s\"", option->name, option->value, text);
    bool whole = option->type == CLI_INTEGER;
    if (cli_parse_number(text, &argument->number) && argument->number >= option->low &&
        argument->number <= option->high && (!whole || argument->number == floor(argument->number)))
        return CLI_OK;
    return cli_fail_usage(cli, "--%s takes a %snumber from %.10g to %.10g, not \"%s\"", option->name,
                          whole ? "whole " : "", option->low, option->high, text);
}

int cli_parse(cli_context *cli, int count, char **words) {
    bool only_operands = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            cli->operands[cli->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else {
            const cli_option *option = find_option(cli, word);
            if (!option)
                return CLI_BAD_USAGE;
            const char *equals = strchr(word, '='), *text = equals ? equals + 1 : NULL;
            if (!text && option->type != CLI_FLAG && i + 1 < count)
                text = words[++i];
            if (add_argument(cli, option, text) != CLI_OK)
                return CLI_BAD_USAGE;
        }
    }
    const cli_command *command = cli->command;
    if (cli->operand_count < command->least_operands)
        return cli_fail_usage(cli, "%s needs %s", command->name, command->operands);
    if (cli->operand_count > command->most_operands)
        return cli_fail_usage(cli, "\"%s\" is one argument too many", cli->operands[command->most_operands]);
    return CLI_OK;
}

void cli_print_help(const cli_command *command) {
    enum { HELP_COLUMN = 26 };
    printf("usage: sinew %s %s [OPTIONS]\n\n%s.\n", command->name, command->operands, command->summary);
    if (command->details)
        printf("%s\n", command->details);
    printf("\nOptions:\n");
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        if (width >= HELP_COLUMN)
            width = printf("\n") - 1;
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
    printf("%-*sShow this help\n", HELP_COLUMN, "  -h, --help");
}

static const cli_argument *last_argument(const cli_context *cli, const char *name) {
    for (int i = cli->argument_count; i-- > 0;)
        if (strcmp(cli->arguments[i].option->name, name) == 0)
            return &cli->arguments[i];
    return NULL;
}

bool cli_has(const cli_context *cli, const char *name) {
    return last_argument(cli, name) != NULL;
}

const char *cli_text(const cli_context *cli, const char *name) {
    const cli_argument *argument = last_argument(cli, name);
    return argument ? argument->text : NULL;
}

double cli_number(const cli_context *cli, const char *name, double fallback) {
    const cli_argument *argument = last_argument(cli, name);
    return argument ? argument->number : fallback;
}

int32_t cli_integer(const cli_context *cli, const char *name, int32_t fallback) {
    return (int32_t)cli_number(cli, name, fallback);
}
