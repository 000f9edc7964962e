#pragma once

#include "ar/capture/footage.h"
#include "study/run/stimulus.h"

namespace epipole::study {

/// Shows photos or clips, one or two abreast. A clip begins again at its end, or after `seconds`.
class FootageStimulus : public Stimulus {
 public:
  /// Each viewpoint lists its files from left to right. Up, Down and Space go through viewpoints.
  FootageStimulus(std::vector<std::vector<std::string>> viewpoints, double seconds);

  void take(const viewer::Input& event, glm::dvec2 place) override;
  void play(StimulusScreen& screen) override;
  [[nodiscard]] int dropped_frames() const override { return dropped_; }

 private:
  void open();
  bool read();
  /// Returns the time of the next frame, which may be infinity.
  [[nodiscard]] double next_change() const;

  std::vector<std::vector<std::string>> viewpoints_;
  double seconds_;
  std::size_t viewpoint_ = 0;
  std::vector<std::unique_ptr<ar::Footage>> clips_;
  std::vector<Image> frames_;
  /// These say when the clips began, if they have, and the number of the frame that they are at.
  std::optional<double> start_;
  int frame_ = 0;
  int dropped_ = 0;
};

}  // namespace epipole::study
