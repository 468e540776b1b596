"""DLPack producers and consumers that share no code with the package."""

import ctypes as c

_api = c.PyDLL(None)
_api.PyCapsule_New.restype = c.py_object
_api.PyCapsule_New.argtypes = [c.c_void_p, c.c_char_p, c.c_void_p]
_api.PyCapsule_GetName.restype = c.c_char_p
_api.PyCapsule_GetName.argtypes = [c.py_object]
_api.PyCapsule_GetPointer.restype = c.c_void_p
_api.PyCapsule_GetPointer.argtypes = [c.py_object, c.c_char_p]

Deleter = c.CFUNCTYPE(None, c.c_void_p)
Sizes = c.POINTER(c.c_int64)


class DLTensor(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", Sizes),
        ("strides", Sizes),
        ("byte_offset", c.c_uint64),
    ]


class Legacy(c.Structure):
    _fields_ = [("tensor", DLTensor), ("context", c.c_void_p), ("deleter", Deleter)]


class Versioned(c.Structure):
    _fields_ = [
        ("version", c.c_uint32 * 2),
        ("context", c.c_void_p),
        ("deleter", Deleter),
        ("flags", c.c_uint64),
        ("tensor", DLTensor),
    ]


NAMES = {Legacy: b"dltensor", Versioned: b"dltensor_versioned"}


def capsule_name(capsule):
    return _api.PyCapsule_GetName(capsule)


def inside(capsule):
    """The capsule's struct, which is valid while the capsule lives."""
    name = capsule_name(capsule)
    kind = Legacy if name == NAMES[Legacy] else Versioned
    return kind.from_address(_api.PyCapsule_GetPointer(capsule, name))


class Producer:
    """Offers float64 memory with null strides, and notes what the consumer does."""

    def __init__(self, kind, address, shape, device=(1, 0)):
        self.deletions = 0
        self.device = device
        self.managed = kind(deleter=Deleter(self._delete))
        sizes = (c.c_int64 * len(shape))(*shape)
        self.managed.tensor = DLTensor(address, device, len(shape), 2, 64, 1, sizes)
        if kind is Versioned:
            self.managed.version[:] = 1, 7
        self.capsule = _api.PyCapsule_New(c.addressof(self.managed), NAMES[kind], None)

    def _delete(self, _):
        self.deletions += 1

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, stream=None, **newer):
        if newer and isinstance(self.managed, Legacy):
            raise TypeError("unexpected keyword argument")
        self.stream = stream
        return self.capsule
