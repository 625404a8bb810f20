#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "oriel/result.hpp"

namespace oriel {

struct Tensor {
  std::string name;
  std::vector<std::int64_t> shape;  ///< In a model's description, negative for an axis of any length.
  std::vector<float> values;
};

enum class Workload : std::uint8_t {
  few_runs,     ///< A large model: on all cores, or on a GPU if the runtime has a provider for one.
  every_frame,  ///< A small one: on the caller's thread alone, keeping its memory from run to run.
};

/// An ONNX model with float inputs.
class Session {
 public:
  [[nodiscard]] static Result<Session> open(const Path& model, Workload workload = Workload::few_runs);

  /// Without values.
  [[nodiscard]] const std::vector<Tensor>& inputs() const { return inputs_; }

  /// Gives the output called `wanted`, or the first if none is. May be called from several threads.
  [[nodiscard]] Result<Tensor> run(std::span<Tensor> inputs, std::string_view wanted) const;

  /// Gives every output, in the model's order.
  [[nodiscard]] Result<std::vector<Tensor>> run_all(std::span<Tensor> inputs) const;

  /// The error for a model that loads but is not what was asked for.
  [[nodiscard]] std::unexpected<Error> is_not(std::string_view what) const;

 private:
  [[nodiscard]] Result<std::vector<Tensor>> run_for(std::span<Tensor> inputs,
                                                    std::span<const std::string> outputs) const;

  struct Runtime;
  std::shared_ptr<Runtime> runtime_;
  std::vector<Tensor> inputs_;
  std::vector<std::string> outputs_;
  Path model_;
};

/// For a report: the runtime's version and where it will run models.
[[nodiscard]] std::string describe_inference();

}  // namespace oriel
