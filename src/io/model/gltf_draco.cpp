// KHR_draco_mesh_compression. Each compressed primitive is given buffer views and accessors of its own.

#include <draco/compression/decode.h>

#include "core/limits.hpp"
#include "io/model/gltf.hpp"

namespace oriel::model_io {
namespace {

/// Adds a view of `bytes` and an accessor for all of it, and gives the accessor's place.
std::size_t add_unpacked(Gltf& gltf, Json accessor, draco::DataType type, std::size_t count,
                         std::string bytes) {
  static const std::map<draco::DataType, int> codes{
      {draco::DT_INT8, gltf_i8},    {draco::DT_UINT8, gltf_u8},   {draco::DT_INT16, gltf_i16},
      {draco::DT_UINT16, gltf_u16}, {draco::DT_UINT32, gltf_u32}, {draco::DT_FLOAT32, gltf_f32}};
  if (!codes.contains(type)) throw BadGltf("its Draco data has an unknown type of number");
  accessor.update({{"bufferView", gltf.views.size()},
                   {"byteOffset", 0},
                   {"componentType", codes.at(type)},
                   {"count", count}});
  gltf.views.push_back(std::move(bytes));
  gltf.json["bufferViews"].push_back(Json::object());
  gltf.json["accessors"].push_back(std::move(accessor));
  return gltf.json["accessors"].size() - 1;
}

Result<> unpack_primitive(Gltf& gltf, Json& primitive, const Json& how, std::uint64_t& total_bytes,
                          const ModelFolder& folder) {
  const std::string& packed = gltf.views[place_in(gltf, "bufferViews", how.at("bufferView"))];
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw BadGltf("its Draco data cannot be decoded");
  const draco::Mesh& mesh = *decoded.value();
  const auto count = [&](std::uint64_t bytes) {
    return folder.check_limit(total_bytes += bytes, limits::scene_bytes, "bytes once unpacked");
  };

  for (const auto& item : how.at("attributes").items()) {
    const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(whole(item.value()));
    if (attribute == nullptr) throw BadGltf("its Draco data lacks an attribute");
    const auto row_bytes = static_cast<std::size_t>(attribute->byte_stride());
    ORIEL_CHECK(count(row_bytes * mesh.num_points()));
    std::string bytes(row_bytes * mesh.num_points(), '\0');
    for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
      const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
      if (value.value() >= attribute->size()) throw BadGltf("its Draco data has an index out of range");
      attribute->GetValue(value, &bytes[point * row_bytes]);
    }
    Json& index = primitive.at("attributes").at(item.key());
    index = add_unpacked(gltf, item_in(gltf, "accessors", index), attribute->data_type(), mesh.num_points(),
                         std::move(bytes));
  }

  ORIEL_CHECK(count(sizeof(draco::Mesh::Face) * mesh.num_faces()));
  std::string corners;
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face)
    corners.append(reinterpret_cast<const char*>(&mesh.face(draco::FaceIndex(face))),
                   sizeof(draco::Mesh::Face));
  primitive["indices"] = add_unpacked(gltf, {{"type", "SCALAR"}}, draco::DT_UINT32,
                                      std::size_t{3} * mesh.num_faces(), std::move(corners));
  primitive.erase("mode");  // A strip is decoded as triangles too.
  return {};
}

}  // namespace

Result<> unpack_draco(Gltf& gltf, const ModelFolder& folder) {
  std::uint64_t total_bytes = 0;
  for (std::size_t mesh = 0; mesh < list(gltf.json, "meshes").size(); ++mesh) {
    Json& owner = gltf.json["meshes"][mesh];
    for (std::size_t i = 0; i < list(owner, "primitives").size(); ++i) {
      Json& primitive = owner["primitives"][i];
      const Json& how = extension(primitive, "KHR_draco_mesh_compression");
      if (how.empty()) continue;
      ORIEL_CHECK(folder.check_cancelled());
      ORIEL_CHECK(unpack_primitive(gltf, primitive, how, total_bytes, folder));
    }
  }
  return {};
}

}  // namespace oriel::model_io
