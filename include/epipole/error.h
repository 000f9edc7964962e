#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace epipole {

/// Reports bad input or a failure. The message is one line that names the file, place and cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reports an option that makes no sense, such as an unknown name or a number outside its range.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// Receives one-line warnings, on the calling thread. An empty function discards them.
using Warn = std::function<void(const std::string&)>;

}  // namespace epipole
