// Shows the states that Python worked out. It computes nothing.
(() => {
  const part = (name) => document.getElementById(`explorer-${name}`);
  const states = JSON.parse(part("states").textContent);
  const explorer = document.getElementById("explorer");

  function show() {
    const stopAt = part("stop").valueAsNumber;
    const ratioAt = part("ratio").valueAsNumber;
    const stop = states.stops[stopAt];
    const ratio = states.ratios[ratioAt];
    const texts = { ...stop, ratio: ratio.label, cost: stop.costs[ratioAt] };
    for (const cell of explorer.querySelectorAll("[data-shows]")) cell.textContent = texts[cell.dataset.shows];
    explorer.querySelectorAll("[data-group]").forEach((row, group) => {
      const recall = stop.recalls[group];
      row.lastElementChild.textContent = recall.text;
      Object.assign(row.querySelector(".bar").style, { left: recall.left, width: recall.width });
      Object.assign(row.querySelector(".dot").style, { left: recall.dot, display: recall.dot ? "" : "none" });
    });
    const audited = stopAt === states.auditedStop && ratioAt === states.auditedRatio;
    part("audited").hidden = !audited;
    part("exploring").hidden = audited;
    part("stop").setAttribute("aria-valuetext", stop.threshold);
    part("ratio").setAttribute("aria-valuetext", ratio.label);
    part("command").value = `${states.command} --threshold ${stop.threshold}${ratio.flags}`;
    part("copy").textContent = "Copy";
  }

  function go(stopAt, ratioAt) {
    part("ratio").value = ratioAt;
    part("stop").value = stopAt ?? states.ratios[ratioAt].cheapest;
    show();
  }

  part("stop").addEventListener("input", show);
  part("ratio").addEventListener("input", show);
  part("cheapest").addEventListener("click", () => go(null, part("ratio").valueAsNumber));
  part("reset")?.addEventListener("click", () => go(states.auditedStop, states.auditedRatio));
  part("copy").addEventListener("click", () => {
    part("command").select();
    const copying = navigator.clipboard?.writeText(part("command").value) ?? Promise.reject();
    copying.then(
      () => (part("copy").textContent = "Copied"),
      () => (part("copy").textContent = "Press Ctrl+C"),
    );
  });
  go(states.auditedStop, states.auditedRatio);
  explorer.hidden = false;
})();
