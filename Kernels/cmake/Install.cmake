# The library, its headers, and the package that find_package(FieldTensor) reads.
include(CMakePackageConfigHelpers)
set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/FieldTensor")

install(TARGETS fieldtensor EXPORT FieldTensor
        LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(DIRECTORY include/fieldtensor TYPE INCLUDE COMPONENT development)
install(EXPORT FieldTensor FILE FieldTensorConfig.cmake NAMESPACE FieldTensor::
        DESTINATION "${package_directory}" COMPONENT development)
# VTK also exports Filters from the build tree, which needs this to name its dependency.
export(EXPORT FieldTensor NAMESPACE FieldTensor:: FILE FieldTensorTargets.cmake)
write_basic_package_version_file(FieldTensorConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/FieldTensorConfigVersion.cmake"
        DESTINATION "${package_directory}" COMPONENT development)
