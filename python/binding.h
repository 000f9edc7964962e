#pragma once

// This is the C++ half of the Python module. It takes arrays that epipole/_arrays.py has made
// regular, and options as typed values by their keywords.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "epipole/options.h"

namespace epipole::python {

namespace py = pybind11;

void bind_things(py::module_& module);
void bind_jobs(py::module_& module);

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
