// Triangulating a polygon by clipping its ears. An ear is a convex corner whose triangle, with its two neighbours, has
// no other corner in it. Cutting one off leaves a polygon of one corner fewer.
#include "io/fbx/meshes.h"

// Drops the axis along which the polygon is thinnest, so that it runs counter-clockwise in X and Y.
static void flatten(snw_vec3 *corners, int32_t count) {
    snw_vec3 normal = {0, 0, 0}, origin = corners[0];
    for (int32_t i = 1; i + 1 < count; i++)
        normal = snw_vec3_add(normal,
                              snw_vec3_cross(snw_vec3_sub(corners[i], origin), snw_vec3_sub(corners[i + 1], origin)));
    float facing[3] = {normal.x, normal.y, normal.z};
    int32_t axis = fabsf(facing[0]) > fabsf(facing[1]) ? 0 : 1;
    if (!(fabsf(facing[axis]) > fabsf(facing[2])))
        axis = 2;
    for (int32_t i = 0; i < count; i++) {
        float p[3] = {corners[i].x, corners[i].y, corners[i].z};
        float u = p[(axis + 1) % 3], v = p[(axis + 2) % 3];
        corners[i] = facing[axis] < 0 ? snw_vec3_make(v, u, 0) : snw_vec3_make(u, v, 0);
    }
}

// Positive if the path from a through b to c turns counter-clockwise.
static float turn(snw_vec3 a, snw_vec3 b, snw_vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool coincide(snw_vec3 a, snw_vec3 b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_convex(const snw_vec3 *corners, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (turn(corners[i], corners[(i + 1) % count], corners[(i + 2) % count]) <= 0)
            return false;
    return true;
}

static bool is_ear(const fbx_triangulator *polygon, int32_t tip, int64_t *steps) {
    int32_t before = polygon->previous[tip], after = polygon->next[tip];
    snw_vec3 a = polygon->corners[before], b = polygon->corners[tip], c = polygon->corners[after];
    ++*steps;
    if (turn(a, b, c) <= 0)
        return false;
    for (int32_t i = polygon->next[after]; i != before; i = polygon->next[i]) {
        snw_vec3 p = polygon->corners[i];
        bool is_inside = turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
        // A bridge to a hole passes through the same place twice.
        if (is_inside && !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
        ++*steps;
    }
    return true;
}

// The first ear from `tip` on, among the `left` corners of the ring. A polygon that crosses itself may have none, and
// the steps may run out. Then any corner will do.
static int32_t find_ear(const fbx_triangulator *polygon, int32_t tip, int32_t left, int64_t allowed, int64_t *steps) {
    for (int32_t tried = 0; tried < left && *steps < allowed; tried++) {
        if (is_ear(polygon, tip, steps))
            break;
        tip = polygon->next[tip];
    }
    return tip;
}

int64_t snw_fbx_triangulate(const fbx_triangulator *polygon, int32_t count, int32_t *triangles) {
    SNW_ASSERT(count >= 3);
    if (count > 3)
        flatten(polygon->corners, count);
    for (int32_t i = 0; i < count; i++) {
        polygon->next[i] = i + 1 < count ? i + 1 : 0;
        polygon->previous[i] = i > 0 ? i - 1 : count - 1;
    }
    bool is_all_ears = count == 3 || is_convex(polygon->corners, count);
    int64_t steps = 0;
    int32_t tip = 1;
    for (int32_t left = count; left >= 3; left--) {
        if (!is_all_ears && left > 3)
            tip = find_ear(polygon, tip, left, (int64_t)FBX_STEPS_PER_CORNER * count, &steps);
        int32_t before = polygon->previous[tip], after = polygon->next[tip];
        *triangles++ = before;
        *triangles++ = tip;
        *triangles++ = after;
        polygon->next[before] = after;
        polygon->previous[after] = before;
        tip = after;
    }
    return steps + count;
}
