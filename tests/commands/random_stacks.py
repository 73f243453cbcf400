"""Seeded stacks, for the properties that every format must keep."""

import random

from workspace import Stacks

NAMES = [
    "main",
    "a",
    "pool 1 [io]",
    "operator()",
    "std::map<int, int>::at",
    "java.util.Map$Entry.<init>",
    "naïve_λ",
    'say "hi"',
    "back\\slash",
    "</script><b>",
    "f 12",
]


def random_stacks(seed):
    generator = random.Random(seed)
    stacks = Stacks({("main",): 1})

    for _ in range(generator.randint(1, 40)):
        root = generator.choice([(), (), ("[incomplete: depth limit]",)])
        frames = generator.choices(NAMES, k=generator.randint(1, 12))
        stacks[(*root, *frames)] += generator.choice([1, 2, 1000, 2**31])
    return stacks


def as_folded(stacks):
    return "".join(f"{';'.join(stack)} {count}\n" for stack, count in stacks.items())
