// What cooking makes of a match node's takes: the features of every frame, stored so that they can be searched.
//
// A frame's features say where the root goes from there, and how the chosen joints stand and move. All are as seen from
// the root at that frame, and scaled so that the cost of a match is a squared distance.
//
//     features = | path: 3 places | facings: 3 directions | a place for each joint | a velocity for each |
//
// They are turned to their principal axes, which leaves distances as they were, and rounded to bytes. Each tag's frames
// are then stored in the order of a search tree (kernels/search_tree.h). A frame's place in that order is its *point*.
// The frames that may be played through, but not jumped to, come last.
#ifndef SNW_GRAPH_MATCH_INDEX_H
#define SNW_GRAPH_MATCH_INDEX_H

#include "core/stream.h"
#include "core/ticks.h"
#include "kernels/search_tree.h"
#include "sinew/graph_builder.h"
#include "sinew/limits.h"

enum { SNW_MATCH_RATE = 30 }; // frames a second
#define SNW_MATCH_FRAME (SNW_TICKS_PER_SECOND / SNW_MATCH_RATE)

// From one place of a path to the next.
enum { SNW_FRAMES_PER_PLACE = 10 };
#define SNW_PLACE_SECONDS ((float)SNW_FRAMES_PER_PLACE / SNW_MATCH_RATE)

enum {
    SNW_FIRST_FACING_FEATURE = 2 * SNW_MATCH_PLACES,
    SNW_FIRST_JOINT_FEATURE = 4 * SNW_MATCH_PLACES,
    SNW_HEIGHT_FEATURE = SNW_FIRST_JOINT_FEATURE + 2, // of the first joint, which by default is the hips
    SNW_FEATURES_PER_JOINT = 6,
    SNW_MOST_FEATURES = SNW_FIRST_JOINT_FEATURE + SNW_FEATURES_PER_JOINT * SNW_MAX_MATCHED_JOINTS,
};

// What that height is multiplied by where takes have tags, since it is what tells most stances apart.
#define SNW_TAGGED_HEIGHT_WEIGHT 3.0f

typedef struct snw_match_index {
    int32_t joint_count;
    int32_t tag_count;
    int32_t point_count;
    float leg_length;
    snw_vec3 front;                         // the way that the rig faces
    float scales[SNW_MATCH_FEATURE_GROUPS]; // of each group's values
    const float *means;                     // by feature
    const float *axes;                      // for each, a unit vector among the features
    const float *lows;                      // by axis: the place that a byte of 0 stands for
    const float *steps;                     // and how much further each next one is
    const int32_t *tag_ends;                // past each tag's last point; a multiple of eight
    const int32_t *frames;                  // by point, counting on through the takes
    const uint8_t *blocks;
} snw_match_index;

static inline int32_t snw_feature_count(const snw_match_index *index) {
    return SNW_FIRST_JOINT_FEATURE + SNW_FEATURES_PER_JOINT * index->joint_count;
}

static inline int32_t snw_first_velocity_feature(const snw_match_index *index) {
    return SNW_FIRST_JOINT_FEATURE + 3 * index->joint_count;
}

snw_match_feature snw_group_of_feature(const snw_match_index *index, int32_t feature);

// Where a point's first byte is among the blocks. Those of its other axes follow, eight apart.
static inline size_t snw_point_offset(const snw_match_index *index, int32_t point) {
    return (size_t)(point / 8) * 8 * (size_t)snw_feature_count(index) + (size_t)(point % 8);
}

// It checks that what it reads is safe to search, but not that it fits any takes.
void snw_stream_match_index(snw_stream *stream, snw_match_index **index);

// Scaled features, to the coordinates that a search takes.
void snw_features_to_query(const snw_match_index *index, const float *features, float *query);

// A point's scaled features.
void snw_read_features(const snw_match_index *index, int32_t point, float *features);

float snw_mean_feature(const snw_match_index *index, int32_t tag, int32_t feature);

// A failure shows in the arena.
snw_search_tree snw_make_search_tree(const snw_match_index *index, int32_t tag, snw_arena *arena);

static inline int32_t snw_first_point_of_tag(const snw_match_index *index, int32_t tag) {
    return tag > 0 ? index->tag_ends[tag - 1] : 0;
}

#endif
