#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>

namespace epipole::gpu {

/// Wraps an OpenGL core context of version 3.3 or later, and says what its device can do.
class Context {
 public:
  /// Makes a context with no window, on graphics hardware if there is any. Throws Error with the
  /// reason if it cannot.
  static std::shared_ptr<Context> headless();
  /// Wraps the current context, such as a window's, which must stay current while the result lives.
  static std::shared_ptr<Context> current();

  /// Wraps the caller's current context in the same way, but leaves its debug output alone.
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
  /// These limit the side of a texture or viewport, and the samples that are drawn at once. Tests
  /// may lower them.
  int max_side = 0;
  std::size_t max_samples = 64'000'000;
  /// This is true if OpenGL 4.3's compute shaders exist. Tests may clear it before anything is
  /// drawn.
  bool computes = false;
  /// A compute shader can read this many bytes of a buffer.
  std::size_t max_storage = 0;
  /// If a view has more samples than this for each triangle of the frame, OpenGL's rasteriser draws
  /// it.
  double max_samples_per_triangle = 256;
  /// This many bands of large triangles can wait in the Slicer's queue. Each takes 64 bytes.
  int max_bands = 1 << 18;

  /// Counts what has been drawn so far, so that tests can tell which way was taken.
  struct Counts {
    std::size_t sliced_atlases = 0;
    std::size_t rasterised_atlases = 0;
    std::size_t computed_passes = 0;
    /// The first counts meshes, textures and baked data, and the second only baked data.
    std::size_t uploads = 0;
    std::size_t uploaded_bakes = 0;
  } counts;

 private:
  Context() = default;
  bool open(void* display);
  void inspect();
  void listen_for_errors();

  void* display_ = nullptr;
  void* context_ = nullptr;
  /// This is the driver's first message about an error.
  std::string complaint_;
  bool listens_ = false;
};

}  // namespace epipole::gpu
