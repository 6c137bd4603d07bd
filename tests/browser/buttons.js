// Reports on the console each button that the dashboard draws, and each that is pressed.
(() => {
  const CONTROLS = [
    "[data-testid=stButton] button",
    "[data-testid=stDownloadButton] button",
    "[data-testid=stFormSubmitButton] button",
    "[data-testid=stPopoverButton]",
  ].join();
  const labelOf = (control) =>
    control.querySelector("[data-testid=stMarkdownContainer]")?.textContent.trim();
  const report = (event, control) =>
    console.debug("cigar-button", JSON.stringify([event, location.pathname, labelOf(control)]));
  // Only when it first appears: a page's buttons linger for a moment under the next one's address.
  const seen = new WeakMap();
  new MutationObserver(() =>
    document.querySelectorAll(CONTROLS).forEach((control) => {
      if (labelOf(control) && seen.get(control) !== labelOf(control)) report("drawn", control);
      seen.set(control, labelOf(control));
    }),
  ).observe(document, { childList: true, subtree: true, characterData: true });
  document.addEventListener(
    "click",
    ({ target }) => target.closest(CONTROLS) && report("pressed", target.closest(CONTROLS)),
    true,
  );
})();
