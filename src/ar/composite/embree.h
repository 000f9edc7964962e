#pragma once

// This header wraps Embree 3 or 4. They differ only in their header, and in how a query takes its
// options.

#if EPIPOLE_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace epipole::embree {

#if EPIPOLE_EMBREE_VERSION >= 4

inline void intersect(RTCScene scene, RTCRayHit& query) { rtcIntersect1(scene, &query); }

/// Traces rays that run close together, as a camera's do.
inline void intersect_coherent(const int* valid, RTCScene scene, RTCRayHit16& queries) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &queries, &arguments);
}

#else

inline void intersect(RTCScene scene, RTCRayHit& query) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &query);
}

inline void intersect_coherent(const int* valid, RTCScene scene, RTCRayHit16& queries) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &context, &queries);
}

#endif

}  // namespace epipole::embree
