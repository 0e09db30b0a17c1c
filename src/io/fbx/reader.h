// The steps that turn a document into a scene, and what they hand to one another.
#ifndef SNW_IO_FBX_READER_H
#define SNW_IO_FBX_READER_H

#include "io/fbx/curves.h"

// A value of up to three numbers that takes may animate.
typedef struct fbx_property {
    snw_vec3 rest;
    struct fbx_binding *bindings; // those of the current take, lowest layer first
    bool is_ever_uneven;          // some take may give its three numbers different values
} fbx_property;

// By the numbers of a layer's BlendMode. The lowest layer always replaces.
typedef enum fbx_blend { FBX_ADD, FBX_REPLACE, FBX_MIX } fbx_blend;

typedef struct fbx_layer {
    fbx_blend blend;
    bool composes_rotation, composes_scale; // else each number blends by itself
    double percent;
    fbx_curve *percent_curve; // or NULL
} fbx_layer;

// What one layer does to one property.
typedef struct fbx_binding {
    fbx_property *property;
    const fbx_layer *layer;
    fbx_curve *curves[3]; // or NULL for the constant
    double constants[3];
    struct fbx_binding *next;
} fbx_binding;

typedef struct fbx_take {
    const char *name;
    const fbx_record *record;
    double start, stop;
    fbx_binding *bindings; // lowest layer first
    int32_t binding_count;
} fbx_take;

typedef enum fbx_node_property {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_NODE_PROPERTY_COUNT,
} fbx_node_property;

enum { FBX_ROTATION_ORDER_COUNT = 6 };

// How a node inherits its parent's scale, by the numbers of its InheritType. See nodes.c.
typedef enum fbx_inherit { FBX_SCALE_BY_AXIS = 0, FBX_WHOLE_MATRIX = 1, FBX_SKIP_PARENT_SCALE = 2 } fbx_inherit;

typedef struct fbx_node {
    fbx_object *object;
    struct fbx_node *parent;
    int32_t index; // in the scene
    fbx_property properties[FBX_NODE_PROPERTY_COUNT];
    int32_t rotation_order;
    bool uses_rotation_space; // whether its order, pre-rotation and post-rotation apply
    bool is_ordered;          // it has its place in the reader's `nodes`
    fbx_inherit inherit;
    struct fbx_node *scale_source; // the ancestor whose net scale multiplies this node's, or NULL
    bool is_scale_undone;          // some child does not inherit its whole matrix
    int32_t helper;                // the scene node that undoes an uneven scale for such children, or SNW_NONE
    fbx_property net_scale;        // its own scale times its scale source's net scale
    const fbx_record *bind_pose;   // its entry in a bind pose, or NULL
    snw_name_table legacy_shapes;  // before version 7, from a shape's name to its target
} fbx_node;

// One shape of a blend channel. It has full weight when the channel is at `peak`, and none at `below` and `above`.
typedef struct fbx_morph_target {
    fbx_property *percent;
    float below, peak, above;
    bool is_lowest, is_highest; // of the channel's shapes, among which the mesh's own counts
    bool is_second_lowest, is_second_highest;
} fbx_morph_target;

// A take animates a property of a node that moves nothing. It may be a user's; see user_curves.c.
typedef struct fbx_other_link {
    int32_t take;
    const fbx_layer *layer;
    const fbx_node *node;
    const fbx_object *curve_node; // NULL before version 7
    const fbx_record *record;     // the link, or before version 7 the Channel
} fbx_other_link;

typedef struct fbx_reader {
    fbx_file *file;
    fbx_document *document;
    snw_scene *scene;
    fbx_node **nodes; // parents first
    int32_t node_count;
    fbx_morph_target *morph_targets; // one for each channel of the scene
    int32_t morph_target_count;
    fbx_take *takes;
    int32_t take_count;
    fbx_other_link *other_links; // in order of take, and then of layer
    int32_t other_link_count;
    snw_name_table videos; // from a path to the object that embeds that file
} fbx_reader;

// nodes.c. Placing them needs the takes, which decide where helpers go.
bool snw_fbx_read_nodes(fbx_reader *reader);
bool snw_fbx_place_nodes(fbx_reader *reader);
extern const char *const snw_fbx_node_property_names[FBX_NODE_PROPERTY_COUNT];

// transforms.c. A node's transform under its parent in the scene: in the current take, or at rest if there is none.
snw_vec3 snw_fbx_translation(const fbx_node *node, double time);
snw_quat snw_fbx_rotation(const fbx_node *node, double time);
snw_vec3 snw_fbx_scale(const fbx_node *node, double time);
snw_vec3 snw_fbx_net_scale(const fbx_node *node, double time);
snw_vec3 snw_fbx_helper_scale(const fbx_node *node, double time);
bool snw_fbx_has_pivots(const fbx_node *node);
bool snw_fbx_is_under_helper(const fbx_node *node);
snw_matrix snw_fbx_geometry_matrix(const fbx_node *node);

// layers.c. A property's value, with the current take's layers blended.
snw_vec3 snw_fbx_blend_vector(const fbx_property *property, double time);
snw_vec3 snw_fbx_blend_scale(const fbx_property *property, double time);
snw_quat snw_fbx_blend_rotation(const fbx_property *property, int32_t order, double time);
snw_quat snw_fbx_euler(const double degrees[3], int32_t order);

// meshes.c and shapes.c
bool snw_fbx_read_meshes(fbx_reader *reader);
float snw_fbx_morph_weight(const fbx_morph_target *target, double time);

// takes.c and clips.c
bool snw_fbx_read_takes(fbx_reader *reader);
bool snw_fbx_bake_clips(fbx_reader *reader);

#endif
