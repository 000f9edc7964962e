#pragma once

#include <opencv2/core.hpp>

#include "vision/markers/board.h"

namespace epipole::vision {

/// Finds a dark quad's corners as the crossings of lines fitted to its edges in linear light. Blur
/// rounds a corner off, and so draws a corner detector inwards, but it leaves an edge in place.
/// `reach` is how many pixels to either side of an edge are plain. Returns nothing if an edge is
/// covered or crooked.
std::optional<Quad> fit_edges(const cv::Mat1b& grey, Quad quad, double reach);

/// Returns true if the paper round the quad is so bright that it eats into the edges.
bool is_overexposed(const cv::Mat1b& grey, const Quad& quad, double reach);

/// Returns whether a quad shows all of a marker's cells, each of one shade throughout. A pattern
/// that only happens to read as the marker does not, and nor does one that is partly covered.
bool shows_cells(const cv::Mat1b& grey, const Quad& quad, const cv::Mat1b& cells);

}  // namespace epipole::vision
