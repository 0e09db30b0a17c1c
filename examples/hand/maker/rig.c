// The hand's skeleton and skin. At rest it is flat, and each finger lies along its own Z and bends about its own X.
#include "game/shape.h"
#include "hand/maker/maker.h"

#include <stdlib.h>

static const struct {
    const char *names[FINGER_JOINTS];
    snw_vec3 knuckle;
    float splay, length, radius;
} fingers[FINGERS] = {
    {{"Thumb1", "Thumb2", "Thumb3", "ThumbTip"}, {0.027f, -0.003f, -0.016f}, 1.85f, 0.104f, 0.0108f},
    {{"Index1", "Index2", "Index3", "IndexTip"}, {0.029f, 0, 0.034f}, 0.62f, 0.108f, 0.0096f},
    {{"Middle1", "Middle2", "Middle3", "MiddleTip"}, {0.009f, 0.001f, 0.039f}, 0.05f, 0.114f, 0.0098f},
    {{"Ring1", "Ring2", "Ring3", "RingTip"}, {-0.012f, 0, 0.035f}, -0.5f, 0.108f, 0.0093f},
    {{"Little1", "Little2", "Little3", "LittleTip"}, {-0.03f, -0.002f, 0.02f}, -1.45f, 0.098f, 0.0084f},
};

// Of a finger's length, at each of its joints.
static const float places[FINGER_JOINTS] = {0, 0.45f, 0.75f, 1};
static const snw_vec3 palm_position = {0, 0.06f, 0};

static snw_joint make_joint(const char *name, int32_t parent, snw_vec3 translation, float yaw) {
    return (snw_joint){name, parent, {translation, game_heading(yaw), {1, 1, 1}}};
}

static void add_finger(shape *skin, shape *nails, snw_joint *joints, int32_t f) {
    int32_t a = finger_joint(f, 0), b = a + 1, c = a + 2;
    float length = fingers[f].length, r = fingers[f].radius, second = places[1] * length, third = places[2] * length;
    joints[a] = make_joint(fingers[f].names[0], PALM, fingers[f].knuckle, fingers[f].splay);
    for (int32_t i = 1; i < FINGER_JOINTS; i++)
        joints[a + i] =
            make_joint(fingers[f].names[i], a + i - 1, snw_vec3_make(0, 0, (places[i] - places[i - 1]) * length), 0);
    const shape_ring rings[] = {{-0.014f, 0.8f * r, 0.8f * r, PALM, a, 0},
                                {0, 1.15f * r, 1.2f * r, PALM, a, 0.5f},
                                {0.013f, 1.05f * r, 1.05f * r, PALM, a, 1},
                                {second - 0.009f, 0.93f * r, 0.9f * r, a, b, 0},
                                {second, r, 1.1f * r, a, b, 0.5f},
                                {second + 0.009f, 0.88f * r, 0.85f * r, a, b, 1},
                                {third - 0.007f, 0.82f * r, 0.78f * r, b, c, 0},
                                {third, 0.86f * r, 0.88f * r, b, c, 0.5f},
                                {third + 0.007f, 0.8f * r, 0.74f * r, b, c, 1},
                                {length - 0.007f, 0.76f * r, 0.66f * r, c, c, 0},
                                {length - 0.002f, 0.55f * r, 0.45f * r, c, c, 0},
                                {length, 0.22f * r, 0.18f * r, c, c, 0}};
    const shape_ring nail[] = {{length - 0.016f, 0.3f * r, 0.1f * r, c, c, 0},
                               {length - 0.013f, 0.55f * r, 0.3f * r, c, c, 0},
                               {length - 0.005f, 0.55f * r, 0.27f * r, c, c, 0},
                               {length - 0.002f, 0.3f * r, 0.1f * r, c, c, 0}};
    snw_matrix frame = game_placement(snw_vec3_add(palm_position, fingers[f].knuckle), joints[a].rest.rotation, 1);
    shape_add_tube(skin, &frame, rings, COUNT_OF(rings), 10);
    frame.m[1][3] += 0.46f * r;
    shape_add_tube(nails, &frame, nail, COUNT_OF(nail), 8);
}

snw_model *make_rig(snw_error *error) {
    static const shape_ring palm[] = {
        {-0.075f, 0.024f, 0.017f, WRIST, PALM, 0},    {-0.058f, 0.025f, 0.017f, WRIST, PALM, 0.1f},
        {-0.045f, 0.028f, 0.018f, WRIST, PALM, 0.5f}, {-0.028f, 0.037f, 0.018f, WRIST, PALM, 0.95f},
        {0, 0.043f, 0.017f, PALM, PALM, 0},           {0.024f, 0.043f, 0.015f, PALM, PALM, 0},
        {0.038f, 0.036f, 0.011f, PALM, PALM, 0},      {0.044f, 0.022f, 0.005f, PALM, PALM, 0}};
    static const shape_ring cuff[] = {{-0.09f, 0.028f, 0.021f, WRIST, WRIST, 0},
                                      {-0.088f, 0.03f, 0.023f, WRIST, WRIST, 0},
                                      {-0.068f, 0.029f, 0.022f, WRIST, WRIST, 0},
                                      {-0.066f, 0.026f, 0.019f, WRIST, WRIST, 0}};
    enum { SKIN, NAILS, CUFF, SHAPES };
    shape *shapes = calloc(SHAPES, sizeof *shapes);
    if (!shapes)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    snw_joint joints[JOINTS] = {make_joint("Palm", SNW_NONE, palm_position, 0),
                                make_joint("Wrist", PALM, snw_vec3_make(0, 0, -0.045f), 0),
                                make_joint("WristEnd", WRIST, snw_vec3_make(0, 0, -0.045f), 0)};
    snw_matrix frame = game_placement(palm_position, snw_quat_identity(), 1);
    shapes[SKIN].color = snw_vec3_make(0.8f, 0.52f, 0.38f);
    shapes[NAILS].color = snw_vec3_make(0.9f, 0.72f, 0.66f);
    shapes[CUFF].color = snw_vec3_make(0.06f, 0.3f, 0.55f);
    shape_add_tube(&shapes[SKIN], &frame, palm, COUNT_OF(palm), 16);
    shape_add_tube(&shapes[CUFF], &frame, cuff, COUNT_OF(cuff), 16);
    for (int32_t f = 0; f < FINGERS; f++)
        add_finger(&shapes[SKIN], &shapes[NAILS], joints, f);
    snw_model *model = shape_model(shapes, SHAPES, joints, JOINTS, error);
    free(shapes);
    return model;
}
