"""Checks each ONNX file in a folder, and scores the rows of table.json with it."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def score(path: Path, table: dict[str, list]) -> list[list[float]]:
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    names = json.loads(session.get_modelmeta().custom_metadata_map["features"])
    inputs = {"features": np.array([table[name] for name in names], dtype=np.float64).T}
    for other in session.get_inputs()[1:]:
        inputs[other.name] = np.array(table[other.name], dtype=object)
    return session.run(["probabilities"], inputs)[0].tolist()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    columns = json.loads((folder / "table.json").read_text())
    json.dump({path.stem: score(path, columns) for path in folder.glob("*.onnx")}, sys.stdout)
