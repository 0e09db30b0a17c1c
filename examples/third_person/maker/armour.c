#include "third_person/maker/armour.h"

#include "game/shape.h"

#include <stdlib.h>

enum { WAIST, CHEST, HELMET, LEFT_PLATE, RIGHT_PLATE, ARMOUR_JOINTS };

static snw_joint joint_at(const char *name, float x, float y) {
    snw_joint joint = {.name = name, .parent = SNW_NONE, .rest = snw_transform_identity()};
    joint.rest.translation = snw_vec3_make(x, y, 0);
    return joint;
}

static void add_plates(shape *bronze) {
    static const shape_ring cuirass[] = {{.along = 1.07f, 0.155f, 0.12f, WAIST},
                                         {.along = 1.2f, 0.17f, 0.135f, WAIST, CHEST, 0.5f},
                                         {.along = 1.36f, 0.2f, 0.15f, CHEST},
                                         {.along = 1.49f, 0.15f, 0.1f, CHEST}};
    static const shape_ring helmet[] = {{.along = 1.71f, 0.112f, 0.122f, HELMET},
                                        {.along = 1.79f, 0.09f, 0.1f, HELMET},
                                        {.along = 1.88f, 0.005f, 0.005f, HELMET}};
    snw_matrix upward =
        game_placement(snw_vec3_make(0, 0, 0), snw_quat_from_axis_angle(snw_vec3_make(1, 0, 0), -SNW_PI / 2), 1);
    shape_add_tube(bronze, &upward, cuirass, COUNT_OF(cuirass), 12);
    shape_add_tube(bronze, &upward, helmet, COUNT_OF(helmet), 12);
    for (int32_t joint = LEFT_PLATE; joint <= RIGHT_PLATE; joint++) {
        const shape_ring plate[] = {{.along = 0.13f, 0.05f, 0.05f, joint},
                                    {.along = 0.2f, 0.095f, 0.095f, joint},
                                    {.along = 0.33f, 0.075f, 0.075f, joint}};
        float yaw = joint == LEFT_PLATE ? SNW_PI / 2 : -SNW_PI / 2;
        snw_matrix outward = game_placement(snw_vec3_make(0, 1.45f, 0), game_heading(yaw), 1);
        shape_add_tube(bronze, &outward, plate, COUNT_OF(plate), 10);
    }
}

snw_model *armour_create(snw_error *error) {
    const snw_joint joints[] = {[WAIST] = joint_at("Spine", 0, 1.08f),
                                [CHEST] = joint_at("Spine2", 0, 1.32f),
                                [HELMET] = joint_at("Head", 0, 1.6f),
                                [LEFT_PLATE] = joint_at("LeftArm", 0.19f, 1.44f),
                                [RIGHT_PLATE] = joint_at("RightArm", -0.19f, 1.44f)};
    shape *bronze = calloc(1, sizeof *bronze);
    if (!bronze)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    bronze->color = snw_vec3_make(0.75f, 0.55f, 0.15f);
    add_plates(bronze);
    snw_model *model = shape_model(bronze, 1, joints, ARMOUR_JOINTS, error);
    free(bronze);
    return model;
}
