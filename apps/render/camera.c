#include "render/camera.h"

float render_camera_slope(void) {
    return 0.3f;
}

snw_matrix render_camera_frame(const render_camera *camera) {
    snw_transform frame = snw_transform_identity();
    frame.rotation = snw_quat_mul(snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), camera->yaw),
                                  snw_quat_from_axis_angle(snw_vec3_make(1, 0, 0), -camera->pitch));
    frame.translation =
        snw_vec3_add(camera->target, snw_quat_rotate(frame.rotation, snw_vec3_make(0, 0, camera->distance)));
    return snw_matrix_from_transform(frame);
}

static snw_matrix view_matrix(const render_camera *camera) {
    snw_matrix view = render_camera_frame(camera);
    snw_matrix_invert(&view, &view);
    return view;
}

// Each of the index's three bits chooses the low or the high side along one axis.
static snw_vec3 box_corner(snw_box box, int32_t index) {
    snw_vec3 corner = box.min;
    if (index & 1)
        corner.x = box.max.x;
    if (index & 2)
        corner.y = box.max.y;
    if (index & 4)
        corner.z = box.max.z;
    return corner;
}

float render_camera_distance(const render_camera *camera, snw_box box, float aspect) {
    const float margin = 1.06f;
    const float slope = render_camera_slope() / margin;
    render_camera centred = *camera;
    centred.distance = 0;
    snw_matrix view = view_matrix(&centred);
    float distance = 0;
    for (int32_t corner = 0; corner < 8; corner++) {
        snw_vec3 seen = snw_matrix_point(&view, box_corner(box, corner));
        distance = fmaxf(distance, seen.z + fmaxf(fabsf(seen.x) / aspect, fabsf(seen.y)) / slope);
    }
    return distance;
}

void render_camera_fit(render_camera *camera, snw_box box, float aspect) {
    camera->target = snw_vec3_lerp(box.min, box.max, 0.5f);
    camera->distance = render_camera_distance(camera, box, aspect);
    if (camera->distance <= 0)
        camera->distance = 1;
}

render_projection render_camera_projection(const render_camera *camera, float aspect) {
    float nearest = camera->distance / 50;
    float farthest = camera->distance * 50;
    float slope = render_camera_slope();
    snw_matrix view = view_matrix(camera);
    render_projection out;
    for (int32_t column = 0; column < 4; column++) {
        out.m[0][column] = view.m[0][column] / (slope * aspect);
        out.m[1][column] = view.m[1][column] / slope;
        out.m[2][column] = view.m[2][column] * (farthest + nearest) / (nearest - farthest);
        out.m[3][column] = -view.m[2][column];
    }
    out.m[2][3] += 2 * farthest * nearest / (nearest - farthest);
    return out;
}

render_projection render_camera_parallel(const render_camera *camera, float radius) {
    render_camera centred = *camera;
    centred.distance = 0;
    snw_matrix view = view_matrix(&centred);
    render_projection out = {.m[3][3] = 1};
    for (int32_t column = 0; column < 4; column++) {
        out.m[0][column] = view.m[0][column] / radius;
        out.m[1][column] = view.m[1][column] / radius;
        out.m[2][column] = view.m[2][column] / (-4 * radius); // long shadows come from outside the sphere
    }
    return out;
}

snw_vec3 render_camera_project(const render_camera *camera, float aspect, snw_vec3 point) {
    snw_matrix view = view_matrix(camera);
    snw_vec3 seen = snw_matrix_point(&view, point);
    float half_height = fmaxf(-seen.z, camera->distance * 1e-4f) * render_camera_slope();
    return snw_vec3_make(seen.x / (half_height * aspect), seen.y / half_height, -seen.z);
}

snw_vec3 render_camera_unproject(const render_camera *camera, float aspect, snw_vec3 seen) {
    snw_matrix frame = render_camera_frame(camera);
    float half_height = seen.z * render_camera_slope();
    return snw_matrix_point(&frame, snw_vec3_make(seen.x * half_height * aspect, seen.y * half_height, -seen.z));
}
