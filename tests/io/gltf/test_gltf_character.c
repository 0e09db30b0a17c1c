// All of a character arrives from glTF, and leaves again: through a pack, written afresh, and with its file kept.
#include "io/reader_checks.h"
#include "support/support.h"

#include "sinew/export.h"
#include "sinew/pack.h"
#include "sinew/prune.h"

#define INPUT "test_gltf_character.gltf"
#define DATA "test_gltf_character.bin"
#define GRAPH "test_gltf_character.json"
#define OUTPUT "test_gltf_character.glb"
#define SECOND_OUTPUT "test_gltf_character_2.glb"

static const struct {
    float positions[4][3], normals[4][3], tangents[4][4], uvs[4][2], colors[4][3], offsets[4][3], times[2], slide[2][3];
    uint16_t indices[6];
    uint8_t flags[4];
} data = {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
          .normals = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
          .tangents = {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, -1}, {1, 0, 0, 1}},
          .uvs = {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
          .colors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5f, 0.5f, 0.5f}},
          .offsets = {[3] = {0, 0, 2}},
          .times = {0, 1},
          .slide = {{0, 1, 0}, {4, 1, 0}},
          .indices = {0, 1, 2, 2, 1, 3},
          .flags = {1, 0}};

#define FLOATS(offset, type, count) \
    "{`bufferView`: 0, `byteOffset`: " #offset ", `componentType`: 5126, `type`: `" type "`, `count`: " #count "},"
#define ATTRIBUTES                                                                                               \
    "`attributes`: {`POSITION`: 0, `NORMAL`: 1, `TANGENT`: 2, `TEXCOORD_0`: 3, `TEXCOORD_1`: 3, `COLOR_0`: 4}, " \
    "`targets`: [{`POSITION`: 5}]"
#define POINTER(path) "{`path`: `pointer`, `extensions`: {`KHR_animation_pointer`: {`pointer`: `" path "`}}}"

// clang-format off
static const char character[] =
    "{`asset`: {`version`: `2.0`, `copyright`: `Somebody`}, `extensions`: {`ACME_rig`: {`node`: 1, `gain`: 0.1}},"
    "`scenes`: [{`nodes`: [0]}],"
    "`nodes`: [{`name`: `Root`, `children`: [1, 3, 4], `matrix`: [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]},"
    "  {`name`: `Head`, `translation`: [0, 1, 0], `children`: [2], `extras`: {`id`: 12345678901}},"
    "  {`name`: `Hair`, `mesh`: 0},"
    "  {`name`: `Pad`, `mesh`: 1, `scale`: [-1, 1, 1]},"
    "  {`name`: `Spare`, `mesh`: 1, `extensions`: {`KHR_node_visibility`: {`visible`: false}}}],"
    "`meshes`: [{`name`: `Cards`, `extras`: {`targetNames`: [`Wind`]}, `primitives`: ["
    "    {" ATTRIBUTES ", `indices`: 8, `material`: 0}, {" ATTRIBUTES ", `indices`: 9, `material`: 1}]},"
    "  {`name`: `Plate`, `primitives`: [{`attributes`: {`POSITION`: 0, `NORMAL`: 1}, `indices`: 8}]}],"
    "`materials`: [{`name`: `Strands`, `alphaMode`: `MASK`, `alphaCutoff`: 0.25, `doubleSided`: true,"
    "    `pbrMetallicRoughness`: {`roughnessFactor`: 0, `baseColorTexture`: {`index`: 0, `texCoord`: 1,"
    "      `extensions`: {`KHR_texture_transform`: {`scale`: [2, 3]}}}},"
    "    `normalTexture`: {`index`: 1, `scale`: 0.5}, `emissiveFactor`: [1, 0.5, 0],"
    "    `extensions`: {`KHR_materials_sheen`: {`sheenColorTexture`: {`index`: 1, `texCoord`: 1}}}},"
    "  {`name`: `Glass`, `alphaMode`: `BLEND`, `extras`: {`note`: `thin`}}],"
    "`textures`: [{`source`: 0, `sampler`: 0}, {`extensions`: {`EXT_texture_webp`: {`source`: 1}}}],"
    "`samplers`: [{`magFilter`: 9728, `minFilter`: 9985, `wrapS`: 33071, `wrapT`: 33648}],"
    "`images`: [{`uri`: `data:,%89PNG....`}, {`uri`: `data:,RIFF....WEBP....`}],"
    "`animations`: [{`name`: `own`, `extras`: {`events`: [{`name`: `hit`, `time`: 0.25, `duration`: 0.5, `text`: `thud`}],"
    "    `markers`: [{`name`: `left`, `time`: 0.5}]},"
    "  `samplers`: [{`input`: 6, `output`: 7}, {`input`: 6, `output`: 6}, {`input`: 6, `output`: 10, `interpolation`: `STEP`}],"
    "  `channels`: [{`sampler`: 0, `target`: " POINTER("/nodes/1/translation") "},"
    "    {`sampler`: 1, `target`: " POINTER("/nodes/2/weights/0") "},"
    "    {`sampler`: 2, `target`: " POINTER("/nodes/1/extensions/KHR_node_visibility/visible") "}]}],"
    "`accessors`: [" FLOATS(0, "VEC3", 4) FLOATS(48, "VEC3", 4) FLOATS(96, "VEC4", 4) FLOATS(160, "VEC2", 4)
        FLOATS(192, "VEC3", 4) FLOATS(240, "VEC3", 4) FLOATS(288, "SCALAR", 2) FLOATS(296, "VEC3", 2)
    "  {`bufferView`: 0, `byteOffset`: 320, `componentType`: 5123, `type`: `SCALAR`, `count`: 3},"
    "  {`bufferView`: 0, `byteOffset`: 326, `componentType`: 5123, `type`: `SCALAR`, `count`: 3},"
    "  {`bufferView`: 0, `byteOffset`: 332, `componentType`: 5121, `type`: `SCALAR`, `count`: 2}],"
    "`bufferViews`: [{`buffer`: 1, `byteLength`: 336}],"
    "`buffers`: [{`uri`: `data:,abcdef`, `byteLength`: 6}, {`uri`: `" DATA "`, `byteLength`: 336}]}";
// clang-format on

static snw_error error;
static snw_report *report;

// With the first `from` changed to `to`. Backticks stand for double quotes.
static snw_model *load_edited(const char *from, const char *to, snw_load_desc desc) {
    char text[8192];
    const char *at = strstr(character, from);
    assert_non_null(at);
    (void)snprintf(text, sizeof text, "%.*s%s%s", (int)(at - character), character, to, at + strlen(from));
    for (char *c = text; (c = strchr(c, '`'));)
        *c = '"';
    expect_ok(snw_file_write(INPUT, text, strlen(text), &error));
    expect_ok(snw_file_write(DATA, &data, sizeof data, &error));
    snw_report_destroy(report);
    report = snw_report_create(NULL, NULL);
    desc.size = sizeof desc;
    desc.report = report;
    return expect_made(snw_model_load(INPUT, &desc, &error), &error);
}

static snw_model *load_whole(void) {
    return load_edited("", "", (snw_load_desc){.keep_hidden = true});
}

static const snw_mesh_desc *mesh_of(const snw_model *model, int32_t index) {
    return snw_mesh_data(snw_model_data(model)->meshes[index]);
}

static const char *image_type(const snw_model *model, const snw_texture *texture) {
    assert_true(texture->image > 0);
    return snw_image_type(&snw_model_data(model)->images[texture->image - 1]);
}

static void expect_materials(const snw_model *model) {
    const snw_material *strands = mesh_of(model, 0)->material, *glass = mesh_of(model, 1)->material;
    assert_string_equal(strands->name, "Strands");
    assert_true(strands->alpha_mode == SNW_ALPHA_MASK && strands->alpha_cutoff == 0.25f && strands->is_double_sided);
    assert_true(strands->metallic == 1 && strands->roughness == 0 && strands->normal_scale == 0.5f);
    expect_near(strands->emissive[1], 0.5, 0);
    const snw_texture *color = &strands->textures[SNW_TEXTURE_COLOR];
    assert_string_equal(image_type(model, color), "image/png");
    assert_true(color->uv_set == 1 && color->scale[1] == 3 && color->wrap_u == SNW_WRAP_CLAMP &&
                color->wrap_v == SNW_WRAP_MIRROR);
    assert_true(color->magnify_filter == SNW_FILTER_NEAREST && color->minify_filter == SNW_FILTER_LINEAR &&
                color->mipmap_filter == SNW_FILTER_NEAREST);
    assert_string_equal(image_type(model, &strands->textures[SNW_TEXTURE_NORMAL]), "image/webp");
    assert_string_equal(strands->extensions, "{\"KHR_materials_sheen\":{\"sheenColorTexture\":{\"index\":5}}}");
    assert_string_equal(image_type(model, &strands->textures[5]), "image/webp");
    assert_int_equal(strands->textures[5].uv_set, 1);
    assert_true(glass->alpha_mode == SNW_ALPHA_BLEND && !glass->is_double_sided && !glass->extensions);
    assert_string_equal(glass->extras, "{\"note\":\"thin\"}");
}

static void expect_vertices(const snw_model *model) {
    const snw_mesh_desc *first = mesh_of(model, 0), *second = mesh_of(model, 1), *pad = mesh_of(model, 2);
    assert_string_equal(second->node, "Hair");
    assert_ptr_equal(second->shares, snw_model_data(model)->meshes[0]);
    assert_ptr_equal(second->positions, first->positions);
    assert_memory_equal(second->indices, ((uint32_t[]){2, 1, 3}), 3 * sizeof(uint32_t));
    assert_memory_equal(first->tangents, data.tangents, sizeof data.tangents);
    assert_memory_equal(first->colors + 12, ((float[]){0.5f, 0.5f, 0.5f, 1}), sizeof(float[4]));
    assert_int_equal(first->uv_set_count, 2);
    assert_true(first->uv_sets[1][7] == 1 && first->uvs[7] == 3 && second->uvs[7] == 1);
    assert_int_equal(first->morphs[0].count, 1);
    assert_string_equal(snw_skeleton_data(first->skeleton)->channels[first->morphs[0].channel].name, "Hair.Wind");
    assert_memory_equal(pad->indices, ((uint32_t[]){0, 2, 1}), 3 * sizeof(uint32_t)); // as its node mirrors it
}

static void expect_motion(const snw_model *model) {
    const snw_model_desc *contents = snw_model_data(model);
    const snw_clip_info *clip = snw_clip_data(contents->clips[0]);
    assert_true(clip->event_count == 1 && clip->events[0].time == 0.25f && clip->events[0].duration == 0.5f);
    assert_string_equal(clip->payloads[0].text, "thud");
    assert_string_equal(clip->markers[0].name, "left");
    assert_position(model, "Head", 0.5f, 2, 1, 0);
    for (int32_t second = 0; second < 2; second++) {
        snw_pose *pose = pose_at(model, (float)second);
        expect_near(snw_pose_channels(pose)[mesh_of(model, 0)->morphs[0].channel], second, 1e-3);
        assert_int_equal(snw_mesh_is_visible(contents->meshes[1], snw_pose_channels(pose)), second == 0);
        assert_true(snw_mesh_is_visible(contents->meshes[2], snw_pose_channels(pose)));
        snw_pose_destroy(pose);
    }
    assert_false(snw_mesh_is_visible(contents->meshes[3], NULL));
}

// It destroys the model.
static void expect_whole(snw_model *model) {
    expect_made(model, &error);
    expect_materials(model);
    expect_vertices(model);
    expect_motion(model);
    snw_model_destroy(model);
}

static snw_model *load_output(void) {
    return snw_model_load(OUTPUT, SNW_DESC(snw_load_desc, .keep_hidden = true), &error);
}

typedef struct saved_file {
    char bytes[1 << 14];
    size_t size;
} saved_file;

static saved_file read_saved(const char *path) {
    saved_file saved = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    saved.size = fread(saved.bytes, 1, sizeof saved.bytes - 1, file);
    (void)fclose(file);
    return saved;
}

static void expect_saved_text(const char *part) {
    enum { JSON_AT = 20 };
    expect_text(read_saved(OUTPUT).bytes + JSON_AT, part);
}

static void expect_same_again(void) {
    snw_model *model = expect_made(snw_model_load(OUTPUT, NULL, &error), &error);
    int32_t count = snw_model_data(model)->clip_count;
    expect_ok(snw_model_save_glb(model, SECOND_OUTPUT,
                                 SNW_DESC(snw_export_desc, .source = OUTPUT, .source_clip_count = count), &error));
    saved_file once = read_saved(OUTPUT), twice = read_saved(SECOND_OUTPUT);
    assert_int_equal(once.size, twice.size);
    assert_memory_equal(once.bytes, twice.bytes, once.size);
    snw_model_destroy(model);
}

TEST(it_arrives_whole) {
    expect_whole(load_whole());
    assert_int_equal(snw_report_count(report), 0);
}

TEST(it_stays_whole_in_a_pack_and_when_pruned) {
    snw_model *model = load_whole();
    static uint8_t pack[1 << 14];
    size_t size = snw_model_pack(model, pack, sizeof pack);
    expect_whole(snw_model_unpack(pack, size, NULL, &error));
    expect_whole(snw_model_unpack_shared(pack, size, model, NULL, &error));
    expect_whole(snw_model_prune(model, NULL, 0, &error));
    snw_model_destroy(model);
}

// It was cooked from `character`, with --keep-hidden.
TEST(version_2_of_a_pack_s_meshes_opens_whole) {
    const char *path = SINEW_SOURCE_DIR "/tests/fixtures/character-v2.snw";
    snw_model *model = expect_made(snw_model_load(path, NULL, &error), &error);
    saved_file stored = read_saved(path), written;
    assert_int_equal(snw_model_pack(model, written.bytes, sizeof written.bytes), stored.size);
    assert_memory_equal(written.bytes, stored.bytes, stored.size);
    expect_whole(model);
}

static snw_graph *load_dressed(snw_cache *cache) {
    static const char graph[] =
        "{\"version\": 1, \"rig\": \"" OUTPUT "\", \"parts\": [{\"file\": \"" INPUT "\", \"meshes\": [\"Hair\"],"
        "\"replaces\": [\"Hair\"]}], \"clips\": {\"own\": {\"file\": \"" OUTPUT "\"}},"
        "\"layers\": [{\"name\": \"base\", \"states\": {\"own\": {\"clip\": \"own\"}}}]}";
    expect_ok(snw_file_write(GRAPH, graph, strlen(graph), &error));
    return expect_made(snw_graph_load(GRAPH, SNW_DESC(snw_load_desc, .cache = cache), &error), &error);
}

TEST(a_load_through_a_cache_sees_a_changed_part) {
    snw_model *model = load_whole();
    expect_ok(snw_model_save_glb(model, OUTPUT, NULL, &error));
    snw_model_destroy(model);
    snw_cache *cache = snw_cache_create(NULL, NULL);
    snw_graph *before = load_dressed(cache);
    snw_model_destroy(load_edited("data:,%89PNG....", "data:,GIF8....", (snw_load_desc){0}));
    snw_graph *after = load_dressed(cache);
    snw_cache_destroy(cache);
    const snw_model *models[] = {snw_graph_data(before)->model, snw_graph_data(after)->model};
    assert_string_equal(image_type(models[0], mesh_of(models[0], 1)->material->textures), "image/png");
    snw_graph_destroy(before);
    assert_string_equal(image_type(models[1], mesh_of(models[1], 1)->material->textures), "image/gif");
    assert_ptr_equal(mesh_of(models[1], 2)->positions, mesh_of(models[1], 1)->positions);
    snw_graph_destroy(after);
}

TEST(it_stays_whole_when_written_afresh) {
    snw_model *model = load_whole();
    expect_ok(snw_model_save_glb(model, OUTPUT, NULL, &error));
    snw_model_destroy(model);
    expect_whole(load_output());
    expect_saved_text("\"extensionsRequired\":[\"EXT_texture_webp\"]");
    expect_saved_text("\"sparse\":{\"count\":1,");
    expect_same_again();
}

TEST(adding_a_clip_keeps_the_rest_of_the_file) {
    snw_model *rig = load_edited("", "", (snw_load_desc){0});
    snw_model_desc contents = *snw_model_data(rig);
    snw_clip *added = make_slide(contents.skeleton, 0, snw_vec3_make(0, 0, 0), snw_vec3_make(0, 0, 3), 2);
    contents.clips = (const snw_clip *[]){contents.clips[0], added};
    contents.clip_count = 2;
    snw_model *model = expect_made(snw_model_create(&contents, &error), &error);
    expect_ok(
        snw_model_save_glb(model, OUTPUT, SNW_DESC(snw_export_desc, .source = INPUT, .source_clip_count = 1), &error));
    expect_saved_text("\"copyright\":\"Somebody\"");
    expect_saved_text("\"ACME_rig\":{\"node\":1,\"gain\":0.1}");
    expect_saved_text("\"id\":12345678901}");
    expect_saved_text("\"target\":{\"node\":1,\"path\":\"translation\"}"); // it resets what the file's own clip moves
    assert_null(strstr(read_saved(OUTPUT).bytes + 20, "\"matrix\""));      // which an animated node may not have
    assert_int_equal(remove(DATA), 0);
    snw_model *again = expect_made(load_output(), &error);
    snw_pose *pose = pose_at(again, 0);
    snw_clip_sample(snw_model_data(again)->clips[1], 1, pose);
    expect_point(position_of(pose, 1), 0, 1, 1.5f, 1e-3);
    snw_pose_destroy(pose);
    expect_whole(again);
    expect_same_again();
    snw_model_destroy(model);
    snw_clip_destroy(added);
    snw_model_destroy(rig);
}

TEST(a_missing_image_gets_a_stand_in_and_keeps_its_path) {
    snw_model *model = load_edited("data:,%89PNG....", "gone.png", (snw_load_desc){0});
    expect_ok(snw_model_save_glb(
        model, OUTPUT, SNW_DESC(snw_export_desc, .report = report, .source = INPUT, .source_clip_count = 1), &error));
    expect_text(snw_report_message(report, snw_report_count(report) - 1), "a white pixel stands in for images[0]");
    expect_saved_text("{\"extras\":{\"missing_uri\":\"gone.png\"},\"mimeType\":\"image/png\"");
    snw_model_destroy(model);
}

static void save_with_source(snw_model *model) {
    expect_ok(snw_model_save_glb(
        model, OUTPUT, SNW_DESC(snw_export_desc, .report = report, .source = INPUT, .source_clip_count = 1), &error));
    snw_model_destroy(model);
}

static const char *last_message(void) {
    return snw_report_message(report, snw_report_count(report) - 1);
}

TEST(an_integer_past_64_bits_is_rounded_and_the_others_stay_integers) {
    save_with_source(load_edited("`gain`: 0.1", "`gain`: 18446744073709551615", (snw_load_desc){0}));
    expect_text(last_message(), "are rounded");
    expect_saved_text("\"ACME_rig\":{\"node\":1,\"gain\":1.8446744073709552e19}");
    expect_saved_text("\"children\":[1,3,4]");
    expect_whole(load_output());
}

TEST(a_missing_buffer_that_nothing_uses_does_not_stop_a_save) {
    save_with_source(load_edited("data:,abcdef", "gone.bin", (snw_load_desc){0}));
    expect_text(last_message(), "afresh, as one of its buffers cannot be read");
    snw_model *model = expect_made(load_output(), &error);
    expect_materials(model);
    snw_model_destroy(model);
}

TEST(images_that_name_one_file_share_it_and_keep_their_type) {
    save_with_source(load_edited("WEBP....`}",
                                 "WEBP....`}, {`uri`: `" DATA "`, `mimeType`: `image/x-own`}, {`uri`: `" DATA "`}",
                                 (snw_load_desc){0}));
    expect_saved_text("{\"mimeType\":\"image/x-own\",\"bufferView\":3},"
                      "{\"mimeType\":\"application/octet-stream\",\"bufferView\":3}");
}

TEST(only_vectors_of_four_are_normalised_as_weights) {
    save_with_source(load_edited("`NORMAL`: 1}, `indices`: 8}]}]", "`NORMAL`: 1, `WEIGHTS_0`: 0}, `indices`: 8}]}]",
                                 (snw_load_desc){0}));
    snw_model *model = expect_made(load_output(), &error);
    assert_memory_equal(mesh_of(model, 0)->positions, data.positions, sizeof data.positions);
    snw_model_destroy(model);
}

TEST(a_mesh_in_anothers_place_is_not_passed_off_as_the_files_own) {
    snw_model *rig = load_edited("", "", (snw_load_desc){0});
    snw_model_desc contents = *snw_model_data(rig);
    snw_mesh_desc plate = *mesh_of(rig, 2);
    plate.positions = (const snw_vec3 *)data.offsets;
    snw_mesh *other = expect_made(snw_mesh_create(&plate, &error), &error);
    contents.meshes = (const snw_mesh *[]){contents.meshes[0], contents.meshes[1], other};
    save_with_source(expect_made(snw_model_create(&contents, &error), &error));
    expect_text(last_message(), "its joints or meshes have changed");
    snw_model *model = expect_made(load_output(), &error);
    expect_point(mesh_of(model, 2)->positions[3], 0, 0, 2, 0);
    snw_model_destroy(model);
    snw_mesh_destroy(other);
    snw_model_destroy(rig);
}

TEST(a_materials_integers_stay_integers) {
    snw_model *model = load_edited("`note`: `thin`", "`queue`: 2450, `tint`: [1, 0.5]", (snw_load_desc){0});
    assert_string_equal(mesh_of(model, 1)->material->extras, "{\"queue\":2450,\"tint\":[1,0.5]}");
    snw_model_destroy(model);
}

TEST(lost_extras_are_told_too) {
    snw_load_desc load = {.size = sizeof load, .scale = 2};
    snw_model *model = load_edited("`extensions`: {`ACME_rig`", "`other`: {`ACME_rig`", load);
    expect_ok(snw_model_save_glb(
        model, OUTPUT, SNW_DESC(snw_export_desc, .report = report, .source = INPUT, .source_load = &load), &error));
    expect_text(last_message(), "so it loses its extras");
    snw_model_destroy(model);
}

TEST(a_scaled_model_is_written_afresh_with_its_copyright_and_a_warning) {
    snw_load_desc load = {.size = sizeof load, .scale = 2, .keep_hidden = true};
    snw_model *model = load_edited("", "", load);
    expect_ok(snw_model_save_glb(
        model, OUTPUT,
        SNW_DESC(snw_export_desc, .report = report, .source = INPUT, .source_load = &load, .source_clip_count = 1),
        &error));
    expect_text(snw_report_message(report, 0), "as it was scaled or turned, so it loses ACME_rig");
    expect_saved_text("\"copyright\":\"Somebody\"");
    snw_model_destroy(model);
    model = expect_made(load_output(), &error);
    assert_position(model, "Head", 0.5f, 4, 2, 0);
    snw_model_destroy(model);
}

TEST(a_mirror_of_the_axes_reverses_the_bitangents) {
    snw_model *model = load_edited("", "", (snw_load_desc){.axes = SNW_Y_UP_LEFT_HANDED});
    assert_true(mesh_of(model, 0)->tangents[0] == -1 && mesh_of(model, 0)->tangents[3] == -1);
    snw_model_destroy(model);
}

TEST(all_that_is_left_out_is_in_one_warning) {
    snw_model *model =
        load_edited("0,1,0,0, 0,0,1,0, 0,0,0,1]}",
                    "0.5,1,0,0, 0,0,1,0, 0,0,0,1], `extensions`: {`EXT_mesh_gpu_instancing`: {}}}", (snw_load_desc){0});
    assert_int_equal(snw_model_data(model)->mesh_count, 3);
    assert_int_equal(snw_report_count(report), 1);
    expect_text(snw_report_message(report, 0), "left out: the shear of a node's matrix (\"Root\"); instancing");
    expect_text(snw_report_message(report, 0), "; hidden meshes, which --keep-hidden keeps (\"Plate\")");
    snw_model_destroy(model);
}

TEST(a_slip_costs_only_its_own_value) {
    static const char *const slips[][3] = {
        {"`normalTexture`: {`index`: 1", "`normalTexture`: {`index`: 7", "materials[0].normalTexture.index: must be"},
        {"`roughnessFactor`: 0", "`roughnessFactor`: `low`", "roughnessFactor: must be a number"},
        {"`POSITION`: 0, `NORMAL`: 1}, `indices`: 8}]}]", "`POSITION`: 0, `NORMAL`: 7}, `indices`: 8}]}]",
         "accessor 7 has 2 elements"},
        {"`baseColorTexture`: {`index`: 0", "`baseColorTexture`: {`index`: -1", "baseColorTexture.index: must be"},
        {"`roughnessFactor`: 0", "`baseColorFactor`: [1, null, 1, 1]", "baseColorFactor: must be 4 numbers"},
        {"`alphaMode`: `BLEND`", "`alphaMode`: 2", "alphaMode: must be a string"},
        {"`material`: 1", "`material`: -1", "primitives[1].material: must be"},
        {"`time`: 0.25", "`time`: 7", "extras.events[0]: needs a name, and a time"},
        {"`mesh`: 1, `scale`: [-1, 1, 1]", "`mesh`: 1, `scale`: [0, 0, 0], `rotation`: [null, null, null, null]",
         "nodes[3].rotation"},
        {"`scenes`: [{`nodes`: [0]}]", "`scenes`: [{`nodes`: [1, 3]}, {`nodes`: [4]}]",
         "in a second scene, or in none (\"Spare\")"},
    };
    for (int32_t i = 0; i < COUNT(slips); i++) {
        snw_model *model = load_edited(slips[i][0], slips[i][1], (snw_load_desc){.keep_hidden = true});
        assert_true(snw_report_count(report) > 0);
        expect_text(snw_report_message(report, 0), slips[i][2]);
        assert_string_equal(mesh_of(model, 0)->material->name, "Strands");
        assert_position(model, "Head", 0.5f, 2, 1, 0);
        snw_model_destroy(model);
    }
}

TEST(one_broken_normal_is_replaced_by_its_surface) {
    snw_model_destroy(load_whole());
    static uint8_t bytes[sizeof data];
    memcpy(bytes, &data, sizeof data);
    memcpy(bytes + sizeof data.positions, (float[]){NAN, 0, 0, 1, 0, 0}, sizeof(float[6]));
    expect_ok(snw_file_write(DATA, bytes, sizeof bytes, &error));
    snw_model *model = expect_made(snw_model_load(INPUT, SNW_DESC(snw_load_desc, .report = report), &error), &error);
    expect_text(snw_report_message(report, 0), "mesh \"Cards\": 1 of its normals");
    expect_point(mesh_of(model, 0)->normals[0], 0, 0, 1, 1e-6);
    expect_point(mesh_of(model, 0)->normals[1], 1, 0, 0, 0);
    snw_model_destroy(model);
}

TEST(a_descriptor_that_is_handed_out_claims_only_the_first_release_s_fields) {
    snw_model *model = load_whole();
    assert_int_equal(mesh_of(model, 0)->size, offsetof(snw_mesh_desc, material));
    assert_int_equal(snw_skeleton_data(mesh_of(model, 0)->skeleton)->size, offsetof(snw_skeleton_desc, roles));
    snw_mesh_desc copy = *mesh_of(model, 1);
    copy.color[0] = 0.25f;
    snw_mesh *recolored = expect_made(snw_mesh_create(&copy, &error), &error);
    expect_near(snw_mesh_data(recolored)->material->color[0], 0.25, 0);
    snw_mesh_destroy(recolored);
    snw_model_destroy(model);
}

TEST(each_failed_allocation_is_reported) {
    snw_model *whole = load_whole();
    for (long fail_at = 1, has_failed = true; has_failed; fail_at++) {
        counter memory;
        counter_start(&memory, fail_at);
        snw_load_desc load = {.size = sizeof load, .allocator = &memory.allocator, .keep_hidden = true};
        snw_export_desc save = {
            .size = sizeof save, .allocator = &memory.allocator, .source_load = &load, .source_clip_count = 1};
        snw_status status = snw_model_save_glb(whole, OUTPUT, &save, &error);
        save.source = INPUT;
        if (status == SNW_OK)
            status = snw_model_save_glb(whole, OUTPUT, &save, &error);
        has_failed = memory.made >= fail_at;
        assert_int_equal(status, has_failed ? SNW_ERROR_MEMORY : SNW_OK);
        assert_int_equal(memory.live, 0);
    }
    snw_model_destroy(whole);
}

static int remove_files(__attribute__((unused)) void **state) {
    const char *const paths[] = {INPUT, DATA, GRAPH, OUTPUT, SECOND_OUTPUT};
    for (int32_t i = 0; i < COUNT(paths); i++)
        (void)remove(paths[i]);
    snw_report_destroy(report);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_arrives_whole),
        cmocka_unit_test(it_stays_whole_in_a_pack_and_when_pruned),
        cmocka_unit_test(version_2_of_a_pack_s_meshes_opens_whole),
        cmocka_unit_test(a_load_through_a_cache_sees_a_changed_part),
        cmocka_unit_test(it_stays_whole_when_written_afresh),
        cmocka_unit_test(adding_a_clip_keeps_the_rest_of_the_file),
        cmocka_unit_test(a_missing_image_gets_a_stand_in_and_keeps_its_path),
        cmocka_unit_test(a_scaled_model_is_written_afresh_with_its_copyright_and_a_warning),
        cmocka_unit_test(a_mirror_of_the_axes_reverses_the_bitangents),
        cmocka_unit_test(all_that_is_left_out_is_in_one_warning),
        cmocka_unit_test(a_slip_costs_only_its_own_value),
        cmocka_unit_test(one_broken_normal_is_replaced_by_its_surface),
        cmocka_unit_test(a_descriptor_that_is_handed_out_claims_only_the_first_release_s_fields),
        cmocka_unit_test(each_failed_allocation_is_reported),
        cmocka_unit_test(an_integer_past_64_bits_is_rounded_and_the_others_stay_integers),
        cmocka_unit_test(a_missing_buffer_that_nothing_uses_does_not_stop_a_save),
        cmocka_unit_test(images_that_name_one_file_share_it_and_keep_their_type),
        cmocka_unit_test(only_vectors_of_four_are_normalised_as_weights),
        cmocka_unit_test(a_mesh_in_anothers_place_is_not_passed_off_as_the_files_own),
        cmocka_unit_test(a_materials_integers_stay_integers),
        cmocka_unit_test(lost_extras_are_told_too),
    };
    return cmocka_run_group_tests(tests, NULL, remove_files);
}
