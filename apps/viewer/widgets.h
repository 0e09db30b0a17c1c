// What all the panels share: the display's scale, colours, lists that can be searched, and words for --trace.
#ifndef VIEWER_WIDGETS_H
#define VIEWER_WIDGETS_H

#include <imgui.h>

#include <string>

struct area {
    float x, y, width, height;
};

inline ImVec2 top_left(area place) {
    return {place.x, place.y};
}

inline ImVec2 bottom_right(area place) {
    return {place.x + place.width, place.y + place.height};
}

inline bool contains(area place, ImVec2 point) {
    return point.x >= place.x && point.x < place.x + place.width && point.y >= place.y &&
           point.y < place.y + place.height;
}

const ImU32 dim_color = IM_COL32(140, 147, 160, 255);
const ImU32 good_color = IM_COL32(120, 220, 140, 255);
const ImU32 warning_color = IM_COL32(255, 200, 90, 255);
const ImU32 fault_color = IM_COL32(255, 120, 110, 255);
const ImU32 lit_color = IM_COL32(90, 180, 255, 255);
const ImU32 canvas_color = IM_COL32(30, 33, 40, 255);

// `opacity` multiplies its own.
ImU32 faded(ImU32 color, float opacity);

// style.cpp. Call it before each frame. It sets the font and the style again if the display's scale has changed.
void follow_display_scale(float content_scale, float pixels_per_unit);

// A length at the usual scale, in the window's units.
float px(float length);

// Wrapped.
void colored_text(ImU32 color, const std::string &text);

// A row of a list. Names come from files, and ImGui would read "##" in a label as the start of an id.
bool list_row(int id, const char *text, bool is_selected, float indent = 0);

// A list under a search box, which scrolls to its current row whenever that or the search changes.
struct searched_list {
    ImGuiTextFilter filter;
    int followed = -2;
    bool takes_focus = false;
    bool has_search_box = false;

    // If it returns true, give it every row, and call ImGui::EndListBox. A short list has no search box.
    bool begin(const char *name, int rows, int most_rows);
    bool row(int id, const char *text, bool is_current, float indent = 0);
    void search_box(const char *name, float width = -1);
};

bool button(const char *label, bool is_enabled = true);

// Goes on the same line if so much fits there.
void same_line_if_room(float width);

// trace.cpp: these add "name=text" and "name=text,x,y" to this frame's line.
void trace_word(const char *name, const std::string &text);
void trace_spot(const char *name, const std::string &text, ImVec2 at);

// At the middle of the last item, if that is in sight.
void trace_item(const char *name, const std::string &text);

#endif
