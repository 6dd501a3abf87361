// The table of what customers buy next.

function nextTable(rules, nameOf, choose) {
  const showRows = pagedTable(byId("next-table"), [
    ...sideColumns(nameOf, choose, ["First bought", "Went on to buy"]),
    numberColumn("First buyers", "lhs_customers", whole),
    numberColumn("Went on", "customers", whole),
    numberColumn("Share", "confidence", percent),
    numberColumn("Times the usual", "lift", decimal),
    numberColumn("Median days", "median_days", whole),
  ]);
  const { total, command: start } = byId("next-panel").dataset;
  const leftOut = (code) => [`· The report holds ${whole(rules.length)} of the ${whole(total)} rules; `, command(start, code), " has them all."];
  return (code) => showRows(rules.filter((rule) => hasItem(rule, code)), rules.length < total ? leftOut(code) : []);
}
