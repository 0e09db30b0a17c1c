// Reading the side and the body part out of a name, whatever tool wrote it.
#include "retarget/humanoid.h"

#include "core/error.h"

#include <string.h>

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_small_letter(char c) {
    return c >= 'a' && c <= 'z';
}

static char small_letter(char c) {
    return is_capital(c) ? (char)(c - 'A' + 'a') : c;
}

bool snw_word_in(const char *word, const char *list) {
    size_t length = strlen(word);
    for (const char *at = list; length > 0 && (at = strstr(at, word)) != NULL; at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

// "LHipJoint" is "L", "Hip" and "Joint".
static size_t token_length(const char *text) {
    size_t length = 1;
    if (is_capital(text[0]) && is_capital(text[1])) {
        while (is_capital(text[length]) && !is_small_letter(text[length + 1]))
            length++;
        return length;
    }
    while (is_small_letter(text[length]))
        length++;
    return length;
}

// How many letters at the start of a token give a side.
static size_t side_letters(const char *token) {
    static const char *const glued =
        " femur tibia foot toes toe clavicle humerus radius wrist hand thumb hip knee ankle "
        "shoulder elbow thigh shin ";
    if (strncmp(token, "left", 4) == 0)
        return 4;
    if (strncmp(token, "right", 5) == 0)
        return 5;
    return (token[0] == 'l' || token[0] == 'r') && (token[1] == 0 || snw_word_in(token + 1, glued)) ? 1 : 0;
}

static void add_token(snw_name_parts *parts, const char *name, size_t at, size_t length) {
    static const char *const noise =
        " mixamorig bip def org j b c cc base joint jnt bone skeleton character valve biped ";
    char token[sizeof parts->word] = {0};
    for (size_t i = 0; i < length && i + 1 < sizeof token; i++)
        token[i] = small_letter(name[at + i]);
    size_t letters = parts->side == SNW_NONE ? side_letters(token) : 0, used = strlen(parts->word);
    if (letters > 0) {
        parts->side = token[0] == 'l' ? SNW_LEFT : SNW_RIGHT;
        parts->side_at = at;
        parts->side_length = letters;
    }
    if (!snw_word_in(token + letters, noise))
        snw_format(parts->word + used, sizeof parts->word - used, "%s", token + letters);
}

snw_name_parts snw_split_name(const char *name) {
    snw_name_parts parts = {.side = SNW_NONE, .first_digit = SNW_NONE};
    for (size_t at = (size_t)(snw_without_namespace(name) - name), length; name[at]; at += length) {
        length = 1;
        if (is_capital(name[at]) || is_small_letter(name[at])) {
            length = token_length(name + at);
            add_token(&parts, name, at, length);
        } else if (name[at] >= '0' && name[at] <= '9' && parts.word[0] && parts.first_digit == SNW_NONE) {
            parts.first_digit = name[at] - '0';
        }
    }
    return parts;
}

const char *snw_other_side_name(const char *name, snw_arena *arena) {
    static const char *const spellings[2][5] = {{"l", "L", "left", "Left", "LEFT"},
                                                {"r", "R", "right", "Right", "RIGHT"}};
    snw_name_parts parts = snw_split_name(name);
    if (parts.side == SNW_NONE)
        return name;
    const char *side = name + parts.side_at;
    int style = is_capital(side[0]) + (parts.side_length > 1 ? 2 + is_capital(side[1]) : 0);
    size_t size = strlen(name) + 2;
    char *other = SNW_NEW(arena, char, size);
    if (other)
        snw_format(other, size, "%.*s%s%s", (int)parts.side_at, name, spellings[1 - parts.side][style],
                   side + parts.side_length);
    return other;
}

snw_role_name snw_name_of_role(int32_t role) {
    static const char *const trunk[] = {"hips", "chest", "neck", "head"};
    static const char *const parts[] = {"shoulder",  "upper_arm", "lower_arm", "hand",
                                        "upper_leg", "lower_leg", "foot",      "toes"};
    static const char *const fingers[] = {"thumb", "index", "middle", "ring", "little"};
    snw_role_name name;
    const char *side = role < snw_role(SNW_RIGHT, 0) ? "left" : "right";
    int32_t part = (role - SNW_SIDES) % SNW_SIDE_ROLES, finger = part - SNW_FINGERS;
    if (role < SNW_SIDES)
        snw_format(name.text, sizeof name.text, "%s", trunk[role]);
    else if (part < SNW_FINGERS)
        snw_format(name.text, sizeof name.text, "%s_%s", side, parts[part]);
    else
        snw_format(name.text, sizeof name.text, "%s_%s_%d", side, fingers[finger / 3], finger % 3 + 1);
    return name;
}
