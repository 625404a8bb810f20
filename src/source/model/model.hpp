#pragma once

#include <mutex>

#include "engine/source.hpp"
#include "source/model/placement.hpp"

namespace oriel {

/// A 3D model or a built-in scene. Meshes have no CPU renderer, so without a GPU they take a software Vulkan
/// driver.
class ModelSource final : public Source::Impl {
 public:
  ModelSource(const Path& input, ModelScene read);

  Result<> plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const override;
  Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan, const Context& context,
                                            const Monitor& monitor) const override;

  /// Arranging changes the model, which is too large to copy. So the first call takes the one that was read,
  /// and any later call reads it again.
  [[nodiscard]] Result<ModelScene> arranged(const SceneOptions& options, const Monitor& monitor) const;

 private:
  Path input_;
  std::vector<Animation> animations_;  ///< Only their names and lengths.
  mutable std::mutex taking_;
  mutable std::optional<ModelScene> unused_;
};

}  // namespace oriel
