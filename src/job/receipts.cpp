#include "job/receipts.hpp"

#include "core/formatted.hpp"
#include "core/text_file.hpp"
#include "infer/network_store.hpp"
#include "infer/sha256.hpp"
#include "io/input_file.hpp"
#include "output/job_files.hpp"

// A receipt is a row of digests: one of all the files' stamps, one of the fingerprint, and one of each stamp.

namespace oriel {
namespace {

constexpr std::size_t digest_length = 64;

std::string receipt_heading(std::span<const Path> files, const std::string& fingerprint) {
  std::string stamps;
  for (const Path& file : files) stamps += stamp_of(file);
  return sha256_of_text(stamps) + sha256_of_text(fingerprint);
}

}  // namespace

std::string stamp_of(const Path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) return {};
  // Some systems count time in 128 bits, which cannot be formatted.
  const auto time =
      static_cast<std::int64_t>(std::filesystem::last_write_time(file, error).time_since_epoch().count());
  return formatted("{} {} {};", utf8(resolved_path(file)), bytes, time);
}

Receipt::Receipt(const Path& output)
    : place_(cache_folder() / "finished-1" / sha256_of_text(utf8(resolved_path(output)))) {
  const std::string text = read_bytes(place_).value_or("");
  heading_ = text.substr(0, 2 * digest_length);
  for (std::size_t at = 0; at < text.size(); at += digest_length)
    digests_.insert(text.substr(at, digest_length));
}

bool Receipt::covers(const Path& file) const {
  const std::string stamp = stamp_of(file);
  return !stamp.empty() && digests_.contains(sha256_of_text(stamp));
}

bool Receipt::is_for(std::span<const Path> files, const std::string& fingerprint) const {
  return !files.empty() && heading_ == receipt_heading(files, fingerprint);
}

Result<> Receipt::replace(std::span<const Path> files, const std::string& fingerprint) const {
  std::string text = receipt_heading(files, fingerprint);
  for (const Path& file : files) text += sha256_of_text(stamp_of(file));
  std::error_code seen_when_writing;
  std::filesystem::create_directories(place_.parent_path(), seen_when_writing);
  return write_text(place_, text);
}

}  // namespace oriel
