#include "render/context.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>

// libepoxy is built without EGL on macOS, and usually on Windows.
#ifdef RENDER_HAS_EGL
#include <epoxy/egl.h>

static bool open_on_display(render_context *out, EGLDisplay display) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    // Drivers answer with their newest version that is compatible.
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    EGLConfig config;
    EGLint count = 0;
    EGLContext context = EGL_NO_CONTEXT;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &count) && count > 0)
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    out->egl_display = display;
    out->egl_context = context;
    return true;
}

static bool open_with_egl(render_context *context) {
    if (!epoxy_has_egl())
        return false;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        open_on_display(context, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL)))
        return true;
    return open_on_display(context, eglGetDisplay(EGL_DEFAULT_DISPLAY));
}
#endif

static bool open_hidden_window(render_context *context) {
    if (!glfwInit())
        return false;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); // macOS has no other kind
    context->window = glfwCreateWindow(16, 16, "sinew", NULL, NULL);
    if (!context->window) {
        glfwTerminate();
        return false;
    }
    glfwMakeContextCurrent(context->window);
    return true;
}

bool render_context_open(render_context *context) {
#ifdef RENDER_HAS_EGL
    if (open_with_egl(context))
        return true;
#endif
    return open_hidden_window(context);
}

void render_context_close(render_context *context) {
#ifdef RENDER_HAS_EGL
    if (context->egl_context) {
        eglMakeCurrent(context->egl_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(context->egl_display, context->egl_context);
        eglTerminate(context->egl_display);
    }
#endif
    if (context->window)
        glfwTerminate();
    *context = (render_context){0};
}
