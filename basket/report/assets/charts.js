// Draws the figures that Python prepared.

function chartDrawer(template, choose) {
  const config = { displayModeBar: false, responsive: true };
  return async function draw(name, figure) {
    const box = byId(`chart-${name}`);
    if (!box) return;
    if (!figure) {
      Plotly.purge(box);
      box.replaceChildren();
      box.style.height = "";
      box.dataset.empty = "No rule in this report fits.";
      return;
    }
    const { data, layout } = structuredClone(figure); // Plotly writes into what it is given
    const { height, ...rest } = layout;
    box.style.height = `${height}px`;
    await Plotly.react(box, data, { ...rest, height, template }, config);
    box.removeAllListeners("plotly_click");
    box.on("plotly_click", ({ points: [point] }) => {
      if (typeof point.customdata === "string") choose(point.customdata);
    });
  };
}

// The figure with only the points at the given positions of its one trace.
function withPoints(figure, positions) {
  const kept = (part, names) => Object.fromEntries(names.map((name) => [name, positions.map((at) => part[name][at])]));
  const [trace] = figure.data;
  const marker = { ...trace.marker, ...kept(trace.marker, ["color", "symbol"]) };
  return { layout: figure.layout, data: [{ ...trace, ...kept(trace, ["x", "y", "hovertext"]), marker }] };
}
