// What the readers of a VRM file's extensions share. A model is whole without any of them, so a part that makes no
// sense is left out, with a warning.
#ifndef SNW_IO_GLTF_VRM_H
#define SNW_IO_GLTF_VRM_H

#include "io/gltf/reader.h"
#include "io/scene/avatar.h"

typedef struct vrm_reader {
    gltf_reader *gltf;
    snw_scene_avatar *avatar;
    bool is_version_1;
    gltf_value extensions, vrm;
    int32_t head, eyes[2]; // nodes of the scene, or SNW_NONE
    snw_name_table expression_channels;
} vrm_reader;

// The scene's node for the file's that `reference` names. Only the second allows it to be absent, or -1 as version 0.x
// writes that. Both give SNW_NONE for none.
int32_t snw_vrm_node(vrm_reader *reader, gltf_value reference);
int32_t snw_vrm_optional_node(vrm_reader *reader, gltf_value reference);

// In glTF's axes, from the form of either version.
snw_vec3 snw_vrm_vector(vrm_reader *reader, const gltf_value *object, const char *key, snw_vec3 fallback);

// A number that is not negative.
float snw_vrm_amount(vrm_reader *reader, const gltf_value *object, const char *key, float fallback);

// Ends the reading of a part, and returns whether that is sound. After a fault that is not the file's, none is.
static inline bool snw_vrm_accept(vrm_reader *reader) {
    return !snw_gltf_forgive(reader->gltf) && !reader->gltf->failed && !reader->gltf->import->arena->failed;
}

// The first fails the part if there can be no expression of that name. The second gives SNW_NONE if the arena fails.
void snw_vrm_check_expression(vrm_reader *reader, const gltf_value *place, const char *name);
int32_t snw_vrm_add_expression_channel(vrm_reader *reader, const char *name);

void snw_vrm_read_animation(vrm_reader *reader);
void snw_vrm_read_springs(vrm_reader *reader);
void snw_vrm_read_face(vrm_reader *reader);

#endif
