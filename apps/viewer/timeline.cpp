#include "viewer/timeline.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

float timeline::row_height() {
    return px(20);
}

float timeline::ruler_height() {
    return px(26);
}

float timeline::seconds_per_unit() const {
    return std::max(last - first, 1e-6f) / (zoom * track.width);
}

float timeline::x_of(float seconds) const {
    return track.x + (seconds - left) / seconds_per_unit();
}

float timeline::time_at(float x) const {
    return left + (x - track.x) * seconds_per_unit();
}

ImVec2 timeline::spot_of(area row, float seconds, float level) const {
    const float margin = px(7);
    return {x_of(seconds), row.y + row.height - margin - level * (row.height - 2 * margin)};
}

float timeline::pointer_level(area row) const {
    float foot = spot_of(row, 0, 0).y;
    return (foot - ImGui::GetIO().MousePos.y) / (foot - spot_of(row, 0, 1).y);
}

float timeline::snapped(float seconds) const {
    return ImGui::GetIO().KeyShift ? seconds : roundf(seconds * rate) / rate;
}

float timeline::pointer_time() const {
    return std::clamp(snapped(time_at(ImGui::GetIO().MousePos.x)), first, last);
}

bool timeline::is_dragging() const {
    return held >= 0;
}

void timeline::zoom_and_pan() {
    const ImGuiIO &io = ImGui::GetIO();
    const float fewest_frames = 8;
    if (is_hovered && io.KeyCtrl && io.MouseWheel != 0) {
        float under_pointer = time_at(io.MousePos.x);
        zoom =
            std::clamp(zoom * powf(1.3f, io.MouseWheel), 1.0f, std::max((last - first) * rate / fewest_frames, 1.0f));
        left = under_pointer - (io.MousePos.x - track.x) * seconds_per_unit();
    }
    if (ImGui::IsItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
        left -= io.MouseDelta.x * seconds_per_unit();
    left = std::clamp(left, first, first + (last - first) * (1 - 1 / zoom));
}

// Numbers are 1, 2, 5 or 10 times a power of ten frames apart.
template <typename Draw> void timeline::for_each_tick(Draw draw) const {
    float frame_width = 1 / (rate * seconds_per_unit());
    float label_width = std::max(px(44), ImGui::CalcTextSize(std::to_string(lroundf(last * rate)).c_str()).x + px(14));
    long step = 1;
    for (int i = 0; static_cast<float>(step) * frame_width < label_width; i++)
        step = i % 3 == 1 ? step * 5 / 2 : step * 2;
    long tick = frame_width >= px(5) ? 1 : step;
    for (long frame = lroundf(ceilf(left * rate / static_cast<float>(tick) - 1e-3f)) * tick; last > first;
         frame += tick) {
        float x = floorf(x_of(static_cast<float>(frame) / rate));
        if (x > track.x + track.width)
            break;
        draw(frame, x, frame % step == 0);
    }
}

void timeline::draw_ruler(float top) const {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float foot = top + ruler_height();
    canvas->PushClipRect({label_x, top}, {canvas->GetClipRectMax().x, foot});
    canvas->AddRectFilled({label_x, top}, canvas->GetClipRectMax(),
                          ImGui::GetColorU32(ImGuiCol_WindowBg) | IM_COL32_A_MASK);
    canvas->AddText({label_x, top + px(3)}, dim_color, "frame");
    canvas->AddRectFilled({track.x, top}, {track.x + track.width, foot}, IM_COL32(42, 46, 56, 255));
    for_each_tick([&](long frame, float x, bool is_numbered) {
        canvas->AddLine({x, foot - px(is_numbered ? 12 : 4)}, {x, foot}, dim_color);
        std::string number = std::to_string(frame);
        if (is_numbered && x + ImGui::CalcTextSize(number.c_str()).x < track.x + track.width)
            canvas->AddText({x + px(4), top + px(3)}, dim_color, number.c_str());
    });
    canvas->PopClipRect();
}

void timeline::begin(float first_time, float last_time, float frame_rate, float rows_height) {
    const float label_width = px(92);
    const float overhang = px(8); // so that what lies at an end can be taken hold of
    if (fabsf((last_time - first_time) - (last - first)) > 1e-3f)
        zoom = 1;
    left += first_time - first;
    first = first_time;
    last = std::max(last_time, first_time);
    rate = frame_rate;
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float width = std::max(ImGui::GetContentRegionAvail().x, label_width + 2 * overhang);
    track = {corner.x + label_width, corner.y, width - label_width - overhang, ruler_height() + rows_height};
    label_x = corner.x;
    next_y = track.y + ruler_height();
    ImGui::InvisibleButton("timeline", {width, track.height},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    is_hovered = ImGui::IsItemHovered() && ImGui::GetIO().MousePos.x >= track.x - overhang;
    is_active = ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    is_pressed = is_active && is_hovered && ImGui::IsItemActivated();
    zoom_and_pan();
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    canvas->PushClipRect({track.x - overhang, track.y}, {corner.x + width, track.y + track.height}, true);
    canvas->AddRectFilled(top_left(track), bottom_right(track), canvas_color);
    for_each_tick([&](long, float x, bool is_numbered) {
        if (is_numbered)
            canvas->AddLine({x, next_y}, {x, track.y + track.height}, IM_COL32(255, 255, 255, 14));
    });
}

area timeline::row(const char *label, float height) {
    area place = {track.x, next_y, track.width, height > 0 ? height : row_height()};
    next_y += place.height;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    canvas->AddLine({track.x, next_y}, {track.x + track.width, next_y}, IM_COL32(255, 255, 255, 18));
    canvas->PushClipRect({label_x, canvas->GetClipRectMin().y}, {track.x - px(8), canvas->GetClipRectMax().y});
    canvas->AddText({label_x, place.y + px(2)}, ImGui::GetColorU32(ImGuiCol_Text), label);
    canvas->PopClipRect();
    return place;
}

timeline_drag timeline::follow_grip(int id, const timeline_bar &item, bool is_under_pointer, part under) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    if (is_pressed && held == NOTHING && is_under_pointer) {
        held = id;
        held_part = under;
        grip = {true, false, false, item.time, item.duration};
        grip_pointer = pointer;
    }
    if (held != id)
        return {};
    bool may_move = held_part != BODY || item.can_move;
    grip.has_moved |= may_move && hypotf(pointer.x - grip_pointer.x, pointer.y - grip_pointer.y) > px(3);
    timeline_drag drag = grip;
    drag.is_released = !is_active;
    // A point that is only dragged up or down stays at its time, which need not be a frame's.
    float shift = fabsf(pointer.x - grip_pointer.x) > px(3) ? (pointer.x - grip_pointer.x) * seconds_per_unit() : 0;
    float end = grip.time + grip.duration;
    float from = held_part == END ? end : grip.time;
    drag.moment = shift != 0 && may_move ? std::clamp(snapped(from + shift), first, last) : from;
    if (held_part == START)
        drag.moment = std::min(drag.moment, end - 1 / rate);
    if (held_part == END)
        drag.moment = std::max(drag.moment, grip.time + 1 / rate);
    if (held_part != END)
        drag.time = drag.moment;
    if (held_part != BODY)
        drag.duration = (held_part == END ? drag.moment : end) - drag.time;
    return drag;
}

timeline_drag timeline::bar(int id, area row, const timeline_bar &item) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const float reach = px(6);
    float start = x_of(item.time);
    float end = x_of(item.time + item.duration);
    bool is_under = is_hovered && contains({start - reach, row.y, end - start + 2 * reach, row.height}, pointer);
    float inside = std::min(reach, (end - start) / 3);
    part under = BODY;
    if (item.can_stretch && pointer.x < start + inside)
        under = START;
    else if (item.can_stretch && pointer.x > end - inside)
        under = END;
    is_under &= under != BODY || item.can_move || !item.can_stretch;
    if (is_under && under != BODY)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float top = row.y + px(2);
    float foot = row.y + row.height - px(2);
    float middle = (top + foot) / 2;
    ImU32 edge = item.is_picked || is_under ? IM_COL32_WHITE : item.color;
    if (item.duration > 0) {
        canvas->AddRectFilled({start, top}, {end, foot}, faded(item.color, item.is_picked ? 0.6f : 0.35f), px(2));
        canvas->AddRectFilled({start, top}, {start + px(3), foot}, edge);
        canvas->AddRectFilled({end - px(3), top}, {end, foot}, edge);
    } else {
        canvas->AddQuadFilled({start, top}, {start + reach, middle}, {start, foot}, {start - reach, middle}, edge);
    }
    if (item.label) {
        float width = ImGui::CalcTextSize(item.label).x;
        bool fits = start + px(9) + width < track.x + track.width;
        canvas->AddText({fits ? start + px(9) : start - px(9) - width, top}, IM_COL32(235, 238, 245, 255), item.label);
    }
    return follow_grip(id, item, is_under, under);
}

timeline_drag timeline::point(int id, area row, const timeline_bar &item, float level) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    ImVec2 at = spot_of(row, item.time, level);
    bool is_under = is_hovered && hypotf(pointer.x - at.x, pointer.y - at.y) < px(8);
    ImGui::GetWindowDrawList()->AddCircleFilled(at, px(item.is_picked ? 5 : 4),
                                                item.is_picked || is_under ? IM_COL32_WHITE : item.color);
    timeline_drag drag = follow_grip(id, item, is_under, BODY);
    if (drag.is_held && is_pressed)
        grip.level = level;
    drag.level = fabsf(pointer.y - grip_pointer.y) > px(3) ? pointer_level(row) : grip.level;
    return drag;
}

void timeline::shade_outside(float start, float end) const {
    const ImU32 shade = IM_COL32(0, 0, 0, 120);
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    if (x_of(start) > track.x)
        canvas->AddRectFilled(top_left(track), {x_of(start), track.y + track.height}, shade);
    if (x_of(end) < track.x + track.width)
        canvas->AddRectFilled({x_of(end), track.y}, bottom_right(track), shade);
}

bool timeline::is_asked_to_add(area row) const {
    bool asks = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) || ImGui::GetIO().KeyCtrl;
    return is_pressed && held == NOTHING && asks && contains(row, ImGui::GetIO().MousePos);
}

bool timeline::end(float &time) {
    if (is_pressed && held == NOTHING)
        held = PLAYHEAD;
    bool is_scrubbed = held == PLAYHEAD && is_active;
    if (is_scrubbed)
        time = std::clamp(time_at(ImGui::GetIO().MousePos.x), first, last);
    if (!is_active)
        held = NOTHING;
    float x = x_of(time);
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float top = std::max(track.y, ImGui::GetWindowPos().y); // the ruler stays, over rows that have scrolled
    draw_ruler(top);
    canvas->AddLine({x, top}, {x, track.y + track.height}, IM_COL32_WHITE, px(1.5f));
    canvas->AddTriangleFilled({x - px(5), top}, {x + px(5), top}, {x, top + px(7)}, IM_COL32_WHITE);
    canvas->PopClipRect();
    if (time != followed_time && !is_active && (x < track.x || x > track.x + track.width))
        left = time - track.width * seconds_per_unit() / 10;
    followed_time = time;
    return is_scrubbed;
}
