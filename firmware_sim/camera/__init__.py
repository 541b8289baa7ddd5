"""A simulated RealSense D435 on a walking wearer."""

from firmware_sim.camera.d435 import D435, SimulatedCamera
from firmware_sim.camera.motion import CameraPath, PoseError
from firmware_sim.camera.wearer import Wearer

__all__ = ["D435", "CameraPath", "PoseError", "SimulatedCamera", "Wearer"]
