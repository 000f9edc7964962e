#pragma once

#include "render/gpu/gl/context.h"

namespace epipole::gpu {

/// Owns something that has OpenGL objects, and makes and destroys it while its context is current.
template <class Parts>
class Owned {
 public:
  template <class... Arguments>
  explicit Owned(std::shared_ptr<Context> context, const Arguments&... arguments)
      : context_(std::move(context)) {
    const Context::Scope scope(*context_);
    parts_ = std::make_unique<Parts>(*context_, arguments...);
  }
  ~Owned() {
    try {
      const Context::Scope scope(*context_);
      parts_.reset();
    } catch (const std::exception&) {
      // The context is lost, and its objects with it.
      std::ignore = parts_.release();
    }
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  [[nodiscard]] Context& context() const { return *context_; }
  Parts* operator->() const { return parts_.get(); }

 private:
  std::shared_ptr<Context> context_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace epipole::gpu
