// Compiles the files of shaders/, which the build turns into strings.
#include "render/internal.h"

#include "render_shaders.h"

static bool attach(GLuint program, GLenum stage, const char *const sources[3], snw_error *error) {
    GLuint shader = glCreateShader(stage);
    GLint is_compiled;
    char log[800] = "";
    glShaderSource(shader, 3, sources, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!is_compiled)
        return render_fail(error, SNW_ERROR_UNSUPPORTED, "the driver refuses a shader: ", log);
    return true;
}

static bool link_program(GLuint program, snw_error *error) {
    GLint is_linked;
    char log[800] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        return render_fail(error, SNW_ERROR_UNSUPPORTED, "the driver cannot link the shaders: ", log);
    return true;
}

static void assign_units(GLuint program) {
    static const char *const samplers[] = {
        [UNIT_IMAGE] = "image",       [UNIT_NORMAL_MAP] = "normal_map", [UNIT_GLOW_MAP] = "glow_map",
        [UNIT_SHADOW] = "shadow_map", [UNIT_JOINTS] = "joints",         [UNIT_CHANNELS] = "channels",
        [UNIT_EXTRAS] = "extras"};
    glUseProgram(program);
    for (GLint unit = 0; unit <= UNIT_EXTRAS; unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
}

static bool build(GLuint *program, const char *preamble, const char *vertex, const char *fragment, snw_error *error) {
    static const char *const captured[] = {"world_position", "world_normal"};
    bool is_skinned = vertex == mesh_vertex_glsl;
    const char *const vertex_sources[] = {preamble, is_skinned ? skinning_glsl : "", vertex};
    const char *const fragment_sources[] = {preamble, lighting_glsl, fragment};
    *program = glCreateProgram();
    if (!attach(*program, GL_VERTEX_SHADER, vertex_sources, error))
        return false;
    if (!attach(*program, GL_FRAGMENT_SHADER, fragment_sources, error))
        return false;
    if (fragment == mesh_fragment_glsl) // for render_read_vertices
        glTransformFeedbackVaryings(*program, 2, captured, GL_INTERLEAVED_ATTRIBS);
    if (!link_program(*program, error))
        return false;
    assign_units(*program);
    return true;
}

bool gpu_programs_create(gpu_programs *programs, render_joint_path path, snw_error *error) {
    const char *preamble =
        path == RENDER_JOINTS_STORAGE ? "#version 430 core\n" : "#version 330 core\n#define JOINTS_IN_TEXTURE\n";
    return build(&programs->mesh, preamble, mesh_vertex_glsl, mesh_fragment_glsl, error) &&
           build(&programs->shadow, preamble, mesh_vertex_glsl, shadow_fragment_glsl, error) &&
           build(&programs->ground, preamble, ground_vertex_glsl, ground_fragment_glsl, error) &&
           build(&programs->line, preamble, line_vertex_glsl, line_fragment_glsl, error);
}

bool gpu_pose_shader_create(GLuint *program, snw_error *error) {
    const char *const sources[] = {poses_glsl, "", ""};
    *program = glCreateProgram();
    return attach(*program, GL_COMPUTE_SHADER, sources, error) && link_program(*program, error);
}

void gpu_programs_destroy(gpu_programs *programs) {
    glDeleteProgram(programs->mesh);
    glDeleteProgram(programs->shadow);
    glDeleteProgram(programs->ground);
    glDeleteProgram(programs->line);
}
