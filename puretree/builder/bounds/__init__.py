"""Bounds: ways to score fewer candidates and still find every one that ties for the best.

Each rests on a property that the criterion's author declared; ``applicability`` decides which
apply. A bound chooses the candidates of a first round, and limits the scores of those that it
skipped. Where that limit does not rule them out, the splitter scans them in another round.
"""
