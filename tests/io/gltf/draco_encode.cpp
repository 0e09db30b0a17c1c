#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstring>

// Attribute 0 is the positions. Attributes 1 and 2 give every vertex wholly to joint 1, as bytes.
extern "C" size_t draco_encode(const float *positions, const uint32_t *indices, int triangles, void *out, size_t room) {
    const uint8_t joints[4] = {1}, weights[4] = {255};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(triangles);
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8);
    builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8);
    for (draco::FaceIndex face(0); face < static_cast<uint32_t>(triangles); ++face, indices += 3) {
        builder.SetAttributeValuesForFace(0, face, positions + 3 * indices[0], positions + 3 * indices[1],
                                          positions + 3 * indices[2]);
        builder.SetAttributeValuesForFace(1, face, joints, joints, joints);
        builder.SetAttributeValuesForFace(2, face, weights, weights, weights);
    }
    draco::Encoder encoder;
    draco::EncoderBuffer buffer;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok() || buffer.size() > room)
        return 0;
    std::memcpy(out, buffer.data(), buffer.size());
    return buffer.size();
}
