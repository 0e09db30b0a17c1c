// Telling apart the joints of one name.
#include "io/xml/xml.h"

#include <string.h>

// Passes over the numbers that would give the name of another joint.
static const char *next_numbered_name(snw_arena *arena, const snw_skeleton *skeleton, const char *name,
                                      int32_t *numbers_used) {
    size_t size = strlen(name) + sizeof "#2147483647";
    char *numbered = SNW_NEW(arena, char, size);
    if (!numbered)
        return NULL;
    do {
        (*numbers_used)++;
        snw_format(numbered, size, "%s#%d", name, *numbers_used + 1);
    } while (snw_skeleton_find_joint(skeleton, numbered) != SNW_NONE);
    return numbered;
}

const char **snw_xml_joint_names(snw_arena *arena, const snw_skeleton *skeleton) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    const char **names = SNW_NEW(arena, const char *, rig->joint_count);
    int32_t *numbers_used = SNW_NEW(arena, int32_t, rig->joint_count); // by the joint that the plain name finds
    if (!names || !numbers_used)
        return NULL;
    for (int32_t i = 0; i < rig->joint_count; i++) {
        names[i] = rig->joints[i].name;
        int32_t found = snw_skeleton_find_joint(skeleton, names[i]);
        if (found != i && found != SNW_NONE)
            names[i] = next_numbered_name(arena, skeleton, names[i], &numbers_used[found]);
    }
    return arena->failed ? NULL : names;
}
