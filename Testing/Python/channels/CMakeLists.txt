ften_add_pytest(channels.serial PARAVIEW COST 20
                FILES test_stack.py test_split.py test_record.py test_reader.py test_writer.py
                      test_sidecar.py test_session.py test_scaling.py)
ften_add_pytest(channels.ranks PARAVIEW MPI COST 15 FILES test_ranks.py)

if(TARGET ften_standin_driver)
  ften_add_script_test(
    channels.cuda PARAVIEW COST 4
    COMMAND "${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:ften_standin_driver>"
            "${Python3_EXECUTABLE}" -m pytest -q -rs -p no:cacheprovider test_cuda.py)
endif()
