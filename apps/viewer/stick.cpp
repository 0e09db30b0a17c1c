// The keys and the gamepad that steer a match node. Keys go by their places, as in a game, whatever the layout.
#include "viewer/panels.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>

namespace {

// Rightward and forward.
struct stick_input {
    ImVec2 move, face;
    bool runs = false, holds_facing = false;
};

stick_input read_keys(GLFWwindow *window) {
    auto is_down = [&](int key) { return glfwGetKey(window, key) == GLFW_PRESS; };
    auto axis = [&](int less, int more) { return static_cast<float>(is_down(more) - is_down(less)); };
    const ImGuiIO &io = ImGui::GetIO();
    if (io.WantTextInput || io.KeyCtrl || io.KeySuper)
        return {};
    return {{axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_S, GLFW_KEY_W)}, {}, io.KeyShift, is_down(GLFW_KEY_Q)};
}

// A stick at rest is seldom at its very centre.
ImVec2 read_stick(const GLFWgamepadstate &pad, int across, int down) {
    const float dead_zone = 0.2f;
    float length = hypotf(pad.axes[across], pad.axes[down]);
    if (length <= dead_zone)
        return {};
    float scale = (length - dead_zone) / (1 - dead_zone) / length;
    return {pad.axes[across] * scale, -pad.axes[down] * scale};
}

void add_gamepad(stick_input &input, const GLFWgamepadstate &pad) {
    ImVec2 move = read_stick(pad, GLFW_GAMEPAD_AXIS_LEFT_X, GLFW_GAMEPAD_AXIS_LEFT_Y);
    ImVec2 face = read_stick(pad, GLFW_GAMEPAD_AXIS_RIGHT_X, GLFW_GAMEPAD_AXIS_RIGHT_Y);
    input.move = {input.move.x + move.x, input.move.y + move.y};
    input.face = {input.face.x + face.x, input.face.y + face.y};
    input.runs |= pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] > 0; // from -1 at rest
    input.holds_facing |= pad.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] > 0;
}

// Forward is away from the camera.
snw_vec3 into_world(const viewer &v, ImVec2 push) {
    snw_matrix frame = render_camera_frame(&v.camera);
    snw_vec3 right = snw_matrix_vector(&frame, {1, 0, 0});
    snw_vec3 forward = snw_vec3_cross({0, 1, 0}, right);
    snw_vec3 on_floor = snw_vec3_add(snw_vec3_scale(right, push.x), snw_vec3_scale(forward, push.y));
    snw_matrix from_floor;
    snw_matrix_invert(&v.scene.hero.to_floor, &from_floor);
    return snw_matrix_vector(&from_floor, snw_vec3_scale(on_floor, 1 / fmaxf(hypotf(push.x, push.y), 1)));
}

} // namespace

bool is_steering_key(int key) {
    return key == GLFW_KEY_W || key == GLFW_KEY_A || key == GLFW_KEY_S || key == GLFW_KEY_D || key == GLFW_KEY_Q;
}

void follow_stick(viewer &v, GLFWwindow *window) {
    if (!viewer_can_steer(&v))
        return;
    stick_input input = read_keys(window);
    GLFWgamepadstate pad;
    for (int number = GLFW_JOYSTICK_1; number <= GLFW_JOYSTICK_LAST; number++)
        if (glfwGetGamepadState(number, &pad))
            add_gamepad(input, pad);
    steer(&v.stick, {into_world(v, input.move), into_world(v, input.face), input.runs, input.holds_facing},
          v.scene.world, v.scene.instances, v.scene.count);
}
