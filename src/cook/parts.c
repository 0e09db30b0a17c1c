// A model with another's meshes added. rebind.c moves their vertices.
#include "sinew/parts.h"

#include "asset/model.h"
#include "asset/skeleton.h"
#include "cook/rebind.h"
#include "core/error.h"
#include "core/names.h"
#include "sinew/limits.h"

#include <string.h>

typedef struct dresser {
    snw_arena arena;
    snw_part_desc desc;
    const snw_model_desc *rig, *part;
    snw_rebinder rebinder;
    snw_name_table channels; // the rig's, by the names of its morphs
    const snw_mesh **made;   // for each mesh of the part, or NULL
    int32_t *new_image;      // for each image of the part, as a texture names it; 0 until one needs it
    snw_image *images;
    int32_t image_count;
    snw_error *error;
} dresser;

static bool mark_named(const snw_model_desc *model, const char *name, const char *whose, bool *is_marked,
                       snw_error *error) {
    snw_suggestion suggestion = {.wanted = snw_name_or_empty(name)};
    bool is_found = false;
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = &model->meshes[i]->data;
        bool fits = *suggestion.wanted &&
                    (strcmp(mesh->name, suggestion.wanted) == 0 || strcmp(mesh->node, suggestion.wanted) == 0);
        is_marked[i] |= fits;
        is_found |= fits;
    }
    if (is_found)
        return true;
    for (int32_t i = 0; i < model->mesh_count; i++) {
        snw_suggestion_offer(&suggestion, model->meshes[i]->data.node);
        snw_suggestion_offer(&suggestion, model->meshes[i]->data.name);
    }
    return snw_fail(error, SNW_ERROR_DATA, "the %s has no mesh \"%s\"%s", whose, suggestion.wanted,
                    snw_suggestion_text(&suggestion));
}

// For each mesh, whether the list names it. NULL on failure.
static bool *mark_meshes(dresser *d, const snw_model_desc *model, const char *const *names, int32_t count,
                         const char *whose) {
    bool *is_marked = SNW_NEW(&d->arena, bool, model->mesh_count);
    if (!is_marked) {
        snw_set_memory_error(d->error);
        return NULL;
    }
    for (int32_t i = 0; i < count; i++)
        if (!mark_named(model, names[i], whose, is_marked, d->error))
            return NULL;
    return is_marked;
}

static void index_morph_names(dresser *d) {
    for (int32_t i = 0; i < d->rig->mesh_count; i++) {
        const snw_mesh_desc *mesh = &d->rig->meshes[i]->data;
        for (int32_t m = 0; m < mesh->morph_count; m++)
            snw_name_table_add(&d->channels, &d->arena, mesh->morphs[m].name, mesh->morphs[m].channel);
    }
}

static int32_t find_rig_channel(const dresser *d, int32_t channel) {
    return snw_skeleton_find_channel(d->rig->skeleton, d->part->skeleton->data.channels[channel].name);
}

// A beard's "Smile" follows the face's. `mesh->morphs` is the rebinder's own copy.
static void match_morphs(dresser *d, snw_mesh_desc *mesh) {
    snw_morph *morphs = (snw_morph *)mesh->morphs;
    const char *first_lost = NULL;
    int32_t count = mesh->morph_count;
    mesh->morph_count = 0;
    for (int32_t m = 0; m < count; m++) {
        snw_morph morph = morphs[m];
        morph.channel = find_rig_channel(d, morph.channel);
        if (morph.channel == SNW_NONE)
            morph.channel = snw_name_table_find(&d->channels, morph.name);
        if (morph.channel != SNW_NONE)
            morphs[mesh->morph_count++] = morph;
        else if (!first_lost)
            first_lost = morph.name;
    }
    if (first_lost)
        snw_report_format(
            d->desc.report, SNW_WARNING,
            "mesh \"%s\": %d morphs are left out, as the rig has none of their names; the first is \"%s\"", mesh->name,
            count - mesh->morph_count, first_lost);
}

// Only the images that the part needs come along. `textures` is room for the material's.
static snw_material renumber_images(dresser *d, snw_material material, snw_texture *textures) {
    for (int32_t i = 0; i < material.texture_count; i++) {
        textures[i] = material.textures[i];
        if (!textures[i].image)
            continue;
        int32_t old = textures[i].image - 1;
        if (!d->new_image[old]) {
            d->images[d->image_count++] = d->part->images[old];
            d->new_image[old] = d->image_count;
        }
        textures[i].image = d->new_image[old];
    }
    material.textures = textures;
    return material;
}

static bool make_part_mesh(dresser *d, int32_t index) {
    const snw_mesh *source = d->part->meshes[index];
    snw_texture textures[SNW_MAX_TEXTURES];
    snw_material material = renumber_images(d, *source->data.material, textures);
    int32_t owner = snw_find_earlier_mesh(d->part->meshes, index, source->data.shares);
    snw_mesh_desc mesh = source->data;
    mesh.size = sizeof mesh;
    mesh.allocator = d->desc.allocator;
    mesh.skeleton = d->rig->skeleton;
    mesh.material = &material;
    mesh.shares = owner != SNW_NONE ? d->made[owner] : NULL;
    if (mesh.visibility)
        mesh.visibility = find_rig_channel(d, mesh.visibility - 1) + 1;
    if (d->desc.mesh_count > 0) // it was asked for by name
        mesh.is_hidden = false;
    if (!mesh.shares) {
        if (!snw_rebind_vertices(&d->rebinder, source, &mesh)) {
            snw_error_prefix(d->error, "mesh \"%s\"", mesh.name);
            return false;
        }
        match_morphs(d, &mesh);
    }
    d->made[index] = snw_mesh_create(&mesh, d->error);
    return d->made[index] != NULL;
}

static snw_model *dress(dresser *d, const snw_model *rig) {
    const bool *is_replaced = mark_meshes(d, d->rig, d->desc.replaces, d->desc.replaced_count, "rig");
    const bool *is_chosen = is_replaced ? mark_meshes(d, d->part, d->desc.meshes, d->desc.mesh_count, "part") : NULL;
    if (!is_chosen || !snw_rebinder_start(&d->rebinder, d->part->skeleton, d->rig->skeleton, &d->arena, d->error))
        return NULL;
    size_t most_images = (size_t)d->rig->image_count + (size_t)d->part->image_count;
    const snw_mesh **meshes =
        SNW_NEW(&d->arena, const snw_mesh *, (size_t)d->rig->mesh_count + (size_t)d->part->mesh_count);
    bool *is_lent = SNW_NEW(&d->arena, bool, most_images);
    d->images = SNW_NEW(&d->arena, snw_image, most_images);
    d->new_image = SNW_NEW(&d->arena, int32_t, d->part->image_count);
    d->made = SNW_NEW(&d->arena, const snw_mesh *, d->part->mesh_count);
    index_morph_names(d);
    if (d->arena.failed) {
        snw_set_memory_error(d->error);
        return NULL;
    }
    for (; d->image_count < d->rig->image_count; d->image_count++) {
        d->images[d->image_count] = d->rig->images[d->image_count];
        is_lent[d->image_count] = true;
    }
    snw_model_desc contents = *d->rig;
    contents.size = sizeof contents;
    contents.allocator = d->desc.allocator;
    contents.meshes = meshes;
    contents.mesh_count = 0;
    for (int32_t i = 0; i < d->rig->mesh_count; i++)
        if (!is_replaced[i])
            meshes[contents.mesh_count++] = d->rig->meshes[i];
    for (int32_t i = 0; i < d->part->mesh_count; i++) {
        if (d->desc.mesh_count > 0 && !is_chosen[i])
            continue;
        if (!make_part_mesh(d, i))
            return NULL;
        meshes[contents.mesh_count++] = d->made[i];
    }
    contents.images = d->images;
    contents.image_count = d->image_count;
    return snw_model_create_borrowing(&contents, rig, is_lent, d->error);
}

static bool check_part(const snw_model *rig, const snw_part_desc *desc, snw_error *error) {
    if (!rig || !desc->model)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "adding a part needs a rig, and the model that the part is in");
    if (desc->model->data.mesh_count == 0)
        return snw_fail(error, SNW_ERROR_DATA, "the part has no meshes");
    return snw_check_array(desc->meshes, desc->mesh_count, SNW_MAX_CLIPS, "meshes of a part", error) &&
           snw_check_array(desc->replaces, desc->replaced_count, SNW_MAX_CLIPS, "replaced meshes", error);
}

snw_model *snw_model_add_part(const snw_model *rig, const snw_part_desc *desc, snw_error *error) {
    dresser d = {.error = error};
    if (!SNW_READ_DESC(snw_part_desc, &d.desc, desc, error) || !check_part(rig, &d.desc, error))
        return NULL;
    d.arena = snw_arena_make(d.desc.allocator);
    d.rig = &rig->data;
    d.part = &d.desc.model->data;
    snw_model *model = dress(&d, rig);
    for (int32_t i = 0; d.made && i < d.part->mesh_count; i++)
        snw_mesh_destroy((snw_mesh *)d.made[i]);
    snw_arena_free(&d.arena);
    return model;
}
