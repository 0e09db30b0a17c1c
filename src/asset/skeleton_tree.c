// Questions about how a skeleton's joints are related. Parents come first, so of two joints only the one with the
// higher index can be below the other.
#include "asset/skeleton.h"

int32_t snw_chain_length(const snw_skeleton *skeleton, int32_t root, int32_t tip) {
    if (root < 0 || tip >= skeleton->data.joint_count)
        return 0;
    int32_t length = 1;
    for (; tip > root; tip = snw_parent_of(skeleton, tip))
        length++;
    return tip == root ? length : 0;
}

int32_t snw_common_ancestor(const snw_skeleton *skeleton, int32_t a, int32_t b) {
    while (a != b && a >= 0 && b >= 0) {
        if (a > b)
            a = snw_parent_of(skeleton, a);
        else
            b = snw_parent_of(skeleton, b);
    }
    return a == b ? a : SNW_NONE;
}
