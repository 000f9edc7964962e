#include "study/design/fields.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "io/video/video_reader.h"
#include "scene/model/demo.h"

namespace epipole::study {

Fields::Fields(const Json& object, std::filesystem::path folder) : folder_(std::move(folder)) {
  if (!object.is_object()) fail("expected an object in braces, found {}", object.type_name());
  add(object);
}

std::string Fields::located(const std::string& name) const {
  if (lower_case(name) == "camera") return first_camera;
  return name.empty() || names_a_demo(name) ? name : (folder_ / name).string();
}

std::vector<std::string> Fields::texts(const std::string& key) {
  const Json* value = find(key);
  if (value == nullptr) return {};
  std::vector<std::string> list;
  for (const Json& item : *value) {
    if (!item.is_string()) refuse(key, fmt::format("'{}' must be text, or a list of texts", key));
    list.emplace_back(trim(item.get_ref<const std::string&>()));
  }
  return list;
}

std::string Fields::file(const std::string& key) { return located(text(key)); }

std::vector<std::string> Fields::files(const std::string& key) {
  std::vector<std::string> list = texts(key);
  for (std::string& name : list) name = located(name);
  return list;
}

std::string Fields::prose(const std::string& key) {
  return fmt::format("{}", fmt::join(texts(key), "\n\n"));
}

void Fields::for_each(const std::string& key, std::size_t most,
                      const std::function<void(Fields&)>& read) {
  const Json* list = find(key);
  if (list == nullptr) return;
  if (!list->is_array()) refuse(key, fmt::format("'{}' must be a list in square brackets", key));
  check_limit(list->size(), most, key);
  for (std::size_t i = 0; i < list->size(); ++i) {
    within(fmt::format("entry {} of '{}'", i + 1, key), [&] {
      Fields fields((*list)[i], folder_);
      read(fields);
      fields.check_all_read();
    });
  }
}

}  // namespace epipole::study
