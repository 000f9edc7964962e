#include "epipole/recording.h"

#include <fstream>

#include "net/codec/frame_decoder.h"
#include "net/codec/record_format.h"
#include "platform/file.h"

namespace epipole {

/// Holds the open file, and an index of its frames and resources.
struct Recording::State {
  /// Says where one record lies in the file.
  struct Place {
    net::Name name;
    std::size_t offset = 0;
  };

  std::string path;
  std::ifstream file{};
  std::map<net::Name, std::size_t> resources{};
  std::vector<Place> frames{};
  net::FrameDecoder decoder{limits::stream_cache_bytes};

  template <class Header>
  bool read_header(std::size_t offset, Header& header) {
    file.clear();
    file.seekg(static_cast<std::streamoff>(offset));
    return file.read(reinterpret_cast<char*>(&header), sizeof header).good();
  }

  std::string read_bytes(const Place& place) {
    std::string bytes(place.name.size, '\0');
    file.clear();
    file.seekg(static_cast<std::streamoff>(place.offset));
    if (!file.read(bytes.data(), std::ssize(bytes))) fail("cannot read byte {}", place.offset);
    return bytes;
  }

  void open() {
    check_regular_file(path);
    file.open(path, std::ios::binary);
    if (!file) fail("cannot read: {}", system_error_text());
    net::FileHeader header;
    if (!read_header(0, header) || header.magic != net::FileHeader().magic) {
      fail("this is not an Epipole recording");
    }
    if (header.version != net::recording_version) {
      fail("the recording is of version {}, and this program reads version {}", header.version,
           net::recording_version);
    }
  }

  // Reads the headers alone. Returns whether they lead to an end mark at the file's end.
  bool index() {
    const auto size = static_cast<std::size_t>(file.seekg(0, std::ios::end).tellg());
    std::size_t offset = sizeof(net::FileHeader);
    net::RecordHeader header;
    for (; read_header(offset, header); offset += header.name.size) {
      offset += sizeof header;
      if (offset > size || header.name.size > size - offset) break;
      if (header.kind == net::RecordKind::resource) {
        // No digest covers the kind, but only a message has the identifier.
        std::array<char, 8> start{};
        if (read_header(offset, start) && wire::MessageBufferHasIdentifier(start.data()))
          return false;
        resources.emplace(header.name, offset);
      } else if (header.kind == net::RecordKind::frame &&
                 header.name.size <= limits::message_bytes) {
        frames.push_back({header.name, offset});
      } else {
        return header.kind == net::RecordKind::end && offset == size;
      }
    }
    return false;
  }

  StreamFrame read(const Place& place) {
    std::string bytes = read_bytes(place);
    if (net::name_of(bytes) != place.name) fail("its bytes are damaged");
    const net::Message message(std::move(bytes), limits::message_bytes);
    const auto* frame = message.as<wire::Frame>();
    if (frame == nullptr) fail("a {} message stands in its place", message.kind());
    for (auto names = decoder.lacks(*frame); !names.empty(); names = decoder.lacks(*frame)) {
      for (const net::Name& name : names) {
        const auto found = resources.find(name);
        if (found == resources.end()) fail("a resource that it needs is not in the file");
        decoder.add(name, read_bytes({name, found->second}));
      }
    }
    return {decoder.assemble(*frame), net::stamp_of(*frame)};
  }
};

Recording::Recording(const std::filesystem::path& path, const Warn& warn)
    : state_(new State{path.string()}) {
  within(state_->path, [&] {
    state_->open();
    const bool complete = state_->index();
    auto& frames = state_->frames;
    // After a power cut a file can have its length but not its last bytes.
    while (!complete && !frames.empty() &&
           net::name_of(state_->read_bytes(frames.back())) != frames.back().name) {
      frames.pop_back();
    }
    if (frames.empty()) fail("the recording holds no whole frame");
    if (!complete) {
      report(warn, "{}: the recording is cut short or damaged; it plays up to frame {}",
             state_->path, frames.size() - 1);
    }
  });
}
Recording::~Recording() = default;
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;

std::size_t Recording::frame_count() const { return state_->frames.size(); }

StreamFrame Recording::read(std::size_t index) {
  return within(fmt::format("{}: frame {}", state_->path, index), [&] {
    if (index >= frame_count()) fail("the last frame is {}", frame_count() - 1);
    return state_->read(state_->frames[index]);
  });
}

}  // namespace epipole
