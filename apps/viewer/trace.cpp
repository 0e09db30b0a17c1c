// --trace: one line of `name=value` words for each change, so that a script can wait for what it has asked for.
#include "viewer/panels.h"

#include <cstdio>
#include <sstream>
#include <string>

namespace {

bool is_tracing = false;
std::ostringstream panel_words; // of this frame

void add_word(std::ostream &line, const char *name, const char *text) {
    line << ' ' << name << '=';
    for (const char *c = text; *c; c++)
        line << (static_cast<unsigned char>(*c) <= ' ' || *c == 0x7F ? '_' : *c);
}

void add_stage(std::ostream &line, const viewer &v, const panels &ui) {
    const stage &s = v.scene;
    add_word(line, "file", s.assets.path ? s.assets.path : "mannequin");
    add_word(line, "clip", s.hero.clip ? snw_clip_data(s.hero.clip)->name : "");
    line << " playing=" << v.is_playing << " time=" << s.time << " count=" << s.count << " reloads=" << v.reloads
         << " error=" << (v.error.status != SNW_OK) << " faulty=" << (v.reload_error.status != SNW_OK);
    const graph_subject subject = shown_subject(v, ui);
    snw_machine_status status;
    if (!s.plays_graph || snw_get_layer(subject.world, subject.instance, 0, &status) != SNW_OK)
        return;
    const snw_state_info *state = snw_graph_state_data(snw_get_graph(subject.world, subject.instance), status.state);
    add_word(line, "state", state ? state->name : "");
    line << " phase=" << status.phase;
    const snw_matrix &placement = (subject.past ? s.replayed[SIDE_RECORDED] : s.hero).placement;
    snw_vec3 place = snw_matrix_position(&placement);
    snw_vec3 front = snw_matrix_vector(&placement, {0, 0, 1});
    line << " place=" << place.x << ',' << place.y << ',' << place.z << " front=" << front.x << ',' << front.z;
}

void add_joints(const viewer &v, const panels &ui, const char *name, const actor &rig) {
    for (int32_t joint = 0; joint < rig.rig->joint_count; joint++) {
        snw_vec3 at = joint_on_screen(v, ui, rig, joint);
        trace_spot(name, rig.rig->joints[joint].name, {at.x, at.y});
    }
}

void add_editor(std::ostream &line, const viewer &v, const panels &ui) {
    line << " editing=" << viewer_is_editing(&v) << " unsaved=" << editor_is_unsaved(&v.edit)
         << " asking=" << (v.pending.action != ACTION_NONE);
    if (viewer_is_editing(&v))
        line << " keys=" << editor_current(&v.edit)->key_count << " step=" << v.edit.position << " tool=" << v.tool;
    if (v.joint != SNW_NONE) {
        snw_vec3 position = snw_matrix_position(&v.scene.hero.matrices[v.joint]);
        add_word(line, "joint", v.scene.hero.rig->joints[v.joint].name);
        line << " position=" << position.x << ',' << position.y << ',' << position.z;
        line << " slider=" << lroundf(ui.length_slider.x) << ',' << lroundf(ui.length_slider.y) << ','
             << lroundf(ui.length_slider.width) << " length=" << stage_joint_proportions(&v.scene, v.joint).length;
    }
    if (has_tool_panel(v))
        add_joints(v, ui, "at", v.scene.hero);
    if (v.tool_panel == PANEL_MAP)
        add_joints(v, ui, "source", v.scene.source);
}

void add_edits(std::ostream &line, const viewer &v) {
    const edits &changes = v.scene.assets.changes;
    line << " frame=" << viewer_frame(&v) << " duration=" << viewer_duration(&v) << " changes=" << changes.position
         << " changed=" << (edits_unsaved(&changes) != nullptr)
         << " settled=" << (!changes.is_in_step && !assets_lag_edits(&v.scene.assets)) << " scale=" << px(1);
}

void add_input(std::ostream &line, const viewer &v, const panels &ui) {
    const area &track = (stage_is_replaying(&v.scene) ? ui.recorded_line : ui.line).track;
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsMousePosValid())
        line << " pointer=" << lroundf(io.MousePos.x) << ',' << lroundf(io.MousePos.y);
    line << " down=" << ImGui::IsAnyMouseDown() << " typing=" << io.WantTextInput << " timeline=" << lroundf(track.x)
         << ',' << lroundf(track.y) << ',' << lroundf(track.width);
}

} // namespace

void start_tracing() {
    is_tracing = true;
}

void trace_word(const char *name, const std::string &text) {
    if (is_tracing)
        add_word(panel_words, name, text.c_str());
}

void trace_spot(const char *name, const std::string &text, ImVec2 at) {
    trace_word(name, text);
    if (is_tracing)
        panel_words << ',' << lroundf(at.x) << ',' << lroundf(at.y);
}

void trace_item(const char *name, const std::string &text) {
    ImVec2 low = ImGui::GetItemRectMin();
    ImVec2 high = ImGui::GetItemRectMax();
    ImVec2 middle = {(low.x + high.x) / 2, (low.y + high.y) / 2};
    if (is_tracing && ImGui::IsRectVisible(middle, middle))
        trace_spot(name, text, middle);
}

void print_trace(const viewer &v, panels &ui) {
    std::ostringstream line;
    line.precision(4);
    line << std::fixed << "shown";
    add_stage(line, v, ui);
    add_editor(line, v, ui);
    add_edits(line, v);
    add_input(line, v, ui);
    line << panel_words.str();
    panel_words.str("");
    if (line.str() == ui.traced)
        return;
    ui.traced = line.str();
    puts(ui.traced.c_str());
    fflush(stdout);
}
