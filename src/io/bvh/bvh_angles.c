#include "io/bvh/bvh_angles.h"

#include "core/geometry.h"

static float nearest_turn(float degrees, float last) {
    return degrees + 360 * roundf((last - degrees) / 360);
}

// Z, X and Y in degrees. Y comes from what Z leaves, so that the three agree even at gimbal lock. There any Z will
// do, and it stays as it was.
static snw_vec3 euler_angles(snw_quat rotation, float last_z) {
    const float locked = 1e-4f; // the cosine of X
    snw_matrix r = snw_matrix_from_transform((snw_transform){.rotation = rotation, .scale = {1, 1, 1}});
    bool is_locked = fabsf(r.m[0][1]) + fabsf(r.m[1][1]) < locked;
    float z = is_locked ? nearest_turn(last_z, 0) * SNW_PI / 180 : snw_atan2(-r.m[0][1], r.m[1][1]);
    float sine = snw_sin(z), cosine = snw_cos(z);
    float x = snw_atan2(r.m[2][1], cosine * r.m[1][1] - sine * r.m[0][1]);
    float y = snw_atan2(cosine * r.m[0][2] + sine * r.m[1][2], cosine * r.m[0][0] + sine * r.m[1][0]);
    return snw_vec3_scale(snw_vec3_make(z, x, y), 180 / SNW_PI);
}

static snw_vec3 nearest_turns(snw_vec3 angles, snw_vec3 last) {
    return snw_vec3_make(nearest_turn(angles.x, last.x), nearest_turn(angles.y, last.y),
                         nearest_turn(angles.z, last.z));
}

// With the axes renamed so that `order` reads Z, X, Y.
static snw_quat in_usual_order(snw_quat q, bvh_order order) {
    if (order == BVH_XYZ)
        return snw_quat_make(q.y, q.z, q.x, q.w);
    return order == BVH_YZX ? snw_quat_make(q.z, q.x, q.y, q.w) : q;
}

snw_vec3 snw_bvh_angles(snw_quat rotation, bvh_order order, const snw_vec3 *last) {
    snw_vec3 angles = euler_angles(in_usual_order(rotation, order), last ? last->x : 0);
    if (!last)
        return angles;
    snw_vec3 usual = nearest_turns(angles, *last);
    snw_vec3 flipped = nearest_turns(snw_vec3_make(angles.x + 180, 180 - angles.y, angles.z + 180), *last);
    return snw_vec3_distance(flipped, *last) < snw_vec3_distance(usual, *last) ? flipped : usual;
}

// The most, in degrees, by which the angles move farther in a frame than the joint turns.
static float largest_detour(const snw_transform *keys, int32_t count, bvh_order order) {
    float largest = 0;
    snw_vec3 last = snw_bvh_angles(keys[0].rotation, order, NULL);
    for (int32_t k = 1; k < count; k++) {
        snw_vec3 angles = snw_bvh_angles(keys[k].rotation, order, &last);
        float turned = snw_quat_angle(snw_turn_between(keys[k - 1].rotation, keys[k].rotation));
        largest = fmaxf(largest, snw_vec3_distance(angles, last) - turned * 180 / SNW_PI);
        last = angles;
    }
    return largest;
}

bvh_order snw_bvh_choose_order(const snw_transform *keys, int32_t count) {
    const float harmless = 5; // degrees
    bvh_order best = BVH_ZXY;
    float least = largest_detour(keys, count, best);
    for (bvh_order order = BVH_XYZ; order <= BVH_YZX && least > harmless; order++) {
        float detour = largest_detour(keys, count, order);
        if (detour < least - harmless) {
            best = order;
            least = detour;
        }
    }
    return best;
}
