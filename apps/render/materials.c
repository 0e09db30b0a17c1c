// What is drawn of a material: its colour, alpha, normal map and glow.
#include "render/internal.h"

#include <limits.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef RENDER_HAS_WEBP
#include <webp/decode.h>
#endif

static const snw_texture *texture_of(const snw_mesh_desc *mesh, int unit) {
    static const snw_texture_use uses[] = {[UNIT_IMAGE] = SNW_TEXTURE_COLOR,
                                           [UNIT_NORMAL_MAP] = SNW_TEXTURE_NORMAL,
                                           [UNIT_GLOW_MAP] = SNW_TEXTURE_EMISSIVE};
    return &mesh->material->textures[uses[unit]];
}

void gpu_normal_map_uv(const snw_mesh_desc *mesh, size_t vertex, float out[2]) {
    const snw_texture *texture = texture_of(mesh, UNIT_NORMAL_MAP);
    if (texture->uv_set >= mesh->uv_set_count)
        return;
    const float *uv = mesh->uv_sets[texture->uv_set] + 2 * vertex;
    float u = uv[0] * texture->scale[0], v = uv[1] * texture->scale[1];
    float sine = snw_sin(texture->rotation), cosine = snw_cos(texture->rotation);
    out[0] = cosine * u + sine * v + texture->offset[0];
    out[1] = cosine * v - sine * u + texture->offset[1];
}

// As RGBA, in memory from `malloc`, which is stb's too. NULL on failure.
static uint8_t *decode_image(const snw_image *image, int *width, int *height) {
#ifdef RENDER_HAS_WEBP
    if (WebPGetInfo(image->bytes, image->size, width, height)) {
        size_t size = 4 * (size_t)*width * (size_t)*height;
        uint8_t *pixels = malloc(size);
        if (pixels && WebPDecodeRGBAInto(image->bytes, image->size, pixels, size, 4 * *width))
            return pixels;
        free(pixels);
        return NULL;
    }
#endif
    if (image->size == 0 || image->size > INT_MAX)
        return NULL;
    return stbi_load_from_memory(image->bytes, (int)image->size, width, height, NULL, 4);
}

// 0 if it cannot be shown.
static GLuint upload_image(const snw_image *image, GLint format, snw_report *report) {
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    int width = 0;
    int height = 0;
    uint8_t *pixels = decode_image(image, &width, &height);
    GLuint texture = 0;
    if (pixels && width <= largest && height <= largest) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
    } else if (report) {
        char message[256];
        snprintf(message, sizeof message, "the image \"%.120s\" (%s) %s; its meshes are drawn without it", image->name,
                 snw_image_type(image), pixels ? "is too large for the driver" : "cannot be decoded");
        snw_report_add(report, SNW_WARNING, message);
    }
    free(pixels);
    return texture;
}

static GLuint find_or_upload_image(gpu_model *model, int32_t index, bool is_srgb, snw_report *report) {
    gpu_image *image = &model->images[index];
    GLuint *texture = is_srgb ? &image->srgb : &image->linear;
    if (*texture || image->has_failed)
        return *texture;
    *texture = upload_image(&snw_model_data(model->model)->images[index], is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, report);
    image->has_failed = *texture == 0;
    return *texture;
}

static void set_up_sampler(GLuint sampler, const snw_texture *texture) {
    static const GLint wraps[] = {
        [SNW_WRAP_REPEAT] = GL_REPEAT, [SNW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [SNW_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[texture->wrap_u]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[texture->wrap_v]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER,
                        texture->magnify_filter == SNW_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR); // a crowd shimmers without
}

void gpu_material_create(gpu_model *model, gpu_mesh *mesh, snw_report *report) {
    glGenSamplers(MATERIAL_UNITS, mesh->samplers);
    for (int unit = 0; unit < MATERIAL_UNITS; unit++) {
        const snw_texture *texture = texture_of(mesh->data, unit);
        if (!texture->image || texture->uv_set >= mesh->data->uv_set_count)
            continue;
        mesh->textures[unit] = find_or_upload_image(model, texture->image - 1, unit != UNIT_NORMAL_MAP, report);
        set_up_sampler(mesh->samplers[unit], texture);
    }
}

void gpu_material_bind(const renderer *r, GLuint program, const gpu_mesh *mesh) {
    const snw_material *material = mesh->data->material;
    for (GLuint unit = 0; unit < MATERIAL_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, mesh->textures[unit] ? mesh->textures[unit] : r->white);
        glBindSampler(unit, mesh->textures[unit] ? mesh->samplers[unit] : 0);
    }
    bool lacks_glow_map = texture_of(mesh->data, UNIT_GLOW_MAP)->image && !mesh->textures[UNIT_GLOW_MAP];
    glUniform4fv(glGetUniformLocation(program, "color"), 1, material->color);
    glUniform3fv(glGetUniformLocation(program, "glow"), 1, lacks_glow_map ? (float[3]){0} : material->emissive);
    glUniform1f(glGetUniformLocation(program, "normal_scale"),
                mesh->textures[UNIT_NORMAL_MAP] ? material->normal_scale : 0);
}
