#pragma once

#include <filesystem>

#include "study/design/protocol.h"

namespace epipole::study {

/// Keeps what is decided once for a study, so that all its participants see the same plans of cues
/// and the same composited footage. It lies in a folder beside the results.
class Frozen {
 public:
  /// Once the study `has_answers`, this throws Error if the protocol or its files have changed.
  /// Until then, it starts afresh.
  Frozen(const std::filesystem::path& results, const Protocol& protocol, bool has_answers);

  /// Returns the version of Epipole that began the plan.
  [[nodiscard]] std::string drawn_by() const;
  /// Marks the folder as used, so that even a copy of it refuses another protocol.
  void mark_as_used();
  /// Returns what `decide` gave when this key was first asked for.
  std::string decision(const std::string& key, const std::function<std::string()>& decide);
  /// Returns the path at which a file of this name is kept.
  [[nodiscard]] std::string file(const std::string& name) const {
    return folder_ / "footage" / name;
  }

 private:
  void save() const;

  std::filesystem::path folder_;
  Json record_;
};

}  // namespace epipole::study
