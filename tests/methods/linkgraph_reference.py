"""Sections 3, 4 and 6 of the paper, written plainly and slowly."""

import math
from collections import Counter

import networkx as nx


def vector(page, own, pages, s):
    """`page` counts its names."""
    weights = {}
    for name, count in page.items():
        frequency = sum(name in other for other in pages)
        if s.weight == "tfidf":
            weight = count * math.log((len(pages) + 1) / frequency)
        else:
            share = sum(other[name] for other in pages) / sum(other.total() for other in pages)
            weight = math.log(count / page.total() / share)
        if (
            name != own
            and frequency >= s.min_frequency
            and weight >= s.min_weight
            and weight > 1e-9
        ):
            weights[name] = weight
    heaviest = sorted(weights, key=lambda name: (-round(weights[name], 6), name))
    return unit({name: weights[name] for name in heaviest[: s.max_features]})


def unit(weights):
    length = math.hypot(*weights.values())
    return {name: weight / length for name, weight in weights.items()}


def cosine(a, b):
    return sum(weight * b.get(name, 0) for name, weight in a.items())


def jaccard(a, b):
    return len(a.keys() & b.keys()) / max(1, len(a.keys() | b.keys()))


def link(vectors, similarity, s_min, k_pos):
    graph = nx.empty_graph(len(vectors))
    for i, one in enumerate(vectors):
        others = [*range(i + 1, len(vectors)), *range(i)]
        near = [j for j in others if similarity(one, vectors[j]) >= s_min]
        graph.add_edges_from((i, j) for j in near[:k_pos])
    return sorted(sorted(component) for component in nx.connected_components(graph))


def recluster(clusters, vectors, s):
    def centroid(cluster):
        total = Counter()
        for row in cluster:
            total.update(vectors[row])
        return unit(total)

    def merge(some, describe, similarity, s_min):
        some = sorted(some)
        groups = link([describe(c) for c in some], similarity, s_min, s.k_pos)
        return [sorted(row for n in group for row in some[n]) for group in groups]

    def top(cluster):
        return dict(Counter(centroid(cluster)).most_common(s.top_features))

    ranked = sorted(clusters, key=lambda cluster: (-len(cluster), cluster))
    count = max(1, math.ceil(len(ranked) * s.big_share - 1e-9))
    big, small = sorted(ranked[:count]), []
    profiles = [centroid(cluster) for cluster in big]
    for cluster in ranked[count:]:
        similarities = [cosine(centroid(cluster), profile) for profile in profiles]
        if similarities and max(similarities) >= s.s_assign:
            nearest = similarities.index(max(similarities))
            big[nearest] = sorted(big[nearest] + cluster)
        else:
            small.append(cluster)
    for _ in range(2):
        small = merge(small, centroid, cosine, s.s_small)
        in_big = {row for cluster in big for row in cluster}
        medium = [cluster for cluster in small if len(cluster) >= s.medium_size]
        merged = merge(big + medium, top, jaccard, s.s_top)
        big = [cluster for cluster in merged if in_big.intersection(cluster)]
        small = [c for c in small if c not in medium] + [c for c in merged if c not in big]
    return sorted(big + small)
