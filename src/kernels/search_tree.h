// Points to search for the nearest, in a tree of boxes that branches eight ways.
//
// A coordinate is a byte, and its axis has a step that makes a length of it. Eight points make a block, in which each
// axis is one vector. Near points are stored side by side, so the tree needs no links: box `i` of the lowest level
// holds block `i`, and box `i` of any other holds boxes `8 i` to `8 i + 7` of the level below.
//
//     level 1    |               box 0               |     box 1      |
//     level 0    | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7     | 8 | 9 | 10     |
//     blocks     | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7     | 8 | 9 | 10     |
//
// The axes are in order of how far the points spread along them. Boxes bound only the first few, and most blocks are
// given up after those.
#ifndef SNW_KERNELS_SEARCH_TREE_H
#define SNW_KERNELS_SEARCH_TREE_H

#include <stdint.h>

enum { SNW_BOXED_AXES = 12, SNW_MOST_SEARCH_LEVELS = 8 };

// Eight boxes.
typedef struct snw_box_group {
    uint8_t low[SNW_BOXED_AXES][8];
    uint8_t high[SNW_BOXED_AXES][8];
} snw_box_group;

typedef struct snw_search_tree {
    const uint8_t *blocks;
    const float *steps;
    int32_t axis_count;  // at least SNW_BOXED_AXES
    int32_t level_count; // the highest has one group
    const snw_box_group *groups[SNW_MOST_SEARCH_LEVELS];
    int32_t box_counts[SNW_MOST_SEARCH_LEVELS];
} snw_search_tree;

typedef struct snw_nearest {
    float cost;    // the squared distance
    int32_t point; // or SNW_NONE
} snw_nearest;

#endif
