#pragma once

// A stream sends one scene over the network to any number of displays. See docs/using/streaming.md.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "epipole/access.h"
#include "epipole/limits.h"
#include "epipole/scene.h"

namespace epipole {

/// Says where a Host listens, and which displays it lets in.
struct HostOptions {
  /// The address to listen on. "tcp://*:5557" means every interface, and port 0 takes any free
  /// port.
  std::string address = default_address;
  /// The host's secret key file, and files with the public keys of the displays that may join.
  std::filesystem::path key{};
  std::vector<std::filesystem::path> allowed{};
  /// Allows listening beyond loopback with no keys: anyone who can reach the port gets the scene.
  bool insecure = false;
};

/// Sends frames to whichever displays ask for them. One thread at a time may use it.
///
///     Host host;
///     for (;;) {
///       scene.clear();
///       scene.draw(gear, turn());
///       host.publish(scene.finish());
///     }
class Host {
 public:
  /// Listens at once. Throws OptionError, or Error for a bad key file or a port in use.
  explicit Host(const HostOptions& options = {}, Warn warn = {});
  ~Host();
  Host(Host&&) noexcept;
  Host& operator=(Host&&) noexcept;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// Makes this the frame that displays get, and returns its number, from 1. It never waits for a
  /// display. Warns of peers that were refused, and throws Error if an earlier frame was past a
  /// limit; displays then keep the frame before that one.
  std::uint64_t publish(Frame frame);

  /// The next frame begins a new scene, to which displays fit their framing and cues anew.
  void reframe();

  /// Returns the address that the host listens on, with the port that was taken.
  [[nodiscard]] const std::string& address() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Says where a frame stands in its stream.
struct Stamp {
  /// The epoch differs each time that a host starts.
  std::uint64_t epoch = 0;
  std::uint64_t number = 0;
  /// The number of the frame that began this scene.
  std::uint64_t key_frame = 0;
  double time = 0;  ///< The seconds since the host started.

  [[nodiscard]] bool same_scene(const Stamp& other) const {
    return epoch == other.epoch && key_frame == other.key_frame;
  }
};

/// Holds one frame from a host or a recording, with its stamp.
struct StreamFrame {
  Frame frame{};
  Stamp stamp{};
  /// The frame that began this scene, if it was asked for and the host gave it.
  std::shared_ptr<const Frame> key{};
};

/// Says which host a Receiver follows, and which frames it gives.
struct ReceiverOptions {
  std::string address = default_address;
  Access access{};
  /// Gives frames in order, as far as the host still has them, in place of the newest alone.
  bool every_frame = false;
  /// Fills StreamFrame::key, so that displays which join at different times can agree on framing.
  bool with_key_frame = false;
  std::size_t cache_bytes = limits::stream_cache_bytes;
};

/// Follows one host, through its restarts and the network's faults. One thread at a time may use
/// it.
class Receiver {
 public:
  /// Connects in the background. Throws OptionError, or Error for a bad key file.
  explicit Receiver(const ReceiverOptions& options = {}, Warn warn = {});
  ~Receiver();
  Receiver(Receiver&&) noexcept;
  Receiver& operator=(Receiver&&) noexcept;
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  /// Returns a whole frame that has not been given before, or nothing if none comes within
  /// `seconds`. Throws Error when the timeout has passed, or if either side refuses the other
  /// before the first frame. Later refusals are warnings.
  std::optional<StreamFrame> next(double seconds);
  /// Returns the next frame, and waits for it as long as the host answers.
  StreamFrame next();

  /// Returns the size of all messages so far, without the transport's own framing.
  [[nodiscard]] std::size_t bytes_received() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Names the two files of a key pair.
struct KeyFiles {
  std::filesystem::path secret_key{};
  std::filesystem::path public_key{};
};

/// Writes NAME.secret, for its owner's eyes only, and NAME.public. Throws Error if either exists.
KeyFiles make_keys(const std::filesystem::path& name);

}  // namespace epipole
