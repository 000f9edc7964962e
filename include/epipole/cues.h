#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace epipole {

/// Weights from 0 to 1, by task: positions, reaching, shape, paths, points, up, presence.
using TaskWeights = std::map<std::string, double>;

/// Which depth methods to draw, or how to choose them. Faults in these throw OptionError.
struct CueOptions {
  /// Parted by commas. It may begin with a way to choose: auto, none, all, random or
  /// random-within-budget. Then `fog` adds a method, `fog=0.5` sets its strength, `gooch@0+2` holds
  /// it to some objects, and `-perspective` takes one out.
  std::string methods = "auto";
  /// If empty: paths for lines, points for points, shape for one object, and positions for several.
  TaskWeights tasks{};
  /// The frames a second that the choice must keep. With 0 nothing is timed, and it is repeatable.
  double fps = 0;
  /// "default", "thesis" or an FCL file.
  std::string rules = "default";
  /// A JSON file that changes fields of data/methods.json, or empty.
  std::string method_table{};
  /// Metres from the viewer to the nearest and the farthest thing, in place of the display's own.
  std::optional<glm::dvec2> distances{};
  std::uint32_t seed = 0;  ///< For the random choices.
  /// The frames in one cycle of rocking; under 2 for a still.
  int motion_frames = 0;
  /// Whether a user will steer the picture, so that mouse motion and face tracking may be chosen.
  bool interactive = false;
  /// Makes perspective, textures and multi-view choices like the rest. Otherwise they are on.
  bool choose_basics = false;

  bool operator==(const CueOptions&) const = default;
};

struct FiredRule {
  std::string text;
  double degree = 0;
};

struct CueAdvice {
  std::string name;
  /// All from 0 to 1.
  double priority = 0;
  double suitability = 1;
  std::vector<FiredRule> rules{};
};

enum class Verdict : std::uint8_t {
  basic,      ///< On unless it is taken out.
  requested,  ///< Named, or picked by `all` or at random.
  chosen,
  helper,  ///< Needed by another that is taken.
  // The rest are left out.
  not_requested,
  unsuitable,
  unprofitable,
  redundant,  ///< Another that is taken does its job.
  too_costly,
};

struct MethodAdvice {
  std::string name;
  Verdict verdict = Verdict::not_requested;
  std::string reason{};
  double profit = 0;
  /// Milliseconds a frame, if it was measured.
  std::optional<double> cost{};
  double strength = 1;
  /// The objects that it acts on, or empty for all.
  std::vector<std::size_t> objects{};

  [[nodiscard]] bool taken() const { return verdict <= Verdict::helper; }
};

/// The milliseconds that a frame may take, and was measured to take.
struct PlannedTimes {
  double target = 0;
  /// Without and with the chosen methods.
  double bare = 0;
  double planned = 0;
  int passes = 0;
};

/// A plan, and the reasons for it.
struct Advice {
  TaskWeights tasks{};
  glm::dvec2 distances{0};
  /// Draws whose boxes touch make one object. They are numbered in the order of drawing.
  std::size_t objects = 0;
  /// Metres, if reference objects are drawn.
  std::optional<double> reference_height{};
  std::vector<CueAdvice> cues{};
  std::vector<MethodAdvice> methods{};
  std::optional<PlannedTimes> budget{};

  [[nodiscard]] std::vector<std::string> taken_methods() const;
  /// A value for CueOptions::methods that gives this plan again, with no timing.
  [[nodiscard]] std::string as_list() const;
};

/// The fuzzy stage alone, for any engine: the priority of each of the 15 cues. A cue that is not in
/// `suitability` has 1. Throws OptionError, or Error for a bad rule file.
std::vector<CueAdvice> cue_priorities(const TaskWeights& tasks, glm::dvec2 distances,
                                      const std::map<std::string, double>& suitability = {},
                                      const std::string& rules = "default");

struct MethodDescription {
  std::string name;
  std::string description;
  /// How much it gives of each cue, from 0 to 1.
  std::map<std::string, double> provides;
};

std::vector<MethodDescription> depth_methods();

}  // namespace epipole
