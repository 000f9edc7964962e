#pragma once

#include <optional>
#include <string>

#include "epipole/media.h"

namespace epipole {

/// Says what a file's format tells of how its values were measured.
enum class ScanKind : std::uint8_t { unknown, microscopy, density_map };

/// Counts the levels of a grid, or of an even sample of a large one.
class Histogram {
 public:
  explicit Histogram(const VoxelGrid& grid);

  /// There is a count for each level up to the highest that was met.
  [[nodiscard]] const std::vector<double>& counts() const { return counts_; }
  /// Returns the part of the voxels whose values lie from `low` to `high`.
  [[nodiscard]] double share(double low, double high) const;
  /// Returns the value below which that part of the voxels above `floor` lies.
  [[nodiscard]] double quantile(double part, double floor = -1e300) const;
  /// Returns the value that parts the voxels best in two, by Otsu's method.
  [[nodiscard]] double threshold() const;
  [[nodiscard]] bool is_in_hounsfield_units() const;

 private:
  [[nodiscard]] double value_of(std::size_t level) const {
    return lowest_ + step_ * static_cast<double>(level);
  }

  double lowest_;
  double step_;
  std::vector<double> counts_;
  double total_ = 0;
};

std::vector<std::string> transfer_names();

/// Gives voxels a transfer function and a mode that suit their grid. `mode` is the user's, if any.
void choose_look(Voxels& voxels, const Histogram& histogram, ScanKind kind,
                 std::optional<VoxelMode> mode);

/// Returns a preset for CT, in Hounsfield units, or nothing if that is not the name of one.
std::optional<std::vector<TransferPoint>> ct_preset(const std::string& name);

/// Replaces the colours of a transfer function by a colour map's. Throws OptionError.
void recolour(std::vector<TransferPoint>& transfer, const std::string& colour_map);

/// Returns the width of the range of a transfer function's points, and its middle.
glm::dvec2 window_of(const std::vector<TransferPoint>& transfer);
void set_window(std::vector<TransferPoint>& transfer, glm::dvec2 window);

}  // namespace epipole
