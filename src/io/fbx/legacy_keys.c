// Before version 7, keys are one run of numbers and letters, in which each letter says what follows it:
//
//     time, value, L                      linear
//     time, value, C, s                   constant; n in place of s has the next key's value
//     time, value, U, s, slope, slope, n  cubic, with a letter for its kind of tangent and then one for its weights
//
// The curve's KeyVer decides how many groups of weights each kind of tangent has.
#include "io/fbx/keys.h"

typedef struct key_stream {
    fbx_array items;
    int32_t at, version;
    bool is_broken, has_unknown_tangent;
} key_stream;

static double next_number(key_stream *stream) {
    if (stream->at == stream->items.count)
        stream->is_broken = true;
    if (stream->is_broken)
        return 0;
    return snw_fbx_at(&stream->items, stream->at++);
}

static int32_t next_letter(key_stream *stream) {
    return snw_fbx_to_integer(next_number(stream));
}

static void read_legacy_weights(key_stream *stream, key_style *style) {
    switch (next_letter(stream)) {
    case 'a':
        style->weight_out = (float)next_number(stream);
        style->next_weight_in = (float)next_number(stream);
        break;
    case 'r':
        style->weight_out = (float)next_number(stream);
        break;
    case 'l':
        style->next_weight_in = (float)next_number(stream);
        break;
    case 'n':
    case 'c':
        break;
    default:
        stream->is_broken = true;
    }
}

static void read_legacy_tangent(key_stream *stream, key_style *style) {
    int32_t letter = next_letter(stream);
    int32_t weight_groups = 1;
    int32_t skipped = 0; // parameters of a kind of tangent that is read as automatic
    bool is_latest = stream->version >= 4005;
    style->flags = KEY_CUBIC | KEY_NO_OVERSHOOT | KEY_TIME_INDEPENDENT;
    switch (letter) {
    case 's':
    case 'b':
        style->flags = KEY_CUBIC | KEY_USER;
        style->data[0] = (float)next_number(stream);
        style->data[1] = (float)next_number(stream);
        weight_groups = stream->version == 4003 ? 0 : 1;
        break;
    case 'a':
        weight_groups = is_latest ? 1 : 0;
        break;
    case 'p':
    case 'q':
        skipped = 2;
        weight_groups = is_latest ? 2 : 1;
        break;
    case 't':
        skipped = 3;
        weight_groups = 0;
        break;
    case 'd':
        skipped = 1;
        break;
    default:
        stream->is_broken = true;
    }
    while (skipped-- > 0)
        stream->has_unknown_tangent |= fabs(next_number(stream)) > 1e-20;
    while (weight_groups-- > 0)
        read_legacy_weights(stream, style);
}

static key_style read_legacy_style(key_stream *stream) {
    key_style style = {.flags = KEY_LINEAR, .weight_out = FBX_PLAIN_WEIGHT, .next_weight_in = FBX_PLAIN_WEIGHT};
    int32_t letter = next_letter(stream);
    if (letter == 'U') {
        read_legacy_tangent(stream, &style);
    } else if (letter == 'C') {
        style.flags = KEY_CONSTANT;
        if (stream->version >= 4004 && next_letter(stream) == 'n')
            style.flags |= KEY_STEPS_EARLY;
    } else if (letter != 'L') {
        stream->is_broken = true;
    }
    return style;
}

bool snw_fbx_read_legacy_curve(fbx_document *document, const fbx_record *record, const char *owner, fbx_curve **out) {
    fbx_file *file = document->file;
    key_builder builder = {.document = document, .record = record};
    key_stream stream = {.version = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "KeyVer"), 0, 4005))};
    int32_t count = snw_fbx_to_integer(snw_fbx_number(snw_fbx_child(record, "KeyCount"), 0, 0));
    *out = NULL;
    if (!snw_fbx_array(file, record, "Key", &stream.items))
        return false;
    if (stream.items.count == 0)
        return true;
    if (count <= 0 || count > stream.items.count / 3)
        return snw_fbx_fail(file, record, "a curve's KeyCount of %d does not match its keys", count);
    if (!snw_fbx_start_keys(&builder, count))
        return false;
    key_style previous = {0};
    for (int32_t i = 0; i < count; i++) {
        double ticks = next_number(&stream);
        double value = next_number(&stream);
        key_style style = read_legacy_style(&stream);
        if (stream.is_broken)
            return snw_fbx_fail(file, record, "key %d of a curve is incomplete or of an unknown kind", i);
        if (!snw_fbx_place_key(&builder, i, ticks, value))
            return false;
        if (i > 0 && !snw_fbx_apply_style(&builder, i - 1, 1, &previous))
            return false;
        previous = style;
    }
    if (stream.at != stream.items.count)
        return snw_fbx_fail(file, record, "a curve has more keys than its KeyCount of %d", count);
    if (stream.has_unknown_tangent)
        snw_fbx_unsupported(document, "TCB and biased tangents in version 6", owner, "automatic tangents are used");
    return snw_fbx_apply_style(&builder, count - 1, 1, &previous) && snw_fbx_finish_curve(&builder, out);
}
