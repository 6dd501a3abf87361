-- Swaps the itemsets that judging asks for with those of them that the base lacks.
ALTER TABLE {{ work("sets") }} RENAME TO {{ work("swapped_sets") }};
ALTER TABLE {{ work("missing_sets") }} RENAME TO {{ work("sets") }};
ALTER TABLE {{ work("swapped_sets") }} RENAME TO {{ work("missing_sets") }}
