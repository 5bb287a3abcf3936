// On a narrow screen the summary sticks to an edge, over the page. This keeps it off whatever has the focus.

import { byId } from "./dom.js";

const GAP_PX = 6;
const bar = byId("summary-bar");

/** @returns {void} */
export function keepFocusClearOfBar() {
  // The editor scrolls in the next frame too, and must go first.
  const soon = () => requestAnimationFrame(uncoverFocus);
  for (const event of ["focusin", "click", "selectionchange"]) document.addEventListener(event, soon);
  // A longer summary makes the bar taller, and a notice or a new line moves a field down.
  const sizes = new ResizeObserver(() => {
    document.documentElement.style.setProperty("--bar-height", `${bar.offsetHeight + GAP_PX}px`);
    soon();
  });
  sizes.observe(bar);
  sizes.observe(byId("input"));
}

/** @returns {void} */
function uncoverFocus() {
  // Nothing may move under a pointer that is still down.
  const focused = document.querySelector(":is(#input, #results) :focus-visible:not(:active)");
  if (!focused || getComputedStyle(bar).position !== "sticky") return;
  const field = (focused.closest(".cm-editor") ?? focused).getBoundingClientRect();
  const { top, bottom } = bar.getBoundingClientRect();
  if (field.bottom <= top || field.top >= bottom) return;
  scrollBy(0, byId("input").contains(focused) ? field.bottom + GAP_PX - top : field.top - GAP_PX - bottom);
}
