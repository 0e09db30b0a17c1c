// Which machine is on show: the layers' tabs, the way into nested machines, and the faults above them.
#include "viewer/graph_view.h"

#include <algorithm>

graph_view::~graph_view() {
    diagram_free(&picture);
    snw_graph_destroy(graph);
}

float graph_frame::weight_of(int32_t state) const {
    for (int32_t i = 0; i < status.count; i++)
        if (status.states[i] == state)
            return status.weights[i];
    return 0;
}

ImU32 color_of_fault(const graph_fault &fault) {
    return fault.severity == SNW_FAULT ? fault_color : warning_color;
}

bool draw_fault(const graph_fault &fault) {
    ImGui::BeginGroup();
    colored_text(color_of_fault(fault), fault.message);
    if (*fault.place) {
        ImGui::TextDisabled("%s", fault.place);
        ImGui::SameLine();
        ImVec2 corner = ImGui::GetCursorScreenPos();
        float x = corner.x + ImGui::CalcTextSize(fault.excerpt, fault.excerpt + fault.caret).x;
        float foot = corner.y + ImGui::GetTextLineHeight();
        ImGui::TextUnformatted(fault.excerpt);
        ImGui::GetWindowDrawList()->AddRectFilled({x, foot}, {x + px(28), foot + px(2)}, color_of_fault(fault));
        trace_word("fault", fault.place);
    }
    ImGui::EndGroup();
    return ImGui::IsItemClicked();
}

void graph_view::open(int32_t machine_record) {
    machine = machine_record;
    picked = SNW_NONE;
}

void graph_view::reveal(int32_t record, bool pins) {
    const snw_graph_record *part = graph ? snw_graph_record_data(graph, record) : nullptr;
    if (!part)
        return;
    if (part->layer) {
        open(record);
        return;
    }
    picked = part->transition ? record : record_state_above(graph, record);
    is_pinned = pins;
    scrolls_to_pick = true;
    machine = snw_graph_record_data(graph, picked)->parent;
    if (!record_is_machine(snw_graph_record_data(graph, machine))) // a take of a match node
        reveal(machine, pins);
}

namespace {

void take_graph(graph_view &view, const snw_graph *graph) {
    if (graph == view.graph)
        return;
    int32_t machine = SNW_NONE;
    for (int32_t old = view.machine; old != SNW_NONE && machine == SNW_NONE;
         old = snw_graph_record_data(view.graph, old)->parent) {
        machine = record_counterpart(view.graph, old, graph);
        if (machine != SNW_NONE && !record_is_machine(snw_graph_record_data(graph, machine)))
            machine = SNW_NONE;
    }
    view.machine = machine != SNW_NONE ? machine : record_of(graph, SNW_RECORD_LAYER, 0);
    view.picked = record_counterpart(view.graph, view.picked, graph);
    view.space = record_counterpart(view.graph, view.space, graph);
    view.drawn_machine = SNW_NONE;
    snw_graph_destroy(view.graph);
    view.graph = snw_graph_retain(graph);
}

snw_machine_status status_of(const graph_subject &subject, const snw_graph *graph, int32_t machine) {
    snw_machine_status status = {};
    int32_t first;
    machine_states(graph, machine, &first);
    if (first == SNW_NONE || snw_get_machine(subject.world, subject.instance, first, &status) != SNW_OK)
        status.state = SNW_NONE;
    return status;
}

// The label is drawn apart from the button, as in list_row. A fault in it shows as an outline.
bool tab(int id, const std::string &label, bool is_open, const graph_fault *fault) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          is_open ? ImGui::GetColorU32(ImGuiCol_ButtonHovered, 0.7f) : IM_COL32(42, 46, 56, 255));
    bool is_clicked = ImGui::Button("##tab", {ImGui::CalcTextSize(label.c_str()).x + 6 * padding.x, 0});
    ImGui::PopStyleColor();
    ImGui::PopID();
    ImVec2 corner = ImGui::GetItemRectMin();
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    canvas->AddText({corner.x + 3 * padding.x, corner.y + padding.y}, IM_COL32_WHITE, label.c_str());
    if (fault)
        canvas->AddRect(corner, ImGui::GetItemRectMax(), color_of_fault(*fault), px(3), 0, px(2));
    return is_clicked;
}

int32_t layer_above(const snw_graph *graph, int32_t record) {
    while (!snw_graph_record_data(graph, record)->layer)
        record = snw_graph_record_data(graph, record)->parent;
    return record;
}

void layer_tabs(graph_frame &f) {
    graph_view &view = f.view;
    for (int32_t layer = 0; layer < snw_graph_data(view.graph)->layer_count; layer++) {
        int32_t record = record_of(view.graph, SNW_RECORD_LAYER, layer);
        const char *name = snw_graph_layer_name(view.graph, layer);
        if (layer > 0)
            same_line_if_room(ImGui::CalcTextSize(name).x + px(24));
        if (tab(record, name, record == layer_above(view.graph, view.machine), f.fault_in(record)))
            view.open(record);
        trace_item("layer", name);
    }
}

// From the layer inwards, each nested machine under the name of its state.
void nested_tabs(graph_frame &f, int32_t record, int32_t shown) {
    const snw_graph_record *part = f.record(record);
    if (part->layer)
        return;
    nested_tabs(f, part->parent, shown);
    if (!record_is_machine(part))
        return;
    const char *name = state_own_name(f.view.graph, f.record(record_state_above(f.view.graph, record))->index);
    same_line_if_room(ImGui::CalcTextSize(name).x + px(44));
    ImGui::TextDisabled(">");
    ImGui::SameLine();
    if (tab(record, name, record == shown, f.fault_in(record)))
        f.view.open(record);
}

void fault_block(graph_frame &f) {
    const fault_list *list = f.subject.faults;
    auto is_fault = [](const graph_fault &fault) { return fault.severity == SNW_FAULT; };
    auto count = list ? std::count_if(list->faults, list->faults + list->count, is_fault) : 0;
    if (count == 0)
        return;
    ImGui::BeginChild("faults", {0, ImGui::GetTextLineHeightWithSpacing() * (count > 1 ? 5.5f : 3.2f)});
    for (int32_t i = 0; i < list->count; i++)
        if (is_fault(list->faults[i]) && draw_fault(list->faults[i]))
            f.view.reveal(list->faults[i].record);
    ImGui::EndChild();
}

diagram_point measure_text(const char *text) {
    ImVec2 size = ImGui::CalcTextSize(text);
    return {roundf(size.x / px(1)), roundf(size.y / px(1))};
}

// A picked transition keeps the picture still, if it is in it.
int32_t choose_focus(const graph_frame &f, int32_t first_state) {
    const graph_view &view = f.view;
    const snw_graph_record *picked = f.record(view.picked);
    if (picked && picked->node)
        return picked->index;
    if (!picked)
        return f.status.state != SNW_NONE ? f.status.state : first_state;
    const snw_transition_info *info = snw_graph_transition_data(view.graph, picked->index);
    bool is_drawn = view.drawn_machine == view.machine && view.drawn_focus != SNW_NONE;
    if (is_drawn && (info->from == SNW_NONE || info->from == view.drawn_focus || info->to == view.drawn_focus))
        return view.drawn_focus;
    return std::max({info->from != SNW_NONE ? info->from : info->to, first_state});
}

void update_picture(graph_view &view, int32_t focus, ImVec2 room) {
    if (view.drawn_machine == view.machine && view.drawn_focus == focus)
        return;
    uint64_t old_shape = view.picture.shape;
    diagram_desc desc = {view.graph, view.machine, focus, {room.x / px(1), room.y / px(1)}, measure_text};
    view.layout_error.status = SNW_OK;
    diagram_build(&view.picture, &desc, &view.layout_error);
    view.is_fitted |= view.picture.shape != old_shape;
    view.drawn_machine = view.machine;
    view.drawn_focus = focus;
}

} // namespace

graph_request graph_view::draw(const graph_subject &subject) {
    graph_request request;
    const snw_graph *playing = snw_get_graph(subject.world, subject.instance);
    if (!playing)
        return request;
    take_graph(*this, playing);
    graph_frame f = {*this, subject, request, {}};
    layer_tabs(f);
    nested_tabs(f, machine, machine);
    int32_t first_state;
    int32_t state_count = machine_states(graph, machine, &first_state);
    if (machine_is_large(graph, machine)) {
        same_line_if_room(px(130));
        ImGui::Checkbox(("all " + std::to_string(state_count) + " states###all").c_str(), &shows_all);
        trace_item("button", "all");
    }
    if (!is_fitted) {
        same_line_if_room(px(40));
        is_fitted = button("Fit");
    }
    fault_block(f);

    machine_states(graph, machine, &first_state); // a fault may have led to another
    f.status = status_of(subject, graph, machine);
    if (picked != SNW_NONE && !is_pinned && f.record(picked)->index == f.status.state)
        picked = SNW_NONE;
    ImVec2 room = ImGui::GetContentRegionAvail();
    room = {std::max(room.x, 1.0f), std::max(room.y - std::min(px(220), room.y * 0.37f), 1.0f)};
    bool is_focused = machine_is_large(graph, machine) && !shows_all;
    update_picture(*this, is_focused ? choose_focus(f, first_state) : SNW_NONE, room);
    draw_graph_canvas(f, room);
    f.status = status_of(subject, graph, machine);
    draw_graph_inspector(f);
    return request;
}
