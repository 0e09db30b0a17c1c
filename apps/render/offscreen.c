#include "render/offscreen.h"

#include "render/context.h"
#include "render/internal.h"

#include <stdlib.h>

enum { MULTISAMPLED, RESOLVED };

struct render_offscreen {
    render_context context;
    GLuint framebuffers[2];
    int32_t width, height;
};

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
    if (!render_context_open(&screen->context))
        render_fail(error, SNW_ERROR_UNSUPPORTED,
                    "neither EGL nor a hidden window has OpenGL 3.3 here; on Debian, run: ",
                    "apt-get install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri");
    else if (!create_framebuffers(screen))
        render_fail(error, SNW_ERROR_LIMIT, "the driver cannot draw a picture of that size", "");
    else
        return screen;
    render_offscreen_destroy(screen);
    return NULL;
}

void render_offscreen_destroy(render_offscreen *screen) {
    if (screen)
        render_context_close(&screen->context);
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
