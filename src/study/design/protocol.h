#pragma once

#include "base/json.h"
#include "epipole/ar.h"
#include "epipole/study.h"

namespace epipole::study {

const std::vector<std::string>& kind_names();

/// Returns true if the kind's stimuli are footage, and its answers are a choice of two.
inline bool is_about_realism(Kind kind) {
  return kind == Kind::real_or_virtual || kind == Kind::side_by_side;
}

/// Describes one of the conditions that a study compares.
struct Condition {
  std::string name{};
  /// The depth methods, written as CueOptions::methods is.
  std::string cues{};
  /// These photos, clips or cameras show the real thing. There is one for each viewpoint.
  std::vector<std::string> real{};
  /// These show the virtual thing from each viewpoint. They are finished footage, or else the
  /// footage for `composite`.
  std::vector<std::string> virtual_views{};
  std::optional<ar::CompositeJob> composite{};
  /// The value that a simulation assumes: the errors' deviation, the mean rating, the chance of
  /// "real", or the threshold.
  std::optional<double> expected{};
};

/// Describes a run of trials with one question. Only studies of ratings have more than one block.
struct Block {
  std::string name{};
  std::string question{};
  std::string task{};
  /// The built-in scene is "objects" or "shapes". It is empty if the scene has `inputs`.
  std::string built_in{};
  SceneOptions scene{};
};

/// Says how the levels of forced choices are chosen. A level is a difference of depth, in the units
/// of Protocol::range.
struct Levels {
  /// If there are any of these, they take turns, and there is no staircase.
  std::vector<double> constant{};
  double start = 0;
  /// A staircase multiplies its level by `step` after a wrong answer, and divides it after `down`
  /// right ones in a row.
  double step = 1;
  int down = 1;
};

/// Describes a whole study: its stimuli, its conditions and how they are shown.
struct Protocol {
  std::string name{};
  Kind kind = Kind::depth;
  std::string instructions{};
  std::uint32_t seed = 0;
  int repetitions = 1;
  int practice = 0;
  std::vector<Block> blocks{};
  std::vector<Condition> conditions{};
  /// The examples are shown first, and the participant is told what they are.
  std::vector<Condition> examples{};

  /// A display with two views gets the cone of two eyes at the viewing distance.
  Display display{};
  RendererKind renderer = RendererKind::cpu;
  /// These two are in metres.
  double screen_width = 0;
  double viewing_distance = 0;
  /// The frame rate is both the budget of the cues and the pace of motion.
  double fps = 0;

  /// The slider's upper end.
  double range = 0;
  /// The cues of the reference scene, whose rating is half of the range.
  std::string reference{};
  Levels levels{};
  /// These are the seconds for which each viewpoint or forced choice is shown, and those of the
  /// black after it. A forced choice with 0 seconds stays until it is answered.
  double seconds = 0;
  double blank = 0;
  /// This is true if new footage is taken for each trial.
  bool is_live = false;
  /// Says how far simulated participants differ, as a fraction of the spread of one's answers.
  double spread = 0;

  /// The fields that the protocol was read from. They tell whether it has changed.
  Json fields{};

  /// Returns the footage, cameras, models and other files that the protocol names.
  [[nodiscard]] std::vector<std::string> files() const;
};

/// Reads a protocol, and checks all of it but its files. Throws OptionError for a bad name or
/// setting, and Error for a bad file.
Protocol read_protocol(const ProtocolOptions& options);

/// Throws Error, naming all the protocol's files that are not there.
void check_files(const Protocol& protocol);

}  // namespace epipole::study
