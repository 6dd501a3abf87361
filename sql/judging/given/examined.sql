{% from "judging/_stored.sql" import no_figures %}
-- There is no row, as no given rule could be examined. The columns are those of stored_verdicts that judged.sql reads.
SELECT lhs, rhs, fault AS verdict, {{ no_figures() }}
FROM {{ given }}
WHERE FALSE
