for (const replay of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".replay"))) {
  const [[slider], [output]] = [replay.querySelectorAll("input"), replay.querySelectorAll("output")];
  const moves = (replay.dataset.moves ?? "").split(" ");
  const show = () => {
    const ply = slider.valueAsNumber;
    for (const part of /** @type {NodeListOf<SVGElement>} */ (replay.querySelectorAll("[data-first]"))) {
      part.classList.toggle("gone", ply < Number(part.dataset.first) || ply > Number(part.dataset.last));
    }
    const opening = ply <= Number(replay.dataset.opening) ? " (random opening)" : "";
    output.value = ply ? `Move ${ply}: ${moves[ply - 1]}${opening}` : "Start";
  };
  slider.addEventListener("input", show);
  for (const button of replay.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      slider.valueAsNumber += Number(button.dataset.step);
      show();
    });
  }
  show();
}
