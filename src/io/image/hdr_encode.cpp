#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <stb_image_write.h>

#include <ImfRgba.h>
#include <ImfStringAttribute.h>
#include "base/fail.h"
#include "base/parallel.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/linear_picture.h"
#include "io/provenance.h"
#include "platform/file.h"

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

std::string bytes_of(const Imf::Header& header, const Imf::FrameBuffer& buffer) {
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(header.dataWindow().max.y + 1);
  }
  return stream.str();
}

// A map is written in full floats, as a sun is beyond the range of halves.
std::string encode_exr(const HdrImage& map) {
  Imf::Header header(map.width(), map.height());
  Imf::FrameBuffer buffer;
  for (int k = 0; k < 3; ++k) {
    const std::string name(1, "RGB"[k]);
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &map.at(0, 0)[k], header.dataWindow(),
                                         sizeof(glm::vec3)));
  }
  return bytes_of(header, buffer);
}

}  // namespace

void write_exr(const std::filesystem::path& path, const LinearPicture& picture,
               const std::string& job_id) {
  Raster<Imf::Rgba> halves(picture.colour.size());
  parallel_rows(halves.height(), [&](int y) {
    std::transform(
        picture.colour.row(y), picture.colour.row(y + 1), halves.row(y),
        [](const glm::vec4& pixel) { return Imf::Rgba(pixel.r, pixel.g, pixel.b, pixel.a); });
  });
  Imf::Header header(halves.width(), halves.height());
  header.zipCompressionLevel() = 1;
  // Attributes are sorted by name, and a capital puts this one where job_id_of() looks.
  if (!job_id.empty()) header.insert("Epipole", Imf::StringAttribute(job_text(job_id)));
  Imf::FrameBuffer buffer;
  const auto add = [&](const char* name, Imf::PixelType type, const void* first, std::size_t step) {
    header.channels().insert(name, Imf::Channel(type));
    buffer.insert(name, Imf::Slice::Make(type, first, header.dataWindow(), step));
  };
  const Imf::Rgba& first = halves.at(0, 0);
  for (const auto& [name, channel] :
       {std::pair{"R", &first.r}, {"G", &first.g}, {"B", &first.b}, {"A", &first.a}})
    add(name, Imf::HALF, channel, sizeof first);
  add("Z", Imf::FLOAT, picture.distance.row(0), sizeof(float));
  write_sealed(path, bytes_of(header, buffer));
}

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
