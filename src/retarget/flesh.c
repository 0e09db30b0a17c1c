// A heel, a back or a big head reaches well past the nearest joint, and only the mesh shows how far.
//
// Skinning a whole mesh at each key would cost far more than retargeting does. So each joint keeps only those of its
// vertices that lie farthest in one of many directions, as only they can be the first to touch a floor.
#include "retarget/flesh.h"

// The directions go to the whole-numbered points on a cube, which reaches this far from its centre.
enum { BODY_FINENESS = 2, SOLE_FINENESS = 4, MOST_AXES = (9 * 9 * 9 - 7 * 7 * 7) / 2 };

// A vertex that other joints share may leave its lump's sphere by a little.
#define SPHERE_MARGIN 1.25f

// In leg lengths above the ankle.
#define SOLE_TOP 0.25f

// Without a mesh, how far a person's flesh lies from each joint, in leg lengths.
#define TRUNK_THICKNESS 0.11f
#define LIMB_THICKNESS 0.06f
#define WRIST_THICKNESS 0.03f

// Each serves for two directions.
typedef struct hull_axes {
    float x[MOST_AXES], y[MOST_AXES], z[MOST_AXES];
    int32_t count;
} hull_axes;

typedef struct hull_vertex {
    const snw_mesh_desc *mesh;
    int32_t index;
} hull_vertex;

// The farthest vertices so far: along each axis, and then against each.
typedef struct hull {
    float *extents;
    hull_vertex *vertices;
    int32_t region;
} hull;

typedef struct flesh_search {
    const snw_humanoid *body;
    snw_arena scratch;
    const snw_joint_flesh *sorted;
    hull (*hulls)[2]; // by joint: its own, and that of its vertices which go with another region
    hull_axes body_axes, sole_axes;
    float sole_tops[2]; // by side: a leg's vertices go with its sole up to this height
} flesh_search;

static void list_hull_axes(int32_t fineness, hull_axes *axes) {
    for (int32_t x = 0; x <= fineness; x++) {
        for (int32_t y = -fineness; y <= fineness; y++) {
            for (int32_t z = -fineness; z <= fineness; z++) {
                snw_vec3 axis = {(float)x, (float)y, (float)z};
                bool is_opposite = x == 0 && (y < 0 || (y == 0 && z < 0));
                if (is_opposite || snw_largest_component(axis) != (float)fineness)
                    continue;
                axes->x[axes->count] = axis.x;
                axes->y[axes->count] = axis.y;
                axes->z[axes->count++] = axis.z;
            }
        }
    }
}

static const hull_axes *axes_for(const flesh_search *s, int32_t region) {
    return region <= SNW_RIGHT_SOLE ? &s->sole_axes : &s->body_axes;
}

static bool begin_hull(flesh_search *s, int32_t region, hull *h) {
    int32_t count = 2 * axes_for(s, region)->count;
    h->region = region;
    h->extents = SNW_NEW(&s->scratch, float, count);
    h->vertices = SNW_NEW(&s->scratch, hull_vertex, count);
    if (s->scratch.failed)
        return false;
    for (int32_t i = 0; i < count; i++)
        h->extents[i] = -SNW_MAX_MAGNITUDE;
    return true;
}

static void grow_hull(const hull_axes *axes, hull_vertex vertex, snw_vec3 place, hull *h) {
    // Most vertices are inside, and this first loop has no branch to keep it from being vectorised.
    float distances[MOST_AXES];
    int32_t beaten = 0;
    for (int32_t i = 0; i < axes->count; i++) {
        distances[i] = axes->x[i] * place.x + axes->y[i] * place.y + axes->z[i] * place.z;
        beaten += (distances[i] > h->extents[i]) + (-distances[i] > h->extents[axes->count + i]);
    }
    for (int32_t i = 0; beaten > 0 && i < axes->count; i++) {
        int32_t against = axes->count + i;
        if (distances[i] > h->extents[i]) {
            h->extents[i] = distances[i];
            h->vertices[i] = vertex;
        }
        if (-distances[i] > h->extents[against]) {
            h->extents[against] = -distances[i];
            h->vertices[against] = vertex;
        }
    }
}

// Moving a foot clears the floor with the end of the shin too. Moving a hand does not with the top of the forearm.
static int32_t region_of_vertex(const flesh_search *s, snw_joint_flesh flesh, snw_vec3 place) {
    const snw_humanoid *body = s->body;
    if (flesh.leg != SNW_NONE && snw_vec3_dot(place, body->up) < s->sole_tops[flesh.leg])
        return SNW_LEFT_SOLE + flesh.leg;
    if (flesh.region != SNW_LEFT_FOREARM && flesh.region != SNW_RIGHT_FOREARM)
        return flesh.region;
    int32_t side = flesh.region - SNW_LEFT_FOREARM;
    int32_t elbow = snw_part(body, side, SNW_LOWER_ARM);
    if (elbow == SNW_NONE)
        return flesh.region;
    snw_vec3 wrist = snw_limb_end(body, body->matrices, side, SNW_UPPER_ARM);
    bool is_by_elbow = snw_length_squared(snw_vec3_sub(place, snw_matrix_position(&body->matrices[elbow]))) <
                       snw_length_squared(snw_vec3_sub(place, wrist));
    return is_by_elbow ? SNW_UPPER_BODY : flesh.region;
}

// A vertex belongs to the joint of its heaviest bind.
static bool search_mesh(flesh_search *s, const snw_mesh_desc *mesh, snw_belly *belly) {
    snw_vec3 *places = SNW_NEW(&s->scratch, snw_vec3, mesh->vertex_count);
    bool *is_trunk = SNW_NEW(&s->scratch, bool, mesh->vertex_count);
    if (s->scratch.failed)
        return false;
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        const snw_bind *bind = &s->body->skeleton->data.binds[mesh->binds[(size_t)v * (size_t)mesh->influence_count]];
        snw_joint_flesh flesh = s->sorted[bind->joint];
        if (flesh.region == SNW_NONE)
            continue;
        snw_vec3 local = snw_matrix_point(&bind->inverse_bind, mesh->positions[v]);
        places[v] = snw_matrix_point(&s->body->matrices[bind->joint], local);
        is_trunk[v] = flesh.is_trunk;
        int32_t region = region_of_vertex(s, flesh, places[v]);
        hull *h = &s->hulls[bind->joint][region != flesh.region];
        if (!h->extents && !begin_hull(s, region, h))
            return false;
        grow_hull(axes_for(s, h->region), (hull_vertex){.mesh = mesh, .index = v}, places[v], h);
    }
    snw_add_to_belly(s->body, mesh, places, is_trunk, belly);
    return true;
}

// A mesh keeps its influences heaviest first, so these are the ones that matter.
static snw_flesh_vertex read_flesh_vertex(hull_vertex from) {
    _Static_assert((int)SNW_FLESH_INFLUENCES <= (int)SNW_INFLUENCE_MULTIPLE, "every mesh is padded to this many");
    const snw_mesh_desc *mesh = from.mesh;
    const uint16_t *binds = &mesh->binds[(size_t)from.index * (size_t)mesh->influence_count];
    const float *weights = &mesh->weights[(size_t)from.index * (size_t)mesh->influence_count];
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    snw_flesh_vertex vertex = {.weights = {1}};
    for (int32_t i = 0; i < SNW_FLESH_INFLUENCES; i++) {
        const snw_bind *bind = &mesh->skeleton->data.binds[binds[i]];
        vertex.joints[i] = bind->joint;
        vertex.places[i] = snw_matrix_point(&bind->inverse_bind, mesh->positions[from.index]);
        if (sum > 0)
            vertex.weights[i] = weights[i] / sum;
    }
    return vertex;
}

static bool is_first_mention(const hull_vertex *vertices, int32_t at) {
    for (int32_t i = 0; i < at; i++)
        if (vertices[i].index == vertices[at].index && vertices[i].mesh == vertices[at].mesh)
            return false;
    return vertices[at].mesh != NULL;
}

static void keep_hull(const flesh_search *s, int32_t joint, const hull *h, snw_arena *arena, snw_flesh_region *region) {
    snw_lump *lump = SNW_PUSH(arena, snw_lump, region->lumps, region->lump_count);
    if (!lump)
        return;
    *lump = (snw_lump){.joint = joint, .branch = s->sorted[joint].branch};
    region->is_from_mesh = true;
    snw_box box = snw_box_empty();
    for (int32_t i = 0; i < 2 * axes_for(s, h->region)->count; i++) {
        if (!is_first_mention(h->vertices, i))
            continue;
        snw_flesh_vertex *vertex = SNW_PUSH(arena, snw_flesh_vertex, lump->vertices, lump->vertex_count);
        if (!vertex)
            return;
        *vertex = read_flesh_vertex(h->vertices[i]);
        box = snw_box_include(box, vertex->places[0], 0);
    }
    if (lump->vertex_count == 0)
        return;
    lump->centre = snw_vec3_lerp(box.min, box.max, 0.5f);
    for (int32_t i = 0; i < lump->vertex_count; i++)
        lump->radius = SNW_MAX(lump->radius, snw_vec3_distance(lump->vertices[i].places[0], lump->centre));
}

static void search_meshes(flesh_search *s, const snw_model_desc *model, snw_arena *arena, snw_flesh *out) {
    const snw_humanoid *body = s->body;
    int32_t joint_count = body->skeleton->data.joint_count;
    s->sorted = snw_sort_flesh(body, &s->scratch);
    s->hulls = snw_arena_allocate(&s->scratch, (size_t)joint_count, sizeof *s->hulls);
    if (s->scratch.failed)
        return;
    list_hull_axes(BODY_FINENESS, &s->body_axes);
    list_hull_axes(SOLE_FINENESS, &s->sole_axes);
    for (int32_t side = 0; side < 2; side++)
        s->sole_tops[side] = snw_vec3_dot(snw_limb_end(body, body->matrices, side, SNW_UPPER_LEG), body->up) +
                             SOLE_TOP * body->leg_length;
    snw_begin_belly(body, &out->belly);
    for (int32_t m = 0; m < model->mesh_count; m++)
        if (!search_mesh(s, snw_mesh_data(model->meshes[m]), &out->belly))
            return;
    snw_finish_belly(body, &out->belly);
    for (int32_t j = 0; j < joint_count; j++)
        for (const hull *h = s->hulls[j]; h != s->hulls[j] + 2; h++)
            if (h->extents)
                keep_hull(s, j, h, arena, &out->regions[h->region]);
}

// `centre` is in the joint's own space.
static void guess_lump(int32_t joint, snw_vec3 centre, float thickness, snw_arena *arena, snw_flesh_region *region) {
    if (joint == SNW_NONE || region->is_from_mesh)
        return;
    snw_lump *lump = SNW_PUSH(arena, snw_lump, region->lumps, region->lump_count);
    if (lump)
        *lump = (snw_lump){.joint = joint, .centre = centre, .thickness = thickness};
}

// How high a point of the reference is when the body stands on the floor.
static float height_when_standing(const snw_humanoid *body, int32_t side, snw_vec3 place) {
    snw_vec3 ankle = snw_limb_end(body, body->matrices, side, SNW_UPPER_LEG);
    return snw_vec3_dot(snw_vec3_sub(place, ankle), body->up) + body->floors[side][SNW_AT_ANKLE];
}

// Of a joint and all below it, in the reference.
static int32_t lowest_joint_from(const snw_humanoid *body, int32_t top) {
    int32_t lowest = top;
    for (int32_t j = top + 1; j < body->skeleton->data.joint_count; j++) {
        snw_vec3 step =
            snw_vec3_sub(snw_matrix_position(&body->matrices[j]), snw_matrix_position(&body->matrices[lowest]));
        if (snw_vec3_dot(step, body->up) < 0 && snw_is_below(body->skeleton, j, top))
            lowest = j;
    }
    return lowest;
}

static void guess_side(const snw_humanoid *body, int32_t side, snw_arena *arena, snw_flesh *out) {
    const snw_vec3 at_joint = {0};
    float trunk = TRUNK_THICKNESS * body->leg_length;
    float limb = LIMB_THICKNESS * body->leg_length;
    snw_limb leg = snw_get_limb(body, side, SNW_UPPER_LEG);
    snw_limb arm = snw_get_limb(body, side, SNW_UPPER_ARM);
    guess_lump(leg.root, at_joint, trunk, arena, &out->regions[SNW_LOWER_BODY]);
    guess_lump(leg.middle, at_joint, limb, arena, &out->regions[SNW_LOWER_BODY]);
    guess_lump(arm.root, at_joint, limb, arena, &out->regions[SNW_UPPER_BODY]);
    guess_lump(arm.middle, at_joint, limb, arena, &out->regions[SNW_UPPER_BODY]);
    if (arm.root == SNW_NONE)
        return;
    snw_flesh_region *forearm = &out->regions[SNW_LEFT_FOREARM + side];
    if (body->is_creature) {
        int32_t paw = lowest_joint_from(body, snw_last_joint(arm));
        out->paws[side] = paw;
        guess_lump(paw, at_joint, height_when_standing(body, side, snw_matrix_position(&body->matrices[paw])), arena,
                   forearm);
        return;
    }
    snw_vec3 wrist = arm.end != SNW_NONE ? at_joint : body->tips[side][0];
    guess_lump(snw_last_joint(arm), wrist, WRIST_THICKNESS * body->leg_length, arena, forearm);
}

// What is below zero as the rig stands is no fault of a clip's.
static void find_region_floor(const snw_humanoid *body, int32_t side, snw_flesh_region *region) {
    float lowest = snw_region_height(region, body->matrices, body->up, SNW_MAX_MAGNITUDE);
    region->floor = SNW_MIN(height_when_standing(body, side, (snw_vec3){0}) + lowest, 0);
}

bool snw_gather_flesh(const snw_humanoid *body, const snw_model *model, snw_arena *arena, snw_flesh *out) {
    *out = (snw_flesh){0};
    if (model && snw_model_data(model)->mesh_count > 0) {
        flesh_search s = {.body = body, .scratch = snw_arena_make(&arena->allocator)};
        search_meshes(&s, snw_model_data(model), arena, out);
        arena->failed |= s.scratch.failed;
        snw_arena_free(&s.scratch);
    }
    if (arena->failed)
        return false;
    for (int32_t role = SNW_CHEST; role <= SNW_HEAD; role++)
        guess_lump(body->joints[role], (snw_vec3){0}, TRUNK_THICKNESS * body->leg_length, arena,
                   &out->regions[SNW_UPPER_BODY]);
    for (int32_t side = 0; side < 2; side++) {
        guess_side(body, side, arena, out);
        find_region_floor(body, side, &out->regions[SNW_LEFT_SOLE + side]);
    }
    find_region_floor(body, SNW_LEFT, &out->regions[SNW_TRIMMINGS]);
    return !arena->failed;
}

static float height_in(const snw_matrix *matrix, snw_vec3 point, snw_vec3 up) {
    // Up is along Y or Z, so one row of the matrix is enough.
    const float *row = matrix->m[up.y != 0 ? 1 : 2];
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

float snw_region_height(const snw_flesh_region *region, const snw_matrix *matrices, snw_vec3 up, float ceiling) {
    float lowest = ceiling + region->floor;
    for (int32_t i = 0; i < region->lump_count; i++) {
        const snw_lump *lump = &region->lumps[i];
        const snw_matrix *matrix = &matrices[lump->joint];
        float centre = height_in(matrix, lump->centre, up);
        if (!region->is_from_mesh)
            lowest = SNW_MIN(lowest, centre - lump->thickness);
        if (centre - SPHERE_MARGIN * lump->radius * snw_matrix_largest_scale(matrix) >= lowest)
            continue;
        for (const snw_flesh_vertex *v = lump->vertices; v != SNW_END(lump->vertices, lump->vertex_count); v++) {
            float height = 0;
            for (int32_t k = 0; k < SNW_FLESH_INFLUENCES && v->weights[k] != 0; k++)
                height += v->weights[k] * height_in(&matrices[v->joints[k]], v->places[k], up);
            lowest = SNW_MIN(lowest, height);
        }
    }
    return lowest - region->floor;
}

float snw_arm_length(const snw_humanoid *body) {
    float sum = 0;
    for (int32_t side = 0; side < 2; side++) {
        snw_limb arm = snw_get_limb(body, side, SNW_UPPER_ARM);
        snw_vec3 shoulder = snw_matrix_position(&body->matrices[arm.root]);
        snw_vec3 elbow = arm.middle != SNW_NONE ? snw_matrix_position(&body->matrices[arm.middle]) : shoulder;
        sum += snw_vec3_distance(shoulder, elbow);
        sum += snw_vec3_distance(elbow, snw_limb_end(body, body->matrices, side, SNW_UPPER_ARM));
    }
    return sum / 2;
}
