#pragma once

#include "ar/capture/footage.h"
#include "io/video/video_writer.h"
#include "jobs/outputs/output_names.h"

namespace epipole::ar {

/// Writes finished footage as pictures or as a video. See CompositeJob::output.
class FootageOutput {
 public:
  /// `footage` and `outputs` must outlive it. Throws OptionError.
  FootageOutput(std::string name, const Footage& footage, std::optional<int> frames,
                Outputs& outputs, Naming naming = Naming::typed);

  /// Call it once all inputs are read. Throws as Outputs::claim() does.
  void claim();

  /// Writes a frame that is due `seconds` into the footage. A live camera's frames are repeated or
  /// left out to keep time.
  void write(const Image& frame, double seconds);
  /// Finishes writing, and returns the names of the files.
  std::vector<std::string> finish();

 private:
  const Footage& footage_;
  Outputs& outputs_;
  std::string name_;
  bool is_default_;
  Naming naming_;
  std::optional<double> max_seconds_;
  std::optional<OutputNames> pictures_;
  std::optional<VideoWriter> video_;
  std::vector<std::string> written_;
  std::size_t count_ = 0;
};

}  // namespace epipole::ar
