"""Two small crawls about namesakes, and their gold file.

Every page, person, place and firm in them is invented. A model wrote the pages and their labels.
"""

from pathlib import Path

CRAWLS = Path(__file__).parent / "crawls"  # laid out as an inbox
GOLD = Path(__file__).parent / "gold.tsv"
NAMES = ("Tomas Reyland", "Imogen Varga", "Priya Lindqvist", "Ashmere", "Corvane")
