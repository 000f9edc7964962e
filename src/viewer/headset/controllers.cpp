#include "viewer/headset/controllers.h"

#include <fmt/format.h>

namespace epipole::viewer {
namespace {

// Lists the inputs of one make of controller, named as in section 6.4 of OpenXR 1.0.
struct Profile {
  const char* name;
  const char* grab;
  const char* stick;
  std::array<const char*, 2> reset;
};

constexpr std::array profiles{
    Profile{"khr/simple_controller", "select/click", nullptr, {"menu/click", "menu/click"}},
    Profile{"oculus/touch_controller", "squeeze/value", "thumbstick", {"y/click", "b/click"}},
    Profile{"valve/index_controller", "squeeze/value", "thumbstick", {"b/click", "b/click"}},
    Profile{"htc/vive_controller", "squeeze/click", "trackpad", {"menu/click", "menu/click"}},
    Profile{"microsoft/motion_controller",
            "squeeze/click",
            "thumbstick",
            {"menu/click", "menu/click"}}};

}  // namespace

XrPath Controllers::path(const std::string& text) const {
  XrPath result = XR_NULL_PATH;
  check(xrStringToPath(instance_, text.c_str(), &result), "name an input");
  return result;
}

XrAction Controllers::add_action(std::string_view name, XrActionType type) {
  XrActionCreateInfo info{.type = XR_TYPE_ACTION_CREATE_INFO,
                          .actionType = type,
                          .countSubactionPaths = 2,
                          .subactionPaths = hands_.data()};
  put(info.actionName, name);
  put(info.localizedActionName, name);
  XrAction action = XR_NULL_HANDLE;
  check(xrCreateAction(actions_, &info, &action), "make an action");
  return action;
}

void Controllers::suggest_bindings() {
  for (const Profile& profile : profiles) {
    std::vector<XrActionSuggestedBinding> bindings;
    for (const int hand : {0, 1}) {
      for (const auto& [action, input] : {std::pair<XrAction, const char*>{pose_, "grip/pose"},
                                          {grab_, profile.grab},
                                          {move_, profile.stick},
                                          {reset_, profile.reset[hand]}}) {
        if (input == nullptr) continue;
        bindings.push_back({action, path(fmt::format("/user/hand/{}/input/{}",
                                                     hand == 0 ? "left" : "right", input))});
      }
    }
    const XrInteractionProfileSuggestedBinding suggestion{
        XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, nullptr,
        path(fmt::format("/interaction_profiles/{}", profile.name)),
        static_cast<std::uint32_t>(bindings.size()), bindings.data()};
    check(xrSuggestInteractionProfileBindings(instance_, &suggestion),
          fmt::format("bind {}", profile.name));
  }
}

Controllers::Controllers(XrInstance instance, XrSession session)
    : instance_(instance),
      session_(session),
      hands_{path("/user/hand/left"), path("/user/hand/right")} {
  XrActionSetCreateInfo set{XR_TYPE_ACTION_SET_CREATE_INFO};
  put(set.actionSetName, "scene");
  put(set.localizedActionSetName, "Scene");
  check(xrCreateActionSet(instance, &set, &actions_), "make a set of actions");
  pose_ = add_action("hand", XR_ACTION_TYPE_POSE_INPUT);
  grab_ = add_action("grab", XR_ACTION_TYPE_BOOLEAN_INPUT);
  reset_ = add_action("reset", XR_ACTION_TYPE_BOOLEAN_INPUT);
  move_ = add_action("move", XR_ACTION_TYPE_VECTOR2F_INPUT);
  suggest_bindings();
  for (const int hand : {0, 1}) {
    const XrActionSpaceCreateInfo space{XR_TYPE_ACTION_SPACE_CREATE_INFO, nullptr, pose_,
                                        hands_[hand], origin};
    check(xrCreateActionSpace(session, &space, &spaces_[hand]), "track a hand");
  }
  const XrSessionActionSetsAttachInfo attach{XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, nullptr, 1,
                                             &actions_};
  check(xrAttachSessionActionSets(session, &attach), "attach the actions");
}

Hands Controllers::read(XrSpace room, XrTime time) {
  const XrActiveActionSet active{actions_, XR_NULL_PATH};
  const XrActionsSyncInfo sync{XR_TYPE_ACTIONS_SYNC_INFO, nullptr, 1, &active};
  check(xrSyncActions(session_, &sync), "read the controllers");
  Hands hands;
  for (const int i : {0, 1}) {
    const auto pressed = [&](XrAction action) {
      const XrActionStateGetInfo which{XR_TYPE_ACTION_STATE_GET_INFO, nullptr, action, hands_[i]};
      XrActionStateBoolean state{XR_TYPE_ACTION_STATE_BOOLEAN};
      check(xrGetActionStateBoolean(session_, &which, &state), "read a button");
      return state.currentState == XR_TRUE;
    };
    const XrActionStateGetInfo which{XR_TYPE_ACTION_STATE_GET_INFO, nullptr, move_, hands_[i]};
    XrActionStateVector2f stick{XR_TYPE_ACTION_STATE_VECTOR2F};
    check(xrGetActionStateVector2f(session_, &which, &stick), "read a stick");
    hands[i] = {{}, pressed(grab_), pressed(reset_), {stick.currentState.x, stick.currentState.y}};

    XrSpaceLocation place{XR_TYPE_SPACE_LOCATION};
    check(xrLocateSpace(spaces_[i], room, time, &place), "locate a hand");
    const auto known =
        XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
    if ((place.locationFlags & known) == known) hands[i].pose = pose_of(place.pose);
  }
  return hands;
}

}  // namespace epipole::viewer
