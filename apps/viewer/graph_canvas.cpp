// Drawing one machine, and the clicks and drags on it.
#include "viewer/graph_view.h"

#include <algorithm>
#include <cstring>

namespace {

const float opener_width = 22;

struct canvas {
    graph_frame &f;
    const diagram &picture;
    area place;
    float scale; // from the diagram's units to the window's
    ImVec2 origin;
    ImDrawList *lines;

    ImVec2 spot(diagram_point point) const {
        return {origin.x + point.x * scale, origin.y + point.y * scale};
    }

    area around(diagram_point centre, diagram_point size) const {
        ImVec2 corner = spot({centre.x - size.x / 2, centre.y - size.y / 2});
        return {corner.x, corner.y, size.x * scale, size.y * scale};
    }

    area opener_of(const diagram_box &box) const {
        area whole = around(box.centre, box.size);
        float width = box.inner != SNW_NONE ? opener_width * scale : 0;
        return {whole.x + whole.width - width, whole.y, width, whole.height};
    }

    // Each line is centred. Text that would be too small to read is left out.
    void text(ImVec2 top_middle, ImU32 color, const char *words) const {
        float zoom = scale / px(1);
        for (const char *line = words; zoom > 0.38f && *line; top_middle.y += ImGui::GetFontSize() * zoom) {
            const char *end = line + strcspn(line, "\n");
            float width = ImGui::CalcTextSize(line, end).x * zoom;
            lines->AddText(nullptr, ImGui::GetFontSize() * zoom, {top_middle.x - width / 2, top_middle.y}, color, line,
                           end);
            line = *end ? end + 1 : end;
        }
    }
};

// Its curve in short straight pieces, and then its tip.
std::vector<ImVec2> flatten(const canvas &c, const diagram_arrow &arrow) {
    const int pieces = *arrow.label ? 12 : 4;
    std::vector<ImVec2> path;
    const diagram_point *points = c.picture.points + arrow.first_point;
    for (int32_t i = 0; i + 3 < arrow.point_count; i += 3) {
        for (int piece = i == 0 ? 0 : 1; piece <= pieces; piece++) {
            float t = static_cast<float>(piece) / static_cast<float>(pieces);
            float u = 1 - t;
            const float shares[4] = {u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t};
            diagram_point sum = {0, 0};
            for (int k = 0; k < 4; k++)
                sum = {sum.x + shares[k] * points[i + k].x, sum.y + shares[k] * points[i + k].y};
            path.push_back(c.spot(sum));
        }
    }
    if (!path.empty())
        path.push_back(c.spot(arrow.tip));
    return path;
}

float distance_to_path(const std::vector<ImVec2> &path, ImVec2 point) {
    float least = INFINITY;
    for (size_t i = 1; i < path.size(); i++) {
        ImVec2 along = {path[i].x - path[i - 1].x, path[i].y - path[i - 1].y};
        ImVec2 away = {point.x - path[i - 1].x, point.y - path[i - 1].y};
        float t = (away.x * along.x + away.y * along.y) / std::max(along.x * along.x + along.y * along.y, 1e-6f);
        t = std::clamp(t, 0.0f, 1.0f);
        least = std::min(least, hypotf(away.x - t * along.x, away.y - t * along.y));
    }
    return least;
}

struct hit {
    const diagram_box *box = nullptr;
    const diagram_arrow *arrow = nullptr;
};

hit find_hit(const canvas &c, ImVec2 pointer) {
    for (const diagram_box *box = c.picture.boxes; box != c.picture.boxes + c.picture.box_count; box++)
        if (contains(c.around(box->centre, box->size), pointer))
            return {box, nullptr};
    hit nearest;
    float least = px(7);
    for (const diagram_arrow *arrow = c.picture.arrows; arrow != c.picture.arrows + c.picture.arrow_count; arrow++) {
        bool is_on_label = contains(c.around(arrow->label_centre, arrow->label_size), pointer);
        float distance = is_on_label ? 0 : distance_to_path(flatten(c, *arrow), pointer);
        if (distance < least) {
            least = distance;
            nearest.arrow = arrow;
        }
    }
    return nearest;
}

struct stroke {
    ImU32 color;
    float width;
};

// The way into the current state is lit, most while it fades, and the ways out of it stand out from the rest.
stroke stroke_of(const canvas &c, const diagram_arrow &arrow, hit hovered) {
    const graph_frame &f = c.f;
    const diagram_box &from = c.picture.boxes[arrow.from];
    if (arrow.record == f.view.picked || &arrow == hovered.arrow)
        return {IM_COL32_WHITE, 2.5f};
    if (const graph_fault *fault = f.fault_in(arrow.record))
        return {color_of_fault(*fault), 2.5f};
    bool is_playing = f.status.state != SNW_NONE;
    if (is_playing && f.status.cause == SNW_CAUSE_TRANSITION && f.status.transition == arrow.transition)
        return {lit_color, f.status.count > 1 ? 4.0f : 2.0f};
    if (from.state == f.status.state || &from == hovered.box ||
        (is_playing && from.state == DIAGRAM_ANY && *arrow.label))
        return {IM_COL32(205, 212, 225, 255), 1.5f};
    return {*arrow.label ? IM_COL32(128, 136, 150, 255) : IM_COL32(128, 136, 150, 70), 1.2f};
}

void draw_arrow(const canvas &c, const diagram_arrow &arrow, hit hovered) {
    std::vector<ImVec2> path = flatten(c, arrow);
    if (path.empty())
        return;
    stroke pen = stroke_of(c, arrow, hovered);
    c.lines->AddPolyline(path.data(), static_cast<int>(path.size()) - 1, pen.color, 0, px(pen.width));
    ImVec2 tip = path.back();
    ImVec2 base = path[path.size() - 2];
    ImVec2 wing = {(base.y - tip.y) * 0.45f, (tip.x - base.x) * 0.45f};
    c.lines->AddTriangleFilled(tip, {base.x + wing.x, base.y + wing.y}, {base.x - wing.x, base.y - wing.y}, pen.color);
    if (!*arrow.label)
        return;
    c.text(c.spot({arrow.label_centre.x, arrow.label_centre.y - arrow.label_size.y / 2}), pen.color, arrow.label);
    trace_spot("arrow", transition_title(c.f.view.graph, arrow.transition), c.spot(arrow.label_centre));
}

// A state is filled as far as its weight, over a line that shows its phase.
void draw_activity(const canvas &c, const diagram_box &box, area place, float rounding) {
    float weight = c.f.weight_of(box.state);
    if (weight > 0)
        c.lines->AddRectFilled(top_left(place), {place.x + place.width * weight, place.y + place.height},
                               IM_COL32(38, 104, 178, 255), rounding);
    if (box.state != c.f.status.state)
        return;
    float y = place.y + place.height - 3 * c.scale;
    c.lines->AddLine({place.x + rounding, y}, {place.x + rounding + (place.width - 2 * rounding) * c.f.status.phase, y},
                     IM_COL32(200, 230, 255, 255), 2 * c.scale);
    if (c.scale < px(0.5f)) // so that it can be found among hundreds
        c.lines->AddCircle(c.spot(box.centre), place.width / 2 + px(10), lit_color, 0, px(2));
}

void draw_opener(const canvas &c, const diagram_box &box, ImU32 edge) {
    area place = c.opener_of(box);
    ImVec2 middle = {place.x + place.width / 2, place.y + place.height / 2};
    float size = 5 * c.scale;
    ImU32 color = contains(place, ImGui::GetIO().MousePos) ? IM_COL32_WHITE : IM_COL32(190, 198, 212, 255);
    c.lines->AddLine(top_left(place), {place.x, place.y + place.height}, edge);
    const ImVec2 chevron[] = {{middle.x - size / 2, middle.y - size},
                              {middle.x + size / 2, middle.y},
                              {middle.x - size / 2, middle.y + size}};
    c.lines->AddPolyline(chevron, 3, color, 0, 2 * c.scale);
    trace_spot("opener", box.title, middle);
}

void draw_box(const canvas &c, const diagram_box &box, hit hovered) {
    const graph_frame &f = c.f;
    area place = c.around(box.centre, box.size);
    if (!ImGui::IsRectVisible(top_left(place), bottom_right(place)))
        return;
    bool is_state = box.record != SNW_NONE;
    float rounding = is_state ? 5 * c.scale : place.height / 2;
    stroke pen = {IM_COL32(96, 104, 120, 255), 1};
    if (const graph_fault *fault = f.fault_in(box.record))
        pen = {color_of_fault(*fault), 2.5f};
    else if (is_state && (box.record == f.view.picked || &box == hovered.box))
        pen = {IM_COL32_WHITE, 2};
    else if (box.state == f.status.state)
        pen = {lit_color, 2};
    c.lines->AddRectFilled(top_left(place), bottom_right(place), is_state ? IM_COL32(52, 58, 70, 255) : canvas_color,
                           rounding);
    draw_activity(c, box, place, rounding);
    c.lines->AddRect(top_left(place), bottom_right(place), pen.color, rounding, 0, px(pen.width));
    if (is_state && snw_graph_state_data(f.view.graph, box.state)->is_start)
        c.lines->AddCircleFilled({place.x + 7 * c.scale, place.y + 7 * c.scale}, 3 * c.scale, good_color);
    if (box.inner != SNW_NONE)
        draw_opener(c, box, pen.color);
    ImVec2 top = {place.x + (place.width - c.opener_of(box).width) / 2, place.y + 5 * c.scale};
    c.text(top, is_state ? IM_COL32_WHITE : dim_color, box.title);
    c.text({top.x, top.y + ImGui::GetFontSize() * c.scale / px(1)}, IM_COL32(180, 192, 210, 255), box.note);
    trace_spot("box", box.title, {top.x, place.y + place.height / 2});
}

void zoom_and_pan(graph_view &view, area place) {
    const ImGuiIO &io = ImGui::GetIO();
    ImVec2 size = {px(std::max(view.picture.size.x, 1.0f)), px(std::max(view.picture.size.y, 1.0f))};
    float fit = std::min({place.width / size.x, place.height / size.y, 1.0f});
    if (view.is_fitted) {
        view.zoom = fit;
        view.offset = {(place.width - size.x * fit) / 2, (place.height - size.y * fit) / 2};
    }
    for (int32_t i = 0; view.scrolls_to_pick && !view.is_fitted && i < view.picture.box_count; i++) {
        const diagram_box &box = view.picture.boxes[i];
        if (box.record == view.picked && box.record != SNW_NONE)
            view.offset = {place.width / 2 - px(box.centre.x) * view.zoom,
                           place.height / 2 - px(box.centre.y) * view.zoom};
    }
    view.scrolls_to_pick = false;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        float zoom = std::clamp(view.zoom * powf(1.2f, io.MouseWheel), fit / 2, 1.5f);
        ImVec2 pointer = {io.MousePos.x - place.x, io.MousePos.y - place.y};
        view.offset = {pointer.x + (view.offset.x - pointer.x) * zoom / view.zoom,
                       pointer.y + (view.offset.y - pointer.y) * zoom / view.zoom};
        view.zoom = zoom;
        view.is_fitted = false;
    }
    for (int mouse_button = 0; mouse_button < 3; mouse_button++) {
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(mouse_button)) {
            view.offset = {view.offset.x + io.MouseDelta.x, view.offset.y + io.MouseDelta.y};
            view.is_fitted = false;
            return;
        }
    }
}

bool is_click(ImGuiMouseButton mouse_button) {
    ImVec2 moved = ImGui::GetMouseDragDelta(mouse_button);
    return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(mouse_button) && moved.x == 0 && moved.y == 0;
}

void take_click(const canvas &c, hit hovered) {
    graph_view &view = c.f.view;
    if (!is_click(ImGuiMouseButton_Left) && !is_click(ImGuiMouseButton_Right))
        return;
    bool plays = is_click(ImGuiMouseButton_Left) && !c.f.subject.past;
    view.picked = hovered.arrow ? hovered.arrow->record : SNW_NONE;
    view.is_pinned = true;
    if (!hovered.box || hovered.box->record == SNW_NONE)
        return;
    if (contains(c.opener_of(*hovered.box), ImGui::GetIO().MousePos)) {
        view.open(hovered.box->inner);
        return;
    }
    view.picked = hovered.box->record;
    view.is_pinned = !plays;
    if (plays)
        c.f.request.play = hovered.box->state;
}

// Only where the picture does not say it already.
void describe_hit(const canvas &c, hit hovered) {
    const snw_graph *graph = c.f.view.graph;
    bool is_small = c.scale < px(0.6f);
    if (hovered.box && is_small)
        ImGui::SetTooltip("%s\n%s", hovered.box->title, hovered.box->note);
    if (hovered.arrow && (is_small || !*hovered.arrow->label)) {
        const char *when = snw_graph_transition_data(graph, hovered.arrow->transition)->when;
        ImGui::SetTooltip("%s\n%s", transition_title(graph, hovered.arrow->transition).c_str(), when ? when : "");
    }
}

} // namespace

void draw_graph_canvas(graph_frame &f, ImVec2 size) {
    graph_view &view = f.view;
    ImVec2 corner = ImGui::GetCursorScreenPos();
    area place = {corner.x, corner.y, size.x, size.y};
    ImGui::InvisibleButton("canvas", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    zoom_and_pan(view, place);
    canvas c = {f,
                view.picture,
                place,
                px(view.zoom),
                {place.x + view.offset.x, place.y + view.offset.y},
                ImGui::GetWindowDrawList()};
    hit hovered = ImGui::IsItemHovered() ? find_hit(c, ImGui::GetIO().MousePos) : hit();
    ImGui::PushClipRect(corner, bottom_right(place), true);
    c.lines->AddRectFilled(corner, bottom_right(place), canvas_color, px(4));
    for (int32_t i = 0; i < view.picture.arrow_count; i++)
        draw_arrow(c, view.picture.arrows[i], hovered);
    for (int32_t i = 0; i < view.picture.box_count; i++)
        draw_box(c, view.picture.boxes[i], hovered);
    if (view.picture.left_out > 0)
        c.lines->AddText({corner.x + px(8), corner.y + px(4)}, dim_color,
                         (std::to_string(view.picture.left_out) + " more transitions are not drawn").c_str());
    if (view.layout_error.status != SNW_OK)
        c.lines->AddText(nullptr, 0, {corner.x + px(8), corner.y + px(8)}, warning_color, view.layout_error.message,
                         nullptr, size.x - px(16));
    ImGui::PopClipRect();
    take_click(c, hovered);
    describe_hit(c, hovered);
}
