#include "support/file_drop.h"

#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "support/process.h"

namespace epipole::test {

void drop_file(const std::string& display_name, const std::string& path) {
  const std::unique_ptr<::Display, int (*)(::Display*)> owner(XOpenDisplay(display_name.c_str()),
                                                              XCloseDisplay);
  ::Display* const display = owner.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  ::Window root = DefaultRootWindow(display);
  ::Window target = 0;
  int x = 0;
  int y = 0;
  XTranslateCoordinates(display, root, root, 5, 5, &x, &y, &target);
  const ::Window source = XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);

  const auto send = [&](const char* kind, std::array<unsigned long, 4> data) {
    XEvent event{
        .xclient = {
            .type = ClientMessage, .window = target, .message_type = atom(kind), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(data, event.xclient.data.l + 1);
    XSendEvent(display, target, False, NoEventMask, &event);
  };
  XEvent event;
  const auto receive = [&](int type) {
    wait_until("an answer to a drop", [&] { return XCheckTypedEvent(display, type, &event) != 0; });
  };
  constexpr unsigned long version = 5;
  send("XdndEnter", {version << 24, atom("text/uri-list")});
  send("XdndDrop", {});
  receive(SelectionRequest);
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string list = "file://" + path + "\r\n";
  XChangeProperty(display, target, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()),
                  static_cast<int>(list.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = target,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property,
                      .time = request.time};
  XSendEvent(display, target, False, NoEventMask, &event);
  receive(ClientMessage);
}

}  // namespace epipole::test
