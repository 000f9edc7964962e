#pragma once

// These functions settle a frame's annotations, from those of its inputs and from the options.

#include "epipole/job.h"

namespace epipole {

/// Throws OptionError.
void validate(const FigureOptions& options);

void add_annotations(const Annotations& more, Frame& frame);
void transform_annotations(const glm::dmat4& matrix, Frame& frame);

/// Applies the options to an upright frame, whose models' upward axis is `up`.
void annotate(const FigureOptions& options, const std::string& up, const Warn& warn, Frame& frame);

}  // namespace epipole
