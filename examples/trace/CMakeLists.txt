cmake_minimum_required(VERSION 3.25)
project(Trace LANGUAGES CXX)

set(LARMOR_GIT "" CACHE STRING "A git URL to build Larmor from, in place of an installed copy")
if(LARMOR_GIT)
  include(FetchContent)
  FetchContent_Declare(Larmor GIT_REPOSITORY ${LARMOR_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Larmor)
else()
  find_package(Larmor 0.1 REQUIRED)
endif()

add_executable(trace trace.cpp)
target_link_libraries(trace PRIVATE Larmor::compute)
