"""Into a ParaView pipeline and out again."""

from paraview import simple


def source(data):
    if hasattr(data, "SMProxy"):
        return data
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    return producer


def output(proxy, time=None):
    proxy.UpdatePipeline(time)
    return proxy.GetClientSideObject().GetOutputDataObject(0)
