// What the records mean: objects with properties, the links between them, and the file's settings.
#ifndef SNW_IO_FBX_DOCUMENT_H
#define SNW_IO_FBX_DOCUMENT_H

#include "core/names.h"
#include "io/fbx/records.h"

typedef enum fbx_kind {
    FBX_OTHER,
    FBX_MODEL,
    FBX_MESH,
    FBX_SHAPE,
    FBX_SKIN,
    FBX_CLUSTER,
    FBX_BIND_POSE,
    FBX_BLEND_SHAPE,
    FBX_BLEND_CHANNEL,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_LAYERED_TEXTURE,
    FBX_VIDEO,
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_KIND_COUNT,
} fbx_kind;

// One end of a connection, seen from the other.
typedef struct fbx_link {
    struct fbx_object *object;
    const fbx_record *record; // its value FBX_LINK_PROPERTY names the parent's property, if there is one
    struct fbx_link *next;
} fbx_link;

enum { FBX_LINK_PROPERTY = 3 };

typedef struct fbx_links {
    fbx_link *first, *last;
} fbx_links;

typedef struct fbx_object {
    const fbx_record *record;
    const fbx_record *properties, *defaults; // either may be NULL
    const char *name;
    fbx_links children, parents; // in the file's order
    fbx_kind kind;
    int64_t search_cost; // its records, properties and links, which bound the cost of a search in it

    // What has been made of the object so far, by kind.
    struct fbx_node *node;
    struct fbx_curve *curve;
    struct fbx_property *weight;
    int32_t image;
    bool image_is_known;
} fbx_object;

typedef struct fbx_document {
    fbx_file *file;
    fbx_object *objects;
    struct fbx_identity *identities; // sorted
    int32_t object_count;
    fbx_object settings;
    double ticks_per_second, frame_rate;
    bool is_from_blender;
    snw_name_table warned; // of these features; see snw_fbx_unsupported
    int64_t steps;         // see snw_fbx_spend
} fbx_document;

bool snw_fbx_read_document(fbx_file *file, fbx_document *document);

// settings.c. Finds the global settings, the frame rate and the unit of time, which version 6 keeps among `objects`.
void snw_fbx_read_settings(fbx_document *document, const fbx_record *objects);

// Gives the scene the file's axes and unit of length.
bool snw_fbx_read_space(const fbx_document *document, snw_scene *scene);

// The object that a value names: by number, or before version 7 by name. NULL if there is none.
fbx_object *snw_fbx_find_object(const fbx_document *document, const fbx_record *record, int32_t index);

// The first link to an object of `kind`, from `link` on, or NULL.
const fbx_link *snw_fbx_next(const fbx_link *link, fbx_kind kind);
fbx_object *snw_fbx_first_child(const fbx_object *object, fbx_kind kind);
#define FBX_EACH(link, links, kind) \
    for (const fbx_link *link = snw_fbx_next((links).first, kind); link; link = snw_fbx_next(link->next, kind))

// Whether an object is of a subclass, such as "LimbNode".
bool snw_fbx_subclass_is(const fbx_document *document, const fbx_object *object, const char *subclass);

// properties.c. The child that holds a record's properties, or NULL.
const fbx_record *snw_fbx_property_list(const fbx_record *record);

// The object's own property, else its template's, else NULL.
const fbx_record *snw_fbx_property(const fbx_object *object, const char *name);
double snw_fbx_property_value(const fbx_record *property, int32_t component, double fallback);
double snw_fbx_real(const fbx_object *object, const char *name, double fallback);
int32_t snw_fbx_integer(const fbx_object *object, const char *name, int32_t fallback);
snw_vec3 snw_fbx_vec3(const fbx_object *object, const char *name, float fallback);

// Warns once for each `feature`, a string that outlives the document, and names the first object that has it.
void snw_fbx_unsupported(fbx_document *document, const char *feature, const char *object, const char *outcome);

// Objects can be shared, so a small file can ask for much work. This counts it, and fails past the limit.
bool snw_fbx_spend(fbx_document *document, int64_t steps);

// Counts the searches that one more use of an object takes. NULL costs nothing.
bool snw_fbx_spend_on_use(fbx_document *document, const fbx_object *object);

#endif
