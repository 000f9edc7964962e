#pragma once

#include "ar/capture/lights.h"

namespace epipole::ar {

/// Holds the light round a model, scaled and balanced so that level white paint has a radiance of
/// 1.
struct SceneLighting {
  /// These lights shade the model.
  std::vector<Light> lights;
  /// Shiny surfaces reflect this environment. It may be null.
  std::shared_ptr<const Environment> environment;

  /// These lights are for baking: the pieces of the dominant light, if there is one, and all the
  /// rest.
  std::vector<MapLight> key_parts;
  std::vector<MapLight> others;
  /// This many lights at the end of `others` are pieces of other lamps, whose shadows have finer
  /// edges.
  std::size_t lamp_parts = 0;
  /// The dominant light as a single light, if there is one.
  std::optional<Light> key;
  /// This is true if the dominant light is small enough for a shadow map to stand for it.
  bool key_is_hard = false;
};

/// Returns the map turned about +y.
HdrImage turned(const HdrImage& map, double degrees);
/// Returns the map of a plain room with that lamp. The lamp's azimuth counts from +z.
HdrImage room_with(const Lamp& lamp);

/// Makes the lighting from a map. What lies below the map's horizon is replaced by a ground whose
/// albedo is `ground`. Throws Error.
SceneLighting scene_lighting_of(const HdrImage& map, glm::vec3 ground, int light_count,
                                bool reflections);

}  // namespace epipole::ar
