"""Equations that follow from the given ones: a 4x4 magic square's center adds up as a row does."""

from math import gcd

from clew.models.constraints.rules import Linear

MAX_TERMS, MAX_FACTOR = 64, 1 << 16  # past which an equation is given up
TOTAL = -1  # stands for the right side, among the places of the variables
Equation = dict[int, int]  # factors, by the place of their variable in the order


def implied(sums: list[Linear], order: list[int]) -> list[Linear]:
    """Gaussian elimination of the latest variables leaves equations among the earliest, which
    prune sooner than any that was given. Only the short ones repay their upkeep."""
    places = {variable: place for place, variable in enumerate(order)}
    given = [rule for rule in sums if rule.low == rule.high]
    longest = max((len(rule.scope) for rule in given), default=0)
    ending_at: dict[int, Equation] = {}
    found = []
    for rule in given:
        terms = zip(map(places.__getitem__, rule.scope), rule.factors, strict=True)
        equation = original = {place: factor for place, factor in terms if factor}
        equation[TOTAL] = rule.low
        while (last := max(equation)) in ending_at and is_modest(equation):
            equation = cancel(equation, ending_at[last], last)
        if last != TOTAL and is_modest(equation):
            ending_at[last] = equation
            left = {order[place]: factor for place, factor in equation.items() if place != TOTAL}
            if equation is not original and len(left) <= longest:
                total = equation[TOTAL]
                found.append(Linear(rule.variables, (*left,), (*left.values(),), total, total))
    return found


def is_modest(equation: Equation) -> bool:
    factors = [abs(factor) for place, factor in equation.items() if place != TOTAL]
    return len(factors) <= MAX_TERMS and max(factors, default=0) <= MAX_FACTOR


def cancel(one: Equation, other: Equation, place: int) -> Equation:
    """The combination of two equations that lacks one variable, in lowest terms."""
    mixed = {
        at: one.get(at, 0) * other[place] - other.get(at, 0) * one[place] for at in one | other
    }
    divisor = gcd(*mixed.values()) or 1
    return {at: factor // divisor for at, factor in mixed.items() if factor or at == TOTAL}
