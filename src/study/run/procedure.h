#pragma once

#include "study/design/results_file.h"
#include "study/run/frozen.h"
#include "study/run/trial_window.h"

namespace epipole::study {

/// Runs the trials of one kind of protocol. Making one checks and freezes all their stimuli.
class Procedure {
 public:
  /// Refers to what a procedure works with. All of these must outlive it.
  struct Setting {
    const Protocol& protocol;
    TrialWindow& trial_window;
    Frozen& frozen;
    /// Sends a line to the experimenter.
    const Warn& tell;
    const Warn& warn;
  };

  Procedure() = default;
  virtual ~Procedure() = default;
  Procedure(const Procedure&) = delete;
  Procedure& operator=(const Procedure&) = delete;

  /// Shows what goes before a block's trials: examples, or a reference.
  virtual void introduce(std::size_t block) = 0;
  /// Runs one trial. `label` tells the participant how far they have got.
  virtual Response ask(const Trial& trial, const std::string& label) = 0;
};

/// The first procedure serves the kinds whose scenes are drawn, and the second those with footage.
std::unique_ptr<Procedure> make_scene_procedure(const Procedure::Setting& setting);
std::unique_ptr<Procedure> make_footage_procedure(const Procedure::Setting& setting);

}  // namespace epipole::study
