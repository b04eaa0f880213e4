def is_order_hidden(function, names):
    return False
