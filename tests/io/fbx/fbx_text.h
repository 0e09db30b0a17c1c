// Spelling out small ASCII FBX files, in metres and at 24 frames a second.
#ifndef SNW_TESTS_FBX_TEXT_H
#define SNW_TESTS_FBX_TEXT_H

#include "io/reader_checks.h"

#define T1 "46186158000"
#define T2 "92372316000"
#define T4 "184744632000"

#define P(name, values) "P: \"" name "\", \"\", \"\", \"\"," values "\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define OBJECT(class, id, name, subclass, body) \
    class ": " #id ", \"" class "::" name "\", \"" subclass "\" {\n" body "}\n"
#define NODE(id, name, properties) OBJECT("Model", id, name, "Null", PROPERTIES(properties))
#define ARRAY(name, numbers) name ": *0 { a: " numbers " }\n"
#define LINK(child, parent) "C: \"OO\"," #child "," #parent "\n"
#define LINK_TO(child, parent, property) "C: \"OP\"," #child "," #parent ",\"" property "\"\n"

#define FILE_WITH(settings, objects, links)                                                            \
    "FBXHeaderExtension: { FBXVersion: 7500 }\nGlobalSettings: {\n" settings "}\nObjects: {\n" objects \
    "}\nConnections: {\n" links "}"
#define SCENE(objects, links) FILE_WITH(PROPERTIES(P("UnitScaleFactor", "100") P("TimeMode", "11")), objects, links)

// Key flags.
#define STEP "2"
#define STEP_TO_NEXT "258"
#define LINEAR "4"
#define AUTO "264"
#define AUTO_WITHOUT_OVERSHOOT "24840"
#define TCB "520"
#define USER "1032"
#define USER_WEIGHTED "50332680"

#define KEYS(times, values, flags, data) \
    ARRAY("KeyTime", times)              \
    ARRAY("KeyValueFloat", values)       \
    ARRAY("KeyAttrFlags", flags) ARRAY("KeyAttrDataFloat", data) ARRAY("KeyAttrRefCount", "99")
#define LINE(times, values) KEYS(times, values, LINEAR, "0,0,0,0")

// A four-second take whose base layer is object 11, and in which curve 13 drives curve node 12.
#define TAKE(keys)                                                           \
    OBJECT("AnimationStack", 10, "Take", "", PROPERTIES(P("LocalStop", T4))) \
    OBJECT("AnimationLayer", 11, "Base", "", "")                             \
    OBJECT("AnimationCurveNode", 12, "", "", "") OBJECT("AnimationCurve", 13, "", "", keys)
#define DRIVE(object, property, component) \
    LINK(11, 10) LINK(12, 11) LINK_TO(12, object, property) LINK_TO(13, 12, component)

#endif
