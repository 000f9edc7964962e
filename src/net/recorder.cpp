#include <cmath>
#include <set>

#include "base/fail.h"
#include "epipole/recording.h"
#include "net/codec/frame_encoder.h"
#include "net/codec/record_format.h"
#include "net/codec/stamper.h"
#include "platform/pending_file.h"
#include "scene/frame_checker.h"

namespace epipole {

namespace fs = std::filesystem;

/// Holds the open file, and marks its end when it is destroyed.
struct Recorder::State {
  explicit State(fs::path target) : path(std::move(target)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    try {
      write(net::RecordHeader{net::RecordKind::end});
    } catch (const Error&) {
      return;  // A recording without its end still opens, with a warning.
    }
  }

  fs::path path;
  PendingFile file{path};
  bool in_place = false;
  net::Stamper stamper;
  FrameChecker checker;
  net::FrameEncoder encoder;
  std::shared_ptr<const net::Catalogue> last_catalogue;
  std::set<net::Name> written;

  template <class Header>
  void write(const Header& header, std::string_view bytes = {}) {
    file.write({reinterpret_cast<const char*>(&header), sizeof header});
    file.write(bytes);
  }

  void add(const Frame& frame, double time) {
    if (!std::isfinite(time)) fail("a frame's time is not finite");
    const net::EncodedFrame encoded = encoder.encode(frame, stamper.next(frame, time));
    if (encoded.catalogue != last_catalogue) {
      for (const auto& [name, bytes] : *encoded.catalogue) {
        if (written.insert(name).second) {
          write(net::RecordHeader{net::RecordKind::resource, name}, *bytes);
        }
      }
      last_catalogue = encoded.catalogue;
    }
    write(net::RecordHeader{net::RecordKind::frame, net::name_of(encoded.message)},
          encoded.message);
    if (!in_place) file.commit();
    in_place = true;
  }
};

Recorder::Recorder(const fs::path& path) {
  within(path.string(), [&] {
    state_ = std::make_unique<State>(path);
    state_->write(net::FileHeader{});
  });
}
Recorder::~Recorder() = default;
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;

void Recorder::add(const Frame& frame, double time) {
  if (const Frame* sent = net::forwarded_part(frame)) {
    state_->checker.check(*sent);
    within(state_->path.string(), [&] { state_->add(*sent, time); });
  }
}

void Recorder::reframe() { state_->stamper.reframe(); }

}  // namespace epipole
