#include <atomic>
#include <chrono>
#include <thread>

#include "binding.h"
#include "epipole/checkpoints.h"
#include "epipole/stream_job.h"
#include "epipole/version.h"

namespace epipole::python {
namespace {

// Python ends a daemon thread that asks for the lock during shutdown, and that aborts C++ code. So
// shutdown first stops all work, and waits for it.
std::atomic<int> working = 0;
std::atomic<std::thread::id> ending_thread;

bool is_too_late() {
  const std::thread::id ending = ending_thread;
  return ending != std::thread::id() && ending != std::this_thread::get_id();
}

void stop_all_work() {
  ending_thread = std::this_thread::get_id();
  const py::gil_scoped_release released;
  while (working > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

/// Counts one call as being at work, for as long as it lives.
struct Busy {
  Busy() { ++working; }
  ~Busy() { --working; }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
};

// These are all the options that Python has keywords for.
const OptionTable& python_options() {
  static RenderArguments rendering;
  static ServeJob serving;
  static const OptionTable table = [] {
    OptionTable all = options_of(rendering);
    std::ranges::move(options_of(serving), std::back_inserter(all));
    return all;
  }();
  return table;
}

}  // namespace

void set_options(const OptionTable& table, const Keywords& keywords) {
  if (std::string error; !set_keywords(table, keywords, error)) throw py::type_error(error);
}

py::str as_message(const std::string& message) {
  const std::string text = with_keywords(message, python_options());
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void warn_in_python(const std::string& text) {
  // The user's line is the first outside the package.
  int level = 1;
  for (py::object frame = py::module_::import("sys").attr("_getframe")();
       !frame.is_none() &&
       py::str("epipole").equal(frame.attr("f_globals").attr("get")("__package__"));
       frame = frame.attr("f_back"))
    ++level;
  py::module_::import("warnings")
      .attr("warn")(as_message(text), py::handle(PyExc_UserWarning), level);
}

void unlocked(const std::function<void(const Warn&)>& work) {
  using Clock = std::chrono::steady_clock;
  struct Signalled {};
  std::vector<std::string> warnings;
  try {
    if (is_too_late()) throw Signalled{};
    const Busy counted;
    const py::gil_scoped_release released;
    const Checkpoints checkpoints([next = Clock::now()]() mutable {
      if (is_too_late()) throw Signalled{};
      if (Clock::now() < next) return;
      const py::gil_scoped_acquire acquired;
      if (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0) throw Signalled{};
      next = Clock::now() + std::chrono::milliseconds(100);
    });
    work([&](const std::string& text) { warnings.push_back(text); });
  } catch (...) {
    if (is_too_late()) PyErr_SetNone(PyExc_SystemExit);
    if (PyErr_Occurred() == nullptr) throw;
    throw py::error_already_set();
  }
  for (const std::string& text : warnings) warn_in_python(text);
}

}  // namespace epipole::python

PYBIND11_MODULE(_core, module) {
  using namespace epipole;
  using namespace epipole::python;
  module.attr("version") = epipole::version();
  // The exception type lives as long as the process, as the translator does.
  static const py::handle error =
      py::exception<Error>(module, "Error", PyExc_RuntimeError).release();
  error.attr("__doc__") =
      "Bad input or a failure. The message names the file, the place and the cause.";
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const OptionError& fault) {
      PyErr_SetObject(PyExc_ValueError, as_message(fault.what()).ptr());
    } catch (const Error& fault) {
      PyErr_SetObject(error.ptr(), as_message(fault.what()).ptr());
    }
  });
  py::module_::import("atexit").attr("register")(py::cpp_function(stop_all_work));
  bind_things(module);
  bind_objects(module);
  bind_jobs(module);
}
