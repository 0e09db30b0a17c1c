// Mixes: clips that code holds at times and weights in a slot.
//
// A mix is an entry of the slot's third state. It has no clocks, so no update does anything to it but fade it. It names
// its clips by keys, as a shot does, and the weight of one whose library has left goes to the layers below.
#ifndef SNW_GRAPH_UPDATE_MIX_H
#define SNW_GRAPH_UPDATE_MIX_H

#include "graph/update/shot.h"
#include "sinew/scene.h"

// It is no larger than a shot, so that a slot needs no more room for it. The clips are sorted, so that a mix has the
// same bytes and the same pose in whatever order it was given. Those past the last are zeros.
typedef struct snw_mix {
    uint64_t keys[SNW_MAX_MIXED_CLIPS];
    float times[SNW_MAX_MIXED_CLIPS];
    uint16_t shares[SNW_MAX_MIXED_CLIPS]; // of SNW_WHOLE_MIX; the first may have SNW_MIX_IS_SMOOTH as well
} snw_mix;

enum {
    SNW_WHOLE_MIX = 32760, // which halves, thirds, quarters and tenths all divide
    SNW_MIX_IS_SMOOTH = 1 << 15,
};

static inline bool snw_mix_fades_smoothly(const snw_mix *mix) {
    return (mix->shares[0] & SNW_MIX_IS_SMOOTH) != 0;
}

static inline snw_mix *snw_mix_in(const uint8_t *tree) {
    return SNW_AT(snw_mix, tree, 0);
}

bool snw_is_valid_mix(const snw_mix *mix);

typedef struct snw_mix_part {
    const snw_shot_clip *clip;
    int64_t time;
    float weight;
} snw_mix_part;

// The clips of a mix that are there to be played, and the weight that is left for the layers below.
typedef struct snw_mix_parts {
    snw_mix_part items[SNW_MAX_MIXED_CLIPS];
    int32_t count;
    float gap;
} snw_mix_parts;

// `root` is that of the mix's state.
snw_mix_parts snw_find_mix_parts(const snw_animator *animator, const snw_node *root, const uint8_t *tree);

// Between updates. The caller has checked `desc`, and that the slot is in a current state.
void snw_enter_mix(snw_step *step, int32_t slot, const snw_mix_desc *desc);

bool snw_has_mix(const snw_animator *animator, int32_t layer);

#endif
