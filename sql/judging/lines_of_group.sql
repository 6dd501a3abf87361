{# A row is an order line of one group. #}
(SELECT * FROM {{ work("group_lines") }} WHERE group_id = {{ group_id }})
