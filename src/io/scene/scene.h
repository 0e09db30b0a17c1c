// The raw scene that every importer fills, in the file's own order, axes and units. One validator checks it, one change
// of basis converts it, and only then does it become a model.
#ifndef SNW_IO_SCENE_H
#define SNW_IO_SCENE_H

#include "core/error.h"
#include "core/memory.h"
#include "core/names.h"
#include "sinew/io.h"
#include "sinew/limits.h"

typedef struct snw_scene_node {
    const char *name;
    int32_t parent; // any other node, earlier or later, or SNW_NONE
    snw_transform rest;
    bool is_viewpoint; // a camera or a light, which does not count toward the rig's extent
    const char *role;  // from the file's own table, as snw_skeleton_desc has it, or NULL
    // These three are as snw_mesh_desc has them, for the meshes on it and under it.
    bool is_hidden;
    int32_t detail;
    int32_t visibility;
    // Only of glTF, for adding clips to the file.
    int32_t file_index;
    int32_t first_channel, channel_count; // the morph weights of its mesh
} snw_scene_node;

typedef struct snw_scene_bind {
    int32_t node;
    snw_matrix inverse_bind;
} snw_scene_bind;

typedef struct snw_scene_morph {
    const char *name;
    int32_t channel;
    int32_t count;
    uint32_t *vertices; // NULL for the first `count`
    snw_vec3 *positions;
    snw_vec3 *normals; // or NULL
} snw_scene_morph;

// One instance of one material's triangles. The change of basis works in place, so no two meshes or tracks may share an
// array that it converts: positions, normals, tangents, indices, binds, morph offsets and track values.
typedef struct snw_scene_mesh {
    const char *name;
    int32_t node;
    // How many places back the mesh is whose vertices it uses, or 0. It is of the same node, and this one has none.
    int32_t shares;
    snw_scene_bind attachment; // moves a mesh without a skin, and any vertex without weights
    snw_scene_bind *binds;     // the skin, which `joints` indexes
    int32_t bind_count;
    int32_t vertex_count;
    snw_vec3 *positions;
    snw_vec3 *normals;               // or NULL
    float *tangents;                 // or NULL
    float *colors;                   // or NULL
    float *uv_sets[SNW_MAX_UV_SETS]; // (0, 0) is the top left
    int32_t uv_set_count;
    int32_t influence_count;
    uint16_t *joints;
    float *weights; // as the file has them; they are normalised later, with a warning
    uint32_t *indices;
    int32_t index_count;
    snw_scene_morph *morphs;
    int32_t morph_count;
    const snw_material *material; // or NULL
    bool is_mirrored;             // by a transform of its own, beneath its node's
    // snw_scene_place_meshes sets these three from the nodes.
    bool is_hidden;
    int32_t detail;
    int32_t visibility;
} snw_scene_mesh;

// A curve as the file has it, under its property's own name. See scene/curves.h.
typedef struct snw_scene_curve {
    snw_clip_curve curve;
    int32_t node; // whose property it is, or SNW_NONE
} snw_scene_curve;

typedef struct snw_scene_clip {
    const char *name;
    snw_track *tracks; // targets are the scene's nodes and channels; keys may lie outside 0..duration
    int32_t track_count;
    float duration;
    float loop_start;
    snw_clip_event *events;
    snw_payload *payloads; // or NULL
    int32_t event_count;
    snw_marker *markers;
    int32_t marker_count;
    snw_scene_curve *raw_curves;
    int32_t raw_curve_count;
    snw_clip_curve *curves; // made from those when the scene is validated
    int32_t curve_count;
} snw_scene_clip;

typedef struct snw_left_out {
    const char *what;
    const char *first_name;
    int64_t count;
} snw_left_out;

typedef struct snw_scene {
    snw_scene_node *nodes;
    int32_t node_count;
    snw_channel *channels; // a morph weight is named "NODE.TARGET"
    int32_t channel_count;
    snw_scene_bind *binds; // those of every skin, whether or not a mesh uses it; optional, as meshes add their own
    int32_t bind_count;
    snw_scene_mesh *meshes;
    int32_t mesh_count;
    snw_scene_clip *clips;
    int32_t clip_count;
    snw_image *images;
    int32_t image_count;
    snw_name_table image_paths;      // kept by snw_import_image_file
    struct snw_scene_avatar *avatar; // or NULL
    snw_left_out *left_out;
    int32_t left_out_count;
    const int32_t *joint_of_node; // once it has been made a rig
    // From the file's space to right-handed Y up: a signed permutation, by rows, and metres per unit. These start as
    // the identity and 1.
    int8_t basis[3][3];
    double unit;
} snw_scene;

// One file that is being read.
typedef struct snw_import {
    struct snw_loader *loader; // what it shares with the other files of the load
    snw_arena *arena;          // owns the scene and all temporary data, and has a memory limit
    const snw_load_desc *desc; // never NULL
    const char *name;          // the file, as messages call it
    const char *path;          // NULL for a load from memory
    const uint8_t *bytes;      // these outlive the scene, and are not terminated
    size_t size;
    snw_error *error; // never NULL
    bool is_rig;      // another file names this one as its rig
    bool is_decoded;
    bool has_warned_of_encoding;
} snw_import;

// Fail with "NAME: MESSAGE" or "NAME:LINE: MESSAGE", and return false. A line of 0 is left out.
bool snw_import_fail(snw_import *import, snw_status status, const char *format, ...) SNW_PRINTF(3, 4);
bool snw_import_fail_at(snw_import *import, int64_t line, snw_status status, const char *format, ...) SNW_PRINTF(4, 5);

// Fails after the arena has returned NULL, as out of memory or as past the memory limit.
bool snw_import_fail_memory(snw_import *import);

// Puts the file's name in front of the error that a runtime call has left, and returns false. Unless `kind` is NULL,
// the name is followed by one such as `mesh "Body"`.
bool snw_import_blame(snw_import *import, const char *kind, const char *name);

// Fails now if work that is about to begin would pass the memory limit, so that a refusal is quick.
bool snw_import_has_room(snw_import *import, uint64_t bytes);

// Counts memory that comes from outside the arena against the limit, and fails if it is past that.
bool snw_import_charge(snw_import *import, uint64_t bytes);

void snw_import_warn(snw_import *import, const char *format, ...) SNW_PRINTF(2, 3);
void snw_import_progress(snw_import *import, const char *stage, float fraction);

// Replaces `bytes` and `size` with terminated UTF-8 that has no byte order mark and ends lines with '\n'. All text
// comes through here, and load/decode.c says how its encoding is chosen. A second call does nothing.
bool snw_import_decode_text(snw_import *import);

// The same, for a reader that takes no length, from which a NUL would hide all that follows it. NULL on failure.
const char *snw_import_string(snw_import *import);

// The same for one name in a binary file. NULL becomes "".
bool snw_import_decode_name(snw_import *import, const char **name);

// Adds an image that the file refers to by path, and returns its index. One that cannot be read is a warning, and gives
// SNW_NONE. Check `arena->failed` afterwards.
int32_t snw_import_image_file(snw_import *import, snw_scene *scene, const char *reference);

// Each format can tell its files by their content, and read one into an empty scene.
bool snw_is_gltf(const uint8_t *bytes, size_t size);
bool snw_read_gltf(snw_import *import, snw_scene *scene);
bool snw_is_fbx(const uint8_t *bytes, size_t size);
bool snw_read_fbx(snw_import *import, snw_scene *scene);
bool snw_is_bvh(const uint8_t *bytes, size_t size);
bool snw_is_surely_bvh(const uint8_t *bytes, size_t size); // even if its notice begins as another format does
bool snw_read_bvh(snw_import *import, snw_scene *scene);

// Notes something that the file has and the model will lack. `what` must outlive the scene, and `name` says where it
// is.
void snw_scene_leave_out(snw_import *import, snw_scene *scene, const char *what, const char *name);
bool snw_scene_warn_of_left_out(snw_import *import, const snw_scene *scene);

// Checks every count, index and number of a scene, and makes its names valid text.
bool snw_scene_validate(snw_import *import, snw_scene *scene);

// Replaces the broken numbers among the shading attributes of a mesh that is otherwise valid, with a warning.
bool snw_scene_mend_shading(snw_import *import, snw_scene_mesh *mesh);

// Gives a valid scene's meshes what they inherit from their nodes, and drops the hidden ones unless the load wants
// them.
bool snw_scene_place_meshes(snw_import *import, snw_scene *scene);

// Makes a model without clips from a valid, converted scene, and turns its tracks' targets from nodes into joints.
snw_model *snw_scene_make_rig(snw_import *import, snw_scene *scene);

#endif
