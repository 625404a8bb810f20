#include "io/video/media_file.hpp"

#include "io/input_file.hpp"

namespace oriel {
namespace {

/// libav tells a format by the content, and some of its formats are lists of other files.
constexpr const char* self_contained_formats =
    "mov,matroska,avi,mxf,mpegts,mpeg,asf,flv,ogg,nut,dv,ivf,rm,wtv,yuv4mpegpipe,"
    "h264,hevc,obu,m4v,mpegvideo,mjpeg,gif,apng,image2,png_pipe,jpeg_pipe,webp_pipe,bmp_pipe,tiff_pipe,"
    "wav,w64,aiff,caf,au,mp3,aac,loas,flac,ac3,eac3,dts,dtshd,truehd,amr,ape,wv,tta,tak,mpc,mpc8,dsf,iff";

}  // namespace

Result<libav::Demuxer> open_media_file(const Path& file, std::string_view what) {
  ORIEL_CHECK(read_bytes(file, 1));
  libav::silence();
  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "format_whitelist", self_contained_formats, 0);
  // The name must not be taken for an address or a pattern.
  av_dict_set(&settings, "protocol_whitelist", "file", 0);
  av_dict_set(&settings, "pattern_type", "none", 0);
  libav::Demuxer demuxer;
  int status = avformat_open_input(std::out_ptr(demuxer), ("file:" + utf8(file)).c_str(), nullptr, &settings);
  av_dict_free(&settings);
  if (status == AVERROR(EINVAL))
    return fail(Errc::bad_file,
                "{}: is a playlist, or not {} in a format that Oriel reads; give the media file itself",
                utf8(file), what);
  if (status >= 0) status = avformat_find_stream_info(demuxer.get(), nullptr);
  if (status < 0)
    return fail(Errc::bad_file, "{}: is damaged or not {} ({}); copy or export it again", utf8(file), what,
                libav::describe(status));
  return demuxer;
}

}  // namespace oriel
