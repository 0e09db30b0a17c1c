#include "game/rollback.h"

#include <stdlib.h>

game_session *game_start(const char *character, snw_report *report, snw_error *error) {
    game_session *session = calloc(1, sizeof *session);
    if (!session)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    session->scene.world =
        snw_world_create(SNW_DESC(snw_world_desc, .max_instances = GAME_MOST_INSTANCES, .keep_matrices = true), error);
    session->game = session->scene.world ? the_game.create(&session->scene, character, report, error) : NULL;
    if (session->game)
        return session;
    game_stop(session);
    return NULL;
}

void game_stop(game_session *session) {
    if (!session)
        return;
    if (session->game)
        the_game.destroy(session->game);
    snw_world_destroy(session->scene.world);
    rollback_destroy(session->rollback);
    free(session);
}

void game_step(game_session *session, game_input input, float dt) {
    for (int i = 0; i < GAME_BUTTONS; i++)
        input.pressed[i] = input.held[i] && !session->input.held[i];
    session->input = input;
    if (session->rollback)
        rollback_step(session, &input, dt);
    else
        the_game.step(session->game, &input, dt);
    if (the_game.show)
        the_game.show(session->game);
}
