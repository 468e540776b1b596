ften_add_pytest(install.library COST 8 FILES test_library.py)
ften_add_pytest(install.plugin PARAVIEW COST 12 FILES test_plugin.py)
set_property(TEST install.library install.plugin PROPERTY LABELS install)
