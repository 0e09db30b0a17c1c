// The proportions that the viewer's sliders give to the hero and the crowd.
#include "viewer/stage.h"

#include "viewer/fail.h"

#include "sinew/attach.h"

#include <stdlib.h>
#include <string.h>

#define BODY_NAME "(sliders)"

static snw_joint_proportions *find_entry(const stage *s, int32_t joint) {
    for (int32_t i = 0; i < s->body_count; i++)
        if (snw_skeleton_find_joint(s->hero.model->skeleton, s->body[i].joint) == joint)
            return &s->body[i];
    return NULL;
}

snw_joint_proportions stage_joint_proportions(const stage *s, int32_t joint) {
    const snw_joint_proportions *entry = find_entry(s, joint);
    if (entry)
        return *entry;
    return (snw_joint_proportions){.joint = s->hero.rig->joints[joint].name, .length = 1, .width = 1, .size = 1};
}

// The list has its own copies of the names, since it outlives a rig. NULL if memory runs out.
static snw_joint_proportions *add_entry(stage *s, const char *joint) {
    snw_joint_proportions *body = realloc(s->body, ((size_t)s->body_count + 1) * sizeof *body);
    if (!body)
        return NULL;
    s->body = body;
    char *name = malloc(strlen(joint) + 1);
    if (!name)
        return NULL;
    body[s->body_count] = (snw_joint_proportions){.joint = memcpy(name, joint, strlen(joint) + 1)};
    return &body[s->body_count++];
}

static float or_one(float factor) {
    return factor == 0 ? 1 : factor;
}

bool stage_reshape(stage *s, snw_joint_proportions wanted, snw_error *error) {
    snw_joint_proportions *entry = find_entry(s, snw_skeleton_find_joint(s->hero.model->skeleton, wanted.joint));
    if (!entry)
        entry = add_entry(s, wanted.joint);
    if (!entry)
        return viewer_fail(error, NULL, "out of memory");
    entry->length = or_one(wanted.length);
    entry->width = or_one(wanted.width);
    entry->size = or_one(wanted.size);
    return true;
}

static void drop_missing_joints(stage *s) {
    int32_t kept = 0;
    for (int32_t i = 0; i < s->body_count; i++) {
        if (snw_skeleton_find_joint(s->hero.model->skeleton, s->body[i].joint) == SNW_NONE)
            free((void *)s->body[i].joint);
        else
            s->body[kept++] = s->body[i];
    }
    s->body_count = kept;
}

bool stage_show_body(stage *s, bool is_shown, snw_error *error) {
    drop_missing_joints(s);
    const snw_proportions_desc desc = {
        .size = sizeof desc, .name = BODY_NAME, .joints = s->body, .joint_count = s->body_count};
    if (is_shown && snw_world_set_proportions(s->world, s->hero.graph, &desc, error) != SNW_OK)
        return false;
    s->shows_body = is_shown;
    for (int32_t i = 0; i < s->count; i++)
        snw_use_proportions(s->world, s->instances[i], snw_id_of(is_shown ? BODY_NAME : "default"));
    // The hook would put the clip's own pose in the place of the one that has proportions.
    snw_set_hooked(s->world, s->hero.instance, !s->plays_graph && !is_shown);
    return true;
}

void stage_forget_body(stage *s) {
    for (int32_t i = 0; i < s->body_count; i++)
        free((void *)s->body[i].joint);
    free(s->body);
    s->body = NULL;
    s->body_count = 0;
}

void stage_pose_body(stage *s) {
    snw_proportions_status status;
    snw_get_proportions(s->world, s->hero.instance, &status);
    s->hero.root.translation = snw_vec3_scale(s->hero.root.translation, status.stride);
    snw_seek(s->world, s->hero.instance, SNW_ALL_LAYERS, s->time);
    snw_get_pose(s->world, s->hero.instance, s->hero.pose);
}

int32_t stage_opposite_joint(const stage *s, int32_t joint) {
    const snw_matrix *rest = snw_skeleton_rest_matrices(s->hero.model->skeleton);
    const char *name = s->hero.rig->joints[joint].name;
    snw_vec3 mirrored = snw_matrix_position(&rest[joint]);
    mirrored.x = -mirrored.x;
    float nearest = 0.02f * s->hero.rig->extent;
    if (fabsf(mirrored.x) < nearest / 2)
        return SNW_NONE;
    // Several joints may be in one place, so the length of a name helps to choose. "Right" has one letter more.
    int32_t best = SNW_NONE;
    for (int32_t j = 0; j < s->hero.rig->joint_count; j++) {
        float distance = snw_vec3_distance(snw_matrix_position(&rest[j]), mirrored);
        bool is_like = labs((long)strlen(s->hero.rig->joints[j].name) - (long)strlen(name)) <= 1;
        if (j != joint && is_like && distance < nearest) {
            nearest = distance;
            best = j;
        }
    }
    return best;
}
