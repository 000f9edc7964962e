#include "io/data/laz.h"

#include "base/fail.h"
#include "platform/memory_file.h"
#include "platform/shared_library.h"

namespace epipole {
namespace {

constexpr const char* laszip_library = "liblaszip.so.8";

// Every function of laszip_api.h that is used here takes a handle first, and returns 0 or an error.
// None of its structs is looked into, so a build needs no header, which Debian 12 lacks.
template <class... Arguments>
auto laszip_function(const char* name) {
  return reinterpret_cast<int (*)(void*, Arguments...)>(find_function(laszip_library, name));
}

/// Owns one of LASzip's readers or writers.
class Laszip {
 public:
  Laszip() {
    if (laszip_function("laszip_create")(static_cast<void*>(&handle_)) != 0) throw std::bad_alloc();
  }
  ~Laszip() {
    // LASzip frees nothing that is still open, and refuses to close what is not.
    for (const char* const name : {"laszip_close_reader", "laszip_close_writer", "laszip_destroy"})
      laszip_function(name)(handle_);
  }
  Laszip(const Laszip&) = delete;
  Laszip& operator=(const Laszip&) = delete;

  template <class... Arguments>
  void call(int (*function)(void*, Arguments...), Arguments... arguments) {
    if (function(handle_, arguments...) == 0) return;
    char* text = nullptr;
    laszip_function<char**>("laszip_get_error")(handle_, &text);
    fail("LASzip cannot unpack it; it may be cut short, or of a kind that LASzip lacks: {}",
         text == nullptr ? "" : text);
  }
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) {
    call(laszip_function<Arguments...>(name), arguments...);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace

std::string unpack_laz(const std::filesystem::path& path, std::size_t count) {
  if (laszip_function("laszip_create") == nullptr)
    fail(
        "LAZ needs LASzip, which Debian 13 has in liblaszip8; or unpack it with 'pdal translate "
        "IN.laz OUT.las' or 'laszip -i IN.laz -o OUT.las'");
  const MemoryFile unpacked;
  Laszip reader;
  Laszip writer;
  int is_compressed = 0;
  void* header = nullptr;
  void* point = nullptr;
  reader.call("laszip_open_reader", path.c_str(), &is_compressed);
  reader.call("laszip_get_header_pointer", &header);
  reader.call("laszip_get_point_pointer", &point);
  writer.call("laszip_set_header", header);
  writer.call("laszip_open_writer", unpacked.path().c_str(), /*compress=*/0);
  const auto read_point = laszip_function("laszip_read_point");
  const auto set_point = laszip_function<void*>("laszip_set_point");
  const auto write_point = laszip_function("laszip_write_point");
  for (std::size_t i = 0; i < count; ++i) {
    reader.call(read_point);
    writer.call(set_point, point);
    writer.call(write_point);
  }
  writer.call("laszip_close_writer");
  return unpacked.contents();
}

}  // namespace epipole
