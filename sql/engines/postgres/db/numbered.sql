SELECT row_number() OVER () - 1 + {{ first }} AS rowid, *
FROM (
{{ rows }}
) AS unnumbered
