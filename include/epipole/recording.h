#pragma once

#include <filesystem>
#include <memory>

#include "epipole/stream.h"

namespace epipole {

inline constexpr const char* recording_extension = ".eprec";

/// Saves frames to a file, which plays up to its last whole frame whenever writing stops.
class Recorder {
 public:
  /// A file of that name is replaced only once the first frame is whole. Throws Error.
  explicit Recorder(const std::filesystem::path& path);
  ~Recorder();
  Recorder(Recorder&&) noexcept;
  Recorder& operator=(Recorder&&) noexcept;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Saves what a Host would send of the frame. `time` is in seconds. Throws Error.
  void add(const Frame& frame, double time);
  /// Makes the next frame begin a new scene, to which displays fit their framing and cues again.
  void reframe();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Reads the frames that a Recorder saved. One thread at a time may use it.
class Recording {
 public:
  /// Warns if the file was cut short. Throws Error if it holds no whole frame.
  explicit Recording(const std::filesystem::path& path, const Warn& warn = {});
  ~Recording();
  Recording(Recording&&) noexcept;
  Recording& operator=(Recording&&) noexcept;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  [[nodiscard]] std::size_t frame_count() const;
  /// Reads a frame. Indices count from 0, and may come in any order. Throws Error if that part of
  /// the file is damaged.
  StreamFrame read(std::size_t index);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace epipole
