// What a joint's name says that it is.
#ifndef SNW_RETARGET_MEANING_H
#define SNW_RETARGET_MEANING_H

#include "core/name_parts.h"

typedef enum snw_name_region {
    SNW_NO_REGION, // the name says nothing
    SNW_IN_TRUNK,
    SNW_IN_ARM, // or in a foreleg
    SNW_IN_LEG,
    SNW_IN_ANY_LIMB,
    SNW_IN_EXTRAS, // hair, cloth, a tail or a part of the face
} snw_name_region;

// The stations along a limb, and along the trunk.
enum { SNW_AT_GIRDLE, SNW_AT_ROOT, SNW_AT_MIDDLE, SNW_AT_END, SNW_AT_PALM, SNW_AT_DIGIT };
enum { SNW_AT_PELVIS, SNW_AT_SPINE, SNW_AT_NECK, SNW_AT_HEAD };

typedef struct snw_meaning {
    snw_name_region region;
    // The stations that it may be at. Mixamo's "Leg" is the shin, and other rigs' is the thigh.
    int32_t first, last;
    int32_t side;   // or SNW_NONE
    int32_t finger; // from the thumb, or SNW_NONE
    int32_t digit;  // the first after a word, or SNW_NONE
    bool is_leg;    // so it is a foreleg, if it serves as an arm
    bool is_exact;  // it has no word that is unknown, as "ToeShare" and "EthanToe" have
    bool is_helper; // a twist joint, a control or a socket
    bool is_tip;    // it only marks where a bone ends
} snw_meaning;

snw_meaning snw_meaning_of(const char *name);

static inline bool snw_may_mean(const snw_meaning *meaning, snw_name_region region, int32_t station) {
    bool is_in_region = meaning->region == region || (meaning->region == SNW_IN_ANY_LIMB && region != SNW_IN_TRUNK);
    return is_in_region && station >= meaning->first && station <= meaning->last;
}

// As snw_may_mean, but not for a helper or a tip that is only named after that part.
static inline bool snw_means(const snw_meaning *meaning, snw_name_region region, int32_t station) {
    return !meaning->is_helper && !meaning->is_tip && snw_may_mean(meaning, region, station);
}

static inline bool snw_mean_the_same(const snw_meaning *a, const snw_meaning *b) {
    return a->region == b->region && a->first == b->first && a->last == b->last && a->finger == b->finger;
}

#endif
