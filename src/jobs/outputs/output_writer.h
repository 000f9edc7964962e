#pragma once

#include <future>

#include "base/rect.h"
#include "io/image/linear_picture.h"
#include "jobs/outputs/output_names.h"
#include "jobs/outputs/pieces.h"

namespace epipole {

/// The bands in which a job of one frame draws its picture, or none if it draws that whole.
std::vector<Rect> bands_of(const RenderJob& job, const OutputNames& names);

/// Where a job's frames or bands go. One is encoded and written while the next is drawn. All its
/// functions throw Error, also for what went wrong with an earlier one.
class OutputWriter {
 public:
  /// `count` is that of all shards, or 0 if it is not known. `job_id` is asked for only if the
  /// work can be resumed. The names must have been claimed, and the first three must outlive it.
  OutputWriter(const RenderJob& job, const OutputNames& names, Outputs& outputs, std::size_t count,
               bool has_bands, const std::function<std::string()>& job_id = {},
               const Warn& warn = {});
  ~OutputWriter();
  OutputWriter(const OutputWriter&) = delete;
  OutputWriter& operator=(const OutputWriter&) = delete;

  /// For each frame or band, whether an earlier run of this job has left it whole. Throws if there
  /// are only another job's frames, as going on would replace them all.
  [[nodiscard]] std::vector<bool> finished(const Warn& warn) const;

  /// Each takes one in its turn: a new one, or one that it has.
  void put(std::size_t index, const std::vector<Image>& pictures);
  void put(std::size_t index, const std::vector<LinearPicture>& pictures);
  void keep(std::size_t index);

  /// Waits for the last. If the job `is_complete`, it makes one file of any pieces. Fills the
  /// report's outputs and pieces.
  void finish(bool is_complete, RenderReport& report);

 private:
  [[nodiscard]] std::vector<std::string> files_of(std::size_t index) const;
  void warn_of_other_frames(const Warn& warn) const;
  void write(std::size_t index, const std::vector<Image>& pictures);
  void feed_video(const Image& frame);
  void list(std::size_t index);
  void wait();

  const RenderJob& job_;
  const OutputNames& names_;
  Outputs& outputs_;
  std::size_t count_;
  bool has_bands_;
  PieceFormat format_;
  /// Of a video or of bands. A host's frames and a wiggle's views are not kept as files.
  std::optional<Pieces> pieces_;
  std::unique_ptr<VideoWriter> video_;
  std::vector<std::string> written_;
  std::vector<Image> copies_;
  std::future<void> writing_;
};

}  // namespace epipole
