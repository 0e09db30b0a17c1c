#include "io/fbx/fbx_text.h"

#include "sinew/limits.h"

// Writes binary FBX. Between a record's `begin` and `end` come its values, then its children.
typedef struct writer {
    uint8_t bytes[4096];
    size_t size, width;
    bool is_big_endian, deflates;
    size_t starts[SNW_MAX_FBX_NESTING + 1], values_start, array_start;
    int32_t depth, value_count;
} writer;

static void patch(writer *w, size_t at, uint64_t value, size_t size) {
    assert_true(at + size <= sizeof w->bytes);
    for (size_t i = 0; i < size; i++)
        w->bytes[at + (w->is_big_endian ? size - 1 - i : i)] = (uint8_t)(value >> 8 * i);
}

static void put(writer *w, uint64_t value, size_t size) {
    patch(w, w->size, value, size);
    w->size += size;
}

static void put_bytes(writer *w, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        put(w, (uint8_t)bytes[i], 1);
}

static void begin(writer *w, const char *name) {
    w->starts[w->depth++] = w->size;
    w->size += 3 * w->width;
    put(w, strlen(name), 1);
    put_bytes(w, name, strlen(name));
    w->values_start = w->size;
    w->value_count = 0;
}

static void end_value(writer *w) {
    size_t start = w->starts[w->depth - 1];
    patch(w, start + w->width, (uint64_t)++w->value_count, w->width);
    patch(w, start + 2 * w->width, w->size - w->values_start, w->width);
}

static void end(writer *w) {
    patch(w, w->starts[--w->depth], w->size, w->width);
}

static void integer(writer *w, int64_t value) {
    put(w, 'L', 1);
    put(w, (uint64_t)value, 8);
    end_value(w);
}

static void string(writer *w, const char *bytes, size_t size) {
    put(w, 'S', 1);
    put(w, size, 4);
    put_bytes(w, bytes, size);
    end_value(w);
}

#define STRING(w, literal) string(w, literal, sizeof(literal) - 1)

// Deflated, it is one stored block in a zlib wrapper.
static void array(writer *w, const char *name, char type, const int32_t *numbers, size_t count) {
    size_t size = 4 * count;
    begin(w, name);
    put(w, (uint8_t)type, 1);
    w->array_start = w->size;
    put(w, count, 4);
    put(w, w->deflates, 4);
    put(w, size + (w->deflates ? 11 : 0), 4);
    if (w->deflates)
        put_bytes(w, (const char *)(uint8_t[]){0x78, 1, 1, (uint8_t)size, 0, (uint8_t)~size, 0xff}, 7);
    for (size_t i = 0; i < count; i++) {
        float single = (float)numbers[i];
        uint32_t bits = (uint32_t)numbers[i];
        if (type == 'f')
            memcpy(&bits, &single, sizeof bits);
        put(w, bits, 4);
    }
    uint32_t low = 1, high = 0;
    for (size_t i = w->size - size; i < w->size; i++) {
        low = (low + w->bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    if (w->deflates)
        put_bytes(w, (const char *)(uint8_t[]){(uint8_t)(high >> 8), (uint8_t)high, (uint8_t)(low >> 8), (uint8_t)low},
                  4);
    end_value(w);
    end(w);
}

static void begin_file(writer *w, uint32_t version) {
    w->width = version >= 7500 ? 8 : 4;
    put_bytes(w, "Kaydara FBX Binary  \0\x1a", 22);
    put(w, w->is_big_endian, 1);
    put(w, version, 4);
}

static void write_triangle(writer *w, uint32_t version) {
    begin_file(w, version);
    begin(w, "Objects");
    begin(w, "Model");
    integer(w, INT64_MAX);
    STRING(w, "Card\0\1Model");
    end(w);
    begin(w, "Geometry");
    integer(w, INT64_MAX - 1);
    STRING(w, "\0\1Geometry");
    STRING(w, "Mesh");
    array(w, "PolygonVertexIndex", 'i', (int32_t[]){0, 1, -3}, 3);
    array(w, "Vertices", 'f', (int32_t[]){0, 0, 0, 100, 0, 0, 0, 200, -300}, 9);
    end(w);
    end(w);
    begin(w, "Connections");
    begin(w, "C");
    STRING(w, "OO");
    integer(w, INT64_MAX - 1);
    integer(w, INT64_MAX);
    end(w);
    end(w);
    w->size += 3 * w->width + 1;
}

static void every_binary_layout_gives_the_same_mesh(void **state) {
    (void)state;
    for (int32_t layout = 0; layout < 8; layout++) {
        writer w = {.is_big_endian = layout & 1, .deflates = layout & 2};
        write_triangle(&w, layout & 4 ? 7500 : 7400);
        snw_model *model = load_bytes(w.bytes, w.size, NULL);
        assert_position(model, "Card", 0, 0, 0, 0);
        assert_int_equal(snw_model_data(model)->mesh_count, 1);
        assert_near(snw_mesh_data(snw_model_data(model)->meshes[0])->positions[2], 0, 2, -3);
        snw_model_destroy(model);
        assert_prefixes_refused(w.bytes, w.size);
        assert_allocation_failures_reported(w.bytes, w.size);
    }
}

static void number(writer *w, char type, uint64_t bits, size_t size) {
    put(w, (uint8_t)type, 1);
    put(w, bits, size);
    end_value(w);
}

static void begin_property(writer *w, const char *name) {
    begin(w, "P");
    string(w, name, strlen(name));
    for (int32_t i = 0; i < 3; i++)
        STRING(w, "");
}

static void every_binary_type_of_number_is_read(void **state) {
    (void)state;
    for (int32_t is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        writer w = {.is_big_endian = is_big_endian};
        begin_file(&w, 7500);
        begin(&w, "Objects");
        begin(&w, "Model");
        integer(&w, 1);
        STRING(&w, "Box\0\1Model");
        begin(&w, "Properties70");
        begin_property(&w, "Lcl Translation");
        number(&w, 'Y', (uint16_t)-300, 2);
        number(&w, 'F', 0x43480000, 4);         // 200
        number(&w, 'D', 0x4079000000000000, 8); // 400
        end(&w);
        begin_property(&w, "Lcl Scaling");
        number(&w, 'C', 1, 1);
        number(&w, 'I', 2, 4);
        number(&w, 'Z', 3, 1);
        while (w.depth > 0)
            end(&w);
        begin(&w, "Connections");
        end(&w);
        w.size += 3 * w.width + 1;
        snw_model *model = load_bytes(w.bytes, w.size, NULL);
        assert_position(model, "Box", 0, -3, 2, 4);
        assert_near(column_at(model, "Box", 0, 1), 0, 2, 0);
        assert_near(column_at(model, "Box", 0, 2), 0, 0, 3);
        snw_model_destroy(model);
    }
}

static void damaged_arrays_are_refused(void **state) {
    (void)state;
    writer w = {.deflates = true};
    write_triangle(&w, 7400);
    w.bytes[w.array_start + 24] ^= 1;
    assert_bytes_refused(w.bytes, w.size, SNW_ERROR_DATA, "the compressed array \"Vertices\" is damaged");
    patch(&w, w.array_start, 1000000, 4);
    assert_bytes_refused(w.bytes, w.size, SNW_ERROR_DATA, "47 compressed bytes cannot hold 1000000 numbers");
    patch(&w, w.array_start, 1000000000, 4);
    assert_bytes_refused(w.bytes, w.size, SNW_ERROR_LIMIT, "inflates to more than");
}

static void deep_nesting_is_refused(void **state) {
    (void)state;
    writer binary = {0}, text = {0};
    begin_file(&binary, 7400);
    put_bytes(&text, "; FBX 7.4.0\n", 12);
    for (int32_t i = 0; i <= SNW_MAX_FBX_NESTING; i++) {
        begin(&binary, "A");
        put_bytes(&text, "A:{", 3);
    }
    while (binary.depth > 0)
        end(&binary);
    assert_bytes_refused(binary.bytes, binary.size, SNW_ERROR_LIMIT, "nest more than");
    assert_bytes_refused(text.bytes, text.size, SNW_ERROR_LIMIT, "file:2: records nest more than");
}

static void old_versions_are_refused_by_number(void **state) {
    (void)state;
    writer w = {0};
    write_triangle(&w, 5800);
    assert_bytes_refused(w.bytes, w.size, SNW_ERROR_UNSUPPORTED, "FBX version 5800 is not supported");
    assert_refused("; FBX 5.8.0 project file\n", SNW_ERROR_UNSUPPORTED, "FBX version 5800 is not supported");
}

static void text_is_read_as_people_save_it(void **state) {
    (void)state;
    static const char text[] =
        SCENE(NODE(1, "Caf\xe9 &quot;A&quot;", P("Lcl Translation", "1e0, +2,\n.5 ; moved")), "");
    writer utf16 = {0};
    put(&utf16, 0xfeff, 2);
    for (const char *c = text; *c; c++) {
        if (*c == '\n')
            put(&utf16, '\r', 2);
        put(&utf16, (uint8_t)*c, 2);
    }
    snw_model *model = load_bytes(utf16.bytes, utf16.size, NULL);
    assert_position(model, "Caf\xc3\xa9 \"A\"", 0, 1, 2, 0.5f);
    snw_model_destroy(model);
    assert_prefixes_refused(text, sizeof text - 1);
    assert_refused("; FBX 7.4.0\nA: 1\nB: 1.2.3\n", SNW_ERROR_DATA, "file:3: expected a value, but found \"1.2.3\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_binary_layout_gives_the_same_mesh),
        cmocka_unit_test(every_binary_type_of_number_is_read),
        cmocka_unit_test(damaged_arrays_are_refused),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(old_versions_are_refused_by_number),
        cmocka_unit_test(text_is_read_as_people_save_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
