# find_package(FieldTensorFilters) gives FieldTensor::Filters, in an installation for plain VTK.
include(CMakeFindDependencyMacro)
find_dependency(VTK COMPONENTS CommonCore CommonDataModel CommonExecutionModel ParallelCore)
find_dependency(FieldTensor HINTS "${CMAKE_CURRENT_LIST_DIR}/../FieldTensor")
include("${CMAKE_CURRENT_LIST_DIR}/FieldTensorFilters-targets.cmake")
