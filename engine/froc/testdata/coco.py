"""Writes random truth and results in COCO's form, and prints pycocotools' figures for them."""

import json
from pathlib import Path

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

HERE, RANDOM = Path(__file__).parent, np.random.default_rng(1)
images, truth, results = [], [], []
for number in RANDOM.permutation(16).tolist():
    images.append({"id": number, "file_name": f"{len(images)}.png", "width": 100, "height": 100})
    for _ in range(RANDOM.integers(4)):
        box, kind = RANDOM.uniform(15, 45, 4).round(1), int(RANDOM.integers(1, 3))
        place = {"image_id": number, "category_id": kind}
        crowd = int(RANDOM.random() < 0.15)
        truth.append({"id": len(truth) + 1, **place, "bbox": box.tolist(), "area": 400, "iscrowd": crowd})
        for _ in range(RANDOM.integers(5)):
            near = (box + RANDOM.normal(0, RANDOM.choice([0.5, 2, 5]), 4)).clip(1).round(1)
            place["category_id"] = kind if RANDOM.random() < 0.8 else 3 - kind
            results.append({**place, "bbox": near.tolist(), "score": round(RANDOM.random(), 1)})
categories = [{"id": 1, "name": "benign"}, {"id": 2, "name": "malignant"}]
(HERE / "truth.json").write_text(json.dumps({"images": images, "annotations": truth, "categories": categories}))
(HERE / "results.json").write_text(json.dumps(results))
for chosen in [1, 2], [2]:
    known = COCO(HERE / "truth.json")
    evaluation = COCOeval(known, known.loadRes(results), "bbox")
    evaluation.params.catIds = chosen
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    print("figures", evaluation.stats[[0, 1, 2, 8]].tolist())
