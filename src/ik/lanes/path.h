// The matrices of the joints on one path down from a root, kept in the notes. Joints that are asked for one after
// another mostly share their ancestors, which are then multiplied once.

typedef struct path_level {
    snw_lane_points columns[4];
    int32_t joint;
} path_level;

_Static_assert(sizeof(path_level) <= SNW_SCRATCH_PER_LEVEL, "a path fits a pose's scratch");

typedef struct joint_path {
    const snw_lanes *lanes;
    path_level *levels;
    int32_t length; // of the part that is known
    x8 top;         // from model space to the one that the matrices are in
} joint_path;

static void start_path(joint_path *path, const snw_lanes *lanes, const x8 *top) {
    path->lanes = lanes;
    path->levels = (void *)lanes->notes;
    path->length = 0;
    path->top = *top;
}

// For a joint that has been turned.
static LANE_INLINE void cut_path(joint_path *path, int32_t level) {
    path->length = SNW_MIN(path->length, level);
}

// SNW_NONE, at level -1, gives the top.
static void matrix_on_path(joint_path *path, int32_t joint, int32_t level, x8 *out) {
    int32_t known = level;
    for (; known >= 0 && (known >= path->length || path->levels[known].joint != joint); known--) {
        path->levels[known].joint = joint;
        joint = snw_parent_of(path->lanes->skeleton, joint);
    }
    if (known < 0) {
        *out = path->top;
    } else {
        const snw_lane_points *columns = path->levels[known].columns;
        *out = (x8){{p8_load(&columns[0]), p8_load(&columns[1]), p8_load(&columns[2])}, p8_load(&columns[3])};
    }
    for (int32_t next = known + 1; next <= level; next++) {
        path_level *own = &path->levels[next];
        x8 local;
        local_matrix_of(path->lanes, own->joint, &local);
        x8_mul(out, &local, out);
        for (int c = 0; c < 3; c++)
            p8_store(&own->columns[c], out->axes[c]);
        p8_store(&own->columns[3], out->origin);
        path->length = next + 1;
    }
}
