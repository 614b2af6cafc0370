"""What `gofish hear` made of a line, in the short form that test data is labelled in."""


def label(move):
    if move["move"] in ("ask", "book"):
        return f"{move['move']} {move['player'] or '-'} {move['rank']}"
    return f"give {move['count'] or '-'}" if move["move"] == "give" else move["move"]


def labels(lines):
    return [" + ".join(map(label, line["moves"])).replace("go_fish + lucky", "lucky") or "none" for line in lines]
