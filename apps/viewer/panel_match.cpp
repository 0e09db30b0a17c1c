// What motion matching has chosen and at what cost, and the speeds that the stick asks for.
#include "viewer/panels.h"

#include "sinew/debug.h"

#include <cstdio>

namespace {

ImU32 color_of(snw_debug_color color) {
    return IM_COL32(color >> 16 & 0xFF, color >> 8 & 0xFF, color & 0xFF, 255);
}

// A cost has no upper bound, so its bar is half full at 1 and never quite full.
void cost_bars(const snw_match_status &match) {
    static const char *const names[SNW_MATCH_FEATURE_GROUPS] = {"path", "facings", "positions", "velocities"};
    for (int group = 0; group < SNW_MATCH_FEATURE_GROUPS; group++) {
        char text[32];
        snprintf(text, sizeof text, "%.3f", match.costs[group]);
        ImGui::TextUnformatted(names[group]);
        ImGui::SameLine(px(90));
        ImGui::PushStyleColor(ImGuiCol_PlotHistogram, faded(lit_color, 0.5f));
        ImGui::ProgressBar(match.costs[group] / (match.costs[group] + 1), {-1, ImGui::GetTextLineHeight()}, text);
        ImGui::PopStyleColor();
        trace_word("cost", std::string(names[group]) + ":" + text);
    }
}

} // namespace

void match_status(const snw_world *world, snw_instance instance) {
    snw_match_status match;
    if (snw_get_match(world, instance, &match) != SNW_OK || match.state == SNW_NONE) {
        ImGui::TextDisabled("No match node is playing.");
        return;
    }
    const char *take = state_own_name(snw_get_graph(world, instance), match.state);
    ImGui::Text("%7.2f s of %s", match.time, take);
    trace_word("take", take);
    cost_bars(match);
    ImGui::TextColored(ImColor(color_of(SNW_COLOR_TARGET)), "wanted path");
    ImGui::SameLine();
    ImGui::TextColored(ImColor(color_of(SNW_COLOR_BONE)), "the take's path");
}

void steering_controls(viewer &v) {
    if (!viewer_can_steer(&v)) {
        colored_text(dim_color, "A stick needs a parameter for the node's \"move\".");
        return;
    }
    colored_text(dim_color, "W A S D or a stick moves. Shift runs, and Q holds the facing.");
    float fastest = 5 * v.scene.hero.size;
    ImGui::SliderFloat("walk", &v.stick.walk_speed, 0, fastest, "%.2f a second");
    ImGui::SliderFloat("run", &v.stick.run_speed, 0, fastest, "%.2f a second");
}
