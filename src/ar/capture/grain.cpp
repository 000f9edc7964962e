#include <algorithm>
#include <random>

#include "ar/capture/noise.h"
#include "base/geometry.h"
#include "base/parallel.h"

namespace epipole::ar {
namespace {

glm::dmat3 covariance_at(const NoiseModel& model, double brightness) {
  const auto above = std::ranges::lower_bound(model, brightness, {}, &NoiseLevel::brightness);
  if (above == model.begin()) return model.front().covariance;
  if (above == model.end()) return model.back().covariance;
  const NoiseLevel& below = above[-1];
  // Each level holds for a while, as it was measured over a range.
  const double part = glm::smoothstep(
      0.3, 0.7, (brightness - below.brightness) / (above->brightness - below.brightness));
  return below.covariance * (1 - part) + above->covariance * part;
}

// Returns the lower Cholesky factor. A video's channels can be so alike that the matrix is
// singular; a pivot is then 0.
glm::dmat3 cholesky(const glm::dmat3& matrix) {
  glm::dmat3 factor(0);
  for (int column = 0; column < 3; ++column) {
    for (int row = column; row < 3; ++row) {
      double rest = matrix[column][row];
      for (int k = 0; k < column; ++k) rest -= factor[k][row] * factor[k][column];
      const double pivot = factor[column][column];
      factor[column][row] = row == column  ? std::sqrt(std::max(rest, 0.0))
                            : pivot > 1e-4 ? rest / pivot
                                           : 0;
    }
  }
  return factor;
}

// Returns Gaussian samples in opposite pairs, so that their mean is 0. Only the generator's raw
// bits are used, because they are the same on every platform.
std::vector<glm::dvec3> gaussians(std::size_t count) {
  std::mt19937 engine(1);
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) / 4294967296.0; };
  std::vector<glm::dvec3> values;
  while (values.size() < count) {
    glm::dvec3 value;
    for (int k = 0; k < 3; ++k) {
      const double radius = std::sqrt(-2 * std::log(uniform()));
      value[k] = radius * std::cos(2 * pi * uniform());
    }
    values.insert(values.end(), {value, -value});
  }
  return values;
}

// Rounding changes the covariance of noise that is about a step large, so what goes in is corrected
// until what comes out is right.
void fill(const glm::dmat3& wanted, const std::vector<glm::dvec3>& gaussians, glm::i8vec3* out) {
  // Noise far under a step, as in compressed video, is a whole step in a few pixels.
  const double share =
      std::clamp(std::min({wanted[0][0], wanted[1][1], wanted[2][2]}) / 1.5, 0.05, 1.0);
  const std::size_t count =
      static_cast<std::size_t>(share * static_cast<double>(gaussians.size())) / 2 * 2;
  glm::dmat3 input = wanted / share;
  double least = infinity;
  std::vector<glm::i8vec3> trial(gaussians.size(), glm::i8vec3(0));
  for (int round = 0; round < 30; ++round) {
    const glm::dmat3 factor = cholesky(input);
    glm::dmat3 error = wanted;
    for (std::size_t i = 0; i < count; ++i) {
      const glm::dvec3 value = glm::clamp(glm::round(factor * gaussians[i]), -127.0, 127.0);
      trial[i] = value;
      error -= glm::outerProduct(value, value) / static_cast<double>(trial.size());
    }
    const double size = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]);
    if (size < least) std::ranges::copy(trial, out);
    least = std::min(least, size);
    if (size < 0.005 * wanted[1][1]) return;
    input = factor * glm::transpose(factor) + error * (0.5 / share);
  }
}

}  // namespace

Grain::Grain(const NoiseModel& model)
    : levels_(model.size() > 1 ? 64 : 1), table_(levels_ * samples) {
  if (model.empty()) return;
  static const std::vector<glm::dvec3> values = gaussians(samples);
  parallel_rows(levels_, [&](int level) {
    fill(covariance_at(model, (level + 0.5) * 256 / levels_), values, &table_[level * samples]);
  });
}

double Grain::mean_change(Rgba8 pixel) const {
  // Each sample is compared with one that an odd stride picks from anywhere in the table.
  int sum = 0;
  for (std::uint32_t i = 0; i < samples; ++i) {
    const glm::ivec3 change =
        glm::abs(glm::ivec3(noise_for(pixel, i)) - glm::ivec3(noise_for(pixel, i * 1267 + 555)));
    sum += change.r + change.g + change.b;
  }
  return sum / (3.0 * samples);
}

}  // namespace epipole::ar
