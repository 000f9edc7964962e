#pragma once

// These functions settle a frame's annotations, from those of its inputs and from the options.

#include "epipole/job.h"

namespace epipole {

/// Throws OptionError.
void validate(const FigureOptions& options);

/// Returns the frame's axes if it shows just one set, and otherwise null.
inline const Axes* plot_of(const Frame& frame) {
  return frame.annotations ? frame.annotations->plot() : nullptr;
}

/// Returns true if the box is not as long as its values say.
bool is_scaled(const Axes& axes);

/// Throws OptionError if plots that were scaled by themselves stand in one place, where the points
/// of one would be read against the axes of the other.
void check_plots_apart(const Frame& frame);

void add_annotations(const Annotations& more, Frame& frame);
void transform_annotations(const glm::dmat4& matrix, Frame& frame);

/// Returns the point of an upright frame that a user means: by its values if the frame is a plot,
/// and otherwise by the model's coordinates. Throws OptionError, which names `what`.
glm::dvec3 place_in(const Frame& frame, const std::string& up, const glm::dvec3& given,
                    const std::string& what);

/// Applies the options to an upright frame, whose models' upward axis is `up`.
void annotate(const FigureOptions& options, const std::string& up, const Warn& warn, Frame& frame);

}  // namespace epipole
