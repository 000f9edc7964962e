#include "jobs/outputs/output_writer.h"

#include "base/fail.h"
#include "base/parallel.h"
#include "display/display_model.h"
#include "epipole/image_file.h"
#include "io/hologram_page.h"
#include "io/image/codecs.h"
#include "io/image/png_rows.h"
#include "io/provenance.h"
#include "jobs/inputs/input_source.h"
#include "platform/file.h"

namespace epipole {
namespace {

VideoLayout layout_of(const DisplayModel& display) {
  VideoLayout layout{.is_exact = display.needs_exact_pixels(), .needs_hevc = display.needs_hevc};
  const auto* tiles = std::get_if<TilePacking>(&display.packing);
  layout.has_tiles = display.picture_size != display.view_size && !display.region;
  if (tiles == nullptr || tiles->corners.size() != 2 || !display.first_person || display.region)
    return layout;
  const glm::ivec2 step = tiles->corners[1] - tiles->corners[0];
  layout.stereo = step.x > 0   ? "left_right"
                  : step.x < 0 ? "right_left"
                  : step.y > 0 ? "top_bottom"
                               : "bottom_top";
  // The half layouts squeeze each eye's view, which a player must undo.
  layout.pixel_aspect = display.aspect * display.view_size.y / display.view_size.x;
  return layout;
}

}  // namespace

std::vector<Rect> bands_of(const RenderJob& job, const OutputNames& names) {
  const Rect whole = job.display.model().drawn_part();
  if (job.frames > 1 || job.all_frames || job.fits_frames || job.display.picture_count() > 1 ||
      names.is_video() || names.is_linear() || job.on_pictures)
    return {};
  const bool is_png = !names.writes() || image_format_of(names.name(0, 0)) == ImageFormat::png;
  if (job.shard.count == 1 && (whole.area() <= max_unbanded_pixels || !is_png)) return {};
  // The bands do not depend on the number of shards, so that any run can finish another's work.
  constexpr int max_band_pixels = 24'000'000;
  const int rows =
      std::clamp((whole.size().y + 15) / 16, 1, std::max(max_band_pixels / whole.size().x, 1));
  std::vector<Rect> bands;
  for (int y = whole.low.y; y < whole.high.y; y += rows)
    bands.push_back({{whole.low.x, y}, {whole.high.x, std::min(y + rows, whole.high.y)}});
  return bands;
}

OutputWriter::OutputWriter(const RenderJob& job, const OutputNames& names, Outputs& outputs,
                           std::size_t count, bool has_bands,
                           const std::function<std::string()>& job_id, const Warn& warn)
    : job_(job),
      names_(names),
      outputs_(outputs),
      count_(count),
      has_bands_(has_bands),
      format_{
          .count = job.display.picture_count() > 1 ? 2 * job.display.picture_count() - 2 : count,
          .size = job.display.picture_size(),
          .frame_rate = names.is_video() ? job.frame_rate : 0,
          .layout = layout_of(job.display.model()),
          .has_alpha = job.options.background.a == 0,
          .pixels_in_metre = job.display.model().pixels_in_metre} {
  const bool has_several =
      count > 1 || (job.display.picture_count() > 1 && !names.is_video() && !names.is_page());
  const bool can_resume =
      job_id && names.writes() && (has_bands || (has_several && !has_host(job.scene)));
  const bool keeps_pieces = can_resume && (has_bands || names.is_video());
  if (can_resume) format_.job_id = job_id();
  format_.naming = names.naming();
  // The sound would be out of step with a clip that does not play once from its start.
  if (names.is_video() && count > 1 && !job.scene.time && !job.loop && clip_of(job.scene))
    format_.sound_file = std::filesystem::absolute(job.scene.inputs[0]);
  if (can_resume && !keeps_pieces) warn_of_other_frames(warn);
  // ffmpeg starts first, so that its absence is known before any work.
  if (names.is_video() && (job.shard.count == 1 || !keeps_pieces))
    video_ = format_.open_video(names.name(0, 0));
  if (keeps_pieces) pieces_.emplace(names.name(0, 0), format_).warn_of_other_jobs(warn);
}

OutputWriter::~OutputWriter() {
  if (writing_.valid()) writing_.wait();
}

std::vector<std::string> OutputWriter::files_of(std::size_t index) const {
  if (pieces_) return {pieces_->file(index)};
  if (names_.is_page()) return {names_.name(index, 0)};
  std::vector<std::string> files;
  for (int i = 0; names_.writes() && !names_.is_video() && i < job_.display.picture_count(); ++i)
    files.push_back(names_.name(index, i));
  return files;
}

// Another program would take the files of one pattern for one sequence.
void OutputWriter::warn_of_other_frames(const Warn& warn) const {
  const auto is_other = [&](const std::string& file) {
    return job_id_of(file).value_or(format_.job_id) != format_.job_id && is_own_file(file);
  };
  const int pictures = job_.display.picture_count();
  std::vector<std::string> left;
  if (names_.is_numbered()) left.push_back(names_.name(count_, 0));
  if (pictures > 1) left.push_back(names_.name(0, pictures));
  for (const std::string& file : left) {
    if (is_other(file))
      report(warn,
             "{} and any after it are left from another job; remove them before you use the set",
             file);
  }
  for (std::size_t index = 0; index < count_ && job_.shard.count > 1; ++index) {
    const bool is_mine = static_cast<int>(index % job_.shard.count) == job_.shard.index - 1;
    if (is_mine || !is_other(names_.name(index, 0))) continue;
    report(warn, "{} is another job's, and stays until the other shards of this job replace it",
           names_.name(index, 0));
    return;
  }
}

std::vector<bool> OutputWriter::finished(const Warn& warn) const {
  std::vector<bool> whole(count_);
  if (format_.job_id.empty()) return whole;
  bool has_begun = false;
  std::string other;
  for (std::size_t index = 0; index < count_; ++index) {
    whole[index] = true;
    for (const std::string& file : files_of(index)) {
      const std::optional<std::string> id = job_id_of(file);
      const bool is_ours = id == format_.job_id && is_own_file(file);
      has_begun |= is_ours;
      if (!is_ours) whole[index] = false;
      if (!is_ours && id && other.empty()) other = file;
    }
  }
  if (!has_begun && !other.empty() && !job_.force)
    fail(
        "{} was drawn from other inputs or options, or by another version, so the job cannot go "
        "on; "
        "leave out --resume to draw all anew",
        other);
  if (!other.empty()) report(warn, "{} and any other frame of another job are drawn anew", other);
  return whole;
}

void OutputWriter::feed_video(const Image& frame) {
  try {
    video_->write(frame);
  } catch (const Error& error) {
    if (!pieces_) throw;
    fail("{}; the finished frames are kept in {} for --resume", error.what(), pieces_->folder());
  }
}

void OutputWriter::write(std::size_t index, const std::vector<Image>& pictures) {
  const std::vector<std::string> files = files_of(index);
  if (names_.is_page()) {
    return write_sealed(files[0], hologram_page(one_line(stem_of(job_.scene)), pictures,
                                                job_.display.model().aspect));
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (has_bands_) {
      write_sealed(files[i],
                   with_job_id(encode_png_file(pictures[i], format_.has_alpha), format_.job_id));
    } else {
      write_image(files[i], pictures[i], format_.pixels_in_metre, format_.job_id);
    }
  }
  if (!video_) return;
  // Separate views play back and forth.
  for (const Image& picture : pictures) feed_video(picture);
  for (std::size_t i = pictures.size() - 1; i > 1; --i) feed_video(pictures[i - 1]);
}

void OutputWriter::wait() {
  if (writing_.valid()) writing_.get();
}

void OutputWriter::list(std::size_t index) {
  if (pieces_ || (!written_.empty() && !names_.is_numbered()) || written_.size() >= 1'000'000)
    return;
  std::ranges::move(files_of(index), std::back_inserter(written_));
}

void OutputWriter::put(std::size_t index, const std::vector<Image>& pictures) {
  if (!names_.writes()) return;
  wait();
  // A long job gives the user time to put a file in its way.
  if (pieces_) {
    outputs_.claim(pieces_->file(index), Naming::derived);
  } else if (!video_) {
    names_.claim_frame(outputs_, index);
  }
  list(index);
  if (index + 1 == count_) return write(index, pictures);
  copies_ = pictures;
  writing_ = std::async(std::launch::async, [this, index] { write(index, copies_); });
}

void OutputWriter::put(std::size_t index, const std::vector<LinearPicture>& pictures) {
  names_.claim_frame(outputs_, index);
  list(index);
  const std::vector<std::string> files = files_of(index);
  parallel_for(files.size(),
               [&](std::size_t i) { write_exr(files[i], pictures[i], format_.job_id); });
}

void OutputWriter::keep(std::size_t index) {
  list(index);
  if (!video_) return;
  wait();
  writing_ = std::async(std::launch::async,
                        [this, index] { feed_video(read_image(pieces_->file(index))); });
}

void OutputWriter::finish(bool is_complete, RenderReport& report) {
  wait();
  report.outputs = std::move(written_);
  if (!pieces_ && !video_) return;
  if (pieces_ && (!is_complete || job_.shard.count > 1)) {
    report.pieces = pieces_->folder();
    return;
  }
  if (report.frame_count + report.skipped == 0) return;
  names_.claim_frame(outputs_, 0);
  video_ ? video_->finish() : pieces_->join();
  if (pieces_) pieces_->remove();
  report.outputs = {names_.name(0, 0)};
}

}  // namespace epipole
