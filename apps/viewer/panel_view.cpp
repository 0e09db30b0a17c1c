// What lies over the picture: the orbit camera, joints to pick and drag, their names, and errors.
#include "viewer/panels.h"

snw_vec3 joint_on_screen(const viewer &v, const panels &ui, int32_t joint) {
    const actor &hero = v.scene.hero;
    snw_vec3 point = snw_matrix_point(&hero.placement, snw_matrix_position(&hero.matrices[joint]));
    snw_vec3 seen = render_camera_project(&v.camera, v.aspect, point);
    return {ui.view.x + (1 + seen.x) * ui.view.width / 2, ui.view.y + (1 - seen.y) * ui.view.height / 2, seen.z};
}

namespace {

const float radians_per_pixel = 0.008f;

bool shows_joints(const viewer &v) {
    return viewer_is_editing(&v) || v.shows_names || v.shows_weights || v.scene.show & (SHOW_SKELETON | SHOW_AXES);
}

// Where joints overlap, the one that is already picked wins, so that the list can choose among them.
int32_t joint_under_pointer(const viewer &v, const panels &ui) {
    const float pick_radius = 10;
    const float picked_advantage = 3;
    if (!shows_joints(v))
        return SNW_NONE;
    ImVec2 pointer = ImGui::GetIO().MousePos;
    int32_t best = SNW_NONE;
    float least = pick_radius;
    for (int32_t joint = 0; joint < v.scene.hero.rig->joint_count; joint++) {
        snw_vec3 at = joint_on_screen(v, ui, joint);
        float distance = hypotf(at.x - pointer.x, at.y - pointer.y);
        if (joint == v.joint)
            distance -= picked_advantage;
        if (at.z > 0 && distance < least) {
            least = distance;
            best = joint;
        }
    }
    return best;
}

void pick(viewer &v, panels &ui, int32_t joint) {
    ui.drags_joint = joint != SNW_NONE && viewer_is_editing(&v);
    if (joint == SNW_NONE)
        return;
    snw_vec3 at = joint_on_screen(v, ui, joint);
    v.joint = joint;
    ui.reveals_joint = true;
    ui.grip = {at.x - ImGui::GetIO().MousePos.x, at.y - ImGui::GetIO().MousePos.y};
    ui.grip_depth = at.z;
}

// Sideways turns about the line of sight, and up and down about the camera's right; with Shift, sideways turns about
// its up.
snw_vec3 dragged_turn(const viewer &v) {
    const ImGuiIO &io = ImGui::GetIO();
    snw_matrix frame = render_camera_frame(&v.camera);
    snw_vec3 pixels = {io.MouseDelta.y, 0, 0};
    if (io.KeyShift)
        pixels.y = io.MouseDelta.x;
    else
        pixels.z = -io.MouseDelta.x;
    return snw_matrix_vector(&frame, snw_vec3_scale(pixels, radians_per_pixel));
}

void drag_joint(viewer &v, const panels &ui) {
    const ImGuiIO &io = ImGui::GetIO();
    if (io.MouseDelta.x == 0 && io.MouseDelta.y == 0)
        return;
    snw_matrix into_model;
    snw_matrix_invert(&v.scene.hero.placement, &into_model);
    snw_vec3 seen = {2 * (io.MousePos.x + ui.grip.x - ui.view.x) / ui.view.width - 1,
                     1 - 2 * (io.MousePos.y + ui.grip.y - ui.view.y) / ui.view.height, ui.grip_depth};
    snw_vec3 target = snw_matrix_point(&into_model, render_camera_unproject(&v.camera, v.aspect, seen));
    if (v.tool == TOOL_TURN)
        pose_turn(v.scene.hero.pose, v.joint, snw_matrix_vector(&into_model, dragged_turn(v)));
    else if (v.tool == TOOL_REACH)
        pose_reach(v.scene.hero.pose, v.joint, v.reach_bones, target);
    else
        pose_move(v.scene.hero.pose, v.joint, target);
    v.is_posing = true;
}

void drag_camera(render_camera &camera, const area &view) {
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift) {
        camera.yaw -= io.MouseDelta.x * radians_per_pixel;
        camera.pitch = snw_clamp(camera.pitch + io.MouseDelta.y * radians_per_pixel, -1.55f, 1.55f);
        return;
    }
    snw_matrix frame = render_camera_frame(&camera);
    float pixel = 2 * camera.distance * render_camera_slope() / view.height;
    snw_vec3 shift = {-io.MouseDelta.x * pixel, io.MouseDelta.y * pixel, 0};
    camera.target = snw_vec3_add(camera.target, snw_matrix_vector(&frame, shift));
}

void draw_joints(const viewer &v, const panels &ui, int32_t hovered) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    for (int32_t joint = 0; joint < v.scene.hero.rig->joint_count; joint++) {
        snw_vec3 at = joint_on_screen(v, ui, joint);
        bool is_in_front = at.z > 0;
        if (!is_in_front)
            continue;
        bool stands_out = joint == v.joint || joint == hovered;
        ImU32 color = joint == v.joint ? IM_COL32(255, 80, 120, 255) : IM_COL32(255, 255, 255, 210);
        if (stands_out || viewer_is_editing(&v))
            canvas->AddCircleFilled({at.x, at.y}, stands_out ? 5.0f : 2.5f, color);
        if (stands_out || v.shows_names)
            canvas->AddText({at.x + 8, at.y - 7}, color, v.scene.hero.rig->joints[joint].name);
    }
}

void draw_error(const snw_error &error, const char *note) {
    if (error.status == SNW_OK)
        return;
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 130, 120, 255));
    ImGui::TextWrapped("%s%s", error.message, note);
    ImGui::PopStyleColor();
}

} // namespace

void view_panel(viewer &v, panels &ui) {
    ImVec2 start = ImGui::GetCursorPos();
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("picture", {ui.view.width, ui.view.height},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    int32_t hovered = ImGui::IsItemHovered() ? joint_under_pointer(v, ui) : SNW_NONE;
    if (ImGui::IsItemActivated())
        pick(v, ui, ImGui::IsMouseDown(ImGuiMouseButton_Left) ? hovered : SNW_NONE);
    else if (ImGui::IsItemActive() && ui.drags_joint && viewer_is_editing(&v))
        drag_joint(v, ui);
    else if (ImGui::IsItemActive())
        drag_camera(v.camera, ui.view);
    if (ImGui::IsItemHovered())
        v.camera.distance = snw_clamp(v.camera.distance * powf(0.88f, ImGui::GetIO().MouseWheel),
                                      0.01f * v.scene.hero.size, 2000 * v.scene.hero.size);
    viewer_pose(&v);
    if (shows_joints(v))
        draw_joints(v, ui, hovered);
    ImGui::SetCursorPos(start);
    draw_error(v.reload_error, "\nThe last good graph is still running.");
    draw_error(v.error, "");
}
