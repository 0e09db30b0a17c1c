// A ruler in frames over rows of things that lie in time. It knows nothing of what they are. Each frame:
//
//     line.begin(...);
//     area row = line.row("steps");
//     timeline_drag drag = line.bar(id, row, {...});
//     if (line.end(time)) ... // it was scrubbed
//
// A drag on nothing scrubs. Ctrl and the wheel zoom, and a drag with another button pans.
#ifndef VIEWER_TIMELINE_H
#define VIEWER_TIMELINE_H

#include "viewer/widgets.h"

struct timeline_bar {
    float time;
    float duration; // 0 for an instant
    ImU32 color;
    const char *label; // or nullptr
    bool is_picked = false;
    bool can_move = false;
    bool can_stretch = false;
};

struct timeline_drag {
    bool is_held = false;
    bool has_moved = false;   // since it was taken hold of
    bool is_released = false; // in this frame
    float time = 0, duration = 0;
    float moment = 0; // of the end that is being moved
    float level = 0;  // of a point
};

struct timeline {
    area track = {}; // where time runs, from the top of the ruler to the foot of the last row

    // `rows_height` is that of all the rows that will follow.
    void begin(float first, float last, float frame_rate, float rows_height);

    // By default it is row_height() high.
    area row(const char *label, float height = 0);

    // Their times are on frames while they are dragged, unless Shift is down. `id` is not negative.
    timeline_drag bar(int id, area row, const timeline_bar &item);

    // Its level runs from 0 at the foot of the row to 1 at the top, and a drag may take it beyond those.
    timeline_drag point(int id, area row, const timeline_bar &item, float level);

    // Darkens all the rows outside a range.
    void shade_outside(float start, float end) const;

    // Whether a row was double-clicked, or clicked with Ctrl, where it has nothing. Ask after its items.
    bool is_asked_to_add(area row) const;

    // Draws the playhead. Returns true if it has been scrubbed, and `time` changed.
    bool end(float &time);

    float x_of(float seconds) const;
    float time_at(float x) const;
    ImVec2 spot_of(area row, float seconds, float level) const;
    float pointer_time() const;
    float pointer_level(area row) const;
    bool is_dragging() const;
    static float row_height();
    static float ruler_height();

  private:
    enum part { BODY, START, END };
    enum { NOTHING = -1, PLAYHEAD = -2 };

    float first = 0, last = 0, rate = 30;
    float zoom = 1, left = 0; // the time at the left edge
    float next_y = 0, label_x = 0;
    float followed_time = 0;
    bool is_hovered = false, is_pressed = false, is_active = false;
    int held = NOTHING;
    part held_part = BODY;
    timeline_drag grip; // the item as it was taken hold of
    ImVec2 grip_pointer;

    float seconds_per_unit() const;
    float snapped(float seconds) const;
    void zoom_and_pan();
    template <typename Draw> void for_each_tick(Draw draw) const;
    void draw_ruler(float top) const;
    timeline_drag follow_grip(int id, const timeline_bar &item, bool is_under_pointer, part under);
};

#endif
