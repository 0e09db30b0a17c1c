// Parses a command's words by its table of options, and prints its help from the same table.
#include "common/cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const cli_option *cli_option_at(const cli_command *command, int index) {
    int own_count = 0;
    while (command->options && command->options[own_count].name)
        own_count++;
    if (index < own_count)
        return &command->options[index];
    if (!command->loads)
        return NULL;
    const cli_option *shared = &cli_load_options[index - own_count];
    return shared->name ? shared : NULL;
}

bool cli_parse_number(const char *text, double *out) {
    char *end;
    *out = strtod(text, &end); // the program never leaves the C locale
    return end != text && !*end && isfinite(*out);
}

bool cli_begins_with_word(const char *text, const char *word) {
    for (size_t i = 0; word[i]; i++)
        if (tolower((unsigned char)text[i]) != tolower((unsigned char)word[i]))
            return false;
    return true;
}

bool cli_is_word(const char *text, const char *word) {
    return strlen(text) == strlen(word) && cli_begins_with_word(text, word);
}

static bool is_short_form(const cli_option *option, const char *name) {
    return option->letter && name[0] == option->letter && name[1] == '\0';
}

// `word` is "--name", "--name=value" or "-n". If there is no such option, this says so and returns NULL.
static const cli_option *find_option(cli_context *cli, const char *word) {
    size_t dashes = strspn(word, "-");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + dashes, "="), word + dashes);
    cli_suggestion suggestion = {.wanted = name};
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(cli->command, i)); i++) {
        bool matches = dashes == 2 ? strcmp(option->name, name) == 0 : is_short_form(option, name);
        if (matches)
            return option;
        cli_suggest(&suggestion, option->name);
    }
    cli_fail_usage(cli, "no option \"%s\"%s", word, cli_suggestion_text(&suggestion, "--"));
    return NULL;
}

bool cli_lists_choices(const char *value) {
    return strchr(value, '|') && (islower((uint8_t)value[0]) || value[0] == '+');
}

static bool is_allowed_text(const cli_option *option, const char *text) {
    if (!cli_lists_choices(option->value))
        return true;
    for (const char *choice = option->value; *choice;) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(text) && strncmp(choice, text, length) == 0)
            return true;
        choice += length;
        if (*choice == '|')
            choice++;
    }
    return false;
}

static bool is_allowed_number(const cli_option *option, double number) {
    if (option->type == CLI_INTEGER && number != floor(number))
        return false;
    return number >= option->low && number <= option->high;
}

// `text` is NULL if the option was given no value.
static int add_argument(cli_context *cli, const cli_option *option, const char *text) {
    cli_argument *argument = &cli->arguments[cli->argument_count++];
    *argument = (cli_argument){.option = option, .text = text};
    if (option->type == CLI_FLAG) {
        if (text)
            return cli_fail_usage(cli, "--%s takes no value", option->name);
        return CLI_OK;
    }
    if (!text)
        return cli_fail_usage(cli, "--%s needs a value: %s", option->name, option->value);
    if (option->type == CLI_TEXT) {
        if (!is_allowed_text(option, text))
            return cli_fail_usage(cli, "--%s takes one of %s, not \"%s\"", option->name, option->value, text);
        return CLI_OK;
    }
    if (cli_parse_number(text, &argument->number) && is_allowed_number(option, argument->number))
        return CLI_OK;
    const char *kind = option->type == CLI_INTEGER ? "whole number" : "number";
    return cli_fail_usage(cli, "--%s takes a %s from %.10g to %.10g, not \"%s\"", option->name, kind, option->low,
                          option->high, text);
}

static int check_operand_count(cli_context *cli) {
    const cli_command *command = cli->command;
    if (cli->operand_count < command->least_operands)
        return cli_fail_usage(cli, "%s needs %s", command->name, command->operands);
    if (cli->operand_count > command->most_operands)
        return cli_fail_usage(cli, "\"%s\" is one argument too many", cli->operands[command->most_operands]);
    return CLI_OK;
}

int cli_parse(cli_context *cli, int count, char **words) {
    bool options_have_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        bool looks_like_option = word[0] == '-' && word[1] != '\0';
        if (options_have_ended || !looks_like_option) {
            cli->operands[cli->operand_count++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            options_have_ended = true;
            continue;
        }
        const cli_option *option = find_option(cli, word);
        if (!option)
            return CLI_BAD_USAGE;
        const char *equals = strchr(word, '=');
        const char *text = NULL;
        if (equals)
            text = equals + 1;
        else if (option->type != CLI_FLAG && i + 1 < count)
            text = words[++i];
        if (add_argument(cli, option, text) != CLI_OK)
            return CLI_BAD_USAGE;
    }
    return check_operand_count(cli);
}

enum { HELP_COLUMN = 26 };

static void print_option_help(const cli_option *option) {
    int column = printf("  ");
    if (option->letter)
        column += printf("-%c, ", option->letter);
    column += printf("--%s %s", option->name, option->value ? option->value : "");
    if (column >= HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - column, "", option->help);
}

void cli_print_help(const cli_command *command) {
    printf("usage: sinew %s %s [OPTIONS]\n\n%s.\n", command->name, command->operands, command->summary);
    if (command->details)
        printf("%s\n", command->details);
    printf("\nOptions:\n");
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++)
        print_option_help(option);
    printf("%-*sShow this help\n", HELP_COLUMN, "  -h, --help");
}

static const cli_argument *last_argument(const cli_context *cli, const char *name) {
    for (int i = cli->argument_count - 1; i >= 0; i--)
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

const cli_argument *cli_next_argument(const cli_context *cli, const char *name, const cli_argument *previous) {
    const cli_argument *start = previous ? previous + 1 : cli->arguments;
    const cli_argument *end = cli->arguments + cli->argument_count;
    for (const cli_argument *argument = start; argument < end; argument++)
        if (strcmp(argument->option->name, name) == 0)
            return argument;
    return NULL;
}

int32_t cli_count_arguments(const cli_context *cli, const char *name) {
    int32_t count = 0;
    for (const cli_argument *argument = NULL; (argument = cli_next_argument(cli, name, argument));)
        count++;
    return count;
}

const char *cli_first_operand(const cli_context *cli, const char *fallback) {
    return cli->operand_count > 0 ? cli->operands[0] : fallback;
}
