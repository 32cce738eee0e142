// Every row is in the page, so it reads whole without this script and on paper. This filters rows, and keeps all but
// the first few off the screen, since laying out tens of thousands would take seconds.
document.documentElement.classList.add("scripted");

function enhance(list) {
  const rows = Array.from(list.querySelector("tbody").rows);
  const controls = Array.from(list.querySelectorAll("input, select"));
  const [status, more] = [list.querySelector(".status"), list.querySelector(".show-more")];
  const step = Number(list.dataset.step);
  const number = (count) => count.toLocaleString("en");
  const texts = new Map();
  let limit = step;

  function textOf(row) {
    if (!texts.has(row)) texts.set(row, Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase());
    return texts.get(row);
  }

  function update() {
    const active = controls.filter((control) => control.value.trim());
    const tests = active.map(({ name, value }) => {
      const words = value.trim().toLowerCase().split(/\s+/);
      if (name === "text") return (row) => words.every((word) => textOf(row).includes(word));
      return (row) => row.dataset[name] === value;
    });
    let matching = 0;
    for (const row of rows) {
      const matches = tests.every((test) => test(row));
      if (row.hidden === matches) row.hidden = !matches;
      if (matches) row.classList.toggle("beyond", ++matching > limit);
    }
    // It is printed too, so that a filtered copy cannot pass for the whole list.
    const filters = active.map((control) => `${control.name} “${control.value}”`).join(", ");
    status.textContent = filters && `Filtered by ${filters}: ${number(matching)} of ${number(rows.length)}`;
    more.hidden = matching <= limit;
    more.textContent = `Showing ${number(limit)} of ${number(matching)}. Show more`;
  }

  list.addEventListener("input", () => {
    limit = step;
    update();
  });
  more.addEventListener("click", () => {
    limit += 10 * step;
    update();
  });
  update();
}

document.addEventListener("DOMContentLoaded", () => document.querySelectorAll(".list").forEach(enhance));
