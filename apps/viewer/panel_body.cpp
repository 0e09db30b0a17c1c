// Sliders for the proportions of the picked joint.
#include "viewer/panels.h"

#include <sstream>

namespace {

void show_body(viewer &v, bool is_shown) {
    v.error.status = SNW_OK;
    stage_show_body(&v.scene, is_shown, &v.error);
}

void load_body(viewer &v, const snw_proportions_desc &desc) {
    stage_forget_body(&v.scene);
    for (int32_t i = 0; i < desc.joint_count; i++)
        if (!stage_reshape(&v.scene, desc.joints[i], &v.error))
            return;
    show_body(v, true);
}

void written_bodies(viewer &v) {
    ImGui::SetNextItemWidth(-1);
    if (!ImGui::BeginCombo("##bodies", "start from..."))
        return;
    if (list_row(SNW_NONE, "default", false))
        load_body(v, {});
    for (int32_t i = 0; i < snw_graph_data(v.scene.hero.graph)->record_count; i++) {
        const snw_proportions_desc *desc = snw_graph_record_data(v.scene.hero.graph, i)->proportions;
        if (desc && list_row(i, desc->name, false))
            load_body(v, *desc);
    }
    ImGui::EndCombo();
}

bool factor_slider(const char *id, const char *format, float *factor) {
    ImGui::SetNextItemWidth(-1);
    return ImGui::SliderFloat(id, factor, 0.25f, 4, format,
                              ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

void joint_sliders(viewer &v, panels &ui) {
    snw_joint_proportions own = stage_joint_proportions(&v.scene, v.joint);
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ui.length_slider = {corner.x, corner.y, ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()};
    bool has_moved = factor_slider("##length", "length: %.2f", &own.length);
    has_moved |= factor_slider("##width", "width: %.2f", &own.width);
    has_moved |= factor_slider("##size", "size: %.2f", &own.size);
    if (!has_moved || !stage_reshape(&v.scene, own, &v.error))
        return;
    int32_t opposite = ui.shapes_one_side ? SNW_NONE : stage_opposite_joint(&v.scene, v.joint);
    if (opposite != SNW_NONE) {
        own.joint = v.scene.hero.rig->joints[opposite].name;
        if (!stage_reshape(&v.scene, own, &v.error))
            return;
    }
    show_body(v, true);
}

// As a member of a graph's "proportions".
std::string body_json(const stage &s) {
    std::ostringstream json;
    json << '{';
    for (int32_t i = 0; i < s.body_count; i++) {
        json << (i > 0 ? ",\n \"" : "\"");
        for (const char *c = s.body[i].joint; *c; c++)
            json << (*c == '"' || *c == '\\' ? "\\" : "") << *c;
        json << R"(": {"length": )" << s.body[i].length << R"(, "width": )" << s.body[i].width << R"(, "size": )"
             << s.body[i].size << '}';
    }
    json << '}';
    return json.str();
}

} // namespace

void body_controls(viewer &v, panels &ui) {
    ImGui::BeginDisabled(viewer_is_editing(&v));
    if (v.joint == SNW_NONE)
        ImGui::TextDisabled("pick a joint");
    else
        joint_sliders(v, ui);
    bool is_shown = v.scene.shows_body;
    if (ImGui::Checkbox("on", &is_shown))
        show_body(v, is_shown);
    ImGui::SameLine();
    ImGui::Checkbox("one side", &ui.shapes_one_side);
    ImGui::SameLine();
    if (ImGui::Button("Copy JSON"))
        ImGui::SetClipboardText(body_json(v.scene).c_str());
    written_bodies(v);
    ImGui::EndDisabled();
}
