// Uploads what never changes: a model's vertices and morph targets.
//
// Most vertices have few morphs and four influences, so each keeps the rest in its own span of one table of extras:
//
//     first_morph                            first_influence                end
//     | offset, channel | normal's offset | ... | bind, weight | bind, weight | ... |
//       two entries for each morph               one for each influence past the fourth
#include "render/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OWN_INFLUENCES = 4, ENTRIES_PER_MORPH = 2 };

typedef struct vertex {
    snw_vec3 position, normal;
    float uv[2], normal_uv[2];
    float tangent[4]; // zeros if there is none
    float color[4];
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
        gpu_normal_map_uv(mesh, v, out->normal_uv);
        if (mesh->tangents)
            memcpy(out->tangent, &mesh->tangents[4 * v], sizeof out->tangent);
        for (size_t i = 0; i < 4; i++)
            out->color[i] = mesh->colors ? mesh->colors[4 * v + i] : 1;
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

// Places each span and leaves it empty, for fill_extras to grow. Returns the number of entries.
static size_t place_spans(const snw_mesh_desc *mesh, vertex *vertices) {
    // For now, `end` counts the entries of the vertex's morphs.
    for (int32_t m = 0; m < mesh->morph_count; m++)
        for (int32_t i = 0; i < mesh->morphs[m].count; i++)
            vertices[moved_vertex(&mesh->morphs[m], i)].end += ENTRIES_PER_MORPH;
    size_t total = 0;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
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
    gpu_attribute(AT_UV, 4, GL_FLOAT, sizeof(vertex), offsetof(vertex, uv), 0);
    gpu_attribute(AT_TANGENT, 4, GL_FLOAT, sizeof(vertex), offsetof(vertex, tangent), 0);
    gpu_attribute(AT_COLOR, 4, GL_FLOAT, sizeof(vertex), offsetof(vertex, color), 0);
    gpu_attribute(AT_BINDS, 4, GL_INT, sizeof(vertex), offsetof(vertex, binds), 0);
    gpu_attribute(AT_WEIGHTS, 4, GL_FLOAT, sizeof(vertex), offsetof(vertex, weights), 0);
    gpu_attribute(AT_SPANS, 3, GL_INT, sizeof(vertex), offsetof(vertex, first_morph), 0);
    out->heat = create_buffer(GL_ARRAY_BUFFER, NULL, (size_t)mesh->vertex_count * sizeof(float));
    gpu_attribute(AT_HEAT, 1, GL_FLOAT, sizeof(float), 0, 0);
}

static size_t count_extras(const snw_mesh_desc *mesh) {
    size_t count = 1; // so that the table is never empty
    for (int32_t m = 0; m < mesh->morph_count; m++)
        count += ENTRIES_PER_MORPH * (size_t)mesh->morphs[m].count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++)
        count += count_extra_influences(mesh, v);
    return count;
}

// A driver need only allow 65,536 entries in a buffer texture. Morphs are left out, from the last, until the rest fit.
static bool fit_driver(snw_mesh_desc *mesh, snw_report *report) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &limit);
    int32_t all = mesh->morph_count;
    size_t count = count_extras(mesh);
    while (count > (size_t)limit && mesh->morph_count > 0)
        count -= ENTRIES_PER_MORPH * (size_t)mesh->morphs[--mesh->morph_count].count;
    if (mesh->morph_count < all && report) {
        char message[256];
        snprintf(message, sizeof message,
                 "the driver's buffer textures hold only %d of the %d morphs of \"%.120s\"; the rest are not drawn",
                 mesh->morph_count, all, mesh->name);
        snw_report_add(report, SNW_WARNING, message);
    }
    return count <= (size_t)limit;
}

static bool upload_mesh(gpu_mesh *out, snw_report *report) {
    snw_mesh_desc mesh = *out->data;
    vertex *vertices = fit_driver(&mesh, report) ? calloc((size_t)mesh.vertex_count + 1, sizeof *vertices) : NULL;
    if (!vertices)
        return false;
    fill_vertices(&mesh, vertices);
    size_t extra_count = place_spans(&mesh, vertices) + 1;
    extra *extras = calloc(extra_count, sizeof *extras);
    bool has_room = extras != NULL;
    if (has_room) {
        fill_extras(&mesh, vertices, extras);
        upload_vertices(out, vertices);
        gpu_table_create(&out->extras, GL_RGBA32F, extras, extra_count * sizeof *extras);
    }
    free(vertices);
    free(extras);
    return has_room;
}

gpu_model *gpu_model_create(const snw_model *model, snw_report *report) {
    const snw_model_desc *data = snw_model_data(model);
    gpu_model *out = malloc(sizeof *out);
    if (!out)
        return NULL;
    *out = (gpu_model){.model = snw_model_retain(model),
                       .meshes = calloc((size_t)data->mesh_count + 1, sizeof(gpu_mesh)),
                       .images = calloc((size_t)data->image_count + 1, sizeof(gpu_image)),
                       .heat_joint = SNW_NONE};
    bool has_room = out->meshes && out->images;
    for (int32_t i = 0; has_room && i < data->mesh_count; i++) {
        gpu_mesh *mesh = &out->meshes[i];
        mesh->data = snw_mesh_data(data->meshes[i]);
        gpu_material_create(out, mesh, report);
        has_room = upload_mesh(mesh, report);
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
        glDeleteSamplers(MATERIAL_UNITS, mesh->samplers);
        gpu_table_destroy(&mesh->extras);
    }
    for (int32_t i = 0; model->images && i < data->image_count; i++)
        glDeleteTextures(2, (GLuint[]){model->images[i].srgb, model->images[i].linear});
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
