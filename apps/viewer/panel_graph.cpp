// A graph's controls, and the strips that show what each layer has been doing.
#include "viewer/panels.h"

namespace {

const float strip_height = 34;
const float label_width = 90;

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

void state_menu(const stage &s) {
    const float fade = 0.25f;
    if (!ImGui::BeginCombo("##states", "Play a state"))
        return;
    for (int32_t state = 0; state < snw_graph_data(s.hero.graph)->state_count; state++)
        if (list_row(state, state_name(s, state), false))
            tell_everyone(s, [&](snw_instance one) { snw_play(s.world, one, state, fade); });
    ImGui::EndCombo();
}

ImU32 state_color(int32_t state, float layer_weight) {
    float hue = fmodf(0.58f + 0.382f * static_cast<float>(state), 1);
    return ImColor::HSV(hue, 0.6f, 0.3f + 0.4f * snw_clamp(layer_weight, 0, 1));
}

// States are stacked in order of index, so that a fade is one slope.
void draw_weights(const snw_machine_status &status, float left, float right, float top) {
    for (int32_t i = 0; i < status.count; i++) {
        float above = 0;
        for (int32_t other = 0; other < status.count; other++)
            if (status.states[other] < status.states[i])
                above += status.weights[other];
        ImGui::GetWindowDrawList()->AddRectFilled({left, top + above * strip_height},
                                                  {right, top + (above + status.weights[i]) * strip_height},
                                                  state_color(status.states[i], status.layer_weight));
    }
}

void draw_strip(const viewer &v, int32_t layer, area place) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float step = place.width / static_cast<float>(STRIP_SAMPLES);
    float label_limit = place.x + place.width; // a state's name ends where the next state begins
    auto left_of = [&](int32_t age) { return place.x + place.width - static_cast<float>(age + 1) * step; };
    canvas->AddRectFilled({place.x, place.y}, {place.x + place.width, place.y + place.height}, IM_COL32(0, 0, 0, 90));
    for (int32_t age = 0; const strip_sample *sample = viewer_strip_sample(&v, layer, age); age++)
        draw_weights(sample->status, left_of(age), left_of(age - 1), place.y);
    for (int32_t age = 0; const strip_sample *sample = viewer_strip_sample(&v, layer, age); age++) {
        const strip_sample *older = viewer_strip_sample(&v, layer, age + 1);
        float x = left_of(age);
        if (sample->event)
            canvas->AddText({x, place.y + place.height / 2}, IM_COL32(255, 225, 130, 255), sample->event);
        if (older && older->status.state == sample->status.state)
            continue;
        canvas->PushClipRect({x, place.y}, {label_limit, place.y + place.height}, true);
        canvas->AddText({x + 3, place.y + 1}, IM_COL32_WHITE, state_name(v.scene, sample->status.state));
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

void graph_controls(viewer &v) {
    for (int32_t param = 0; param < snw_graph_data(v.scene.hero.graph)->param_count; param++) {
        ImGui::PushID(param);
        param_control(v.scene, param);
        ImGui::PopID();
    }
    state_menu(v.scene);
}

float graph_strips_height(const viewer &v) {
    auto layers = static_cast<float>(snw_graph_data(v.scene.hero.graph)->layer_count);
    return layers * (strip_height + ImGui::GetStyle().ItemSpacing.y);
}

void graph_strips(const viewer &v) {
    for (int32_t layer = 0; layer < snw_graph_data(v.scene.hero.graph)->layer_count; layer++) {
        ImGui::TextUnformatted(snw_graph_layer_name(v.scene.hero.graph, layer));
        ImGui::SameLine(label_width);
        ImVec2 corner = ImGui::GetCursorScreenPos();
        area place = {corner.x, corner.y, fmaxf(ImGui::GetContentRegionAvail().x, 1), strip_height};
        ImGui::Dummy({place.width, place.height});
        draw_strip(v, layer, place);
        if (!ImGui::IsItemHovered())
            continue;
        float age = (1 - (ImGui::GetIO().MousePos.x - place.x) / place.width) * static_cast<float>(STRIP_SAMPLES);
        describe_sample(v, viewer_strip_sample(&v, layer, static_cast<int32_t>(age)));
    }
}
