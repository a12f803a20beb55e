"""Reads what other programs write: glTF models, Magic Formula tyres and OpenCRG roads."""
