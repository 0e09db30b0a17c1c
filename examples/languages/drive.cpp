// drive.c, in C++.
#include <sinew/sinew.hpp>

#include <cstdio>
#include <fstream>
#include <vector>

constexpr int crowd = 20, frames = 60;

static int fail(const char *path, const char *message) {
    std::fprintf(stderr, "%s: %s\n", path, message);
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fputs("usage: drive PACK\n", stderr);
        return 2;
    }
    std::ifstream file{argv[1], std::ios::binary};
    if (!file)
        return fail(argv[1], "cannot read it");
    std::vector<char> bytes{std::istreambuf_iterator<char>{file}, {}};

    snw_error error;
    snw::graph graph{snw_graph_unpack(bytes.data(), bytes.size(), nullptr, &error)};
    if (!graph)
        return fail(argv[1], error.message);
    snw::desc<snw_world_desc> desc;
    desc.max_instances = crowd;
    snw::world world{snw_world_create(desc, &error)};
    if (!world)
        return fail(argv[1], error.message);

    int32_t speed = snw_graph_find_param(graph, "speed");
    for (int i = 0; i < crowd; i++) {
        snw_instance one = snw_spawn(world, graph, &error);
        if (!one.id)
            return fail(argv[1], error.message);
        if (speed != SNW_NONE)
            snw_set_float(world, one, speed, 1.3f);
        snw_seek(world, one, SNW_ALL_LAYERS, static_cast<float>(i) / 16);
    }

    std::vector<snw_matrix> joints(snw_world_layout(world)->matrix_count);
    size_t events = 0;
    for (int frame = 0; frame < frames; frame++) {
        snw_world_update(world, 1.0f / 60);
        events += snw::events(world).size();
        snw::evaluate(world, joints);
    }

    uint32_t hash = 0;
    for (uint8_t byte : snw::span{reinterpret_cast<uint8_t *>(joints.data()), joints.size() * sizeof(snw_matrix)})
        hash = hash * 31 + byte;
    std::printf("%zu events, %zu matrices, hash %08x\n", events, joints.size(), hash);
}
