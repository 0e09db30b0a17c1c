// Rollback: a late input arrives, so the world goes back, replays, and ends where it would have with the input on time.
#include "characters/characters.h"
#include "sinew/sinew.h"

#include <stdio.h>

enum { ROOM = 4096 };

static uint64_t simulate(snw_world *world, snw_instance player, int32_t speed, float input) {
    uint8_t bytes[ROOM];
    snw_set_float(world, player, speed, input);
    for (int tick = 0; tick < 8; tick++)
        snw_world_update(world, 1 / 60.0f);
    size_t size = snw_world_snapshot(world, bytes, ROOM);
    return size <= ROOM ? snw_snapshot_checksum(bytes, size) : 0;
}

int main(void) {
    snw_error error;
    snw_model *model = mannequin_create(&error);
    snw_graph *graph = model ? mannequin_graph_create(model, &error) : NULL;
    snw_world *ours = graph ? snw_world_create(NULL, &error) : NULL,
              *theirs = ours ? snw_world_create(NULL, &error) : NULL;
    snw_instance player = theirs ? snw_spawn(ours, graph, &error) : (snw_instance){0};
    bool agree = false;
    if (player.id && snw_spawn(theirs, graph, &error).id) {
        int32_t speed = snw_graph_find_param(graph, "speed");
        uint8_t confirmed[ROOM];
        size_t size = snw_world_snapshot(ours, confirmed, ROOM);
        uint64_t truth = simulate(theirs, player, speed, 3), guess = simulate(ours, player, speed, 1);
        uint64_t replay =
            snw_world_restore(ours, confirmed, size, &error) == SNW_OK ? simulate(ours, player, speed, 3) : 0;
        printf("peer %016llx\nguess %016llx\nreplay %016llx\n", (unsigned long long)truth, (unsigned long long)guess,
               (unsigned long long)replay);
        agree = replay == truth && guess != truth;
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    snw_world_destroy(ours);
    snw_world_destroy(theirs);
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return agree ? 0 : 1;
}
