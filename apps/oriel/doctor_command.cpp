#include <iostream>
#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "infer/network_store.hpp"
#include "infer/session.hpp"
#include "io/image/picture.hpp"
#include "io/video/video_format.hpp"
#include "io/video/video_reader.hpp"
#include "live/tracking_files.hpp"
#include "render/gpu/adapters.hpp"
#include "source/faces/face_models.hpp"

namespace oriel::cli {
namespace {

void print_row(std::string_view topic, std::string_view finding) {
  std::cout << formatted("{:11}{}\n", topic, finding);
}

void print_tracking_rows() {
  const std::vector<CameraDevice> cameras = list_cameras();
  for (const CameraDevice& camera : cameras) print_row("Camera", camera.device + ": " + camera.description);
  if (cameras.empty()) print_row("Camera", "none found; if there is one, check that you may use it");
  const Result<FaceNetworks> networks = load_face_networks();
  print_row("Tracking", networks ? "face models in " + utf8(face_models_folder()) : networks.error().message);
  const Result<Profile> profile = load_profile(default_profile_path());
  if (!profile && profile.error().code == Errc::not_found)
    print_row("Profile", "none yet; `oriel calibrate` saves one as " + utf8(default_profile_path()));
  else
    print_row("Profile", profile ? utf8(default_profile_path()) : profile.error().message);
}

Result<> print_report(const NetworkStore& store) {
  print_row("Oriel", ORIEL_VERSION);
  const std::vector<GpuAdapter> adapters = list_gpu_adapters();
  for (const GpuAdapter& adapter : adapters)
    print_row("GPU", adapter.name + (adapter.software ? ": software, used only with --backend gpu" : ""));
  if (adapters.empty())
    print_row("GPU", "none found, so the CPU renders; if there is one, install its Vulkan driver");
  for (const VideoEncoder& encoder : video_encoders())
    print_row("Encoder", formatted("{} for {}: {}{}", encoder.codec, encoder.extensions, encoder.encoder,
                                   encoder.available ? "" : " is MISSING from this build of FFmpeg"));
  print_row("Pictures", describe_decoders());
  print_row("Inference", describe_inference());
  ORIEL_TRY(const NetworkSpec model, find_network(default_depth_model));
  print_row("Model", store.holds(model)
                         ? formatted("{} is in {}", model.name, utf8(store.folder))
                         : formatted("{} will be downloaded from {} on first use", model.name, store.hub));
  print_tracking_rows();
  print_row("Cache", utf8(cache_folder()));
  return {};
}

}  // namespace

Run add_doctor_command(CLI::App& command) {
  return with_table(command, command::models, std::make_shared<Job>(),
                    [](const Job& job, const Monitor&) { return print_report(network_store(job.load)); });
}

}  // namespace oriel::cli
