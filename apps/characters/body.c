// The mannequin's meshes: closed tubes through tables of elliptical rings.
#include "characters/mannequin.h"

#include <stdlib.h>

enum { SUIT, SKIN, TRIM };
enum { AXIS_X, AXIS_Y, AXIS_Z };
enum { MOST_VERTICES = 1024 };

typedef struct surface {
    snw_vec3 positions[MOST_VERTICES];
    uint16_t binds[MOST_VERTICES][2];
    float weights[MOST_VERTICES][2];
    uint32_t indices[MOST_VERTICES * 6];
    int32_t vertex_count, index_count;
} surface;

struct body {
    surface surfaces[BODY_MESHES];
    snw_vec3 offsets[CHANNEL_COUNT][MOST_VERTICES];
    snw_morph morphs[CHANNEL_COUNT];
};

// In millimetres. The radii lie along the two axes that follow the tube's: Z and X for a tube along Y.
typedef struct ring {
    int16_t centre[3], radii[2];
    uint8_t joint, other, percent; // `other` has that share of the weight
} ring;

typedef struct tube {
    const ring *rings; // in increasing order along the axis
    int32_t ring_count;
    int32_t axis;
    int32_t segments; // around each ring
} tube;

#define TUBE(table, ...) ((tube){.rings = table, .ring_count = COUNT(table), __VA_ARGS__})

// clang-format off
static const ring torso[] = {
    {{0, 845, -5}, {45, 50}, HIPS, HIPS, 0},
    {{0, 880, -8}, {88, 125}, HIPS, HIPS, 0},
    {{0, 940, -10}, {110, 164}, HIPS, HIPS, 0},
    {{0, 1000, -5}, {106, 158}, HIPS, SPINE, 10},
    {{0, 1070, 2}, {94, 138}, HIPS, SPINE, 50},
    {{0, 1130, 5}, {92, 132}, SPINE, SPINE1, 15},
    {{0, 1200, 6}, {100, 142}, SPINE, SPINE1, 55},
    {{0, 1280, 8}, {113, 158}, SPINE1, SPINE2, 35},
    {{0, 1350, 8}, {118, 170}, SPINE1, SPINE2, 85},
    {{0, 1420, 0}, {104, 178}, SPINE2, SPINE2, 0},
    {{0, 1470, -6}, {80, 160}, SPINE2, SPINE2, 0},
    {{0, 1502, -10}, {62, 100}, SPINE2, SPINE2, 0},
    {{0, 1522, -10}, {52, 56}, SPINE2, NECK, 30},
};
static const ring leg[] = {
    {{90, 70, 0}, {36, 31}, LEG, FOOT, 70},
    {{90, 130, 0}, {36, 32}, LEG, FOOT, 10},
    {{90, 240, -2}, {46, 42}, LEG, LEG, 0},
    {{90, 360, -6}, {62, 55}, LEG, LEG, 0},
    {{90, 450, 5}, {55, 51}, LEG, UP_LEG, 10},
    {{90, 510, 15}, {58, 53}, LEG, UP_LEG, 50},
    {{90, 570, 13}, {62, 58}, LEG, UP_LEG, 90},
    {{90, 690, 9}, {78, 72}, UP_LEG, UP_LEG, 0},
    {{90, 810, 3}, {89, 82}, UP_LEG, UP_LEG, 0},
    {{88, 900, -4}, {93, 85}, UP_LEG, HIPS, 25},
    {{80, 970, -5}, {84, 80}, UP_LEG, HIPS, 70},
    {{65, 1030, 0}, {55, 60}, HIPS, HIPS, 0},
};
static const ring arm[] = {
    {{100, 1435, 0}, {50, 55}, SHOULDER, SHOULDER, 0},
    {{155, 1438, 0}, {57, 62}, SHOULDER, ARM, 20},
    {{195, 1440, 0}, {60, 61}, SHOULDER, ARM, 60},
    {{245, 1440, -2}, {56, 56}, SHOULDER, ARM, 95},
    {{340, 1440, -4}, {47, 50}, ARM, ARM, 0},
    {{425, 1440, -8}, {39, 41}, ARM, FOREARM, 10},
    {{470, 1440, -10}, {38, 40}, ARM, FOREARM, 50},
    {{520, 1440, -8}, {40, 43}, ARM, FOREARM, 92},
    {{610, 1440, -4}, {33, 37}, FOREARM, FOREARM, 0},
    {{705, 1440, 0}, {25, 30}, FOREARM, HAND, 20},
};
static const ring head[] = {
    {{0, 1490, -10}, {48, 46}, NECK, SPINE2, 50},
    {{0, 1555, -4}, {45, 43}, NECK, HEAD, 30},
    {{0, 1572, 18}, {68, 49}, HEAD, NECK, 10},
    {{0, 1600, 17}, {82, 63}, HEAD, HEAD, 0},
    {{0, 1645, 10}, {93, 75}, HEAD, HEAD, 0},
    {{0, 1695, 5}, {99, 81}, HEAD, HEAD, 0},
    {{0, 1740, 3}, {94, 78}, HEAD, HEAD, 0},
    {{0, 1775, 1}, {72, 61}, HEAD, HEAD, 0},
    {{0, 1795, 0}, {36, 31}, HEAD, HEAD, 0},
};
static const ring nose[] = {
    {{0, 1645, 104}, {12, 13}, HEAD, HEAD, 0},
    {{0, 1655, 106}, {17, 14}, HEAD, HEAD, 0},
    {{0, 1695, 99}, {7, 6}, HEAD, HEAD, 0},
};
static const ring hand[] = {
    {{695, 1440, 0}, {20, 25}, FOREARM, HAND, 20},
    {{730, 1440, 0}, {19, 28}, FOREARM, HAND, 80},
    {{770, 1439, 2}, {20, 42}, HAND, HAND, 0},
    {{815, 1436, 2}, {17, 44}, HAND, HAND, 0},
    {{860, 1426, 2}, {13, 38}, HAND, HAND, 0},
    {{890, 1414, 4}, {8, 24}, HAND, HAND, 0},
};
static const ring thumb[] = {
    {{742, 1436, 15}, {14, 16}, HAND, HAND, 0},
    {{772, 1428, 44}, {14, 17}, HAND, HAND, 0},
    {{802, 1420, 60}, {11, 13}, HAND, HAND, 0},
    {{822, 1416, 65}, {7, 8}, HAND, HAND, 0},
};
static const ring shoe[] = {
    {{90, 36, -62}, {24, 30}, FOOT, FOOT, 0},
    {{90, 52, -42}, {38, 52}, FOOT, FOOT, 0},
    {{90, 58, 10}, {44, 58}, FOOT, FOOT, 0},
    {{90, 42, 70}, {47, 42}, FOOT, FOOT, 0},
    {{90, 28, 130}, {51, 28}, FOOT, TOE, 60},
    {{90, 22, 175}, {44, 22}, TOE, TOE, 0},
    {{90, 17, 202}, {26, 13}, TOE, TOE, 0},
};
static const ring eye[] = {
    {{32, 1697, 88}, {12, 14}, HEAD, HEAD, 0},
    {{33, 1697, 99}, {9, 11}, HEAD, HEAD, 0},
};
static const ring mouth[] = {
    {{-26, 1618, 91}, {2, 3}, HEAD, HEAD, 0},
    {{-13, 1617, 97}, {4, 5}, HEAD, HEAD, 0},
    {{0, 1617, 99}, {4, 5}, HEAD, HEAD, 0},
    {{13, 1617, 97}, {4, 5}, HEAD, HEAD, 0},
    {{26, 1618, 91}, {2, 3}, HEAD, HEAD, 0},
};
// clang-format on

static void add_vertex(surface *out, const ring *r, int32_t side, int32_t axis, snw_vec3 offset) {
    float at[3] = {r->centre[0], r->centre[1], r->centre[2]};
    at[axis] += offset.x;
    at[(axis + 1) % 3] += offset.y;
    at[(axis + 2) % 3] += offset.z;
    int32_t v = out->vertex_count++;
    out->positions[v] = snw_vec3_scale(snw_vec3_make(at[0] * side_sign(side), at[1], at[2]), 0.001f);
    out->binds[v][0] = (uint16_t)on_side(r->joint, side);
    out->binds[v][1] = (uint16_t)on_side(r->other, side);
    out->weights[v][1] = (float)r->percent / 100;
    out->weights[v][0] = 1 - out->weights[v][1];
}

// The right side is a mirror image, so its triangles wind the other way.
static void add_triangle(surface *out, int32_t side, int32_t a, int32_t b, int32_t c) {
    out->indices[out->index_count++] = (uint32_t)a;
    out->indices[out->index_count++] = (uint32_t)(side == LEFT ? b : c);
    out->indices[out->index_count++] = (uint32_t)(side == LEFT ? c : b);
}

static void add_tube(surface *out, tube t, int32_t side) {
    const float cap_height = 5;
    int32_t first = out->vertex_count;                      // the first vertex of the first ring
    int32_t last = first + (t.ring_count - 1) * t.segments; // and of the last
    int32_t caps = last + t.segments;                       // the two that close the ends
    for (const ring *r = t.rings; r < t.rings + t.ring_count; r++)
        for (int32_t i = 0; i < t.segments; i++) {
            float around = (float)i / (float)t.segments;
            snw_vec3 offset = {0, (float)r->radii[0] * cycle_cos(around), (float)r->radii[1] * cycle_sin(around)};
            add_vertex(out, r, side, t.axis, offset);
        }
    add_vertex(out, t.rings, side, t.axis, snw_vec3_make(-cap_height, 0, 0));
    add_vertex(out, t.rings + t.ring_count - 1, side, t.axis, snw_vec3_make(cap_height, 0, 0));
    for (int32_t i = 0; i < t.segments; i++) {
        int32_t next = (i + 1) % t.segments;
        for (int32_t row = first; row < last; row += t.segments) {
            add_triangle(out, side, row + i, row + next, row + t.segments + next);
            add_triangle(out, side, row + i, row + t.segments + next, row + t.segments + i);
        }
        add_triangle(out, side, caps, first + next, first + i);
        add_triangle(out, side, caps + 1, last + i, last + next);
    }
}

static void add_pair(surface *out, tube t) {
    add_tube(out, t, LEFT);
    add_tube(out, t, RIGHT);
}

// The face comes first in its mesh, so that the morphs need no list of vertices.
static void add_face(body *shape) {
    surface *trim = &shape->surfaces[TRIM];
    add_tube(trim, TUBE(mouth, .axis = AXIS_X, .segments = 4), LEFT);
    int32_t mouth_end = trim->vertex_count;
    add_pair(trim, TUBE(eye, .axis = AXIS_Z, .segments = 8));
    for (int32_t v = 0; v < mouth_end; v++) {
        float x = trim->positions[v].x;
        shape->offsets[SMILE][v] = snw_vec3_make(x * 0.2f, 17 * x * x - 0.003f, -2 * x * x);
    }
    for (int32_t v = mouth_end; v < trim->vertex_count; v++)
        shape->offsets[BLINK][v].y = 0.85f * ((float)eye[0].centre[1] / 1000 - trim->positions[v].y);
    shape->morphs[SMILE] =
        (snw_morph){.name = "Smile", .channel = SMILE, .count = mouth_end, .positions = shape->offsets[SMILE]};
    shape->morphs[BLINK] =
        (snw_morph){.name = "Blink", .channel = BLINK, .count = trim->vertex_count, .positions = shape->offsets[BLINK]};
}

body *body_create(void) {
    body *shape = calloc(1, sizeof *shape);
    if (!shape)
        return NULL;
    surface *suit = &shape->surfaces[SUIT];
    surface *skin = &shape->surfaces[SKIN];
    add_tube(suit, TUBE(torso, .axis = AXIS_Y, .segments = 16), LEFT);
    add_pair(suit, TUBE(leg, .axis = AXIS_Y, .segments = 12));
    add_pair(suit, TUBE(arm, .axis = AXIS_X, .segments = 12));
    add_tube(skin, TUBE(head, .axis = AXIS_Y, .segments = 16), LEFT);
    add_tube(skin, TUBE(nose, .axis = AXIS_Y, .segments = 6), LEFT);
    add_pair(skin, TUBE(hand, .axis = AXIS_X, .segments = 10));
    add_pair(skin, TUBE(thumb, .axis = AXIS_X, .segments = 6));
    add_face(shape);
    add_pair(&shape->surfaces[TRIM], TUBE(shoe, .axis = AXIS_Z, .segments = 12));
    return shape;
}

snw_mesh_desc body_mesh(const body *shape, int32_t index) {
    static const char *const names[] = {"Suit", "Skin", "Trim"};
    static const snw_vec3 colors[] = {{0.06f, 0.3f, 0.55f}, {0.82f, 0.74f, 0.62f}, {0.03f, 0.035f, 0.05f}};
    const surface *s = &shape->surfaces[index];
    return (snw_mesh_desc){.size = sizeof(snw_mesh_desc),
                           .name = names[index],
                           .vertex_count = s->vertex_count,
                           .positions = s->positions,
                           .influence_count = 2,
                           .binds = (const uint16_t *)s->binds,
                           .weights = (const float *)s->weights,
                           .indices = s->indices,
                           .index_count = s->index_count,
                           .morphs = shape->morphs,
                           .morph_count = index == TRIM ? CHANNEL_COUNT : 0,
                           .color = {colors[index].x, colors[index].y, colors[index].z, 1}};
}
