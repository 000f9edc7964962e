#pragma once

#include "ar/capture/lights.h"

namespace epipole::ar {

/// The light round a model, scaled and balanced so that level white paint has a radiance of 1.
struct SceneLighting {
  /// For shading.
  std::vector<Light> lights;
  /// For reflections. May be null.
  std::shared_ptr<const Environment> environment;

  /// For baking: the dominant light in pieces, if there is one, and all the rest.
  std::vector<MapLight> key_parts;
  std::vector<MapLight> others;
  /// So many of those, at their end, are pieces of other lamps, whose shadows have finer edges.
  std::size_t lamp_parts = 0;
  /// That light whole.
  std::optional<Light> key;
  /// Whether it is small enough for a shadow map to stand for it.
  bool key_is_hard = false;
};

/// Turned about +y.
HdrImage turned(const HdrImage& map, double degrees);
/// A plain room with that lamp. Its azimuth counts from +z.
HdrImage room_with(const Lamp& lamp);

/// What lies below the map's horizon is replaced by a ground of this albedo. Throws Error.
SceneLighting scene_lighting_of(const HdrImage& map, glm::vec3 ground, int light_count,
                                bool reflections);

}  // namespace epipole::ar
