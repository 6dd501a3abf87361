-- Adds what was just counted, for the itemsets that the base {% if missing %}lacks{% else %}has{% endif %}.
INSERT INTO {{ work("profile_parts") }}
SELECT key, cell, {{ sign }} * count
FROM {{ work("profiles") }}
WHERE key <> 0 AND key {% if not missing %}NOT {% endif %}IN (SELECT key FROM {{ work("missing_sets") }})
