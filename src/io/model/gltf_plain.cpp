#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "io/bytes.hpp"
#include "io/model/gltf.hpp"

namespace oriel::model_io {
namespace {

constexpr std::string_view plain_prefix = "oriel-";

std::string plain_name(std::size_t number) { return formatted("{}{}", plain_prefix, number); }

const char* type_of_width(int width) {
  return width == 16 ? "MAT4" : std::array{"SCALAR", "VEC2", "VEC3", "VEC4"}[width - 1];
}

struct Layout {
  int number_type;
  bool normalised;
  std::size_t count;
  int width;
};

template <class Stored>
void append_numbers(std::vector<double>& numbers, std::string_view bytes, std::size_t stride,
                    const Layout& layout) {
  const std::size_t size = layout.width * sizeof(Stored);
  if (stride == 0) stride = size;
  if (layout.count > 0 && (layout.count - 1) * stride + size > bytes.size())
    throw BadGltf("an accessor runs past the end of its data");
  const bool scales = layout.normalised && std::is_integral_v<Stored>;
  for (std::size_t i = 0; i < layout.count; ++i) {
    for (int k = 0; k < layout.width; ++k) {
      const double number = load<Stored>(bytes, i * stride + k * sizeof(Stored), std::endian::little);
      numbers.push_back(scales ? std::max(number / std::numeric_limits<Stored>::max(), -1.0) : number);
    }
  }
}

/// `place` has a buffer view and an offset into it.
std::vector<double> numbers_at(const Gltf& gltf, const Json& place, const Layout& layout) {
  const int view = place_in(gltf, "bufferViews", place.at("bufferView"));
  const std::string_view bytes = slice(gltf.views[view], whole(place, "byteOffset", 0));
  const std::size_t stride = whole(gltf.json["bufferViews"][view], "byteStride", 0);
  static const std::map<int, decltype(&append_numbers<float>)> readers{
      {gltf_i8, append_numbers<std::int8_t>},    {gltf_u8, append_numbers<std::uint8_t>},
      {gltf_i16, append_numbers<std::int16_t>},  {gltf_u16, append_numbers<std::uint16_t>},
      {gltf_u32, append_numbers<std::uint32_t>}, {gltf_f32, append_numbers<float>}};
  if (!readers.contains(layout.number_type)) throw BadGltf("an accessor has an unknown type of number");
  std::vector<double> numbers;
  readers.at(layout.number_type)(numbers, bytes, stride, layout);
  return numbers;
}

/// A double holds every kind of number exactly.
std::vector<double> read_accessor(const Gltf& gltf, const Json& index, int width) {
  const Json& accessor = item_in(gltf, "accessors", index);
  if (accessor.at("type") != type_of_width(width))
    throw BadGltf(formatted("accessor {} is not of type {}", whole(index), type_of_width(width)));
  Layout layout{.number_type = whole(accessor.at("componentType")),
                .normalised = accessor.value("normalized", false),
                .count = static_cast<std::size_t>(whole(accessor.at("count"))),
                .width = width};
  if (layout.count == 0) throw BadGltf(formatted("accessor {} is empty", whole(index)));
  std::vector<double> numbers = accessor.contains("bufferView") ? numbers_at(gltf, accessor, layout)
                                                                : std::vector<double>(layout.count * width);

  if (const Json& sparse = member(accessor, "sparse"); !sparse.empty()) {
    layout.count = whole(sparse.at("count"));
    if (layout.count * width > numbers.size()) throw BadGltf("a sparse accessor has too many values");
    const Json& indices = sparse.at("indices");
    const std::vector<double> places =
        numbers_at(gltf, indices,
                   {.number_type = whole(indices.at("componentType")), .count = layout.count, .width = 1});
    const std::vector<double> values = numbers_at(gltf, sparse.at("values"), layout);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (std::isnan(places[i]) || places[i] < 0 ||
          (places[i] + 1) * width > static_cast<double>(numbers.size()))
        throw BadGltf("a sparse accessor has an index out of range");
      std::copy_n(&values[i * width], width, &numbers[static_cast<std::size_t>(places[i]) * width]);
    }
  }
  return numbers;
}

struct Curve {
  std::vector<double> times_s;
  std::vector<double> values;
};

/// Two keys at one time make a step.
Curve straightened_steps(const Curve& curve, std::size_t width) {
  Curve lines;
  for (std::size_t key = 0; key < curve.times_s.size(); ++key) {
    for (const std::size_t from : {std::max<std::size_t>(key, 1) - 1, key}) {
      lines.times_s.push_back(curve.times_s[key]);
      lines.values.append_range(std::span(curve.values).subspan(from * width, width));
    }
  }
  return lines;
}

/// Each key of a spline holds the slope before it, its value and the slope after it.
Curve straightened_spline(const Curve& curve, std::size_t width) {
  Curve lines{.times_s = {curve.times_s[0]}};
  lines.values.append_range(std::span(curve.values).subspan(width, width));
  for (std::size_t key = 1; key < curve.times_s.size(); ++key) {
    const double span_s = curve.times_s[key] - curve.times_s[key - 1];
    const int pieces = static_cast<int>(std::clamp(std::ceil(span_s * 60), 1.0, 32.0));
    for (int piece = 1; piece <= pieces; ++piece) {
      const double t = static_cast<double>(piece) / pieces;
      lines.times_s.push_back(curve.times_s[key - 1] + t * span_s);
      for (std::size_t k = 0; k < width; ++k) {
        const auto at = [&](std::size_t row) { return curve.values[(3 * key - 2 + row) * width + k]; };
        lines.values.push_back(std::lerp(at(0), at(3), t * t * (3 - 2 * t)) +
                               span_s * t * (1 - t) * ((1 - t) * at(1) - t * at(2)));
      }
    }
  }
  return lines;
}

/// The accessors that place the instances of a node's mesh.
const Json& instances_of(const Json& node) {
  return member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

int count_instances(const Gltf& gltf, const Json& node) {
  const Json& instances = instances_of(node);
  return instances.empty() ? 0 : whole(item_in(gltf, "accessors", instances.front()).at("count"));
}

/// Every index is checked on the way, so that assimp is given only what is sound.
class PlainWriter {
 public:
  explicit PlainWriter(const Gltf& gltf) : gltf_(&gltf) {}

  std::string write() {
    for (const Json& mesh : list(gltf_->json, "meshes")) json_["meshes"].push_back(copy_mesh(mesh));
    for (const Json& skin : list(gltf_->json, "skins")) json_["skins"].push_back(copy_skin(skin));
    for (const Json& node : list(gltf_->json, "nodes")) add_node(node);
    for (std::size_t i = 0; i < list(gltf_->json, "nodes").size(); ++i) add_instances(i);
    for (std::size_t i = 0; i < list(gltf_->json, "materials").size(); ++i)
      json_["materials"][i]["name"] = plain_name(i);
    for (const Json& animation : list(gltf_->json, "animations")) add_animation(animation);
    json_["asset"]["version"] = "2.0";
    json_["scenes"][0]["nodes"] = roots();
    json_["scene"] = 0;
    binary_.resize(std::max<std::size_t>(binary_.size(), 4));
    json_["buffers"][0]["byteLength"] = binary_.size();

    std::string text = json_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) {
      std::string bytes;
      for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift & 255);
      return bytes;
    };
    return "glTF" + word(2) + word(28 + text.size() + binary_.size()) + word(text.size()) + "JSON" + text +
           word(binary_.size()) + "BIN" + '\0' + binary_;
  }

 private:
  /// Returns the new accessor's index. Whole numbers must be less than `bound`.
  template <class Stored = float>
  std::size_t add(const std::vector<double>& numbers, int width, std::size_t bound = 0) {
    std::vector<Stored> stored(numbers.size());
    std::ranges::transform(numbers, stored.begin(), [&](double number) {
      if (!std::isfinite(number)) throw BadGltf("it holds a number that is not finite");
      if (std::is_integral_v<Stored> && (number < 0 || number >= static_cast<double>(bound)))
        throw BadGltf(formatted("a mesh refers to vertex or joint {} of {}", number, bound));
      return static_cast<Stored>(number);
    });
    const std::size_t index = json_["accessors"].size();
    Json& view = json_["bufferViews"][index];
    view["buffer"] = 0;
    view["byteOffset"] = binary_.size();
    view["byteLength"] = stored.size() * sizeof(Stored);
    binary_.append(reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(Stored));
    Json& accessor = json_["accessors"][index];
    accessor["bufferView"] = index;
    accessor["componentType"] = !std::is_integral_v<Stored> ? gltf_f32
                                : sizeof(Stored) == 2       ? gltf_u16
                                                            : gltf_u32;
    accessor["count"] = stored.size() / width;
    accessor["type"] = type_of_width(width);
    return index;
  }

  std::size_t add_attribute(std::string_view name, const Json& index, int width, std::size_t vertices) {
    const Json& accessor = item_in(*gltf_, "accessors", index);
    if (accessor.at("count") != vertices) throw BadGltf("the attributes of a mesh differ in length");
    const auto [known, is_new] = attributes_.try_emplace({name, whole(index)});
    if (!is_new) return known->second;
    if (name == "JOINTS_0")
      return known->second = add<std::uint16_t>(read_accessor(*gltf_, index, 4), 4, 65536);
    if (name != "COLOR_0" || accessor.at("type") == "VEC4")
      return known->second = add(read_accessor(*gltf_, index, width), width);
    const std::vector<double> rgb = read_accessor(*gltf_, index, 3);
    std::vector<double> rgba(4 * vertices, 1);
    for (std::size_t i = 0; i < vertices; ++i) std::copy_n(&rgb[3 * i], 3, &rgba[4 * i]);
    return known->second = add(rgba, 4);
  }

  Json copy_attributes(const Json& from, std::size_t vertices, std::size_t kinds) {
    static constexpr std::array<std::pair<const char*, int>, 7> widths{{{"POSITION", 3},
                                                                        {"NORMAL", 3},
                                                                        {"TEXCOORD_0", 2},
                                                                        {"TEXCOORD_1", 2},
                                                                        {"COLOR_0", 4},
                                                                        {"JOINTS_0", 4},
                                                                        {"WEIGHTS_0", 4}}};
    Json copy = Json::object();
    for (const auto& [name, width] : std::span(widths).first(kinds))
      if (from.contains(name)) copy[name] = add_attribute(name, from[name], width, vertices);
    return copy;
  }

  Json copy_primitive(const Json& from) {
    const Json& attributes = from.at("attributes");
    const std::size_t vertices = whole(item_in(*gltf_, "accessors", attributes.at("POSITION")).at("count"));
    Json copy;
    copy["attributes"] = copy_attributes(attributes, vertices, 7);
    copy["mode"] = whole(from, "mode", 4);
    std::size_t corners = vertices;
    if (from.contains("indices")) {
      const std::vector<double> indices = read_accessor(*gltf_, from["indices"], 1);
      corners = indices.size();
      copy["indices"] = add<std::uint32_t>(indices, 1, vertices);
    }
    constexpr std::array<std::size_t, 7> least_corners_by_mode{1, 2, 2, 2, 3, 3, 3};
    if (copy["mode"] > 6 || corners < least_corners_by_mode[whole(copy["mode"])])
      throw BadGltf("a mesh has an unknown mode or too few corners");
    if (from.contains("material")) copy["material"] = place_in(*gltf_, "materials", from["material"]);
    for (const Json& target : list(from, "targets"))
      copy["targets"].push_back(copy_attributes(target, vertices, 2));
    return copy;
  }

  Json copy_mesh(const Json& from) {
    Json copy;
    for (const Json& primitive : list(from, "primitives"))
      copy["primitives"].push_back(copy_primitive(primitive));
    for (const Json& weight : list(from, "weights")) copy["weights"].push_back(real(weight));
    // VRM 0.x keeps the names of the targets with the primitives.
    for (const Json* owner : {&from.at("primitives").at(0), &from}) {
      const Json& names = member(member(*owner, "extras"), "targetNames");
      if (names.is_array() && std::ranges::all_of(names, &Json::is_string))
        copy["extras"]["targetNames"] = names;
    }
    return copy;
  }

  Json copy_skin(const Json& from) {
    Json copy;
    for (const Json& joint : list(from, "joints")) copy["joints"].push_back(place_in(*gltf_, "nodes", joint));
    std::vector<double> matrices(16 * copy["joints"].size());
    for (std::size_t i = 0; i < matrices.size(); ++i) matrices[i] = i % 16 % 5 == 0 ? 1 : 0;
    if (from.contains("inverseBindMatrices"))
      matrices = read_accessor(*gltf_, from["inverseBindMatrices"], 16);
    if (copy["joints"].empty() || matrices.size() < 16 * copy["joints"].size())
      throw BadGltf("a skin lacks joints or their matrices");
    copy["inverseBindMatrices"] = add(matrices, 16);
    return copy;
  }

  void add_node(const Json& from) {
    Json copy;
    copy["name"] = plain_name(json_["nodes"].size());
    for (const char* key : {"matrix", "translation", "rotation", "scale"})
      for (const Json& number : list(from, key)) copy[key].push_back(real(number));
    for (const Json& child : list(from, "children")) copy["children"].push_back(whole(child));
    if (from.contains("mesh")) {
      int mesh = place_in(*gltf_, "meshes", from["mesh"]);
      // assimp keeps the skin and the weights with the mesh, so such a node needs a mesh of its own.
      if ((from.contains("skin") || from.contains("weights")) && users_of_mesh(mesh) > 1) {
        json_["meshes"].push_back(Json(json_["meshes"][mesh]));
        mesh = static_cast<int>(json_["meshes"].size()) - 1;
      }
      std::size_t place = 0;
      for (const Json& weight : list(from, "weights"))
        json_["meshes"][mesh]["weights"][place++] = real(weight);
      copy["mesh"] = mesh;
      if (from.contains("skin")) copy["skin"] = place_in(*gltf_, "skins", from["skin"]);
    }
    json_["nodes"].push_back(std::move(copy));
  }

  /// Hands the mesh of a node to a new child for each instance.
  void add_instances(std::size_t parent) {
    const Json& from = gltf_->json["nodes"][parent];
    const std::size_t count = count_instances(*gltf_, from);
    if (count == 0 || !from.contains("mesh") || from.contains("skin")) return;
    Json& nodes = json_["nodes"];
    const std::size_t first = nodes.size();
    for (std::size_t i = 0; i < count; ++i) {
      nodes[parent]["children"].push_back(first + i);
      nodes.push_back({{"mesh", nodes[parent]["mesh"]}});
    }
    nodes[parent].erase("mesh");
    for (const auto& [name, key, width] :
         {std::tuple("TRANSLATION", "translation", 3), std::tuple("ROTATION", "rotation", 4),
          std::tuple("SCALE", "scale", 3)}) {
      if (!instances_of(from).contains(name)) continue;
      const Json& index = instances_of(from)[name];
      if (item_in(*gltf_, "accessors", index).at("count") != count)
        throw BadGltf("the lists of its instances differ in length");
      for (std::size_t place = 0; const double number : read_accessor(*gltf_, index, width)) {
        if (!std::isfinite(number)) throw BadGltf("it holds a number that is not finite");
        nodes[first + place++ / width][key].push_back(number);
      }
    }
  }

  int users_of_mesh(int mesh) {
    if (mesh_users_.empty())
      for (const Json& node : list(gltf_->json, "nodes")) ++mesh_users_[whole(node, "mesh", -1)];
    return mesh_users_[mesh];
  }

  Json copy_sampler(const Json& from, int width) {
    Curve curve{.times_s = read_accessor(*gltf_, from.at("input"), 1),
                .values = read_accessor(*gltf_, from.at("output"), width)};
    const std::string kind = from.value("interpolation", "LINEAR");
    const std::size_t rows = curve.times_s.size() * (kind == "CUBICSPLINE" ? 3 : 1);
    const std::size_t row_width = curve.values.size() / rows;
    if (row_width * rows != curve.values.size() || (width > 1 && std::cmp_not_equal(row_width, width)))
      throw BadGltf("an animation has more times than values, or fewer");
    if (!std::ranges::all_of(curve.times_s, [](double time_s) { return std::isfinite(time_s); }) ||
        !std::ranges::is_sorted(curve.times_s))
      throw BadGltf("the times of an animation are out of order");
    if (kind == "STEP") curve = straightened_steps(curve, row_width);
    if (kind == "CUBICSPLINE") curve = straightened_spline(curve, row_width);
    Json copy;
    copy["input"] = add(curve.times_s, 1);
    copy["output"] = add(curve.values, width);
    return copy;
  }

  void add_animation(const Json& from) {
    static const std::map<std::string, int> widths{
        {"translation", 3}, {"rotation", 4}, {"scale", 3}, {"weights", 1}};
    Json copy;
    for (const Json& channel : list(from, "channels")) {
      const Json& target = channel.at("target");
      const auto width = widths.find(target.at("path").get<std::string>());
      if (!target.contains("node") || width == widths.end()) continue;
      const std::size_t index = copy["channels"].size();
      copy["samplers"][index] =
          copy_sampler(from.at("samplers").at(whole(channel.at("sampler"))), width->second);
      copy["channels"][index]["sampler"] = index;
      copy["channels"][index]["target"]["node"] = place_in(*gltf_, "nodes", target["node"]);
      copy["channels"][index]["target"]["path"] = width->first;
    }
    if (copy.empty()) return;
    copy["name"] = from.value("name", "");
    json_["animations"].push_back(std::move(copy));
  }

  /// Those of the file's scene, or with no scene all that have no parent.
  [[nodiscard]] std::set<int> roots() const {
    const Json& nodes = list(gltf_->json, "nodes");
    std::set<int> found;
    if (list(gltf_->json, "scenes").empty()) {
      for (int node = 0; node < std::ssize(nodes); ++node) found.insert(node);
    } else {
      for (const Json& node : list(item_in(*gltf_, "scenes", whole(gltf_->json, "scene", 0)), "nodes"))
        found.insert(place_in(*gltf_, "nodes", node));
    }
    for (const Json& node : nodes)
      for (const Json& child : list(node, "children")) found.erase(whole(child));
    return found;
  }

  const Gltf* gltf_;
  Json json_;
  std::string binary_;
  std::map<std::pair<std::string_view, int>, std::size_t> attributes_;
  std::map<int, int> mesh_users_;
};

/// From the counts alone, before anything is unpacked. assimp copies each accessor for each use of it.
Result<> check_unpacked_size(const Gltf& gltf, const ModelFolder& folder) {
  const auto count_of = [&](const Json& index) -> std::uint64_t {
    return whole(item_in(gltf, "accessors", index).at("count"));
  };
  std::uint64_t nodes = 0;
  for (const Json& node : list(gltf.json, "nodes")) nodes += 1ULL + count_instances(gltf, node);
  ORIEL_CHECK(folder.check_limit(nodes, limits::scene_nodes, "nodes and instances"));

  std::vector<std::uint64_t> copies(list(gltf.json, "meshes").size());
  for (const Json& node : list(gltf.json, "nodes"))
    if (node.contains("mesh") && (node.contains("skin") || node.contains("weights")))
      ++copies[place_in(gltf, "meshes", node["mesh"])];
  double bytes = 0;
  const auto count = [&](std::uint64_t items, std::uint64_t size) {
    bytes += static_cast<double>(items) * static_cast<double>(size);
  };
  for (std::size_t mesh = 0; mesh < copies.size(); ++mesh) {
    const std::uint64_t uses = std::max<std::uint64_t>(copies[mesh], 1);
    for (const Json& primitive : list(gltf.json["meshes"][mesh], "primitives")) {
      const Json& attributes = primitive.at("attributes");
      count(uses * count_of(attributes.at("POSITION")),
            12 * attributes.size() + 24 * list(primitive, "targets").size());
      if (primitive.contains("indices")) count(uses * count_of(primitive["indices"]), 4);
    }
  }
  for (const Json& skin : list(gltf.json, "skins"))
    if (skin.contains("inverseBindMatrices")) count(count_of(skin["inverseBindMatrices"]), 64);
  for (const Json& animation : list(gltf.json, "animations")) {
    for (const Json& channel : list(animation, "channels")) {
      const Json& sampler = animation.at("samplers").at(whole(channel.at("sampler")));
      count(count_of(sampler.at("input")) + count_of(sampler.at("output")), 16);
    }
  }
  return folder.check_limit(static_cast<std::uint64_t>(std::min(bytes, 1e18)), limits::scene_bytes,
                            "bytes once unpacked");
}

}  // namespace

Result<std::string> plain_glb(const Gltf& gltf, const ModelFolder& folder) {
  if (list(gltf.json, "meshes").empty() || list(gltf.json, "nodes").empty()) return folder.nothing_to_draw();
  ORIEL_CHECK(check_unpacked_size(gltf, folder));
  return PlainWriter(gltf).write();
}

int number_in_plain_name(std::string_view name) {
  int number = -1;
  if (name.starts_with(plain_prefix))
    std::from_chars(&name[plain_prefix.size()], name.data() + name.size(), number);
  return number;
}

}  // namespace oriel::model_io
