ften_add_pytest(
  python.package COST 20
  FILES test_dlpack.py test_docs.py test_evaluate_dict.py test_evaluate_vtk.py test_from_tensor.py
        test_process.py test_to_tensor.py test_torch.py
        test_notebook.py test_scaling.py test_xarray.py)

if(TARGET ften_standin_driver)
  ften_add_script_test(
    python.cuda COST 5
    COMMAND "${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:ften_standin_driver>"
            FTEN_STANDIN_DEVICES=2 "${Python3_EXECUTABLE}" -m pytest -q -p no:cacheprovider
            test_cuda.py)
endif()

ften_add_pytest(python.paraview PARAVIEW COST 5 FILES test_paraview.py)

# Builds a wheel and fetches its build tools and PyVista.
ften_add_pytest(python.install COST 90 FILES test_install.py)
set_tests_properties(python.install PROPERTIES LABELS install)
