// An inertial fade's offset takes four poses to measure, and is the same all through the fade. So a world keeps some,
// each under a hash of the instance's bytes that it was measured from. That is only a cache: an offset that is not
// found, as after a restore or when many fade at once, is measured again, to the same bits.
#ifndef SNW_GRAPH_UPDATE_KEPT_OFFSETS_H
#define SNW_GRAPH_UPDATE_KEPT_OFFSETS_H

#include "graph/instance.h"

typedef struct snw_offset_label {
    uint64_t hash;
    uint32_t used_at;    // as `now` below
    int32_t group_count; // that were measured; 0 if it holds nothing
    bool has_channels;
} snw_offset_label;

// The offsets that one instance may use. No other worker uses them at the same time.
typedef struct snw_offset_shelf {
    snw_offset_label *labels; // of all the program's offsets
    int32_t first;
    int32_t count;
    uint32_t now; // the world's evaluations so far
} snw_offset_shelf;

// Which of the entries below an inertial one its offset is measured from. None of them counts as hurried.
typedef struct snw_offset_source {
    int32_t bottom;
    int32_t skipped; // or SNW_NONE
} snw_offset_source;

// `index` is that of an inertial entry. `variant` stands for all else that its poses depend on.
uint64_t snw_hash_offset(const snw_graph *graph, const snw_fade_stack *stack, int32_t index, snw_offset_source source,
                         uint64_t variant);

// These return an index among the program's offsets, or SNW_NONE.
int32_t snw_find_kept_offset(const snw_offset_shelf *shelf, uint64_t hash, const snw_joint_set *joints);
int32_t snw_keep_offset(const snw_offset_shelf *shelf, uint64_t hash, const snw_joint_set *joints);

// Nothing takes its place in this evaluation or the next. Any of the program's offsets may be given.
static inline void snw_hold_offset(const snw_offset_shelf *shelf, int32_t index) {
    if (index >= shelf->first && index < shelf->first + shelf->count)
        shelf->labels[index].used_at = shelf->now;
}

#endif
