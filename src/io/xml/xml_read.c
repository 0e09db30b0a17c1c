// From XML text to keyframes, through Expat.
#include "core/number.h"
#include "io/load/text.h"
#include "io/scene/tracks.h"
#include "io/xml/xml.h"

#include <expat.h>
#include <string.h>

typedef enum element { DOCUMENT, CLIP, KEYFRAME, JOINT, EVENT, MARKER, ELEMENT_COUNT } element;

enum { MOST_ATTRIBUTES = 4 };

static const struct {
    const char *name;
    element parent;
    const char *attributes[MOST_ATTRIBUTES + 1]; // the first is required, and NULL ends them
} grammar[] = {
    [DOCUMENT] = {.name = "", .parent = ELEMENT_COUNT},
    [CLIP] = {.name = "clip", .parent = DOCUMENT, .attributes = {"version", "name", "rig"}},
    [KEYFRAME] = {.name = "keyframe", .parent = CLIP, .attributes = {"duration", "next"}},
    [JOINT] = {.name = "joint", .parent = KEYFRAME, .attributes = {"name", "translation", "rotation", "scale"}},
    [EVENT] = {.name = "event", .parent = CLIP, .attributes = {"name", "time", "duration"}},
    [MARKER] = {.name = "marker", .parent = CLIP, .attributes = {"name", "time"}},
};

typedef struct xml_reader {
    snw_import *import;
    snw_keyframes *clip;
    XML_Parser parser;
    element open;
    const char **attributes; // of the element that is being started: a name, its value, and so on until NULL
    snw_keyframe *keyframe;
    int32_t farthest_next, farthest_next_line; // checked once the number of keyframes is known
    int32_t skipped_lines;                     // before the text that Expat was given
    bool failed;
} xml_reader;

bool snw_is_xml(const uint8_t *bytes, size_t size) {
    return snw_first_character(bytes, size) == '<';
}

static int32_t current_line(const xml_reader *reader) {
    return (int32_t)XML_GetCurrentLineNumber(reader->parser) + reader->skipped_lines;
}

// Only for handlers, since only they may stop the parser.
static void fail(xml_reader *reader, const char *format, ...) SNW_PRINTF(2, 3);

static void fail(xml_reader *reader, const char *format, ...) {
    char message[sizeof(snw_error)];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    if (reader->failed)
        return;
    snw_import_fail_at(reader->import, current_line(reader), SNW_ERROR_DATA, "%s", message);
    reader->failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

// NULL if the attribute is absent.
static const char *value_of(const xml_reader *reader, const char *attribute) {
    for (const char **pair = reader->attributes; *pair; pair += 2)
        if (strcmp(pair[0], attribute) == 0)
            return pair[1];
    return NULL;
}

// Whether the text is exactly `count` numbers, with spaces between them.
static bool parse_numbers(const char *text, void *out, int32_t count) {
    const char *c = text, *end = text + strlen(text);
    for (int32_t i = 0; i < count; i++) {
        double number;
        c = snw_parse_number(c + strspn(c, " "), end, '.', &number);
        if (!c || (c < end && *c != ' ') || !(fabs(number) <= SNW_MAX_MAGNITUDE))
            return false;
        float value = (float)number;
        memcpy((uint8_t *)out + (size_t)i * sizeof value, &value, sizeof value);
    }
    return c + strspn(c, " ") == end;
}

// Returns false if the attribute is absent or wrong.
static bool read_numbers(xml_reader *reader, const char *attribute, void *out, int32_t count) {
    static const char *const expected[] = {[1] = "a number", [3] = "3 numbers", [4] = "4 numbers"};
    const char *text = value_of(reader, attribute);
    if (!text)
        return false;
    if (!parse_numbers(text, out, count)) {
        const char *advice = strchr(text, ',') ? "; use decimal points, and spaces between numbers" : "";
        fail(reader, "%s must be %s, not \"%.80s\"%s", attribute, expected[count], text, advice);
    }
    return !reader->failed;
}

static float read_seconds(xml_reader *reader, const char *attribute) {
    float seconds = 0;
    if (read_numbers(reader, attribute, &seconds, 1) && (seconds < 0 || seconds > SNW_MAX_SECONDS))
        fail(reader, "%s must be from 0 to %d seconds", attribute, SNW_MAX_SECONDS);
    return seconds;
}

static const char *read_text(xml_reader *reader, const char *attribute) {
    char *text = snw_arena_string(reader->import->arena, value_of(reader, attribute));
    if (text)
        snw_xml_unescape(text);
    return text;
}

static void read_clip(xml_reader *reader) {
    float version = 0;
    if (read_numbers(reader, "version", &version, 1) && version != 1)
        fail(reader, "this sinew reads only version 1 of XML clips");
    reader->clip->name = read_text(reader, "name");
    if (value_of(reader, "rig"))
        reader->clip->rig = read_text(reader, "rig");
}

static void read_keyframe(xml_reader *reader) {
    float next = SNW_NONE;
    if (read_numbers(reader, "next", &next, 1) && (next < 0 || next > SNW_MAX_KEYS || next != floorf(next)))
        fail(reader, "next must be the number of a keyframe, counted from 0");
    reader->keyframe =
        SNW_PUSH(reader->import->arena, snw_keyframe, reader->clip->keyframes, reader->clip->keyframe_count);
    if (!reader->keyframe || reader->failed)
        return;
    *reader->keyframe = (snw_keyframe){.duration = read_seconds(reader, "duration"), .next = (int32_t)next};
    if (reader->keyframe->next > reader->farthest_next) {
        reader->farthest_next = reader->keyframe->next;
        reader->farthest_next_line = current_line(reader);
    }
}

static void read_joint_value(xml_reader *reader, const char *attribute, snw_track_kind kind,
                             snw_keyframe_joint *joint) {
    uint8_t *value = (uint8_t *)&joint->local + snw_offset_in_transform(kind);
    if (read_numbers(reader, attribute, value, (int32_t)snw_kind_width(kind)))
        joint->given |= 1u << kind;
}

static void read_joint(xml_reader *reader) {
    SNW_ASSERT(reader->keyframe); // the grammar has a joint only inside one
    snw_keyframe_joint joint = {
        .name = read_text(reader, "name"), .local = snw_transform_identity(), .line = current_line(reader)};
    read_joint_value(reader, "translation", SNW_TRACK_TRANSLATION, &joint);
    read_joint_value(reader, "rotation", SNW_TRACK_ROTATION, &joint);
    read_joint_value(reader, "scale", SNW_TRACK_SCALE, &joint);
    if (snw_quat_dot(joint.local.rotation, joint.local.rotation) < 1e-12f)
        fail(reader, "a rotation cannot be zero; no turn is \"0 0 0 1\"");
    snw_keyframe_joint *added =
        SNW_PUSH(reader->import->arena, snw_keyframe_joint, reader->keyframe->joints, reader->keyframe->joint_count);
    if (added)
        *added = joint;
}

static void read_event(xml_reader *reader) {
    snw_keyframes *clip = reader->clip;
    snw_clip_event *event = SNW_PUSH(reader->import->arena, snw_clip_event, clip->events, clip->event_count);
    if (!event)
        return;
    event->name = read_text(reader, "name");
    event->time = read_seconds(reader, "time");
    event->duration = read_seconds(reader, "duration");
}

static void read_marker(xml_reader *reader) {
    snw_keyframes *clip = reader->clip;
    snw_marker *marker = SNW_PUSH(reader->import->arena, snw_marker, clip->markers, clip->marker_count);
    if (!marker)
        return;
    marker->name = read_text(reader, "name");
    marker->time = read_seconds(reader, "time");
}

static void read_element(xml_reader *reader) {
    switch (reader->open) {
    case CLIP:
        read_clip(reader);
        break;
    case KEYFRAME:
        read_keyframe(reader);
        break;
    case JOINT:
        read_joint(reader);
        break;
    case EVENT:
        read_event(reader);
        break;
    case MARKER:
        read_marker(reader);
        break;
    case DOCUMENT:
    case ELEMENT_COUNT:
        SNW_ASSERT(false);
    }
}

// Editors and serialisers add these, and they say nothing about the clip.
static bool is_about_xml(const char *attribute) {
    static const char *const prefixes[] = {"xmlns:", "xml:", "xsi:"};
    for (int32_t i = 0; i < SNW_COUNT_OF(prefixes); i++)
        if (strncmp(attribute, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return strcmp(attribute, "xmlns") == 0;
}

static void check_attribute(xml_reader *reader, const char *name) {
    if (is_about_xml(name))
        return;
    const char *const *known = grammar[reader->open].attributes;
    int32_t count = 0;
    for (; known[count]; count++)
        if (strcmp(known[count], name) == 0)
            return;
    snw_suggestion suggestion = {.wanted = name};
    for (int32_t i = count - 1; i >= 0; i--)
        snw_suggestion_offer(&suggestion, known[i]);
    fail(reader, "<%s> has no attribute \"%s\"%s", grammar[reader->open].name, name, snw_suggestion_text(&suggestion));
}

static void check_attributes(xml_reader *reader) {
    for (const char **pair = reader->attributes; *pair && !reader->failed; pair += 2)
        check_attribute(reader, pair[0]);
    const char *required = grammar[reader->open].attributes[0];
    if (!value_of(reader, required))
        fail(reader, "<%s> needs a %s", grammar[reader->open].name, required);
}

// Makes the element of this name the open one, if it may be inside the one that is open.
static bool open_element(xml_reader *reader, const char *name) {
    for (element child = CLIP; child < ELEMENT_COUNT; child++) {
        if (grammar[child].parent == reader->open && strcmp(grammar[child].name, name) == 0) {
            reader->open = child;
            return true;
        }
    }
    snw_suggestion suggestion = {.wanted = name};
    for (element child = CLIP; child < ELEMENT_COUNT; child++)
        if (grammar[child].parent == reader->open)
            snw_suggestion_offer(&suggestion, grammar[child].name);
    fail(reader, "an XML clip has no element <%s> here%s", name, snw_suggestion_text(&suggestion));
    return false;
}

static void start_element(void *user, const char *name, const char **attributes) {
    xml_reader *reader = user;
    const char *colon = strchr(name, ':'); // after a namespace's prefix
    if (!open_element(reader, colon ? colon + 1 : name))
        return;
    reader->attributes = attributes;
    check_attributes(reader);
    if (!reader->failed)
        read_element(reader);
    if (reader->import->arena->failed)
        fail(reader, "out of memory");
}

static void end_element(void *user, const char *name) {
    xml_reader *reader = user;
    (void)name;
    if (!reader->failed)
        reader->open = grammar[reader->open].parent;
}

static void refuse_text(void *user, const char *text, int length) {
    for (int i = 0; i < length; i++)
        if (text[i] != ' ' && text[i] != '\t' && text[i] != '\n') {
            fail(user, "an XML clip has no text between its tags; values go in attributes");
            return;
        }
}

static void refuse_doctype(void *user, const char *name, const char *system, const char *identifier, int subset) {
    (void)name;
    (void)system;
    (void)identifier;
    (void)subset;
    fail(user, "an XML clip may not have a DOCTYPE");
}

static void fail_as_expat_says(xml_reader *reader) {
    if (reader->failed) // a handler stopped the parser, and has said why
        return;
    enum XML_Error code = XML_GetErrorCode(reader->parser);
    snw_status status = code == XML_ERROR_NO_MEMORY ? SNW_ERROR_MEMORY : SNW_ERROR_DATA;
    snw_import_fail_at(reader->import, current_line(reader), status, "%s", XML_ErrorString(code));
    reader->failed = true;
}

// Expat copies what it is given into a buffer that cannot pass 1 GB.
static void parse_text(xml_reader *reader) {
    enum { PIECE = 1 << 26 };
    snw_import *import = reader->import;
    // XML allows nothing before its declaration, but a pasted file often has a blank line there.
    size_t start = 0;
    for (; import->bytes[start] && strchr(" \t\n", import->bytes[start]); start++)
        reader->skipped_lines += import->bytes[start] == '\n';
    for (size_t at = start; at <= import->size && !reader->failed; at += PIECE) {
        size_t size = SNW_MIN(import->size - at, PIECE);
        bool is_last = size < PIECE;
        if (XML_Parse(reader->parser, (const char *)import->bytes + at, (int)size, is_last) != XML_STATUS_OK)
            fail_as_expat_says(reader);
    }
}

bool snw_parse_keyframes(snw_import *import, snw_keyframes *out) {
    if (!snw_import_decode_text(import))
        return false;
    xml_reader reader = {.import = import, .clip = out, .parser = XML_ParserCreate("UTF-8")};
    if (!reader.parser)
        return snw_import_fail_memory(import);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, refuse_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, refuse_doctype);
    parse_text(&reader);
    XML_ParserFree(reader.parser);
    if (import->arena->failed)
        return snw_import_fail_memory(import);
    if (reader.failed)
        return false;
    if (out->keyframe_count == 0)
        return snw_import_fail(import, SNW_ERROR_DATA, "the clip has no <keyframe>");
    if (reader.farthest_next >= out->keyframe_count)
        return snw_import_fail_at(import, reader.farthest_next_line, SNW_ERROR_DATA,
                                  "next is %d, but the keyframes are 0 to %d", reader.farthest_next,
                                  out->keyframe_count - 1);
    return true;
}

// What snw_keyframes_load hands out. It lives in the load's arena, and takes that arena over.
typedef struct loaded_keyframes {
    snw_keyframes keyframes;
    snw_arena arena;
} loaded_keyframes;

snw_keyframes *snw_keyframes_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    if (snw_loader_begin(&loader, desc, error) && snw_loader_open(&loader, path, &file)) {
        loaded_keyframes *loaded = SNW_NEW(&loader.arena, loaded_keyframes, 1);
        if (!loaded) {
            snw_import_fail_memory(&file);
        } else if (snw_parse_keyframes(&file, &loaded->keyframes)) {
            loaded->arena = loader.arena;
            return &loaded->keyframes;
        }
    }
    snw_loader_end(&loader);
    return NULL;
}

void snw_keyframes_destroy(snw_keyframes *keyframes) {
    if (keyframes)
        snw_arena_free(&((loaded_keyframes *)keyframes)->arena);
}
