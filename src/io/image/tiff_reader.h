#pragma once

#include <tiffio.h>

#include <climits>
#include <filesystem>
#include <memory>
#include <string_view>

namespace epipole {

/// Lets libtiff read bytes in memory as a file, and keeps it from printing.
class TiffReader {
 public:
  explicit TiffReader(std::string_view bytes) : bytes_(bytes) {
    tiff_.reset(TIFFClientOpenExt(
        "picture", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return of(self).bytes_.size(); }, nullptr, nullptr,
        quiet_options().get()));
  }
  /// Reads only what is asked for from a file.
  explicit TiffReader(const std::filesystem::path& path) {
    tiff_.reset(TIFFOpenExt(path.c_str(), "rm", quiet_options().get()));
  }

  /// Returns null if the header is unreadable.
  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

 private:
  static std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> quiet_options() {
    std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
    const auto silence = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), silence, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), silence, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), INT_MAX);
    return options;
  }

  static TiffReader& of(thandle_t self) { return *static_cast<TiffReader*>(self); }

  static tmsize_t read(thandle_t handle, void* to, tmsize_t wanted) {
    TiffReader& self = of(handle);
    if (self.place_ >= self.bytes_.size()) return 0;
    const std::size_t count = self.bytes_.copy(static_cast<char*>(to), wanted, self.place_);
    self.place_ += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    TiffReader& self = of(handle);
    return self.place_ = offset + (whence == SEEK_CUR   ? self.place_
                                   : whence == SEEK_END ? self.bytes_.size()
                                                        : 0);
  }

  std::string_view bytes_;
  toff_t place_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace epipole
