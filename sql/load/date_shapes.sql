-- The one row lists a value of each shape in a column, commonest first: 3/4/2024 and 5/6/2023 have one shape.
{% import "load/_cells.sql" as cell with context %}
SELECT list(example ORDER BY cells DESC, example)
FROM (
    SELECT min(value) AS example, sum(cells) AS cells
    FROM {{ cell.values_of(position) }}
    GROUP BY replace(replace(replace(replace(replace(replace(replace(replace(replace(
        value, '1', '0'), '2', '0'), '3', '0'), '4', '0'), '5', '0'), '6', '0'), '7', '0'), '8', '0'), '9', '0')
    ORDER BY cells DESC
    LIMIT {{ most }}
)
