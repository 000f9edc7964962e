#pragma once

#include "commands.h"
#include "epipole/ar.h"

namespace epipole::app {

inline Json to_json(const ar::CameraParameters& camera) {
  return {{"size", {camera.size.x, camera.size.y}},
          {"focal", {camera.focal.x, camera.focal.y}},
          {"centre", {camera.centre.x, camera.centre.y}},
          {"distortion", camera.distortion}};
}

}  // namespace epipole::app
