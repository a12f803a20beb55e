"""Small circuits, as centre lines."""

import numpy as np

HEADING = "# x_m,y_m,w_tr_right_m,w_tr_left_m"


def with_widths(points, right=5.0, left=5.0):
    return np.column_stack([points.real, points.imag, np.full((len(points), 2), (right, left))])


def ring(radius, count=120):
    return radius * np.exp(2j * np.pi * np.arange(count) / count)


def figure_of_eight(size=90.0):
    """It crosses itself at the origin, at a right angle."""
    angles = np.linspace(0, 2 * np.pi, 130, endpoint=False) + 0.2
    return size * (np.sin(angles) + 0.5j * np.sin(2 * angles))


def stadium(straight, radius, step=1.0):
    """Anticlockwise, from the origin; a bend's centre is at (straight, radius)."""
    along = np.arange(0, straight, step)
    turns = np.linspace(0, np.pi, round(np.pi * radius / step), endpoint=False)
    half = np.concatenate([along, straight + 1j * radius * (1 - np.exp(1j * turns))])
    return np.concatenate([half, straight + 2j * radius - half])


def write(path, rows):
    np.savetxt(path, rows, "%.4f", ",", header=HEADING, comments="")
    return path
