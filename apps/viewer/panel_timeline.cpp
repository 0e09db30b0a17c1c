// The bottom panel: play and pause, and a clip's frames, trim and marks.
#include "viewer/panels.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace {

ImU32 mark_color(mark_kind kind) {
    static const ImU32 colors[] = {IM_COL32(255, 200, 90, 255), IM_COL32(110, 210, 255, 255),
                                   IM_COL32(215, 140, 255, 255), IM_COL32(120, 220, 140, 255)};
    return colors[kind];
}

// The events of one name, all the markers, one warp, or one curve.
struct mark_row {
    mark_kind kind;
    std::string label;
    std::vector<int32_t> marks;

    float height() const {
        return timeline::row_height() * (kind == MARK_KEY ? 2.6f : 1);
    }
};

std::vector<mark_row> arrange_rows(const clip_sheet &sheet) {
    std::vector<mark_row> rows;
    for (int32_t i = 0; i < sheet.mark_count; i++) {
        const clip_mark &mark = sheet.marks[i];
        std::string label = mark.kind == MARK_MARKER ? "markers" : mark.name;
        auto row = std::find_if(rows.begin(), rows.end(), [&](const mark_row &other) {
            return other.kind == mark.kind && other.label == label && mark.kind != MARK_WARP;
        });
        if (row == rows.end())
            row = rows.insert(row, {mark.kind, label, {}});
        row->marks.push_back(i);
    }
    return rows;
}

float rows_height(const std::vector<mark_row> &rows) {
    float height = timeline::row_height(); // of the trim, or of the editor's keyframes
    for (const mark_row &row : rows)
        height += row.height();
    return height;
}

// An edit ends the life of the sheet's marks, so it waits until all have been drawn.
struct mark_edit {
    enum { NONE, MOVE, ADD } action = NONE;
    clip_mark wanted = {};
    std::string name;
};

void show_moment(viewer &v, float time) {
    v.scene.time = time;
    v.is_playing = false;
}

void take_drag(viewer &v, int32_t index, const timeline_drag &drag, float value, mark_edit &edit) {
    if (drag.is_held)
        v.mark = index;
    if (!drag.has_moved)
        return;
    edit.action = mark_edit::MOVE;
    edit.wanted.time = drag.time;
    edit.wanted.duration = drag.duration;
    edit.wanted.value = value;
    show_moment(v, snw_clamp(drag.moment, 0, v.sheet.duration));
}

timeline_bar bar_of(const viewer &v, int32_t index) {
    const clip_mark &mark = v.sheet.marks[index];
    bool can_change = v.sheet.changes != nullptr;
    const char *label = mark.kind == MARK_MARKER ? mark.name : nullptr;
    if (mark.kind == MARK_WARP)
        label = json_string_value(json_object_get(mark.json, json_object_get(mark.json, "to") ? "to" : "face"));
    return {mark.time,       mark.duration, mark_color(mark.kind),          label,
            index == v.mark, can_change,    can_change && mark.duration > 0};
}

// A curve's row keeps its range during a drag, or the key would run away from the pointer.
value_range range_of_curve(const viewer &v, panels &ui, const mark_row &row) {
    bool has_picked = std::find(row.marks.begin(), row.marks.end(), v.mark) != row.marks.end();
    if (has_picked && ui.line.is_dragging())
        return ui.curve_range;
    value_range range = {0, 1};
    for (int32_t index : row.marks) {
        range.low = std::min(range.low, v.sheet.marks[index].value);
        range.high = std::max(range.high, v.sheet.marks[index].value);
    }
    return range;
}

float value_at_level(value_range range, float level) {
    float step = powf(10, floorf(log10f(range.high - range.low)) - 1) / 2;
    float value = range.low + level * (range.high - range.low);
    return ImGui::GetIO().KeyShift ? value : roundf(value / step) * step;
}

// Returns the value at the pointer.
float curve_row(viewer &v, panels &ui, const mark_row &row, area place, mark_edit &edit) {
    value_range range = range_of_curve(v, ui, row);
    auto level_of = [&](int32_t index) { return (v.sheet.marks[index].value - range.low) / (range.high - range.low); };
    std::vector<ImVec2> points;
    points.reserve(row.marks.size() + 2);
    for (int32_t index : row.marks)
        points.push_back(ui.line.spot_of(place, v.sheet.marks[index].time, level_of(index)));
    points.insert(points.begin(), {std::min(place.x, points.front().x), points.front().y});
    points.emplace_back(std::max(place.x + place.width, points.back().x), points.back().y);
    for (size_t i = 1; i < points.size(); i++)
        ImGui::GetWindowDrawList()->AddLine(points[i - 1], points[i], mark_color(MARK_KEY), px(1.5f));
    for (int32_t index : row.marks) {
        const clip_mark &key = v.sheet.marks[index];
        timeline_drag drag = ui.line.point(index + 1, place, bar_of(v, index), level_of(index));
        trace_spot("key", row.label + std::to_string(key.index), ui.line.spot_of(place, key.time, level_of(index)));
        if (drag.is_held)
            ui.curve_range = range;
        bool keeps_value = drag.level == level_of(index);
        take_drag(v, index, drag, keeps_value ? key.value : value_at_level(range, drag.level), edit);
    }
    return value_at_level(range, ui.line.pointer_level(place));
}

void bar_row(viewer &v, panels &ui, const mark_row &row, area place, mark_edit &edit) {
    for (int32_t index : row.marks) {
        const clip_mark &mark = v.sheet.marks[index];
        take_drag(v, index, ui.line.bar(index + 1, place, bar_of(v, index)), 0, edit);
        trace_spot("mark", mark.name, ui.line.spot_of(place, mark.time + mark.duration / 2, 0.5f));
    }
}

void mark_rows(viewer &v, panels &ui, const std::vector<mark_row> &rows) {
    mark_edit edit;
    for (const mark_row &row : rows) {
        area place = ui.line.row(row.label.c_str(), row.height());
        float value = 0;
        if (row.kind == MARK_KEY)
            value = curve_row(v, ui, row, place, edit);
        else
            bar_row(v, ui, row, place, edit);
        if (!v.sheet.changes || row.kind == MARK_WARP || !ui.line.is_asked_to_add(place))
            continue;
        edit = {mark_edit::ADD, v.sheet.marks[row.marks.back()], row.kind == MARK_MARKER ? "marker" : row.label};
        edit.wanted.time = ui.line.pointer_time();
        edit.wanted.value = value;
    }
    edit.wanted.name = edit.name.c_str();
    if (edit.action == mark_edit::MOVE)
        sheet_move(&v.sheet, v.mark, edit.wanted);
    else if (edit.action == mark_edit::ADD)
        viewer_add_mark(&v, edit.wanted);
}

// The clip is cut only when the drag ends. Until then the picture shows the moment of the cut.
timeline_drag trim_row(viewer &v, panels &ui) {
    area place = ui.line.row(v.sheet.changes ? "trim" : "range");
    value_range kept = ui.is_trimming ? ui.trim : value_range{v.scene.range_start, stage_range_end(&v.scene)};
    ui.line.shade_outside(kept.low, kept.high);
    timeline_drag drag =
        ui.line.bar(0, place, {kept.low, kept.high - kept.low, dim_color, nullptr, false, false, true});
    trace_spot("trim", "start", ui.line.spot_of(place, kept.low, 0.5f));
    trace_spot("trim", "end", ui.line.spot_of(place, kept.high, 0.5f));
    ui.is_trimming = drag.has_moved && !drag.is_released;
    ui.trim = {drag.time, drag.time + drag.duration};
    if (drag.has_moved)
        show_moment(v, drag.moment);
    return drag;
}

void keyframe_row(const viewer &v, panels &ui) {
    const editor_draft *draft = editor_current(&v.edit);
    area place = ui.line.row("keyframes");
    float seconds = 0;
    for (int32_t key = 0; key < draft->key_count; key++) {
        std::string label = "key " + std::to_string(key);
        float duration = draft->keys[key].duration;
        ui.line.bar(key, place, {seconds, key == v.key ? duration : 0, mark_color(MARK_MARKER), label.c_str()});
        seconds += duration;
    }
}

void clip_timeline(viewer &v, panels &ui) {
    bool has_marks = !viewer_is_editing(&v) && v.scene.hero.clip;
    std::vector<mark_row> rows = has_marks ? arrange_rows(v.sheet) : std::vector<mark_row>();
    ImGui::BeginChild("rows");
    ui.line.begin(viewer_first_time(&v), viewer_last_time(&v), v.frame_rate, rows_height(rows));
    timeline_drag trim;
    if (viewer_is_editing(&v))
        keyframe_row(v, ui);
    else if (has_marks)
        trim = trim_row(v, ui);
    mark_rows(v, ui, rows);
    if (ui.line.end(v.scene.time)) {
        v.is_playing = false;
        v.is_previewing = viewer_is_editing(&v);
    }
    ImGui::EndChild();
    if (trim.has_moved && trim.is_released)
        viewer_trim(&v, ui.trim.low, ui.trim.high);
    ui.timeline_height = ui.line.track.height;
}

void transport(viewer &v) {
    if (ImGui::Button(v.is_playing ? "Pause###play" : "Play###play", {px(60), 0}))
        viewer_toggle_play(&v);
    ImGui::SameLine();
    if (ImGui::ArrowButton("back", ImGuiDir_Left))
        viewer_step(&v, -1);
    ImGui::SameLine();
    if (ImGui::ArrowButton("on", ImGuiDir_Right))
        viewer_step(&v, 1);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(px(90));
    ImGui::SliderFloat("##speed", &v.speed, 0.05f, 4, "%.2fx",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

void clip_transport(viewer &v) {
    if (!viewer_is_editing(&v)) {
        bool loops = !v.scene.plays_once;
        ImGui::SameLine();
        ImGui::Checkbox("loop", &loops);
        v.scene.plays_once = !loops;
    }
    same_line_if_room(px(64));
    ImGui::SetNextItemWidth(px(64));
    ImGui::DragFloat("##rate", &v.frame_rate, 0.2f, 1, 240, "%.0f fps", ImGuiSliderFlags_AlwaysClamp);
    const float width = px(230); // whatever the numbers are, so that nothing beside them moves
    same_line_if_room(width);
    ImVec2 corner = ImGui::GetCursorScreenPos();
    char text[96];
    snprintf(text, sizeof text, "frame %d of %ld,  %.3f of %.3f s", viewer_frame(&v),
             lroundf(viewer_duration(&v) * v.frame_rate), v.scene.time, viewer_duration(&v));
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    ImGui::GetWindowDrawList()->AddText({corner.x, corner.y + ImGui::GetStyle().FramePadding.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), text);
}

} // namespace

void timeline_panel(viewer &v, panels &ui) {
    sheet_read(&v.sheet);
    if (v.mark >= v.sheet.mark_count)
        v.mark = SNW_NONE;
    if (v.scene.assets.graph && !v.scene.plays_graph && !viewer_is_editing(&v)) {
        if (button(v.scene.assets.recording ? "Recording" : "Graph"))
            viewer_ask(&v, ACTION_SELECT, SNW_NONE, nullptr, 0);
        ImGui::SameLine();
    }
    transport(v);
    if (stage_is_replaying(&v.scene)) {
        recording_transport(v, ui);
        ui.timeline_top = ImGui::GetCursorPosY();
        recording_timeline(v, ui);
        return;
    }
    if (!v.scene.plays_graph)
        clip_transport(v);
    if (!viewer_is_editing(&v))
        history_controls(v);
    if (!viewer_is_editing(&v) && v.scene.hero.clip)
        mark_controls(v, ui);
    ui.timeline_top = ImGui::GetCursorPosY();
    if (v.scene.plays_graph) {
        graph_strips(v);
        ui.timeline_height = graph_strips_height(v);
    } else {
        clip_timeline(v, ui);
    }
}
