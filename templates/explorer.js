// Shows the states that Python worked out. Its only sum is the cost at another ratio: errors times their prices.
(() => {
  const part = (name) => document.getElementById(`explorer-${name}`);
  const explorer = document.getElementById("explorer");
  const states = JSON.parse(part("states").textContent);
  const { stops, ratios, alarm } = states;
  const auditedRatio = ratios[states.auditedRatio];
  const MOST_LOPSIDED = 1e6;
  let point; // a stop's index, and a ratio: its label and the price of a miss

  const tidy = (number) => Number(number.toPrecision(12));
  const storedRatio = (miss) => ratios.find((ratio) => tidy(ratio.miss) === tidy(miss));
  const costAt = (stop, ratio) => tidy(stop.errors[0] * ratio.miss + stop.errors[1] * alarm);

  function indexOfLeast(items, measure) {
    const measures = items.map(measure);
    return measures.indexOf(Math.min(...measures));
  }

  function cheapestStop(ratio) {
    return storedRatio(ratio.miss)?.cheapest ?? indexOfLeast(stops, (stop) => costAt(stop, ratio));
  }

  // As `phrases.amount` writes it.
  function money(amount) {
    const decimals = amount >= 100 || Number.isInteger(amount) ? 0 : Math.max(2, 1 - Math.floor(Math.log10(amount)));
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, roundingMode: "halfEven" };
    return states.money.join(amount.toLocaleString("en-US", digits));
  }

  // NaN for what is no number. A comma is a decimal mark, unless it parts thousands as in 1,000.
  function numberIn(text) {
    const typed = text.trim().replace("−", "-");
    const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(typed);
    const plain = hasThousands ? typed.replaceAll(",", "") : typed.replace(",", ".");
    return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  }

  function command(stop, ratio) {
    const keepsCosts = states.keepsCosts || ratio.miss === auditedRatio.miss;
    const costs = keepsCosts ? states.auditedCosts : ` --cost-fn ${ratio.miss} --cost-fp ${alarm}`;
    const folder = `${states.folder}/threshold-${stop.threshold}${keepsCosts ? "" : `-miss-${ratio.miss}`}`;
    const saves = Object.entries(states.saves).map(([flag, file]) => ` ${flag} ${folder}/${file}`);
    return `${states.command} --threshold ${stop.threshold}${costs} --out ${folder}${saves.join("")}`;
  }

  // A line may end between words, but not after an option's hyphens.
  function showCommand(text) {
    const word = (textContent) => Object.assign(document.createElement("span"), { textContent });
    part("command").replaceChildren(...text.split(/( )/).map((each) => (each === " " ? each : word(each))));
    part("copy").textContent = "Copy";
  }

  function showRate(row, rate) {
    const [text, interval, value, low, high] = rate ?? ["–", ""];
    const [figure, range] = row.querySelector(".here").children;
    figure.textContent = text;
    range.textContent = interval;
    row.querySelector(".bar").style.cssText = rate ? `left:${low}%;width:${high - low}%` : "display:none";
    row.querySelector(".dot").style.cssText = rate ? `left:${value}%` : "display:none";
  }

  function showControl(name, text, position) {
    Object.assign(part(name), { value: text, size: Math.max(text.length + 1, 9) });
    part(`${name}-slider`).value = position;
    part(`${name}-slider`).setAttribute("aria-valuetext", text);
    say(name, "");
  }

  function say(name, message, isInvalid = false) {
    part(`${name}-message`).textContent = message;
    part(name).setAttribute("aria-invalid", isInvalid);
  }

  function go(stopAt, ratio) {
    point = { stopAt, ratio };
    const stop = stops[stopAt];
    const hasAuditedCosts = ratio.miss === auditedRatio.miss;
    const texts = { ...stop, miss: money(ratio.miss), cost: hasAuditedCosts ? stop.cost : money(costAt(stop, ratio)) };
    for (const cell of explorer.querySelectorAll("[data-shows]")) cell.textContent = texts[cell.dataset.shows];
    explorer.querySelectorAll(".rates tbody tr").forEach((row, at) => showRate(row, stop.rates[at]));
    showControl("threshold", stop.threshold, stopAt);
    showControl("ratio", ratio.label, indexOfLeast(ratios, (each) => Math.abs(Math.log(each.miss / ratio.miss))));
    showCommand(command(stop, ratio));
    part("exploring").hidden = hasAuditedCosts && stopAt === states.auditedStop;
    part("audited").hidden = !part("exploring").hidden;
    part("smoothed").hidden = !storedRatio(ratio.miss);
    part("unsmoothed").hidden = !part("smoothed").hidden;
    withStorage((storage) => storage.setItem(states.folder, JSON.stringify(point)));
  }

  // The tab's own storage outlives a reload, and leaves the address to the links between sections.
  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      part("forgets").hidden = false;
      return null;
    }
  }

  function typeThreshold(text) {
    const typed = numberIn(text);
    const shown = () => stops[point.stopAt].threshold;
    if (!Number.isFinite(typed)) {
      return say("threshold", `Type a number. The figures are still those of ${shown()}.`, true);
    }
    const within = Math.min(Math.max(typed, stops[0].threshold), stops.at(-1).threshold);
    go(indexOfLeast(stops, (stop) => Math.abs(stop.threshold - within)), point.ratio);
    if (Number(shown()) !== typed) {
      say("threshold", `${typed} is not stored in this report. The figures are those of the nearest that is, ${shown()}.`);
    }
  }

  function typeRatio(text) {
    const [misses, alarms = 1, ...more] = text.split(":").map(numberIn);
    const refuse = (advice) => say("ratio", `${advice} The figures are still those of ${point.ratio.label}.`, true);
    if (more.length || ![misses, alarms].every((side) => side > 0 && side < Infinity)) {
      return refuse("Type a ratio above zero, such as 10, 10:1 or 1:3.");
    }
    if (Math.max(misses / alarms, alarms / misses) > MOST_LOPSIDED) {
      return refuse("Neither error can cost over a million times the other.");
    }
    const miss = tidy((alarm * misses) / alarms);
    go(point.stopAt, { label: `${misses}:${alarms}`, miss: storedRatio(miss)?.miss ?? miss });
  }

  function copy() {
    getSelection().selectAllChildren(part("command"));
    const copying = navigator.clipboard?.writeText(part("command").textContent) ?? Promise.reject();
    copying.then(
      () => (part("copy").textContent = "Copied"),
      () => (part("copy").textContent = "Press Ctrl+C"),
    );
  }

  const start = () => go(states.auditedStop ?? auditedRatio.cheapest, auditedRatio);
  part("threshold").addEventListener("change", ({ target }) => typeThreshold(target.value));
  part("ratio").addEventListener("change", ({ target }) => typeRatio(target.value));
  part("threshold-slider").addEventListener("input", ({ target }) => go(target.valueAsNumber, point.ratio));
  part("ratio-slider").addEventListener("input", ({ target }) => go(point.stopAt, ratios[target.valueAsNumber]));
  part("cheapest").addEventListener("click", () => go(cheapestStop(point.ratio), point.ratio));
  part("reset")?.addEventListener("click", start);
  part("copy").addEventListener("click", copy);

  const kept = JSON.parse(withStorage((storage) => storage.getItem(states.folder)));
  if (kept) go(kept.stopAt, kept.ratio);
  else start();
  explorer.hidden = false;
})();
