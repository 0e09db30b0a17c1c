// What posing a graph's instances has to cover: the joints that its clips move between them, in whichever of its own
// sets, and the room that they take up. graph/compile/joint_sets.c and bounds.c find it.
#ifndef SNW_GRAPH_COVERAGE_H
#define SNW_GRAPH_COVERAGE_H

#include "asset/skeleton.h"

// A clip that the graph was not compiled with may move anything. So after the levels of detail comes one more, which
// has every joint, for instances that are playing a shot or a set from a library.
enum { SNW_WHOLE_LEVEL = SNW_DETAIL_LEVELS, SNW_POSE_LEVELS };

typedef struct snw_coverage {
    snw_joint_set joints[SNW_POSE_LEVELS];
    snw_hierarchy_plan plans[SNW_POSE_LEVELS];
    snw_joint_set *layer_joints; // what each layer can change
    bool *is_layer_narrow;       // and whether that is less than `joints`
    snw_sphere *spheres;         // by bind
    int32_t root_joint;          // that root motion comes from, or SNW_NONE

    // What the modifiers and the sockets need posed. Each count is of the first groups.
    int32_t modifier_groups;
    int32_t socket_groups;
    int32_t probe_groups; // for the modifiers that run while probes are made
    uint16_t *modified_ranks;
    int32_t modified_count;
} snw_coverage;

#endif
