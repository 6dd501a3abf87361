{% from "db/_encoding.sql" import decoded, joined, separator %}
{# A rule's id, from its sides as they are stored. #}
{% macro rule_id(lhs, rhs) %}md5({{ joined(lhs, separator) }} || {{ rhs | sql }}){% endmacro %}

{# The columns of the view `rules`, from a table `stored` that has the columns of stored_rules. #}
{% macro rule_columns(rhs_count="rhs_count") -%}
    stored.name,
    stored.run_id,
    {{ rule_figures(rhs_count=rhs_count) }}
{%- endmacro %}

{# Those that a rule has without a run. Every engine can compute them. The arguments are the counts to divide by. #}
{% macro rule_figures(lhs_count="lhs_count", rhs_count="rhs_count") -%}
    {{ rule_id("stored.lhs", "stored.rhs") }} AS rule_id,
    {{ decoded("stored.lhs") }} AS lhs,
    {{ decoded("stored.rhs") }} AS rhs,
    {{ decoded("coalesce(stored.lhs_labels, stored.lhs)") }} AS lhs_labels,
    {{ decoded("coalesce(stored.rhs_labels, stored.rhs)") }} AS rhs_labels,
    count,
    lhs_count,
    rhs_count,
    baskets,
    {{ d.ratio("count", "baskets") }} AS support,
    {{ d.ratio("count", lhs_count) }} AS confidence,
    CAST(count AS {{ d.double }}) * baskets / (CAST({{ lhs_count | sql }} AS {{ d.double }}) * {{ rhs_count | sql }}) AS lift,
    {{ d.ratio("count * baskets - lhs_count * rhs_count", "baskets * baskets") }} AS leverage,
    CASE
        WHEN count = {{ lhs_count | sql }} THEN CAST('Infinity' AS {{ d.double }})
        ELSE {{ d.ratio("lhs_count * (baskets - rhs_count)", "baskets * (%s - count)" % lhs_count) }}
    END AS conviction
{%- endmacro %}

{# What a rule adds. Runs of release 0.2.0 and before have NULL. #}
{% macro added_figures() -%}
    controlled_lift,
    extra_baskets,
    extra_revenue,
    extra_revenue_low,
    extra_revenue_high,
    promoted_share,
    relation
{%- endmacro %}

{# What judging adds to them, from the columns of stored_verdicts. #}
{% macro judged_figures() -%}
    verdict,
    rank,
    count / expected_count AS adjusted_lift,
    expected_count,
    improvement,
    size_p_value,
    evidence,
    revenue,
    open_revenue,
    customers,
    {{ added_figures() }}
{%- endmacro %}

{% macro enclosed(text) %}{{ separator }} || {{ text | sql }} || {{ separator }}{% endmacro %}

{# The stored form of each itemset that has one item less than the stored `items`; '' for the empty one. #}
{% macro one_shorter(items) -%}
{% set rest %}trim(replace({{ enclosed(items) }}, {{ enclosed("item") }}, {{ separator }}), {{ separator }}){% endset %}
{{ d.each(decoded(items), "item", rest) }}
{%- endmacro %}
