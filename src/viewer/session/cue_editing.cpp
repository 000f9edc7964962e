#include "viewer/session/cue_editing.h"

namespace epipole::viewer {
namespace {

using cues::Method;

bool is_on_unless_taken_out(std::size_t method) {
  return cues::basic_methods[method] || method >= cues::index_of(Method::mouse_motion);
}

void put(cues::Request& request, std::size_t method, const cues::Setting& setting) {
  request.removed[method] = setting.strength == 0;
  const bool is_implied =
      is_on_unless_taken_out(method) && setting.strength == 1 && setting.objects.empty();
  request.added[method] =
      request.removed[method] || is_implied ? std::nullopt : std::optional(setting);
}

}  // namespace

std::string manual_list(const Advice& advice) {
  cues::Request request;
  for (std::size_t i = 0; i < advice.methods.size(); ++i) {
    const MethodAdvice& method = advice.methods[i];
    if (method.taken()) put(request, i, {method.strength, method.objects});
    request.removed[i] =
        !method.taken() && is_on_unless_taken_out(i) && method.verdict != Verdict::unsuitable;
  }
  // The ground is ruled out, or it would be added as a helper.
  if (!request.added[Method::ground] && !request.added[Method::room])
    request.removed.set(index_of(Method::ground));
  return list_of(request);
}

std::string list_with(const std::string& list, const Advice& advice, Method method,
                      double strength) {
  cues::Request request = cues::parse_request(list);
  put(request, index_of(method), {strength, advice.methods[index_of(method)].objects});
  return list_of(request);
}

std::string list_without(const std::string& list, Method method) {
  cues::Request request = cues::parse_request(list);
  request.added[method].reset();
  request.removed.reset(index_of(method));
  return list_of(request);
}

}  // namespace epipole::viewer
