"""Children for the supervisor's tests. Light to import."""

import time

import numpy as np

from tripcore import InputError


def idle(context, farewell=None):
    while context.beat(dropped=7):
        time.sleep(0.02)
    if farewell:
        farewell.write_text("stopped in order")


def refuse(context, after_beat=False):
    if after_beat:
        context.beat()
    raise InputError("no such device")


def finish(context):
    context.beat()


def scribble(context):
    while context.beat():
        for _ in range(100):
            value = context.rings.colour.count % 256
            context.rings.colour.write(value, np.full((400, 400, 3), value, np.uint8))
