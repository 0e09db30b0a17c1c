// The box around spheres that skinning matrices have moved. The lanes are eight characters, or eight binds of one.

typedef struct box_lanes {
    v8 low[3], high[3];
} box_lanes;

SNW_INLINE void empty_boxes(box_lanes *boxes) {
    const snw_box empty = snw_box_empty();
    SNW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        boxes->low[axis] = v8_set(empty.min.x);
        boxes->high[axis] = v8_set(empty.max.x);
    }
}

// `sphere` is the centre and then the radius. Its reach along an axis is that times the length of the matrix's row.
SNW_INLINE void widen_boxes(box_lanes *boxes, size_t axis, const v8 row[4], const v8 sphere[4]) {
    v8 centre = v8_add(dot3(row[0], row[1], row[2], sphere[0], sphere[1], sphere[2]), row[3]);
    v8 reach = v8_mul(v8_sqrt(dot3(row[0], row[1], row[2], row[0], row[1], row[2])), sphere[3]);
    boxes->low[axis] = v8_min(boxes->low[axis], v8_sub(centre, reach));
    boxes->high[axis] = v8_max(boxes->high[axis], v8_add(centre, reach));
}

// For eight characters.
SNW_INLINE void widen_by_sphere(box_lanes *boxes, v8 m[3][4], const snw_sphere *s) {
    if (s->radius < 0)
        return;
    const v8 sphere[4] = {v8_set(s->centre.x), v8_set(s->centre.y), v8_set(s->centre.z), v8_set(s->radius)};
    SNW_UNROLL
    for (size_t axis = 0; axis < 3; axis++)
        widen_boxes(boxes, axis, m[axis], sphere);
}

// Adding zero gives both zeros one sign, so that a box does not depend on the order of its spheres.
SNW_INLINE void store_boxes(const box_lanes *boxes, snw_box out[SNW_LANES]) {
    float low[3][SNW_LANES], high[3][SNW_LANES];
    for (int axis = 0; axis < 3; axis++) {
        v8_store(low[axis], v8_add(boxes->low[axis], v8_set(0)));
        v8_store(high[axis], v8_add(boxes->high[axis], v8_set(0)));
    }
    for (int i = 0; i < SNW_LANES; i++)
        out[i] = (snw_box){{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}};
}

// Four floats from each of eight places.
SNW_INLINE void load_transposed(const float *const places[SNW_LANES], size_t offset, v8 out[4]) {
    SNW_UNROLL
    for (int i = 0; i < 4; i++)
        out[i] = v8_load_halves(places[i] + offset, places[i + 4] + offset);
    v8_transpose(out);
}

static void widen_by_eight(box_lanes *boxes, const float *const matrices[SNW_LANES],
                           const float *const spheres[SNW_LANES]) {
    v8 sphere[4];
    load_transposed(spheres, 0, sphere);
    SNW_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        v8 row[4];
        load_transposed(matrices, 4 * axis, row);
        widen_boxes(boxes, axis, row, sphere);
    }
}

static snw_box bound_one_pose(const snw_matrix *matrices, const snw_sphere *spheres, int32_t count) {
    box_lanes boxes;
    empty_boxes(&boxes);
    const float *lane_matrices[SNW_LANES], *lane_spheres[SNW_LANES];
    int lanes = 0;
    for (int32_t b = 0; b < count; b++) {
        if (spheres[b].radius < 0)
            continue;
        lane_matrices[lanes] = matrices[b].m[0];
        lane_spheres[lanes++] = (const float *)&spheres[b];
        if (lanes == SNW_LANES) {
            widen_by_eight(&boxes, lane_matrices, lane_spheres);
            lanes = 0;
        }
    }
    if (lanes > 0) {
        for (; lanes < SNW_LANES; lanes++) {
            lane_matrices[lanes] = lane_matrices[0];
            lane_spheres[lanes] = lane_spheres[0];
        }
        widen_by_eight(&boxes, lane_matrices, lane_spheres);
    }
    snw_box each[SNW_LANES];
    store_boxes(&boxes, each);
    snw_box box = each[0];
    for (int i = 1; i < SNW_LANES; i++) {
        box.min = (snw_vec3){SNW_MIN(box.min.x, each[i].min.x), SNW_MIN(box.min.y, each[i].min.y),
                             SNW_MIN(box.min.z, each[i].min.z)};
        box.max = (snw_vec3){SNW_MAX(box.max.x, each[i].max.x), SNW_MAX(box.max.y, each[i].max.y),
                             SNW_MAX(box.max.z, each[i].max.z)};
    }
    return box;
}
