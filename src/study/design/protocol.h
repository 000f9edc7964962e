#pragma once

#include "base/json.h"
#include "epipole/ar.h"
#include "epipole/study.h"

namespace epipole::study {

const std::vector<std::string>& kind_names();

/// Whether its stimuli are footage, and its answers a choice of two.
inline bool is_about_realism(Kind kind) { return kind >= Kind::real_or_virtual; }

struct Condition {
  std::string name{};
  /// As CueOptions::methods.
  std::string cues{};
  /// Photos, clips or cameras that show the real thing: one for each viewpoint.
  std::vector<std::string> real{};
  /// The same for the virtual one: finished, or else the footage for `composite`.
  std::vector<std::string> virtual_views{};
  std::optional<ar::CompositeJob> composite{};
  /// What a simulation assumes: the errors' deviation, the mean rating, or the chance of "real".
  std::optional<double> expected{};
};

/// A run of trials with one question. Only ratings have more than one.
struct Block {
  std::string name{};
  std::string question{};
  std::string task{};
  /// "objects", "shapes", or with `inputs` none.
  std::string built_in{};
  SceneOptions scene{};
};

struct Protocol {
  std::string name{};
  Kind kind = Kind::depth;
  std::string instructions{};
  std::uint32_t seed = 0;
  int repetitions = 1;
  int practice = 0;
  std::vector<Block> blocks{};
  std::vector<Condition> conditions{};
  /// Shown first, with what they are.
  std::vector<Condition> examples{};

  /// With the cone of two eyes at the viewing distance, if it has two views.
  Display display{};
  RendererKind renderer = RendererKind::cpu;
  /// Metres.
  double screen_width = 0;
  double viewing_distance = 0;
  /// The budget of the cues, and the pace of motion.
  double fps = 0;

  /// The slider's upper end.
  double range = 0;
  /// The cues of the scene that is rated half of the range.
  std::string reference{};
  /// Of each viewpoint, and of the black after it.
  double seconds = 0;
  double blank = 0;
  /// Whether footage is taken anew for each trial.
  bool is_live = false;
  /// How far simulated participants differ, as a part of the spread of one's answers.
  double spread = 0;

  /// All that it was read from, to tell whether it has changed.
  Json fields{};

  /// Of the footage that it names, with models and other files; cameras too.
  [[nodiscard]] std::vector<std::string> files() const;
};

/// Checks all but its files. Throws OptionError for a bad name or setting, and Error for a bad
/// file.
Protocol read_protocol(const ProtocolOptions& options);

/// Throws Error, naming all the protocol's files that are not there.
void check_files(const Protocol& protocol);

}  // namespace epipole::study
