#include "cli/run_ground.h"

#include "sinew/sinew.h"

#define FULL_TURN 6.283185307179586

snw_matrix root_path_advance(root_path *path, const snw_world *world, snw_instance instance, snw_axes axes) {
    snw_motion step;
    snw_get_root_motion(world, instance, &step);
    snw_motion facing = {.yaw = (float)path->yaw};
    snw_vec3 moved = snw_motion_then(facing, step, axes).translation;
    path->x += moved.x;
    path->y += moved.y;
    path->z += moved.z;
    path->yaw = fmod(path->yaw + step.yaw, FULL_TURN);
    snw_motion total = {.translation = snw_vec3_make((float)path->x, (float)path->y, (float)path->z),
                        .yaw = (float)path->yaw};
    return snw_matrix_from_transform(snw_motion_transform(total, axes));
}

static bool works_in_world_space(snw_modifier_kind kind) {
    switch (kind) {
    case SNW_MODIFIER_SPRING:
    case SNW_MODIFIER_SPRINGS:
    case SNW_MODIFIER_FEET:
        return true;
    case SNW_MODIFIER_TWO_BONE:
    case SNW_MODIFIER_AIM:
    case SNW_MODIFIER_CHAIN:
    case SNW_MODIFIER_EYES:
    case SNW_MODIFIER_BODY:
    case SNW_MODIFIER_STRIDE:
        break;
    }
    return false;
}

bool graph_needs_placing(const snw_graph *graph) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
        const snw_modifier_desc *modifier = snw_graph_record_data(graph, i)->modifier;
        if (modifier && works_in_world_space(modifier->kind))
            return true;
    }
    const snw_avatar_desc *avatar = snw_skeleton_data(snw_model_data(snw_graph_data(graph)->model)->skeleton)->avatar;
    return avatar && avatar->spring_group_count > 0;
}

snw_vec3 slope_normal(double degrees, snw_axes axes) {
    float radians = (float)(degrees * FULL_TURN / 360);
    float up = snw_cos(radians);
    float back = snw_sin(radians);
    if (axes == SNW_Z_UP)
        return snw_vec3_make(0, back, up);
    if (axes == SNW_Z_UP_LEFT_HANDED)
        return snw_vec3_make(0, -back, up);
    return snw_vec3_make(0, up, -back);
}

void answer_probes(snw_world *world, snw_vec3 normal) {
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        snw_ground_probe *probe = &probes[i];
        float descent = -snw_vec3_dot(probe->direction, normal);
        probe->hit = descent > 0;
        if (!probe->hit)
            continue;
        float distance = snw_vec3_dot(probe->origin, normal) / descent;
        probe->point = snw_vec3_add(probe->origin, snw_vec3_scale(probe->direction, distance));
        probe->normal = normal;
    }
}
