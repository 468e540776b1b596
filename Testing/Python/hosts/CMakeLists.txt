ften_add_pytest(hosts.agreement PARAVIEW COST 5 FILES test_agreement.py test_python_host.py)
ften_add_pytest(hosts.controller PARAVIEW MPI COST 5 FILES test_controller.py)
