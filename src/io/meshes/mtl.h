#pragma once

#include <map>

#include "io/meshes/materials.h"

namespace epipole {

/// Holds the materials of the MTL files that an OBJ names.
class MaterialLibrary {
 public:
  MaterialLibrary(const std::filesystem::path& model, const Warn& warn)
      : model_(model), warn_(warn) {}

  /// Takes the rest of an `mtllib` statement. A file that cannot be read is a warning.
  void add(std::string_view names);

  /// Returns the name of the last material that was defined, or else "".
  [[nodiscard]] const std::string& latest() const { return latest_; }

  /// Returns a material, or the default clay for an empty name. An unknown name gives a warning,
  /// unless a file could not be read.
  [[nodiscard]] StatedMaterial find(const std::string& name) const;

 private:
  void add_file(const std::filesystem::path& file, std::string_view name);

  const std::filesystem::path& model_;
  const Warn& warn_;
  std::map<std::string, StatedMaterial> materials_;
  std::string latest_;
  /// Maps each file to the last material in it, or to nothing if it could not be read.
  std::map<std::filesystem::path, std::optional<std::string>> files_;
};

}  // namespace epipole
