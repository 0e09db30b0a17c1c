// The names of roles, and of the same joint on the other side.
#include "retarget/humanoid.h"

#include "core/error.h"

#include <string.h>

bool snw_is_hips_word(const char *word) {
    return snw_word_in(word, " hips hip pelvis ");
}

// Spells `side` in the manner of `example`, which is a side that is written in `length` letters.
static const char *spell_side(int32_t side, const char *example, size_t length) {
    static const struct {
        const char *small_initial, *capital_initial, *lower_case, *capitalised, *upper_case;
    } spellings[2] = {
        [SNW_LEFT] = {"l", "L", "left", "Left", "LEFT"}, [SNW_RIGHT] = {"r", "R", "right", "Right", "RIGHT"}};
    if (length == 1)
        return snw_is_capital(example[0]) ? spellings[side].capital_initial : spellings[side].small_initial;
    if (!snw_is_capital(example[0]))
        return spellings[side].lower_case;
    return snw_is_capital(example[1]) ? spellings[side].upper_case : spellings[side].capitalised;
}

// NULL if the arena fails.
static const char *replace_side(const char *name, size_t at, size_t length, const char *other_side, snw_arena *arena) {
    size_t size = strlen(name) + strlen(other_side) + 1;
    char *other = SNW_NEW(arena, char, size);
    if (other)
        snw_format(other, size, "%.*s%s%s", (int)at, name, other_side, name + at + length);
    return other;
}

typedef struct side_spelling {
    const char *sides[2];
    bool is_token; // it must stand alone, and not within a word
    bool is_sure;  // it hardly means anything else, so it can be exchanged where no twin is there to prove it
} side_spelling;

// Front, back, hind, rear, middle, upper and top, before the side or after it.
static const side_spelling side_spellings[] = {
    {{"fl", "fr"}, true, true},        {{"bl", "br"}, true, true},
    {{"hl", "hr"}, true, true},        {{"rl", "rr"}, true, true},
    {{"lf", "rf"}, true, true},        {{"lb", "rb"}, true, true},
    {{"lh", "rh"}, true, true},        {{"lr", "rr"}, true, false},
    {{"ml", "mr"}, true, false},       {{"lm", "rm"}, true, false},
    {{"ul", "ur"}, true, false},       {{"lu", "ru"}, true, false},
    {{"tl", "tr"}, true, false},       {{"ll", "lr"}, true, false},
    {{"lt", "rt"}, true, false},       {{"lf", "rt"}, true, false},
    {{"lft", "rgt"}, true, false},     {{"l", "r"}, true, false},
    {{"left", "right"}, false, false}, {{"\xe5\xb7\xa6", "\xe5\x8f\xb3"}, false, true}, // in Japanese and Chinese
};

static bool is_any_letter(char c) {
    return snw_is_capital(c) || snw_is_small_letter(c);
}

static bool starts_token(const char *name, size_t at) {
    size_t start = 0;
    while (start < at)
        start += is_any_letter(name[start]) ? snw_token_length(name + start) : 1;
    return start == at;
}

static bool is_spelt_at(const char *name, size_t at, const char *side, bool is_token) {
    size_t length = strlen(side);
    for (size_t i = 0; i < length; i++)
        if (snw_small_letter(name[at + i]) != side[i])
            return false;
    return !is_token || (starts_token(name, at) && snw_token_length(name + at) == length);
}

// Each letter takes the case of the one that it replaces.
static const char *respell(const char *name, size_t at, const side_spelling *spelling, int32_t side, snw_arena *arena) {
    size_t length = strlen(spelling->sides[side]);
    char other[8];
    snw_format(other, sizeof other, "%s", spelling->sides[1 - side]);
    for (size_t i = 0; other[i]; i++)
        if (snw_is_small_letter(other[i]) && snw_is_capital(name[at + SNW_MIN(i, length - 1)]))
            other[i] = (char)(other[i] - 'a' + 'A');
    return replace_side(name, at, length, other, arena);
}

// Passes over `skipped` matches. The name itself if there are no more, and NULL if the arena fails.
static const char *exchange_spelling(const char *name, int32_t skipped, bool must_be_sure, snw_arena *arena) {
    enum { LONGEST_NAME = 256 }; // which bounds the work on a name that is made of sides
    if (strlen(name) > LONGEST_NAME)
        return name;
    for (int32_t i = 0; i < SNW_COUNT_OF(side_spellings); i++) {
        const side_spelling *spelling = &side_spellings[i];
        if (must_be_sure && !spelling->is_sure)
            continue;
        for (size_t at = (size_t)(snw_without_namespace(name) - name); name[at]; at++)
            for (int32_t side = 0; side < 2; side++)
                if (is_spelt_at(name, at, spelling->sides[side], spelling->is_token) && skipped-- == 0)
                    return respell(name, at, spelling, side, arena);
    }
    return name;
}

const char *snw_other_side_name(const char *name, snw_arena *arena) {
    snw_name_parts parts = snw_split_name(name);
    if (parts.side == SNW_NONE)
        return exchange_spelling(name, 0, true, arena);
    const char *other_side = spell_side(1 - parts.side, name + parts.side_at, parts.side_length);
    return replace_side(name, parts.side_at, parts.side_length, other_side, arena);
}

const char *snw_possible_twin_name(const char *name, int32_t choice, snw_arena *arena) {
    enum { MOST_CHOICES = 8 };
    bool has_plain_side = snw_split_name(name).side != SNW_NONE;
    if (has_plain_side && choice == 0)
        return snw_other_side_name(name, arena);
    if (choice >= MOST_CHOICES)
        return NULL;
    const char *other = exchange_spelling(name, has_plain_side ? choice - 1 : choice, false, arena);
    return other != name ? other : NULL;
}

snw_role_name snw_name_of_role(int32_t role) {
    static const char *const trunk[] = {"hips", "chest", "neck", "head"};
    static const char *const parts[] = {"shoulder",  "upper_arm", "lower_arm", "hand",
                                        "upper_leg", "lower_leg", "foot",      "toes"};
    static const char *const fingers[] = {"thumb", "index", "middle", "ring", "little"};
    snw_role_name name;
    const char *side = role < snw_role(SNW_RIGHT, 0) ? "left" : "right";
    int32_t part = snw_part_of_role(role);
    int32_t finger = (part - SNW_FINGERS) / SNW_FINGER_JOINTS;
    int32_t knuckle = (part - SNW_FINGERS) % SNW_FINGER_JOINTS;
    if (part == SNW_NONE)
        snw_format(name.text, sizeof name.text, "%s", trunk[role]);
    else if (part < SNW_FINGERS)
        snw_format(name.text, sizeof name.text, "%s_%s", side, parts[part]);
    else
        snw_format(name.text, sizeof name.text, "%s_%s_%d", side, fingers[finger], knuckle + 1);
    return name;
}

int32_t snw_role_of_name(const char *name) {
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        if (strcmp(snw_name_of_role(role).text, name) == 0)
            return role;
    return SNW_NONE;
}
