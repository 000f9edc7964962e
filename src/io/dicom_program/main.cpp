// This program reads DICOM files for Epipole. It runs apart, because GDCM is slow to load and
// aborts on some damaged files. It gives nothing that describes a patient.
//
//     epipole-dicom describe FILE...   writes one line of JSON for each file
//     epipole-dicom pixels FILE...     writes the stored numbers of each, and nothing else

#include <gdcmImageHelper.h>
#include <gdcmImageReader.h>
#include <gdcmSequenceOfItems.h>
#include <gdcmTrace.h>

#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace {

using Json = nlohmann::json;

std::string text_of(const gdcm::DataSet& set, const gdcm::Tag& tag) {
  const gdcm::ByteValue* const value =
      set.FindDataElement(tag) ? set.GetDataElement(tag).GetByteValue() : nullptr;
  return value == nullptr || value->GetLength() == 0
             ? ""
             : std::string(value->GetPointer(), value->GetLength());
}

std::vector<double> numbers_of(const gdcm::DataSet& set, const gdcm::Tag& tag) {
  std::string text = text_of(set, tag);
  std::ranges::replace(text, '\\', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), {}};
}

std::vector<gdcm::DataSet> items_of(const gdcm::DataSet& set, const gdcm::Tag& tag) {
  std::vector<gdcm::DataSet> items;
  if (!set.FindDataElement(tag)) return items;
  const auto sequence = set.GetDataElement(tag).GetValueAsSQ();
  for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i)
    items.push_back(sequence->GetItem(i).GetNestedDataSet());
  return items;
}

// An enhanced file keeps each field in a sequence, for one frame or for all.
Json describe_frame(const gdcm::DataSet& set, const std::vector<gdcm::DataSet>& groups) {
  const auto field = [&](const gdcm::Tag& sequence, const gdcm::Tag& tag) {
    for (const gdcm::DataSet& group : groups) {
      for (const gdcm::DataSet& item : items_of(group, sequence)) {
        if (item.FindDataElement(tag)) return numbers_of(item, tag);
      }
    }
    return numbers_of(set, tag);
  };
  return {{"position", field({0x20, 0x9113}, {0x20, 0x32})},
          {"orientation", field({0x20, 0x9116}, {0x20, 0x37})},
          {"spacing", field({0x28, 0x9110}, {0x28, 0x30})},
          {"intercept", field({0x28, 0x9145}, {0x28, 0x1052})},
          {"slope", field({0x28, 0x9145}, {0x28, 0x1053})}};
}

// A file with no grey picture, such as a report, gives an empty object.
Json describe(const char* path) {
  const gdcm::Tag pixel_data(0x7FE0, 0x10);
  gdcm::Reader reader;
  reader.SetFileName(path);
  if (!reader.ReadUpToTag(pixel_data, {pixel_data})) return {{"is_damaged", true}};
  const gdcm::File& file = reader.GetFile();
  const gdcm::DataSet& set = file.GetDataSet();
  const std::string uid = text_of(set, {0x20, 0x0E});
  const std::size_t series = uid.empty() ? 0 : std::hash<std::string>()(uid);
  if (!set.FindDataElement(gdcm::Tag(0x28, 0x10))) {
    gdcm::MediaStorage storage;
    storage.SetFromFile(file);
    return gdcm::MediaStorage::IsImage(storage) ? Json{{"is_damaged", true}, {"series", series}}
                                                : Json::object();
  }
  const gdcm::PixelFormat format = gdcm::ImageHelper::GetPixelFormatValue(file);
  if (format.GetSamplesPerPixel() != 1) return Json::object();
  const std::vector<unsigned> size = gdcm::ImageHelper::GetDimensionsValue(file);
  const double bytes = 1.0 * size[0] * size[1] * size[2] * format.GetPixelSize();
  const gdcm::TransferSyntax syntax = file.GetHeader().GetDataSetTransferSyntax();
  const auto held = static_cast<double>(std::filesystem::file_size(path));
  const bool is_packed = syntax.IsEncapsulated() || syntax.IsEncoded();
  if (is_packed ? bytes > 4000 * held
                : bytes + static_cast<double>(reader.GetStreamCurrentPosition()) > held)
    return {{"is_damaged", true}, {"series", series}};

  const std::vector<gdcm::DataSet> shared = items_of(set, {0x5200, 0x9229});
  Json frames = Json::array();
  for (gdcm::DataSet& own : items_of(set, {0x5200, 0x9230})) {
    std::vector<gdcm::DataSet> groups{own};
    groups.insert(groups.end(), shared.begin(), shared.end());
    frames.push_back(describe_frame(set, groups));
  }
  if (frames.empty()) frames.push_back(describe_frame(set, shared));
  return {{"series", series},
          {"number", numbers_of(set, {0x20, 0x11})},
          {"instance", numbers_of(set, {0x20, 0x13})},
          {"size", size},
          {"type", format.GetScalarTypeAsString()},

          {"is_mosaic", text_of(set, {0x08, 0x08}).find("MOSAIC") != std::string::npos},
          {"offsets", numbers_of(set, {0x3004, 0x0C})},
          {"gap", numbers_of(set, {0x18, 0x88})},
          {"thickness", numbers_of(set, {0x18, 0x50})},
          {"frames", frames}};
}

bool write_pixels(const char* path) {
  gdcm::ImageReader reader;
  reader.SetFileName(path);
  if (!reader.Read()) return false;
  std::string bytes(reader.GetImage().GetBufferLength(), '\0');
  return reader.GetImage().GetBuffer(bytes.data()) &&
         std::cout.write(bytes.data(), std::ssize(bytes)).flush();
}

}  // namespace

int main(int count, char** words) try {
  gdcm::Trace::WarningOff();
  gdcm::Trace::ErrorOff();
  for (int i = 2; i < count; ++i) {
    if (std::string_view(words[1]) == "describe") {
      std::cout << describe(words[i]) << '\n' << std::flush;
    } else if (!write_pixels(words[i])) {
      return 1;
    }
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
