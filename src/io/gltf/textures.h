// What reading and writing a material share: samplers' codes, and the textures that its other JSON names.
#ifndef SNW_IO_GLTF_TEXTURES_H
#define SNW_IO_GLTF_TEXTURES_H

#include "sinew/material.h"

#include <jansson.h>

int snw_gltf_wrap_code(snw_wrap wrap);

// `filter` is nearest or linear. Any mipmap filter is the linear one.
int snw_gltf_filter_code(snw_filter filter, snw_filter mipmap);

// Calls `visit` for each object, at any depth, that has an "index" and whose key ends in "Texture". That is how every
// extension of Khronos's or VRM's names one. An object that `visit` leaves empty is removed.
typedef void snw_gltf_texture_fn(void *context, const char *key, json_t *info);
void snw_gltf_visit_textures(json_t *json, snw_gltf_texture_fn *visit, void *context);

#endif
