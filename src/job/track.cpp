

#include <fstream>
#include <limits>

#include "core/formatted.hpp"
#include "core/staged_file.hpp"
#include "job/options.hpp"
#include "job/viewpoints.hpp"
#include "live/osc.hpp"
#include "live/pose_feed.hpp"
#include "live/tracking_files.hpp"
#include "output/job_files.hpp"

namespace oriel {
namespace {

struct TrackTally {
  std::int64_t poses = 0;
  std::int64_t found = 0;
  std::optional<float> ipd_mm;
  std::optional<Error> absence;
};

bool sends_poses(const Job& job) { return !job.tracking.send_to.empty() || !job.tracking.osc_out.empty(); }

Result<> check_track_output(const Job& job) {
  if (job.output.empty() && !sends_poses(job))
    return fail(Errc::bad_option, "give -o FILE.csv, --osc-out PORT or --opentrack-out PORT");
  if (!job.output.empty() && extension_of(job.output) != ".csv")
    return fail(Errc::bad_option, "{}: is not a trace's name; end it in .csv", utf8(job.output));
  return check_spares_inputs(
      {.reads = {job.tracking.input, job.tracking.tracker.profile}, .writes = {job.output}});
}

/// Calls `keep` for each pose, until it returns false or the feed is over.
Result<TrackTally> follow_feed(PoseFeed& feed, const Job& job, const Profile& profile, const Monitor& monitor,
                               const std::function<bool(const Pose&)>& keep) {
  const bool live = !feed.duration_s();
  const double most_s = job.tracking.duration_s.value_or(std::numeric_limits<double>::infinity());
  const double expected_s = std::min(feed.duration_s().value_or(0), most_s);
  const auto began = PoseSource::Clock::now();
  TrackTally tally;
  bool absent = false;
  while (!monitor.cancelled()) {
    ORIEL_TRY(const FeedNews news, feed.next(profile));
    if (news.absence) {
      // A camera that is missing at the start is a mistake, but bad packets may be strays.
      if (tally.poses == 0 && news.absence->code != Errc::bad_file) return std::unexpected(*news.absence);
      if (!std::exchange(absent, true)) monitor.warn(news.absence->message);
      tally.absence = news.absence;
    }
    const double time_s =
        live ? std::chrono::duration<double>(news.taken - began).count() : news.pose.value_or(Pose()).time_s;
    if (news.ended || time_s >= most_s) return tally;
    if (!news.pose) continue;
    if (!news.absence && std::exchange(absent, false)) monitor.note(feed.name() + " is back");
    if (!keep(*news.pose)) return tally;
    ++tally.poses;
    tally.found += news.pose->found ? 1 : 0;
    if (news.ipd_mm) tally.ipd_mm = news.ipd_mm;
    if (expected_s > 0) monitor.progress("tracking", std::min(time_s / expected_s, 0.99));
  }
  if (!live) return fail(Errc::cancelled, "cancelled");
  return tally;
}

}  // namespace

Result<> record_trace(const Job& job, const Monitor& monitor) {
  ORIEL_CHECK(check_options(job, command::track));
  ORIEL_TRY(const PoseInput input, pose_input_of(job));
  const Profile& profile = input.profile;
  ORIEL_CHECK(check_track_output(job));
  std::optional<StagedFile> file;
  std::ofstream rows;
  if (!job.output.empty()) {
    ORIEL_TRY(StagedFile staged, StagedFile::create(job.output));
    rows.open(file.emplace(std::move(staged)).path(), std::ios::binary);
    rows << trace_header;
  }
  ORIEL_TRY(std::unique_ptr<PoseFeed> feed,
            open_pose_feed(job.tracking.input, {.real_time = sends_poses(job)}, monitor));
  ORIEL_TRY(feed, relayed(std::move(feed), job.tracking.send_to));
  ORIEL_TRY(OscSender osc, OscSender::open(job.tracking.osc_out));
  if (!feed->duration_s()) monitor.note(formatted("following {}; Ctrl-C ends it", feed->name()));

  ORIEL_TRY(const TrackTally tally, follow_feed(*feed, job, profile, monitor, [&](const Pose& pose) {
              osc.send_viewer(pose.found, pose.found ? std::optional(pose.centre_m()) : std::nullopt);
              return !file || (rows << format_trace_row(pose)).good();
            }));
  monitor.progress("tracking", 1);
  if (file) rows.close();
  if (rows.fail())
    return fail(Errc::io_failed, "{}: cannot be written; free some space on its disk", utf8(job.output));
  if (tally.poses == 0 && tally.absence) return std::unexpected(*tally.absence);
  if (tally.poses == 0)
    return fail(Errc::unavailable, "{}: sent nothing; check that it is on, and sends there", feed->name());

  if (tally.found == 0)
    monitor.warn(formatted("{}: no face was found; it must be lit, and face the camera", feed->name()));
  else
    monitor.note(formatted("found the viewer in {} of {} frames", tally.found, tally.poses));
  if (tally.ipd_mm && !profile.ipd_mm)
    monitor.note(formatted("the irises put the pupils {:.0f} mm apart", *tally.ipd_mm));
  return file ? file->commit() : Result<>();
}

Result<> track_file(const Path& input, const Path& output, const std::vector<std::string>& options,
                    const Monitor& monitor) {
  ORIEL_TRY(const Job job,
            with_words({.output = output, .tracking = {.input = utf8(input)}}, command::track, options));
  if (input.empty() || !job.inputs.empty()) return fail(Errc::bad_option, "give one camera or file to track");
  return record_trace(job, monitor);
}

}  // namespace oriel
