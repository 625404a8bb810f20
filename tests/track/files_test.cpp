#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <random>

#include "track/poses.hpp"
#include "track/profile.hpp"
#include "track/trace.hpp"

namespace oriel::test {
namespace {

using testing::HasSubstr;

template <class T>
std::string fault_of(const Result<T>& result) {
  return result ? "accepted" : result.error().message;
}

const std::string two_rows = std::string(trace_header) +
                             "0.000000,1,-0.03200,0.10000,0.50000,0.03200,0.10000,0.50000,1.00,0.25\n"
                             "0.500000,0,0.00000,0.00000,0.00000,0.00000,0.00000,0.00000,0.00,0.00\n";

std::string rewritten(std::string_view csv) {
  const Result<std::vector<Pose>> poses = parse_trace(csv, "t.csv");
  if (!poses) return poses.error().message;
  std::string text(trace_header);
  for (const Pose& pose : *poses) text += format_trace_row(pose);
  return text;
}

TEST(Trace, ReadsAsSpreadsheetsSaveIt) {
  for (const std::string& csv : std::initializer_list<std::string>{
           two_rows,
           "\ufeffsep=;\r\nTake "
           "3;;\r\n\r\nTime_s;Found;left_x;left_y;left_z;right_x;right_y;right_z;left_open;"
           "right_open\r\n0;TRUE;-0,032;0,1;0,5;3,2E-02;0,1;0,5;1;0,25\r\n;;;\r\n0,5;FALSE;;;;;;;;\r\n",
           "note\tright open\tfound\ttime_s\tright_x\tright_y\tright_z\tleft_x\tleft_y\tleft_z\r"
           "\"a \"\"long\"\"\rone\"\t.25\t1\t0\t+0.032\t0.1\t0.5\t\u22120.032\t0.1\t0.5\r\t\t0\t0.5",
           std::string(trace_header) + R"(0, 1, "-0,032", "0,1", "0,5", "0,032", "0,1", "0,5", 1, "0,25",)" +
               "\n# lost\n0.5,0\n"})
    EXPECT_EQ(rewritten(csv), two_rows);
}

TEST(Trace, NamesTheLineAndTheCause) {
  const auto with_row = [](const char* row) { return rewritten(two_rows + row); };
  EXPECT_THAT(with_row("1,1,0,0,nan,0,0,1,1,1"), HasSubstr(R"(t.csv, line 4: left_z is "nan")"));
  EXPECT_THAT(with_row("1,1,0,0,1,0"), HasSubstr(R"(line 4: right_y is "")"));
  EXPECT_THAT(with_row("0.5,0"), HasSubstr("line 4: time_s does not rise"));
  EXPECT_THAT(with_row("#REF!,0"), HasSubstr(R"(time_s is "#REF!")"));
  EXPECT_THAT(with_row("1,2"), HasSubstr("it must be 1 or 0"));
  EXPECT_THAT(with_row("1,1,-32,0,550,32,0,550,1,1"), HasSubstr("in metres"));
  EXPECT_THAT(with_row("1,0,1,0,0,0,0,0,5,0,1,0,0,0,5"), HasSubstr("more cells than the header"));
  EXPECT_THAT(rewritten(trace_header), HasSubstr("no rows"));
  EXPECT_THAT(rewritten("0,1,2\n"), HasSubstr("no header"));
  EXPECT_THAT(rewritten("time_s,x,y,z\n0,0,0,1"), HasSubstr("0 columns called left_x"));
  EXPECT_THAT(rewritten(std::string_view("\xff\xfet\0i\0", 6)), HasSubstr("UTF-16"));
}

TEST(Trace, GivesAFiniteViewpointOrAnErrorWhateverIsChanged) {
  std::mt19937 random(2);
  const std::string_view marks = "0123456789,;.-e\"\r\n";
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string csv = two_rows.substr(0, trial % 3 == 0 ? random() % two_rows.size() + 1 : two_rows.size());
    for (int i = 0; i < 2; ++i) csv[random() % csv.size()] = marks[random() % marks.size()];
    const Result<std::vector<Pose>> poses = parse_trace(csv, "t.csv");
    if (!poses) continue;
    ++accepted;
    const vec3 eye_m = TracePath(*poses, {}).at(0.3).eye_m;
    EXPECT_TRUE(std::isfinite(glm::length(eye_m)) && eye_m.z > 0) << csv;
  }
  EXPECT_GT(accepted, 100);
}

TEST(TracePath, MovesEvenlyBetweenRowsAndEasesHomeInAGap) {
  const std::vector poses{pose_of(10, {0, 0, 0.5}),         pose_of(10.02, {0.01, 0, 0.5}),
                          pose_of(14.02, {0.41, 0.2, 0.5}), Pose{.time_s = 15},
                          pose_of(60, {-0.1, 0, 0.4}),      pose_of(61, {-0.1, 0, 0.4})};
  const TracePath path(poses, {.eye = ViewerEye::centre});
  EXPECT_DOUBLE_EQ(path.duration_s(), 51);
  EXPECT_TRUE(is_near(path.at(-1).eye_m, {0, 0, 0.5}));
  EXPECT_TRUE(is_near(path.at(0.01).eye_m, {0.005, 0, 0.5}));
  EXPECT_TRUE(is_near(path.at(3.02).right_m, {0.342, 0.15, 0.5}));
  EXPECT_TRUE(is_near(path.at(5.2).eye_m, {0.41, 0.2, 0.5}));
  for (const double time_s : {7.0, 30.0, 49.9}) EXPECT_TRUE(is_near(path.at(time_s).eye_m, {0, 0, 0.55}));
  for (const double time_s : {50.4, 99.0}) EXPECT_TRUE(is_near(path.at(time_s).eye_m, {-0.1, 0, 0.4}));
}

TEST(Profile, ComesBackAsItWasSaved) {
  const Profile full{.screen_m = vec2(0.597, 0.336),
                     .camera = {vec3(1e-7, -0.2, 0.03), 78.25f, -12, 4, 90},
                     .ipd_mm = std::nullopt,
                     .eye = ViewerEye::automatic,
                     .eye_offset_m = {0.1, 0, -1.0 / 3},
                     .viewing_distance_m = 2};
  for (const Profile& profile :
       {Profile(), full, Profile{.screen_m = vec2(0.01f), .viewing_distance_m = 0.05f}})
    EXPECT_EQ(parse_profile(format_profile(profile), "p").value(), profile);
  EXPECT_EQ(parse_profile("\ufeffversion = 1\r\nviewer.eye = 'Center'\r\n", "p").value(),
            Profile{.eye = ViewerEye::centre});
}

TEST(Profile, NamesTheLineAndTheCause) {
  const auto with = [](const std::string& text) {
    return fault_of(parse_profile("version = 1\n" + text, "p"));
  };
  EXPECT_THAT(with("[viewer]\nipd_mm = 0.064"),
              HasSubstr("p, line 3: viewer.ipd_mm must be a number from 30"));
  EXPECT_THAT(with("camera.fov_deg = nan"), HasSubstr("camera.fov_deg must be"));
  EXPECT_THAT(with("camera.tilt_deg = true"), HasSubstr("camera.tilt_deg must be"));
  EXPECT_THAT(with("screen.size_m = [597, 336]"), HasSubstr("2 numbers of metres"));
  EXPECT_THAT(with("camera.offset_m = [0, 1]"), HasSubstr("3 numbers"));
  EXPECT_THAT(with("camera.fov = 70"), HasSubstr("camera.fov is not a setting"));
  EXPECT_THAT(with("ipd_mm = 60"), HasSubstr("must be under"));
  EXPECT_THAT(with("viewer.ipd_mm = 61,5"), HasSubstr("line 2: is not TOML"));
  EXPECT_THAT(fault_of(parse_profile("version = 2\nnew = 1", "p")), HasSubstr("update Oriel"));
  EXPECT_THAT(fault_of(parse_profile("version = '1'", "p")), HasSubstr("line 1: version is in quotes"));
  EXPECT_THAT(fault_of(parse_profile("version = true", "p")), HasSubstr("line 1: version is true"));
  EXPECT_THAT(with("camera.fov_deg = '60'"), HasSubstr("it is in quotes"));
  EXPECT_THAT(with("[[camera]]"), HasSubstr("camera must be a section"));
  EXPECT_THAT(fault_of(parse_profile("[viewer]", "p")), HasSubstr("version = 1"));
}

TEST(Webcam, AnglesTurnItAsTheirNamesSay) {
  EXPECT_TRUE(is_near(screen_from_camera({.tilt_deg = 90}) * vec3(0, 0, 1), {0, 1, 0}));
  EXPECT_TRUE(is_near(screen_from_camera({.pan_deg = 90}) * vec3(0, 0, 1), {1, 0, 0}));
  EXPECT_TRUE(is_near(screen_from_camera({.roll_deg = 90}) * vec3(0, 1, 0), {1, 0, 0}));
  EXPECT_TRUE(is_near(camera_position_m({.screen_m = vec2(0.6, 0.34)}), {0, 0.18, 0}));
}

TEST(Webcam, OneKnownPlaceGivesItsFieldOfViewAndTilt) {
  const Profile assumed{.camera = {.offset_m = vec3(0, 0.15, 0), .tilt_deg = 5}};
  const Webcam real{.fov_deg = 78, .tilt_deg = -14};
  const vec3 eyes_m(0.04, 0, 0.6);
  vec3 in_camera = glm::transpose(screen_from_camera(real)) * (eyes_m - *assumed.camera.offset_m);
  in_camera.z *= std::tan(glm::radians(39.f)) / std::tan(glm::radians(30.f));
  const vec3 seen_m = *assumed.camera.offset_m + screen_from_camera(assumed.camera) * in_camera;

  const Webcam found = calibrated_camera(assumed, seen_m, {0, 0, 0.6});
  EXPECT_NEAR(found.fov_deg, real.fov_deg, 0.01);
  EXPECT_NEAR(found.tilt_deg, real.tilt_deg, 0.01);
}

}  // namespace
}  // namespace oriel::test
