/// Why an instance does what it does: for a debugger, a test or a log. These calls change nothing and allocate nothing.
#ifndef SINEW_EXPLAIN_H
#define SINEW_EXPLAIN_H

#include "sinew/limits.h"
#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What an update does about a transition. Of the reasons not to fire, it is the first here that applies.
typedef enum snw_verdict {
    SNW_VERDICT_FIRES = 0,
    SNW_VERDICT_OTHER_STATE = 1,     ///< Its source is not current, or its machine is in a state that is not.
    SNW_VERDICT_COMMANDED = 2,       ///< Its source was current, but a command such as snw_play leaves that first.
    SNW_VERDICT_NO_PREVIOUS = 3,     ///< It leads to "@previous", and no state came before this one.
    SNW_VERDICT_ALREADY_THERE = 4,   ///< It is from "*", and its target is current.
    SNW_VERDICT_CONDITION_FALSE = 5, ///< Its clauses say why.
    SNW_VERDICT_WAITS_FOR_PHASE = 6, ///< The state does not reach its `at`.
    SNW_VERDICT_OUTRANKED = 7,       ///< All is ready, but `rival` is earlier in the file, or in an outer machine.
} snw_verdict;

/// A part of a condition, other than a literal number. "armed and speed > 2" has four: the whole, "armed",
/// "speed > 2" and "speed".
typedef struct snw_clause {
    const char *text; ///< Within the transition's `when`, and so not terminated.
    int32_t length;
    int32_t depth; ///< How many clauses it is inside. It comes after those, and otherwise in the order of the text.
    float value;   ///< A truth is 0 or 1.
    bool is_number;
    bool decides; ///< It gives the whole its value. In a false "a and b", only the false ones do.
} snw_clause;

typedef struct snw_explanation {
    uint32_t size; ///< Set by the caller, as a descriptor's is. No more bytes than that are written.
    snw_verdict verdict;
    int32_t state; ///< That its machine is in once commands are obeyed, or SNW_NONE if that is not playing.
    float phase;   ///< Of that state, before time passes.
    /// The transition that is taken in its place, or SNW_NONE. With SNW_VERDICT_OUTRANKED, none means a queued state.
    int32_t rival;
    int32_t clause_count; ///< Of its condition, however many there was room for.
} snw_explanation;

/// Says whether the instance's next update will fire a transition if it lasts `dt`, or else why not. It runs that
/// update on a copy, so ask once the frame's parameters, triggers and commands are given. To ask about the past,
/// restore a snapshot first. A layer that follows another instance's is taken to go at its own pace, and
/// an instance that sleeps is taken to be awake.
///
/// It writes up to `capacity` clauses. They have their values whatever the verdict.
SNW_API snw_status snw_explain_transition(snw_world *world, snw_instance instance, int32_t transition, float dt,
                                          snw_explanation *out, snw_clause *clauses, int32_t capacity);

/// A blend space as one instance has it. Its points are its children, in order.
typedef struct snw_blend_space_status {
    uint32_t size;   ///< Set by the caller, likewise.
    bool is_playing; ///< Its state is current. Otherwise its weights are 0.
    int32_t point_count;
    int32_t triangle_count;      ///< 0 if the points are on one line.
    float at[SNW_MAX_POINTS][2]; ///< In the parameters' units, for the instance's set and proportions.
    float weights[SNW_MAX_POINTS];
    uint8_t triangles[2 * SNW_MAX_POINTS][3];
} snw_blend_space_status;

/// `record` is that of the node: see snw_graph_record_data.
SNW_API snw_status snw_get_blend_space(const snw_world *world, snw_instance instance, int32_t record,
                                       snw_blend_space_status *out);

#ifdef __cplusplus
}
#endif
#endif
