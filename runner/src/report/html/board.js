const board = document.getElementById("board");

function sortBy(heading) {
  const usual = heading.dataset.best === "most" ? "descending" : "ascending";
  const reverse = { ascending: "descending", descending: "ascending" };
  const order = reverse[heading.getAttribute("aria-sort")] ?? usual;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const compare = (a, b) =>
    "value" in a.dataset
      ? a.dataset.value - b.dataset.value
      : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
  const sign = order === "ascending" ? 1 : -1;
  const rows = [...board.tBodies[0].rows];
  rows.sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  board.tBodies[0].append(...rows);
}

board.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.opens) document.getElementById(button.dataset.opens).showModal();
  else if (button) sortBy(button.parentElement);
});
