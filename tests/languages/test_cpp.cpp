// test_cpp FIXTURES: the owners, spans and descriptors of sinew.hpp.
#include "sinew/sinew.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

#define CHECK(condition) \
    ((condition) ? (void)0 : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), std::exit(1)))

static_assert(!std::is_copy_constructible_v<snw::world> && std::is_nothrow_move_constructible_v<snw::world>);
static_assert(std::is_convertible_v<snw::graph &, const snw_graph *>);
static_assert(!std::is_convertible_v<snw::graph, snw_graph *>, "a temporary's pointer would dangle");
static_assert(sizeof(snw::world) == sizeof(void *) && sizeof(snw::desc<snw_load_desc>) == sizeof(snw_load_desc));

// Whether `owner.reset(argument)` compiles.
template <class Owner, class Argument, class = void> constexpr bool resets_to = false;
template <class Owner, class Argument>
constexpr bool resets_to<Owner, Argument, decltype(std::declval<Owner &>().reset(std::declval<Argument>()))> = true;
static_assert(resets_to<snw::world, snw_world *> && resets_to<snw::clip, std::nullptr_t>);
static_assert(!resets_to<snw::world, snw::world &> && !resets_to<snw::clip, snw::clip &>, "both would destroy it");

// A game's own struct may hold these, and be made with braces.
struct settings {
    snw::desc<snw_world_desc> desc;
    snw::graph graph;
};

static int live_blocks;

static const snw_allocator counting = {[](void *, size_t size, size_t alignment) {
                                           live_blocks++;
                                           return std::aligned_alloc(alignment,
                                                                     (size + alignment - 1) / alignment * alignment);
                                       },
                                       [](void *, void *block) {
                                           live_blocks -= block != nullptr;
                                           std::free(block);
                                       },
                                       nullptr};

static snw::graph load(const std::string &path) {
    snw::desc<snw_load_desc> desc;
    desc.allocator = &counting;
    return snw::graph{snw_graph_load(path.c_str(), desc, nullptr)};
}

static void a_copy_keeps_an_asset_and_the_last_frees_it(const std::string &pack) {
    snw::graph first = load(pack);
    CHECK(first && live_blocks > 0);
    snw::graph second = first;
    CHECK(second.get() == first.get());
    snw::clip clip = snw::clip::retain(snw::clips(snw_graph_data(first)->model)[0]);
    std::string name = snw_clip_data(clip)->name;
    first.reset();
    CHECK(!first && snw_graph_data(second)->layer_count > 0);
    first = std::move(second);
    first = snw::graph{};
    CHECK(live_blocks > 0 && name == snw_clip_data(clip)->name);
    clip.reset();
    CHECK(live_blocks == 0);
}

static void spans_cover_what_the_c_calls_give(const std::string &pack) {
    snw::graph graph = load(pack);
    snw::desc<snw_world_desc> desc;
    desc.allocator = &counting;
    desc.max_instances = 2;
    snw::world world{snw_world_create(desc, nullptr)};
    CHECK(snw::ranges(world).empty());
    snw_spawn(world, graph, nullptr);
    snw_instance last = snw_spawn(world, graph, nullptr);
    CHECK(snw_spawn(world, graph, nullptr).id == 0);
    CHECK(snw::instances(world).size() == 2 && snw::instances(world)[1].id == last.id);
    CHECK(snw::ranges(world).size() == 1 && snw::ranges(world)[0].graph == graph.get());

    std::vector<snw_matrix> joints(snw_world_layout(world)->matrix_count);
    CHECK(snw::evaluate(world, joints) == SNW_OK);
    joints.pop_back();
    CHECK(snw::evaluate(world, joints) == SNW_ERROR_FULL);
    const snw_model_desc *model = snw_model_data(snw_graph_data(graph)->model);
    CHECK(snw::joints(model->skeleton).size() == static_cast<size_t>(snw_skeleton_data(model->skeleton)->joint_count));
}

static void a_text_goes_back_to_its_allocator(const std::string &path) {
    snw::desc<snw_load_desc> desc;
    desc.allocator = &counting;
    snw::text text{snw_text_load(path.c_str(), desc, nullptr), {&counting}};
    CHECK(text && live_blocks > 0);
}

static void a_member_starts_empty_and_can_be_assigned() {
    settings first = {}, second = {};
    CHECK(first.desc.size == sizeof(snw_world_desc) && first.desc.max_instances == 0 && !first.graph);
    first.desc.max_instances = 7;
    second = first;
    CHECK(second.desc.max_instances == 7);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    std::string folder = argv[1];
    a_copy_keeps_an_asset_and_the_last_frees_it(folder + "/busy-v1.snw");
    spans_cover_what_the_c_calls_give(folder + "/busy-v1.snw");
    a_text_goes_back_to_its_allocator(folder + "/hero-v1.script");
    a_member_starts_empty_and_can_be_assigned();
    CHECK(!load(folder + "/missing.snw") && live_blocks == 0);
}
