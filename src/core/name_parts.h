// Reading the side and the body part out of a joint's name, whatever tool wrote it.
#ifndef SNW_CORE_NAME_PARTS_H
#define SNW_CORE_NAME_PARTS_H

#include "sinew/base.h"

enum { SNW_LEFT, SNW_RIGHT };

// A name taken apart: "mixamorig:LeftUpLeg", "Bip01 L Thigh" and "DEF-thigh.L.001" are left "upleg" or "thigh".
typedef struct snw_name_parts {
    char word[48];
    int32_t side;        // or SNW_NONE
    size_t side_at;      // where in the name the side is written...
    size_t side_length;  // ...and in how many bytes
    int32_t first_digit; // after the word, or SNW_NONE
} snw_name_parts;

snw_name_parts snw_split_name(const char *name);

// Whether `word` is one of a list that has a space before and after each.
bool snw_word_in(const char *word, const char *list);

static inline bool snw_is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool snw_is_small_letter(char c) {
    return c >= 'a' && c <= 'z';
}

static inline char snw_small_letter(char c) {
    return snw_is_capital(c) ? (char)(c - 'A' + 'a') : c;
}

// Of the token that `text` starts with, at a letter. "LHipJoint" is "L", "Hip" and "Joint".
size_t snw_token_length(const char *text);

#endif
