// FBX's materials, as nearly as glTF's can state them. FBX has the classic Lambert and Phong, and Maya and 3ds Max each
// add physical ones under property names of their own.
#include "core/geometry.h"
#include "io/fbx/meshes.h"
#include "io/scene/output.h"

// Each list has the properties that may hold one thing, the best first.
static const char *const color_names[] = {"Maya|baseColor",
                                          "Maya|base_color",
                                          "Maya|TEX_color_map",
                                          "3dsMax|Parameters|base_color",
                                          "3dsMax|Parameters|base_color_map",
                                          "3dsMax|main|basecolor",
                                          "3dsMax|main|base_color_map",
                                          "DiffuseColor",
                                          "Diffuse",
                                          NULL};
static const char *const normal_names[] = {"Maya|TEX_normal_map", "Maya|normalCamera", "3dsMax|main|norm_map",
                                           "NormalMap", NULL};
static const char *const occlusion_names[] = {"Maya|TEX_ao_map", "3dsMax|main|ao_map", NULL};
static const char *const emissive_names[] = {
    "Maya|TEX_emissive_map",      "Maya|emissionColor", "3dsMax|Parameters|emit_color_map",
    "3dsMax|main|emit_color_map", "EmissiveColor",      NULL};
static const char *const opacity_names[] = {
    "Maya|opacity",     "3dsMax|Parameters|cutout_map", "3dsMax|main|opacity_map",
    "TransparentColor", "TransparencyFactor",           NULL};
static const char *const metallic_names[] = {"Maya|metalness", "Maya|metallic", "3dsMax|Parameters|metalness",
                                             "3dsMax|main|metalness", NULL};
static const char *const roughness_names[] = {"Maya|specularRoughness", "Maya|roughness", "3dsMax|Parameters|roughness",
                                              "3dsMax|main|roughness", NULL};
static const char *const shininess_names[] = {"ShininessExponent", "Shininess", NULL};

typedef struct material_reader {
    fbx_reader *reader;
    const fbx_mesh *mesh;
    const fbx_object *source;
    snw_material material;
    snw_texture textures[SNW_MAX_TEXTURES];
    const fbx_link *links[SNW_FIRST_OTHER_TEXTURE]; // that those textures came by
} material_reader;

static float unit_range(double value) {
    return (float)fmin(fmax(value, 0), 1);
}

static bool is_texture(const fbx_object *object) {
    return object->kind == FBX_TEXTURE || object->kind == FBX_LAYERED_TEXTURE;
}

static const fbx_link *find_texture(const fbx_object *material, const char *const *names) {
    for (; *names; names++)
        for (const fbx_link *link = material->children.first; link; link = link->next)
            if (is_texture(link->object) && snw_fbx_string_is(link->record, FBX_LINK_PROPERTY, *names))
                return link;
    return NULL;
}

// The first that has a number as that component, as some are only there to hang a texture on. Otherwise NULL.
static const char *find_numbers(const fbx_object *material, const char *const *names, int32_t component) {
    for (; *names; names++)
        if (snw_fbx_property_value(snw_fbx_property(material, *names), component, -1) >= 0)
            return *names;
    return NULL;
}

static int32_t find_uv_set(const fbx_mesh *mesh, const fbx_object *texture) {
    const fbx_record *property = snw_fbx_property(texture, "UVSet");
    for (int32_t i = 0; property && i < mesh->uv_set_count; i++)
        if (snw_fbx_string_is(property, property->value_count - 1, mesh->uv_set_names[i]))
            return i;
    return 0;
}

static snw_wrap read_wrap(const fbx_object *texture, const char *property) {
    return snw_fbx_integer(texture, property, 0) == 1 ? SNW_WRAP_CLAMP : SNW_WRAP_REPEAT;
}

// `texture` may be NULL.
static snw_texture read_texture(const material_reader *from, fbx_object *texture) {
    fbx_reader *reader = from->reader;
    if (texture && texture->kind == FBX_LAYERED_TEXTURE) {
        snw_fbx_unsupported(reader->document, "layered textures", texture->name, "the first layer is used");
        texture = snw_fbx_first_child(texture, FBX_TEXTURE);
    }
    if (!texture || !snw_fbx_spend_on_use(reader->document, texture))
        return (snw_texture){0};
    snw_texture out = {.image = snw_fbx_texture_image(reader, texture) + 1,
                       .uv_set = find_uv_set(from->mesh, texture),
                       .wrap_u = read_wrap(texture, "WrapModeU"),
                       .wrap_v = read_wrap(texture, "WrapModeV")};
    snw_vec3 offset = snw_fbx_vec3(texture, "Translation", 0);
    snw_vec3 scale = snw_fbx_vec3(texture, "Scaling", 1);
    if (!snw_is_usable_vector(offset) || !snw_is_usable_vector(scale) || !snw_is_usable(1 - scale.y - offset.y))
        return out;
    if (!snw_is_zero_vector(snw_fbx_vec3(texture, "Rotation", 0)))
        snw_scene_leave_out(reader->file->import, reader->scene, "the rotation of textures", texture->name);
    out.scale[0] = scale.x;
    out.scale[1] = scale.y;
    out.offset[0] = offset.x;
    out.offset[1] = 1 - scale.y - offset.y; // FBX counts from the bottom
    return out;
}

static bool read_texture_for(material_reader *from, snw_texture_use use, const char *const *names) {
    from->links[use] = find_texture(from->source, names);
    if (from->links[use])
        from->textures[use] = read_texture(from, from->links[use]->object);
    return from->textures[use].image != 0;
}

// Before version 7, textures hang on the node, and each polygon picks one. A part takes that of its first polygon.
static fbx_object *legacy_texture(const fbx_mesh *mesh, int32_t polygon) {
    const fbx_record *element = snw_fbx_child(mesh->geometry->record, "LayerElementTexture");
    const fbx_record *choices = snw_fbx_child(element, "TextureId");
    double first_choice = snw_fbx_number(choices, 0, SNW_NONE);
    int32_t choice = snw_fbx_to_integer(snw_fbx_number(choices, polygon, first_choice));
    int32_t index = 0;
    FBX_EACH(link, mesh->node->object->children, FBX_TEXTURE) {
        if (index == choice)
            return link->object;
        index++;
    }
    return NULL;
}

static void store_color(snw_vec3 color, double factor, float out[3]) {
    out[0] = unit_range(color.x * factor);
    out[1] = unit_range(color.y * factor);
    out[2] = unit_range(color.z * factor);
}

// In FBX a texture replaces a colour, where in glTF the two multiply.
static void read_colors(material_reader *from) {
    const fbx_object *source = from->source;
    snw_material *out = &from->material;
    const char *color = find_numbers(source, color_names, 2);
    if (color && !from->textures[SNW_TEXTURE_COLOR].image)
        store_color(snw_fbx_vec3(source, color, 1), 1, out->color);
    if (read_texture_for(from, SNW_TEXTURE_EMISSIVE, emissive_names))
        store_color(snw_vec3_make(1, 1, 1), 1, out->emissive);
    else
        store_color(snw_fbx_vec3(source, "EmissiveColor", 0), snw_fbx_real(source, "EmissiveFactor", 1), out->emissive);
}

static void read_finish(material_reader *from) {
    const fbx_object *source = from->source;
    snw_material *out = &from->material;
    bool is_from_blender = from->reader->document->is_from_blender;
    const char *metallic = is_from_blender ? "ReflectionFactor" : find_numbers(source, metallic_names, 0);
    const char *roughness = find_numbers(source, roughness_names, 0);
    const char *shininess = find_numbers(source, shininess_names, 0);
    if (metallic)
        out->metallic = unit_range(snw_fbx_real(source, metallic, 0));
    if (roughness)
        out->roughness = unit_range(snw_fbx_real(source, roughness, 1));
    else if (shininess) // the rule by which Blender writes and reads it
        out->roughness = unit_range(1 - sqrt(snw_fbx_real(source, shininess, 0)) / 10);
}

// Exporters disagree about transparency's colour and factor, and many write 1 for an opaque material. "Opacity" is
// their result. glTF takes alpha only from the colour's image, so another image is left to `extras`.
static void read_opacity(material_reader *from) {
    snw_material *out = &from->material;
    double opacity = snw_fbx_real(from->source, "Opacity", 1);
    const fbx_link *link = find_texture(from->source, opacity_names);
    int32_t color_image = from->textures[SNW_TEXTURE_COLOR].image;
    if (link && color_image && read_texture(from, link->object).image == color_image) {
        out->alpha_mode = SNW_ALPHA_MASK;
    } else if (!link && opacity > 0 && opacity < 1) {
        out->alpha_mode = SNW_ALPHA_BLEND;
        out->color[3] = (float)opacity;
    }
}

static bool is_taken(const material_reader *from, const fbx_link *link) {
    for (int32_t i = 0; i < SNW_FIRST_OTHER_TEXTURE; i++)
        if (from->links[i] == link)
            return true;
    return false;
}

// So that it needs no escape in JSON.
static void write_plain_key(snw_output *out, const char *name) {
    for (; *name; name++) {
        bool is_plain = *name >= ' ' && *name <= '~' && *name != '"' && *name != '\\';
        snw_output_bytes(out, is_plain ? name : "_", 1);
    }
}

// The textures that glTF has no place for, such as a specular map, or metalness and roughness in two images.
static void list_other_textures(material_reader *from) {
    fbx_file *file = from->reader->file;
    snw_material *out = &from->material;
    snw_output text = {.arena = file->arena};
    snw_name_table listed = {0};
    for (const fbx_link *link = from->source->children.first; link; link = link->next) {
        if (!is_texture(link->object) || is_taken(from, link) || out->texture_count == SNW_MAX_TEXTURES)
            continue;
        const char *property = snw_fbx_text(file, link->record, FBX_LINK_PROPERTY);
        snw_texture texture = read_texture(from, link->object);
        if (!texture.image || snw_name_table_find(&listed, property) != SNW_NONE)
            continue;
        snw_name_table_add(&listed, file->arena, property, 0);
        snw_output_text(&text, text.size == 0 ? "{\"fbx\":{\"" : ",\"");
        write_plain_key(&text, property);
        snw_output_format(&text, "Texture\":{\"index\":%d}", out->texture_count);
        from->textures[out->texture_count++] = texture;
    }
    if (text.size > 0)
        snw_output_bytes(&text, "}}", sizeof "}}");
    out->extras = (const char *)text.bytes;
}

bool snw_fbx_apply_material(fbx_reader *reader, const fbx_mesh *mesh, const fbx_object *source, int32_t first_polygon,
                            snw_scene_mesh *part) {
    snw_arena *arena = reader->file->arena;
    material_reader from = {.reader = reader, .mesh = mesh, .source = source, .material = snw_plain_material()};
    snw_material *material = &from.material;
    material->texture_count = SNW_FIRST_OTHER_TEXTURE;
    material->is_double_sided =
        snw_fbx_string_is(snw_fbx_child(mesh->node->object->record, "Culling"), 0, "CullingOff");
    if (source)
        read_texture_for(&from, SNW_TEXTURE_COLOR, color_names);
    if (!from.links[SNW_TEXTURE_COLOR])
        from.textures[SNW_TEXTURE_COLOR] = read_texture(&from, legacy_texture(mesh, first_polygon));
    if (source) {
        material->name = source->name;
        read_texture_for(&from, SNW_TEXTURE_NORMAL, normal_names);
        read_texture_for(&from, SNW_TEXTURE_OCCLUSION, occlusion_names);
        read_colors(&from);
        read_finish(&from);
        read_opacity(&from);
        list_other_textures(&from);
    }
    if (!snw_import_decode_name(reader->file->import, &material->name))
        return false;
    material->textures = SNW_COPY(arena, snw_texture, from.textures, material->texture_count);
    part->material = SNW_COPY(arena, snw_material, material, 1);
    return snw_fbx_check_memory(reader->file);
}
