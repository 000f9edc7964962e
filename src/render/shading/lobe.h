#pragma once

#include <numbers>

namespace epipole {

/// Describes how GGX spreads a ray that meets the surface head-on.
class NormalIncidenceLobe {
 public:
  explicit NormalIncidenceLobe(double roughness)
      : alpha2_(roughness * roughness * roughness * roughness) {}

  /// Returns the density per steradian, at this cosine from the normal.
  [[nodiscard]] double density(double cosine) const {
    const double spread = (1 + cosine) / 2 * (alpha2_ - 1) + 1;
    return alpha2_ / (4 * std::numbers::pi * spread * spread);
  }

  /// Returns the cosine of the cone that holds `share` of the lobe, from 0 to 1.
  [[nodiscard]] double cosine_within(double share) const {
    return 2 * (1 - share) / (1 + (alpha2_ - 1) * share) - 1;
  }

 private:
  double alpha2_;
};

}  // namespace epipole
