#include "core/worker.hpp"

#include <gtest/gtest.h>

#include <tuple>

namespace oriel {
namespace {

TEST(Worker, RunsAllTasksOnOneThreadOfItsOwn) {
  thread_local int tasks_done = 0;
  Worker<int> worker;
  for (int count = 1; count <= 20; ++count) EXPECT_EQ(worker.start([] { return ++tasks_done; }).get(), count);
  EXPECT_EQ(tasks_done, 0);
}

TEST(Worker, EndsAfterTheTasksThatNobodyAwaits) {
  int tasks_done = 0;
  {
    Worker<int> worker;
    for (int i = 0; i < 20; ++i) std::ignore = worker.start([&] { return ++tasks_done; });
  }
  EXPECT_EQ(tasks_done, 20);
}

}  // namespace
}  // namespace oriel
