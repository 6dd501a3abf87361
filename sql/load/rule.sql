{#
The rule of an append: a stored line is changed or removed only on proof, or when the user says so for that basket.
Otherwise both lines are kept, or the load asks. `told` is a `Told` of basket/load/compare.py.
#}

{% macro judge(lines, versions, round, columns, told) %}
-- A row is an arriving line and its stored equal, or either alone, with what is to become of their basket.
{# Flags that were typed for one file are the user's answer about it. Otherwise they act only where the data agrees. #}
{% set is_answer = told.names_one_file and not told.is_standing %}
{% set corrects, replaces = told.replaces and is_answer, told.replaces and not told.inherits %}
{% set repeats = none if told.is_standing else told.repeats %}
{% set is_one_basket = told.states_key and (told.splits or is_answer) %}
{% set gained, places = range(columns.gained | length), range(columns.places | length) %}
WITH this_round AS (
    SELECT * EXCLUDE (file), file AS version_file FROM {{ versions }} WHERE round = {{ round }}
),
met AS (
    SELECT
        lines.*,
        file = version_file AS arrives,
        {# An event happens once. Another time for it makes another sale, unless it was blank or the status moved too. #}
        hash(0{% for n in range(columns.events | length) %}, CASE
            WHEN bool_and(arrives OR (event_{{ n }} IS NOT NULL AND NOT is_edited)) OVER of_sale AND min(state) OVER of_sale = max(state) OVER of_sale
                AND bool_or(arrives) OVER of_sale AND NOT bool_and(arrives) OVER of_sale
            THEN event_{{ n }}
        END{% endfor %}) AS events,
        {# A column that the table gained counts only where both versions have it. #}
        hash(sale, events{% for n in gained %}, CASE WHEN count(DISTINCT CASE WHEN gained_{{ n }} IS NOT NULL THEN arrives END) OVER (PARTITION BY basket) = 2 THEN gained_{{ n }} END{% endfor %}) AS likeness,
        0{% for n in gained %} + CAST(gained_{{ n }} IS NOT NULL AS INTEGER){% endfor %} AS width,
        gone + count(*) FILTER (is_replaced) OVER of_sale AS lost
    FROM {{ lines }} AS lines JOIN this_round USING (basket)
    WHERE is_held OR is_replaced OR file = version_file
    WINDOW of_sale AS (PARTITION BY basket, sale)
    QUALIFY NOT is_replaced
),
numbered AS (
    -- Of equal lines, the file's first meets the table's last.
    SELECT *, row_number() OVER (PARTITION BY basket, likeness, arrives ORDER BY is_covered DESC, status, if(arrives, line, -line)) AS copy
    FROM met
),
pairs AS (
    SELECT
        basket,
        new.line AS new_line,
        old.line AS old_line,
        coalesce(new.item, old.item) AS item,
        CASE
            WHEN new.is_covered THEN 'covered'
            WHEN new.line IS NULL THEN 'missing'
            WHEN old.line IS NULL THEN if(copy - count(old.line) OVER (PARTITION BY basket, likeness) <= new.lost, 'gone', 'new')
            WHEN new.content = old.content OR new.width < old.width THEN 'same'
            WHEN old.is_edited AND NOT {{ corrects }} THEN 'edited'
            ELSE 'restated'
        END AS kind,
        new.status <> old.status AS has_new_status,
        new.is_refund,
        new.opens_file,
        old.is_at_edge AND NOT old.opens_file AS meets_end,
        -- Rows that come again in their old order all have the same shift.
        if(old.file = -1, TRY_CAST(old.stored_row AS BIGINT), old.line) - new.line AS shift
    FROM (FROM numbered WHERE arrives) AS new FULL JOIN (FROM numbered WHERE NOT arrives) AS old USING (basket, likeness, copy)
),
pairings AS (
    SELECT
        basket,
        count(old_line) > 0 AS is_stored,
        count(*) FILTER (kind IN ('same', 'edited', 'restated')) > 0 AS has_equal,
{% for kind in ("covered", "missing", "gone", "new", "edited", "restated") %}
        bool_or(kind = {{ kind }}) AS has_{{ kind | sql }},
{% endfor %}
        NOT coalesce(list_has_any(list(item) FILTER (kind = 'new'), list(item) FILTER (kind = 'missing')), false) AS has_other_items,
        coalesce(bool_and(is_refund) FILTER (kind = 'new'), false) AS adds_refunds,
        coalesce(bool_or(has_new_status) FILTER (kind = 'restated'), false) AS is_updated,
        -- The file takes up where the stored lines end.
        NOT coalesce(bool_or(has_new_status), false)
            AND coalesce(max(old_line) FILTER (kind = 'missing') < min(old_line) FILTER (kind IN ('same', 'restated')), true)
            AND coalesce(max(new_line) FILTER (kind IN ('same', 'restated')) < min(new_line) FILTER (kind = 'new'), true) AS follows_on
    FROM pairs
    GROUP BY basket
),
sides AS (
    SELECT
        basket,
        bool_or(arrives AND is_at_edge) AS is_at_edge,
        bool_or(is_at_edge AND NOT arrives) AS came_last,
        bool_or(arrives AND opens_file) AS comes_first,
        bool_or(arrives AND is_doubtful) AS is_doubtful,
        sum(hash(unpriced, events)) FILTER (arrives) = sum(hash(unpriced, events)) FILTER (NOT arrives) AS differs_in_figures_alone,
        coalesce(false
{% for n in places %}
            OR min(place_{{ n }}) FILTER (arrives) > max(place_{{ n }}) FILTER (NOT arrives)
            OR max(place_{{ n }}) FILTER (arrives) < min(place_{{ n }}) FILTER (NOT arrives)
{% endfor %}
        , false) AND NOT {{ is_one_basket }} AS has_moved
    FROM met
    GROUP BY basket
),
evidence AS (
    -- A file overlaps if it repeats a whole basket, or the end of one and the start of the next, which came last.
    SELECT * REPLACE (
        file_overlaps OR (
            NOT is_keyless
            AND bool_or(has_equal AND follows_on AND comes_first AND NOT (has_new OR came_last OR is_keyless)) OVER of_file
            AND bool_or(has_equal AND follows_on AND came_last AND NOT (has_missing OR is_keyless)) OVER of_file
        ) AS file_overlaps
    )
    FROM pairings JOIN sides USING (basket) JOIN this_round USING (basket)
    WINDOW of_file AS (PARTITION BY version_file)
),
baskets AS (
    SELECT
        *,
        -- One of the exports starts or ends inside the basket.
        has_equal AND CASE
            WHEN is_at_edge THEN file_overlaps OR (follows_on AND came_last)
            ELSE file_overlaps AND follows_on AND NOT {{ replaces }}
        END AS is_cut,
        CASE
            WHEN is_keyless THEN if({{ told.repeats == "keep" }} AND NOT file_overlaps AND NOT is_copy, 'add all', 'add')
            -- Proof: the basket comes again whole.
            WHEN NOT (has_new OR has_gone OR has_missing) THEN 'add'
            WHEN is_copy OR (has_covered AND NOT (has_new OR has_gone OR has_equal)) THEN 'skip'
            WHEN {{ corrects }} AND (has_new OR has_gone OR NOT (is_cut AND file_is_export))
                THEN if(has_moved AND NOT has_covered, 'ask about the key', 'replace')
            -- Corrections and deletions stay.
            WHEN has_gone AND NOT has_new THEN 'add'
            WHEN has_new AND is_doubtful AND NOT {{ repeats == "keep" }} THEN if({{ repeats == "skip" }}, 'leave', 'ask about repeats')
            -- Proof: the basket is new, or its file has grown.
            WHEN has_covered OR NOT (is_stored OR has_gone) THEN 'add'
            WHEN {{ told.inherits and repeats == "skip" }} THEN 'leave'
            WHEN has_moved THEN 'ask about the key'
            -- One version has all the lines of the other.
            WHEN NOT has_new OR NOT (has_missing OR has_gone) THEN CASE
                WHEN {{ repeats == "keep" }} AND NOT (is_cut AND file_overlaps) THEN 'add all'
                WHEN is_cut OR {{ repeats is not none }} OR (has_new AND (file_overlaps OR {{ replaces or told.splits }})) THEN 'add'
                ELSE 'ask about repeats'
            END
            -- A flag that was left in a job must not double a corrected line, nor lose a basket's other part.
            WHEN {{ told.splits }} AND ({{ is_answer }} OR (has_other_items AND (is_cut OR NOT has_equal))) THEN 'add'
            -- Other figures alone may be a further sale. Something that comes again unchanged must show a new export of it.
            WHEN {{ replaces }} AND differs_in_figures_alone AND (has_equal OR (file_overlaps AND NOT (came_last AND comes_first)))
                THEN 'replace'
            ELSE 'ask about the lines'
        END AS action
    FROM evidence
)
SELECT
    basket, version_file AS file, new_line, old_line, is_keyless, adds_refunds, opens_file, meets_end, shift,
    action = 'replace' AS is_replaced,
    is_replaced OR (action = 'add' AND kind = 'restated') AS drops_old,
    drops_old OR (action = 'add' AND kind = 'new' AND NOT is_copy) OR (action = 'add all' AND kind <> 'covered') AS takes_new,
    is_keyless AND NOT file_overlaps AND NOT is_copy AND kind NOT IN ('new', 'missing', 'covered') AS is_unproven_repeat,
    CASE
        WHEN starts_with(action, 'ask') THEN action
        WHEN action = 'skip' THEN 'skipped'
        WHEN action = 'leave' THEN 'outdated'
        WHEN is_replaced OR action = 'add all' OR has_new THEN if(NOT is_stored, 'added', if(is_replaced, 'replaced', 'joined'))
        WHEN has_restated THEN if(is_updated, 'updated', 'filled')
        ELSE if(has_gone OR has_edited, 'outdated', 'skipped')
    END AS outcome
FROM pairs JOIN baskets USING (basket)
{% endmacro %}

{% macro apply(lines, judged) %}
-- Notes which lines the table is to hold after a round.
UPDATE {{ lines }} AS lines SET is_held = true WHERE line IN (SELECT new_line FROM {{ judged }} WHERE takes_new);
UPDATE {{ lines }} AS lines SET is_held = false, is_replaced = judged.is_replaced AND judged.new_line IS NULL
FROM {{ judged }} AS judged
WHERE lines.line = judged.old_line AND judged.drops_old
{% endmacro %}

{% macro outcomes(judged) %}
-- A row is an outcome for the baskets of a file, with one of them.
SELECT outcome, file, count(DISTINCT basket) AS count, min(basket) AS example, arg_min(adds_refunds, basket) AS adds_refunds
FROM {{ judged }}
WHERE NOT is_keyless
GROUP BY ALL
ORDER BY file
{% endmacro %}

{% macro repeats(judged) %}
-- A row is a line without a key that equals an earlier one.
SELECT file, new_line, shift, opens_file, meets_end FROM {{ judged }} WHERE is_unproven_repeat
{% endmacro %}

{% macro runs(repeats) %}
-- A row is a file with such lines. They are a run if they are unbroken and mostly in their old order.
-- A short run is also what two tills sell by chance, so it must lead from the end of one file into the next.
SELECT
    file,
    count(*) AS rows,
    max(new_line) - min(new_line) + 1 = rows AND rows > 1 AS is_unbroken,
    is_unbroken AND 2 * count(*) FILTER (is_in_step) >= rows AND (rows >= 5 OR (bool_or(opens_file) AND bool_or(meets_end))) AS is_run
FROM (
    SELECT *, shift = lag(shift) OVER (PARTITION BY file ORDER BY new_line) AS is_in_step
    FROM ({% for round in repeats %}FROM {{ round }}{% if not loop.last %} UNION ALL {% endif %}{% endfor %})
)
GROUP BY file
ORDER BY file
{% endmacro %}
