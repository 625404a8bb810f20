#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "core/result.hpp"

namespace oriel {

struct Tensor {
  std::string name;
  std::vector<std::int64_t> shape;  ///< In a model's description, negative for an axis of any length.
  std::vector<float> values;
};

/// An ONNX model with float inputs, loaded on a GPU if the runtime has a provider for one.
class Session {
 public:
  [[nodiscard]] static Result<Session> open(const Path& model);

  /// Without values.
  [[nodiscard]] const std::vector<Tensor>& inputs() const { return inputs_; }

  /// Gives the output called `wanted`, or the first if none is. May be called from several threads.
  [[nodiscard]] Result<Tensor> run(std::span<Tensor> inputs, std::string_view wanted) const;

  /// The error for a model that loads but is not what was asked for.
  [[nodiscard]] std::unexpected<Error> is_not(std::string_view what) const;

 private:
  struct Runtime;
  std::shared_ptr<Runtime> runtime_;
  std::vector<Tensor> inputs_;
  Path model_;
};

/// For a report: the runtime's version and where it will run models.
[[nodiscard]] std::string describe_inference();

}  // namespace oriel
