"""Printing the results."""


def heading(*columns):
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def times(ratio):
    return f"{ratio:.1f}x" if ratio >= 1 else f"{ratio:.2f}x"
