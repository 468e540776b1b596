"""The least that a job can cost."""

import ctypes

import numpy as np


class Stream(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("components", ctypes.c_int64))


class Floor:
    """floor.c, on outputs from the library's own allocator."""

    def __init__(self, build, job, inputs, threads):
        self.library = ctypes.CDLL(str(build / "benchmark/libstreaming_floor.so"))
        self.allocator = ctypes.CDLL("libfieldtensor.so.2")
        self.job = job
        self.threads = threads
        samples = int(np.prod(inputs[0].shape[:3]))
        self.bytes = ctypes.c_int64(samples * inputs[0].itemsize)
        self.inputs = (Stream * len(inputs))(*[(a.ctypes.data, a.size // samples) for a in inputs])
        self.outputs = (Stream * len(job.outputs))(*[(None, count) for count in job.outputs])

    def run(self):
        for output in self.outputs:
            data = ctypes.c_void_p()
            size = ctypes.c_size_t(output.components)
            if self.allocator.ften_host_allocate(self.bytes, size, ctypes.byref(data), None):
                raise MemoryError
            output.data = data
        for written in [0] * (self.job.floor_reads - 1) + [len(self.outputs)]:
            self.library.stream_through(
                self.inputs, len(self.inputs), self.outputs, written, self.bytes, self.threads
            )

    def release(self):
        for output in self.outputs:
            self.allocator.ften_host_free(ctypes.c_void_p(output.data))
            output.data = None
