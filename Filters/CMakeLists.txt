set(classes
    vtkApplyModel
    vtkFieldTensorFilter
    vtkNumPyTensorReader
    vtkNumPyTensorWriter
    vtkSplitChannels
    vtkStackChannels
    vtkTensorCalculator
    vtkTensorTable)

# What the filters share. None of it is wrapped or installed.
set(helpers
    Adapter/Arrays
    Adapter/Blocks
    Adapter/Controller
    Adapter/Dataset
    Adapter/JSON
    Adapter/Meshes
    Execution
    Preview
    Steps)

list(TRANSFORM helpers APPEND .cxx OUTPUT_VARIABLE helper_sources)
list(TRANSFORM helpers APPEND .h OUTPUT_VARIABLE helper_headers)
vtk_module_add_module(FieldTensor::Filters CLASSES ${classes} SOURCES ${helper_sources}
                      PRIVATE_HEADERS ${helper_headers} Choice.h)
vtk_module_link(FieldTensor::Filters PRIVATE FieldTensor::fieldtensor)
vtk_module_compile_options(FieldTensor::Filters PRIVATE ${FIELDTENSOR_CXX_WARNINGS})
