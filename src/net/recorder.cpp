#include <cmath>
#include <fstream>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "epipole/recording.h"
#include "net/frame_encoder.h"
#include "net/record_format.h"
#include "net/stamper.h"
#include "scene/frame_checker.h"

namespace epipole {

namespace fs = std::filesystem;

struct Recorder::State {
  explicit State(fs::path target) : path(std::move(target)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    write(net::RecordHeader{net::RecordKind::end});
    std::error_code ignored;
    if (!in_place) fs::remove(temporary, ignored);
  }

  fs::path path;
  fs::path temporary = temporary_beside(path);
  bool in_place = false;
  std::ofstream file{temporary, std::ios::binary};
  net::Stamper stamper;
  FrameChecker checker;
  net::FrameEncoder encoder;
  std::shared_ptr<const net::Catalogue> last_catalogue;
  std::set<net::Name> written;

  template <class Header>
  void write(const Header& header, std::string_view bytes = {}) {
    file.write(reinterpret_cast<const char*>(&header), sizeof header);
    file.write(bytes.data(), std::ssize(bytes));
  }

  void flush() {
    if (!file.flush()) fail("cannot write: {}", system_error_text());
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
    flush();
    if (in_place) return;
    std::error_code error;
    fs::rename(temporary, path, error);
    if (error) fail("cannot write: {}", lower_case(error.message()));
    in_place = true;
  }
};

Recorder::Recorder(const fs::path& path) : state_(std::make_unique<State>(path)) {
  within(path.string(), [&] {
    state_->write(net::FileHeader{});
    state_->flush();
    std::error_code ignored;
    if (fs::exists(path, ignored)) check_regular_file(path);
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
