// Targets that are not given in model space, and bringing them there.

static void locate_socket(const snw_lanes *lanes, const snw_bind *socket, snw_reach *reach) {
    const snw_matrix *own = &socket->inverse_bind;
    x8 joint, unused;
    matrix_under(lanes, socket->joint, SNW_NONE, &joint);
    p8_store(&reach->target, p8_bounded(x8_point(&joint, p8_load(&reach->target))));
    if (!reach->has_rotation)
        return;
    m8 is_visible = x8_invert(&joint, &unused);
    for (int32_t c = 0; c < 2; c++) {
        p8 axis = p8_normalize(p8_bounded(x8_vector(&joint, p8_set(snw_matrix_column(own, c)))));
        p8_store(&reach->axes[c], p8_select(is_visible, axis, p8_zero()));
    }
}

// The origin is taken away first, which is nearly exact for a point near the character, however far out both are.
static void bring_into_model(const x8 *to_world, const x8 *to_model, snw_lane_points *points) {
    p8_store(points, p8_bounded(x8_vector(to_model, p8_sub(p8_load(points), to_world->origin))));
}

static void locate_world_points(const snw_matrix *const placements[SNW_LANES], snw_reach *reach) {
    x8 to_world, to_model;
    x8_load(placements, &to_world);
    m8 is_visible = x8_invert(&to_world, &to_model);
    bring_into_model(&to_world, &to_model, &reach->target);
    bring_into_model(&to_world, &to_model, &reach->pole);
    v8_store(reach->weights, v8_zero_unless(is_visible, v8_load(reach->weights)));
}
