/// sinew for C++17 and later: owners, spans and descriptors. The calls are still those of the C headers. Nothing here
/// throws or allocates, and only what you use from sinew/io.h needs sinew-io.
///
///     snw::desc<snw_world_desc> desc;
///     desc.max_instances = 1000;
///     snw::world world{snw_world_create(desc, &error)};
///     snw_world_update(world, dt);
///     for (const snw_event &event : snw::events(world))
///         handle(event);
#ifndef SINEW_SINEW_HPP
#define SINEW_SINEW_HPP

#include "sinew/check.h"
#include "sinew/export.h"
#include "sinew/io.h"
#include "sinew/keyframes.h"
#include "sinew/sinew.h"

#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>

namespace snw {

/// Destroys its object as it goes, and passes for the pointer. It is empty if the call that filled it failed.
template <class T, void (*Destroy)(T *)> class owner {
  public:
    owner() = default;
    explicit owner(T *object) noexcept : object_(object) {
    }

    T *get() const noexcept {
        return object_.get();
    }
    explicit operator bool() const noexcept {
        return get() != nullptr;
    }
    T *operator->() const noexcept {
        return get();
    }
    operator T *() const &noexcept {
        return get();
    }
    operator T *() const && = delete; // the pointer would outlive its object

    /// Hands the object over, for you to destroy.
    [[nodiscard]] T *release() noexcept {
        return object_.release();
    }
    void reset(T *object = nullptr) noexcept {
        object_.reset(object);
    }
    void reset(const owner &) = delete; // both would destroy it, so assign one to the other

  private:
    struct destroyer {
        void operator()(T *object) const noexcept {
            Destroy(object);
        }
    };
    std::unique_ptr<T, destroyer> object_;
};

/// The owner of an asset. A copy shares it, by the asset's own count of references.
template <class T, void (*Destroy)(T *), T *(*Retain)(const T *)> class shared : public owner<T, Destroy> {
  public:
    shared() = default;
    explicit shared(T *asset) noexcept : owner<T, Destroy>(asset) {
    }
    shared(const shared &other) noexcept : shared(retain(other.get())) {
    }
    shared(shared &&) noexcept = default;
    shared &operator=(shared other) noexcept {
        this->reset(other.release());
        return *this;
    }

    /// Shares one that something else owns, such as a model's clip.
    static shared retain(const T *asset) noexcept {
        return shared(asset ? Retain(asset) : nullptr);
    }
};

// The deleted function stops a call that would destroy an owner's object a second time.
#define SNW_OWNER(name)                                      \
    using name = owner<snw_##name, &::snw_##name##_destroy>; \
    void snw_##name##_destroy(const name &) = delete
#define SNW_SHARED(name)                                                              \
    using name = shared<snw_##name, &::snw_##name##_destroy, &::snw_##name##_retain>; \
    void snw_##name##_destroy(const name &) = delete

SNW_SHARED(skeleton);
SNW_SHARED(mesh);
SNW_SHARED(clip);
SNW_SHARED(model);
SNW_SHARED(graph);
SNW_OWNER(cache);
SNW_OWNER(graph_builder);
SNW_OWNER(keyframes);
SNW_OWNER(mask);
SNW_OWNER(pool);
SNW_OWNER(pose);
SNW_OWNER(replay);
SNW_OWNER(report);
SNW_OWNER(retargeter);
SNW_OWNER(springs);
SNW_OWNER(world);

#undef SNW_OWNER
#undef SNW_SHARED

struct text_destroyer {
    const snw_allocator *allocator = nullptr;
    void operator()(char *text) const noexcept {
        snw_text_destroy(text, allocator);
    }
};

/// Of snw_text_load. If the load had an allocator, give that too: `snw::text text{loaded, {allocator}}`.
using text = std::unique_ptr<char, text_destroyer>;

/// A descriptor with its size filled in and the rest zero, which passes for a pointer to it. From C++20 it can be
/// written inside a call: `snw_world_create(snw::desc<snw_world_desc>({.max_instances = 1000}), &error)`.
template <class T> struct desc : T {
    desc() noexcept : desc(T{}) {
    }
    explicit desc(const T &fields) noexcept : T(fields) {
        this->size = sizeof(T);
    }
    operator const T *() const noexcept {
        return this;
    }
};

/// Items that lie side by side, and belong to something else. From C++20, a std::span can be made of it.
template <class T> class span {
  public:
    span() = default;
    template <class Count>
    span(T *items, Count count) noexcept : items_(items), size_(static_cast<std::size_t>(count)) {
    }

    /// Of an array, a std::vector or the like.
    template <class Items, class = decltype(static_cast<T *>(std::data(std::declval<Items &>())))>
    span(Items &items) noexcept : span(std::data(items), std::size(items)) {
    }

    T *data() const noexcept {
        return items_;
    }
    std::size_t size() const noexcept {
        return size_;
    }
    bool empty() const noexcept {
        return size_ == 0;
    }
    T *begin() const noexcept {
        return items_;
    }
    T *end() const noexcept {
        return items_ + size_;
    }
    T &operator[](std::size_t index) const noexcept {
        return items_[index];
    }

  private:
    T *items_ = nullptr;
    std::size_t size_ = 0;
};

/// Each of these is valid as long as what the C call of the like name returns.
inline span<const snw_event> events(const snw_world *of) noexcept {
    int32_t count = 0;
    const snw_event *first = snw_world_events(of, &count, nullptr);
    return {first, count};
}

inline span<snw_ground_probe> ground_probes(snw_world *of) noexcept {
    int32_t count = 0;
    snw_ground_probe *first = snw_world_ground_probes(of, &count, nullptr);
    return {first, count};
}

inline span<const snw_range> ranges(snw_world *of) noexcept {
    const snw_layout *layout = snw_world_layout(of);
    return {layout->ranges, layout->range_count};
}

inline span<const snw_instance> instances(snw_world *of) noexcept {
    const snw_layout *layout = snw_world_layout(of);
    return {layout->instances, layout->instance_count};
}

inline span<const snw_mesh *const> meshes(const snw_model *of) noexcept {
    return {snw_model_data(of)->meshes, snw_model_data(of)->mesh_count};
}

inline span<const snw_clip *const> clips(const snw_model *of) noexcept {
    return {snw_model_data(of)->clips, snw_model_data(of)->clip_count};
}

inline span<const snw_image> images(const snw_model *of) noexcept {
    return {snw_model_data(of)->images, snw_model_data(of)->image_count};
}

inline span<const snw_joint> joints(const snw_skeleton *of) noexcept {
    return {snw_skeleton_data(of)->joints, snw_skeleton_data(of)->joint_count};
}

inline span<const snw_vec3> positions(const snw_mesh *of) noexcept {
    return {snw_mesh_data(of)->positions, snw_mesh_data(of)->vertex_count};
}

inline span<const uint32_t> indices(const snw_mesh *of) noexcept {
    return {snw_mesh_data(of)->indices, snw_mesh_data(of)->index_count};
}

/// snw_world_evaluate.
inline snw_status evaluate(snw_world *in, span<snw_matrix> buffer) noexcept {
    return snw_world_evaluate(in, buffer.data(), buffer.size());
}

} // namespace snw

#endif
