vtk_module_add_module(FieldTensor::Proxies CLASSES vtkSMTensorTableProxy)
vtk_module_compile_options(FieldTensor::Proxies PRIVATE ${FIELDTENSOR_CXX_WARNINGS})
