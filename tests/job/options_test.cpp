#include "job/options.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace oriel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string mistake_in(const std::vector<std::string>& words) {
  return with_words({}, command::render, words).error_or(Error{.message = "accepted"}).message;
}

TEST(Options, NoCommandHasANameTwiceAndEachExclusionNamesARow) {
  Job job;
  const std::vector<Option> all = options_of(job);
  for (const Option& option : all) {
    const auto clashes = [&](const Option& other) {
      return other.name == option.name && (other.commands & option.commands) != 0;
    };
    EXPECT_EQ(std::ranges::count_if(all, clashes), 1) << option.name;
    for (const std::string& other : option.excludes)
      EXPECT_TRUE(std::ranges::contains(all, other, &Option::name)) << other;
  }
}

TEST(Options, WhatIsGivenIsSpeltBackAndReadsTheSameAgain) {
  EXPECT_TRUE(given_options({}, command::render).empty());
  const Job job =
      with_words({}, command::render,
                 {"--quilt=8X6", "--look", "-3, 2", "--aspect", "2:1", "--ground", "#20304A", "--far", "inf",
                  "--one-way", "--gaze", "1,2,+3", "--audio", "é.mp3", "--zoom", "3", "--zoom", "0.1"})
          .value();
  const GivenOptions given = given_options(job, command::render);
  EXPECT_THAT(given, testing::UnorderedElementsAreArray(GivenOptions{{"quilt", "8x6"},
                                                                     {"look", "-3,2,0"},
                                                                     {"aspect", "2:1"},
                                                                     {"ground", "20304a"},
                                                                     {"fit", "contain"},
                                                                     {"far", "inf"},
                                                                     {"one-way", "on"},
                                                                     {"gaze", "1,2,3"},
                                                                     {"audio", "é.mp3"},
                                                                     {"zoom", "0.1"}}));
  Job again;
  ASSERT_TRUE(set_options(again, command::render, given));
  EXPECT_EQ(given_options(again, command::render), given);
}

TEST(Options, AMistakeInWordsIsNamed) {
  EXPECT_THAT(mistake_in({"--zoom"}), HasSubstr("--zoom takes FLOAT"));
  EXPECT_THAT(mistake_in({"--loop=no"}), HasSubstr("--loop takes no value"));
  EXPECT_THAT(mistake_in({"--supersample", "1.5"}), HasSubstr("whole number"));
  EXPECT_THAT(mistake_in({"--zoom", ""}), HasSubstr("--zoom"));
  EXPECT_THAT(mistake_in({"--rgbd", "--stereo", "anaglyph"}), HasSubstr("only one of --stereo and --rgbd"));
  EXPECT_THAT(mistake_in({"--camera-fov", "60"}), HasSubstr("not an option"));
}

TEST(Options, EveryOpentrackAddressIsKept) {
  const Job job =
      with_words({}, command::track, {"--opentrack-out", "4242", "--opentrack-out", "4243"}).value();
  EXPECT_THAT(job.tracking.send_to, ElementsAre("4242", "4243"));
}

TEST(Options, OneThatCannotApplySaysSo) {
  const auto warnings = [](Commands which, const SourceInfo& source, const Job& job) {
    std::vector<std::string> lines;
    EXPECT_TRUE(
        check_use(job, which, source, {.warn = [&](std::string_view line) { lines.emplace_back(line); }}));
    return lines;
  };
  const SourceInfo model{.kind = "3D model", .traits = {.placed = true, .mesh = true, .eyes = true}};
  const SourceInfo photo{.kind = "photo",
                         .traits = {.depth_map = true, .flat = true, .layers = true, .eyes = true}};
  const SourceInfo panorama{.kind = "panorama",
                            .traits = {.depth_map = true, .sphere = true, .layers = true}};
  const Job looking{.scene = {.look = Look{.yaw_deg = 3}}};
  EXPECT_THAT(warnings(command::render, model, {.scene = {.panorama = {.sweep_deg = 90}}}),
              ElementsAre(HasSubstr("--sweep")));
  EXPECT_THAT(warnings(command::render, model, looking), ElementsAre());
  EXPECT_THAT(warnings(command::view, photo, looking),
              ElementsAre(HasSubstr("--look has no effect on a photo")));
  EXPECT_THAT(warnings(command::export_scene, photo, looking), ElementsAre(HasSubstr("--look")));
  EXPECT_THAT(warnings(command::view, panorama, {.scene = {.gaze = {.target = GazeTarget::viewer}}}),
              ElementsAre("--gaze has no effect on a panorama"));
  EXPECT_THAT(warnings(command::prepare_window, photo, {.scene = {.motion = Motion::orbit}}),
              ElementsAre(HasSubstr("--motion")));
}

}  // namespace
}  // namespace oriel
