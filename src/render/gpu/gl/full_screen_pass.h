#pragma once

#include "render/gpu/gl/context.h"
#include "render/gpu/gl/program.h"

namespace epipole::gpu {

/// Runs a shader file's result_at() for each pixel of an area. It uses a compute shader if it can,
/// since some chips run fragment shaders on only a few of their cores.
class FullScreenPass : public Program {
 public:
  /// `library` names a file that `file` needs before it, if any.
  FullScreenPass(Context& context, std::string_view file, const std::string& defines,
                 std::string_view library = {});

  /// Runs the pass. Call use() first. `second` receives the file's SECOND_RESULT.
  void run(const Rect& area, const Texture2d& target, const Texture2d* second = nullptr);

 private:
  Context& context_;
  Framebuffer framebuffer_;
};

}  // namespace epipole::gpu
