// Choosing how two rigs are matched.
#include "retarget/retarget.h"

#include "core/error.h"
#include "retarget/stance.h"

#include <string.h>

// Appends names until the text is nearly full, and then ends it with dots.
static void list_name(char *list, size_t capacity, const char *name) {
    enum { ROOM_TO_END = 8 }; // two separators, the dots and a terminator
    size_t used = strlen(list);
    const char *separator = used > 0 ? ", " : "";
    bool ends_with_dots = used >= 3 && strcmp(list + used - 3, "...") == 0;
    if (used + strlen(name) + ROOM_TO_END < capacity)
        snw_format(list + used, capacity - used, "%s%s", separator, name);
    else if (!ends_with_dots)
        snw_format(list + used, capacity - used, "%s...", separator);
}

int32_t snw_list_unmatched(const snw_retargeter *r, const bool *matter, char *list, size_t capacity) {
    const snw_skeleton_desc *rig = &r->source.skeleton->data;
    int32_t count = 0;
    list[0] = 0;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        if (r->target_joints[j] == SNW_NONE && (!matter || matter[j])) {
            list_name(list, capacity, rig->joints[j].name);
            count++;
        }
    }
    return count;
}

static void refuse_rigs(snw_retargeter *r, const char *which, const snw_error *why, snw_error *error) {
    snw_index_drives(r);
    char names[200];
    int32_t count = snw_list_unmatched(r, NULL, names, sizeof names);
    snw_set_error(error, SNW_ERROR_DATA,
                  "the rigs cannot be matched. As a humanoid, the %s fails: %s. By name, %d of the source's %d joints "
                  "have no match%s%s. Supply a map (--map FILE, or snw_retarget_desc.map) with lines such as "
                  "\"left_foot: SOURCE -> TARGET\", or \"joint: SOURCE -> TARGET\" for other creatures",
                  which, why->message, count, r->source.skeleton->data.joint_count, count ? ": " : "", names);
}

// "source" or "target", with the reason in `why`. NULL if the two can go by role.
static const char *find_misfit(const snw_retargeter *r, snw_error *why) {
    if (!snw_check_humanoid(&r->source, why))
        return "source";
    if (!snw_check_humanoid(&r->target, why))
        return "target";
    if (r->source.is_creature == r->target.is_creature)
        return NULL;
    snw_set_error(why, SNW_ERROR_DATA, "it does not stand on two legs");
    return r->source.is_creature ? "source" : "target";
}

// Two rigs may share their names and not their joint axes, and local rotations would then twist every limb. Nor do
// those turn a body that stands another way.
static bool share_local_rotations(const snw_retargeter *r) {
    if (r->source.is_turned)
        return false;
    if (r->source.is_level && r->target.is_level && r->source.facing != r->target.facing)
        return false;
    if (snw_skeleton_equal(r->source.skeleton, r->target.skeleton))
        return true;
    return r->source.is_creature ? snw_are_limbs_paired(r) : snw_share_axes(r);
}

static bool study_rigs(snw_retargeter *r, const snw_retarget_desc *desc, const snw_map_choices *choices) {
    snw_witnesses source = {.chosen = choices->source_roles,
                            .model = desc->source_model,
                            .clip = desc->source_clip,
                            .may_be_turned = !snw_skeleton_equal(r->source.skeleton, r->target.skeleton),
                            .up = choices->up,
                            .front = choices->front};
    const snw_witnesses target = {.chosen = choices->target_roles, .model = desc->model};
    if (!snw_find_roles(&r->source, r->source.skeleton, &source, &r->arena) ||
        !snw_find_roles(&r->target, r->target.skeleton, &target, &r->arena))
        return false;
    r->is_measured = snw_can_measure(&r->source) && snw_can_measure(&r->target);
    if (!r->is_measured)
        return true;
    if (!snw_measure_humanoid(&r->target, &target, &r->arena))
        return false;
    source.may_crawl = !r->target.is_creature;
    return snw_measure_humanoid(&r->source, &source, &r->arena);
}

static bool check_witnesses(const snw_skeleton *source, const snw_retarget_desc *desc, snw_error *error) {
    if (desc->source_model && !snw_skeleton_equal(snw_model_data(desc->source_model)->skeleton, source))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "source_model is not of the source's skeleton");
    if (desc->source_clip && !snw_skeleton_equal(snw_clip_data(desc->source_clip)->skeleton, source))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "source_clip is not of the source's skeleton");
    return true;
}

static bool is_axis_or_zero(snw_vec3 v) {
    return snw_is_usable_vector(v) && (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

static snw_vec3 unit_axis(snw_vec3 v) {
    return snw_is_zero_vector(v) ? v : snw_nearest_axis(v);
}

static bool read_source_axes(const snw_retarget_desc *desc, snw_map_choices *choices, snw_error *error) {
    if (!is_axis_or_zero(desc->source_up) || !is_axis_or_zero(desc->source_front))
        return snw_fail(error, SNW_ERROR_ARGUMENT,
                        "source_up and source_front must each lie along an axis, or be zero");
    choices->up = unit_axis(desc->source_up);
    choices->front = unit_axis(desc->source_front);
    return true;
}

// The up that a given front is judged against may itself have been detected.
static bool check_source_front(const snw_retargeter *r, const snw_map_choices *choices, snw_error *error) {
    snw_vec3 up = r->is_measured ? snw_up_in_file(&r->source) : choices->up;
    if (snw_vec3_dot(up, choices->front) != 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the source cannot face %s, as its up is %s",
                        snw_axis_name(choices->front), snw_axis_name(up));
    return true;
}

bool snw_match_rigs(snw_retargeter *r, const snw_retarget_desc *desc, snw_map_choices *choices, snw_error *error) {
    if (!check_witnesses(r->source.skeleton, desc, error) || !read_source_axes(desc, choices, error))
        return false;
    if (!study_rigs(r, desc, choices))
        return snw_fail_memory(error);
    if (!check_source_front(r, choices, error))
        return false;
    // Only a body that has been found can be stood up or turned.
    bool asks_for_roles = choices->has_roles || !snw_is_zero_vector(choices->up) || !snw_is_zero_vector(choices->front);
    bool names_agree = snw_match_names(r, choices);
    bool may_go_by_name = names_agree && !asks_for_roles;
    snw_error why;
    const char *misfit = find_misfit(r, &why);
    r->is_misfit = misfit && !may_go_by_name;
    r->by_role = !misfit && (!may_go_by_name || !share_local_rotations(r));
    if (r->is_misfit) {
        snw_error refusal;
        refuse_rigs(r, misfit, &why, desc->accept_misfit ? &refusal : error);
        if (!desc->accept_misfit)
            return false;
        snw_report_format(desc->report, SNW_WARNING, "%s", refusal.message);
    }
    bool needs_chains = r->by_role && r->source.is_creature && !names_agree;
    if ((needs_chains && !snw_match_chains(r, desc->source_clip, choices)) ||
        !snw_make_remarks(r, choices, desc->report))
        return snw_fail_memory(error);
    return true;
}
