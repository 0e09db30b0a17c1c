#include "viewer/widgets.h"

#include <algorithm>

ImU32 faded(ImU32 color, float opacity) {
    ImColor parts = color;
    parts.Value.w *= opacity;
    return parts;
}

void colored_text(ImU32 color, const std::string &text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

bool list_row(int id, const char *text, bool is_selected, float indent) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(id);
    bool is_clicked = ImGui::Selectable("##row", is_selected);
    ImGui::PopID();
    if (ImGui::IsItemVisible())
        ImGui::GetWindowDrawList()->AddText({corner.x + indent, corner.y}, ImGui::GetColorU32(ImGuiCol_Text), text);
    return is_clicked;
}

void searched_list::search_box(const char *name, float width) {
    if (takes_focus)
        ImGui::SetKeyboardFocusHere();
    takes_focus = false;
    ImGui::SetNextItemWidth(width);
    std::string hint = std::string("Search the ") + name;
    if (ImGui::InputTextWithHint(("##" + hint).c_str(), hint.c_str(), filter.InputBuf, sizeof filter.InputBuf,
                                 ImGuiInputTextFlags_AutoSelectAll)) {
        filter.Build();
        followed = -2;
    }
    trace_item("search", name);
}

bool searched_list::begin(const char *name, int rows, int most_rows) {
    has_search_box |= rows > most_rows || takes_focus;
    if (has_search_box)
        search_box(name);
    const float whole_width = -1;
    float shown_rows = static_cast<float>(std::min(rows, most_rows)) + 0.4f;
    return ImGui::BeginListBox((std::string("##") + name).c_str(),
                               {whole_width, ImGui::GetTextLineHeightWithSpacing() * shown_rows});
}

bool searched_list::row(int id, const char *text, bool is_current, float indent) {
    if (!filter.PassFilter(text))
        return false;
    bool is_clicked = list_row(id, text, is_current, indent);
    trace_item("row", text);
    float top = ImGui::GetWindowPos().y;
    bool is_in_sight = ImGui::GetItemRectMin().y >= top && ImGui::GetItemRectMax().y <= top + ImGui::GetWindowHeight();
    if (is_current && followed != id && !is_in_sight)
        ImGui::SetScrollHereY();
    if (is_current)
        followed = id;
    return is_clicked;
}

bool button(const char *label, bool is_enabled) {
    ImGui::BeginDisabled(!is_enabled);
    bool is_clicked = ImGui::Button(label);
    ImGui::EndDisabled();
    trace_item("button", label);
    return is_clicked;
}

void same_line_if_room(float width) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width)
        ImGui::NewLine();
}
