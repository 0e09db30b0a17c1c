// The renderer's lifetime, and the one write of the joint buffer in each frame.
#include "render/internal.h"

#include "sinew/crowd.h"

#include <stdio.h>
#include <stdlib.h>

bool render_fail(snw_error *error, snw_status status, const char *message, const char *detail) {
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%s%s", message, detail);
    }
    return false;
}

// OpenGL 4.3 promises storage buffers only to fragment and compute shaders.
static bool has_vertex_storage(void) {
    GLint blocks = 0;
    if (epoxy_gl_version() >= 43)
        glGetIntegerv(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, &blocks);
    return blocks > 0;
}

renderer *render_create(render_joint_path path, snw_report *report, snw_error *error) {
    if (path == RENDER_JOINTS_AUTO)
        path = has_vertex_storage() ? RENDER_JOINTS_STORAGE : RENDER_JOINTS_TEXTURE;
    if (path == RENDER_JOINTS_STORAGE && !has_vertex_storage()) {
        render_fail(error, SNW_ERROR_UNSUPPORTED, "this driver's vertex shaders have no storage buffers", "");
        return NULL;
    }
    renderer *r = calloc(1, sizeof *r);
    if (!r) {
        render_fail(error, SNW_ERROR_MEMORY, "out of memory", "");
        return NULL;
    }
    r->report = report;
    r->counters.path = path;
    gpu_table_create(&r->joints, GL_RGBA32F, NULL, sizeof(snw_matrix));
    gpu_table_create(&r->channels, GL_R32F, NULL, sizeof(float[4]));
    glGenBuffers(1, &r->placements);
    gpu_passes_create(r);
    if (gpu_programs_create(&r->programs, path, error))
        return r;
    render_destroy(r);
    return NULL;
}

bool render_pose_on_gpu(renderer *r, snw_error *error) {
    if (r->poser.shader || gpu_poser_create(&r->poser, error))
        return true;
    gpu_poser_destroy(&r->poser);
    return false;
}

static void free_unused_models(renderer *r) {
    for (gpu_model **link = &r->models; *link;) {
        gpu_model *model = *link;
        if (model->is_used) {
            model->is_used = false;
            link = &model->next;
        } else {
            *link = model->next;
            gpu_model_destroy(model);
        }
    }
}

void render_destroy(renderer *r) {
    if (!r)
        return;
    free_unused_models(r);
    gpu_programs_destroy(&r->programs);
    gpu_poser_destroy(&r->poser);
    gpu_passes_destroy(r);
    gpu_table_destroy(&r->joints);
    gpu_table_destroy(&r->channels);
    glDeleteBuffers(1, &r->placements);
    free(r->ranges);
    free(r);
}

// Graphs that differ only in their clips share one upload.
static bool look_alike(const snw_model *a, const snw_model *b) {
    const snw_model_desc *left = snw_model_data(a);
    const snw_model_desc *right = snw_model_data(b);
    if (left->mesh_count != right->mesh_count || left->image_count != right->image_count)
        return false;
    for (int32_t i = 0; i < left->mesh_count; i++)
        if (left->meshes[i] != right->meshes[i])
            return false;
    return true;
}

static gpu_model *find_or_upload_model(renderer *r, const snw_model *model) {
    gpu_model **link = &r->models;
    while (*link && !look_alike((*link)->model, model))
        link = &(*link)->next;
    if (!*link)
        *link = gpu_model_create(model, r->report);
    if (*link)
        (*link)->is_used = true;
    return *link;
}

void render_dress(renderer *r, const snw_graph *graph, const snw_model *model) {
    r->dressed_graph = graph;
    r->outfit = model;
}

static bool take_ranges(renderer *r, const snw_layout *layout) {
    gpu_range *ranges = realloc(r->ranges, ((size_t)layout->range_count + 1) * sizeof *ranges);
    if (!ranges)
        return false;
    r->ranges = ranges;
    bool has_room = true;
    for (int32_t i = 0; has_room && i < layout->range_count; i++) {
        const snw_model *model = snw_graph_data(layout->ranges[i].graph)->model;
        if (r->outfit && layout->ranges[i].graph == r->dressed_graph)
            model = r->outfit;
        ranges[i] = (gpu_range){.range = layout->ranges[i], .model = find_or_upload_model(r, model)};
        has_room = ranges[i].model != NULL;
    }
    free_unused_models(r);
    return has_room;
}

// It leaves the table bound.
static void grow_table(gpu_table *table, size_t size, GLenum usage) {
    glBindBuffer(GL_TEXTURE_BUFFER, table->buffer);
    if (size > table->capacity) {
        table->capacity = size;
        glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)size, NULL, usage);
    }
}

// Invalidating lets the driver hand out fresh memory while the GPU still draws from the last frame's.
static void *map_table(gpu_table *table, size_t size) {
    grow_table(table, size, GL_STREAM_DRAW);
    return glMapBufferRange(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)table->capacity,
                            GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
}

static bool unmap_table(const gpu_table *table, const void *mapped) {
    glBindBuffer(GL_TEXTURE_BUFFER, table->buffer);
    return mapped && glUnmapBuffer(GL_TEXTURE_BUFFER);
}

static bool fits_driver(const renderer *r, const snw_layout *layout) {
    GLint64 texels = 0, bytes = 0;
    glGetInteger64v(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    if (r->counters.path == RENDER_JOINTS_STORAGE)
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    else
        bytes = texels * 4 * (GLint64)sizeof(float);
    return layout->matrix_count * sizeof(snw_matrix) <= (uint64_t)bytes && layout->channel_count <= (uint64_t)texels;
}

static bool pose_on_cpu(renderer *r, snw_world *world, snw_box *bounds, snw_error *error) {
    const snw_layout *layout = snw_world_layout(world);
    snw_frame_desc frame = {.size = sizeof frame,
                            .joints = map_table(&r->joints, r->counters.joint_bytes),
                            .joint_capacity = (size_t)layout->matrix_count,
                            .channels = map_table(&r->channels, (size_t)layout->channel_count * sizeof(float)),
                            .channel_capacity = (size_t)layout->channel_count,
                            .bounds = bounds,
                            .bounds_capacity = (size_t)layout->instance_count,
                            .stores = SNW_STORE_STREAM};
    snw_status status = snw_world_evaluate_frame(world, &frame);
    bool has_joints = unmap_table(&r->joints, frame.joints);
    bool has_channels = unmap_table(&r->channels, frame.channels);
    if (!has_joints || !has_channels)
        return render_fail(error, SNW_ERROR_MEMORY, "the driver has no memory for the joint buffer", "");
    if (status != SNW_OK)
        return render_fail(error, status, "cannot evaluate the world: ", snw_status_text(status));
    return true;
}

// The shader makes no bounds, so asking for those poses everyone on the CPU as well.
static bool pose_on_gpu(renderer *r, snw_world *world, snw_box *bounds, snw_error *error) {
    const snw_layout *layout = snw_world_layout(world);
    grow_table(&r->joints, r->counters.joint_bytes, GL_DYNAMIC_COPY);
    grow_table(&r->channels, (size_t)layout->channel_count * sizeof(float), GL_DYNAMIC_COPY);
    if (!gpu_poser_run(&r->poser, world, r->joints.buffer, r->channels.buffer, error))
        return false;
    r->counters.program_bytes = r->poser.program_bytes;
    if (!bounds)
        return true;
    snw_frame_desc frame = {.size = sizeof frame, .bounds = bounds, .bounds_capacity = (size_t)layout->instance_count};
    snw_status status = snw_world_evaluate_frame(world, &frame);
    return status == SNW_OK || render_fail(error, status, "cannot evaluate the world: ", snw_status_text(status));
}

bool render_evaluate(renderer *r, snw_world *world, const snw_matrix *placements, snw_box *bounds, snw_error *error) {
    const snw_layout *layout = snw_world_layout(world);
    r->range_count = 0;
    if (!fits_driver(r, layout))
        return render_fail(error, SNW_ERROR_LIMIT, "the crowd's joints exceed this driver's largest buffer", "");
    if (!take_ranges(r, layout))
        return render_fail(error, SNW_ERROR_MEMORY,
                           "there is no room for the meshes, in memory or in the driver's buffers", "");

    r->counters.joint_bytes = (size_t)layout->matrix_count * sizeof(snw_matrix);
    if (!(r->poser.shader ? pose_on_gpu(r, world, bounds, error) : pose_on_cpu(r, world, bounds, error)))
        return false;
    glBindBuffer(GL_ARRAY_BUFFER, r->placements);
    glBufferData(GL_ARRAY_BUFFER, layout->instance_count * (GLsizeiptr)sizeof *placements, placements, GL_STREAM_DRAW);
    r->range_count = layout->range_count;
    return true;
}

render_counters render_get_counters(const renderer *r) {
    return r->counters;
}
