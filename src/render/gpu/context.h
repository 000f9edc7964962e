#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>

namespace epipole::gpu {

/// An OpenGL 3.3 core context, and what its device can do.
class Context {
 public:
  /// One of its own, on graphics hardware if there is any. Throws Error with the reason.
  static std::shared_ptr<Context> headless();
  /// The one that is current, such as a window's. It must stay so while this lives.
  static std::shared_ptr<Context> current();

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

  std::string name;
  bool is_software = false;
  /// Of a texture or a viewport, and the samples that are drawn at once. Tests may lower them.
  int most_side = 0;
  std::size_t most_samples = 64'000'000;

 private:
  Context() = default;
  bool open(void* display);
  void inspect();

  void* display_ = nullptr;
  void* context_ = nullptr;
  /// The driver's first word on an error.
  std::string complaint_;
  bool listens_ = false;
};

}  // namespace epipole::gpu
