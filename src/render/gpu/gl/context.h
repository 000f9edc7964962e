#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>

namespace epipole::gpu {

/// An OpenGL core context of version 3.3 or later, and what its device can do.
class Context {
 public:
  /// One of its own, on graphics hardware if there is any. Throws Error with the reason.
  static std::shared_ptr<Context> headless();
  /// The one that is current, such as a window's. It must stay so while this lives.
  static std::shared_ptr<Context> current();

  /// The same for a context of the caller's, whose debug output is left alone.
  static std::shared_ptr<Context> of_caller();

  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Makes the context current on this thread while it lives.
  class Scope {
   public:
    explicit Scope(const Context& context);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    void* display_ = nullptr;
    void* outer_display_ = nullptr;
    void* outer_context_ = nullptr;
    void* outer_draw_ = nullptr;
    void* outer_read_ = nullptr;
  };

  /// Throws Error if any call has failed since the last check, as when memory ran out.
  void check();
  /// Forgets the errors so far, after a call into other code that shares the context.
  void forget_errors();

  std::string name;
  bool is_software = false;
  /// Of a texture or a viewport, and the samples that are drawn at once. Tests may lower them.
  int max_side = 0;
  std::size_t max_samples = 64'000'000;
  /// Whether it has OpenGL 4.3's compute shaders. Tests may turn it off before anything is drawn.
  bool computes = false;
  /// Bytes of a buffer that a compute shader can read.
  std::size_t max_storage = 0;
  /// Of a view, for each of a frame's triangles. Sparser frames are left to OpenGL's rasteriser.
  double max_samples_per_triangle = 256;
  /// Of large triangles, that can wait in the Slicer's queue. Each takes 64 bytes.
  int max_bands = 1 << 18;

  /// So far, so that tests can tell which way was taken.
  struct Counts {
    std::size_t sliced_atlases = 0;
    std::size_t rasterised_atlases = 0;
    std::size_t computed_passes = 0;
  } counts;

 private:
  Context() = default;
  bool open(void* display);
  void inspect();
  void listen_for_errors();

  void* display_ = nullptr;
  void* context_ = nullptr;
  /// The driver's first word on an error.
  std::string complaint_;
  bool listens_ = false;
};

}  // namespace epipole::gpu
