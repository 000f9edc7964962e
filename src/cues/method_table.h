#pragma once

#include "cues/names.h"

namespace epipole::cues {

/// Describes which cues a method provides, and how it relates to other methods.
struct MethodTraits {
  std::string description;
  /// These are the constants of Eq. 3.10.
  PerCue provides{};
  /// The method needs one of these, wherever one can be used.
  MethodSet helpers;
  /// The method adds nothing to any of these.
  MethodSet covered_by;
  /// At most one method of a group is chosen. The name is empty if the method is in no group.
  std::string group;
  /// The method has this strength when it is chosen automatically.
  double strength = 1;
};

/// Holds the traits of all methods.
struct MethodTable {
  /// A cue whose priority is below this earns nothing.
  double threshold = 0;
  PerMethod<MethodTraits> methods;
};

/// Reads data/methods.json, and then any changes from the file at `path`, which may be empty.
/// Throws Error for a bad file.
MethodTable read_method_table(const std::string& path);

}  // namespace epipole::cues
