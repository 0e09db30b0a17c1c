// A reference renderer for a world: one buffer of joints, and one instanced draw for each mesh of each range.
//
// Every call needs a current OpenGL context of version 3.3 or later. The scene has Y up.
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "render/camera.h"

#include "sinew/debug.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct renderer renderer;

typedef enum render_joint_path {
    RENDER_JOINTS_AUTO = 0,    // a storage buffer where the driver has them
    RENDER_JOINTS_STORAGE = 1, // needs OpenGL 4.3
    RENDER_JOINTS_TEXTURE = 2,
} render_joint_path;

// Zeroed but for its camera and size, it draws skins with shadows on the ground at height 0.
typedef struct render_view {
    render_camera camera;
    int32_t x, y, width, height; // in the bound framebuffer, from its bottom left
    float ground_height;
    float tile; // the side of the ground's squares; by default 1
    bool hides_skin, hides_ground, hides_shadows;
    const snw_graph *heat_graph; // if not NULL, its meshes show the weights of `heat_joint`
    int32_t heat_joint;
    const snw_line *lines; // drawn over everything
    int32_t line_count;
} render_view;

typedef struct render_counters {
    int32_t draws; // of meshes, without the shadow pass
    int64_t triangles;
    size_t joint_bytes;
    size_t program_bytes; // 0 unless the GPU poses
    render_joint_path path;
} render_counters;

// `report`, which may be NULL, hears of images that cannot be decoded.
renderer *render_create(render_joint_path path, snw_report *report, snw_error *error);
void render_destroy(renderer *r);

// From now on the world writes pose programs, and a compute shader fills the joint buffer. It needs OpenGL 4.3.
bool render_pose_on_gpu(renderer *r, snw_error *error);

// Draws a graph's instances as another model of the same skeleton, such as one with parts added, from the next
// evaluation on. That model must last until then. NULL gives the graph its own back. One graph at a time can be
// dressed.
void render_dress(renderer *r, const snw_graph *graph, const snw_model *model);

// Evaluates the world straight into the GPU's buffers. `placements` has a model-to-world matrix for each instance, in
// the layout's order, and `bounds`, if not NULL, gets a box for each. A graph's meshes are uploaded when it first
// appears, and freed when it is gone.
bool render_evaluate(renderer *r, snw_world *world, const snw_matrix *placements, snw_box *bounds, snw_error *error);

// Clears the view's rectangle, and draws what was last evaluated. One evaluation serves any number of views.
void render_draw(renderer *r, const render_view *view);

// Reads back what the vertex shader makes of one mesh of one range: for each instance in turn, each vertex's position
// and then its normal, in world space. It stalls the GPU, and is for checking a driver or a changed shader.
void render_read_vertices(renderer *r, int32_t range, int32_t mesh, snw_vec3 *out);

render_counters render_get_counters(const renderer *r);

#ifdef __cplusplus
}
#endif
#endif
