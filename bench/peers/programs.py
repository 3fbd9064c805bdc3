"""The programs of ../_programs, as a Python user would write them without numpy."""

import heapq
import math
import random
from dataclasses import dataclass

from harness import main, measure


def area(cases: list[tuple[float, bool]]) -> float:
    cases.sort(key=lambda case: case[0])
    negatives = pairs = 0
    for _, diseased in cases:
        if diseased:
            pairs += negatives
        else:
            negatives += 1
    return pairs / (negatives * (len(cases) - negatives))


def bootstrap() -> float:
    rng = random.Random(1)
    cases = [(rng.gauss(i % 2, 1), i % 2 == 1) for i in range(300)]
    return sorted(area(rng.choices(cases, k=len(cases))) for _ in range(200))[5]


def sobel(size: int = 160) -> float:
    pixels = [[(x * x + 3 * y) % 256 for x in range(size)] for y in range(size)]
    kernel = [[-1.0, 0.0, 1.0], [-2.0, 0.0, 2.0], [-1.0, 0.0, 1.0]]
    total = 0.0
    for y in range(size):
        for x in range(size):
            across = down = 0.0
            for j in (-1, 0, 1):
                for i in (-1, 0, 1):
                    grey = pixels[min(max(y + j, 0), size - 1)][min(max(x + i, 0), size - 1)]
                    across += kernel[j + 1][i + 1] * grey
                    down += kernel[i + 1][j + 1] * grey
            total += math.hypot(across, down)
    return total / (size * size)


def sampler() -> float:
    cases = [(i / 10 - 2, (i * 7 % 40 + i) / 40 / 2) for i in range(40)]

    def log_posterior(a: float, b: float) -> float:
        total = -(a * a + b * b) / 200
        for x, y in cases:
            logit = a + b * x
            total += y * logit - math.log(1 + math.exp(logit))
        return total

    a = b = total = 0.0
    current = log_posterior(a, b)
    for _ in range(5000):
        next_a, next_b = random.gauss(a, 0.5), random.gauss(b, 0.5)
        proposed = log_posterior(next_a, next_b)
        if math.log(random.random()) < proposed - current:
            a, b, current = next_a, next_b, proposed
        total += b
    return total / 5000


@dataclass(slots=True)
class Point:
    x: float
    y: float

    def plus(self, q: "Point") -> "Point":
        return Point(self.x + q.x, self.y + q.y)

    def distance(self, q: "Point") -> float:
        return math.sqrt((self.x - q.x) * (self.x - q.x) + (self.y - q.y) * (self.y - q.y))


def clusters() -> float:
    points = [Point(math.sin(i), math.cos(3 * i)) for i in range(2000)]
    centres = points[:8]
    for _ in range(10):
        sums = [Point(0, 0)] * len(centres)
        counts = [0] * len(centres)
        for p in points:
            nearest, least = 0, math.inf
            for k, centre in enumerate(centres):
                if (d := p.distance(centre)) < least:
                    nearest, least = k, d
            sums[nearest] = sums[nearest].plus(p)
            counts[nearest] += 1
        centres = [Point(total.x / count, total.y / count) for total, count in zip(sums, counts, strict=True)]
    return centres[0].x


def regions(size: int = 200) -> float:
    def inside(x: int, y: int) -> bool:
        return 0 <= x < size and 0 <= y < size and (x * y + x) % 7 < 4

    seen: set[tuple[int, int]] = set()
    count = 0
    for i in range(size * size):
        start = (i % size, i // size)
        if not inside(*start) or start in seen:
            continue
        count += 1
        seen.add(start)
        queue = [start]
        for x, y in queue:
            for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                if inside(x + dx, y + dy) and (following := (x + dx, y + dy)) not in seen:
                    seen.add(following)
                    queue.append(following)
    return count


@dataclass(slots=True)
class Leaf:
    value: float

    def predict(self, row: list[float]) -> float:
        return self.value


@dataclass(slots=True)
class Split:
    feature: int
    threshold: float
    low: "Leaf | Split"
    high: "Leaf | Split"

    def predict(self, row: list[float]) -> float:
        if row[self.feature] < self.threshold:
            return self.low.predict(row)
        return self.high.predict(row)


def grow(depth: int, number: int) -> Leaf | Split:
    if depth == 0:
        return Leaf(number % 5)
    return Split(number % 4, number % 10 / 10, grow(depth - 1, 2 * number), grow(depth - 1, 2 * number + 1))


def tree() -> float:
    root = grow(10, 1)
    return sum(root.predict([i % 7 / 7, i % 11 / 11, i % 13 / 13, i % 17 / 17]) for i in range(20000))


def edit_distance(a: str, b: str) -> int:
    previous = list(range(len(b) + 1))
    for i, letter in enumerate(a):
        current = [i + 1]
        for j, other in enumerate(b):
            current.append(min(previous[j + 1] + 1, current[j] + 1, previous[j] + (letter != other)))
        previous = current
    return previous[-1]


def names() -> float:
    ids = [f"patient-{i * 37 % 500}" for i in range(40)]
    near: dict[str, int] = {}
    for a in ids:
        for b in ids:
            if a != b and edit_distance(a, b) <= 2:
                near[a] = near.get(a, 0) + 1
    return sum(near.values())


def path(size: int = 100) -> float:
    done = [False] * (size * size)
    frontier = [(0, 0)]
    while True:
        cost, at = heapq.heappop(frontier)
        if at == size * size - 1:
            return cost
        if done[at]:
            continue
        done[at] = True
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            x, y = at % size + dx, at // size + dy
            if 0 <= x < size and 0 <= y < size and not done[y * size + x]:
                heapq.heappush(frontier, (cost + 1 + (x * x + y * 7) % 9, y * size + x))


def run(name: str) -> None:
    programs = (bootstrap, sobel, sampler, clusters, regions, tree, names, path)
    measure("CPython", {program.__name__: program for program in programs}[name])


if __name__ == "__main__":
    main(run)
