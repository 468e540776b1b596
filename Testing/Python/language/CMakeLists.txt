ften_add_pytest(python.language.functions COST 20 FILES test_functions.py test_spectra.py test_manual.py)
ften_add_pytest(python.language.fields COST 20 FILES test_stencils.py test_reductions.py)
ften_add_pytest(python.language.calculator PARAVIEW COST 5 FILES test_calculator.py)
