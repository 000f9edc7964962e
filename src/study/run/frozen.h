#pragma once

#include <filesystem>

#include "study/design/protocol.h"

namespace epipole::study {

/// What is decided once for a study, so that all its participants see the same: plans of cues, and
/// composited footage. It lies in a folder beside the results.
class Frozen {
 public:
  /// Once the study `has_answers`, throws Error if the protocol or its files have changed. Until
  /// then, it begins anew.
  Frozen(const std::filesystem::path& results, const Protocol& protocol, bool has_answers);

  /// From now on a copy of the folder refuses another protocol too.
  void mark_as_used();
  /// What `decide` gave when it was first asked for.
  std::string decision(const std::string& key, const std::function<std::string()>& decide);
  /// Where a file of this name is kept.
  [[nodiscard]] std::string file(const std::string& name) const {
    return folder_ / "footage" / name;
  }

 private:
  void save() const;

  std::filesystem::path folder_;
  Json record_;
};

}  // namespace epipole::study
