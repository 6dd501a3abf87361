{# A row is a record that holds data. #}
(SELECT * FROM {{ kinds }} WHERE kind IN ('data', 'doubtful'))
