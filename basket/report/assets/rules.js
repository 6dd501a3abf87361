// The panels of rules. Each function sets one up, and returns what shows it for an item's code, or for null.

const VERDICTS = { top: "short list", mirror: "trusted", "basket size": "basket size", unproven: "unproven" };

function topRulesAndCharts(mined, draw) {
  const views = new Map([[null, mined.all], ...mined.views]);

  const unbroken = (note) => note.replaceAll(" ", "\u00a0");

  function card(rule) {
    const usual = rule.confidence / rule.lift;
    const meter = element("div", { className: "meter" }, element("span", {}), element("i", {}));
    meter.firstChild.style.width = `${rule.confidence * 100}%`;
    meter.lastChild.style.left = `${usual * 100}%`;
    const notes = [`Usually ${percent(usual)}`];
    if (rule.revenue !== null) notes.push(`revenue ${whole(rule.revenue)}`);
    if (rule.open_revenue !== null) notes.push(`open revenue ${whole(rule.open_revenue)}`);
    if (rule.verdict && rule.verdict !== "top") notes.push("not on the short list");
    return element("li", {}, element("p", {}, ...inWords(rule)), meter, element("p", { className: "note" }, notes.map(unbroken).join(" · ")));
  }

  return (code) => {
    const view = views.get(code) ?? { top: [], charts: {} };
    const cards = view.top.map((at) => card(mined.rules[at]));
    byId("top-rules")?.replaceChildren(...(cards.length ? cards : [element("li", {}, "No rule in this report has this item.")]));
    return Promise.all(["network", "matrix", "items"].map((name) => draw(name, view.charts[name])));
  };
}

function ruleTable(mined, nameOf, draw, choose) {
  const { rules } = mined;
  const names = (rule, side) => rule[side].map(nameOf);
  const texts = rules.map((rule) => [...rule.lhs, ...rule.rhs].map((code) => `${nameOf(code)} ${code}`).join(" ").toLowerCase());
  const columns = [
    { ...numberColumn("Rank", "rank", whole), ascending: true },
    ...sideColumns(names, choose),
    numberColumn("Baskets", "count", whole),
    numberColumn("Support", "support", percent),
    numberColumn("Confidence", "confidence", percent),
    numberColumn("Lift", "lift", decimal),
    numberColumn("Adjusted lift", "adjusted_lift", decimal),
    numberColumn("Revenue", "revenue", whole),
    numberColumn("Open revenue", "open_revenue", whole),
    { title: "Verdict", className: "word", value: (rule) => VERDICTS[rule.verdict] ?? null },
  ];
  const showRows = pagedTable(byId("rule-table"), columns.filter((column) => rules.some((rule) => column.value(rule) !== null)));
  let item = null;

  function show() {
    const parts = byId("search").value.toLowerCase().split(/\s+/);
    const [count, confidence, lift] = ["count", "confidence", "lift"].map((name) => Number(byId(`least-${name}`).value));
    const onlyTop = byId("verdict").value === "top";
    const fits = (rule, at) =>
      hasItem(rule, item) &&
      (!onlyTop || rule.verdict === "top") &&
      rule.count >= count &&
      rule.confidence >= confidence / 100 - 1e-9 &&
      rule.lift >= lift &&
      parts.every((part) => texts[at].includes(part));
    const kept = [...rules.keys()].filter((at) => fits(rules[at], at));
    showRows(kept.map((at) => rules[at]));
    // The scatter holds the rules in reverse, so that the best lie on top.
    return draw("scatter", kept.length && withPoints(mined.scatter, kept.map((at) => rules.length - 1 - at).reverse()));
  }

  byId("filters").addEventListener("input", show);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  let widened = false;
  return (code) => {
    item = code;
    // An item with no rule on the short list would show an empty table beside full charts.
    if (widened) byId("verdict").value = "top";
    widened = byId("verdict").value === "top" && !rules.some((rule) => rule.verdict === "top" && hasItem(rule, code));
    if (widened) byId("verdict").value = "all";
    return show();
  };
}

function changeTable(changes, choose) {
  const showRows = pagedTable(byId("change-table"), [
    { title: "Change", className: "word", value: (row) => row.change },
    ...sideColumns((row, side) => row[`${side}_labels`], choose),
    numberColumn("Baskets before", "earlier_count", whole),
    numberColumn("Baskets now", "count", whole),
    numberColumn("Confidence before", "earlier_confidence", percent),
    numberColumn("Confidence now", "confidence", percent),
  ]);
  let item = null;
  const show = () => showRows(changes.filter((row) => hasItem(row, item) && ["", row.change].includes(byId("change").value)));
  byId("change").addEventListener("input", show);
  return (code) => {
    item = code;
    show();
  };
}
