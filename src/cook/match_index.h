// Cooking a match node's index, which graph/match/index.h describes.
#ifndef SNW_COOK_MATCH_INDEX_H
#define SNW_COOK_MATCH_INDEX_H

#include "graph/compile/compiler.h"
#include "graph/match/matcher.h"

// It serves as the builder's `cook_index`: match_features.c.
snw_match_index *snw_cook_match_index(snw_graph_builder *builder, const snw_matcher *matcher);

// Every frame of a node's takes.
typedef struct snw_match_frames {
    int32_t count;
    float *features; // scaled
    int32_t *tags;   // SNW_NONE for one that no jump may go to
} snw_match_frames;

// Fills in all of the index that follows from the frames, in `arena`: match_index.c. It must have its joint and tag
// counts, and each tag some frame. A failure shows in one of the arenas.
void snw_index_frames(snw_match_index *index, const snw_match_frames *frames, snw_arena *arena, snw_arena *scratch);

// Warns if the takes cannot both travel and stand: match_coverage.c.
void snw_warn_of_poor_takes(snw_graph_builder *builder, const snw_matcher *matcher, const snw_match_index *index);

#endif
