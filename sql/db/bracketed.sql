{# The query may start or end in a comment. #}
(
{{ query }}
)
