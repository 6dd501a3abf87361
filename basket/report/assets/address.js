// Keeps the chosen item, the filters and the tables' order after the # of the address, so that a reload or a link has them.

const address = {
  parts: new Map(),

  // `read` gives a part's values as a list of texts, none for its default. `write` takes such a list.
  keep(name, read, write) {
    this.parts.set(name, { read, write });
  },

  keepField(field) {
    const usual = field.options ? ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value : "";
    this.keep(
      field.id,
      () => (field.value === usual ? [] : [field.value]),
      ([value]) => {
        field.value = value ?? usual;
        if (field.selectedIndex === -1) field.value = usual; // the address is that of another report
      },
    );
  },

  save() {
    const url = new URL(location.href);
    url.hash = new URLSearchParams([...this.parts].flatMap(([name, { read }]) => read().map((value) => [name, value])));
    history.replaceState(null, "", url);
  },

  // Calls `show` for the address that the page was opened with, and for any that is entered later.
  follow(show) {
    const restore = () => {
      const saved = new URLSearchParams(location.hash.slice(1));
      for (const [name, { write }] of this.parts) write(saved.getAll(name));
      return show();
    };
    // A link to a section only scrolls.
    addEventListener("hashchange", () => (byId(location.hash.slice(1)) ? this.save() : restore()));
    return restore();
  },
};
