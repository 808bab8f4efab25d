import type { PageData } from "../page-data.ts";
import { markMonth, watchChart } from "./chart-control.ts";
import { browser, find, findAll, onPlainClick } from "./dom.ts";
import { createLists } from "./lists.ts";
import { defaultView, findBug, parseView, type View, viewHash } from "./view.ts";

export function startPage(): void {
  const data: PageData = JSON.parse(find("#data").textContent);
  const box = find("#search");
  let view = defaultView();

  const lists = createLists(data, {
    onToggle: ({ id }, isOpen) => {
      if (!isOpen && view.bug !== id) return;
      view.bug = isOpen ? id : "";
      remember("replaceState");
    },
    onShowBug: (id) => {
      showView({ ...view, bug: id });
      remember("pushState");
    },
  });
  const remember = (how: "pushState" | "replaceState"): void => browser().history[how](null, "", viewHash(view));

  const showView = (wanted: View): void => {
    const bug = findBug(data.bugs, wanted.bug);
    view = { ...setControls(wanted), bug: bug?.id ?? "" };
    if (bug && !lists.findBugs(view).includes(bug))
      view = setControls({ ...defaultView(), sort: view.sort, bug: bug.id });
    find("#lost").hidden = !wanted.bug || bug !== undefined;
    lists.show(view);
    if (bug) revealOpenBug();
    else revealResults();
  };
  /** The back button undoes a choice, but not a letter of the search. */
  const choose = (change: Partial<View>, how: "pushState" | "replaceState" = "pushState"): void => {
    showView({ ...view, ...change, bug: "" });
    remember(how);
  };

  box.addEventListener("input", () => choose({ q: box.value }, view.q ? "replaceState" : "pushState"));
  find("#filters").addEventListener("change", ({ target }) => choose({ show: target.value }));
  find("#month").addEventListener("change", ({ target }) => choose({ month: target.value }));
  find("#sort").addEventListener("change", ({ target }) => choose({ sort: target.value }));
  watchChart((month) => choose({ month: month === view.month ? "" : month }));
  for (const total of findAll(".figures a")) {
    onPlainClick(total, () => {
      choose(parseView(total.getAttribute("href") ?? ""));
      find(`#${total.getAttribute("data-list")} .heading`).scrollIntoView({ block: "start" });
    });
  }
  find("body").addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    box.focus();
  });
  browser().addEventListener("popstate", () => showView(parseView(browser().location.hash)));
  showView(parseView(browser().location.hash));
}

/** Sets the controls to a view, and returns it without what they do not offer, as an old or mistyped address may ask. */
export function setControls(view: View): View {
  const offered = (selector: string, key: keyof View): string =>
    findAll(selector).some(({ value }) => value === view[key]) ? view[key] : defaultView()[key];
  const show = offered("#filters input", "show");
  const month = offered("#month option", "month");
  const sort = offered("#sort option", "sort");
  if (find("#search").value !== view.q) find("#search").value = view.q;
  find(`#filters [value="${show}"]`).checked = true;
  find("#month").value = month;
  find("#sort").value = sort;
  markMonth(month);
  return { ...view, show, month, sort };
}

export function revealOpenBug(): void {
  const summary = find("details[open] > summary");
  summary.scrollIntoView({ block: "start" });
  summary.focus({ preventScroll: true });
}

/** The tools stay in view as the page scrolls, so new results could begin far above them. */
export function revealResults(): void {
  const hidden = find(".tools").getBoundingClientRect().bottom - find(".lists").getBoundingClientRect().top;
  if (hidden > 0) browser().scrollBy(0, -hidden);
}
