// A graph's controls, and the strips that show what each layer has been doing.
#include "viewer/panels.h"

namespace {

float strip_height() {
    return ImGui::GetTextLineHeight() * 2;
}

template <typename Command> void tell_everyone(const stage &s, Command command) {
    for (int32_t i = 0; i < s.count; i++)
        command(s.instances[i]);
}

void param_control(const stage &s, int32_t param) {
    const snw_param_info *info = snw_graph_param_data(s.hero.graph, param);
    snw_vec3 value;
    snw_get_param(s.world, s.hero.instance, param, &value);
    bool is_set = value.x != 0;
    float point[3] = {value.x, value.y, value.z};
    if (info->type == SNW_PARAM_FLOAT && ImGui::SliderFloat(info->name, &value.x, info->low, info->high, "%.2f"))
        tell_everyone(s, [&](snw_instance one) { snw_set_float(s.world, one, param, value.x); });
    if (info->type == SNW_PARAM_BOOL && ImGui::Checkbox(info->name, &is_set))
        tell_everyone(s, [&](snw_instance one) { snw_set_bool(s.world, one, param, is_set); });
    if (info->type == SNW_PARAM_TRIGGER && ImGui::Button(info->name))
        tell_everyone(s, [&](snw_instance one) { snw_trigger(s.world, one, param); });
    if (info->type == SNW_PARAM_VEC3 && ImGui::DragFloat3(info->name, point, 0.005f * s.hero.size, 0, 0, "%.2f"))
        tell_everyone(s, [&](snw_instance one) { snw_set_vec3(s.world, one, param, {point[0], point[1], point[2]}); });
}

const char *state_name(const stage &s, int32_t state) {
    const snw_state_info *info = snw_graph_state_data(s.hero.graph, state);
    return info ? info->name : "";
}

ImU32 state_color(int32_t state, float layer_weight) {
    float hue = fmodf(0.58f + 0.382f * static_cast<float>(state), 1);
    return ImColor::HSV(hue, 0.6f, 0.25f + 0.33f * snw_clamp(layer_weight, 0, 1));
}

void play_state(viewer &v, int32_t state) {
    const float fade = 0.25f;
    tell_everyone(v.scene, [&](snw_instance one) { snw_play(v.scene.world, one, state, fade); });
}

} // namespace

graph_subject shown_subject(const viewer &v, const panels &ui) {
    const stage &s = v.scene;
    graph_subject subject = {s.world, s.hero.instance, VIEWER_STEP, nullptr, nullptr};
    if (stage_is_replaying(&s)) {
        const replay_side &side = shown_side(v, ui);
        subject = {side.info->world, side_instance(&side), 0, &side.reasons, nullptr};
    }
    if (snw_get_graph(subject.world, subject.instance) == s.assets.written)
        subject.faults = &s.assets.faults;
    return subject;
}

// The current row is that of the layer in the picture.
void state_list(viewer &v, panels &ui) {
    const graph_subject subject = shown_subject(v, ui);
    const snw_graph *graph = snw_get_graph(subject.world, subject.instance);
    int32_t first = SNW_NONE;
    if (ui.machines.graph == graph)
        machine_states(graph, ui.machines.machine, &first);
    snw_machine_status status = {};
    if (snw_get_machine(subject.world, subject.instance, first != SNW_NONE ? first : 0, &status) != SNW_OK)
        status.state = SNW_NONE;
    std::vector<int32_t> records;
    for (int32_t i = 0; i < snw_graph_data(graph)->record_count; i++) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        bool is_state = record->node && record->index != SNW_NONE;
        if (is_state && !record_is_match(snw_graph_record_data(graph, record->parent))) // whose states are its takes
            records.push_back(i);
    }
    if (!ui.states.begin("states", static_cast<int>(records.size()), 6))
        return;
    for (int32_t i : records) {
        const snw_graph_record *record = snw_graph_record_data(graph, i);
        const snw_state_info *state = snw_graph_state_data(graph, record->index);
        std::string text = std::string(snw_graph_layer_name(graph, state->layer)) + ": " + state->name;
        if (!ui.states.row(record->index, text.c_str(), record->index == status.state))
            continue;
        if (!subject.past)
            play_state(v, record->index);
        if (ui.machines.graph == graph)
            ui.machines.reveal(i, subject.past != nullptr);
    }
    ImGui::EndListBox();
}

void draw_state_weights(const snw_machine_status &status, area place) {
    for (int32_t i = 0; i < status.count; i++) {
        float above = 0;
        for (int32_t other = 0; other < status.count; other++)
            if (status.states[other] < status.states[i])
                above += status.weights[other];
        ImGui::GetWindowDrawList()->AddRectFilled(
            {place.x, place.y + above * place.height},
            {place.x + place.width, place.y + (above + status.weights[i]) * place.height},
            state_color(status.states[i], status.layer_weight));
    }
}

namespace {

void draw_strip(const viewer &v, int32_t layer, area place) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float step = place.width / static_cast<float>(STRIP_SAMPLES);
    float label_limit = place.x + place.width; // a state's name ends where the next state begins
    float event_limit = label_limit;           // and an event's likewise
    auto left_of = [&](int32_t age) { return place.x + place.width - static_cast<float>(age + 1) * step; };
    canvas->AddRectFilled({place.x, place.y}, {place.x + place.width, place.y + place.height}, IM_COL32(0, 0, 0, 90));
    for (int32_t age = 0; const strip_sample *sample = viewer_strip_sample(&v, layer, age); age++)
        draw_state_weights(sample->status, {left_of(age), place.y, step, place.height});
    for (int32_t age = 0; const strip_sample *sample = viewer_strip_sample(&v, layer, age); age++) {
        const strip_sample *older = viewer_strip_sample(&v, layer, age + 1);
        float x = left_of(age);
        if (sample->event) {
            float middle = place.y + place.height / 2;
            canvas->PushClipRect({x, middle}, {event_limit, place.y + place.height}, true);
            canvas->AddRectFilled({x, middle}, {x + px(1.5f), place.y + place.height}, IM_COL32(255, 235, 170, 255));
            canvas->AddText({x + px(3), middle}, IM_COL32(255, 235, 170, 255), sample->event);
            canvas->PopClipRect();
            event_limit = x;
        }
        if (older && older->status.state == sample->status.state)
            continue;
        canvas->PushClipRect({x, place.y}, {label_limit, place.y + place.height}, true);
        canvas->AddText({x + px(3), place.y}, IM_COL32_WHITE, state_name(v.scene, sample->status.state));
        canvas->PopClipRect();
        label_limit = x;
    }
}

void describe_sample(const viewer &v, const strip_sample *sample) {
    if (!sample)
        return;
    ImGui::BeginTooltip();
    for (int32_t i = 0; i < sample->status.count; i++)
        ImGui::Text("%s %.2f", state_name(v.scene, sample->status.states[i]), sample->status.weights[i]);
    ImGui::Text("phase %.2f, layer weight %.2f", sample->status.phase, sample->status.layer_weight);
    const snw_transition_info *transition = snw_graph_transition_data(v.scene.hero.graph, sample->status.transition);
    if (sample->status.cause == SNW_CAUSE_TRANSITION && transition && transition->when)
        ImGui::Text("entered when %s", transition->when);
    ImGui::EndTooltip();
}

} // namespace

void graph_controls(viewer &v, panels &ui) {
    const int32_t most_unsearched = 16;
    const snw_graph *graph = v.scene.hero.graph;
    if (snw_graph_data(graph)->param_count > most_unsearched || ui.params.filter.IsActive())
        ui.params.search_box("parameters");
    // Switches and triggers share lines, below the sliders.
    for (bool wants_small : {false, true}) {
        bool is_first = true;
        for (int32_t param = 0; param < snw_graph_data(graph)->param_count; param++) {
            const snw_param_info *info = snw_graph_param_data(graph, param);
            bool is_small = info->type == SNW_PARAM_BOOL || info->type == SNW_PARAM_TRIGGER;
            if (is_small != wants_small || !ui.params.filter.PassFilter(info->name))
                continue;
            if (is_small && !is_first)
                same_line_if_room(ImGui::CalcTextSize(info->name).x + px(28));
            is_first = false;
            ImGui::PushID(param);
            param_control(v.scene, param);
            ImGui::PopID();
            trace_item("param", info->name);
        }
    }
    state_list(v, ui);
}

void machines_panel(viewer &v, panels &ui) {
    const stage &s = v.scene;
    graph_request request = ui.machines.draw(shown_subject(v, ui));
    if (stage_is_replaying(&s))
        request.params.clear();
    if (request.play != SNW_NONE)
        play_state(v, request.play);
    for (const std::pair<int32_t, float> &param : request.params)
        tell_everyone(s, [&](snw_instance one) { snw_set_float(s.world, one, param.first, param.second); });
    int32_t clip = request.clip ? assets_find_own_clip(&s.assets, request.clip) : SNW_NONE;
    if (clip != SNW_NONE)
        viewer_ask(&v, ACTION_SELECT, clip, nullptr, 0);
}

float graph_strips_height(const viewer &v) {
    auto layers = static_cast<float>(snw_graph_data(v.scene.hero.graph)->layer_count);
    return layers * (strip_height() + ImGui::GetStyle().ItemSpacing.y);
}

void graph_strips(const viewer &v) {
    for (int32_t layer = 0; layer < snw_graph_data(v.scene.hero.graph)->layer_count; layer++) {
        ImGui::TextUnformatted(snw_graph_layer_name(v.scene.hero.graph, layer));
        ImGui::SameLine(px(100));
        ImVec2 corner = ImGui::GetCursorScreenPos();
        area place = {corner.x, corner.y, fmaxf(ImGui::GetContentRegionAvail().x, 1), strip_height()};
        ImGui::Dummy({place.width, place.height});
        draw_strip(v, layer, place);
        if (!ImGui::IsItemHovered())
            continue;
        float age = (1 - (ImGui::GetIO().MousePos.x - place.x) / place.width) * static_cast<float>(STRIP_SAMPLES);
        describe_sample(v, viewer_strip_sample(&v, layer, static_cast<int32_t>(age)));
    }
}
