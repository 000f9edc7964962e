#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace epipole::cues {

enum class Task : std::uint8_t { positions, reaching, shape, paths, points, up, presence };

enum class Cue : std::uint8_t {
  size_gradient,
  relative_height,
  relative_brightness,
  texture_gradient,
  shading,
  shadow,
  aerial_perspective,
  linear_perspective,
  depth_of_focus,
  accommodation,
  convergence,
  binocular_disparity,
  motion_parallax,
  motion_perspective,
  kinetic_depth,
};

enum class Method : std::uint8_t {
  perspective,
  texture,
  multi_view,
  ground,
  room,
  chequer,
  drop_lines,
  reference_objects,
  fog,
  exponential_fog,
  proximity_luminance,
  gooch,
  bump,
  shadow,
  ambient_occlusion,
  boundary_enhancement,
  halos,
  depth_of_field,
  rocking,
  mouse_motion,
  face_tracking,
};

inline constexpr std::size_t task_count = 7;
inline constexpr std::size_t cue_count = 15;
inline constexpr std::size_t method_count = 21;

/// These return the names in the order of the enumerations.
const std::vector<std::string>& task_names();
const std::vector<std::string>& cue_names();
const std::vector<std::string>& method_names();

/// A table is an array that is indexed by an enumerator or by its number.
template <class Key, class Value, std::size_t Count>
struct Table : std::array<Value, Count> {
  using std::array<Value, Count>::operator[];
  Value& operator[](Key key) { return (*this)[static_cast<std::size_t>(key)]; }
  const Value& operator[](Key key) const { return (*this)[static_cast<std::size_t>(key)]; }
};

using PerTask = Table<Task, double, task_count>;
using PerCue = Table<Cue, double, cue_count>;
template <class Value>
using PerMethod = Table<Method, Value, method_count>;
using MethodSet = std::bitset<method_count>;

constexpr std::size_t index_of(Method method) { return static_cast<std::size_t>(method); }
inline bool has(const MethodSet& set, Method method) { return set[index_of(method)]; }
/// The basic methods are perspective, texture and multi-view.
inline constexpr MethodSet basic_methods{0b111};

}  // namespace epipole::cues
