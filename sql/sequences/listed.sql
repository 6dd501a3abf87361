{# A row is a rule of what is bought next, with the column that runs/read_sorted.sql breaks ties by. #}
(SELECT *, customers AS count FROM {{ view }})
