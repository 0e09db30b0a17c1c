#include "core/name_parts.h"

#include "core/error.h"
#include "core/names.h"

#include <string.h>

bool snw_word_in(const char *word, const char *list) {
    size_t length = strlen(word);
    if (length == 0)
        return false;
    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

size_t snw_token_length(const char *text) {
    size_t length = 1;
    if (snw_is_capital(text[0]) && snw_is_capital(text[1])) {
        while (snw_is_capital(text[length]) && !snw_is_small_letter(text[length + 1]))
            length++;
        return length;
    }
    while (snw_is_small_letter(text[length]))
        length++;
    return length;
}

// How many letters at the start of a token give a side.
static size_t side_letters(const char *token) {
    // Words that captures write straight after a side's letter, as in "lfemur".
    static const char *const glued =
        " femur tibia foot toes toe clavicle humerus radius wrist hand thumb hip knee ankle "
        "shoulder elbow thigh shin ";
    if (strncmp(token, "left", 4) == 0)
        return 4;
    if (strncmp(token, "right", 5) == 0)
        return 5;
    if (token[0] != 'l' && token[0] != 'r')
        return 0;
    bool is_side = token[1] == 0 || snw_word_in(token + 1, glued);
    return is_side ? 1 : 0;
}

static void add_token(snw_name_parts *parts, const char *name, size_t at, size_t length) {
    // What tools add to every name.
    static const char *const noise =
        " mixamorig bip def org j b c cc base joint jnt bone skeleton character valve biped ";
    char token[sizeof parts->word] = {0};
    for (size_t i = 0; i < length && i + 1 < sizeof token; i++)
        token[i] = snw_small_letter(name[at + i]);
    size_t letters = parts->side == SNW_NONE ? side_letters(token) : 0;
    if (letters > 0) {
        parts->side = token[0] == 'l' ? SNW_LEFT : SNW_RIGHT;
        parts->side_at = at;
        parts->side_length = letters;
    }
    size_t used = strlen(parts->word);
    if (!snw_word_in(token + letters, noise))
        snw_format(parts->word + used, sizeof parts->word - used, "%s", token + letters);
}

snw_name_parts snw_split_name(const char *name) {
    snw_name_parts parts = {.side = SNW_NONE, .first_digit = SNW_NONE};
    size_t at = (size_t)(snw_without_namespace(name) - name);
    while (name[at]) {
        char c = name[at];
        if (snw_is_capital(c) || snw_is_small_letter(c)) {
            size_t length = snw_token_length(name + at);
            add_token(&parts, name, at, length);
            at += length;
            continue;
        }
        bool is_digit_after_word = c >= '0' && c <= '9' && parts.word[0];
        if (is_digit_after_word && parts.first_digit == SNW_NONE)
            parts.first_digit = c - '0';
        at++;
    }
    return parts;
}
