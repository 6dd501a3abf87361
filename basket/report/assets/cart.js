// The cart box. The votes come from sql/recommend/_ranking.sql, and are added up here as they are there.

const OFFERS = 10;

// `cart` is a set of positions in `items`, which are in order of sales. Votes are in order of strength.
function recommend({ items, votes }, cart) {
  const tallies = new Map();
  votes.lhs.forEach((side, rule) => {
    if (!side.every((item) => cart.has(item))) return;
    const item = votes.rhs[rule];
    if (!tallies.has(item)) tallies.set(item, { item, rule, total: 0n, hasLong: false });
    const tally = tallies.get(item);
    // Each item of the cart has a vote; of the longer rules, only the best. Sums can pass 2^53.
    if (side.length === 1 || !tally.hasLong) tally.total += BigInt(votes.vote[rule]);
    tally.hasLong ||= side.length > 1;
  });
  const voted = [...tallies.values()].sort((a, b) => Number(b.total - a.total) || a.item - b.item);
  const bestSellers = [...items.keys()].filter((item) => items[item].offered && !tallies.has(item)).map((item) => ({ item }));
  return [...voted, ...bestSellers].filter(({ item }) => !cart.has(item)).slice(0, OFFERS);
}

function cartBox(mined) {
  const { items, votes } = mined;
  const input = byId("cart-item");
  const cart = new Set();
  let vote = 0;
  votes.vote = votes.steps.map((step) => (vote += step));

  function reason({ item, rule }) {
    if (rule === undefined) return `Best seller: in ${percent(items[item].count / mined.baskets)} of baskets`;
    const side = votes.lhs[rule].map((other) => items[other].name).join(" + ");
    return `In ${percent(votes.count[rule] / votes.lhs_count[rule])} of ${whole(votes.lhs_count[rule])} baskets with ${side}`;
  }

  function chip(item) {
    const onclick = () => {
      cart.delete(item);
      input.focus();
      show();
    };
    return removableChip(items[item].name, onclick);
  }

  function show() {
    const offer = (found) => element("li", {}, element("b", {}, items[found.item].name), element("p", { className: "note" }, reason(found)));
    byId("cart-items").replaceChildren(...[...cart].map(chip));
    byId("offers").replaceChildren(...recommend(mined, cart).map(offer));
  }

  itemPicker(input, items, (item) => {
    if (item) cart.add(items.indexOf(item));
    input.value = "";
    show();
  });
  show();
}
