#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/csv.hpp"
#include "job/project_text.hpp"
#include "support/frames.hpp"

namespace oriel::test {
namespace {

using testing::HasSubstr;

Project project_in(const std::string& text) { return or_throw(parse_project(text, "a.toml")); }

Job job_in(const std::string& text, std::size_t shot) {
  const Project project = or_throw(checked(project_in(text)));
  return or_throw(job_of_shot(project, project.shots.at(shot)));
}

TEST(ProjectFile, AShotsOptionsTakeThePlaceOfTheWholes) {
  const std::string text = R"(version = 1
intensity = 2
loop = true
depth_model = "net.onnx"
ground = "102030"
motion = "circle"
audio = "song.mp3"
[[shot]]
input = "a.jpg"
[[shot]]
input = "b.jpg"
intensity = 1
one_way = true
depth = "b.png"
fit = "cover"
motion = false
blink = false
size = [64, 48]
)";
  const Job first = job_in(text, 0);
  const Job second = job_in(text, 1);
  EXPECT_EQ(first.scene.intensity, 2);
  EXPECT_EQ(first.scene.size, (Size{64, 48}));
  EXPECT_FALSE(first.video.sound.has_value());
  EXPECT_TRUE(first.scene.layout.contain);
  EXPECT_EQ(second.scene.intensity, 1);
  EXPECT_EQ(second.scene.style.loop, false);
  EXPECT_FALSE(second.load.depth_model || second.scene.motion || second.scene.layout.contain ||
               second.scene.gaze.blinks);
}

TEST(ProjectFile, EveryOptionOfTheTableIsSavedAndReadBack) {
  const auto samples = std::to_array<const char*>(
      {"002040", "0.25", "2", "0.5,0.25", "0.5,0.25,1", "4x2", "veryslow", "depth"});
  Job blank;
  int tried = 0;
  for (const Option& row : options_of(blank, command::render)) {
    if (!option_for_key(row.name) || row.value.repeats) continue;
    std::vector<std::string> texts(samples.begin(), samples.end());
    for (const auto word : std::views::split(row.value.form, '|'))
      texts.emplace_back(word.begin(), word.end());
    texts.insert(texts.end(), {"20", "0.1,0.2,0.2,0.1,0.3,0.2,0.2,0.3"});
    bool takes_one = false;
    for (const std::string& text : texts) {
      if (takes_one || !row.value.read(text)) continue;
      Job job;
      if (!set_options(job, command::render, {{row.name, text}}) || !check_options(job, command::render))
        continue;
      const Project made = or_throw(with_job({.shots = {{.input = "a.jpg"}}}, job));
      const Project read = project_in(or_throw(format_project(made)));
      Job again;
      or_throw(set_settings(again, read.options));
      EXPECT_EQ(given_options(again, command::render), given_options(job, command::render))
          << row.name << ' ' << text;
      takes_one = true;
    }
    EXPECT_TRUE(takes_one) << row.name;
    ++tried;
  }
  EXPECT_GT(tried, 90);
}

TEST(ProjectFile, SavingKeepsKeysAndComments) {
  const std::string saved = R"(# A "show"
#
# for # two
version = 1
fps = 24

# Opens
# slowly
[[shot]]
input = "a#1.jpg"
focus_at = [0.1, 0.25]

[[shot.key]]
time_s = 0
x = -0.1

[[shot.key]]
time_s = 1.5
x = 0.1

# Ends
[[shot]]
input = "b.jpg"
)";
  EXPECT_EQ(or_throw(format_project(project_in(saved))), saved);
  const Project project =
      project_in("version = 1\n[[shot]]\ninput = 'a#.jpg' # It's\n\n# Next\n[[shot]]\ninput = \"b\\\"#\"");
  EXPECT_EQ(project.shots[0].comment, "It's");
  EXPECT_EQ(project.shots[1].comment, "Next");
}

TEST(ProjectFile, RepairsAndOverlaysAreReadAndSavedAsSections) {
  const std::string saved = R"(version = 1

[[overlay]]
picture = "logo.png"
stand = "on-frame"

[[shot]]
input = "a.jpg"

[[shot.repair]]
make = "rigid"
radius = 0.05
stroke = [[0.5, 0.3], [0.5, 0.95]]

[[shot.repair]]
make = "nearer"
by = 0.5
snap = false

[[shot.repair.mark]]
mask = "m.png"

[[shot.repair.mark]]
box = [[0, 0], [1, 0.5]]
erase = true

[[shot.overlay]]
text = "1984\n<b>\"; x=\\"
colour = "002040"
fade_in = 1
)";
  EXPECT_EQ(or_throw(format_project(project_in(saved))), saved);
  const Project moved = with_paths(project_in(saved), [](const Path& path) { return "in" / path; });
  const Job job = or_throw(job_of_shot(moved, moved.shots[0]));
  EXPECT_EQ(job.load.repairs.at(0).marks.at(0).points.at(1).y, 0.95f);
  EXPECT_EQ(job.load.repairs.at(1).marks.at(0).mask.file, "in/m.png");
  EXPECT_EQ(job.scene.overlays.at(0).text, "1984\n<b>\"; x=\\");
  EXPECT_EQ(job.scene.overlays.at(1).picture, "in/logo.png");
}

TEST(ProjectFile, IsReadAsPeopleSaveIt) {
  const Project project = project_in(
      "\xef\xbb\xbfVersion = 1\r\n[[Shot]]\r\nInput = 'photos\\a.jpg'\r\nFocus-At = \"0.5, 0.25\"\r\n"
      "[[shot]]\r\ninput = \"b.jpg\"\r\nduration = \"2\"\r\n[[Shot]]\r\ninput = \"c.jpg\"");
  EXPECT_THAT(project.shots | std::views::transform(&ProjectShot::input) | std::ranges::to<std::vector>(),
              testing::ElementsAre("photos/a.jpg", "b.jpg", "c.jpg"));
  EXPECT_EQ(or_throw(job_of_shot(project, project.shots[0])).scene.focus_at->y, 0.25f);
  EXPECT_EQ(or_throw(job_of_shot(project, project.shots[1])).scene.duration_s, 2);
}

TEST(ProjectFile, AMistakeIsNamedWithItsLineAndARemedy) {
  const auto mistake = [](const std::string& text) {
    const Error error = parse_project(text, "a.toml").error_or(Error{.message = "accepted"});
    EXPECT_EQ(error.code, Errc::bad_file) << text;
    return error.message;
  };
  const std::string start = "version = 1\n[[shot]]\ninput = \"a.jpg\"\n";
  for (const auto& [line, words] : std::to_array<std::pair<const char*, const char*>>({
           {"duraton = 2", "did you mean duration?"},
           {"music = \"a.mp3\"", "did you mean audio?"},
           {"motion = \"pushin\"", "did you mean push-in?"},
           {"motion = push-in", "in quotes"},
           {"motion = \u201csway\u201d", "straight quotes"},
           {"duration = 2,5", "as in 0.5"},
           {"duration = -1", "duration: -1 is not a number from"},
           {"duration = nan", "duration: nan is not a number from"},
           {"duration = 00:00:05", "a date or a time"},
           {"loop = \"no\"", "true or false"},
           {"zoom = true", "takes FLOAT"},
           {R"(depth = ["a", "b"])", "is a list"},
           {R"(depth = "maps\new.png")", "write / between folders"},
           {R"(depth = "C:\Users\a.png")", "write / between folders"},
           {"Input = \"b.jpg\"", "given twice"},
           {"input = \"b.jpg\"", "[[shot]]"},
           {"force = true", "on the command line"},
           {"[[shots]]", "[[shot]]"},
           {"[[shot.keys]]", "[[shot.key]]"},
           {"[[shot]]", "has no input"},
           {"[[shot.text]]", "[[shot.overlay]]"},
           {"[[shot.repair]]\nbox = [[0, 0], [1, 1]]", "what it makes"},
           {"[[shot.repair]]\nmake = \"sky\"", "needs a stroke"},
           {"overlay = [{txet = \"a\"}]", "did you mean text?"},
           {"[[shot.key]]\nx = 1", "has no time_s"},
       })) {
    const std::string message = mistake(start + line);
    EXPECT_THAT(message, testing::ContainsRegex("^a.toml, line [34]: ")) << line;
    EXPECT_THAT(message, HasSubstr(words)) << line;
  }
  EXPECT_THAT(mistake(start + "fps = 24\n[[shot]]\ninput = \"b.jpg\"\nfps = 25"),
              HasSubstr("line 5: this shot's fps differs"));
  EXPECT_THAT(mistake(start + "near = 20"), HasSubstr("line 2: --near"));
  EXPECT_THAT(mistake("version = 2\nnovelty = 1"), HasSubstr("update Oriel"));
  EXPECT_THAT(mistake("version = 1"), HasSubstr("has no shot"));
  EXPECT_THAT(mistake("version = 1\n[[key]]\ntime_s = 0"), HasSubstr("--path"));
}

TEST(ProjectFile, ANameThatWouldComeBackChangedIsNotSaved) {
  for (const char* name : {"a\nb.jpg", "a\xff.jpg"})
    EXPECT_FALSE(format_project({.shots = {{.input = name}}})) << name;
}

}  // namespace
}  // namespace oriel::test
