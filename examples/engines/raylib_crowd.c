// raylib_crowd FILE: draws a crowd of a character with raylib, in one instanced draw for each mesh.
//
// raylib's own skinning takes one character for each draw. Here the whole joint buffer is a texture of floats, with a
// row for each instance and three texels for each matrix, which OpenGL 3.3 can read anywhere.
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>

enum { SIDE = 15, CROWD = SIDE * SIDE };

static const char vertex_shader[] =
    "#version 330\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec4 binds;\n"
    "layout(location = 4) in vec4 weights;\n"
    "uniform sampler2D joints;\n"
    "uniform mat4 mvp;\n"
    "uniform int side;\n"
    "uniform float spacing;\n"
    "out vec2 image_uv;\n"
    "out float light;\n"
    "vec4 row(float bind, int r) { return texelFetch(joints, ivec2(3 * int(bind) + r, gl_InstanceID), 0); }\n"
    "mat3x4 joint(float bind) { return mat3x4(row(bind, 0), row(bind, 1), row(bind, 2)); }\n"
    "void main() {\n"
    "    mat3x4 skin = joint(binds.x) * weights.x + joint(binds.y) * weights.y +\n"
    "                  joint(binds.z) * weights.z + joint(binds.w) * weights.w;\n"
    // The crowd stands on a grid, in units of its spacing. A game would read each instance's own matrix here.
    "    vec3 place = vec3(gl_InstanceID % side - side / 2, 0, gl_InstanceID / side - side / 2);\n"
    "    gl_Position = mvp * vec4(vec4(position, 1) * skin / spacing + place, 1);\n"
    "    light = 0.65 + 0.35 * dot(normalize(vec4(normal, 0) * skin), vec3(0.36, 0.8, 0.48));\n"
    "    image_uv = uv;\n"
    "}\n";

static const char fragment_shader[] =
    "#version 330\n"
    "in vec2 image_uv;\n"
    "in float light;\n"
    "uniform sampler2D texture0;\n"
    "uniform vec4 color;\n"
    "out vec4 pixel;\n"
    "void main() { pixel = vec4(texture(texture0, image_uv).rgb * pow(color.rgb, vec3(1 / 2.2)) * light, 1); }\n";

typedef struct part {
    unsigned vertices, texture;
} part;

// Three vertices for each triangle, since raylib's indices have only 16 bits.
static unsigned upload_mesh(const snw_mesh *mesh) {
    int size = snw_mesh_data(mesh)->index_count * (int)sizeof(snw_vertex);
    snw_vertex *vertices = MemAlloc((unsigned)size);
    snw_mesh_interleave(mesh, true, vertices);
    unsigned array = rlLoadVertexArray();
    rlEnableVertexArray(array);
    rlLoadVertexBuffer(vertices, size, false);
    const int float_counts[] = {3, 3, 2, 4, 4};
    int offset = 0;
    for (unsigned attribute = 0; attribute < 5; attribute++) {
        rlSetVertexAttribute(attribute, float_counts[attribute], RL_FLOAT, false, sizeof(snw_vertex), offset);
        rlEnableVertexAttribute(attribute);
        offset += float_counts[attribute] * (int)sizeof(float);
    }
    MemFree(vertices);
    return array;
}

// raylib reads JPEG only if it was built with SUPPORT_FILEFORMAT_JPG. A mesh with no texture is white.
static unsigned upload_image(const snw_image *file) {
    Image image = {0};
    if (file)
        image = LoadImageFromMemory(TextIsEqual(snw_image_type(file), "image/png") ? ".png" : ".jpg", file->bytes,
                                    (int)file->size);
    unsigned texture = image.data ? LoadTextureFromImage(image).id : rlGetTextureIdDefault();
    UnloadImage(image);
    return texture;
}

static void draw_crowd(Shader shader, unsigned joints, const snw_model_desc *model, const part *parts) {
    SetShaderValueMatrix(shader, GetShaderLocation(shader, "mvp"),
                         MatrixMultiply(rlGetMatrixModelview(), rlGetMatrixProjection()));
    rlDisableBackfaceCulling(); // a cape may be a single sheet
    rlActiveTextureSlot(1);
    rlEnableTexture(joints);
    rlActiveTextureSlot(0);
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[i]);
        SetShaderValue(shader, GetShaderLocation(shader, "color"), mesh->color, SHADER_UNIFORM_VEC4);
        rlEnableTexture(parts[i].texture);
        rlEnableVertexArray(parts[i].vertices);
        if (snw_mesh_is_visible(model->meshes[i], NULL)) // at rest, as one draw serves the whole crowd
            rlDrawVertexArrayInstanced(0, mesh->index_count, CROWD);
    }
}

int main(int argc, char **argv) {
    snw_error error = {.message = "usage: raylib_crowd FILE"};
    snw_graph *graph = argc == 2 ? snw_graph_load(argv[1], NULL, &error) : NULL;
    snw_world *world = graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD), &error) : NULL;
    if (!world || snw_world_register(world, graph, CROWD, &error) != SNW_OK)
        TraceLog(LOG_FATAL, "%s", error.message);
    const snw_graph_info *info = snw_graph_data(graph);
    const snw_model_desc *model = snw_model_data(info->model);
    if (model->mesh_count == 0)
        TraceLog(LOG_FATAL, "this file has no mesh to draw");
    for (int32_t i = 0; i < CROWD; i++) { // a bare model has a state for each clip
        snw_instance one = snw_spawn(world, graph, NULL);
        snw_play(world, one, i % info->state_count, 0);
        snw_seek(world, one, SNW_ALL_LAYERS, 0.37f * (float)i);
    }
    const snw_layout *layout = snw_world_layout(world);
    snw_matrix *matrices = MemAlloc((unsigned)(layout->matrix_count * sizeof *matrices));

    InitWindow(1280, 720, "sinew");
    SetTargetFPS(60);
    Shader shader = LoadShaderFromMemory(vertex_shader, fragment_shader);
    float spacing = (info->bounds.max.y - info->bounds.min.y) / 3;
    SetShaderValue(shader, GetShaderLocation(shader, "spacing"), &spacing, SHADER_UNIFORM_FLOAT);
    SetShaderValue(shader, GetShaderLocation(shader, "side"), &(int){SIDE}, SHADER_UNIFORM_INT);
    SetShaderValue(shader, GetShaderLocation(shader, "joints"), &(int){1}, SHADER_UNIFORM_INT);
    int row_texels = 3 * layout->ranges[0].matrix_stride;
    unsigned joints = rlLoadTexture(NULL, row_texels, CROWD, PIXELFORMAT_UNCOMPRESSED_R32G32B32A32, 1);
    part *parts = MemAlloc((unsigned)((size_t)model->mesh_count * sizeof *parts));
    for (int32_t i = 0; i < model->mesh_count; i++) {
        int32_t texture = snw_mesh_data(model->meshes[i])->texture;
        parts[i] = (part){upload_mesh(model->meshes[i]), upload_image(texture ? &model->images[texture - 1] : NULL)};
    }

    Camera camera = {.position = {0, 3, 11}, .target = {0, 0, 3}, .up = {0, 1, 0}, .fovy = 50};
    while (!WindowShouldClose()) {
        snw_world_update(world, GetFrameTime());
        snw_world_evaluate(world, matrices, (size_t)layout->matrix_count);
        rlUpdateTexture(joints, 0, 0, row_texels, CROWD, PIXELFORMAT_UNCOMPRESSED_R32G32B32A32, matrices);
        BeginDrawing();
        ClearBackground(RAYWHITE);
        BeginMode3D(camera);
        draw_crowd(shader, joints, model, parts);
        DrawGrid(SIDE + 1, 1);
        EndMode3D();
        EndDrawing();
    }
    CloseWindow(); // the system takes back the rest
    return 0;
}
