#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace epipole {

/// Maps tasks to weights from 0 to 1. The tasks are positions, reaching, shape, paths, points, up
/// and presence.
using TaskWeights = std::map<std::string, double>;

/// Says which depth methods to draw, or how to choose them. A bad value throws OptionError.
struct CueOptions {
  /// The methods, separated by commas. The list may begin with a way to choose: auto, none, all,
  /// random or random-within-budget. Then `fog` adds a method, `fog=0.5` sets its strength,
  /// `gooch@0+2` limits it to some objects, and `-perspective` takes one out.
  std::string methods = "auto";
  /// The viewer's tasks. If this is empty, the task is paths for lines, points for points, shape
  /// for one object, and positions for several.
  TaskWeights tasks{};
  /// The frames a second that the chosen methods must keep. With 0 nothing is timed, and the choice
  /// is repeatable.
  double fps = 0;
  /// The fuzzy rules: "default", "thesis" or an FCL file.
  std::string rules = "default";
  /// A JSON file that changes fields of data/methods.json, or empty.
  std::string method_table{};
  /// Metres from the viewer to the nearest and the farthest thing, in place of the display's own.
  std::optional<glm::dvec2> distances{};
  std::uint32_t seed = 0;  ///< This seeds the random choices.
  /// The number of frames in one cycle of rocking. Fewer than 2 means a still picture.
  int motion_frames = 0;
  /// Says that a user will steer the picture, so mouse motion and face tracking may be chosen.
  bool interactive = false;

  bool operator==(const CueOptions&) const = default;
};

/// Holds a fuzzy rule that fired, and the degree to which it did.
struct FiredRule {
  std::string text;
  double degree = 0;
};

/// Says how much one depth cue matters, and which rules decided that.
struct CueAdvice {
  std::string name;
  /// The priority and the suitability are from 0 to 1.
  double priority = 0;
  double suitability = 1;
  std::vector<FiredRule> rules{};
};

enum class Verdict : std::uint8_t {
  basic,      ///< The method is on unless it is taken out.
  requested,  ///< The method was named, or picked by `all` or at random.
  chosen,
  helper,  ///< Another method that is taken needs this one.
  // The remaining verdicts mean that the method is left out.
  not_requested,
  unsuitable,
  unprofitable,
  redundant,  ///< Another method that is taken does this one's job.
  too_costly,
};

/// Says whether one depth method is taken, and why.
struct MethodAdvice {
  std::string name;
  Verdict verdict = Verdict::not_requested;
  std::string reason{};
  double profit = 0;
  /// The method's cost in milliseconds a frame, if it was measured.
  std::optional<double> cost{};
  double strength = 1;
  /// The objects that the method acts on. An empty list means all of them.
  std::vector<std::size_t> objects{};

  [[nodiscard]] bool taken() const { return verdict <= Verdict::helper; }
};

/// Holds the milliseconds that a frame may take, and those that it was measured to take.
struct PlannedTimes {
  double target = 0;
  /// `bare` is a frame's time without the chosen methods, and `planned` is its time with them.
  double bare = 0;
  double planned = 0;
  int passes = 0;
};

/// Holds a plan of depth methods, and the reasons for it.
struct Advice {
  TaskWeights tasks{};
  glm::dvec2 distances{0};
  /// The number of objects. Draws whose boxes touch make one object, and objects are numbered in
  /// the order of drawing.
  std::size_t objects = 0;
  /// The height of the reference objects in metres, if any are drawn.
  std::optional<double> reference_height{};
  std::vector<CueAdvice> cues{};
  std::vector<MethodAdvice> methods{};
  std::optional<PlannedTimes> budget{};
  /// The models' upward axis, as in RenderReport. Only an AdviceJob sets it.
  std::string up{};

  [[nodiscard]] std::vector<std::string> taken_methods() const;
  /// Returns a value for CueOptions::methods that gives this plan again, with no timing.
  [[nodiscard]] std::string as_list() const;
};

/// Returns the priority of each of the 15 cues. It runs only the fuzzy stage, so any renderer can
/// use it. A cue that is not in `suitability` has a suitability of 1. Throws OptionError, or Error
/// for a bad rule file.
std::vector<CueAdvice> cue_priorities(const TaskWeights& tasks, glm::dvec2 distances,
                                      const std::map<std::string, double>& suitability = {},
                                      const std::string& rules = "default");

/// Describes one depth method.
struct MethodDescription {
  std::string name;
  std::string description;
  /// Says how much of each cue the method gives, from 0 to 1.
  std::map<std::string, double> provides;
};

std::vector<MethodDescription> depth_methods();

}  // namespace epipole
