#pragma once

// This is the C++ half of the Python module. It takes arrays that epipole/_arrays.py has made
// regular, and options as typed values by their keywords.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>

#include "epipole/options.h"

namespace epipole::python {

namespace py = pybind11;

void bind_things(py::module_& module);
void bind_jobs(py::module_& module);
void bind_objects(py::module_& module);

using Array = std::optional<py::buffer>;

/// `Value` is one or more of `Number`. The values last as long as `info`.
template <class Value, class Number>
std::span<const Value> values_in(const py::buffer_info& info) {
  const std::size_t bytes = info.size * info.itemsize;
  if (info.format != py::format_descriptor<Number>::format() ||
      PyBuffer_IsContiguous(info.view(), 'C') == 0 || bytes % sizeof(Value) != 0)
    throw py::type_error("the array is not regular");
  return {static_cast<const Value*>(info.ptr), bytes / sizeof(Value)};
}

template <class Value, class Number>
std::vector<Value> copy_of(const Array& array) {
  if (!array) return {};
  const py::buffer_info info = array->request();
  const std::span values = values_in<Value, Number>(info);
  return {values.begin(), values.end()};
}

using Keywords = std::map<std::string, OptionValue>;

/// Raises TypeError for a keyword that the table lacks.
void set_options(const OptionTable& table, const Keywords& keywords);

/// Runs `work` without the interpreter lock. Ctrl-C ends it early, and its warnings become
/// Python's.
void unlocked(const std::function<void(const Warn&)>& work);

/// Gives a message of the library's with its options spelt as keywords. Bytes of a file's name that
/// are not UTF-8 are replaced.
py::str as_message(const std::string& message);
/// Issues a Python warning. Throws if Python treats warnings as errors.
void warn_in_python(const std::string& text);

}  // namespace epipole::python
