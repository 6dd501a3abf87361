// Unpacks the data, sets up the panels, and passes the chosen item to them all.

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { template, mined, segments } = await unpack(byId("data").textContent);
const itemNames = new Map(mined?.items.map((item) => [item.code, item.name]));
const nameOf = (code) => itemNames.get(code) ?? code;
const draw = chartDrawer(template, choose);
const panels = [];

async function choose(code) {
  if (byId("item")) {
    byId("item").value = code === null ? "" : nameOf(code);
    byId("item").setCustomValidity("");
    byId("item-clear").hidden = code === null;
  } else if (code !== null) {
    return; // without rules there is nothing to filter, and no way back
  }
  document.body.ariaBusy = true;
  for (const heading of document.querySelectorAll(".chosen")) heading.textContent = code === null ? "" : `: ${nameOf(code)}`;
  await Promise.all(panels.map((show) => show(code)));
  document.body.ariaBusy = false;
}

byId("needs-script").remove();
if (mined) panels.push(topRulesAndCharts(mined, draw));
if (mined?.changes.length) panels.push(changeTable(mined.changes, choose));
if (mined?.rules.length) {
  panels.push(ruleTable(mined, nameOf, draw, choose));
  cartBox(mined);
  itemPicker(byId("item"), mined.items, (item) => choose(item?.code ?? null));
  byId("item-clear").onclick = () => {
    byId("item").focus();
    choose(null);
  };
}
if (segments) panels.push(segmentRules(segments.rules));
await choose(null);
for (const [name, figure] of Object.entries(segments?.charts ?? {})) await draw(name, figure);
document.body.dataset.ready = "";
