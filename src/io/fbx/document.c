// From records to objects. The Objects section is a flat list. All structure, from the node hierarchy to which curve
// moves which property, is in the Connections section, where each record links a child to a parent by their
// identifiers:
//
//     C: "OO", child, parent              an object to an object
//     C: "OP", child, parent, "Property"  an object to a property of one
#include "io/fbx/document.h"

#include <stdlib.h>

typedef struct fbx_identity {
    uint64_t id;
    int32_t object;
} fbx_identity;

static const struct {
    const char *record, *subclass, *template_name;
} kinds[FBX_KIND_COUNT] = {
    [FBX_MODEL] = {"Model", NULL, "FbxNode"},
    [FBX_MESH] = {"Geometry", "Mesh", NULL},
    [FBX_SHAPE] = {"Geometry", "Shape", NULL},
    [FBX_SKIN] = {"Deformer", "Skin", NULL},
    [FBX_CLUSTER] = {"Deformer", "Cluster", NULL},
    [FBX_BIND_POSE] = {"Pose", "BindPose", NULL},
    [FBX_BLEND_SHAPE] = {"Deformer", "BlendShape", NULL},
    [FBX_BLEND_CHANNEL] = {"Deformer", "BlendShapeChannel", NULL},
    [FBX_MATERIAL] = {"Material", NULL, "FbxSurface"},
    [FBX_TEXTURE] = {"Texture", NULL, NULL},
    [FBX_LAYERED_TEXTURE] = {"LayeredTexture", NULL, NULL},
    [FBX_VIDEO] = {"Video", NULL, NULL},
    [FBX_STACK] = {"AnimationStack", NULL, NULL},
    [FBX_LAYER] = {"AnimationLayer", NULL, "FbxAnimLayer"},
    [FBX_CURVE_NODE] = {"AnimationCurveNode", NULL, NULL},
    [FBX_CURVE] = {"AnimationCurve", NULL, NULL},
};

const fbx_link *snw_fbx_next(const fbx_link *link, fbx_kind kind) {
    while (link && link->object->kind != kind)
        link = link->next;
    return link;
}

fbx_object *snw_fbx_first_child(const fbx_object *object, fbx_kind kind) {
    const fbx_link *link = snw_fbx_next(object->children.first, kind);
    return link ? link->object : NULL;
}

static int32_t name_index(const fbx_document *document) {
    return snw_fbx_is_legacy(document->file) ? 0 : 1;
}

bool snw_fbx_subclass_is(const fbx_document *document, const fbx_object *object, const char *subclass) {
    return snw_fbx_string_is(object->record, name_index(document) + 1, subclass);
}

void snw_fbx_unsupported(fbx_document *document, const char *feature, const char *object, const char *outcome) {
    if (snw_name_table_find(&document->warned, feature) != SNW_NONE)
        return;
    if (snw_name_table_add(&document->warned, document->file->arena, feature, 0))
        snw_import_warn(document->file->import, "%s are not supported (first on \"%s\"); %s", feature, object, outcome);
}

bool snw_fbx_spend(fbx_document *document, int64_t steps) {
    SNW_ASSERT(steps >= 0);
    document->steps += steps;
    if (document->steps > SNW_MAX_FBX_STEPS)
        return snw_fbx_fail_limit(document->file, NULL,
                                  "its takes, polygons and instances need more than %lld steps to expand",
                                  (long long)SNW_MAX_FBX_STEPS);
    return true;
}

bool snw_fbx_spend_on_use(fbx_document *document, const fbx_object *object) {
    enum { SEARCHES_PER_USE = 16 };
    return !object || snw_fbx_spend(document, SEARCHES_PER_USE * object->search_cost);
}

static int64_t count_children(const fbx_record *parent) {
    int64_t count = 0;
    for (const fbx_record *record = snw_fbx_children(parent); record; record = record->next)
        count++;
    return count;
}

// A name, as versions before 7 have, is hashed to a number.
static bool read_id(const fbx_record *record, int32_t index, uint64_t *id) {
    if (index >= record->value_count)
        return false;
    const fbx_value *value = &record->values[index];
    if (snw_fbx_is_array(value->type))
        return false;
    *id = value->type == FBX_STRING ? snw_hash(SNW_HASH_SEED, value->bytes, value->size) : (uint64_t)value->integer;
    return true;
}

static int compare_identities(const void *left, const void *right) {
    const fbx_identity *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return a->object - b->object;
}

fbx_object *snw_fbx_find_object(const fbx_document *document, const fbx_record *record, int32_t index) {
    uint64_t id;
    // Zero is the scene's root, and the identity of objects that have none.
    if (!read_id(record, index, &id) || id == 0)
        return NULL;
    int32_t low = 0, high = document->object_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (document->identities[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < document->object_count && document->identities[low].id == id;
    return found ? &document->objects[document->identities[low].object] : NULL;
}

static const fbx_record *find_template(fbx_file *file, fbx_kind kind) {
    const fbx_record *definitions = snw_fbx_child(&file->root, "Definitions");
    if (!definitions || !kinds[kind].template_name)
        return NULL;
    for (const fbx_record *type = definitions->child; type; type = type->next) {
        const fbx_record *template = snw_fbx_child(type, "PropertyTemplate");
        // Old writers put a K before the template's name.
        if (snw_fbx_string_is(type, 0, kinds[kind].record) &&
            strstr(snw_fbx_text(file, template, 0), kinds[kind].template_name))
            return snw_fbx_property_list(template);
    }
    return NULL;
}

static fbx_kind classify(const fbx_document *document, const fbx_object *object) {
    for (int32_t kind = FBX_MODEL; kind < FBX_KIND_COUNT; kind++)
        if (snw_fbx_is(object->record, kinds[kind].record) &&
            (!kinds[kind].subclass || snw_fbx_subclass_is(document, object, kinds[kind].subclass)))
            return (fbx_kind)kind;
    return FBX_OTHER;
}

static void warn_of_object(fbx_document *document, const fbx_object *object) {
    if (snw_fbx_is(object->record, "Constraint") && !snw_fbx_subclass_is(document, object, "Character"))
        snw_fbx_unsupported(document, "constraints", object->name, "bake them to keys before exporting");
    if (snw_fbx_subclass_is(document, object, "VertexCacheDeformer"))
        snw_fbx_unsupported(document, "vertex caches", object->name, "the mesh keeps its stored shape");
    static const char *const surfaces[] = {"NurbsSurface", "Nurb", "TrimNurbsSurface", "Patch"};
    for (int32_t i = 0; i < SNW_COUNT_OF(surfaces); i++)
        if (snw_fbx_subclass_is(document, object, surfaces[i]))
            snw_fbx_unsupported(document, "NURBS and patch surfaces", object->name, "convert them to polygons");
}

static void warn_of_shared_identities(fbx_document *document) {
    for (int32_t i = 1; i < document->object_count; i++) {
        const fbx_identity *identity = &document->identities[i];
        const fbx_object *object = &document->objects[identity->object];
        if (identity->id == identity[-1].id && object->kind == FBX_MODEL)
            snw_fbx_unsupported(document, "nodes that share an identifier", object->name,
                                "connections and takes go to the first");
    }
}

static bool read_objects(fbx_document *document, const fbx_record *list) {
    fbx_file *file = document->file;
    size_t count = (size_t)count_children(list);
    if (count > INT32_MAX)
        return snw_fbx_fail_limit(file, list, "there are %zu objects", count);
    document->objects = SNW_NEW(file->arena, fbx_object, count);
    document->identities = SNW_NEW(file->arena, fbx_identity, count);
    if (!document->objects || !document->identities)
        return snw_fbx_fail_memory(file);
    const fbx_record *templates[FBX_KIND_COUNT];
    for (int32_t kind = 0; kind < FBX_KIND_COUNT; kind++)
        templates[kind] = find_template(file, (fbx_kind)kind);
    for (const fbx_record *record = list->child; record; record = record->next) {
        fbx_identity *identity = &document->identities[document->object_count];
        identity->object = document->object_count++;
        read_id(record, 0, &identity->id);
        fbx_object *object = &document->objects[identity->object];
        object->record = record;
        object->name = snw_fbx_name(file, record, name_index(document));
        object->kind = classify(document, object);
        object->properties = snw_fbx_property_list(record);
        object->defaults = templates[object->kind];
        object->search_cost = count_children(record) + count_children(object->properties);
        if (object->kind == FBX_OTHER || object->kind == FBX_MODEL)
            warn_of_object(document, object);
    }
    qsort(document->identities, count, sizeof(fbx_identity), compare_identities);
    warn_of_shared_identities(document);
    return true;
}

static void append_link(fbx_links *links, fbx_link *link) {
    if (links->last)
        links->last->next = link;
    else
        links->first = link;
    links->last = link;
}

static void warn_of_driven_property(fbx_document *document, const fbx_record *record) {
    const fbx_object *driven = snw_fbx_find_object(document, record, 3);
    bool moves = snw_fbx_string_is(record, 4, "Lcl Translation") || snw_fbx_string_is(record, 4, "Lcl Rotation") ||
                 snw_fbx_string_is(record, 4, "Lcl Scaling");
    if (driven && driven->kind == FBX_MODEL && moves)
        snw_fbx_unsupported(document, "properties driven by other properties", driven->name, "bake them to keys");
}

static bool read_connections(fbx_document *document, const fbx_record *list) {
    for (const fbx_record *record = snw_fbx_children(list); record; record = record->next) {
        if (snw_fbx_string_is(record, 0, "PP"))
            warn_of_driven_property(document, record);
        if (!snw_fbx_string_is(record, 0, "OO") && !snw_fbx_string_is(record, 0, "OP"))
            continue;
        fbx_object *child = snw_fbx_find_object(document, record, 1);
        fbx_object *parent = snw_fbx_find_object(document, record, 2);
        if (!child || !parent)
            continue;
        fbx_link *ends = SNW_NEW(document->file->arena, fbx_link, 2);
        if (!ends)
            return snw_fbx_fail_memory(document->file);
        ends[0] = (fbx_link){.object = child, .record = record};
        ends[1] = (fbx_link){.object = parent, .record = record};
        append_link(&parent->children, &ends[0]);
        append_link(&child->parents, &ends[1]);
        parent->search_cost++;
    }
    return true;
}

// Text has no end mark, so a missing section is the only sign of a cut between two of them.
static const char *missing_section(const fbx_file *file) {
    if (file->is_binary)
        return NULL;
    if (!snw_fbx_child(&file->root, "Connections"))
        return "Connections";
    bool has_ending = snw_fbx_child(&file->root, "Takes") || snw_fbx_child(&file->root, "Version5");
    if (snw_fbx_is_legacy(file) && !has_ending)
        return "Takes";
    return NULL;
}

bool snw_fbx_read_document(fbx_file *file, fbx_document *document) {
    document->file = file;
    const fbx_record *objects = snw_fbx_child(&file->root, "Objects");
    const fbx_record *connections = snw_fbx_child(&file->root, "Connections");
    const char *missing = objects ? missing_section(file) : "Objects";
    if (missing)
        return snw_fbx_fail(file, NULL, "there is no %s section; the file may be cut short", missing);
    snw_fbx_read_settings(document, objects);
    return read_objects(document, objects) && read_connections(document, connections);
}
