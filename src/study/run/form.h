#pragma once

#include "viewer/desktop/window.h"

namespace epipole::study {

/// Holds what a participant reads and answers, apart from how it is drawn. Places run from 0 to 1
/// over a view, from its top left.
struct Form {
  struct Area {
    glm::dvec2 low;
    glm::dvec2 high;

    [[nodiscard]] bool holds(glm::dvec2 place) const {
      return glm::clamp(place, low, high) == place;
    }
  };
  static constexpr Area strip{{0, 0.82}, {1, 1}};
  static constexpr Area slider{{0.2, 0.875}, {0.72, 0.945}};
  static constexpr std::array<Area, 2> options{Area{{0.27, 0.885}, {0.48, 0.94}},
                                               Area{{0.52, 0.885}, {0.73, 0.94}}};
  static constexpr Area button{{0.81, 0.885}, {0.95, 0.94}};

  /// This text is shown in the middle, in place of a picture.
  std::string text{};
  /// The label is shown in the top left corner.
  std::string label{};
  /// The question is shown above the controls, and the hint below them.
  std::string question{};
  std::string hint{};
  /// This is true if the form has the strip with the controls.
  bool asks = true;

  /// The form has a slider from 0 to `range` in steps of `step`, or else two options, or else only
  /// the button.
  double range = 0;
  double step = 1;
  std::array<std::string, 2> option_names{};

  /// The slider's value, or the option's number. It begins unset, so as to suggest no answer.
  std::optional<double> value{};
  bool is_confirmed = false;

  [[nodiscard]] bool has_options() const { return !option_names[0].empty(); }
  [[nodiscard]] bool can_confirm() const {
    return asks && (value || (range == 0 && !has_options()));
  }
  void take(const viewer::Input& event, glm::dvec2 place);

  /// This is true while the slider's handle is held.
  bool is_sliding = false;
};

}  // namespace epipole::study
