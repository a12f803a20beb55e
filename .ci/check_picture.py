"""check_picture.py FILE WxH [REFERENCE]: fails if the picture has another size, is blank, or is
unlike the reference.
"""

import sys

import numpy as np
from matplotlib.image import imread

VISIBLE = 0.1  # a difference in one colour, of its range
MOST_DIFFERENT = 0.01  # of the pixels: drivers do not agree on edges


def main(file: str, size: str, reference: str | None = None) -> None:
    picture = imread(file)[:, :, :3]
    if (actual := f"{picture.shape[1]}x{picture.shape[0]}") != size:
        sys.exit(f"{file} is {actual}, not {size}.")
    if picture.std(axis=(0, 1)).max() < 0.05:
        sys.exit(f"{file} is blank.")
    if reference:
        share = np.mean(np.abs(picture - imread(reference)[:, :, :3]).max(axis=2) > VISIBLE)
        print(f"{share:.2%} of the pixels differ from the reference.")
        if share > MOST_DIFFERENT:
            sys.exit(f"{file} is unlike {reference}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
