#pragma once

#include "cues/names.h"

namespace epipole::cues {

struct MethodTraits {
  std::string description;
  /// The constants of Eq. 3.10.
  PerCue provides{};
  /// It needs one of these, wherever one can be used.
  MethodSet helpers;
  /// It adds nothing to any of these.
  MethodSet covered_by;
  /// At most one method of a group is chosen. May be empty.
  std::string group;
  /// When it is chosen automatically.
  double strength = 1;
};

struct MethodTable {
  /// A cue of lower priority earns nothing.
  double threshold = 0;
  PerMethod<MethodTraits> methods;
};

/// data/methods.json, changed by the file at `path` unless that is empty. Throws Error.
MethodTable read_method_table(const std::string& path);

}  // namespace epipole::cues
