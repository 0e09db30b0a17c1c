// The passes of a frame: shadows, ground, meshes, what is see-through of them, and lines.
#include "render/internal.h"

static const snw_vec3 background = {0.16f, 0.18f, 0.22f};

// What the lit programs share.
typedef struct lighting {
    render_projection projection, shadow_projection;
    snw_vec3 eye, sun;
    float radius; // around the camera's target, within which there are shadows
} lighting;

void gpu_attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset, GLuint divisor) {
    const void *pointer = (const void *)offset; // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers
    if (type == GL_FLOAT)
        glVertexAttribPointer(index, count, type, GL_FALSE, (GLsizei)stride, pointer);
    else
        glVertexAttribIPointer(index, count, type, (GLsizei)stride, pointer);
    glVertexAttribDivisor(index, divisor);
    glEnableVertexAttribArray(index);
}

static void create_shadow_map(renderer *r) {
    glGenTextures(1, &r->shadow_map);
    glBindTexture(GL_TEXTURE_2D, r->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    GLint previous;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &previous);
    glGenFramebuffers(1, &r->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, r->shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, r->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)previous);
}

void gpu_passes_create(renderer *r) {
    create_shadow_map(r);
    glGenTextures(1, &r->white);
    glBindTexture(GL_TEXTURE_2D, r->white);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){255, 255, 255, 255});
    glGenVertexArrays(1, &r->empty_array);
    glGenVertexArrays(1, &r->line_array);
    glGenBuffers(1, &r->lines);
    glBindVertexArray(r->line_array);
    glBindBuffer(GL_ARRAY_BUFFER, r->lines);
    gpu_attribute(0, 3, GL_FLOAT, sizeof(snw_line), offsetof(snw_line, from), 1);
    gpu_attribute(1, 3, GL_FLOAT, sizeof(snw_line), offsetof(snw_line, to), 1);
    gpu_attribute(2, 1, GL_UNSIGNED_INT, sizeof(snw_line), offsetof(snw_line, color), 1);
}

void gpu_passes_destroy(renderer *r) {
    glDeleteFramebuffers(1, &r->shadow_framebuffer);
    glDeleteTextures(2, (GLuint[]){r->shadow_map, r->white});
    glDeleteVertexArrays(2, (GLuint[]){r->empty_array, r->line_array});
    glDeleteBuffers(1, &r->lines);
}

static void set_vector(GLuint program, const char *name, snw_vec3 value) {
    glUniform3f(glGetUniformLocation(program, name), value.x, value.y, value.z);
}

static void set_projection(GLuint program, const char *name, const render_projection *value) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_TRUE, value->m[0]);
}

static void bind_texture(GLenum unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

static void bind_range(const renderer *r, GLuint program, const snw_range *range) {
    if (r->counters.path == RENDER_JOINTS_STORAGE)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, r->joints.buffer);
    else
        bind_texture(UNIT_JOINTS, GL_TEXTURE_BUFFER, r->joints.texture);
    bind_texture(UNIT_CHANNELS, GL_TEXTURE_BUFFER, r->channels.texture);
    glUniform1i(glGetUniformLocation(program, "first_matrix"), (GLint)range->first_matrix);
    glUniform1i(glGetUniformLocation(program, "matrix_stride"), range->matrix_stride);
    glUniform1i(glGetUniformLocation(program, "first_channel"), (GLint)range->first_channel);
    glUniform1i(glGetUniformLocation(program, "channel_stride"), range->channel_stride);
}

static void bind_mesh(const renderer *r, GLuint program, const snw_range *range, const gpu_mesh *mesh) {
    glBindVertexArray(mesh->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, r->placements);
    size_t first = (size_t)range->first_instance * sizeof(snw_matrix);
    for (GLuint row = 0; row < 3; row++)
        gpu_attribute(AT_PLACEMENT + row, 4, GL_FLOAT, sizeof(snw_matrix), first + row * sizeof(float[4]), 1);
    bind_texture(UNIT_EXTRAS, GL_TEXTURE_BUFFER, mesh->extras.texture);
    gpu_material_bind(r, program, mesh);
    glUniform1i(glGetUniformLocation(program, "visibility"), mesh->data->visibility);
}

// A blended mesh is drawn twice: where it is nearly opaque with the rest, and then where it is not, over everything.
// That needs no sorting, and suits hair, and the many bodies that are marked as blended for the sake of their
// eyelashes.
typedef enum mesh_pass { PASS_SHADOW, PASS_SOLID, PASS_SEE_THROUGH } mesh_pass;

// The pixels of a mesh that a pass draws are those with an alpha from `low` up to `high`.
static void set_alpha_range(GLuint program, mesh_pass pass, const snw_material *material) {
    const float unbounded = 1e30f, nearly_opaque = 0.95f, faintest = 0.004f;
    float low = -unbounded, high = unbounded;
    if (material->alpha_mode == SNW_ALPHA_MASK) {
        low = material->alpha_cutoff;
    } else if (pass == PASS_SEE_THROUGH) {
        low = faintest;
        high = nearly_opaque;
    } else if (material->alpha_mode == SNW_ALPHA_BLEND) {
        low = pass == PASS_SHADOW ? 0.5f : nearly_opaque;
    }
    glUniform2f(glGetUniformLocation(program, "alpha_range"), low, high);
    glUniform1i(glGetUniformLocation(program, "is_see_through"), pass == PASS_SEE_THROUGH);
}

// One draw for all the range's instances. A mesh without triangles is drawn as points.
static void draw_mesh(renderer *r, GLuint program, const snw_range *range, const gpu_mesh *mesh) {
    const snw_mesh_desc *data = mesh->data;
    bind_mesh(r, program, range, mesh);
    if (data->index_count > 0)
        glDrawElementsInstanced(GL_TRIANGLES, data->index_count, GL_UNSIGNED_INT, NULL, range->instance_count);
    else
        glDrawArraysInstanced(GL_POINTS, 0, data->vertex_count, range->instance_count);
    r->counters.draws++;
    r->counters.triangles += (int64_t)(data->index_count / 3) * range->instance_count;
}

static void draw_meshes(renderer *r, const render_view *view, mesh_pass pass) {
    GLuint program = pass == PASS_SHADOW ? r->programs.shadow : r->programs.mesh;
    if (view->hides_skin)
        return;
    for (int32_t i = 0; i < r->range_count; i++) {
        const snw_range *range = &r->ranges[i].range;
        gpu_model *model = r->ranges[i].model;
        bool shows_heat = range->graph == view->heat_graph && view->heat_joint != SNW_NONE;
        if (shows_heat)
            gpu_model_show_weights(model, view->heat_joint);
        glUniform1i(glGetUniformLocation(program, "shows_heat"), shows_heat);
        bind_range(r, program, range);
        if (range->instance_count == 0)
            continue;
        for (int32_t m = 0; m < snw_model_data(model->model)->mesh_count; m++) {
            const snw_mesh_desc *mesh = model->meshes[m].data;
            if (mesh->is_hidden || (pass == PASS_SEE_THROUGH && mesh->material->alpha_mode != SNW_ALPHA_BLEND))
                continue;
            set_alpha_range(program, pass, mesh->material);
            draw_mesh(r, program, range, &model->meshes[m]);
        }
    }
    for (GLuint unit = 0; unit < MATERIAL_UNITS; unit++)
        glBindSampler(unit, 0);
}

static lighting light_view(const render_view *view) {
    float aspect = (float)view->width / (float)view->height;
    render_camera sun = {.target = view->camera.target, .distance = 1, .yaw = -0.5f, .pitch = 0.9f};
    snw_matrix eye_frame = render_camera_frame(&view->camera);
    snw_matrix sun_frame = render_camera_frame(&sun);
    float radius = view->camera.distance * render_camera_slope() * 2.5f * fmaxf(aspect, 1);
    return (lighting){.projection = render_camera_projection(&view->camera, aspect),
                      .shadow_projection = render_camera_parallel(&sun, radius),
                      .eye = snw_matrix_position(&eye_frame),
                      .sun = snw_matrix_column(&sun_frame, 2),
                      .radius = radius};
}

static void draw_shadows(renderer *r, const render_view *view, const lighting *light) {
    GLint target;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, r->shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(r->programs.shadow);
    set_projection(r->programs.shadow, "view_projection", &light->shadow_projection);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 2);
    if (!view->hides_shadows)
        draw_meshes(r, view, PASS_SHADOW);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)target);
}

static void use_lit_program(const renderer *r, GLuint program, const lighting *light) {
    glUseProgram(program);
    set_projection(program, "view_projection", &light->projection);
    set_projection(program, "shadow_projection", &light->shadow_projection);
    set_vector(program, "eye", light->eye);
    set_vector(program, "sun", light->sun);
    glUniform1f(glGetUniformLocation(program, "shadow_texel"), 2 * light->radius / SHADOW_SIZE);
    bind_texture(UNIT_SHADOW, GL_TEXTURE_2D, r->shadow_map);
}

static void draw_ground(const renderer *r, const render_view *view, const lighting *light) {
    GLuint program = r->programs.ground;
    use_lit_program(r, program, light);
    set_vector(program, "centre", snw_vec3_make(view->camera.target.x, view->ground_height, view->camera.target.z));
    set_vector(program, "background", background);
    glUniform1f(glGetUniformLocation(program, "reach"), 2 * light->radius);
    glUniform1f(glGetUniformLocation(program, "tile"), view->tile > 0 ? view->tile : 1);
    glBindVertexArray(r->empty_array);
    glDepthMask(GL_FALSE); // a foot that sinks stays in sight
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDepthMask(GL_TRUE);
}

static void draw_see_through(renderer *r, const render_view *view) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    draw_meshes(r, view, PASS_SEE_THROUGH);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static void draw_lines(const renderer *r, const render_view *view, const lighting *light) {
    glUseProgram(r->programs.line);
    set_projection(r->programs.line, "view_projection", &light->projection);
    glUniform2f(glGetUniformLocation(r->programs.line, "viewport"), (float)view->width, (float)view->height);
    glBindVertexArray(r->line_array);
    glBindBuffer(GL_ARRAY_BUFFER, r->lines);
    glBufferData(GL_ARRAY_BUFFER, view->line_count * (GLsizeiptr)sizeof(snw_line), view->lines, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, view->line_count);
}

void render_draw(renderer *r, const render_view *view) {
    if (view->width <= 0 || view->height <= 0)
        return;
    lighting light = light_view(view);
    glEnable(GL_DEPTH_TEST);
    draw_shadows(r, view, &light);

    glViewport(view->x, view->y, view->width, view->height);
    glScissor(view->x, view->y, view->width, view->height);
    glEnable(GL_SCISSOR_TEST);
    glClearColor(background.x, background.y, background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!view->hides_ground && light.eye.y > view->ground_height)
        draw_ground(r, view, &light);
    use_lit_program(r, r->programs.mesh, &light);
    r->counters.draws = 0;
    r->counters.triangles = 0;
    draw_meshes(r, view, PASS_SOLID);
    draw_see_through(r, view);
    glDisable(GL_DEPTH_TEST);
    if (view->line_count > 0)
        draw_lines(r, view, &light);
    glDisable(GL_SCISSOR_TEST);
    glActiveTexture(GL_TEXTURE0);
}

void render_read_vertices(renderer *r, int32_t range, int32_t mesh, snw_vec3 *out) {
    const snw_range *instances = &r->ranges[range].range;
    const gpu_mesh *source = &r->ranges[range].model->meshes[mesh];
    GLsizeiptr size = (GLsizeiptr)(2 * sizeof *out) * source->data->vertex_count * instances->instance_count;
    if (size == 0)
        return;
    GLuint captured;
    glGenBuffers(1, &captured);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
    glUseProgram(r->programs.mesh);
    bind_range(r, r->programs.mesh, instances);
    bind_mesh(r, r->programs.mesh, instances, source);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArraysInstanced(GL_POINTS, 0, source->data->vertex_count, instances->instance_count);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, out);
    glDeleteBuffers(1, &captured);
}
