#pragma once

#include <vector>

#include "epipole/error.h"

namespace epipole::viewer {

/// Keeps the lines that a window shows over its picture. Warnings and errors also go to the job's
/// Warn.
class Notices {
 public:
  enum class Kind : std::uint8_t { news, warning, error };
  /// Holds one line, and says how long it stays.
  struct Notice {
    Kind kind;
    std::string text;
    /// The time at which the line goes, by seconds_now(). An error stays until it is dismissed.
    double until;
  };

  explicit Notices(Warn warn) : warn_(std::move(warn)) {}

  void add(Kind kind, const std::string& text);
  /// Keeps a warning that has already been given on view, as an error.
  void pin(const std::string& text);
  /// Removes the notices of one kind, and returns whether there were any.
  bool dismiss(Kind kind);

  /// Drops the notices whose time is up. Returns whether the list has changed since the last call.
  bool update();
  [[nodiscard]] const std::vector<Notice>& list() const { return list_; }

 private:
  void show(Kind kind, const std::string& text);

  Warn warn_;
  std::vector<Notice> list_;
  bool has_changed_ = false;
};

}  // namespace epipole::viewer
