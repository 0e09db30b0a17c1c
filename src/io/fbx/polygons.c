// Triangulating a polygon by clipping its ears.
#include "io/fbx/meshes.h"

// Drops the axis along which the polygon is thinnest, so that it runs counter-clockwise in X and Y.
static void flatten(snw_vec3 *corners, int32_t count) {
    snw_vec3 normal = {0, 0, 0}, origin = corners[0];
    for (int32_t i = 1; i + 1 < count; i++)
        normal = snw_vec3_add(normal,
                              snw_vec3_cross(snw_vec3_sub(corners[i], origin), snw_vec3_sub(corners[i + 1], origin)));
    float facing[3] = {normal.x, normal.y, normal.z};
    int32_t axis = fabsf(facing[0]) > fabsf(facing[1]) ? 0 : 1;
    axis = fabsf(facing[axis]) > fabsf(facing[2]) ? axis : 2;
    for (int32_t i = 0; i < count; i++) {
        float p[3] = {corners[i].x, corners[i].y, corners[i].z};
        float u = p[(axis + 1) % 3], v = p[(axis + 2) % 3];
        corners[i] = facing[axis] < 0 ? snw_vec3_make(v, u, 0) : snw_vec3_make(u, v, 0);
    }
}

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

static bool is_ear(const fbx_triangulator *room, int32_t tip, int64_t *steps) {
    int32_t before = room->previous[tip], after = room->next[tip];
    snw_vec3 a = room->corners[before], b = room->corners[tip], c = room->corners[after];
    ++*steps;
    if (turn(a, b, c) <= 0)
        return false;
    for (int32_t i = room->next[after]; i != before; i = room->next[i], ++*steps) {
        snw_vec3 p = room->corners[i];
        // A bridge to a hole passes through the same place twice.
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) && !coincide(p, b) &&
            !coincide(p, c))
            return false;
    }
    return true;
}

int64_t snw_fbx_triangulate(const fbx_triangulator *room, int32_t count, int32_t *triangles) {
    if (count > 3)
        flatten(room->corners, count);
    for (int32_t i = 0; i < count; i++) {
        room->next[i] = i + 1 < count ? i + 1 : 0;
        room->previous[i] = i > 0 ? i - 1 : count - 1;
    }
    int64_t steps = 0,
            allowed = count == 3 || is_convex(room->corners, count) ? 0 : (int64_t)FBX_STEPS_PER_CORNER * count;
    for (int32_t left = count, tip = 1; left >= 3; left--) {
        // A polygon that crosses itself may have no ear, and then any corner will do.
        for (int32_t tried = 0; left > 3 && tried < left && steps < allowed && !is_ear(room, tip, &steps); tried++)
            tip = room->next[tip];
        int32_t before = room->previous[tip], after = room->next[tip];
        *triangles++ = before;
        *triangles++ = tip;
        *triangles++ = after;
        room->next[before] = after;
        room->previous[after] = before;
        tip = after;
    }
    return steps + count;
}
