// The window's panels. Each draws itself, and acts on the viewer.
#ifndef VIEWER_PANELS_H
#define VIEWER_PANELS_H

#include "viewer/graph_view.h"
#include "viewer/timeline.h"
#include "viewer/viewer.h"

struct value_range {
    float low, high;
};

struct painted_joint {
    float weight;
    bool is_entry;
};

// What the panels remember between frames.
struct panels {
    area view = {}, length_slider = {};
    bool shapes_one_side = false;
    char open_path[VIEWER_PATH_BYTES] = "";
    bool focuses_path = false;
    searched_list clips, params, states, joints, masks, painted_joints, roles, map_joints, instances, lanes;

    bool drags_joint = false;
    ImVec2 grip; // from the pointer to the joint that it drags
    float grip_depth = 0;

    graph_view machines;
    bool shows_machines = true;
    float machines_share = 0; // of the width beside the left panel, once the user has chosen it

    int side = SIDE_EDITED; // of a recording, that the panels tell of if it has one
    timeline recorded_line;

    timeline line;
    float timeline_top = 0, timeline_height = 0; // in its panel, as of the last frame
    float bottom = 0;                            // the height of that panel
    bool is_trimming = false;
    value_range trim = {};        // while it is dragged
    value_range curve_range = {}; // likewise, of a key's row
    std::string typed;            // into the field that is being edited

    std::vector<painted_joint> painted; // by joint; empty without a mask
    float brush_weight = 1;
    int brush_feather = 0;
    int32_t role = SNW_NONE; // for the next pair of a map

    std::string traced; // the last line of --trace
};

void scene_panel(viewer &v, panels &ui);
void graph_controls(viewer &v, panels &ui);
void state_list(viewer &v, panels &ui);
void machines_panel(viewer &v, panels &ui);
void body_controls(viewer &v, panels &ui);
void graph_strips(const viewer &v);
float graph_strips_height(const viewer &v);
void timeline_panel(viewer &v, panels &ui);
void history_controls(viewer &v);
void mark_controls(viewer &v, panels &ui);
void editor_panel(viewer &v);
void mask_panel(viewer &v, panels &ui);
void map_panel(viewer &v, panels &ui);
void question_dialog(viewer &v);
void view_panel(viewer &v, panels &ui);

// A recording: panel_recording.cpp and panel_lanes.cpp.
void recording_controls(viewer &v, panels &ui);
void recorded_parameters(const viewer &v, panels &ui);
void recording_messages(const viewer &v);
void draw_side_titles(const viewer &v, const panels &ui);
void recording_transport(viewer &v, panels &ui);
void recording_timeline(viewer &v, panels &ui);
const replay_side &shown_side(const viewer &v, const panels &ui);
const char *side_title(const viewer &v, int32_t side);
std::string lane_text(const lane &l, int32_t frame);

// States are stacked in order of index, so that a fade is one slope.
void draw_state_weights(const snw_machine_status &status, area place);

// Motion matching: panel_match.cpp and stick.cpp.
void match_status(const snw_world *world, snw_instance instance);
void steering_controls(viewer &v);
bool is_steering_key(int key);
void follow_stick(viewer &v, struct GLFWwindow *window);

// What the mask and map tools do in the picture.
void draw_mask(const viewer &v, const panels &ui);
void paint_joint(viewer &v, panels &ui, int32_t joint, bool erases);
void draw_map(const viewer &v, const panels &ui, const actor *hovered_rig, int32_t hovered);
void pick_for_map(viewer &v, panels &ui, const actor &rig, int32_t joint);

// The instance that the graph's panels tell of: the hero, or one of a recording's.
graph_subject shown_subject(const viewer &v, const panels &ui);

inline bool has_tool_panel(const viewer &v) {
    return viewer_is_editing(&v) || v.tool_panel != PANEL_NONE;
}

inline bool has_machines_panel(const viewer &v, const panels &ui) {
    return v.scene.plays_graph && ui.shows_machines && !has_tool_panel(v);
}

// In the window's coordinates, with the joint's depth as z.
snw_vec3 joint_on_screen(const viewer &v, const panels &ui, const actor &rig, int32_t joint);

// Until this is called, trace_word and its kind do nothing.
void start_tracing();
void print_trace(const viewer &v, panels &ui);

#endif
