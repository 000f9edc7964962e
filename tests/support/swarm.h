#pragma once

#include "epipole/scene.h"

namespace epipole::test {

/// A scene that is a function of the frame's number, so that a receiver can check what it gets.
class Swarm {
 public:
  struct Options {
    /// All move in every frame.
    int objects = 20;
    /// Whether a mesh of 200 kB is replaced in every sixth frame.
    bool morphing = true;
    /// Of meshes that never change.
    int megabytes = 0;
  };

  explicit Swarm(const Options& options);
  Frame frame(std::uint64_t number);

 private:
  Options options_;
  Scene scene_;
  Handle<Mesh> cube_;
  Handle<Mesh> ring_;
  std::uint64_t ring_number_ = 0;
  std::vector<Handle<Mesh>> ballast_;
  Handle<Light> lamp_;
  std::vector<Handle<Material>> paints_;
};

/// Compares what resources hold, and not only which they are.
bool same_content(const Frame& a, const Frame& b);

}  // namespace epipole::test
