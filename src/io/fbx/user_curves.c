// Animated user properties become the clips' curves. This comes after all the motion has been baked, and has bindings
// of its own, so nothing in a user property can change a take's span or stop a file from loading.
//
// Exporters key much that no one has animated, such as Maya's lockInfluenceWeights on every joint. Those are flags and
// whole numbers that never change. A real number that is keyed and constant is kept, as it may well be meant: a foot's
// IK may be on for all of a clip.
#include "io/fbx/bake.h"

#include "io/fbx/takes.h"
#include "io/scene/curves.h"

typedef struct user_property {
    const char *name;
    const fbx_node *node;
    fbx_property value;
    bool is_real;
    bool ever_varies; // in some take
} user_property;

// What one layer of a take does to a user property.
typedef struct user_binding {
    fbx_binding binding;
    int32_t property; // or SNW_NONE if the link is to something else
    bool is_broken;
} user_binding;

typedef struct user_reader {
    fbx_baker *baker;
    fbx_file *file;
    user_property *properties;
    int32_t property_count;
    snw_name_table *tables; // for each node of the scene, from a name to its property
} user_reader;

static bool has_type(const fbx_record *entry, const char *const *types, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (snw_fbx_string_is(entry, 1, types[i]))
            return true;
    return false;
}

// Its flags are its last string before the numbers, such as "A+U".
static bool is_users(const fbx_record *entry) {
    const fbx_value *flags = snw_fbx_string(entry, snw_fbx_string(entry, 3) ? 3 : 2);
    return flags && flags->size > 0 && memchr(flags->bytes, 'U', flags->size);
}

// False if the arena fails.
static bool declare_property(user_reader *users, const fbx_node *node, const fbx_record *entry) {
    static const char *const reals[] = {"Number", "Double", "double", "Float", "float", "Real"};
    static const char *const wholes[] = {"Bool", "bool", "Integer", "int", "Short", "Enum", "enum"};
    if (!is_users(entry))
        return true;
    bool is_real = has_type(entry, reals, SNW_COUNT_OF(reals));
    if (!is_real && !has_type(entry, wholes, SNW_COUNT_OF(wholes)))
        return true;
    user_property *property = SNW_PUSH(users->file->arena, user_property, users->properties, users->property_count);
    if (!property)
        return false;
    *property = (user_property){.name = snw_fbx_text(users->file, entry, 0),
                                .node = node,
                                .value.rest.x = (float)snw_fbx_property_value(entry, 0, 0),
                                .is_real = is_real};
    return snw_name_table_add(&users->tables[node->index], users->file->arena, property->name,
                              users->property_count - 1);
}

static bool declare_properties(user_reader *users) {
    const fbx_reader *reader = users->baker->reader;
    users->tables = SNW_NEW(users->file->arena, snw_name_table, reader->scene->node_count);
    if (!users->tables)
        return snw_fbx_fail_memory(users->file);
    for (int32_t i = 0; i < reader->node_count; i++) {
        const fbx_node *node = reader->nodes[i];
        for (const fbx_record *entry = snw_fbx_children(node->object->properties); entry; entry = entry->next)
            if (!declare_property(users, node, entry))
                return snw_fbx_fail_memory(users->file);
    }
    return true;
}

// A property of one number has one curve, whose link is named after the property. So "d|Y" is no second component here.
static bool read_keys(fbx_document *document, const fbx_other_link *link, fbx_curve **out) {
    if (!link->curve_node)
        return snw_fbx_read_legacy_curve(document, link->record, link->node->object->name, out);
    if (!snw_fbx_spend(document, link->curve_node->search_cost))
        return false;
    fbx_object *object = snw_fbx_first_child(link->curve_node, FBX_CURVE);
    if (object && !object->curve && !snw_fbx_read_curve(document, object->record, &object->curve))
        return false;
    *out = object ? object->curve : NULL;
    return true;
}

// A layer without keys for the property still has a value for it.
static double unkeyed_value(const fbx_other_link *link, double rest) {
    if (!link->curve_node)
        return snw_fbx_number(snw_fbx_child(link->record, "Default"), 0, rest);
    const fbx_record *entry = snw_fbx_children(link->curve_node->properties);
    while (entry && entry->next && snw_fbx_string_is(entry, 0, "d")) // the compound that holds the components
        entry = entry->next;
    return snw_fbx_property_value(entry, 0, rest);
}

static bool bind_link(user_reader *users, const fbx_other_link *link, user_binding *out) {
    fbx_reader *reader = users->baker->reader;
    const snw_name_table *table = &users->tables[link->node->index];
    out->property = SNW_NONE;
    if (table->count == 0)
        return true;
    const char *name = snw_fbx_text(users->file, link->record, link->curve_node ? FBX_LINK_PROPERTY : 0);
    int32_t index = snw_name_table_find(table, name);
    if (index == SNW_NONE)
        return true;
    user_property *property = &users->properties[index];
    fbx_curve *curve = NULL;
    bool is_broken = !read_keys(reader->document, link, &curve);
    if (is_broken && !snw_import_drop_curve(users->file->import, &reader->scene->clips[link->take], name))
        return false;
    property->ever_varies |= curve && curve->varies;
    *out = (user_binding){.property = index,
                          .is_broken = is_broken,
                          .binding = {.property = &property->value,
                                      .layer = link->layer,
                                      .curves = {curve},
                                      .constants = {unkeyed_value(link, property->value.rest.x)}}};
    return true;
}

static fbx_sample sample_number(const void *property, double time) {
    return (fbx_sample){{snw_fbx_blend_vector(property, time).x, 0, 0, 0}};
}

// The largest size of the property's keys, or -1 if it has none.
static float largest_key(const fbx_property *property) {
    float size = -1;
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next) {
        const fbx_curve *curve = binding->curves[0];
        if (!curve)
            continue;
        int32_t count = curve->varies ? curve->key_count : 1;
        for (int32_t k = 0; k < count; k++)
            size = fmaxf(size, fabsf(curve->keys[k].value));
    }
    return size;
}

// Baking gives a key on every frame. This drops those that a straight line passes through, and returns how many are
// left. `low` and `high` bound the slopes from the last kept key that come near enough to all that were dropped since.
static int32_t drop_needless_keys(snw_curve_key *keys, int32_t count, double slack) {
    int32_t kept = 1;
    double low = -INFINITY, high = INFINITY;
    for (int32_t k = 1; k < count; k++) {
        snw_curve_key from = keys[kept - 1];
        if (k + 1 < count && from.time < keys[k].time && keys[k].time < keys[k + 1].time) {
            double run = (double)keys[k].time - from.time;
            double rise = (double)keys[k].value - from.value;
            low = fmax(low, (rise - slack) / run);
            high = fmin(high, (rise + slack) / run);
            double slope = ((double)keys[k + 1].value - from.value) / ((double)keys[k + 1].time - from.time);
            if (slope >= low && slope <= high)
                continue;
        }
        keys[kept++] = keys[k];
        low = -INFINITY;
        high = INFINITY;
    }
    return kept;
}

static bool bake_property(user_reader *users, const user_property *property, snw_scene_clip *clip) {
    const double rounding = 1e-6;
    fbx_baker *baker = users->baker;
    snw_import *import = users->file->import;
    if (!property->is_real && !property->ever_varies)
        return true;
    if (!snw_fbx_spend(baker->reader->document, 0)) // so that no work is done past the limit
        return snw_import_drop_curve(import, clip, property->name);
    float size = largest_key(&property->value);
    if (size < 0)
        return true;
    baker->channel_tolerance = snw_curve_tolerance(size);
    snw_track track;
    snw_scene_curve curve = {.node = property->node->index, .curve.name = property->name};
    if (!snw_fbx_add_input(baker, &property->value) ||
        !snw_fbx_bake(baker, SNW_TRACK_CHANNEL, sample_number, &property->value, &track)) {
        snw_fbx_clear_track(baker);
        return snw_import_drop_curve(import, clip, property->name);
    }
    if (track.key_count == 1 && track.values[0] == 0) // which is what a clip without the curve gives
        return true;
    if (!snw_import_decode_name(import, &curve.curve.name))
        return snw_import_drop_curve(import, clip, property->name);
    if (!snw_curve_from_track(import, &track, &curve.curve))
        return false;
    curve.curve.key_count =
        drop_needless_keys((snw_curve_key *)curve.curve.keys, curve.curve.key_count, size * rounding);
    return snw_scene_add_curve(import, clip, curve);
}

static bool bake_take_curves(user_reader *users, int32_t take, user_binding *bindings, int32_t count) {
    fbx_reader *reader = users->baker->reader;
    snw_fbx_return_to_take(users->baker, &reader->takes[take]);
    // Backward, so that each property's list has its lowest layer first.
    for (int32_t i = count - 1; i >= 0; i--) {
        if (bindings[i].property == SNW_NONE)
            continue;
        fbx_binding *binding = &bindings[i].binding;
        binding->next = binding->property->bindings;
        binding->property->bindings = binding;
    }
    for (int32_t i = 0; i < count; i++)
        if (bindings[i].is_broken) // the other layers would mean nothing without it
            bindings[i].binding.property->bindings = NULL;
    for (int32_t i = 0; i < count; i++) {
        if (bindings[i].property == SNW_NONE)
            continue;
        user_property *property = &users->properties[bindings[i].property];
        if (property->value.bindings && !bake_property(users, property, &reader->scene->clips[take]))
            return false;
        property->value.bindings = NULL;
    }
    return true;
}

bool snw_fbx_bake_user_curves(fbx_baker *baker) {
    const fbx_reader *reader = baker->reader;
    const fbx_other_link *links = reader->other_links;
    int32_t count = reader->other_link_count;
    if (count == 0)
        return true;
    user_reader users = {.baker = baker, .file = reader->file};
    user_binding *bindings = SNW_NEW(users.file->arena, user_binding, count);
    if (!bindings)
        return snw_fbx_fail_memory(users.file);
    if (!declare_properties(&users))
        return false;
    for (int32_t i = 0; i < count; i++)
        if (!bind_link(&users, &links[i], &bindings[i]))
            return false;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && links[end].take == links[first].take)
            end++;
        if (!bake_take_curves(&users, links[first].take, bindings + first, end - first))
            return false;
    }
    return true;
}
