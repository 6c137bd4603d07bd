// Reports on the console each button that the dashboard draws, and each that is pressed.
(() => {
  const CONTROLS = [
    "[data-testid=stButton] button",
    "[data-testid=stDownloadButton] button",
    "[data-testid=stFormSubmitButton] button",
    "[data-testid=stPopoverButton]",
  ].join();
  const reported = new Set();
  const report = (event, control) => {
    const label = control.querySelector("[data-testid=stMarkdownContainer]")?.textContent.trim();
    const line = JSON.stringify([event, location.pathname, label]);
    if (label && !reported.has(line)) console.debug("cigar-button", line);
    reported.add(line);
  };
  new MutationObserver(() =>
    document.querySelectorAll(CONTROLS).forEach((control) => report("drawn", control)),
  ).observe(document, { childList: true, subtree: true });
  document.addEventListener(
    "click",
    ({ target }) => target.closest(CONTROLS) && report("pressed", target.closest(CONTROLS)),
    true,
  );
})();
