// Expressions and look-at. Each expression becomes a channel, under the name that VRM 1.0 gives it.
#include "io/gltf/vrm.h"

#include <string.h>

typedef struct vrm_preset {
    const char *name, *old_name;
    snw_expression_kind kind;
} vrm_preset;

// The first four are in the order of a look-at's channels.
static const vrm_preset vrm_presets[] = {
    {"lookLeft", "lookleft", SNW_EXPRESSION_LOOK},
    {"lookRight", "lookright", SNW_EXPRESSION_LOOK},
    {"lookUp", "lookup", SNW_EXPRESSION_LOOK},
    {"lookDown", "lookdown", SNW_EXPRESSION_LOOK},
    {"blink", "blink", SNW_EXPRESSION_BLINK},
    {"blinkLeft", "blink_l", SNW_EXPRESSION_BLINK},
    {"blinkRight", "blink_r", SNW_EXPRESSION_BLINK},
    {"aa", "a", SNW_EXPRESSION_MOUTH},
    {"ih", "i", SNW_EXPRESSION_MOUTH},
    {"ou", "u", SNW_EXPRESSION_MOUTH},
    {"ee", "e", SNW_EXPRESSION_MOUTH},
    {"oh", "o", SNW_EXPRESSION_MOUTH},
    {"happy", "joy", SNW_EXPRESSION_OTHER},
    {"angry", "angry", SNW_EXPRESSION_OTHER},
    {"sad", "sorrow", SNW_EXPRESSION_OTHER},
    {"relaxed", "fun", SNW_EXPRESSION_OTHER},
    {"neutral", "neutral", SNW_EXPRESSION_OTHER},
};

typedef struct face_reader {
    vrm_reader *vrm;
    gltf_reader *gltf;
    snw_arena *arena;
    int32_t morph_count; // in all the expressions
    // For version 0.x, which names meshes: the file's first node with each mesh, and the next with each node's.
    int32_t *first_users, *next_users;
} face_reader;

static void link_mesh_users(face_reader *r) {
    const gltf_reader *gltf = r->gltf;
    for (int32_t i = 0; i < snw_gltf_length(&gltf->meshes); i++)
        r->first_users[i] = SNW_NONE;
    for (int32_t i = snw_gltf_length(&gltf->nodes) - 1; i >= 0; i--) {
        if (gltf->scene_nodes[i] == SNW_NONE || gltf->scene->nodes[gltf->scene_nodes[i]].channel_count == 0)
            continue;
        // It has morphs, so its mesh has been followed.
        int32_t mesh = (int32_t)json_number_value(json_object_get(snw_gltf_item(&gltf->nodes, i).json, "mesh"));
        r->next_users[i] = r->first_users[mesh];
        r->first_users[mesh] = i;
    }
}

static void add_expression_morph(face_reader *r, const gltf_value *bind, int32_t node, float weight,
                                 snw_expression *expression) {
    int32_t index = snw_gltf_integer(r->gltf, bind, "index", GLTF_REQUIRED, INT32_MAX);
    if (r->gltf->failed)
        return;
    const snw_scene_node *owner = &r->gltf->scene->nodes[node];
    if (index >= owner->channel_count) {
        snw_gltf_fail(r->gltf, bind, SNW_ERROR_DATA, "it names morph %d, but \"%s\" has %d", index, owner->name,
                      owner->channel_count);
        return;
    }
    if (r->morph_count == SNW_MAX_CHANNELS) {
        snw_gltf_fail(r->gltf, bind, SNW_ERROR_LIMIT, "the expressions drive more than %d morphs", SNW_MAX_CHANNELS);
        return;
    }
    r->morph_count++;
    snw_expression_morph *morph = SNW_PUSH(r->arena, snw_expression_morph, expression->morphs, expression->morph_count);
    if (morph)
        *morph = (snw_expression_morph){.channel = owner->first_channel + index, .weight = weight};
}

static void read_morph_bind(face_reader *r, const gltf_value *bind, snw_expression *expression) {
    float weight = 0;
    snw_gltf_floats(r->gltf, bind, "weight", &weight, GLTF_LONE_NUMBER);
    if (r->vrm->is_version_1) {
        add_expression_morph(r, bind, snw_vrm_node(r->vrm, snw_gltf_member(bind, "node")), weight, expression);
        return;
    }
    const float percent = 100;
    int32_t mesh = snw_gltf_follow(r->gltf, snw_gltf_member(bind, "mesh"), &r->gltf->meshes).index;
    if (mesh == SNW_NONE)
        return;
    if (r->first_users[mesh] == SNW_NONE)
        snw_gltf_fail(r->gltf, bind, SNW_ERROR_DATA, "its mesh has no morphs, or is not in the scene");
    for (int32_t user = r->first_users[mesh]; user != SNW_NONE && !r->gltf->failed && !r->arena->failed;
         user = r->next_users[user])
        add_expression_morph(r, bind, r->gltf->scene_nodes[user], weight / percent, expression);
}

static snw_override read_override(face_reader *r, const gltf_value *item, const char *key) {
    const char *word = snw_gltf_string(r->gltf, item, key, "none");
    if (strcmp(word, "block") == 0)
        return SNW_OVERRIDE_BLOCK;
    if (strcmp(word, "blend") == 0)
        return SNW_OVERRIDE_BLEND;
    gltf_value place = snw_gltf_member(item, key);
    if (strcmp(word, "none") != 0)
        snw_gltf_fail(r->gltf, &place, SNW_ERROR_DATA, "must be \"none\", \"block\" or \"blend\"");
    return SNW_OVERRIDE_NONE;
}

static bool changes_materials(const gltf_value *item) {
    static const char *const keys[] = {"materialValues", "materialColorBinds", "textureTransformBinds"};
    for (int32_t i = 0; i < SNW_COUNT_OF(keys); i++)
        if (json_array_size(json_object_get(item->json, keys[i])) > 0)
            return true;
    return false;
}

static snw_expression_kind kind_of_expression(const char *name) {
    for (int32_t i = 0; i < SNW_COUNT_OF(vrm_presets); i++)
        if (strcmp(name, vrm_presets[i].name) == 0)
            return vrm_presets[i].kind;
    return SNW_EXPRESSION_OTHER;
}

static void read_expression(face_reader *r, const gltf_value *item, const char *name) {
    snw_expression expression = {.kind = kind_of_expression(name),
                                 .is_binary = json_is_true(json_object_get(item->json, "isBinary"))};
    expression.overrides[SNW_EXPRESSION_MOUTH] = read_override(r, item, "overrideMouth");
    expression.overrides[SNW_EXPRESSION_BLINK] = read_override(r, item, "overrideBlink");
    expression.overrides[SNW_EXPRESSION_LOOK] = read_override(r, item, "overrideLookAt");
    gltf_value binds = snw_gltf_array(r->gltf, item, r->vrm->is_version_1 ? "morphTargetBinds" : "binds");
    snw_vrm_check_expression(r->vrm, item, name);
    if (!snw_vrm_accept(r->vrm))
        return;
    for (int32_t i = 0; i < snw_gltf_length(&binds); i++) {
        gltf_value bind = snw_gltf_item(&binds, i);
        read_morph_bind(r, &bind, &expression);
        snw_vrm_accept(r->vrm);
    }

    snw_scene_avatar *avatar = r->vrm->avatar;
    expression.channel = snw_vrm_add_expression_channel(r->vrm, name);
    snw_expression *added = SNW_PUSH(r->arena, snw_expression, avatar->expressions, avatar->expression_count);
    if (added)
        *added = expression;
    if (changes_materials(item))
        snw_scene_leave_out(r->gltf->import, r->gltf->scene, "what expressions do to materials", name);
}

static void read_named_expressions(face_reader *r, const gltf_value *all, const char *key) {
    gltf_value table = snw_gltf_member(all, key);
    json_t *json = (json_t *)table.json;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        gltf_value item = snw_gltf_member(&table, json_object_iter_key(at));
        read_expression(r, &item, item.key);
    }
}

static const char *name_blend_shape(face_reader *r, const gltf_value *group) {
    const char *preset = snw_gltf_string(r->gltf, group, "presetName", "");
    for (int32_t i = 0; i < SNW_COUNT_OF(vrm_presets); i++)
        if (strcmp(preset, vrm_presets[i].old_name) == 0)
            return vrm_presets[i].name;
    return snw_gltf_string(r->gltf, group, "name", "");
}

static void read_blend_shapes(face_reader *r) {
    gltf_value master = snw_gltf_member(&r->vrm->vrm, "blendShapeMaster");
    gltf_value groups = snw_gltf_array(r->gltf, &master, "blendShapeGroups");
    r->first_users = snw_gltf_allocate(r->gltf, (size_t)snw_gltf_length(&r->gltf->meshes), sizeof(int32_t));
    r->next_users = snw_gltf_allocate(r->gltf, (size_t)snw_gltf_length(&r->gltf->nodes), sizeof(int32_t));
    if (!snw_vrm_accept(r->vrm))
        return;
    link_mesh_users(r);
    for (int32_t i = 0; i < snw_gltf_length(&groups); i++) {
        gltf_value group = snw_gltf_item(&groups, i);
        read_expression(r, &group, name_blend_shape(r, &group));
    }
}

// Each key is a time, a value, and the slopes before and after it.
static bool is_straight_curve(const json_t *curve) {
    enum { TIME, VALUE, SLOPE_BEFORE, SLOPE_AFTER, KEY_SIZE };
    const double rounding = 1e-3;
    size_t count = json_array_size(curve) / KEY_SIZE;
    for (size_t k = 0; k < count; k++) {
        double key[KEY_SIZE];
        for (size_t i = 0; i < KEY_SIZE; i++)
            key[i] = json_number_value(json_array_get(curve, k * KEY_SIZE + i));
        bool bends_before = k > 0 && fabs(key[SLOPE_BEFORE] - 1) > rounding;
        bool bends_after = k + 1 < count && fabs(key[SLOPE_AFTER] - 1) > rounding;
        if (bends_before || bends_after || fabs(key[VALUE] - key[TIME]) > rounding)
            return false;
    }
    return true;
}

// The curve that version 0.x may give is taken as a straight line, as it is when a file is brought up to 1.0.
static snw_look_range read_look_range(vrm_reader *reader, const gltf_value *look, const char *side, bool turns_eyes) {
    const float degree = SNW_PI / 180, usual_input = 90, usual_turn = 10;
    bool is_version_1 = reader->is_version_1;
    char key[32];
    snw_format(key, sizeof key, "%s%s", is_version_1 ? "rangeMap" : "lookAt", side);
    gltf_value range = snw_gltf_member(look, key);
    if (!is_straight_curve(snw_gltf_member(&range, "curve").json))
        snw_scene_leave_out(reader->gltf->import, reader->gltf->scene, "the bends in the look-at's curves", key);
    float input = snw_vrm_amount(reader, &range, is_version_1 ? "inputMaxValue" : "xRange", usual_input);
    float output = snw_vrm_amount(reader, &range, is_version_1 ? "outputScale" : "yRange", turns_eyes ? usual_turn : 1);
    return (snw_look_range){.input = input * degree, .output = turns_eyes ? output * degree : output};
}

static void read_look_at(face_reader *r) {
    vrm_reader *vrm = r->vrm;
    bool is_version_1 = vrm->is_version_1;
    gltf_value item = snw_gltf_member(&vrm->vrm, is_version_1 ? "lookAt" : "firstPerson");
    if (!item.json || vrm->head == SNW_NONE)
        return;
    const char *type = snw_gltf_string(r->gltf, &item, is_version_1 ? "type" : "lookAtTypeName", "");
    bool turns_eyes = strcmp(type, is_version_1 ? "expression" : "BlendShape") != 0;
    const snw_vec3 usual_offset = {0, 0.06f, 0};
    snw_look_at look = {.head = vrm->head, .front = {0, 0, is_version_1 ? 1.0f : -1.0f}};
    look.offset =
        snw_vrm_vector(vrm, &item, is_version_1 ? "offsetFromHeadBone" : "firstPersonBoneOffset", usual_offset);
    look.inner = read_look_range(vrm, &item, "HorizontalInner", turns_eyes);
    look.outer = read_look_range(vrm, &item, "HorizontalOuter", turns_eyes);
    look.up = read_look_range(vrm, &item, "VerticalUp", turns_eyes);
    look.down = read_look_range(vrm, &item, "VerticalDown", turns_eyes);
    for (int32_t i = 0; i < SNW_COUNT_OF(look.eyes); i++)
        look.eyes[i] = turns_eyes ? vrm->eyes[i] : SNW_NONE;
    for (int32_t i = 0; i < SNW_COUNT_OF(look.channels); i++)
        look.channels[i] = turns_eyes ? SNW_NONE : snw_name_table_find(&vrm->expression_channels, vrm_presets[i].name);
    if (snw_vrm_accept(vrm))
        vrm->avatar->look_at = SNW_COPY(r->arena, snw_look_at, &look, 1);
}

void snw_vrm_read_face(vrm_reader *reader) {
    face_reader r = {.vrm = reader, .gltf = reader->gltf, .arena = reader->gltf->import->arena};
    if (reader->is_version_1) {
        gltf_value all = snw_gltf_member(&reader->vrm, "expressions");
        read_named_expressions(&r, &all, "preset");
        read_named_expressions(&r, &all, "custom");
    } else {
        read_blend_shapes(&r);
    }
    read_look_at(&r);
}
