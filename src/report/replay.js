for (const replay of document.querySelectorAll(".replay")) {
  const slider = replay.querySelector("input");
  const moves = replay.dataset.moves.split(" ");
  const show = () => {
    const ply = slider.valueAsNumber;
    for (const part of replay.querySelectorAll("[data-first]")) {
      part.classList.toggle("gone", ply < Number(part.dataset.first) || ply > Number(part.dataset.last));
    }
    const opening = ply <= Number(replay.dataset.opening) ? " (random opening)" : "";
    replay.querySelector("output").value = ply ? `Move ${ply}: ${moves[ply - 1]}${opening}` : "Start";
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
