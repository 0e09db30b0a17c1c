// Loads a character, plays its first clip for a second, and prints where one skinning matrix puts the origin.
#include "sinew/io.h"
#include "sinew/sinew.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    snw_error error = {.message = "usage: example_play MODEL"};
    snw_graph *graph = argc == 2 ? snw_graph_load(argv[1], NULL, &error) : NULL;
    snw_world *world = graph ? snw_world_create(NULL, &error) : NULL;
    if (!world || !snw_spawn(world, graph, &error).id)
        return fprintf(stderr, "%s\n", error.message), 1;
    size_t count = (size_t)snw_world_layout(world)->matrix_count;
    snw_matrix *joints = calloc(count, sizeof *joints); // in a game, a mapped GPU buffer
    for (int frame = 1; joints && frame <= 60; frame++) {
        snw_world_update(world, 1 / 60.0f);
        snw_world_evaluate(world, joints, count);
        printf("%2d: %f %f %f\n", frame, joints[count - 1].m[0][3], joints[count - 1].m[1][3],
               joints[count - 1].m[2][3]);
    }
    free(joints);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}
