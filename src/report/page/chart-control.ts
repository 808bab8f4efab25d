import { findAll } from "./dom.ts";

/** The chart is one stop for the Tab key. Arrows move between the months that have reports, and Enter chooses one. */
export function watchChart(onChoose: (month: string) => void): void {
  const bars = findAll("[data-month]");
  for (const [index, bar] of bars.entries()) {
    const choose = (): void => onChoose(bar.getAttribute("data-month") ?? "");
    bar.addEventListener("click", choose);
    bar.addEventListener("keydown", (event) => {
      const moves: Record<string, number> = {
        ArrowLeft: index - 1,
        ArrowRight: index + 1,
        Home: 0,
        End: bars.length - 1,
      };
      const next = bars[moves[event.key ?? ""] ?? -1];
      if (event.altKey || event.metaKey || !(next || event.key === "Enter" || event.key === " ")) return;
      event.preventDefault();
      if (!next) return choose();
      for (const each of bars) each.setAttribute("tabindex", each === next ? "0" : "-1");
      next.focus();
    });
  }
}

export function markMonth(month: string): void {
  const bars = findAll("[data-month]");
  const chosen = bars.find((bar) => bar.getAttribute("data-month") === month);
  for (const bar of bars) {
    bar.setAttribute("aria-pressed", `${bar === chosen}`);
    bar.setAttribute("tabindex", bar === (chosen ?? bars.at(-1)) ? "0" : "-1");
  }
}
