set(files test_cell_types.py test_small_meshes.py test_public_meshes.py)
ften_add_pytest(meshes.python COST 5 FILES ${files} -k by_python)
ften_add_pytest(meshes.filter PARAVIEW COST 8 FILES ${files} -k by_filter)
ften_add_pytest(meshes.ranks PARAVIEW MPI COST 30 FILES test_ranks.py)
