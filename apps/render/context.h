// An OpenGL 3.3 context with nothing on the screen.
#ifndef RENDER_CONTEXT_H
#define RENDER_CONTEXT_H

#include <stdbool.h>

// Zeroed, it is closed.
typedef struct render_context {
    void *egl_display, *egl_context;
    struct GLFWwindow *window;
} render_context;

// Makes it current. EGL needs no display, so it is tried first. Without it, this opens a hidden window.
bool render_context_open(render_context *context);
void render_context_close(render_context *context);

#endif
