#include "infer/fallback.hpp"

#include <gtest/gtest.h>

namespace oriel::test {
namespace {

using Devices = WithFallback<std::string, std::runtime_error>;

std::string run_unless_on_gpu(const std::string& device) {
  if (device == "gpu") throw std::runtime_error("out of memory");
  return "ran on the " + device;
}

TEST(Fallback, TakesOverForGoodWhenTheFirstChoiceFailsInUse) {
  int loads = 0;
  Devices devices([] { return "gpu"; }, [&] { return ++loads == 1 ? "cpu" : "second cpu"; });
  EXPECT_EQ(*devices.current(), "gpu");
  EXPECT_EQ(devices.use(run_unless_on_gpu), "ran on the cpu");
  EXPECT_EQ(devices.use(run_unless_on_gpu), "ran on the cpu");
}

TEST(Fallback, TakesOverWhenTheFirstChoiceCannotBeMade) {
  Devices devices([] { return run_unless_on_gpu("gpu"); }, [] { return "cpu"; });
  EXPECT_EQ(*devices.current(), "cpu");
}

TEST(Fallback, PassesOnTheFailureOfTheLastChoice) {
  EXPECT_THROW(Devices([] { return "gpu"; }, nullptr).use(run_unless_on_gpu), std::runtime_error);
  EXPECT_THROW(Devices([] { return "gpu"; }, [] { return "gpu"; }).use(run_unless_on_gpu),
               std::runtime_error);
}

}  // namespace
}  // namespace oriel::test
