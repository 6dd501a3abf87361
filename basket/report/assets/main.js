// Unpacks the data, sets up the panels, and passes the chosen item to them all.

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Undoes _by_columns of payload.py.
function byRows({ position, ...columns }) {
  const rows = position.map(() => ({}));
  for (const [field, values] of Object.entries(columns)) {
    values.forEach((value, at) => value !== null && (rows[position[at]][field] = value));
  }
  return rows;
}

const { template, mined, segments } = await unpack(byId("data").textContent);
if (mined) mined.items = byRows(mined.items);
const items = new Map([...(mined?.items ?? []), ...(mined?.gone ?? [])].map((item) => [item.code, item]));
const nameOf = (code) => items.get(code)?.name ?? code;
const draw = chartDrawer(template, choose, (cell) => table.openCell(cell));
const table = mined?.rules.length ? ruleTable(mined, items, draw, choose) : null;
const panels = [];
let chosen = null;

async function choose(code) {
  if (table) {
    byId("item").value = code === null ? "" : nameOf(code);
    byId("item").setCustomValidity("");
    byId("item-clear").hidden = code === null;
  } else if (code !== null) {
    return; // without rules there is nothing to filter, and no way back
  }
  chosen = code;
  document.body.ariaBusy = true;
  for (const heading of document.querySelectorAll(".chosen")) heading.textContent = code === null ? "" : `: ${nameOf(code)}`;
  await Promise.all(panels.map((show) => show(code)));
  address.save();
  document.body.ariaBusy = false;
}

byId("needs-script").remove();
if (mined) panels.push(topRulesAndCharts(mined, items, draw));
if (mined?.changes.length) panels.push(changeTable(mined.changes, nameOf, choose));
if (mined?.next.length) panels.push(nextTable(mined.next, nameOf, choose));
if (table) {
  panels.push(itemPage(mined, items, choose), table.show);
  cartBox(mined);
  itemPicker(byId("item"), [...items.values()], (item) => choose(item?.code ?? null));
  byId("item-clear").onclick = () => {
    byId("item").focus();
    choose(null);
  };
  address.keep("item", () => (chosen === null ? [] : [chosen]), ([code]) => (chosen = items.has(code) ? code : null));
}
if (segments) panels.push(segmentRules(segments.rules));
await address.follow(() => choose(chosen));
for (const [name, figure] of Object.entries(segments?.charts ?? {})) await draw(name, figure);
document.body.dataset.ready = "";
