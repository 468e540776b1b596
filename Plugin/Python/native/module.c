/* fieldtensor._native: the C library, for the package's own use. */
#include "native.h"

static int fill_module(PyObject *module)
{
    PyMethodDef *const tables[] = {channel_functions, dlpack_functions,      memory_functions,
                                   scaling_functions, calculation_functions, table_functions,
                                   series_functions,  stacking_functions,    text_functions,
                                   model_functions};
    for (size_t i = 0; i < sizeof tables / sizeof(PyMethodDef *); i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return -1;
    return PyModule_AddStringConstant(module, "version", ften_version());
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_module}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "fieldtensor._native",
                                     .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
