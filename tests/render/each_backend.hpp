#pragma once

#include <gtest/gtest.h>

#include "support/frames.hpp"

namespace oriel::test {

/// Tests of this suite run once on the CPU and once on the GPU.
class Picture : public testing::TestWithParam<Backend> {};

INSTANTIATE_TEST_SUITE_P(On, Picture, testing::Values(Backend::cpu, Backend::gpu),
                         [](const auto& test) { return test.param == Backend::gpu ? "Gpu" : "Cpu"; });

}  // namespace oriel::test
