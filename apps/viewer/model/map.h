// Changing a retargeting map, which is lines of "ROLE: SOURCE -> TARGET".
#ifndef VIEWER_MODEL_MAP_H
#define VIEWER_MODEL_MAP_H

#include "viewer/model/edits.h"

#include "sinew/retarget.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct role_name {
    char text[32];
} role_name;

// "joint", which pairs any two, and then each role. The name is empty past the last.
role_name map_role(int32_t index);

// The joints that have a role. Rigs that are matched by name have none.
snw_joint_pair map_role_joints(const snw_retargeter *retargeter, int32_t role);

typedef struct map_rigs {
    const snw_retargeter *retargeter; // as the map makes it now
    const snw_skeleton_desc *source, *target;
} map_rigs;

// Writes a line for a pair, in place of any that the file has for that role, or with "joint" for that source. Its
// other lines keep their bytes. For SNW_NONE, the role is the source joint's, or else the target's, or else "joint".
void map_pair(edits *e, edited_file *map, const map_rigs *rigs, int32_t role, snw_joint_pair pair);

#ifdef __cplusplus
}
#endif
#endif
