// The window's panels. Each draws itself, and acts on the viewer.
#ifndef VIEWER_PANELS_H
#define VIEWER_PANELS_H

#include "viewer/viewer.h"

#include <imgui.h>

#include <string>

struct area {
    float x, y, width, height;
};

// What the panels remember between frames.
struct panels {
    area view, timeline, length_slider;
    bool shapes_one_side;
    char open_path[VIEWER_PATH_BYTES];
    bool focuses_path;
    bool reveals_joint; // it was picked in the view, so the list scrolls to it
    bool drags_joint;
    ImVec2 grip; // from the pointer to the joint that it drags
    float grip_depth;
    std::string traced; // the last line of --trace
};

void scene_panel(viewer &v, panels &ui);
void graph_controls(viewer &v);
void body_controls(viewer &v, panels &ui);
void graph_strips(const viewer &v);
float graph_strips_height(const viewer &v);
void timeline_panel(viewer &v, panels &ui);
void editor_panel(viewer &v);
void question_dialog(viewer &v);
void view_panel(viewer &v, panels &ui);

// In the window's coordinates, with the joint's depth as z.
snw_vec3 joint_on_screen(const viewer &v, const panels &ui, int32_t joint);

// A row of a list. Names come from files, and ImGui would read "##" in a label as the start of an id.
bool list_row(int id, const char *text, bool is_selected, float indent = 0);

void print_trace(const viewer &v, panels &ui);

#endif
