// Uploads what never changes: a model's vertices, morph targets and images.
//
// Most vertices have few morphs and four influences, so each keeps the rest in its own span of one table of extras:
//
//     first_morph                            first_influence                end
//     | offset, channel | normal's offset | ... | bind, weight | bind, weight | ... |
//       two entries for each morph               one for each influence past the fourth
#include "render/internal.h"

#include <limits.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OWN_INFLUENCES = 4, ENTRIES_PER_MORPH = 2 };

typedef struct vertex {
    snw_vec3 position, normal;
    float uv[2];
    int32_t binds[OWN_INFLUENCES];
    float weights[OWN_INFLUENCES];
    int32_t first_morph, first_influence, end;
} vertex;

typedef struct extra {
    snw_vec3 xyz;
    float w;
} extra;

void gpu_table_create(gpu_table *table, GLenum format, const void *bytes, size_t size) {
    table->capacity = size;
    glGenBuffers(1, &table->buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, table->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)size, bytes, bytes ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    glGenTextures(1, &table->texture);
    glBindTexture(GL_TEXTURE_BUFFER, table->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, table->buffer);
}

void gpu_table_destroy(gpu_table *table) {
    glDeleteTextures(1, &table->texture);
    glDeleteBuffers(1, &table->buffer);
}

static size_t moved_vertex(const snw_morph *morph, int32_t index) {
    return morph->vertices ? morph->vertices[index] : (size_t)index;
}

static void fill_vertices(const snw_mesh_desc *mesh, vertex *vertices) {
    size_t influences = (size_t)mesh->influence_count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        vertex *out = &vertices[v];
        out->position = mesh->positions[v];
        out->normal = mesh->normals[v];
        if (mesh->uvs)
            memcpy(out->uv, &mesh->uvs[2 * v], sizeof out->uv);
        for (size_t i = 0; i < influences && i < OWN_INFLUENCES; i++) {
            out->binds[i] = mesh->binds[v * influences + i];
            out->weights[i] = mesh->weights[v * influences + i];
        }
    }
}

static size_t count_extra_influences(const snw_mesh_desc *mesh, size_t v) {
    size_t influences = (size_t)mesh->influence_count;
    size_t count = 0;
    for (size_t i = OWN_INFLUENCES; i < influences; i++)
        if (mesh->weights[v * influences + i] != 0)
            count++;
    return count;
}

// Places each span and leaves it empty, for fill_extras to grow. Returns the number of entries, or stops as soon as
// that passes what a span can index.
static size_t place_spans(const snw_mesh_desc *mesh, vertex *vertices) {
    // For now, `end` counts the entries of the vertex's morphs.
    for (int32_t m = 0; m < mesh->morph_count; m++)
        for (int32_t i = 0; i < mesh->morphs[m].count; i++)
            vertices[moved_vertex(&mesh->morphs[m], i)].end += ENTRIES_PER_MORPH;
    size_t total = 0;
    for (size_t v = 0; v < (size_t)mesh->vertex_count && total <= INT32_MAX; v++) {
        size_t entries = (size_t)vertices[v].end + count_extra_influences(mesh, v);
        vertices[v].first_morph = (int32_t)total;
        vertices[v].end = (int32_t)total;
        total += entries;
    }
    return total;
}

static void fill_extras(const snw_mesh_desc *mesh, vertex *vertices, extra *extras) {
    for (int32_t m = 0; m < mesh->morph_count; m++) {
        const snw_morph *morph = &mesh->morphs[m];
        for (int32_t i = 0; i < morph->count; i++) {
            vertex *owner = &vertices[moved_vertex(morph, i)];
            extras[owner->end++] = (extra){.xyz = morph->positions[i], .w = (float)morph->channel};
            extras[owner->end++] = (extra){.xyz = morph->normals ? morph->normals[i] : snw_vec3_make(0, 0, 0)};
        }
    }
    size_t influences = (size_t)mesh->influence_count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        vertices[v].first_influence = vertices[v].end;
        for (size_t i = v * influences + OWN_INFLUENCES; i < (v + 1) * influences; i++)
            if (mesh->weights[i] != 0)
                extras[vertices[v].end++] = (extra){.xyz = {.x = (float)mesh->binds[i], .y = mesh->weights[i]}};
    }
}

static GLuint create_buffer(GLenum target, const void *bytes, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void upload_vertices(gpu_mesh *out, const vertex *vertices) {
    const snw_mesh_desc *mesh = out->data;
    glGenVertexArrays(1, &out->vertex_array);
    glBindVertexArray(out->vertex_array);
    out->indices = create_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, (size_t)mesh->index_count * sizeof(uint32_t));
    out->vertices = create_buffer(GL_ARRAY_BUFFER, vertices, (size_t)mesh->vertex_count * sizeof(vertex));
    gpu_attribute(AT_POSITION, 3, GL_FLOAT, sizeof(vertex), offsetof(vertex, position), 0);
    gpu_attribute(AT_NORMAL, 3, GL_FLOAT, sizeof(vertex), offsetof(vertex, normal), 0);
    gpu_attribute(AT_UV, 2, GL_FLOAT, sizeof(vertex), offsetof(vertex, uv), 0);
    gpu_attribute(AT_BINDS, 4, GL_INT, sizeof(vertex), offsetof(vertex, binds), 0);
    gpu_attribute(AT_WEIGHTS, 4, GL_FLOAT, sizeof(vertex), offsetof(vertex, weights), 0);
    gpu_attribute(AT_SPANS, 3, GL_INT, sizeof(vertex), offsetof(vertex, first_morph), 0);
    out->heat = create_buffer(GL_ARRAY_BUFFER, NULL, (size_t)mesh->vertex_count * sizeof(float));
    gpu_attribute(AT_HEAT, 1, GL_FLOAT, sizeof(float), 0, 0);
}

static bool upload_mesh(gpu_mesh *out) {
    vertex *vertices = calloc((size_t)out->data->vertex_count + 1, sizeof *vertices);
    if (!vertices)
        return false;
    fill_vertices(out->data, vertices);
    size_t extra_count = place_spans(out->data, vertices) + 1; // so that the table is never empty
    extra *extras = extra_count <= INT32_MAX ? calloc(extra_count, sizeof *extras) : NULL;
    bool has_room = extras != NULL;
    if (has_room) {
        fill_extras(out->data, vertices, extras);
        upload_vertices(out, vertices);
        gpu_table_create(&out->extras, GL_RGBA32F, extras, extra_count * sizeof *extras);
    }
    free(vertices);
    free(extras);
    return has_room;
}

// 0 if it cannot be shown.
static GLuint upload_image(const snw_image *image, snw_report *report) {
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    int width = 0;
    int height = 0;
    stbi_uc *pixels = NULL;
    if (image->size > 0 && image->size <= INT_MAX)
        pixels = stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, NULL, 4);
    GLuint texture = 0;
    if (pixels && width <= largest && height <= largest) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    } else if (report) {
        char message[256];
        snprintf(message, sizeof message, "the image \"%.120s\" %s; its meshes are drawn without it", image->name,
                 pixels ? "is too large for the driver" : "cannot be decoded");
        snw_report_add(report, SNW_WARNING, message);
    }
    stbi_image_free(pixels);
    return texture;
}

gpu_model *gpu_model_create(const snw_model *model, snw_report *report) {
    const snw_model_desc *data = snw_model_data(model);
    gpu_model *out = malloc(sizeof *out);
    if (!out)
        return NULL;
    *out = (gpu_model){.model = snw_model_retain(model),
                       .meshes = calloc((size_t)data->mesh_count + 1, sizeof(gpu_mesh)),
                       .images = calloc((size_t)data->image_count + 1, sizeof(GLuint)),
                       .heat_joint = SNW_NONE};
    bool has_room = out->meshes && out->images;
    for (int32_t i = 0; has_room && i < data->image_count; i++)
        out->images[i + 1] = upload_image(&data->images[i], report);
    for (int32_t i = 0; has_room && i < data->mesh_count; i++) {
        gpu_mesh *mesh = &out->meshes[i];
        mesh->data = snw_mesh_data(data->meshes[i]);
        if (mesh->data->uvs && mesh->data->texture <= data->image_count)
            mesh->image = out->images[mesh->data->texture];
        has_room = upload_mesh(mesh);
    }
    if (has_room)
        return out;
    gpu_model_destroy(out);
    return NULL;
}

void gpu_model_destroy(gpu_model *model) {
    const snw_model_desc *data = snw_model_data(model->model);
    for (int32_t i = 0; model->meshes && i < data->mesh_count; i++) {
        gpu_mesh *mesh = &model->meshes[i];
        glDeleteVertexArrays(1, &mesh->vertex_array);
        glDeleteBuffers(3, (GLuint[]){mesh->vertices, mesh->indices, mesh->heat});
        gpu_table_destroy(&mesh->extras);
    }
    if (model->images)
        glDeleteTextures(data->image_count + 1, model->images);
    snw_model_destroy(model->model);
    free(model->meshes);
    free(model->images);
    free(model);
}

static void upload_weights(const gpu_mesh *mesh, const snw_bind *binds, int32_t joint) {
    size_t influences = (size_t)mesh->data->influence_count;
    glBindBuffer(GL_ARRAY_BUFFER, mesh->heat);
    float *heat = mesh->data->vertex_count > 0 ? glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY) : NULL;
    if (!heat)
        return;
    for (size_t v = 0; v < (size_t)mesh->data->vertex_count; v++) {
        float sum = 0;
        for (size_t i = v * influences; i < (v + 1) * influences; i++)
            if (binds[mesh->data->binds[i]].joint == joint)
                sum += mesh->data->weights[i];
        heat[v] = sum;
    }
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

void gpu_model_show_weights(gpu_model *model, int32_t joint) {
    if (joint == model->heat_joint)
        return;
    const snw_model_desc *data = snw_model_data(model->model);
    for (int32_t i = 0; i < data->mesh_count; i++)
        upload_weights(&model->meshes[i], snw_skeleton_data(data->skeleton)->binds, joint);
    model->heat_joint = joint;
}
