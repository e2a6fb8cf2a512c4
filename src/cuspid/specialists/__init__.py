"""The small ONNX models that ship with Cuspid, and the geometry around them."""
