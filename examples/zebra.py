"""Constraints: who owns the zebra? Each variable is the number of the house that has that thing."""

import clew

PEOPLE = ["Englishman", "Spaniard", "Ukrainian", "Norwegian", "Japanese"]
KINDS = [
    PEOPLE,
    ["red", "green", "ivory", "yellow", "blue"],
    ["dog", "snails", "fox", "horse", "zebra"],
    ["coffee", "tea", "milk", "juice", "water"],
    ["Old Gold", "Kools", "Chesterfields", "Lucky Strike", "Parliaments"],
]
TOGETHER = [
    ("Englishman", "red"),
    ("Spaniard", "dog"),
    ("coffee", "green"),
    ("Ukrainian", "tea"),
    ("Old Gold", "snails"),
    ("Kools", "yellow"),
    ("Lucky Strike", "juice"),
    ("Japanese", "Parliaments"),
]
NEXT_DOOR = [("Chesterfields", "fox"), ("Kools", "horse"), ("Norwegian", "blue")]

model = clew.Constraints({thing: range(1, 6) for kind in KINDS for thing in kind})
for kind in KINDS:
    model.all_different(kind)
for pair in TOGETHER:
    model.require(lambda one, other: one == other, pair)
for pair in NEXT_DOOR:
    model.require(lambda one, other: abs(one - other) == 1, pair)
model.require(lambda green, ivory: green == ivory + 1)
model.require(lambda milk: milk == 3)
model.require(lambda Norwegian: Norwegian == 1)

if __name__ == "__main__":
    [house] = clew.solutions(model)
    owner = {house[person]: person for person in PEOPLE}
    print(f"The {owner[house['zebra']]} owns the zebra.")
    print(f"The {owner[house['water']]} drinks water.")
