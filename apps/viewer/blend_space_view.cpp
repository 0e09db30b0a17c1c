// A blend space's points and triangles, with a cursor that sets its parameters.
#include "viewer/graph_view.h"

#include <algorithm>
#include <cstdio>

namespace {

// One parameter, along a side of the picture.
struct axis {
    const char *name = nullptr; // nullptr for the second of a line
    int32_t param = SNW_NONE;   // a curve is none, and cannot be set
    float value = 0;
    float low = 0, high = 0;
    float start = 0, length = 0; // in the window

    float place_of(float at) const {
        return start + length * (at - low) / (high - low);
    }

    float value_at(float place) const {
        return std::clamp(low + (high - low) * (place - start) / length, low, high);
    }
};

axis make_axis(const graph_frame &f, const char *name, const snw_blend_space_status &space, int index) {
    const float margin = 0.16f;
    axis a;
    a.name = name;
    a.param = name ? snw_graph_find_param(f.view.graph, name) : SNW_NONE;
    a.low = a.high = space.at[0][index];
    for (int32_t i = 0; i < space.point_count; i++) {
        a.low = std::min(a.low, space.at[i][index]);
        a.high = std::max(a.high, space.at[i][index]);
        a.value += space.weights[i] * space.at[i][index];
    }
    float spare = a.high > a.low ? margin * (a.high - a.low) : 1;
    a.low -= spare;
    a.high += spare;
    snw_vec3 set;
    if (a.param != SNW_NONE && snw_get_param(f.subject.world, f.subject.instance, a.param, &set) == SNW_OK)
        a.value = set.x;
    return a;
}

struct plot {
    const snw_blend_space_status &space;
    axis x, y;

    ImVec2 spot(int32_t point) const {
        return {x.place_of(space.at[point][0]), y.place_of(space.at[point][1])};
    }
};

// Points on one line have no triangles, and are joined by that line.
void draw_triangles(const plot &p) {
    const ImU32 edge = IM_COL32(110, 120, 138, 255);
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    for (int32_t i = 0; i < p.space.triangle_count; i++) {
        const uint8_t *corners = p.space.triangles[i];
        float weight = p.space.weights[corners[0]] + p.space.weights[corners[1]] + p.space.weights[corners[2]];
        canvas->AddTriangleFilled(p.spot(corners[0]), p.spot(corners[1]), p.spot(corners[2]),
                                  faded(lit_color, weight > 0.999f ? 0.22f : 0.05f));
        for (int side = 0; side < 3; side++)
            canvas->AddLine(p.spot(corners[side]), p.spot(corners[(side + 1) % 3]), edge);
    }
    for (int32_t i = 1; p.space.triangle_count == 0 && i < p.space.point_count; i++)
        canvas->AddLine(p.spot(i - 1), p.spot(i), edge);
}

// Each name is on the side of its point that faces away from the first. Among many, only those that play are named.
void draw_points(const graph_frame &f, int32_t record, const plot &p, area place) {
    const int32_t most_named = 12;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    int32_t child = record;
    for (int32_t i = 0; i < p.space.point_count; i++) {
        child = record_next_child(f.view.graph, record, child);
        float weight = p.space.weights[i];
        ImVec2 at = p.spot(i);
        canvas->AddCircleFilled(at, px(3 + 6 * sqrtf(weight)), weight > 0 ? lit_color : dim_color);
        char name[64];
        describe_node(f.record(child)->node, name, sizeof name);
        trace_spot("point", name, at);
        if (weight <= 0 && p.space.point_count > most_named)
            continue;
        std::string label = name;
        if (weight > 0)
            label += " " + std::to_string(lroundf(weight * 100)) + "%";
        ImVec2 size = ImGui::CalcTextSize(label.c_str());
        bool is_above = p.y.name ? at.y < p.spot(0).y - 1 || i == 0 : i % 2 == 0;
        float x = std::max(std::min(at.x - size.x / 2, place.x + place.width - size.x - px(2)), place.x + px(2));
        float y = is_above ? at.y - size.y - px(6) : at.y + px(6);
        y = std::max(std::min(y, place.y + place.height - size.y), place.y);
        canvas->AddText({x, y}, weight > 0 ? IM_COL32_WHITE : dim_color, label.c_str());
    }
}

void draw_cursor(const plot &p, area place) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    ImVec2 at = {p.x.place_of(std::clamp(p.x.value, p.x.low, p.x.high)),
                 p.y.place_of(std::clamp(p.y.value, p.y.low, p.y.high))};
    canvas->AddCircle(at, px(6), warning_color, 0, px(2));
    canvas->AddLine({at.x - px(10), at.y}, {at.x + px(10), at.y}, warning_color);
    canvas->AddLine({at.x, at.y - px(10)}, {at.x, at.y + px(10)}, warning_color);
    float y = place.y + px(3);
    for (const axis *a : {&p.x, &p.y}) {
        if (!a->name)
            continue;
        char text[96];
        snprintf(text, sizeof text, "%s %.2f", a->name, a->value);
        canvas->AddText({place.x + px(5), y}, warning_color, text);
        trace_word("axis", text);
        y += ImGui::GetTextLineHeight();
    }
}

} // namespace

void draw_blend_space(graph_frame &f, int32_t record, ImVec2 size) {
    snw_blend_space_status space = {};
    space.size = sizeof space;
    if (snw_get_blend_space(f.subject.world, f.subject.instance, record, &space) != SNW_OK || space.point_count == 0)
        return;
    const snw_node_desc *node = f.record(record)->node;
    ImVec2 corner = ImGui::GetCursorScreenPos();
    area place = {corner.x, corner.y, size.x, size.y};
    plot p = {space, make_axis(f, node->x, space, 0),
              make_axis(f, node->kind == SNW_NODE_BLEND2D ? node->y : nullptr, space, 1)};
    p.x.start = place.x;
    p.x.length = place.width;
    p.y.start = place.y + place.height;
    p.y.length = -place.height;
    ImGui::InvisibleButton("space", size);
    if (ImGui::IsItemActive() && p.x.param != SNW_NONE)
        f.request.params.emplace_back(p.x.param, p.x.value_at(ImGui::GetIO().MousePos.x));
    if (ImGui::IsItemActive() && p.y.param != SNW_NONE)
        f.request.params.emplace_back(p.y.param, p.y.value_at(ImGui::GetIO().MousePos.y));
    ImGui::PushClipRect(corner, bottom_right(place), true);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, bottom_right(place), canvas_color, px(4));
    draw_triangles(p);
    draw_points(f, record, p, place);
    draw_cursor(p, place);
    ImGui::PopClipRect();
}
