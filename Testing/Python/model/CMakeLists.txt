ften_add_pytest(model.package COST 4 FILES test_functions.py test_onnx.py)
ften_add_pytest(model.filter PARAVIEW COST 6 FILES test_filter.py test_manual.py)
ften_add_pytest(model.ranks PARAVIEW MPI COST 5 FILES test_ranks.py)
