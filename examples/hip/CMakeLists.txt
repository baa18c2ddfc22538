# A HIP program whose kernel goes through raise.spec. mirflow must be on the PATH:
#
#   cmake -B build -DCMAKE_HIP_COMPILER=clang++-22 -DCMAKE_HIP_ARCHITECTURES=gfx90a
#   cmake --build build
cmake_minimum_required(VERSION 3.21)
project(triple LANGUAGES HIP)

find_program(MIRFLOW mirflow REQUIRED)
set(CMAKE_HIP_COMPILER_LAUNCHER ${MIRFLOW} -before=si-insert-waitcnts -spec ${PROJECT_SOURCE_DIR}/raise.spec --)

add_executable(triple triple.hip)
# Ninja learns this from the launcher, and CMake's Makefiles do not.
set_source_files_properties(triple.hip PROPERTIES OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/raise.spec)
