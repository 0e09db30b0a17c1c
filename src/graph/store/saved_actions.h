// The parts of a saved state that the action layer adds: shots, sets, random choices and the placement. Each is saved
// and loaded by a pair of functions, which save.c and load.c call in the same order.
#ifndef SNW_GRAPH_STORE_SAVED_ACTIONS_H
#define SNW_GRAPH_STORE_SAVED_ACTIONS_H

#include "graph/store/saved_state.h"

// The header's fields. Loading them comes before the layers, whose clocks are the set's. It changes the step's set.
void snw_save_action_header(const snw_animator *animator, snw_saved_header *header);
void snw_load_action_header(snw_step *step, const snw_saved_header *header, snw_stream *stream);

// `playing` has no state if the shot is only to be passed over.
void snw_save_shot(snw_stream *stream, const snw_animator *animator, snw_playing playing);
void snw_load_shot(snw_stream *stream, const snw_animator *animator, snw_playing playing);

// The requests and the choices.
void snw_save_action_tail(snw_stream *stream, const snw_animator *animator);
void snw_load_action_tail(snw_stream *stream, const snw_animator *animator, const snw_saved_header *header);

// These serve any clock. Saving returns how many are open, and only counts them if `stream` is NULL: save.c, load.c.
int32_t snw_save_windows(snw_stream *stream, const snw_member *member, const char *clip, const uint8_t *tree);
void snw_reopen_window(const snw_member *member, uint8_t *tree, const char *name);

#endif
