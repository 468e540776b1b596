# What is installed beside the libraries, and the archive that `cpack` makes of it all.
set(share "${CMAKE_INSTALL_DATADIR}/fieldtensor")
install(DIRECTORY Data/programs DESTINATION "${share}" COMPONENT runtime)
install(FILES Data/knot.vti Data/demo.py LICENSE DESTINATION "${share}" COMPONENT runtime)
install(DIRECTORY docs DESTINATION "${share}" COMPONENT runtime)

# A plugin loads only in the ParaView that it was built with, so the name says which.
set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
if(FIELDTENSOR_HAS_Plugin)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" series "${ParaView_VERSION}")
  string(PREPEND CPACK_SYSTEM_NAME "ParaView-${series}-")
endif()
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
include(CPack)
