// What the renderer's files share.
#ifndef RENDER_INTERNAL_H
#define RENDER_INTERNAL_H

#include "render/render.h"

#include "sinew/gpu.h"

#include <epoxy/gl.h>

// As in shaders/mesh_vertex.glsl.
enum { AT_POSITION, AT_NORMAL, AT_UV, AT_BINDS, AT_WEIGHTS, AT_SPANS, AT_HEAT, AT_TANGENT, AT_COLOR, AT_PLACEMENT };
// The first are the textures of a material that are drawn.
enum {
    UNIT_IMAGE,
    UNIT_NORMAL_MAP,
    UNIT_GLOW_MAP,
    MATERIAL_UNITS,
    UNIT_SHADOW = MATERIAL_UNITS,
    UNIT_JOINTS,
    UNIT_CHANNELS,
    UNIT_EXTRAS
};

// A buffer that shaders can also read as a texture.
typedef struct gpu_table {
    GLuint buffer, texture;
    size_t capacity;
} gpu_table;

typedef struct gpu_mesh {
    const snw_mesh_desc *data;
    GLuint vertex_array, vertices, indices, heat;
    gpu_table extras;
    GLuint textures[MATERIAL_UNITS]; // or 0
    GLuint samplers[MATERIAL_UNITS];
} gpu_mesh;

// An image is uploaded when a mesh first needs it, as colours or as plain numbers.
typedef struct gpu_image {
    GLuint srgb, linear; // or 0
    bool has_failed;
} gpu_image;

typedef struct gpu_model {
    struct gpu_model *next;
    snw_model *model;
    gpu_mesh *meshes;
    gpu_image *images;
    int32_t heat_joint; // whose weights the meshes' `heat` holds, or SNW_NONE
    bool is_used;       // by the frame being evaluated; a model that is not is freed
} gpu_model;

typedef struct gpu_range {
    snw_range range;
    gpu_model *model;
} gpu_range;

typedef struct gpu_programs {
    GLuint mesh, shadow, ground, line;
} gpu_programs;

typedef struct gpu_poser {
    GLuint shader; // 0 while the CPU poses
    GLuint assets, programs;
    snw_gpu_limits limits;
    snw_gpu_assets uploaded; // for its versions and its size
    size_t program_capacity;
    size_t program_bytes; // in the last frame
} gpu_poser;

struct renderer {
    snw_report *report;
    gpu_programs programs;
    gpu_poser poser;
    gpu_table joints, channels;
    GLuint placements, lines, line_array, empty_array, white, shadow_map, shadow_framebuffer;
    gpu_model *models;
    const snw_graph *dressed_graph;
    const snw_model *outfit; // or NULL
    gpu_range *ranges;
    int32_t range_count;
    render_counters counters;
};

// Fills `error`, if there is one, and returns false.
bool render_fail(snw_error *error, snw_status status, const char *message, const char *detail);

// programs.c

bool gpu_programs_create(gpu_programs *programs, render_joint_path path, snw_error *error);
void gpu_programs_destroy(gpu_programs *programs);
bool gpu_pose_shader_create(GLuint *program, snw_error *error);

// poses.c

bool gpu_poser_create(gpu_poser *poser, snw_error *error);
void gpu_poser_destroy(gpu_poser *poser);

// The two buffers must be large enough for the world's layout.
bool gpu_poser_run(gpu_poser *poser, snw_world *world, GLuint joints, GLuint channels, snw_error *error);

// models.c

void gpu_table_create(gpu_table *table, GLenum format, const void *bytes, size_t size);
void gpu_table_destroy(gpu_table *table);

// NULL if memory runs out.
gpu_model *gpu_model_create(const snw_model *model, snw_report *report);
void gpu_model_destroy(gpu_model *model);
void gpu_model_show_weights(gpu_model *model, int32_t joint);

// materials.c

void gpu_material_create(gpu_model *model, gpu_mesh *mesh, snw_report *report);
void gpu_material_bind(const renderer *r, GLuint program, const gpu_mesh *mesh);

// The coordinates of a vertex on the normal map. The mesh holds those on the colour image as `uvs`.
void gpu_normal_map_uv(const snw_mesh_desc *mesh, size_t vertex, float out[2]);

// draw.c

enum { SHADOW_SIZE = 2048 };

// Reads an attribute from the bound array buffer. A divisor of 1 steps it once for each instance.
void gpu_attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset, GLuint divisor);

void gpu_passes_create(renderer *r);
void gpu_passes_destroy(renderer *r);

#endif
