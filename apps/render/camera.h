// A camera that orbits a point, with Y up.
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include "sinew/maths.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct render_camera {
    snw_vec3 target;
    float distance;
    float yaw;   // 0 looks at the front of a character that faces +Z
    float pitch; // positive looks down
} render_camera;

// Row by row.
typedef struct render_projection {
    float m[4][4];
} render_projection;

// Its columns are the camera's right, its up, its back and its position.
snw_matrix render_camera_frame(const render_camera *camera);

// Half of the height that is seen at a depth of 1.
float render_camera_slope(void);

// Aims at the box's centre from the nearest distance that shows all of it. `aspect` is width over height.
void render_camera_fit(render_camera *camera, snw_box box, float aspect);

// The same distance, for a camera that keeps its target.
float render_camera_distance(const render_camera *camera, snw_box box, float aspect);

render_projection render_camera_projection(const render_camera *camera, float aspect);

// A parallel projection along the camera's line of sight, of all within `radius` of its target.
render_projection render_camera_parallel(const render_camera *camera, float radius);

// Where a point is seen: x and y from -1 to 1, rightward and upward, and z its depth, which is positive in front.
snw_vec3 render_camera_project(const render_camera *camera, float aspect, snw_vec3 point);
snw_vec3 render_camera_unproject(const render_camera *camera, float aspect, snw_vec3 seen);

#ifdef __cplusplus
}
#endif
#endif
