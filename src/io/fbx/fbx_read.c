// Reading FBX: bytes become records, records a document, and the document a scene.
#include "io/fbx/reader.h"

enum { OLDEST_VERSION = 6100, NEWEST_VERSION = 7999 };

bool snw_is_fbx(const uint8_t *bytes, size_t size) {
    return snw_fbx_is_binary(bytes, size) || snw_fbx_is_text(bytes, size);
}

static bool parse(fbx_file *file) {
    bool is_binary = snw_fbx_is_binary(file->import->bytes, file->import->size);
    bool parsed = is_binary ? snw_fbx_parse_binary(file) : snw_fbx_parse_text(file);
    // Other versions have another grammar too, so the version explains a failure better than the parser can.
    if (file->version != 0 && (file->version < OLDEST_VERSION || file->version > NEWEST_VERSION)) {
        snw_fbx_set_error(file, NULL, SNW_ERROR_UNSUPPORTED,
                          "FBX version %d is not supported; export it again as version 6.1 or 7 (FBX 2006 or later)",
                          file->version);
        return false;
    }
    return parsed && (file->version != 0 || snw_fbx_fail(file, NULL, "the header has no FBXVersion"));
}

static bool read_space(const fbx_document *document, snw_scene *scene) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const fbx_object *settings = &document->settings;
    int8_t basis[3][3] = {{0}};
    uint32_t used = 0;
    for (int32_t row = 0; row < 3; row++) {
        int32_t axis = snw_fbx_integer(settings, names[row][0], row);
        if (axis >= 0 && axis < 3) {
            basis[row][axis] = snw_fbx_real(settings, names[row][1], 1) < 0 ? -1 : 1;
            used |= 1u << axis;
        }
    }
    if (used == 7)
        memcpy(scene->basis, basis, sizeof basis);
    else
        snw_import_warn(document->file->import,
                        "its up, front and right axes are not three different axes; using Y up");
    double centimetres = snw_fbx_real(settings, "UnitScaleFactor", 1);
    if (!(centimetres >= 1e-9 && centimetres <= 1e9))
        return snw_fbx_fail(document->file, settings->record, "UnitScaleFactor is %g, which is not a unit",
                            centimetres);
    scene->unit = centimetres / 100;
    return true;
}

bool snw_read_fbx(snw_import *import, snw_scene *scene) {
    fbx_file file = {.import = import, .arena = import->arena};
    fbx_document document = {0};
    fbx_reader reader = {.file = &file, .document = &document, .scene = scene};
    return parse(&file) && snw_fbx_read_document(&file, &document) && read_space(&document, scene) &&
           snw_fbx_read_nodes(&reader) && snw_fbx_read_meshes(&reader) && snw_fbx_read_takes(&reader) &&
           snw_fbx_place_nodes(&reader) && (import->desc->skip_clips || snw_fbx_bake_clips(&reader)) &&
           (!file.arena->failed || snw_fbx_fail_memory(&file));
}
