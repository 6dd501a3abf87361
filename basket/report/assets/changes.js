// The table of changed rules.

function changeTable(changes, nameOf, choose) {
  const bothRuns = (title, measure, format) => ({
    title,
    number: true,
    value: (row) => row[measure] ?? row[`earlier_${measure}`],
    show: (_, row) => [row[`earlier_${measure}`], row[measure]].filter((value, now) => now || value !== null).map((value) => (value === null ? "–" : format(value))).join(" → "),
    saved: (row) => ({ [`${title} before`]: row[`earlier_${measure}`], [`${title} now`]: row[measure] }),
  });
  const showRows = pagedTable(byId("change-table"), [
    { title: "Change", className: "word", value: (row) => row.sort },
    ...sideColumns(nameOf, choose),
    bothRuns("Baskets", "count", whole),
    bothRuns("Share of baskets", "support", percent),
    bothRuns("Confidence", "confidence", percent),
    bothRuns("Lift", "lift", decimal),
    { title: "Why", className: "why", value: (row) => row.why || null },
  ]);
  const [panel, select] = [byId("change-panel"), byId("change")];
  const [, ...sorts] = select.options;
  let item = null;

  function leftOut() {
    const total = Number((select.value ? select.selectedOptions[0] : panel).dataset.total);
    const held = changes.filter((row) => ["", row.sort].includes(select.value)).length;
    if (held === total) return [];
    const more = item === null ? "" : ", so some with this item may be left out";
    return [`· The report holds the weightiest ${whole(held)} of ${whole(total)} changes${more}; `, command(panel.dataset.command), " has them all."];
  }

  function show() {
    const rows = changes.filter((row) => hasItem(row, item));
    const count = (sort) => (item === null ? Number(sort.dataset.total) : rows.filter((row) => row.sort === sort.value).length);
    byId("change-counts").replaceChildren(...sorts.filter(count).map((sort) => figureItem(whole(count(sort)), sort.value)));
    showRows(rows.filter((row) => ["", row.sort].includes(select.value)), leftOut());
  }

  select.addEventListener("input", () => {
    show();
    address.save();
  });
  address.keepField(select);
  return (code) => {
    item = code;
    show();
  };
}
