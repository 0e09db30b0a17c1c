// The left panel: files, clips, what is shown, joints and the crowd.
#include "viewer/panels.h"

#include "common/paths.h"
#include "common/view.h"

#include "sinew/crowd.h"

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

bool section(const char *title) {
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

void file_controls(viewer &v, panels &ui) {
    const loaded_assets &assets = v.scene.assets;
    if (assets.recording && assets.written)
        ImGui::Text("%s, and on %s", cli_file_name(assets.recording->path), cli_file_name(assets.path));
    else
        ImGui::TextUnformatted(assets.path ? cli_file_name(assets.path) : "mannequin");
    if (ui.focuses_path)
        ImGui::SetKeyboardFocusHere();
    ui.focuses_path = false;
    ImGui::SetNextItemWidth(-1);
    bool is_entered =
        ImGui::InputTextWithHint("##path", "Type a path, or drop files", ui.open_path, sizeof ui.open_path,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    const char *path = ui.open_path;
    if ((ImGui::Button("Open") || is_entered) && *path)
        viewer_ask(&v, ACTION_OPEN, SNW_NONE, &path, 1);
    ImGui::SameLine();
    if (stage_is_replaying(&v.scene)) {
        if (button("Play that graph beside it", *path != 0))
            viewer_ask(&v, ACTION_DROP, SNW_NONE, &path, 1);
        return;
    }
    if (button("Add its clips") && *path)
        viewer_ask(&v, ACTION_ADD, SNW_NONE, &path, 1);
    ImGui::SameLine();
    if (viewer_is_editing(&v))
        ImGui::NewLine();
    else if (ImGui::Button("Edit pose"))
        viewer_start_editing(&v);
    if (viewer_is_editing(&v) || (!v.scene.assets.written && !v.scene.source.graph))
        return;
    if (button("Paint masks", v.scene.assets.written != nullptr))
        viewer_open_panel(&v, PANEL_MASK);
    ImGui::SameLine();
    if (button("Fix the map", v.scene.source.graph != nullptr))
        viewer_open_panel(&v, PANEL_MAP);
}

// SNW_NONE is the row for no clip.
void format_clip_row(const loaded_assets &assets, int32_t index, char *text, size_t size) {
    if (index == SNW_NONE) {
        const char *played = assets.recording ? "the recording" : "the graph";
        snprintf(text, size, "(%s)", assets.graph ? played : "rest pose");
        return;
    }
    const loaded_clip &entry = assets.clips[index];
    const snw_clip_info *clip = snw_clip_data(entry.source);
    const char *name = *clip->name ? clip->name : "(unnamed)";
    if (entry.origin == assets.rig)
        snprintf(text, size, "%s  %.2f s", name, clip->duration);
    else
        snprintf(text, size, "%s: %s  %.2f s", cli_file_name(entry.path), name, clip->duration);
}

void clip_list(viewer &v, panels &ui) {
    const loaded_assets &assets = v.scene.assets;
    if (!ui.clips.begin("clips", assets.clip_count + 1, 6))
        return;
    for (int32_t i = SNW_NONE; i < assets.clip_count; i++) {
        char text[256];
        format_clip_row(assets, i, text, sizeof text);
        if (ui.clips.row(i, text, i == v.scene.clip))
            viewer_ask(&v, ACTION_SELECT, i, nullptr, 0);
    }
    ImGui::EndListBox();
}

void show_controls(viewer &v) {
    ImGui::Columns(3, nullptr, false);
    for (int kind = 0; kind < SHOW_KINDS; kind++) {
        ImGui::CheckboxFlags(stage_show_names[kind], &v.scene.show, 1U << kind);
        ImGui::NextColumn();
    }
    if (stage_is_replaying(&v.scene)) {
        ImGui::Columns(1);
        return;
    }
    ImGui::Checkbox("names", &v.shows_names);
    ImGui::NextColumn();
    ImGui::Checkbox("weights", &v.shows_weights);
    ImGui::NextColumn();
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", v.shows_weights && v.joint == SNW_NONE ? "pick a joint" : "");
    ImGui::Columns(1);
}

void joint_list(viewer &v, panels &ui) {
    const snw_skeleton_desc *rig = v.scene.hero.rig;
    if (!ui.joints.begin("joints", rig->joint_count, 10))
        return;
    std::vector<float> indents(static_cast<size_t>(rig->joint_count));
    for (int32_t joint = 0; joint < rig->joint_count; joint++) {
        int32_t parent = rig->joints[joint].parent;
        float indent = parent == SNW_NONE ? 0 : fminf(indents[static_cast<size_t>(parent)] + px(6), px(90));
        indents[static_cast<size_t>(joint)] = indent;
        if (ui.joints.row(joint, rig->joints[joint].name, joint == v.joint, indent))
            v.joint = joint == v.joint ? SNW_NONE : joint;
    }
    ImGui::EndListBox();
}

void crowd_controls(viewer &v) {
    int count = v.scene.count;
    ImGui::BeginDisabled(viewer_is_editing(&v));
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderInt("##count", &count, 1, CLI_LARGEST_CROWD, "characters: %d", ImGuiSliderFlags_Logarithmic)) {
        stage_set_count(&v.scene, count);
        viewer_fit_camera(&v);
    }
    ImGui::EndDisabled();
    const snw_counters *world = snw_world_counters(v.scene.world);
    render_counters gpu = render_get_counters(v.gpu);
    ImGui::Text("%d updated, %d posed", world->updated, world->posed);
    ImGui::Text("%d clips sampled (%s)", world->clips_sampled, snw_world_kernels(v.scene.world));
    ImGui::Text("%d draws, %lld triangles", gpu.draws, static_cast<long long>(gpu.triangles));
    ImGui::Text("%.1f kB of joints, in %s", static_cast<double>(gpu.joint_bytes) / 1e3,
                gpu.path == RENDER_JOINTS_STORAGE ? "storage" : "a texture");
    if (gpu.program_bytes > 0)
        ImGui::Text("posed on the GPU, from %.1f kB", static_cast<double>(gpu.program_bytes) / 1e3);
    ImGui::Text("update %.2f ms, %.0f frames a second", v.update_seconds * 1e3, ImGui::GetIO().Framerate);
    ImGui::Text("evaluate and submit %.2f ms", v.draw_seconds * 1e3);
}

void key_row(const char *key, const char *effect) {
    ImGui::TextDisabled("%s", key);
    ImGui::SameLine(px(90));
    ImGui::TextDisabled("%s", effect);
}

void recording_keys() {
    key_row("Space", "play or pause");
    key_row("Left, Right", "a frame; with Shift, ten");
    key_row("Up, Down", "the last or next change");
    key_row("P", "where they next part");
    key_row("B", "the other side");
    key_row("Ctrl+wheel", "zoom the timeline");
    key_row("Right drag", "pan it");
    key_row("G", "show or hide the graph");
}

void key_list() {
    static const char *const keys[][2] = {{"Drag", "orbit; with Shift, pan"},
                                          {"Wheel, F", "zoom, show all"},
                                          {"Space", "play or pause"},
                                          {"Left, Right", "a frame; with Shift, ten"},
                                          {"Home, End", "the first or last frame"},
                                          {"I, O", "trim to the playhead"},
                                          {"Delete", "remove the picked mark"},
                                          {"G", "show or hide the graph"},
                                          {"E", "open or close the editor"},
                                          {"1 2 3", "turn, drag by IK, move"},
                                          {"K", "capture a keyframe"},
                                          {"Ctrl+Z", "undo; with Shift, redo"},
                                          {"Ctrl+S", "save"},
                                          {"Ctrl+F", "search the clips"},
                                          {"Ctrl+O", "type a path"},
                                          {"Ctrl+Q", "quit"}};
    for (const auto &key : keys)
        key_row(key[0], key[1]);
}

void match_section(viewer &v, const panels &ui) {
    const graph_subject subject = shown_subject(v, ui);
    if (!find_match_node(subject.world, subject.instance) || !section("Motion matching"))
        return;
    match_status(subject.world, subject.instance);
    if (!subject.past)
        steering_controls(v);
}

// A click on a clip leaves the recording, so that list comes after all that tells of it.
void recording_sections(viewer &v, panels &ui) {
    if (section("This frame"))
        recording_controls(v, ui);
    match_section(v, ui);
    if (section("Parameters"))
        recorded_parameters(v, ui);
    if (section("States"))
        state_list(v, ui);
    if (ui.clips.takes_focus)
        ImGui::SetNextItemOpen(true);
    if (section("Clips"))
        clip_list(v, ui);
    if (section("Show"))
        show_controls(v);
    if (section("Keys"))
        recording_keys();
}

} // namespace

void scene_panel(viewer &v, panels &ui) {
    file_controls(v, ui);
    if (stage_is_replaying(&v.scene)) {
        recording_sections(v, ui);
        return;
    }
    if (section("Clips"))
        clip_list(v, ui);
    if (v.scene.plays_graph)
        match_section(v, ui);
    if (v.scene.plays_graph && section("Graph"))
        graph_controls(v, ui);
    if (section("Show"))
        show_controls(v);
    if (section("Crowd"))
        crowd_controls(v);
    if (section("Joints"))
        joint_list(v, ui);
    if (section("Proportions"))
        body_controls(v, ui);
    if (section("Keys"))
        key_list();
}
