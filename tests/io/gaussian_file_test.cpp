#include "io/gaussians/gaussian_file.hpp"

#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include "io/gaussians/spz_writer.hpp"
#include "io/gaussians/stored.hpp"
#include "support/near.hpp"
#include "support/scratch_folder.hpp"

namespace oriel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::string packed(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

std::string properties(std::string_view type, const std::string& names) {
  std::string lines;
  for (const auto name : std::views::split(names, ' '))
    lines += formatted("property {} {}\n", type, std::string_view(name));
  return lines;
}

std::string numbered(std::string_view stem, int count) {
  std::string names;
  for (int i = 0; i < count; ++i) names += formatted("{}{}_{}", i == 0 ? "" : " ", stem, i);
  return names;
}

std::string ply(const std::string& elements, const std::string& rows,
                std::string_view format = "binary_little_endian") {
  return formatted("ply\nformat {} 1.0\ncomment a test\n{}end_header\n{}", format, elements, rows);
}

// Every format holds the same Gaussian: at (1, -2, 0.5), half opaque, e^-1, e^-2 and e^-3 in size, and turned
// about z by the angle whose cosine is 0.28. Where it has harmonics, the second term's blue is 0.25.
const char* const trained_names =
    "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";
std::vector<float> trained_row() { return {1, -2, 0.5f, 1, 0, -1, 0, -1, -2, -3, 1.6f, 0, 0, 1.2f}; }

std::string trained_ply(int terms) {
  std::vector<float> rest(3 * terms);
  rest[2 * terms + 1] = 0.25f;
  return ply("element vertex 1\n" + properties("float", trained_names) +
                 properties("float", numbered("f_rest", 3 * terms)),
             packed(trained_row()) + packed(rest));
}

std::string sharp_ply(float focal_px) {
  return ply(
      "element vertex 1\n" + properties("float", trained_names) +
          "element intrinsic 9\nproperty float intrinsic\nelement image_size 2\nproperty uint image_size\n",
      packed(trained_row()) + packed<float>({focal_px, 0, 320, 0, focal_px, 240, 0, 0, 1}) +
          packed<std::uint32_t>({640, 480}));
}

std::string compressed_ply() {
  std::vector<std::uint8_t> rest(9, 128);
  rest[7] = 136;
  return ply(
      "element chunk 1\n" +
          properties("float",
                     "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z max_scale_x "
                     "max_scale_y max_scale_z min_r min_g min_b max_r max_g max_b") +
          "element vertex 1\n" +
          properties("uint", "packed_position packed_rotation packed_scale packed_color") + "element sh 1\n" +
          properties("uchar", numbered("f_rest", 9)),
      packed<float>({0, -2, 0, 1, 7, 0.5f, -1, -9, -3, 0, -2, 0, 0, 0.5f, 0.218f, 0.782f, 1, 1}) +
          packed<std::uint32_t>({0xffe007ff, 512U << 20 | 512U << 10 | 946, 1023U << 11, 0xff000080}) +
          packed(rest));
}

std::string splat_file() {
  return packed<float>({1, -2, 0.5f, std::exp(-1.f), std::exp(-2.f), std::exp(-3.f)}) +
         packed<std::uint8_t>({199, 128, 56, 128, 230, 128, 128, 205});
}

std::string gzipped(std::string bytes) {
  std::string out(bytes.size() + 100, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size()),
                  .next_out = reinterpret_cast<Bytef*>(out.data()),
                  .avail_out = static_cast<uInt>(out.size())};
  deflateInit2(&stream, 6, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY);
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string spz_file(std::uint32_t version, std::uint8_t degree = 1, std::uint32_t count = 1) {
  std::string harmonics(3 * degree * (degree + 2), '\x80');
  harmonics[5] = '\xa0';
  const std::array attributes{
      packed<std::uint8_t>({0, 0x10, 0, 0, 0xe0, 0xff, 0, 0x08, 0}),
      packed<std::uint8_t>({128}),
      packed<std::uint8_t>({166, 128, 89}),
      packed<std::uint8_t>({144, 128, 112}),
      version == 2 ? packed<std::uint8_t>({128, 128, 204}) : packed<std::uint32_t>({3U << 30 | 434}),
      harmonics};
  const std::string header =
      "NGSP" + packed<std::uint32_t>({version, count}) + packed<std::uint8_t>({degree, 12, 1, 6});
  std::string table;
  std::string body;
  for (const std::string& plain : attributes) {
    std::string stream(ZSTD_compressBound(plain.size()), '\0');
    stream.resize(ZSTD_compress(stream.data(), stream.size(), plain.data(), plain.size(), 1));
    table += packed<std::uint64_t>({stream.size(), plain.size()});
    body += version == 4 ? stream : plain;
  }
  return version == 4 ? header + packed<std::uint32_t>({32, 0, 0, 0}) + table + body : gzipped(header + body);
}

struct Sample {
  Path name;
  std::string bytes;
  int terms;
};

std::vector<Sample> samples() {
  return {{"a.ply", trained_ply(3), 3}, {"a.ply", trained_ply(15), 15}, {"a.ply", trained_ply(24), 15},
          {"a.ply", sharp_ply(500), 0}, {"a.ply", compressed_ply(), 3}, {"a.splat", splat_file(), 0},
          {"a.spz", spz_file(2), 3},    {"a.spz", spz_file(3, 2), 8},   {"a.spz", spz_file(4, 4), 15}};
}

std::string refusal(const Result<Gaussians>& read) { return read ? "it was read" : read.error().message; }

TEST(GaussianFiles, HoldTheSameGaussianInEveryFormat) {
  for (int number = 0; const auto& [name, bytes, terms] : samples()) {
    SCOPED_TRACE(number++);
    const Result<Gaussians> scene = parse_gaussians(name, bytes);
    ASSERT_TRUE(scene) << refusal(scene);
    ASSERT_EQ(scene->items.size(), 1);
    const Gaussian& only = scene->items[0];
    EXPECT_TRUE(is_near(only.centre, {1, -2, 0.5f}));
    EXPECT_NEAR(only.opacity, 0.5f, 0.003f);
    EXPECT_TRUE(is_near(only.colour, {0.782f, 0.5f, 0.218f}, 0.006f));
    EXPECT_TRUE(is_near(only.axes[0] * std::exp(1.f), {0.28f, 0.96f, 0}, 0.015f));
    EXPECT_TRUE(is_near(only.axes[1] * std::exp(2.f), {-0.96f, 0.28f, 0}, 0.015f));
    EXPECT_TRUE(is_near(only.axes[2] * std::exp(3.f), {0, 0, 1}, 0.015f));
    EXPECT_EQ(scene->upright[1].y, name == "a.spz" ? 1 : -1);
    EXPECT_EQ(scene->antialiased, name == "a.spz");
    ASSERT_EQ(scene->harmonic_terms, terms);
    for (int k = 0; k < 3 * terms; ++k)
      EXPECT_NEAR(scene->harmonics[k] * harmonic_step, k == 5 ? 0.25f : 0, 0.016f);
  }
}

TEST(GaussianFiles, BringTheCameraOfAPhoto) {
  const GaussianPhoto photo = parse_gaussians("a.ply", sharp_ply(500)).value().photo.value();
  EXPECT_EQ(photo.size, Size(640, 480));
  EXPECT_EQ(photo.focal_px, 500);
  EXPECT_FALSE(parse_gaussians("a.ply", trained_ply(3)).value().photo);
  EXPECT_THAT(refusal(parse_gaussians("a.ply", sharp_ply(NAN))), HasSubstr("its camera"));
}

TEST(GaussianFiles, TakeAPointCloudInTextWithMapCoordinates) {
  std::string rows;
  for (int i = 0; i < 40'000; ++i)
    rows += formatted("{:.2f} {:.2f} 0 255 51 0\r\n", 5e6 + i % 200 * 0.01, (i - i % 200) * 5e-5);
  const std::string header = "element vertex 40000\r\n" + properties("double", "x y z") +
                             properties("float", "red green blue") +
                             "element face 0\nproperty list uchar int vertex_indices\n";
  const Gaussians cloud = parse_gaussians("a.ply", ply(header, rows, "ascii")).value();
  EXPECT_TRUE(is_near(cloud.items[201].centre - cloud.items[0].centre, {0.01f, 0.01f, 0}));
  EXPECT_TRUE(is_near(cloud.items[0].colour, {1, 0.2f, 0}));
  EXPECT_NEAR(cloud.items[0].axes[0].x, 0.007f, 0.002f);
}

TEST(GaussianFiles, TakeEitherByteOrder) {
  const std::string bytes = ply("element vertex 1\n" + properties("short", "x y z"),
                                packed<std::uint8_t>({1, 0, 0, 1, 255, 255}), "binary_big_endian");
  EXPECT_TRUE(is_near(parse_gaussians("a.ply", bytes).value().items[0].centre, {256, 1, -1}));
}

TEST(GaussianFiles, LeaveOutWhatIsNotANumberAndKeepWhatIsHuge) {
  std::string rows;
  for (const auto& [column, value] :
       {std::pair(0, NAN), {4, INFINITY}, {6, NAN}, {8, NAN}, {11, NAN}, {6, INFINITY}, {7, 1e3f}}) {
    std::vector<float> row = trained_row();
    row[column] = value;
    rows += packed(row) + packed(std::vector<float>(9, static_cast<float>(column)));
  }
  std::vector<std::string> warnings;
  const Gaussians scene =
      parse_gaussians(
          "a.ply",
          ply("element vertex 7\n" + properties("float", trained_names + (" " + numbered("f_rest", 9))),
              rows),
          {.warn = [&](std::string_view line) { warnings.emplace_back(line); }})
          .value();
  EXPECT_THAT(warnings, ElementsAre("a.ply: 5 of its 7 points are not numbers, and are left out"));
  EXPECT_EQ(scene.items[0].opacity, 1);
  EXPECT_GT(scene.items[1].axes[0].y, 1e8f);
  EXPECT_EQ(scene.harmonics[9] * harmonic_step, 7);
}

TEST(GaussianFiles, AreToldFromMeshesAndHeldToTheLimitByTheirHeaders) {
  const ScratchFolder folder;
  const auto written = [&](const Path& name, const std::string& bytes) {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  };
  EXPECT_FALSE(is_gaussian_file(written("mesh.ply", ply("element vertex 3\nelement face 1\n", ""))));
  EXPECT_TRUE(is_gaussian_file(written("cloud.PLY", ply("element vertex 3\nelement face 0\n", ""))));
  std::filesystem::resize_file(written("a.splat", ""), 32 * std::uintmax_t{20'000'001});
  for (const Path& file : {written("a.ply", ply("element vertex 20000001\n", "")),
                           written("a.spz", spz_file(3, 1, 20'000'001)), folder / "a.splat"})
    EXPECT_THAT(refusal(read_gaussians(file)), HasSubstr("has 20000001 points, and the limit is 20 million"));
  EXPECT_THAT(refusal(read_gaussians(written("a.spz", spz_file(5)))), HasSubstr("SPZ version 5"));
}

TEST(GaussianFiles, AreRefusedWhereverTheyAreCut) {
  for (const auto& [name, bytes, terms] : samples())
    for (std::size_t length = 0; length < bytes.size(); ++length)
      ASSERT_THAT(refusal(parse_gaussians(name, bytes.substr(0, length))),
                  testing::StartsWith(utf8(name) + ": "));
}

TEST(GaussianFiles, AreSoundOrRefusedAfterAnyDamage) {
  std::vector<Sample> all = samples();
  all.push_back(
      {"a.ply",
       ply("element vertex 2\n" + properties("float", "x y z r g b"), "0 0 0 1 1 1\n1e3 2 3 0 0 0", "ascii"),
       0});
  std::mt19937 random(1);
  int read = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    auto [name, bytes, terms] = all[trial % all.size()];
    for (auto changes = 1 + random() % 3; changes > 0; --changes) {
      const auto byte = static_cast<char>(random() % 2 == 0 ? random() : '0' + random() % 10);
      bytes.replace(random() % bytes.size(), random() % 8 == 0 ? 0 : 1, 1, byte);
    }
    const Result<Gaussians> scene = parse_gaussians(name, bytes);
    read += scene ? 1 : 0;
    ASSERT_TRUE(scene ? std::ranges::all_of(scene->items, gaussian_io::is_sound) &&
                            scene->harmonics.size() == 3 * scene->items.size() * scene->harmonic_terms
                      : scene.error().message.starts_with(utf8(name) + ": "));
  }
  EXPECT_GT(read, 2000);
}

TEST(GaussianFiles, ComeBackFromTheSpzThatIsWrittenEvenIfFlat) {
  Gaussians scene{.harmonic_terms = 3, .antialiased = true};
  for (const vec3 sigma : {vec3(0.1f, 0.5f, 0.2f), vec3(0, 0.5f, 0.2f), vec3(0, 0, 0.5f), vec3(0)}) {
    scene.items.push_back({.centre = {-spz_reach, 0.25f, 3},
                           .opacity = 0.4f,
                           .axes = gaussian_io::axes_of({0.2f, -0.9f, 0.3f, sigma.y}, sigma),
                           .colour = {0.1f, 0.5f, 1}});
    scene.harmonics.append_range(std::vector<std::int16_t>{0, 1024, -2048, 0, 0, 0, 0, 0, 512});
  }
  const Gaussians read = parse_gaussians("a.spz", to_spz(scene).value()).value();
  ASSERT_EQ(read.items.size(), scene.items.size());
  EXPECT_TRUE(read.antialiased);
  EXPECT_EQ(read.harmonics, scene.harmonics);
  for (std::size_t i = 0; i < read.items.size(); ++i) {
    const Gaussian& given = scene.items[i];
    const Gaussian& found = read.items[i];
    EXPECT_EQ(found.centre, given.centre);
    EXPECT_NEAR(found.opacity, given.opacity, 0.003);
    EXPECT_LT(glm::distance(found.colour, given.colour), 0.01f);
    const mat3 error = found.axes * glm::transpose(found.axes) - given.axes * glm::transpose(given.axes);
    for (int k = 0; k < 3; ++k) EXPECT_LT(glm::length(error[k]), 0.015f) << i;
  }
}

TEST(GaussianBounds, KeepThinPartsAndIgnoreStrays) {
  std::vector<Gaussian> items(1000);
  for (int i = 0; i < 1000; ++i)
    items[i].centre = i < 20 ? vec3(300) : i < 40 ? vec3(0, 1.3f, 0) : vec3(i % 2, i / 2 % 2, 0);
  const GaussianBounds bounds = bounds_without_strays(items, mat3(1));
  EXPECT_TRUE(is_near(bounds.least, {0, 0, 0}));
  EXPECT_TRUE(is_near(bounds.most, {1, 1.3f, 0}));
}

}  // namespace
}  // namespace oriel::test
