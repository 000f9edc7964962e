#pragma once

// These functions settle a frame's annotations, from those of its inputs and from the options.

#include "epipole/job.h"

namespace epipole {

/// Throws OptionError.
void validate(const FigureOptions& options);

void add_annotations(const Annotations& more, Frame& frame);
void transform_annotations(const glm::dmat4& matrix, Frame& frame);

/// Returns the point of an upright frame that a user means: by its values if the frame is a plot,
/// and otherwise by the model's coordinates. Throws OptionError, which names `what`.
glm::dvec3 place_in(const Frame& frame, const std::string& up, const glm::dvec3& given,
                    const std::string& what);

/// Applies the options to an upright frame, whose models' upward axis is `up`.
void annotate(const FigureOptions& options, const std::string& up, const Warn& warn, Frame& frame);

}  // namespace epipole
