# One of the filters' tests, built against an installation. Testing/Versions/vtk-9.7 runs it.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C CXX)

find_package(FieldTensorFilters REQUIRED)
add_executable(consumer ../../Filters/TestArrayLayouts.cxx)
target_compile_features(consumer PRIVATE cxx_std_17)
target_link_libraries(consumer PRIVATE FieldTensor::Filters VTK::CommonDataModel)
