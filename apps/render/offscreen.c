#include "render/offscreen.h"

#include "render/internal.h"

#include <epoxy/egl.h>
#include <stdlib.h>

enum { MULTISAMPLED, RESOLVED };

struct render_offscreen {
    EGLDisplay display;
    EGLContext context;
    GLuint framebuffers[2];
    int32_t width, height;
};

static bool open_context(render_offscreen *screen, EGLDisplay display) {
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
    screen->display = display;
    screen->context = context;
    return true;
}

static bool open_any_context(render_offscreen *screen) {
    if (!epoxy_has_egl())
        return false;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        open_context(screen, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL)))
        return true;
    return open_context(screen, eglGetDisplay(EGL_DEFAULT_DISPLAY));
}

static void attach_storage(const render_offscreen *screen, GLenum attachment, GLenum format, GLsizei samples) {
    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, screen->width, screen->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static bool create_framebuffers(render_offscreen *screen) {
    glGenFramebuffers(2, screen->framebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, screen->framebuffers[RESOLVED]);
    attach_storage(screen, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, screen->framebuffers[MULTISAMPLED]);
    attach_storage(screen, GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    attach_storage(screen, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 4);
    return glGetError() == GL_NO_ERROR && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

render_offscreen *render_offscreen_create(int32_t width, int32_t height, snw_error *error) {
    render_offscreen *screen = malloc(sizeof *screen);
    if (!screen) {
        render_fail(error, SNW_ERROR_MEMORY, "out of memory", "");
        return NULL;
    }
    *screen = (render_offscreen){.width = width, .height = height};
    if (!open_any_context(screen))
        render_fail(error, SNW_ERROR_UNSUPPORTED, "EGL has no OpenGL 3.3 driver here; on Debian, run: ",
                    "apt-get install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri");
    else if (!create_framebuffers(screen))
        render_fail(error, SNW_ERROR_LIMIT, "the driver cannot draw a picture of that size", "");
    else
        return screen;
    render_offscreen_destroy(screen);
    return NULL;
}

void render_offscreen_destroy(render_offscreen *screen) {
    if (screen && screen->context) {
        eglMakeCurrent(screen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(screen->display, screen->context);
        eglTerminate(screen->display);
    }
    free(screen);
}

void render_offscreen_read(render_offscreen *screen, uint8_t *pixels, size_t stride) {
    GLint width = screen->width, height = screen->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, screen->framebuffers[MULTISAMPLED]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, screen->framebuffers[RESOLVED]);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, screen->framebuffers[RESOLVED]);
    for (GLint row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels + (size_t)row * stride);
    glBindFramebuffer(GL_FRAMEBUFFER, screen->framebuffers[MULTISAMPLED]);
}
