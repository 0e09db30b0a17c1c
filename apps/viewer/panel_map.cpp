// Fixing a retargeting map: the panel, and the joints of both rigs.
#include "viewer/panels.h"

#include "viewer/model/map.h"

#include <algorithm>

namespace {

const ImU32 picked_color = IM_COL32(255, 80, 120, 255);

std::string name_in(const actor &rig, int32_t joint) {
    return joint != SNW_NONE ? rig.rig->joints[joint].name : "-";
}

void pair_with(viewer &v, panels &ui, int32_t target) {
    viewer_pair_joints(&v, ui.role, {v.source_joint, target});
    ui.role = SNW_NONE;
}

// A role that is picked is the next pair's. Without one, the pair keeps the role that either joint has.
void role_list(viewer &v, panels &ui, int rows) {
    int32_t count = 0;
    while (*map_role(count).text)
        count++;
    if (!ui.roles.begin("roles", count, rows))
        return;
    for (int32_t role = 0; role < count; role++) {
        snw_joint_pair pair = map_role_joints(v.pairing, role);
        std::string text = "joint: any two";
        if (role > 0)
            text = map_role(role).text +
                   (": " + name_in(v.scene.source, pair.source) + " > " + name_in(v.scene.hero, pair.target));
        bool has_gap = (pair.source == SNW_NONE) != (pair.target == SNW_NONE);
        ImU32 color = pair.source != SNW_NONE || role == 0 ? IM_COL32_WHITE : dim_color;
        ImGui::PushStyleColor(ImGuiCol_Text, has_gap ? warning_color : color);
        if (ui.roles.row(role, text.c_str(), role == ui.role))
            ui.role = role == ui.role ? SNW_NONE : role;
        ImGui::PopStyleColor();
        if (ui.roles.filter.PassFilter(text.c_str()) && ImGui::IsItemHovered())
            ImGui::SetTooltip("%s", text.c_str());
    }
    ImGui::EndListBox();
}

// For joints that lie on top of one another in the picture.
void joint_menu(viewer &v, panels &ui) {
    const actor &rig = v.source_joint == SNW_NONE ? v.scene.source : v.scene.hero;
    if (!ui.map_joints.begin(v.source_joint == SNW_NONE ? "source's joints" : "target's joints", rig.rig->joint_count,
                             6))
        return;
    for (int32_t joint = 0; joint < rig.rig->joint_count; joint++)
        if (ui.map_joints.row(joint, rig.rig->joints[joint].name, false))
            pick_for_map(v, ui, rig, joint);
    ImGui::EndListBox();
}

void draw_joint(ImVec2 at, bool is_paired) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    canvas->AddCircleFilled(at, px(4.5f), IM_COL32(0, 0, 0, 160));
    canvas->AddCircleFilled(at, px(3), is_paired ? good_color : IM_COL32(190, 195, 205, 255));
}

} // namespace

void pick_for_map(viewer &v, panels &ui, const actor &rig, int32_t joint) {
    if (&rig == &v.scene.source)
        v.source_joint = joint == v.source_joint ? SNW_NONE : joint;
    else if (v.source_joint != SNW_NONE)
        pair_with(v, ui, joint);
}

void draw_map(const viewer &v, const panels &ui, const actor *hovered_rig, int32_t hovered) {
    const stage &s = v.scene;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    auto spot = [&](const actor &rig, int32_t joint) {
        snw_vec3 at = joint_on_screen(v, ui, rig, joint);
        return at.z > 0 ? ImVec2(at.x, at.y) : ImVec2(-1e4f, -1e4f);
    };
    std::vector<bool> is_driven(static_cast<size_t>(s.hero.rig->joint_count));
    for (int32_t source = 0; source < s.source.rig->joint_count; source++) {
        int32_t target = snw_retargeter_target_joint(v.pairing, source);
        draw_joint(spot(s.source, source), target != SNW_NONE);
        if (target == SNW_NONE)
            continue;
        is_driven[static_cast<size_t>(target)] = true;
        if (hovered_rig && hovered == (hovered_rig == &s.source ? source : target))
            canvas->AddLine(spot(s.source, source), spot(s.hero, target), good_color, px(2));
    }
    for (int32_t target = 0; target < s.hero.rig->joint_count; target++)
        draw_joint(spot(s.hero, target), is_driven[static_cast<size_t>(target)]);
    if (v.source_joint == SNW_NONE)
        return;
    ImVec2 from = spot(s.source, v.source_joint);
    canvas->AddCircleFilled(from, px(6), picked_color);
    if (contains(ui.view, ImGui::GetIO().MousePos))
        canvas->AddLine(from, ImGui::GetIO().MousePos, picked_color, px(2));
}

void map_panel(viewer &v, panels &ui) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Retargeting map");
    ImGui::SameLine();
    if (button("Close")) {
        viewer_open_panel(&v, PANEL_NONE);
        return;
    }
    if (v.source_joint >= v.scene.source.rig->joint_count)
        v.source_joint = SNW_NONE;
    ImGui::TextDisabled("%s", v.scene.assets.clips[v.scene.clip].map_path);
    if (v.source_joint == SNW_NONE) {
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted("Click a joint of the source.");
        ImGui::Dummy({0, ImGui::GetFrameHeight()});
    } else {
        ImGui::AlignTextToFramePadding();
        ImGui::TextColored(ImColor(picked_color), "%s", name_in(v.scene.source, v.source_joint).c_str());
        if (button("Drives nothing"))
            pair_with(v, ui, SNW_NONE);
        ImGui::SameLine();
        ImGui::TextUnformatted("or click its target.");
    }
    joint_menu(v, ui);
    ImGui::Separator();
    colored_text(dim_color, "For another role, pick that first.");
    int rows = static_cast<int>(ImGui::GetContentRegionAvail().y / ImGui::GetTextLineHeightWithSpacing()) - 2;
    role_list(v, ui, std::max(rows, 3));
}
