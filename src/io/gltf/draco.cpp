#include "io/gltf/draco.h"

#include <draco/compression/decode.h>

#include <algorithm>
#include <cstring>
#include <limits>

struct snw_draco {
    std::unique_ptr<draco::Mesh> mesh;
};

snw_draco *snw_draco_decode(const uint8_t *bytes, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return decoded.ok() ? new snw_draco{std::move(decoded).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void snw_draco_destroy(snw_draco *mesh) {
    delete mesh;
}

int64_t snw_draco_vertex_count(const snw_draco *mesh) {
    return mesh->mesh->num_points();
}

int64_t snw_draco_index_count(const snw_draco *mesh) {
    return int64_t{mesh->mesh->num_faces()} * 3;
}

void snw_draco_indices(const snw_draco *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < mesh->mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->mesh->face(face))
            *out++ = corner.value();
}

template <typename Component>
static bool copy_values(const draco::PointAttribute &attribute, uint32_t count, bool normalised, float *out) {
    for (draco::PointIndex point(0); point < count; ++point) {
        draco::AttributeValueIndex index = attribute.mapped_index(point);
        if (index.value() >= attribute.size())
            return false;
        for (size_t i = 0; i < attribute.num_components(); i++) {
            Component component;
            std::memcpy(&component, attribute.GetAddress(index) + i * sizeof component, sizeof component);
            auto value = static_cast<float>(component),
                 most = static_cast<float>(std::numeric_limits<Component>::max());
            *out++ = normalised ? std::max(value / most, -1.0f) : value;
        }
    }
    return true;
}

bool snw_draco_attribute(const snw_draco *mesh, uint32_t id, int32_t width, bool normalised, float *out) {
    const draco::PointAttribute *attribute = mesh->mesh->GetAttributeByUniqueId(id);
    uint32_t count = mesh->mesh->num_points();
    if (!attribute || attribute->num_components() != width)
        return false;
    switch (attribute->data_type()) {
    case draco::DT_INT8:
        return copy_values<int8_t>(*attribute, count, normalised, out);
    case draco::DT_UINT8:
        return copy_values<uint8_t>(*attribute, count, normalised, out);
    case draco::DT_INT16:
        return copy_values<int16_t>(*attribute, count, normalised, out);
    case draco::DT_UINT16:
        return copy_values<uint16_t>(*attribute, count, normalised, out);
    case draco::DT_UINT32:
        return copy_values<uint32_t>(*attribute, count, normalised, out);
    case draco::DT_FLOAT32:
        return copy_values<float>(*attribute, count, false, out);
    default:
        return false;
    }
}
