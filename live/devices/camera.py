"""Cameras on this machine, through OpenCV."""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from live.devices.naming import find
from models.refusal import Refusal

# A small picture is enough, and a driver that queues pictures adds delay.
SETTINGS = {
    cv2.CAP_PROP_FRAME_WIDTH: 640,
    cv2.CAP_PROP_FRAME_HEIGHT: 360,
    cv2.CAP_PROP_FPS: 30,
    cv2.CAP_PROP_BUFFERSIZE: 1,
}


def list_cameras() -> list[str]:
    return list(dict.fromkeys(camera.name for camera in enumerate_cameras()))


def read_camera(name: str) -> Iterator[np.ndarray]:
    """By its name, or by its path where two share a name. The pictures end if it is unplugged."""
    cameras = enumerate_cameras()
    paths = [camera.path for camera in cameras]
    camera = cameras[paths.index(name) if name in paths else find(name, [each.name for each in cameras], "camera")]
    capture = cv2.VideoCapture(camera.index, camera.backend)
    try:
        if not capture.isOpened():
            raise Refusal(f'The camera "{name}" will not open; close what else is using it, or give Terpsi permission.')
        for setting, value in SETTINGS.items():
            capture.set(setting, value)
        while (result := capture.read())[0]:
            yield result[1]
    finally:
        capture.release()
