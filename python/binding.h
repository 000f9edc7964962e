#pragma once

// The half of the module that is C++. It takes arrays that epipole/_arrays.py has made regular, and
// options as the words of a command line.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "epipole/job.h"

namespace epipole::python {

namespace py = pybind11;

void bind_things(py::module_& module);
void bind_jobs(py::module_& module);

/// From the words that name inputs and set them up.
SceneOptions parse_scene(const std::vector<std::string>& words);

/// Runs `work` without the interpreter lock. Ctrl-C ends it early, and its warnings become
/// Python's.
void unlocked(const std::function<void(const Warn&)>& work);

/// Bytes of a file's name that are not UTF-8 are replaced.
py::str as_str(const std::string& text);
/// Throws if Python takes warnings for errors.
void warn_in_python(const std::string& text);

}  // namespace epipole::python
