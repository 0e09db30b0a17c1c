// The window: its context, its layout, its keys and its loop.
#include "viewer/panels.h"

#include "viewer/fail.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace {

struct key_press {
    int key, modifiers;
};

struct window_state {
    viewer &v;
    panels ui;
    std::vector<key_press> presses;
};

window_state &state_of(GLFWwindow *window) {
    return *static_cast<window_state *>(glfwGetWindowUserPointer(window));
}

bool is_letter(int key) {
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z;
}

// The Latin letter that a key types in the user's layout, as GLFW's code for it, or GLFW_KEY_UNKNOWN.
int letter_typed_by(int key) {
    const char *name = glfwGetKeyScancode(key) >= 0 ? glfwGetKeyName(key, 0) : nullptr;
    if (!name || !name[0] || name[1])
        return GLFW_KEY_UNKNOWN;
    int letter = std::toupper(static_cast<unsigned char>(name[0]));
    return is_letter(letter) ? letter : GLFW_KEY_UNKNOWN;
}

bool layout_has(int letter) {
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_WORLD_2; key++)
        if (letter_typed_by(key) == letter)
            return true;
    return false;
}

// GLFW names keys by their places on a US keyboard, but shortcuts go by letters. A letter that the layout lacks, as a
// Russian one lacks all, stays in its US place. So do digits, which need Shift in French.
int key_in_layout(int key) {
    int letter = letter_typed_by(key);
    if (letter != GLFW_KEY_UNKNOWN)
        return letter;
    return is_letter(key) && layout_has(key) ? GLFW_KEY_UNKNOWN : key;
}

void on_key(GLFWwindow *window, int key, int, int action, int modifiers) {
    if (action == GLFW_RELEASE || key == GLFW_KEY_UNKNOWN)
        return;
    bool is_shortcut = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
    if (!is_shortcut && is_steering_key(key) && viewer_can_steer(&state_of(window).v))
        return;
    key = key_in_layout(key);
    if (key != GLFW_KEY_UNKNOWN)
        state_of(window).presses.push_back({key, modifiers});
}

void on_drop(GLFWwindow *window, int count, const char **paths) {
    viewer_ask(&state_of(window).v, ACTION_DROP, SNW_NONE, paths, count);
}

void on_close(GLFWwindow *window) {
    viewer_ask(&state_of(window).v, ACTION_QUIT, SNW_NONE, nullptr, 0);
}

void undo_or_redo(editor &edit, bool shift) {
    if (shift)
        editor_redo(&edit);
    else
        editor_undo(&edit);
}

void press_in_editor(viewer &v, int key, bool control, bool shift) {
    if (control && key == GLFW_KEY_S)
        viewer_ask(&v, shift ? ACTION_SAVE_AND_PLAY : ACTION_SAVE, SNW_NONE, nullptr, 0);
    else if (control && key == GLFW_KEY_Z && !v.is_posing)
        undo_or_redo(v.edit, shift);
    else if (key == GLFW_KEY_K)
        viewer_capture(&v);
    else if (key >= GLFW_KEY_1 && key <= GLFW_KEY_3)
        v.tool = static_cast<viewer_tool>(key - GLFW_KEY_1);
    else if (key == GLFW_KEY_E)
        viewer_ask(&v, ACTION_STOP_EDITING, SNW_NONE, nullptr, 0);
}

void press_outside_editor(window_state &s, int key, bool control, bool shift) {
    viewer &v = s.v;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) // a drag holds a mark by its place in the list
        return;
    if (control && key == GLFW_KEY_S)
        viewer_ask(&v, ACTION_SAVE_EDITS, SNW_NONE, nullptr, 0);
    else if (control && key == GLFW_KEY_Z)
        viewer_undo(&v, shift);
    else if (key == GLFW_KEY_DELETE || key == GLFW_KEY_BACKSPACE)
        viewer_remove_mark(&v);
    else if (key == GLFW_KEY_I)
        viewer_trim(&v, v.scene.time, stage_range_end(&v.scene));
    else if (key == GLFW_KEY_O)
        viewer_trim(&v, v.scene.range_start, v.scene.time);
    else if (key == GLFW_KEY_G && !v.scene.plays_graph && v.scene.assets.graph)
        viewer_ask(&v, ACTION_SELECT, SNW_NONE, nullptr, 0);
    else if (key == GLFW_KEY_G)
        s.ui.shows_machines = !s.ui.shows_machines;
    else if (key == GLFW_KEY_ESCAPE)
        v.source_joint = SNW_NONE;
    else if (key == GLFW_KEY_E)
        viewer_start_editing(&v);
}

// Returns whether the key is one of its own.
bool press_in_recording(window_state &s, int key, bool shift) {
    viewer &v = s.v;
    const rewinder *r = v.scene.assets.recording;
    if (key == GLFW_KEY_UP || key == GLFW_KEY_DOWN)
        viewer_seek(&v, survey_find_change(&shown_side(v, s.ui).frames, r->frame, key == GLFW_KEY_UP ? -1 : 1));
    else if (key == GLFW_KEY_P)
        viewer_seek(&v, rewinder_find_parting(r, r->frame, shift ? -1 : 1));
    else if (key == GLFW_KEY_B)
        s.ui.side = s.ui.side == SIDE_RECORDED ? SIDE_EDITED : SIDE_RECORDED;
    else
        return false;
    return true;
}

void go_to_end(viewer &v, bool is_last) {
    viewer_step(&v, 0);
    if (stage_is_replaying(&v.scene))
        viewer_seek(&v, is_last ? INT32_MAX : 0);
    else if (viewer_is_editing(&v))
        v.scene.time = is_last ? viewer_duration(&v) : 0;
    else
        v.scene.time = is_last ? stage_range_end(&v.scene) : v.scene.range_start;
}

void press(window_state &s, key_press pressed) {
    viewer &v = s.v;
    int key = pressed.key;
    bool control = pressed.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
    bool shift = pressed.modifiers & GLFW_MOD_SHIFT;
    if (v.pending.action != ACTION_NONE) {
        bool agrees = key == GLFW_KEY_Y && !control; // Ctrl+Y is "redo" to many hands
        if (agrees || key == GLFW_KEY_ESCAPE)
            viewer_answer(&v, agrees);
    } else if (control && key == GLFW_KEY_Q) {
        viewer_ask(&v, ACTION_QUIT, SNW_NONE, nullptr, 0);
    } else if (control && key == GLFW_KEY_O) {
        s.ui.focuses_path = true;
    } else if (key == GLFW_KEY_SPACE) {
        viewer_toggle_play(&v);
    } else if (key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT) {
        viewer_step(&v, (key == GLFW_KEY_LEFT ? -1 : 1) * (shift ? 10 : 1));
    } else if (key == GLFW_KEY_HOME || key == GLFW_KEY_END) {
        go_to_end(v, key == GLFW_KEY_END);
    } else if (control && key == GLFW_KEY_F) {
        s.ui.clips.takes_focus = true;
    } else if (key == GLFW_KEY_F) {
        viewer_fit_camera(&v);
        s.ui.machines.is_fitted = true;
    } else if (viewer_is_editing(&v)) {
        press_in_editor(v, key, control, shift);
    } else if (!stage_is_replaying(&v.scene) || !press_in_recording(s, key, shift)) {
        press_outside_editor(s, key, control, shift);
    }
}

void follow_display(GLFWwindow *window) {
    float content_scale = 1;
    int width = 0;
    int pixels = 0;
    glfwGetWindowContentScale(window, &content_scale, nullptr);
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    float pixels_per_unit = width > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(width) : 1;
    follow_display_scale(content_scale > 0 ? content_scale : 1, roundf(pixels_per_unit * 20) / 20);
}

// Before 1.87, ImGui misses a key that goes down and up within one slow frame, and knows no layouts.
void begin_frame(GLFWwindow *window, window_state &s) {
    follow_display(window);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; key++)
        ImGui::GetIO().KeysDown[key] = false;
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; key++) {
        int held = glfwGetKey(window, key) == GLFW_PRESS ? key_in_layout(key) : GLFW_KEY_UNKNOWN;
        if (held != GLFW_KEY_UNKNOWN)
            ImGui::GetIO().KeysDown[held] = true;
    }
    for (key_press pressed : s.presses)
        if (pressed.key < GLFW_KEY_LEFT_SHIFT) // the modifiers come from there on
            ImGui::GetIO().KeysDown[pressed.key] = true;
#else
    (void)window;
#endif
    ImGui::NewFrame();
    for (key_press pressed : s.presses)
        if (!ImGui::GetIO().WantTextInput)
            press(s, pressed);
    s.presses.clear();
}

template <typename Contents> void panel(const char *name, area place, ImGuiWindowFlags flags, Contents contents) {
    ImGui::SetNextWindowPos({place.x, place.y});
    ImGui::SetNextWindowSize({place.width, place.height});
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    contents();
    ImGui::End();
}

void tool_panel(viewer &v, panels &ui) {
    if (viewer_is_editing(&v))
        editor_panel(v);
    else if (v.tool_panel == PANEL_MASK)
        mask_panel(v, ui);
    else
        map_panel(v, ui);
}

// The left edge of the graph's panel, in its padding.
void splitter(panels &ui, area place, float whole_width) {
    ImVec2 start = ImGui::GetCursorPos();
    ImGui::SetCursorPos({0, 0});
    ImGui::PushClipRect(top_left(place), bottom_right(place), false);
    ImGui::InvisibleButton("splitter", {start.x, place.height - 2 * start.y});
    ImGui::PopClipRect();
    if (ImGui::IsItemHovered() || ImGui::IsItemActive())
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive())
        ui.machines_share = snw_clamp((place.width - ImGui::GetIO().MouseDelta.x) / whole_width, 0.25f, 0.9f);
    ImGui::SetCursorPos(start);
}

// Two sides of a recording need more room for the picture, and so does a character that is steered.
float machines_share(const viewer &v, const panels &ui) {
    if (ui.machines_share > 0)
        return ui.machines_share;
    if (viewer_can_steer(&v))
        return 0.35f;
    return stage_is_replaying(&v.scene) && v.scene.assets.written ? 0.58f : 0.66f;
}

void lay_out(viewer &v, panels &ui) {
    const ImGuiWindowFlags unscrolled = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImVec2 size = ImGui::GetIO().DisplaySize;
    const float left = px(290);
    const float tool_width = px(v.tool_panel == PANEL_MAP ? 330 : 280);
    panel("scene", {0, 0, left, size.y}, 0, [&] { scene_panel(v, ui); });
    question_dialog(v);
    if (has_tool_panel(v))
        panel("tool", {size.x - tool_width, 0, tool_width, size.y}, 0, [&] { tool_panel(v, ui); });
    // Those may have changed what is shown, and with it the room that is left.
    float width = fmaxf(size.x - left - (has_tool_panel(v) ? tool_width : 0), 1);
    if (!ui.line.is_dragging()) // or the row would move from under the pointer
        ui.bottom = ceilf(fminf(size.y * 0.55f, ui.timeline_top + ui.timeline_height + px(10)));
    float height = fmaxf(size.y - ui.bottom, px(40));
    area machines = {0, 0, has_machines_panel(v, ui) ? roundf(width * machines_share(v, ui)) : 0, height};
    machines.x = left + width - machines.width;
    if (machines.width > 0)
        panel("machines", machines, unscrolled, [&] {
            splitter(ui, machines, width);
            machines_panel(v, ui);
        });
    panel("timeline", {left, height, width, ui.bottom}, 0, [&] { timeline_panel(v, ui); });
    ui.view = {left, 0, fmaxf(width - machines.width, 1), height};
    v.aspect = ui.view.width / ui.view.height;
    if (stage_is_replaying(&v.scene))
        v.aspect /= static_cast<float>(rewinder_side_count(v.scene.assets.recording));
    panel("view", ui.view, ImGuiWindowFlags_NoBackground | unscrolled, [&] { view_panel(v, ui); });
}

void draw(viewer &v, area place) {
    const ImGuiIO &io = ImGui::GetIO();
    render_view view = {};
    view.x = static_cast<int32_t>(place.x * io.DisplayFramebufferScale.x);
    view.y = static_cast<int32_t>((io.DisplaySize.y - place.height) * io.DisplayFramebufferScale.y);
    view.width = static_cast<int32_t>(place.width * io.DisplayFramebufferScale.x);
    view.height = static_cast<int32_t>(place.height * io.DisplayFramebufferScale.y);
    glClear(GL_COLOR_BUFFER_BIT);
    viewer_draw(&v, view);
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void run_frames(GLFWwindow *window, window_state &s, bool traces) {
    viewer &v = s.v;
    for (int frame = 0; !v.should_quit; frame = std::min(frame + 1, 2)) {
        if (v.is_playing && !glfwGetWindowAttrib(window, GLFW_ICONIFIED))
            glfwPollEvents();
        else
            glfwWaitEventsTimeout(0.05);
        begin_frame(window, s);
        follow_stick(v, window);
        viewer_update(&v, ImGui::GetIO().DeltaTime);
        lay_out(v, s.ui);
        if (!ImGui::IsAnyItemActive())
            edits_end_step(&v.scene.assets.changes);
        if (frame < 2) // the timeline has its height in the second
            viewer_reset_camera(&v);
        draw(v, s.ui.view);
        glfwSwapBuffers(window);
        if (traces)
            print_trace(v, s.ui);
    }
}

void run_with_panels(GLFWwindow *window, viewer &v, bool traces) {
    window_state s = {v, {}, {}};
    v.camera.distance = 1;
    glfwSetWindowUserPointer(window, &s);
    glfwSetKeyCallback(window, on_key);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowCloseCallback(window, on_close);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    if (traces)
        start_tracing();
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    run_frames(window, s, traces);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

GLFWwindow *create_window(int width, int height, bool is_in_pixels) {
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !is_in_pixels);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    return glfwCreateWindow(width, height, "sinew", nullptr, nullptr);
}

} // namespace

bool viewer_run_window(viewer *v, int32_t width, int32_t height, bool traces, snw_error *error) {
    bool is_in_pixels = width > 0 || height > 0;
    GLFWwindow *window =
        glfwInit() ? create_window(width > 0 ? width : 1280, height > 0 ? height : 800, is_in_pixels) : nullptr;
    if (window) {
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        v->gpu = stage_create_renderer(&v->scene, error);
    } else {
        const char *cause = nullptr;
        glfwGetError(&cause);
        viewer_fail(error, "cannot open a window (\"sinew render\" needs none)", cause ? cause : "no display");
    }
    bool has_run = v->gpu != nullptr;
    if (has_run)
        run_with_panels(window, *v, traces);
    render_destroy(v->gpu);
    render_destroy(v->second_gpu);
    v->gpu = v->second_gpu = nullptr;
    glfwTerminate();
    return has_run;
}
