#pragma once

#include <future>

#include "base/rect.h"
#include "io/image/linear_picture.h"
#include "jobs/outputs/output_names.h"
#include "jobs/outputs/pieces.h"

namespace epipole {

/// Returns the bands in which a job of one frame draws its picture, or none if it draws it whole.
std::vector<Rect> bands_of(const RenderJob& job, const OutputNames& names);

/// Writes a job's frames or bands. One is encoded and written while the next is drawn. All its
/// functions throw Error, which may be for a failure to write an earlier frame or band.
class OutputWriter {
 public:
  /// `count` is the number of frames or bands of all shards, or 0 if it is not known. `job_id` is
  /// called only if the work can be resumed. The names must have been claimed, and the first three
  /// arguments must outlive the writer.
  OutputWriter(const RenderJob& job, const OutputNames& names, Outputs& outputs, std::size_t count,
               bool has_bands, const std::function<std::string()>& job_id = {},
               const Warn& warn = {});
  ~OutputWriter();
  OutputWriter(const OutputWriter&) = delete;
  OutputWriter& operator=(const OutputWriter&) = delete;

  /// Says for each frame or band whether an earlier run of this job has left it whole. Throws if
  /// there are only another job's frames, as going on would replace them all.
  [[nodiscard]] std::vector<bool> finished(const Warn& warn) const;

  /// Call one of these for each frame or band, in order. put() writes a new one, and keep() uses
  /// the one that an earlier run has left.
  void put(std::size_t index, const std::vector<Image>& pictures);
  void put(std::size_t index, const std::vector<LinearPicture>& pictures);
  void keep(std::size_t index);

  /// Waits for the last write. If the job `is_complete`, it joins any pieces into one file. Fills
  /// in the report's outputs and pieces.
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
  /// Videos and bands are kept as pieces, but a host's frames and a wiggle's views are not.
  std::optional<Pieces> pieces_;
  std::unique_ptr<VideoWriter> video_;
  std::vector<std::string> written_;
  std::vector<Image> copies_;
  std::future<void> writing_;
};

}  // namespace epipole
