cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C CXX)

if(FETCH_FROM)
  include(FetchContent)
  set(EPIPOLE_PROGRAM OFF)
  FetchContent_Declare(epipole GIT_REPOSITORY "${FETCH_FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(epipole)
else()
  find_package(epipole 0.1 REQUIRED COMPONENTS ar viewer)
endif()

add_executable(hosting hosting.cpp)
target_link_libraries(hosting PRIVATE epipole::host)
add_executable(drawing drawing.cpp)
target_link_libraries(drawing PRIVATE epipole::render $<TARGET_NAME_IF_EXISTS:epipole::ar>
  $<TARGET_NAME_IF_EXISTS:epipole::viewer>)
