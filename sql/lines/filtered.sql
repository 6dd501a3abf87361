{# A row is one of the user's that passes --where, which may end in a comment. #}
(SELECT * FROM {{ relation }} {{ name | id }} WHERE (
{{ where }}
))
