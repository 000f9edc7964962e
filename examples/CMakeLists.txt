add_executable(epipole-example-gear gear.cpp)
target_link_libraries(epipole-example-gear PRIVATE epipole::render)
add_test(NAME Examples.Gear COMMAND epipole-example-gear)
