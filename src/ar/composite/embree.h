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

inline void test_occlusion(const int* valid, RTCScene scene, RTCRay16& rays) {
  rtcOccluded16(valid, scene, &rays);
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

inline void test_occlusion(const int* valid, RTCScene scene, RTCRay16& rays) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded16(valid, scene, &context, &rays);
}

#endif

}  // namespace epipole::embree
