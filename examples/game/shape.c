#include "game/shape.h"

enum { MOST_SHAPES = 4, MOST_JOINTS = 32 };

static bool has_room(shape *s, int32_t vertices) {
    s->overflowed |= s->vertex_count + vertices > SHAPE_MOST_VERTICES;
    return !s->overflowed;
}

static void add_vertex(shape *s, snw_vec3 position, const shape_ring *skin) {
    int32_t v = s->vertex_count++;
    s->positions[v] = position;
    s->binds[v][0] = (uint16_t)skin->joint;
    s->binds[v][1] = (uint16_t)skin->other;
    s->weights[v][0] = 1 - skin->share;
    s->weights[v][1] = skin->share;
}

static void add_triangle(shape *s, int32_t a, int32_t b, int32_t c) {
    s->indices[s->index_count++] = (uint32_t)a;
    s->indices[s->index_count++] = (uint32_t)b;
    s->indices[s->index_count++] = (uint32_t)c;
}

void shape_add_corners(shape *s, const snw_vec3 corners[8]) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int f = 0; f < 6 && has_room(s, 4); f++) {
        int32_t first = s->vertex_count;
        for (int i = 0; i < 4; i++)
            add_vertex(s, corners[faces[f][i]], &(shape_ring){0});
        add_triangle(s, first, first + 1, first + 2);
        add_triangle(s, first, first + 2, first + 3);
    }
}

void shape_add_box(shape *s, snw_vec3 centre, snw_vec3 half) {
    snw_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = snw_vec3_add(
            centre, snw_vec3_make(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z));
    shape_add_corners(s, corners);
}

void shape_add_tube(shape *s, const snw_matrix *frame, const shape_ring *rings, int32_t ring_count, int32_t sides) {
    int32_t first = s->vertex_count, last = first + (ring_count - 1) * sides, caps = last + sides;
    if (!has_room(s, ring_count * sides + 2))
        return;
    for (int32_t v = 0; v < ring_count * sides; v++) {
        const shape_ring *r = &rings[v / sides];
        float angle = 2 * SNW_PI * (float)(v % sides) / (float)sides;
        snw_vec3 point = {r->half_width * snw_cos(angle), r->half_height * snw_sin(angle), r->along};
        add_vertex(s, snw_matrix_point(frame, point), r);
    }
    add_vertex(s, snw_matrix_point(frame, snw_vec3_make(0, 0, rings->along)), rings);
    add_vertex(s, snw_matrix_point(frame, snw_vec3_make(0, 0, rings[ring_count - 1].along)), &rings[ring_count - 1]);
    for (int32_t v = first; v < last; v++) {
        int32_t side = (v - first) % sides, next = v - side + (side + 1) % sides;
        add_triangle(s, v, next, next + sides);
        add_triangle(s, v, next + sides, v + sides);
        if (v < first + sides)
            add_triangle(s, caps, next, v);
        if (v >= last - sides)
            add_triangle(s, caps + 1, v + sides, next + sides);
    }
}

void shape_add_sphere(shape *s, float radius) {
    shape_ring rings[11];
    for (int32_t i = 0; i < COUNT_OF(rings); i++) {
        float angle = SNW_PI * ((float)i + 0.5f) / COUNT_OF(rings), width = radius * snw_sin(angle);
        rings[i] = (shape_ring){.along = -radius * snw_cos(angle), .half_width = width, .half_height = width};
    }
    snw_matrix frame = snw_matrix_identity();
    shape_add_tube(s, &frame, rings, COUNT_OF(rings), 20);
}

static snw_mesh_desc describe(const shape *s, const snw_skeleton *skeleton) {
    return (snw_mesh_desc){.size = sizeof(snw_mesh_desc),
                           .skeleton = skeleton,
                           .vertex_count = s->vertex_count,
                           .positions = s->positions,
                           .influence_count = 2,
                           .binds = (const uint16_t *)s->binds,
                           .weights = (const float *)s->weights,
                           .indices = s->indices,
                           .index_count = s->index_count,
                           .color = {s->color.x, s->color.y, s->color.z, 1}};
}

// The first skeleton gives the binds, and the second has the radii that the meshes add to them.
static snw_skeleton *make_skeleton(const shape *shapes, int32_t shape_count, snw_skeleton_desc desc, snw_error *error) {
    snw_bind binds[MOST_JOINTS];
    snw_skeleton *bare = snw_skeleton_create(&desc, error);
    bool is_measured = bare != NULL;
    for (int32_t j = 0; bare && j < desc.joint_count; j++)
        binds[j] = snw_skeleton_data(bare)->binds[j];
    snw_skeleton_destroy(bare);
    for (int32_t i = 0; is_measured && i < shape_count; i++) {
        snw_mesh_desc mesh = describe(&shapes[i], NULL);
        is_measured = shapes[i].overflowed ? game_fail(error, SNW_ERROR_LIMIT, "a shape has too many vertices") != NULL
                                           : snw_mesh_measure(&mesh, binds, desc.joint_count, error) == SNW_OK;
    }
    desc.binds = binds;
    desc.bind_count = desc.joint_count;
    return is_measured ? snw_skeleton_create(&desc, error) : NULL;
}

snw_model *shape_model(const shape *shapes, int32_t shape_count, const snw_joint *joints, int32_t joint_count,
                       snw_error *error) {
    if (shape_count > MOST_SHAPES || joint_count > MOST_JOINTS)
        return game_fail(error, SNW_ERROR_LIMIT, "a model has too many shapes or joints");
    snw_skeleton *skeleton = make_skeleton(
        shapes, shape_count, *SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = joint_count), error);
    snw_mesh *meshes[MOST_SHAPES];
    int32_t made = 0;
    for (; skeleton && made < shape_count; made++) {
        snw_mesh_desc mesh = describe(&shapes[made], skeleton);
        if (!(meshes[made] = snw_mesh_create(&mesh, error)))
            break;
    }
    snw_model *model = skeleton && made == shape_count
                           ? snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton,
                                                       .meshes = (const snw_mesh *const *)meshes, .mesh_count = made),
                                              error)
                           : NULL;
    while (made > 0)
        snw_mesh_destroy(meshes[--made]);
    snw_skeleton_destroy(skeleton);
    return model;
}

snw_instance shape_spawn(snw_world *world, const shape *shapes, int32_t shape_count, snw_error *error) {
    snw_model *model =
        shape_model(shapes, shape_count, &(snw_joint){"Root", SNW_NONE, snw_transform_identity()}, 1, error);
    snw_graph *graph = model ? snw_graph_from_model(model, NULL, error) : NULL;
    snw_instance instance = graph && snw_world_register(world, graph, 1, error) == SNW_OK
                                ? snw_spawn(world, graph, error)
                                : (snw_instance){0};
    snw_graph_destroy(graph);
    snw_model_destroy(model);
    return instance;
}
