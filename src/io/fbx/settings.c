// What holds for the whole file: its frame rate, its units of time and length, and its axes.
#include "io/fbx/document.h"

#include "core/number.h"

static double read_frame_rate(const fbx_document *document) {
    // The 0 is the mode that leaves the rate to CustomFrameRate.
    static const double by_time_mode[] = {30,           120,          100,          60, 50,   48,           30, 30,
                                          30e3 / 1001., 30e3 / 1001., 25,           24, 1000, 24e3 / 1001., 0,  96,
                                          72,           60e3 / 1001., 120e3 / 1001.};
    int32_t mode = snw_fbx_integer(&document->settings, "TimeMode", SNW_NONE);
    double rate = mode >= 0 && mode < SNW_COUNT_OF(by_time_mode) ? by_time_mode[mode] : 0;
    if (rate == 0)
        rate = snw_fbx_real(&document->settings, "CustomFrameRate", 0);
    const fbx_record *legacy = snw_fbx_child(snw_fbx_child(&document->file->root, "Version5"), "Settings");
    const fbx_value *text = snw_fbx_string(snw_fbx_child(legacy, "FrameRate"), 0);
    if (text)
        snw_parse_number((const char *)text->bytes, (const char *)text->bytes + text->size, '.', &rate);
    return rate >= 1 && rate <= 1000 ? rate : 24;
}

void snw_fbx_read_settings(fbx_document *document, const fbx_record *objects) {
    enum { CLASSIC_TICKS = 127 };
    fbx_file *file = document->file;
    const fbx_record *settings = snw_fbx_child(&file->root, "GlobalSettings");
    document->settings.record = settings ? settings : snw_fbx_child(objects, "GlobalSettings");
    document->settings.properties = snw_fbx_property_list(document->settings.record);
    document->frame_rate = read_frame_rate(document);

    const fbx_record *header = snw_fbx_child(&file->root, "FBXHeaderExtension");
    const fbx_record *ticks = snw_fbx_child(snw_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool may_differ = snw_fbx_number(snw_fbx_child(header, "FBXHeaderVersion"), 0, 0) >= 1004;
    bool is_classic = !may_differ || snw_fbx_number(ticks, 0, CLASSIC_TICKS) == CLASSIC_TICKS;
    document->ticks_per_second = is_classic ? 46186158000.0 : 141120000.0;
    document->is_from_blender = strstr(snw_fbx_text(file, snw_fbx_child(header, "Creator"), 0), "Blender") != NULL;
}

bool snw_fbx_read_space(const fbx_document *document, snw_scene *scene) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const fbx_object *settings = &document->settings;
    int8_t basis[3][3] = {{0}};
    bool is_used[3] = {false, false, false};
    for (int32_t row = 0; row < 3; row++) {
        int32_t axis = snw_fbx_integer(settings, names[row][0], row);
        if (axis >= 0 && axis < 3) {
            basis[row][axis] = snw_fbx_real(settings, names[row][1], 1) < 0 ? -1 : 1;
            is_used[axis] = true;
        }
    }
    if (is_used[0] && is_used[1] && is_used[2])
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
