// Vehicles that drive over terrain. Usage: epipole-example-host-vehicles [ADDRESS]

#include "broadcast.h"
#include "traffic.h"

int main(int /*count*/, char** words) try {
  Traffic traffic;
  broadcast(words[1], [&](double seconds) { return traffic.frame_at(seconds); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
