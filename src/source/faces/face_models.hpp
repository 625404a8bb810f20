#pragma once

#include "core/path.hpp"
#include "oriel/result.hpp"
#include "track/face.hpp"

namespace oriel {

/// ORIEL_FACE_MODEL_DIR, or else ../share/oriel from the program or library. The Python package has its own.
[[nodiscard]] Path face_models_folder();

/// Fails with Errc::unavailable, and the remedy, if the models were not built or not installed.
[[nodiscard]] Result<> check_face_models();

/// They run on the caller's thread alone.
[[nodiscard]] Result<FaceNetworks> load_face_networks();

/// The same, but the mesh, which is ten times the detector's size, is loaded only if it is run.
[[nodiscard]] Result<FaceNetworks> load_face_networks_on_demand();

}  // namespace oriel
