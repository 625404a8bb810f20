#include "live/pose_source.hpp"

#include <mutex>
#include <thread>

#include "core/formatted.hpp"
#include "live/pose_feed.hpp"
#include "track/follower.hpp"
#include "track/predictor.hpp"

namespace oriel {

struct PoseSource::Worker {
  [[nodiscard]] double seconds_at(Clock::time_point time) const {
    return std::chrono::duration<double>(time - began).count();
  }

  Profile current_profile() {
    const std::scoped_lock lock(mutex);
    return profile;
  }

  void run(const std::stop_token& stop) try {
    while (!stop.stop_requested()) {
      Result<FeedNews> news = feed->next(current_profile());
      if (!news || news->ended) {
        publish({.absence = news ? Error{Errc::unavailable, feed->name() + " has ended"} : news.error()});
        return;
      }
      publish(*std::move(news));
    }
  } catch (const std::exception& error) {
    publish({.absence = Error{Errc::unavailable, formatted("tracking has stopped: {}", error.what())}});
  }

  void publish(FeedNews news) {
    const std::string name = feed->name();
    const std::scoped_lock lock(mutex);
    if (news.absence) {
      reading.state = TrackingState::absent;
      reading.status = news.absence->message;
      reading.pose = {};
      predictor = {};
      std::swap(picture, news.picture);
    } else if (news.pose) {
      if (news.in_room && glass)
        for (vec3* eye_m : {&news.pose->left_m, &news.pose->right_m})
          *eye_m = moved_by(glm::inverse(glass->room_from_screen), *eye_m);
      reading.head = news.head;
      reading.state = news.pose->found ? TrackingState::tracking : TrackingState::searching;
      reading.status = (news.pose->found ? "following the viewer in " : "looking for the viewer in ") + name;
      reading.pose = *news.pose;
      reading.work_s = news.work_s;
      if (news.light) reading.light = news.light;
      if (news.ipd_mm) reading.ipd_mm = *news.ipd_mm;
      taken = news.taken;
      news.pose->time_s = seconds_at(taken);
      predictor.add(*news.pose);
      std::swap(picture, news.picture);  // The old one is freed after the lock.
    } else if (reading.state == TrackingState::starting) {
      reading.state = TrackingState::searching;
      reading.status = "looking for the viewer in " + name;
    }
  }

  std::unique_ptr<PoseFeed> feed;  ///< The thread's alone.
  Clock::time_point began = Clock::now();

  std::mutex mutex;  ///< For all below. It is never held while anything waits.
  Profile profile;
  std::optional<GlassInRoom> glass;
  TrackingReading reading;
  std::shared_ptr<const CameraPicture> picture;
  Clock::time_point taken;
  Clock::time_point displayed;
  Predictor predictor;
  Follower follower;

  std::jthread thread;  // Last, so that it is joined first.
};

PoseSource::PoseSource(std::unique_ptr<PoseFeed> feed, const Profile& profile)
    : worker_(std::make_unique<Worker>(std::move(feed))) {
  Worker& worker = *worker_;
  worker.profile = profile;
  worker.reading.status = "opening " + worker.feed->name();
  worker.thread = std::jthread([&worker](const std::stop_token& stop) { worker.run(stop); });
}

PoseSource::PoseSource(PoseSource&&) noexcept = default;
PoseSource& PoseSource::operator=(PoseSource&&) noexcept = default;
PoseSource::~PoseSource() = default;

Result<PoseSource> PoseSource::open(const PoseInput& options) {
  ORIEL_TRY(std::unique_ptr<PoseFeed> feed, open_pose_feed(options.input, {.real_time = true, .loop = true}));
  ORIEL_TRY(feed, relayed(std::move(feed), options.send_to));
  return PoseSource(std::move(feed), options.profile);
}

TrackingReading PoseSource::at(Clock::time_point display) {
  Worker& worker = *worker_;
  const std::scoped_lock lock(worker.mutex);
  worker.displayed = std::max(worker.displayed, display);
  TrackingReading reading = worker.reading;
  reading.viewpoint =
      worker.follower.next(worker.predictor.at(worker.seconds_at(worker.displayed)), worker.profile,
                           worker.glass.transform([](const GlassInRoom& glass) { return glass.rest_m; }));
  reading.ipd_mm = worker.profile.ipd_mm.value_or(reading.ipd_mm);
  if (reading.pose.found) reading.latency_s = std::chrono::duration<double>(display - worker.taken).count();
  return reading;
}

std::shared_ptr<const CameraPicture> PoseSource::picture() const {
  const std::scoped_lock lock(worker_->mutex);
  return worker_->picture;
}

void PoseSource::set_profile(const Profile& profile) {
  const std::scoped_lock lock(worker_->mutex);
  worker_->profile = profile;
}

void PoseSource::set_glass(const std::optional<GlassInRoom>& glass) {
  const std::scoped_lock lock(worker_->mutex);
  worker_->glass = glass;
}

}  // namespace oriel
