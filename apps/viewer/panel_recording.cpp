// What is said about a recording's frame: on the left, and over the picture.
#include "viewer/panels.h"

#include "common/paths.h"

namespace {

void instance_list(viewer &v, panels &ui) {
    const rewinder &r = *v.scene.assets.recording;
    const snw_replay_info *info = r.sides[SIDE_RECORDED]->info;
    if (info->instance_count == 1 || !ui.instances.begin("instances", info->instance_count, 5))
        return;
    int32_t chosen = r.instance;
    for (int32_t i = 0; i < info->instance_count; i++) {
        snw_machine_status base = {};
        snw_get_layer(info->world, info->instances[i], 0, &base);
        const char *state = state_own_name(snw_get_graph(info->world, info->instances[i]), base.state);
        if (ui.instances.row(i, ("instance " + std::to_string(i) + ": " + state).c_str(), i == r.instance))
            chosen = i;
    }
    ImGui::EndListBox();
    if (chosen != r.instance)
        viewer_choose_instance(&v, chosen);
}

// A click shows its condition in the graph's panel.
bool fired_transitions(const replay_side &side, panels &ui) {
    const snw_graph *graph = side.frames.graph;
    bool has_any = false;
    for (int32_t i = 0; i < side.reasons.count; i++) {
        if (side.reasons.transitions[i].answer.verdict != SNW_VERDICT_FIRES)
            continue;
        const snw_transition_info *info = snw_graph_transition_data(graph, i);
        std::string title = std::string(snw_graph_layer_name(graph, info->layer)) + ": " + transition_title(graph, i);
        if (list_row(i, title.c_str(), false) && ui.machines.graph == graph)
            ui.machines.reveal(record_of(graph, SNW_RECORD_TRANSITION, i));
        trace_item("fired", title);
        ImGui::Indent(px(12));
        colored_text(good_color, transition_demands(graph, i));
        ImGui::Unindent(px(12));
        has_any = true;
    }
    return has_any;
}

// NULL for what is told in another way, or not at all.
const char *event_verb(const replay_side &side, const snw_event &event) {
    static const char *const verbs[] = {"fires", "opens", "closes", nullptr, "finishes", nullptr, "ends", "is cut"};
    if (event.kind != SNW_EVENT_ENTERED)
        return verbs[event.kind];
    snw_machine_status status;
    if (snw_get_machine(side.info->world, event.instance, event.state, &status) != SNW_OK)
        return nullptr;
    if (status.cause == SNW_CAUSE_TRANSITION)
        return nullptr;
    if (status.cause == SNW_CAUSE_START || snw_graph_state_data(side.frames.graph, event.state)->parent != SNW_NONE)
        return "begins";
    return status.cause == SNW_CAUSE_QUEUE ? "begins, as code had queued it" : "is played by code";
}

bool frame_events(const replay_side &side) {
    int32_t count;
    const snw_event *events = snw_world_events(side.info->world, &count, nullptr);
    bool has_any = false;
    for (const snw_event *event = events; event != events + count; event++) {
        const char *verb = event->instance.id == side_instance(&side).id ? event_verb(side, *event) : nullptr;
        if (!verb)
            continue;
        std::string text = std::string(event->name) + " " + verb;
        colored_text(warning_color, text);
        trace_word("event", text);
        has_any = true;
    }
    return has_any;
}

void parameter_values(const replay_side &side, panels &ui) {
    const int32_t most_unsearched = 24;
    int32_t count = snw_graph_data(side.frames.graph)->param_count;
    if (count > most_unsearched || ui.params.filter.IsActive())
        ui.params.search_box("parameters");
    for (int32_t i = 0; i < count; i++) {
        const lane &param = side.frames.rows[i].own;
        if (!ui.params.filter.PassFilter(param.name))
            continue;
        std::string value = lane_text(param, side.info->frame);
        int32_t index = lane_index(&param, side.info->frame);
        bool has_changed = index >= 0 && param.frames[index] == side.info->frame;
        ImGui::TextUnformatted(param.name);
        ImGui::SameLine(fmaxf(px(110), ImGui::CalcTextSize(param.name).x + px(20)));
        ImGui::TextColored(ImColor(has_changed ? lit_color : dim_color), "%s", value.c_str());
        trace_word("value", std::string(param.name) + ":" + value);
    }
}

bool differs_at(const lane &differences, int32_t frame) {
    return *static_cast<const float *>(lane_value(&differences, lane_index(&differences, frame))) != 0;
}

// Each difference is told once: from the recorded side, unless only the other has such a lane.
void differences_in_frame(const viewer &v) {
    const rewinder &r = *v.scene.assets.recording;
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
        const survey &frames = r.sides[side]->frames;
        for (const survey_row *row = frames.rows; row != frames.rows + frames.row_count; row++) {
            if (!differs_at(row->differences, r.frame) || (side == SIDE_EDITED && row->counterpart))
                continue;
            std::string own = lane_text(row->own, r.frame);
            std::string other = row->counterpart ? lane_text(*row->counterpart, r.frame) : "nothing";
            if (side == SIDE_EDITED)
                std::swap(own, other);
            colored_text(fault_color, std::string(row->own.name) + " differs");
            trace_word("differs", row->own.name);
            ImGui::Indent(px(12));
            colored_text(dim_color, "recorded: " + own);
            colored_text(dim_color, std::string(side_title(v, SIDE_EDITED)) + ": " + other);
            ImGui::Unindent(px(12));
        }
    }
}

} // namespace

const char *side_title(const viewer &v, int32_t side) {
    return side == SIDE_RECORDED ? "recorded" : cli_file_name(v.scene.assets.path);
}

const replay_side &shown_side(const viewer &v, const panels &ui) {
    const rewinder &r = *v.scene.assets.recording;
    return *r.sides[r.sides[ui.side] ? ui.side : SIDE_RECORDED];
}

void recording_controls(viewer &v, panels &ui) {
    instance_list(v, ui);
    const replay_side &side = shown_side(v, ui);
    // Its height is fixed, so that what is below it stays still as the frames go by.
    ImGui::BeginChild("frame", {0, ImGui::GetTextLineHeightWithSpacing() * 9});
    bool has_transitions = fired_transitions(side, ui);
    if (!frame_events(side) && !has_transitions)
        ImGui::TextDisabled("No transition or event in this frame.");
    if (v.scene.assets.recording->sides[SIDE_EDITED])
        differences_in_frame(v);
    ImGui::EndChild();
}

void recorded_parameters(const viewer &v, panels &ui) {
    parameter_values(shown_side(v, ui), ui);
}

void recording_messages(const viewer &v) {
    const replay_side &side = *v.scene.assets.recording->sides[SIDE_RECORDED];
    if (side.info->is_cut) {
        colored_text(warning_color,
                     "The file is cut short or damaged after frame " + std::to_string(side.info->end_frame) + ".");
        trace_word("cut", std::to_string(side.info->end_frame));
    }
    if (side.info->strayed_at != SNW_NONE) {
        colored_text(warning_color, "The replay strayed from the game by frame " +
                                        std::to_string(side.info->strayed_at) +
                                        ". Was a leader not recorded, or was it made by another release?");
        trace_word("strayed", std::to_string(side.info->strayed_at));
    }
    if (side.reasons.was_asleep)
        colored_text(dim_color, "It is asleep, or has left the recording.");
}

// At the foot of each side's picture.
void draw_side_titles(const viewer &v, const panels &ui) {
    if (!v.scene.assets.recording->sides[SIDE_EDITED])
        return;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float half = ui.view.width / 2;
    float foot = ui.view.y + ui.view.height;
    canvas->PushClipRect(top_left(ui.view), bottom_right(ui.view));
    canvas->AddLine({ui.view.x + half, ui.view.y}, {ui.view.x + half, foot}, canvas_color, px(2));
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
        float left = ui.view.x + half * static_cast<float>(side);
        float top = foot - ImGui::GetFrameHeight();
        canvas->AddRectFilled({left, top}, {left + half, foot}, IM_COL32(20, 22, 27, 200));
        canvas->AddText({left + px(8), top + ImGui::GetStyle().FramePadding.y},
                        side == ui.side ? IM_COL32_WHITE : dim_color, side_title(v, side));
    }
    canvas->PopClipRect();
}
