#include "game/rollback.h"

#include <stdlib.h>
#include <string.h>

// All that a tick starts from.
typedef struct moment {
    game_input input;
    float dt;
    render_camera camera;
    unsigned char *bytes; // the game's, and then the world's snapshot
    size_t snapshot_size, snapshot_capacity;
} moment;

struct rollback {
    int32_t depth, ticks_played;
    snw_error fault;
    moment history[]; // a ring of `depth`
};

rollback *rollback_create(int32_t ticks, snw_error *error) {
    if (ticks < 1 || ticks > ROLLBACK_MOST_TICKS)
        return game_fail(error, SNW_ERROR_ARGUMENT, "a rollback is of 1 to %d ticks", ROLLBACK_MOST_TICKS);
    rollback *r = calloc(1, sizeof *r + (size_t)ticks * sizeof(moment));
    if (!r)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory");
    r->depth = ticks;
    return r;
}

void rollback_destroy(rollback *r) {
    for (int32_t i = 0; r && i < r->depth; i++)
        free(r->history[i].bytes);
    free(r);
}

const snw_error *rollback_fault(const rollback *r) {
    return r && r->fault.status != SNW_OK ? &r->fault : NULL;
}

static bool keep(moment *m, const game_session *session, snw_error *error) {
    size_t size = snw_world_snapshot(session->scene.world, NULL, 0);
    if (!m->bytes || size > m->snapshot_capacity) {
        free(m->bytes);
        m->snapshot_capacity = 2 * size;
        m->bytes = malloc(the_game.state_size + m->snapshot_capacity);
    }
    if (!m->bytes)
        return game_fail(error, SNW_ERROR_MEMORY, "out of memory") != NULL;
    m->camera = session->scene.camera;
    memcpy(m->bytes, session->game, the_game.state_size);
    m->snapshot_size = snw_world_snapshot(session->scene.world, m->bytes + the_game.state_size, m->snapshot_capacity);
    return true;
}

static bool go_back(const moment *m, game_session *session, snw_error *error) {
    if (snw_world_restore(session->scene.world, m->bytes + the_game.state_size, m->snapshot_size, error) != SNW_OK)
        return false;
    session->scene.camera = m->camera;
    memcpy(session->game, m->bytes, the_game.state_size);
    return true;
}

// The input is the same the second time, so the later moments stay true. With new input they must be kept again.
void rollback_step(game_session *session, const game_input *input, float dt) {
    rollback *r = session->rollback;
    moment *now = &r->history[r->ticks_played++ % r->depth];
    now->input = *input;
    now->dt = dt;
    bool is_kept = !rollback_fault(r) && keep(now, session, &r->fault);
    the_game.step(session->game, input, dt);

    int32_t first = r->ticks_played > r->depth ? r->ticks_played - r->depth : 0;
    if (!is_kept || !go_back(&r->history[first % r->depth], session, &r->fault))
        return;
    for (int32_t tick = first; tick < r->ticks_played; tick++)
        the_game.step(session->game, &r->history[tick % r->depth].input, r->history[tick % r->depth].dt);
}
