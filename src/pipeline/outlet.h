#pragma once

#include <future>

#include "base/rect.h"
#include "pipeline/output_names.h"
#include "pipeline/pieces.h"

namespace epipole {

/// The bands in which a job of one frame draws its picture, or none if it draws that whole.
std::vector<Rect> bands_of(const RenderJob& job, const OutputNames& names);

/// Where a job's frames or bands go. One is encoded and written while the next is drawn. All its
/// functions throw Error, also for what went wrong with an earlier one.
class Outlet {
 public:
  /// `count` is that of all shards, or 0 if it is not known. The first two must outlive it.
  Outlet(const RenderJob& job, const OutputNames& names, std::size_t count, bool has_bands);
  ~Outlet();
  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;

  /// Whether an earlier run has left it whole.
  [[nodiscard]] bool has(std::size_t index) const;
  /// Throws unless that one looks like these.
  void check(std::size_t index, const std::vector<Image>& pictures) const;

  /// Whether a shard should draw the one that all shards draw, by which join() tells jobs apart.
  [[nodiscard]] bool wants_sample(std::size_t index) const {
    return keeps_pieces_ && job_.shard.count > 1 && job_.options.cues.fps == 0 &&
           index == (has_bands_ ? count_ / 2 : 0);
  }
  void leave_sample(const Image& sample) const;

  /// Each takes one in its turn: a new one, or one that it has.
  void put(std::size_t index, const std::vector<Image>& pictures);
  void keep(std::size_t index);

  /// Waits for the last. If the job `is_complete`, it makes one file of any pieces. Fills the
  /// report's outputs and pieces.
  void finish(bool is_complete, RenderReport& report);

 private:
  [[nodiscard]] std::vector<std::string> files_of(std::size_t index) const;
  void write(std::size_t index, const std::vector<Image>& pictures);
  void feed_video(const Image& frame);
  void list(std::size_t index);
  void wait();

  const RenderJob& job_;
  const OutputNames& names_;
  std::size_t count_;
  bool has_bands_;
  /// Of a video or of bands. A host's frames and a wiggle's views are not kept as files.
  Pieces pieces_;
  bool keeps_pieces_;
  std::unique_ptr<VideoWriter> video_;
  std::vector<std::string> outputs_;
  std::vector<Image> copies_;
  std::future<void> writing_;
};

}  // namespace epipole
