// A name is cut into words. The longest run of them that is a known term gives its meaning, and of two the later:
// "Back_Leg_Ankle_L" is an ankle, and "LeftHandIndex1" a finger.
#include "retarget/meaning.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/names.h"

#include <string.h>

enum { MOST_WORDS = 12, WORD_BYTES = 24, LONGEST_TERM = 2 };

typedef struct name_words {
    char words[MOST_WORDS][WORD_BYTES];
    int32_t count;
} name_words;

typedef struct body_term {
    const char *spellings;
    snw_name_region region;
    int32_t first, last;
} body_term;

static const body_term body_terms[] = {
    {" hips pelvis ", SNW_IN_TRUNK, SNW_AT_PELVIS, SNW_AT_PELVIS},
    {" spine chest torso abdomen waist ", SNW_IN_TRUNK, SNW_AT_SPINE, SNW_AT_SPINE},
    {" neck ", SNW_IN_TRUNK, SNW_AT_NECK, SNW_AT_NECK},
    {" head skull ", SNW_IN_TRUNK, SNW_AT_HEAD, SNW_AT_HEAD},
    {" clavicle clav collar collarbone scapula ", SNW_IN_ARM, SNW_AT_GIRDLE, SNW_AT_GIRDLE},
    {" shoulder ", SNW_IN_ARM, SNW_AT_GIRDLE, SNW_AT_ROOT},
    {" upperarm uparm armupper armup humerus shldr ", SNW_IN_ARM, SNW_AT_ROOT, SNW_AT_ROOT},
    {" arm foreleg ", SNW_IN_ARM, SNW_AT_ROOT, SNW_AT_MIDDLE},
    {" forearm lowerarm lowarm loarm armlower armlow elbow radius ", SNW_IN_ARM, SNW_AT_MIDDLE, SNW_AT_MIDDLE},
    {" hand wrist fist ", SNW_IN_ARM, SNW_AT_END, SNW_AT_END},
    {" palm ", SNW_IN_ARM, SNW_AT_END, SNW_AT_PALM},
    {" metacarpal carpal inhand fingerbase ", SNW_IN_ARM, SNW_AT_PALM, SNW_AT_PALM},
    {" finger fingers thumb index middle ring pinky little ", SNW_IN_ARM, SNW_AT_DIGIT, SNW_AT_DIGIT},
    {" buttock ", SNW_IN_LEG, SNW_AT_GIRDLE, SNW_AT_GIRDLE},
    {" hip ", SNW_IN_LEG, SNW_AT_GIRDLE, SNW_AT_ROOT},
    {" thigh upleg upperleg legupper legup femur ", SNW_IN_LEG, SNW_AT_ROOT, SNW_AT_ROOT},
    {" leg hindleg ", SNW_IN_LEG, SNW_AT_ROOT, SNW_AT_MIDDLE},
    {" shin calf knee lowerleg lowleg loleg leglower leglow tibia ", SNW_IN_LEG, SNW_AT_MIDDLE, SNW_AT_MIDDLE},
    {" foot ankle ", SNW_IN_LEG, SNW_AT_END, SNW_AT_END},
    {" toe toes ball forefoot ", SNW_IN_LEG, SNW_AT_DIGIT, SNW_AT_DIGIT},
    {" paw hoof ", SNW_IN_ANY_LIMB, SNW_AT_END, SNW_AT_PALM},
};

// These count wherever they stand in a name.
static const char extra_words[] =
    " hair bun ponytail pigtail braid bang bangs ear eye jaw mouth tongue lip nose horn antenna hat helmet tail skirt "
    "cape cloak cloth coat sleeve ribbon scarf breast bust feather weapon ";
static const char helper_words[] = " twist roll ik ctrl ctl control pole target mch tweak corrective helper socket "
                                   "slot dummy effector ";
static const char tip_words[] = " end nub tip leaf top ";
static const char fore_words[] = " front anterior fl fr lf rf ";
static const char hind_words[] = " back hind rear posterior bl br hl hr lb rb ";
static const char empty_words[] = " mixamorig bip def j b c m x cc base joint jnt bone skeleton character valve biped "
                                  "bend proximal intermediate distal ";

static const char *const finger_spellings[] = {
    " thumb ", " index ", " middle mid ", " ring ", " pinky little ",
};

// Japanese, as MikuMikuDance writes it. A term comes before any that it begins with.
static const struct {
    const char *japanese, *english;
} japanese_terms[] = {
    {"\xe8\xa6\xaa\xe6\x8c\x87", "thumb"},
    {"\xe4\xba\xba\xe6\x8c\x87", "index"},
    {"\xe4\xba\xba\xe5\xb7\xae", "index"},
    {"\xe4\xb8\xad\xe6\x8c\x87", "middle"},
    {"\xe8\x96\xac\xe6\x8c\x87", "ring"},
    {"\xe5\xb0\x8f\xe6\x8c\x87", "little"},
    {"\xe6\x89\x8b\xe9\xa6\x96", "wrist"},
    {"\xe8\xb6\xb3\xe9\xa6\x96", "ankle"},
    {"\xe3\x81\xa4\xe3\x81\xbe\xe5\x85\x88", "toe"},
    {"\xe8\xb6\xb3\xe5\x85\x88", "toe"},
    {"\xe3\x81\xb2\xe3\x81\x98", "elbow"},
    {"\xe8\x82\x98", "elbow"},
    {"\xe3\x81\xb2\xe3\x81\x96", "knee"},
    {"\xe8\x86\x9d", "knee"},
    {"\xe8\x82\xa9", "clavicle"},
    {"\xe8\x85\x95", "upperarm"},
    {"\xe8\xb6\xb3", "thigh"},
    {"\xe9\xa6\x96", "neck"},
    {"\xe9\xa0\xad", "head"},
    {"\xe9\xab\xaa", "hair"},
    {"\xe6\x8d\xa9", "twist"},
    {"\xef\xbc\xa9\xef\xbc\xab", "ik"},
    {"\xe5\x85\x88", "tip"},
    {"\xe5\xb7\xa6", "left"},
    {"\xe5\x8f\xb3", "right"},
};

static void add_name_word(name_words *out, const char *text, size_t length) {
    if (length == 0 || out->count == MOST_WORDS)
        return;
    char *word = out->words[out->count++];
    for (size_t i = 0; i < length && i + 1 < WORD_BYTES; i++)
        word[i] = snw_small_letter(text[i]);
}

// Returns how many bytes it has passed.
static size_t add_japanese_word(name_words *out, const char *text, snw_meaning *meaning) {
    for (int32_t i = 0; i < SNW_COUNT_OF(japanese_terms); i++) {
        const char *english = japanese_terms[i].english;
        size_t length = strlen(japanese_terms[i].japanese);
        if (strncmp(text, japanese_terms[i].japanese, length) != 0)
            continue;
        if (snw_word_in(english, " left right "))
            meaning->side = english[0] == 'l' ? SNW_LEFT : SNW_RIGHT;
        else
            add_name_word(out, english, strlen(english));
        return length;
    }
    return 1;
}

// Leaves out the side, which goes into `meaning`.
static name_words cut_into_words(const char *name, snw_meaning *meaning) {
    snw_name_parts parts = snw_split_name(name);
    meaning->side = parts.side;
    meaning->digit = parts.first_digit;
    name_words out = {0};
    size_t at = (size_t)(snw_without_namespace(name) - name);
    while (name[at]) {
        if (!snw_is_capital(name[at]) && !snw_is_small_letter(name[at])) {
            at += (uint8_t)name[at] > 0x7F ? add_japanese_word(&out, name + at, meaning) : 1;
            continue;
        }
        size_t length = snw_token_length(name + at);
        size_t side_length = parts.side != SNW_NONE && at == parts.side_at ? parts.side_length : 0;
        add_name_word(&out, name + at + side_length, length - side_length);
        at += length;
    }
    return out;
}

// The term that `count` words spell from `first` on, or NULL.
static const body_term *term_at(const name_words *name, int32_t first, int32_t count) {
    if (first + count > name->count)
        return NULL;
    char text[LONGEST_TERM * WORD_BYTES];
    snw_format(text, sizeof text, "%s%s", name->words[first], count > 1 ? name->words[first + 1] : "");
    for (int32_t i = 0; i < SNW_COUNT_OF(body_terms); i++)
        if (snw_word_in(text, body_terms[i].spellings))
            return &body_terms[i];
    return NULL;
}

static bool has_word_in(const name_words *name, const char *list) {
    for (int32_t i = 0; i < name->count; i++)
        if (snw_word_in(name->words[i], list))
            return true;
    return false;
}

static bool is_qualifier(const char *word) {
    return snw_word_in(word, empty_words) || snw_word_in(word, fore_words) || snw_word_in(word, hind_words);
}

static void read_terms(const name_words *name, snw_meaning *meaning) {
    int32_t longest = 0;
    meaning->is_exact = true;
    for (int32_t i = 0; i < name->count; i++) {
        int32_t length = term_at(name, i, LONGEST_TERM) ? LONGEST_TERM : 1;
        const body_term *term = term_at(name, i, length);
        if (!term && !is_qualifier(name->words[i]))
            meaning->is_exact = false;
        if (term && length >= longest) {
            longest = length;
            meaning->region = term->region;
            meaning->first = term->first;
            meaning->last = term->last;
        }
        i += length - 1;
    }
}

static void read_finger(const name_words *name, snw_meaning *meaning) {
    if (meaning->region != SNW_IN_ARM && meaning->region != SNW_NO_REGION)
        return;
    for (int32_t finger = 0; finger < SNW_COUNT_OF(finger_spellings); finger++)
        if (has_word_in(name, finger_spellings[finger]))
            meaning->finger = finger;
    if (meaning->finger == SNW_NONE || meaning->first == SNW_AT_PALM)
        return;
    meaning->region = SNW_IN_ARM;
    meaning->first = SNW_AT_DIGIT;
    meaning->last = SNW_AT_DIGIT;
}

snw_meaning snw_meaning_of(const char *name) {
    snw_meaning meaning = {.finger = SNW_NONE};
    name_words words = cut_into_words(name, &meaning);
    read_terms(&words, &meaning);
    read_finger(&words, &meaning);
    meaning.is_leg = meaning.region == SNW_IN_LEG;
    bool is_in_limb = meaning.region != SNW_NO_REGION && meaning.region != SNW_IN_TRUNK;
    if (is_in_limb && has_word_in(&words, fore_words))
        meaning.region = SNW_IN_ARM;
    if (is_in_limb && has_word_in(&words, hind_words))
        meaning.region = SNW_IN_LEG;
    if (has_word_in(&words, extra_words))
        meaning.region = SNW_IN_EXTRAS;
    // MakeHuman's captures bridge the gap before a bone with one of the same name, after two underscores.
    meaning.is_helper = has_word_in(&words, helper_words) || strncmp(name, "__", 2) == 0;
    meaning.is_tip = has_word_in(&words, tip_words);
    return meaning;
}
