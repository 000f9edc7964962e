#include "render/gpu/gl/context.h"

#include <epoxy/egl.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "platform/environment.h"

namespace epipole::gpu {
namespace {

// Returns the EGL displays to try, with hardware first.
std::vector<EGLDisplay> displays() {
  std::vector<EGLDisplay> found;
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    for (int i = 0; i < count; ++i) {
      const char* features = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
      if (features == nullptr || std::string_view(features).find("_software") == std::string::npos)
        found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
    }
  }
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
    found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return found;
}

void GLAPIENTRY note_error(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                           GLsizei /*length*/, const GLchar* message, const void* text) {
  std::string& complaint = *static_cast<std::string*>(const_cast<void*>(text));
  if (complaint.empty() &&
      (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR))
    complaint = message;
}

}  // namespace

std::shared_ptr<Context> Context::headless() {
  if (!epoxy_has_egl()) fail("there is no usable OpenGL: libEGL is not installed");
  const std::vector<EGLDisplay> candidates = displays();
  std::span tried(candidates);
  if (candidates.empty()) fail("there is no usable OpenGL: EGL finds no graphics driver");
  if (const auto variable = environment_variable("EPIPOLE_GPU")) {
    const std::string& wanted = *variable;
    const double number = parse_number(wanted).value_or(-1);
    check_range(number, 0, std::ssize(candidates) - 1, "EPIPOLE_GPU, the number of a GPU,");
    tried = tried.subspan(static_cast<std::size_t>(number), 1);
  }
  std::shared_ptr<Context> context(new Context);
  if (std::ranges::none_of(tried, [&](EGLDisplay one) { return context->open(one); }))
    fail("there is no usable OpenGL: no driver offers version 3.3 core");
  const Scope scope(*context);
  context->inspect();
  context->listen_for_errors();
  return context;
}

std::shared_ptr<Context> Context::current() {
  std::shared_ptr<Context> context(new Context);
  context->inspect();
  context->listen_for_errors();
  return context;
}

std::shared_ptr<Context> Context::of_caller() {
  const bool is_current = (epoxy_has_egl() && eglGetCurrentContext() != EGL_NO_CONTEXT) ||
                          glGetString(GL_VERSION) != nullptr;
  if (!is_current || !epoxy_is_desktop_gl() || epoxy_gl_version() < 33)
    fail("this thread has no current context of OpenGL 3.3 or later");
  std::shared_ptr<Context> context(new Context);
  context->inspect();
  return context;
}

bool Context::open(void* display) {
  if (eglInitialize(display, nullptr, nullptr) == 0 || eglBindAPI(EGL_OPENGL_API) == 0)
    return false;
  display_ = display;
  // NVIDIA's driver gives just the version that is asked for.
  for (const int major : {4, 3}) {
    const std::array attributes{EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, 3,
                                EGL_NONE};
    context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context_ != nullptr) break;
  }
  return context_ != nullptr;
}

void Context::inspect() {
  name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  for (const char* word : {"llvmpipe", "softpipe", "swrast", "swiftshader"})
    is_software |= lower_case(name).find(word) != std::string::npos;
  std::array<GLint, 2> viewport{};
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
  // On a larger target, floats could not place a corner finely enough.
  max_side = std::min({max_side, viewport[0], viewport[1], 16'384});
  computes = epoxy_gl_version() >= 43;
  GLint64 storage = 0;
  if (computes) glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &storage);
  max_storage = storage;
}

void Context::listen_for_errors() {
  listens_ = epoxy_has_gl_extension("GL_KHR_debug");
  if (!listens_) return;
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(note_error, &complaint_);
}

// The display stays initialised, since all contexts of a process share it.
Context::~Context() {
  if (context_ != nullptr) {
    eglDestroyContext(display_, context_);
  } else if (listens_) {
    glDebugMessageCallback(nullptr, nullptr);
  }
}

Context::Scope::Scope(const Context& context) {
  if (context.context_ == nullptr || eglGetCurrentContext() == context.context_) return;
  eglBindAPI(EGL_OPENGL_API);
  display_ = context.display_;
  outer_display_ = eglGetCurrentDisplay();
  outer_context_ = eglGetCurrentContext();
  outer_draw_ = eglGetCurrentSurface(EGL_DRAW);
  outer_read_ = eglGetCurrentSurface(EGL_READ);
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context.context_) == 0)
    fail("cannot use the OpenGL context: EGL error {:#x}", eglGetError());
}

Context::Scope::~Scope() {
  if (display_ == nullptr) return;
  eglMakeCurrent(outer_context_ == nullptr ? display_ : outer_display_, outer_draw_, outer_read_,
                 outer_context_);
}

void Context::forget_errors() {
  // A driver keeps one flag for each kind of error, and a lost context never clears its own.
  constexpr int kinds_of_error = 16;
  for (int i = 0; i < kinds_of_error && glGetError() != GL_NO_ERROR; ++i) continue;
  complaint_.clear();
}

void Context::check() {
  const GLenum error = glGetError();
  const std::string complaint = std::exchange(complaint_, {});
  if (error == GL_OUT_OF_MEMORY)
    fail("the GPU is out of memory; use a smaller picture or scene, or --renderer cpu");
  if (error != GL_NO_ERROR || !complaint.empty()) fail("OpenGL error {:#x}: {}", error, complaint);
}

}  // namespace epipole::gpu
