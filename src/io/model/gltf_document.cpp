#include <glib.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "io/bytes.hpp"
#include "io/model/gltf.hpp"

namespace oriel::model_io {
namespace {

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks split_glb(std::string_view bytes) {
  const auto word = [&](std::size_t offset) -> std::size_t {
    if (offset + 4 > bytes.size()) throw BadGltf("it ends inside a header");
    return load<std::uint32_t>(bytes, offset, std::endian::little);
  };
  const auto chunk = [&](std::size_t offset) {
    if (offset + 8 + word(offset) > bytes.size())
      throw BadGltf(formatted("it has {} of its {} bytes", bytes.size(), word(8)));
    return bytes.substr(offset + 8, word(offset));
  };
  const std::string_view json = chunk(12);
  const std::size_t next = 20 + json.size();
  return {.json = json, .binary = next < word(8) ? chunk(next) : ""};
}

Result<> check_extensions(const Json& json, ModelFolder& folder) {
  // Of KHR_texture_basisu, each texture that has no other image is reported when it is read.
  static constexpr std::array read{"EXT_mesh_gpu_instancing",
                                   "EXT_meshopt_compression",
                                   "EXT_texture_avif",
                                   "EXT_texture_webp",
                                   "KHR_draco_mesh_compression",
                                   "KHR_lights_punctual",
                                   "KHR_materials_clearcoat",
                                   "KHR_materials_emissive_strength",
                                   "KHR_materials_pbrSpecularGlossiness",
                                   "KHR_materials_sheen",
                                   "KHR_materials_transmission",
                                   "KHR_materials_unlit",
                                   "KHR_materials_volume",
                                   "KHR_mesh_quantization",
                                   "KHR_meshopt_compression",
                                   "KHR_texture_basisu",
                                   "KHR_texture_transform",
                                   "KHR_xmp_json_ld",
                                   "VRM",
                                   "VRMC_vrm"};
  std::set<std::string> left_out;
  for (const bool is_required : {true, false}) {
    for (const Json& entry : list(json, is_required ? "extensionsRequired" : "extensionsUsed")) {
      const auto& name = entry.get_ref<const std::string&>();
      if (std::ranges::contains(read, name)) continue;
      // These change only the look, so the model is still worth showing.
      if (is_required && !name.contains("_materials_"))
        return fail(Errc::bad_file,
                    "{}: needs the glTF extension {}, which Oriel does not read; export it without that",
                    folder.model_name(), name);
      left_out.insert(name);
    }
  }
  std::string names;
  for (const std::string& name : left_out) names += (names.empty() ? "" : ", ") + name;
  if (!names.empty()) folder.warn(formatted("{}: is drawn without {}", folder.model_name(), names));
  return {};
}

Result<> check_tree(const Gltf& gltf, const ModelFolder& folder) {
  const Json& nodes = list(gltf.json, "nodes");
  ORIEL_CHECK(folder.check_limit(nodes.size(), limits::scene_nodes, "nodes"));
  std::vector<int> parents(nodes.size(), -1);
  for (int node = 0; node < std::ssize(nodes); ++node)
    for (const Json& child : list(nodes[node], "children"))
      if (std::exchange(parents[place_in(gltf, "nodes", child)], node) >= 0)
        throw BadGltf(formatted("node {} has two parents, or its nodes form a loop", whole(child)));
  for (int node = 0; node < std::ssize(nodes); ++node) {
    int depth = 0;
    for (int above = parents[node]; above >= 0; above = parents[above]) {
      if (above == node || ++depth > std::ssize(nodes))
        throw BadGltf(formatted("its nodes form a loop through node {}", above));
      ORIEL_CHECK(folder.check_limit(depth, limits::scene_node_depth, "levels of nodes"));
    }
  }
  return {};
}

const Json& compression_of(const Json& view) {
  const Json& ratified = extension(view, "KHR_meshopt_compression");
  return ratified.empty() ? extension(view, "EXT_meshopt_compression") : ratified;
}

/// meshoptimizer asserts what is checked here.
std::string decompressed(const Json& how, std::string_view packed) {
  const std::size_t count = whole(how.at("count"));
  const std::size_t stride = whole(how.at("byteStride"));
  const std::string mode = how.at("mode");
  const std::string filter = how.value("filter", "NONE");
  const auto* source = reinterpret_cast<const unsigned char*>(packed.data());
  const bool index_sized = stride == 2 || stride == 4;
  std::string bytes(count * stride, '\0');

  int fault = 1;
  if (mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256) {
    fault = meshopt_decodeVertexBuffer(bytes.data(), count, stride, source, packed.size());
  } else if (mode == "TRIANGLES" && index_sized && count % 3 == 0) {
    fault = meshopt_decodeIndexBuffer(bytes.data(), count, stride, source, packed.size());
  } else if (mode == "INDICES" && index_sized) {
    fault = meshopt_decodeIndexSequence(bytes.data(), count, stride, source, packed.size());
  }
  if (fault != 0) throw BadGltf("its meshopt data cannot be decoded");

  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "COLOR" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterColor(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    throw BadGltf("its meshopt filter is unknown");
  }
  return bytes;
}

Result<std::vector<std::string>> read_views(const Gltf& gltf, std::string_view binary, ModelFolder& folder) {
  std::map<int, std::string> buffers;  // Read on demand, since meshopt's fallback need not exist.
  std::vector<std::string> views;
  std::uint64_t total = 0;
  for (const Json& view : list(gltf.json, "bufferViews")) {
    const Json& compression = compression_of(view);
    const Json& place = compression.empty() ? view : compression;
    const int index = place_in(gltf, "buffers", place.at("buffer"));
    const Json& buffer = gltf.json["buffers"][index];
    if (buffer.contains("uri") && !buffers.contains(index)) {
      ORIEL_TRY(buffers[index], read_uri(buffer["uri"], folder));
    }
    const std::string_view bytes = buffer.contains("uri") ? buffers[index] : binary;
    const std::size_t offset = whole(place, "byteOffset", 0);
    const std::size_t length = whole(place.at("byteLength"));
    if (offset + length > bytes.size()) {
      const std::string uri = buffer.value("uri", "data:");
      throw BadGltf(formatted("{} has {} bytes, where {} are needed",
                              uri.starts_with("data:") ? formatted("buffer {}", index) : uri, bytes.size(),
                              offset + length));
    }
    total += compression.empty()
                 ? length
                 : std::uint64_t{1} * whole(place.at("count")) * whole(place.at("byteStride"));
    ORIEL_CHECK(folder.check_limit(total, limits::scene_bytes, "bytes once unpacked"));
    const std::string_view stored = bytes.substr(offset, length);
    views.push_back(compression.empty() ? std::string(stored) : decompressed(compression, stored));
  }
  return views;
}

std::string unescaped(const std::string& uri) {
  // Null if it is not well escaped, as when a name holds a bare percent sign.
  const std::unique_ptr<char, decltype(&g_free)> name(g_uri_unescape_string(uri.c_str(), nullptr), g_free);
  return name ? name.get() : uri;
}

Chunks chunks_of(std::string_view bytes) {
  return bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{.json = bytes};
}

}  // namespace

const Json& member(const Json& object, const char* key) {
  static const Json none = Json::object();
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? none : *found;
}

const Json& extension(const Json& object, const char* name) {
  return member(member(object, "extensions"), name);
}

const Json& list(const Json& object, const char* key) {
  static const Json none = Json::array();
  const Json& found = member(object, key);
  if (!found.empty() && !found.is_array()) throw BadGltf(formatted("\"{}\" is not a list", key));
  return found.empty() ? none : found;
}

int whole(const Json& value) {
  const double number = value;
  if (number < 0 || number > std::numeric_limits<int>::max() || number != std::floor(number))
    throw BadGltf(formatted("{} stands where a count or an index belongs", number));
  return static_cast<int>(number);
}

int whole(const Json& object, const char* key, int otherwise) {
  return object.contains(key) ? whole(object[key]) : otherwise;
}

int place_in(const Gltf& gltf, const char* key, const Json& value) {
  const int place = whole(value);
  if (place >= std::ssize(list(gltf.json, key)))
    throw BadGltf(formatted("\"{}\" has no item {}", key, place));
  return place;
}

const Json& item_in(const Gltf& gltf, const char* key, const Json& value) {
  return list(gltf.json, key)[place_in(gltf, key, value)];
}

float real(const Json& value) {
  const double number = value;
  if (std::abs(number) > std::numeric_limits<float>::max()) throw BadGltf("a number is out of range");
  return static_cast<float>(number);
}

float real(const Json& object, const char* key, float otherwise) {
  return object.contains(key) ? real(object[key]) : otherwise;
}

Result<std::string> read_uri(const std::string& uri, ModelFolder& folder) {
  if (!uri.starts_with("data:")) return folder.read(unescaped(uri));
  std::string bytes = uri.substr(uri.find(',') + 1);
  gsize length = 0;
  if (std::strlen(bytes.c_str()) > 1) g_base64_decode_inplace(bytes.data(), &length);
  bytes.resize(length);
  return bytes;
}

void locate_gltf_files(std::string_view bytes, ModelFolder& folder) try {
  const Json json = Json::parse(chunks_of(bytes).json);
  for (const char* kind : {"buffers", "images"})
    for (const Json& item : list(json, kind))
      if (const std::string uri = item.value("uri", "data:"); !uri.starts_with("data:"))
        std::ignore = folder.locate(unescaped(uri));
} catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): reading the model reports these.
} catch (const BadGltf&) {          // NOLINT(bugprone-empty-catch)
}

Result<Gltf> open_gltf(std::string_view bytes, ModelFolder& folder) {
  const Chunks chunks = chunks_of(bytes);
  Gltf gltf{.json = Json::parse(chunks.json)};
  if (const Json& version = gltf.json.at("asset").at("version");
      !version.is_string() || version < "2" || version >= "3")
    return fail(Errc::bad_file, "{}: is not glTF 2; export it again as glTF 2.0", folder.model_name());
  ORIEL_CHECK(check_extensions(gltf.json, folder));
  ORIEL_CHECK(check_tree(gltf, folder));
  ORIEL_TRY(gltf.views, read_views(gltf, chunks.binary, folder));
  ORIEL_CHECK(unpack_draco(gltf, folder));
  return gltf;
}

}  // namespace oriel::model_io
