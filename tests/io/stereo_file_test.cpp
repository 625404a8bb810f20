#include "io/stereo/stereo_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/stereo/boxes.hpp"
#include "support/pictures.hpp"
#include "support/scratch_folder.hpp"

namespace oriel {
namespace {

// Wider than one tile of a HEIC.
constexpr Size eye_size{.width = 600, .height = 40};

Image<Rgba8> tinted_ramp(float blue) {
  return test::generated(eye_size,
                         [&](int x, int y) { return test::pixel_of({40 + x / 4, 60 + 2 * y, blue}); });
}

Result<std::optional<StereoFile>> eyes_in(const Path& file, const std::string& bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
  ORIEL_TRY(const Picture picture, open_picture(file));
  return find_second_eye(picture);
}

struct StereoFiles : testing::Test {
  Image<Rgba8> left = tinted_ramp(50);
  Image<Rgba8> right = tinted_ramp(200);
  StereoPhoto photo{.left = left, .right = right, .baseline_m = 0.0712f, .fov_deg = 25};
  test::ScratchFolder folder;

  void expect_read_back(const std::string& bytes, const Path& name, float focal_tolerance_mm) {
    const StereoFile pair = eyes_in(folder / name, bytes).value().value();
    EXPECT_NEAR(pair.baseline_m.value(), photo.baseline_m, 1e-6f);
    for (const int eye : {0, 1}) {
      const Picture& picture = pair.eyes.at(eye);
      ASSERT_EQ(picture.whole, eye_size);
      EXPECT_NEAR(picture.focal_35mm_mm.value(), 97.36f, focal_tolerance_mm);
      const Image<Rgba8> read = read_colour(picture, eye_size, picture.region).value();
      EXPECT_EQ(test::count_differing(read, eye == 0 ? left : right, 5), 0);
    }
  }
};

std::vector<std::string_view> types_of(const std::vector<FileBox>& boxes) {
  return boxes | std::views::transform(&FileBox::type) | std::ranges::to<std::vector>();
}

TEST_F(StereoFiles, ASpatialPhotoReadsBackAndHasApplesBoxes) {
  using testing::ElementsAre;
  const std::string bytes = encode_spatial_heic(photo).value();
  expect_read_back(bytes, "pair.heic", 0.02f);
  EXPECT_THAT(types_of(boxes_in(bytes)), ElementsAre("ftyp", "meta", "mdat"));
  EXPECT_THAT(types_of(boxes_in(find_box(bytes, {"meta"}))),
              ElementsAre("hdlr", "dinf", "pitm", "iinf", "iref", "iprp", "grpl", "idat", "iloc"));
  for (const std::uint32_t grid : {3, 6})
    EXPECT_THAT(types_of(item_properties(bytes, grid)),
                ElementsAre("colr", "ispe", "pixi", "uuid", "uuid", "uuid"));
  EXPECT_THAT(types_of(item_properties(bytes, 4)), ElementsAre("ispe", "colr", "hvcC"));

  // No cut leads the reader of boxes outside the file.
  for (std::size_t size = 0; size < bytes.size(); size += 7)
    EXPECT_LE(item_properties(bytes.substr(0, size), 6).size(), 6U);
}

TEST_F(StereoFiles, AnMpoReadsBackUnderAnyName) {
  expect_read_back(encode_mpo(photo).value(), "pair.jpg", 0.5f);
}

TEST_F(StereoFiles, AnMpoThatHasLostItsSecondEyeSaysSo) {
  const std::string bytes = encode_mpo(photo).value();
  const auto found = eyes_in(folder / "cut.mpo", bytes.substr(0, bytes.rfind("\xFF\xD8\xFF\xE1")));
  ASSERT_FALSE(found);
  EXPECT_THAT(found.error().message, testing::HasSubstr("second eye (MPO) is missing"));
}

}  // namespace
}  // namespace oriel
