#pragma once

#include "study/design/results_file.h"
#include "study/run/frozen.h"
#include "study/run/trial_window.h"

namespace epipole::study {

/// How the trials of one kind of protocol go. Making one checks and freezes all their stimuli.
class Procedure {
 public:
  /// All outlive the procedure.
  struct Setting {
    const Protocol& protocol;
    TrialWindow& trial_window;
    Frozen& frozen;
    /// Tells the experimenter.
    const Warn& tell;
    const Warn& warn;
  };

  Procedure() = default;
  virtual ~Procedure() = default;
  Procedure(const Procedure&) = delete;
  Procedure& operator=(const Procedure&) = delete;

  /// Shows what goes before a block's trials: examples, or a reference.
  virtual void introduce(std::size_t block) = 0;
  /// `label` says how far the participant is.
  virtual Response ask(const Trial& trial, const std::string& label) = 0;
};

/// For depths and ratings, and for the other two kinds.
std::unique_ptr<Procedure> make_scene_procedure(const Procedure::Setting& setting);
std::unique_ptr<Procedure> make_footage_procedure(const Procedure::Setting& setting);

}  // namespace epipole::study
