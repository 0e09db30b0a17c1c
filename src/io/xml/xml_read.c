// From XML text to keyframes, through Expat.
#include "core/number.h"
#include "io/load/text.h"
#include "io/scene/output.h"
#include "io/xml/xml.h"

#include <expat.h>
#include <string.h>

typedef enum element { DOCUMENT, CLIP, KEYFRAME, JOINT, EVENT, MARKER, ELEMENT_COUNT } element;

static const struct {
    const char *name;
    element parent;
    const char *attributes[5]; // the first is required
} grammar[] = {
    [DOCUMENT] = {"", ELEMENT_COUNT, {NULL}},
    [CLIP] = {"clip", DOCUMENT, {"version", "name", "rig"}},
    [KEYFRAME] = {"keyframe", CLIP, {"duration", "next"}},
    [JOINT] = {"joint", KEYFRAME, {"name", "translation", "rotation", "scale"}},
    [EVENT] = {"event", CLIP, {"name", "time", "duration"}},
    [MARKER] = {"marker", CLIP, {"name", "time"}},
};

typedef struct xml_reader {
    snw_import *import;
    snw_keyframes *clip;
    XML_Parser parser;
    element open;
    const char *values[5]; // of the open element, in the grammar's order
    snw_keyframe *keyframe;
    int32_t farthest_next, farthest_next_line;
    int32_t skipped_lines;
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

// Returns false if the attribute is absent or wrong.
static bool read_numbers(xml_reader *reader, int32_t attribute, void *out, int32_t count) {
    const char *text = reader->values[attribute], *c = text;
    if (!text)
        return false;
    for (size_t i = 0; c && i < (size_t)count; i++) {
        double number = 0;
        c = snw_parse_number(c + strspn(c, " "), text + strlen(text), '.', &number);
        c = c && (!*c || *c == ' ') && fabs(number) <= SNW_MAX_MAGNITUDE ? c : NULL;
        memcpy((uint8_t *)out + i * sizeof(float), &(float){c ? (float)number : 0}, sizeof(float));
    }
    if (!c || c[strspn(c, " ")])
        fail(reader, "%s must be %s, not \"%.80s\"%s", grammar[reader->open].attributes[attribute],
             count == 1   ? "a number"
             : count == 3 ? "3 numbers"
                          : "4 numbers",
             text, strchr(text, ',') ? "; use decimal points, and spaces between numbers" : "");
    return !reader->failed;
}

static float read_seconds(xml_reader *reader, int32_t attribute) {
    float seconds = 0;
    if (read_numbers(reader, attribute, &seconds, 1) && (seconds < 0 || seconds > SNW_MAX_SECONDS))
        fail(reader, "%s must be from 0 to %d seconds", grammar[reader->open].attributes[attribute], SNW_MAX_SECONDS);
    return seconds;
}

static const char *read_text(xml_reader *reader, int32_t attribute) {
    return snw_arena_string(reader->import->arena, reader->values[attribute]);
}

static void read_keyframe(xml_reader *reader) {
    float next = SNW_NONE;
    if (read_numbers(reader, 1, &next, 1) && (next < 0 || next > SNW_MAX_KEYS || next != floorf(next)))
        fail(reader, "next must be the number of a keyframe, counted from 0");
    reader->keyframe =
        SNW_PUSH(reader->import->arena, snw_keyframe, reader->clip->keyframes, reader->clip->keyframe_count);
    if (!reader->keyframe || reader->failed)
        return;
    *reader->keyframe = (snw_keyframe){read_seconds(reader, 0), (int32_t)next, NULL, 0};
    if (reader->keyframe->next > reader->farthest_next) {
        reader->farthest_next = reader->keyframe->next;
        reader->farthest_next_line = current_line(reader);
    }
}

static void read_joint(xml_reader *reader) {
    snw_keyframe_joint joint = {read_text(reader, 0), snw_transform_identity(), 0, current_line(reader)};
    for (int32_t kind = 0; kind <= SNW_TRACK_SCALE; kind++)
        if (read_numbers(reader, kind + 1, (uint8_t *)&joint.local + snw_part_offset(kind), snw_part_width(kind)))
            joint.given |= 1u << kind;
    if (snw_quat_dot(joint.local.rotation, joint.local.rotation) < 1e-12f)
        fail(reader, "a rotation cannot be zero; no turn is \"0 0 0 1\"");
    snw_keyframe_joint *slot =
        SNW_PUSH(reader->import->arena, snw_keyframe_joint, reader->keyframe->joints, reader->keyframe->joint_count);
    if (slot)
        *slot = joint;
}

static void read_element(xml_reader *reader) {
    snw_keyframes *clip = reader->clip;
    float version = 0;
    if (reader->open == CLIP) {
        if (read_numbers(reader, 0, &version, 1) && version != 1)
            fail(reader, "this sinew reads only version 1 of XML clips");
        clip->name = read_text(reader, 1);
        clip->rig = reader->values[2] ? read_text(reader, 2) : NULL;
    } else if (reader->open == KEYFRAME) {
        read_keyframe(reader);
    } else if (reader->open == JOINT) {
        read_joint(reader);
    } else if (reader->open == EVENT) {
        snw_clip_event *event = SNW_PUSH(reader->import->arena, snw_clip_event, clip->events, clip->event_count);
        if (event)
            *event = (snw_clip_event){read_text(reader, 0), read_seconds(reader, 1), read_seconds(reader, 2)};
    } else {
        snw_marker *marker = SNW_PUSH(reader->import->arena, snw_marker, clip->markers, clip->marker_count);
        if (marker)
            *marker = (snw_marker){read_text(reader, 0), read_seconds(reader, 1)};
    }
}

static void sort_attributes(xml_reader *reader, const char **attributes) {
    const char *const *known = grammar[reader->open].attributes;
    memset((void *)reader->values, 0, sizeof reader->values);
    for (; *attributes && !reader->failed; attributes += 2) {
        snw_suggestion suggestion = {.wanted = *attributes};
        int32_t i = 0;
        while (known[i] && strcmp(known[i], *attributes) != 0)
            i++;
        reader->values[i] = attributes[1];
        if (known[i])
            continue;
        while (i--)
            snw_suggestion_offer(&suggestion, known[i]);
        fail(reader, "<%s> has no attribute \"%s\"%s", grammar[reader->open].name, *attributes,
             snw_suggestion_text(&suggestion));
    }
    if (!reader->values[0])
        fail(reader, "<%s> needs a %s", grammar[reader->open].name, known[0]);
}

static void start_element(void *user, const char *name, const char **attributes) {
    xml_reader *reader = user;
    element found = CLIP;
    while (found < ELEMENT_COUNT && (grammar[found].parent != reader->open || strcmp(grammar[found].name, name) != 0))
        found++;
    if (found == ELEMENT_COUNT) {
        snw_suggestion suggestion = {.wanted = name};
        for (element i = CLIP; i < ELEMENT_COUNT; i++)
            snw_suggestion_offer(&suggestion, grammar[i].parent == reader->open ? grammar[i].name : NULL);
        fail(reader, "an XML clip has no element <%s> here%s", name, snw_suggestion_text(&suggestion));
        return;
    }
    reader->open = found;
    sort_attributes(reader, attributes);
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
    (void)name, (void)system, (void)identifier, (void)subset;
    fail(user, "an XML clip may not have a DOCTYPE");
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
        if (XML_Parse(reader->parser, (const char *)import->bytes + at, (int)size, size < PIECE) == XML_STATUS_OK ||
            reader->failed)
            continue;
        enum XML_Error code = XML_GetErrorCode(reader->parser);
        snw_import_fail_at(import, current_line(reader),
                           code == XML_ERROR_NO_MEMORY ? SNW_ERROR_MEMORY : SNW_ERROR_DATA, "%s",
                           XML_ErrorString(code));
        reader->failed = true;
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
    return reader.farthest_next < out->keyframe_count ||
           snw_import_fail_at(import, reader.farthest_next_line, SNW_ERROR_DATA,
                              "next is %d, but the keyframes are 0 to %d", reader.farthest_next,
                              out->keyframe_count - 1);
}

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
