# Run while a wheel is staged: copies the libraries that `built_module` needs into the package.
# Each gets a name of its own, so that the loader never confuses it with the plugin's
# libfieldtensor or with another package's SLEEF, whichever is loaded first.
file(
  GET_RUNTIME_DEPENDENCIES
  MODULES "${built_module}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|rt)\\.so")

set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/fieldtensor")
file(MAKE_DIRECTORY "${package}/libraries")

function(patch)
  execute_process(COMMAND "${patchelf}" ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(copies)
set(renames)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(SHA256 "${library}" hash)
  string(SUBSTRING "${hash}" 0 8 hash)
  string(REPLACE ".so" "-${hash}.so" own_name "${name}")
  set(copy "${package}/libraries/${own_name}")
  file(COPY_FILE "${library}" "${copy}")
  patch(--set-soname "${own_name}" "${copy}")
  patch(--force-rpath --set-rpath "$ORIGIN" "${copy}")
  list(APPEND copies "${copy}")
  list(APPEND renames --replace-needed "${name}" "${own_name}")

  cmake_path(GET library STEM stem)
  set(license "${CMAKE_CURRENT_LIST_DIR}/licenses/${stem}.txt")
  if(EXISTS "${license}")
    file(COPY_FILE "${license}" "${package}/libraries/LICENSE-${stem}.txt")
  elseif(NOT stem STREQUAL "libfieldtensor")
    message(WARNING "The wheel bundles ${name} without its licence, which belongs in ${license}")
  endif()
endforeach()

cmake_path(GET built_module FILENAME module_name)
patch(--force-rpath --set-rpath "$ORIGIN/libraries" "${package}/${module_name}")
foreach(file IN LISTS copies ITEMS "${package}/${module_name}")
  patch(${renames} "${file}")
endforeach()
