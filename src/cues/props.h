#pragma once

// Props are the geometry that depth methods add to a scene. Floors and walls are one-sided and face
// inwards, so they never hide it.

#include <span>

#include "cues/objects.h"

namespace epipole::cues {

/// Gives the place and the size of the floor that props stand on.
struct Floor {
  glm::dvec3 centre{0};  ///< The centre lies just below the scene.
  double radius = 1;
  double height = 1;  ///< This is the height of a room's walls.
};

Floor floor_under(const Box& scene);

/// Says how props are coloured.
struct PropLook {
  /// Props keep close to the background's colour, so that they do not ghost on 3D displays.
  glm::vec3 background{0};
  /// These run from 0 to 1, and set how far props stand out from the background and the contrast of
  /// their pattern.
  float strength = 1;
  float pattern = 1;
};

Draw make_chequer(const Floor& floor, const PropLook& look);
Draw make_room(const Floor& floor, const PropLook& look);

/// Makes a line down from each point, with a mark where it lands.
std::vector<Draw> make_drop_lines(std::span<const glm::dvec3> points, const Floor& floor,
                                  const PropLook& look);

/// Returns the height of the reference posts in metres, which is 1, 2 or 5 times a power of ten.
double reference_height(const Floor& floor);
/// Makes posts of that height, in five bands, round the side of the floor that is away from
/// `towards_viewer`.
std::vector<Draw> make_reference_objects(const Floor& floor, const glm::dvec3& towards_viewer,
                                         const PropLook& look);

}  // namespace epipole::cues
