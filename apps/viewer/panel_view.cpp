// What lies over the picture: the orbit camera, joints to pick and drag, their names, and errors.
#include "viewer/panels.h"

snw_vec3 joint_on_screen(const viewer &v, const panels &ui, const actor &rig, int32_t joint) {
    snw_vec3 point = snw_matrix_point(&rig.placement, snw_matrix_position(&rig.matrices[joint]));
    snw_vec3 seen = render_camera_project(&v.camera, v.aspect, point);
    return {ui.view.x + (1 + seen.x) * ui.view.width / 2, ui.view.y + (1 - seen.y) * ui.view.height / 2, seen.z};
}

namespace {

const float radians_per_pixel = 0.008f;

bool shows_joints(const viewer &v) {
    if (stage_is_replaying(&v.scene))
        return false;
    return has_tool_panel(v) || v.shows_names || v.shows_weights || v.scene.show & (SHOW_SKELETON | SHOW_AXES);
}

// Where joints overlap, the one that is already picked wins, so that the list can choose among them.
int32_t joint_under_pointer(const viewer &v, const panels &ui, const actor &rig) {
    const float pick_radius = px(10);
    const float picked_advantage = px(3);
    if (!shows_joints(v))
        return SNW_NONE;
    ImVec2 pointer = ImGui::GetIO().MousePos;
    int32_t best = SNW_NONE;
    float least = pick_radius;
    for (int32_t joint = 0; joint < rig.rig->joint_count; joint++) {
        snw_vec3 at = joint_on_screen(v, ui, rig, joint);
        float distance = hypotf(at.x - pointer.x, at.y - pointer.y);
        if (joint == v.joint && &rig == &v.scene.hero)
            distance -= picked_advantage;
        if (at.z > 0 && distance < least) {
            least = distance;
            best = joint;
        }
    }
    return best;
}

void pick(viewer &v, panels &ui, int32_t joint) {
    ui.drags_joint = joint != SNW_NONE && has_tool_panel(v);
    if (joint == SNW_NONE)
        return;
    snw_vec3 at = joint_on_screen(v, ui, v.scene.hero, joint);
    v.joint = joint;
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
        snw_vec3 at = joint_on_screen(v, ui, v.scene.hero, joint);
        bool is_in_front = at.z > 0;
        if (!is_in_front)
            continue;
        bool stands_out = (joint == v.joint && v.tool_panel == PANEL_NONE) || joint == hovered;
        ImU32 color = joint == v.joint ? IM_COL32(255, 80, 120, 255) : IM_COL32(255, 255, 255, 210);
        if (stands_out || viewer_is_editing(&v))
            canvas->AddCircleFilled({at.x, at.y}, px(stands_out ? 5.0f : 2.5f), color);
        if (stands_out || v.shows_names)
            canvas->AddText({at.x + px(8), at.y - px(7)}, color, v.scene.hero.rig->joints[joint].name);
    }
}

void draw_messages(const viewer &v, const panels &ui) {
    const loaded_assets &assets = v.scene.assets;
    const int32_t most_faults = 3;
    int32_t drawn = 0;
    for (int32_t i = 0; i < assets.faults.count && drawn < most_faults; i++) {
        if (assets.faults.faults[i].severity != SNW_FAULT)
            continue;
        drawn++;
        if (!has_machines_panel(v, ui)) // which shows them itself
            draw_fault(assets.faults.faults[i]);
    }
    if (v.reload_error.status != SNW_OK)
        colored_text(fault_color, drawn > 0 ? "The last good graph is still running." : v.reload_error.message);
    if (v.scene.clip != SNW_NONE && assets.clips[v.scene.clip].misfit)
        colored_text(fault_color, assets.clips[v.scene.clip].misfit);
    if (stage_is_replaying(&v.scene))
        recording_messages(v);
    if (v.error.status != SNW_OK)
        colored_text(fault_color, v.error.message);
    if (*v.notice)
        colored_text(warning_color, v.notice);
}

// On a dark ground, since the picture is light.
void draw_messages_over_picture(const viewer &v, const panels &ui) {
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float top = ImGui::GetCursorPosY();
    canvas->ChannelsSplit(2);
    canvas->ChannelsSetCurrent(1);
    draw_messages(v, ui);
    canvas->ChannelsSetCurrent(0);
    if (ImGui::GetCursorPosY() > top)
        canvas->AddRectFilled(top_left(ui.view), {ui.view.x + ui.view.width, ImGui::GetCursorScreenPos().y + px(4)},
                              IM_COL32(20, 22, 27, 225));
    canvas->ChannelsMerge();
}

void drag(viewer &v, panels &ui, int32_t hovered) {
    if (!ui.drags_joint)
        drag_camera(v.camera, ui.view);
    else if (viewer_is_editing(&v))
        drag_joint(v, ui);
    else if (v.tool_panel == PANEL_MASK && hovered != SNW_NONE)
        paint_joint(v, ui, hovered, ImGui::GetIO().KeyCtrl);
}

void press(viewer &v, panels &ui, int32_t hovered, int32_t hovered_source) {
    bool is_left = ImGui::IsMouseDown(ImGuiMouseButton_Left);
    pick(v, ui, is_left ? hovered : SNW_NONE);
    if (is_left && v.tool_panel == PANEL_MASK && hovered != SNW_NONE)
        paint_joint(v, ui, hovered, ImGui::GetIO().KeyCtrl);
    if (is_left && v.tool_panel == PANEL_MAP && hovered != SNW_NONE)
        pick_for_map(v, ui, v.scene.hero, hovered);
    else if (is_left && hovered_source != SNW_NONE)
        pick_for_map(v, ui, v.scene.source, hovered_source);
}

void draw_overlay(const viewer &v, const panels &ui, int32_t hovered, int32_t hovered_source) {
    if (v.tool_panel == PANEL_MASK)
        draw_mask(v, ui);
    if (v.tool_panel == PANEL_MAP && hovered != SNW_NONE)
        draw_map(v, ui, &v.scene.hero, hovered);
    else if (v.tool_panel == PANEL_MAP)
        draw_map(v, ui, hovered_source != SNW_NONE ? &v.scene.source : nullptr, hovered_source);
    if (hovered_source != SNW_NONE && hovered == SNW_NONE)
        ImGui::SetTooltip("%s", v.scene.source.rig->joints[hovered_source].name);
    if (stage_is_replaying(&v.scene))
        draw_side_titles(v, ui);
    if (shows_joints(v))
        draw_joints(v, ui, hovered);
}

} // namespace

void view_panel(viewer &v, panels &ui) {
    ImVec2 start = ImGui::GetCursorPos();
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("picture", {ui.view.width, ui.view.height},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    viewer_pose(&v); // an actor that has just been made has no matrices yet
    bool is_hovered = ImGui::IsItemHovered();
    int32_t hovered = is_hovered ? joint_under_pointer(v, ui, v.scene.hero) : SNW_NONE;
    int32_t hovered_source =
        is_hovered && v.tool_panel == PANEL_MAP ? joint_under_pointer(v, ui, v.scene.source) : SNW_NONE;
    if (ImGui::IsItemActivated())
        press(v, ui, hovered, hovered_source);
    else if (ImGui::IsItemActive())
        drag(v, ui, hovered);
    if (is_hovered)
        v.camera.distance = snw_clamp(v.camera.distance * powf(0.88f, ImGui::GetIO().MouseWheel),
                                      0.01f * v.scene.hero.size, 2000 * v.scene.hero.size);
    if (v.is_posing)
        viewer_pose(&v);
    draw_overlay(v, ui, hovered, hovered_source);
    ImGui::SetCursorPos(start);
    draw_messages_over_picture(v, ui);
    ImGui::Dummy({0, 0});
}
