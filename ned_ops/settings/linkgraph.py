"""Settings for the `linkgraph` method."""

from typing import Literal

from pydantic import Field

from ned_ops.settings.section import Section


class LinkgraphSettings(Section):
    """The method of Sarmento and others (2009)."""

    weight: Literal["tfidf", "mi"] = "tfidf"
    """How a co-occurring name is weighted: TF-IDF, or pointwise mutual information."""
    similarity: Literal["jaccard", "cosine"] = "cosine"
    """Jaccard compares the sets of names that pass the filters; cosine, their weights."""
    min_frequency: int = Field(default=2, ge=1)
    """Names in fewer documents than this are not features."""
    min_weight: float = Field(default=0.0, ge=0)
    """Names that weigh less than this are not features."""
    max_features: int = Field(default=5000, ge=1)
    """A mention keeps this many of its heaviest features."""
    s_min: float = Field(default=0.02, gt=0, le=1)
    """Two mentions are linked at this similarity or above."""
    k_pos: int = Field(default=8, ge=1)
    """A mention stops looking once it has found this many neighbours."""
    min_cluster: int = Field(default=1, ge=1)
    """Smaller clusters skip re-clustering and become marked singletons. The paper has 5."""
    big_share: float = Field(default=0.1, gt=0, le=1)
    """The share of a name's clusters that count as big."""
    s_assign: float = Field(default=0.006, gt=0, le=1)
    """A small cluster joins its nearest big one at this similarity or above."""
    s_small: float = Field(default=0.02, gt=0, le=1)
    """Small clusters merge with each other at this similarity or above."""
    medium_size: int = Field(default=5, ge=1)
    """A small cluster becomes medium once it has this many mentions."""
    top_features: int = Field(default=3, ge=1)
    """Big and medium clusters are compared on this many of their heaviest features."""
    s_top: float = Field(default=0.3, gt=0, le=1)
    """Big and medium clusters merge at this similarity of their top features, or above."""
