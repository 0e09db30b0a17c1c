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

const char *snw_other_side_name(const char *name, snw_arena *arena) {
    snw_name_parts parts = snw_split_name(name);
    if (parts.side == SNW_NONE)
        return name;
    const char *own_side = name + parts.side_at;
    const char *other_side = spell_side(1 - parts.side, own_side, parts.side_length);
    size_t size = strlen(name) + 2; // "right" is a letter longer than "left"
    char *other = SNW_NEW(arena, char, size);
    if (other)
        snw_format(other, size, "%.*s%s%s", (int)parts.side_at, name, other_side, own_side + parts.side_length);
    return other;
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
