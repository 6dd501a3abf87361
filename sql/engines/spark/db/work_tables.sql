-- A row is a work table of any client.
SHOW TABLES{% if schema %} IN {{ d.quote(*schema) }}{% endif %} LIKE {{ prefix ~ "*" }}
