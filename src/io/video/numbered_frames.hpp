#pragma once

#include <vector>

#include "core/folder_listing.hpp"
#include "core/staged_file.hpp"
#include "io/video/video_sink.hpp"

namespace oriel {

/// Whether this is a still's name with a place for a number, such as `frame_%04d.png` or `%d.jpg`.
[[nodiscard]] bool is_frame_pattern(const Path& path);

/// The first frame is number 1.
[[nodiscard]] Path numbered_frame(const Path& pattern, int number);

/// The files that have the name of one of its frames, in the order of their numbers.
[[nodiscard]] std::vector<Path> existing_frames(const Path& pattern, const FolderListing& folder);

/// The files of numbered frames, or of one still. They get their names together, once all are written.
class FrameFiles {
 public:
  /// Makes the folder of numbered frames if only that is missing.
  explicit FrameFiles(Path name);
  FrameFiles(const FrameFiles&) = delete;
  FrameFiles& operator=(const FrameFiles&) = delete;
  ~FrameFiles();

  /// Finds a missing or read-only folder before any work.
  [[nodiscard]] Result<> check() const;
  /// It lasts until the one after is asked for.
  [[nodiscard]] Result<StagedFile*> next();
  [[nodiscard]] Result<> commit();

 private:
  [[nodiscard]] Result<StagedFile> create_next() const;

  Path name_;
  bool made_folder_ = false;
  std::vector<StagedFile> frames_;
};

[[nodiscard]] Result<std::unique_ptr<VideoWriter::Sink>> open_numbered_frames(const Path& pattern, Size size,
                                                                              const PixelFormat& format);

}  // namespace oriel
