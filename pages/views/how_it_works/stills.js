// Solutions side by side, in the style of the race. Follows figures/player/race.js.
export default function ({ data, parentElement }) {
  const { stills, caption } = JSON.parse(new TextDecoder().decode(data));
  parentElement.querySelector(".race")?.remove();
  const root = add(parentElement, "div", { class: "race" });
  const lanes = add(root, "div", { class: "lanes" });
  for (const { title, score, colour, sketch } of stills) {
    const lane = add(lanes, "div", { class: "lane" });
    lane.style.setProperty("--method", colour);
    lane.style.setProperty("--picture-height", "46vh");
    const head = add(lane, "div", { class: "head" });
    add(head, "strong", { class: "name" }, title);
    add(head, "div", { class: "score" }, score);
    new Picture(lane, sketch, title);
  }
  add(root, "p", { class: "caption" }, caption);
}
