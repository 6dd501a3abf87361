-- The one row estimates the size of the sampled level.
SELECT coalesce(sum(weight), 0) FROM {{ work("probe") }}
