// Runs before the page is drawn, so that text pasted ahead of the editor survives a reload. storage.js collects it.
addEventListener("input", ({ target }) => {
  if (target instanceof HTMLTextAreaElement) sessionStorage.setItem(`early-${target.name}`, target.value);
});
