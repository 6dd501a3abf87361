{% from "db/rows.sql" import in_share %}
{% from "mining/counting/_bitmaps.sql" import root_of %}
{# Two ways from the CTE `short_baskets` to `short_pairs`: those of a batch that reach the count `least`. #}

{# The remainder changes nothing but tells the planner the range, so that it counts in an array. #}
{% macro slot_in(batch) -%}
{% if batch.dense %}CAST(slot AS UINTEGER) % {{ [batch.slots, 1] | max }}{% else %}slot{% endif %}
{%- endmacro %}

{% macro own_slots(batch, least, share) %}
{% set base = batch.start * (batch.start - 1) // 2 %}
-- A pair's slot is its number in the triangle of all pairs: the sum of the numbers below i1, plus i2.
entries AS (
    SELECT
        CAST(CAST(item AS BIGINT) * (item - 1) {{ d.div }} 2 - {{ base }} AS {{ ("INTEGER" if batch.slots < 2 ** 31 else "BIGINT") | sql }}) AS first_slot,
        {{ d.head("items", "array_position(items, item) - 1") }} AS partners
    FROM (SELECT items, {{ d.unnest }}(items) AS item FROM short_baskets) AS entry
    WHERE item >= {{ [batch.start, 1] | max }} AND item < {{ batch.stop }}{{ in_share(share, "item") }}
    {{ d.clustered_by("first_slot") }}
),
{{ counted(batch, least) }},
short_pairs AS (
    SELECT i1, CAST(CAST(slot AS BIGINT) + {{ base }} - CAST(i1 AS BIGINT) * (i1 - 1) {{ d.div }} 2 AS INTEGER) AS i2, count
    FROM (SELECT *, CAST({{ root_of("CAST(slot AS BIGINT) + %d" % base) }} AS INTEGER) AS i1 FROM counted) AS rooted
)
{%- endmacro %}

{% macro counted(batch, least) %}
occurrences AS (
    SELECT first_slot + partner AS slot FROM (SELECT first_slot, {{ d.unnest }}(partners) AS partner FROM entries) AS occurrence
),
counted AS (
    SELECT {{ slot_in(batch) }} AS slot, count(*) AS count FROM occurrences GROUP BY 1 HAVING count(*) >= {{ least }}
)
{%- endmacro %}

{# Where a root's slots start, and which of them a partner has. These follow `Sharing` in mining/pair_plan.py. #}
{% macro first_slot(batch, root) -%}
CAST(CAST({{ root | sql }} AS BIGINT) * ({{ root | sql }} + {{ 2 * batch.sharing.width * (batch.sharing.offset + 1) }}) // {{ 2 * batch.sharing.width }} - {{ batch.first_slot }} AS INTEGER)
{%- endmacro %}

{% macro slot_of(sharing, partner) -%}
least({{ partner | sql }}, {{ sharing.offset }} + ({{ partner | sql }} >> {{ sharing.bits }}))
{%- endmacro %}

{# For DuckDB alone, as only an array gains by it. #}
{% macro shared_slots(batch, least) %}
{% set sharing = batch.sharing %}
-- Partners below {{ sharing.own }} have a slot each, and {{ sharing.width }} rarer ones share one. A shared slot that fills is counted again.
entries AS (
    SELECT {{ first_slot(batch, "item") }} AS first_slot, slots[:array_position(items, item) - 1] AS partners
    FROM (
        SELECT items, slots, unnest(items) AS item
        FROM (SELECT items, list_transform(items, lambda id: {{ slot_of(sharing, "id") }}) AS slots FROM short_baskets)
    )
    WHERE item >= {{ batch.start }} AND item < {{ batch.stop }}
),
{{ counted(batch, least) }},
filled AS MATERIALIZED (
    SELECT i1, first_slot, CAST(slot AS INTEGER) AS slot, count
    FROM counted
    ASOF JOIN (
        SELECT CAST(id AS INTEGER) AS i1, {{ first_slot(batch, "id") }} AS first_slot FROM range({{ batch.start }}, {{ batch.stop }}) AS root (id)
    ) ON CAST(slot AS INTEGER) >= first_slot
),
shared AS (
    SELECT * FROM filled WHERE slot - first_slot >= {{ sharing.own }}
),
rare_pairs AS (
    SELECT i1, first_slot, unnest(rare[:array_position(rare, i1) - 1]) AS i2
    FROM (
        SELECT rare, unnest(rare[2:]) AS i1
        FROM (SELECT list_filter(items, lambda id: id >= {{ sharing.own }}) AS rare FROM short_baskets WHERE items[-2] >= {{ sharing.own }})
    )
    JOIN (SELECT DISTINCT i1, first_slot FROM shared) USING (i1)
),
short_pairs AS (
    SELECT i1, slot - first_slot AS i2, count FROM filled WHERE slot - first_slot < {{ sharing.own }}
    UNION ALL
    SELECT i1, i2, count(*)
    FROM rare_pairs
    JOIN (SELECT slot FROM shared) ON slot = first_slot + {{ slot_of(sharing, "i2") }}
    GROUP BY i1, i2
    HAVING count(*) >= {{ least }}
)
{%- endmacro %}
