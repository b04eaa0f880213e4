"""DIDPPy models (pip install didppy) with the moves and bounds of `hooks.py`."""

import didppy as dp
from optima.instances import nearest

REST = dp.IntExpr.state_cost()


def salesman(d, opens=None, closes=None):
    model, n = dp.Model(), len(d)
    cities = model.add_object_type(n)
    left = model.add_set_var(cities, list(range(1, n)))
    at, table = model.add_element_var(cities, 0), model.add_int_table(d)
    clock = model.add_int_resource_var(0, less_is_better=True) if opens else None
    for city in range(1, n):
        effects = [(left, left.remove(city)), (at, city)]
        if opens:
            effects.append((clock, dp.max(clock + table[at, city], opens[city])))
            model.add_state_constr(~left.contains(city) | (clock + table[at, city] <= closes[city]))
        move = dp.Transition(str(city), table[at, city] + REST, [left.contains(city)], effects)
        model.add_transition(move)
    model.add_base_case([left.is_empty()], cost=table[at, 0])
    model.add_dual_bound(model.add_int_table(nearest(d))[left] + nearest(d)[0])
    return model


def knapsack(capacity, items):
    model = dp.Model(maximize=True)
    item = model.add_element_var(model.add_object_type(len(items) + 1), 0)
    room = model.add_int_resource_var(capacity, less_is_better=False)
    weight, value = (
        model.add_int_table(list(column)) for column in zip(*items, (1, 0), strict=True)
    )
    taken = [(item, item + 1), (room, room - weight[item])]
    model.add_transition(dp.Transition("take", value[item] + REST, [weight[item] <= room], taken))
    model.add_transition(dp.Transition("skip", REST, [], [(item, item + 1)]))
    model.add_base_case([item == len(items)])
    model.add_dual_bound(room * value[item] // weight[item])
    return model
