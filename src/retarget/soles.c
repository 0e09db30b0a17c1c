// The target's soles. A heel or a toe tip reaches well past the nearest joint, and would dig in as the foot rolls.
#include "retarget/retarget.h"

static int32_t side_of_bind(const snw_humanoid *body, uint16_t bind) {
    int32_t joint = body->skeleton->data.binds[bind].joint;
    for (int32_t side = 0; side < 2; side++)
        if (snw_chain_length(body->skeleton, snw_part(body, side, SNW_FOOT), joint) > 0)
            return side;
    return SNW_NONE;
}

static float vertex_height(const snw_sole_vertex *vertex, const snw_matrix *matrices, snw_vec3 up) {
    float height = 0;
    for (int32_t i = 0; i < SNW_SOLE_INFLUENCES; i++) {
        snw_vec3 place = snw_matrix_point(&matrices[vertex->joints[i]], vertex->places[i]);
        height += vertex->weights[i] * snw_vec3_dot(place, up);
    }
    return height;
}

// A mesh keeps its influences heaviest first, so these are the ones that matter.
static snw_sole_vertex read_sole_vertex(const snw_mesh_desc *mesh, int32_t index) {
    _Static_assert((int)SNW_SOLE_INFLUENCES <= (int)SNW_INFLUENCE_MULTIPLE, "every mesh is padded to this many");
    const uint16_t *binds = &mesh->binds[(size_t)index * (size_t)mesh->influence_count];
    const float *weights = &mesh->weights[(size_t)index * (size_t)mesh->influence_count];
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    snw_sole_vertex vertex;
    for (int32_t i = 0; i < SNW_SOLE_INFLUENCES; i++) {
        const snw_bind *bind = &mesh->skeleton->data.binds[binds[i]];
        vertex.joints[i] = bind->joint;
        vertex.weights[i] = sum > 0 ? weights[i] / sum : 0;
        vertex.places[i] = snw_matrix_point(&bind->inverse_bind, mesh->positions[index]);
    }
    return vertex;
}

static float lowest_of_sole(const snw_sole *sole, const snw_matrix *matrices, snw_vec3 up) {
    float lowest = SNW_MAX_MAGNITUDE;
    for (int32_t i = 0; i < sole->count; i++) {
        float height = vertex_height(&sole->vertices[i], matrices, up);
        lowest = SNW_MIN(lowest, height);
    }
    return lowest;
}

// A vertex belongs to the foot that its heaviest bind is in.
static bool gather_mesh(snw_retargeter *r, const snw_mesh_desc *mesh) {
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        int32_t side = side_of_bind(&r->target, mesh->binds[(size_t)v * (size_t)mesh->influence_count]);
        if (side == SNW_NONE)
            continue;
        snw_sole *sole = &r->soles[side];
        snw_sole_vertex *vertex = SNW_PUSH(&r->arena, snw_sole_vertex, sole->vertices, sole->count);
        if (!vertex)
            return false;
        *vertex = read_sole_vertex(mesh, v);
    }
    return true;
}

static float find_sole_floor(const snw_humanoid *body, int32_t side, const snw_sole *sole) {
    float ankle = snw_vec3_dot(snw_matrix_position(&body->matrices[snw_part(body, side, SNW_FOOT)]), body->up);
    float lowest = lowest_of_sole(sole, body->matrices, body->up);
    float standing_height = lowest - ankle + body->floors[side][SNW_AT_ANKLE];
    return SNW_MIN(standing_height, 0);
}

bool snw_gather_soles(snw_retargeter *r, const snw_model *model) {
    const snw_model_desc *contents = snw_model_data(model);
    for (int32_t m = 0; m < contents->mesh_count; m++)
        if (!gather_mesh(r, snw_mesh_data(contents->meshes[m])))
            return false;
    for (int32_t side = 0; side < 2; side++)
        r->soles[side].floor = find_sole_floor(&r->target, side, &r->soles[side]);
    return true;
}

float snw_sole_clearance(const snw_retargeter *r, int32_t side, const snw_matrix *matrices) {
    return lowest_of_sole(&r->soles[side], matrices, r->target.up) - r->soles[side].floor;
}
