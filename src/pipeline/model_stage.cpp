#include "pipeline/model_stage.hpp"

#include <algorithm>
#include <array>

namespace oriel {

bool is_model_name(const Path& input) {
  return utf8(input).starts_with("builtin:") ||
         std::ranges::contains(std::array{".gltf", ".glb", ".vrm", ".obj", ".fbx"}, extension_of(input));
}

std::vector<std::string> builtin_names() { return {"builtin:box", "builtin:void"}; }

Result<ModelStage> open_model_stage(const Path& input, const ModelOptions& /*options*/,
                                    const Processor& /*processor*/, const Monitor& /*monitor*/) {
  return fail(Errc::unavailable, "{}: this build does not draw 3D models; give a photo", utf8(input));
}

}  // namespace oriel
