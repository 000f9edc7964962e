#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <stb_image_write.h>

#include "base/fail.h"
#include "base/file.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/provenance.h"

namespace epipole {
namespace {

std::string encode_radiance(const HdrImage& map) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  stbi_write_hdr_to_func(append, &bytes, map.width(), map.height(), 3, &map.at(0, 0).x);
  return bytes;
}

// In full floats, as a sun is beyond the range of halves.
std::string encode_exr(const HdrImage& map) {
  Imf::Header header(map.width(), map.height());
  Imf::FrameBuffer buffer;
  for (int k = 0; k < 3; ++k) {
    const std::string name(1, "RGB"[k]);
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &map.at(0, 0)[k], header.dataWindow(),
                                         sizeof(glm::vec3)));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(map.height());
  }
  return stream.str();
}

}  // namespace

void check_hdr_name(const std::filesystem::path& path) {
  if (extension_of(path) != ".hdr" && extension_of(path) != ".exr")
    fail<OptionError>("{}: an HDR picture's name must end in .hdr or .exr", path.string());
}

void write_hdr_image(const std::filesystem::path& path, const HdrImage& image) {
  check_hdr_name(path);
  if (image.empty()) fail("{}: the picture has no pixels", path.string());
  write_sealed(path, extension_of(path) == ".hdr" ? encode_radiance(image) : encode_exr(image));
}

}  // namespace epipole
