#include "viewer/session/notices.h"

#include <utility>

#include "base/geometry.h"
#include "base/text.h"
#include "viewer/desktop/desktop.h"

namespace epipole::viewer {

void Notices::show(Kind kind, const std::string& text) {
  const std::string line = one_line(text);
  std::erase_if(list_, [&](const Notice& old) {
    return old.text == line || (old.kind == kind && kind != Kind::warning);
  });
  if (list_.size() == 5) list_.erase(list_.begin() + (list_.front().kind == Kind::error ? 1 : 0));
  const double seconds = kind == Kind::news ? 4 : 10;
  list_.push_back({kind, line, kind == Kind::error ? infinity : seconds_now() + seconds});
  has_changed_ = true;
}

void Notices::add(Kind kind, const std::string& text) {
  if (kind != Kind::news && warn_) warn_(text);
  show(kind, text);
}

void Notices::pin(const std::string& text) { show(Kind::error, text); }

bool Notices::dismiss(Kind kind) {
  const bool any = std::erase_if(list_, [&](const Notice& old) { return old.kind == kind; }) > 0;
  has_changed_ |= any;
  return any;
}

bool Notices::update() {
  has_changed_ |=
      std::erase_if(list_, [](const Notice& old) { return old.until < seconds_now(); }) > 0;
  return std::exchange(has_changed_, false);
}

}  // namespace epipole::viewer
