#include "live/pose_feed.hpp"

#include <thread>
#include <utility>

#include "core/formatted.hpp"
#include "live/tracking_files.hpp"
#include "source/faces/face_models.hpp"
#include "track/opentrack.hpp"
#include "track/tracker.hpp"

namespace oriel {
namespace {

using FeedClock = PoseSource::Clock;
using FeedSeconds = std::chrono::duration<double>;
using namespace std::chrono_literals;

constexpr auto feed_turn = 50ms;

FeedClock::duration clock_span(double seconds) {
  return std::chrono::duration_cast<FeedClock::duration>(FeedSeconds(seconds));
}

/// Times a live input's poses from its first.
class LiveTimes {
 public:
  double at(FeedClock::time_point taken) {
    constexpr double least_step_s = 1e-5;  // Still a rise when it is written to a trace.
    last_s_ = first_ ? std::max(FeedSeconds(taken - *first_).count(), last_s_ + least_step_s) : 0;
    first_ = first_.value_or(taken);
    return last_s_;
  }

 private:
  std::optional<FeedClock::time_point> first_;
  double last_s_ = 0;
};

Result<FeedNews> tracked(Tracker& tracker, Image<Rgba8> pixels, double time_s, const Profile& profile) {
  const FeedClock::time_point began = FeedClock::now();
  ORIEL_TRY(const Sighting seen, tracker.next(pixels, time_s, profile));
  FeedNews news{.pose = seen.pose,
                .taken = began,
                .work_s = FeedSeconds(FeedClock::now() - began).count(),
                .picture = std::make_shared<CameraPicture>(std::move(pixels), seen.pose.found, seen.left_px,
                                                           seen.right_px)};
  if (seen.pose.found) {
    news.light = seen.light;
    news.ipd_mm = seen.ipd_mm;
  }
  return news;
}

class CameraFeed final : public PoseFeed {
 public:
  CameraFeed(std::function<Result<CameraConnection>()> connect, std::function<Result<FaceNetworks>()> load)
      : connect_(std::move(connect)), load_networks_(std::move(load)) {}

  Result<FeedNews> next(const Profile& profile) override {
    if (!camera_ && absence_ && FeedClock::now() - heard_ < 1s) {
      std::this_thread::sleep_for(feed_turn);
      return FeedNews{.absence = absence_};
    }
    if (!camera_) {
      Result<CameraConnection> camera = connect_();
      if (!camera) return gone(camera.error());
      if (!tracker_) {
        ORIEL_TRY(FaceNetworks networks, load_networks_());
        tracker_.emplace(std::move(networks));
      }
      camera_ = *std::move(camera);
      heard_ = FeedClock::now();
    }

    Result<std::optional<VideoFrame>> frame = camera_->next();
    if (!frame) return gone(frame.error());
    // Some cameras hang without an error, as after the machine has slept.
    if (!*frame && FeedClock::now() - heard_ > 5s)
      return gone(
          fail(Errc::unavailable, "{}: has stopped sending pictures; plug it in again", name()).error());
    if (!*frame) return FeedNews();

    heard_ = FeedClock::now();
    const FeedClock::time_point taken = heard_ - clock_span((*frame)->age_s);
    ORIEL_TRY(FeedNews news, tracked(*tracker_, std::move((*frame)->pixels), times_.at(taken), profile));
    news.taken = taken;
    sending_ = true;
    return news;
  }

  [[nodiscard]] std::string name() const override { return camera_ ? camera_->name : "the camera"; }

 private:
  FeedNews gone(const Error& why) {
    camera_.reset();
    absence_ = why;
    heard_ = FeedClock::now();
    FeedNews news{.absence = why};
    if (std::exchange(sending_, false)) news.pose = Pose{.time_s = times_.at(news.taken)};
    return news;
  }

  std::function<Result<CameraConnection>()> connect_;
  std::function<Result<FaceNetworks>()> load_networks_;
  std::optional<Tracker> tracker_;
  std::optional<CameraConnection> camera_;
  std::optional<Error> absence_;
  FeedClock::time_point heard_;
  bool sending_ = false;
  LiveTimes times_;
};

/// With no device: the first camera there is just now.
Result<CameraConnection> connect_camera(std::string device) {
  if (device.empty()) {
    const std::vector<CameraDevice> cameras = list_cameras();
    if (cameras.empty())
      return fail(Errc::unavailable, "no camera was found; plug one in, and check that you may use it");
    device = cameras.front().device;
  }
  ORIEL_TRY(VideoReader opened, VideoReader::open_camera(device));
  const auto reader = std::make_shared<VideoReader>(std::move(opened));
  return CameraConnection{.name = device, .next = [reader] { return reader->next(); }};
}

class VideoFeed final : public PoseFeed {
 public:
  VideoFeed(Path file, VideoReader reader, FaceNetworks networks, bool loop, Monitor monitor)
      : file_(std::move(file)),
        reader_(std::move(reader)),
        tracker_(std::move(networks)),
        loop_(loop),
        monitor_(std::move(monitor)) {}

  Result<FeedNews> next(const Profile& profile) override {
    ORIEL_TRY(std::optional<VideoFrame> frame, reader_.next());
    if (frame) {
      end_s_ = start_s_ + frame->time_s + std::max(frame->duration_s, 1e-3);
      return tracked(tracker_, std::move(frame->pixels), start_s_ + frame->time_s, profile);
    }
    if (reader_.damaged() && start_s_ == 0)
      monitor_.warn(formatted("{}: is damaged in places, so frames may be missing", name()));
    if (!loop_) return FeedNews{.ended = true};
    ORIEL_TRY(reader_, VideoReader::open_file(file_));
    start_s_ = end_s_;
    return FeedNews();
  }

  [[nodiscard]] std::string name() const override { return utf8(file_); }
  [[nodiscard]] std::optional<double> duration_s() const override { return reader_.duration_s(); }

 private:
  Path file_;
  VideoReader reader_;
  Tracker tracker_;
  bool loop_;
  Monitor monitor_;
  double start_s_ = 0;
  double end_s_ = 0;
};

/// In real time the trace is sampled evenly, since its rows may be far apart. Otherwise it gives its rows.
class TraceFeed final : public PoseFeed {
 public:
  TraceFeed(Path file, std::vector<Pose> poses, Playback playback)
      : file_(std::move(file)), poses_(std::move(poses)), playback_(playback) {}

  Result<FeedNews> next(const Profile&) override {
    const std::size_t index = given_++;
    const double first_s = poses_.front().time_s;
    if (!playback_.real_time) {
      if (index >= poses_.size()) return FeedNews{.ended = true};
      Pose pose = poses_[index];
      pose.time_s -= first_s;
      return FeedNews{.pose = pose, .in_room = true};
    }
    constexpr double step_s = 1.0 / 60;
    const double time_s = static_cast<double>(index) * step_s;
    const double lap_s = *duration_s() + step_s;
    if (time_s >= lap_s && !playback_.loop) return FeedNews{.ended = true};
    Pose pose = pose_at(poses_, first_s + std::fmod(time_s, lap_s));
    pose.time_s = time_s;
    return FeedNews{.pose = pose, .in_room = true};
  }

  [[nodiscard]] std::string name() const override { return utf8(file_); }
  [[nodiscard]] std::optional<double> duration_s() const override {
    return poses_.back().time_s - poses_.front().time_s;
  }

 private:
  Path file_;
  std::vector<Pose> poses_;
  Playback playback_;
  std::size_t given_ = 0;
};

class OpentrackFeed final : public PoseFeed {
 public:
  explicit OpentrackFeed(OpentrackLink link) : link_(std::move(link)) {}

  Result<FeedNews> next(const Profile& profile) override {
    const std::optional<OpentrackPose> sent = link_.receive(feed_turn);
    FeedNews news;
    if (sent) {
      news.head = sent->head;
      const vec3 centre_m = opentrack_place_m(sent->offset_m, profile);
      const vec3 half_m(profile.ipd_mm.value_or(default_ipd_mm) / 2000, 0, 0);
      news.pose = {.time_s = times_.at(news.taken),
                   .found = true,
                   .left_m = centre_m - half_m,
                   .right_m = centre_m + half_m,
                   .left_open = 1,
                   .right_open = 1};
      heard_ = news.taken;
    } else if (heard_ && news.taken - *heard_ > 500ms) {
      news.pose = {.time_s = times_.at(news.taken)};
      heard_.reset();
    }
    if (const std::optional<std::string> fault = link_.take_fault(); fault && !heard_ && !news.pose)
      news.absence = fail(Errc::bad_file,
                          "{}: sends {}; make it send six little-endian doubles, in centimetres and degrees",
                          name(), *fault)
                         .error();
    return news;
  }

  [[nodiscard]] std::string name() const override { return "opentrack at " + link_.address(); }

 private:
  OpentrackLink link_;
  std::optional<FeedClock::time_point> heard_;
  LiveTimes times_;
};

/// Passes another feed's news through a function.
class FilteredFeed final : public PoseFeed {
 public:
  using Filter = std::function<Result<FeedNews>(PoseFeed&, const Profile&)>;

  FilteredFeed(std::unique_ptr<PoseFeed> feed, Filter filter)
      : feed_(std::move(feed)), filter_(std::move(filter)) {}

  Result<FeedNews> next(const Profile& profile) override { return filter_(*feed_, profile); }
  [[nodiscard]] std::string name() const override { return feed_->name(); }
  [[nodiscard]] std::optional<double> duration_s() const override { return feed_->duration_s(); }

 private:
  std::unique_ptr<PoseFeed> feed_;
  Filter filter_;
};

/// Holds each pose of a recording back until it is due.
class Pacer {
 public:
  Result<FeedNews> operator()(PoseFeed& feed, const Profile& profile) {
    if (!held_) {
      ORIEL_TRY(FeedNews news, feed.next(profile));
      if (!news.pose) return news;
      held_ = std::move(news);
    }
    const FeedClock::time_point now = FeedClock::now();
    const FeedClock::duration since_start = clock_span(std::min(held_->pose->time_s, 1e9));
    // A machine that falls behind plays on from there, and does not rush to catch up.
    if (!start_ || now - (*start_ + since_start) > 2 * feed_turn) start_ = now - since_start;
    held_->taken = *start_ + since_start;
    std::this_thread::sleep_until(std::min(held_->taken, now + feed_turn));
    return held_->taken > now + feed_turn ? FeedNews() : *std::exchange(held_, std::nullopt);
  }

 private:
  std::optional<FeedNews> held_;
  std::optional<FeedClock::time_point> start_;
};

Result<std::unique_ptr<PoseFeed>> open_recording(const Path& file, Playback playback,
                                                 const Monitor& monitor) {
  if (is_trace_name(file)) {
    ORIEL_TRY(std::vector<Pose> poses, read_trace(file));
    return std::make_unique<TraceFeed>(file, std::move(poses), playback);
  }
  ORIEL_TRY(VideoReader reader, VideoReader::open_file(file));
  ORIEL_TRY(FaceNetworks networks, load_face_networks());
  return std::make_unique<VideoFeed>(file, std::move(reader), std::move(networks), playback.loop, monitor);
}

}  // namespace

Result<std::unique_ptr<PoseFeed>> open_pose_feed(const std::string& input, Playback playback,
                                                 const Monitor& monitor) {
  if (constexpr std::string_view prefix = "opentrack:"; input == "opentrack" || input.starts_with(prefix)) {
    const std::string address =
        input.starts_with(prefix) ? input.substr(prefix.size()) : std::string(OpentrackLink::usual_port);
    ORIEL_TRY(OpentrackLink link, OpentrackLink::listen_on(address));
    return std::make_unique<OpentrackFeed>(std::move(link));
  }
  if (const std::optional<std::string> device = camera_device_called(input); device || input.empty())
    return camera_feed([device] { return connect_camera(device.value_or("")); }, load_face_networks);

  ORIEL_TRY(std::unique_ptr<PoseFeed> feed,
            open_recording(std::u8string(input.begin(), input.end()), playback, monitor));
  if (!playback.real_time) return feed;
  return std::make_unique<FilteredFeed>(std::move(feed), Pacer());
}

std::unique_ptr<PoseFeed> camera_feed(std::function<Result<CameraConnection>()> connect,
                                      std::function<Result<FaceNetworks>()> load_networks) {
  return std::make_unique<CameraFeed>(std::move(connect), std::move(load_networks));
}

Result<std::unique_ptr<PoseFeed>> relayed(std::unique_ptr<PoseFeed> feed,
                                          const std::vector<std::string>& addresses) {
  std::vector<OpentrackLink> links;
  for (const std::string& address : addresses) {
    ORIEL_TRY(OpentrackLink link, OpentrackLink::send_to(address));
    links.push_back(std::move(link));
  }
  return std::make_unique<FilteredFeed>(
      std::move(feed), [links](PoseFeed& from, const Profile& profile) mutable {
        Result<FeedNews> news = from.next(profile);
        if (news && news->pose && news->pose->found)
          for (OpentrackLink& link : links)
            link.send(news->pose->centre_m() - vec3(0, 0, profile.viewing_distance_m));
        return news;
      });
}

}  // namespace oriel
