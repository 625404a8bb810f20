#include "logic/scene_switcher.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <thread>

#include "io/image/still.hpp"
#include "support/pictures.hpp"
#include "support/scratch_folder.hpp"

namespace oriel::viewer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void save_picture(const Path& path, const Image<Rgba8>& picture) {
  StagedFile file = StagedFile::create(path).value();
  ASSERT_TRUE(write_still(file, picture));
  ASSERT_TRUE(file.commit());
}

/// A choice of photos, each all one grey, with a near card in the middle.
class SceneSwitcherTest : public testing::Test {
 public:
  // NOLINTNEXTLINE(modernize-use-nodiscard): the file is the result, and few callers need its path.
  Path save_photo(const std::string& name, float grey) const {
    const auto depth = [](int x, int) { return test::pixel_of(vec3(x >= 48 && x < 80 ? 255 : 0)); };
    save_picture(folder / (name + "_depth.png"), test::generated({128, 96}, depth));
    save_picture(folder / (name + ".png"), Image<Rgba8>({128, 96}, test::pixel_of(vec3(grey))));
    return folder / (name + ".png");
  }

  void start(const Path& input) {
    scenes.emplace(Job{.inputs = {input}, .scene = {.backend = Backend::cpu}}, frame);
  }

  void start_show(std::vector<Path> inputs) {
    const Job job{.inputs = std::move(inputs), .scene = {.backend = Backend::cpu}};
    scenes.emplace(job, frame, Show::open(job, terminal).value());
  }

  /// Runs frames of half a second each until `done`, or for so long that it never will be.
  template <class Done>
  bool run_until(const Done& done) {
    for (int i = 0; i < 60'000 && !done(); ++i) {
      outcome = scenes->update(frame, 0.5, notices, pace);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return done();
  }

  [[nodiscard]] Drawable& drawable() const { return *scenes->scene()->drawable; }
  [[nodiscard]] FrameState state() const {
    Viewer viewer = scenes->viewer();
    viewer.screen_m = {0.4f, 0.3f};
    return seen_by(viewer, viewer.head_m, 0);
  }

  int shown_grey() {
    Image<Rgba8> picture(frame, {});
    if (scenes->scene() == nullptr || !drawable().draw(state(), picture)) return -1;
    return picture(3, 3).g;
  }

  bool comes_to_show(int grey) {
    return run_until([&] { return shown_grey() == grey; });
  }

  test::ScratchFolder folder;
  Size frame{.width = 64, .height = 48};
  std::vector<std::string> warnings;
  Monitor terminal{.warn = [this](std::string_view line) { warnings.emplace_back(line); }};
  Notices notices{terminal};
  std::optional<SceneSwitcher> scenes;
  Pace pace = Pace::play;
  Result<> outcome;
};

TEST_F(SceneSwitcherTest, AFileThatIsSavedAgainIsShownAgainEvenAfterABadSave) {
  const Path photo = save_photo("a", 50);
  start(photo);
  ASSERT_TRUE(comes_to_show(50));

  std::ofstream(photo) << "half a file";
  ASSERT_TRUE(run_until([&] { return !warnings.empty(); }));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("a.png")));
  EXPECT_TRUE(outcome);
  EXPECT_EQ(shown_grey(), 50);

  save_photo("a", 90);
  EXPECT_TRUE(comes_to_show(90));
}

TEST_F(SceneSwitcherTest, OnlyTheNewestRequestIsShownAndOneThatFailsLeavesTheSceneBe) {
  start(save_photo("a", 50));
  scenes->open(save_photo("b", 60));
  scenes->open(save_photo("c", 70));
  ASSERT_TRUE(run_until([&] { return scenes->scene() != nullptr; }));
  EXPECT_EQ(shown_grey(), 70);

  scenes->open(folder / "missing.png");
  ASSERT_TRUE(run_until([&] { return !warnings.empty(); }));
  EXPECT_EQ(scenes->shown(), folder / "c.png");
  EXPECT_EQ(scenes->choices().back(), scenes->shown());
  save_photo("c", 80);
  EXPECT_TRUE(comes_to_show(80));
}

TEST_F(SceneSwitcherTest, TheFirstSceneFailingIsTheEnd) {
  start(folder / "missing.png");
  ASSERT_TRUE(run_until([&] { return !outcome; }));
  EXPECT_EQ(outcome.error().code, Errc::not_found);
}

TEST_F(SceneSwitcherTest, ALargerWindowGetsASharperPhotoWithTheFocusThatWasClicked) {
  start(save_photo("a", 50));
  ASSERT_TRUE(comes_to_show(50));
  EXPECT_NEAR(drawable().depth_scale(state()).focus, 0.9f, 1e-3f);
  scenes->focus_on(state(), {0.1f, 0.5f});
  ASSERT_TRUE(run_until([&] { return drawable().depth_scale(state()).focus == 0; }));

  const int width = drawable().layers()->size.width;
  frame = {.width = 128, .height = 96};
  ASSERT_TRUE(run_until([&] { return drawable().layers()->size.width > 3 * width / 2; }));
  EXPECT_EQ(drawable().depth_scale(state()).focus, 0);
}

TEST_F(SceneSwitcherTest, AShowGoesRoundInOrderAndOutlivesItsFiles) {
  save_photo("10", 70);
  save_photo("2", 50);
  std::ofstream(folder / "3.png") << "half a file";
  start_show({folder / "."});
  for (const int grey : {50, 70, 50, 70}) {
    const std::optional<std::size_t> before = scenes->item();
    ASSERT_TRUE(run_until([&] { return scenes->item() != before; }));
    EXPECT_EQ(shown_grey(), grey);
    EXPECT_EQ(scenes->leaving().has_value(), before.has_value());
  }
  EXPECT_THAT(warnings, testing::Each(HasSubstr("skipped item 2")));

  for (const char* name : {"2.png", "10.png"}) std::filesystem::remove(folder / name);
  ASSERT_TRUE(run_until([&] { return warnings.back().contains("skipped item 3"); }));
  EXPECT_TRUE(outcome);
  EXPECT_EQ(shown_grey(), 70);
  save_photo("2", 90);
  EXPECT_TRUE(comes_to_show(90));
}

TEST_F(SceneSwitcherTest, TheNextItemIsMadeReadyBeforeItIsTaken) {
  const Job job{.inputs = {save_photo("a", 50), save_photo("b", 60)}, .scene = {.backend = Backend::cpu}};
  Playlist playlist(Show::open(job, terminal).value(), job);
  for (const std::size_t index : {0, 1, 0}) {
    while (playlist.ready() == nullptr) {
      ASSERT_TRUE(playlist.update(frame, true, 0, notices));
      ASSERT_THAT(warnings, ElementsAre());
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    EXPECT_EQ(playlist.take().index, index);
  }
}

TEST_F(SceneSwitcherTest, AShowThatHoldsWaitsToBeAsked) {
  pace = Pace::hold;
  start_show({save_photo("a", 50), save_photo("b", 60), save_photo("c", 70)});
  ASSERT_TRUE(run_until([&] { return scenes->scene() != nullptr && scenes->time_s() > 200; }));
  EXPECT_EQ(shown_grey(), 50);
  ASSERT_TRUE(scenes->open_called("3"));
  EXPECT_TRUE(comes_to_show(70));
  ASSERT_TRUE(scenes->open_called("b"));
  EXPECT_TRUE(comes_to_show(60));
  scenes->open_next();
  EXPECT_TRUE(comes_to_show(70));
  for (const std::string& name : {std::string("4"), std::string("0"), utf8(save_photo("private", 0))})
    EXPECT_FALSE(scenes->open_called(name)) << name;
}

TEST_F(SceneSwitcherTest, AShowWithNothingToShowIsTheEnd) {
  start_show({folder / "a.png", folder / "b.png"});
  ASSERT_TRUE(run_until([&] { return !outcome; }));
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("a.png: no such file"), HasSubstr("skipped item 1"), HasSubstr("b.png")));
}

TEST(SceneSwitcher, APhotoIsNotPreparedAgainForASmallChangeOrPastItsOwnSize) {
  EXPECT_FALSE(needs_preparing_again({4000, 3000}, {1280, 720}, {1400, 900}));
  EXPECT_FALSE(needs_preparing_again({1000, 750}, {1280, 720}, {3840, 2160}));
  EXPECT_TRUE(needs_preparing_again({4000, 3000}, {1280, 720}, {1920, 1080}));
  EXPECT_TRUE(needs_preparing_again({4000, 3000}, {1920, 1080}, {1280, 720}));
}

TEST(FileWatch, WaitsUntilWritingHasStoppedAndIgnoresAFileThatIsOnlyRemoved) {
  const test::ScratchFolder folder;
  const Path file = folder / "model.glb";
  const auto append = [&] { std::ofstream(file, std::ios::app) << "more"; };
  append();
  FileWatch watch;
  watch.add({&file, 1});
  EXPECT_FALSE(watch.saved_again());
  for (int i = 0; i < 3; ++i) {
    append();
    EXPECT_FALSE(watch.saved_again());
  }
  EXPECT_TRUE(watch.saved_again());
  EXPECT_FALSE(watch.saved_again());
  std::filesystem::remove(file);
  EXPECT_FALSE(watch.saved_again() || watch.saved_again());
  append();
  EXPECT_TRUE(watch.saved_again() || watch.saved_again());
}

}  // namespace
}  // namespace oriel::viewer
