#include "pipeline/outlet.h"

#include "base/fail.h"
#include "base/file.h"
#include "display/display_model.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/png_bands.h"
#include "pipeline/source.h"

namespace epipole {
namespace {

VideoLayout layout_of(const DisplayModel& display) {
  VideoLayout layout{.is_exact = display.needs_exact_pixels()};
  const auto* tiles = std::get_if<TilePacking>(&display.packing);
  layout.has_tiles = display.picture_size != display.view_size && !display.region;
  if (tiles == nullptr || tiles->corners.size() != 2 || !display.first_person || display.region)
    return layout;
  const glm::ivec2 step = tiles->corners[1] - tiles->corners[0];
  layout.stereo = step.x > 0   ? "left_right"
                  : step.x < 0 ? "right_left"
                  : step.y > 0 ? "top_bottom"
                               : "bottom_top";
  return layout;
}

}  // namespace

std::vector<Rect> bands_of(const RenderJob& job, const OutputNames& names) {
  const Rect whole = job.display.model().drawn_part();
  if (job.frames > 1 || job.all_frames || job.fits_frames || job.display.picture_count() > 1 ||
      names.is_video() || job.on_pictures)
    return {};
  const bool is_png = !names.writes() || image_format_of(names.name(0, 0)) == ImageFormat::png;
  if (job.shard.count == 1 && (whole.area() <= most_unbanded_pixels || !is_png)) return {};
  // They do not depend on the number of shards, so that any run can finish another's work.
  const int rows =
      std::clamp((whole.size().y + 15) / 16, 1, std::max(24'000'000 / whole.size().x, 1));
  std::vector<Rect> bands;
  for (int y = whole.low.y; y < whole.high.y; y += rows)
    bands.push_back({{whole.low.x, y}, {whole.high.x, std::min(y + rows, whole.high.y)}});
  return bands;
}

Outlet::Outlet(const RenderJob& job, const OutputNames& names, std::size_t count, bool has_bands)
    : job_(job),
      names_(names),
      count_(count),
      has_bands_(has_bands),
      pieces_{names.name(0, 0),
              count,
              job.display.picture_size(),
              names.is_video() ? job.frame_rate : 0,
              layout_of(job.display.model()),
              job.options.background.a == 0,
              job.display.model().pixels_in_metre},
      keeps_pieces_(names.writes() &&
                    (has_bands || (names.is_video() && count > 1 && !has_host(job.scene)))) {
  if (job.display.picture_count() > 1) pieces_.count = 2 * job.display.picture_count() - 2;
  // ffmpeg starts first, so that its absence is known before any work.
  if (names.is_video() && (job.shard.count == 1 || !keeps_pieces_)) video_ = pieces_.open_video();
  if (keeps_pieces_) pieces_.begin();
}

Outlet::~Outlet() {
  if (writing_.valid()) writing_.wait();
}

std::vector<std::string> Outlet::files_of(std::size_t index) const {
  if (keeps_pieces_) return {pieces_.file(index)};
  std::vector<std::string> files;
  for (int i = 0; names_.writes() && !names_.is_video() && i < job_.display.picture_count(); ++i)
    files.push_back(names_.name(index, i));
  return files;
}

bool Outlet::has(std::size_t index) const {
  const std::vector<std::string> files = files_of(index);
  return !files.empty() && std::ranges::all_of(files, is_whole_picture);
}

void Outlet::check(std::size_t index, const std::vector<Image>& pictures) const {
  const std::size_t middle = pictures.size() / 2;
  const std::string file = files_of(index)[middle];
  const bool is_jpeg = image_format_of(file) == ImageFormat::jpeg;
  if (look_alike(read_image(file),
                 is_jpeg ? decode_image(encode_jpeg(pictures[middle])) : pictures[middle]))
    return;
  fail(
      "{} was drawn from other inputs or options, so the job cannot go on; leave out --resume to "
      "draw all anew",
      file);
}

void Outlet::leave_sample(const Image& sample) const {
  write_image(pieces_.sample_file(job_.shard.index, job_.shard.count), sample);
}

void Outlet::feed_video(const Image& frame) {
  try {
    video_->write(frame);
  } catch (const Error& error) {
    if (!keeps_pieces_) throw;
    fail("{}; the finished frames are kept in {} for --resume", error.what(), pieces_.folder());
  }
}

void Outlet::write(std::size_t index, const std::vector<Image>& pictures) {
  const std::vector<std::string> files = files_of(index);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (has_bands_) {
      within(files[i],
             [&] { write_file(files[i], encode_png_file(pictures[i], pieces_.has_alpha)); });
    } else {
      write_image(files[i], pictures[i], pieces_.pixels_in_metre);
    }
  }
  if (!video_) return;
  // Separate views play back and forth.
  for (const Image& picture : pictures) feed_video(picture);
  for (std::size_t i = pictures.size() - 1; i > 1; --i) feed_video(pictures[i - 1]);
}

void Outlet::wait() {
  if (writing_.valid()) writing_.get();
}

void Outlet::list(std::size_t index) {
  if (keeps_pieces_ || (!outputs_.empty() && !names_.is_numbered()) || outputs_.size() >= 1'000'000)
    return;
  std::ranges::move(files_of(index), std::back_inserter(outputs_));
}

void Outlet::put(std::size_t index, const std::vector<Image>& pictures) {
  if (!names_.writes()) return;
  wait();
  list(index);
  if (index + 1 == count_) return write(index, pictures);
  copies_ = pictures;
  writing_ = std::async(std::launch::async, [this, index] { write(index, copies_); });
}

void Outlet::keep(std::size_t index) {
  list(index);
  if (!video_) return;
  wait();
  writing_ = std::async(std::launch::async,
                        [this, index] { feed_video(read_image(pieces_.file(index))); });
}

void Outlet::finish(bool is_complete, RenderReport& report) {
  wait();
  report.outputs = std::move(outputs_);
  if (!keeps_pieces_ && !video_) return;
  if (keeps_pieces_ && (!is_complete || job_.shard.count > 1)) {
    report.pieces = pieces_.folder();
    return;
  }
  if (report.frame_count + report.skipped == 0) return;
  video_ ? video_->finish() : pieces_.join();
  if (keeps_pieces_) pieces_.remove();
  report.outputs = {pieces_.output};
}

}  // namespace epipole
