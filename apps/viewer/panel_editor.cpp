// The right panel: the pose editor's tools and keyframes, and the question before work is lost.
#include "viewer/panels.h"

#include <cstdio>
#include <initializer_list>

namespace {

void ask(viewer &v, viewer_action action) {
    viewer_ask(&v, action, SNW_NONE, nullptr, 0);
}

void tool_controls(viewer &v) {
    static const char *const names[] = {"Turn", "Drag by IK", "Move"};
    for (viewer_tool tool : {TOOL_TURN, TOOL_REACH, TOOL_MOVE}) {
        if (tool != TOOL_TURN)
            ImGui::SameLine();
        if (ImGui::RadioButton(names[tool], v.tool == tool))
            v.tool = tool;
    }
    if (v.tool == TOOL_REACH)
        ImGui::SliderInt("bones", &v.reach_bones, 1, 8, "%d", ImGuiSliderFlags_AlwaysClamp);
}

// The numbers are the turn from rest, as its axis times its angle, which has no gimbal lock.
void joint_controls(viewer &v) {
    const float degrees = 180 / SNW_PI;
    snw_pose *pose = v.scene.hero.pose;
    const snw_joint &joint = v.edit.rig->joints[v.joint];
    snw_transform local = snw_pose_joint(pose, v.joint);
    snw_vec3 turn = snw_quat_to_vector(snw_quat_mul(snw_quat_inverse(joint.rest.rotation), local.rotation));
    float values[3] = {turn.x * degrees, turn.y * degrees, turn.z * degrees};
    ImGui::TextUnformatted(joint.name);
    if (ImGui::DragFloat3("degrees", values, 0.5f, -180, 180, "%.1f", ImGuiSliderFlags_AlwaysClamp)) {
        turn = snw_vec3_scale({values[0], values[1], values[2]}, 1 / degrees);
        local.rotation = snw_quat_mul(joint.rest.rotation, snw_quat_from_vector(turn));
        snw_pose_set_joint(pose, v.joint, local);
        v.is_posing = true;
    }
    if (ImGui::Button("Reset joint")) {
        snw_pose_set_joint(pose, v.joint, joint.rest);
        v.is_posing = true;
    }
    ImGui::SameLine();
}

void pose_controls(viewer &v) {
    if (v.joint != SNW_NONE)
        joint_controls(v);
    else
        ImGui::TextDisabled("Click a joint, and drag it.");
    if (ImGui::Button("Reset pose")) {
        snw_pose_reset(v.scene.hero.pose);
        v.is_posing = true;
    }
    if (button("Undo", v.edit.position > 0))
        editor_undo(&v.edit);
    ImGui::SameLine();
    if (button("Redo", v.edit.position + 1 < v.edit.count))
        editor_redo(&v.edit);
}

void keyframe_list(viewer &v) {
    if (!ImGui::BeginListBox("##keyframes", {-1, 10 * ImGui::GetTextLineHeightWithSpacing()}))
        return;
    for (int32_t key = 0; key < editor_current(&v.edit)->key_count; key++) {
        char text[64];
        snprintf(text, sizeof text, "key %d  %.2f s%s", key, editor_current(&v.edit)->keys[key].duration,
                 key == editor_current(&v.edit)->loop_to ? "  (loop starts)" : "");
        if (!list_row(key, text, key == v.key))
            continue;
        v.key = key;
        v.key_duration = editor_current(&v.edit)->keys[key].duration;
        v.is_previewing = false;
        v.is_playing = false;
        if (!editor_current(&v.edit)->is_posed)
            editor_recall(&v.edit, key);
    }
    ImGui::EndListBox();
}

void keyframe_controls(viewer &v) {
    auto has_key = [&] { return v.key != SNW_NONE && v.key < editor_current(&v.edit)->key_count; };
    keyframe_list(v);
    ImGui::DragFloat("seconds", &v.key_duration, 0.01f, 0.01f, 600, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    if (ImGui::IsItemDeactivatedAfterEdit() && has_key())
        editor_set_duration(&v.edit, v.key, v.key_duration);
    if (ImGui::Button("Capture"))
        viewer_capture(&v);
    ImGui::SameLine();
    if (button("Replace", has_key()))
        editor_replace(&v.edit, v.key);
    ImGui::SameLine();
    if (button("Recall", has_key()))
        editor_recall(&v.edit, v.key);
    ImGui::SameLine();
    if (button("Delete", has_key()))
        editor_remove(&v.edit, v.key);
    bool loops = has_key() && editor_current(&v.edit)->loop_to == v.key;
    if (has_key() && ImGui::Checkbox("Loop back to this keyframe", &loops))
        editor_set_loop(&v.edit, loops ? v.key : SNW_NONE);
}

const char *unsaved_note(const editor &edit) {
    if (editor_current(&edit)->is_posed)
        return "The pose is not captured.";
    if (editor_is_unsaved(&edit))
        return "There are unsaved keyframes.";
    return "Nothing is unsaved.";
}

void save_controls(viewer &v) {
    ImGui::SetNextItemWidth(-1);
    ImGui::InputText("##save", v.save_path, sizeof v.save_path);
    ImGui::TextDisabled("%s", unsaved_note(v.edit));
    viewer_action action = ACTION_NONE;
    if (ImGui::Button("Save"))
        action = ACTION_SAVE;
    ImGui::SameLine();
    if (ImGui::Button("Save and play"))
        action = ACTION_SAVE_AND_PLAY;
    ImGui::SameLine();
    if (ImGui::Button("Close"))
        action = ACTION_STOP_EDITING;
    if (action != ACTION_NONE)
        ask(v, action);
}

} // namespace

void editor_panel(viewer &v) {
    ImGui::TextUnformatted("Pose");
    tool_controls(v);
    pose_controls(v);
    if (!ImGui::IsAnyItemActive())
        viewer_finish_posing(&v);
    ImGui::Separator();
    ImGui::TextUnformatted("Keyframes");
    keyframe_controls(v);
    ImGui::Separator();
    save_controls(v);
}

void question_dialog(viewer &v) {
    const char *title = "Lose work?";
    if (v.pending.action != ACTION_NONE && !ImGui::IsPopupOpen(title))
        ImGui::OpenPopup(title);
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize))
        return;
    ImGui::PushTextWrapPos(px(520));
    ImGui::TextUnformatted(v.question);
    ImGui::PopTextWrapPos();
    bool goes_ahead = ImGui::Button("Go ahead (Y)");
    ImGui::SameLine();
    if (ImGui::Button("Cancel (Esc)") || goes_ahead)
        viewer_answer(&v, goes_ahead);
    if (v.pending.action == ACTION_NONE)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}
