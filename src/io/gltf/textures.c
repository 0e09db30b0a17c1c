#include "io/gltf/textures.h"

#include <string.h>

int snw_gltf_wrap_code(snw_wrap wrap) {
    static const int codes[] = {[SNW_WRAP_REPEAT] = 10497, [SNW_WRAP_CLAMP] = 33071, [SNW_WRAP_MIRROR] = 33648};
    return codes[wrap];
}

int snw_gltf_filter_code(snw_filter filter, snw_filter mipmap) {
    // Those of the nearest filter. The linear one's is the next number.
    static const int codes[] = {
        [SNW_FILTER_NONE] = 9728, [SNW_FILTER_NEAREST] = 9984, [SNW_FILTER_LINEAR] = 9986, [SNW_FILTER_ANY] = 9986};
    return codes[mipmap] + (filter == SNW_FILTER_LINEAR);
}

static bool names_texture(const char *key, const json_t *value) {
    static const char ending[] = "Texture";
    size_t length = strlen(key);
    bool has_ending = length >= strlen(ending) && strcmp(key + length - strlen(ending), ending) == 0;
    return has_ending && json_is_number(json_object_get(value, "index"));
}

// Jansson's parser bounds the depth.
void snw_gltf_visit_textures(json_t *json, snw_gltf_texture_fn *visit, void *context) {
    for (void *at = json_object_iter(json); at;) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        at = json_object_iter_next(json, at);
        if (!names_texture(key, value)) {
            snw_gltf_visit_textures(value, visit, context);
            continue;
        }
        visit(context, key, value);
        if (json_object_size(value) == 0)
            json_object_del(json, key);
    }
}
