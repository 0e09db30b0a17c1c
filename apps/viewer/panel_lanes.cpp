// A recording's timeline. Its unit is the frame, since a game's updates need not be of one length.
#include "viewer/panels.h"

#include <algorithm>
#include <cstdio>

namespace {

// Values of a lane that are drawn as one: a single value, or all that fall in a column of pixels.
struct lane_run {
    int32_t first, end; // indices
    float left, right;
};

// A frame is drawn from half a frame before its number to half a frame after.
template <typename Draw> void for_each_run(const timeline &line, const lane &l, int32_t last_frame, Draw draw) {
    auto edge_of = [&](int32_t frame) { return line.x_of(static_cast<float>(frame) - 0.5f); };
    auto frame_at = [&](float x) { return static_cast<int32_t>(lroundf(line.time_at(x))); };
    const float right = std::min(line.track.x + line.track.width, edge_of(last_frame + 1));
    for (int32_t first = lane_index(&l, frame_at(line.track.x)); first < l.count;) {
        float left = first < 0 ? line.track.x : std::max(edge_of(l.frames[first]), line.track.x);
        if (left >= right)
            return;
        int32_t end = std::max(lane_index(&l, frame_at(left + 1)), first + 1);
        float next = end < l.count ? edge_of(l.frames[end]) : right;
        draw(lane_run{first, end, left, std::max(std::min(next, right), left + 1)});
        first = end;
    }
}

struct lane_painter {
    const timeline &line;
    const lane &l;
    int32_t last_frame;
    area place;
    ImDrawList *canvas;

    template <typename Value> const Value &value(int32_t index) const {
        return *static_cast<const Value *>(lane_value(&l, index));
    }

    template <typename Draw> void runs(Draw draw) const {
        for_each_run(line, l, last_frame, draw);
    }
};

void paint_machine(const lane_painter &p) {
    struct label {
        int32_t state;
        float left;
    };
    std::vector<label> labels;
    const area place = {p.place.x, p.place.y + px(1), p.place.width, p.place.height - px(2)};
    p.runs([&](lane_run run) {
        const auto &mix = p.value<lane_mix>(run.end - 1);
        snw_machine_status status = {};
        status.count = mix.count;
        status.layer_weight = static_cast<float>(mix.layer_weight) / LANE_FULL_WEIGHT;
        for (int32_t i = 0; i < mix.count; i++) {
            status.states[i] = mix.states[i];
            status.weights[i] = static_cast<float>(mix.weights[i]) / LANE_FULL_WEIGHT;
        }
        draw_state_weights(status, {run.left, place.y, run.right - run.left, place.height});
        if (labels.empty() || labels.back().state != mix.state)
            labels.push_back({mix.state, run.left});
    });
    labels.push_back({SNW_NONE, place.x + place.width});
    for (size_t i = 0; i + 1 < labels.size(); i++) {
        if (labels[i + 1].left - labels[i].left < px(22))
            continue;
        p.canvas->AddLine({labels[i].left, place.y}, {labels[i].left, place.y + place.height}, canvas_color);
        p.canvas->PushClipRect({labels[i].left, place.y}, {labels[i + 1].left - px(2), place.y + place.height}, true);
        p.canvas->AddText({labels[i].left + px(3), place.y + px(1)}, IM_COL32_WHITE,
                          state_own_name(p.l.graph, labels[i].state));
        p.canvas->PopClipRect();
    }
}

// What lasts is a faint bar, and the frame in which it fires a bright one.
void paint_span(const lane_painter &p, lane_run run, ImU32 color, bool lasts, bool fires) {
    float top = p.place.y + px(3);
    float foot = p.place.y + p.place.height - px(3);
    if (fires)
        p.canvas->AddRectFilled({run.left, top}, {std::max(run.right, run.left + px(1.5f)), foot}, color);
    else if (lasts)
        p.canvas->AddRectFilled({run.left, top}, {run.right, foot}, faded(color, 0.45f));
}

void paint_event(const lane_painter &p) {
    p.runs([&](lane_run run) {
        bool is_open = false;
        bool fires = false;
        for (int32_t i = run.first; i < run.end; i++) {
            is_open |= p.value<lane_event>(i).open_windows > 0;
            fires |= p.value<lane_event>(i).fired > 0;
        }
        paint_span(p, run, warning_color, is_open, fires);
    });
}

// Its values take turns, so a run of several has a true one.
void paint_truth(const lane_painter &p, ImU32 color, bool is_bright) {
    p.runs([&](lane_run run) {
        bool is_true = run.end - run.first > 1 || p.value<float>(run.first) != 0;
        paint_span(p, run, color, is_true, is_true && is_bright);
    });
}

void paint_curve(const lane_painter &p, int32_t curve, ImU32 color) {
    const float margin = px(3);
    float scale = (p.place.height - 2 * margin) / std::max(p.l.high - p.l.low, 1e-20f);
    auto y_of = [&](int32_t index) {
        return p.place.y + margin + (p.l.high - static_cast<const float *>(lane_value(&p.l, index))[curve]) * scale;
    };
    p.runs([&](lane_run run) {
        float last = y_of(run.end - 1);
        float top = last;
        float foot = last;
        for (int32_t i = std::max(run.first - 1, std::min(run.first, 0)); i < run.end; i++) {
            top = std::min(top, y_of(i));
            foot = std::max(foot, y_of(i));
        }
        p.canvas->AddRectFilled({run.left, top}, {run.left + px(1), foot + px(1)}, color);
        if (run.right > run.left + px(1))
            p.canvas->AddRectFilled({run.left, last}, {run.right, last + px(1)}, color);
    });
}

void paint_lane(const lane_painter &p) {
    static const ImU32 axis_colors[] = {fault_color, good_color, lit_color};
    snw_param_type type = p.l.kind == LANE_PARAM ? snw_graph_param_data(p.l.graph, p.l.subject)->type : SNW_PARAM_FLOAT;
    if (p.l.kind == LANE_MACHINE)
        paint_machine(p);
    else if (p.l.kind == LANE_EVENT)
        paint_event(p);
    else if (p.l.kind == LANE_DIFFERENCE)
        paint_truth(p, fault_color, true);
    else if (type == SNW_PARAM_BOOL || type == SNW_PARAM_TRIGGER)
        paint_truth(p, lit_color, type == SNW_PARAM_TRIGGER);
    else
        for (int32_t curve = 0; curve < lane_curve_count(&p.l); curve++)
            paint_curve(p, curve, type == SNW_PARAM_VEC3 ? axis_colors[curve] : lit_color);
}

struct shown_row {
    const lane *own;
    const lane *differences; // or nullptr
};

// A parameter that never changes is left out, and so is anything else that never happens. Rows that differ come just
// after the machines.
std::vector<shown_row> arrange_rows(const rewinder &r, const survey &frames, const ImGuiTextFilter &filter) {
    std::vector<shown_row> rows;
    if (r.sides[SIDE_EDITED])
        rows.push_back({&r.differences, nullptr});
    for (lane_kind kind : {LANE_MACHINE, LANE_EVENT, LANE_PARAM, LANE_ROOT}) {
        for (const survey_row *row = frames.rows; row != frames.rows + frames.row_count; row++) {
            const lane &own = row->own;
            bool is_steady = kind == LANE_PARAM && own.count == 1 && own.frames[0] == frames.first_frame;
            bool is_idle = (own.count == 0 || is_steady) && row->differences.count == 0;
            if (own.kind == kind && !is_idle && filter.PassFilter(own.name))
                rows.push_back({&own, &row->differences});
        }
    }
    auto comes_first = [](const shown_row &row) {
        return !row.differences || row.own->kind == LANE_MACHINE || row.differences->count > 0;
    };
    std::stable_partition(rows.begin(), rows.end(), comes_first);
    return rows;
}

void draw_row(panels &ui, const shown_row &row, int32_t last_frame) {
    area place = ui.recorded_line.row(row.own->name);
    if (!ImGui::IsRectVisible(top_left(place), bottom_right(place)))
        return;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    paint_lane({ui.recorded_line, *row.own, last_frame, place, canvas});
    if (row.differences) {
        const area edge = {place.x, place.y + place.height - px(6), place.width, px(9)};
        paint_truth({ui.recorded_line, *row.differences, last_frame, edge, canvas}, fault_color, true);
    }
    trace_spot("lane", row.own->name, {place.x, place.y + place.height / 2});
    if (!ImGui::IsItemHovered() || ImGui::IsItemActive() || !contains(place, ImGui::GetIO().MousePos))
        return;
    auto frame = static_cast<int32_t>(lroundf(ui.recorded_line.pointer_time()));
    ImGui::SetTooltip("frame %d\n%s: %s", frame, row.own->name, lane_text(*row.own, frame).c_str());
}

void frame_field(viewer &v) {
    const rewinder &r = *v.scene.assets.recording;
    const survey &frames = r.sides[SIDE_RECORDED]->frames;
    int frame = r.frame;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(px(70));
    if (ImGui::InputInt("##frame", &frame, 0, 0, ImGuiInputTextFlags_EnterReturnsTrue))
        viewer_seek(&v, std::max(frame, 0));
    trace_item("field", "frame");
    ImGui::SameLine();
    ImVec2 corner = ImGui::GetCursorScreenPos();
    char text[64];
    snprintf(text, sizeof text, "of %d,  %.3f s", frames.last_frame, survey_moment_at(&frames, r.frame)->time);
    ImGui::Dummy({px(150), ImGui::GetFrameHeight()}); // whatever the numbers are, so that nothing beside them moves
    ImGui::GetWindowDrawList()->AddText({corner.x, corner.y + ImGui::GetStyle().FramePadding.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), text);
}

void parting_controls(viewer &v, panels &ui) {
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
        if (side > 0)
            ImGui::SameLine();
        ImGui::PushID(side);
        ImGui::RadioButton(side_title(v, side), &ui.side, side);
        ImGui::PopID();
        trace_item("side", side_title(v, side));
    }
    const rewinder *r = v.scene.assets.recording;
    int32_t first = rewinder_find_parting(r, 0, 1);
    trace_word("parts", first != SNW_NONE ? std::to_string(first) : "never");
    same_line_if_room(px(260));
    if (first == SNW_NONE) {
        ImGui::TextColored(ImColor(good_color), "Their states, weights, events and root motion are the same.");
        return;
    }
    if (button(("They first part at frame " + std::to_string(first)).c_str()))
        viewer_seek(&v, first);
    ImGui::SameLine();
    int32_t next = rewinder_find_parting(r, r->frame, 1);
    if (button("Next", next != SNW_NONE))
        viewer_seek(&v, next);
}

} // namespace

std::string lane_text(const lane &l, int32_t frame) {
    char text[256];
    lane_describe(&l, frame, text, sizeof text);
    return text;
}

void recording_transport(viewer &v, panels &ui) {
    frame_field(v);
    same_line_if_room(px(150));
    ui.lanes.search_box("rows", px(150));
    history_controls(v);
    const char *hint = "Ctrl+wheel zooms.";
    ImGui::SameLine();
    ImGui::TextDisabled("%s", ImGui::GetContentRegionAvail().x > ImGui::CalcTextSize(hint).x ? hint : "");
    if (v.scene.assets.recording->sides[SIDE_EDITED])
        parting_controls(v, ui);
}

void recording_timeline(viewer &v, panels &ui) {
    const int32_t most_rows = 12;
    const rewinder &r = *v.scene.assets.recording;
    const survey &frames = shown_side(v, ui).frames;
    std::vector<shown_row> rows = arrange_rows(r, frames, ui.lanes.filter);
    timeline &line = ui.recorded_line;
    ImGui::BeginChild("lanes");
    line.begin(static_cast<float>(frames.first_frame), static_cast<float>(frames.last_frame), 1,
               static_cast<float>(rows.size()) * timeline::row_height());
    for (const shown_row &row : rows)
        draw_row(ui, row, frames.last_frame);
    auto frame = static_cast<float>(r.frame);
    if (line.end(frame))
        viewer_seek(&v, static_cast<int32_t>(lroundf(frame)));
    ImGui::EndChild();
    ui.timeline_height =
        std::min(line.track.height, timeline::ruler_height() + (most_rows + 0.5f) * timeline::row_height());
}
