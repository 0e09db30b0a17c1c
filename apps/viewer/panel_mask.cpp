// Painting a graph's masks: the panel, and the colours and strokes on the skeleton.
#include "viewer/panels.h"

#include "viewer/model/mask.h"

#include <cstdio>
#include <cstring>

namespace {

// From blue at 0 to red at 1, as the skin's weights are.
ImU32 weight_color(float weight, float saturation = 0.8f) {
    return ImColor::HSV(0.62f * (1 - weight), saturation, 1);
}

bool has_mask(const snw_graph *graph, const char *name) {
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++)
        if (snw_graph_record_data(graph, i)->mask && strcmp(snw_graph_record_data(graph, i)->mask->name, name) == 0)
            return true;
    return false;
}

void mask_list(viewer &v, panels &ui) {
    const snw_graph *graph = v.scene.assets.written;
    std::vector<const char *> names;
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++)
        if (const snw_graph_mask_desc *mask = snw_graph_record_data(graph, i)->mask)
            names.push_back(mask->name);
    if (!*v.mask_name && !names.empty())
        snprintf(v.mask_name, sizeof v.mask_name, "%s", names[0]);
    if (names.empty() || !ui.masks.begin("masks", static_cast<int>(names.size()), 5))
        return;
    for (size_t i = 0; i < names.size(); i++)
        if (ui.masks.row(static_cast<int>(i), names[i], strcmp(names[i], v.mask_name) == 0))
            snprintf(v.mask_name, sizeof v.mask_name, "%s", names[i]);
    ImGui::EndListBox();
}

void new_mask_field(viewer &v) {
    loaded_assets &assets = v.scene.assets;
    char name[sizeof v.mask_name] = "";
    ImGui::SetNextItemWidth(-1);
    bool is_entered =
        ImGui::InputTextWithHint("##new", "Name a new mask", name, sizeof name, ImGuiInputTextFlags_EnterReturnsTrue);
    trace_item("field", "mask");
    if (is_entered && *name &&
        (has_mask(assets.written, name) || mask_add(&assets.changes, assets.path, name, &v.error)))
        memcpy(v.mask_name, name, sizeof name);
}

void weight_list(viewer &v, panels &ui) {
    const snw_skeleton_desc *rig = v.scene.hero.rig;
    int rows = static_cast<int>(ImGui::GetContentRegionAvail().y / ImGui::GetTextLineHeightWithSpacing()) - 2;
    if (ui.painted.empty() || !ui.painted_joints.begin("joints", rig->joint_count, rows > 3 ? rows : 3))
        return;
    for (int32_t joint = 0; joint < rig->joint_count; joint++) {
        const painted_joint &paint = ui.painted[static_cast<size_t>(joint)];
        char text[256];
        snprintf(text, sizeof text, "%.2f  %s%s", paint.weight, rig->joints[joint].name, paint.is_entry ? "  *" : "");
        ImGui::PushStyleColor(ImGuiCol_Text, weight_color(paint.weight, 0.5f));
        if (ui.painted_joints.row(joint, text, joint == v.joint))
            paint_joint(v, ui, joint, ImGui::GetIO().KeyCtrl);
        ImGui::PopStyleColor();
    }
    ImGui::EndListBox();
}

void read_weights(viewer &v, panels &ui) {
    origins written;
    snw_mask *mask = viewer_find_mask(&v, &written) ? mask_create(&written, v.scene.hero.model->skeleton) : nullptr;
    ui.painted.clear();
    for (int32_t joint = 0; mask && joint < v.scene.hero.rig->joint_count; joint++)
        ui.painted.push_back(
            {snw_mask_weight(mask, joint), mask_has_entry(&written, v.scene.hero.rig->joints[joint].name)});
    snw_mask_destroy(mask);
}

} // namespace

// A joint that has the brush's weight already needs no entry, so a stroke down a limb makes only one.
void paint_joint(viewer &v, panels &ui, int32_t joint, bool erases) {
    origins written;
    if (ui.painted.empty() || !viewer_find_mask(&v, &written))
        return;
    const painted_joint &paint = ui.painted[static_cast<size_t>(joint)];
    const char *name = v.scene.hero.rig->joints[joint].name;
    v.joint = joint;
    if (erases)
        mask_erase(&v.scene.assets.changes, &written, name);
    else if (fabsf(paint.weight - ui.brush_weight) > 1e-3f || paint.is_entry)
        mask_paint(&v.scene.assets.changes, &written, {name, ui.brush_weight, ui.brush_feather});
}

void draw_mask(const viewer &v, const panels &ui) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    const actor &hero = v.scene.hero;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t joint = 0; joint < static_cast<int32_t>(ui.painted.size()); joint++) {
            const painted_joint &paint = ui.painted[static_cast<size_t>(joint)];
            int32_t parent = hero.rig->joints[joint].parent;
            snw_vec3 at = joint_on_screen(v, ui, hero, joint);
            snw_vec3 from = parent != SNW_NONE ? joint_on_screen(v, ui, hero, parent) : at;
            if (at.z <= 0 || from.z <= 0)
                continue;
            if (pass == 0 && parent != SNW_NONE) // a bone moves with the joint above it
                canvas->AddLine({from.x, from.y}, {at.x, at.y},
                                weight_color(ui.painted[static_cast<size_t>(parent)].weight), px(3));
            if (pass == 1)
                canvas->AddCircleFilled({at.x, at.y}, px(4), weight_color(paint.weight));
            if (pass == 1 && paint.is_entry)
                canvas->AddCircle({at.x, at.y}, px(7), IM_COL32_WHITE, 0, px(2));
        }
    }
}

void mask_panel(viewer &v, panels &ui) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Masks");
    ImGui::SameLine();
    if (button("Close") || !v.scene.assets.written) {
        viewer_open_panel(&v, PANEL_NONE);
        return;
    }
    mask_list(v, ui);
    new_mask_field(v);
    read_weights(v, ui);
    if (ui.painted.empty() && v.sheet_error.status != SNW_OK)
        colored_text(fault_color, v.sheet_error.message);
    ImGui::Separator();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##weight", &ui.brush_weight, 0, 1, "weight: %.2f", ImGuiSliderFlags_AlwaysClamp);
    trace_item("field", "weight");
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderInt("##feather", &ui.brush_feather, 0, 8, "feather: %d joints", ImGuiSliderFlags_AlwaysClamp);
    colored_text(dim_color, "Click or drag over joints. Each passes its weight to all below it, as far as the next "
                            "ring. With Ctrl, a ring is erased.");
    weight_list(v, ui);
}
