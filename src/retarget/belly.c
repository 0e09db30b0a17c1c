// The shape of the trunk, for keeping hands out of it.
//
// It is cut into level rings, from below the hips to the shoulders. Each ring is the convex polygon that reaches as far
// as the mesh does in each of sixteen directions.
#include "retarget/flesh.h"

#include "retarget/stance.h"

// How far a belly may hang below the hips, in leg lengths.
#define OVERHANG 0.2f

// From the wrist's centre to its skin, in arm lengths.
#define WRIST_RADIUS 0.05f

void snw_begin_belly(const snw_humanoid *body, snw_belly *belly) {
    if (body->is_creature || !snw_has_both(body, SNW_UPPER_ARM))
        return;
    snw_vec3 hips = snw_between_sides(body, body->matrices, SNW_UPPER_LEG);
    snw_vec3 shoulders = snw_between_sides(body, body->matrices, SNW_UPPER_ARM);
    belly->base = snw_add_scaled(hips, body->up, -OVERHANG * body->leg_length);
    belly->spacing = snw_vec3_dot(snw_vec3_sub(shoulders, belly->base), body->up) / (SNW_BELLY_RINGS - 1);
    for (int32_t d = 0; d < SNW_BELLY_DIRECTIONS; d++) {
        float angle = 2 * SNW_PI * (float)d / SNW_BELLY_DIRECTIONS;
        belly->directions[d] = snw_add_scaled(snw_vec3_scale(body->left, snw_cos(angle)), body->front, snw_sin(angle));
        for (int32_t ring = 0; ring < SNW_BELLY_RINGS; ring++)
            belly->extents[ring][d] = -SNW_MAX_MAGNITUDE;
    }
}

// In rings, and no further out than the empty ones at the ends.
static float belly_level(const snw_humanoid *body, const snw_belly *belly, snw_vec3 place) {
    float level = snw_vec3_dot(snw_vec3_sub(place, belly->base), body->up) / belly->spacing;
    return level > 0 ? SNW_MIN(level, SNW_BELLY_RINGS - 1) : 0;
}

static void widen_ring(snw_belly *belly, int32_t ring, snw_vec3 place) {
    if (ring == 0 || ring == SNW_BELLY_RINGS - 1)
        return;
    for (int32_t d = 0; d < SNW_BELLY_DIRECTIONS; d++) {
        float extent = snw_vec3_dot(snw_vec3_sub(place, belly->base), belly->directions[d]);
        belly->extents[ring][d] = SNW_MAX(belly->extents[ring][d], extent);
    }
}

// A coarse mesh may have no vertex near a ring, so each edge counts where it passes through one.
static void cut_edge(const snw_humanoid *body, snw_belly *belly, snw_vec3 from, snw_vec3 to) {
    int32_t first = (int32_t)belly_level(body, belly, from) + 1;
    int32_t last = (int32_t)belly_level(body, belly, to);
    float from_height = snw_vec3_dot(snw_vec3_sub(from, belly->base), body->up);
    float rise = snw_vec3_dot(snw_vec3_sub(to, from), body->up);
    for (int32_t ring = first; ring <= last && rise > 0; ring++)
        widen_ring(belly, ring, snw_vec3_lerp(from, to, ((float)ring * belly->spacing - from_height) / rise));
}

void snw_add_to_belly(const snw_humanoid *body, const snw_mesh_desc *mesh, const snw_vec3 *places, const bool *is_trunk,
                      snw_belly *belly) {
    if (!(belly->spacing > 0))
        return;
    for (int32_t i = 0; i < mesh->index_count; i++) {
        uint32_t a = mesh->indices[i];
        uint32_t b = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        if (!is_trunk[a] || !is_trunk[b])
            continue;
        bool rises = snw_vec3_dot(places[a], body->up) < snw_vec3_dot(places[b], body->up);
        cut_edge(body, belly, places[rises ? a : b], places[rises ? b : a]);
    }
}

void snw_finish_belly(const snw_humanoid *body, snw_belly *belly) {
    if (!(belly->spacing > 0))
        return;
    float padding = WRIST_RADIUS * snw_arm_length(body);
    for (int32_t ring = 0; ring < SNW_BELLY_RINGS; ring++) {
        bool is_empty = belly->extents[ring][0] == -SNW_MAX_MAGNITUDE;
        belly->is_known |= !is_empty;
        for (int32_t d = 0; d < SNW_BELLY_DIRECTIONS; d++)
            belly->extents[ring][d] = is_empty ? 0 : belly->extents[ring][d] + padding;
    }
}

// For a point of the reference pose. It goes straight away from the middle of its ring, which is continuous, as the
// nearest way out is not.
static snw_vec3 leave_ring(const snw_humanoid *body, const snw_belly *belly, snw_vec3 place) {
    enum { QUARTER = SNW_BELLY_DIRECTIONS / 4, HALF = SNW_BELLY_DIRECTIONS / 2 };
    float level = belly_level(body, belly, place);
    int32_t ring = SNW_MIN((int32_t)level, SNW_BELLY_RINGS - 2);
    float extents[SNW_BELLY_DIRECTIONS];
    for (int32_t d = 0; d < SNW_BELLY_DIRECTIONS; d++) {
        float below = belly->extents[ring][d];
        extents[d] = below + (belly->extents[ring + 1][d] - below) * (level - (float)ring);
    }
    snw_vec3 middle = {0};
    for (int32_t d = 0; d < HALF; d += QUARTER)
        middle = snw_add_scaled(middle, belly->directions[d], (extents[d] - extents[d + HALF]) / 2);
    snw_vec3 outward = snw_across(snw_vec3_sub(snw_vec3_sub(place, belly->base), middle), body->up);
    float share = 0; // of the way from the middle to the skin
    for (int32_t d = 0; d < SNW_BELLY_DIRECTIONS; d++) {
        float room = extents[d] - snw_vec3_dot(middle, belly->directions[d]);
        if (!(room > 0))
            return (snw_vec3){0};
        share = SNW_MAX(share, snw_vec3_dot(outward, belly->directions[d]) / room);
    }
    bool is_inside = share < 1 && share > 1e-6f;
    return is_inside ? snw_vec3_scale(outward, 1 / share - 1) : (snw_vec3){0};
}

// From the reference pose to this one, for what a joint carries.
static snw_matrix carried_by(const snw_humanoid *body, const snw_matrix *matrices, int32_t joint) {
    snw_matrix inward = snw_inverse_of(&body->matrices[joint]);
    return snw_matrix_mul(&matrices[joint], &inward);
}

// The trunk is taken to bend evenly from the hips to the chest.
snw_vec3 snw_leave_belly(const snw_humanoid *body, const snw_belly *belly, const snw_matrix *matrices, snw_vec3 point) {
    if (!belly->is_known)
        return (snw_vec3){0};
    int32_t hips = body->joints[SNW_HIPS];
    int32_t chest = body->joints[SNW_CHEST] != SNW_NONE ? body->joints[SNW_CHEST] : hips;
    const snw_matrix carriers[2] = {carried_by(body, matrices, hips), carried_by(body, matrices, chest)};
    snw_vec3 places[2];
    for (int32_t i = 0; i < 2; i++) {
        snw_matrix inward = snw_inverse_of(&carriers[i]);
        places[i] = snw_matrix_point(&inward, point);
    }
    float height = belly_level(body, belly, snw_vec3_lerp(places[0], places[1], 0.5f)) / (SNW_BELLY_RINGS - 1);
    float by_chest = snw_smoothstep(height);
    snw_vec3 step = leave_ring(body, belly, snw_vec3_lerp(places[0], places[1], by_chest));
    return snw_vec3_lerp(snw_matrix_vector(&carriers[0], step), snw_matrix_vector(&carriers[1], step), by_chest);
}
