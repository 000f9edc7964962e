#pragma once

#include "ar/capture/lights.h"

namespace epipole::ar {

/// Holds one dominant light of a map.
struct CutLamp {
  MapLight whole;
  std::vector<MapLight> parts;
};

/// Holds the light round a model, scaled and balanced so that level white paint has a radiance of
/// 1.
struct SceneLighting {
  /// These lights shade the model. If there is a dominant one, it comes first.
  std::vector<Light> lights;
  /// Shiny surfaces reflect this environment. It may be null.
  std::shared_ptr<const Environment> environment;

  /// These are the dominant lights, the strongest first, and all the rest. They are for baking.
  std::vector<CutLamp> lamps;
  std::vector<MapLight> others;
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
