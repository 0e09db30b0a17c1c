// Under the picture: why a transition fires or does not, or what a state plays and how it may be left.
#include "viewer/graph_view.h"

#include <algorithm>
#include <cstdio>

namespace {

struct explained {
    snw_explanation answer = {};
    std::vector<snw_clause> clauses;
    bool is_past = false;
    bool was_asleep = false;

    const char *in_tense(const char *present, const char *past) const {
        return is_past ? past : present;
    }
};

explained explain(const graph_subject &subject, int32_t transition) {
    if (subject.past) {
        const transition_reason &kept = subject.past->transitions[transition];
        const snw_clause *first = subject.past->clauses + kept.first_clause;
        return {kept.answer, {first, first + kept.answer.clause_count}, true, subject.past->was_asleep};
    }
    explained result;
    result.answer.size = sizeof result.answer;
    snw_explain_transition(subject.world, subject.instance, transition, subject.dt, &result.answer, nullptr, 0);
    result.clauses.resize(static_cast<size_t>(result.answer.clause_count));
    snw_explain_transition(subject.world, subject.instance, transition, subject.dt, &result.answer,
                           result.clauses.data(), result.answer.clause_count);
    return result;
}

std::string text_of(const snw_clause &clause) {
    return {clause.text, static_cast<size_t>(clause.length)};
}

std::string number_text(float number) {
    char text[32];
    snprintf(text, sizeof text, "%.4g", number);
    return text;
}

// The innermost truths that make the condition false, as in "armed is false, and tired is true".
std::string blame(const explained &why) {
    const std::vector<snw_clause> &clauses = why.clauses;
    std::string text;
    for (size_t i = 0; i < clauses.size(); i++) {
        bool has_inner_truth =
            i + 1 < clauses.size() && clauses[i + 1].depth > clauses[i].depth && !clauses[i + 1].is_number;
        if (clauses[i].decides && !clauses[i].is_number && !has_inner_truth)
            text += (text.empty() ? "" : ", and ") + text_of(clauses[i]) + why.in_tense(" is ", " was ") +
                    (clauses[i].value != 0 ? "true" : "false");
    }
    return text;
}

std::string reason(const snw_graph *graph, int32_t transition, const explained &why) {
    const snw_explanation &answer = why.answer;
    if (why.was_asleep)
        return "the instance was asleep";
    switch (answer.verdict) {
    case SNW_VERDICT_FIRES:
        return why.in_tense("it fires in the next update", "it fired in this frame");
    case SNW_VERDICT_OTHER_STATE:
        if (answer.state == SNW_NONE)
            return why.in_tense("its machine is not playing", "its machine was not playing");
        return std::string(why.in_tense("the machine is in ", "the machine was in ")) +
               state_own_name(graph, answer.state);
    case SNW_VERDICT_COMMANDED:
        return why.in_tense("code has asked for another state", "code asked for another state");
    case SNW_VERDICT_NO_PREVIOUS:
        return "no state came before this one";
    case SNW_VERDICT_ALREADY_THERE:
        return why.in_tense("the machine is there already", "the machine was there already");
    case SNW_VERDICT_CONDITION_FALSE:
        return blame(why);
    case SNW_VERDICT_WAITS_FOR_PHASE: {
        char text[64];
        snprintf(text, sizeof text, "it %s for phase %g; %s %.2f", why.in_tense("waits", "waited"),
                 snw_graph_transition_data(graph, transition)->at, why.in_tense("now", "it was at"), answer.phase);
        return text;
    }
    case SNW_VERDICT_OUTRANKED:
        return (answer.rival != SNW_NONE ? transition_title(graph, answer.rival) : "a queued state") +
               why.in_tense(" goes first", " went first");
    }
    return "";
}

ImU32 color_of_verdict(snw_verdict verdict) {
    if (verdict == SNW_VERDICT_FIRES)
        return good_color;
    if (verdict == SNW_VERDICT_CONDITION_FALSE)
        return fault_color;
    return verdict >= SNW_VERDICT_WAITS_FOR_PHASE ? warning_color : dim_color;
}

// Those that do not decide the whole are faint.
void clause_rows(const std::vector<snw_clause> &clauses) {
    for (const snw_clause &clause : clauses) {
        bool is_true = clause.value != 0;
        ImU32 color = is_true ? good_color : fault_color;
        std::string value = is_true ? "true" : "false";
        if (clause.is_number) {
            color = lit_color;
            value = number_text(clause.value);
        }
        float opacity = clause.decides ? 1 : 0.6f;
        ImGui::TextColored(ImColor(faded(color, opacity)), "%s", value.c_str());
        ImGui::SameLine(px(64 + 16 * static_cast<float>(clause.depth)));
        colored_text(faded(IM_COL32_WHITE, opacity), text_of(clause));
    }
}

void own_fault(const graph_frame &f, int32_t record) {
    const graph_fault *fault = f.fault_in(record);
    if (fault && fault->severity != SNW_FAULT) // those are above the picture
        colored_text(warning_color, fault->message);
}

void inspect_transition(graph_frame &f, int32_t record) {
    const snw_graph *graph = f.view.graph;
    int32_t transition = f.record(record)->index;
    const snw_transition_info *info = snw_graph_transition_data(graph, transition);
    explained why = explain(f.subject, transition);
    ImGui::TextUnformatted(transition_title(graph, transition).c_str());
    ImGui::SameLine();
    ImGui::TextDisabled("%s %g s%s", info->is_inertial ? "inertial," : "fades for", info->fade,
                        info->at >= 0 ? (", at phase " + number_text(info->at)).c_str() : "");
    if (f.status.state != SNW_NONE && f.status.cause == SNW_CAUSE_TRANSITION && f.status.transition == transition) {
        ImGui::SameLine();
        ImGui::TextColored(ImColor(lit_color), "It led to the current state.");
    }
    own_fault(f, record);
    std::string text = reason(graph, transition, why);
    if (why.answer.verdict == SNW_VERDICT_FIRES)
        colored_text(good_color, why.in_tense("It fires in the next update.", "It fired in this frame."));
    else
        colored_text(color_of_verdict(why.answer.verdict),
                     why.in_tense("It does not fire: ", "It did not fire in this frame: ") + text + ".");
    trace_word("why", text);
    clause_rows(why.clauses);
}

bool is_blend_space(const snw_graph_record *record) {
    return record->node && (record->node->kind == SNW_NODE_BLEND1D || record->node->kind == SNW_NODE_BLEND2D);
}

// The one that the user chose if it is in this state, or else the first, or SNW_NONE.
int32_t choose_space(const graph_frame &f, int32_t state) {
    int32_t first = SNW_NONE;
    for (int32_t i = snw_graph_data(f.view.graph)->record_count - 1; i >= state; i--) {
        if (!is_blend_space(f.record(i)) || record_state_above(f.view.graph, i) != state)
            continue;
        if (i == f.view.space)
            return i;
        first = i;
    }
    return first;
}

// Of a match node's many takes, only the one that is playing. A click opens it.
void take_row(graph_frame &f, int32_t match, int depth) {
    const snw_graph *graph = f.view.graph;
    int32_t first;
    std::string text = std::to_string(machine_states(graph, match, &first)) + " takes";
    snw_machine_status status;
    const char *clip = nullptr;
    if (snw_get_machine(f.subject.world, f.subject.instance, first, &status) == SNW_OK && status.state != SNW_NONE)
        clip = f.record(record_of(graph, SNW_RECORD_NODE, status.state))->node->clip;
    if (list_row(-match, (clip ? clip + (", of " + text) : text).c_str(), false, px(14) * static_cast<float>(depth)))
        f.request.clip = clip;
}

// A click opens a clip or a machine, or shows a blend space.
void node_rows(graph_frame &f, int32_t record, int depth) {
    const snw_graph *graph = f.view.graph;
    const snw_graph_record *part = f.record(record);
    char text[256];
    describe_node(part->node, text, sizeof text);
    if (list_row(record, text, false, px(14) * static_cast<float>(depth))) {
        f.request.clip = part->node->clip;
        f.view.space = record;
        if (record_is_machine(part))
            f.view.open(record);
    }
    trace_item("node", text);
    if (record_is_match(part))
        take_row(f, record, depth + 1);
    if (record_is_machine(part) || record_is_match(part) || part->node->clip)
        return;
    for (int32_t i = record_next_child(graph, record, record); i != SNW_NONE; i = record_next_child(graph, record, i))
        node_rows(f, i, depth + 1);
}

// In the order that they are tried.
void exit_rows(graph_frame &f, int32_t state_record) {
    const snw_graph *graph = f.view.graph;
    int32_t machine = f.record(state_record)->parent;
    int32_t state = f.record(state_record)->index;
    for (int32_t i = record_next_child(graph, machine, machine); i != SNW_NONE;
         i = record_next_child(graph, machine, i)) {
        const snw_transition_info *info =
            f.record(i)->transition ? snw_graph_transition_data(graph, f.record(i)->index) : nullptr;
        if (!info || (info->from != state && info->from != SNW_NONE))
            continue;
        std::string target = std::string("to ") + (info->to != SNW_NONE ? state_own_name(graph, info->to) : "previous");
        ImVec2 corner = ImGui::GetCursorScreenPos();
        if (list_row(i, target.c_str(), false))
            f.view.reveal(i);
        trace_item("exit", target);
        if (!ImGui::IsItemVisible())
            continue;
        explained why = explain(f.subject, f.record(i)->index);
        corner.x += std::max(ImGui::CalcTextSize(target.c_str()).x + px(10), px(84));
        ImGui::GetWindowDrawList()->AddText(corner, color_of_verdict(why.answer.verdict),
                                            reason(graph, f.record(i)->index, why).c_str());
    }
}

void inspect_state(graph_frame &f, int32_t record) {
    int32_t state = f.record(record)->index;
    ImGui::TextUnformatted(snw_graph_state_data(f.view.graph, state)->name);
    ImGui::SameLine();
    if (state == f.status.state)
        ImGui::TextDisabled("weight %.2f, phase %.2f", f.weight_of(state), f.status.phase);
    else
        ImGui::TextDisabled("weight %.2f", f.weight_of(state));
    own_fault(f, record);
    exit_rows(f, record);
    ImGui::Separator();
    node_rows(f, record, 0);
}

// The record of the first transition of the view's machine that fired in a past frame, or SNW_NONE.
int32_t find_fired(const graph_frame &f) {
    const snw_graph *graph = f.view.graph;
    const int32_t machine = f.view.machine;
    for (int32_t i = record_next_child(graph, machine, machine); f.subject.past && i != SNW_NONE;
         i = record_next_child(graph, machine, i))
        if (f.record(i)->transition &&
            f.subject.past->transitions[f.record(i)->index].answer.verdict == SNW_VERDICT_FIRES)
            return i;
    return SNW_NONE;
}

} // namespace

std::string transition_demands(const snw_graph *graph, int32_t transition) {
    const snw_transition_info *info = snw_graph_transition_data(graph, transition);
    std::string text = info->when ? std::string("when ") + info->when : "";
    if (info->at >= 0)
        text += (text.empty() ? "at phase " : ", at phase ") + number_text(info->at);
    return text.empty() ? "always" : text;
}

std::string transition_title(const snw_graph *graph, int32_t transition) {
    const snw_transition_info *info = snw_graph_transition_data(graph, transition);
    std::string from = info->from != SNW_NONE ? state_own_name(graph, info->from) : "any state";
    return from + " to " + (info->to != SNW_NONE ? state_own_name(graph, info->to) : "previous");
}

void draw_graph_inspector(graph_frame &f) {
    int32_t record = f.view.picked != SNW_NONE ? f.view.picked : find_fired(f);
    if (record == SNW_NONE)
        record = record_of(f.view.graph, SNW_RECORD_NODE, f.status.state);
    if (record == SNW_NONE) {
        ImGui::TextDisabled("This machine is not playing.%s", f.subject.past ? "" : " Click a state to play it.");
        return;
    }
    int32_t space = f.record(record)->node ? choose_space(f, record) : SNW_NONE;
    ImVec2 room = ImGui::GetContentRegionAvail();
    float space_width = space != SNW_NONE ? room.x * 0.45f : 0;
    ImGui::BeginChild("inspector", {room.x - space_width, 0});
    if (f.record(record)->transition)
        inspect_transition(f, record);
    else
        inspect_state(f, record);
    ImGui::EndChild();
    if (space == SNW_NONE)
        return;
    ImGui::SameLine();
    draw_blend_space(f, space, {std::max(ImGui::GetContentRegionAvail().x, px(60)), std::max(room.y, px(60))});
}
