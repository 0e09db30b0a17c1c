// A window, with the keyboard and the first gamepad.
#include "game/display.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define LONGEST_STEP 0.05f
#define DEAD_ZONE 0.2f

static float read_axis(GLFWwindow *window, int more, int less, float stick) {
    float keys = (float)(glfwGetKey(window, more) - glfwGetKey(window, less));
    return snw_clamp(keys + (stick - snw_clamp(stick, -DEAD_ZONE, DEAD_ZONE)) / (1 - DEAD_ZONE), -1, 1);
}

static game_input read_input(GLFWwindow *window) {
    static const int keys[GAME_BUTTONS] = {GLFW_KEY_SPACE,      GLFW_KEY_F, GLFW_KEY_G,
                                           GLFW_KEY_LEFT_SHIFT, GLFW_KEY_R, GLFW_KEY_T};
    static const int buttons[GAME_BUTTONS] = {GLFW_GAMEPAD_BUTTON_A, GLFW_GAMEPAD_BUTTON_X,
                                              GLFW_GAMEPAD_BUTTON_B, GLFW_GAMEPAD_BUTTON_LEFT_BUMPER,
                                              GLFW_GAMEPAD_BUTTON_Y, GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER};
    GLFWgamepadstate pad = {0};
    for (int id = GLFW_JOYSTICK_1; id <= GLFW_JOYSTICK_LAST && !glfwGetGamepadState(id, &pad); id++)
        continue;
    game_input input = {.right = read_axis(window, GLFW_KEY_D, GLFW_KEY_A, pad.axes[GLFW_GAMEPAD_AXIS_LEFT_X]),
                        .forward = read_axis(window, GLFW_KEY_W, GLFW_KEY_S, -pad.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]),
                        .orbit = read_axis(window, GLFW_KEY_E, GLFW_KEY_Q, pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_X])};
    for (int i = 0; i < GAME_BUTTONS; i++)
        input.held[i] = glfwGetKey(window, keys[i]) || pad.buttons[buttons[i]];
    return input;
}

static GLFWwindow *open_window(snw_error *error) {
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_SAMPLES, 4);
        window = glfwCreateWindow(1280, 720, the_game.title, NULL, NULL);
    }
    const char *cause = NULL;
    glfwGetError(&cause);
    if (!window)
        return game_fail(error, SNW_ERROR_UNSUPPORTED, "cannot open a window (--replay needs none): %s",
                         cause ? cause : "no display");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE); // so that a tap between two frames counts
    return window;
}

bool display_window(game_session *session, snw_error *error) {
    GLFWwindow *window = open_window(error);
    renderer *gpu = window ? render_create(RENDER_JOINTS_AUTO, NULL, error) : NULL;
    bool is_well = gpu != NULL;
    for (double last = glfwGetTime();
         is_well && !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);) {
        double now = glfwGetTime();
        game_step(session, read_input(window), snw_clamp((float)(now - last), 1e-4f, LONGEST_STEP));
        last = now;
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        is_well = display_evaluate(gpu, &session->scene, error);
        if (width > 0 && height > 0)
            display_draw(gpu, &session->scene, width, height, session->scene.status, the_game.controls);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    render_destroy(gpu);
    glfwTerminate();
    return is_well;
}
