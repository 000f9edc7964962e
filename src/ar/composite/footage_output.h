#pragma once

#include "ar/capture/footage.h"
#include "io/video/video_writer.h"
#include "jobs/outputs/output_names.h"

namespace epipole::ar {

/// Where finished footage goes. See CompositeJob::output.
class FootageOutput {
 public:
  /// `footage` and `outputs` must outlive it. Throws OptionError.
  FootageOutput(std::string name, const Footage& footage, std::optional<int> frames,
                Outputs& outputs);

  /// Call it once all inputs are read. Throws as Outputs::claim() does.
  void claim();

  /// The frame is due so many seconds in. Those of a live camera are repeated or left out to keep
  /// time.
  void write(const Image& frame, double seconds);
  /// Returns the files.
  std::vector<std::string> finish();

 private:
  const Footage& footage_;
  Outputs& outputs_;
  std::string name_;
  bool is_default_;
  std::optional<double> max_seconds_;
  std::optional<OutputNames> pictures_;
  std::optional<VideoWriter> video_;
  std::vector<std::string> written_;
  std::size_t count_ = 0;
};

}  // namespace epipole::ar
