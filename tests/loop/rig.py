"""The real loop on real sockets, turned by the test's own clock: a minute takes a moment."""

import select
import socket

from bridge.loop.network import address_of
from bridge.loop.service import Service
from bridge.loop.xsens_side import forecast_loop
from bridge.settings import load_settings
from bridge.wire.messages import unpack
from firmware_sim.camera import CameraPath, SimulatedCamera
from firmware_sim.scene import Scene
from firmware_sim.walks import in_ground_frame
from firmware_sim.xsens_computer import datagrams, samples
from tripcore import Intrinsics

PERIOD = 1 / 60
SMALL_CAMERA = Intrinsics(424, 240, 212.0, 212.0, 212.0, 120.0)


def udp(host="127.0.0.1", timeout=60):
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    opened.bind((host, 0))
    opened.settimeout(timeout)
    return opened


def send_all(sender, inlet, messages):
    for message in messages:
        sender.sendto(message, address_of(inlet))
    assert not messages or select.select([inlet.socket], [], [], 60)[0]


class Rig:
    def __init__(self, closer, **options):
        """Options are settings, with two underscores for the dot."""
        self.socket = closer.enter_context(udp())
        self.options = {
            "network.listen": "127.0.0.1:0",
            "network.send_to": f"127.0.0.1:{self.socket.getsockname()[1]}",
            "camera.source": "sim",
            **{name.replace("__", "."): value for name, value in options.items()},
        }
        self.service = Service(load_settings(options=self.options), closer)
        self.loop, self.turn = self.service.loop, self.service.loop.step
        self.now, self.verdicts = 100.0, []

    def send(self, *messages):
        send_all(self.socket, self.loop.inlet, messages)

    def step(self):
        self.turn(self.now)
        while len(self.verdicts) < self.loop.answer_times.count:
            self.verdicts.append(unpack(self.socket.recv(4096)))

    def wait(self, seconds):
        """Let time pass, waking at each deadline as the loop would."""
        end = self.now + seconds
        while self.loop.wake_at < end:
            self.now = max(self.now, self.loop.wake_at)
            self.step()
        self.now = end

    def tick(self, *messages, after=PERIOD):
        self.wait(after)
        self.send(*messages)
        self.step()
        return self.verdicts[-1]


class SplitRig(Rig):
    def __init__(self, closer, **options):
        super().__init__(closer, gait__predictor="remote", **options)
        self.closer = closer
        self.start_xsens_side()

    def start_xsens_side(self):
        options = {"network.listen": "127.0.0.1:0", "network.send_to": self.service.address}
        self.xsens_side = forecast_loop(load_settings(options=options), self.closer)

    def turn_xsens_side(self, now):
        self.xsens_side.step(now)

    def send(self, *messages):
        if not messages:
            return
        send_all(self.socket, self.xsens_side.inlet, messages)
        self.turn_xsens_side(self.now + 5000)  # the two clocks have nothing in common
        assert select.select([self.loop.inlet.socket], [], [], 60)[0]


class Wearer:
    """A walk played into a rig, with a depth frame at every fourth sample."""

    def __init__(self, rig, walk, boxes=()):
        self.rig, self.scene = rig, Scene(boxes)
        self.samples = enumerate(samples(walk))
        self.path = CameraPath(in_ground_frame(walk))
        self.camera = SimulatedCamera(SMALL_CAMERA)

    def next_datagrams(self, mvn=None, clock_shift=0, change=lambda sample: sample):
        number, (t, sample) = next(self.samples)
        if number % 4 == 0:
            shown = t - PERIOD  # the rig's clock still stands at the sample before
            pose, wearer = self.path.pose(shown), self.path.wearer(shown)
            depth = self.camera.render(self.scene, shown, pose, wearer)
            self.rig.service.rings.depth.write(self.rig.now, depth, SMALL_CAMERA)
        return datagrams(number, t + clock_shift, change(sample), mvn)

    def walk(self, seconds, after=PERIOD, **how):
        count = round(60 * seconds)
        return [self.rig.tick(*self.next_datagrams(**how), after=after) for _ in range(count)]
