// A graph's machines as boxes and arrows, lit by any instance of any world, over an inspector for the part that is
// picked. It changes nothing in the world: what the user asks for comes back as a request.
#ifndef VIEWER_GRAPH_VIEW_H
#define VIEWER_GRAPH_VIEW_H

#include "viewer/model/diagram.h"
#include "viewer/model/faults.h"
#include "viewer/model/reasons.h"
#include "viewer/widgets.h"

#include "sinew/explain.h"

#include <utility>
#include <vector>

struct graph_subject {
    snw_world *world;
    snw_instance instance;
    float dt;                 // of its next update, which is the one that is explained
    const reason_list *past;  // or else those of its last; nothing can then be played
    const fault_list *faults; // whose records are of the instance's graph, or nullptr
};

struct graph_request {
    int32_t play = SNW_NONE;                       // a state
    const char *clip = nullptr;                    // to open
    std::vector<std::pair<int32_t, float>> params; // from a blend space's cursor
};

// It keeps its place by name when the instance's graph is replaced.
struct graph_view {
    snw_graph *graph = nullptr; // that the records below are of
    int32_t machine = SNW_NONE;
    int32_t picked = SNW_NONE; // a state's record or a transition's; with none, the inspector has the current state
    bool is_pinned = false;    // else the pick ends once that state is current
    int32_t space = SNW_NONE;  // the blend space that is drawn, where a state has several
    bool shows_all = false;    // of a large machine

    diagram picture = {};
    snw_error layout_error = {};
    int32_t drawn_machine = SNW_NONE, drawn_focus = SNW_NONE;
    bool is_fitted = true; // else the user has zoomed or panned
    bool scrolls_to_pick = false;
    float zoom = 1;
    ImVec2 offset;

    graph_view() = default;
    graph_view(const graph_view &) = delete;
    graph_view &operator=(const graph_view &) = delete;
    ~graph_view();

    // It fills what is left of the window.
    graph_request draw(const graph_subject &subject);

    // Goes to the machine that a record is in, and picks the state or the transition that it belongs to.
    void reveal(int32_t record, bool pins = true);
    void open(int32_t machine_record);
};

// The rest is what its three files share.

struct graph_frame {
    graph_view &view;
    const graph_subject &subject;
    graph_request &request;
    snw_machine_status status; // of the view's machine; its `state` is SNW_NONE if that is not playing

    const snw_graph_record *record(int32_t index) const {
        return snw_graph_record_data(view.graph, index);
    }

    const graph_fault *fault_in(int32_t index) const {
        return subject.faults ? faults_within(subject.faults, view.graph, index) : nullptr;
    }

    float weight_of(int32_t state) const;
};

void draw_graph_canvas(graph_frame &f, ImVec2 size);
void draw_graph_inspector(graph_frame &f);

// In a square, or a strip for one parameter.
void draw_blend_space(graph_frame &f, int32_t record, ImVec2 size);

// "from > to".
std::string transition_title(const snw_graph *graph, int32_t transition);

// "when armed, at phase 0.5".
std::string transition_demands(const snw_graph *graph, int32_t transition);

ImU32 color_of_fault(const graph_fault &fault);

// With its line of the file. Returns whether it was clicked.
bool draw_fault(const graph_fault &fault);

#endif
