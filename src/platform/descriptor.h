#pragma once

#include <unistd.h>

#include <utility>

namespace epipole {

/// Owns a POSIX file descriptor, and with it any lock that was taken on it.
class Descriptor {
 public:
  /// A negative number, as a failed open() gives, makes an empty one.
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace epipole
