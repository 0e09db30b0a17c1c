// The bottom panel: play and pause, and a clip's time, events and markers.
#include "viewer/panels.h"

#include <cstdio>

namespace {

const ImU32 event_color = IM_COL32(255, 200, 90, 255);
const ImU32 marker_color = IM_COL32(110, 210, 255, 255);

// From the top. The editor's keyframes take the row of the markers.
enum ruler_row { ROW_EVENTS, ROW_MARKERS, ROW_SECONDS };

struct ruler {
    area place;
    float duration;

    float x_of(float seconds) const {
        return place.x + (duration > 0 ? place.width * seconds / duration : 0);
    }

    void mark(ruler_row row, float seconds, float length, ImU32 color, const char *text) const {
        float top = place.y + place.height * static_cast<float>(row) / 3;
        float bottom = top + place.height / 3;
        ImDrawList *canvas = ImGui::GetWindowDrawList();
        canvas->AddRectFilled({x_of(seconds), top}, {x_of(seconds + length), bottom},
                              color & IM_COL32(255, 255, 255, 70));
        canvas->AddLine({x_of(seconds), top}, {x_of(seconds), bottom}, color);
        canvas->AddText({x_of(seconds) + 4, top + 3}, color, text);
    }
};

void mark_seconds(const ruler &line) {
    if (line.duration <= 0)
        return;
    const float least_pixels_apart = 50;
    float step = powf(10, ceilf(log10f(line.duration * least_pixels_apart / line.place.width)));
    for (int i = 0; static_cast<float>(i) * step < line.duration; i++) {
        char text[32];
        snprintf(text, sizeof text, "%g", static_cast<float>(i) * step);
        line.mark(ROW_SECONDS, static_cast<float>(i) * step, 0, IM_COL32(140, 145, 155, 255), text);
    }
}

void mark_clip(const ruler &line, const snw_clip_info *clip) {
    for (int32_t i = 0; i < clip->event_count; i++)
        line.mark(ROW_EVENTS, clip->events[i].time, clip->events[i].duration, event_color, clip->events[i].name);
    for (int32_t i = 0; i < clip->marker_count; i++)
        line.mark(ROW_MARKERS, clip->markers[i].time, 0, marker_color, clip->markers[i].name);
}

void mark_keyframes(const ruler &line, const editor_draft *draft, int32_t picked) {
    float seconds = 0;
    for (int32_t key = 0; key < draft->key_count; key++) {
        char text[32];
        snprintf(text, sizeof text, "key %d", key);
        line.mark(ROW_MARKERS, seconds, key == picked ? draft->keys[key].duration : 0, marker_color, text);
        seconds += draft->keys[key].duration;
    }
}

void scrubber(viewer &v, panels &ui) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    area place = {corner.x, corner.y, fmaxf(ImGui::GetContentRegionAvail().x, 1), 60};
    ui.timeline = place;
    ruler line = {place, viewer_duration(&v)};
    ImGui::InvisibleButton("scrubber", {place.width, place.height});
    if (ImGui::IsItemActive()) {
        v.scene.time = line.duration * snw_clamp((ImGui::GetIO().MousePos.x - place.x) / place.width, 0, 1);
        v.is_playing = false;
        v.is_previewing = viewer_is_editing(&v);
    }
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(corner, {place.x + place.width, place.y + place.height}, IM_COL32(38, 42, 50, 255));
    mark_seconds(line);
    if (viewer_is_editing(&v))
        mark_keyframes(line, editor_current(&v.edit), v.key);
    else if (v.scene.hero.clip)
        mark_clip(line, snw_clip_data(v.scene.hero.clip));
    float x = line.x_of(v.scene.time);
    canvas->AddLine({x, place.y}, {x, place.y + place.height}, IM_COL32_WHITE, 2);
}

} // namespace

void timeline_panel(viewer &v, panels &ui) {
    if (ImGui::Button(v.is_playing ? "Pause###play" : "Play###play", {60, 0}))
        v.is_playing = !v.is_playing;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(140);
    ImGui::SliderFloat("##speed", &v.speed, 0.05f, 4, "%.2fx",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    if (v.scene.plays_graph) {
        ImGui::TextDisabled("The last %d seconds of each layer", STRIP_SAMPLES / STRIP_SAMPLES_PER_SECOND);
        graph_strips(v);
    } else {
        ImGui::Text("%.3f of %.3f s", v.scene.time, viewer_duration(&v));
        scrubber(v, ui);
    }
}
