"""The parent links of a transcript that can branch."""


class Tree:
    """Nodes are numbered in file order, and a parent always comes before its child."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}
        self.parents: list[int] = []
        self.forked = False

    def add(self, node_id: str, parent_id: str | None, *, root: bool = False) -> int:
        """A record whose parent was lost, or never named, follows the record before it."""
        node = len(self.parents)
        parent = -1 if root else self.nodes.get(parent_id or "", node - 1)
        self.parents.append(parent)
        if parent != node - 1:
            self.forked = True
        if node_id:
            self.nodes[node_id] = node
        return node

    def path_to(self, leaf: int) -> set[int]:
        path = set()
        while leaf >= 0:
            path.add(leaf)
            leaf = self.parents[leaf]
        return path
