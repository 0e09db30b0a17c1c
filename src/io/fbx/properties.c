// An object's properties: a list of records, each with a name, a type, flags and then its numbers.
#include "io/fbx/document.h"

// Real templates have about a hundred properties. Every object searches its own, so a huge one would be quadratic.
enum { LONGEST_TEMPLATE = 512 };

const fbx_record *snw_fbx_property_list(const fbx_record *record) {
    const fbx_record *list = snw_fbx_child(record, "Properties70");
    return list ? list : snw_fbx_child(record, "Properties60");
}

// The last of that name among the first `limit`.
static const fbx_record *find_property(const fbx_record *list, const char *name, int32_t limit) {
    size_t length = strlen(name);
    const fbx_record *last = NULL;
    const fbx_record *entry = snw_fbx_children(list);
    for (int32_t i = 0; entry && i < limit; i++) {
        const fbx_value *value = entry->values;
        bool has_name = entry->value_count > 0 && value->type == FBX_STRING;
        if (has_name && value->size == length && memcmp(value->bytes, name, length) == 0)
            last = entry;
        entry = entry->next;
    }
    return last;
}

const fbx_record *snw_fbx_property(const fbx_object *object, const char *name) {
    const fbx_record *own = find_property(object->properties, name, INT32_MAX);
    return own ? own : find_property(object->defaults, name, LONGEST_TEMPLATE);
}

double snw_fbx_property_value(const fbx_record *property, int32_t component, double fallback) {
    // The name, the type and the flags come first, and from version 7 a second type.
    int32_t first_number = snw_fbx_string(property, 3) ? 4 : 3;
    return snw_fbx_number(property, first_number + component, fallback);
}

double snw_fbx_real(const fbx_object *object, const char *name, double fallback) {
    return snw_fbx_property_value(snw_fbx_property(object, name), 0, fallback);
}

int32_t snw_fbx_integer(const fbx_object *object, const char *name, int32_t fallback) {
    return snw_fbx_to_integer(snw_fbx_real(object, name, fallback));
}

snw_vec3 snw_fbx_vec3(const fbx_object *object, const char *name, float fallback) {
    const fbx_record *property = snw_fbx_property(object, name);
    return snw_vec3_make((float)snw_fbx_property_value(property, 0, fallback),
                         (float)snw_fbx_property_value(property, 1, fallback),
                         (float)snw_fbx_property_value(property, 2, fallback));
}
