#include "common/words.h"

#include <string.h>

// The length of the space that `text` starts with, or 0. Word processors leave no-break spaces.
static size_t space_length(const char *text) {
    static const char no_break_space[] = "\xC2\xA0";
    if (*text == ' ' || *text == '\t')
        return 1;
    if (strncmp(text, no_break_space, strlen(no_break_space)) == 0)
        return strlen(no_break_space);
    return 0;
}

static char *skip_spaces(char *text) {
    while (space_length(text) > 0)
        text += space_length(text);
    return text;
}

// Terminates the word that `text` starts with, and returns what follows it.
static char *end_bare_word(char *text) {
    while (*text && space_length(text) == 0)
        text++;
    char *rest = text + space_length(text);
    *text = '\0';
    return rest;
}

int cli_split_words(char *text, char **words, int capacity) {
    int count = 0;
    while (count < capacity) {
        text = skip_spaces(text);
        if (*text == '\0' || *text == '#')
            break;
        if (*text != '"') {
            words[count++] = text;
            text = end_bare_word(text);
            continue;
        }
        char *closing_quote = strchr(text + 1, '"');
        if (!closing_quote)
            return CLI_OPEN_QUOTE;
        *closing_quote = '\0';
        words[count++] = text + 1;
        text = closing_quote + 1;
    }
    return count;
}
