// The rows above a clip's timeline: undoing and saving, adding marks, and the numbers of the one that is picked.
#include "viewer/panels.h"

#include "common/paths.h"

#include <cstdio>
#include <cstring>

namespace {

// The text is given back only once it has been typed. Until then ImGui keeps its own copy.
bool text_field(panels &ui, const char *label, const char *hint, const char *value, float width) {
    const size_t room_to_type = 255;
    std::string text = value ? value : "";
    text.resize(text.size() + room_to_type);
    same_line_if_room(px(width));
    ImGui::SetNextItemWidth(px(width));
    if (ImGui::InputTextWithHint(label, hint, text.data(), text.size(), ImGuiInputTextFlags_AutoSelectAll))
        ui.typed = text.c_str();
    trace_item("field", hint);
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool number_field(const char *label, const char *format, float *value, float speed, float width = 112) {
    same_line_if_room(px(width));
    ImGui::SetNextItemWidth(px(width));
    return ImGui::DragFloat(label, value, speed, 0, 0, format);
}

std::string unused_name(const clip_sheet &sheet, mark_kind kind, const std::string &base) {
    std::string name = base;
    for (int32_t i = 0, number = 2; i < sheet.mark_count; i++) {
        if (sheet.marks[i].kind == kind && name == sheet.marks[i].name) {
            name = base + std::to_string(number++);
            i = -1;
        }
    }
    return name;
}

// At the playhead's frame.
void add_button(viewer &v, const std::string &what, mark_kind kind, float duration) {
    same_line_if_room(px(80));
    if (!button(("+ " + what).c_str()))
        return;
    std::string name = unused_name(v.sheet, kind, what);
    clip_mark wanted = {};
    wanted.kind = kind;
    wanted.name = name.c_str();
    wanted.time = static_cast<float>(viewer_frame(&v)) / v.frame_rate;
    wanted.duration = duration;
    wanted.value = 1;
    viewer_add_mark(&v, wanted);
}

void add_controls(viewer &v) {
    const float usual_duration = 6 / v.frame_rate;
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(v.sheet.written.name);
    add_button(v, "event", MARK_EVENT, 0);
    add_button(v, "window", MARK_EVENT, usual_duration);
    add_button(v, "marker", MARK_MARKER, 0);
    add_button(v, "warp", MARK_WARP, usual_duration);
    add_button(v, "curve", MARK_KEY, 0);
    float blend = v.sheet.loop_blend;
    if (number_field("##blend", "loop blend %.2f s", &blend, 0.003f, 140))
        sheet_set_loop_blend(&v.sheet, snw_clamp(blend, 0, v.sheet.duration));
}

const json_t *picked_member(const viewer &v, const char *key) {
    return json_object_get(v.sheet.marks[v.mark].json, key);
}

void optional_number(viewer &v, const char *key, const char *format, float old, float speed) {
    ImGui::PushID(key);
    if (number_field("##number", format, &old, speed))
        sheet_set_member(&v.sheet, v.mark, key, old != 0 ? sheet_number(old) : nullptr);
    ImGui::PopID();
}

void payload_controls(viewer &v, panels &ui) {
    const clip_mark event = v.sheet.marks[v.mark];
    const snw_payload *own = snw_clip_data(v.sheet.clip)->payloads;
    snw_payload payload = {json_string_value(picked_member(v, "text")),
                           static_cast<float>(json_number_value(picked_member(v, "number")))};
    if (!event.json && own)
        payload = own[event.index];
    std::string text = payload.text ? payload.text : "";
    optional_number(v, "number", "number %g", payload.number, 0.1f);
    if (text_field(ui, "##text", "text", text.c_str(), 100))
        sheet_set_member(&v.sheet, v.mark, "text", ui.typed.empty() ? nullptr : json_string(ui.typed.c_str()));
}

// A parameter's name, three numbers in brackets, or nothing.
void target_field(viewer &v, panels &ui, const char *key) {
    const json_t *target = picked_member(v, key);
    char point[96];
    snprintf(point, sizeof point, "[%g, %g, %g]", json_number_value(json_array_get(target, 0)),
             json_number_value(json_array_get(target, 1)), json_number_value(json_array_get(target, 2)));
    std::string label = std::string("##") + key;
    same_line_if_room(px(140));
    ImGui::TextDisabled("%s", key);
    if (!text_field(ui, label.c_str(), "none", json_is_array(target) ? point : json_string_value(target), 100))
        return;
    json_t *value = json_loads(ui.typed.c_str(), JSON_DECODE_INT_AS_REAL, nullptr);
    if (!value && !ui.typed.empty())
        value = json_string(ui.typed.c_str());
    sheet_set_member(&v.sheet, v.mark, key, value);
}

void number_controls(viewer &v) {
    clip_mark wanted = v.sheet.marks[v.mark];
    bool has_changed = number_field("##time", "at %.3f s", &wanted.time, 0.002f, 90);
    if (wanted.kind == MARK_KEY)
        has_changed |= number_field("##value", "value %.3f", &wanted.value, 0.005f);
    else if (wanted.kind != MARK_MARKER)
        has_changed |= number_field("##duration", "for %.3f s", &wanted.duration, 0.002f, 90);
    if (has_changed)
        sheet_move(&v.sheet, v.mark, wanted);
}

void picked_controls(viewer &v, panels &ui) {
    const mark_kind kind = v.sheet.marks[v.mark].kind;
    const int32_t file = v.sheet.marks[v.mark].file;
    if (button("Delete")) {
        viewer_remove_mark(&v);
        return;
    }
    ImGui::PushID(v.mark);
    if (kind != MARK_WARP && text_field(ui, "##name", "name", v.sheet.marks[v.mark].name, 110) &&
        !sheet_rename(&v.sheet, v.mark, ui.typed.c_str()))
        snprintf(v.notice, sizeof v.notice, "That name is empty, or taken.");
    if (v.mark < v.sheet.mark_count)
        number_controls(v);
    if (kind == MARK_EVENT)
        payload_controls(v, ui);
    if (kind == MARK_WARP) {
        target_field(v, ui, "to");
        target_field(v, ui, "face");
    }
    ImGui::PopID();
    same_line_if_room(px(130));
    ImGui::TextDisabled("from %s", file != SNW_NONE ? cli_file_name(v.sheet.written.files[file]->path) : "the motion");
}

void export_controls(viewer &v) {
    if (button("Export"))
        viewer_ask(&v, ACTION_EXPORT, SNW_NONE, nullptr, 0);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(px(220));
    ImGui::InputText("##export", v.export_path, sizeof v.export_path);
    same_line_if_room(px(200));
    ImGui::TextDisabled("%s",
                        v.sheet_error.status != SNW_OK ? v.sheet_error.message : "Only a graph's clips can be marked.");
}

} // namespace

void history_controls(viewer &v) {
    const edits &changes = v.scene.assets.changes;
    if (changes.file_count == 0)
        return;
    same_line_if_room(px(170));
    if (button("Undo", changes.position > 0))
        viewer_undo(&v, false);
    ImGui::SameLine();
    if (button("Redo", changes.position < changes.count))
        viewer_undo(&v, true);
    ImGui::SameLine();
    const edited_file *unsaved = edits_unsaved(&changes);
    if (button("Save", unsaved != nullptr))
        viewer_ask(&v, ACTION_SAVE_EDITS, SNW_NONE, nullptr, 0);
    if (unsaved) {
        ImGui::SameLine();
        ImGui::TextColored(ImColor(warning_color), "%s", cli_file_name(unsaved->path));
    }
}

void mark_controls(viewer &v, panels &ui) {
    if (v.mark >= v.sheet.mark_count)
        v.mark = SNW_NONE;
    if (!v.sheet.changes) {
        export_controls(v);
        return;
    }
    add_controls(v);
    // Its height is the same whatever is picked, or the rows below would move as a mark is taken hold of.
    float lines = ImGui::GetContentRegionAvail().x > px(820) ? 1 : 2;
    ImGui::BeginChild("picked", {0, lines * ImGui::GetFrameHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y});
    ImGui::AlignTextToFramePadding();
    if (v.mark != SNW_NONE)
        picked_controls(v, ui);
    else
        colored_text(dim_color, "Drag a mark, or either end of one. Double-click a row to add to it.");
    ImGui::EndChild();
}
