#pragma once

// All of oriel::oriel. A program that links oriel::renderer includes scene.hpp or window_scene.hpp.

#include "oriel/context.hpp"
#include "oriel/eye_tracker.hpp"
#include "oriel/files.hpp"
#include "oriel/jobs.hpp"
#include "oriel/project.hpp"
#include "oriel/scene.hpp"
#include "oriel/video_writer.hpp"
#include "oriel/window_scene.hpp"
