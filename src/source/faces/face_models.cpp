#include "source/faces/face_models.hpp"

#include <cstdlib>
#include <future>

#include "infer/session.hpp"
#include "source/faces/own_file.hpp"

namespace oriel {
namespace {

constexpr const char* face_detector_file = "face_detector.onnx";
constexpr const char* face_mesh_file = "face_mesh.onnx";

Result<Network> load_network(const Path& file) {
  ORIEL_TRY(const Session session, Session::open(file, Workload::every_frame));
  if (session.inputs().size() != 1) return session.is_not("a face model");
  return [session](std::vector<float> planes) -> Result<std::vector<std::vector<float>>> {
    Tensor picture = session.inputs().front();
    picture.values = std::move(planes);
    ORIEL_TRY(std::vector<Tensor> tensors, session.run_all({&picture, 1}));
    std::vector<std::vector<float>> outputs;
    outputs.reserve(tensors.size());
    for (Tensor& tensor : tensors) outputs.push_back(std::move(tensor.values));
    return outputs;
  };
}

}  // namespace

Path face_models_folder() {
  if (const char* chosen = std::getenv("ORIEL_FACE_MODEL_DIR"); chosen != nullptr && *chosen != '\0')
    return chosen;
  const Path folder = own_file().parent_path();
  std::error_code absent;
  const bool in_package = std::filesystem::is_directory(folder / "share" / "oriel", absent);
  return (in_package ? folder : folder.parent_path()) / "share" / "oriel";
}

Result<> check_face_models() {
  const Path folder = face_models_folder();
  std::error_code absent;
  for (const char* file : {face_detector_file, face_mesh_file})
    if (!std::filesystem::exists(folder / file, absent))
      return fail(Errc::unavailable,
                  "{}: is missing, so faces cannot be tracked; build with -DORIEL_FACE_MODELS=ON, and keep "
                  "share/oriel beside the program's folder",
                  utf8(folder / file));
  return {};
}

Result<FaceNetworks> load_face_networks() {
  ORIEL_CHECK(check_face_models());
  FaceNetworks networks;
  ORIEL_TRY(networks.detector, load_network(face_models_folder() / face_detector_file));
  ORIEL_TRY(networks.mesh, load_network(face_models_folder() / face_mesh_file));
  return networks;
}

Result<FaceNetworks> load_face_networks_on_demand() {
  ORIEL_CHECK(check_face_models());
  FaceNetworks networks;
  ORIEL_TRY(networks.detector, load_network(face_models_folder() / face_detector_file));
  networks.mesh =
      [mesh = std::async(std::launch::deferred, load_network, face_models_folder() / face_mesh_file).share()](
          std::vector<float> planes) {
        return mesh.get().and_then([&](const Network& run) { return run(std::move(planes)); });
      };
  return networks;
}

}  // namespace oriel
