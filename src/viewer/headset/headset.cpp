#include "viewer/headset/headset.h"

#include <epoxy/glx.h>

#define XR_USE_PLATFORM_XLIB
#define XR_USE_GRAPHICS_API_OPENGL
#include <openxr/openxr_platform.h>

#include <algorithm>
#include <thread>

#include "base/fail.h"

namespace epipole::viewer {
namespace {

constexpr XrViewConfigurationType stereo = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO;

// Describes the current OpenGL context to OpenXR.
XrGraphicsBindingOpenGLXlibKHR current_binding() {
  XrGraphicsBindingOpenGLXlibKHR binding{.type = XR_TYPE_GRAPHICS_BINDING_OPENGL_XLIB_KHR,
                                         .xDisplay = glXGetCurrentDisplay(),
                                         .glxDrawable = glXGetCurrentDrawable(),
                                         .glxContext = glXGetCurrentContext()};
  if (binding.glxContext == nullptr) fail("a headset needs a window on X11 or XWayland");
  std::array<int, 3> wanted{GLX_FBCONFIG_ID, 0, 0};
  int screen = 0;
  int count = 0;
  int visual = 0;
  glXQueryContext(binding.xDisplay, binding.glxContext, GLX_FBCONFIG_ID, &wanted[1]);
  glXQueryContext(binding.xDisplay, binding.glxContext, GLX_SCREEN, &screen);
  GLXFBConfig* const configs = glXChooseFBConfig(binding.xDisplay, screen, wanted.data(), &count);
  if (configs == nullptr) fail("the window's OpenGL configuration cannot be found");
  binding.glxFBConfig = configs[0];
  XFree(static_cast<void*>(configs));
  glXGetFBConfigAttrib(binding.xDisplay, binding.glxFBConfig, GLX_VISUAL_ID, &visual);
  binding.visualid = visual;
  return binding;
}

}  // namespace

Pose Headset::Moment::head() const {
  return {(eyes[0].pose.position + eyes[1].pose.position) / 2.0,
          glm::slerp(eyes[0].pose.orientation, eyes[1].pose.orientation, 0.5)};
}

Headset::Headset(const Runtime& runtime, DesktopWindow& window, glm::ivec2 eye_size)
    : runtime_(runtime), window_(window), eye_size_(eye_size) {
  open_session();
  const XrReferenceSpaceCreateInfo space{XR_TYPE_REFERENCE_SPACE_CREATE_INFO, nullptr,
                                         XR_REFERENCE_SPACE_TYPE_LOCAL, origin};
  check(xrCreateReferenceSpace(session_.get(), &space, &room_), "track the room");
  swapchains_ = {make_swapchain(), make_swapchain()};
  controllers_.emplace(runtime.instance(), session_.get());
}

// The swapchains' textures must be out of use before they are destroyed.
Headset::~Headset() { glFinish(); }

void Headset::call_with_context(const std::function<XrResult()>& call,
                                std::string_view what) const {
  window_.context()->check();
  const XrResult result = call();
  window_.context()->forget_errors();
  check(result, what);
}

void Headset::open_session() {
  PFN_xrVoidFunction function = nullptr;
  check(xrGetInstanceProcAddr(runtime_.instance(), "xrGetOpenGLGraphicsRequirementsKHR", &function),
        "use OpenGL");
  XrGraphicsRequirementsOpenGLKHR needs{XR_TYPE_GRAPHICS_REQUIREMENTS_OPENGL_KHR};
  check(reinterpret_cast<PFN_xrGetOpenGLGraphicsRequirementsKHR>(function)(
            runtime_.instance(), runtime_.system(), &needs),
        "use OpenGL");
  const XrGraphicsBindingOpenGLXlibKHR binding = current_binding();
  const XrSessionCreateInfo info{XR_TYPE_SESSION_CREATE_INFO, &binding, 0, runtime_.system()};
  XrSession made = XR_NULL_HANDLE;
  call_with_context([&] { return xrCreateSession(runtime_.instance(), &info, &made); },
                    "begin with " + window_.context()->name);
  session_.reset(made);
}

Headset::Swapchain Headset::make_swapchain() const {
  const XrSwapchainCreateInfo info{
      .type = XR_TYPE_SWAPCHAIN_CREATE_INFO,
      .usageFlags = XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT | XR_SWAPCHAIN_USAGE_TRANSFER_DST_BIT,
      .format = GL_SRGB8_ALPHA8,
      .sampleCount = 1,
      .width = static_cast<std::uint32_t>(eye_size_.x),
      .height = static_cast<std::uint32_t>(eye_size_.y),
      .faceCount = 1,
      .arraySize = 1,
      .mipCount = 1};
  Swapchain chain;
  call_with_context([&] { return xrCreateSwapchain(session_.get(), &info, &chain.handle); },
                    "make sRGB pictures");
  std::uint32_t count = 0;
  call_with_context([&] { return xrEnumerateSwapchainImages(chain.handle, 0, &count, nullptr); },
                    "count its pictures");
  std::vector<XrSwapchainImageOpenGLKHR> images(count, {XR_TYPE_SWAPCHAIN_IMAGE_OPENGL_KHR});
  call_with_context(
      [&] {
        return xrEnumerateSwapchainImages(
            chain.handle, count, &count,
            reinterpret_cast<XrSwapchainImageBaseHeader*>(images.data()));
      },
      "list its pictures");
  for (const auto& image : images) chain.textures.push_back(image.image);
  return chain;
}

bool Headset::is_open() {
  for (;;) {
    XrEventDataBuffer event{XR_TYPE_EVENT_DATA_BUFFER};
    const XrResult result = xrPollEvent(runtime_.instance(), &event);
    if (result == XR_EVENT_UNAVAILABLE) return true;
    check(event.type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING ? XR_ERROR_INSTANCE_LOST : result,
          "give its events");
    if (event.type != XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) continue;
    const XrSessionState state =
        reinterpret_cast<const XrEventDataSessionStateChanged&>(event).state;
    if (state == XR_SESSION_STATE_EXITING) return false;
    if (state == XR_SESSION_STATE_LOSS_PENDING) check(XR_ERROR_SESSION_LOST, "go on");
    if (state != XR_SESSION_STATE_READY && state != XR_SESSION_STATE_STOPPING) continue;
    running_ = state == XR_SESSION_STATE_READY;
    const XrSessionBeginInfo begin{XR_TYPE_SESSION_BEGIN_INFO, nullptr, stereo};
    call_with_context(
        [&] {
          return running_ ? xrBeginSession(session_.get(), &begin) : xrEndSession(session_.get());
        },
        "start or stop");
  }
}

std::optional<Headset::Moment> Headset::begin_frame() {
  if (!running_) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return std::nullopt;
  }
  XrFrameState frame{XR_TYPE_FRAME_STATE};
  call_with_context([&] { return xrWaitFrame(session_.get(), nullptr, &frame); }, "time a frame");
  call_with_context([&] { return xrBeginFrame(session_.get(), nullptr); }, "begin a frame");
  Moment moment{
      .frame_seconds = static_cast<double>(frame.predictedDisplayPeriod) / 1e9,
      .seconds = std::min(static_cast<double>(frame.predictedDisplayTime - time_) / 1e9, 0.1)};
  time_ = frame.predictedDisplayTime;

  const XrViewLocateInfo where{XR_TYPE_VIEW_LOCATE_INFO, nullptr, stereo, time_, room_};
  XrViewState state{XR_TYPE_VIEW_STATE};
  std::uint32_t count = 0;
  check(xrLocateViews(session_.get(), &where, &state, views_.size(), &count, views_.data()),
        "locate the eyes");
  const auto known = XR_VIEW_STATE_POSITION_VALID_BIT | XR_VIEW_STATE_ORIENTATION_VALID_BIT;
  if (frame.shouldRender == XR_FALSE || (state.viewStateFlags & known) != known) {
    end_frame(0);
    return std::nullopt;
  }
  for (const int i : {0, 1}) {
    const XrFovf& fov = views_[i].fov;
    const glm::dvec4 angles =
        glm::degrees(glm::dvec4(fov.angleLeft, fov.angleRight, fov.angleDown, fov.angleUp));
    moment.eyes[i] = {pose_of(views_[i].pose), angles.x, angles.y, angles.z, angles.w};
  }
  moment.hands = controllers_->read(room_, time_);
  return moment;
}

void Headset::hand_over(GLuint texture, int eye, Image* copy) {
  const Swapchain& chain = swapchains_[eye];
  std::uint32_t index = 0;
  call_with_context([&] { return xrAcquireSwapchainImage(chain.handle, nullptr, &index); },
                    "lend a picture");
  const XrSwapchainImageWaitInfo wait{XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO, nullptr,
                                      XR_INFINITE_DURATION};
  call_with_context([&] { return xrWaitSwapchainImage(chain.handle, &wait); }, "free a picture");
  const glm::ivec2 corner(eye * eye_size_.x, 0);
  window_.copy(texture, {corner, corner + eye_size_}, chain.textures[index]);
  if (copy != nullptr) {
    const Image half = window_.read(chain.textures[index], eye_size_);
    for (int y = 0; y < eye_size_.y; ++y)
      std::copy_n(half.row(y), eye_size_.x, &copy->at(corner.x, y));
  }
  call_with_context([&] { return xrReleaseSwapchainImage(chain.handle, nullptr); },
                    "take a picture");
}

void Headset::end_frame(GLuint texture, Image* copy) {
  if (copy != nullptr) *copy = Image(eye_size_ * glm::ivec2(2, 1));
  std::array<XrCompositionLayerProjectionView, 2> eyes{};
  for (int i = 0; i < 2 && texture != 0; ++i) {
    hand_over(texture, i, copy);
    eyes[i] = {XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW,
               nullptr,
               views_[i].pose,
               views_[i].fov,
               {swapchains_[i].handle, {{0, 0}, {eye_size_.x, eye_size_.y}}, 0}};
  }
  const XrCompositionLayerProjection layer{
      XR_TYPE_COMPOSITION_LAYER_PROJECTION, nullptr, 0, room_, 2, eyes.data()};
  const auto* const layers = reinterpret_cast<const XrCompositionLayerBaseHeader*>(&layer);
  const XrFrameEndInfo end{XR_TYPE_FRAME_END_INFO, nullptr, time_, XR_ENVIRONMENT_BLEND_MODE_OPAQUE,
                           texture == 0 ? 0U : 1U, &layers};
  call_with_context([&] { return xrEndFrame(session_.get(), &end); }, "show a frame");
}

}  // namespace epipole::viewer
