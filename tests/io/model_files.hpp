#pragma once

#include <gtest/gtest.h>

#include <fstream>

#include "io/model/model_file.hpp"
#include "scene/posture.hpp"
#include "support/scratch_folder.hpp"

namespace oriel::test {

template <class T>
std::string packed(std::initializer_list<T> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

inline std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

/// One triangle, whose corners are accessor 0. Accessor 1 is the times 0 and 2, and accessor 2 six vectors.
inline const char* const triangle_json = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "nodes": [{"name": "a", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "buffers": [{"uri": "a.bin", "byteLength": 116}], "bufferViews": [{"buffer": 0, "byteLength": 116}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
    {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 6, "type": "VEC3"}]})";

inline std::string triangle_bin() {
  return packed<float>(
      {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 4, 4, 0, 0, 0, 0, 0, 0, 8, 4, 0, 0, 0});
}

inline std::string with(const std::string& members, const std::string& json = triangle_json) {
  return "{" + members + "," + json.substr(1);
}

class ModelFiles : public testing::Test {
 public:
  ModelFiles() {
    std::filesystem::create_directory(folder / "model");
    write("a.bin", triangle_bin());
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): the file is the result, and few callers need its path.
  Path write(const Path& name, const std::string& bytes) const {
    const Path file = folder / "model" / name;
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }
  Result<ModelFile> attempt(const std::string& bytes, const Path& name = "a.gltf") {
    return read_model(write(name, bytes),
                      {.warn = [&](std::string_view line) { warnings.emplace_back(line); }});
  }
  Model3d read(const std::string& bytes, const Path& name = "a.gltf") {
    Result<ModelFile> file = attempt(bytes, name);
    if (!file) throw std::runtime_error(file.error().message);
    return std::move(file->model);
  }
  std::string refusal(const std::string& bytes, const Path& name = "a.gltf") {
    const Result<ModelFile> file = attempt(bytes, name);
    return file ? "it was read" : file.error().message;
  }

  ScratchFolder folder;
  std::vector<std::string> warnings;
};

inline vec3 top_corner(const Model3d& model) { return bounds_of(model, rest_posture(model)).most; }

}  // namespace oriel::test
