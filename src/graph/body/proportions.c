#include "graph/body/proportions.h"

#include "core/error.h"
#include "sinew/limits.h"

#include <string.h>

static bool is_proportion(float value) {
    return value >= SNW_MIN_PROPORTION && value <= SNW_MAX_PROPORTION;
}

static bool read_factor(const char *what, float given, float *out, snw_error *error) {
    *out = given == 0 ? 1 : given;
    if (is_proportion(*out))
        return true;
    return snw_fail(error, given > 0 ? SNW_ERROR_LIMIT : SNW_ERROR_ARGUMENT, "its %s is %g, but must be from %g to %g",
                    what, (double)given, (double)SNW_MIN_PROPORTION, (double)SNW_MAX_PROPORTION);
}

bool snw_add_measures(const snw_skeleton *skeleton, const snw_joint_proportions *entry, bool suggests,
                      snw_joint_measures *measures, snw_error *error) {
    int32_t joint = snw_skeleton_find_joint(skeleton, entry->joint);
    if (joint == SNW_NONE) {
        snw_suggestion suggestion = {.wanted = entry->joint};
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the rig has no joint \"%s\"%s", snw_name_or_empty(entry->joint),
                        suggests ? snw_suggest_joint(skeleton, &suggestion) : "");
    }
    snw_joint_measures *own = &measures[joint];
    if (own->length != 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the joint is given twice");
    return read_factor("length", entry->length, &own->length, error) &&
           read_factor("width", entry->width, &own->width, error) &&
           read_factor("size", entry->size, &own->size, error);
}

bool snw_finish_measures(const snw_skeleton *skeleton, snw_joint_measures *measures, snw_error *error) {
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        snw_joint_measures *own = &measures[j];
        if (own->length == 0)
            *own = (snw_joint_measures){.length = 1, .width = 1, .size = 1};
        int32_t parent = snw_parent_of(skeleton, j);
        own->total_size = parent == SNW_NONE ? own->size : own->size * measures[parent].total_size;
        if (!is_proportion(own->total_size))
            return snw_fail(error, SNW_ERROR_LIMIT,
                            "the sizes of \"%s\" and the joints above it multiply to %g, which must be from %g to %g",
                            skeleton->data.joints[j].name, (double)own->total_size, (double)SNW_MIN_PROPORTION,
                            (double)SNW_MAX_PROPORTION);
    }
    return true;
}

bool snw_read_measures(const snw_skeleton *skeleton, const snw_proportions_desc *desc, snw_joint_measures *measures,
                       snw_error *error) {
    memset(measures, 0, (size_t)skeleton->data.joint_count * sizeof *measures);
    for (int32_t i = 0; i < desc->joint_count; i++) {
        if (!snw_add_measures(skeleton, &desc->joints[i], true, measures, error)) {
            snw_error_prefix(error, "%s", snw_name_or_empty(desc->joints[i].joint));
            return false;
        }
    }
    return snw_finish_measures(skeleton, measures, error);
}

bool snw_check_proportions_name(const char *name, snw_error *error) {
    if (!name || !*name)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "proportions need a name");
    if (strcmp(name, SNW_NO_PROPORTIONS) == 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "\"" SNW_NO_PROPORTIONS "\" is the rig as it was made");
    return true;
}
