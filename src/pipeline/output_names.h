#pragma once

#include "epipole/job.h"

namespace epipole {

/// What a picture of the scene is called, without a suffix or an extension.
std::string stem_of(const SceneOptions& scene);

/// The files of a job. See RenderJob::output.
class OutputNames {
 public:
  /// Throws OptionError for a name that cannot hold the job, and Error for a missing folder.
  explicit OutputNames(const RenderJob& job);

  [[nodiscard]] bool writes() const { return !extension_.empty(); }
  [[nodiscard]] bool is_numbered() const { return frame_digits_ >= 0; }
  [[nodiscard]] std::string name(std::size_t frame, int picture) const;

 private:
  void parse(std::string_view pattern);

  std::string before_;
  /// The least digits of the frame's number, or -1 if there is none.
  int frame_digits_ = -1;
  std::string after_;
  int pictures_;
  std::string extension_;
};

/// For a job whose user named no count: a turn of 36, all of a recording if the output can hold
/// them, or else one.
void choose_frames(RenderJob& job);

}  // namespace epipole
