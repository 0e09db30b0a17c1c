// What a player would see: joints read back from the joint buffer, in world space.
#ifndef TESTS_GAMES_DRAWN_H
#define TESTS_GAMES_DRAWN_H

#include "support/support.h"

#include "game/replay.h"

enum { MOST_MATRICES = 8192 };

static snw_matrix drawn_matrices[MOST_MATRICES];

static inline void step_and_draw(game_session *session, game_input input) {
    game_step(session, input, 1.0f / REPLAY_RATE);
    expect_ok(snw_world_evaluate(session->scene.world, drawn_matrices, MOST_MATRICES));
}

// The player's, which is the first range.
static inline const snw_skeleton *player_skeleton(game_session *session) {
    return snw_model_data(snw_graph_data(snw_world_layout(session->scene.world)->ranges[0].graph)->model)->skeleton;
}

static inline snw_vec3 rest_point(game_session *session, const char *joint) {
    int32_t index = snw_skeleton_find_joint(player_skeleton(session), joint);
    assert_int_not_equal(index, SNW_NONE);
    return snw_matrix_position(&snw_skeleton_rest_matrices(player_skeleton(session))[index]);
}

// Where a point of the rest pose is, if it follows a joint.
static inline snw_vec3 drawn_point(game_session *session, const char *joint, snw_vec3 at_rest) {
    const snw_skeleton_desc *rig = snw_skeleton_data(player_skeleton(session));
    int32_t index = snw_skeleton_find_joint(player_skeleton(session), joint), bind = 0;
    while (bind < rig->bind_count && rig->binds[bind].joint != index)
        bind++;
    assert_true(bind < rig->bind_count);
    return snw_matrix_point(&session->scene.placements[0], snw_matrix_point(&drawn_matrices[bind], at_rest));
}

#endif
