set(functions test_functions.py test_spectra.py test_manual.py)
ften_add_pytest(python.language.functions COST 20 FILES ${functions})
ften_add_pytest(python.language.calculator PARAVIEW COST 5 FILES test_calculator.py)

file(GLOB families CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
list(REMOVE_ITEM families ${functions} test_calculator.py)
foreach(file IN LISTS families)
  string(REGEX REPLACE "^test_|[.]py$" "" name ${file})
  ften_add_pytest(python.language.${name} COST 10 FILES ${file})
endforeach()

if(TARGET ften_standin_driver)
  ften_add_pytest(python.language.images.cuda COST 10 FILES test_images.py
                  -k "not (recipe or refusals or float64 or mirror or reflect)")
  ften_add_pytest(python.language.conversions.cuda COST 3 FILES test_conversions.py -k "not pieces")
  set_property(
    TEST python.language.images.cuda python.language.conversions.cuda
    PROPERTY ENVIRONMENT_MODIFICATION FTEN_STANDIN_DEVICES=set:1
             "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/cuda-standin")
endif()
