// A crowd in which every body is its own: one graph, one range of the joint buffer, and so one draw.
#include "characters/characters.h"
#include "sinew/sinew.h"

#include <stdio.h>

enum { PEOPLE = 8, MANNEQUIN_BINDS = 25 };

// What a character creator would ask. Call it again with the same name whenever a slider moves.
static bool shape(snw_world *world, const snw_graph *graph, const char *name, float legs, float girth, float head,
                  snw_error *error) {
    const snw_joint_proportions joints[] = {{"LeftUpLeg", .length = legs, .width = girth},
                                            {"RightUpLeg", .length = legs, .width = girth},
                                            {"LeftLeg", .length = legs},
                                            {"RightLeg", .length = legs},
                                            {"Spine", .width = girth},
                                            {"Spine1", .width = girth},
                                            {"Head", .size = head}};
    const snw_proportions_desc desc = {
        .size = sizeof desc, .name = name, .joints = joints, .joint_count = sizeof joints / sizeof *joints};
    return snw_world_set_proportions(world, graph, &desc, error) == SNW_OK;
}

static bool spawn_people(snw_world *world, const snw_graph *graph, snw_instance *people, snw_error *error) {
    for (int i = 0; i < PEOPLE; i++) {
        char name[32];
        snprintf(name, sizeof name, "player %d", i);
        float legs = 0.7f + 0.1f * (float)i;
        people[i] = snw_spawn(world, graph, error);
        if (!people[i].id || !shape(world, graph, name, legs, 0.8f + 0.3f * (float)(i % 3), 1 / legs, error))
            return false;
        snw_use_proportions(world, people[i], snw_id_of(name));
        snw_set_float(world, people[i], snw_graph_find_param(graph, "speed"), 1.3f);
    }
    return true;
}

static float height_of(snw_world *world, snw_instance person, const snw_skeleton *skeleton, const char *name) {
    int32_t joint = snw_skeleton_find_joint(skeleton, name);
    snw_matrix model;
    snw_get_joints(world, person, &joint, 1, &model);
    return snw_matrix_position(&model).y;
}

static void walk(snw_world *world, const snw_instance *people, const snw_skeleton *skeleton) {
    static snw_matrix joints[PEOPLE * MANNEQUIN_BINDS];
    float walked[PEOPLE] = {0};
    for (int frame = 0; frame < 120; frame++) {
        snw_world_update(world, 1 / 60.0f);
        snw_world_evaluate(world, joints, PEOPLE * MANNEQUIN_BINDS);
        for (int i = 0; i < PEOPLE; i++) {
            snw_motion motion;
            snw_get_root_motion(world, people[i], &motion);
            walked[i] += motion.translation.z;
        }
    }
    printf("%d bodies in %d range\nstride   head   toes  walked\n", PEOPLE, snw_world_layout(world)->range_count);
    for (int i = 0; i < PEOPLE; i++) {
        snw_proportions_status body;
        snw_get_proportions(world, people[i], &body);
        float toes = fminf(height_of(world, people[i], skeleton, "LeftToeBase"),
                           height_of(world, people[i], skeleton, "RightToeBase"));
        printf("%6.2f %6.2f %6.2f %7.2f\n", body.stride, height_of(world, people[i], skeleton, "Head"), toes,
               walked[i]);
    }
}

int main(void) {
    snw_error error;
    snw_instance people[PEOPLE];
    snw_model *model = mannequin_create(&error);
    snw_graph *graph = model ? mannequin_graph_create(model, &error) : NULL;
    snw_world *world = graph ? snw_world_create(NULL, &error) : NULL;
    bool is_ready = world && spawn_people(world, graph, people, &error);
    if (is_ready)
        walk(world, people, snw_model_data(model)->skeleton);
    else
        fprintf(stderr, "%s\n", error.message);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return is_ready ? 0 : 1;
}
