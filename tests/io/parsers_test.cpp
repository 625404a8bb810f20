#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "io/depth/jpeg_depth.hpp"
#include "io/depth/raw_array.hpp"
#include "io/depth/terraces.hpp"
#include "io/image/xmp.hpp"
#include "io/parse_fuzzer.hpp"

namespace oriel {
namespace {

using namespace std::string_literals;

std::string big_endian(std::size_t value, int bytes) {
  std::string text;
  for (int i = bytes - 1; i >= 0; --i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string segment(char marker, const std::string& payload) {
  return "\xFF"s + marker + big_endian(payload.size() + 2, 2) + payload;
}

std::string xmp_segment(const std::string& packet) {
  return segment('\xE1', "http://ns.adobe.com/xap/1.0/\0"s + packet);
}

std::string jpeg_with(const std::string& segments) { return "\xFF\xD8" + segments + "\xFF\xD9"; }

/// Its map is the bytes "depth", in an extended packet that is cut into pieces and shuffled.
std::string gdepth_jpeg(std::mt19937& random) {
  const std::string id(32, 'A');
  const std::string packet =
      R"(<a xmlns:d="http://ns.google.com/photos/1.0/depthmap/" d:Format="RangeInverse" d:Data="ZGVwdGg="/>)";
  std::vector segments{
      xmp_segment(R"(<a xmlns:n="http://ns.adobe.com/xmp/note/" n:HasExtendedXMP=")" + id + "\"/>")};
  for (std::size_t at = 0, length = 0; at < packet.size(); at += length) {
    length = 1 + random() % 40;
    for (const std::string& owner : {id, std::string(32, 'B')})
      segments.push_back(segment('\xE1', "http://ns.adobe.com/xmp/extension/\0"s + owner +
                                             big_endian(packet.size(), 4) + big_endian(at, 4) +
                                             (owner == id ? packet.substr(at, length) : "stale")));
  }
  std::ranges::shuffle(segments, random);
  return jpeg_with(std::ranges::fold_left(segments, ""s, std::plus()));
}

std::string apple_jpeg() {
  const std::string depth = jpeg_with(
      xmp_segment(R"(<a xmlns:p="http://ns.apple.com/pixeldatainfo/1.0/" p:NativeFormat="1751411059"/>)"));
  const std::string index = "MM\0*\0\0\0\x08\0\1\xB0\2\0\7"s + big_endian(32, 4) + big_endian(22, 4) +
                            std::string(20, '\0') + big_endian(depth.size(), 4) + big_endian(56, 4) +
                            big_endian(0, 4);
  return jpeg_with(segment('\xE2', "MPF\0"s + index)) + depth;
}

std::string dynamic_depth_jpeg() {
  return jpeg_with(xmp_segment(
             R"(<a xmlns:i="http://ns.google.com/photos/dd/1.0/item" xmlns:d="http://ns.google.com/photos/dd/1.0/depthmap")"
             R"( d:Format="RangeLinear" d:Near="1" d:Far="2" d:DepthURI="z"><b i:Length="0"/><b i:Length="4" i:DataURI="z"/></a>)")) +
         jpeg_with("");
}

std::string small_npy() {
  std::ostringstream stream;
  write_npy(stream, Image<float>({.width = 3, .height = 2}, 1.5f));
  return stream.str();
}

bool holds_depth(const std::string& bytes) {
  std::istringstream npy(bytes);
  std::istringstream pfm(bytes);
  return read_npy(npy, "") || read_pfm(pfm, "") ||
         !find_jpeg_depth(bytes).value_or(JpegDepth{}).picture.empty();
}

TEST(Parsers, JoinExtendedXmpInAnyOrderAndIgnoreOtherPackets) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial)
    ASSERT_EQ(find_jpeg_depth(gdepth_jpeg(random)).value_or(JpegDepth{}).picture, "depth") << trial;
}

TEST(Parsers, SurviveEveryTruncationAndRandomDamage) {
  std::mt19937 random(2);
  for (const std::string& file : {gdepth_jpeg(random), apple_jpeg(), dynamic_depth_jpeg(), small_npy(),
                                  "Pf\n3 2\n-1\n" + std::string(24, 'A')}) {
    ASSERT_TRUE(holds_depth(file)) << file;
    for (std::size_t length = 0; length < file.size(); ++length)
      ASSERT_TRUE(test::parses_soundly(file.substr(0, length)));
    for (int trial = 0; trial < 2000; ++trial) {
      std::string damaged = file;
      for (int count = 0; count <= trial % 4; ++count)
        damaged[random() % file.size()] =
            random() % 2 == 0 ? static_cast<char>(random()) : "\0\xFF\x7F-19"[random() % 6];
      ASSERT_TRUE(test::parses_soundly(damaged)) << trial;
    }
  }
}

TEST(Xmp, APrefixMeansWhatItsNearestDeclarationSays) {
  Xmp xmp;
  xmp.add(R"(<a xmlns:p="outer/"><p:x> 1 </p:x><b xmlns:p="inner" p:x="2"/><c p:y="nan"/></a>)");
  EXPECT_EQ(xmp.merged("outer").number("x"), 1);
  EXPECT_EQ(xmp.merged("inner").number("x"), 2);
  EXPECT_EQ(xmp.merged("outer").number("y"), std::nullopt);
}

TEST(Xmp, EndlessNestingDoesNotOverflowTheStack) {
  std::string packet = R"(<a xmlns:p="space" p:x="1">)";
  for (int level = 0; level < 200'000; ++level) packet += "<a>";
  Xmp xmp;
  xmp.add(packet);
  EXPECT_EQ(xmp.merged("space").number("x"), 1);
}

TEST(Terraces, NoValueMovesByMoreThanHalfAStep) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Image<float> values({.width = 1 + trial % 23, .height = 1 + trial % 17});
    for (float level = 0; float& value : values.pixels())
      value = level = random() % 4 == 0 ? static_cast<float>(random() % 4) : level;
    Image<float> smoothed = values.clone();
    smooth_terraces(smoothed, 1);
    for (std::ptrdiff_t i = 0; i < values.size().area(); ++i)
      ASSERT_LT(std::abs(smoothed[i] - values[i]), 0.5f);
  }
}

TEST(Terraces, ARampComesBackAndAnEdgeOfTwoStepsStays) {
  Image<float> values({.width = 100, .height = 1});
  for (int x = 0; x < 100; ++x) values[x] = x < 80 ? std::floor(static_cast<float>(x) / 10) : 9;
  Image<float> rows({.width = 100, .height = 200});
  for (int y = 0; y < rows.height(); ++y) std::ranges::copy(values.pixels(), rows.row(y));
  smooth_terraces(rows, 1);
  for (int x = 5; x < 75; ++x) EXPECT_NEAR(rows(x, 100), (x - 4.5) / 10, 0.01);
  EXPECT_EQ(rows(79, 100), 7);
  EXPECT_EQ(rows(80, 100), 9);
}

}  // namespace
}  // namespace oriel
