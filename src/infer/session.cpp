#include "infer/session.hpp"

#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <algorithm>
#include <optional>

#include "core/formatted.hpp"
#include "infer/fallback.hpp"

namespace oriel {
namespace {

std::optional<std::string> gpu_provider() {
  const std::vector<std::string> available = Ort::GetAvailableProviders();
  for (const char* name : {"CUDA", "CoreML", "Dml"})
    if (std::ranges::contains(available, formatted("{}ExecutionProvider", name))) return name;
  return std::nullopt;
}

Ort::Session load(const Ort::Env& environment, const Path& model,
                  const std::optional<std::string>& provider) {
  Ort::SessionOptions options;
  // A model runs a few times and the renderer follows, so neither memory nor cores are held in reserve.
  options.DisableCpuMemArena().DisableMemPattern().AddConfigEntry("session.intra_op.allow_spinning", "0");
  if (provider == "CUDA")
    options.AppendExecutionProvider_CUDA({});
  else if (provider)
    options.AppendExecutionProvider(*provider + "ExecutionProvider");
  return {environment, model.c_str(), options};
}

Ort::Session load_on_one_core(const Ort::Env& environment, const Path& model) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  return {environment, model.c_str(), options};
}

using Sessions = WithFallback<Ort::Session, Ort::Exception>;

/// A runtime lists a provider even with no such GPU, and a GPU may lack the memory or an operator for a run.
Sessions sessions_for(const Ort::Env& environment, const Path& model, Workload workload) {
  if (workload == Workload::every_frame)
    return {[&] { return load_on_one_core(environment, model); }, nullptr};
  const auto on_cpu = [&environment, model] { return load(environment, model, std::nullopt); };
  const std::optional<std::string> provider = gpu_provider();
  if (!provider) return {on_cpu, nullptr};
  return {[&] { return load(environment, model, provider); }, on_cpu};
}

}  // namespace

struct Session::Runtime {
  Runtime(const Path& model, Workload workload) : sessions(sessions_for(environment, model, workload)) {}

  Ort::Env environment{ORT_LOGGING_LEVEL_FATAL, "oriel"};
  Sessions sessions;
};

Result<Session> Session::open(const Path& model, Workload workload) try {
  Session opened;
  opened.model_ = model;
  opened.runtime_ = std::make_shared<Runtime>(model, workload);
  const Ort::Session& session = *opened.runtime_->sessions.current();
  for (const std::string& name : session.GetInputNames()) {
    const Ort::TypeInfo type = session.GetInputTypeInfo(opened.inputs_.size());
    if (type.GetONNXType() != ONNX_TYPE_TENSOR ||
        type.GetTensorTypeAndShapeInfo().GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
      return opened.is_not("a model that takes pictures as 32-bit floats");
    opened.inputs_.push_back({.name = name, .shape = type.GetTensorTypeAndShapeInfo().GetShape()});
  }
  opened.outputs_ = session.GetOutputNames();
  return opened;
} catch (const Ort::Exception& error) {
  return fail(Errc::bad_file, "{}: is damaged or not an ONNX model ({}); delete it and get it again",
              utf8(model), error.what());
}

Result<Tensor> Session::run(std::span<Tensor> inputs, std::string_view wanted) const {
  if (outputs_.empty()) return is_not("a model with an output");
  const std::string output = std::ranges::contains(outputs_, wanted) ? std::string(wanted) : outputs_.front();
  ORIEL_TRY(std::vector<Tensor> tensors, run_for(inputs, {&output, 1}));
  return std::move(tensors.front());
}

Result<std::vector<Tensor>> Session::run_all(std::span<Tensor> inputs) const {
  return run_for(inputs, outputs_);
}

Result<std::vector<Tensor>> Session::run_for(std::span<Tensor> inputs,
                                             std::span<const std::string> outputs) const try {
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  std::vector<const char*> names;
  std::vector<Ort::Value> values;
  for (Tensor& input : inputs) {
    names.push_back(input.name.c_str());
    values.push_back(Ort::Value::CreateTensor(memory, input.values.data(), input.values.size(),
                                              input.shape.data(), input.shape.size()));
  }
  std::vector<const char*> output_names;
  for (const std::string& output : outputs) output_names.push_back(output.c_str());

  std::vector<Tensor> tensors;
  const std::vector<Ort::Value> results = runtime_->sessions.use([&](Ort::Session& session) {
    return session.Run(Ort::RunOptions(), names.data(), values.data(), values.size(), output_names.data(),
                       outputs.size());
  });
  for (const Ort::Value& result : results) {
    const Ort::TensorTypeAndShapeInfo type = result.GetTensorTypeAndShapeInfo();
    if (type.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
      return is_not("a model that gives 32-bit floats");
    const auto* first = result.GetTensorData<float>();
    tensors.push_back({.name = outputs[tensors.size()],
                       .shape = type.GetShape(),
                       .values = {first, first + type.GetElementCount()}});
  }
  return tensors;
} catch (const Ort::Exception& error) {
  return fail(Errc::unavailable, "{}: failed to run ({}); try another model", utf8(model_), error.what());
}

std::unexpected<Error> Session::is_not(std::string_view what) const {
  return fail(Errc::bad_file, "{}: is not {}; `oriel models` lists some that work", utf8(model_), what);
}

std::string describe_inference() {
  return formatted("ONNX Runtime {}, on {}", Ort::GetVersionString(), gpu_provider().value_or("the CPU"));
}

}  // namespace oriel
