"""Lets Debian 12's ParaView load Python plugins: it imports a function that its Python lacks."""

import inspect

if not hasattr(inspect, "getargspec"):
    inspect.getargspec = inspect.getfullargspec
