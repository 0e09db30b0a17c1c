// What one instance did in each frame of a replay, noted as that is played through once.
#ifndef VIEWER_MODEL_SURVEY_H
#define VIEWER_MODEL_SURVEY_H

#include "viewer/model/lane.h"

#include "sinew/recording.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct survey_row {
    lane own;
    lane differences;        // from the other survey, once they have been compared
    const lane *counterpart; // there, or NULL
    int32_t first_state;     // of a machine
    lane_event event;        // of the frame that is being noted
} survey_row;

typedef struct survey_moment {
    double time;
    snw_motion place; // its placement's position; or if it has none, where root motion has taken it
} survey_moment;

typedef struct survey {
    const snw_graph *graph;
    int32_t first_frame, last_frame;
    survey_moment *moments; // from the first frame
    survey_row *rows;       // parameters by index, then the root, machines, and events as they first came
    int32_t row_count;
    int32_t first_event_row;
    double time;     // of the last frame that was noted
    bool has_failed; // for memory
} survey;

// Each frame is noted twice: once it has its inputs, and when it has been played.
void survey_begin(survey *s, const snw_replay_info *info, int32_t instance, int32_t last_frame);
void survey_note_inputs(survey *s, const snw_replay_info *info, int32_t instance);
void survey_note_results(survey *s, const snw_replay_info *info, int32_t instance);
void survey_free(survey *s);

// The frame is clamped.
const survey_moment *survey_moment_at(const survey *s, int32_t frame);

// The first that ends no earlier, or else the last.
int32_t survey_frame_at(const survey *s, double time);

// The nearest frame, in the direction of `step`, in which a machine changes its state. SNW_NONE if there is none.
int32_t survey_find_change(const survey *s, int32_t frame, int32_t step);

// Compares states, weights, events and root motion, by name. Parameters are what both were given. `all` gets where
// anything differs. It fails only for memory.
bool survey_compare(survey *a, survey *b, lane *all);

// Whether a replay's placement is one, and not zeros.
bool is_placed(const snw_matrix *placement);

#ifdef __cplusplus
}
#endif
#endif
